"""Read one built page by itself: what its head says of it, and the lines of its content."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from html import unescape
from typing import NamedTuple

from . import hidden, shown
from .hidden import Selector
from .lines import Resolver, TextLine, lines_of, pictures
from .tree import Tree, one_line


class Scan(NamedTuple):
    """A page as it stands, before it is compared with the site's other pages."""

    lang: str = ""
    tab: str = ""  # the title that a browser's tab would show
    description: str = ""
    tags: Sequence[str] = ()
    canonical: str = ""
    lines: Sequence[TextLine] = ()
    pictures: frozenset[str] = frozenset()
    refusal: str = ""  # why it is not to be indexed at all
    has_locked_text: bool = False
    selectors_met: Sequence[str] = ()


class Head:
    """The tags that describe a page."""

    def __init__(self, tree: Tree) -> None:
        self.tags = [e.tag for e in tree.find("html", "meta", "link", "style", "title")]

    def meta(self, *names: str) -> list[str]:
        """The content of each <meta> that has one of these names."""
        return [
            one_line(tag.get("content"))
            for tag in self.tags
            if (tag.get("name") or tag.get("property") or tag.get("http-equiv")).lower() in names
        ]

    def links(self, relation: str) -> list[str]:
        """The address of each <link> of this kind."""
        return [tag.get("href") for tag in self.tags if relation in tag.get("rel").lower().split()]

    def raw(self, name: str) -> list[str]:
        """What each <title> or <style> holds."""
        return [tag.raw for tag in self.tags if tag.name == name]

    def lang(self) -> str:
        langs = [tag.get("lang") or tag.get("xml:lang") for tag in self.tags if tag.name == "html"]
        return first(langs).strip().lower().replace("_", "-")

    def tab(self) -> str:
        """og:title is the cleaner, but some themes give it the site's name alone."""
        offered = [
            text for text in self.meta("og:title")[:1] if text not in self.meta("og:site_name")
        ]
        return first([*offered, one_line(unescape("".join(self.raw("title")[:1])))])

    def keywords(self) -> list[str]:
        tags = ",".join(self.meta("article:tag", "keywords")).split(",")
        return list(dict.fromkeys(filter(None, map(str.strip, tags))))

    def refusal(self) -> str:
        """Why the page is not to be indexed, if it says so, or only sends its visitor on."""
        rules = re.findall(r"[\w:-]+", " ".join(self.meta("robots")).lower().replace(": ", ":"))
        if any(re.search(r"[;,]\s*\S", refresh) for refresh in self.meta("refresh")):
            return "redirects"
        return "marked noindex" if "noindex" in rules or "none" in rules else ""


def first(texts: Sequence[str]) -> str:
    """The first that is not empty."""
    return next(filter(None, texts), "")


def scan(
    html: str,
    resolve: Resolver,
    style_sheet: Callable[[str], str],
    selectors: Sequence[Selector] = (),
) -> Scan:
    """`resolve` tells which page a link leads to, and `style_sheet` reads one at its address."""
    tree = Tree(html)
    head, excluded = Head(tree), hidden.excluded(tree, selectors)
    met = [each.written for each in selectors if any(each.matches(e.tag) for e in excluded)]
    if any(element.tag.name in ("html", "body") for element in excluded):
        return Scan(refusal="excluded by a mark or a selector", selectors_met=met)
    if refusal := head.refusal():
        return Scan(refusal=refusal, selectors_met=met)

    shown.describe_images(tree)
    mains = tree.find("main")[:1]
    if is_locked := hidden.asks_for_password(tree):
        css = [*head.raw("style"), *map(style_sheet, head.links("stylesheet"))]
        unseen = hidden.locked(tree, "\n".join(css))
    else:
        unseen = hidden.unseen(tree, "\n".join(head.raw("style")))
    secrets = hidden.withhold(tree, excluded)
    has_locked_text = bool(hidden.withhold(tree, unseen)) and is_locked
    if any(element.holds(main) for element in excluded for main in mains):
        return Scan(refusal="excluded by a mark or a selector", selectors_met=met)

    head = Head(tree) if excluded else head  # a mark may stand on a <meta> too
    description = first(head.meta("description"))[:1000]
    if has_locked_text or any(len(text) > 3 and text[:20] in description for text in secrets):
        description = ""  # generators make it from the text
    shown.narrow(tree)
    return Scan(
        lang=head.lang(),
        tab=head.tab(),
        description=description,
        tags=head.keywords(),
        canonical=first(head.links("canonical")),
        pictures=pictures(tree),
        lines=lines_of(tree, resolve),
        has_locked_text=has_locked_text,
        selectors_met=met,
    )
