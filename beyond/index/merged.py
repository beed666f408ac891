"""Several segments read as one search.Index, less the documents that have been struck out."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, compress, count

from .. import TYPE_CHECKING, search
from .forks import in_shares
from .segment import Segment

if TYPE_CHECKING:
    from typing import Any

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
                held = [0, *accumulate(map(self.live.__getitem__, docs))]
                edges = list(map(held.__getitem__, edges))
            yield from zip(terms, map(int.__sub__, edges[1:], edges))


class MergedPostings(Mapping[str, search.Counts]):
    """term -> {document number: count}, read from the segments as terms are asked for.

    Going through it also meets terms that only struck-out documents hold. Their counts are empty.
    """

    def __init__(self, parts: list[Part]) -> None:
        self.parts = parts
        self.recent: dict[str, search.Counts] = {}
        self.remembered = 0

    def __getitem__(self, term: str) -> search.Counts:
        if term not in self.recent:
            counts: dict[int, float] = {}
            for part in self.parts:
                docs, tfs = part.segment.postings(term)
                counts.update(zip(map(part.numbers.__getitem__, docs), tfs))
            counts.pop(GONE, None)
            if self.remembered > MOST_REMEMBERED:
                self.recent, self.remembered = {}, 0
            self.recent[term] = counts
            self.remembered += 5 + len(counts)
        return self.recent[term]

    def __contains__(self, term: Any) -> bool:
        return bool(self[term])

    @cached_property
    def terms(self) -> set[str]:
        return {term for part in self.parts for term in part.segment.terms()}

    def __iter__(self) -> Iterator[str]:
        return iter(self.terms)

    def __len__(self) -> int:
        return len(self.terms)

    def starting(self, prefix: str) -> list[str]:
        """The terms that start with the prefix, in order."""
        return sorted({term for part in self.parts for term in part.segment.starting(prefix)})


class MergedIndex(search.Index):
    """An Index whose ids are its documents' numbers. `norm` is for its owner to set."""

    postings: MergedPostings
    ids: Any
    length: list[float]

    def __init__(
        self, segments: Iterable[tuple[Segment, Sequence[bool]]], tokenize: search.Tokenizer
    ) -> None:
        self.tokenize, self.parts, self.length, self.norm = tokenize, [], [], []
        for segment, live in segments:
            self.parts.append(Part(segment, live, len(self.length)))
            self.length += compress(segment.length, live)
        self.postings, self.N = MergedPostings(self.parts), len(self.length)
        self.ids, self.avgdl = range(self.N), sum(self.length) / (self.N or 1)
        self.lanes = search.Lanes()
        self.cuts_pairs = tokenize is search.tok_bigram
        self.firsts = [part.first for part in self.parts]

    def locate(self, doc: int) -> tuple[Segment, int]:
        """The segment that holds a document, and its number there."""
        part = self.parts[bisect_right(self.firsts, doc) - 1]
        number = doc - part.first  # at the least: struck-out documents push it further on
        return part.segment, number if part.is_whole else part.numbers.index(doc, number)

    def card(self, doc: int) -> Any:
        segment, number = self.locate(doc)
        return segment.row(number)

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
