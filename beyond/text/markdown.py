"""What a reader sees of Markdown, and where its links lead.

search.blocks tells code from prose. Prose is then read once, left to right, by INLINE.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from .. import search

# Each kind of inline markup. None may run past the next of its own openers, which keeps it linear.
TARGET = r"[^()\n]*(?:\([^()\n]*\)[^()\n]*)*"
LABEL = r"[^\[\]\\]*(?:(?:\\.|\[[^\[\]]*\])[^\[\]\\]*)*"  # a link's text may hold an image
INLINE = "|".join(
    [
        search.CODE_SPAN,
        r"\\(?P<escaped>[!-/:-@\[-`{-~])",
        r"&(?P<entity>#?\w{2,8});",
        r"\*\**(?P<stars>)",
        r"~~",
        r"\[\^[^\[\]\s]{1,50}\]:?|\[![A-Z]+\]",  # a footnote's mark, or a callout's
        r"\[\[(?P<page>[^\[\]|\n]+?)(?:\\?\|(?P<alias>[^\[\]\n]+))?\]\]",
        rf"\[(?P<text>{LABEL})\](?:\((?P<url>{TARGET})\)|\[(?P<label>[^\[\]]{{0,200}})\])?",
        r"!(?=\[)",
        r"<!--(?:(?!<!--)(?s:.))*?-->",
        r"<(?P<unseen>script|style|rt|rp)\b(?:(?!<(?P=unseen))(?s:.))*?</(?P=unseen)>",
        r"<a (?P<attributes>[^<>]*)>(?P<inner>(?:(?!<a )(?s:.)){0,500}?)</a>",
        r"<(?P<address>[a-z]+:[^\s<>]+)>",
        r"</?(?P<tag>[A-Za-z][\w.:-]{0,40})(?:[\s/][^<>]{0,2000})?>",
        r"\{(?:\{[<%]|%|/\*)[^{}]{0,2000}\}\}?",  # a shortcode, a Liquid tag or an MDX comment
        r"\{[#:][^{}\n]{1,100}\}",  # an anchor, or Kramdown's attributes
        r"\n {0,3}\[(?!\^)(?P<defines>[^\[\]\n]+)\]:[ \t]*(?P<as>\S.*)",
        r"\nimport (?:.{1,300} from )?['\"].*",
        r"\n[ \t]{0,20}:::+[\w-]*",  # a directive
    ]
)
WITHIN_A_WORD = {*"a abbr b code del em i ins kbd mark rb ruby s span strong sub u wbr".split()}
LINE_MARKS = r"^(?:[>\s|]|[-*+] |#{1,6} |\[[ xX]\] )+|[|\s]+$|^[-=:|*_ ]+$"


def seen(mark: re.Match[str]) -> str:
    """What shows of one piece of markup."""
    kind = mark.lastgroup
    if kind in ("code", "escaped", "page", "alias", "address"):
        return mark[kind]
    if kind in ("url", "label"):
        return inline(mark["text"])
    if kind == "text":  # a reference link, or just brackets
        return f"[{inline(mark[kind])}]"
    if kind == "stars":  # emphasis, unless it stands alone, as in 2 * 3
        around = mark.string[mark.start() - 1 : mark.end() + 1]
        return mark[0] if around[:1].isspace() and around[-1:].isspace() else ""
    if kind == "entity":
        import html

        return html.unescape(mark[0]).replace("\n", " ")
    if kind == "tag":
        return "" if mark[kind] in WITHIN_A_WORD else " "
    return inline(mark[kind]) if kind == "inner" else ""


def in_place(mark: re.Match[str]) -> str:
    """What shows of it, on as many lines as it took."""
    text = seen(mark)
    return text + "\n" * (mark[0].count("\n") - text.count("\n")) if "\n" in mark[0] else text


def inline(prose: str) -> str:
    """Prose without its markup."""
    return search.regex(INLINE).sub(in_place, prose)


def visible_lines(lines: list[str], kinds: list[str]) -> list[str]:
    """What a reader sees of each line. Marks such as # and | stay, since they hold no word."""
    parts = search.blocks(["" if kind == "fence" else x for x, kind in zip(lines, kinds)], kinds)
    seen = [part if is_code else inline("\n" + part)[1:] for is_code, part in parts]
    return "\n".join(seen).split("\n")


def visible(markdown: str) -> str:
    """The text that a reader sees, line for line."""
    return "\n".join(visible_lines(lines := markdown.split("\n"), search.line_kinds(lines)))


def plain_line(line: str) -> str:
    """A visible line without the marks of a heading, list, quote or table."""
    line = " ".join(line.split())
    return search.regex(LINE_MARKS).sub("", line) if len(line) < 10_000 else line


def links(markdown: str) -> Iterator[tuple[str, str, bool]]:
    """(text, target, is it a wiki link?) for each link outside code. Images are not links."""
    parts = search.blocks(lines := markdown.split("\n"), search.line_kinds(lines))
    prose = "".join("\n\n" + part for is_code, part in parts if not is_code)
    marks = list(search.regex(INLINE).finditer(prose))
    defined = {m["defines"].casefold(): without_title(m["as"]) for m in reversed(marks) if m["as"]}
    for mark in marks:
        if prose[mark.start() - 1] == "!":
            continue
        if mark["page"]:
            page = mark["page"].partition("#")[0].strip()
            yield mark["alias"] or page.rpartition("/")[2], page, True
        elif mark["inner"]:
            if href := search.regex(r"""\bhref=(?:(["'])(.*?)\1|(\S+))""").search(
                mark["attributes"]
            ):
                yield " ".join(seen(mark).split()), href[2] or href[3] or "", False
        elif mark["text"]:
            label = (mark["label"] or mark["text"]).casefold()
            if target := without_title(mark["url"]) if mark["url"] else defined.get(label):
                yield " ".join(inline(mark["text"]).split()), target, False


def without_title(target: str) -> str:
    """a.md from `a.md "Title"` or `<a.md>`. A template, such as {% link a.md %}, stays whole."""
    target = target.strip()
    if target.startswith("<"):
        return target[1:].partition(">")[0]
    found = search.regex(r"(?:\{[{%][^{}]*\}\}?|\S)*").match(target)
    return found[0] if found else ""
