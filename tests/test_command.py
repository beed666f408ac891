import json
import os
import shutil
import subprocess
import sys
import unittest
from functools import partial
from unittest import mock

import evaluate
import knobs
import queries
import search
import sweep
import tokdemo
from beyond import Folder, __version__, command, terminal
from beyond.index import building
from beyond.text import files
from beyond.text.width import columns
from tests.support import ROOT, FolderTest, Terminal, call, spawn

POSTS = {
    "a.md": "---\ntitle: Otters\ndescription: Their burrows\nauthor: river\n---\nA river.\n\n"
    "An otter swims in the river.\n",
    "sub/b.md": "# Beavers\n\nA beaver dams the river.\n",
}
MODULES = search, knobs, tokdemo, queries, evaluate, sweep


class Output(FolderTest):
    def setUp(self):
        super().setUp()
        self.write(POSTS)

    def on_terminal(self, *args, width=400):
        with mock.patch("os.get_terminal_size", return_value=os.terminal_size((width, 24))):
            return self.search(*args, stream=Terminal)

    def test_the_lectures_lines_with_ours_among_them(self):
        brief = self.search("otter", "swims", "--brief")
        self.assertRegex(
            brief.out, r"\ATF-IDF\n    0\.\d{3}  Otters\nBM25\n    1\.\d{3}  Otters\n\Z"
        )
        lines = self.search("otter", "swims").out.splitlines()
        ours = f"           {self.posts / 'a.md'}:8  An otter swims in the river."
        self.assertEqual([line for line in lines if line != ours], brief.out.splitlines())
        self.assertEqual(lines.count(ours), 2)

    def test_json(self):
        answer = json.loads(self.search("beaver", "--json").out)
        self.assertEqual(list(answer), ["query", "tfidf", "bm25", "notes"])
        [(_, score)] = search.Index(files.load_texts(self.posts)).bm25("beaver")
        self.assertAlmostEqual(answer["bm25"][0].pop("score"), score)
        path, snippet = str(self.posts / "sub/b.md"), "A beaver dams the river."
        expected = {"id": "sub/b", "title": "Beavers", "path": path, "line": 3, "snippet": snippet}
        self.assertEqual(answer["bm25"], [expected])

    def test_a_program_gets_the_commands_json_in_one_call(self):
        for method in "best", "bm25":
            hits = Folder(self.posts).search("river zzzz", method=method, passages=True)
            printed = self.search("river zzzz", "--method", method, "--passages", "--json").out
            self.assertEqual(json.dumps(hits.as_json()), json.dumps(json.loads(printed)))

    def test_the_line_is_the_one_that_matches(self):
        for query, line in {"otters": 2, "burrows": 3, "river": 6, "river swims": 8}.items():
            self.assertEqual([h["line"] for h in self.hits(query) if h["id"] == "a"], [line])

    def test_options(self):
        self.assertEqual(self.search("river", "--method", "bm25", "-k", 1).out.count("\n"), 3)
        self.assertEqual(self.ids("river", "--exclude", "sub"), ["a"])
        self.assertEqual(self.ids("swims", "--tokenizer", "space"), ["a"])
        self.assertEqual(self.ids("swimming", "--tokenizer", "stem"), ["a"])
        self.assertEqual(len({hit["score"] for hit in self.hits("river", "--k1", 0)}), 1)
        self.assertNotEqual(self.hits("river", "--b", 0), self.hits("river"))
        self.assertEqual(self.hits("otter", "--b", 1, "dams"), self.hits("otter dams", "--b", 1))
        self.assertEqual(self.ids("--", "--otter"), ["a"])
        self.assertEqual(self.ids("swims", "--b", 1, "--", "-otter"), ["a"])
        self.assertIn("--tokenizer stem", self.search("otter C#").err)

    def test_several_folders_and_one_corner(self):
        self.write({"c.md": "A river."}, more := self.scratch / "more")
        found = self.best_ids("river", "--also", more)
        self.assertCountEqual(found, ["posts/a", "posts/sub/b", "more/c"])
        self.assertEqual(self.best_ids("river", "--in", "sub"), ["sub/b"])
        self.assertCountEqual(self.ids("river", "--in", "sub", "--in", "a.md"), ["a", "sub/b"])
        self.assertError(self.search("river", "--also", "missing"), "missing")

    def test_a_tag_without_a_query_lists_all_its_pages_once(self):
        self.write({f"t{n:02}.md": f"# Page {n}\n\nText #birds" for n in range(12)})
        expected = "".join(f"        •  Page {n}\n" for n in range(12))
        for module in search, command:
            self.assertEqual(call(module, self.posts, "--tag", "birds", "--brief").out, expected)
        self.assertEqual(self.search("", "--tag", "birds", "--brief").out, expected)
        self.assertEqual(self.best_ids("--tag", "birds", "-k", 2), ["t00", "t01"])
        self.assertEqual(self.search("--tag", "fish").status, 1)

    def test_exit_status_is_greps(self):
        self.assertEqual([self.search(word).status for word in ("otter", "zebra")], [0, 1])

    def test_tfidf_says_why_it_finds_nothing(self):
        self.assertIn("every post holds", self.search("river").err)
        self.assertEqual(self.search("river otter").err, "")

    def test_errors(self):
        self.assertError(self.search("?!"), "nothing to search for")
        self.assertError(self.search("otter", "-k", 0), "k must")
        self.assertError(self.search("otter", "--k1=-1"), "k1 must")
        self.assertError(self.search("otter", "--b", "nan"), "b must")
        self.assertError(self.search("otter", "--k", 5), "--help")
        self.assertError(self.search("otter", "-k1", 2.0), "write --k1")
        self.assertError(self.search("otter", "--exclude", "*"), "no posts")
        self.assertError(call(search, self.posts / "a.md", "otter"), "a.md", "check the path")

    def test_colour_only_on_a_terminal_that_wants_it(self):
        self.write({"c.md": "秘密鍵を保存する Résumé"})
        self.assertIn("An \x1b[1;31motter\x1b[0m swims", self.on_terminal("otter").out)
        self.assertIn("鍵を\x1b[1;31m保存\x1b[0mする", self.on_terminal("保存").out)
        self.assertIn("密\x1b[1;31m鍵\x1b[0mを", self.on_terminal("鍵").out)
        self.assertIn("\x1b[1;31mRésumé\x1b[0m", self.on_terminal("resume").out)
        os.environ["NO_COLOR"] = "1"
        self.assertNotIn("\x1b", self.on_terminal("otter").out)

    def test_a_long_line_is_cut_to_fit_around_its_match(self):
        os.environ["NO_COLOR"] = "1"
        width = len(str(self.posts)) + 70
        for before, after in (0, 200), (200, 200), (200, 0):
            self.write({"c.md": "あい " * before + "zebra" + " うえ" * after})
            line = self.on_terminal("zebra", width=width).out.splitlines()[-1]
            self.assertIn("zebra", line)
            self.assertIn(columns(line), range(width - 3, width + 1))

    def test_no_escape_code_leaves_a_post(self):
        self.write({"c\x1b.md": '---\ntitle: "x\\x1b[2J\x9b"\n---\nzebra \x1b]0;t\x07\x9b\u202e'})
        best = ["--method", "best", "--explain"]
        for flags in (
            [],
            ["--json"],
            ["--passages", "--explain"],
            ["--tokenizer", "space"],
            best,
            ["--vimgrep"],
            ["-C", 2],
            ["-C", 2, "--json"],
            ["-C", 2, "--vimgrep"],
        ):
            result = self.search("zebra", "\x1b[0m", *flags)
            self.assertNotRegex(result.out + result.err, "[\x07\x1b\x9b\u202e]")

    def test_progress_shows_only_on_a_terminal_after_a_second(self):
        with mock.patch.object(terminal, "STARTED", -9):
            self.assertIn("Indexing 0/1", self.on_terminal("otter", "--no-cache").err)
            self.assertEqual(self.search("otter", "--no-cache").err, "")
        with mock.patch.object(terminal, "STARTED", 1e18):
            self.assertEqual(self.on_terminal("otter", "--no-cache").err, "")

    def test_a_terminal_without_a_size(self):
        with mock.patch("os.get_terminal_size", side_effect=OSError):
            self.assertIn("swims in the river.", self.search("otter", stream=Terminal).out)

    def test_a_place_is_never_split(self):
        os.environ["NO_COLOR"] = "1"
        for length in 55, 69, 75, 80:
            name = "x" * (length - len(f"{self.posts}/.md:1")) + ".md"
            self.write({name: f"zebra{length} " + "word " * 30})
            lines = self.on_terminal(f"zebra{length}", width=80).out.splitlines()
            self.assertTrue(lines[-2].endswith(f"{self.posts}/{name}:1"))
            self.assertLessEqual(max(map(len, lines)), 80)

    def test_the_two_views_differ_only_in_their_defaults(self):
        for flags in [], ["--json"], ["--passages"]:
            ours = self.search("river", "--method", "best", "-k", 10, *flags)
            self.assertEqual(call(command, self.posts, "river", *flags), ours)

    def test_vimgrep_counts_bytes(self):
        self.write({"c.md": "---\ntitle: T\n---\n\n  日本 [big **zebras**](x.md)"})
        expected = f"{self.posts / 'c.md'}:5:17:  日本 [big **zebras**](x.md)\n"
        self.assertEqual(call(command, self.posts, "zebra", "--vimgrep").out, expected)
        self.assertEqual(self.search("zebras", "--vimgrep").out, expected)

    def test_context_is_whole_lines_numbered_as_by_ripgrep(self):
        self.write({"c.md": "one\n\ttwo\n**zebra** three\nfour\n", "d.md": "zebra zebra\nend"})
        c, d = self.posts / "c.md", self.posts / "d.md"
        args = self.posts, "zebra", "-C", 1
        lines = [line.strip() for line in call(command, *args).out.splitlines()]
        self.assertEqual(lines[1:4], [f"{d}:1", "1:zebra zebra", "2-end"])
        self.assertEqual(lines[5:], [f"{c}:3", "2-    two", "3:**zebra** three", "4-four"])
        self.assertIn("3:**\x1b[1;31mzebra\x1b[0m** three", self.on_terminal("zebra", "-C1").out)
        self.assertEqual(
            call(command, *args, "--vimgrep").out,
            f"{d}:1:1:zebra zebra\n{d}-2-end\n--\n"
            f"{c}-2- two\n{c}:3:3:**zebra** three\n{c}-4-four\n",
        )
        context = self.best("zebra", "--context", 99)[1]["context"]
        self.assertEqual([line["line"] for line in context], [1, 2, 3, 4])
        self.assertEqual(context[1], {"line": 2, "text": "\ttwo"})
        self.assertEqual(self.search("zebra", "-C", 0), self.search("zebra"))
        self.assertError(self.search("zebra", "-C", -1), "0 or more")
        self.assertError(self.search("zebra", "-C", 1, "--brief"), "not both")

    def test_a_file_that_goes_between_the_search_and_the_printing(self):
        search_each_way = command.search_each_way

        def then(spoil, args):
            results = search_each_way(args)
            spoil(self.posts / "a.md")
            return results

        for spoil in os.remove, lambda path: path.write_bytes(b"\xff"), lambda p: p.write_text(""):
            for flags in ["--vimgrep"], ["-C", 1], ["-C", 1, "--json"]:
                self.write(POSTS)
                with mock.patch.object(command, "search_each_way", partial(then, spoil)):
                    result = call(command, self.posts, "river", *flags)
                self.assertEqual((result.status, result.err), (0, ""))
                self.assertIn("A beaver dams", result.out)
                if flags == ["--vimgrep"]:
                    self.assertNotIn("a.md", result.out)

    def test_json_carries_the_notes(self):
        self.write({"old.md": b"\x8c"})
        for module in search, command:
            result = call(module, self.posts, "otter zzzz", "--json")
            self.assertEqual(json.loads(result.out)["notes"], result.err.splitlines())
            self.assertRegex(result.err, "(?s)old.md.*zzzz")

    def test_slips_get_a_hint(self):
        self.assertIn("--also", self.search(self.posts / "sub", "otter").err)
        self.assertIn("--also", self.search("otter", self.posts / "sub").err)
        self.assertNotIn("--also", self.search("otter", "/", "beaver", ".").err)
        for words in ["otter"], ["otter", "swims"]:
            self.assertError(call(command, *words), "no folder otter", "put . before")
        self.assertError(call(command, "--tag", "x"), "or . for this one")
        self.assertError(self.search("rm", "-rf"), "-rf", "put -- before")
        self.assertError(self.search("--force"), "--force", "put -- before")
        self.assertError(call(search, "otter", self.posts), "first")
        self.assertError(self.search(), "words to search for")

    def test_a_file_that_vanishes_in_mid_search(self):
        with mock.patch.object(search, "open_post", wraps=search.open_post) as read:
            self.search("river")
            read.side_effect = lambda path: open("/missing") if "b.md" in path else mock.DEFAULT
            self.assertEqual(self.ids("river"), ["a"])

    def test_ctrl_c_is_quiet(self):
        with mock.patch.object(building.Builder, "build", side_effect=KeyboardInterrupt):
            self.assertEqual(self.search("otter"), (130, "", ""))


