"""The line of a match in a title or a description that runs over several lines of the file."""

from __future__ import annotations

from bisect import bisect_right
from itertools import accumulate

from .. import search
from ..text import markdown
from ..text.page import Page
from .quotes import Quote


def own_line(quote: Quote, page: Page) -> int:
    """The line of the file on which a quote's match stands.

    The loader joins a wrapped value, and gives it its key's line. Its letters are still the
    file's, so counting them leads back to the line that the match was on.
    """
    if quote.line >= page.start_line:
        return quote.line
    as_written = page.wrapped_front.split("\n")[quote.line - 1 :]
    match = min(quote.marker.verbatim_places(quote.text), default=quote.rarest())
    for lines in as_written, map(as_read, as_written):
        letters = list(map(letters_in, lines))
        if (start := "".join(letters).find(letters_in(quote.text))) >= 0:
            line_ends = list(accumulate(map(len, letters)))
            return quote.line + bisect_right(line_ends, start + len(letters_in(quote.text[:match])))
    return quote.line


def as_read(line: str) -> str:
    """A line of front matter with its escapes undone, and without its markup."""
    return markdown.inline(search.regex(search.ESCAPE).sub(search.unescape, line))


def letters_in(text: str) -> str:
    return "".join(filter(str.isalnum, search.normal("NFC", text)))
