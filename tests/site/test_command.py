"""The command, run on small sites, and the index that it leaves."""

import re

from beyond.site import command
from tests.site.support import indexed
from tests.support import FolderTest, call


class Command(FolderTest):
    def setUp(self):
        super().setUp()
        self.site, self.out = self.posts, self.posts / "bm25lab"

    def build(self, pages, folder=""):
        """Add these pages, and run the command."""
        self.write(pages)
        return call(command, self.site / folder)

    def files(self):
        return {path: path.read_bytes() for path in self.site.rglob("*") if path.is_file()}

    def pages(self):
        """{url: (title, text)}, as the index has them."""
        return indexed(self.site)

    def test_which_files_are_pages_and_their_addresses(self):
        names = ["index.html", "a/index.html", "a/myindex.html", "x: é?.HTM", "errors/404.html"]
        others = ["404.html", "ja/404/index.html", ".git/a.html", "a.txt", "bm25lab/mine.html"]
        self.assertEqual(self.build(dict.fromkeys(names + others, "<h1>T</h1>text"))[0], 0)
        urls = {"", "a/", "a/myindex.html", "x%3A%20%C3%A9%3F.HTM", "errors/404.html"}
        self.assertEqual(set(self.pages()), urls)

    def test_it_writes_only_its_folder_and_the_same_again(self):
        self.build({"a.html": "otter"})
        first = self.files()
        self.assertEqual([p.name for p in first if self.out not in p.parents], ["a.html"])
        self.build({})
        self.assertEqual(self.files(), first)

    def test_what_the_site_repeats_is_dropped(self):
        page = '<title>{} | Site</title><meta name="description" content="{}">Some text'.format
        pages = [page("A | B", "Own."), page("C", "Shared"), page("D", "Shared"), page("E", "Some")]
        self.build({f"{n}.html": html for n, html in enumerate(pages)})
        expected = [("A | B", "Own. Some text"), *[(title, "Some text") for title in "CDE"]]
        self.assertEqual(sorted(self.pages().values()), expected)

    def test_a_page_that_cannot_be_read_is_named_and_skipped(self):
        (self.site / "gone.html").symlink_to("nowhere")
        status, _, err = self.build({"a.html": "otter", "old.html": "検索".encode("shift_jis")})
        self.assertEqual((status, list(self.pages())), (0, ["a.html"]))
        self.assertRegex(err, r"gone\.html.*\n.*old\.html: not UTF-8")

    def test_errors_are_one_line(self):
        for pages, folder, words in [
            ({}, "missing", "check the path"),
            ({"post.md": "otter"}, "", "build the site"),
            ({}, "post.md", "check the path"),
            ({"a.html": "otter", "bm25lab/ui.js": "mine"}, "", "move it away"),
        ]:
            self.assertError(self.build(pages, folder), words)

    def test_the_script_stands_alone_and_reads_this_format(self):
        self.assertIsNone(re.search(r"(?m)^import\b", command.script()))
        self.assertIn(f"const FORMAT = {command.FORMAT};", command.script())
