"""Which documents a query allows: those with its phrases and tags, and without its --not words."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from .. import search
from ..index.corpus import Corpus
from ..index.views import BEST
from ..text.documents import Document
from .forms import SAME_STEM
from .pages import tag_terms
from .query import Query, may_hold, phrase_starts, phrase_words
from .words import is_run

Wanted = Callable[[int], bool]


def holds(document: Document, phrase: str) -> bool:
    """Does the phrase stand in the document, as it was written or as a reader sees it?"""
    return any(True for text in document.readings() for _ in phrase_starts(phrase, text))


def with_phrase(corpus: Corpus, phrase: str) -> Wanted:
    """A file is read only if the postings allow it, and once for all its passages."""
    possible = may_hold(corpus.index, phrase)

    @cache
    def holders(path: str) -> set[int]:
        return {i for i, document in enumerate(corpus.documents(path)) if holds(document, phrase)}

    def wanted(doc: int) -> bool:
        if possible is not None and doc not in possible:
            return False
        path, part = corpus.place(doc)
        return part in holders(path)

    return wanted


def without(corpus: Corpus, word: str) -> Wanted:
    """A word is looked up, in the best ranking with its forms. Anything longer is a phrase."""
    words, index = phrase_words(word), corpus.index
    if not words:
        raise ValueError(f"nothing to leave out in {word!r}: give --not a word")
    if words[1:] or is_run(words[0]) or words != search.tok_bigram(word):
        has_phrase = with_phrase(corpus, word)
        return lambda doc: not has_phrase(doc)
    tokens = index.tokenize(word)[:1]
    if corpus.view.tokenizer == BEST:
        forms = corpus.best.reader.term(words[0] + "*" * word.endswith("*")).forms
        tokens = [form for form, worth in forms.items() if worth >= SAME_STEM]
    holders = {doc for token in tokens for doc in index.postings[token]}
    return lambda doc: doc not in holders


def tagged_files(pages: Corpus, tag: str) -> set[str]:
    """The paths of the files with this tag, or one below it, by the best ranking's index."""
    term = tag_terms(search.normal("NFKC", tag))[-1]
    return {pages.place(doc)[0] for doc in pages.index.postings[term]}


def allowed(corpus: Corpus, query: Query, tagged: list[set[str]]) -> Wanted:
    """All of a query's conditions as one, the quickest first."""
    tests: list[Wanted] = []
    if tagged:
        paths = set.intersection(*tagged)
        tests.append(lambda doc: corpus.place(doc)[0] in paths)
    tests += [without(corpus, word) for word in query.without]
    tests += [with_phrase(corpus, phrase) for phrase in query.phrases]
    return lambda doc: all(test(doc) for test in tests)
