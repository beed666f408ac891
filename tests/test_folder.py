"""What Folder does besides ranking: several folders, a part of one, a tag's pages, and reading."""

import os
import shutil
import subprocess
import unittest
from pathlib import Path
from unittest import mock

import search
from beyond import Folder
from beyond.index import cache
from tests.support import FolderTest


def ids(hits):
    return sorted(hit.id for hit in hits)


class SeveralFolders(FolderTest):
    def setUp(self):
        super().setUp()
        self.notes = self.scratch / "notes"
        self.write({"a.md": "otter river", "sub/b.md": "otter otter dam", "c.md": "beaver"})
        self.write({"a.md": "# Otter\nmy own otter\n## More\nriver", "z.md": "river"}, self.notes)

    def test_they_rank_as_one_folder_that_holds_them_all(self):
        for folder in self.posts, self.notes:
            shutil.copytree(folder, self.scratch / "both" / folder.name)
        several, one = Folder([self.posts, self.notes]), Folder(self.scratch / "both")
        for method in "best", "bm25", "tfidf":
            for passages in False, True:
                found, right = (
                    [
                        (hit.id, hit.score)
                        for hit in f.search("otter river", 9, passages, method=method)
                    ]
                    for f in (several, one)
                )
                self.assertEqual(found, right)
        paths = {hit.path for hit in several.search("river")}
        self.assertEqual(
            paths, {str(self.posts / "a.md"), str(self.notes / "a.md"), str(self.notes / "z.md")}
        )

    def test_each_keeps_its_own_saved_index(self):
        Folder(self.posts).index()
        with mock.patch.object(search, "open_post", wraps=search.open_post) as read:
            Folder([self.notes, self.posts]).index()
            Folder(self.notes).index()
        read = [Path(args[0]) for args, _ in read.call_args_list]
        self.assertEqual(read, [self.notes / "a.md", self.notes / "z.md"])

    def test_many_do_not_push_each_other_out_of_the_cache(self):
        names = [f"many/{n}" for n in range(cache.CACHES_KEPT + 2)]
        self.write({f"{name}/a.md": "otter" for name in names})
        Folder([self.posts / name for name in names]).index()
        with mock.patch.object(search, "open_post", side_effect=AssertionError):
            Folder([self.posts / name for name in names]).index()

    def test_no_page_comes_twice(self):
        self.write({".hidden/h.md": "otter"})
        sub, hidden = self.posts / "sub", self.posts / ".hidden"
        for folders, right in [
            ([self.posts, f"{self.posts}/sub/.."], ["a", "sub/b"]),
            ([self.posts, sub], ["posts/a", "posts/sub/b"]),
            ([sub, self.posts], ["posts/a", "sub/b"]),
            ([self.posts, hidden], [".hidden/h", "posts/a", "posts/sub/b"]),
        ]:
            for passages in False, True:
                hits = Folder(folders).search("otter", passages=passages)
                self.assertEqual([slug.partition("#")[0] for slug in ids(hits)], right)
                self.assertEqual(hits.notes, [])

    def test_folders_of_one_name_are_told_apart(self):
        self.write({"v1/docs/a.md": "otter", "v2/docs/a.md": "otter"})
        folder = Folder([self.posts / "v1/docs", self.posts / "v2/docs"])
        self.assertEqual(ids(folder.search("otter")), ["v1/docs/a", "v2/docs/a"])

    def test_an_edit_in_any_is_seen(self):
        folder = Folder([self.posts, self.notes])
        folder.index()
        self.write({"z.md": "beaver"}, self.notes)
        self.assertEqual(ids(folder.search("beaver")), ["notes/z", "posts/c"])

    def test_an_empty_one_is_named_and_a_missing_one_is_an_error(self):
        (empty := self.scratch / "empty").mkdir()
        [note] = Folder([self.posts, empty]).search("otter").notes
        self.assertIn(f"no posts in {empty}", note)
        self.assertRaises(FileNotFoundError, Folder([self.posts, empty / "x"]).search, "otter")
        self.assertRaises(ValueError, Folder, [])


class Within(FolderTest):
    NAMES = ["a", "api/b", "api/v1/c", "guide/api/d", "guide/é"]

    def setUp(self):
        super().setUp()
        self.write({f"{name}.md": "otter " * n for n, name in enumerate(self.NAMES, 1)})

    def test_it_keeps_just_what_exclude_leaves_out(self):
        folder = Folder(self.posts)
        scores = {hit.id: hit.score for hit in folder.search("otter")}
        full = str(self.posts / "guide")
        for glob in (
            "api",
            "api/",
            "./api/v1",
            "/api",
            "guide/*",
            "[ab].md",
            "e\u0301.md",
            "*/v1",
            full,
        ):
            hits = folder.search("otter", within=glob)
            rest = Folder(self.posts, glob, cache=False).search("otter")
            self.assertTrue(hits, glob)
            self.assertEqual(ids(hits + rest), self.NAMES, glob)
            self.assertEqual([hit.score for hit in hits], [scores[hit.id] for hit in hits])
        self.assertEqual(len(list(self.caches.iterdir())), 1)

    def test_any_of_several_will_do_and_k_counts_only_them(self):
        hits = Folder(self.posts).search("otter", 2, within=["a.md", "b.md"], method="bm25")
        self.assertEqual(ids(hits), ["a", "api/b"])

    def test_it_may_name_one_of_several_folders(self):
        folder = Folder([self.posts / "api", self.posts / "guide"])
        for glob in "guide", str(self.posts / "guide"), "guide/*":
            self.assertEqual(ids(folder.search("otter", within=glob)), ["guide/api/d", "guide/é"])

    def test_an_empty_result_says_why(self):
        self.write({"z.md": "beaver"})
        folder = Folder(self.posts)
        self.assertIn("--in apo matches no post", folder.search("otter", within="apo").notes)
        self.assertIn("outside", folder.search("beaver", within="api").notes[0])


