"""A segment: what goes into one, and how it is written and read.

A segment is the inverted index of a few documents, as bytes that can be read a row at a time:

    8 bytes    where the head starts
    stored     for each document, a row for each of its stored fields
    blocks     a row for each 64 terms, in sorted order: the terms and their postings
    terms      one row with every term
    head       one row: the files, the documents' lengths, and where each row starts

A row is `marshal` data after its checksum, so damage is noticed before anything is parsed.
"""

from __future__ import annotations

import io
import marshal
import os
import zlib
from array import array
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import accumulate
from operator import iadd
from typing import Any, NamedTuple

from .. import search

# ---- What an index keeps of a page ---------------------------------------------------------------


class Document(NamedTuple):
    """A page as an index takes it."""

    counts: Mapping[str, float]  # term -> how often it occurs
    length: float
    stored: Mapping[str, object]  # kept as they are, by marshal. All documents have the same keys.


Posts = list[tuple[str, search.Post]]  # each with its id
# (some posts, in passages?) -> the documents of each post
Analyze = Callable[[Posts, bool], Iterable[Iterable[Document]]]


class Schema(NamedTuple):
    """How a ranker wants its posts indexed. Rankers with the same schema share an index."""

    name: str
    analyze: Analyze  # it must be one that pickle can send to a worker
    typecode: str  # of the counts, as in `array`: "I" for whole numbers, "f" for weighted ones


# ---- One segment ---------------------------------------------------------------------------------

BLOCK = 64  # terms
MOST_OPEN = 64  # files that stay open, since a whole process may be allowed only 256
open_files: set[int] = set()


class Damaged(Exception):
    """A saved file is not what was written, or is gone."""

    def __init__(self, path: str = "") -> None:
        super().__init__(path)
        self.path = path


def sealed(value: Any, place: int = 0) -> bytes:
    """A row. Its checksum covers its place, so that one row can't pass for another."""
    data = marshal.dumps(value)
    return zlib.crc32(data, place).to_bytes(4, "big") + data


def unsealed(row: bytes, place: int = 0, path: str = "") -> Any:
    """The value in a row. Raises Damaged."""
    data = memoryview(row)[4:]
    if not data or zlib.crc32(data, place).to_bytes(4, "big") != row[:4]:
        raise Damaged(path)
    return marshal.loads(data)


