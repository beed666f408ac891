"""A folder's index at one moment, and the way from a document's number back to its file."""

from __future__ import annotations

import os
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from typing import Any
from unicodedata import is_normalized, normalize

from .. import search
from ..text.page import Page, pages
from .reader import IndexReader
from .stamps import Stamps
from .store import Store

MOST_KEPT = 2**24  # characters of the files that were read last


class Snapshot(IndexReader):
    """The index of the files with these stamps. A ranker sees a folder only through this."""

    def __init__(self, store: Store, stamps: Stamps, forks: int) -> None:
        store.update(stamps)
        super().__init__((holding.segment, holding.live_documents()) for holding in store.holdings)
        self.store, self.stamps, self.view, self.forks = store, stamps, store.view, forks
        self.holdings = {holding.segment: holding for holding in store.holdings}
        self.recent: dict[str, list[Page]] = {}  # by path
        self.kept = 0

    @cached_property
    def norm(self) -> list[float]:
        """Only TF-IDF needs the norms, and after an edit they are the costly part."""
        return self.store.norms(lambda: self.vector_lengths(self.forks))

    @cached_property
    def slugs(self) -> dict[str, str]:
        """{path: id}, but only if two files might share an id. Most folders are spared the sort."""
        names = "\0".join([*self.stamps.values(), ""])
        endings = (names.count(extension + "\0") for extension in search.EXTENSIONS)
        if len(self.stamps) in endings and is_normalized("NFC", names):
            return {}
        return {path: slug for slug, path in search.name_files(self.stamps.values()).items()}

    def place(self, doc: int) -> tuple[str, int]:
        """The path of a document's file in the folder, and which of that file's pages it is."""
        segment, number = self.locate(doc)
        holding = self.holdings[segment]
        file = bisect_right(holding.starts, number) - 1
        return self.stamps[holding.stamps[file]], number - holding.starts[file]

    def path(self, doc: int) -> str:
        """Where a user would open a document's file."""
        return os.path.join(self.view.folder, self.place(doc)[0])

    def slug(self, doc: int) -> str:
        """The id of a document's post."""
        path = self.place(doc)[0]
        return self.slugs.get(path) or normalize("NFC", path).rpartition(".")[0]

    def order(self, doc: int) -> tuple[str, int]:
        """What settles a tie: the post's id, then the place in the post."""
        return self.slug(doc), self.place(doc)[1]

    def read_file(self, doc: int) -> list[Page]:
        """The pages of a document's file as it is now. It has none if it has just gone."""
        if (known := self.recent.get(path := self.path(doc))) is not None:
            return known
        try:
            post = search.read_post(path)
        except (OSError, ValueError):
            return []
        if self.kept > MOST_KEPT:
            self.recent, self.kept = {}, 0
        found = self.recent[path] = list(pages(self.slug(doc), post, self.view.passages))
        self.kept += len(post.source)
        return found

    def read_page(self, doc: int) -> Page | None:
        """A document's page, read from its file."""
        found, part = self.read_file(doc), self.place(doc)[1]
        return found[part] if part < len(found) else None


class Slugs(Sequence[str]):
    """The id of each document's post, looked up only when it is asked for."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot

    def __len__(self) -> int:
        return self.snapshot.N

    def __getitem__(self, place: Any) -> Any:
        docs = range(len(self))[place]
        return self.snapshot.slug(docs) if isinstance(docs, int) else [self[doc] for doc in docs]
