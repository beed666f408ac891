"""What a reading of a word is made of, and how its parts are looked up in an index."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from .. import search
from ..index.reader import IndexReader
from .fields import stored_tokens


class Form(NamedTuple):
    """A token, or a row of tokens that stand side by side, such as "front matter"."""

    text: str
    worth: float  # of one mention, where the word as typed is worth 1
    counts: search.Counts


class Term(NamedTuple):
    """Some forms counted together. It is to BM25 what a token is in the lecture."""

    label: str  # for --explain
    forms: Sequence[Form]  # only those that some page holds
    counts: search.Counts  # document number -> the mentions of all its forms, each at its worth
    df: int
    idf: float


class Holding(IntEnum):
    """How much of a word a page has, if it holds one of the word's readings."""

    TRACE = 1  # that adds to the score of a hit, but makes none
    PARTS = 2  # that makes a hit, but one that is said to lack the word
    WORD = 3


class Reading(NamedTuple):
    """One thing that a word may mean. A page that holds it earns `worth` × its terms' BM25."""

    name: str
    worth: float
    terms: Sequence[Term]
    pages: Collection[int]  # those that hold it
    holding: Holding = Holding.WORD


def most_held(readings: Iterable[Reading]) -> int:
    """The most of a word that any page has, as a Holding, or 0 for nothing."""
    return max((reading.holding for reading in readings if reading.pages), default=0)


def with_all(holders: Iterable[Collection[int]]) -> set[int]:
    """The pages that are in each of these collections."""
    fewest, *others = sorted(holders, key=len)
    pages = set(fewest)
    for other in others:
        pages = {doc for doc in pages if doc in other}
    return pages


def with_any(terms: Iterable[Term]) -> set[int]:
    """The pages that hold one or more of these terms."""
    return set().union(*(term.counts for term in terms))


def row_counts(index: IndexReader, row: str, skipped: Collection[int] = ()) -> search.Counts:
    """A row's counts. The postings say which pages hold its tokens, and their text says where."""
    if " " not in row:
        return index.postings.counts(row)
    if not all(token in index.postings for token in sorted(row.split(), key=len)[::-1]):
        return {}  # as for most ways to split a word, whose longer half is no word
    pages = with_all(map(index.postings.counts, set(row.split())))
    counts = {doc: stored_tokens(index, doc).count_row(row) for doc in pages if doc not in skipped}
    return {doc: count for doc, count in counts.items() if count}


def look_up(
    index: IndexReader, worths: Mapping[str, float], skipped: Collection[int] = ()
) -> list[Form]:
    """Those of {form: worth} that some page holds. No row is sought in the `skipped` pages."""
    forms = (Form(text, worth, row_counts(index, text, skipped)) for text, worth in worths.items())
    return [form for form in forms if form.counts]


def term_of(index: IndexReader, label: str, forms: Sequence[Form]) -> Term:
    """The term that counts these forms together."""
    counts: dict[int, float] = {}
    for form in sorted(forms, key=lambda form: -len(form.counts)):
        if not counts and form.worth == 1:  # the same as the loop below, and much sooner
            counts.update(form.counts)
            continue
        for doc, tf in form.counts.items():
            counts[doc] = counts.get(doc, 0) + form.worth * tf
    return Term(label, forms, counts, len(counts), search.idf(len(counts), index.N))


def exactly(index: IndexReader, text: str) -> Term:
    """The term for one token or row, in no other form."""
    return term_of(index, text, look_up(index, {text: 1}))
