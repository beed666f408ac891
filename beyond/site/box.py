"""The two files that a reader meets: ui.js, which is the search box, and the search page.

browser/box/ui.js opens with the way through the box's modules.
"""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from html import escape
from html.parser import HTMLParser
from pathlib import Path
from string import Template
from urllib.parse import unquote

SOURCES = Path(__file__).parent / "browser" / "box"
SAMPLE = 12  # about how many pages are asked for the site's name
SEPARATOR = re.compile(r" [-|–—·•:] ")  # as in "A post | My blog"
# Lines that are imports or comments. Every page of a site loads this script.
UNSHIPPED = re.compile(r"(?m)^ *(import [^;]*;|//.*|/\*\*(?:[^*]|\*(?!/))*\*/)\n")


def source(name: str) -> str:
    """One of the box's own files."""
    return (SOURCES / name).read_text("utf-8")


def script() -> str:
    """The modules end to end, with the style: one download, so no part can be lost or stale."""
    parts = sorted(path.name for path in SOURCES.glob("*.js") if path.name != "ui.js")
    modules = "\n".join(source(name) for name in [*parts, "ui.js"])  # which alone acts at once
    return UNSHIPPED.sub("", modules).replace('"the text of ui.css"', json.dumps(source("ui.css")))


class Names(HTMLParser):
    """What a page calls itself, and its site."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.title = self.site = ""
        self.feed(html.partition("<body")[0])

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if ("property", "og:site_name") in attrs:
            self.site = dict(attrs).get("content") or ""

    def handle_data(self, data: str) -> None:
        if self.lasttag == "title" and not self.title:
            self.title = " ".join(data.split())


def page_at(site: Path, address: str) -> str:
    """The HTML that a static host serves at an address, relative to the site."""
    path = site / unquote(address, errors="surrogateescape")
    return (path / "index.html" if path.is_dir() else path).read_text("utf-8", "replace")


def site_name(home: Names, others: Sequence[Names]) -> str:
    """The name that the pages declare, or that most titles share, or the home page's title."""
    for page in [home, *others]:
        if page.site:
            return page.site
    parts = Counter(part for page in others for part in SEPARATOR.split(page.title)[::-1] if part)
    for part, count in parts.most_common(1):
        if count > max(1, len(others) / 2):
            return part
    return home.title or "Home"


def search_page(site: Path, addresses: Mapping[str, Sequence[str]], home_is_public: bool) -> str:
    """index.html, with the site's name, the way back to it, and its languages."""
    most = max(addresses.values(), key=len)
    home = "" if (site / "index.html").is_file() else min(most, key=len)
    sample = [page_at(site, address) for address in most[:: max(1, len(most) // SAMPLE)]]
    home_page = page_at(site, home) if home or home_is_public else ""
    name = site_name(Names(home_page), [Names(html) for html in sample])
    return Template(source("index.html")).substitute(
        name=escape(name),
        home=escape(f"../{home}"),
        languages=escape(" ".join(lang for lang in addresses if lang)),
        alone="" if any("bm25lab/ui.js" in html for html in sample) else "data-alone",
    )


def files(
    site: Path, addresses: Mapping[str, Sequence[str]], home_is_public: bool
) -> dict[str, bytes]:
    """The box's files, for a site whose indexed pages are at {language: addresses}.

    The home page's title is used only if it is public, and not excluded or protected.
    """
    return {
        "ui.js": script().encode(),
        "index.html": search_page(site, addresses, home_is_public).encode(),
    }
