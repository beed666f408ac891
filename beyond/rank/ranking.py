"""The best ranking's scores: BM25F for every hit, and a second look at the first few dozen.

docs/best.md teaches it. Left out on purpose: synonyms, links between pages, learnt weights.
"""

from __future__ import annotations

from collections.abc import Mapping
from math import fsum

from .. import search
from ..index.reader import IndexReader
from ..text.page import Page
from . import fields, readings
from .query import Query
from .ranker import Order, Wanted, best_of
from .readings import Word
from .second_look import SecondLook
from .terms import Holding

K1, B = 2.0, 0.6  # weighted counts run higher than plain ones, so they saturate later
AGAIN = 30  # how many pages get the second look


def holding_any(words: list[Word]) -> set[int]:
    """The pages that hold enough of one of these words to be hits."""
    enough = (r for word in words for r in word.readings if r.holding >= Holding.PARTS)
    return set().union(*(reading.pages for reading in enough))


class Ranking:
    """One query's scores, in an index of fields.SCHEMA."""

    def __init__(self, index: IndexReader, order: Order, query: Query) -> None:
        self.index, self.order = index, order
        self.k1, self.b = query.knobs(K1, B)
        self.words, sequence = readings.read(index, query.words, " ".join(query.phrases))
        # Shares are always added in this order, so that a page's score is the same to the last bit.
        self.rarest_first = sorted(self.words, key=lambda word: -word.idf)
        self.look = SecondLook(self.words, sequence)
        self.total_idf = self.look.total
        self.bonuses: dict[int, dict[str, float]] = {}  # of the pages that got a second look
        self.hits = holding_any([word for word in self.words if word.typed.matters])
        if not self.hits:  # a log's date or path is better than nothing
            self.hits = holding_any([word for word in self.words if not word.typed.is_small])

    def top(self, k: int, wanted: Wanted = lambda doc: True) -> dict[int, float]:
        """{document: score} of the k best among the wanted ones."""
        scores = self.first_look(max(k, AGAIN), wanted)
        again = list(scores)[:AGAIN]
        pages = {doc: fields.stored_tokens(self.index, doc) for doc in again}
        held = {doc: self.look.held_by(doc) for doc in again}
        for doc in again:
            self.bonuses[doc] = self.look.naming(pages[doc], held[doc])
            scores[doc] += fsum(self.bonuses[doc].values())
        for doc in sorted(again, key=lambda doc: -scores[doc]):
            kth = sorted(scores.values(), reverse=True)[:k][-1]
            if scores[doc] + held[doc].most_for_closeness + 1e-6 >= kth:  # or it can't get in
                self.bonuses[doc] |= (closeness := self.look.closeness(pages[doc], held[doc]))
                scores[doc] += fsum(closeness.values())
        return dict(sorted(scores.items(), key=lambda hit: -hit[1])[:k])

    def first_look(self, k: int, wanted: Wanted) -> dict[int, float]:
        """The k wanted hits with the highest sum of the words' shares.

        The telling words go first. Once the rest could not lift a page to the kth score so far,
        that page is dropped (Turtle and Flood's MaxScore). So common words cost little.
        """
        in_the_race, scores = self.hits, dict[int, float]()
        to_come = (self.k1 + 1) * self.total_idf  # the most that the other words can add
        to_check = to_come / 2  # finding the kth score takes a sort, so it is done a few times
        for word in self.rarest_first:
            for doc, share in self.shares(word, in_the_race).items():
                scores[doc] = scores.get(doc, 0.0) + share
            to_come -= (self.k1 + 1) * word.idf
            if 1e-6 < to_come <= to_check and len(scores) > k:
                to_check = to_come / 2
                leaders = list(best_of(scores, k, int, wanted).values())
                if len(leaders) == k and (least := leaders[-1] - to_come - 1e-6) > 0:
                    scores = {doc: score for doc, score in scores.items() if score >= least}
                    in_the_race = set(scores)
        return best_of(scores, k, self.order, wanted)

    def shares(self, word: Word, docs: set[int]) -> dict[int, float]:
        """What a word adds to each of these pages, by the best reading that the page holds."""
        length, average = self.index.length, self.index.avgdl or 1.0
        saturation, k1, b = search.saturation, self.k1, self.b
        shares: dict[int, float] = {}
        for reading in word.readings:
            fewer, more = sorted([docs, reading.pages], key=len)
            pages = [doc for doc in fewer if doc in more and doc not in shares]
            for term in reading.terms:
                weight, counts = word.weight * reading.worth * term.idf, term.counts
                for doc in pages:
                    if tf := counts.get(doc):
                        share = weight * saturation(tf, length[doc] / average, k1, b)
                        shares[doc] = shares.get(doc, 0.0) + share
        return shares

    def first_scores(self, docs: set[int]) -> dict[int, float]:
        """Any pages' scores without a second look, as `top` would give them. 0 if it is no hit."""
        scores = dict.fromkeys(docs, 0.0)
        for word in self.rarest_first:
            for doc, share in self.shares(word, docs & self.hits).items():
                scores[doc] += share
        return scores

    def idf_of(self, word: Word) -> float:
        """How much of the query a word is. One that no page holds is as rare as can be."""
        return word.idf or word.weight * search.idf(0, self.index.N)

    def lacking(self, doc: int) -> list[Word]:
        """The words that a page holds in no form, less the mere wording of a question."""
        return [
            word
            for word in self.words
            if not word.typed.is_small
            and not any(doc in r.pages for r in word.readings if r.holding == Holding.WORD)
        ]

    def lacks(self, doc: int) -> list[str]:
        """The same, as they were typed."""
        return list(dict.fromkeys(word.typed.text for word in self.lacking(doc)))


class PageIndex:
    """The best ranking of any {id: page}, in memory, as search.Index is the lecture's."""

    def __init__(self, pages: Mapping[str, Page]) -> None:
        self.ids = list(pages)
        self.index = IndexReader.of(map(fields.document_of, pages.values()), fields.SCHEMA.typecode)

    def ranking(self, query: str) -> Ranking:
        """Quotation marks are punctuation here."""
        return Ranking(self.index, lambda doc: self.ids[doc], Query.of_words(query))

    def rank(self, query: str, k: int = 10) -> search.Hits:
        """The k best (id, score)."""
        search.check_knobs(k)
        return [(self.ids[doc], score) for doc, score in self.ranking(query).top(k).items()]
