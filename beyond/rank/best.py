"""The best ranking as a ranker of a folder. ranking.py scores; this quotes, explains, advises."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import chain

from .. import search
from ..index.snapshot import Snapshot
from . import fields, forms, sentences
from .hits import Hit, Share
from .query import Query, may_hold, phrase_words
from .quotes import Quote
from .ranker import Wanted, best_of
from .ranking import Ranking
from .readings import MOST_GUESSED, Word
from .terms import Form, Reading, Term
from .words import tok_words

OTHER_SYNTAX = [  # what other search engines take for an operator, and the note that it gets here
    (r"(?<!\S)-([^\W\d_]{3,})(?!\S)", "to leave it out, use --not {}"),
    (r"\bNOT ([^\W\d_]+)", "to leave it out, use --not {}"),
    (r"(?<!\S)(?:tag|category):#?(\w\S*)", "for the pages with a tag, use --tag {}"),
    (r"(?<!\S)(?:in|path|file|folder):(\w\S*)", "to search only there, use --in {}"),
    (r"(?<=\S )(OR|AND)(?= \S)", 'a page needs any one word, and each "quoted" one'),
]


class Best:
    """See ranker.Ranker for what each method is for."""

    def __init__(self, snapshot: Snapshot, query: Query) -> None:
        self.snapshot, self.query = snapshot, query
        self.ranking = Ranking(snapshot, snapshot.order, query)
        self.shown: list[str] = []  # the hits' texts

    def top(self, k: int, wanted: Wanted) -> dict[int, float]:
        return self.ranking.top(k, wanted)

    def hit(self, doc: int, score: float) -> Hit | None:
        page = fields.stored_page(self.snapshot, doc)
        finder = sentences.Finder(doc, self.ranking.look, self.query.phrases)
        quote: Quote | None = finder.in_text(page)
        if not quote and finder.is_hidden(page):
            quote = finder.in_markup(self.snapshot.read_page(doc) or page)
        quote = quote or sentences.opening(page)
        hit = Hit(self.snapshot.slug(doc), self.snapshot.path(doc), score, page, quote)
        hit.tags, hit.lacks = list(page.tags), self.ranking.lacks(doc)
        self.shown.append(page.text)
        return hit

    def explain(self, doc: int) -> list[Share]:
        counted = fields.fields_of(fields.stored_page(self.snapshot, doc))
        mentions = {field: Counter(chain(*entries)) for field, entries in counted.items()}
        shares: list[Share] = []
        for word in self.ranking.words:
            if reading := word.reading_in(doc):
                for term in reading.terms:
                    shares += self.by_field(doc, mentions, word, reading, term)
            elif word.readings:
                label, _, _, df, idf = word.readings[0].terms[0]
                shares.append(Share(label, 0.0, 0, df, idf, "no field"))
        bonuses = self.ranking.bonuses.get(doc, {})
        return shares + [Share("", score, field=rule) for rule, score in bonuses.items() if score]

    def by_field(
        self, doc: int, mentions: dict[str, Counter[str]], word: Word, reading: Reading, term: Term
    ) -> Iterator[Share]:
        """A term's score, shared out among the fields as they made up its weighted count."""
        if doc not in term.counts:
            return
        alone = word._replace(readings=[reading._replace(terms=[term])])
        score = self.ranking.shares(alone, {doc})[doc]
        times, weighted = Counter[str](), dict.fromkeys(fields.WEIGHTS, 0.0)
        for form in term.forms:
            for field, count in self.fields_with(form, doc, mentions).items():
                times[field] += count
                weighted[field] += count * form.worth * fields.WEIGHTS[field]
        for field, count in (+times).items():
            part = score * weighted[field] / term.counts[doc]
            worth = word.weight * reading.worth
            yield Share(term.label, part, count, term.df, term.idf, field, reading.name, worth)

    def fields_with(
        self, form: Form, doc: int, mentions: dict[str, Counter[str]]
    ) -> dict[str, int]:
        """{field: how often a page has the form there}"""
        if doc not in form.counts:
            return {}
        if " " in form.text:
            return fields.stored_tokens(self.snapshot, doc).row_mentions(form.text)
        found = {field: counts[form.text] for field, counts in mentions.items()}
        return found if any(found.values()) else {"hidden": 1}

    def notes(self) -> list[str]:
        """On words that no page holds, and on what looks like another engine's syntax."""
        unknown = [word for word in self.ranking.words if word.instead is not None]
        notes = []
        for word in unknown[:MOST_GUESSED]:
            instead = f"; searched for {word.instead!r}" if word.instead else ""
            notes.append(f"no page holds {word.typed.text!r}{instead}")
        if unknown[MOST_GUESSED:]:
            notes.append(f"nor {len(unknown) - MOST_GUESSED:,} more of the query's words")
        for pattern, advice in OTHER_SYNTAX:
            found = search.regex(pattern).search(self.query.text)
            if found and not any(found[0] in text for text in self.shown):  # as gcc -Wall may be
                notes.append(f"{found[0]!r} is searched for as text; {advice.format(found[1])}")
        return notes

    def holders(self, word: str) -> set[int]:
        token, postings = phrase_words(word)[0], self.snapshot.postings
        if word.endswith("*"):
            return set().union(*map(postings.counts, postings.starting(token)))
        return set().union(*map(postings.counts, forms.same_stem(self.snapshot, token)))

    def may_hold(self, phrase: str) -> set[int] | None:
        return may_hold(phrase, tok_words, self.snapshot.postings)


class TagList(Best):
    """The ranker for a query of tags alone: their posts by id, each as its first page."""

    def top(self, k: int, wanted: Wanted) -> dict[int, float]:
        snapshot = self.snapshot
        term = fields.tag_terms(search.normal("NFKC", self.query.tags[0]))[-1]
        holders = snapshot.postings.counts(term)
        firsts = {doc - snapshot.origin(doc).part for doc in holders}
        return best_of(dict.fromkeys(firsts, 0.0), k, snapshot.order, wanted)
