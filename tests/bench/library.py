"""Timings inside one process, where the engines take turns."""

from __future__ import annotations

import gc
from collections.abc import Callable
from math import isclose
from statistics import median

import workload
from engines import ENGINES, SCORES, Ask, Docs

import search
from evaluate import seconds

Table = list[list[str]]
TURN = 100  # queries in one engine's turn


def installed() -> list[str]:
    """The engines at hand. Trying one also gets its imports and compiling out of the way."""
    names = []
    for name, build in ENGINES.items():
        try:
            build({str(i): f"word{i} 日本語" for i in range(20)})("word1 日本")
            names.append(name)
        except ImportError:
            search.note(f"{name} is not installed")
    return names


def check_agreement(engines: dict[str, Ask], texts: list[str], index: search.Index) -> None:
    """Stop unless the engines with our formula give our scores, rank by rank."""
    for text in texts:
        if any(term not in index.postings for term, _ in index.look_up(text)):
            continue  # only we look for a lone character inside runs
        ours = SCORES["bm25lab"](engines["bm25lab"](text))
        for name in SCORES.keys() & engines.keys():
            theirs = SCORES[name](engines[name](text))
            same = all(isclose(a, b, rel_tol=1e-4) for a, b in zip(ours, theirs))
            if not same or len(ours) != len(theirs):
                raise ValueError(f"{name} disagrees on {text!r}: {theirs} against {ours}")


def time_queries(docs: Docs) -> Table:
    """Microseconds for a query that was never asked before: on a new index, and on a warm one."""
    texts = workload.distinct_queries(docs, workload.WARM_UP + workload.TIMED)
    engines = {name: ENGINES[name](docs) for name in installed()}
    gc.collect()
    times: dict[str, list[float]] = {name: [] for name in engines}
    for start in range(0, len(texts), TURN):
        for name, ask in engines.items():
            times[name] += [1e6 * seconds(ask, text) for text in texts[start : start + TURN]]
    check_agreement(engines, texts[:300], search.Index(docs))
    table = [
        ["µs a new query", "warm: median", "p95", "ratio", "first 100: median", "p95", "ratio"]
    ]
    for name in engines:
        table.append([name])
        for part in slice(workload.WARM_UP, None), slice(100):
            theirs, ours = sorted(times[name][part]), median(times["bm25lab"][part])
            figures = median(theirs), theirs[int(0.95 * len(theirs))], median(theirs) / ours
            table[-1] += "{:,.1f} {:,.0f} {:.2f}".format(*figures).split()
    return table


def compare(title: str, jobs: dict[str, Callable[[], object]], rounds: int) -> Table:
    """Each job's median time, and its ratio to the first job's."""
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, job in jobs.items():
            gc.collect()
            times[name].append(1000 * seconds(job))
    ours = median(next(iter(times.values())))
    rows = [[name, f"{median(ms):,.0f}", f"{median(ms) / ours:.2f}"] for name, ms in times.items()]
    return [[title, "ms", "ratio"], *rows]


def time_builds(docs: Docs) -> Table:
    jobs = {name: (lambda name=name: ENGINES[name](docs)) for name in installed()}
    return compare("build", jobs, 3 if len(docs) > 1000 else 21)
