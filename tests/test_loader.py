import contextlib
import io
import os
import sys
import unicodedata
import unittest
from pathlib import Path
from unittest import mock

import search
from search import Post, tok_bigram
from tests.support import FolderTest


class Titles(unittest.TestCase):
    def test_yaml_values(self):
        for value, title in {
            "Before --- after": "Before --- after",
            'Say "hi"': 'Say "hi"',
            "C# tips # a comment": "C# tips",
            r'"a \"b\" \\ \u00e9 \ud83d\ude00 # c" # d': 'a "b" \\ é 😀 # c',
            "'it''s: here'": "it's: here",
            "'''quoted'' start'": "'quoted' start",
            '"wrapped\n  twi\\\n  ce"': "wrapped twice",
            "plain and\n  wrapped": "plain and wrapped",
            "\n  on the next line": "on the next line",
            ">-\n  Otter\n\n  # habits": "Otter # habits",
            "|\n  one\n  two": "one two",
            "!!str Tagged": "Tagged",
            '"Big" zebra': '"Big" zebra',
            "'90s music": "'90s music",
            "null": "file",
            '""': "file",
        }.items():
            source = f"---\nsidebar:\n  title: Wrong\ntitle: {value}\ndate: 2024-01-02\n---\nbody"
            self.assertEqual(Post("file.md", source).text, f"{title}\n\nbody", value)

    def test_toml_values(self):
        for value, title in {
            r'"Otter \"facts\""': 'Otter "facts"',
            r"'C:\dir'": r"C:\dir",
            '"""\ntwo\nlines"""': "two lines",
            "'''it's'''": "it's",
        }.items():
            source = f'+++\ntitle = {value}\n[extra]\ndescription = "wrong"\n+++\nbody'
            self.assertEqual(Post("file.md", source).text, f"{title}\n\nbody", value)

    def test_front_matter_as_people_type_it(self):
        for source in [
            "---\ntitle: T\ndescription: D\nauthor: quokka\n---\nbody",
            "\n--- \n# comment\nTitle : T\n'description': D\n---  \nbody",
            "---\ndescription: D\ntitle: T\n...\nbody",
            '{\n  "title": "T",\n  "description": "D"\n}\nbody',
            "---\ntitle: T\ndate created: x\ntags:\n- a\n\ndescription: D\n---\nbody",
            "---\n  title: T\n  description: D\n---\nbody",
        ]:
            self.assertEqual(Post("file.md", source).text, "T\nD\nbody")

    def test_without_a_title(self):
        for source, title in {
            "\n# River life #\n": "River life",
            "River life\n===\n": "River life",
            "---\n---\n<!-- lint -->\n# River life": "River life",
            "import A from 'a';\n\n[![ci](b)](c)\n# River life {#river}": "River life",
            "import {\n  A,\n\n  B,\n} from 'a'\nimport C from 'c'\n# River life": "River life",
            "export const a = {\n  b: 1,\n}\n\n{/* c */}\n\n# River life": "River life",
            "export duties rose\n\n# Later": "Daily note",
            "```sh\n# install\n```": "Daily note",
            "text\n\n# Later": "Daily note",
            '<!-- old\n# no -->\n<a id="x"></a>\n\n## Closures\n\n### More': "Closures",
            "## Tasks\n\n## Log": "Daily note",
            "## Tasks\n```\n## code\n```": "Tasks",
            "": "Daily note",
        }.items():
            self.assertEqual(Post("x/Daily note.md", source).title, title, source)

    def test_rules_are_not_front_matter(self):
        for source in [
            "a\n\n---\n\nb: c\n\n---\nd",
            "---\notter: river\n",
            "---\nprose\n---\nmore",
            "---\nNote: feed it\n\nThe zebra eats.\n\n---\nrest",
            "---\nNote: feed it\nThe zebra eats.\n---\nrest",
            "---\ntitle: never closed\n\nThe zebra eats.\n\n---\nrest",
            "---\n# Zebra notes\n---\nrest",
            '{"a": 1} is JSON',
        ]:
            self.assertEqual(Post("f.md", source).body, source)


