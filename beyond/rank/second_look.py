"""What counts can't tell: does the query name the page, and do its words stand together?"""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence
from itertools import compress, count
from math import fsum
from typing import NamedTuple

from .fields import Tokens
from .readings import Word
from .terms import Reading
from .words import is_run

WINDOW = 20  # tokens
RULES = {"title match": 2.0, "heading match": 2.0, "close together": 0.5, "side by side": 1.0}


class Clue(NamedTuple):
    """One form of one of the query's terms, to be looked for in a page."""

    rest: list[str]  # its tokens after the first, if it is a row
    word: int  # which of the query's words it stands for
    term: int  # and which of the terms that the page is scored by
    value: float  # that term's idf, at the worth of its reading and the weight of its word
    pages: Container[int]  # those that hold the form


Clues = dict[str, list[Clue]]  # by their first token
Mention = tuple[int, Clue]  # where a clue stands among some tokens


def join(clues: Clues, more: Clues) -> None:
    """Add more clues. Few tokens stand for two words."""
    shared = {token: clues[token] + more[token] for token in clues.keys() & more.keys()}
    clues.update(more)
    clues.update(shared)


def mentions_in(tokens: list[str], clues: Clues) -> list[Mention]:
    """Where the clues stand, in order."""
    places = compress(count(), map(clues.get, tokens))  # no Python runs for the other tokens
    return [
        (place, clue)
        for place in places
        for clue in clues[tokens[place]]
        if not clue.rest or tokens[place + 1 : place + 1 + len(clue.rest)] == clue.rest
    ]


def value_of(mentions: Iterable[Mention]) -> float:
    """The value of the distinct terms among these."""
    return fsum({clue.term: clue.value for _, clue in mentions}.values())


class Held(NamedTuple):
    """The readings that a page holds, as clues. Pages that hold the same readings share one."""

    clues: Clues
    telling: Clues  # those of the words that matter
    most_for_closeness: float  # what the two rules on closeness could add, at the very most


class SecondLook:
    """The bonuses of one query. `order` is the query as a list of its words' numbers."""

    def __init__(self, words: Sequence[Word], order: Sequence[int]) -> None:
        self.words, self.total = words, fsum(word.idf for word in words)
        self.neighbours = {
            (a, b)
            for a, b in zip(order, order[1:])
            # Between two words of a run, the pair across them has been counted already.
            if a != b and not (is_run(words[a].typed.core) and is_run(words[b].typed.core))
        }
        self.term_numbers = count()
        self.of_reading: dict[int, Clues] = {}
        self.known: dict[tuple[int, ...], Held] = {}

    def held_by(self, doc: int) -> Held:
        """The forms of each word, in the reading that a page is scored by."""
        readings = [word.reading_in(doc) for word in self.words]
        if (key := tuple(map(id, readings))) not in self.known:
            self.known[key] = self.as_clues(readings)
        return self.known[key]

    def as_clues(self, readings: list[Reading | None]) -> Held:
        clues: Clues = {}
        telling: Clues = {}
        values = [0.0] * len(readings)  # of each word that matters
        for n, reading in enumerate(readings):
            if not reading:
                continue
            if id(reading) not in self.of_reading:
                self.of_reading[id(reading)] = self.clues_of(n, reading)
            join(clues, self.of_reading[id(reading)])
            if self.words[n].typed.matters:
                join(telling, self.of_reading[id(reading)])
                values[n] = reading.worth * sum([term.idf for term in reading.terms])
        pairs = sum(min(values[a], values[b]) for a, b in self.neighbours)
        most = RULES["close together"] * sum(values) + RULES["side by side"] * pairs
        return Held(clues, telling, most)

    def clues_of(self, n: int, reading: Reading) -> Clues:
        """The forms of one reading of the nth word."""
        clues: Clues = {}
        for term, number in zip(reading.terms, self.term_numbers):
            value = self.words[n].weight * reading.worth * term.idf
            for form in term.forms:
                first, *rest = form.text.split()
                clues.setdefault(first, []).append(Clue(rest, n, number, value, form.counts))
        return clues

    def naming(self, page: Tokens, held: Held) -> dict[str, float]:
        """What a page earns for a title or a heading that is the query."""
        title = self.best_match([page.title, *page.names.split("\n")], held.clues)
        heading = self.best_match(page.headings.split("\n"), held.clues)
        return weighed({"title match": title, "heading match": heading})

    def closeness(self, page: Tokens, held: Held) -> dict[str, float]:
        """What a page earns for the query's words standing together. It takes reading it all."""
        mentions = mentions_in((page.title + page.text).split(), held.telling)
        close, adjacent = close_together(mentions), self.side_by_side(mentions)
        return weighed({"close together": close, "side by side": adjacent})

    def best_match(self, names: Iterable[str], clues: Clues) -> float:
        """How well one of these names and the query cover each other. One word earns little."""
        best = 0.0
        for name in map(str.split, set(names)):
            if not clues.keys().isdisjoint(name):
                mentions = mentions_in(name, clues)
                covered = {at + n for at, clue in mentions for n in range(1 + len(clue.rest))}
                held = value_of(mentions)
                best = max(best, held * (held / self.total) * (len(covered) / len(name)))
        return best

    def side_by_side(self, mentions: list[Mention]) -> float:
        """The lesser value of each two neighbours in the query that are neighbours in the text."""
        pairs = zip(mentions, mentions[1:]) if self.neighbours else ()
        adjacent = [(a, b) for (here, a), (there, b) in pairs if there - here <= 1 + len(a.rest)]
        found: dict[tuple[int, int], float] = {}
        for a, b in adjacent:
            if (pair := (a.word, b.word)) in self.neighbours:
                found[pair] = max(found.get(pair, 0.0), min(a.value, b.value))
        return fsum(found.values())


def weighed(values: dict[str, float]) -> dict[str, float]:
    return {rule: RULES[rule] * value for rule, value in values.items()}


def close_together(mentions: list[Mention]) -> float:
    """The value of the distinct terms in the best window of the text."""
    inside = {clue.term: 0 for _, clue in mentions}  # term -> its mentions in the window
    start, held, best = 0, 0.0, 0.0
    for place, (_, _, term, value, _) in mentions:
        while mentions[start][0] <= place - WINDOW:
            leaving = mentions[start][1]
            start += 1
            inside[leaving.term] -= 1
            if not inside[leaving.term]:
                held -= leaving.value
        inside[term] += 1
        if inside[term] == 1:
            held += value
            if held > best:
                best = held
                if all(inside.values()):  # no window can hold more
                    break
    return round(best, 9)  # so that equal windows tie, whatever was added and taken before
