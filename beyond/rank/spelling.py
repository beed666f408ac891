"""Forgive a typo: what was probably meant by a word that no page holds."""

from __future__ import annotations

import re
from collections.abc import Iterable

from .. import search
from ..index.reader import MergedPostings
from .forms import is_code, is_compound
from .words import BY_ITSELF, KATAKANA, by_itself, is_korean, is_run

LONGEST_GUESSED = 64  # letters; no longer word is guessed at
LONGEST_COMPOUND = 200
PLAIN_PART = "[A-Za-z]{3,64}"
SHORTEST_START = 6  # letters
MOST_LONGER = 5
SHORTEST_RUN = 5  # letters. In a shorter one, any change makes another word.
OTHER_KANA = {code + a: code + b for code in range(0x3041, 0x3097) for a, b in ((0, 96), (96, 0))}


def guess(word: str, postings: MergedPostings) -> list[str]:
    """The words to search for in its place, any of which will do. One may be a prefix*."""
    if len(word) > LONGEST_GUESSED or is_code(word):
        return []
    if is_run(word):
        return guess_run(word, postings)
    plain = word.replace("ae", "a").replace("oe", "o").replace("ue", "u")
    if len(word) > 4 and plain != word and plain in postings:  # Schluessel for Schlüssel
        return [plain]
    if len(word) > 1 and postings.starting(word):
        return [word + "*"]
    if near := near_spelling(word, postings):
        return [near]
    return longer_words(word, postings) or shorter_word(word, postings)


def guess_compound(core: str, postings: MergedPostings) -> list[str]:
    """Other compounds to try: this one with its typos mended, and a path's shorter tails."""
    if len(core) > LONGEST_COMPOUND:
        return []
    steps = search.regex(r"[/\\]").split(core)
    tails = ["/".join(steps[start:]) for start in range(1, len(steps))]

    def mended(name: re.Match[str]) -> str:
        word = name[0].lower()
        is_known = word in postings or postings.starting(search.stem(word))
        return name[0] if is_known else near_spelling(word, postings) or name[0]

    respelt = core if tails[1:] else search.regex(PLAIN_PART).sub(mended, core)
    return [other for other in [respelt, *tails] if other != core and is_compound(other)]


def near_spelling(word: str, postings: MergedPostings) -> str:
    # Most slips leave the first letter first or second, and those words are quick to go through.
    likely = {*postings.starting(word[0]), *postings.starting(word[1::-1])}
    return nearest(word, likely, postings) or nearest(word, postings, postings)


def guess_run(run: str, postings: MergedPostings) -> list[str]:
    """The same word in the other kana, or a long one with a letter changed."""
    other = run.translate(OTHER_KANA)
    if other != run and all(pair in postings for pair in search.tok_bigram(other)):
        return [other]
    if len(run) >= SHORTEST_RUN and (is_korean(run) or search.regex(KATAKANA).match(run)):
        token = by_itself(run)
        close = [w for w in postings.starting(token[:2]) if within(token, w, 1)] if token else []
        return [commonest(close, postings).removeprefix(BY_ITSELF)] if close else []
    return []


def within(a: str, b: str, edits: int) -> bool:
    """Do so many edits make one word the other? An edit adds, drops, changes or swaps letters."""
    if a == b or not edits or abs(len(a) - len(b)) > edits:
        return a == b
    same = next((i for i, (x, y) in enumerate(zip(a, b)) if x != y), min(len(a), len(b)))
    a, b = a[same:], b[same:]
    rests = [(a[1:], b), (a, b[1:]), (a[1:], b[1:])]
    if a[:2] == b[1::-1]:
        rests.append((a[2:], b[2:]))
    return any(within(x, y, edits - 1) for x, y in rests)


def commonest(words: Iterable[str], postings: search.Postings) -> str:
    """The word that most pages hold. Of several, the first in the alphabet."""
    return max(sorted(words), key=lambda word: len(postings[word]))


def nearest(word: str, among: Iterable[str], postings: search.Postings) -> str:
    """The commonest word one edit away, or two for a long word, or "" if there is none."""
    if not 3 <= len(word) <= LONGEST_GUESSED:
        return ""
    most, letters = 2 if len(word) >= 8 else 1, set(word)
    sizes = range(len(word) - most, len(word) + most + 1)
    alike = [
        term
        for term in among
        if len(term) in sizes and (term[0] == word[0] or term[-2:] == word[-2:] or len(term) == 3)
        if len(letters.symmetric_difference(term)) <= 2 * most and not is_code(term)
        if term[0] != "#"  # under which a tag is filed
    ]
    swapped = [term for term in alike if sorted(term) == sorted(word)]  # the commonest slip of all
    tries = [(1, swapped)]
    if len(word) > 3:  # nearly any word of three letters is one edit from another
        tries += [(edits, alike) for edits in range(1, most + 1)]
    for edits, terms in tries:
        if close := [term for term in terms if within(word, term, edits)]:
            return commonest(close, postings)
    return ""


def longer_words(word: str, postings: search.Postings) -> list[str]:
    """The commonest words that hold this one, as Haftpflichtversicherung holds Versicherung."""
    found = [term for term in postings if word in term and term[0] != "#"] if len(word) > 4 else []
    return sorted(found, key=lambda term: (-len(postings[term]), term))[:MOST_LONGER]


def shorter_word(word: str, postings: search.Postings) -> list[str]:
    """The longest word that this one starts with, as configuration does with config."""
    starts = (word[:size] for size in range(len(word) - 1, SHORTEST_START - 1, -1))
    return [start for start in starts if start in postings][:1]
