"""The output folder: it always holds a whole index, and nobody else's file is touched."""

import itertools
import os
import shutil
import unittest
from pathlib import Path
from unittest import mock

from beyond.site import output
from beyond.site.shelves import checksum
from tests.site.support import SiteTest


class Output(SiteTest):
    def contents(self):
        files = [p for p in self.out.rglob("*") if p.is_file()]
        return {p.relative_to(self.out).as_posix(): p.read_bytes() for p in files}

    def clean(self):
        """What a first run would write."""
        shutil.rmtree(self.out)
        self.build({})
        return self.contents()

    def test_other_files_stay_even_among_ours(self):
        mine = {"notes.txt": b"mine", "pieces/0123456789ab.json": b"mine"}
        self.pages({"a.html": "otter"})
        self.write(mine, self.out)
        self.pages({"a.html": "heron"})
        self.assertEqual(self.contents(), {**self.clean(), **mine})

    def test_a_file_in_the_way_stops_the_run_before_it_writes(self):
        for name in "ui.js", "index.json", output.LEDGER, "pieces":
            with self.subTest(name):
                self.write({name: "mine"}, self.out)
                self.assertError(self.build({"a.html": "otter"}), f"{name} is not as this command")
                self.assertEqual(self.contents(), {name: b"mine"})
                (self.out / name).unlink()

    def test_nothing_is_written_through_a_link(self):
        self.out.mkdir()
        (self.out / "ui.js").symlink_to(self.scratch / "elsewhere")
        self.assertError(self.build({"a.html": "otter"}), "ui.js is not as")
        self.assertFalse((self.scratch / "elsewhere").exists())

    def test_other_line_endings_are_no_change(self):
        self.pages({"a.html": "kayak"})
        self.write(
            {n: data.replace(b"\n", b"\r\n") for n, data in self.contents().items()}, self.out
        )
        self.assertEqual(self.pages({"a.html": "otter"})["a.html"][1], "otter")
        self.assertEqual((self.err, self.contents().keys()), ("", self.clean().keys()))

    def test_after_a_minifier_the_old_text_goes_and_a_changed_script_is_kept(self):
        self.pages({"a.html": "kayak"})
        changed = {n: data + b" " for n, data in self.contents().items() if n != output.LEDGER}
        self.write(changed, self.out)
        self.assertEqual(self.pages({"a.html": "otter"})["a.html"][1], "otter")
        self.assertNotPublished("kayak")
        [copy] = self.out.glob("ui.js.*.bak")
        self.assertEqual(copy.read_bytes(), changed["ui.js"])
        self.assertIn(copy.name, self.err)

    def test_an_index_of_version_0_2_is_replaced_even_if_its_ledger_was_cut_short(self):
        old = {"search.js": b"old", "index.json": b"{}", "0123456789ab/text-0-0.json": b"kayak"}
        entries = [f"{checksum(data)} {name}" for name, data in old.items()]
        self.write({**old, output.LEDGER: "\n".join([output.HEADER, *entries])[:-20]}, self.out)
        self.pages({"a.html": "otter"})
        self.assertEqual((self.err, self.contents()), ("", self.clean()))

    def stop_at_each_write(self, run):
        """`run(n)` builds with the nth change to the disk going wrong, and says if it got there."""
        for n in itertools.count():
            self.pages({"a.html": "kayak " * 2000})
            self.write({"a.html": "otter " * 2000})
            if not run(n):
                return self.assertGreater(n, 10)
            self.assertIn(self.pages()["a.html"][1][:5], ("kayak", "otter"))
            self.pages({"a.html": "heron"})
            self.assertEqual((self.err, self.contents()), ("", self.clean()))

    def build_until(self, n, stop):
        left = itertools.count(n, -1)

        def guarded(change, is_write):
            def call(*args, **options):
                if next(left) == 0:
                    if is_write:
                        change(args[0], args[1][:5])
                    stop()
                return change(*args, **options)

            return call

        with mock.patch.object(Path, "write_bytes", guarded(Path.write_bytes, True)):
            with mock.patch.object(Path, "unlink", guarded(Path.unlink, False)):
                with mock.patch.object(os, "replace", guarded(os.replace, False)):
                    return self.build({})

    @unittest.skipUnless(hasattr(os, "fork"), "needs a process to kill")
    def test_a_build_killed_at_each_write(self):
        def run(n):
            if not (child := os.fork()):
                try:
                    self.build_until(n, lambda: os._exit(1))
                finally:
                    os._exit(0)
            return os.waitpid(child, 0)[1]

        self.stop_at_each_write(run)

    def test_a_disk_that_is_full_at_each_write(self):
        def fail():
            raise OSError(28, "No space left on device")

        self.stop_at_each_write(lambda n: self.build_until(n, fail).status)
