"""The Page: what gets ranked and quoted. It is a whole post, or one of its passages."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .. import search
from . import front, markdown, passages

MOST_REPEATED = 300  # characters of a post's title or names that each later passage repeats
MOST_NAMES = 30  # names, or tags, that each later passage repeats

Line = tuple[int, str]  # its number in the file, and its text


class Page(NamedTuple):
    """A page as a reader sees it. One from a built site or a collection has the first few only."""

    title: str
    text: str  # without markup, line for line: the description first, and then the body
    names: Sequence[str] = ()  # what else it goes by: its file's name, and aliases
    headings: Sequence[str] = ()
    tags: Sequence[str] = ()
    folders: Sequence[str] = ()
    markup: Sequence[Line] = ()  # front matter, and all else that may say more than a reader sees

    # Where it stands in its Markdown file
    written: str = ""  # what the lecture's methods rank: the title, then `text` with its markup
    numbers: Sequence[int] = ()  # for each line of `text`, its number in the file
    kinds: Sequence[str] = ()  # and what it is, by search.line_kinds
    title_line: int = 1
    start_line: int = 1  # of its body
    end_line: int = 1  # the last that is not blank
    anchor: str = ""  # a passage's, such as "#set-up"
    heading: str = ""  # the one that a passage stands under


def pages(slug: str, post: search.Post, in_passages: bool) -> Iterator[Page]:
    """A post as one page, or as a page for each of its passages. No line is lost."""
    lines, kinds = post.body.split("\n"), post.kinds
    seen, markup = markdown.render(lines, kinds)
    is_as_written = post.source.endswith(post.body)
    source = without_images(post.source).split("\n", post.start - 1 if is_as_written else -1)
    if not is_as_written:  # the loader took some marks off, as from __init__
        rows_of_both = enumerate(zip(source[post.start - 1 :], lines))
        markup |= {row: [written] for row, (written, line) in rows_of_both if written != line}
    names, tags = names_of(slug, post), tags_of(post, lines, kinds)
    whole = {"": passages.Span("", 0, len(lines))}

    for anchor, span in (passages.cut(lines, kinds, seen) if in_passages else whole).items():
        rows, is_first = slice(span.start, span.end), span.start == 0
        start, stop = post.start + span.start, post.start + span.end
        (title_line, title), *lead = head_of(post, span, in_passages)
        lead_seen = [markdown.inline(text) for _, text in lead]
        headings = [x.lstrip("#") for x, kind in zip(seen[rows], kinds[rows]) if kind[0] == "h"]
        front_matter = list(enumerate(source[: start - 1], 1)) if is_first else []
        marked = [row for row in range(span.start, span.end) if row in markup]
        written = "\n".join([title, *(text for _, text in lead), *lines[rows]])
        yield Page(
            title=title,
            text="\n".join(lead_seen + seen[rows]),
            names=names if is_first else shortened(names),
            headings=headings if is_first else lead_seen + headings,
            tags=tags if is_first else shortened(tags),
            folders=slug.split("/")[:-1],
            markup=front_matter + [(post.start + row, " ".join(markup[row])) for row in marked],
            written=written + "\n" if span.end < len(lines) else written,
            numbers=[*(number for number, _ in lead), *range(start, stop)],
            kinds=["lead" for _ in lead] + kinds[rows],
            title_line=title_line,
            start_line=start,
            end_line=start + "\n".join(lines[rows]).rstrip().count("\n"),
            anchor=f"#{anchor}" if anchor else "",
            heading=span.heading,
        )


def unrendered(post: search.Post) -> Page:
    """A whole post with its markup left in, which is quicker. The lecture's quotes need no more."""
    (title_line, title), (lead_line, _) = post.head
    return Page(
        title=title,
        text=post.text.partition("\n")[2],
        written=post.text,
        numbers=[lead_line, *range(post.start, post.start + post.body.count("\n") + 1)],
        kinds=["lead"],
        title_line=title_line,
        start_line=post.start,
        end_line=post.start + post.body.rstrip().count("\n"),
    )


def head_of(post: search.Post, span: passages.Span, in_passages: bool) -> list[Line]:
    """The title, and then the description or the heading that a later passage goes on under."""
    if not in_passages:
        return list(post.head)
    if span.start == 0:
        return [post.head[0], *(line for line in post.head[1:] if line[1])]
    start = post.start + span.start
    head = [(start, post.title[:MOST_REPEATED])]
    if span.goes_on and span.heading:
        head.append((start, span.heading))
    return head


def without_images(source: str) -> str:
    """The file less its base64 images, with each line in its place."""
    if "base64" not in source:
        return source
    return search.regex(search.BASE64).sub(lambda image: "\n" * image[0].count("\n"), source)


def names_of(slug: str, post: search.Post) -> list[str]:
    """Its file's name, or its folder's if that says nothing, and its aliases."""
    *folders, name = slug.split("/")
    if name.lower() in ("index", "_index", "readme") and folders:
        name = folders[-1]
    return [name, *front.values(post.front, "aliases"), *front.values(post.front, "alias")]


def tags_of(post: search.Post, lines: list[str], kinds: list[str]) -> list[str]:
    """The tags in its front matter, and each #tag in its prose."""
    tags = front.tags(post.front) + markdown.hashtags(post.body, lines, kinds)
    return list(dict.fromkeys(search.normal("NFKC", tag) for tag in tags))


def shortened(names: list[str]) -> list[str]:
    """As many of the names as every passage can afford to repeat."""
    return [name[:MOST_REPEATED] for name in names[:MOST_NAMES]]
