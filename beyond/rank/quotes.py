"""Where a document matches a query, and that line cut to fit."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby
from math import fsum, inf

from .. import search
from ..text.page import Page
from ..text.width import fitting
from .query import phrase_starts
from .words import is_ascii_but_for_punctuation, is_run

LONGEST = 2000  # characters of a line that are marked, around its first match

Line = tuple[int, str]  # its number in the file, and its text


def find_whole(typed: str, text: str) -> int:
    """Where it stands, but not as part of something longer, as --force is of --force-all. Or -1."""
    found = re.search(rf"(?<![\w-]){re.escape(typed)}(?![\w-])", text, re.ASCII)
    return found.start() if found else -1


class Marker:
    """Finds a query's terms in text. `terms` is {a token: (the term it stands for, its idf)}."""

    def __init__(
        self,
        tokenize: search.Tokenizer,
        terms: dict[str, tuple[str, float]],
        keeps_punctuation: bool = False,
        verbatim: Sequence[str] = (),  # phrases, flags and compounds, as they were typed
    ) -> None:
        self.tokenize, self.terms = tokenize, terms
        self.singles = [token for token, (term, _) in terms.items() if term == f"*{token}*"]
        self.keeps_punctuation, self.verbatim = keeps_punctuation, verbatim

    def worth(self, line: str) -> float:
        """The idf of the query's terms that the line holds."""
        tokens = self.terms.keys() & self.tokenize(line)
        if self.singles:
            tokens.update(single for single in self.singles if single in line)
        return fsum(dict([self.terms[token] for token in tokens]).values()) if tokens else 0.0

    def first_match(self, line: str) -> int:
        """Where an editor should stand: on what was typed verbatim, or else on any term."""
        return min(self.verbatim_places(line) or self.marks(line), default=0)

    def verbatim_places(self, line: str) -> list[int]:
        places = [find_whole(typed.lower(), line.lower()) for typed in self.verbatim]
        return [place for place in places if place >= 0]

    def words(self, line: str) -> Iterator[re.Match[str]]:
        word = f"[{search.PAIRED}]+|{search.LETTERS}"
        if is_ascii_but_for_punctuation(line):
            word = r"\w+"
        pattern = r"\S+" if self.keeps_punctuation else f"(?:{word})" + r"(?:\+\+|#(?!\w))?"
        return search.regex(pattern).finditer(line)

    def marks(self, line: str) -> dict[int, float]:
        """{position: idf} for each character of the line that belongs to a term of the query."""
        marked: dict[int, float] = {}
        for word in self.words(line):
            start, end = word.span()
            if marked and start > next(iter(marked)) + LONGEST:
                break
            if is_run(word[0]) and not self.keeps_punctuation:
                cuts = ((i, i + size) for size in (1, 2) for i in range(start, end - size + 1))
                spans = [(i, j, [search.fold(line[i:j])]) for i, j in cuts]
            elif self.terms.keys().isdisjoint(tokens := self.tokenize(word[0])):
                continue
            else:
                spans = [(start, end, tokens)]
            for start, end, tokens in spans:
                if idf := max((self.terms[t][1] for t in tokens if t in self.terms), default=0):
                    marked.update(dict.fromkeys(range(start, end), idf))
        return marked


def best_line(
    lines: Iterable[Line], marker: Marker, starts: list[set[int]], at_most: float
) -> Line | None:
    """The first line on which most phrases start and then most of the query stands, if any does."""
    best, most = None, (0, 0.0)
    for number, text in lines:
        if text:
            phrases = sum([number in numbers for numbers in starts]) if starts else 0
            if (worth := (phrases, marker.worth(text))) > most:
                best, most = (number, text), worth
                if most >= (len(starts), at_most):
                    break
    return best


def starts_in(page: Page, phrases: Sequence[str]) -> list[set[int]]:
    """For each phrase, the numbers of the lines on which it starts."""
    texts = page.written.partition("\n")[2], page.text
    return [{page.line_of(n) for text in texts for n in phrase_starts(p, text)} for p in phrases]


def lines_of(page: Page, text: str) -> list[Line]:
    """The lines of a page's text, with their numbers. The description comes after the body."""
    lines = text.split("\n")
    lead = [(page.lead_line, lines.pop(0))] if page.kinds[0] == "lead" else []
    return [*enumerate(lines, page.start_line), *lead]


def as_written(page: Page, marker: Marker, phrases: Sequence[str], at_most: float = inf) -> Quote:
    """For the lecture's methods: the best line as it was written. The title is the last resort.

    It is found sooner if it is known how much of the query's idf the page holds `at_most`.
    """
    title, _, text = page.written.partition("\n")
    line = best_line(lines_of(page, text), marker, starts_in(page, phrases), at_most)
    return Quote(*(line or (page.title_line, title)), marker, whole_words=False)


def between_words(line: str, start: int, end: int, keep: int) -> tuple[int, int]:
    """Move both cuts inwards to a space, if one is near and the position `keep` stays between."""
    if start and (space := line.find(" ", start - 1, min(keep, start + 25))) >= 0:
        start = space + 1
    elif start and line[keep - 1].isspace():
        start = keep
    if end < len(line) and (space := line.rfind(" ", max(keep, end - 25), end + 1)) >= 0:
        end = space if not is_run(line[end]) or end - space < 8 else end
    return start, end


class Quote:
    """A line and its matches. With `whole_words`, it is cut between words, where most match."""

    def __init__(self, line: int, text: str, marker: Marker, whole_words: bool) -> None:
        self.line, self.marker = line, marker
        self.text = " ".join(search.printable(search.normal("NFC", text)).split())
        self.whole_words = whole_words

    @cached_property
    def marked(self) -> dict[int, float]:
        return self.marker.marks(self.text)

    def cut(self, width: int, colour: bool = False) -> str:
        """As much of the line as fits the width, from a little before its best match."""
        line, start, end = self.text, 0, len(self.text)
        if fitting(line, width) < end:
            width -= 2  # for the ellipses
            keep = self.densest(width * 2 // 3) if self.whole_words else self.rarest()
            start = max(0, min(keep - width // 6, end - fitting(line[: -width - 1 : -1], width)))
            if self.whole_words and keep < fitting(line, width // 3):
                start = 0  # the line's opening and the matches both fit
            end = start + fitting(line[start : start + width], width)
            if self.whole_words:
                start, end = between_words(line, start, end, keep)
        text = self.in_colour(start, end) if colour else line[start:end]
        return ("…" if start else "") + text + ("…" if end < len(line) else "")

    def rarest(self) -> int:
        """Where the rarest match starts."""
        return max(self.marked, key=lambda place: self.marked[place], default=0)

    def densest(self, width: int) -> int:
        """Where the match starts that has the most of the query within so many columns of it."""
        starts = sorted(at for at, idf in self.marked.items() if self.marked.get(at - 1) != idf)

        def worth(start: int) -> float:
            end = start + fitting(self.text[start : start + width], width)
            within = starts[bisect_left(starts, start) : bisect_left(starts, end)]
            return fsum({self.marked[at] for at in within})  # a repeated word counts once

        return max(starts, key=worth, default=0)

    def in_colour(self, start: int, end: int) -> str:
        """A stretch of the line, with its matches in red."""
        text = ""
        for is_match, places in groupby(range(start, end), lambda place: place in self.marked):
            part = "".join(self.text[place] for place in places)
            text += f"\x1b[1;31m{part}\x1b[0m" if is_match else part
        return text
