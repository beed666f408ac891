"""Find each page's content by what the whole site shows. It needs no list of themes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from .copies import canonical_copies, exact_copies, whole_site
from .furniture import Texts, without_furniture
from .lists import ListFinder
from .reader import Scan
from .titles import Titles, titles_of

LISTS = "lists of other pages"  # why some are left out
COPIES = "copies of other pages"


class Content(NamedTuple):
    """What one language's pages have to say."""

    texts: Texts
    titles: Titles
    left_out: dict[str, str]  # path -> why


def without(texts: Texts, paths: Iterable[str]) -> Texts:
    unwanted = set(paths)
    return {path: lines for path, lines in texts.items() if path not in unwanted}


def content_of(scans: Mapping[str, Scan]) -> Content:
    """Copies and lists go first: where they are many, a post's own text is on most pages."""
    texts = without({path: scan.lines for path, scan in scans.items()}, canonical_copies(scans))
    tabs = {path: scan.tab for path, scan in scans.items()}
    texts = without(texts, exact_copies(texts, tabs, scans))
    texts = without(texts, whole_site(texts))

    titles = titles_of({path: scans[path] for path in texts})
    articles = ListFinder(texts, titles, scans).without_lists()
    lists = texts.keys() - articles.keys()

    texts = without_furniture(articles, titles)
    names = {path: title.text for path, title in titles.items()}
    texts = without(texts, exact_copies(texts, names, scans))
    left_out = {path: LISTS if path in lists else COPIES for path in scans if path not in texts}
    return Content(texts, titles, left_out)
