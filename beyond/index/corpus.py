"""One view of a folder at one moment: its index, and the way from a number back to its document."""

from __future__ import annotations

import os
from bisect import bisect_right
from functools import cached_property
from unicodedata import is_normalized, normalize

from .. import search
from ..rank.best import Best
from ..rank.words import tok_words
from ..text import documents
from ..text.documents import Document
from .merged import MergedIndex
from .stamps import Stamps
from .store import Store
from .views import BEST

MOST_KEPT = 2**24  # characters of the files that were read last


class Corpus:
    def __init__(self, store: Store, stamps: Stamps, forks: int) -> None:
        store.update(stamps)
        self.store, self.stamps, self.view, self.forks = store, stamps, store.view, forks
        self.holdings = {holding.segment: holding for holding in store.holdings}
        name = self.view.tokenizer
        segments = ((holding.segment, holding.live_documents()) for holding in store.holdings)
        self.index = MergedIndex(segments, tok_words if name == BEST else search.TOKENIZERS[name])
        self.read: dict[str, list[Document]] = {}  # by path
        self.kept = 0

    @cached_property
    def best(self) -> Best:
        return Best(self.index, self.order)

    def need_norms(self) -> None:
        """Only TF-IDF needs them, and after an edit they are the costly part."""
        index = self.index
        index.norm = index.norm or self.store.norms(lambda: index.vector_lengths(self.forks))

    @cached_property
    def slugs(self) -> dict[str, str]:
        """{path: id}, but only if two files might share an id. Most folders are spared the sort."""
        names = "\0".join([*self.stamps.values(), ""])
        endings = (names.count(extension + "\0") for extension in search.EXTENSIONS)
        if len(self.stamps) in endings and is_normalized("NFC", names):
            return {}
        return {path: slug for slug, path in search.name_files(self.stamps.values()).items()}

    def slug(self, path: str) -> str:
        return self.slugs.get(path) or normalize("NFC", path).rpartition(".")[0]

    def place(self, doc: int) -> tuple[str, int]:
        """The path of a document's file, and which of that file's documents it is."""
        segment, number = self.index.locate(doc)
        holding = self.holdings[segment]
        file = bisect_right(holding.starts, number) - 1
        return self.stamps[holding.stamps[file]], number - holding.starts[file]

    def order(self, doc: int) -> tuple[str, int]:
        """What settles a tie: the post's id, then the place in the post."""
        path, part = self.place(doc)
        return self.slug(path), part

    def id(self, doc: int) -> str:
        """A post's id, or a passage's, which takes reading its file."""
        document = self.document(doc) if self.view.passages else None
        return document.id if document else self.order(doc)[0]

    def documents(self, path: str) -> list[Document]:
        """A file's documents as it is now. It has none if it has just gone."""
        if path not in self.read:
            try:
                post = search.read_post(os.path.join(self.view.folder, path))
            except (OSError, ValueError):
                return []
            if self.kept > MOST_KEPT:
                self.read, self.kept = {}, 0
            self.read[path] = documents.cut(self.slug(path), post, self.view.passages)
            self.kept += len(post.source)
        return self.read[path]

    def document(self, doc: int) -> Document | None:
        path, part = self.place(doc)
        return next(iter(self.documents(path)[part : part + 1]), None)
