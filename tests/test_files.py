"""Which files the commands read: links, and what git ignores."""

import os
import random
import shutil
import subprocess
import unittest

from beyond.text import files
from tests.support import FolderTest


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


class Ignoring(FolderTest):
    def setUp(self):
        super().setUp()
        self.write({".git/HEAD": "", ".gitignore": "build/\n*.tmp.md\n"})
        self.write(dict.fromkeys(["a.md", "docs/b.md", "docs/c.tmp.md", "build/d.md"], "otter"))

    def found(self, folder=""):
        return sorted(files.walk(str(self.posts / folder), [], False, True).paths)

    def test_the_rules_above_a_folder_hold_in_it(self):
        self.assertEqual(self.found(), ["a.md", "docs/b.md"])
        self.assertEqual(self.found("docs"), ["b.md"])

    def test_the_named_folder_is_always_searched(self):
        for rule in "build/", "build/*", "*":
            self.write({".gitignore": rule})
            self.assertEqual(self.found("build"), ["d.md"])

    def test_only_inside_a_repository(self):
        shutil.rmtree(self.posts / ".git")
        self.assertEqual(len(self.found()), 4)
        self.write({"docs/.git": "gitdir: elsewhere", "docs/.gitignore": "b.md"})
        self.assertEqual(self.found(), ["a.md", "build/d.md", "docs/c.tmp.md"])

    def test_the_users_own_rules(self):
        self.write({".git/info/exclude": "a.md", "docs/e.md": ""})
        self.write(
            {".gitconfig": "[core]\n\texcludesFile = ~/rules", "rules": "e.md"}, self.scratch
        )
        self.assertEqual(self.found(), ["docs/b.md"])

    def test_a_search_without_hits_says_what_it_passed_over(self):
        self.write({"build/d.md": "zebra"})
        self.assertRegex(self.search("zebra").err, "passed over build and 1 more.*--no-ignore")
        self.assertEqual(self.search("otter", "--method", "bm25").err, "")
        self.assertEqual(self.ids("zebra", "--no-ignore"), ["build/d"])

    @unittest.skipUnless(shutil.which("git"), "needs git")
    def test_random_rules_ignore_what_git_ignores(self):
        shutil.rmtree(self.posts)
        names = ["a.md", "b.md", "#c.md", "d e.md"]
        self.write({d + name: "" for d in ("", "a/", "b/", "a/b/", "a/b/a/") for name in names})
        subprocess.run(["git", "init", "-q", self.posts], check=True)
        parts = [
            "a",
            "b",
            "*",
            "**",
            "?.md",
            "a.md",
            "[^a].md",
            "*.md",
            r"\#c.md",
            r"d\ e.md",
            "b*",
        ]
        rng = random.Random(0)

        def rule():
            path = "/".join(rng.choices(parts, k=rng.choice([1, 1, 2, 3])))
            return rng.choice(["", "", "!", "/"]) + path + rng.choice(["", "", "/", " "])

        for _ in range(80):
            rules = {f"{d}.gitignore": "\n".join(rule() for _ in range(3)) for d in ("", "a/")}
            self.write(rules)
            git = ["git", "-C", self.posts, "ls-files", "-z", "--others", "--exclude-standard"]
            listed = subprocess.run(git, capture_output=True, text=True).stdout.split("\0")
            if expected := sorted(path for path in listed if path.endswith(".md")):
                self.assertEqual(self.found(), expected, rules)
