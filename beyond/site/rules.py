"""The best ranking's constants and rule tables, as data for search.js."""

from __future__ import annotations

import re
from collections import defaultdict
from unicodedata import category, is_normalized

from .. import search
from ..rank import forms, ranking, second_look, words


def in_javascript(pattern: str) -> str:
    r"""One of our patterns, for a RegExp with the u flag. There \w and \d know only ASCII."""
    pattern = re.sub(r"\[\^\\W(.*?)\]", r"(?:(?![\1])[\\p{L}\\p{N}_])", pattern)
    pattern = re.sub(r"\\U(\w{8})", r"\\u{\1}", pattern)
    return pattern.replace(r"\d", r"\p{Nd}").replace(r"\s", r"\p{White_Space}")


def plain_fold(char: str) -> str:
    """What words.js makes of a character, unless `folding` says otherwise."""
    kind = category(char)
    return char.lower() if kind[0] in "LN" or kind in ("Mn", "Mc") else "" if kind == "Cf" else " "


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
    """The type Rules of words.js."""
    patterns = {
        "accented": f"^{words.ACCENTED}$",
        "joint": search.JOINT,
        "raised": search.RAISED,
        "run": f"^[{search.PAIRED}]",
        "singles": words.SINGLES,
        "version": search.VERSION,
        "typed": f"({search.LETTERS})|([{search.PAIRED}\u200b]+)",
        "folded": search.WORD_OR_RUN,
    }
    return {
        "patterns": {name: in_javascript(pattern) for name, pattern in patterns.items()},
        "folding": folding(),
        "endings": [[in_javascript(ending), becomes] for ending, becomes in search.ENDINGS],
        "sameStem": forms.OTHER_FORM,
        "sameFamily": forms.ALIKE,
        "k1": ranking.K1,
        "b": ranking.B,
        "again": ranking.AGAIN,
        "window": second_look.WINDOW,
        "bonus": second_look.RULES,
    }
