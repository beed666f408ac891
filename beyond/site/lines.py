"""A page's content as lines: one for each paragraph, item, cell or heading."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from .places import TERM, Destination, places
from .rows import LONGEST, Rows
from .tree import BREAK, Tree, innermost, inside_any, one_line, outermost

PICTURES = ("img", "video", "audio", "iframe", "canvas", "object", "embed", "source")
NOT_LETTERS = re.compile(r"[\W\d]+")
ENDS_SENTENCE = re.compile(r"[.!?。！？…][\"'”’」)]*$")

Resolver = Callable[[str], str]  # a link's address -> the file of the site's page there, or ""


class TextLine(NamedTuple):
    """A line of text, and what the markup says of it."""

    row: int  # its number, which it keeps when other lines are dropped
    text: str
    is_code: bool = False
    links: tuple[str, ...] = ()  # if it is mostly links to the site's pages: their files
    card: int = 0  # which <article> it stands in, if any
    place: Destination | None = None  # the one that starts here

    @property
    def level(self) -> int:
        """1 to 6 for a heading, TERM for a term that is defined, and 0 for text."""
        return self.place.level if self.place else 0


def letters(text: str) -> int:
    """How much a text says, apart from dates and numbers. A kanji counts as three letters."""
    return len(NOT_LETTERS.sub("", text).encode())


def link_rows(rows: Rows, resolve: Resolver) -> dict[int, tuple[str, ...]]:
    """For each row that is mostly links to the site's pages, and is no sentence: those pages."""
    tree = rows.tree
    inside: dict[int, list[tuple[str, str]]] = defaultdict(list)  # row -> (address, text)
    for link in tree.find("a"):
        if (address := link.tag.get("href")) and link.end - link.start < LONGEST:
            texts = "".join(tree.parts[link.start : link.span().stop]).split(BREAK)
            for row, text in enumerate(map(one_line, texts), rows.at(link.start)):
                if text:
                    inside[row].append((address, text))
    found = {}
    for row, links in inside.items():
        line, linked = rows.texts[row], "".join(text for _, text in links)
        if len(line) > 2 * len(linked) + 40:  # as in most prose
            continue
        is_sentence = ENDS_SENTENCE.search(line[-5:]) and not linked.endswith(line[-2:])
        pages = [(resolve(address), text) for address, text in links]
        said = sum(letters(text) for page, text in pages if page)
        if not is_sentence and 2 * said >= letters(line) and any(page for page, _ in pages):
            found[row] = tuple(page for page, _ in pages if page)
    return found


def lines_of(tree: Tree, resolve: Resolver) -> list[TextLine]:
    """The lines of a tree that has been narrowed to its content."""
    rows = Rows(tree)
    starts, links = places(rows), link_rows(rows, resolve)
    for row in links.keys() & starts.keys():  # a term that is only a link is defined elsewhere
        if starts[row].level == TERM and not starts[row].anchor:
            del starts[row]
    code = {row for pre in outermost(tree.find("pre")) for row in rows.of(pre)}
    cards = cards_of(rows, starts, links, resolve)
    return [
        TextLine(row, text, row in code, links.get(row, ()), cards.get(row, 0), starts.get(row))
        for row, text in rows.texts.items()
    ]


def cards_of(
    rows: Rows, starts: dict[int, Destination], links: dict[int, tuple[str, ...]], resolve: Resolver
) -> dict[int, int]:
    """row -> its <article>, if that holds no other. A link over it counts as its heading's."""
    inner = innermost(rows.tree.find("article"))
    anchors = rows.tree.find("a") if inner else []
    overlays = [a for a in anchors if a.tag.get("aria-label") and a.end == a.start + 2]
    at = [overlay.start for overlay in overlays]
    found = {}
    for card, article in enumerate(inner, 1):
        own = rows.of(article)
        found.update(dict.fromkeys(own, card))
        heading = next((row for row in own if row in starts), None)
        for overlay in overlays[bisect_left(at, article.start) : bisect_left(at, article.end)][:1]:
            if heading is not None and not rows.tree.text(overlay):
                if page := resolve(overlay.tag.get("href")):
                    links.setdefault(heading, (page,))
    return found


def pictures(tree: Tree) -> frozenset[str]:
    """The sources of the pictures, films and the like that are not links to somewhere else."""
    if not (found := tree.find(*PICTURES)):
        return frozenset()
    links = [a for a in tree.find("a") if re.search(r"(/|html?|/[^./]+)$", a.tag.get("href"))]
    is_link = inside_any(links)
    return frozenset(picture.tag.get("src")[:200] for picture in found if not is_link(picture))
