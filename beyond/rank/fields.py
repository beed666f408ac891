"""A page as the best ranking indexes it: a few fields, each with a weight. It is the F of BM25F."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from .. import search
from ..index.reader import IndexReader
from ..index.schema import Schema
from ..index.segment import Document
from ..text.page import Page, pages
from .words import tok_words, tokens_of

# How many mentions in the text one mention in each field is worth
WEIGHTS = {"title": 8, "name": 4, "heading": 2, "tag": 2, "folder": 2, "text": 1, "hidden": 0.25}

Fields = dict[str, list[list[str]]]  # field -> the tokens of each of its entries


class Tokens(NamedTuple):
    """A page's tokens in their order, which the second look reads."""

    titles: list[list[str]]  # the title, and then the page's other names
    headings: list[list[str]]
    text: str  # with spaces between them


def fields_of(page: Page) -> Fields:
    """The tokens of each field. A word is hidden if only the markup has it, and counts once."""
    entries = {
        "title": [page.title],
        "name": page.names,
        "heading": page.headings,
        "tag": page.tags,
        "folder": page.folders,
        "text": [page.text],
    }
    fields = {field: list(map(tok_words, texts)) for field, texts in entries.items()}
    shown = set().union(*chain(*fields.values()))
    unseen = set(search.fold("\n".join([line for _, line in page.markup])).split()) - shown
    fields["hidden"] = [list(set(chain(*map(tokens_of, unseen))) - shown)]
    return fields


def weighted_counts(fields: Fields) -> tuple[dict[str, float], float]:
    """({token: its mentions, each at its field's weight}, the page's length in visible tokens)"""
    counts: dict[str, float] = dict(Counter(fields["text"][0]))
    for field, entries in fields.items():
        if field != "text":
            weight = WEIGHTS[field]
            for token in chain(*entries):
                counts[token] = counts.get(token, 0) + weight
    return counts, len(fields["text"][0]) + len(fields["title"][0])


def tag_terms(tag: str) -> list[str]:
    """The terms under which a tag is filed: #food and #food/vegan for Food/Vegan."""
    parts = " ".join(tag.casefold().split()).lstrip("#").split("/")[:10]
    return ["#" + "/".join(parts[: n + 1]) for n in range(len(parts))]


def document_of(page: Page) -> Document:
    """What the index keeps of a page. With the page itself stored, a hit needs no file."""
    fields = fields_of(page)
    counts, length = weighted_counts(fields)
    counts.update((term, 1) for tag in page.tags for term in tag_terms(tag))
    titles = fields["title"] + fields["name"]
    tokens = Tokens(titles, fields["heading"], " ".join(fields["text"][0]))
    shown = page._replace(markup=(), written=page.written if page.anchor else "")
    return Document(counts, length, {"tokens": tuple(tokens), "page": tuple(shown)})


def stored_tokens(index: IndexReader, doc: int) -> Tokens:
    return Tokens(*index.stored(doc, "tokens"))


def stored_page(index: IndexReader, doc: int) -> Page:
    """A document's page, less its markup and, unless it is a passage, its text as written."""
    return Page(*index.stored(doc, "page"))


def analyze(slug: str, post: search.Post, in_passages: bool) -> Iterator[Document]:
    return map(document_of, pages(slug, post, in_passages))


SCHEMA = Schema("fields", analyze, "f")
