"""A page as the best ranking indexes it: a few fields, each with a weight. It is the F of BM25F."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from .. import search
from ..index.reader import IndexReader
from ..index.segments import Document, Posts, Schema
from ..text.page import Page, pages
from .words import is_unspaced, tok_words

# How many mentions in the text one mention in each field is worth
WEIGHTS = {"title": 8, "name": 4, "heading": 2, "tag": 2, "folder": 2, "text": 1, "hidden": 0.25}

tok_label = lru_cache(maxsize=2**10)(tok_words)  # for what many pages share, as "See also"

Fields = dict[str, list[list[str]]]  # field -> the tokens of each of its entries


class Tokens(NamedTuple):
    """A page's tokens in their order, each between spaces. A field has a line for each entry."""

    title: str
    names: str
    headings: str
    aside: str  # its path, its aliases and its tags
    text: str

    def row_mentions(self, row: str) -> dict[str, int]:
        """{field: how often these tokens stand side by side in it}"""
        row = f" {row} "
        title, name, text = self.title.count(row), self.aside.count(row), self.text.count(row)
        return {"title": title, "name": name, "text": text}

    def count_row(self, row: str) -> float:
        """The same, as a weighted count."""
        return sum([WEIGHTS[field] * count for field, count in self.row_mentions(row).items()])


def aside(fields: Fields) -> list[list[str]]:
    """A page's path, aliases and tags. The path is one entry, so that 2024/05/03 is a row."""
    path = list(chain(*fields["folder"], *fields["name"][:1]))
    return [path, *fields["name"][1:], *fields["tag"]]


def in_lines(entries: list[list[str]]) -> str:
    return "\n".join([f" {' '.join(tokens)} " for tokens in entries])


def unwrapped(page: Page) -> str:
    """Its text, less the line breaks inside paragraphs of Japanese or Chinese: they end no word."""
    if not page.kinds or page.text.isascii() or not search.regex(r"\n[^\0-\x7f]").search(page.text):
        return page.text
    lines = page.text.split("\n")
    parts = lines[:1]
    for row in range(1, len(lines)):
        ends = lines[row - 1][-1:], lines[row][:1]
        is_wrapped = page.kinds[row - 1] == page.kinds[row] == "text"
        parts += ["" if is_wrapped and all(map(is_unspaced, ends)) else "\n", lines[row]]
    return "".join(parts)


def fields_of(page: Page) -> Fields:
    """The tokens of each field that a reader sees."""
    return {
        "title": [tok_words(page.title)],
        "name": list(map(tok_label, page.names)),
        "heading": list(map(tok_label, page.headings)),
        "tag": list(map(tok_label, page.tags)),
        "folder": list(map(tok_label, page.folders)),
        "text": [tok_words(unwrapped(page))],
    }


def weighted_counts(fields: Fields) -> tuple[dict[str, float], float]:
    """({token: its mentions, each at its field's weight}, the page's length in visible tokens)"""
    counts: dict[str, float] = dict(Counter(fields["text"][0]))
    for field, entries in fields.items():
        if field != "text":
            weight = WEIGHTS[field]
            for token in chain(*entries):
                counts[token] = counts.get(token, 0) + weight
    return counts, len(fields["text"][0]) + len(fields["title"][0])


def hidden_tokens(page: Page, shown: dict[str, float]) -> set[str]:
    """The tokens that only a page's markup has: in a link's target, say, or in a comment."""
    unseen = set(search.fold(f"{page.front}\n{page.markup}").split()).difference(shown)
    return set(tok_words(" ".join(unseen))).difference(shown)


def tag_terms(tag: str) -> list[str]:
    """The terms under which a tag is filed: #food and #food/vegan for Food/Vegan."""
    parts = " ".join(tag.casefold().split()).lstrip("#").split("/")[:10]
    return ["#" + "/".join(parts[: n + 1]) for n in range(len(parts))]


def document_of(page: Page) -> Document:
    """What the index keeps of a page. With the page itself stored, a hit needs no file."""
    fields = fields_of(page)
    counts, length = weighted_counts(fields)
    counts.update(dict.fromkeys(hidden_tokens(page, counts), WEIGHTS["hidden"]))
    counts.update((term, 1) for tag in page.tags for term in tag_terms(tag))
    ordered = fields["title"], fields["name"], fields["heading"], aside(fields), fields["text"]
    tokens = Tokens(*map(in_lines, ordered))
    shown = page._replace(markup="", front="", written=page.written if page.anchor else "")
    return Document(counts, length, {"tokens": tuple(tokens), "page": tuple(shown)})


def stored_tokens(index: IndexReader, doc: int) -> Tokens:
    return Tokens(*index.stored(doc, "tokens"))


def stored_page(index: IndexReader, doc: int) -> Page:
    """A document's page, less its markup and, unless it is a passage, its text as written."""
    return Page(*index.stored(doc, "page"))


def analyze(posts: Posts, in_passages: bool) -> list[Iterator[Document]]:
    """The documents of each post."""
    rendered = [list(pages(slug, post, in_passages)) for slug, post in posts]
    return [map(document_of, of_one_post) for of_one_post in rendered]


SCHEMA = Schema("fields", analyze, "f")
