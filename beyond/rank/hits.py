"""What a search gives back."""

from __future__ import annotations

__lazy_modules__ = [f"{__package__}.wrapped"]  # few posts need it

from collections.abc import Iterable
from typing import NamedTuple

from .. import search
from ..text.page import Page
from .quotes import Quote
from .wrapped import own_line

SNIPPET = 200  # columns


class Share(NamedTuple):
    """A part of a score: what one term adds, in one field, or what one rule adds."""

    term: str
    score: float
    mentions: float = 0
    df: int = 0
    idf: float = 0
    field: str = ""
    reading: str = ""  # which reading of the query's word the term belongs to
    worth: float = 1  # that reading's, at its word's weight

    def as_json(self) -> dict[str, object]:
        figures = {"count": self.mentions, "df": self.df, "idf": self.idf, "score": self.score}
        field = {"field": self.field} if self.field else {}
        reading = {"reading": self.reading, "worth": self.worth} if self.reading else {}
        return {"term": self.term, **figures, **field, **reading}


class Hit:
    """A post or a passage that matches. Its attributes are the keys of the command's JSON."""

    def __init__(self, slug: str, path: str, score: float, page: Page, quote: Quote) -> None:
        self.id, self.title, self.path, self.score = slug + page.anchor, page.title, path, score
        self.heading, self.start_line, self.end_line = page.heading, page.start_line, page.end_line
        self.tags: list[str] | None = None  # these two are not the lecture's
        self.lacks: list[str] | None = None
        self.terms: list[Share] | None = None  # if an explanation was asked for
        self.cosine: float | None = None  # from the hybrid: that of its nearest passage
        self.by_meaning = False  # did the hybrid find it by meaning alone?
        self.page = page
        self.set_quote(quote)

    def set_quote(self, quote: Quote) -> None:
        self.quote, self.snippet = quote, quote.cut(SNIPPET)
        self.line = own_line(quote, self.page) if self.page.wrapped_front else quote.line

    @property
    def text(self) -> str:
        """Its text as it was written. A whole post's is read only if it is asked for."""
        return self.page.written or search.read_post(self.path).text

    def as_json(self) -> dict[str, object]:
        """The hit as --json prints it."""
        keys = ["id", "title", "score", "path", "line", "snippet"]
        if self.page.anchor:
            keys += ["heading", "text", "start_line", "end_line"]
        if self.lacks is not None:
            keys += ["tags", "lacks"]
        if self.cosine is not None:
            keys += ["cosine", "by_meaning"]
        found = {key: getattr(self, key) for key in keys}
        if self.terms is not None:
            found["terms"] = [share.as_json() for share in self.terms]
        return found

    def __repr__(self) -> str:
        return f"<Hit {self.score:.3f} {self.path}:{self.line} {self.title!r}>"


class HitList(list[Hit]):
    """The hits, best first. `notes` says what was skipped, and what was searched for instead."""

    def __init__(self, hits: Iterable[Hit] = (), notes: Iterable[str] = ()) -> None:
        super().__init__(hits)
        self.notes = list(notes)
        self.announced: list[str] = []  # those of the notes that were given during the search
        self.query, self.method = "", "best"  # as they were asked for: Folder.search sets them

    def as_json(self) -> dict[str, object]:
        """What --json prints for this search, as values that json.dumps takes."""
        hits = [hit.as_json() for hit in self]
        return {"query": self.query, self.method: hits, "notes": self.notes}
