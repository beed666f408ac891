"""Where a document matches a query, and that line cut to fit."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from math import fsum

from .. import search
from ..text import markdown
from ..text.page import Line, Page
from ..text.width import fitting
from .query import phrase_starts
from .words import is_run

LONGEST = 2000  # characters of a line that are marked, around its first match


class Marker:
    """Finds a query's terms in text. `terms` is {a token: (the term it stands for, its idf)}."""

    def __init__(
        self,
        tokenize: search.Tokenizer,
        terms: dict[str, tuple[str, float]],
        keeps_punctuation: bool = False,
    ) -> None:
        self.tokenize, self.terms = tokenize, terms
        self.singles = [token for token, (term, _) in terms.items() if term == f"*{token}*"]
        self.keeps_punctuation = keeps_punctuation

    def worth(self, line: str) -> float:
        """The idf of the query's terms that the line holds."""
        tokens = self.terms.keys() & self.tokenize(line)
        tokens.update(filter(line.__contains__, self.singles))
        return fsum(dict(map(self.terms.__getitem__, tokens)).values())

    def likely(self, lines: list[Line]) -> list[Line]:
        """Drop the lines that plainly hold no term, if tokens are words as written: most lines."""
        starts = {re.escape(token[:4]) for token in self.terms}
        clue = re.compile("|".join([*starts, r"\+\+|\w#|[^\0-\x7f]"]))
        return [line for line in lines if clue.search(line[1].lower())]

    def words(self, line: str) -> Iterator[re.Match[str]]:
        word = r"\w+" if line.isascii() else f"[{search.PAIRED}]+|{search.LETTERS}"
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
            else:
                spans = [(start, end, self.tokenize(word[0]))]
            for start, end, tokens in spans:
                if idf := max((self.terms[t][1] for t in tokens if t in self.terms), default=0):
                    marked.update(dict.fromkeys(range(start, end), idf))
        return marked


def best_of(lines: Iterable[Line], marker: Marker, starts: list[set[int]]) -> Line | None:
    """The first line on which most phrases start and then most of the query stands, if any does."""
    best, most = None, (0, 0.0)
    for line in lines:
        if line[1] and (worth := (sum(line[0] in s for s in starts), marker.worth(line[1]))) > most:
            best, most = line, worth
    return best


def starts_in(page: Page, phrases: Sequence[str]) -> list[set[int]]:
    """For each phrase, the numbers of the lines on which it starts."""
    texts = page.written.partition("\n")[2], page.text
    return [{page.numbers[n] for text in texts for n in phrase_starts(p, text)} for p in phrases]


def lines_of(page: Page, text: str) -> list[Line]:
    """The lines of a page's text, with their numbers. The description comes after the body."""
    lines = list(zip(page.numbers, text.split("\n")))
    return lines[1:] + lines[:1] if page.kinds[0] == "lead" else lines


def as_written(page: Page, marker: Marker, phrases: Sequence[str]) -> Quote:
    """For the lecture's methods: the best line as it was written. The title is the last resort."""
    title, _, text = page.written.partition("\n")
    line = best_of(lines_of(page, text), marker, starts_in(page, phrases))
    return Quote(*(line or (page.title_line, title)), marker, whole_words=False)


def as_seen(page: Page, marker: Marker, phrases: Sequence[str]) -> Quote:
    """For the best ranking: the best line as a reader sees it, and not the title again.

    If the match is elsewhere, such as in a tag or a link's target, that line gives the number
    and the document's opening gives the text.
    """
    every = lines_of(page, page.text)
    titles = {markdown.inline(title) for title in (page.title, page.heading)}
    lines = [line for line in every if line[1].strip("# ") not in titles and line[1]]
    if line := best_of(marker.likely(lines), marker, starts_in(page, phrases)):
        number, text = line
        text = markdown.plain_line(text.replace("|", " | ") if text[0] == "|" else text)
        return Quote(number, text, marker, whole_words=True)
    source = sorted((dict(every) | dict(page.markup)).items())
    number, _ = best_of(marker.likely(source), marker, []) or (page.title_line, "")
    opening = (markdown.plain_line(text) for _, text in sorted(lines))
    return Quote(number, next(filter(None, opening), ""), marker, whole_words=True)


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
    """A line and its matches. With `whole_words`, it is cut only between words."""

    def __init__(self, line: int, text: str, marker: Marker, whole_words: bool) -> None:
        self.line, self.marker = line, marker
        self.text = " ".join(search.printable(search.normal("NFC", text)).split())
        self.marked, self.whole_words = marker.marks(self.text), whole_words

    def cut(self, width: int, colour: bool = False) -> str:
        """As much of the line as fits the width, from a little before its rarest match."""
        line, start, end = self.text, 0, len(self.text)
        if fitting(line, width) < end:
            width -= 2  # for the ellipses
            rarest = max(self.marked, key=self.marked.__getitem__, default=0)
            start = max(0, min(rarest - width // 6, end - fitting(line[: -width - 1 : -1], width)))
            if self.whole_words and rarest < fitting(line, width * 2 // 3):
                start = 0  # the line's opening and the match both fit
            end = start + fitting(line[start : start + width], width)
            if self.whole_words:
                start, end = between_words(line, start, end, rarest)
        text = ""
        for is_match, positions in groupby(range(start, end), self.marked.__contains__):
            part = "".join(line[i] for i in positions)
            text += f"\x1b[1;31m{part}\x1b[0m" if is_match and colour else part
        return "…" * bool(start) + text + "…" * (end < len(line))
