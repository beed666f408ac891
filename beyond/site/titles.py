"""Each page's own title, where the tab or the first heading may show the site's name."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from .lines import TextLine
from .places import TERM
from .reader import Scan

SEPARATOR = re.compile(r"( [-|–—·•:»]+ |: )")  # as in "A post | My blog"


class PageTitle(NamedTuple):
    text: str
    row: int = -1  # of the heading that says it, which is then no part of the text


Titles = dict[str, PageTitle]  # by path


def on_most(texts: Iterable[str], pages: int, least: int = 3) -> set[str]:
    """The texts that come more than half as often as there are pages."""
    return {text for text, count in Counter(texts).items() if count >= least and 2 * count > pages}


def without_site_name(tabs: list[str]) -> list[str]:
    """Take off the longest ending, or else beginning, that most tabs share."""
    cut = [SEPARATOR.split(tab[:300]) for tab in tabs]
    endings = ("".join(parts[n:]) for parts in cut for n in range(1, len(parts), 2))
    if shared := on_most(endings, len(tabs), least=2):
        return [tab.removesuffix(max(shared, key=len)) for tab in tabs]
    if shared := on_most(("".join(parts[:2]) for parts in cut if parts[1:]), len(tabs)):
        return [tab.removeprefix(min(shared)) for tab in tabs]
    return tabs


def title_of(path: str, scan: Scan, tab: str, shared: set[str]) -> PageTitle:
    """A heading that the tab agrees with; or the only <h1>; or the tab; or the first heading."""
    headings = [line for line in scan.lines if 0 < line.level < TERM]
    unlinked = [heading for heading in headings if set(heading.links) <= {path}]
    own = [heading for heading in unlinked if heading.text not in shared]
    h1s = [heading for heading in own if heading.level == 1]
    found = [h1 for h1 in h1s if tab.startswith(h1.text)] or [h1 for h1 in h1s if h1.text in tab]
    if not found and len(h1s) == 1:
        found = h1s
    if not found and tab and tab not in shared:
        found = [heading for heading in own[:2] if heading.text == tab]
        if not found:
            return PageTitle(tab)
    for heading in found or h1s or own or [h for h in unlinked[:1] if h.level == 1]:
        return PageTitle(heading.text, heading.row)
    return PageTitle(tab)


def titles_of(scans: Mapping[str, Scan]) -> Titles:
    """The title of each of one language's pages."""
    tabs = without_site_name([scan.tab for scan in scans.values()])
    names = (
        text
        for scan, tab in zip(scans.values(), tabs)
        for text in {tab, *(line.text for line in scan.lines if 0 < line.level < TERM)}
    )
    shared = on_most(names, len(scans))
    pages = zip(scans.items(), tabs)
    return {path: title_of(path, scan, tab, shared) for (path, scan), tab in pages}


def named_page(path: str, line: TextLine, titles: Titles) -> str:
    """The other page that a line of this one links to by that page's title, or ""."""
    for link in line.links[:3]:
        title = titles[link].text if link in titles else ""
        if link != path and title and (title in line.text or line.text.rstrip(".…") in title):
            return link
    return ""
