"""Three blogs that link in every way that their generators allow. Each link's text is unique."""

import csv
import io

import queries
from tests.support import FolderTest, call

# A site is (its files, the post that holds the links, [(a link's target, the post it leads to)]).
JEKYLL = (
    {
        "_config.yml": 'url: "https://blog.example"\nbaseurl: /notes\npermalink: pretty\n'
        "plugins: [jekyll-redirect-from]\nauthor:\n  url: https://other.example\n"
        "collections:\n  docs:\n    output: true\n    permalink: /manual/:name/\n",
        "_posts/2023-01-02-cron.md": "---\n---\n",
        "_posts/2024-05-06-cron.md": "---\ncategories: [php, ops]\n---\n",
        "_posts/2024-07-08-draft.md": "---\nslug: locks\ndate: 2024-08-09 10:00\n---\n",
        "_posts/2024-09-10-cdn.md": "---\npermalink: /caching/\nredirect_from:\n  - /old/\n---\n",
        "_docs/install.md": "---\n---\n",
        "about.md": "---\n---\n",
    },
    "_posts/2024-10-11-start.md",
    [
        ("/notes/2023/01/02/cron/", "_posts/2023-01-02-cron"),
        ("https://blog.example/notes/php/ops/2024/05/06/cron/#top", "_posts/2024-05-06-cron"),
        ("{{ site.baseurl }}/2024/08/09/locks/", "_posts/2024-07-08-draft"),
        ("{{ site.url }}{{ site.baseurl }}/caching/", "_posts/2024-09-10-cdn"),
        ("{{ '/old/' | relative_url }}", "_posts/2024-09-10-cdn"),
        ('{{ "about/" | absolute_url }}', "about"),
        ('{{ "/manual/install/" | prepend: site.baseurl }}', "_docs/install"),
        ("{% post_url 2023-01-02-cron %}", "_posts/2023-01-02-cron"),
        ("{% link _posts/2024-05-06-cron.md %}", "_posts/2024-05-06-cron"),
        ("../../../08/09/locks/", "_posts/2024-07-08-draft"),
    ],
)
HUGO = (
    {
        "hugo.toml": "baseURL = 'https://blog.example/'\n[permalinks]\nposts = '/blog/:slug/'\n",
        "content/setup.md": "---\ntitle: A\n---\n",
        "content/go/_index.md": "---\ntitle: B\n---\n",
        "content/go/setup.md": "---\ntitle: C\n---\n",
        "content/go/b.md": "+++\nslug = 'modules'\naliases = ['/old/', 'packages']\n+++\n",
        "content/go/My Bundle/index.md": "---\ntitle: D\n---\n",
        "content/posts/one.md": "---\ntitle: Hello, World!\n---\n",
        "content/posts/dot.md": "---\ntitle: What's new in Go 1.22? A & B - C\n---\n",
        "content/go/Don't panic!.md": "---\ntitle: G\n---\n",
        "content/go/café.md": "---\ntitle: H\n---\n",
        "content/go/cafe.md": "---\ntitle: I\n---\n",
        "content/posts/two.md": "---\ntitle: E\nslug: setup\n---\n",
        "content/posts/three.md": '{\n"title": "F",\n"url": "/best-of/"\n}\n',
    },
    "content/go/a.md",
    [
        ("../setup/", "content/go/setup"),
        ("../../setup/", "content/setup"),
        ("../", "content/go/_index"),
        ("../modules/", "content/go/b"),
        ("/old/", "content/go/b"),
        ("/go/packages/", "content/go/b"),
        ("/go/my-bundle/", "content/go/My Bundle/index"),
        ("/blog/hello-world/", "content/posts/one"),
        ("https://blog.example/blog/setup/", "content/posts/two"),
        ("/blog/whats-new-in-go-1.22-a-b-c/", "content/posts/dot"),
        ("/go/dont-panic/", "content/go/Don't panic!"),
        ("/go/caf%C3%A9/", "content/go/café"),
        ("/go/cafe/", "content/go/cafe"),
        ("/best-of/", "content/posts/three"),
        ('{{< ref "setup" >}}', "content/go/setup"),
        ('{{< relref "/setup.md#top" >}}', "content/setup"),
        ('{{% ref path="posts/two" %}}', "content/posts/two"),
    ],
)
ZOLA = (
    {
        "config.toml": 'base_url = "https://blog.example"\n',
        "content/blog/_index.md": "+++\n+++\n",
        "content/blog/2024-01-02_first post.md": "+++\n+++\n",
        "content/blog/2024-03-04-bundle/index.md": "+++\n+++\n",
        "content/blog/L'été à Zürich.md": "+++\n+++\n",
        "content/blog/d.md": '+++\nslug = "Cœur brisé"\n+++\n',
        "content/blog/b.md": '+++\nslug = "second"\naliases = ["old/b"]\n+++\n',
        "content/blog/c.md": '+++\npath = "top/third"\n[extra]\nurl = "/blog/second/"\n+++\n',
    },
    "content/blog/a.md",
    [
        ("@/blog/b.md#top", "content/blog/b"),
        ("@/blog/_index.md", "content/blog/_index"),
        ("/blog/first-post/", "content/blog/2024-01-02_first post"),
        ("../bundle/", "content/blog/2024-03-04-bundle/index"),
        ("https://blog.example/blog/second/", "content/blog/b"),
        ("/blog/l-ete-a-zurich/", "content/blog/L'été à Zürich"),
        ("/blog/coeur-brise/", "content/blog/d"),
        ("/old/b/", "content/blog/b"),
        ("/top/third/", "content/blog/c"),
    ],
)
ELSEWHERE = "[far](https://other.example/notes/about/) [tagged](/tags/setup/)"


def site_files(site):
    """The files, with each link once in Markdown and once in HTML."""
    files, start, links = site
    lines = [
        f'[topic{i}]({url}) <a href="{url}">anchor{i}</a>'
        if '"' not in url
        else f"[topic{i}]({url})"
        for i, (url, _) in enumerate(links)
    ]
    return {**files, start: "---\ntitle: Start\n---\n" + "\n\n".join([*lines, ELSEWHERE])}


class Sites(FolderTest):
    def check(self, site, under=""):
        self.write(site_files(site))
        result = call(queries, self.posts / under)
        rows = csv.DictReader(io.StringIO(result.out), delimiter="\t")
        expected = {
            f"{kind}{i}": slug.removeprefix(under)
            for i, (url, slug) in enumerate(site[2])
            for kind in (["topic"] if '"' in url else ["topic", "anchor"])
            if slug.startswith(under)
        }
        self.assertEqual({row["query"]: row["answer"] for row in rows}, expected)
        return result.err

    def test_jekyll(self):
        self.assertIn("1 links lead to no post", self.check(JEKYLL))
        self.check(JEKYLL, "_posts/")

    def test_hugo(self):
        for under in "", "content/":
            self.assertIn("1 links lead to no post", self.check(HUGO, under))
        self.check(HUGO, "content/go/")

    def test_zola(self):
        for under in "", "content/", "content/blog/":
            self.assertIn("1 links lead to no post", self.check(ZOLA, under))
