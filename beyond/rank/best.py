"""The best ranking: BM25F over a page's fields, and a second look at the first few dozen.

docs/best.md teaches it. The fields and their weights are in pages.py, and the step from typed
words to terms is in forms.py. Left out on purpose: synonyms, links between pages, learnt weights.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from itertools import compress, count, islice
from math import fsum

from .. import TYPE_CHECKING, search
from ..index.merged import MergedIndex
from ..index.segment import Builder, Counted, Segment
from .forms import Reader, Term
from .pages import Page, tag_terms, weighted_counts
from .words import is_run, tok_words

if TYPE_CHECKING:
    from typing import Any

    Order = Callable[[int], Any]  # document number -> what settles a tie, such as its id

K1, B = 2.0, 0.6  # weighted counts run higher than plain ones, so they saturate later
AGAIN = 30  # how many pages get the second look
WINDOW = 30  # tokens
RULES = {"title match": 2.0, "heading match": 2.0, "close together": 0.5, "side by side": 0.5}

Card = tuple[list[list[str]], list[list[str]], str]  # a page's titles, headings and text, as tokens
Mention = tuple[int, Term]  # where in the text a term stands


def counted(page: Page) -> Counted:
    """What the index keeps of a page: its weighted counts, its length, and its card."""
    fields = page.fields()
    counts, length = weighted_counts(fields)
    counts.update((term, 1) for tag in page.tags for term in tag_terms(tag))
    card: Card = fields["title"] + fields["name"], fields["heading"], " ".join(fields["text"][0])
    return counts, length, card


class SecondLook:
    """What counts can't tell: does the query name the page, and do its words stand together?"""

    def __init__(self, terms: list[Term]) -> None:
        self.terms = list(dict.fromkeys(terms))
        self.total = fsum(term.idf for term in self.terms)
        neighbours = ((a, b) for a, b in zip(terms, terms[1:]) if a is not b)
        # The pairs of a run are bound to stand together: that says nothing new.
        self.pairs = {(a, b) for a, b in neighbours if not (is_run(a.label) and is_run(b.label))}
        forms = [(worth, form, term) for term in self.terms for form, worth in term.forms.items()]
        self.term_of = {form: term for _, form, term in sorted(forms, key=lambda row: row[0])}

    def match(self, name: list[str]) -> float:
        """How well a title or heading and the query cover each other. One word earns little."""
        if self.term_of.keys().isdisjoint(name):
            return 0.0
        shared = [token for token in name if token in self.term_of]
        held = fsum(term.idf for term in {self.term_of[token] for token in shared})
        return held * (held / self.total) * (len(shared) / len(name))

    def close_together(self, mentions: list[Mention]) -> float:
        """The idf of the distinct terms in the best window of the text."""
        inside, start = dict.fromkeys(self.terms, 0), 0  # term -> its mentions in the window
        held = best = 0.0
        for place, term in mentions:
            while mentions[start][0] <= place - WINDOW:
                leaving = mentions[start][1]
                start += 1
                inside[leaving] -= 1
                if not inside[leaving]:
                    held -= leaving.idf
            inside[term] += 1
            if inside[term] == 1:
                held += term.idf
                best = max(best, held)
                if all(inside.values()):  # no window can hold more
                    break
        return round(best, 9)  # so that equal windows tie, whatever was added and taken before

    def side_by_side(self, mentions: list[Mention]) -> float:
        """The lesser idf of each two neighbours in the query that are neighbours in the text."""
        found = {(a, b) for (i, a), (j, b) in zip(mentions, mentions[1:]) if j == i + 1}
        return fsum(min(a.idf, b.idf) for a, b in self.pairs & found)

    def bonuses(self, card: Card) -> dict[str, float]:
        """What each rule adds to one page's score."""
        titles, headings, text = card
        tokens = titles[0] + text.split()
        terms = list(map(self.term_of.get, tokens))  # None for the text's other words
        mentions = list(zip(compress(count(), terms), filter(None, terms)))
        values = (
            max(map(self.match, titles)),
            max(map(self.match, headings), default=0.0),
            self.close_together(mentions),
            self.side_by_side(mentions),
        )
        return {rule: weight * value for (rule, weight), value in zip(RULES.items(), values)}


