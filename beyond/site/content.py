"""Find each page's content by what the whole site shows, in one language.

Copies are one page. A summary of another page belongs to that page, and a page of little but links
and summaries is a list. What most pages repeat is furniture. No theme's class names are needed.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import groupby
from operator import itemgetter

from .lines import ENDS_SENTENCE, Line, letters
from .paths import page_at
from .places import TERM
from .reader import Scan
from .titles import on_most, titles_of

LISTS = "lists of other pages"  # why some are left out
COPIES = "copies of other pages"
LEAST_PAGES = 5  # fewer can't show what is furniture
OPENING = 30  # characters by which a summary is known, since its end may be cut off
LONGEST_SUMMARY = 600  # characters of a card that are not in the page that it stands for
LONG_LINE = 80  # letters: a line that says this much is prose, even without a full stop
INDEX_SHARE = 0.8  # a page with more of its text in links is indexed by the rest alone
LEAST_MENU = 3  # links in a row
YEAR = re.compile(r"(?:19|20)\d\d\b")


def copies(keys: Mapping[str, Hashable], scans: Mapping[str, Scan]) -> dict[str, str]:
    """path -> the page with the same key that is kept: the canonical one, or the highest."""
    groups = defaultdict(list)
    for path, key in keys.items():
        groups[key].append(path)

    def preference(path: str) -> tuple[bool, bool, int, int]:
        canonical = scans[path].canonical
        is_named = bool(canonical) and page_at(canonical, path, scans) == path
        return not is_named, path == "index.html", path.count("/"), len(path)

    found: dict[str, str] = {}
    for group in groups.values():
        kept = min(group, key=preference) if group[1:] else group[0]
        found.update((path, kept) for path in group if path != kept)
    return found


def canonical_copies(scans: Mapping[str, Scan]) -> dict[str, str]:
    """Pages that name one address, and are alike: some themes name the home page on every page."""
    keys = {
        path: page_at(scan.canonical, path, scans) or scan.canonical if scan.canonical else path
        for path, scan in scans.items()
    }

    def are_alike(a: Scan, b: Scan) -> bool:
        texts = {line.text for line in b.lines}
        shared = sum(len(line.text) for line in a.lines if line.text in texts and not line.links)
        headings = [[line.text for line in scan.lines if line.level][:2] for scan in (a, b)]
        is_named_alike = a.tab == b.tab and headings[0] == headings[1] and any(headings)
        return is_named_alike or 10 * shared >= 8 * sum(len(line.text) for line in a.lines)

    found = copies(keys, scans).items()
    return {path: kept for path, kept in found if are_alike(scans[path], scans[kept])}


def is_prose(line: Line) -> bool:
    """Is it a sentence, a long line or code, rather than a label?"""
    is_sentence = bool(ENDS_SENTENCE.search(line.text[-5:])) and not line.level
    return is_sentence or line.is_code or letters(line.text) >= LONG_LINE


def is_dated(text: str) -> bool:
    """Is it a few words and a date, such as "Posted on 2024-05-03"?"""
    return len(text) < LONG_LINE and bool(YEAR.search(text)) and letters(text) > 0


def repeated(pages: Sequence[Sequence[Line]]) -> set[str]:
    """The lines that most pages have, but for a date. One that recurs in a page is its text."""
    counted = (Counter([line.text for line in lines if not line.is_code]) for lines in pages)
    texts = [text for counts in counted for text, count in counts.items() if count <= 2]
    undated = {text: re.sub(r"\d+", "0", text) for text in set(texts) if is_dated(text)}
    common = on_most(map(undated.get, texts, texts), len(pages), LEAST_PAGES)
    return common | {text for text, form in undated.items() if form in common}


def loose_rows(lines: Sequence[Line], furniture: set[str], titles: set[str]) -> set[int]:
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


class Sifter:
    """Leaves in `lines` each page that is to be indexed, and in `left_out` why the rest are not."""

    def __init__(self, scans: Mapping[str, Scan]) -> None:
        self.scans = scans
        self.left_out: dict[str, str] = {}
        self.lines = {path: scan.lines for path, scan in scans.items()}
        self.openings: dict[str, set[str]] = {}
        self.drop(canonical_copies(scans), COPIES)
        self.drop_copies({path: scan.tab for path, scan in scans.items()})
        self.drop_whole_site()
        self.titles = titles_of({path: scans[path] for path in self.lines})
        self.drop_lists()
        self.drop_furniture()
        self.drop_copies({path: title.text for path, title in self.titles.items()})

    def drop(self, paths: Iterable[str], reason: str) -> None:
        for path in paths:
            self.left_out[path] = reason
            del self.lines[path]

    def drop_copies(self, names: Mapping[str, str]) -> None:
        """Of pages with the same name, text and pictures, keep one."""
        keys: dict[str, Hashable] = {
            path: (names[path], self.scans[path].pictures, *[line.text for line in lines])
            for path, lines in self.lines.items()
        }
        self.drop(copies(keys, self.scans), COPIES)

    def drop_whole_site(self) -> None:
        """Drop a page that is all the others end to end, as for printing."""
        sizes = {path: len(lines) for path, lines in self.lines.items()}
        longest = max(sizes, key=lambda path: sizes[path])
        if len(sizes) >= LEAST_PAGES and 3 * sizes[longest] > sum(sizes.values()):
            others = {
                line.text for p, lines in self.lines.items() if p != longest for line in lines
            }
            texts = [line.text for line in self.lines[longest] if not line.links]
            own = sum(len(text) for text in texts if text not in others)
            if 50 * own < sum(map(len, texts)):
                self.drop([longest], COPIES)

    def named_page(self, path: str, line: Line) -> str:
        """The other page that a line links to by that page's title, or ""."""
        for link in line.links[:3]:
            title = self.titles[link].text if link in self.titles else ""
            if link != path and title and (title in line.text or line.text.rstrip(".…") in title):
                return link
        return ""

    def is_from(self, line: Line, page: str) -> bool:
        """Does a page that is still to be indexed have this line?"""
        if page not in self.lines:
            return False
        if page not in self.openings:
            texts = [self.scans[page].description, *(own.text for own in self.lines[page])]
            self.openings[page] = {text[:OPENING] for text in texts}
        return line.text[:OPENING] in self.openings[page]

    def without_cards(self, path: str) -> list[Line]:
        """A page's lines, less each <article> that only stands for another page."""
        kept = []
        for card, group in groupby(self.lines[path], lambda line: line.card):
            lines = list(group)
            heading = next((line for line in lines if line.level), None) if card else None
            if heading and heading.text != self.titles[path].text:
                if page := self.named_page(path, heading):
                    own = sum(len(line.text) for line in lines if not self.is_from(line, page))
                    if page in self.lines and own <= LONGEST_SUMMARY:
                        continue
            kept += lines
        return kept

    def is_list(self, path: str, lines: list[Line], cards: bool, shared: set[str]) -> bool:
        """Is it mostly links and summaries, without one sentence of its own?"""
        page, links, borrowed, own = "", 0, 0, 0
        quoted: set[str] = set()  # the pages whose prose follows a link to them
        under_heading = False
        is_index = sum(bool(line.links and line.place) for line in lines) > len(lines) / 2
        for line in lines:
            if line.row == self.titles[path].row:
                page = ""  # what follows the title is not about a link above it
            elif line.links == (path,):
                continue
            elif line.links:
                if named := self.named_page(path, line):
                    page, under_heading = named, under_heading or bool(line.level)
                links += len(line.links)
                borrowed += letters(line.text)
            elif self.is_from(line, page):
                borrowed += letters(line.text)
                if is_prose(line):
                    quoted.add(page)
            elif line.text not in shared:
                if is_prose(line) and not (is_index and line.place):
                    return False
                own += letters(line.text)
        if len(quoted) == 1 and not under_heading:
            return False  # it may be a short post, under a link to the list that quotes it
        if cards:
            return own < LONG_LINE
        return borrowed >= own and (links > 1 or bool(page))

    def drop_lists(self) -> None:
        """The likeliest lists go first, so that of two pages that quote each other, one stays."""
        has_cards, order = set(), sorted(self.lines, key=self.link_share, reverse=True)
        for path in order:
            lines = self.without_cards(path)
            if len(lines) < len(self.lines[path]):
                has_cards.add(path)
                self.lines[path] = lines
                self.openings.pop(path, None)
        furniture = repeated(list(self.lines.values()))
        uses = Counter(t for lines in self.lines.values() for t in {line.text for line in lines})
        shared = {text for text, count in uses.items() if count >= LEAST_PAGES}
        pictures = Counter(source for path in self.lines for source in self.scans[path].pictures)
        for path in order:
            lines = [line for line in self.lines[path] if line.text not in furniture]
            shows_picture = any(
                pictures[source] < LEAST_PAGES for source in self.scans[path].pictures
            )
            if path in has_cards or not shows_picture:
                if self.is_list(path, lines, path in has_cards, shared):
                    self.drop([path], LISTS)

    def link_share(self, path: str) -> float:
        lines = self.lines[path]
        linked = sum([len(line.text) for line in lines if line.links])
        return linked and linked / sum([len(line.text) for line in lines])

    def is_menu(self, path: str, run: list[Line], links: Counter[str]) -> bool:
        """Are these lines mostly links to headings, to titles, or that many pages have?"""
        count = sum(
            line.links == (path,)
            or links[line.text] >= LEAST_PAGES
            or bool(self.named_page(path, line))
            for line in run
        )
        return count >= max(LEAST_MENU, len(run) / 2)

    def drop_furniture(self) -> None:
        """Drop what most pages repeat, with the links and titles next to it; and drop menus."""
        furniture = repeated(list(self.lines.values()))
        names = {title.text for title in self.titles.values()}
        links = Counter(line.text for lines in self.lines.values() for line in lines if line.links)
        for path, lines in self.lines.items():
            if self.link_share(path) > INDEX_SHARE:
                lines = [line for line in lines if 0 < line.level < TERM or not line.links]
            loose = loose_rows(lines, furniture, names)
            marked = [(line.row in loose, line) for line in lines]
            kept: list[Line] = []
            for is_loose, group in groupby(marked, itemgetter(0)):
                run = [line for _, line in group]
                is_furniture = is_loose and any(line.text in furniture for line in run)
                if not (is_furniture or is_loose and self.is_menu(path, run, links)):
                    kept += run
            self.lines[path] = kept
