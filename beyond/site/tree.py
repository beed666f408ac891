"""HTML as its text, and the stretch of that text which each element covers.

It forgives what browsers forgive: tags left open, never opened, or closed in the wrong order. Left
out: the standard's rules that move misplaced elements, which change no word of a page. Python's
html.parser only finds the tags, and that alone takes it longer than all of this takes.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import lru_cache
from html import unescape
from operator import attrgetter

BREAK = "\0"  # stands in the text wherever a line ends
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
VOID = set("area base br col embed hr img input link meta source track wbr".split())
RAW = "script style title textarea noscript iframe noembed noframes".split()  # they hold no tags
BLOCKS = {*HEADINGS} | set(
    "address article aside blockquote center dd details dialog div dl dt fieldset figcaption figure"
    " footer form header hgroup hr legend li main menu nav ol p pre search section summary table"
    " ul".split()
)
TABLE_PARTS = set("caption tbody td tfoot th thead tr".split())
LINE_ENDING = BLOCKS | TABLE_PARTS | {"br", "button", "label"}

# A tag ends an open element only if none of these has been opened inside that element.
CELLS = ("table", "td", "th", "caption", "template", "object", "button")
ROW_ENDS = [(name, ("table",)) for name in ("td", "th", "caption")]
# start tag -> [(an element that it ends, unless one of these is open inside it)]
ENDS: dict[str, list[tuple[str, Collection[str]]]] = {
    **{name: [("p", CELLS), ("svg", ["foreignobject"])] for name in BLOCKS},
    **dict.fromkeys(["td", "th"], [*ROW_ENDS]),
    "tr": [*ROW_ENDS, ("tr", ["table"])],
    **dict.fromkeys(["rp", "rt"], [("rp", ["ruby"]), ("rt", ["ruby"])]),
    "a": [("a", LINE_ENDING)],
}
ENDS["li"] += [("li", ["ul", "ol", "menu", *CELLS])]
ENDS["dt"] = ENDS["dd"] = ENDS["dd"] + [(name, ["dl", *CELLS]) for name in ("dt", "dd")]
ENDS["tbody"] = ENDS["tfoot"] = ENDS["tr"] + [(name, ["table"]) for name in ("thead", "tbody")]
ENDS["thead"] = ENDS["tbody"]

# As in a browser, a tag, quotation or comment that never ends takes the rest of the page with it.
VALUE = r"""(?:"[^"]*"?|'[^']*'?|[^\s>]*)"""
REST_OF_TAG = rf"[^>=]*(?:=\s*{VALUE}[^>=]*)*>?"
WHOLE_RAW = "|".join(rf"{name}(?=[\s>])(?![^<>]*/>).*?(?:</{name}[^>]*>?|\Z)" for name in RAW)
MARKUP = re.compile(
    rf"(<(?:/[^>]*>?|(?=[stniSTNI])(?i:{WHOLE_RAW})|[a-zA-Z]{REST_OF_TAG}"
    r"|!--(?:-?>|.*?(?:--!?>|\Z))|[!?][^>]*>?))",
    re.DOTALL,
)
TAG = re.compile(rf"<(/?)([a-zA-Z][^\s/>]*)({REST_OF_TAG})")
ATTRIBUTE = re.compile(rf"([^\s/>=]+)(?:\s*=\s*({VALUE}))?")


@dataclass(eq=False)
class Tag:
    """A tag as it is written. Those that are written alike are one object."""

    name: str  # "" for a comment
    attributes: dict[str, str]
    is_end: bool = False
    is_empty: bool = False  # no end tag will follow
    raw: str = ""  # all that is in a script, a style sheet or a title

    def get(self, name: str) -> str:
        """An attribute's value, or "" without it."""
        return self.attributes.get(name, "")


@lru_cache(maxsize=4096)
def read_tag(markup: str) -> Tag:
    """The tag that this is, or that it starts with."""
    if not (match := TAG.match(markup)):
        return Tag("", {}, is_empty=True)
    slash, name, rest = match[1], match[2].lower(), match[3]
    attributes: dict[str, str] = {}
    for key, value in ATTRIBUTE.findall(rest):
        unquoted = value[1:-1] if value.startswith(("'", '"')) else value
        attributes.setdefault(key.lower(), unescape(unquoted))
    closes_itself = rest.endswith(('"/>', "'/>", " />")) or rest == "/>"
    is_empty = name in VOID or name in RAW or (closes_itself and name not in BLOCKS)
    return Tag(name, attributes, bool(slash), is_empty, markup[match.end() :].rpartition("</")[0])


class Element:
    """A tag, and the parts of the tree from `start` up to `end`."""

    __slots__ = ("tag", "start", "end", "written_end")  # a large site has millions

    def __init__(self, tag: Tag, start: int) -> None:
        self.tag, self.start, self.end = tag, start, start + 1
        self.written_end = 0  # where its own end tag stands, which may be after it has been closed

    def span(self) -> range:
        """The parts that it covers, up to its own end tag if that came too early to close it."""
        return range(self.start, min(self.end, self.written_end or self.end))

    def holds(self, other: Element) -> bool:
        """Is the other element this one, or inside it?"""
        return self.start <= other.start < self.end


