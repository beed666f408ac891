"""One language's pages as an index in small files, so that a query fetches only what it needs.

The first file has each page's id and length, and the roots of five shelves (see shelves.py):

    words        word -> how many pages hold it
    postings     word -> [ids, rows, true if common]. A row is [weighted count, places, any names].
    common       word -> [ids, places], for a common word: its rows have no places
    definitions  the last part of a name -> [id, place, whole name, is it plain] for each
    texts        id and place -> [url, title, heading, anchor, the text from that place on]

A place is a token's number in the page's text. The title stands just before 0, and the other
fields below ASIDE. Ids and places are stored as gaps from the one before, which are shorter.
`names` has three numbers for each mention in a title or heading: that name's place, its length,
and where in it the word stands. Here the title's place is -1, and the file name's is -2.
"""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from operator import sub
from typing import NamedTuple
from zlib import crc32

from ..rank.fields import Fields, aside, fields_of, weighted_counts
from ..rank.words import tok_words
from .article import Article
from .cores import in_batches
from .places import is_plain, last_part
from .shelves import Pieces, add_piece, dump, shelve

# The most bytes in a file of each shelf. Larger files are fewer, but a query fetches more.
FILE_BYTES = dict(words=8000, postings=16000, common=16000, definitions=8000, texts=9000)
LARGE_SITE = 1024  # from so many pages on, files are twice that size: some hosts limit their number
MOST_PLACES = 5000  # a word with more mentions is common
MOST_SHOWN = 200  # characters of a title, heading or anchor
ASIDE = -10_000  # as in store.js
# Whole lines; or else sentences; or else words; or else, where nothing parts words, a fixed length.
STRETCH = re.compile(r"(?s).{1,3000}(?:\n|\Z)|.{1,3000}(?:\. |。)|.{1,3000}[ 、，]|.{1,3000}")

Numbers = dict[str, list[int]]


class Definition(NamedTuple):
    place: int
    name: str
    is_plain: bool  # a term in words, as in a glossary, and not a name in code


class Filed(NamedTuple):
    """What the shelves hold of one page, apart from its rows."""

    title: str
    length: float
    definitions: list[Definition]
    texts: dict[int, str]  # place -> JSON


class Batch(NamedTuple):
    """One core's share of the pages."""

    pages: dict[int, Filed]
    holders: Numbers  # word -> ids
    rows: dict[str, str]  # word -> its rows, as JSON without the outer brackets


def page_ids(articles: Sequence[Article]) -> list[int]:
    """A small number for each page, by its address's hash: a new page leaves the others theirs.

    Of two pages with the same hash the shorter gives way, since its id is in fewer files.
    """

    def magnitude(article: Article) -> int:
        return sum(len(section.lines) for section in article.sections).bit_length()

    room = 4 << len(articles).bit_length()
    ids, taken = {}, set()
    for article in sorted(articles, key=magnitude, reverse=True):
        number = crc32(article.url.encode()) % room
        while number in taken:
            number = (number + 1) % room
        taken.add(number)
        ids[article.url] = number
    return [ids[article.url] for article in articles]


def gaps(numbers: list[int]) -> list[int]:
    """3, 5, 9 -> 3, 2, 4"""
    return list(map(sub, numbers, [0, *numbers]))


def place_gaps(fields: Fields, defined: list[str]) -> Numbers:
    """Where each token stands, as gaps. No two entries of the other fields stand side by side."""
    title, others = fields["title"][0], []
    for entry in [*aside(fields), *map(tok_words, defined)]:
        others += [*entry, ""]
    found: Numbers = {}
    last: dict[str, int] = {}
    for start, tokens in (ASIDE - len(others), others), (-len(title), title + fields["text"][0]):
        for place, token in enumerate(tokens, start):
            if token in last:
                found[token].append(place - last[token])
            else:
                found[token] = [place]
            last[token] = place
    return found


def name_mentions(fields: Fields, heading_places: list[int]) -> Numbers:
    """Each token's `names`."""
    titles = [(-n, name) for n, name in enumerate(fields["title"] + fields["name"], 1)]
    found: Numbers = {}
    for place, name in [*titles, *zip(heading_places, fields["heading"])]:
        for offset, token in enumerate(name):
            found.setdefault(token, []).extend([place, len(name), offset])
    return found


