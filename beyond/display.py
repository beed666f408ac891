"""Hits as the command prints them."""

from __future__ import annotations

from collections.abc import Iterable

from . import search
from .rank.hits import Hit, HitList, Share
from .terminal import in_colour, printable, say, screen_width
from .text.width import columns

HEADINGS = {"tfidf": "TF-IDF", "bm25": "BM25"}
INDENT = 11  # columns, so that a hit's place stands under its title
LEAST_ROOM = 40  # for a snippet beside its place; with less, it gets a line of its own


def print_lists(results: dict[str, HitList], brief: bool) -> None:
    """The lecture's line for each hit and, unless brief, where it matches and why."""
    for method, hits in results.items():
        if method in HEADINGS:
            print(HEADINGS[method])
        for hit in hits:
            heading = f" > {hit.heading}" if hit.heading not in ("", hit.title) else ""
            say(f"  {hit.score:7.3f}  {hit.title}{heading}")
            if not brief:
                print_match(hit, screen_width())
                for share in hit.terms or []:
                    print_share(share)


def print_match(hit: Hit, width: int) -> None:
    """path:line and the snippet. A long path gives up its indent, so that it is not split."""
    place = printable(f"{hit.path}:{hit.line}")
    place = " " * min(INDENT, width - columns(place)) + place
    room = width - columns(place) - 2
    if not hit.snippet:
        print(place)
    elif room >= min(LEAST_ROOM, columns(hit.snippet)):
        print(f"{place}  {hit.quote.cut(room, in_colour())}")
    else:
        print(f"{place}\n{' ' * INDENT}{hit.quote.cut(max(width - INDENT, 10), in_colour())}")


def print_share(share: Share) -> None:
    figures = ""
    if share.term:
        figures = f"count={share.mentions:<4} df={share.df:<5} idf={share.idf:.3f}"
    name = " in ".join(filter(None, [share.term, share.field]))
    say(f"{share.score:16.3f}  {figures:29}  {name}")


def in_the_file(hit: Hit) -> tuple[int, str]:
    """The column of the first match, in bytes from 1 as Vim counts, and the line as written."""
    written = "".join(search.read_text(hit.path).split("\n")[hit.line - 1 : hit.line])
    before = written[: min(hit.quote.marker.marks(written), default=0)]
    return 1 + len(before.encode()), printable(written)


def print_places(hits: Iterable[Hit]) -> None:
    """A line for each hit, as Vim reads it. A place that two methods found is given once."""
    lines = ("{}:{}:{}:{}".format(hit.path, hit.line, *in_the_file(hit)) for hit in hits)
    for line in dict.fromkeys(lines):
        say(line)