class Nesting:
    """Works out where each element ends, as the tags come one by one."""

    def __init__(self) -> None:
        self.stack: list[Element] = []  # the open elements, the innermost last
        self.open: dict[str, list[Element]] = defaultdict(list)  # the same, by name
        self.unpaired: dict[str, list[Element]] = defaultdict(list)  # no end tag has come for these

    def start(self, element: Element) -> None:
        """Take a start tag."""
        name = element.tag.name
        for ended, shields in ENDS.get(name, ()):
            if self.open[ended]:
                self.close(ended, shields, element.start)
        if not element.tag.is_empty:
            self.stack.append(element)
            self.open[name].append(element)
            self.unpaired[name].append(element)

    def end(self, name: str, at: int) -> None:
        """Take an end tag."""
        if unpaired := self.unpaired[name]:
            unpaired.pop().written_end = at
        if name in ("body", "html"):  # a browser puts what follows into the body
            return
        if self.stack and self.stack[-1].tag.name == name:  # as nearly always
            self.stack.pop().end = at
            self.open[name].pop()
        elif name in HEADINGS:
            for heading in HEADINGS:
                self.close(heading, CELLS, at)
        elif name in TABLE_PARTS or name == "table":
            self.close(name, ["table"], at)
        elif name in BLOCKS or name in ("template", "button", "svg"):
            self.close(name, CELLS[:-1], at)
        else:
            self.close(name, BLOCKS | TABLE_PARTS, at)

    def close(self, name: str, shields: Collection[str], at: int) -> None:
        """End the innermost element of this name and all inside it, unless a shield is inside."""
        if not self.open[name]:
            return
        start = self.open[name][-1].start
        if not any(self.open[other] and self.open[other][-1].start > start for other in shields):
            self.close_from(start, at)

    def close_from(self, start: int, at: int) -> None:
        """End every element that was opened here or later."""
        while self.stack and self.stack[-1].start >= start:
            element = self.stack.pop()
            element.end = at
            self.open[element.tag.name].pop()


class Tree:
    """A page's text in `parts`, where each tag is "" or BREAK, and its elements in their order."""

    def __init__(self, html: str) -> None:
        self.parts = parts = MARKUP.split(html.replace(BREAK, ""))  # text, tag, text, tag, ...
        self.elements: list[Element] = []
        self.by_name: dict[str, list[Element]] = defaultdict(list)  # filled when first needed
        nesting = Nesting()
        for at, tag in zip(range(1, len(parts), 2), map(read_tag, parts[1::2])):
            parts[at] = BREAK if tag.name in LINE_ENDING else ""
            if tag.is_end:
                nesting.end(tag.name, at)
            else:
                self.elements.append(element := Element(tag, at))
                nesting.start(element)
        nesting.close_from(0, len(parts))
        parts[::2] = [unescape(text) if "&" in text else text for text in parts[::2]]

    def find(self, *names: str) -> list[Element]:
        """The elements with one of these names."""
        if not self.by_name:
            for element in self.elements:
                self.by_name[element.tag.name].append(element)
        found = [element for name in names for element in self.by_name.get(name, ())]
        return sorted(found, key=attrgetter("start"))

    def text(self, element: Element) -> str:
        """All the text inside, on one line."""
        return one_line("".join(self.parts[element.start : element.end]).replace(BREAK, " "))

    def blank(self, spans: Iterable[range]) -> bytearray:
        """Take the text out of these stretches. Gives a byte for each part: 1 if it is in one."""
        gone, done = bytearray(len(self.parts)), 0
        for span in sorted(spans, key=lambda span: span.start):
            start, done = max(span.start, done), max(span.stop, done)
            self.parts[start:done] = [""] * (done - start)
            gone[start:done] = b"\1" * (done - start)
        return gone

    def remove(self, spans: Collection[range]) -> None:
        """Take out the text of these stretches, and the elements that start in them."""
        if spans:
            gone = self.blank(spans)
            self.elements = [element for element in self.elements if not gone[element.start]]
            self.by_name.clear()


def outermost(elements: list[Element]) -> list[Element]:
    """Those that are in none of the others."""
    found = elements[:1]
    for element in elements:
        if not found[-1].holds(element):
            found.append(element)
    return found


def innermost(elements: list[Element]) -> list[Element]:
    """Those that hold none of the others."""
    return [a for a, b in zip(elements, elements[1:]) if not a.holds(b)] + elements[-1:]


def inside_any(outer: list[Element]) -> Callable[[Element], bool]:
    """A test of whether an element is in one of these."""
    starts, ends = [-1], [-1]
    for element in outer:
        starts.append(element.start)
        ends.append(max(ends[-1], element.end))
    return lambda element: element.start < ends[bisect_right(starts, element.start) - 1]


def one_line(text: str) -> str:
    """The text with single spaces between its words."""
    return " ".join(text.split())
