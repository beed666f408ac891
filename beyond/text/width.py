"""How wide text is on a terminal, where a kanji takes two columns and an accent none."""

from __future__ import annotations

from itertools import accumulate
from unicodedata import combining, east_asian_width


def columns(text: str) -> int:
    """The columns that the text takes."""
    if text.isascii():
        return len(text)
    return sum(2 if east_asian_width(char) in "WF" else 1 for char in text if not combining(char))


def fitting(text: str, width: int) -> int:
    """How many of the text's first characters fit in this many columns."""
    if (start := text[:width]).isascii():
        return len(start)
    return sum(used <= width for used in accumulate(map(columns, start)))
