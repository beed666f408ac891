"""Segments: how one is written and read, and how several are read as one index.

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
from functools import cached_property, reduce
from itertools import accumulate, compress, count
from operator import iadd
from typing import Any, NamedTuple

from .. import search
from .cache import Recent
from .forks import in_shares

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


# ---- Several as one, less the documents that are no longer live ----------------------------------

DELETED = -1
ROOM_FOR_COUNTS, ROOM_FOR_BLOCKS = 24 * 2**20, 12 * 2**20  # bytes
POSTING_SIZE = 80  # bytes that one takes in a dict
WORTH_A_FORK = 100_000  # tokens


class SegmentReader:
    """A segment's live documents. In the whole index they are numbered from `base`."""

    def __init__(self, segment: Segment, live: Sequence[bool], base: int) -> None:
        self.segment, self.live, self.base = segment, live, base
        self.has_deletions = not all(live)

    @cached_property
    def to_index(self) -> list[int]:
        """For each document of the segment, its number in the whole index, or DELETED."""
        if not self.has_deletions:
            return list(range(self.base, self.base + len(self.live)))
        numbers = count(self.base)
        return [next(numbers) if is_live else DELETED for is_live in self.live]

    @cached_property
    def to_segment(self) -> Sequence[int]:
        """For each live document, its number in the segment."""
        numbers = range(len(self.live))
        return list(compress(numbers, self.live)) if self.has_deletions else numbers

    def frequencies(self) -> Iterator[tuple[str, int]]:
        """(term, how many live documents hold it)"""
        for block in self.segment.blocks():
            edges: Sequence[int] = block.edges
            if self.has_deletions:
                live_before = [0, *accumulate([self.live[doc] for doc in block.docs])]
                edges = [live_before[edge] for edge in edges]
            yield from zip(block.terms(), [end - start for start, end in zip(edges, edges[1:])])

    def vector_lengths(self, df: Mapping[str, int], n: int) -> Iterator[float]:
        """TF-IDF's norms for its live documents, in an index of n."""
        rows = (
            (df[term] or 1, zip(block.docs[start:end], block.counts[start:end]))
            for block in self.segment.blocks()
            for term, start, end in zip(block.terms(), block.edges, block.edges[1:])
        )
        return compress(search.vector_lengths(rows, n, len(self.live)), self.live)


class MergedPostings(Mapping[str, search.Counts]):
    """term -> {document number: count}, read from the segments as terms are asked for."""

    def __init__(self, readers: list[SegmentReader]) -> None:
        self.readers = readers
        self.recent_counts: Recent[search.Counts] = Recent(ROOM_FOR_COUNTS)
        self.recent_blocks: Recent[Block] = Recent(ROOM_FOR_BLOCKS)

    def blocks(self, low: str, high: str) -> Iterator[tuple[SegmentReader, Block]]:
        """Each segment's blocks in which terms from `low` to `high` would stand."""
        for reader in self.readers:
            for number in reader.segment.blocks_between(low, high):
                if (block := self.recent_blocks.get((reader, number))) is None:
                    block = reader.segment.block(number)
                    self.recent_blocks.keep((reader, number), block, block.size)
                yield reader, block

    def counts(self, term: str) -> search.Counts:
        """A term's counts, which are empty if no live document holds it. Don't change them."""
        if (known := self.recent_counts.get(term)) is not None:
            return known
        counts: dict[int, float] = {}
        for reader, block in self.blocks(term, term):
            if span := block.span(term):
                to_index = reader.to_index
                counts.update(zip([to_index[doc] for doc in block.docs[span]], block.counts[span]))
        counts.pop(DELETED, None)
        self.recent_counts.keep(term, counts, 500 + 4 * len(term) + POSTING_SIZE * len(counts))
        return counts

    def starting(self, prefix: str) -> list[str]:
        """The terms that start with the prefix, in order."""
        terms: set[str] = set()
        for reader, block in self.blocks(prefix, prefix + "\U0010ffff"):
            found = block.starting(prefix)
            if reader.has_deletions:
                found = [term for term in found if is_live(term, reader, block)]
            terms.update(found)
        return sorted(terms)

    @cached_property
    def terms(self) -> set[str]:
        """The terms that some live document holds."""
        terms: set[str] = set()
        for reader in self.readers:
            if reader.has_deletions:
                terms.update(term for term, df in reader.frequencies() if df)
            else:
                terms.update(reader.segment.terms())
        return terms

    def __contains__(self, term: object) -> bool:
        if not isinstance(term, str):
            return False
        if (known := self.recent_counts.get(term)) is not None:
            return bool(known)
        return any(is_live(term, reader, block) for reader, block in self.blocks(term, term))

    def __getitem__(self, term: str) -> search.Counts:
        if not (counts := self.counts(term)):
            raise KeyError(term)
        return counts

    def __iter__(self) -> Iterator[str]:
        return iter(self.terms)

    def __len__(self) -> int:
        return len(self.terms)


def is_live(term: str, reader: SegmentReader, block: Block) -> bool:
    """Does the block have the term, in some live document?"""
    span = block.span(term)
    return span is not None and any(reader.live[doc] for doc in block.docs[span])


class IndexReader:
    """The live documents of some segments, numbered from 0: their postings, lengths and fields."""

    def __init__(self, segments: Iterable[tuple[Segment, Sequence[bool]]]) -> None:
        self.readers: list[SegmentReader] = []
        self.length: list[float] = []
        for segment, live in segments:
            self.readers.append(SegmentReader(segment, live, len(self.length)))
            self.length += compress(segment.length, live)
        self.postings, self.N = MergedPostings(self.readers), len(self.length)
        self.avgdl = sum(self.length) / (self.N or 1)
        self.bases = [reader.base for reader in self.readers]

    @staticmethod
    def of(documents: Iterable[Document], typecode: str) -> IndexReader:
        """An index of these documents, in memory."""
        writer = SegmentWriter(typecode)
        for document in documents:
            writer.add(document)
        return IndexReader([(Segment(data=writer.finish()), [True] * len(writer.length))])

    def locate(self, doc: int) -> tuple[Segment, int]:
        """The segment that holds a document, and its number there."""
        reader = self.readers[bisect_right(self.bases, doc) - 1]
        return reader.segment, reader.to_segment[doc - reader.base]

    def stored(self, doc: int, field: str) -> Any:
        """One of a document's stored fields."""
        segment, number = self.locate(doc)
        return segment.stored(number, field)

    def vector_lengths(self, forks: int) -> list[float]:
        """TF-IDF's norms. Each moves with every df, so this reads all the postings."""
        df: dict[str, int] = {}
        for reader in self.readers:
            for term, holders in reader.frequencies():
                df[term] = df.get(term, 0) + holders

        def norms(readers: list[SegmentReader]) -> list[float]:
            return [norm for reader in readers for norm in reader.vector_lengths(df, self.N)]

        return in_shares(norms, self.readers, min(forks, int(sum(self.length) / WORTH_A_FORK)))
