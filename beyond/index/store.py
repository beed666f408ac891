"""The saved index: segments that are kept in step with a folder's files.

A segment is never changed, and nothing lists the segments. Each keeps its own files' stamps, and a
file in it is live while its stamp is still true. So an update is this: index the files that are
live in no segment, and delete the segments with nothing live. Searches that run at once, or are
killed, can leave a segment too many or too few, and the next search sets that right.
"""

from __future__ import annotations

import os
import sys
import zlib
from array import array
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, cached_property
from itertools import accumulate, chain, compress, repeat

from .. import search
from . import workers
from .cache import Cache, remove
from .schema import Lot, View
from .segment import Damaged, Segment, sealed, unsealed
from .stamps import Stamps, wait_for_the_tick

FEW = 12  # small segments that are left alone
PER_FILE = 500  # what a file weighs beside its size, so that empty ones count too
Watch = Callable[[list[Lot]], Iterable[Lot]]  # goes through the lots, and may show progress


@cache
def code_stamp() -> int:
    """A checksum of the Python version and of all the code that could shape a segment."""
    checksum = zlib.crc32(sys.version.encode())
    if not sources():  # the code is packed in one file, which changes when it does
        status = os.stat(bundle())
        return zlib.crc32(ascii((status.st_size, status.st_mtime_ns)).encode(), checksum)
    for path in sources():
        with open(path, "rb") as file:
            checksum = zlib.crc32(file.read(), checksum)
    return checksum


def sources() -> list[str]:
    """search.py and each Python file below beyond/. A zipapp or a frozen program has none."""
    found = []
    for folder, subfolders, names in os.walk(
        os.path.join(os.path.dirname(search.__file__), "beyond")
    ):
        subfolders[:] = [name for name in subfolders if name != "__pycache__"]
        found += [os.path.join(folder, name) for name in names if name.endswith(".py")]
    return [search.__file__, *sorted(found)] if found else []


def bundle() -> str:
    """The archive that holds this module, or else the program that it is frozen into."""
    return str(getattr(__spec__.loader, "archive", sys.executable))


class Holding:
    """A segment, its files, and which of them are live."""

    def __init__(self, segment: Segment, code: int) -> None:
        if not isinstance(segment.facts, tuple) or segment.facts[0] != code:
            raise Damaged(segment.path)
        _, stamps, sizes, parts = segment.facts
        self.segment, self.stamps, self.sizes = segment, array("q", stamps), array("I", sizes)
        self.parts = array("I", parts)  # how many documents each file has
        self.live = [True] * len(self.stamps)

    def claim(self, unclaimed: set[int]) -> None:
        """Take the files that it holds as they are now, unless another segment took them first."""
        stamps = self.stamps.tolist()
        self.live = list(map(unclaimed.__contains__, stamps))
        unclaimed.difference_update(stamps)

    def weight(self, live: Iterable[bool]) -> int:
        return sum(compress(self.sizes, live))

    def live_documents(self) -> list[bool]:
        if len(self.parts) == len(self.segment.length):
            return self.live
        return list(chain.from_iterable(map(repeat, self.live, self.parts)))

    @cached_property
    def starts(self) -> list[int]:
        """The number of each file's first document."""
        return [0, *accumulate(self.parts)]


def untidy(holdings: list[Holding]) -> list[Holding]:
    """The segments worth indexing afresh: the half-dead ones, and small ones once they are many.

    A small one joins in only if those below it weigh as much, so a file moves a log of times.
    """
    weight = {holding: holding.weight(holding.live) for holding in holdings}
    chosen = [holding for holding in holdings if 2 * weight[holding] < sum(holding.sizes)]
    small = [h for h in holdings if weight[h] < workers.LOT // 4 and h not in chosen]
    if len(small) > FEW:
        small.sort(key=weight.__getitem__)
        below = [0, *accumulate(map(weight.__getitem__, small))]
        chosen += small[: max(i + 1 if weight[h] <= below[i] else 0 for i, h in enumerate(small))]
    return chosen


class Store:
    """One view's segments: in the cache, or in memory if there is none or it can't be written."""

    def __init__(self, view: View, options: object, use_cache: bool, watch: Watch = iter) -> None:
        self.view, self.watch = view, watch
        options = [os.path.realpath(view.folder), view.schema.name, view.passages, options]
        self.cache = Cache(options) if use_cache else None
        self.code = zlib.crc32(ascii(options).encode(), code_stamp())
        self.holdings: list[Holding] = []
        self.skipped: dict[str, str] = {}  # path -> a note on why it could not be read

    def update(self, stamps: Stamps) -> None:
        """Make the segments hold these files as they are now, and no others."""
        self.holdings = [h for h in self.holdings if not h.segment.path] + self.load()
        unclaimed, self.skipped = set(stamps), {}
        for holding in self.holdings:
            holding.claim(unclaimed)
        stale = untidy(self.holdings)
        self.holdings = [holding for holding in self.holdings if holding not in stale]
        unclaimed.update(*(compress(holding.stamps, holding.live) for holding in stale))
        if unclaimed:
            self.add(sorted((stamps[stamp], stamp) for stamp in unclaimed))
        for holding in stale:
            remove(holding.segment.path)
        self.holdings.sort(key=lambda h: h.segment.path)  # as the next search finds them

    def load(self) -> list[Holding]:
        """The saved segments. Any that is damaged, or is from other code, is deleted."""
        holdings = []
        for path in self.cache.paths("segment") if self.cache else []:
            try:
                holdings.append(Holding(Segment(path), self.code))
            except Damaged:
                remove(path)
        if self.cache:
            self.cache.clear("draft")  # a killed search's; a running one does without its own
        return holdings

    def add(self, stamped: list[tuple[str, int]]) -> None:
        """Index these files into new segments."""
        files, changed = [], 0
        for path, stamp in stamped:
            size = 0
            with suppress(OSError):  # reading it will name the cause
                status = os.stat(os.path.join(self.view.folder, path))
                size, changed = status.st_size, max(changed, status.st_ctime_ns, status.st_mtime_ns)
            files.append((path, stamp, min(size, search.MAX_BYTES) + PER_FILE))
        wait_for_the_tick(changed)
        lots = workers.share_out(files)
        built = workers.build_all(self.view, lots, self.code)
        for _, (data, skipped) in zip(self.watch(lots), built):
            self.skipped.update(skipped)
            if data:
                path = self.cache.write("segment", data) if self.cache else ""
                self.holdings.append(Holding(Segment(path, data), self.code))

    def norms(self, work_out: Callable[[], list[float]]) -> list[float]:
        """TF-IDF's norms for the live documents: as saved, or else worked out and saved."""
        state = [(os.path.basename(h.segment.path), bytes(h.live)) for h in self.holdings]
        if not self.cache or not all(name for name, _ in state):
            return work_out()
        for path in self.cache.paths("norms"):
            with suppress(OSError, Damaged), open(path, "rb") as file:
                saved_state, norms = unsealed(file.read())
                if saved_state == state:
                    return array("d", norms).tolist()
        self.cache.clear("norms")
        self.cache.write("norms", sealed((state, array("d", norms := work_out()))))
        return list(norms)
