"""Take out of a page what must not be published: what its owner marks, and what no reader sees."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from .tree import Element, Tag, Tree

MARKS = ("data-bm25lab-ignore", "data-pagefind-ignore")
# A browser opens these again in every later block, until their end tag comes.
FORMATTING = set("b big code em font i nobr s small strike strong tt u".split())
HIDING_STYLE = re.compile(r"(?i)display\s*:\s*none|visibility\s*:\s*hidden")
HIDING_CLASSES = {"hidden", "d-none", "is-hidden"}
SHOWN_ON_SOME_SCREENS = re.compile(r":(block|flex|grid|inline|table|contents)|\bd-\w\w+-(?!none)")
CONTROLS = {"a", "button", "input", "label", "option", "summary"}
POINTERS = ("aria-controls", "data-", "for", "on", "popovertarget", "value")  # to a target
SELECTOR = re.compile(r"([A-Za-z][\w-]*)?((?:[.#][\w-]+)*)")


class Selector(NamedTuple):
    """A tag, classes and an id, such as div.note. Each may be missing."""

    written: str
    name: str
    marks: frozenset[str]  # such as .note and #top

    def matches(self, tag: Tag) -> bool:
        return self.name in ("", tag.name) and self.marks <= marks_of(tag)


def selector(written: str) -> Selector | None:
    """The selector, if it is of the kind that we read."""
    if not written or not (match := SELECTOR.fullmatch(written)):
        return None
    marks = frozenset(re.findall(r"[.#][\w-]+", match[2]))
    return Selector(written, (match[1] or "").lower(), marks)


@lru_cache(maxsize=4096)
def marks_of(tag: Tag) -> set[str]:
    """Its classes and its id, as a selector writes them."""
    return {f"#{tag.get('id')}", *(f".{name}" for name in tag.get("class").split())}


@lru_cache(maxsize=4096)
def is_marked(tag: Tag) -> bool:
    return any(mark in tag.attributes for mark in MARKS)


@lru_cache(maxsize=4096)
def is_hidden(tag: Tag) -> bool:
    """Does the tag itself say that it is not shown?"""
    if HIDING_STYLE.search(tag.get("style")):
        return True
    if "hidden" in tag.attributes:
        return tag.get("hidden") != "until-found"
    classes = tag.get("class")
    return not (HIDING_CLASSES.isdisjoint(classes.split()) or SHOWN_ON_SOME_SCREENS.search(classes))


def widest_span(element: Element, tree: Tree) -> range:
    """Where a browser and the author would end an element differently, the later of the two."""
    if not element.written_end and element.tag.name in FORMATTING and not element.tag.is_empty:
        return range(element.start, len(tree.parts))
    return range(element.start, max(element.end, element.written_end))


def hiding_selectors(css: str) -> list[Selector]:
    """What a style sheet hides on every screen. Of `form + .text`, that is any .text."""
    found, depth, before = [], 0, ""
    parts = re.split(r"([{}])", re.sub(r"(?s)/\*.*?(?:\*/|\Z)", "", css))
    for text, brace in zip(parts[::2], parts[1::2]):
        if brace == "{":
            before = "" if depth else text.rpartition(";")[2]
            depth += 1
            continue
        depth = max(0, depth - 1)
        if HIDING_STYLE.search(text):
            found += [selector(re.split(r"[\s>+~]", one.strip())[-1]) for one in before.split(",")]
    return [each for each in found if each and each.marks]


def hidden_elements(tree: Tree, selectors: list[Selector]) -> list[Element]:
    """Those that are hidden by their own tag, or by one of these selectors."""
    found = [element for element in tree.elements if is_hidden(element.tag)]
    by_mark = defaultdict(list)
    for each in set(selectors):
        by_mark[min(each.marks)].append(each)
    for element in tree.elements if selectors else ():
        marks = by_mark.keys() & marks_of(element.tag)
        if any(each.matches(element.tag) for mark in marks for each in by_mark[mark]):
            found.append(element)
    return found


def opened_by_controls(tree: Tree) -> Callable[[Element], bool]:
    """A test of whether an element is a tab, or is named by a control, or follows a toggle."""
    named: set[str] = set()
    after_toggle = set()
    for control in (element for element in tree.elements if is_control(element.tag)):
        tag = control.tag
        targets = [value for key, value in tag.attributes.items() if key.startswith(POINTERS)]
        for target in [*targets, tag.get("href").partition("#")[2]]:
            named.update(re.findall(r"[\w-]+", target), target.split())
        if tag.name == "button" or "aria-expanded" in tag.attributes or "onclick" in tag.attributes:
            for at in range(control.end + 1, min(control.end + 8, len(tree.parts))):
                if tree.parts[at].strip("\0 \n\t"):  # a few tags may come between, but no text
                    break
                after_toggle.add(at)
    return lambda element: (
        element.tag.get("role") == "tabpanel"
        or element.tag.get("id") in named
        or element.start in after_toggle
    )


def is_control(tag: Tag) -> bool:
    is_named = tag.name in CONTROLS or tag.get("role") in ("button", "tab")
    return is_named or "onclick" in tag.attributes or "aria-controls" in tag.attributes


def unseen(tree: Tree, css: str) -> list[Element]:
    """The hidden elements that no control opens. A page that hides until it has loaded is seen.

    `css` is the page's own. A class or id that it names twice may be shown again, as a tab is.
    """
    uses = Counter(re.findall(r"[.#][\w-]+", css))
    selectors = [each for each in hiding_selectors(css) if any(uses[m] == 1 for m in each.marks)]
    if not (hidden := hidden_elements(tree, selectors)):
        return []
    is_opened = opened_by_controls(tree)
    mains = [main for main in tree.find("main")[:1] if not is_hidden(main.tag)]
    return [
        element
        for element in hidden
        if element.tag.name not in ("html", "body")
        and not is_opened(element)
        and not any(map(element.holds, mains))
    ]


def locked(tree: Tree, css: str) -> list[Element]:
    """The same beside a password field, where a button may want the password: only tabs open."""
    hidden = hidden_elements(tree, hiding_selectors(css))
    return [element for element in hidden if element.tag.get("role") != "tabpanel"]


def asks_for_password(tree: Tree) -> bool:
    return any(field.tag.get("type").lower() == "password" for field in tree.find("input"))


def excluded(tree: Tree, selectors: Sequence[Selector]) -> list[Element]:
    """The elements that the owner has marked, or has named on the command line."""
    found = [element for element in tree.elements if is_marked(element.tag)]
    return found + [e for each in selectors for e in tree.elements if each.matches(e.tag)]


def withhold(tree: Tree, elements: list[Element]) -> list[str]:
    """Remove the elements. Gives the texts that they held."""
    before = list(tree.parts) if elements else []
    tree.remove([widest_span(element, tree) for element in elements])
    return [
        old.strip() for old, new in zip(before[::2], tree.parts[::2]) if old.strip() and not new
    ]
