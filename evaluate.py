"""Measure search on labelled queries, and try whether embeddings would do better.

    python3 evaluate.py content
    python3 evaluate.py ~/notes --queries my-queries.tsv --misses
    python3 evaluate.py content/en --embeddings http://localhost:11434/v1 --model all-minilm

This file is the lecture's: the metrics, and its lines on quality and cost. The other systems,
the significance tests, the misses and the verdict are in beyond/measure.
"""

from __future__ import annotations

import pickle
import sys
from collections.abc import Callable, Iterable, Set
from statistics import fmean, median
from time import perf_counter
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING or not __package__:
    import queries
    import search
    from beyond import terminal
    from beyond.measure import study, systems
    from beyond.measure.collection import Collection, System
else:
    from . import queries, search
    from .beyond import terminal
    from .beyond.measure import study, systems

SMALL_SET = 40  # queries; a larger set's ranks are not listed
Q = TypeVar("Q")  # a query: its text, or a LabelledQuery


def first_right(hits: search.Hits, answer: str | Set[str]) -> int | None:
    """The rank of the right post, or of the first of several. None if it is not in the top 10."""
    right = answer if isinstance(answer, Set) else {answer}
    return next((rank for rank, (slug, _) in enumerate(hits[:10], 1) if slug in right), None)


def metrics(
    rank_fn: Callable[[Q], search.Hits], qs: Iterable[tuple[Q, str | Set[str]]]
) -> tuple[float, float, list[int | None]]:
    """(MRR@10, recall@3, ranks), for pairs of a query and its right slug, or a set of them."""
    ranks = [first_right(rank_fn(query), answer) for query, answer in qs]
    if not ranks:
        return 0.0, 0.0, ranks
    mrr = fmean(1 / rank if rank else 0 for rank in ranks)  # the mean reciprocal rank
    recall = fmean(rank in (1, 2, 3) for rank in ranks)  # trec_eval calls this success@3
    return mrr, recall, ranks


def seconds(work: Callable[..., object], *arguments: object) -> float:
    """How long one call takes."""
    start = perf_counter()
    work(*arguments)
    return perf_counter() - start


def cost_of(name: str, docs: dict[str, str], index: search.Index, first_build: float) -> str:
    """The index's size, and the median of five builds. A slow build is timed only once."""
    builds = [first_build]
    builds += [seconds(search.Index, docs) for _ in range(4 if first_build < 0.2 else 0)]
    pickled = pickle.dumps((dict(index.postings), index.length, index.norm))
    return (
        f"[{name}] docs={index.N} chars={sum(map(len, docs.values())):,} "
        f"terms={len(index.postings):,} postings={sum(map(len, index.postings.values())):,} "
        f"pickle={len(pickled) / 1024:.0f}KiB build={median(builds) * 1000:.0f}ms"
    )


def lecture_systems(collection: Collection, index: search.Index, k: int) -> dict[str, System]:
    """The three that the lecture compares. Each gives a query's k best posts."""
    return {
        "TF-IDF": collection.system(index.tfidf, k),
        "BM25": collection.system(index.bm25, k),
        "BM25/space": systems.bm25_with(search.tok_space, collection, k),
    }


def print_quality(collection: Collection, compared: dict[str, System], brief: bool) -> None:
    """Each system's metrics on each set of queries."""
    for group, asked in collection.sets().items():
        qs = [(query, query.answers) for query in asked]
        for name, rank_fn in compared.items():
            if brief and name == "BM25/stem":
                continue
            mrr, recall, ranks = metrics(rank_fn, terminal.progress(qs, name))
            listed = f" ranks={ranks}" if len(ranks) <= SMALL_SET else ""
            terminal.say(f"  {group:10} {name:10} MRR@10={mrr:.3f} recall@3={recall:.2f}{listed}")


def print_latency(collection: Collection, index: search.Index) -> None:
    """The time that a query takes: over 20 rounds of a small set, or 5 of a large one's start."""
    texts = [query.text for query in collection.queries]
    texts = texts * 20 if len(texts) <= SMALL_SET else texts[:300] * 5
    for name, rank in ("TF-IDF", index.tfidf), ("BM25", index.bm25):
        times = sorted(1000 * seconds(rank, text) for text in texts)
        p95 = times[int(0.95 * len(times))]
        print(f"  latency {name:6} median={median(times):.3f}ms p95={p95:.3f}ms (n={len(times)})")


@terminal.command
def main() -> None:
    asked = study.evaluate_options(__doc__)
    collections = queries.load_source(asked.source, asked.queries, asked.exclude, asked.passages)
    more = study.Study(asked, collections, metrics)
    for number, collection in enumerate(collections):
        docs, start = collection.texts(), perf_counter()
        index = systems.build_index(collection, search.tok_bigram)
        first_build = perf_counter() - start
        # It is timed before the other systems start, since they take the other cores.
        cost = "" if asked.json else cost_of(collection.name, docs, index, first_build)
        compared = more.with_more(collection, lecture_systems(collection, index, asked.depth))
        if not asked.json:
            if number and not asked.brief:
                print()
            terminal.say(cost)
            print_quality(collection, compared, asked.brief)
            print_latency(collection, index)
        more.report(collection, index, compared)
    more.finish()


if __name__ == "__main__":
    sys.exit(main())
