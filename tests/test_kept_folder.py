"""A Folder that a program keeps gives what a new one without a cache gives, whatever happens."""

import errno
import gc
import os
import random
import shutil
import subprocess
import sys
import threading
import time
import tracemalloc
import unittest
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import search
from beyond import Folder
from beyond.index import changes, reader, segments, snapshot, store, workers
from beyond.text import files
from tests.support import FolderTest

WORDS = "otter otters beaver river dam swims 秘密鍵".split()
WAYS = [{}, {"passages": True}, {"method": "bm25"}, {"method": "tfidf"}]


def results(folder, query, **options):
    hits = folder.search(query, 50, **options)
    return [hit.as_json() for hit in hits], hits.notes


class Kept(FolderTest):
    def setUp(self):
        super().setUp()
        self.write({"a.md": "otter swims", "sub/b.md": "beaver dam"})
        self.folder = Folder(self.posts)

    def ids(self, query):
        return sorted(hit.id for hit in self.folder.search(query))

    def assertRight(self, folder, query, **options):
        right = results(Folder(folder.paths, cache=False), query, **options)
        self.assertEqual(results(folder, query, **options), right)


class Swaps(Kept):
    def setUp(self):
        super().setUp()
        self.other = self.scratch / "other"
        self.write({"a.md": "zebra swims", "sub/b.md": "horse dam"}, self.other)

    def swap(self):
        self.posts.rename(away := self.scratch / "away")
        self.other.rename(self.posts)
        away.rename(self.other)

    def test_between_the_look_and_the_indexing(self):
        self.folder.refresh()
        self.swap()
        self.folder.search("swims", refresh=False)
        self.swap()
        for folder in self.folder, Folder(self.posts):
            self.assertRight(folder, "otter zebra")

    def test_just_while_each_file_is_opened(self):
        open_post = search.open_post

        def open_the_other(path):
            self.swap()
            file = open_post(path)
            self.swap()
            return file

        for way in WAYS:
            for _ in "indexing", "quoting":
                folder = Folder(self.posts)
                with mock.patch.object(search, "open_post", open_the_other):
                    folder.search("swims", **way)
                self.assertRight(folder, "otter zebra", **way)

    @unittest.skipUnless(os.name == "posix", "needs links")
    def test_just_while_the_names_are_listed(self):
        self.write({"c.md": "otter"})
        (link := self.scratch / "current").symlink_to(self.posts)
        folder, scan = Folder(link), search.scan_folder
        folder.refresh()
        time.sleep(0.03)
        with mock.patch.object(search, "scan_folder", lambda _, under: scan(self.other, under)):
            folder.refresh()
        self.assertRight(folder, "otter")


class Threads(Kept):
    def test_random_edits_and_swaps_under_searching_threads(self):
        rng, other, away = random.Random(0), self.scratch / "other", self.scratch / "away"
        self.write({"a.md": "zebra"}, other)
        self.write({"n.md": "otter river"}, notes := self.scratch / "notes")
        folder = Folder([self.posts, notes])
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1e-5)

        def change():
            name, chance = f"{rng.choice(['', 'sub/'])}{rng.randrange(6)}.md", rng.random()
            if chance < 0.2:
                self.posts.rename(away)
                other.rename(self.posts)
                away.rename(other)
            elif chance < 0.4:
                (self.posts / name).unlink(missing_ok=True)
            else:
                self.write({name: " ".join(rng.choices([*WORDS, "\n## H\n"], k=rng.randrange(9)))})

        def search_meanwhile(way, done):
            while not done.is_set():
                try:
                    folder.search("otter river", **way)
                except FileNotFoundError:  # in the midst of a swap
                    pass

        with ThreadPoolExecutor(len(WAYS)) as pool, mock.patch.object(store, "FEW", 3):
            for _ in range(12):
                done, query = threading.Event(), " ".join(rng.sample(WORDS, 2))
                running = [pool.submit(search_meanwhile, way, done) for way in WAYS]
                try:
                    for _ in range(5):
                        change()
                        time.sleep(rng.random() / 100)
                finally:
                    done.set()
                for future in running:
                    future.result()
                change()
                right = [results(Folder(folder.paths, cache=False), query, **way) for way in WAYS]
                found = [pool.submit(results, folder, query, **way) for way in WAYS]
                self.assertEqual([future.result() for future in found], right)
                self.assertEqual(results(Folder(folder.paths), query), right[0])

    def test_the_same_where_no_segment_stays_open(self):
        with mock.patch.object(segments, "MOST_OPEN", 0):
            self.test_random_edits_and_swaps_under_searching_threads()


