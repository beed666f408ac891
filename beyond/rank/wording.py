"""Cut a query into words, and tell those that matter from its mere wording.

Manuals seldom say "how do I", so those words are rare, and idf alone would take them for the
subject. They are weighed down, never dropped: `for` and "to be or not to be" stay searchable.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from .. import search
from .words import (
    HANGUL,
    HIRAGANA,
    KANA_ENDING,
    KANJI,
    KATAKANA,
    PARTICLE,
    is_korean,
    tok_words,
    without_ending,
)

ENGLISH = """a about also am an and any anyone anything are as at be because been being between but
    by can could did do does doing during for from had has have he her his how i if in into is it
    its just me might must my of on or our please shall she should so some someone something such
    than that the their them then there these they this those through to upon us very was we were
    what when where whether which while who whom whose why will with would you your""".split()
KOREAN = """어떻게 어떤 어디 어디서 언제 왜 무엇 무엇인가요 무슨 뭐 뭔가요 뭐예요 하나요 되나요
    할까요 하면 하려면 해야 하는 합니다 있나요 있는 있어요 있습니다 싶어요 싶습니다 싶은데
    수 것 좀 때 이 그 및 또는""".split()
CHINESE = "怎么样 为什么 如何 怎么 怎样 什么 哪里 哪些 是否 可以 请问 吗 呢".split()
# Particles stand alone after a word in other letters, as in APIの and API를.
PARTICLES = """の を に は が と へ も で や か では には とは での への との から まで より です
    ですか について って 를 을 은 는 가 의 에 에서 에는 로 으로 와 과 도 만 란""".split()
SMALL_WORDS = frozenset([*ENGLISH, *KOREAN, *CHINESE, "何", *PARTICLES])

CONTRACTION = r"['’](?:[stmd]|re|ve|ll)(?![A-Za-z])"  # of doesn't, it's and page's
JOINER = r"[-./\\@]|::|->|:(?=\d)|(?<=\d),(?=\d{3}(?!\d))"  # K-4, a::b, 10:30, 12,500
OPENER = r"(?<![^ ])(?:--?|~?/|\.)|[A-Z]:\\"  # of a flag, a path or a dotfile
DATE_OR_PATH = r"\d[\dT:,./-]{6,40}\d|\d:\d|/[^/]*/|\\|\.[a-z]{1,9}:\d"
LOG_LINE = 5  # words. In a query of so many, a date or a path is taken for part of a pasted log.

# Japanese has no spaces, but its script changes between words: アプリ|に|古い|データ|が|返る.
# Chinese and Thai give no such sign, so all that stands between two small words is one word.
GRAMMAR = (  # how the commonest words in hiragana start: する, これ, どう, ため and so on
    "[すしさせでだ]|[こそあど][のれこう]|な[にぜんいるっり]|い[つるいま]|あ[るりっ]"
    "|ため|こと|もの|よう|とき|つい|おい"
)
HAN = f"(?:(?!{'|'.join(CHINESE)}){KANJI})"
WORD_IN_A_RUN = "|".join(  # the group that matches is the word's core
    [
        *CHINESE,
        f"({KATAKANA}|{HAN}{{2,}}|{HANGUL}+|[{search.THAI_LAO_BURMESE_KHMER}]+|^(?!を){HIRAGANA}+$)",
        f"({HAN}(?:{KANA_ENDING}{{1,2}}{HAN}(?!{HAN}))*)(?:が[らりるれっ]|{KANA_ENDING})?",
        f"(?:^|(?<!{HIRAGANA}){PARTICLE})(?!{GRAMMAR})({HIRAGANA}{{3,8}}?)(?={PARTICLE}|$)",
    ]
)


class Typed(NamedTuple):
    """A word of a query, before any page has been looked at."""

    text: str  # as it was typed: --force, 古い
    core: str  # what is looked for: force, 古. A prefix keeps its star.
    matters: bool = True  # if not, it counts for little and makes no hit
    is_small: bool = False  # if so, no page is said to lack it


def small(text: str) -> Typed:
    return Typed(text, text, matters=False, is_small=True)


def chunk_pattern(letters: str) -> str:
    """Matches a word or a compound, with its star if it has one."""
    part = rf"{letters}(?:\+\+|#(?![A-Za-z0-9]))?"
    compound = rf"{part}(?:(?:{JOINER})(?!{letters}\*){part})*"
    return rf"(?:{OPENER})?{compound}(?:\*(?![*A-Za-z0-9])|{CONTRACTION})?"


CHUNK = f"([{search.PAIRED}]+)|{chunk_pattern(search.LETTERS)}"
ASCII_CHUNK = chunk_pattern(r"\w+")  # the same for ASCII, and 5 ms quicker to compile


def split(text: str) -> list[Typed]:
    """A query's words in their order. If none of them matters, they all do."""
    text = " ".join(search.nfkc(text).split())
    words: list[Typed] = []
    for chunk in search.regex(ASCII_CHUNK if text.isascii() else CHUNK).finditer(text):
        bare = search.regex(CONTRACTION).sub("", chunk[0])
        if bare.lower() in SMALL_WORDS or chunk[0].endswith(("n't", "n’t")):
            words.append(small(chunk[0]))
        elif chunk.lastindex:
            words += words_in(chunk[0])
        elif tok_words(bare):
            words.append(Typed(chunk[0], bare.lstrip("-~/.")))
    if is_long(words):
        is_noise = search.regex(DATE_OR_PATH).search
        words = [word._replace(matters=False) if is_noise(word.text) else word for word in words]
    if not any(word.matters for word in words):
        return [Typed(word.text, word.core) for word in words]
    return words


def is_long(words: list[Typed]) -> bool:
    """Are these so many that they were probably pasted?"""
    return len({word.core for word in words if word.matters}) >= LOG_LINE


def words_in(run: str) -> Iterator[Typed]:
    """The words of a run. The pairs between and across them are its wording."""
    done = 0  # where the first pair starts that has not been given yet
    for found in search.regex(WORD_IN_A_RUN).finditer(run):
        if found.lastindex and found[0] not in SMALL_WORDS:
            start, word = found.start(found.lastindex), found[found.lastindex]
            core = without_ending(word) if is_korean(word) else word
            yield from small_pairs(run[done : start + 1])
            yield Typed(run[start : found.end()], core)
            done = start + len(core) - 1
    yield from small_pairs(run[done:])


def small_pairs(stretch: str) -> list[Typed]:
    return [small(stretch[start : start + 2]) for start in range(len(stretch) - 1)]