def file_article(article: Article) -> tuple[Filed, dict[str, str]]:
    """Cut a page into tokens, and work out its row for each, as JSON without brackets."""
    url, title = article.url, (article.title or article.url)[:MOST_SHOWN]
    tokens: list[str] = []
    texts = {0: dump([url, title, "", "", ""])}  # a page may have no text
    heading_places, definitions = [], []
    for section in article.sections:
        if section.name:
            heading_places.append(len(tokens))
        for name in section.defines:
            definitions.append(Definition(len(tokens), name, is_plain(name, section.anchor)))
        anchor = section.anchor if len(section.anchor) <= MOST_SHOWN else ""
        for text in STRETCH.findall("\n".join(section.lines)):
            texts[len(tokens)] = dump([url, title, section.heading[:MOST_SHOWN], anchor, text])
            tokens += tok_words(text)
    fields = {**fields_of(article.page()._replace(text="")), "text": [tokens]}  # cut only once
    counts, length = weighted_counts(fields)
    places = place_gaps(fields, [definition.name for definition in definitions])
    # Python writes a list of numbers as JSON does, and several times sooner than `dump`.
    rows = {word: f"{count},{places.get(word, [])}" for word, count in counts.items()}
    for word, names in name_mentions(fields, heading_places).items():
        rows[word] += f",{names}"
    return Filed(title, length, definitions, texts), rows


def file_articles(articles: Iterable[tuple[int, Article]]) -> Batch:
    """File some (id, page), in the order of their ids, and gather their rows by word."""
    pages: dict[int, Filed] = {}
    holders: Numbers = defaultdict(list)
    rows: dict[str, list[str]] = defaultdict(list)
    for page_id, article in articles:
        pages[page_id], page_rows = file_article(article)
        for word, row in page_rows.items():
            holders[word].append(page_id)
            rows[word].append(row)
    joined = {word: f"[{'],['.join(found)}]".replace(" ", "") for word, found in rows.items()}
    return Batch(pages, holders, joined)


def word_tables(batches: list[Batch]) -> dict[str, dict[str, str]]:
    """The three tables whose keys are words."""
    holders: Numbers = defaultdict(list)
    parts = defaultdict(list)
    for batch in batches:
        for word, ids in batch.holders.items():
            holders[word] += ids
            parts[word].append(batch.rows[word])
    words, postings, common = {}, {}, {}
    for word, ids in holders.items():
        id_gaps, rows = ",".join(map(str, gaps(ids))), f"[{','.join(parts[word])}]"
        words[word], postings[word] = str(len(ids)), f"[[{id_gaps}],{rows}]"
        if len(rows) > 2 * MOST_PLACES:  # no shorter text can hold so many numbers
            found = json.loads(rows)
            if sum(len(places) for _, places, *_ in found) > MOST_PLACES:
                common[word] = dump([gaps(ids), [places for _, places, *_ in found]])
                bare = [[count, (), *names] for count, _, *names in found]
                postings[word] = dump([gaps(ids), bare, True])
    return {"words": words, "postings": postings, "common": common}


def definition_table(pages: dict[int, Filed]) -> dict[str, str]:
    """str.split is filed under split, so that either finds it.

    A page that has a defined name for its title defines it too: VACUUM's page, beside a glossary.
    """
    found = defaultdict(list)
    for page_id, filed in pages.items():
        for place, name, plain in filed.definitions:
            found[last_part(name)].append((page_id, place, name, int(plain)))
    for page_id, filed in pages.items():
        name = re.split(" [—–-] ", filed.title)[0]
        if last_part(name) in found:
            found[last_part(name)].append((page_id, -1, name, 0))
    return {key: dump(rows) for key, rows in found.items()}


def text_table(pages: dict[int, Filed]) -> dict[str, str]:
    """The keys are in hexadecimal, of a fixed width so that they sort as numbers."""
    return {
        f"{page_id:06x}{place:07x}": text
        for page_id, filed in pages.items()
        for place, text in filed.texts.items()
    }


def add_language(articles: Sequence[Article], pieces: Pieces) -> str:
    """Add these pages' index to the pieces, and give the name of its first file."""
    ids = page_ids(articles)
    batches = in_batches(file_articles, sorted(zip(ids, articles)), "Indexing")
    pages = {page_id: filed for batch in batches for page_id, filed in batch.pages.items()}
    tables = word_tables(batches)
    tables.update(definitions=definition_table(pages), texts=text_table(pages))
    scale = 2 if len(pages) >= LARGE_SITE else 1
    first = {name: shelve(tables[name], most * scale, pieces) for name, most in FILE_BYTES.items()}
    first.update(ids=dump(gaps(list(pages))), lengths=dump([p.length for p in pages.values()]))
    fields = ",".join(f'"{name}":{value}' for name, value in first.items())
    return add_piece(pieces, f"{{{fields}}}".encode())
