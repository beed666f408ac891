"""Folders of Markdown that can be searched: all that the command does, as a library."""

from __future__ import annotations

__lazy_modules__ = [f"{__package__}.rank"]  # each method uses only some of it

import os
from collections.abc import Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Union

from . import search
from .index.changes import Selection
from .index.segments import Schema
from .index.snapshot import Snapshot, SnapshotManager
from .index.store import Watch
from .rank import fields, filters, lecture
from .rank.hits import Hit, HitList
from .rank.query import Query, check_query, listed
from .rank.ranker import Method, Ranker, Wanted
from .text import files

if TYPE_CHECKING:
    from .meaning.model import Model

AnyPath = Union[str, "os.PathLike[str]"]


def best_ranker(snapshot: Snapshot, query: Query) -> Ranker:
    """The best ranking or, for a query of tags alone, the list of their pages."""
    from .rank import best  # here, or the lecture's command would wait 4 ms for it

    return best.Best(snapshot, query) if query.text.strip() else best.TagList(snapshot, query)


BY_FIELDS = Method(lambda query: fields.SCHEMA, best_ranker)
METHODS = {
    "tfidf": Method(lecture.schema, lecture.TfIdf),
    "bm25": Method(lecture.schema, lecture.BM25),
    "best": BY_FIELDS,
}
HYBRID = "hybrid"  # the method of meaning/, which is loaded only when it is asked for
METHOD_NAMES = [*METHODS, HYBRID]


