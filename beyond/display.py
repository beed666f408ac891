"""Hits as the command prints them: for a reader, for an editor, or as JSON."""

from __future__ import annotations

from itertools import chain, groupby

from . import search, terminal
from .rank.hits import Hit, HitList, Share
from .terminal import in_colour, printable, say, screen_width
from .text.width import columns, fitting

HEADINGS = {"tfidf": "TF-IDF", "bm25": "BM25"}
INDENT = 11  # columns, so that a hit's place stands under its title
LEAST_ROOM = 40  # for a snippet beside its place; with less, it gets a line of its own


def lines_around(hit: Hit, context: int) -> dict[int, str]:
    """{number: line} for a hit's line and its neighbours, as written. Empty if the line is gone."""
    try:
        lines = search.read_text(hit.path).removesuffix("\n").split("\n")
    except (OSError, ValueError):
        return {}
    if hit.line > len(lines):
        return {}
    first, last = max(hit.line - context, 1), min(hit.line + context, len(lines))
    return {number: lines[number - 1] for number in range(first, last + 1)}


# For a reader


def print_lists(results: list[HitList], brief: bool, context: int) -> None:
    """The lecture's line for each hit and, unless brief, where it matches and why."""
    for hits in results:
        if hits.method in HEADINGS and hits.query:
            print(HEADINGS[hits.method])
        for hit in hits:
            score = f"{hit.score:7.3f}" if hits.query else "      •"  # a tag's pages aren't ranked
            heading = f" > {hit.heading}" if hit.heading not in ("", hit.title) else ""
            how = "  (by meaning alone)" if hit.by_meaning else ""
            say(f"  {score}  {hit.title}{heading}{how}")
            if brief:
                continue
            if context:
                print_context(hit, context, screen_width())
            else:
                print_match(hit, screen_width())
            if hit.lacks:
                print_lacks(hit.lacks, screen_width())
            for share in hit.terms or []:
                print_share(share)
            if hit.terms and hit.cosine is not None:
                print_sides(hit, hit.terms)


def place_of(hit: Hit, width: int) -> str:
    """path:line, indented. A long path gives up its indent, so that it is not split."""
    place = printable(f"{hit.path}:{hit.line}")
    return " " * min(INDENT, width - columns(place)) + place


def print_match(hit: Hit, width: int) -> None:
    """The place, and the snippet beside it or under it."""
    place = place_of(hit, width)
    room = width - columns(place) - 2
    if not hit.snippet:
        print(place)
    elif room >= min(LEAST_ROOM, columns(hit.snippet)):
        print(f"{place}  {hit.quote.cut(room, in_colour())}")
    else:
        print(f"{place}\n{' ' * INDENT}{hit.quote.cut(max(width - INDENT, 10), in_colour())}")


def print_context(hit: Hit, context: int, width: int) -> None:
    """The place, and whole lines, numbered as by ripgrep: 26: for the match, 25- for the rest."""
    print(place_of(hit, width))
    for number, written in lines_around(hit, context).items():
        line = printable(written.expandtabs(4))
        sign = ":" if number == hit.line else "-"
        print(f"{number:{INDENT - 1}}{sign}{highlighted(line, hit) if in_colour() else line}")


def highlighted(line: str, hit: Hit) -> str:
    """The line with the query's words in colour."""
    marked = hit.quote.marker.marks(line)
    parts = []
    for is_match, positions in groupby(range(len(line)), lambda position: position in marked):
        part = "".join(line[position] for position in positions)
        parts.append(f"\x1b[1;31m{part}\x1b[0m" if is_match else part)
    return "".join(parts)


def print_sides(hit: Hit, shares: list[Share]) -> None:
    """A hybrid score as the sum of its two sides."""
    meaning = sum(share.score for share in shares if share.field == "meaning")
    sides = f"keywords {hit.score - meaning:.3f} + meaning {meaning:.3f}"
    print(f"{' ' * INDENT}= {sides}, from a cosine of {hit.cosine:.3f}")


def print_lacks(words: list[str], width: int) -> None:
    """The query's words that a hit lacks, as many as fit on a line."""
    line = printable(f"{' ' * INDENT}lacks: {', '.join(words)}")
    print(line if columns(line) <= width else line[: fitting(line, width - 1)] + "…")


def print_share(share: Share) -> None:
    figures = ""
    if share.term:
        figures = f"count={share.mentions:<4} df={share.df:<5} idf={share.idf:.3f}"
    name = " in ".join(filter(None, [share.term, share.field]))
    how = [share.reading] if share.reading not in ("", "as typed") else []
    how += [f"× {share.worth:g}"] if share.worth != 1 else []
    if how:
        name += f" ({', '.join(how)})"
    say(f"{share.score:16.3f}  {figures:29}  {name}")


# For an editor


def column_of_match(hit: Hit, line: str) -> int:
    """In bytes from 1, as Vim counts."""
    start = hit.quote.marker.first_match(line)
    return 1 + len(line[:start].encode())


def print_places(results: list[HitList], context: int) -> None:
    """As `rg --vimgrep` prints. A place that two methods found is given once."""
    printed: set[tuple[str, int]] = set()
    for hit in chain(*results):
        if printable(hit.path) != hit.path:
            terminal.note(f"left out {hit.path!r}: rename it without its control character")
            continue
        if (hit.path, hit.line) in printed or not (lines := lines_around(hit, context)):
            continue
        if context and printed:
            print("--")
        printed.add((hit.path, hit.line))
        for number, line in lines.items():
            if number == hit.line:
                place = f":{number}:{column_of_match(hit, line)}:"
            else:
                place = f"-{number}-"
            terminal.print_path(hit.path, place + printable(line))


# For a program


def hit_as_json(hit: Hit, context: int) -> dict[str, object]:
    if not context:
        return hit.as_json()
    lines = [{"line": number, "text": text} for number, text in lines_around(hit, context).items()]
    return {**hit.as_json(), "context": lines}


def print_json(results: list[HitList], notes: list[str], context: int) -> None:
    """HitList.as_json(), with a list for each method."""
    lists = {hits.method: [hit_as_json(hit, context) for hit in hits] for hits in results}
    terminal.print_json({"query": results[0].query, **lists, "notes": notes})