class Best:
    """Ranks the documents of an index that was built from `counted` pages."""

    def __init__(self, index: MergedIndex, order: Order) -> None:
        self.index, self.order = index, order
        self.reader = Reader(index, self.are_neighbours)

    @classmethod
    def of(cls, pages: Mapping[str, Page]) -> Best:
        """The ranking of {id: page}, in memory."""
        builder = Builder("f")
        builder.add(map(counted, pages.values()))
        segments = [(Segment(data=builder.finish()), [True] * len(pages))]
        return cls(MergedIndex(segments, tok_words), list(pages).__getitem__)

    def rank(self, query: str, k: int = 10) -> search.Hits:
        """The k best (id, score) of the pages that `of` was given."""
        return [(self.order(doc), score) for doc, score in self.documents(query, k)]

    def documents(self, query: str, k: int) -> list[tuple[int, float]]:
        """The k best (document, score)."""
        search.check_knobs(k)
        return self.top(self.reader.read(query)[0], k)

    def top(
        self,
        terms: list[Term],
        k: int,
        k1: float = K1,
        b: float = B,
        wanted: Callable[[int], bool] = lambda doc: True,
    ) -> list[tuple[int, float]]:
        """The k best (document, score) among the wanted ones."""
        found = {term.label: term.counts for term in terms}
        weights = {term.label: term.idf for term in terms}
        search.check_knobs(k, k1, b)
        length, avgdl, look = self.index.length, self.index.avgdl, SecondLook(terms)
        scores: search.Scores = {}
        for label, weight in sorted(weights.items(), key=lambda item: item[1]):
            for doc, tf in found[label].items():
                share = weight * search.saturation(tf, length[doc] / avgdl, k1, b)
                scores[doc] = scores.get(doc, 0.0) + share

        def bm25f(k: int) -> Any:
            return self.index.top(scores, k)

        hits = first(max(k, AGAIN), bm25f, self.order, wanted)
        for i, (doc, score) in enumerate(hits[:AGAIN]):
            hits[i] = doc, score + fsum(look.bonuses(self.index.card(doc)).values())
        return sorted(hits, key=lambda hit: -hit[1])[:k]

    def are_neighbours(self, a: str, b: str) -> bool:
        """Does some page have these two words side by side?"""
        postings = self.index.postings
        docs = postings[a].keys() & postings[b].keys() if a in postings else set()
        counts = {doc: min(postings[a][doc], postings[b][doc]) for doc in docs}
        ranked = sorted(counts.items(), key=lambda row: -row[1])
        likeliest = first(AGAIN, lambda n: ranked[:n], self.order, lambda doc: True)
        cards = (self.index.card(doc) for doc, _ in likeliest)
        return any(f" {a} {b} " in f" {' '.join(card[0][0])} {card[2]} " for card in cards)


def first(
    k: int,
    top: Callable[[int], Any],
    order: Order,
    wanted: Callable[[int], bool],
) -> list[tuple[int, float]]:
    """The first k wanted (document, score) of a ranking whose best n are top(n). Ties go by id."""

    def in_order() -> Iterator[tuple[int, float]]:
        done, n = 0, 2 * k + 10
        while True:
            hits = top(n)
            sure = [hit for hit in hits if len(hits) < n or hit[1] > hits[-1][1]]
            yield from sorted(sure[done:], key=lambda hit: (-hit[1], order(hit[0])))
            if len(hits) < n:
                return
            done, n = len(sure), 16 * n

    return list(islice((hit for hit in in_order() if wanted(hit[0])), min(k, 2**31)))
