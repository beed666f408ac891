"""A query: its words, its "quoted phrases", and what its hits must or must not have."""

from __future__ import annotations

__lazy_modules__ = [__package__]  # wording.py is for a query with phrases

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from .. import search
from . import wording
from .words import is_run

PHRASE = r'(?a)(?<!\w)["“„＂]([^"“”„＂]+)["”“＂](?!\w)'  # any other quote is just punctuation
QUOTATION_MARK = '["“”„＂]'
LONGEST_QUERY = 100_000  # characters
NOT_PAIRED = rf"[^\s{search.PAIRED}]"


class Query(NamedTuple):
    """All that was asked for. The names are those of Folder.search."""

    text: str
    tags: Sequence[str] = ()
    without: Sequence[str] = ()
    tokenizer: str = "bigram"
    k1: float | None = None
    b: float | None = None
    within: Sequence[str] = ()

    @classmethod
    def of_words(cls, text: str) -> Query:
        """A query in which quotation marks are mere punctuation."""
        return cls(search.regex(QUOTATION_MARK).sub(" ", text))

    @property
    def stretches(self) -> list[str]:
        """The text, cut at the quotation marks of its phrases: each second stretch is one."""
        if self.text.isascii() and '"' not in self.text:  # which spares compiling the pattern
            return [self.text]
        return search.regex(PHRASE).split(self.text)

    @property
    def words(self) -> str:
        """The text without the quotation marks of its phrases."""
        return " ".join(self.stretches)

    @property
    def phrases(self) -> list[str]:
        """What stands between quotation marks, each phrase once."""
        quoted = dict.fromkeys(self.stretches[1::2])
        return [phrase for phrase in quoted if search.fold(phrase).strip()]

    @property
    def looks_pasted(self) -> bool:
        """Has it phrases, but many words beside them? Then its quotation marks may be a log's."""
        unquoted = " ".join(self.stretches[::2])
        return bool(self.phrases) and wording.is_long(wording.split(unquoted))

    def knobs(self, k1: float, b: float) -> tuple[float, float]:
        """k1 and b, given a ranker's own."""
        return k1 if self.k1 is None else self.k1, b if self.b is None else self.b


def listed(words: Sequence[str]) -> list[str]:
    """A lone string is one word, not a row of letters."""
    return [words] if isinstance(words, str) else list(words)


def check_query(text: str, tokenize: search.Tokenizer = search.tok_bigram) -> None:
    """Raise ValueError for a query that is too long, or can't match anything."""
    if len(text) > LONGEST_QUERY:
        raise ValueError(
            f"a query may have {LONGEST_QUERY:,} characters, and this has {len(text):,}; "
            "give only the lines that matter"
        )
    if not tokenize(text):
        raise ValueError(f"nothing to search for in {text!r}: give at least one word or number")


def folded(text: str) -> str:
    """The text as phrases are compared with it, line for line."""
    return search.fold(search.spell_out(text))


def phrase_words(phrase: str) -> list[str]:
    """A phrase's words and runs, folded."""
    text = folded(phrase)
    if text.isascii():
        return text.split()
    return [word or run for word, run in search.regex(search.WORD_OR_RUN).findall(text)]


@lru_cache
def phrase_pattern(phrase: str) -> re.Pattern[str]:
    """Matches the phrase in folded text."""
    pattern, previous = "", ""
    for word in phrase_words(phrase):
        if previous:
            pattern += r"\s*" if is_run(previous) or is_run(word) else r"\s+"
        if is_run(word):
            pattern += r"(?:\n *)?".join(word)  # a run may wrap anywhere
        else:
            pattern += word if previous else f"{word}(?<!{NOT_PAIRED}{word})"
        previous = word
    return re.compile(pattern if is_run(previous) else f"{pattern}(?!{NOT_PAIRED})")


def phrase_starts(phrase: str, text: str) -> Iterator[int]:
    """The lines, counted from 0, on which the phrase starts, whatever the case and punctuation."""
    text, line, place = folded(text), 0, 0
    for found in phrase_pattern(phrase).finditer(text):
        line, place = line + text.count("\n", place, found.start()), found.start()
        yield line


def may_hold(phrase: str, tokenize: search.Tokenizer, postings: search.Postings) -> set[int] | None:
    """The documents that the postings don't rule out for a phrase. None, if they rule out none."""
    docs = None
    for word in phrase_words(phrase):
        if is_run(word) or word in ("cpp", "csharp"):
            continue
        holders = set(postings.get(tokenize(word)[0], ()))
        docs = holders if docs is None else docs & holders
    return docs
