"""What gets ranked: a post or one of its passages, as the lecture's text and as a page."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import cached_property

from .. import search
from ..rank.pages import Page
from . import front, markdown
from . import passages as cutter

INLINE_TAG = r"#(?<!\S#)(?![\d/-]+\b|[0-9a-f]{6}\b)(\w[\w/-]{0,99})"  # but not #12 or #ff0000
MOST_REPEATED = 300  # characters of a post's title or names that each later passage repeats


class File:
    """A post, with what is worked out once for all its documents, and only when it is needed."""

    def __init__(self, slug: str, post: search.Post) -> None:
        self.slug, self.post = slug, post

    @cached_property
    def lines(self) -> list[str]:
        return self.post.body.split("\n")

    @cached_property
    def kinds(self) -> list[str]:
        return search.line_kinds(self.lines)

    @cached_property
    def seen(self) -> list[str]:
        """What a reader sees of each line of the body."""
        return markdown.visible_lines(self.lines, self.kinds)

    @cached_property
    def source(self) -> list[str]:
        """The lines of the file as it was written."""
        return self.post.source.split("\n")

    @cached_property
    def names(self) -> list[str]:
        """Its file's name, or its folder's if that says nothing, and its aliases."""
        *folders, name = self.slug.split("/")
        if name.lower() in ("index", "_index", "readme") and folders:
            name = folders[-1]
        return [name, *self.listed("aliases", "alias")]

    @cached_property
    def tags(self) -> list[str]:
        """Those in its front matter, and each #tag in its prose."""
        tags = [tag for entry in self.listed("tags", "categories") for tag in entry.split(",")]
        if search.regex(INLINE_TAG).search(self.post.body):
            rows = zip(self.lines, self.kinds)
            prose = "\n".join([line for line, kind in rows if kind == "text" and "#" in line])
            tags += search.regex(INLINE_TAG).findall(search.regex(markdown.INLINE).sub("-", prose))
        return list(dict.fromkeys(search.normal("NFKC", tag).strip() for tag in tags))

    def listed(self, *keys: str) -> list[str]:
        return [value for key in keys for value in front.values(self.post.front, key)]


class Document:
    """A whole post, or the passage `span` of it."""

    def __init__(self, file: File, anchor: str = "", span: cutter.Span | None = None) -> None:
        self.file, self.span, self.anchor = file, span, anchor and "#" + anchor
        self.id, self.title = file.slug + self.anchor, file.post.title
        self.heading = span.heading if span else ""
        self.rows = slice(span.start, span.end) if span else slice(0, None)  # of the body's lines
        self.start = file.post.start + self.rows.start  # the first one's line number

    @property
    def head(self) -> list[tuple[int, str]]:
        """(line number, text) of the title, and of the description or the heading that goes on."""
        if not self.span:
            return self.file.post.head
        if not self.span.start:
            return [row for row in self.file.post.head if row[1]]
        goes_on = self.heading and self.span.goes_on
        return [
            (self.start, self.title[:MOST_REPEATED]),
            *[(self.start, self.heading)] * bool(goes_on),
        ]

    @property
    def lines(self) -> list[str]:
        return self.file.lines[self.rows]

    @property
    def seen(self) -> list[str]:
        return self.file.seen[self.rows]

    @property
    def source(self) -> list[tuple[int, str]]:
        """Its numbered lines as they were written. The front matter goes with the first passage."""
        first = self.start if self.rows.start else 1
        return list(
            enumerate(self.file.source[first - 1 : self.start - 1 + len(self.lines)], first)
        )

    def readings(self) -> Iterator[str]:
        """Its text as it was written, and then as a reader sees it."""
        yield self.text
        yield "\n".join([markdown.inline(text) for _, text in self.head] + self.seen)

    @property
    def end(self) -> int:
        """The number of its last line that is not blank."""
        return self.start + "\n".join(self.lines).rstrip().count("\n")

    @property
    def text(self) -> str:
        """What the lecture's methods rank."""
        if not self.span:
            return self.file.post.text
        ending = "\n" * (self.span.end < len(self.file.lines))
        return "\n".join([text for _, text in self.head] + self.lines) + ending

    @property
    def page(self) -> Page:
        """What the best ranking ranks."""
        file, seen, is_first = self.file, self.seen, not self.rows.start
        title, *subtitle = [text for _, text in self.head]
        subtitle = [markdown.inline(text) for text in subtitle]
        headings = [line for line, kind in zip(seen, file.kinds[self.rows]) if kind[0] == "h"]
        source = "\n".join([line for _, line in self.source]) if self.span else file.post.source
        return Page(
            title,
            "\n".join(subtitle + seen),
            file.names if is_first else shortened(file.names),
            headings if is_first else subtitle + headings,
            file.tags if is_first else shortened(file.tags),
            os.path.dirname(file.slug).split("/"),
            search.regex(search.BASE64).sub("", source),
        )


def shortened(names: list[str]) -> list[str]:
    """As many of the names as every passage can afford to repeat."""
    return [name[:MOST_REPEATED] for name in names[:30]]


def cut(slug: str, post: search.Post, passages: bool) -> list[Document]:
    """A post's documents: itself, or its passages. No line is lost."""
    file = File(slug, post)
    if not passages:
        return [Document(file)]
    spans = cutter.cut(file.lines, file.kinds, file.seen)
    return [Document(file, anchor, span) for anchor, span in spans.items()]
