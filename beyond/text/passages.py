"""Cut a post into passages: at its headings, and long sections again between paragraphs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from .. import search

PASSAGE_TOKENS = 300


class Span(NamedTuple):
    """The lines of a body from `start` up to `end`, and the heading that they stand under."""

    heading: str
    start: int
    end: int
    goes_on: bool = False  # is it a later part of its section?


def has_words(line: str) -> bool:
    return any(map(str.isalnum, line))


def count_tokens(lines: list[str]) -> int:
    return len(search.tok_bigram("\n".join(lines)))


def sections(lines: list[str], kinds: list[str], seen: list[str]) -> Iterator[Span]:
    """The sections. A heading or markup with no text of its own stays with what follows it."""
    heading, start, has_text = "", 0, False
    for number, kind in enumerate(kinds):
        if kind[0] == "h":
            if has_text:
                yield Span(heading, start, number)
                start, has_text = number, False
            heading = search.heading_text(lines[number])
        elif not has_text:
            has_text = has_words(seen[number])
    yield Span(heading, start, len(lines))


def pieces(section: Span, kinds: list[str]) -> list[int]:
    """The lines at which a section may be cut: not within a code fence, nor at an underline."""
    starts, fenced = [], False
    for number in range(section.start, section.end):
        kind = kinds[number]
        if kind not in ("fence", "code"):
            fenced = False  # one that is left open ends with its list item or quote
        if not fenced and kind != "underline":
            starts.append(number)
        if kind == "fence":
            fenced = not fenced
    return starts


def chunks(section: Span, lines: list[str], kinds: list[str], seen: list[str]) -> Iterator[Span]:
    """Cut a long section between paragraphs, and a very long list or table between lines."""
    whole = lines[section.start : section.end]
    if len(whole) <= PASSAGE_TOKENS and count_tokens(whole) <= PASSAGE_TOKENS:  # as most are
        yield section
        return
    start, size, has_text = section.start, 0, False
    starts = pieces(section, kinds)
    for first, end in zip(starts, [*starts[1:], section.end]):
        if kinds[first] == "blank":
            continue
        tokens = count_tokens(lines[first:end])
        is_text = kinds[first][0] != "h" and any(map(has_words, seen[first:end]))
        limit = 2 * PASSAGE_TOKENS if lines[first - 1].strip() else PASSAGE_TOKENS
        if is_text and has_text and size + tokens > limit and size > PASSAGE_TOKENS // 10:
            yield Span(section.heading, start, first, goes_on=start > section.start)
            start, size = first, 0
        size, has_text = size + tokens, has_text or is_text
    yield Span(section.heading, start, section.end, goes_on=start > section.start)


def in_an_anchor(code: int) -> str:
    """A character, or nothing if it is punctuation."""
    char = chr(code)
    return char if char in "- " or search.fold(char).strip() else ""


IN_AN_ANCHOR = search.Table(in_an_anchor)


def anchor_of(heading: str) -> str:
    """set-up for "Set up!", as GitHub names a heading."""
    return heading.lower().translate(IN_AN_ANCHOR).strip().replace(" ", "-") or "top"


def cut(lines: list[str], kinds: list[str], seen: list[str]) -> dict[str, Span]:
    """{anchor: passage} for a body's lines, their kinds, and what a reader sees of them."""
    spans: dict[str, Span] = {}
    times = Counter[str]()
    for section in sections(lines, kinds, seen):
        anchor = anchor_of(section.heading)
        for span in chunks(section, lines, kinds, seen):
            times[anchor] += 1
            spans[anchor if times[anchor] == 1 else f"{anchor}~{times[anchor]}"] = span
    return spans