class Processes(FolderTest):
    def test_search_py_works_alone_on_any_console_with_any_hash_seed(self):
        self.write({f"{name}.md": f"# {name} 日本語\notter river" for name in "cab"})
        shutil.copy(ROOT / "search.py", self.scratch)
        command = "search.py", "posts", "river otter"
        results = {
            spawn(*command, cwd=self.scratch, PYTHONHASHSEED=seed, PYTHONIOENCODING="ascii")
            for seed in "12"
        }
        [result] = results
        self.assertRegex(result.out, r"(?s)\ATF-IDF\nBM25\n    0\.267  a .*  b .*  c ")
        self.assertError(spawn(*command, "--json", cwd=self.scratch), "need beyond/")

    def test_a_pipe_in_a_code_page_loses_nothing(self):
        self.write({"日本.md": "# Café\n\n日本 otter"})
        path, windows = self.posts / "日本.md", {"PYTHONIOENCODING": "cp1252"}
        args = "-m", "beyond", self.posts, "otter"
        self.assertEqual(spawn(*args, "--vimgrep", **windows).out, f"{path}:3:8:日本 otter\n")
        self.assertIn(f"{path}:3", spawn(*args, **windows).out)
        self.assertIn("秘密", spawn(*args, "秘密", **windows).err)
        printed = spawn(*args, "--json", **windows).out
        self.assertTrue(printed.isascii())
        self.assertEqual(json.loads(printed)["best"][0]["path"], str(path))
        self.assertIn("日本.md", spawn(*args, "--json").out)

    @unittest.skipUnless(sys.platform == "linux", "needs a file's name that is not UTF-8")
    def test_vimgrep_gives_the_bytes_of_a_name(self):
        self.write({os.fsdecode(b"caf\xe9.md"): "otter"})
        line = [sys.executable, "-m", "beyond", self.posts, "otter", "--vimgrep"]
        printed = subprocess.run(line, cwd=ROOT, capture_output=True).stdout
        self.assertEqual(printed, bytes(self.posts) + b"/caf\xe9.md:1:1:otter\n")

    def test_every_command_gives_the_version(self):
        for start in [["-m", "beyond"], *([f"{module.__name__}.py"] for module in MODULES)]:
            self.assertEqual(spawn(*start, "--version"), (0, f"bm25lab {__version__}\n", ""))

    def test_a_closed_pipe_is_quiet(self):
        self.write(POSTS)
        reader, writer = os.pipe()
        os.close(reader)
        command = [sys.executable, ROOT / "search.py", self.posts, "otter"]
        done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
        os.close(writer)
        self.assertEqual(done.stderr, b"")

    @unittest.skipUnless(os.name == "posix", "needs a shell")
    def test_closed_streams(self):
        self.write(POSTS)
        for closing, status, said in (">&-", 2, b"is closed"), ("2>&-", 0, b"Otters"):
            line = f'"$0" search.py "$1" otter zzzz {closing}'
            done = subprocess.run(
                ["sh", "-c", line, sys.executable, self.posts], cwd=ROOT, capture_output=True
            )
            self.assertEqual(done.returncode, status)
            self.assertIn(said, done.stdout + done.stderr)
            self.assertNotRegex(done.stdout + done.stderr, b"Traceback|zzzz")

    def test_every_command_has_help_with_an_example_and_one_line_errors(self):
        for module in MODULES:
            name = module.__name__
            self.assertIn(f"example:\n  python3 {name}.py ", spawn(f"{name}.py", "--help").out)
            words = ["word"] if module in (search, knobs, tokdemo) else []
            self.assertError(call(module, self.scratch / "missing", *words), "missing")
            self.assertError(call(module, self.posts, *words), "posts")

    def test_importing_does_nothing(self):
        names = ", ".join(module.__name__ for module in [*MODULES, command])
        self.assertEqual(spawn("-c", f"import {names}"), (0, "", ""))
        self.assertFalse(self.caches.exists())
