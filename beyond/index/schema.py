"""What an index keeps of a page."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from .. import search
from .segment import Document

Analyze = Callable[[str, search.Post, bool], Iterable[Document]]  # (id, post, in passages?)


class Schema(NamedTuple):
    """How a ranker wants its posts indexed. Rankers with the same schema share an index."""

    name: str
    analyze: Analyze  # it must be one that pickle can send to a worker
    typecode: str  # of the counts, as in `array`: "I" for whole numbers, "f" for weighted ones
