"""What the whole site shows of each page: its title, its furniture, and whether it is a list."""

from tests.site.support import SiteTest

TOPICS = ["Compost", "Mulch", "Seeds", "Pruning", "Frost", "Slugs"]


def prose(topic):
    return f"{topic} is a thing that each gardener meets sooner or later."


def posts(template="<h1>{topic}</h1><p>{text}"):
    """A page for each topic. `next` is the topic of the next."""
    return {
        f"{topic}.html": template.format(topic=topic, text=prose(topic), next=TOPICS[n - 1], n=n)
        for n, topic in enumerate(TOPICS)
    }


def listing(item):
    return "<h1>All</h1>" + "".join(item.format(topic=t, text=prose(t)) for t in TOPICS[:2])


POSTS = {f"{topic}.html": (topic, prose(topic)) for topic in TOPICS}


class Titles(SiteTest):
    def test_a_pages_own(self):
        for template in [
            "<title>{topic} | Shed</title><h1>Shed</h1><h2>{topic}</h2>",
            '<title>Shed: {topic}</title><h1><a href="/">Green Shed</a></h1>',
            "<title>{topic} - Docs - Shed</title><h1>Shed</h1>",
            "<title>Shed</title><h1>Shed</h1><h2>{topic}</h2>",
            '<title>Shed</title><h1><a href="{topic}.html">{topic}</a></h1>',
            '<title>{topic} !</title><meta property="og:title" content="{topic}">',
            "<title>Other words {n}</title><h1>{topic}</h1>",
            "<title></title><h2>{topic}</h2>",
        ]:
            self.assertEqual(self.pages(posts(template + "<p>{text}")), POSTS, template)

    def test_a_description_opens_the_text_if_it_is_the_pages_own(self):
        page = '<title>{0}</title><meta name="description" content="{1}">Some text'.format
        pages = [page("A", "Own."), page("C", "Shared"), page("D", "Shared"), page("E", "Some")]
        found = self.pages({f"{n}.html": html for n, html in enumerate(pages)})
        expected = [("A", "Own. Some text"), *[(title, "Some text") for title in "CDE"]]
        self.assertEqual(sorted(found.values()), expected)


class Furniture(SiteTest):
    def test_what_most_pages_repeat_goes_with_the_links_beside_it(self):
        template = """<table><tr><td>Garden Manual<td>{next}</table><h1>{topic}</h1>
            <p>Posted on 2024-05-0{n}<p>{text}<div><a href="{next}.html">Next: {next}</a></div>
            <h3>About us</h3><p>We dig."""
        self.assertEqual(self.pages(posts(template)), POSTS)

    def test_common_headings_code_and_cells_stay(self):
        template = "<h1>{topic}</h1><h2>Use</h2><p>{text}<pre>dig()</pre><p>No<p>No<p>No"
        text = self.pages(posts(template))["Mulch.html"][1]
        self.assertEqual(text, f"Use {prose('Mulch')} dig() No No No")


class Lists(SiteTest):
    def test_links_and_summaries_are_left_out(self):
        for item in [
            '<li>May 3, 2024 <a href="/blog/{topic}.html">{topic}</a>',
            '<a href="{topic}.html">{topic}</a> ',
            '<h2><a href="{topic}.html">{topic}</a></h2><p>{text}',
            '<article><h1><a href="{topic}">{topic}</a></h1><img src="{topic}.png">Read.</article>',
            '<article><h2>{topic}</h2>Short.<a aria-label="x" href="{topic}.html"></a></article>',
        ]:
            self.assertEqual(self.pages({**posts(), "all.html": listing(item)}), POSTS, item)
            self.assertIn("lists of other pages (1): all.html", self.err)

    def test_no_article_is_lost(self):
        links = listing('<li><a href="{topic}.html">{topic}</a>')
        for html, word in [
            (f"{links}</li><p>Start here.", "Start"),
            (f'{links}</li><img src="heron.jpg">', ""),
            (f"{links}</li><pre>dig()</pre>", "dig"),
            (f"{links}</li><p>an old pond<br>a frog jumps in<br>the sound of water", "frog"),
            (listing('<li><a href="https://example.org/x/{topic}s">{topic}</a>'), "Mulch"),
            (listing('<h2><a href="{topic}.html">{topic}</a></h2><p>Unlike its page.'), "Unlike"),
            ('<article><h1><a href="https://example.org/x">Seen</a></h1>Good.</article>', "Good"),
        ]:
            self.assertIn(word, self.pages({**posts(), "all.html": html})["all.html"][1], html)

    def test_photographs_with_one_file_name_are_not_furniture(self):
        page = '<h1>{0}</h1><img src="photo.jpg"><p><a href="/{0}.html">{0}</a>'
        photos = {f"photos/{topic}/index.html": page.format(topic) for topic in TOPICS}
        self.assertEqual(len(self.pages({**posts(), **photos})), 12)

    def test_a_post_and_its_tag_page_quote_each_other(self):
        post = f'<h1>Brewing green tea</h1><a href="t.html">Hot</a><p>{prose("Tea")}'
        tag = f'<h1>Hot</h1><h2><a href="p.html">Brewing green tea</a></h2><p>{prose("Tea")}'
        self.assertEqual(list(self.pages({"p.html": post, "t.html": tag})), ["p.html"])
        self.assertIn("p.html", self.pages({"t.html": f"{tag}<p>All that is drunk warm."}))

    def test_a_list_with_prose_of_its_own_keeps_only_that(self):
        html = listing('<h2><a href="{topic}.html">{topic}</a></h2><p>{text}') + "<h2>Me</h2>I dig."
        text = self.pages({**posts(), "all.html": html})["all.html"][1]
        self.assertEqual(text, "Compost Mulch Me I dig.")

    def test_a_post_keeps_no_summary_of_another(self):
        card = '<article><h2><a href="{next}.html">{next}</a></h2>Read it.</article>'
        self.assertEqual(self.pages(posts("<h1>{topic}</h1><p>{text}" + card * 3)), POSTS)


class Copies(SiteTest):
    def test_one_of_them_stays(self):
        page = posts()["Mulch.html"]
        self.assertEqual(self.pages({**posts(), "index.html": page, "a/b.html": page}), POSTS)
        self.assertIn("copies of other pages (2)", self.err)

    def test_the_whole_site_on_one_page(self):
        self.assertEqual(self.pages({**posts(), "all.html": "".join(posts().values())}), POSTS)

    def test_the_canonical_one_stays(self):
        page = '<link rel="canonical" href="https://example.org/site/b/c/"><h1>Heron</h1>At dawn{}'
        pages = {"a.html": page.format("."), "b/c/index.html": page.format("!")}
        self.assertEqual(list(self.pages(pages)), ["b/c/"])

    def test_a_theme_that_names_one_address_on_every_page_loses_none(self):
        head = '<title>Shed</title><link rel="canonical" href="https://example.org/">'
        self.assertEqual(self.pages(posts(head + "<h1>{topic}</h1><p>{text}")), POSTS)
