"""Rank by embeddings: embed passages and queries, and rank each post by its best passage."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from heapq import nlargest
from operator import itemgetter, mul
from struct import unpack

from .. import search, terminal
from ..meaning.client import Client, unit
from ..meaning.vectors import Vectors, kept_vectors
from ..text import markdown
from .collection import DEPTH, Collection, Run
from .systems import competing

BATCH_TEXTS, BATCH_CHARACTERS = 32, 16_000  # far below OpenAI's limits, and little to lose
QUERIES_AT_ONCE = 300  # so that memory doesn't grow with queries × posts
SCALE = 2**15  # so a dot product is within ±2**30, give or take the rounding
MIDDLE = 2**31  # lanes count from here, so that none goes below 0 and borrows from the next


def passages_of(collection: Collection) -> dict[str, list[str]]:
    """{post id: its passages, as a reader sees them}. A BEIR document is one passage."""
    if not collection.folder:
        return {doc: [text.strip()] for doc, text in collection.docs.items()}
    texts: dict[str, list[str]] = {}
    for slug, page in collection.passages():
        lines = map(markdown.plain_line, [page.title, *page.text.split("\n")])
        texts.setdefault(slug, []).append("\n".join(filter(None, lines)))
    return texts


def batches(texts: Iterable[str]) -> Iterator[list[str]]:
    """The texts in batches, the shortest first, so that those that are too long spoil few."""
    batch: list[str] = []
    for text in sorted(texts, key=len):
        if batch and (len(batch) == BATCH_TEXTS or len(text) * (len(batch) + 1) > BATCH_CHARACTERS):
            yield batch
            batch = []
        batch.append(text)
    if batch:
        yield batch


def whole(vector: Sequence[float]) -> list[int]:
    """A vector of length 1 in whole numbers, fine enough for a cosine to four decimals."""
    return [round(value * SCALE) for value in vector]


class QueryBlock:
    """The dot products of a passage with many queries at once.

    dots(passage) equals [sum(map(mul, whole(query), whole(passage))) for query in queries], several
    times sooner. As in search.py's appendix C, one integer is a vector: each query has a lane of 32
    bits in it, so a single * and + handle one dimension of all the queries at C speed.
    """

    def __init__(self, queries: Sequence[Sequence[float]]) -> None:
        self.size = len(queries)
        self.columns = list(map(self.packed, zip(*map(whole, queries))))
        self.middle = self.packed([MIDDLE] * self.size)

    @staticmethod
    def packed(lanes: Sequence[int]) -> int:
        """The numbers side by side in one integer."""
        return sum(value << 32 * lane for lane, value in enumerate(lanes))

    def dots(self, passage: Sequence[float]) -> list[int]:
        """Its dot product with each query."""
        total = sum(map(mul, whole(passage), self.columns), self.middle)
        lanes = unpack(f"<{self.size}I", total.to_bytes(4 * self.size, "little"))
        return [lane - MIDDLE for lane in lanes]


def nearest(
    queries: Sequence[Sequence[float]], posts: Iterable[tuple[str, list[tuple[float, ...]]]], k: int
) -> list[search.Hits]:
    """For each query's vector, the k posts with the nearest passage, and that passage's cosine."""
    block, ids, rows = QueryBlock(queries), [], []  # rows[post][query] is the best dot product
    for slug, passages in posts:
        if passages:
            ids.append(slug)
            rows.append(array("i", map(max, zip(*map(block.dots, passages)))))
    best = (nlargest(k, zip(ids, column), key=itemgetter(1)) for column in zip(*rows))
    return [[(slug, dot / SCALE**2) for slug, dot in hits] for hits in best]


@dataclass
class Embeddings:
    """A model, and what it wants in front of each kind of text."""

    client: Client
    query_prefix: str = ""
    passage_prefix: str = ""

    def fetch(self, kept: Vectors, kind: str, prefix: str, texts: Iterable[str]) -> None:
        """Send the texts that have no vectors yet, saying so first, and keep each answer."""
        new = [text for text in dict.fromkeys(texts) if text and prefix + text not in kept]
        if not new:
            return
        size = sum(map(len, new)) + len(prefix) * len(new)
        terminal.note(f"sending {len(new):,} {kind} ({size:,} characters) to {self.client.host}")
        for batch in terminal.progress(list(batches(new)), f"Embedding {kind}, batch"):
            try:
                for text, vectors in zip(batch, self.client.embed(prefix, batch)):
                    kept.add(prefix + text, vectors)
            finally:
                kept.db.commit()

    def query_vector(self, kept: Vectors, text: str) -> tuple[float, ...]:
        """A query's vector: the mean of its pieces', if it had to be cut."""
        return tuple(unit([sum(column) for column in zip(*kept.get(self.query_prefix + text))]))

    def run(self, collection: Collection) -> Run:
        """Every query's nearest posts."""
        texts, run = passages_of(collection), Run()
        depth = DEPTH + max(len(query.barred) for query in collection.queries)
        with kept_vectors(self.client) as kept:

            def posts() -> Iterator[tuple[str, list[tuple[float, ...]]]]:
                for slug, passages in terminal.progress(texts.items(), "Comparing"):
                    yield slug, [v for p in passages for v in kept.get(self.passage_prefix + p)]

            self.fetch(
                kept, "queries", self.query_prefix, (q.text.strip() for q in collection.queries)
            )
            self.fetch(
                kept, "passages", self.passage_prefix, (p for ps in texts.values() for p in ps)
            )
            for start in range(0, len(collection.queries), QUERIES_AT_ONCE):
                some = collection.queries[start : start + QUERIES_AT_ONCE]
                asked = {q.id: v for q in some if (v := self.query_vector(kept, q.text.strip()))}
                run.update(zip(asked, nearest(list(asked.values()), posts(), depth)))
        return competing(run, collection.queries)
