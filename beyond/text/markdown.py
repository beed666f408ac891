"""What a reader sees of Markdown, and where its links lead.

search.blocks tells code from prose. Prose is then read once, left to right, by INLINE.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from .. import search

# Each kind of inline markup. None may run past the next of its own openers, which keeps it linear.
TARGET = r"[^()\n]*(?:\([^()\n]*\)[^()\n]*)*"
LABEL = r"[^\[\]\\]*(?:(?:\\.|\[[^\[\]]*\])[^\[\]\\]*)*"  # a link's text may hold an image
NAME = r"[^\[\]]{0,200}"  # of a link that is defined elsewhere
PUNCTUATION = r"[!-/:-@\[\]-`{-~]"  # all of ASCII's, but the backslash
NO_MARKUP = r"[^\\`&*~\[!<{\n]*"
WORDS = r"(?!\s)[^\\`&*~\[\]<{\n]+(?<![\s(])"  # with no markup among them
IMPORTED = r"[^\n'\"{]{0,300}(?:\{[^{}]{0,5000}\}\s*)?from ?"  # MDX: the names, on any lines
DEFINITION = (  # [name]: target "Title". If other words follow the target, the line is prose.
    r"\n {0,12}\[(?!\^)(?P<defines>[^\[\]\n]+)\]:[ \t]*"
    r"""(?P<target>(?:<|\S{0,200}\{[{%]).*|\S+(?:[ \t]+["'(].*)?)[ \t]*(?![^\n])"""
)
INLINE = "|".join(
    [
        search.CODE_SPAN,
        rf"\\(?P<escaped>{PUNCTUATION}(?:{NO_MARKUP}\\{PUNCTUATION})*)",  # a row of them
        r"\\(?P<backslash>\\)",
        r"&(?P<entity>#?\w{2,8});",
        # The commonest emphasis and links hold no other markup, and are read in one step.
        rf"\*(?<![\w*]\*)(?P<two>\*)?(?P<tick>`)?(?P<emphasis>{WORDS})(?(tick)`)(?(two)\*)\*(?!\*)",
        rf"\[(?!\^)(?P<in_code>`)?(?P<words>{WORDS})(?(in_code)`)\]\((?P<link>{TARGET})\)",
        r"\*\**(?P<stars>)",
        r"~~",
        r"\[\^[^\[\]\s]{1,50}\]:?|\[![A-Z]+\]",  # a footnote's mark, or a callout's
        r"\[\[(?P<page>[^\[\]|\n]+?)(?:\\?\|(?P<alias>[^\[\]\n]+))?\]\]",
        rf"\[(?P<text>{LABEL})\](?:\((?P<url>{TARGET})\)|\[(?P<label>{NAME})\](?!\())?",
        r"!(?=\[)",
        r"<!--(?:(?!<!--)(?s:.))*?-->",
        r"<(?P<unseen>script|style|rt|rp)\b(?:(?!<(?P=unseen))(?s:.))*?</(?P=unseen)>",
        r"<a (?P<attributes>[^<>]*)>(?P<inner>(?:(?!<a )(?s:.)){0,500}?)</a>",
        r"<(?P<address>[a-z]+:[^\s<>]+)>",
        r"</?(?P<tag>[A-Za-z][\w.:-]{0,40})(?:[\s/][^<>]{0,2000})?>",
        r"\{(?:\{[<%]|%|/\*)[^{}]{0,2000}\}\}?",  # a shortcode, a Liquid tag or an MDX comment
        r"\{[#:][^{}\n]{1,100}\}",  # an anchor, or Kramdown's attributes
        DEFINITION,
        rf"\nimport (?:{IMPORTED})?['\"].*",
        r"\n[ \t]{0,20}:::+[\w-]*",  # a directive
    ]
)
SHOWN_AS_IS = {"code", "emphasis", "backslash", "page", "address"}
WITHIN_A_WORD = {*"a abbr b code del em i ins kbd mark rb ruby s span strong sub u wbr".split()}
LINE_MARKS = r"^(?:[>\s|]|[-*+] |#{1,6} |\[[ xX]\] |(?:!!!|\?\?\?\+?) )+|[|\s]+$|^[-=:|*_ ]+$"
HASHTAG = r"#(?<!\S#)(?![\d/-]+\b|[0-9a-f]{6}\b)(\w[\w/-]{0,99})"  # but not #12 or #ff0000
HREF = r"""\bhref=(?:(["'])(?P<quoted>.*?)\1|(?P<bare>\S+))"""
NEW_BLOCK = r"\n[ \t>]*(?:[\n|]|[-+#]+ |\d+\. )"  # where an emphasis that is still open ends

Line = tuple[int, str]  # its number in the file, and its text
Targets = Mapping[str, str]  # a link's name, in lower case -> where it leads
NO_TARGETS: Targets = {}


class Link(NamedTuple):
    """What a reader sees of a link, and where it leads."""

    text: str
    target: str
    is_wiki: bool = False  # as [[a page]] is


class Rendered(NamedTuple):
    """Markdown, parted into what a reader sees and what they don't."""

    text: str  # line for line. Marks such as # and | stay, since they hold no word.
    markup: list[Line]  # each link, tag, comment and fence, with the line on which it starts


def inline(
    prose: str, targets: Targets = NO_TARGETS, hiding: list[re.Match[str]] | None = None
) -> str:
    """Prose without its markup, on as many lines as it took.

    The marks that may hide words, such as links, are added to `hiding`.
    """
    hiding = [] if hiding is None else hiding
    shown: list[str] = []
    opened: list[int] = []  # where in `shown` the stars are that wait for their partners
    end = last_stars = 0
    for mark in search.regex(INLINE).finditer(prose):
        shown.append(prose[end : mark.start()])
        kind, end = mark.lastgroup, mark.end()
        if kind in SHOWN_AS_IS:
            shown.append(mark[kind])
        elif kind == "link":
            shown.append(mark["words"])
            hiding.append(mark)
        elif kind == "escaped":
            shown.append(mark[kind].replace("\\", ""))
        elif kind == "stars":
            if opened and search.regex(NEW_BLOCK).search(prose, last_stars, end):
                opened.clear()
            pair_stars(mark, shown, opened)
            last_stars = end
        else:
            shown.append(text := seen(mark, targets))
            hiding.append(mark)
            if "\n" in mark[0]:
                shown.append("\n" * (mark[0].count("\n") - text.count("\n")))
    shown.append(prose[end:])
    return "".join(shown)


def pair_stars(mark: re.Match[str], shown: list[str], opened: list[int]) -> None:
    """Add a run of stars to what is shown, less those that close an emphasis, and their partners.

    So 2 * 3, w*h, *.md and char *p keep theirs.
    """
    stars, (start, end) = mark[0], mark.span()
    before, after = mark.string[start - 1 : start] or " ", mark.string[end : end + 1] or " "
    if len(stars) == 1:
        closes = not before.isspace() and not (after.isascii() and after.isalnum())
        opens = not after.isspace() and (after.isalnum() or not before.isalnum())
    else:  # people write **this ** too
        closes = not before.isspace() or bool(opened) and shown[opened[-1]] == stars
        opens = not after.isspace()
    while closes and stars and opened:
        partner = shown[opened[-1]]
        shown[opened[-1]], stars = partner[len(stars) :], stars[len(partner) :]
        if not shown[opened[-1]]:
            opened.pop()
    if opens and stars:
        opened.append(len(shown))
    shown.append(stars)


def seen(mark: re.Match[str], targets: Targets) -> str:
    """What shows of one piece of markup."""
    kind = mark.lastgroup
    if kind == "url":
        return inline(mark["text"], targets)
    if kind == "alias":
        return mark[kind]
    if kind == "tag":
        return "" if mark[kind] in WITHIN_A_WORD else " "
    if kind == "inner":
        return inline(mark[kind], targets) if mark[kind] else ""  # most are bare anchors
    if kind in ("text", "label"):
        text = inline(mark["text"], targets)
        if target_of(mark, targets):
            return text
        return f"[{text}]" if kind == "text" else f"[{text}][{mark[kind]}]"  # as in grid[i][j]
    if kind == "entity":
        import html

        return html.unescape(mark[0]).replace("\n", " ")
    return ""


def targets_in(prose: str) -> Targets:
    """The links that lines such as `[name]: a.md` define. The first with a name counts."""
    if not search.regex("]:").search(prose):  # a third sooner than `in`
        return NO_TARGETS
    definitions = reversed(search.regex(DEFINITION).findall("\n" + prose))
    return {name_of(name): without_title(target) for name, target in definitions}


def name_of(label: str) -> str:
    return " ".join(label.casefold().split())


def target_of(link: re.Match[str], targets: Targets) -> str:
    """Where [text](url), [text][name] or [name] leads. "" if it is no link."""
    if link["url"] is not None:
        return without_title(link["url"])
    return targets.get(name_of(link["label"] or link["text"]), "")


def render(lines: list[str], kinds: list[str], first_line: int = 1) -> Rendered:
    """What a reader sees of some Markdown, and the markup that is taken out of it."""
    markup: list[Line] = []
    if "fence" in kinds:
        lines = lines.copy()
        for row in [row for row, kind in enumerate(kinds) if kind == "fence"]:
            markup.append((first_line + row, lines[row]))
            lines[row] = ""
    blocks = list(search.blocks(lines, kinds))
    targets = targets_in("\n".join([text for is_code, _, text in blocks if not is_code]))
    shown = []
    for is_code, row, text in blocks:
        if is_code:
            shown.append(text)
            continue
        hiding: list[re.Match[str]] = []
        prose = "\n" + text  # some marks are known by the line break before them
        shown.append(inline(prose, targets, hiding)[1:])
        number, counted = first_line + row, 1
        for mark in hiding:
            place = mark.start() + 1
            number, counted = number + prose.count("\n", counted, place), place
            markup.append((number, mark[0].lstrip("\n")))
    return Rendered("\n".join(shown), markup)


def visible(markdown: str) -> str:
    """The text that a reader sees, line for line."""
    return render(lines := markdown.split("\n"), search.line_kinds(lines)).text


def plain_line(line: str) -> str:
    """A visible line without the marks of a heading, list, quote or table."""
    line = " ".join(line.split())
    return search.regex(LINE_MARKS).sub("", line) if len(line) < 10_000 else line


def links(markdown: str) -> Iterator[Link]:
    """Each link outside code. Images are not links."""
    parts = search.blocks(lines := markdown.split("\n"), search.line_kinds(lines))
    prose = "".join("\n\n" + part for is_code, _, part in parts if not is_code)
    targets = targets_in(prose)
    for mark in search.regex(INLINE).finditer(prose):
        if prose[mark.start() - 1] == "!":
            continue
        if mark["page"]:
            page = mark["page"].partition("#")[0].strip()
            yield Link(mark["alias"] or page.rpartition("/")[2], page, is_wiki=True)
        elif mark["link"]:
            yield Link(" ".join(mark["words"].split()), without_title(mark["link"]))
        elif mark["inner"] and (href := search.regex(HREF).search(mark["attributes"])):
            text = inline(mark["inner"], targets)
            yield Link(" ".join(text.split()), href["quoted"] or href["bare"] or "")
        elif mark["text"] and (target := target_of(mark, targets)):
            yield Link(" ".join(inline(mark["text"], targets).split()), target)


def hashtags(lines: list[str], kinds: list[str]) -> list[str]:
    """Each #tag in the prose, but not in its markup."""
    hashtag = search.regex(HASHTAG)
    prose = [line for line, kind in zip(lines, kinds) if kind == "text" and "#" in line]
    likely = "\n".join(filter(hashtag.search, prose))
    return hashtag.findall(search.regex(INLINE).sub(blotted, likely))


def blotted(mark: re.Match[str]) -> str:
    """A dash for a piece of markup, unless it holds prose."""
    is_prose = mark["escaped"] or mark["emphasis"] and not mark["tick"]
    return mark[0] if is_prose else "-"


def without_title(target: str) -> str:
    """a.md from `a.md "Title"` or `<a.md>`. A template, such as {% link a.md %}, stays whole."""
    target = target.strip()
    if target.startswith("<"):
        return target[1:].partition(">")[0]
    found = search.regex(r"(?:\{[{%][^{}]*\}\}?|\S)*").match(target)
    return found[0] if found else ""
