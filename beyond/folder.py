"""A folder of Markdown that can be searched: all that the command does, as a library."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence

from . import TYPE_CHECKING, search
from .index.corpus import Corpus
from .index.segment import Damaged
from .index.stamps import Stamps, check
from .index.store import Store, Watch
from .index.views import BEST, View
from .rank import filters
from .rank.hits import Hit, Hits
from .rank.methods import METHODS
from .rank.query import Query, check_query, listed
from .rank.words import tok_words
from .text import files

if TYPE_CHECKING:
    from typing import TypeVar

    T = TypeVar("T")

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
        self.listing = files.Listing(self.path)
        self.stamps: Stamps = {}
        self.forks = 1  # the command raises it: see forks.py
        self.corpora: dict[tuple[str, bool], Corpus] = {}  # by tokenizer and passages
        self.stores: dict[tuple[str, bool], Store] = {}

    def refresh(self) -> None:
        """Look at the files again. Any that changed are indexed when they are next needed."""
        self.listing = files.walk(self.path, *self.options)
        if (stamps := check(self.path, self.listing.paths, self.forks)) != self.stamps:
            self.stamps, self.corpora = stamps, {}

    def search(
        self,
        query: str,
        k: int = 10,
        passages: bool = False,
        *,
        method: str = BEST,
        tags: Sequence[str] = (),
        without: Sequence[str] = (),
        explain: bool = False,
        tokenizer: str = "bigram",
        k1: float | None = None,
        b: float | None = None,
        refresh: bool = True,
    ) -> Hits:
        """The k best hits. Raises ValueError for a bad argument, and OSError for a bad folder."""
        if method not in METHODS or tokenizer not in search.TOKENIZERS:
            raise ValueError(f"method is one of {[*METHODS]}, tokenizer of {[*search.TOKENIZERS]}")
        search.check_knobs(k, search.K1 if k1 is None else k1, search.B if b is None else b)
        check_query(query, tok_words if method == BEST else search.TOKENIZERS[tokenizer])
        asked = Query(query, tags, without)
        if refresh:
            self.refresh()

        def answer() -> Hits:
            corpus = self.corpus(BEST if method == BEST else tokenizer, passages)
            ranking = METHODS[method](corpus, asked, k1, b)
            tagged = [self.tagged(corpus, tag) for tag in asked.tags]
            scores = dict(ranking.rank(k, filters.allowed(corpus, asked, tagged)))
            marker, hits = ranking.marker(), {}
            for doc in sorted(scores):  # a file's passages together, so that it is read once
                if document := corpus.document(doc):
                    hit = hits[doc] = Hit(document, marker, asked.phrases, ranking.as_seen)
                    hit.score = scores[doc]
                    if explain:
                        hit.terms = sorted(ranking.explain(doc, document), key=lambda s: -s.score)
            notes = self.listing.notes + sorted(corpus.store.skipped.values()) + ranking.notes()
            notes += [f"no post has the tag {t!r}" for t, has in zip(asked.tags, tagged) if not has]
            if not hits:
                notes += self.why_nothing(asked, bool(ranking.rank(1, lambda doc: True)))
            return Hits((hits[doc] for doc in scores if doc in hits), notes)

        return self.despite_damage(answer)

    def rank(self, query: str, k: int = 10, passages: bool = False) -> list[tuple[str, float]]:
        """Only the best ranking's (id, score), for measuring it. Quotes are punctuation here."""

        def answer() -> search.Hits:
            corpus = self.corpus(BEST, passages)
            return [(corpus.id(doc), score) for doc, score in corpus.best.documents(query, k)]

        return self.despite_damage(answer)

    def corpus(self, tokenizer: str, passages: bool) -> Corpus:
        """One view of the files as they were last seen."""
        if not self.stamps:
            self.refresh()
        if (key := (tokenizer, passages)) not in self.stores:
            self.stores[key] = Store(View(self.path, *key), self.options, self.cache, self.watch)
        if key not in self.corpora:
            self.corpora[key] = Corpus(self.stores[key], self.stamps, self.forks)
        if not self.corpora[key].index.N:
            causes = self.listing.notes + sorted(self.stores[key].skipped.values())
            raise files.no_posts(self.path, causes)
        return self.corpora[key]

    def tagged(self, corpus: Corpus, tag: str) -> set[str]:
        """The files with a tag. Only the best ranking's index knows tags."""
        pages = corpus if corpus.view.tokenizer == BEST else self.corpus(BEST, False)
        return filters.tagged_files(pages, tag)

    def despite_damage(self, answer: Callable[[], T]) -> T:
        """If a saved segment fails, even halfway through, index its files again and start over."""
        for _ in range(TRIES):
            try:
                return answer()
            except Damaged as error:
                error.discard()
                self.corpora = {}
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
