"""A tree's text cut into rows, and the way from an element to the rows that it covers."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict

from .tree import BREAK, HEADINGS, Element, Tree, one_line

LONGEST = 200  # parts of the tree: a longer heading or link was most likely left open


def id_of(element: Element) -> str:
    """What a link to the element would have after its #."""
    return element.tag.get("id") or (element.tag.get("name") if element.tag.name == "a" else "")


class Rows:
    """The tree's text, cut at each BREAK. Most rows are empty; the others become the lines."""

    def __init__(self, tree: Tree) -> None:
        self.tree, parts = tree, tree.parts
        for name in tree.find(*HEADINGS, "dt"):  # each is one line, whatever is in it
            if name.end - name.start < LONGEST or name.written_end == name.end:
                inside = slice(name.start + 1, min(name.end, name.start + 10 * LONGEST))
                parts[inside] = [" " if part is BREAK else part for part in parts[inside]]
        self.breaks = [at for at, part in enumerate(parts) if part is BREAK]
        rows = enumerate("".join(parts).split(BREAK))
        self.texts = {row: one_line(text) for row, text in rows if text and not text.isspace()}
        self.filled = list(self.texts)
        self.ids: dict[int, list[Element]] = defaultdict(list)  # row -> those in or just before it
        for element in tree.elements:
            if "id" in element.tag.attributes or "name" in element.tag.attributes:
                if id_of(element) and (row := self.first_from(element.start)) is not None:
                    self.ids[row].append(element)

    def at(self, part: int) -> int:
        """The row that goes on from a part."""
        return bisect_right(self.breaks, part)

    def first_from(self, part: int) -> int | None:
        """The first row with text, from a part on."""
        n = bisect_left(self.filled, self.at(part))
        return self.filled[n] if n < len(self.filled) else None

    def after(self, element: Element) -> int:
        """The row that follows an element's last."""
        return self.at(element.end - 1) + 1

    def opening(self, element: Element) -> int | None:
        """An element's first row with text."""
        row = self.first_from(element.start)
        return row if row is not None and row < self.after(element) else None

    def of(self, element: Element) -> list[int]:
        """The rows with text that an element touches."""
        span = element.span()
        first, last = self.at(span.start), self.at(span.stop - 1)
        return self.filled[bisect_left(self.filled, first) : bisect_right(self.filled, last)]
