"""A page as the best ranking sees it: a few fields, each with a weight. This is the F of BM25F."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import chain

from .. import search
from .words import tok_words, tokens_of

# How many mentions in the text one mention in each field is worth
WEIGHTS = {"title": 8, "name": 4, "heading": 2, "tag": 2, "folder": 2, "text": 1, "hidden": 0.25}

Fields = dict[str, list[list[str]]]  # field -> the tokens of each of its entries


class Page:
    """`text` is what a reader sees, and `source` is all that was written, markup included."""

    def __init__(
        self,
        title: str,
        text: str,
        names: Sequence[str] = (),  # what else it goes by: its file's name, and aliases
        headings: Sequence[str] = (),
        tags: Sequence[str] = (),
        folders: Sequence[str] = (),
        source: str = "",
    ) -> None:
        self.title, self.text, self.names, self.headings = title, text, names, headings
        self.tags, self.folders, self.source = tags, folders, source

    def fields(self) -> Fields:
        """The tokens of each field. A word is hidden if only the source has it, and counts once."""
        entries = {
            "title": [self.title],
            "name": self.names,
            "heading": self.headings,
            "tag": self.tags,
            "folder": self.folders,
            "text": [self.text],
        }
        fields = {field: list(map(tok_words, texts)) for field, texts in entries.items()}
        markup = "\n".join(set(self.source.split("\n")).difference(self.text.split("\n")))
        shown = set().union(*chain(*fields.values()))
        unseen = set(search.fold(markup).split()) - shown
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
