"""Several segments read as one index, less the documents that are no longer live."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, compress, count
from typing import Any

from .. import search
from .cache import Recent
from .forks import in_shares
from .segments import Block, Document, Segment, SegmentWriter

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
