"""Read a query as its writer meant it.

    a query ──▶ words ──▶ readings, each with a worth ──▶ terms ──▶ their forms in the index

A page is scored by the best reading that it holds of each word. It is a hit only if it holds a
reading of some word that matters. docs/best.md teaches this; site/browser/readings.js mirrors it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .. import search
from ..index.reader import IndexReader
from . import forms, spelling, unspaced, wording
from .query import folded
from .terms import Holding, Reading, exactly, most_held
from .wording import Typed
from .words import is_run, tok_words

WORDING = 0.3  # the weight of a word that doesn't matter
MOST_GUESSED = 8  # words of one query


class Word(NamedTuple):
    """A word of a query, with the readings that some page holds. The best comes first."""

    typed: Typed
    readings: list[Reading]
    instead: str | None = None  # if no page holds the word: what is searched for, if anything

    @property
    def weight(self) -> float:
        return 1.0 if self.typed.matters else WORDING

    @property
    def idf(self) -> float:
        """What one mention of its best reading is worth."""
        values = (r.worth * sum(t.idf for t in r.terms if t.counts) for r in self.readings)
        return self.weight * max(values, default=0.0)

    def reading_in(self, doc: int) -> Reading | None:
        """The best reading that a page holds."""
        for reading in self.readings:
            if doc in reading.pages:
                return reading
        return None


def read(index: IndexReader, text: str, quoted: str = "") -> tuple[list[Word], list[int]]:
    """A query's distinct words, and the query as a list of their numbers.

    The `quoted` words are meant as they stand: they matter, and are never guessed at.
    """
    fixed = {word.core for word in wording.split(quoted) if not is_run(word.core) or word.matters}
    typed = [Typed(t.text, t.core) if t.core in fixed else t for t in wording.split(text)]
    joined = joined_neighbours(index, typed)
    words: list[Word] = []
    numbers: dict[tuple[object, ...], int] = {}  # a repeated word is read only once
    order, unknown = [], 0
    for each in typed:
        key = *tok_words(each.core), each.core.endswith("*"), each.matters
        if key not in numbers:
            numbers[key] = len(words)
            may_guess = each.core not in fixed and unknown < MOST_GUESSED
            words.append(read_word(index, each, joined.get(each.core, []), may_guess))
            if words[-1].instead is not None:
                unknown += 1
        order.append(numbers[key])
    return words, order


def joined_neighbours(index: IndexReader, words: list[Typed]) -> dict[str, list[str]]:
    """{front: [frontmatter], matter: [frontmatter]}, where pages write two words as one."""
    joined: dict[str, list[str]] = {}
    for a, b in dict.fromkeys(zip(words, words[1:])):
        both = search.fold(a.core + b.core)
        if a.matters and both.isalpha() and not is_run(both) and both in index.postings:
            joined.setdefault(a.core, []).append(both)
            joined.setdefault(b.core, []).append(both)
    return joined


def readings_of(index: IndexReader, typed: Typed, joined: Sequence[str] = ()) -> list[Reading]:
    """The readings for each kind of word, short of guessing."""
    core = typed.core
    if not typed.matters:
        tokens = search.tok_bigram(core) if is_run(core) else tok_words(core)
        term = exactly(index, " ".join(tokens))
        return [Reading("as typed", 1, [term], term.counts)]
    if core.endswith("*"):
        return forms.of_a_prefix(index, folded(core).split()[0])
    if is_run(core):
        return unspaced.of_a_run(index, typed)
    if forms.is_compound(core):
        return forms.of_a_compound(index, core)
    return forms.of_a_word(index, core, joined)


def read_word(index: IndexReader, typed: Typed, joined: Sequence[str], may_guess: bool) -> Word:
    """A word with its readings. Only if pages hold none of them is another word tried."""
    readings = [reading for reading in readings_of(index, typed, joined) if reading.pages]
    if not typed.matters:
        return Word(typed, readings)
    if most_held(readings) == Holding.WORD:
        found = [form.text for form in readings[0].terms[0].forms]
        is_split = readings[0].name == "another form" and all(" " in text for text in found)
        return Word(typed, readings, found[0] if is_split else None)  # "log in" may not be login
    for meant in guesses(index, typed.core) if may_guess else []:
        guessed = [r for word in meant for r in readings_of(index, Typed(word, word)) if r.pages]
        if most_held(guessed) == Holding.WORD:
            best_first = sorted(guessed + readings, key=lambda reading: -reading.holding)
            return Word(typed, best_first, " ".join(meant))
    parts = parts_searched(index, typed.core, readings)
    return Word(typed, readings, " ".join(parts))


def guesses(index: IndexReader, core: str) -> Iterator[list[str]]:
    """What to try in place of a word, in order. Any word of one guess will do."""
    word = core if is_run(core) else search.fold(core)
    if " " not in word:
        yield spelling.guess(word, index.postings)
    elif not core.endswith("*"):
        for other in spelling.guess_compound(core, index.postings):
            yield [other]


def parts_searched(index: IndexReader, core: str, readings: list[Reading]) -> list[str]:
    """What a note names as the parts of a word, if those make hits."""
    if most_held(readings) < Holding.PARTS:
        return []
    held = [term.label for term in readings[0].terms if term.counts]
    if not is_run(core):
        return held
    if unspaced.spells_sounds(core):
        return unspaced.words_within(index, core)
    return [piece for piece in held if len(piece) > 1]
