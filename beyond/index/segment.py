"""A segment: the inverted index of a few documents, as bytes that can be read a row at a time.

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
import zlib
from array import array
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate, chain
from typing import Any, NamedTuple

from .cache import remove

BLOCK = 64
Block = tuple[list[str], list[int], "array[int]", "array[Any]"]  # terms, their edges, docs, counts


class Document(NamedTuple):
    """A page as an index takes it."""

    counts: Mapping[str, float]  # term -> how often it occurs
    length: float
    stored: Mapping[str, object]  # kept as they are, by marshal. All documents have the same keys.


class Damaged(Exception):
    """A saved file is not what was written, or is gone."""

    def __init__(self, path: str = "") -> None:
        self.path = path

    def discard(self) -> None:
        remove(self.path)


def sealed(value: Any, place: int = 0) -> bytes:
    """A row. Its checksum covers its place, so that one row can't pass for another."""
    data = marshal.dumps(value)
    return zlib.crc32(data, place).to_bytes(4, "big") + data


def unsealed(row: bytes, place: int = 0, path: str = "") -> Any:
    if len(row) < 5 or zlib.crc32(data := memoryview(row)[4:], place).to_bytes(4, "big") != row[:4]:
        raise Damaged(path)
    return marshal.loads(data)


class SegmentWriter:
    """Takes documents one at a time, and then gives the segment's bytes."""

    def __init__(self, typecode: str) -> None:
        self.typecode = typecode  # of the counts: "I" for whole numbers, "f" for weighted ones
        self.postings: dict[str, list[Any]] = defaultdict(list)  # term -> [doc, tf, doc, tf, ...]
        self.length: list[float] = []
        self.fields: list[str] = []  # the stored ones
        self.out, self.edges = io.BytesIO(), array("Q", [8])
        self.out.write(bytes(8))

    def write(self, value: object) -> None:
        self.out.write(sealed(value, self.edges[-1]))
        self.edges.append(self.out.tell())

    def add(self, document: Document) -> None:
        postings, doc = self.postings, len(self.length)
        for term, tf in document.counts.items():
            postings[term].extend((doc, tf))
        self.length.append(document.length)
        self.fields = list(document.stored)
        for value in document.stored.values():
            self.write(value)

    def finish(self, facts: object = None) -> bytes:
        """The segment, whose head keeps these facts on where its documents came from."""
        terms = sorted(self.postings)
        for start in range(0, len(terms), BLOCK):
            lists = list(map(self.postings.pop, block := terms[start : start + BLOCK]))
            flat = list(chain.from_iterable(lists))
            docs, counts = array("I", flat[::2]), array(self.typecode, flat[1::2])
            self.write(("\n".join(block), [len(pairs) // 2 for pairs in lists], docs, counts))
        self.write("\n".join(terms))
        head_at = self.edges[-1]
        self.write((facts, self.typecode, self.fields, self.length, terms[::BLOCK], self.edges))
        self.out.seek(0)
        self.out.write(head_at.to_bytes(8, "big"))
        return self.out.getvalue()


class Segment:
    """Reads a segment from its file, or from its bytes. Any method may raise Damaged."""

    def __init__(self, path: str = "", data: bytes = b"") -> None:
        self.path, self.data = path, b"" if path else data
        head_at = int.from_bytes(self.read(0, 8), "big")
        head = unsealed(self.read(head_at, None), head_at, path)
        self.facts, self.typecode, self.fields, self.length, self.firsts, edges = head
        self.edges = array("Q", edges)
        self.recent: dict[int, Block] = {}

    def read(self, start: int, end: int | None) -> bytes:
        if not self.path:
            return self.data[start:end]
        try:
            with open(self.path, "rb", buffering=0) as file:
                file.seek(start)
                return file.read(-1 if end is None else end - start)
        except (OSError, OverflowError, ValueError) as error:
            raise Damaged(self.path) from error

    def row(self, number: int) -> Any:
        start, end = self.edges[number : number + 2]
        return unsealed(self.read(start, end), start, self.path)

    def stored(self, doc: int, field: str) -> Any:
        """One of a document's stored fields."""
        return self.row(doc * len(self.fields) + self.fields.index(field))

    def block(self, number: int) -> Block:
        """Term i's postings are docs[edges[i] : edges[i + 1]], and that slice of the counts."""
        if number not in self.recent:
            if len(self.recent) >= 32:
                self.recent.clear()
            terms, sizes, docs, counts = self.row(len(self.length) * len(self.fields) + number)
            columns = array("I", docs), array(self.typecode, counts)
            self.recent[number] = terms.split("\n"), [0, *accumulate(sizes)], *columns
        return self.recent[number]

    def blocks(self) -> Iterator[Block]:
        yield from map(self.block, range(len(self.firsts)))
        self.recent.clear()

    def postings(self, term: str) -> tuple[Iterable[int], Iterable[float]]:
        """The documents that hold the term, and its count in each."""
        if number := bisect_right(self.firsts, term):
            terms, edges, docs, counts = self.block(number - 1)
            if terms[(i := bisect_right(terms, term)) - 1] == term:
                return docs[edges[i - 1] : edges[i]], counts[edges[i - 1] : edges[i]]
        return (), ()

    def starting(self, prefix: str) -> list[str]:
        """The terms that start with the prefix."""
        end = prefix + "\U0010ffff"
        first, last = max(0, bisect_right(self.firsts, prefix) - 1), bisect_right(self.firsts, end)
        near = (term for number in range(first, last) for term in self.block(number)[0])
        return [term for term in near if prefix <= term < end]

    def terms(self) -> list[str]:
        return list(self.row(len(self.edges) - 2).split("\n")) if self.firsts else []
