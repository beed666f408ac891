"""The saved index: segments that are kept in step with a folder's files.

A segment is never changed, and nothing lists the segments. Each keeps its own files' stamps, and a
file in it is live while its stamp is still true. So an update is this: index the files that are
live in no segment, and delete the segments with nothing live. Searches that run at once, or are
killed, can leave a segment too many or too few, and the next search sets that right.
"""

from __future__ import annotations

import os
from array import array
from bisect import bisect_right
from collections.abc import Callable, Container, Iterable
from itertools import compress
from typing import NamedTuple

from .. import search
from .building import FULL_BATCH, Batch, Builder, skip_note
from .cache import remove
from .changes import Stamps
from .segments import Damaged, Segment

SMALL = FULL_BATCH // 5  # less than any batch before a last round, or a new index would be merged
FEW = 12  # small segments that are left alone
Watch = Callable[[list[Batch]], Iterable[Batch]]  # goes through the batches, and may show progress


class LiveFiles:
    """A segment's files, and which of them are as it holds them."""

    def __init__(self, segment: Segment, current: Container[int]) -> None:
        _, stamps, weights, starts = segment.files
        self.segment, self.stamps = segment, array("q", stamps)
        self.weights = array("I", weights)
        self.starts = array("I", starts)  # each file's first document, and then where the last ends
        self.live = [stamp in current for stamp in self.stamps]

    def weight(self) -> int:
        return sum(compress(self.weights, self.live))

    def live_documents(self) -> list[bool]:
        if len(self.stamps) == len(self.segment.length):  # each file is one document
            return self.live
        documents = []
        for is_live, start, end in zip(self.live, self.starts, self.starts[1:]):
            documents += [is_live] * (end - start)
        return documents

    def place(self, doc: int) -> tuple[int, int]:
        """The stamp of a document's file, and which of that file's documents it is."""
        file = bisect_right(self.starts, doc) - 1
        return self.stamps[file], doc - self.starts[file]


class Commit(NamedTuple):
    """What an update leaves: segments that hold each readable file of a folder once."""

    folder: str
    segments: list[LiveFiles]
    stamps: Stamps  # of the files as they were read
    skipped: dict[str, str]  # path -> a note on why it could not be read
    was_overtaken: bool  # a file changed between the look at it and its reading

    def needs_another_try(self) -> bool:
        """Might an update give something else, even though the files look as they did?"""
        notes = {path: why_unreadable(os.path.join(self.folder, path)) for path in self.skipped}
        return self.was_overtaken or notes != self.skipped


def why_unreadable(path: str) -> str:
    """The note on a file that can't be read, or "" if it can."""
    try:
        with search.open_post(path) as file:
            search.text_in(file)
    except (OSError, ValueError) as error:
        return skip_note(error)
    return ""


def worth_merging(segments: list[LiveFiles]) -> list[LiveFiles]:
    """The segments to index afresh: the half-dead ones, and the small ones once they are many.

    A small one joins in only if those below it weigh as much. So a file's segment doubles each
    time that the file is indexed again, which can happen only a few times.
    """
    weight = {files: files.weight() for files in segments}
    half_dead = [files for files in segments if 2 * weight[files] < sum(files.weights)]
    small = [f for f in segments if weight[f] < SMALL and f not in half_dead]
    if len(small) <= FEW:
        return half_dead
    small.sort(key=lambda files: weight[files])
    below = joining = 0
    for number, files in enumerate(small, 1):
        if weight[files] <= below:
            joining = number
        below += weight[files]
    return half_dead + small[:joining]


class Store:
    """One index's segments: in the cache, or in memory if there is none or it can't be written."""

    def __init__(self, builder: Builder, watch: Watch) -> None:
        self.builder, self.cache, self.watch = builder, builder.cache, watch
        self.segments: list[Segment] = []

    def update(self, stamps: Stamps) -> Commit:
        """Make the segments hold these files as they are now, and no others."""
        held, missing = [], set(stamps)
        for segment in self.load():
            held.append(files := LiveFiles(segment, missing))  # the first to hold a file keeps it
            missing.difference_update(files.stamps)
        merged = worth_merging(held)
        for files in merged:
            held.remove(files)
            missing.update(compress(files.stamps, files.live))

        unforeseen: Stamps = {}  # of the files that have changed again since they were looked at
        skipped: dict[str, str] = {}
        batches = self.builder.plan([stamps[stamp] for stamp in missing]) if missing else []
        for _, built in zip(self.watch(batches), self.builder.build_all(batches)):
            unforeseen.update({s: path for s, path in built.stamps.items() if s not in missing})
            skipped.update(built.skipped)
            if built.stamps:
                held.append(LiveFiles(Segment(built.path, built.data), built.stamps))
        for files in merged:
            remove(files.segment.path)

        held.sort(key=lambda files: files.segment.path)  # as the next search finds them
        self.segments = [files.segment for files in held]
        if overtaken := set(unforeseen.values()):
            stamps = {s: path for s, path in stamps.items() if path not in overtaken} | unforeseen
        return Commit(self.builder.folder, held, stamps, skipped, bool(overtaken))

    def load(self) -> list[Segment]:
        """The segments there are. Any that is damaged, or is from other code, is deleted."""
        segments = [segment for segment in self.segments if not segment.path]
        if not self.cache:
            return segments
        known = {segment.path: segment for segment in self.segments}
        for path in self.cache.paths("segment"):
            try:
                segment = known.get(path) or Segment(path)
            except Damaged:
                segment = None
            if segment and segment.files[:1] == (self.builder.version,):
                segments.append(segment)
            else:
                remove(path)
        self.cache.clear("draft")  # a killed search's; a running one does without its own
        return segments
