"""Pages chosen without words: those within some paths, and all that have a tag."""

from __future__ import annotations

import os
from collections.abc import Sequence

from .. import search
from ..index.snapshot import Root, Snapshot
from . import fields
from .best import Best
from .ranker import Method, Wanted, best_of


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


class TagList(Best):
    """The ranker for a query of tags alone: their posts by id, each as its first page."""

    def top(self, k: int, wanted: Wanted) -> dict[int, float]:
        snapshot = self.snapshot
        term = fields.tag_terms(search.normal("NFKC", self.query.tags[0]))[-1]
        holders = snapshot.postings.counts(term)
        firsts = {doc - snapshot.origin(doc).part for doc in holders}
        return best_of(dict.fromkeys(firsts, 0.0), k, snapshot.order, wanted)


BY_TAG = Method(lambda query: fields.SCHEMA, TagList)
