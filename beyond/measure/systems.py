"""The systems that are measured: our own, another engine's run, and the fusion of two."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from typing import TypeVar

from .. import search, terminal
from ..folder import Folder
from ..index import forks
from ..index.cache import home, remove
from ..index.reader import IndexReader
from ..index.segments import Damaged
from ..rank import fields
from ..rank.query import Query
from ..rank.ranker import Order
from ..rank.ranking import PageIndex, Ranking
from ..text.page import Page
from .collection import DEPTH, Collection, LabelledQuery, Run, System

LECTURES = "TF-IDF", "BM25", "BM25/space"
WORTH_A_CORE = 200_000  # characters
QUERIES_FOR_A_CORE = 20
TRIES = 10
T = TypeVar("T")


def build_index(collection: Collection, tokenize: search.Tokenizer) -> search.Index:
    """The lecture's index of the collection, with progress."""
    return search.Index(terminal.progress(collection.texts().items(), "Indexing"), tokenize)


def only_for(queries: list[LabelledQuery], tokenize: search.Tokenizer) -> search.Tokenizer:
    """A tokenizer that gives "" for each token that no query holds, and keeps no order.

    BM25 needs only the query's terms and each document's length, so it ranks these queries just as
    with `tokenize`, and there is far less to index.
    """
    wanted = {token for query in queries for token in tokenize(query.text)}

    def narrowed(text: str) -> list[str]:
        tokens = tokenize(text)
        kept = [token for token in tokens if token in wanted]
        return kept + [""] * (len(tokens) - len(kept))

    return narrowed


class BestIndex:
    """The everyday command's index of a collection. A BEIR document has only a title and a text."""

    def __init__(self, collection: Collection, cache: bool = False) -> None:
        self.collection = collection
        self.index: IndexReader
        self.order: Order
        self.post_of: Callable[[int], str]
        if collection.folder:
            folder = Folder(collection.folder, exclude=collection.exclude, cache=cache)
            snapshot = folder.snapshot(fields.SCHEMA, collection.by_passage)
            self.index, self.order, self.post_of = snapshot, snapshot.order, snapshot.slug
        else:
            parts = {doc: text.partition("\n") for doc, text in collection.docs.items()}
            pages = PageIndex({doc: Page(title, text) for doc, (title, _, text) in parts.items()})
            self.index = pages.index
            self.order = self.post_of = lambda doc: pages.ids[doc]

    def ranking(self, text: str) -> Ranking:
        """Quotation marks are punctuation here."""
        return Ranking(self.index, self.order, Query.of_words(text))

    def named(self, scores: dict[int, float]) -> search.Hits:
        """Documents' scores as hits. A passage goes by its post's id."""
        return [(self.post_of(doc), score) for doc, score in scores.items()]

    def rank(self, text: str, k: int) -> search.Hits:
        return self.named(self.ranking(text).top(k))

    def run(self, k: int) -> Run:
        """Every query's k best posts. Forks take their share of a long list."""
        queries, parent = self.collection.queries, os.getpid()

        def ranked(share: list[LabelledQuery]) -> list[search.Hits]:
            watched = terminal.progress(share, "Best") if os.getpid() == parent else share
            return [self.collection.hits(self.rank, query, k) for query in watched]

        shares = min(forks.cores(), len(queries) // QUERIES_FOR_A_CORE)
        return dict(zip([query.id for query in queries], forks.in_shares(ranked, queries, shares)))


def with_best_index(collection: Collection, cache: bool, work: Callable[[BestIndex], T]) -> T:
    """Work with the index. If a saved file proves damaged, delete that and start over."""
    for _ in range(TRIES):
        try:
            return work(BestIndex(collection, cache))
        except Damaged as error:
            remove(error.path)
    raise ValueError(f"the files in {home()} are damaged; delete them, or add --no-cache")


def bm25_with(tokenize: search.Tokenizer, collection: Collection, k: int) -> System:
    """BM25 with another tokenizer. In a large collection, a fork works it out meanwhile."""

    def run() -> Run:
        index = search.Index(collection.texts(), only_for(collection.queries, tokenize))
        return {query.id: collection.hits(index.bm25, query, k) for query in collection.queries}

    is_large = sum(map(len, collection.docs.values())) >= WORTH_A_CORE
    finished = cache(forks.start(run) if is_large and forks.cores() > 1 else run)
    return lambda query: finished()[query.id]


def competing(run: Run, queries: list[LabelledQuery]) -> Run:
    """A run that was made elsewhere, for these queries and without their barred documents."""
    barred = {query.id: query.barred for query in queries}
    return {
        name: [hit for hit in run.get(name, []) if hit[0] not in barred[name]] for name in barred
    }


def replay(run: Run) -> System:
    """A finished run as a system."""
    return lambda query: run[query.id]


def fuse(*systems: System) -> System:
    """Reciprocal rank fusion: a document earns 1 / (60 + rank) from each system that finds it."""

    def fused(query: LabelledQuery) -> search.Hits:
        scores: dict[str, float] = defaultdict(float)
        for system in systems:
            for rank, (doc, _) in enumerate(system(query)[:DEPTH], 1):
                scores[doc] += 1 / (60 + rank)
        return sorted(scores.items(), key=lambda hit: -hit[1])

    return fused
