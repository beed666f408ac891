"""How near is each page to a query? As near as its nearest piece, by the cosine of their vectors.

Reading every vector would take seconds in a large folder. So the sketches choose which to read:
a page's likeliest few, for the pages that are asked about. In a small folder, all are read.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from heapq import nsmallest
from math import fsum, sqrt
from typing import NamedTuple

from ..index.reader import IndexReader
from ..index.segments import Segment
from ..rank.ranker import Wanted, best_of
from .client import Vector
from .model import Model
from .sketch import Sketch, tables_for
from .vectors import Vectors, cosine

FEW = 1000  # pieces, in a small folder
LIKELIEST = 3  # of a page's pieces
SAMPLE = 100  # pages, for the spread


class Nearest(NamedTuple):
    """A page's nearest piece."""

    cosine: float
    line: int


class Nearness:
    """One query's vector, put to one index."""

    def __init__(self, model: Model, index: IndexReader, sketches: list[Sketch], query: Vector):
        self.model, self.index, self.query = model, index, tuple(query)
        self.sketches = {reader.segment: sketch for reader, sketch in zip(index.readers, sketches)}
        self.is_small = sum(len(sketch.keys) for sketch in sketches) <= FEW
        self.found: dict[int, Nearest] = {}

    @cached_property
    def estimates(self) -> dict[Segment, list[int]]:
        """For each piece, a number that is higher the nearer it seems."""
        largest = max(self.sketches.values(), key=lambda sketch: len(sketch.keys))
        # What all the pages have in common says nothing of which is nearest.
        tables = tables_for([value - mean for value, mean in zip(self.query, largest.mean)])
        return {segment: sketch.estimates(tables) for segment, sketch in self.sketches.items()}

    def likeliest(self, k: int, wanted: Wanted) -> list[int]:
        """Wanted pages among which the k nearest very likely are: each segment's best k."""
        if self.is_small:
            return [doc for doc in range(self.index.N) if wanted(doc)]
        docs: list[int] = []
        for reader in self.index.readers:
            estimates, starts = self.estimates[reader.segment], self.sketches[reader.segment].starts
            rows = zip(reader.to_index, reader.live, starts, starts[1:])
            best = {doc: max(estimates[a:b]) for doc, live, a, b in rows if live and a < b}
            docs += best_of(best, k, lambda doc: doc, wanted)
        return docs

    def cosines(self, docs: Iterable[int]) -> dict[int, float]:
        """{page: the cosine of its nearest piece}. One without any text has 0."""
        docs = list(docs)
        with self.model.vectors() as kept:
            kept.begin_reading()
            for doc in docs:
                if doc not in self.found:
                    self.found[doc] = self.nearest(doc, kept)
        return {doc: self.found[doc].cosine for doc in docs}

    def nearest(self, doc: int, kept: Vectors) -> Nearest:
        segment, number = self.index.locate(doc)
        sketch = self.sketches[segment]
        pieces = list(range(sketch.starts[number], sketch.starts[number + 1]))
        if not self.is_small:
            estimates = self.estimates[segment]
            pieces = sorted(pieces, key=lambda piece: -estimates[piece])[:LIKELIEST]
        found = (
            Nearest(cosine(self.query, vector), sketch.lines[piece])
            for piece in pieces
            for vector in kept.get(sketch.keys[piece])
        )
        return max(found, key=lambda nearest: nearest.cosine, default=Nearest(0.0, 1))

    @cached_property
    def spread(self) -> float:
        """The standard deviation of the pages' cosines.

        The sample is the pages with the lowest keys, which is as good as by chance, and yet the
        same however the index came about.
        """
        firsts = []
        for reader in self.index.readers:
            keys, starts = self.sketches[reader.segment].keys, self.sketches[reader.segment].starts
            rows = zip(reader.to_index, reader.live, starts, starts[1:])
            firsts += [(keys[a], doc) for doc, live, a, b in rows if live and a < b]
        values = self.cosines(doc for _, doc in nsmallest(SAMPLE, firsts)).values()
        if len(set(values)) < 2:
            return 1.0  # all are as near, so any yardstick will do
        mean = fsum(values) / len(values)
        return sqrt(fsum((value - mean) ** 2 for value in values) / len(values))
