"""What counts can't tell: does the query name the page, and do its words stand together?"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import compress, count
from math import fsum
from typing import NamedTuple

from .fields import Tokens
from .readings import Word
from .terms import Reading
from .words import is_run

WINDOW = 20  # tokens
RULES = {"title match": 2.0, "heading match": 2.0, "close together": 0.5, "side by side": 0.5}


class Clue(NamedTuple):
    """One form of one of the query's terms, to be looked for in a page."""

    rest: list[str]  # its tokens after the first, if it is a row
    word: int  # which of the query's words it stands for
    term: int  # and which of the terms that the page is scored by
    value: float  # that term's idf, at the worth of its reading and the weight of its word


Clues = dict[str, list[Clue]]  # by their first token
Mention = tuple[int, Clue]  # where a clue stands among some tokens


def clues_for(doc: int, words: Sequence[Word], with_wording: bool) -> Clues:
    """The forms that a page holds of each word, in the reading that the page is scored by."""
    clues: Clues = {}
    numbers = count()
    for n, word in enumerate(words):
        reading: Reading | None = word.reading_in(doc)
        if not reading or not (word.typed.matters or with_wording):
            continue
        for term, number in zip(reading.terms, numbers):
            value = word.weight * reading.worth * term.idf
            for form in term.forms:
                if doc in form.counts:
                    first, *rest = form.text.split()
                    clues.setdefault(first, []).append(Clue(rest, n, number, value))
    return clues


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

    def bonuses(self, doc: int, page: Tokens) -> dict[str, float]:
        """What each rule adds to one page's score."""
        clues = clues_for(doc, self.words, with_wording=True)
        in_text = clues_for(doc, self.words, with_wording=False)
        mentions = mentions_in(page.title.split() + page.text.split(), in_text)
        values = (
            self.best_match([page.title, *page.names.split("\n")], clues),
            self.best_match(page.headings.split("\n"), clues),
            close_together(mentions),
            self.side_by_side(mentions),
        )
        return {rule: weight * value for (rule, weight), value in zip(RULES.items(), values)}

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
        found: dict[tuple[int, int], float] = {}
        for (here, a), (there, b) in zip(mentions, mentions[1:]):
            if there <= here + len(a.rest) + 1 and (pair := (a.word, b.word)) in self.neighbours:
                found[pair] = max(found.get(pair, 0.0), min(a.value, b.value))
        return fsum(found.values())


def close_together(mentions: list[Mention]) -> float:
    """The value of the distinct terms in the best window of the text."""
    inside = {clue.term: 0 for _, clue in mentions}  # term -> its mentions in the window
    start, held, best = 0, 0.0, 0.0
    for place, (_, _, term, value) in mentions:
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
