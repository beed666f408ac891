"""From the words that were typed to the terms that the best ranking looks for.

The index holds words as they were written. Here each word of a query is widened into one term
that stands for all its forms, and a word that no page holds is read in other ways.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache

from .. import search
from ..index.reader import IndexReader
from . import spelling
from .words import is_run, tokens_of, typed_words, versions

# What a mention is worth, where the word as typed is worth 1
SAME_STEM = 0.5  # caches for caching
SAME_FAMILY = 0.25  # configure for configuration
MOST_FORGIVEN = 8  # words of one query
PREFIX = r"(?<![\w*])(\w+)\*(?![\w*])"
OTHER_KANA = {code + a: code + b for code in range(0x3041, 0x3097) for a, b in ((0, 96), (96, 0))}

Forms = dict[str, float]  # a word of the index -> what a mention of it is worth


class Term:
    """One word of a query, with its forms counted together."""

    def __init__(self, index: IndexReader, label: str, forms: Forms) -> None:
        self.label = label
        self.forms = {
            form: worth for form, worth in sorted(forms.items()) if form in index.postings
        }
        counts = dict(index.postings[label]) if label in self.forms else {}
        for form, worth in self.forms.items():
            for doc, tf in index.postings[form].items() if form != label else ():
                counts[doc] = counts.get(doc, 0) + worth * tf
        self.counts, self.idf = counts, search.idf(len(counts), index.N)


class QueryReader:
    """Reads queries against one index. `are_neighbours(a, b)` says if some page has "a b"."""

    def __init__(self, index: IndexReader, are_neighbours: Callable[[str, str], bool]) -> None:
        self.index, self.postings, self.are_neighbours = index, index.postings, are_neighbours
        self.term = lru_cache(maxsize=2**10)(self.new_term)

    def new_term(self, word: str) -> Term:
        """The term for a word, or for all the words that start with a prefix*."""
        if word.endswith("*"):
            longer = dict.fromkeys(self.postings.starting(word[:-1]), SAME_STEM)
            return Term(self.index, word, {**longer, word[:-1]: 1})
        return Term(self.index, word, {**self.relatives(word), word: 1})

    def relatives(self, word: str) -> Forms:
        """The words with this one's stem, and those that share its first letters."""
        if len(word) < 3 or is_run(word) or not word[0].isalpha() or spelling.is_code(word):
            return {}
        stem, forms = search.stem(word), {}
        if len(start := search.family(stem)) >= (6 if stem.isascii() else 5):
            forms = {w: SAME_FAMILY for w in self.postings.starting(start) if "_" not in w + word}
        for other in self.postings.starting(stem[:-1] if stem[-1] in "ei" else stem):
            if len(other) <= len(stem) + 5 and search.stem(other) == stem:
                forms[other] = SAME_STEM
        if "\u0600" <= word[0] <= "\u06ff":  # Arabic joins its article to the word
            forms["ال" + word] = forms[word.removeprefix("ال")] = SAME_STEM
        return forms

    def holds(self, word: str) -> bool:
        """Does some page hold this word, or another form of it?"""
        if is_run(word):
            pairs = sorted(
                (self.postings.counts(pair) for pair in search.tok_bigram(word)), key=len
            )
            return any(all(doc in docs for docs in pairs) for doc in pairs[0])
        return word in self.postings or SAME_STEM in self.term(word).forms.values()

    def half_typed(self, word: str) -> list[str] | None:
        """For a word held only in other forms: quicks may be quick, but also quicksort."""
        forms = [form for form, worth in self.term(word).forms.items() if worth == SAME_STEM]
        if self.term(word + "*").forms.keys() <= set(forms):
            return None
        if search.stem(word) == word and word[-1] != "e":  # vari is no form of vary, only its stem
            return [word + "*"]
        return [word + "*", *[form for form in forms if not form.startswith(word)][:1]]

    def other_reading(self, word: str) -> list[str]:
        """The words to search for in place of one that no page holds, if any fit."""
        if len(word) > 64:
            return []
        plain = word.replace("ae", "a").replace("oe", "o").replace("ue", "u")
        if len(word) > 4 and plain != word and self.holds(plain):  # Schluessel for Schlüssel
            return [plain]
        halves = ([word[:cut], word[cut:]] for cut in range(1, len(word)))
        two = next((pair for pair in halves if self.are_neighbours(*pair)), [])
        is_start = len(word) > 1 and self.term(word + "*").counts
        if is_start and min(map(len, two), default=0) < 3:  # therm is hardly "the rm"
            return [word + "*"]
        if two:
            return two
        nearest = spelling.nearest(word, self.postings)
        return [nearest] if nearest else spelling.longer_words(word, self.postings)

    def other_run(self, run: str) -> list[str]:
        """The same for a run: in the other kana, or as Korean words typed without their space."""
        if (other := run.translate(OTHER_KANA)) != run and self.holds(other):
            return [other]
        if len(run) == 1:
            return [run + "*"] if self.term(run + "*").counts else []
        if not search.regex(f"[{search.HANGUL}]+").fullmatch(run):
            return []
        spaced = "".join(a + " " * (a + b not in self.postings) for a, b in zip(run, run[1:] + " "))
        words = spaced.split()
        return words if len(words) < len(run) and all(map(self.holds, words)) else []

    def instead_of(self, typed: str) -> list[str] | None:
        """What to search for in place of a word or run. None if it can stay as it is."""
        word, tokens = word_in(typed), tokens_of(typed)
        if self.holds(word):
            return None if is_run(word) or word in self.postings else self.half_typed(word)
        if is_run(word):  # most runs are sentences, which no page holds whole
            return self.other_run(word) or (None if any(map(self.holds, tokens)) else [])
        parts = [token for token in tokens[1:] if self.holds(token)]
        if spelling.is_code(word):  # utf8 may be written utf-8, but CS8508 is no other CS error
            return parts if parts == tokens[1:] else []
        relatives = [search.family(word) + "*"] if self.term(word).counts else []
        return self.other_reading(word) or parts or relatives

    def joined(self, words: list[str]) -> Iterator[str]:
        """frontmatter for front matter, if pages have it only as one word."""
        for a, b in zip(words, words[1:]):
            if (a + b).isalpha() and a + b in self.postings and not self.are_neighbours(a, b):
                yield from [] if is_run(a) or is_run(b) else [a + b]

    def read(self, text: str, fixed: str = "") -> tuple[list[Term], list[str]]:
        """A query's terms in their order, and notes on them. The `fixed` words stay as typed."""
        text = search.nfkc(text)
        prefixes = set(search.regex(PREFIX).findall(text))
        kept = set(split_words(search.nfkc(fixed)))
        labels: list[str] = []
        changed: dict[str, list[str]] = {}  # what no page holds -> what is searched for instead
        for typed in (words := split_words(text)):
            searched = tokens_of(typed)
            if typed in prefixes and not is_run(typed):
                searched = [word_in(typed) + "*"]
                changed.update({} if self.term(searched[0]).counts else {typed + "*": []})
            elif typed in kept or len(changed) >= MOST_FORGIVEN:
                changed.update({} if is_run(typed) or self.holds(word_in(typed)) else {typed: []})
            elif (others := self.instead_of(typed)) is not None:
                changed[typed] = others
                searched = [x for w in others for x in ([w] if w[-1] == "*" else tokens_of(w))]
            labels += searched
        joined = list(self.joined(list(map(word_in, words))))
        terms = [term for term in map(self.term, labels + joined + versions(text)) if term.counts]
        notes = [note(typed, others) for typed, others in changed.items()]
        return terms, notes + [f"also searched for {word!r}" for word in joined]


def split_words(text: str) -> list[str]:
    """A query's words and runs, as they were typed."""
    pattern = search.regex(r"\w+" if text.isascii() else f"{search.LETTERS}|[{search.PAIRED}]+")
    return [
        word for word in pattern.findall(" ".join(typed_words(text))) if search.tok_bigram(word)
    ]


def word_in(typed: str) -> str:
    """A typed word or run, folded."""
    return search.fold(typed).split()[0]


def note(typed: str, others: list[str]) -> str:
    return f"no page holds {typed!r}" + f"; searched for {' '.join(others)!r}" * bool(others)