class PassingErrors(Kept):
    def test_a_file_is_tried_again(self):
        open_post = search.open_post

        def failing(path):
            if path.endswith("a.md"):
                raise OSError(errno.EMFILE, "Too many open files", path)
            return open_post(path)

        with mock.patch.object(search, "open_post", failing):
            self.assertIn("a.md", self.folder.search("otter").notes[0])
        self.assertEqual(self.ids("otter"), ["a"])

    def test_a_file_that_stays_unreadable_costs_no_update(self):
        self.write({"old.md": b"\x8c"})
        self.ids("otter")
        with mock.patch.object(store.Store, "update", side_effect=AssertionError):
            self.assertIn("not UTF-8", self.folder.search("otter").notes[0])

    def test_the_cache_is_not_given_up_for_good(self):
        unsealed = segments.unsealed

        def from_a_bad_disk(row, place=0, path=""):
            return unsealed(b"" if path else row, place, path)

        with mock.patch.object(segments, "unsealed", from_a_bad_disk):
            self.assertEqual(self.ids("otter"), ["a"])
        self.assertEqual(self.ids("otter"), ["a"])
        with mock.patch.object(search, "open_post", side_effect=AssertionError):
            Folder(self.posts).index()


@unittest.skipUnless(os.listdir in os.supports_fd, "folders are always listed here")
class Listings(Kept):
    def settle(self):
        """Search until the folders are no longer listed, as they are just after a change."""
        if files.is_coarse(self.posts.stat().st_ctime_ns):
            self.skipTest("folders are always listed on this disk")
        for _ in range(300):
            with mock.patch.object(search, "scan_folder", wraps=search.scan_folder) as scan:
                self.ids("otter")
            if not scan.called:
                return
            time.sleep(0.01)
        self.fail("the folders are listed for every search")

    def test_every_change_is_seen_at_once(self):
        for change in [
            lambda: self.write({"sub/b.md": "otter  dam"}),
            lambda: self.write({"sub/c.md": "otter"}),
            lambda: (self.posts / "sub/new").mkdir(),
            lambda: self.write({"sub/new/d.md": "otter"}),
            lambda: (self.posts / "sub/new").rename(self.posts / "sub/old"),
            lambda: (self.posts / "sub/c.md").unlink(),
            lambda: (self.posts / "sub/link.md").symlink_to("../a.md"),
        ]:
            self.settle()
            change()
            self.assertRight(self.folder, "otter")

    def test_a_change_in_the_same_tick_as_the_last(self):
        self.ids("otter")
        stopped = files.last_change(str(self.posts))
        with mock.patch.object(files, "last_change", lambda path: stopped):
            with mock.patch.object(files.time, "time_ns", lambda: stopped.changed + 1000):
                self.ids("otter")
                self.write({"c.md": "otter"})
                self.assertEqual(self.ids("otter"), ["a", "c"])

    def test_a_link_whose_target_appears(self):
        (self.posts / "linked").symlink_to("../later")
        self.folder = Folder(self.posts, follow=True)
        for _ in range(3):
            self.ids("otter")
            time.sleep(0.02)
        self.write({"../later/c.md": "otter"})
        self.assertEqual(self.ids("otter"), ["a", "linked/c"])

    @unittest.skipUnless(shutil.which("git"), "needs git")
    def test_a_repository_that_appears_above(self):
        self.write({".gitignore": "a.md"})
        self.settle()
        subprocess.run(["git", "init", self.scratch], capture_output=True, check=True)
        self.assertEqual(self.ids("otter"), [])
        self.settle()
        self.write({".gitignore": "z.md"})
        self.assertEqual(self.ids("otter"), ["a"])


