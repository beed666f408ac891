"""The readings of a word in Japanese, Chinese, Korean or Thai, without a dictionary.

As in the lecture, a page is scored by the word's pieces: its pairs, and its kanji. What differs is
when a page holds the word. ラー and メン, each in another word, are no ラーメン.
"""

from __future__ import annotations

from collections import Counter
from itertools import chain

from .. import search
from ..index.reader import IndexReader
from .terms import Holding, Reading, Term, exactly, most_held, row_counts, with_all, with_any
from .wording import Typed
from .words import (
    BY_ITSELF,
    HIRAGANA,
    KANJI,
    KATAKANA,
    LONGEST_WORD,
    by_itself,
    is_korean,
    pieces_of,
    tok_words,
)

# What a reading is worth, where the word by itself is worth 1
INSIDE = 0.75  # 京都 in 東京都
IN_PIECES = 0.75


def spells_sounds(word: str) -> bool:
    """Is it in katakana or Hangul? Any two such letters stand together in many words."""
    return is_korean(word) or bool(search.regex(KATAKANA).match(word))


def of_a_run(index: IndexReader, typed: Typed) -> list[Reading]:
    """By itself; with a space in it; inside another word; or in pieces."""
    core, pairs = typed.core, search.tok_bigram(typed.core)
    if not pairs:
        return []
    pieces = [exactly(index, piece) for piece in dict.fromkeys(pieces_of(core))]
    tokens = {by_itself(core), BY_ITSELF + core, BY_ITSELF + typed.text}
    alone = set().union(*map(index.postings.counts, tokens))
    readings = [Reading("by itself", 1, pieces, alone)]
    for term in spaced(index, core):
        readings.append(Reading("spaced", 1, [term, *pieces], term.counts))
    if len(core) > 1 or core == typed.text:  # but the 古 of 古い is not that of 中古
        if is_korean(core) and BY_ITSELF + core not in index.postings:
            # 고양 is no word, so the 이 of 고양이 is no ending.
            pairs = search.tok_bigram(typed.text)
        inside = row_counts(index, " ".join(pairs), skipped=alone)
        readings.append(Reading("inside a word", INSIDE if alone else 1, pieces, inside))
    if spells_sounds(core):
        if parts := [index.postings[by_itself(part)] for part in words_within(index, core)]:
            pages = with_all(parts)
            if not pages and not most_held(readings):
                pages = set().union(*parts)
            readings.append(Reading("in parts", IN_PIECES, pieces, pages, Holding.PARTS))
    elif len(pairs) > 1 and not search.regex(HIRAGANA).search(core):
        shared = Counter(chain.from_iterable(map(index.postings.counts, set(pairs))))
        pages = {doc for doc, count in shared.items() if count > 1}
        readings.append(Reading("two pairs or more", IN_PIECES, pieces, pages))
        if not most_held(readings) and search.regex(KANJI).match(core):  # two may be a word
            readings.append(Reading("one pair", IN_PIECES, pieces, set(shared), Holding.PARTS))
    readings.append(Reading("some pieces", IN_PIECES, pieces, with_any(pieces), Holding.TRACE))
    return readings


def spaced(index: IndexReader, word: str) -> list[Term]:
    """힙 정렬 for 힙정렬: Korean is written both ways."""
    terms = []
    for cut in range(1, len(word) if is_korean(word) and len(word) <= LONGEST_WORD else 0):
        first, second = word[:cut], word[cut:]
        if len(word) > 2:  # two lone syllables side by side are chance
            term = exactly(index, " ".join(tok_words(first) + search.tok_bigram(second)))
            if term.counts:
                terms.append(term._replace(label=f"{first} {second}"))
    return terms


def words_within(index: IndexReader, run: str) -> list[str]:
    """The run as two or more words that stand by themselves in some page, or nothing.

    So the folder is its own dictionary. The longest word that fits is taken first.
    """
    words: list[str] = []
    while run:
        longest = min(len(run) if words else len(run) - 2, LONGEST_WORD)
        sizes = (size for size in range(longest, 1, -1) if size != len(run) - 1)
        if not (size := next((n for n in sizes if by_itself(run[:n]) in index.postings), 0)):
            return []
        words.append(run[:size])
        run = run[size:]
    return words
