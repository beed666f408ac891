"""The places in a page that a link can lead to: headings, and definitions of names."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from .rows import Rows, id_of
from .tree import HEADINGS, Element

TERM = 7  # the level of a term that is defined, below h6
LONGEST_NAME = 100  # characters of a name
DOTTED = re.compile(r"(?:[a-z]\.)?([\w$]+(?:\.[\w$]+)*)")  # Sphinx puts c. before a name in C
CALLED = re.compile(r"(?:[^\s(]+ ){0,6}?[*&]*([A-Za-z_$][\w$.:]*)\(")  # after a type, perhaps
OPTION = re.compile(r"(?:^|, | \| )(--?\w[\w-]*)")
LIKE_CODE = re.compile(r"(?a)[\w$.:]*(?:_|[a-z][A-Z]|[a-z](?:\.|::)[A-Za-z])[\w$.:]*")


class Destination(NamedTuple):
    level: int
    anchor: str
    until: int = 0  # the row where it ends, if that may be before the next heading
    defines: tuple[str, ...] = ()


def last_part(name: str) -> str:
    """The key under which a name is filed: split for str.split. definitions.js has the same."""
    return re.split(r"\.|::", name)[-1].lower()


def is_plain(name: str, anchor: str) -> bool:
    """Does neither its spelling nor its anchor show that a defined name is code?"""
    return not (
        LIKE_CODE.fullmatch(name)
        or name.startswith("-")
        or anchor.endswith(f".{name}")
        or anchor == name
    )


def defined_names(text: str, anchor: str, is_term: bool) -> tuple[str, ...]:
    """Any term with an anchor defines a name. Other terms and headings do if it is code."""
    text = text[: 2 * LONGEST_NAME]
    dotted = DOTTED.fullmatch(anchor)
    if dotted and dotted[1].split(".")[-1] in re.findall(r"[\w$]+", text):
        if is_term or LIKE_CODE.fullmatch(anchor[:LONGEST_NAME]):
            return (
                dotted[1][-LONGEST_NAME:],
            )  # the id has the whole name, where the text has its end
    if options := OPTION.findall(text) if text.startswith("-") else []:
        return tuple(options)
    if (called := CALLED.match(text)) and (is_term or called.start(1) == 0):
        return (called[1],)
    name = re.split(r" ?[(<\[=]|: ", text)[0].strip()
    if 0 < len(name) <= LONGEST_NAME and ((is_term and anchor) or LIKE_CODE.fullmatch(name)):
        return (name,)
    return ()


def is_first_in(inner: Element, outer: Element, rows: Rows) -> bool:
    """Does it stand in the other element, before any text?"""
    before = rows.tree.parts[outer.start + 1 : min(inner.start, outer.start + 50)]
    return outer.holds(inner) and not "".join(before).strip("\0 \t\n")


def anchor_of(heading: Element, row: int, rows: Rows) -> str:
    """The id of a heading or of its first child; or of the block that it opens; or one near."""

    def nearness(other: Element) -> tuple[int, int]:
        if heading.holds(other):
            return 0 if is_first_in(other, heading, rows) else 2, other.start
        return 1 if other.holds(heading) else 3, -other.start

    near = [other for other in rows.ids[row][-20:] if other.tag.name not in ("html", "body")]
    if id_of(heading) or near:
        return id_of(heading) or id_of(min(near, key=nearness))
    # A word such as "Source" may come first in the block, if that ends with the heading.
    above = rows.filled[max(0, bisect_left(rows.filled, row) - 1)]
    blocks = [block for block in rows.ids[above][-20:] if block.holds(heading)]
    return next((id_of(b) for b in blocks if b.end - heading.end < 8), "")


def headings(rows: Rows) -> dict[int, Destination]:
    """One without an anchor that opens a box, as "Note" does, ends with its box."""
    found = {}
    for heading in rows.tree.find(*HEADINGS):
        if (row := rows.opening(heading)) is not None:
            anchor = anchor_of(heading, row, rows)
            names = defined_names(rows.texts[row], anchor, is_term=False)
            found[row] = Destination(int(heading.tag.name[1]), anchor, defines=names)
    if bare := {row for row, place in found.items() if not place.anchor}:
        for box in rows.tree.find("div", "aside", "section", "blockquote"):
            if (row := rows.opening(box)) is not None and row in bare:
                second = bisect_right(rows.filled, row)
                if second < len(rows.filled) and rows.filled[second] < rows.after(box):
                    found[row] = found[row]._replace(until=rows.after(box))
    return found


def terms(rows: Rows) -> dict[int, Destination]:
    """Each <dt> that has an anchor or defines a name. It ends where its <dd> does."""
    found: dict[int, Destination] = {}
    waiting: list[int] = []
    for element in rows.tree.find("dt", "dd"):
        if element.tag.name == "dd":
            found.update((row, found[row]._replace(until=rows.after(element))) for row in waiting)
            waiting = []
        elif (row := rows.opening(element)) is not None:
            has_id = any(map(element.holds, rows.ids[row][-20:]))
            anchor = anchor_of(element, row, rows) if has_id else ""
            if (names := defined_names(rows.texts[row], anchor, is_term=True)) or anchor:
                found[row] = Destination(TERM, anchor, rows.after(element), names)
                waiting.append(row)
    # A name that has an entry with an anchor is only mentioned by one without.
    linked = {last_part(name) for place in found.values() if place.anchor for name in place.defines}
    return {
        row: place
        for row, place in found.items()
        if place.anchor or linked.isdisjoint(map(last_part, place.defines))
    }


def entries(rows: Rows) -> Iterator[tuple[int, Destination]]:
    """Items and table rows that open with an id and a name: the id's own, or one set as code."""
    if not rows.ids:
        return
    code = {}
    for element in reversed(rows.tree.find("code")):
        code[rows.at(element.start)] = element
    for item in rows.tree.find("li", "tr"):
        if (row := rows.opening(item)) is None or not rows.ids.get(row):
            continue
        opener, name = rows.ids[row][0], re.split(r"[ (]", rows.texts[row][:LONGEST_NAME])[0]
        if is_first_in(opener, item, rows) and re.fullmatch(r"[^\W\d][\w.:-]*", name):
            anchor, is_code = id_of(opener), row in code and is_first_in(code[row], item, rows)
            if anchor.split(".")[-1] == name or is_code:
                names = defined_names(name, anchor, is_term=True)
                yield row, Destination(TERM, anchor, rows.after(item), names)


def places(rows: Rows) -> dict[int, Destination]:
    """row -> the place that starts there"""
    return {**dict(entries(rows)), **terms(rows), **headings(rows)}
