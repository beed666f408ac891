"""What most pages repeat is the site's furniture, and so are menus."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter

from .lines import TextLine, letters
from .places import TERM
from .titles import Titles, named_page, on_most

LEAST_PAGES = 5  # fewer can't show what is furniture
LEAST_MENU = 3  # links in a row
INDEX_SHARE = 0.8  # a page with more of its text in links is indexed by the rest alone
YEAR = re.compile(r"(?:19|20)\d\d\b")

Texts = dict[str, Sequence[TextLine]]  # path -> the lines that the page has left


def link_share(lines: Sequence[TextLine]) -> float:
    """How much of the text is links to the site's pages."""
    linked = sum([len(line.text) for line in lines if line.links])
    return linked / sum([len(line.text) for line in lines]) if linked else 0


def is_dated(text: str) -> bool:
    """Is it a few words and a date, such as "Posted on 2024-05-03"?"""
    return len(text) < 80 and bool(YEAR.search(text)) and letters(text) > 0


def repeated(pages: Texts) -> set[str]:
    """The lines that most pages have, but for a date. One that recurs in a page is its text."""
    counted = (
        Counter([line.text for line in lines if not line.is_code]) for lines in pages.values()
    )
    texts = [text for counts in counted for text, count in counts.items() if count <= 2]
    undated = {text: re.sub(r"\d+", "0", text) for text in set(texts) if is_dated(text)}
    common = on_most(map(undated.get, texts, texts), len(pages), LEAST_PAGES)
    return common | {text for text, form in undated.items() if form in common}


def loose_rows(lines: Sequence[TextLine], furniture: set[str], titles: set[str]) -> set[int]:
    """The lines that may be no part of the text. A common heading is part of it if text follows."""
    found, next_is_furniture = set(), True
    for line in reversed(lines):
        if line.place:
            is_loose = line.text in furniture and (next_is_furniture or line.level == 1)
        else:
            is_loose = bool(line.links) or line.text in furniture or line.text in titles
        if is_loose and not line.is_code:
            found.add(line.row)
        next_is_furniture = is_loose and line.text in furniture
    return found


def without_furniture(texts: Texts, titles: Titles) -> Texts:
    """Drop what most pages repeat, with the links and titles next to it, as in a Prev/Next bar."""
    furniture, names = repeated(texts), {title.text for title in titles.values()}
    links = Counter(line.text for lines in texts.values() for line in lines if line.links)

    def is_in_menu(path: str, line: TextLine) -> bool:
        """Is it a link to a heading, to a title, or one that many pages have?"""
        is_common = links[line.text] >= LEAST_PAGES
        return line.links == (path,) or is_common or bool(named_page(path, line, titles))

    def own_lines(path: str, lines: Sequence[TextLine]) -> list[TextLine]:
        if link_share(lines) > INDEX_SHARE:
            lines = [line for line in lines if 0 < line.level < TERM or not line.links]
        loose, kept = loose_rows(lines, furniture, names), []
        for is_loose, group in groupby(
            [(line.row in loose, line) for line in lines], itemgetter(0)
        ):
            run = [line for _, line in group]
            if is_loose and any(line.text in furniture for line in run):
                continue
            in_menu = sum(is_in_menu(path, line) for line in run) if is_loose else 0
            if in_menu < max(LEAST_MENU, len(run) / 2):
                kept += run
        return kept

    return {path: own_lines(path, lines) for path, lines in texts.items()}
