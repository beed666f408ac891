"""Each system's figures on one set of queries, and which of our systems is the one to beat."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from math import log2
from statistics import fmean

from .. import search
from .collection import LabelledQuery, Metrics, Ranks, Run
from .significance import Difference, compare, interval, reciprocals

OURS = "Best", "BM25", "BM25/stem", "TF-IDF", "BM25/space"  # in a tie, the earlier one is advised
EMBEDDINGS, HYBRID = "embeddings", "hybrid/embeddings"


def in_top_3(rank: int | None) -> bool:
    """Is this a success? Anything else is a miss."""
    return rank is not None and rank <= 3


def ndcg(hits: search.Hits, grades: Mapping[str, int]) -> float:
    """nDCG@10: the grades found, discounted by rank, as a share of the best possible."""

    top = max([1, *grades.values()])  # dividing by it keeps even absurd grades from overflowing

    def dcg(gains: list[int]) -> float:
        return sum(max(gain, 0) / top / log2(rank + 1) for rank, gain in enumerate(gains[:10], 1))

    best = dcg(sorted(grades.values(), reverse=True))
    return dcg([grades.get(doc, 0) for doc, _ in hits[:10]]) / best if best else 0.0


@dataclass
class Score:
    """One system's figures."""

    mrr: float
    recall: float
    ranks: Ranks
    ndcg: float

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval of the MRR."""
        return interval(reciprocals(self.ranks))


def score(run: Run, asked: list[LabelledQuery], metrics: Metrics) -> Score:
    """A run's figures on these queries. A query without hits counts as 0."""
    labels = [(query, query.answers) for query in asked]
    mrr, recall, ranks = metrics(lambda query: run[query.id], labels)
    return Score(mrr, recall, ranks, fmean(ndcg(run[query.id], query.grades) for query in asked))


@dataclass
class Challenge:
    """How embeddings or another engine fare against the best of our systems."""

    difference: Difference
    fixes: list[str]  # the queries that it brings into the top 3
    breaks: list[str]  # and those that it drops from there


@dataclass
class ScoredSet:
    """Every system's figures on the same queries."""

    name: str
    queries: list[LabelledQuery]
    systems: dict[str, Score]

    @property
    def best(self) -> str:
        """Which of our own systems has the highest MRR."""
        ours = [name for name in OURS if name in self.systems]
        return max(ours, key=lambda name: self.systems[name].mrr)

    @cached_property
    def against_bm25(self) -> dict[str, Difference]:
        """How each system differs from the lecture's BM25."""
        bm25 = self.systems["BM25"].ranks
        return {name: compare(system.ranks, bm25) for name, system in self.systems.items()}

    @cached_property
    def challenges(self) -> dict[str, Challenge]:
        """How each system that is not ours differs from the best that is."""
        best = self.systems[self.best].ranks
        return {
            name: Challenge(
                compare(system.ranks, best),
                self.only_found_by(system.ranks, best),
                self.only_found_by(best, system.ranks),
            )
            for name, system in self.systems.items()
            if name not in OURS
        }

    def only_found_by(self, one: Ranks, other: Ranks) -> list[str]:
        """The queries that one system has in its top 3, and the other misses."""
        rows = zip(self.queries, one, other)
        return [query.text for query, a, b in rows if in_top_3(a) and not in_top_3(b)]


def score_set(
    name: str, asked: list[LabelledQuery], runs: dict[str, Run], metrics: Metrics
) -> ScoredSet:
    """Score every run on these queries."""
    return ScoredSet(name, asked, {key: score(run, asked, metrics) for key, run in runs.items()})
