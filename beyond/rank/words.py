"""The best ranking's tokenizer. It keeps words as written: forms.py joins their forms later."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import reduce
from itertools import accumulate
from operator import iadd

from .. import search

BLANK_PUNCTUATION = re.sub(rb"[^\w\x80-\xff]", b" ", bytes(range(256)))  # for bytes.translate
SINGLES = f"[{search.HAN}]|^[{search.HANGUL}]"  # a kanji is a word; so is 락 in 락을
ACCENTED = r"[^\W\d_\u0250-\u1dff\u1f00-\U0010ffff]+"  # a word in Latin letters


def typed_words(text: str) -> list[str]:
    """What stands between spaces and ASCII punctuation, in its own letter case."""
    text = search.spell_out(text).encode("utf-8", "replace").translate(BLANK_PUNCTUATION).decode()
    return text.split()


def new_tokens(typed: str) -> list[str]:
    """getRetries -> getretries, get, retries; Bò -> bo, bò; 秘密鍵 -> 秘密, 密鍵, 秘, 密, 鍵"""
    if typed.isascii():
        whole = typed.lower()
        if typed.isalpha() and typed[1:] == whole[1:]:  # most words
            return [whole]
        parts = search.regex(search.JOINT).sub(" ", typed).lower().split()
        return [whole] if parts == [whole] else [whole, *parts]
    tokens = []
    typed = search.nfkc(typed)
    for word, run in search.regex(f"({search.LETTERS})|([{search.PAIRED}\u200b]+)").findall(typed):
        if word.isascii() and word:
            tokens += tokens_of(word)
        elif word:
            tokens += (plain := search.tok_bigram(word))
            if plain != [word.lower()] and search.regex(ACCENTED).fullmatch(word):
                tokens.append(word.lower())
        else:
            tokens += search.tok_bigram(run)
            tokens += search.regex(SINGLES).findall(run) if len(run) > 1 else []
    return tokens


tokens_of: Callable[[str], list[str]] = search.Table(new_tokens).__getitem__  # most words repeat


def versions(text: str) -> list[str]:
    """3.11 and 3.11.7, for each 3.11.7 in the text."""
    if not search.regex(r"\.(?<=\d\.)\d").search(text):  # much quicker to rule out
        return []
    found = (version.split(".") for version in search.regex(search.VERSION).findall(text))
    return [start for parts in found for start in list(accumulate(parts, "{}.{}".format))[1:]]


def tok_words(text: str) -> list[str]:
    """The text's tokens in their order, then its version numbers."""
    return reduce(iadd, map(tokens_of, typed_words(text)), []) + versions(text)


def is_run(word: str) -> bool:
    """Does it start with a character of the scripts that are cut into pairs?"""
    return not word.isascii() and bool(search.regex(f"[{search.PAIRED}]").match(word))
