"""The hybrid: a page's keyword score and its nearness in meaning, added up. See docs/hybrid.md.

    score = keyword score / the summed idf of the query's words
          + 0.4 × cosine / the standard deviation of the pages' cosines

Each side is divided by its own yardstick, so the sum suits any query and any model. Unlike a fusion
of ranks, it remembers how sure each side was.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ..index.snapshot import Snapshot
from ..rank import sentences
from ..rank.best import Best
from ..rank.fields import SCHEMA
from ..rank.hits import Hit, HitList, Share
from ..rank.query import Query
from ..rank.ranker import Method, Wanted, best_of
from ..rank.ranking import Ranking
from .client import Unavailable
from .model import Embedder, Model
from .nearness import Nearness

WEIGHT = 0.4  # of one standard deviation of nearness
CANDIDATES = 30  # pages from each side, at the least


class Blend:
    """One query's scores, from its two sides."""

    def __init__(self, keywords: Ranking, nearness: Nearness) -> None:
        self.keywords, self.nearness = keywords, nearness
        # Words that no page holds count too: the more of them, the less the keywords can tell.
        self.total_idf = sum(map(keywords.idf_of, keywords.words)) or 1.0

    def keyword_share(self, score: float) -> float:
        return score / self.total_idf

    def meaning_share(self, cosine: float) -> float:
        return WEIGHT * cosine / self.nearness.spread

    def top(self, k: int, wanted: Wanted = lambda doc: True) -> dict[int, float]:
        """{document: score} of the k best among the wanted ones."""
        depth = max(k, CANDIDATES)
        keyword_scores = self.keywords.top(depth, wanted)
        others = set(self.nearness.likeliest(depth, wanted)).difference(keyword_scores)
        keyword_scores |= self.keywords.first_scores(others)
        scores = {}
        for doc, cosine in self.nearness.cosines(keyword_scores).items():
            if keyword_scores[doc] or cosine > 0:
                scores[doc] = self.keyword_share(keyword_scores[doc]) + self.meaning_share(cosine)
        return best_of(scores, k, self.keywords.order, lambda doc: True)


class Hybrid:
    """The hybrid as a ranker of a folder. It reads words, phrases and --not as the best does."""

    def __init__(self, embedder: Embedder, snapshot: Snapshot, query: Query) -> None:
        vector = embedder.embed_query(query.text)
        self.snapshot, self.query = snapshot, query
        self.nearness = Nearness(embedder.model, snapshot, embedder.sketches(snapshot), vector)
        self.best = Best(snapshot, query)
        self.blend = Blend(self.best.ranking, self.nearness)

    def top(self, k: int, wanted: Wanted) -> dict[int, float]:
        if not self.query.phrases:
            return self.blend.top(k, wanted)
        # A page with the phrase holds its words, and that is quicker to tell.
        return self.blend.top(k, lambda doc: doc in self.best.ranking.hits and wanted(doc))

    def hit(self, doc: int, score: float) -> Hit | None:
        if hit := self.best.hit(doc, score):
            hit.cosine = self.nearness.found[doc].cosine
            hit.by_meaning = doc not in self.best.ranking.hits
            if hit.by_meaning:
                hit.set_quote(sentences.opening(hit.page, self.nearness.found[doc].line))
        return hit

    def explain(self, doc: int) -> list[Share]:
        meaning = self.blend.meaning_share(self.nearness.found[doc].cosine)
        shares = self.best.explain(doc) if doc in self.best.ranking.hits else []
        scaled = [share._replace(score=self.blend.keyword_share(share.score)) for share in shares]
        return [*scaled, Share("", meaning, field="meaning")]

    def notes(self) -> list[str]:
        return self.best.notes()

    def holders(self, word: str) -> set[int]:
        return self.best.holders(word)

    def may_hold(self, phrase: str) -> set[int] | None:
        return self.best.may_hold(phrase)


def hybrid_hits(answer: Callable[[Method], HitList], model: Model) -> HitList:
    """The hybrid's answer to a search or, if there are no vectors to be had, the best ranking's."""
    said = []

    def say(message: str) -> None:
        said.append(message)
        model.note(message)  # at once, since it may be about what is going to be sent

    try:
        embedder = Embedder(model, say)
        hits = answer(Method(lambda query: SCHEMA, partial(Hybrid, embedder)))
        hits.method = "hybrid"
    except Unavailable as error:
        hits = answer(Method(lambda query: SCHEMA, Best))
        hits.method = "best"
        hits.notes.append(f"searched by keywords alone: {error}")
    hits.announced = list(dict.fromkeys(said))
    hits.notes = hits.announced + hits.notes
    return hits
