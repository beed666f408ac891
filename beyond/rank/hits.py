"""What a search gives back."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from .. import search
from ..text.documents import Document
from . import snippets

SNIPPET = 200  # columns


class Share:
    """A part of a score: what one term adds, in one field, or what one rule adds."""

    def __init__(
        self,
        term: str,
        score: float,
        count: float = 0,
        df: int = 0,
        idf: float = 0,
        field: str = "",
    ) -> None:
        self.term, self.count, self.df, self.idf, self.score = term, count, df, idf, score
        self.field = field

    def as_json(self) -> dict[str, object]:
        return {key: value for key, value in vars(self).items() if key != "field" or value}


class Hit:
    """A post or a passage that matches. Its attributes are the keys of the command's JSON."""

    def __init__(
        self, document: Document, marker: snippets.Marker, phrases: Sequence[str], as_seen: bool
    ) -> None:
        choose = snippets.seen_line if as_seen else snippets.written_line
        self.id, self.title, self.path = document.id, document.title, document.file.post.path
        self.score = 0.0
        self.line, text = choose(document, marker, phrases)
        self.excerpt = snippets.Snippet(text, marker, whole_words=as_seen)
        self.snippet = self.excerpt.cut(SNIPPET)
        self.heading, self.text = document.heading, document.text
        self.start_line, self.end_line = document.start, document.end
        self.terms: list[Share] | None = None  # if an explanation was asked for
        self._document, self._marker = document, marker

    def in_the_file(self) -> tuple[int, str]:
        """The column of the first match, in bytes from 1 as Vim counts, and the line as written."""
        written = "".join(self._document.file.source[self.line - 1 : self.line])
        before = written[: min(self._marker.marks(written), default=0)]
        return 1 + len(before.encode()), search.printable(written)

    def as_json(self) -> dict[str, object]:
        keys = ["id", "title", "score", "path", "line", "snippet"]
        keys += ["heading", "text", "start_line", "end_line"] if self._document.span else []
        shares = {} if self.terms is None else {"terms": [share.as_json() for share in self.terms]}
        return {**{key: getattr(self, key) for key in keys}, **shares}

    def __repr__(self) -> str:
        return f"<Hit {self.score:.3f} {self.path}:{self.line} {self.title!r}>"


class Hits(list[Hit]):
    """The hits, best first. `notes` says what was skipped, and what was searched for instead."""

    def __init__(self, hits: Iterable[Hit] = (), notes: Iterable[str] = ()) -> None:
        super().__init__(hits)
        self.notes = list(notes)
