"""A summary belongs to the page that it sums up, and a page of little else is a list.

A line counts as a summary only while its source is still to be indexed, so no text is lost.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from .furniture import LEAST_PAGES, Texts, link_share, repeated
from .lines import ENDS_SENTENCE, TextLine, letters
from .reader import Scan
from .titles import Titles, named_page

OPENING = 30  # characters by which a summary is known, since its end may be cut off
LONGEST_SUMMARY = 600  # characters of a card that are not in the page that it stands for
LONG_LINE = 80  # letters: a line that says this much is prose, even without a full stop


def is_prose(line: TextLine) -> bool:
    """Is it a sentence, a long line or code, rather than a label?"""
    is_sentence = bool(ENDS_SENTENCE.search(line.text[-5:])) and not line.level
    return is_sentence or line.is_code or letters(line.text) >= LONG_LINE


class ListFinder:
    """Takes the lists out of `texts`, and the summaries out of the pages that stay."""

    def __init__(self, texts: Texts, titles: Titles, scans: Mapping[str, Scan]) -> None:
        self.texts, self.titles, self.scans = dict(texts), titles, scans
        self.openings: dict[str, set[str]] = {}

    def keep(self, path: str, lines: Sequence[TextLine]) -> None:
        """Leave a page only these lines."""
        if len(lines) < len(self.texts[path]):
            self.texts[path] = lines
            self.openings.pop(path, None)

    def is_from(self, line: TextLine, page: str) -> bool:
        """Does a page that is still to be indexed have this line?"""
        if page not in self.texts:
            return False
        if page not in self.openings:
            texts = [self.scans[page].description, *(own.text for own in self.texts[page])]
            self.openings[page] = {text[:OPENING] for text in texts}
        return line.text[:OPENING] in self.openings[page]

    def without_cards(self, path: str) -> list[TextLine]:
        """A page's lines, less each <article> that only stands for another page."""
        kept = []
        for card, group in groupby(self.texts[path], lambda line: line.card):
            lines = list(group)
            heading = next((line for line in lines if line.level), None) if card else None
            if heading and heading.text != self.titles[path].text:
                if page := named_page(path, heading, self.titles):
                    own = sum(len(line.text) for line in lines if not self.is_from(line, page))
                    if page in self.texts and own <= LONGEST_SUMMARY:
                        continue
            kept += lines
        return kept

    def summaries(self, path: str) -> Iterator[tuple[TextLine, TextLine]]:
        """(link, line) for each line that follows a link to a page's title, and is from there."""
        link, page = TextLine(0, ""), ""
        for line in self.texts[path]:
            if line.row == self.titles[path].row:
                page = ""  # what follows the title is not about a link above it
            elif line.links:
                if named := named_page(path, line, self.titles):
                    link, page = line, named
            elif page and self.is_from(line, page):
                yield link, line

    def is_list(self, path: str, lines: list[TextLine], had_cards: bool, has_picture: bool) -> bool:
        """Is it mostly links and summaries, with no prose or picture of its own?

        `lines` are those that are neither its title nor common on the site.
        """
        links = [line for line in lines if line.links and line.links != (path,)]
        if not links and not had_cards:
            return False
        summaries = list(self.summaries(path))
        borrowed = {line.row for _, line in summaries}
        own = [line for line in lines if not line.links and line.row not in borrowed]
        is_book_index = sum(bool(link.place) for link in links) > max(100, len(own))
        if any(map(is_prose, own)) and not is_book_index:
            return False
        own_letters = sum(letters(line.text) for line in own)
        if had_cards:
            return own_letters < LONG_LINE
        quoted = {link for link, line in summaries if is_prose(line)}
        if len(quoted) == 1 and not any(link.level for link in quoted):
            return False  # it may be a short post, under a link to the list that quotes it
        if has_picture and len(quoted) < 2:
            return False
        is_one_title = bool(named_page(path, links[0], self.titles))
        said = sum(letters(line.text) for line in lines if line.links or line.row in borrowed)
        return said >= own_letters and (is_one_title or sum(len(link.links) for link in links) > 1)

    def without_lists(self) -> Texts:
        """The likeliest lists go first, so that of two pages that quote each other, one stays."""
        sizes = {path: len(lines) for path, lines in self.texts.items()}
        order = sorted(self.texts, key=lambda path: -link_share(self.texts[path]))
        for path in order:
            self.keep(path, self.without_cards(path))
        furniture = repeated(self.texts)
        uses = Counter(t for lines in self.texts.values() for t in {line.text for line in lines})
        pictures = Counter(source for path in order for source in self.scans[path].pictures)
        for path in order:
            title_row = self.titles[path].row
            lines = [
                line
                for line in self.texts[path]
                if line.row != title_row
                and line.text not in furniture
                and (line.links or uses[line.text] < LEAST_PAGES)
            ]
            has_picture = any(pictures[each] < LEAST_PAGES for each in self.scans[path].pictures)
            if self.is_list(path, lines, len(self.texts[path]) < sizes[path], has_picture):
                del self.texts[path]
        for path in filter(self.texts.get, order):
            rows = {
                line.row for link, line in self.summaries(path) if link.level and is_prose(line)
            }
            self.keep(path, [line for line in self.texts[path] if line.row not in rows])
        return self.texts