class Markup(unittest.TestCase):
    def test_hides_no_word_and_spares_code(self):
        for source, tokens in {
            r"WM\_COPYDATA \_\_FILE\_\_": "wm_copydata __file__",
            "_urgent_ __bold__ ___both___ (_a_), **_b_**": "urgent bold both a b",
            "_see max_retry\nnow_ or _WIN32": "see max_retry now or _win32",
            r"The _id field (_required_) _a\_b_": "the _id field required a_b",
            "caf&eacute; a&#95;b &lt;": "cafe a_b lt",
            "これは_urgent_です": "これ れは urgent です",
            r"`__init__` ``_a_`` `dir\_x` _b_": "__init__ _a_ dir _x b",
            "self.__dict__ __init__(self) __init__.py": "self __dict__ __init__ self __init__ py",
            "- ```\n  _a_\n  ```\n_b_\n\n~~~~\n~~~\n_c_": "_a_ b _c_",
            "    if __name__ == x": "if __name__ x",
            "- a\n    - __zebra__ here\n\n      _b_": "a zebra here b",
            "__zebra _big_ cat__ __a _b___": "zebra big cat a b",
            "Ver&shy;siche&#173;rung": "versicherung",
            "wait..._now_ a._b_": "wait now a _b_",
            "\x1b[1;31merror\x1b[0m: no": "error no",
            "имя_поля_ _да_": "имя_поля_ да",
            "> ```\n> _a_\n\n_b_": "_a_ b",
            "_id\n\nfoo_": "_id foo_",
            "![x](data:image/png;base64,AAAA/otter/BB+Qk==) y": "x y",
        }.items():
            body = Post("file.md", source).body
            self.assertEqual(tok_bigram(body), tokens.split(), source)
            self.assertEqual(body.count("\n"), source.count("\n"))


class Folders(FolderTest):
    def load(self, *exclude):
        with contextlib.redirect_stderr(io.StringIO()) as self.notes:
            return search.load_posts(self.posts, exclude)

    def test_which_files_count_and_their_ids(self):
        names = "x/index.md y/index.mdx B.MD c.markdown a-b.md a.md v1.2.md"
        others = "node_modules/d.md .trash/e.md .f.md g.txt"
        self.write(dict.fromkeys(f"{names} {others}".split(), ""))
        self.write({unicodedata.normalize("NFD", "캐시.md"): ""})
        self.assertEqual(list(self.load()), "B a a-b c v1.2 x/index y/index 캐시".split())

    def test_two_files_never_share_an_id(self):
        paths = ["a.md", "a.mdx", "a.mdx.md", "é.md", "e\u0301.md", "é.md.md"]
        self.assertCountEqual(search.name_files(paths).values(), paths)

    def test_byte_order_marks_and_line_ends(self):
        source = "---\ntitle: T\n---\none\ntwo\n"
        self.write({"a.md": source, "b.md": "\ufeff" + source.replace("\n", "\r\n")})
        self.write({"c.md": source.replace("\n", "\r")})
        self.assertEqual(set(self.load().values()), {("T", "T\n\none\ntwo\n")})

    @unittest.skipUnless(os.name == "posix", "needs links and pipes")
    def test_unreadable_files_are_named_and_skipped(self):
        self.write({"a.md": "ok", "sjis.md": "検索".encode("cp932"), "big.md": "x" * 99})
        self.write({"utf16.md": "hello".encode("utf-16")})
        (self.posts / "gone.md").symlink_to("nowhere")
        (self.posts / "loop").symlink_to(self.posts)
        os.mkfifo(self.posts / "pipe.md")
        with mock.patch.object(search, "MAX_BYTES", 50):
            self.assertEqual(list(self.load()), ["a"])
        for text in "sjis.md: not UTF-8", "utf16.md: not UTF-8", "big.md", "gone.md", "pipe.md":
            self.assertIn(text, self.notes.getvalue())

    def test_exclude(self):
        self.write(dict.fromkeys(["a.md", "b.mdx", "drafts/c.md", "x/drafts/d.md"], ""))
        for glob, left in {
            "drafts": "a b",
            "drafts/": "a b",
            "**/drafts/**": "a b",
            "./drafts/*": "a b x/drafts/d",
            "*.md": "b",
            f"{self.posts}/drafts": "a b x/drafts/d",
            "x/*/d.md": "a b drafts/c",
            r"x\drafts": "a b drafts/c",
            r".\drafts\*": "a b x/drafts/d",
        }.items():
            self.assertEqual(list(self.load(glob)), left.split(), glob)

    def test_an_absolute_glob_with_a_relative_folder(self):
        self.write(dict.fromkeys(["a.md", "drafts/c.md"], ""))
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.scratch)
        self.assertEqual(list(search.load_posts("posts", [f"{self.posts}/drafts"])), ["a"])

    def test_a_lone_glob_is_one_glob(self):
        self.write(dict.fromkeys(["a.md", "b.md"], ""))
        self.assertEqual(list(search.load_posts(self.posts, "a*")), ["b"])

    @unittest.skipUnless(sys.platform == "linux", "needs long paths")
    def test_a_very_deep_folder(self):
        levels = [f"{self.posts}{'/d' * n}" for n in range(1, 1101)]
        for level in levels:
            os.mkdir(level)
            self.addCleanup(os.rmdir, level)
        Path(levels[-1], "a.md").write_text("otter")
        self.addCleanup(os.remove, levels[-1] + "/a.md")
        self.assertEqual(self.ids("otter"), ["d/" * 1100 + "a"])
        self.assertEqual(self.best_ids("otter"), ["d/" * 1100 + "a"])
