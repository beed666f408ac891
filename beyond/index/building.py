"""Files into segments: they are cut into batches, and each batch becomes one, on any core."""

from __future__ import annotations

import os
import sys
import zlib
from array import array
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache, partial
from itertools import accumulate
from math import ceil
from typing import NamedTuple

from .. import search
from . import changes
from .cache import Cache
from .forks import cores
from .segments import Schema, SegmentWriter

FULL_BATCH = 10_000_000  # bytes of Markdown, which bounds a worker's memory
LEAST_BATCH = 400_000  # a smaller one would not repay starting a worker
LAST_ROUND = 1 / 3  # of a full batch
HANDFUL = 500_000  # bytes that are read, and then analyzed, together
PER_FILE = 1500  # what a file weighs beside its size: opening it takes as long as so many bytes do
SHAPE_NO_INDEX = "measure", "site", "__pycache__"  # folders of beyond/


class PlannedFile(NamedTuple):
    """A file that is about to be read."""

    path: str  # in its folder
    stamp: int
    weight: int  # roughly its bytes


Batch = list[PlannedFile]


class Built(NamedTuple):
    """What became of a batch. If none of its files could be read, it has no path and no data."""

    path: str  # of the saved segment
    data: bytes  # or else the segment itself
    stamps: changes.Stamps  # of the files in it
    skipped: dict[str, str]  # path -> a note on why it could not be read


class Builder:
    """Makes the segments of one index: a folder's posts or their passages, by one schema."""

    def __init__(
        self, folder: str, schema: Schema, passages: bool, key: str, saved_in: Cache | None
    ) -> None:
        self.folder, self.schema, self.passages, self.cache = folder, schema, passages, saved_in
        self.code = code_checksum()
        self.version = zlib.crc32(key.encode(), self.code)  # a segment with another is of no use

    def plan(self, paths: list[str]) -> list[Batch]:
        """These files in batches, once it is safe to read them."""
        planned, last_change = [], 0
        for path in sorted(paths):
            try:
                status = os.stat(os.path.join(self.folder, path))
            except OSError:  # reading it will name the cause
                planned.append(PlannedFile(path, changes.MISSING, PER_FILE))
                continue
            weight = min(status.st_size, search.MAX_BYTES) + PER_FILE
            planned.append(PlannedFile(path, changes.stamp_of(path, status), weight))
            last_change = max(last_change, status.st_ctime_ns, status.st_mtime_ns)
        changes.wait_for_the_tick(last_change)
        return in_batches(planned)

    def build(self, batch: Batch) -> Built:
        """Read the files into one segment, and save it."""
        writer = SegmentWriter(self.schema.typecode)
        skipped: dict[str, str] = {}
        stamps: changes.Stamps = {}
        weights, starts = array("I"), array("I", [0])  # starts: each file's first document
        for handful in in_handfuls(batch):
            posts = self.read(handful, skipped)
            named = [(file.path.rpartition(".")[0], post) for file, post in posts.items()]
            for file, documents in zip(posts, self.schema.analyze(named, self.passages)):
                for document in documents:
                    writer.add(document)
                stamps[file.stamp] = file.path
                weights.append(file.weight)
                starts.append(len(writer.length))
        if not stamps:
            return Built("", b"", stamps, skipped)
        data = writer.finish((self.version, array("q", stamps), weights, starts))
        saved = self.cache.write("segment", data) if self.cache else ""
        return Built(saved, b"" if saved else data, stamps, skipped)

    def read(self, files: Batch, skipped: dict[str, str]) -> dict[PlannedFile, search.Post]:
        """The posts in these files. One that can't be read gets a note in `skipped`."""
        posts = {}
        for file in files:
            try:
                post, is_as_planned = changes.read_stamped(self.folder, file.path, file.stamp)
            except (OSError, ValueError) as error:
                skipped[file.path] = skip_note(error)
                continue
            if not is_as_planned:  # it will do for this search, under a stamp that no file has
                file = file._replace(stamp=int.from_bytes(os.urandom(8), "big", signed=True))
            posts[file] = post
        return posts

    def build_all(self, batches: list[Batch]) -> Iterator[Built]:
        """Equal to map(self.build, batches). A batch whose worker fails is built here instead."""
        if len(batches) < 2:
            yield from map(self.build, batches)
            return
        from . import workers

        jobs = [partial(self.build_if_current, batch) for batch in batches]
        for batch, built in zip(batches, workers.results(jobs)):
            yield built or self.build(batch)

    def build_if_current(self, batch: Batch) -> Built | None:
        """A worker has other code if bm25lab was upgraded under a running program."""
        return self.build(batch) if self.code == code_checksum() else None


def skip_note(error: Exception) -> str:
    return f"skipped {search.cause(error)}"


def in_batches(planned: list[PlannedFile]) -> list[Batch]:
    """The files in batches, a round of them for all cores at a time.

    The last round's are small, so that no core is left working long after the others have ended.
    """
    total = sum(file.weight for file in planned)
    at_once = max(1, min(cores(), total // LEAST_BATCH))
    full_rounds = ceil(total / at_once / FULL_BATCH - LAST_ROUND)
    sizes = [1.0] * at_once * full_rounds + [LAST_ROUND] * at_once
    ends = list(accumulate(sizes))
    batches: list[Batch] = [[] for _ in sizes]
    before = 0
    for file in planned:
        middle = (before + file.weight / 2) / total * ends[-1]
        batches[bisect_right(ends, middle)].append(file)
        before += file.weight
    return [batch for batch in batches if batch]


def in_handfuls(batch: Batch) -> Iterator[Batch]:
    """A few files at a time go through each step, whose code then stays in the processor's cache.

    That takes a twentieth less time than taking each file through all the steps.
    """
    handful, weight = [], 0
    for file in batch:
        handful.append(file)
        if (weight := weight + file.weight) >= HANDFUL:
            yield handful
            handful, weight = [], 0
    yield handful


@cache
def code_checksum() -> int:
    """A checksum of the Python version and of all the code that could shape a segment."""
    checksum = zlib.crc32(sys.version.encode())
    if not (paths := source_files()):  # the code is packed in one file, which changes when it does
        status = os.stat(getattr(__spec__.loader, "archive", sys.executable))
        return zlib.crc32(ascii((status.st_size, status.st_mtime_ns)).encode(), checksum)
    for path in paths:
        with open(path, "rb", buffering=0) as file:
            checksum = zlib.crc32(file.read(), checksum)
    return checksum


def source_files() -> list[str]:
    """search.py and the Python files below beyond/. A zipapp or a frozen program has none."""
    found = []
    for folder, subfolders, names in os.walk(os.path.dirname(os.path.dirname(__file__))):
        subfolders[:] = [name for name in subfolders if name not in SHAPE_NO_INDEX]
        modules = [name for name in names if name.endswith(".py") and name[0] != "."]
        found += [os.path.join(folder, name) for name in modules]
    return [search.__file__, *sorted(found)] if found else []
