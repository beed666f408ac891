import os
import random
import shutil
import sys
import unittest
import zipapp
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import search
from beyond import Folder, command
from beyond.index import building, cache, changes, forks, reader, store, workers
from tests.support import ROOT, FolderTest, call, spawn


class Saving(FolderTest):
    def setUp(self):
        super().setUp()
        filler = " ".join(f"word{i}" for i in range(200))
        self.write({"a.md": "# A\notter swims\n## 鍵\n秘密鍵", "b.md": f"beaver swims {filler}"})

    def saved(self, kind=""):
        return sorted(self.caches.glob(f"*/{kind}*"))

    def assertRight(self, *args):
        self.assertEqual(self.search(*args, "--json"), self.search(*args, "--json", "--no-cache"))

    def files_read(self, *args):
        with mock.patch.object(search, "open_post", wraps=search.open_post) as read:
            self.search(*args)
        return [os.path.basename(args[0]) for args, _ in read.call_args_list]


class Updates(Saving):
    def test_a_repeated_search_reads_only_its_hits(self):
        self.search("beaver")
        self.assertEqual(self.files_read("otter"), ["a.md"])

    def test_an_edit_costs_one_file(self):
        for method in "tfidf", "best":
            self.search("zebra", "--method", method)
            self.write({"a.md": f"otter {method}"})
            self.assertEqual(self.files_read("zebra", "--method", method), ["a.md"])

    def test_every_feature_gives_the_same_with_and_without_it(self):
        for way in [["--tokenizer", name] for name in search.TOKENIZERS] + [["--method", "best"]]:
            for passages in [], ["--passages"]:
                for query in "swims otter", '"otter swims" beavr', "鍵":
                    self.assertRight(query, *way, "--explain", *passages)

    def test_it_is_never_stale(self):
        a, folder = self.posts / "a.md", Folder(self.posts)

        def same_size_and_mtime():
            before = a.stat()
            a.write_bytes(a.read_bytes().replace(b"otter", b"zebra"))
            os.utime(a, ns=(before.st_atime_ns, before.st_mtime_ns))

        for change, found in [
            (same_size_and_mtime, ["a"]),
            (lambda: self.write({"x/c.md": "zebra"}), ["a", "x/c"]),
            (lambda: (self.posts / "x").rename(self.posts / "y"), ["a", "y/c"]),
            (lambda: os.link(a, self.posts / "twin.md"), ["a", "twin", "y/c"]),
            ((self.posts / "twin.md").unlink, ["a", "y/c"]),
            (a.unlink, ["y/c"]),
            (lambda: self.write({"y/c.md": "horse"}), []),
        ]:
            self.search("zebra")
            folder.search("zebra")
            change()
            self.assertEqual(sorted(self.ids("zebra")), found)
            self.assertEqual(sorted(hit.id for hit in folder.search("zebra")), found)

    def test_no_file_is_read_in_the_clock_tick_of_its_last_change(self):
        changed = max(path.stat().st_ctime_ns for path in self.posts.iterdir())
        with mock.patch.object(changes, "time") as clock:
            clock.time_ns.return_value = changed + 1_000_000
            self.assertEqual(self.ids("otter"), ["a"])
        self.assertGreater(clock.sleep.call_args[0][0], 0.015)

    def test_random_changes_give_what_no_cache_gives(self):
        rng = random.Random(0)
        words = [f"{a}{b}" for a in ("cach", "rout", "型", "x") for b in ("e", "es", "ing", "鍵")]
        names = [f"{d}{n}.{e}" for d in ("", "d/") for n in range(12) for e in ("md", "mdx")]
        texts = [" ".join(rng.choices([*words, "\n## H\n"], k=rng.randrange(9))) for _ in range(25)]
        (self.posts / "d").mkdir()
        with mock.patch.object(store, "FEW", 3):
            for _ in range(40):
                for _ in range(rng.choice([1, 1, 1, 2, 12])):
                    path, other = (self.posts / name for name in rng.sample(names, 2))
                    if not path.exists() or rng.random() < 0.5:
                        path.write_text(rng.choice(texts), "utf-8")  # twins make ties
                    else:
                        path.replace(other) if rng.random() < 0.5 else path.unlink()
                query = " ".join(rng.sample([*words, "cahce", "rou*", "鍵"], 2))
                for flags in [], ["--method", "best"], ["--passages", "--method", "best"]:
                    self.assertRight(query, "--explain", "-k", rng.choice([1, 5, 99]), *flags)

    def test_it_does_not_grow_over_many_edits(self):
        self.write({f"{i}.md": f"note {i} " * 20 for i in range(150)})
        self.search("note")
        size, rng, indexed = sum(path.stat().st_size for path in self.saved()), random.Random(0), 0
        with mock.patch.object(changes, "wait_for_the_tick"):
            for edit in range(200):
                self.write({f"{rng.randrange(150)}.md": f"note {edit} " * 20 + " " * edit})
                indexed += len(self.files_read("zzzz"))
                self.assertLessEqual(len(self.saved()), store.FEW + 3)
        self.assertLess(sum(path.stat().st_size for path in self.saved()), 3 * size)
        self.assertLess(indexed, 200 * 4)

    def test_a_change_to_the_code_is_noticed(self):
        for name, old, new in [
            ("search.py", "text = fold(text)", "text = fold(text[:4])"),
            ("beyond/rank/lecture.py", "[post.text]", "[post.text[:4]]"),
        ]:
            copy = self.scratch / name.replace("/", "-")
            shutil.copytree(ROOT / "beyond", copy / "beyond")
            shutil.copy(ROOT / "search.py", copy)
            self.assertEqual(spawn(copy / "search.py", self.posts, "swim", "otter").status, 0)
            (copy / name).write_text((copy / name).read_text("utf-8").replace(old, new), "utf-8")
            self.assertEqual(spawn(copy / "search.py", self.posts, "otte", "otter").status, 1)

    def test_code_that_shapes_no_index_may_change(self):
        folders = {Path(path).parent.name for path in building.source_files()}
        self.assertLessEqual({"beyond", "index", "rank", "text"}, folders)
        self.assertFalse(folders & {"measure", "links", "site"})

    def test_a_zipapp_saves_an_index_and_notices_its_own_replacement(self):
        copy, app = self.scratch / "copy", self.scratch / "app.pyz"
        shutil.copytree(ROOT / "beyond", copy / "beyond", ignore=lambda *_: ["__pycache__"])
        shutil.copy(ROOT / "search.py", copy)
        seen = []
        for is_rebuilt in True, False, True:
            if is_rebuilt:
                self.write({"version.txt": "1" * len(seen)}, copy)
                zipapp.create_archive(copy, app, main="beyond.command:main")
            self.assertIn("a.md", spawn(app, self.posts, "otter", cwd=self.scratch).out)
            [segment] = self.saved("segment")
            seen.append(segment)
        self.assertEqual([segment == seen[0] for segment in seen], [True, True, False])

    def test_skipped_files_are_named_on_every_run(self):
        self.write({"old.md": b"\x8c\x9f"})
        for _ in range(2):
            self.assertEqual(self.search("otter").err.count("old.md: not UTF-8"), 1)


