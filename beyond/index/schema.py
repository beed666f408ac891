"""What an index keeps of a page, and the making of one segment from a lot of files."""

from __future__ import annotations

import os
from array import array
from collections.abc import Callable, Iterable
from typing import NamedTuple

from .. import search
from .segment import Document, SegmentWriter

Lot = list[tuple[str, int, int]]  # each file's relative path, stamp and size
Analyze = Callable[[str, search.Post, bool], Iterable[Document]]  # (id, post, in passages?)


class Schema(NamedTuple):
    """How a ranker wants its posts indexed. Rankers with the same schema share an index."""

    name: str
    analyze: Analyze  # it must be one that pickle can send to a worker
    typecode: str  # of the counts, as in `array`: "I" for whole numbers, "f" for weighted ones


class View(NamedTuple):
    """What one index holds: a folder's posts or their passages, by one schema."""

    folder: str
    schema: Schema
    passages: bool

    def build(self, lot: Lot, code: int) -> tuple[bytes, dict[str, str]]:
        """A segment for these files, or no bytes if none can be read; and {path: why it can't}."""
        writer, skipped = SegmentWriter(self.schema.typecode), {}
        stamps, sizes, parts = array("q"), array("I"), array("I")
        for path, stamp, size in lot:
            try:
                post = search.read_post(os.path.join(self.folder, path))
            except (OSError, ValueError) as error:
                skipped[path] = f"skipped {search.cause(error)}"
                continue
            before = len(writer.length)
            for document in self.schema.analyze(path.rpartition(".")[0], post, self.passages):
                writer.add(document)
            stamps.append(stamp)
            sizes.append(size)
            parts.append(len(writer.length) - before)
        return writer.finish((code, stamps, sizes, parts)) if stamps else b"", skipped
