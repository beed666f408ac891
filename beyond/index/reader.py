"""Several segments read as one index, less the documents that are no longer live."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, compress, count
from typing import Any

from .. import search
from .forks import in_shares
from .segment import Document, Segment, SegmentWriter

GONE = -1
MOST_REMEMBERED = 500_000  # postings
WORTH_A_FORK = 100_000  # tokens


class Part:
    """A segment in the whole. `numbers` gives each of its documents a number there, or GONE."""

    def __init__(self, segment: Segment, live: Sequence[bool], first: int) -> None:
        self.segment, self.live, self.first, self.is_whole = segment, live, first, all(live)
        self.numbers: Sequence[int] = range(first, first + len(live))
        if not self.is_whole:
            free = count(first)
            self.numbers = [next(free) if is_live else GONE for is_live in live]

    def counted_terms(self) -> Iterator[tuple[str, int]]:
        """(term, how many of its live documents hold it)"""
        for terms, edges, docs, _ in self.segment.blocks():
            if not self.is_whole:
                held = [0, *accumulate([self.live[doc] for doc in docs])]
                edges = [held[edge] for edge in edges]
            yield from zip(terms, [end - start for start, end in zip(edges, edges[1:])])


class MergedPostings(Mapping[str, search.Counts]):
    """term -> {document number: count}, read from the segments as terms are asked for."""

    def __init__(self, parts: list[Part]) -> None:
        self.parts = parts
        self.recent: dict[str, search.Counts] = {}
        self.remembered = 0

    def counts(self, term: str) -> search.Counts:
        """A term's counts, which are empty if no live document holds it."""
        if (known := self.recent.get(term)) is not None:
            return known
        counts: dict[int, float] = {}
        for part in self.parts:
            docs, tfs = part.segment.postings(term)
            # map, since a query waits for this line once for each posting
            counts.update(zip(map(part.numbers.__getitem__, docs), tfs))
        counts.pop(GONE, None)
        if self.remembered > MOST_REMEMBERED:
            self.recent, self.remembered = {}, 0
        self.recent[term] = counts
        self.remembered += 5 + len(counts)
        return counts

    def __getitem__(self, term: str) -> search.Counts:
        if not (counts := self.counts(term)):
            raise KeyError(term)
        return counts

    def __iter__(self) -> Iterator[str]:
        return iter(self.terms)

    def __len__(self) -> int:
        return len(self.terms)

    @cached_property
    def terms(self) -> set[str]:
        """The terms that some live document holds."""
        terms: set[str] = set()
        for part in self.parts:
            if part.is_whole:
                terms.update(part.segment.terms())
            else:
                terms.update(term for term, held in part.counted_terms() if held)
        return terms

    def starting(self, prefix: str) -> list[str]:
        """The terms that start with the prefix, in order."""
        terms = {term for part in self.parts for term in part.segment.starting(prefix)}
        if all(part.is_whole for part in self.parts):
            return sorted(terms)
        return sorted(term for term in terms if term in self)


class IndexReader:
    """The live documents of some segments, numbered from 0: their postings, lengths and fields."""

    def __init__(self, segments: Iterable[tuple[Segment, Sequence[bool]]]) -> None:
        self.parts: list[Part] = []
        self.length: list[float] = []
        for segment, live in segments:
            self.parts.append(Part(segment, live, len(self.length)))
            self.length += compress(segment.length, live)
        self.postings, self.N = MergedPostings(self.parts), len(self.length)
        self.avgdl = sum(self.length) / (self.N or 1)
        self.firsts = [part.first for part in self.parts]

    @classmethod
    def of(cls, documents: Iterable[Document], typecode: str) -> IndexReader:
        """An index of these documents, in memory."""
        writer = SegmentWriter(typecode)
        for document in documents:
            writer.add(document)
        return cls([(Segment(data=writer.finish()), [True] * len(writer.length))])

    def locate(self, doc: int) -> tuple[Segment, int]:
        """The segment that holds a document, and its number there."""
        part = self.parts[bisect_right(self.firsts, doc) - 1]
        number = doc - part.first  # at the least: documents that are gone push it further on
        return part.segment, number if part.is_whole else part.numbers.index(doc, number)

    def stored(self, doc: int, field: str) -> Any:
        """One of a document's stored fields."""
        segment, number = self.locate(doc)
        return segment.stored(number, field)

    def vector_lengths(self, forks: int) -> list[float]:
        """TF-IDF's norms. Each moves with every df, so this reads all the postings."""
        df: dict[str, int] = {}
        for part in self.parts:
            for term, held in part.counted_terms():
                df[term] = df.get(term, 0) + held

        def norms(parts: list[Part]) -> list[float]:
            norm: list[float] = []
            for part in parts:
                rows = (
                    (df[term] or 1, zip(docs[start:end], counts[start:end]))
                    for terms, edges, docs, counts in part.segment.blocks()
                    for term, start, end in zip(terms, edges, edges[1:])
                )
                norm += compress(search.vector_lengths(rows, self.N, len(part.live)), part.live)
            return norm

        return in_shares(norms, self.parts, min(forks, int(sum(self.length) / WORTH_A_FORK)))