class Accidents(Saving):
    def test_damaged_bytes_never_change_the_answer(self):
        rng = random.Random(0)
        for module in search, command:
            shutil.rmtree(self.caches, ignore_errors=True)
            right = call(module, self.posts, "otter swims word7 beavr")
            for _ in range(60):
                path = rng.choice(self.saved())
                good = path.read_bytes()
                i = rng.randrange(len(good) or 1)
                flipped = good[:i] + bytes([rng.randrange(256)]) + good[i + 1 :]
                path.write_bytes(rng.choice([b"", b"junk", good[:i], good[i:], *[flipped] * 8]))
                self.assertEqual(call(module, self.posts, "otter swims word7 beavr"), right)

    def test_a_segment_that_goes_while_it_is_in_use(self):
        folder = Folder(self.posts)
        folder.search("beaver")
        shutil.rmtree(self.caches)
        self.assertEqual([hit.id for hit in folder.search("otter")], ["a"])

    def test_a_failed_write_leaves_nothing_behind(self):
        for error, status in (OSError(28, "No space left"), 0), (KeyboardInterrupt, 130):
            with mock.patch("os.rename", side_effect=error):
                self.assertEqual(self.search("otter").status, status)
            self.assertEqual(self.saved(), [])

    def test_what_a_killed_run_or_a_race_leaves_is_cleared(self):
        self.search("otter")
        [segment] = self.saved("segment")
        for name in "draft-0", "segment-0":
            shutil.copy(segment, segment.with_name(cache.signed(name)))
        self.assertRight("otter")
        self.assertEqual((len(self.saved("segment")), self.saved("draft")), (1, []))

    def test_a_cache_folder_that_cannot_be_made(self):
        self.write({"cache": "a file is in the way"}, self.scratch)
        self.assertRight("otter")

    def test_runs_at_once(self):
        with ThreadPoolExecutor() as pool:
            results = set(pool.map(lambda _: spawn("search.py", self.posts, "otter"), range(4)))
        self.assertEqual(results, {self.search("otter", "--no-cache")})

    @unittest.skipUnless(os.name == "posix", "needs links")
    def test_old_caches_go_but_nothing_that_is_not_ours(self):
        self.search("otter")
        [first] = self.caches.iterdir()
        theirs = {f"{top}{name}": "mine" for top in ("", f"{first.name}/") for name in NOTES}
        self.write(theirs, self.caches)
        (self.caches / "dangling").symlink_to("nowhere")
        os.utime(first, (0, 0))
        for i in range(cache.CACHES_KEPT + 3):
            self.search("otter", "--exclude", f"draft{i}")
        self.assertIn(cache.CACHES_KEPT - len(self.saved("segment-????????????????-")), (0, 1))
        self.assertEqual({(self.caches / name).read_text() for name in theirs}, {"mine"})

    @unittest.skipUnless(os.name == "posix", "needs file modes")
    def test_it_is_private_and_no_cache_writes_nothing(self):
        self.search("otter", "--no-cache")
        self.assertFalse(self.caches.exists())
        self.search("otter")
        for path in self.caches, *self.caches.rglob("*"):
            self.assertEqual(path.stat().st_mode & 0o077, 0)
        self.assertEqual(sorted(os.listdir(self.posts)), ["a.md", "b.md"])


