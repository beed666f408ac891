"""The command, run on small sites: which files are pages, and what it says."""

import re
from unittest import mock

import search
from beyond.site import command, cores
from tests.site.support import SiteTest, stretches
from tests.support import call


class Command(SiteTest):
    def files(self):
        return {path: path.read_bytes() for path in self.site.rglob("*") if path.is_file()}

    def test_which_files_are_pages_and_their_addresses(self):
        names = ["index.html", "a/index.html", "a/myindex.html", "x: é?.HTM", "errors/404.html"]
        others = ["404.html", "ja/404/index.html", ".git/a.html", "a.txt", "bm25lab/mine.html"]
        pages = self.pages({name: f"text {n}" for n, name in enumerate(names + others)})
        urls = {"", "a/", "a/myindex.html", "x%3A%20%C3%A9%3F.HTM", "errors/404.html"}
        self.assertEqual(set(pages), urls)

    def test_it_writes_only_its_folder_and_the_same_again(self):
        self.build({"a.html": "otter"})
        first = self.files()
        self.assertEqual([p.name for p in first if self.out not in p.parents], ["a.html"])
        self.assertEqual(self.build({}).err, "")
        self.assertEqual(self.files(), first)

    def test_any_number_of_cores_gives_the_same_files(self):
        self.write({f"{n}.html": f"<h1>Page {n}</h1>otter {n * n}" for n in range(70)})
        found = []
        for number in 1, 3:
            with mock.patch.object(cores, "cores", return_value=number):
                self.assertEqual(len(self.pages({})), 70)
            found.append(self.files())
        self.assertEqual(*found)

    def test_a_page_that_cannot_be_read_is_named_and_skipped(self):
        (self.site / "gone.html").symlink_to("nowhere")
        pages = {"a.html": "otter", "huge.html": "x" * 101, "old.html": "検索".encode("shift_jis")}
        with mock.patch.object(search, "MAX_BYTES", 100):
            self.assertEqual(list(self.pages(pages)), ["a.html"])
        self.assertRegex(self.err, r"gone\.html.*\n.*huge\.html.*32 MB\n.*old\.html: not UTF-8")

    def test_it_counts_what_is_left_out_and_names_all_if_asked(self):
        pages = {f"{n}.html": '<meta name="robots" content="noindex">' for n in range(5)}
        _, out, err = self.build({**pages, "a.html": '<html lang="en">otter'})
        self.assertIn("marked noindex (5): 0.html, 1.html, 2.html and 2 more", err)
        self.assertIn(": 1 en", out)
        self.assertIn("Left out, marked noindex: 4.html\n", self.build({}, "--verbose").out)

    def test_errors_are_one_line(self):
        self.assertError(call(command, self.site / "missing"), "check the path")
        self.assertError(self.build({"post.md": "otter"}), "build the site")
        self.assertFalse(self.out.exists())
        self.assertError(call(command, self.site / "post.md"), "check the path")
        self.assertError(self.build({}, "--exclude-selector", "div > p"), ".class or #id")
        self.assertError(self.build({"a.html": "otter", "bm25lab/ui.js": "mine"}), "move it away")

    def test_the_script_stands_alone_and_reads_this_format(self):
        self.assertIsNone(re.search(r"(?m)^import\b", command.script()))
        self.assertIn(f"const FORMAT = {command.FORMAT};", command.script())


class Languages(SiteTest):
    def langs(self, declared):
        self.pages({path: f'<html lang="{lang}">{path}' for path, lang in declared.items()})
        return [lang for lang, *_ in sorted(stretches(self.site), key=lambda row: row[1])]

    def test_a_page_without_one_takes_its_folders(self):
        found = self.langs(
            {"a.html": "", "docs/ja/a.html": "", "js/a.html": "", "pt_BR/a.html": ""}
        )
        self.assertEqual(found, ["", "ja", "", "pt-br"])

    def test_a_lone_folder_may_be_a_topic(self):
        found = self.langs({"a.html": "en", "b/a.html": "de", "b/b.html": "", "it/a.html": ""})
        self.assertEqual(found, ["en", "de", "de", ""])

    def test_two_codes_of_one_language_are_one(self):
        found = self.langs({"a.html": "en", "b.html": "en-US", "c.html": "en_us"})
        self.assertEqual(found, ["en-us"] * 3)

    def test_translations_stay_apart(self):
        self.assertEqual(self.langs({"a.html": "zh", "zh-tw/a.html": "zh-TW"}), ["zh", "zh-tw"])
