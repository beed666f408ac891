"""What is indexed of a built page: its content, cut at the places that a link can lead to."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ..text.page import Page
from .lines import TextLine
from .places import TERM, Destination


class Section(NamedTuple):
    """The text from one place to the next."""

    heading: str  # or the term that is defined here; "" at the top of the page
    anchor: str
    lines: list[str]  # the heading's own among them
    name: str = ""  # what ranks as a heading: its text, or a definition's bare name
    defines: Sequence[str] = ()  # such as str.split


class Article(NamedTuple):
    """A built page, without the site around it."""

    url: str  # from the site's root
    steps: Sequence[str]  # its folders, and last its name
    title: str
    tags: Sequence[str]
    sections: list[Section]

    def page(self) -> Page:
        """As the best ranking sees it."""
        return Page(
            self.title,
            "\n".join(line for section in self.sections for line in section.lines),
            names=self.steps[-1:],
            headings=[section.name for section in self.sections if section.name],
            tags=self.tags,
            folders=self.steps[:-1],
        )


def sections_of(lines: Sequence[TextLine]) -> list[Section]:
    """The lines cut at each place. When a definition ends, the place around it goes on."""
    found = [Section("", "", [])]
    around = [("", Destination(0, ""))]  # the headings and places that are open, the innermost last
    for line in lines:
        depth = len(around)
        while 0 < around[-1][1].until <= line.row:
            around.pop()
        heading, outer = around[-1]
        if line.place:
            place = line.place._replace(anchor=line.place.anchor or outer.anchor)
            around.append((line.text, place._replace(until=place.until or outer.until)))
            name = line.text if place.level < TERM else max(place.defines, key=len, default="")
            found.append(Section(line.text, place.anchor, [], name, place.defines))
        elif len(around) < depth:
            found.append(Section(heading, outer.anchor, []))
        found[-1].lines.append(line.text)
    return found