class SharedLooks(Kept):
    def setUp(self):
        super().setUp()
        self.standing = workers.StandingWorker()
        self.addCleanup(self.standing.close)
        for patch in (
            mock.patch.multiple(changes, WARM_UP=0, WORTH_A_PROCESS=1),
            mock.patch.multiple(workers, cores=lambda: 2, standing=lambda: self.standing),
        ):
            patch.start()
            self.addCleanup(patch.stop)

    def assertEditsAreSeen(self, word):
        for name in "a.md", "sub/b.md":
            self.write({name: word})
            self.assertRight(self.folder, word)

    def test_one_worker_stays_and_is_replaced_if_it_dies(self):
        self.ids("otter")
        first = self.standing.worker
        self.assertEditsAreSeen("zebra")
        self.assertIs(self.standing.worker, first)
        first.process.kill()
        first.process.wait()
        self.assertEditsAreSeen("horse")
        self.assertIsNone(self.standing.worker.process.poll())

    def test_an_interrupted_look_leaves_no_result_behind(self):
        self.ids("otter")
        with mock.patch.object(workers.Worker, "result", side_effect=KeyboardInterrupt):
            self.assertRaises(KeyboardInterrupt, self.ids, "otter")
        self.write({"sub/b.md": "zebra"})
        self.assertEqual(self.ids("zebra"), ["sub/b"])

    def test_a_search_runs_during_the_look_and_again_only_after_a_change(self):
        self.ids("otter")
        with mock.patch.object(self.folder, "answer", wraps=self.folder.answer) as answer:
            self.ids("otter")
            self.assertEqual(answer.call_count, 1)
            self.write({"a.md": "zebra"})
            self.assertEqual(self.ids("zebra"), ["a"])
            self.assertEqual(answer.call_count, 3)

    def test_each_process_sees_an_edit_in_its_share(self):
        with mock.patch.object(changes, "HEAD_START", 0):
            self.assertEditsAreSeen("zebra")
            self.assertEditsAreSeen("horse")

    def test_an_early_answer_yields_to_a_change_in_any_folder(self):
        other = self.scratch / "other"
        self.write({"c.md": "otter"}, other)
        folder = Folder([self.posts, other])
        folder.search("otter")
        for number, place in enumerate([self.posts, other, self.posts]):
            self.write({"new.md": f"zebra{number}"}, place)
            hits = folder.search(f"zebra{number}")
            self.assertEqual([hit.id for hit in hits], [f"{place.name}/new"])

    def test_an_early_answer_yields_to_a_new_note(self):
        self.ids("otter")
        (self.posts / "link").symlink_to(self.posts / "sub")
        self.assertIn("a link to a folder", "".join(self.folder.search("otter").notes))

    def test_an_early_error_yields_to_a_mended_file(self):
        self.write({"a.md": b"\x8c", "sub/b.md": b"\x8c"})
        self.assertRaises(ValueError, self.ids, "otter")
        self.write({"a.md": "otter"})
        self.assertEqual(self.ids("otter"), ["a"])

    def test_where_none_can_start_it_is_not_tried_for_ever(self):
        with mock.patch.object(workers, "Popen", side_effect=BlockingIOError) as start:
            self.assertEditsAreSeen("zebra")
            self.assertEditsAreSeen("horse")
        self.assertEqual(start.call_count, workers.MOST_STARTS)

    def test_a_fork_leaves_it_alone(self):
        self.ids("otter")
        with mock.patch("os.getpid", lambda: 0):
            with mock.patch.object(workers.Worker, "send", side_effect=AssertionError):
                self.assertEditsAreSeen("zebra")

    def test_a_relative_folder_after_a_move(self):
        self.addCleanup(os.chdir, os.getcwd())
        self.ids("otter")
        os.chdir(self.posts)
        self.folder = Folder(".")
        self.assertEditsAreSeen("zebra")
        self.assertEditsAreSeen("horse")


class Memory(Kept):
    def test_what_is_remembered_fits_its_room(self):
        rng = random.Random(0)
        words = ["".join(rng.choices("bcdfghjklmnp", k=6)) for _ in range(2000)]
        self.write({f"{n}.md": " ".join(rng.sample(words, 200)) for n in range(200)})
        rooms = {"ROOM_FOR_COUNTS": 50_000, "ROOM_FOR_BLOCKS": 50_000}
        with (
            mock.patch.multiple(reader, **rooms),
            mock.patch.object(snapshot, "ROOM_FOR_PAGES", 0),
        ):
            self.folder.search(words[0], method="bm25")
        [index] = self.folder.manager.snapshots.values()
        tracemalloc.start()
        self.addCleanup(tracemalloc.stop)
        for number, word in enumerate(words):
            self.assertTrue(index.postings.counts(word))
            index.read_file(number // 10)
        gc.collect()
        self.assertLess(tracemalloc.get_traced_memory()[0], 200_000)

    def test_no_file_stays_open_once_it_is_dropped(self):
        gc.collect()
        before = set(segments.open_files)
        for edit in range(5):
            self.write({"a.md": f"otter {edit}"})
            self.ids("otter")
        self.folder = None
        gc.collect()
        self.assertEqual(segments.open_files, before)
