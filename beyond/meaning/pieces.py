"""Cut a passage into pieces that a small model reads whole: some servers silently drop the rest."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from .. import search
from ..text.markdown import plain_line
from ..text.page import Page

MOST_TOKENS = 240  # by the estimate below, which leaves a margin under all-MiniLM-L6-v2's 256
MOST_IN_HEAD = 80  # tokens of the title and the heading, which each piece repeats
# The model's own tokenizer is out of reach. Nearly always, it finds fewer tokens than this does:
# a plain word of up to ten letters, three letters of anything else, or any other character.
TOKEN = r"(?<!\S)[A-Z]?[a-z]{1,9}(?![^\s.,])|[A-Z]?[a-z]{1,3}|\S"


class Piece(NamedTuple):
    """What gets one vector, and the line of its file at which it starts."""

    text: str
    line: int


def count_tokens(text: str) -> int:
    """About how many tokens a model makes of the text."""
    return len(search.regex(TOKEN).findall(text))


def halves(text: str) -> list[str]:
    """A text in two, cut near its middle: after a line, or else a sentence, or else a word."""
    start, middle, end = len(text) // 3, len(text) // 2, 2 * len(text) // 3
    cut = middle
    for gap in r"\n", r"[.!?] |。", " ":
        if cuts := [found.end() for found in search.regex(gap).finditer(text, start, end)]:
            cut = min(cuts, key=lambda place: abs(place - middle))
            break
    return [half for half in (text[:cut].strip(), text[cut:].strip()) if half]


def fitted(text: str, room: int) -> Iterator[str]:
    """The text, halved until no part has more than `room` tokens."""
    if count_tokens(text) <= room:
        yield text
    else:
        for half in halves(text):
            yield from fitted(half, room)


def pieces_of(passage: Page) -> Iterator[Piece]:
    """A passage as a reader sees it. Each later piece repeats the title and the heading."""
    lines = [passage.title, *passage.text.split("\n")]
    numbers = [passage.start_line, *map(passage.line_of, range(len(lines) - 1))]
    rows = [(number, text) for number, text in zip(numbers, map(plain_line, lines)) if text]
    whole = "\n".join([text for _, text in rows])
    if count_tokens(whole) <= MOST_TOKENS:
        if whole:
            yield Piece(whole, passage.start_line)
        return
    head = next(fitted(f"{plain_line(passage.title)}\n{passage.heading}".strip(), MOST_IN_HEAD))
    start = end = row = 0  # where in the whole the last part stood, and in which of its rows
    for part in fitted(whole, MOST_TOKENS - count_tokens(head)):
        found = whole.index(part, end)
        row += whole.count("\n", start, found)
        start, end = found, found + len(part)
        yield Piece(f"{head}\n{part}".strip() if start else part, rows[row][0])
