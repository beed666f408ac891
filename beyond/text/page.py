"""The Page: what gets ranked and quoted. It is a whole post, or one of its passages."""

from __future__ import annotations

__lazy_modules__ = [__package__]  # the lecture's command renders nothing, unless it has to index

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .. import search
from . import front, markdown, passages

MOST_REPEATED = 300  # characters of a post's title or names that each later passage repeats
MOST_NAMES = 30  # names, or tags, that each later passage repeats
HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}


class Page(NamedTuple):
    """A page as a reader sees it. One from a built site or a collection has the first few only."""

    title: str
    text: str  # without markup, line for line: the description first, and then the body
    names: Sequence[str] = ()  # what else it goes by: its file's name, and aliases
    headings: Sequence[str] = ()
    tags: Sequence[str] = ()
    folders: Sequence[str] = ()
    markup: str = ""  # links, tags and all else in the body that may say more than a reader sees
    front: str = ""  # the file's lines above its body, as they were written

    # Where it stands in its Markdown file
    written: str = ""  # what the lecture's methods rank: the title, then `text` with its markup
    kinds: Sequence[str] = ()  # what each line of `text` is: "lead", or one of search.line_kinds
    title_line: int = 1
    lead_line: int = 1  # of the description, or of a repeated heading, which stands before the body
    start_line: int = 1  # of its body
    end_line: int = 1  # the last that is not blank
    anchor: str = ""  # a passage's, such as "#set-up"
    heading: str = ""  # the one that a passage stands under
    wrapped_front: str = ""  # its front matter, if the title or the description is wrapped there

    def line_of(self, row: int) -> int:
        """The number in the file of a line of `text`."""
        if not self.kinds or self.kinds[0] != "lead":
            return self.start_line + row
        return self.start_line + row - 1 if row else self.lead_line


def pages(slug: str, post: search.Post, in_passages: bool) -> Iterator[Page]:
    """A post as one page, or as a page for each of its passages. No line is lost."""
    (title_line, title), (lead_line, description) = post.head
    body = markdown.render(post.lines, post.kinds)
    front_matter, source = as_in_the_file(post)
    head = Page(
        title=title,
        text="",
        names=names_of(slug, post),
        tags=tags_of(post),
        folders=slug.split("/")[:-1],
        front=front_matter,
        title_line=title_line,
        lead_line=lead_line,
        wrapped_front=front_if_wrapped(post),
    )
    if in_passages:
        yield from passages_of(head, post, body, source)
        return
    yield head._replace(
        text="\n".join([markdown.inline(description), *body.lines]),
        headings=headings_in(body.lines, post.kinds),
        markup=markup_in(body.hiding, source, post.lines, post.kinds),
        written=post.text,
        kinds=["lead", *post.kinds],
        start_line=post.start,
        end_line=last_line(post.body, post.start),
    )


def unrendered(post: search.Post) -> Page:
    """A whole post with its markup left in, which is quicker. The lecture's quotes need no more."""
    (title_line, title), (lead_line, _) = post.head
    return Page(
        title=title,
        text=post.text.partition("\n")[2],
        written=post.text,
        kinds=["lead"],
        title_line=title_line,
        lead_line=lead_line,
        start_line=post.start,
        end_line=last_line(post.body, post.start),
        wrapped_front=front_if_wrapped(post),
    )


def passages_of(
    head: Page, post: search.Post, body: markdown.Rendered, source: list[str]
) -> Iterator[Page]:
    """A post's passages. The first has its whole head, and each later one a part of it."""
    lines, kinds, seen = post.lines, post.kinds, body.lines
    hiding_rows = list(body.hiding_rows())
    names, tags = shortened(head.names), shortened(head.tags)
    title = head.title[:MOST_REPEATED]
    later = head._replace(title=title, names=names, tags=tags, front="", wrapped_front="")
    for anchor, span in passages.cut(lines, kinds, seen).items():
        rows, is_first = slice(span.start, span.end), span.start == 0
        start = post.start + span.start
        if is_first:
            page, lead = head, post.head[1].text
        else:
            page = later._replace(title_line=start, lead_line=start)
            lead = span.heading if span.goes_on else ""
        leads = [lead] if lead else []
        leads_seen = [markdown.inline(lead)] if lead else []
        headings = headings_in(seen[rows], kinds[rows])
        marks = slice(bisect_left(hiding_rows, span.start), bisect_left(hiding_rows, span.end))
        written = "\n".join(lines[rows]) + ("\n" if span.end < len(lines) else "")
        yield page._replace(
            text="\n".join(leads_seen + seen[rows]),
            headings=headings if is_first else leads_seen + headings,
            markup=markup_in(body.hiding[marks], source[rows], lines[rows], kinds[rows]),
            written="\n".join([page.title, *leads, written]),
            kinds=["lead" for _ in leads] + kinds[rows],
            start_line=start,
            end_line=last_line(written, start),
            anchor=f"#{anchor}",
            heading=span.heading,
        )


def headings_in(lines: list[str], kinds: list[str]) -> list[str]:
    return [line.lstrip("#") for line, kind in zip(lines, kinds) if kind in HEADINGS]


def last_line(text: str, first_line: int) -> int:
    """The number of the last line that is not blank."""
    return first_line + text.rstrip().count("\n")


def front_if_wrapped(post: search.Post) -> str:
    """Its front matter, if the title or the description is not all on its key's line."""
    lines = post.front.split("\n")
    values = [value for value in post.head if value.text and value.line < post.start]
    return post.front if any(text not in lines[line - 1] for line, text in values) else ""


def as_in_the_file(post: search.Post) -> tuple[str, list[str]]:
    """The front matter, and the body's lines before the loader took marks off, as from __init__."""
    if post.source.endswith(post.body):
        return search.without_images(post.source.removesuffix(post.body)), post.lines
    lines = search.without_images(post.source).split("\n")
    return "\n".join(lines[: post.start - 1]), lines[post.start - 1 :]


def markup_in(
    hiding: list[re.Match[str]], source: list[str], lines: list[str], kinds: list[str]
) -> str:
    """The marks that may hide words, the fences, and the lines that the loader changed."""
    markup = [mark[0] for mark in hiding]
    if "fence" in kinds:
        markup += [line for line, kind in zip(lines, kinds) if kind == "fence"]
    if source != lines:
        markup += [written for written, line in zip(source, lines) if written != line]
    return "\n".join(markup)


def names_of(slug: str, post: search.Post) -> list[str]:
    """Its file's name, or its folder's if that says nothing, and its aliases."""
    *folders, name = slug.split("/")
    if name.lower() in ("index", "_index", "readme") and folders:
        name = folders[-1]
    return [name, *front.values(post.front, "aliases"), *front.values(post.front, "alias")]


def tags_of(post: search.Post) -> list[str]:
    """The tags in its front matter, and each #tag in its prose."""
    tags = front.tags(post.front) + markdown.hashtags(post.lines, post.kinds)
    return list(dict.fromkeys(search.normal("NFKC", tag) for tag in tags))


def shortened(names: Sequence[str]) -> list[str]:
    """As many of the names as every passage can afford to repeat."""
    return [name[:MOST_REPEATED] for name in names[:MOST_NAMES]]