class Folder:
    """Folder("notes").search("reset my password"). docs/library.md describes the arguments."""

    def __init__(
        self,
        path: AnyPath | Iterable[AnyPath],
        exclude: Sequence[str] = (),
        *,
        follow: bool = False,
        ignore: bool = True,
        cache: bool = True,
        watch: Watch = iter,
        embeddings: str | None = None,
        model: str | None = None,
        query_prefix: str = "",
        passage_prefix: str = "",
    ) -> None:
        self.paths = distinct_folders([path] if isinstance(path, (str, os.PathLike)) else path)
        self.selection = Selection(sorted(listed(exclude)), follow, ignore)
        self.manager = SnapshotManager(self.paths, self.selection, cache, watch)
        self.forks = 1  # the command raises it: see index/forks.py
        self.model: Model | None = None
        if embeddings is not None or model or query_prefix or passage_prefix:
            from .meaning import model as meaning  # only here is the network's code even loaded

            self.model = meaning.Model(embeddings, model, query_prefix, passage_prefix, cache)

    def search(
        self,
        query: str,
        k: int = 10,
        passages: bool = False,
        *,
        method: str | None = None,
        tags: Sequence[str] = (),
        without: Sequence[str] = (),
        within: Sequence[str] = (),
        explain: bool = False,
        tokenizer: str = "bigram",
        k1: float | None = None,
        b: float | None = None,
        refresh: bool = True,
    ) -> HitList:
        """The k best hits. Raises ValueError for a bad argument, and OSError for a bad folder."""
        method = method or (HYBRID if self.model else "best")
        self.check_names(method, tokenizer)
        search.check_knobs(k, search.K1 if k1 is None else k1, search.B if b is None else b)
        asked = Query(query, listed(tags), listed(without), tokenizer, k1, b, listed(within))
        lists_tags = bool(asked.tags) and not query.strip()
        if not lists_tags:
            check_query(query, search.TOKENIZERS[tokenizer])

        def answer(way: Method) -> HitList:
            return self.manager.despite_damage(
                lambda: self.answer(way, asked, k, passages, explain)
            )

        if self.model and method == HYBRID and not lists_tags:
            from .meaning.hybrid import hybrid_hits

            if refresh:
                self.refresh()
            hits = hybrid_hits(answer, self.model)
        else:
            ask = partial(answer, BY_FIELDS if lists_tags else METHODS[method])
            hits = self.manager.after_refresh(ask, self.forks) if refresh else ask()
            hits.method = method
        hits.query = query
        return hits

    def answer(
        self, method: Method, query: Query, k: int, passages: bool, explain: bool
    ) -> HitList:
        """One search: a snapshot, a ranker for it, the filters, and then the hits and notes."""
        snapshot = self.snapshot(method.schema(query), passages)
        ranker = method.ranker(snapshot, query)
        tagged = [self.tagged(snapshot, tag) for tag in query.tags]
        wanted = filters.allowed(snapshot, ranker, query, tagged)
        scores = ranker.top(k, filters.within(snapshot, query.within, wanted))
        if not scores and query.looks_pasted:
            unquoted = query._replace(text=Query.of_words(query.text).text)
            if found := self.answer(method, unquoted, k, passages, explain):
                found.notes.append("no post holds every quoted phrase; searched without the quotes")
                return found
        hits = hits_for(scores, ranker, explain)
        notes = self.notes_on_files(snapshot) + ranker.notes()
        notes += [f"no post has the tag {t!r}" for t, has in zip(query.tags, tagged) if not has]
        notes += [f"--in {glob} matches no post" for glob in filters.idle(snapshot, query.within)]
        if not hits:
            notes += self.why_nothing(query, ranker, wanted)
        return HitList(hits, notes)

    def check_names(self, method: str, tokenizer: str) -> None:
        """Raise ValueError for a method or a tokenizer that there isn't."""
        if method == HYBRID and not self.model:
            raise ValueError("the hybrid needs --embeddings URL and --model NAME")
        tokenizers = list(search.TOKENIZERS)
        if method not in METHOD_NAMES or tokenizer not in tokenizers:
            raise ValueError(f"method is one of {METHOD_NAMES}, tokenizer of {tokenizers}")

    def rank(self, query: str, k: int = 10, passages: bool = False) -> list[tuple[str, float]]:
        """Only the best ranking's (id, score), for measuring it. Quotes are punctuation here."""
        from .rank.ranking import Ranking  # as in best_ranker

        search.check_knobs(k)

        def ranked() -> search.Hits:
            snapshot = self.snapshot(fields.SCHEMA, passages)
            scores = Ranking(snapshot, snapshot.order, Query.of_words(query)).top(k)
            hits = []
            for doc, score in scores.items():
                anchor = fields.stored_page(snapshot, doc).anchor if passages else ""
                hits.append((snapshot.slug(doc) + anchor, score))
            return hits

        return self.manager.despite_damage(ranked)

    def read(
        self, path: AnyPath, start_line: int | None = None, end_line: int | None = None
    ) -> str:
        """These lines of a file that a search would index. Raises ValueError for any other file."""
        listings = {tracker.folder: tracker.list_files() for tracker in self.manager.trackers}
        found = files.listed_file(os.fspath(path), listings, self.selection.follow)
        return files.read_lines(found, start_line, end_line)

    def index(self, passages: bool = False) -> None:
        """Bring the best ranking's index up to date now, so that no search need wait for it."""
        self.refresh()
        snapshot = self.manager.despite_damage(lambda: self.snapshot(fields.SCHEMA, passages))
        if self.model:  # this can take minutes, so it goes on in the background
            self.model.embed_ahead(snapshot)

    def refresh(self) -> None:
        """Look at the files again. Any that changed are indexed when they are next needed."""
        self.manager.refresh(self.forks)

    def snapshot(self, schema: Schema, passages: bool) -> Snapshot:
        """One index of the files as they were last seen."""
        snapshot = self.manager.snapshot(schema, passages, self.forks)
        if not snapshot.N:
            raise files.no_posts(" or ".join(self.paths), self.notes_on_files(snapshot))
        return snapshot

    def tagged(self, snapshot: Snapshot, tag: str) -> set[str]:
        """The files with a tag. Only an index of fields knows tags."""
        if snapshot.schema != fields.SCHEMA:
            snapshot = self.snapshot(fields.SCHEMA, False)
        return filters.tagged_files(snapshot, tag)

    def notes_on_files(self, snapshot: Snapshot) -> list[str]:
        """What was skipped, and which of several folders has nothing to search."""
        notes = [note for tracker in self.manager.trackers for note in tracker.listing.notes]
        empty = [root.folder for root in snapshot.roots if snapshot.N and not root.stamps]
        notes += snapshot.skipped() + [str(files.no_posts(folder)) for folder in empty]
        return list(dict.fromkeys(notes))

    def why_nothing(self, query: Query, ranker: Ranker, wanted: Wanted) -> list[str]:
        """Notes on an empty result whose cause is not plain."""
        notes = []
        words_match = query.text.strip() and ranker.top(1, lambda doc: True)
        if query.within and ranker.top(1, wanted):
            notes.append("posts match, but only outside what --in names")
        elif words_match and (query.tags or query.without):
            notes.append("posts hold these words, but none that passes --tag, --not and any phrase")
        elif words_match and query.phrases:
            notes.append("no post holds every quoted phrase; try without the quotes")
        trackers = zip(self.manager.prefixes, self.manager.trackers)
        if ignored := [prefix + path for prefix, t in trackers for path in t.listing.ignored]:
            more = f" and {len(ignored) - 1:,} more" if ignored[1:] else ""
            notes.append(f"passed over {min(ignored)}{more}, as git does; --no-ignore searches all")
        return notes


def hits_for(scores: dict[int, float], ranker: Ranker, explain: bool) -> list[Hit]:
    """These documents as hits, in the same order."""
    hits = {}
    for doc in sorted(scores):  # a file's passages together, so that it is read once
        if hit := ranker.hit(doc, scores[doc]):
            hits[doc] = hit
            if explain:
                hit.terms = sorted(ranker.explain(doc), key=lambda share: -share.score)
    return [hits[doc] for doc in scores if doc in hits]


def distinct_folders(paths: Iterable[AnyPath]) -> list[str]:
    """Each folder once, as it was first named."""
    named: dict[str, str] = {}
    for path in paths:
        named.setdefault(os.path.realpath(path), os.fspath(path))
    if not named:
        raise ValueError("give at least one folder")
    return list(named.values())
