"""One language's pages as an index in small files, so that a query fetches only what it needs.

    about.json      each page's length, and the first word of each words file
    words-N.json    the vocabulary, in order: [word, pages that hold it, N of its postings file]
    postings-N.json [word, rows]. A row is [page, weighted count, places, names]: see `mentions`.
    text-P-N.json   page P's address and title, and the passages in its Nth stretch of tokens

A place is a token's number in the page's text; the title stands before 0. Pages and places are
stored as gaps from the one before, which are shorter.
"""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from ..rank.fields import Fields, fields_of, weighted_counts
from ..rank.words import tok_words, versions
from ..terminal import progress
from ..text.page import Page
from .reader import Document

WORDS_PER_FILE = 400
POSTINGS_PER_FILE = 6000  # characters
TOKENS_PER_FILE = 1000
MOST_PLACES = 5000  # a word with more mentions says little: only its first in each page is kept
MOST_SHOWN = 200  # characters of a title or heading
# A sentence; or else as many words as fit; or else, where nothing parts words, a fixed length.
PASSAGE = re.compile(r".{1,160}?(?:[.!?] |[。！？] ?| $)|.{1,160}[ 、，]|.{1,160}")

Numbers = dict[str, list[int]]
Row = tuple[int, float, Sequence[int], Sequence[int]]


class Passage(NamedTuple):
    """A sentence or so: excerpts are made of these."""

    place: int  # of its first token
    heading: str
    anchor: str
    text: str


class Entry:
    """A document at its address, cut into passages, and as the best ranking's Page."""

    def __init__(self, url: str, path: Sequence[str], document: Document) -> None:
        self.url, self.title = url, document.title or url
        self.passages: list[Passage] = []
        self.heading_places: list[int] = []
        self.end = 0
        for section in document.sections:
            heading, anchor = section.heading[:MOST_SHOWN], section.anchor[:MOST_SHOWN]
            if heading:
                self.heading_places.append(self.end)
            for line in filter(None, [section.heading, *section.lines]):
                for text in PASSAGE.findall(line + " "):
                    self.passages.append(Passage(self.end, heading, anchor, text))
                    self.end += len(tok_words(text)) - len(versions(text))
        self.page = Page(
            document.title,
            "\n".join(passage.text for passage in self.passages),
            names=path[-1:],
            headings=[section.heading for section in document.sections if section.heading],
            tags=document.tags,
            folders=path[:-1],
        )

    def stretches(self, tokens: int) -> list[list[Passage]]:
        """The passages of each TOKENS_PER_FILE tokens. One on a border is on both its sides."""
        found: list[list[Passage]] = [[] for _ in range(tokens // TOKENS_PER_FILE + 1)]
        ends = [passage.place for passage in self.passages[1:]] + [tokens]
        for passage, end in zip(self.passages, ends):
            for stretch in found[passage.place // TOKENS_PER_FILE : end // TOKENS_PER_FILE + 1]:
                stretch.append(passage)
        return found


def dump(value: object) -> str:
    """JSON without spare characters."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def gaps(numbers: Sequence[int]) -> list[int]:
    """3, 5, 9 -> 3, 2, 4"""
    return [number - before for before, number in zip([0, *numbers], numbers)]


def mentions(entry: Entry, fields: Fields) -> tuple[Numbers, Numbers]:
    """Where each token stands in the text, and in which names: titles and headings.

    A mention in a name is two numbers: the name's place, and its length. Titles count down from -1.
    """
    places: Numbers = defaultdict(list)
    names: Numbers = defaultdict(list)
    title, text = fields["title"][0], fields["text"][0]
    for place, token in enumerate(title + text, -len(title)):
        places[token].append(place)
    titles = [(-n, name) for n, name in enumerate(fields["title"] + fields["name"], 1)]
    for place, name in chain(titles, zip(entry.heading_places, fields["heading"])):
        for token in name:
            names[token] += [place, len(name)]
    return places, names


def packed(rows: list[Row]) -> list[Row]:
    """A word's rows as they are stored."""
    common = sum(len(places) for _, _, places, _ in rows) > MOST_PLACES
    return [
        (gap, count, gaps(places[:1] if common else places), names)
        for gap, (_, count, places, names) in zip(gaps([row[0] for row in rows]), rows)
    ]


def word_files(index: dict[str, list[Row]]) -> tuple[dict[str, str], list[str]]:
    """The words files and the postings files, and the first word of each words file."""
    vocabulary: list[tuple[str, int, int]] = []
    groups: list[list[str]] = []
    room = 0
    for word in sorted(index, key=lambda word: word.encode("utf-16-be")):  # JavaScript's order
        posting = dump([word, packed(index[word])])
        if len(posting) > room:
            groups.append([])
            room = POSTINGS_PER_FILE
        groups[-1].append(posting)
        room -= len(posting)
        vocabulary.append((word, len(index[word]), len(groups) - 1))
    files = {f"postings-{n}.json": f"[{','.join(group)}]" for n, group in enumerate(groups)}
    starts = range(0, len(vocabulary), WORDS_PER_FILE)
    for n, start in enumerate(starts):
        files[f"words-{n}.json"] = dump(vocabulary[start : start + WORDS_PER_FILE])
    return files, [vocabulary[start][0] for start in starts]


def pieces(entries: Sequence[Entry]) -> dict[str, str]:
    """{file name: JSON} for these pages."""
    index: dict[str, list[Row]] = defaultdict(list)
    files, lengths = {}, []
    for page, entry in enumerate(progress(entries, "Indexing")):
        fields = fields_of(entry.page)
        counts, length = weighted_counts(fields)
        places, names = mentions(entry, fields)
        lengths.append(length)
        for token, count in counts.items():
            index[token].append((page, count, tuple(places[token]), tuple(names[token])))
        about = {"url": entry.url, "title": entry.title[:MOST_SHOWN]}
        for n, stretch in enumerate(entry.stretches(len(fields["text"][0]))):
            files[f"text-{page}-{n}.json"] = dump({**about, "passages": stretch})
    words, firsts = word_files(index)
    sizes = {"lengths": lengths, "firsts": firsts, "tokensPerFile": TOKENS_PER_FILE}
    return {**files, **words, "about.json": dump(sizes)}
