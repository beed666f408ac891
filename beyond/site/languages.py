"""Which language's index each page goes into."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from locale import locale_alias
from posixpath import dirname

CODE = re.compile(r"([a-z]{2})(-([a-z]{2}|[a-z]{4}|\d{3}))?")  # such as ja, pt-br or zh-hant


def code_of(folder: str) -> str:
    """The language that a folder's name stands for, or ""."""
    match = CODE.fullmatch(folder.lower().replace("_", "-"))
    return match[0] if match and match[1] in locale_alias else ""


def folder_codes(path: str) -> list[tuple[str, str]]:
    """(the folder above, the code) for each folder on a path that is named as a language is."""
    folders = path.split("/")[:-1]
    return [("/".join(folders[:n]), code_of(f)) for n, f in enumerate(folders) if code_of(f)]


def filled_in(declared: Mapping[str, str]) -> dict[str, str]:
    """A page that names no language takes its folder's: by the folder's name, or its other pages.

    Where some pages do name one, a lone it/ or id/ is more likely a topic than a language.
    """
    codes = {path: folder_codes(path) for path in declared}
    side_by_side = Counter(
        above for above, _ in {pair for found in codes.values() for pair in found}
    )
    least = 2 if any(declared.values()) else 1
    in_folder = defaultdict(set)
    for path, lang in declared.items():
        if lang and dirname(path):
            in_folder[dirname(path)].add(lang)

    def guess(path: str) -> str:
        named = [code for above, code in codes[path] if side_by_side[above] >= least]
        others = in_folder[dirname(path)]
        return named[0] if named else min(others) if len(others) == 1 else ""

    return {path: lang or guess(path) for path, lang in declared.items()}


def languages_of(declared: Mapping[str, str]) -> dict[str, str]:
    """path -> language. en and en-US are one, and so are any two that are not translations."""
    langs = filled_in(declared)
    sizes = Counter(langs.values())
    in_own_folder = {code for path in langs for _, code in folder_codes(path) if "-" in code}

    def joined(lang: str) -> str:
        akin = [other for other in sorted(sizes) if other.split("-")[0] == lang.split("-")[0]]
        largest = max(akin, key=lambda other: sizes[other])
        are_apart = ("-" in lang and "-" in largest) or not in_own_folder.isdisjoint(
            [lang, largest]
        )
        return lang if are_apart and 4 * sizes[lang] >= sizes[largest] else largest

    becomes = {lang: joined(lang) for lang in sizes}
    return {path: becomes[lang] for path, lang in langs.items()}