class Tags(FolderTest):
    def test_with_no_query_their_posts_are_listed_by_id(self):
        self.write({"c.md": "---\ntags: [food, old]\n---\nSoup first.\n", "d.md": "food"})
        self.write({"a.md": "# A\nBread first.\n\n## Later\n#food/vegan", "b.md": "Tea. #food"})
        folder = Folder(self.posts)
        for options in {}, {"passages": True}, {"method": "bm25"}, {"explain": True}:
            hits = folder.search("", tags=["Food"], **options)
            found = [(hit.id[0], hit.score, hit.snippet[:4]) for hit in hits]
            self.assertEqual(found, [("a", 0, "Brea"), ("b", 0, "Tea."), ("c", 0, "Soup")])
            self.assertEqual(hits.notes, [])
        self.assertEqual(ids(folder.search(" ", 1, tags="food", without="bread")), ["b"])
        self.assertEqual(ids(folder.search("", tags=["food", "old"])), ["c"])
        self.assertEqual(folder.search("", tags="fod").notes, ["no post has the tag 'fod'"])
        self.assertRaises(ValueError, folder.search, "")


class Reading(FolderTest):
    def setUp(self):
        super().setUp()
        self.write({"sub/a.md": "\ufeffone\r\ntwo\x0c\u2028 otter\r\nthree"})
        self.folder, self.path = Folder(self.posts, ["drafts"]), self.posts / "sub/a.md"

    def test_lines_are_numbered_as_a_hits(self):
        [hit] = self.folder.search("otter")
        self.assertEqual(self.folder.read(hit.path, hit.line, hit.line), "two\x0c\u2028 otter\n")
        self.assertEqual(self.folder.read(hit.path), "one\ntwo\x0c\u2028 otter\nthree")
        self.assertEqual(self.folder.read(hit.path, end_line=1), "one\n")
        self.assertEqual(self.folder.read(hit.path, 3, 99), "three")
        for lines in (0, 1), (-1, None), (2, 1), (4, None):
            self.assertRaisesRegex(ValueError, "start_line", self.folder.read, hit.path, *lines)

    def test_a_relative_folder(self):
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.posts / "sub")
        for name in ".", "..", "../sub/":
            [hit] = Folder(name).search("otter")
            self.assertEqual(Folder(name).read(hit.path, 3), "three")

    def test_nothing_that_a_search_passes_over(self):
        names = ["../out.md", ".a.md", ".git/b.md", "drafts/c.md", "d.txt", "node_modules/e.md"]
        self.write(dict.fromkeys([*names, "../posts2/f.md"], "secret"))
        for name in [*names, "../posts2/f.md", "sub/../sub/a.md", "sub", "", "gone.md", "a\0.md"]:
            with self.assertRaisesRegex(ValueError, "not a file that is searched"):
                self.folder.read(f"{self.posts}/{name}")
        self.assertRaises(ValueError, self.folder.read, self.scratch / "posts2/f.md")

    @unittest.skipUnless(shutil.which("git"), "needs git")
    def test_nor_a_file_that_git_has_just_come_to_ignore(self):
        subprocess.run(["git", "init", self.posts], capture_output=True, check=True)
        self.write({"b.md": "otter"})
        self.assertEqual(len(self.folder.search("otter")), 2)
        self.write({".gitignore": "a.md"})
        self.assertRaises(ValueError, self.folder.read, self.path)

    @unittest.skipUnless(os.name == "posix", "needs links")
    def test_a_link_only_if_its_target_is_searched_too_or_links_are_followed(self):
        self.write({"../other/out.md": "far", ".private.md": "secret"})
        links = {"in.md": "sub/a.md", "out.md": "../other/out.md", "dot.md": ".private.md"}
        for name, target in {**links, "dir": "../other"}.items():
            (self.posts / name).symlink_to(target)
        self.assertEqual(self.folder.read(self.posts / "in.md", 3), "three")
        for name in "out.md", "dot.md", "dir/out.md":
            self.assertRaises(ValueError, self.folder.read, self.posts / name)
        for folder in Folder(self.posts, follow=True), Folder([self.posts, self.scratch / "other"]):
            self.assertEqual(folder.read(self.posts / "out.md"), "far")
