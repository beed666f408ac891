"""Which documents a query allows: by its phrases and tags, its --not words and its --in paths."""

from __future__ import annotations

__lazy_modules__ = [f"{__package__}.fields"]  # for --tag

import os
from collections.abc import Sequence

from .. import search
from ..index.snapshot import Root, Snapshot
from ..text.page import Page
from .fields import tag_terms
from .query import Query, phrase_starts, phrase_words
from .ranker import Ranker, Wanted
from .words import is_run


def holds(page: Page, phrase: str) -> bool:
    """Does the phrase stand in the page, as it was written or as it is seen, or in its path?"""
    path = "/".join([*page.folders, *page.names[:1]])
    texts = page.written, f"{page.title}\n{page.text}", path, *page.names[1:]
    return any(True for text in texts for _ in phrase_starts(phrase, text))


def with_phrase(snapshot: Snapshot, ranker: Ranker, phrase: str) -> Wanted:
    """A file is read only if the postings allow it, and once for all its passages."""
    possible = ranker.may_hold(phrase)
    holders: dict[str, set[int]] = {}  # path -> those of its pages that hold the phrase

    def wanted(doc: int) -> bool:
        if possible is not None and doc not in possible:
            return False
        if (path := snapshot.path(doc)) not in holders:
            pages = enumerate(snapshot.read_file(doc))
            holders[path] = {part for part, page in pages if holds(page, phrase)}
        return snapshot.place(doc)[1] in holders[path]

    return wanted


def without(snapshot: Snapshot, ranker: Ranker, word: str) -> Wanted:
    """A word is looked up, in the best ranking with its forms. Anything longer is a phrase."""
    words = phrase_words(word)
    if not words:
        raise ValueError(f"nothing to leave out in {word!r}: give --not a word")
    if words[1:] or is_run(words[0]) or words != search.tok_bigram(word):
        has_phrase = with_phrase(snapshot, ranker, word)
        return lambda doc: not has_phrase(doc)
    holders = ranker.holders(word)
    return lambda doc: doc not in holders


def tagged_files(snapshot: Snapshot, tag: str) -> set[str]:
    """The paths of the files with this tag, or one below it, by an index of fields.SCHEMA."""
    term = tag_terms(search.normal("NFKC", tag))[-1]
    return {snapshot.path(doc) for doc in snapshot.postings.counts(term)}


def allowed(snapshot: Snapshot, ranker: Ranker, query: Query, tagged: list[set[str]]) -> Wanted:
    """All of a query's conditions as one, the quickest first."""
    tests: list[Wanted] = []
    if tagged:
        paths = set.intersection(*tagged)
        tests.append(lambda doc: snapshot.path(doc) in paths)
    tests += [without(snapshot, ranker, word) for word in query.without]
    tests += [with_phrase(snapshot, ranker, phrase) for phrase in query.phrases]
    return lambda doc: all(test(doc) for test in tests)


class PathGlobs:
    """Does some glob match a path in this folder, or a folder of that path? So --exclude asks."""

    def __init__(self, root: Root, globs: Sequence[str]) -> None:
        as_in_ids = ["/" + g.removeprefix(root.prefix) for g in globs if g.startswith(root.prefix)]
        self.match = search.exclusions(root.folder, [*globs, *as_in_ids]).match
        whole = {os.path.abspath(root.folder), os.path.abspath(root.prefix or ".")}
        self.known = {"": any(os.path.abspath(glob) in whole for glob in globs if glob)}

    def cover(self, path: str) -> bool:
        if path not in self.known:
            matches = self.match(search.normal("NFC", "/" + path)) is not None
            self.known[path] = matches or self.cover(path.rpartition("/")[0])
        return self.known[path]


def within(snapshot: Snapshot, globs: Sequence[str], wanted: Wanted) -> Wanted:
    """The wanted documents that some glob covers. With no globs, all of them."""
    if not globs:
        return wanted
    globs_in = {root: PathGlobs(root, globs) for root in snapshot.roots}

    def is_within(doc: int) -> bool:
        origin = snapshot.origin(doc)
        return globs_in[origin.root].cover(origin.path) and wanted(doc)

    return is_within


def idle(snapshot: Snapshot, globs: Sequence[str]) -> list[str]:
    """The globs that cover no file, and so were probably mistyped."""

    def covers_any(root: Root, glob: str) -> bool:
        return any(map(PathGlobs(root, [glob]).cover, root.stamps.values()))

    return [glob for glob in globs if not any(covers_any(root, glob) for root in snapshot.roots)]
