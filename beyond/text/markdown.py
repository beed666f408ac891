"""What a reader sees of Markdown, and where its links lead.

search.line_kinds tells code from prose. Prose is then read once, left to right, by INLINE.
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
ATTRIBUTES = r"(?:[ \t/][^<>\n]{0,2000})?(?:\n[^<>\n]{1,2000}){0,50}\n?"  # up to a blank line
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
        r"</?(?P<tag>[A-Za-z][\w.:-]{0,40})" + ATTRIBUTES + ">",
        r"\{(?:\{[<%]|%|/\*)[^{}]{0,2000}\}\}?",  # a shortcode, a Liquid tag or an MDX comment
        r"\{[#:][^{}\n]{1,100}\}",  # an anchor, or Kramdown's attributes
    ]
)
# Definitions, imports and directives. Few posts have any: the rest are spared a stop at each line.
MAY_OPEN_A_LINE = r"\n(?:import |[ \t]{0,20}(?::::|\[[^\[\]\n]+\]:))"
OPENING_A_LINE = rf"""{DEFINITION}|\nimport (?:{IMPORTED})?['"].*|\n[ \t]{{0,20}}:::+[\w-]*"""
SHOWN_AS_IS = {"code", "emphasis", "backslash", "page", "address"}
WITHIN_A_WORD = {*"a abbr b code del em i ins kbd mark rb ruby s span strong sub u wbr".split()}
LINE_MARKS = r"(?:[>\s|]|[-*+] |#{1,6} |\[[ xX]\] |(?:!!!|\?\?\?\+?) )+|[-=:|*_ ]+$"
HASHTAG = r"#(?<!\S#)(?![\d/-]+\b|[0-9a-f]{6}\b)(\w[\w/-]{0,99})"  # but not #12 or #ff0000
HREF = r"""\bhref=(?:(["'])(?P<quoted>.*?)\1|(?P<bare>\S+))"""
NEW_BLOCK = r"\n[ \t>]*(?:[\n|]|[-+#]+ |\d+\. )"  # where an emphasis that is still open ends
NOT_PROSE = {"code", "fence"}

Targets = Mapping[str, str]  # a link's name, in lower case -> where it leads
NO_TARGETS: Targets = {}


class Link(NamedTuple):
    """What a reader sees of a link, and where it leads."""

    text: str
    target: str
    is_wiki: bool = False  # as [[a page]] is


class Rendered(NamedTuple):
    """Some lines of Markdown, parted into what a reader sees and what they don't."""

    lines: list[str]  # marks such as # and | stay, since they hold no word
    hiding: list[re.Match[str]]  # the links, tags and comments, which may hide words

    def hiding_rows(self) -> Iterator[int]:
        """The line on which each of those starts, counted from 0."""
        row, counted = 0, 1  # prose_of puts a line break before each line
        for mark in self.hiding:
            row += mark.string.count("\n", counted, mark.start() + 1)
            counted = mark.start() + 1
            yield row


def markup_pattern(prose: str) -> re.Pattern[str]:
    """Matches each piece of this prose's markup."""
    if "\n" in prose and search.regex(MAY_OPEN_A_LINE).search(prose):
        return search.regex(f"{INLINE}|{OPENING_A_LINE}")
    return search.regex(INLINE)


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
    for mark in markup_pattern(prose).finditer(prose):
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
    definitions = reversed(search.regex(DEFINITION).findall(prose))
    return {name_of(name): without_title(target) for name, target in definitions}


def name_of(label: str) -> str:
    return " ".join(label.casefold().split())


def target_of(link: re.Match[str], targets: Targets) -> str:
    """Where [text](url), [text][name] or [name] leads. "" if it is no link."""
    if link["url"] is not None:
        return without_title(link["url"])
    return targets.get(name_of(link["label"] or link["text"]), "")


def prose_of(lines: list[str], kinds: list[str]) -> str:
    """Each line after a line break, but those of code left empty."""
    prose = ["" if kind in NOT_PROSE else line for line, kind in zip(lines, kinds)]
    return "\n" + "\n".join(prose)


def render(lines: list[str], kinds: list[str]) -> Rendered:
    """What a reader sees of each line, and the markup that is taken out of them."""
    prose = prose_of(lines, kinds)
    hiding: list[re.Match[str]] = []
    shown = inline(prose, targets_in(prose), hiding).split("\n")[1:]
    if "code" in kinds:
        shown = [line if kind == "code" else seen for line, kind, seen in zip(lines, kinds, shown)]
    return Rendered(shown, hiding)


def visible(markdown: str) -> str:
    """The text that a reader sees, line for line."""
    return "\n".join(render(lines := markdown.split("\n"), search.line_kinds(lines)).lines)


def plain_line(line: str) -> str:
    """A visible line without the marks of a heading, list, quote or table."""
    line = " ".join(line.split())
    marks = search.regex(LINE_MARKS).match(line, 0, 10_000)
    return line[marks.end() if marks else 0 :].rstrip("| ")


def links(markdown: str) -> Iterator[Link]:
    """Each link outside code. Images are not links."""
    prose = prose_of(lines := markdown.split("\n"), search.line_kinds(lines))
    targets = targets_in(prose)
    for mark in markup_pattern(prose).finditer(prose):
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
    likely = "".join(["\n" + line for line in prose if hashtag.search(line)])
    return hashtag.findall(markup_pattern(likely).sub(blotted, likely))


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