NOTES = "note.md", "draft-1", "segment-0-12345678", "index-00000000-00000000", "0badcafe.db"


@unittest.skipUnless(hasattr(os, "fork"), "needs fork")
class Forks(Saving):
    def setUp(self):
        super().setUp()
        for n in range(4):  # a segment each
            self.write({f"{n}.md": "otter " * n + "swims"})
            self.search("otter")
        for patch in (
            mock.patch.object(changes, "WORTH_A_PROCESS", 1),
            mock.patch.object(reader, "WORTH_A_FORK", 1),
            mock.patch.object(forks, "cores", lambda: 2),
        ):
            patch.start()
            self.addCleanup(patch.stop)

    def test_all_shares_but_one_go_to_them_and_come_back_in_order(self):
        results = forks.in_shares(lambda share: [(n, os.getpid()) for n in share], [*range(5)], 3)
        self.assertEqual([n for n, _ in results], [*range(5)])
        self.assertEqual([pid == os.getpid() for _, pid in results], [True] * 2 + [False] * 3)
        for _, pid in results[2:]:
            self.assertRaises(ChildProcessError, os.waitpid, pid, os.WNOHANG)  # none is left

    def test_an_error_in_one_is_raised_here(self):
        with self.assertRaises(ZeroDivisionError):
            forks.in_shares(lambda share: [1 / n for n in share], [1, 0], 2)

    def test_the_answer_is_the_same_even_if_they_die_or_cannot_start(self):
        fork = os.fork
        for n, way in enumerate([fork, lambda: fork() or os._exit(1), BlockingIOError]):
            self.write({"1.md": "otter eats " * (n + 1)})
            with mock.patch("os.fork", side_effect=way):
                forked = self.search("otter eats", "--json")
            with mock.patch.object(forks, "cores", lambda: 1):
                self.assertEqual(forked, self.search("otter eats", "--json", "--no-cache"))

    def test_only_the_command_forks(self):
        with mock.patch("os.fork", side_effect=BlockingIOError) as fork:
            Folder(self.posts).search("otter")
            fork.assert_not_called()
            self.search("otter")
            fork.assert_called()


