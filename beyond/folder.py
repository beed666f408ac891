"""A folder of Markdown that can be searched: all that the command does, as a library."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import TypeVar

from . import search
from .index.schema import Schema, View
from .index.segment import Damaged
from .index.snapshot import Snapshot
from .index.stamps import Stamps, check
from .index.store import Store, Watch
from .rank import best, fields, filters, lecture
from .rank.hits import HitList
from .rank.query import Query, check_query, listed
from .rank.ranker import Method
from .text import files

T = TypeVar("T")
METHODS = {
    "tfidf": Method(lecture.schema, lecture.TfIdf),
    "bm25": Method(lecture.schema, lecture.BM25),
    "best": Method(lambda query: fields.SCHEMA, best.Best),
}
TRIES = 3  # with the saved index, before doing without it


class Folder:
    """Folder("notes").search("reset my password"). docs/library.md describes the arguments."""

    def __init__(
        self,
        path: str | os.PathLike[str],
        exclude: Sequence[str] = (),
        *,
        follow: bool = False,
        ignore: bool = True,
        cache: bool = True,
        watch: Watch = iter,
    ) -> None:
        self.path, self.cache, self.watch = os.fspath(path), cache, watch
        self.options = sorted(listed(exclude)), follow, ignore
        self.listing = files.Listing([], [], [])
        self.stamps: Stamps = {}
        self.forks = 1  # the command raises it: see forks.py
        self.snapshots: dict[tuple[str, bool], Snapshot] = {}  # by schema and passages
        self.stores: dict[tuple[str, bool], Store] = {}

    def refresh(self) -> None:
        """Look at the files again. Any that changed are indexed when they are next needed."""
        self.listing = files.walk(self.path, *self.options, self.listing)
        if (stamps := check(self.path, self.listing.paths, self.forks)) != self.stamps:
            self.stamps, self.snapshots = stamps, {}

    def search(
        self,
        query: str,
        k: int = 10,
        passages: bool = False,
        *,
        method: str = "best",
        tags: Sequence[str] = (),
        without: Sequence[str] = (),
        explain: bool = False,
        tokenizer: str = "bigram",
        k1: float | None = None,
        b: float | None = None,
        refresh: bool = True,
    ) -> HitList:
        """The k best hits. Raises ValueError for a bad argument, and OSError for a bad folder."""
        if method not in METHODS or tokenizer not in search.TOKENIZERS:
            raise ValueError(f"method is one of {[*METHODS]}, tokenizer of {[*search.TOKENIZERS]}")
        search.check_knobs(k, search.K1 if k1 is None else k1, search.B if b is None else b)
        check_query(query, search.TOKENIZERS[tokenizer])
        asked = Query(query, listed(tags), listed(without), tokenizer, k1, b)
        if refresh:
            self.refresh()
        hits = self.despite_damage(
            lambda: self.answer(METHODS[method], asked, k, passages, explain)
        )
        hits.query, hits.method = query, method
        return hits

    def answer(
        self, method: Method, query: Query, k: int, passages: bool, explain: bool
    ) -> HitList:
        """One search: a snapshot, a ranker for it, the filters, and then the hits and notes."""
        snapshot = self.snapshot(method.schema(query), passages)
        ranker = method.ranker(snapshot, query)
        tagged = [self.tagged(snapshot, tag) for tag in query.tags]
        scores = ranker.top(k, filters.allowed(snapshot, ranker, query, tagged))
        hits = {}
        for doc in sorted(scores):  # a file's passages together, so that it is read once
            if hit := ranker.hit(doc, scores[doc]):
                hits[doc] = hit
                if explain:
                    hit.terms = sorted(ranker.explain(doc), key=lambda share: -share.score)
        notes = self.listing.notes + sorted(snapshot.store.skipped.values()) + ranker.notes()
        notes += [f"no post has the tag {t!r}" for t, has in zip(query.tags, tagged) if not has]
        if not hits:
            notes += self.why_nothing(query, bool(ranker.top(1, lambda doc: True)))
        return HitList((hits[doc] for doc in scores if doc in hits), notes)

    def rank(self, query: str, k: int = 10, passages: bool = False) -> list[tuple[str, float]]:
        """Only the best ranking's (id, score), for measuring it. Quotes are punctuation here."""
        search.check_knobs(k)

        def ranked() -> search.Hits:
            snapshot = self.snapshot(fields.SCHEMA, passages)
            scores = best.Ranking(snapshot, snapshot.order, Query.of_words(query)).top(k)
            hits = []
            for doc, score in scores.items():
                anchor = fields.stored_page(snapshot, doc).anchor if passages else ""
                hits.append((snapshot.slug(doc) + anchor, score))
            return hits

        return self.despite_damage(ranked)

    def snapshot(self, schema: Schema, passages: bool) -> Snapshot:
        """One index of the files as they were last seen."""
        if not self.stamps:
            self.refresh()
        if (key := (schema.name, passages)) not in self.stores:
            view = View(self.path, schema, passages)
            self.stores[key] = Store(view, self.options, self.cache, self.watch)
        if key not in self.snapshots:
            self.snapshots[key] = Snapshot(self.stores[key], self.stamps, self.forks)
        if not self.snapshots[key].N:
            causes = self.listing.notes + sorted(self.stores[key].skipped.values())
            raise files.no_posts(self.path, causes)
        return self.snapshots[key]

    def tagged(self, snapshot: Snapshot, tag: str) -> set[str]:
        """The files with a tag. Only an index of fields knows tags."""
        if snapshot.view.schema != fields.SCHEMA:
            snapshot = self.snapshot(fields.SCHEMA, False)
        return filters.tagged_files(snapshot, tag)

    def despite_damage(self, answer: Callable[[], T]) -> T:
        """If a saved segment fails, even halfway through, index its files again and start over."""
        for _ in range(TRIES):
            try:
                return answer()
            except Damaged as error:
                error.discard()
                self.snapshots = {}
        self.cache, self.stores = False, {}
        return answer()

    def why_nothing(self, query: Query, words_match: bool) -> list[str]:
        """Notes on an empty result whose cause is not plain."""
        notes = []
        if words_match and (query.tags or query.without):
            notes.append("posts hold these words, but none that passes --tag, --not and any phrase")
        elif words_match and query.phrases:
            notes.append("no post holds every quoted phrase; try without the quotes")
        if ignored := self.listing.ignored:
            more = f" and {len(ignored) - 1:,} more" if ignored[1:] else ""
            notes.append(f"passed over {min(ignored)}{more}, as git does; --no-ignore searches all")
        return notes
