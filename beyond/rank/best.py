"""The best ranking: BM25F over a page's fields, and a second look at the first few dozen.

docs/best.md teaches it. The fields and their weights are in pages.py, and the step from typed
words to terms is in forms.py. Left out on purpose: synonyms, links between pages, learnt weights.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from itertools import chain, compress, count
from math import fsum

from .. import search
from ..index.reader import IndexReader
from ..index.snapshot import Snapshot
from ..text.page import Page
from . import fields, quotes
from .forms import SAME_STEM, QueryReader, Term
from .hits import Hit, Share
from .query import Query, may_hold, phrase_words
from .ranker import Order, Wanted, best_of
from .words import is_run, tok_words

K1, B = 2.0, 0.6  # weighted counts run higher than plain ones, so they saturate later
AGAIN = 30  # how many pages get the second look
WINDOW = 30  # tokens
RULES = {"title match": 2.0, "heading match": 2.0, "close together": 0.5, "side by side": 0.5}

Mention = tuple[int, Term]  # where in the text a term stands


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

    def bonuses(self, stored: fields.Tokens) -> dict[str, float]:
        """What each rule adds to one page's score."""
        titles, headings, text = stored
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


class Ranking:
    """One query's scores, in an index of fields.SCHEMA."""

    def __init__(self, index: IndexReader, order: Order, query: Query) -> None:
        self.index, self.order, self.knobs = index, order, query.knobs(K1, B)
        self.reader = QueryReader(index, self.are_neighbours)
        self.terms, self.notes = self.reader.read(query.words, " ".join(query.phrases))
        self.look = SecondLook(self.terms)
        self.bonuses: dict[int, dict[str, float]] = {}  # of the pages that got a second look
        self.total_idf = self.look.total

    def score(self, doc: int) -> float:
        """Any page's score, after `top` has given the first few their second look."""
        shares = [self.share(term, doc) for term in self.look.terms if doc in term.counts]
        return fsum([*shares, *self.bonuses.get(doc, {}).values()])

    def share(self, term: Term, doc: int) -> float:
        length = self.index.length[doc] / (self.index.avgdl or 1.0)
        return term.idf * search.saturation(term.counts[doc], length, *self.knobs)

    def top(self, k: int, wanted: Wanted = lambda doc: True) -> dict[int, float]:
        """{document: score} of the k best among the wanted ones."""
        scores: dict[int, float] = {}
        for term in sorted(self.look.terms, key=lambda term: term.idf):
            for doc in term.counts:
                scores[doc] = scores.get(doc, 0.0) + self.share(term, doc)
        best = best_of(scores, max(k, AGAIN), self.order, wanted)
        for doc in list(best)[:AGAIN]:
            self.bonuses[doc] = self.look.bonuses(fields.stored_tokens(self.index, doc))
            best[doc] += fsum(self.bonuses[doc].values())
        return dict(sorted(best.items(), key=lambda hit: -hit[1])[:k])

    def are_neighbours(self, a: str, b: str) -> bool:
        """Does some page have these two words side by side?"""
        postings = self.index.postings
        docs = postings[a].keys() & postings.counts(b).keys() if a in postings else set()
        counts = {doc: min(postings[a][doc], postings[b][doc]) for doc in docs}
        likeliest = best_of(counts, AGAIN, self.order, lambda doc: True)
        stored = (fields.stored_tokens(self.index, doc) for doc in likeliest)
        return any(f" {a} {b} " in f" {' '.join(s.titles[0])} {s.text} " for s in stored)


class Best:
    """The best ranking as a ranker of a folder."""

    def __init__(self, snapshot: Snapshot, query: Query) -> None:
        self.snapshot, self.query = snapshot, query
        self.ranking = Ranking(snapshot, snapshot.order, query)
        terms = {form: (t.label, t.idf) for form, t in self.ranking.look.term_of.items()}
        self.marker = quotes.Marker(tok_words, terms)

    def top(self, k: int, wanted: Wanted) -> dict[int, float]:
        return self.ranking.top(k, wanted)

    def hit(self, doc: int, score: float) -> Hit | None:
        if not (page := self.snapshot.read_page(doc)):
            return None
        quote = quotes.as_seen(page, self.marker, self.query.phrases)
        return Hit(self.snapshot.slug(doc), self.snapshot.path(doc), score, page, quote)

    def explain(self, doc: int) -> list[Share]:
        """A term's score is shared out among the fields, as they made up its weighted count."""
        page, shares = self.snapshot.read_page(doc) or Page("", ""), []
        counted = {name: Counter(chain(*rows)) for name, rows in fields.fields_of(page).items()}
        for term in self.ranking.look.terms:
            tf, df = term.counts.get(doc, 0), len(term.counts)
            for field, counts in counted.items():
                held = [(counts[form], credit) for form, credit in term.forms.items()]
                if tf and (part := fields.WEIGHTS[field] * sum(n * credit for n, credit in held)):
                    score = self.ranking.share(term, doc) * part / tf
                    shares.append(
                        Share(term.label, score, sum(n for n, _ in held), df, term.idf, field)
                    )
            if not tf:
                shares.append(Share(term.label, 0.0, 0, df, term.idf, "no field"))
        bonuses = self.ranking.bonuses.get(doc, {})
        return shares + [Share("", score, field=rule) for rule, score in bonuses.items() if score]

    def notes(self) -> list[str]:
        return self.ranking.notes

    def holders(self, word: str) -> set[int]:
        label = phrase_words(word)[0] + ("*" if word.endswith("*") else "")
        forms = self.ranking.reader.term(label).forms
        tokens = [form for form, worth in forms.items() if worth >= SAME_STEM]
        return {doc for token in tokens for doc in self.snapshot.postings[token]}

    def may_hold(self, phrase: str) -> set[int] | None:
        return may_hold(phrase, tok_words, self.snapshot.postings)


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