class SegmentWriter:
    """Takes documents one at a time, and then gives the segment's bytes."""

    def __init__(self, typecode: str) -> None:
        self.typecode = typecode  # of the counts: "I" for whole numbers, "f" for weighted ones
        self.postings: dict[str, list[Any]] = defaultdict(list)  # term -> [doc, tf, doc, tf, ...]
        self.length: list[float] = []
        self.fields: list[str] = []  # the stored ones
        self.out, self.offsets = io.BytesIO(), array("Q", [8])  # where each row starts
        self.out.write(bytes(8))

    def write(self, value: object) -> None:
        self.out.write(sealed(value, self.offsets[-1]))
        self.offsets.append(self.out.tell())

    def add(self, document: Document) -> None:
        counts, doc = document.counts, len(self.length)
        lists = map(self.postings.__getitem__, counts)  # a little sooner than postings[term]
        for pairs, tf in zip(lists, counts.values()):
            pairs.append(doc)
            pairs.append(tf)
        self.length.append(document.length)
        self.fields = list(document.stored)
        for value in document.stored.values():
            self.write(value)

    def write_block(self, terms: list[str]) -> None:
        lists = list(map(self.postings.pop, terms))
        edges = array("I", accumulate([len(pairs) // 2 for pairs in lists], initial=0))
        flat: list[Any] = reduce(iadd, lists, [])
        docs, counts = array("I", flat[::2]), array(self.typecode, flat[1::2])
        self.write(("\n".join(["", *terms, ""]), edges, docs, counts))

    def finish(self, files: object = None) -> bytes:
        """The segment. Its head keeps `files`, which says where its documents came from."""
        terms = sorted(self.postings)
        for start in range(0, len(terms), BLOCK):
            self.write_block(terms[start : start + BLOCK])
        self.write("\n".join(terms))
        head_at = self.offsets[-1]
        self.write((files, self.typecode, self.fields, self.length, terms[::BLOCK], self.offsets))
        self.out.seek(0)
        self.out.write(head_at.to_bytes(8, "big"))
        return self.out.getvalue()


class Block:
    """Terms in order. Term i's postings are docs[edges[i] : edges[i + 1]], and so for counts."""

    def __init__(self, row: tuple[str, bytes, bytes, bytes], typecode: str) -> None:
        self.lines, edges, docs, counts = row  # a term to a line, searched without splitting it
        self.edges, self.docs = array("I", edges), array("I", docs)
        self.counts: Sequence[float] = array(typecode, counts)
        self.size = 600 + 4 * len(self.lines) + len(edges) + len(docs) + len(counts)  # in bytes

    def terms(self) -> list[str]:
        return self.lines[1:-1].split("\n")

    def span(self, term: str) -> slice | None:
        """Which of the docs and counts are a term's. None if the term is not here."""
        if (place := self.lines.find(f"\n{term}\n")) < 0 or "\n" in term:
            return None
        i = self.lines.count("\n", 0, place)
        return slice(self.edges[i], self.edges[i + 1])

    def starting(self, prefix: str) -> list[str]:
        """The terms that start with the prefix."""
        lines, clue = self.lines, "\n" + prefix
        if (first := lines.find(clue)) < 0 or "\n" in prefix:
            return []
        end = lines.index("\n", lines.rindex(clue, 0, -1) + 1)
        return lines[first + 1 : end].split("\n")


class Segment:
    """Reads a segment from its file, or from its bytes. Any method may raise Damaged.

    Reading changes nothing in it, so threads and forks can share one.
    """

    handle: int | None = None  # its file, if that stays open. It can then be read once deleted.

    def __init__(self, path: str = "", data: bytes = b"") -> None:
        self.path, self.data = path, data
        try:
            size = os.path.getsize(path) if path else len(data)
            if path and hasattr(os, "pread") and len(open_files) < MOST_OPEN:
                self.handle = os.open(path, os.O_RDONLY)
                open_files.add(self.handle)
        except OSError as error:
            raise Damaged(path) from error
        head_at = min(size, int.from_bytes(self.read(0, 8), "big"))
        head = unsealed(self.read(head_at, size), head_at, path)
        self.files, self.typecode, self.fields, self.length, self.first_terms, offsets = head
        self.offsets = array("Q", offsets)

    def __del__(self) -> None:
        if self.handle is not None and os:  # as Python exits, `os` may be gone before this is
            open_files.discard(self.handle)
            os.close(self.handle)

    def read(self, start: int, end: int) -> bytes:
        try:
            if self.handle is not None:
                return os.pread(self.handle, end - start, start)
            if not self.path:
                return self.data[start:end]
            with open(self.path, "rb") as file:
                file.seek(start)
                return file.read(end - start)
        except OSError as error:
            raise Damaged(self.path) from error

    def row(self, number: int) -> Any:
        start = self.offsets[number]
        return unsealed(self.read(start, self.offsets[number + 1]), start, self.path)

    def stored(self, doc: int, field: str) -> Any:
        """One of a document's stored fields."""
        return self.row(doc * len(self.fields) + self.fields.index(field))

    def block(self, number: int) -> Block:
        return Block(self.row(len(self.length) * len(self.fields) + number), self.typecode)

    def blocks(self) -> Iterator[Block]:
        return map(self.block, range(len(self.first_terms)))

    def blocks_between(self, low: str, high: str) -> range:
        """The numbers of the blocks in which terms from `low` to `high` would stand."""
        first = bisect_right(self.first_terms, low) - 1
        return range(max(0, first), bisect_right(self.first_terms, high))

    def terms(self) -> list[str]:
        """All its terms, in order."""
        return list(self.row(len(self.offsets) - 2).split("\n")) if self.first_terms else []
