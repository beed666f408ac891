"""The best ranking's constants and rule tables, as data for search.js."""

from __future__ import annotations

import re
from collections import defaultdict
from unicodedata import category, is_normalized, normalize

from .. import search
from ..rank import (
    fields,
    forms,
    query,
    ranking,
    readings,
    second_look,
    spelling,
    unspaced,
    wording,
    words,
)

MOST_COMPLETIONS = 48  # of a prefix. Each may cost a download, so only the commonest are taken.

# Every number that these name in capitals is shipped under that name.
MIRRORED = words, wording, forms, unspaced, spelling, readings, second_look, ranking, query
PATTERNS = {
    "RAISED": search.RAISED,
    "JOINT": search.JOINT,
    "PAIRED": f"[{search.PAIRED}]",
    "FOLDED_WORD_OR_RUN": search.WORD_OR_RUN,
    "WORD_OR_RUN": words.WORD_OR_RUN,
    "ACCENTED": words.ACCENTED,
    "AROUND_A_NUMBER": words.AROUND_A_NUMBER,
    "KANJI": words.KANJI,
    "HANGUL": words.HANGUL,
    "HIRAGANA": words.HIRAGANA,
    "KATAKANA": words.KATAKANA,
    "SINGLES": words.SINGLES,
    "STRETCH": words.STRETCH,
    "KANJI_WITH_KANA": words.KANJI_WITH_KANA,
    "KOREAN_ENDING": words.KOREAN_ENDING,
    "CONTRACTION": wording.CONTRACTION,
    "CHUNK": wording.CHUNK,
    "DATE_OR_PATH": wording.DATE_OR_PATH,
    "WORD_IN_A_RUN": wording.WORD_IN_A_RUN,
    "ENGLISH_ENDING": forms.ENGLISH_ENDING,
    "OTHER_ENDING": forms.OTHER_ENDING,
    "NOUN_IN_U": forms.NOUN_IN_U,
    "SHORT_PLURAL": forms.SHORT_PLURAL,
    "DATE": forms.DATE,
    "PLAIN_PART": spelling.PLAIN_PART,
    "PHRASE": query.PHRASE,
    "NOT_PAIRED": query.NOT_PAIRED,
    "QUOTATION_MARK": query.QUOTATION_MARK,
}


def in_javascript(pattern: str) -> str:
    r"""One of our patterns, for a RegExp with the u flag. There \w and \d know only ASCII."""
    if pattern.startswith("(?a)"):
        return pattern.removeprefix("(?a)")
    pattern = re.sub(r"\[\^\\W(.*?)\]", r"(?:(?![\1])[\\p{L}\\p{N}_])", pattern)
    pattern = re.sub(r"\\U(\w{8})", r"\\u{\1}", pattern)
    return pattern.replace(r"\d", r"\p{Nd}").replace(r"\s", r"\p{White_Space}")


def plain_fold(char: str) -> str:
    """What words.js makes of a character, unless `folding` says otherwise."""
    kind, base = category(char), normalize("NFD", char)[0]
    if kind[0] == "L" and base < "\u0400":  # Latin and Greek lose their accents
        return base.lower()
    if kind == "Cf" or "\U000e0100" <= char <= "\U000e01ef":  # which only choose a kanji's shape
        return ""
    return char.lower() if kind[0] in "LN" or kind in ("Mn", "Mc") else " "


def folding() -> dict[str, str]:
    """{what is searched for: the characters that become it}, where search.fold does more."""
    table: dict[str, str] = defaultdict(str)
    for code in [*range(0x20000), *range(0xE0000, 0xE1000)]:  # between them are only Han
        char = chr(code)
        if is_normalized("NFKC", char) and category(char) != "Cn":
            if (folded := search.searched_as(code)) != plain_fold(char):
                table[folded] += char
    return table


def rules() -> dict[str, object]:
    """The type Rules of rules.js."""
    numbers = {
        name: value
        for module in MIRRORED
        for name, value in vars(module).items()
        if name.isupper() and isinstance(value, (int, float))
    }
    endings = {f"ENDING_{n}": ending for n, ending in enumerate(search.ENDINGS)}
    patterns = {**PATTERNS, **{name: goes for name, (goes, _) in endings.items()}}
    return {
        "numbers": {**numbers, "MOST_COMPLETIONS": MOST_COMPLETIONS},
        "patterns": {name: in_javascript(pattern) for name, pattern in patterns.items()},
        "weights": fields.WEIGHTS,
        "bonuses": second_look.RULES,
        "smallWords": sorted(wording.SMALL_WORDS),
        "endings": [[name, comes] for name, (_, comes) in endings.items()],
        "folding": folding(),
    }
