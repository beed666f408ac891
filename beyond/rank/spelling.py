"""The words of an index that are spelt nearly like a given one."""

from __future__ import annotations

from .. import search

MOST_LONGER = 5


def is_code(word: str) -> bool:
    """Is it a number or an error code? One digit off is another thing, not a misspelling."""
    return any(map(str.isdigit, word))


def within(a: str, b: str, edits: int) -> bool:
    """Do so many edits make one word the other? An edit adds, drops, changes or swaps letters."""
    if a == b or not edits or abs(len(a) - len(b)) > edits:
        return a == b
    same = next((i for i, (x, y) in enumerate(zip(a, b)) if x != y), min(len(a), len(b)))
    a, b = a[same:], b[same:]
    rests = [(a[1:], b), (a, b[1:]), (a[1:], b[1:])] + [(a[2:], b[2:])] * (a[:2] == b[1::-1])
    return any(within(x, y, edits - 1) for x, y in rests)


def nearest(word: str, postings: search.Postings) -> str:
    """The commonest word one edit away, or two for a long word, if there is one."""
    if not 3 <= len(word) <= 64:
        return ""
    most, letters = 1 + (len(word) >= 8), set(word)
    sizes = range(len(word) - most, len(word) + most + 1)
    alike = [
        term
        for term in postings
        if len(term) in sizes and (term[0] == word[0] or term[-2:] == word[-2:] or len(term) == 3)
        if len(letters.symmetric_difference(term)) <= 2 * most and not is_code(term)
    ]
    swapped = [term for term in alike if sorted(term) == sorted(word)]  # the commonest slip of all
    for edits, terms in [(1, swapped), (1, alike), (2, alike)][: most + (len(word) > 3)]:
        if close := sorted(t for t in terms if within(word, t, edits)):
            return max(close, key=lambda term: len(postings[term]))
    return ""


def longer_words(word: str, postings: search.Postings) -> list[str]:
    """The commonest words that hold this one, as Haftpflichtversicherung holds Versicherung."""
    found = sorted(t for t in postings if word in t) if len(word) > 4 else []
    return sorted(found, key=lambda term: -len(postings[term]))[:MOST_LONGER]
