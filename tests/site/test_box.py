"""The files of the box, and what its search page knows of a site. browser/ tests them in use."""

import re

from beyond.site import box, command
from tests.support import FolderTest, call


class SearchPage(FolderTest):
    def link_home(self, pages):
        """(address, name) of the link back to a site of these pages."""
        self.write(pages)
        addresses = {"": [name.removesuffix("index.html") for name in pages]}
        page = box.search_page(self.posts, addresses, home_is_public=True)
        return re.search(r'<header><a href="(.*?)">.*</span>(.*)</a>', page).groups()

    def test_a_declared_name_comes_first_and_stays_text(self):
        home = '<title>Home</title><meta property="og:site_name" content="R&amp;D <$lab>">'
        self.assertEqual(self.link_home({"index.html": home}), ("../", "R&amp;D &lt;$lab&gt;"))

    def test_the_name_that_titles_share(self):
        titles = {"index": "Welcome", "a": "A - b | Notes", "b": "Notes: B", "c": "C | Notes"}
        pages = {f"{name}.html": f"<title>{title}</title>" for name, title in titles.items()}
        pages["d.html"] = "<title>Notes · D</title>"
        self.assertEqual(self.link_home(pages), ("../", "Notes"))

    def test_without_a_home_page_the_shortest_address_stands_for_it(self):
        pages = {"en/index.html": "<title>The manual</title>", "en/a.html": "<title>A</title>"}
        self.assertEqual(self.link_home(pages), ("../en/", "The manual"))

    def test_a_site_without_titles(self):
        self.assertEqual(self.link_home({"a.html": "otter"}), ("../a.html", "Home"))

    def test_an_excluded_home_page_gives_no_name(self):
        self.write({"index.html": "<title>Secret</title>plans", "a.html": "<h1>A</h1>otter"})
        self.assertEqual(call(command, self.posts, "--exclude", "index.html")[0], 0)
        self.assertNotIn("Secret", (self.posts / "bm25lab/index.html").read_text("utf-8"))


class Script(FolderTest):
    def test_it_stands_alone_with_its_style(self):
        script = box.script()
        self.assertIsNone(re.search(r"(?m)^import\b", script))
        self.assertIn("--bm25lab-accent", script)
