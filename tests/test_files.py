"""Which files the commands read: links, and what git ignores."""

import os
import shutil
import subprocess
import sys
import time
import unittest
from unittest import mock

from beyond import Folder
from beyond.text import files, git
from tests.support import FolderTest, spawn


@unittest.skipUnless(os.name == "posix", "needs links")
class Links(FolderTest):
    def test_a_link_to_a_file_that_is_not_markdown_is_named_and_not_read(self):
        self.write({"secret.txt": "zebra", "note.md": "zebra"}, self.scratch)
        (self.posts / "l.md").symlink_to("../secret.txt")
        (self.posts / "through.md").symlink_to("l.md")
        (self.posts / "fine.md").symlink_to("../note.md")
        self.assertEqual(self.ids("zebra"), ["fine"])
        self.assertIn("l.md: a link to a file that is not Markdown", self.search("zebra").err)

    def test_a_linked_folder_is_named_or_followed_once(self):
        self.write({"other/t.md": "ferry", "posts/z/a.md": "ferry"}, self.scratch)
        for name, target in {"trips": "../other", "z/up": "..", "alias": "z"}.items():
            (self.posts / name).symlink_to(target)
        self.assertEqual(self.ids("ferry"), ["z/a"])
        self.assertIn("trips: a link to a folder; --follow", self.search("ferry").err)
        self.assertEqual(self.ids("ferry", "--follow"), ["trips/t", "z/a"])


@unittest.skipUnless(shutil.which("git"), "needs git")
class InARepository(FolderTest):
    def setUp(self):
        super().setUp()
        self.git("init")
        self.write({".gitignore": "build/\n*.tmp.md\n"})
        self.write(dict.fromkeys(["a.md", "docs/b.md", "docs/c.tmp.md", "build/d.md"], "otter"))

    def git(self, *args, at=""):
        who = "-c", "user.name=x", "-c", "user.email=x@example.com"
        env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        command = ["git", *who, "-C", self.posts / at, *args]
        subprocess.run(command, check=True, capture_output=True, env=env)

    def listing(self, folder="", follow=False):
        return files.walk(str(self.posts / folder), [], follow, True)

    def found(self, folder="", follow=False):
        listing = self.listing(folder, follow)
        self.assertEqual(listing.notes, [])
        return sorted(listing.paths)