class Batches(unittest.TestCase):
    def test_each_file_is_in_one_and_a_new_index_needs_no_merging(self):
        for cores in 1, 2, 8:
            for count in range(1, 1500, 7):
                planned = [building.PlannedFile(f"{n}.md", n, 50_000) for n in range(count)]
                with mock.patch.object(building, "cores", return_value=cores):
                    batches = building.in_batches(planned)
                weights = [sum(file.weight for file in batch) for batch in batches]
                self.assertEqual([file for batch in batches for file in batch], planned)
                self.assertLessEqual(max(weights), building.FULL_BATCH + 50_000)
                self.assertLessEqual(sum(weight < store.SMALL for weight in weights), cores)


class Workers(Saving):
    def setUp(self):
        super().setUp()
        self.write({"old.md": b"\x8c", "c.md": "otter " * 200})
        self.alone = call(command, self.posts, "otter swims", "--json", "--no-cache")
        for patch in (
            mock.patch.multiple(building, LEAST_BATCH=1, cores=lambda: 2),
            mock.patch.object(workers, "cores", lambda: 2),
        ):
            patch.start()
            self.addCleanup(patch.stop)

    def test_they_give_the_same_index(self):
        self.assertEqual(self.files_read("zzzz", "--method", "best"), [])  # none is read here
        self.assertEqual(len(self.saved("segment")), 2)
        self.assertEqual(call(command, self.posts, "otter swims", "--json"), self.alone)

    def test_the_work_is_done_here_if_they_cannot_start(self):
        with mock.patch("sys.executable", str(self.scratch / "python3")):
            self.assertEqual(call(command, self.posts, "otter swims", "--json"), self.alone)

    def test_they_start_afresh_after_a_few_jobs(self):
        pids = Counter(workers.results([os.getpid] * 20))
        self.assertFalse(pids.keys() & {None, os.getpid()})
        self.assertEqual(max(pids.values()), workers.MOST_JOBS)

    def test_they_find_their_library_whatever_sitecustomize_says(self):
        with mock.patch.object(
            sys, "base_prefix", "/opt/homebrew/opt/python"
        ):  # as Homebrew's does
            self.assertEqual(self.files_read("zzzz", "--method", "best"), [])

    def test_they_import_nothing_from_where_the_user_stands(self):
        self.write({"pickle.py": "raise SystemExit"})
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.posts)
        with mock.patch.dict(os.environ, PYTHONPATH="."):
            self.assertEqual(self.files_read("zzzz", "--method", "best"), [])

    def test_they_leave_it_to_a_program_whose_code_is_older_than_theirs(self):
        with mock.patch.object(building, "code_checksum", lambda: 1):
            self.assertIn("a.md", self.files_read("zzzz", "--method", "best"))

    def test_a_script_needs_no_main_guard(self):
        script = (
            "from beyond import Folder\nfrom beyond.index import building, workers\n"
            "building.LEAST_BATCH = 1; building.cores = workers.cores = lambda: 2\n"
            f"print(Folder({str(self.posts)!r}).search('beaver')[0].id)"
        )
        self.write({"script.py": script}, self.scratch)
        self.assertEqual(spawn(self.scratch / "script.py", PYTHONPATH=str(ROOT)), (0, "b\n", ""))
