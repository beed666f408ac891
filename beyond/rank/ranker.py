"""What a search asks of a ranker. TF-IDF, BM25, the best ranking and the hybrid each give it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from itertools import groupby, islice
from typing import Any, NamedTuple, Protocol

from ..index.segments import Schema
from ..index.snapshot import Snapshot
from .hits import Hit, Share
from .query import Query

Wanted = Callable[[int], bool]  # document number -> does it pass the query's filters?
Order = Callable[[int], Any]  # document number -> what settles a tie, such as its id


class Ranker(Protocol):
    """One query, put to one snapshot."""

    def top(self, k: int, wanted: Wanted) -> dict[int, float]:
        """{document: score} of the k best among the wanted, the best first."""

    def hit(self, doc: int, score: float) -> Hit | None:
        """One of those as it is shown, with its quote. None if its file has just gone."""

    def explain(self, doc: int) -> list[Share]:
        """The parts of its score. They add up to it."""

    def notes(self) -> list[str]:
        """What the user should know of how the query was read."""

    def holders(self, word: str) -> set[int]:
        """The documents that hold a word, which --not leaves out."""

    def may_hold(self, phrase: str) -> set[int] | None:
        """The documents that the postings don't rule out for a phrase. None stands for all."""


class Method(NamedTuple):
    """A way to rank, as --method names it."""

    schema: Callable[[Query], Schema]  # the index that it needs
    ranker: Callable[[Snapshot, Query], Ranker]


def best_of(scores: Mapping[int, float], k: int, order: Order, wanted: Wanted) -> dict[int, float]:
    """The k wanted documents with the highest scores. `order` settles a tie."""
    score_of: Callable[[int], Any] = scores.get
    ties = groupby(sorted(scores, key=score_of, reverse=True), score_of)
    ranked = (doc for _, tied in ties for doc in sorted(tied, key=order))
    return {doc: scores[doc] for doc in islice(filter(wanted, ranked), min(k, len(scores)))}
