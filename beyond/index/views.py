"""The ways to index a folder, and the making of one segment from a lot of files."""

from __future__ import annotations

import os
from array import array
from collections import Counter

from .. import search
from .segment import Builder, Counted

BEST = "best"
Lot = list[tuple[str, int, int]]  # each file's relative path, stamp and size


class View:
    """What is indexed: posts or passages, by a tokenizer of the lecture's or by BEST's fields."""

    def __init__(self, folder: str, tokenizer: str, passages: bool) -> None:
        self.folder, self.tokenizer, self.passages = folder, tokenizer, passages

    def counted(self, path: str) -> list[Counted]:
        """What the index keeps of a file's documents. Raises OSError or ValueError."""
        post = search.read_post(os.path.join(self.folder, path))
        texts = [post.text]
        if self.passages or self.tokenizer == BEST:
            from ..rank import best
            from ..text import documents

            cut = documents.cut(path.rpartition(".")[0], post, self.passages)
            if self.tokenizer == BEST:
                return [best.counted(document.page) for document in cut]
            texts = [document.text for document in cut]
        tokenized = map(search.TOKENIZERS[self.tokenizer], texts)
        return [(Counter(tokens), len(tokens), None) for tokens in tokenized]

    def build(self, lot: Lot, code: int) -> tuple[bytes, dict[str, str]]:
        """A segment for these files, or no bytes if none can be read; and {path: why it can't}."""
        builder, skipped = Builder("f" if self.tokenizer == BEST else "I"), {}
        stamps, sizes, parts = array("q"), array("I"), array("I")
        for path, stamp, size in lot:
            try:
                counted = self.counted(path)
            except (OSError, ValueError) as error:
                skipped[path] = f"skipped {search.cause(error)}"
                continue
            builder.add(counted)
            stamps.append(stamp)
            sizes.append(size)
            parts.append(len(counted))
        return builder.finish((code, stamps, sizes, parts)) if stamps else b"", skipped