class Ignoring(InARepository):
    def test_the_rules_above_a_folder_hold_in_it(self):
        self.assertEqual(self.found(), ["a.md", "docs/b.md"])
        self.assertEqual(self.found("docs"), ["b.md"])

    def test_the_named_folder_is_always_searched(self):
        self.write({"build/x/y/e.md": ""})
        for rule in "build/", "build/*", "*":
            self.write({".gitignore": rule})
            self.assertEqual(self.found("build"), ["d.md", "x/y/e.md"])
            self.assertEqual(self.found("build/x/y"), ["e.md"])

    def test_a_tracked_file_is_searched_whatever_the_rules_say(self):
        self.write({"build/e.md": ""})
        self.git("add", "-f", "build/d.md", "docs/c.tmp.md")
        self.assertEqual(self.found(), ["a.md", "build/d.md", "docs/b.md", "docs/c.tmp.md"])

    def test_outside_a_repository_git_is_neither_run_nor_imported(self):
        shutil.rmtree(self.posts / ".git")
        script = (
            "import sys; from beyond.text import files\n"
            f"print(len(files.find({str(self.posts)!r}).paths), 'beyond.text.git' in sys.modules)"
        )
        self.assertEqual(spawn("-S", "-c", script).out, "4 False\n")

    def test_a_nested_repository_has_its_own_rules(self):
        self.git("init", at="docs")
        self.write({"docs/.gitignore": "b.md"})
        self.assertEqual(self.found(), ["a.md", "docs/c.tmp.md"])
        shutil.rmtree(self.posts / ".git", ignore_errors=True)
        self.assertEqual(self.found(), ["a.md", "build/d.md", "docs/c.tmp.md"])

    def test_worktrees_and_submodules(self):
        self.git("add", ".")
        self.git("commit", "-m", "first")
        self.git("worktree", "add", "../tree")
        self.git("-c", "protocol.file.allow=always", "submodule", "add", str(self.posts), "sub")
        self.write({".git/info/exclude": "e.md", "../tree/e.md": "", "../tree/f.md": ""})
        self.write({"sub/e.md": "", "sub/f.tmp.md": ""})
        self.assertEqual(self.found("../tree"), ["a.md", "docs/b.md", "f.md"])
        self.assertEqual(
            self.found(), ["a.md", "docs/b.md", "sub/a.md", "sub/docs/b.md", "sub/e.md"]
        )

    def test_the_users_and_the_repositorys_settings(self):
        self.write({".git/info/exclude": "a.md", "docs/e.md": "", "docs/F.TMP.md": ""})
        settings = {
            ".gitconfig": "[include]\npath = more",
            "more": "[core]\nexcludesFile = ~/rules",
        }
        self.write({**settings, "rules": "e.md"}, self.scratch)
        self.git("config", "core.ignoreCase", "true")
        self.assertEqual(self.found(), ["docs/b.md"])

    def test_names_in_any_alphabet_and_either_form(self):
        self.write(dict.fromkeys(["日 本/é.tmp.md", "e\u0301/e\u0301.tmp.md"], ""))
        for platform in sys.platform, "darwin":
            with mock.patch.object(files, "sys", mock.Mock(platform=platform)):
                self.assertEqual(self.found(), ["a.md", "docs/b.md"])

    @unittest.skipUnless(os.name == "posix", "needs links")
    def test_a_followed_link_has_the_rules_of_where_it_leads(self):
        self.write({"../notes/n.md": ""})
        (self.scratch / "notes/linked").symlink_to(self.posts / "docs")
        self.assertEqual(self.found("../notes", follow=True), ["linked/b.md", "n.md"])

    def test_the_variables_that_a_hook_gets_do_not_count(self):
        self.git("add", "-f", "build")
        elsewhere = dict.fromkeys(["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"], "elsewhere")
        with mock.patch.dict(os.environ, elsewhere):
            self.assertEqual(self.found(), ["a.md", "build/d.md", "docs/b.md"])

    @unittest.skipUnless(os.name == "posix", "needs a shell")
    def test_a_folders_settings_run_no_program(self):
        self.git("add", ".")
        self.git("config", "core.fsmonitor", f"touch '{self.scratch}/ran'; false")
        self.assertEqual(self.found(), ["a.md", "docs/b.md"])
        self.assertFalse((self.scratch / "ran").exists())
        self.git("ls-files", "--others")
        self.assertTrue((self.scratch / "ran").exists())

    def test_a_search_without_hits_says_what_it_passed_over(self):
        self.write({"build/d.md": "zebra"})
        self.assertRegex(self.search("zebra").err, "passed over build and 1 more.*--no-ignore")
        self.assertEqual(self.search("otter", "--method", "bm25").err, "")
        self.assertEqual(self.ids("zebra", "--no-ignore"), ["build/d"])

    def test_without_posix_spawn_as_on_windows(self):
        with mock.patch.object(git, "select", None):
            self.assertEqual(self.found(), ["a.md", "docs/b.md"])

    @unittest.skipUnless(os.name == "posix", "needs a named pipe")
    def test_a_git_that_hangs_is_stopped(self):
        os.mkfifo(self.scratch / ".gitconfig")
        with mock.patch.object(git, "PATIENCE", 0.05):
            [note] = self.listing().notes
        self.assertIn("git gave no answer", note)

    def test_a_missing_git_is_said_once(self):
        self.git("init", at="docs")
        with mock.patch.dict(os.environ, PATH=str(self.scratch)):
            self.assertEqual(len(self.listing().paths), 4)
            self.assertEqual(self.search("otter").err.count("git is not installed"), 1)

    def test_where_git_refuses_the_rules_still_hold(self):
        (self.posts / ".git/HEAD").write_text("damaged")
        listing = self.listing()
        self.assertEqual(sorted(listing.paths), ["a.md", "docs/b.md"])
        [note] = listing.notes
        self.assertIn("git says", note)


class AKeptFolder(InARepository):
    def setUp(self):
        super().setUp()
        self.write({"drafts/x.tmp.md": "otter"})
        self.folder = Folder(self.posts, cache=False)

    def ids(self):
        return sorted(hit.id for hit in self.folder.search("otter"))

    def settle(self):
        """Search until git's answer is kept, which it is not just after a change."""
        for _ in range(300):
            self.ids()
            with mock.patch.object(git, "run", wraps=git.run) as run:
                self.ids()
            if not run.called:
                return
            time.sleep(0.01)
        self.fail("git is run for every search")

    def test_an_edit_does_not_run_git(self):
        self.settle()
        self.write({"a.md": "beaver", "notes.txt": ""})
        with mock.patch.object(git, "run", side_effect=AssertionError):
            self.assertEqual(self.ids(), ["docs/b"])

    def test_every_change_to_what_git_ignores_is_seen(self):
        home = self.scratch
        for change in [
            lambda: self.write({"docs/new.tmp.md": "otter"}),
            lambda: self.write({"drafts/y.md": "otter"}),
            lambda: self.write({"docs/.gitignore": "b.md"}),
            lambda: self.write({"docs/.gitignore": "z.md"}),
            lambda: self.git("add", "-f", "build/d.md"),
            lambda: self.write({".git/info/exclude": "y.md"}),
            lambda: self.write({".config/git/ignore": "b.md"}, home),
            lambda: self.write({".gitconfig": "[include]\npath = more"}, home),
            lambda: self.write({"more": "[core]\nexcludesFile = ~/rules"}, home),
            lambda: self.write({"rules": "a.md"}, home),
            lambda: self.git("init", at="drafts"),
            lambda: (self.posts / ".gitignore").unlink(),
        ]:
            self.settle()
            change()
            self.assertEqual(self.ids(), [path[:-3] for path in self.found()])
