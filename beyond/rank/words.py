"""The best ranking's tokenizer. It keeps words as written: readings.py joins their forms later."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from operator import iadd

from .. import search

is_run = search.is_run  # does a word start in a script that is cut into pairs?

BLANK_PUNCTUATION = search.blanking("_")
TYPOGRAPHY = dict.fromkeys(map(ord, "‘’“”–—…•→\xa0"), " ")  # for str.translate
ACCENTED = r"[^\W\d_\u0250-\u1dff\u1f00-\U0010ffff]+"  # a word in Latin letters
AROUND_A_NUMBER = r"^[vV](?=\d)|^(?!0x)(\d+)(?=[A-Za-z])"  # the v before it, or the unit after
WORD_OR_RUN = f"({search.LETTERS})|([{search.PAIRED}\u200b]+)"

KANJI, HANGUL = f"[{search.HAN}]", f"[{search.HANGUL}]"
HIRAGANA, KATAKANA = (
    "[\u3041-\u309f]",
    "[\u30a1-\u30fa\u31f0-\u31ff][\u30a1-\u30fa\u31f0-\u31ffー]*",
)
SINGLES = f"{KANJI}|^{HANGUL}"  # a kanji may be a word; so may 락 in 락을

# No dictionary says where a word ends, but the script often does: in 京都の寺, 京都 stands by
# itself, and in 東京都 it doesn't. Such a word is also filed whole, after this mark.
BY_ITSELF = "="
STRETCH = f"{KATAKANA}|{KANJI}+|{HANGUL}+"
PARTICLE = "[のをにはがとへもでやか]"
KANA_ENDING = f"(?:(?!{PARTICLE}){HIRAGANA})"  # of a verb or an adjective, as in 古い and 焼き鳥
NO_KANA = "[^\u3041-\u30ff]"  # in a Japanese run that is a kanji, and much quicker to compile
KANJI_WITH_KANA = f"(?<!{NO_KANA}){NO_KANA}(?:{KANA_ENDING}{{1,2}}{NO_KANA}(?!{NO_KANA}))+"
LONGEST_KANJI_WORD, LONGEST_WORD = 6, 20  # characters; more is a clause
# What follows the stem of a Korean word. Many nouns end like a particle, as 결과 and 가을 do. So a
# stem of one syllable loses only the particles that can follow it, which depends on its last sound.
VOWEL_LAST = "[" + "".join(map(chr, range(0xAC00, 0xD7A4, 28))) + "]"  # 가, 개, 갸...
KOREAN_ENDING = "|".join(
    [
        "(?<=..)(?:[하한할함합해했되된될됨됩돼됐]|시[키킨킬켜]).*$",  # a verb made from a noun
        "(?<=..)들?(?:에서|에게|으로|부터|까지|처럼|보다|이나|이란|[에로와과만])?[은는이가을를의도]?$",
        "(?<=..)[다기]$",
        f"(?<=.)(?:에서?는?|으로|[는를]|(?<!{VOWEL_LAST})[은을다])$",
        "(?<=.)[었았였]?(?:으?(?:려면|려고|면서|세요|니까)|으면|습니다|입니다|[인는]가요|나요|[어아]요|는데)$",
        "(?<=.)[었았였는]다$",
    ]
)


def tok_words(text: str) -> list[str]:
    """The text's tokens, in their order."""
    # Indexing spends most of its time on this line, so no Python runs for a word that is known.
    return reduce(iadd, map(TOKENS.__getitem__, typed_words(text)), [])


def typed_words(text: str) -> list[str]:
    """What stands between spaces and ASCII punctuation, in its own letter case."""
    text = search.spell_out(text).encode("utf-8", "replace").translate(BLANK_PUNCTUATION).decode()
    return text.split()


def tokens_of(typed: str) -> Sequence[str]:
    """A word's tokens.

    getRetries -> getretries, get, retries
    Bò -> bo, bò
    秘密の鍵 -> 秘密, 密の, の鍵, 秘, 密, 鍵, =秘密, =鍵
    """
    if typed.isascii():
        whole = typed.lower()
        if typed.isdigit() or typed.isalpha() and (typed[1:] == whole[1:] or typed.isupper()):
            return [typed] if typed == whole else TOKENS[whole]  # one string, for all its cases
        if (parts := parts_of(typed)) == [whole]:
            return parts
        # The number of 2.5GHz stays beside its start, and so does that of v2.5 beside its end.
        return [*parts, whole] if typed[0].isdigit() else [whole, *parts]
    if is_ascii_but_for_punctuation(typed):
        return tok_words(typed.translate(TYPOGRAPHY))
    tokens = []
    for word, run in search.regex(WORD_OR_RUN).findall(search.nfkc(typed)):
        if run:
            tokens += pieces_of(run)
            tokens += filter(None, map(by_itself, search.regex(STRETCH).findall(run)))
            tokens += map(by_itself, search.regex(KANJI_WITH_KANA).findall(run))
        elif word.isascii():
            tokens += TOKENS[word]
        else:
            tokens += (plain := search.tok_bigram(word))
            if plain != [word.lower()] and search.regex(ACCENTED).fullmatch(word):
                tokens.append(word.lower())
    return tokens


TOKENS = search.Table(lambda typed: tuple(tokens_of(typed)))  # most words repeat


def parts_of(name: str) -> list[str]:
    """getRetries -> get, retries; 64bit -> 64, bit; v2 -> 2"""
    if name.replace("_", "").isalpha() and (name.islower() or name.isupper()):  # most, quickly
        return name.lower().replace("_", " ").split()
    if name[0] in "0123456789vV" and (number := search.regex(AROUND_A_NUMBER).match(name)):
        name = f"{number[1] or ''} {name[number.end() :]}"
    return search.regex(search.JOINT).sub(" ", name).lower().split()


def pieces_of(run: str) -> list[str]:
    """A run's pairs, as in the lecture, and then its kanji or its first syllable."""
    singles = search.regex(SINGLES).findall(run) if len(run) > 1 else []
    return search.tok_bigram(run) + singles


def by_itself(stretch: str) -> str:
    """The token for a word in one script that stands by itself, or "" if it is too long for one."""
    word = without_ending(stretch)
    longest = LONGEST_KANJI_WORD if search.regex(KANJI).match(word) else LONGEST_WORD
    return BY_ITSELF + word if len(word) <= longest else ""


def without_ending(stretch: str) -> str:
    """서버에서 -> 서버; and サーバー -> サーバ and 読み込 -> 読込, since both are written."""
    if is_korean(stretch) and (ending := search.regex(KOREAN_ENDING).search(stretch)):
        return stretch[: ending.start()]
    if not search.regex(HIRAGANA).match(stretch):
        stretch = search.regex(HIRAGANA).sub("", stretch)
    return stretch.removesuffix("ー") if len(stretch) > 3 else stretch


def is_ascii_but_for_punctuation(text: str) -> bool:
    """If so, the patterns for other scripts can be spared. They take 10 ms to compile."""
    return text.isascii() or text.translate(TYPOGRAPHY).isascii()


def is_unspaced(char: str) -> bool:
    """Is it a letter of a script that puts no spaces between words?"""
    return char.isalpha() and is_run(char) and not is_korean(char)


def is_korean(word: str) -> bool:
    return "\uac00" <= word[:1] <= "\ud7af"


def shared_start(a: Sequence[object], b: Sequence[object]) -> int:
    """How many letters, or bytes, two words have in common before they first differ."""
    for place, (ours, theirs) in enumerate(zip(a, b)):
        if ours != theirs:
            return place
    return min(len(a), len(b))
