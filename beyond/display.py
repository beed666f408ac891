"""Hits as the command prints them."""

from __future__ import annotations

from collections.abc import Iterable

from .rank.hits import Hit, Hits, Share
from .terminal import columns, in_colour, printable, say, screen_width

HEADINGS = {"tfidf": "TF-IDF", "bm25": "BM25"}
INDENT = 11  # columns, so that a hit's place stands under its title
LEAST_ROOM = 40  # for a snippet beside its place; with less, it gets a line of its own


def print_lists(results: dict[str, Hits], brief: bool) -> None:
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
        print(f"{place}  {hit.excerpt.cut(room, in_colour())}")
    else:
        print(f"{place}\n{' ' * INDENT}{hit.excerpt.cut(max(width - INDENT, 10), in_colour())}")


def print_share(share: Share) -> None:
    figures = f"count={share.count:<4} df={share.df:<5} idf={share.idf:.3f}" if share.term else ""
    name = " in ".join(filter(None, [share.term, share.field]))
    say(f"{share.score:16.3f}  {figures:29}  {name}")


def print_places(hits: Iterable[Hit]) -> None:
    """A line for each hit, as Vim reads it. A place that two methods found is given once."""
    lines = ("{}:{}:{}:{}".format(hit.path, hit.line, *hit.in_the_file()) for hit in hits)
    for line in dict.fromkeys(lines):
        say(line)
