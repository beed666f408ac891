"""Narrow a page to the text that a reader came for, as far as the page alone can tell."""

from __future__ import annotations

import re
from functools import lru_cache

from .tree import BREAK, HEADINGS, Element, Tag, Tree, innermost, inside_any

# The site's furniture, controls, drawings, ruby readings and a formula's source
SKIPPED_TAGS = set(
    "annotation annotation-xml datalist dialog footer nav rp rt search select svg template".split()
)
SKIPPED_ROLES = set("banner complementary contentinfo dialog navigation search".split())
UNSEEN_CLASSES = {"sr-only", "visually-hidden"}
NUMBERS_CLASS = re.compile(r"(?i)\b(ln|lnt|gutter)\b|line-?n(o|um)")


@lru_cache(maxsize=4096)
def is_skipped(tag: Tag) -> bool:
    return tag.name in SKIPPED_TAGS or tag.get("role") in SKIPPED_ROLES


@lru_cache(maxsize=4096)
def may_be_ornament(tag: Tag) -> bool:
    """A quick test, which most tags fail. `is_ornament` decides."""
    return bool(
        tag.name == "button"
        or tag.get("aria-hidden") == "true"
        or tag.get("href").startswith("#")
        or not UNSEEN_CLASSES.isdisjoint(tag.get("class").split())
    )


def is_ornament(element: Element, tree: Tree, in_heading: bool) -> bool:
    """Is it an icon, a button such as Copy, or the ¶ beside a heading?"""
    tag = element.tag
    if not UNSEEN_CLASSES.isdisjoint(tag.get("class").split()):
        return True
    if tag.get("aria-hidden") == "true":  # on a panel, that only says that it is closed
        return tag.get("role") not in ("tabpanel", "region")
    text = tree.text(element) if element.end - element.start < 12 else "too long for an ornament"
    if tag.name != "button":
        return bool(re.fullmatch(r"\W\W?", text))
    # An accordion's question is a button too.
    return text.startswith("Copy") if in_heading else "aria-expanded" not in tag.attributes


@lru_cache(maxsize=4096)
def may_be_numbers(tag: Tag) -> bool:
    return bool(NUMBERS_CLASS.search(tag.get("class")))


def line_numbers(tree: Tree) -> list[Element]:
    """Highlighters give such a class to the code around them too, so only digits count."""
    named = [element for element in tree.elements if may_be_numbers(element.tag)]
    return [e for e in innermost(named) if tree.text(e).replace(" ", "").isdigit()]


def describe_images(tree: Tree) -> None:
    """Put each image's description in its place. In a heading it is an icon's or a logo's."""
    in_heading = inside_any(tree.find(*HEADINGS))
    for image in tree.find("img"):
        if image.tag.get("alt") and not in_heading(image):
            tree.parts[image.start] = f" {image.tag.get('alt')} "


def size(tree: Tree, span: range) -> int:
    """About how much text stands in these parts."""
    return len("".join("".join(tree.parts[span.start : span.stop]).replace(BREAK, "").split()))


def main_span(tree: Tree) -> range | None:
    """<main>, or else an only <article> that holds a title or most of the text."""
    mains = tree.find("main") or [
        e for e in tree.elements if e.tag.attributes.get("role") == "main"
    ]
    if mains:
        span = range(mains[0].start, max(main.end for main in mains))
        if size(tree, span):
            return span
    if len(articles := tree.find("article")) == 1:
        has_title = any(map(articles[0].holds, tree.find("h1")))
        if has_title or 2 * size(tree, articles[0].span()) >= size(tree, range(len(tree.parts))):
            return articles[0].span()
    return None


def narrow(tree: Tree) -> None:
    """Take out all but the content."""
    skipped = [element for element in tree.elements if is_skipped(element.tag)]
    mains = tree.find("main")[:1]  # a menu that is never closed must not take the page with it
    tree.remove(
        [range(e.start + 1, next((m.start for m in mains if e.holds(m)), e.end)) for e in skipped]
    )
    in_heading = inside_any(tree.find(*HEADINGS, "dt"))
    suspects = [element for element in tree.elements if may_be_ornament(element.tag)]
    ornaments = [e for e in suspects if is_ornament(e, tree, in_heading(e))]
    tree.blank([element.span() for element in ornaments + line_numbers(tree)])

    main, articles = main_span(tree), tree.find("article")
    in_article = inside_any(articles)
    if main is None:  # a header in a <section> is the text's, and not the site's
        in_section = inside_any(tree.find("section"))
        beside = [element for element in tree.find("header", "aside") if not in_section(element)]
    else:  # an <aside> in the text is a note, but one outside it is a side bar
        tree.remove([range(main.start), range(main.stop, len(tree.parts))])
        title = next((h1.start for h1 in tree.find("h1")), 0)
        beside = [aside for aside in tree.find("aside") if articles or aside.end < title]
    tree.remove([range(e.start + 1, e.end) for e in beside if not in_article(e)])
