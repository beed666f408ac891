"""The command, run on small sites, and the index that it leaves."""

import json
import re
import unittest
from unittest import mock

from beyond.rank.words import tok_words
from beyond.site import command, pieces
from beyond.site.reader import read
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

    def folders(self):
        return json.loads((self.out / "index.json").read_bytes())["folders"]

    def pages(self):
        """{url: (title, text)}, as the index has them."""
        texts = [json.loads(path.read_bytes()) for path in self.out.glob("*/text-*")]
        return {t["url"]: (t["title"], "".join(p[3] for p in t["passages"]).strip()) for t in texts}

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

    def test_an_edit_renames_the_folder_of_its_language_alone(self):
        _, out, _ = self.build({"a.html": '<html lang="en">otter', "b.html": '<html lang="ja">川'})
        self.assertIn("1 en, 1 ja", out)
        before = self.folders()
        self.build({"a.html": '<html lang="en">Otter'})
        self.assertEqual(self.folders()["ja"], before["ja"])
        self.assertNotEqual(self.folders()["en"], before["en"])
        self.assertFalse((self.out / before["en"]).exists())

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


class Pieces(unittest.TestCase):
    def entry(self, html):
        return pieces.Entry("a.html", ["a"], read(html))

    def test_a_passage_knows_the_place_of_its_first_token(self):
        entry = self.entry(
            "<p>Python 3.11 has getRetries. 秘密鍵です。C++!<h2>Long</h2>" + "x" * 500
        )
        tokens = tok_words(entry.page.text)
        self.assertEqual(len(entry.passages), 8)
        for passage in entry.passages:
            self.assertEqual(tokens[passage.place], tok_words(passage.text)[0])

    def test_a_very_common_word_keeps_one_place_in_a_page(self):
        rows = [(2, 3, [4, 6, 9], []), (5, 1, [7], [])]
        self.assertEqual(pieces.packed(rows), [(2, 3, [4, 2, 3], []), (3, 1, [7], [])])
        with mock.patch.object(pieces, "MOST_PLACES", 3):
            self.assertEqual(pieces.packed(rows), [(2, 3, [4], []), (3, 1, [7], [])])

    def test_the_index_grows_in_step_with_a_page(self):
        for start, piece in ("<h1>", "a b "), ("<h2>", "a. "), ("<p>", "鍵"), ("", "<h2>a</h2>b"):
            entries = [
                self.entry(start + piece * n + "</h1></h2>" + "c. " * n) for n in (2000, 4000)
            ]
            small, large = (sum(map(len, pieces.pieces([e]).values())) for e in entries)
            self.assertLess(large, 2.2 * small, piece)
