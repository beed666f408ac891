"""Timings inside one process, where the engines take turns."""

from __future__ import annotations

import gc
from collections.abc import Callable
from math import isclose
from statistics import median

from engines import ENGINES, SCORES, Ask, Docs

import queries
import search
import sweep
from evaluate import seconds
from tests.reference import Textbook

Table = list[list[str]]
TURNS = 5
TURN = 900  # queries in one engine's turn, in whole passes, however few distinct ones there are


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
        if any(term.startswith("*") for term in index.terms(text)):
            continue  # only we look for a lone character inside runs
        ours = SCORES["bm25lab"](engines["bm25lab"](text))
        for name in SCORES.keys() & engines.keys():
            theirs = SCORES[name](engines[name](text))
            same = all(isclose(a, b, rel_tol=1e-4) for a, b in zip(ours, theirs))
            if not same or len(ours) != len(theirs):
                raise ValueError(f"{name} disagrees on {text!r}: {theirs} against {ours}")


def time_queries(docs: Docs, asked: list[queries.Query]) -> Table:
    """Microseconds for a query: on a new index, and on the passes after that."""
    texts = [query.text for query in asked]
    engines = {name: ENGINES[name](docs) for name in installed()}
    gc.collect()
    times: dict[str, list[float]] = {name: [] for name in engines}
    for _ in range(TURNS):
        for name, ask in engines.items():
            times[name] += [1e6 * seconds(ask, text) for text in texts * (TURN // len(texts))]
    check_agreement(engines, texts, search.Index(docs))
    table = [["µs a query", "first: median", "p95", "ratio", "repeated: median", "p95", "ratio"]]
    for name in engines:
        table.append([name])
        for part in slice(len(texts)), slice(len(texts), None):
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
    """The textbook is timed with its own regex tokenizer too, since ours is part of the gain."""

    def from_cold(name: str) -> Callable[[], object]:
        return lambda: (
            search.word_forms.cache_clear(),
            search.stem.cache_clear(),
            ENGINES[name](docs),
        )

    jobs = {name: from_cold(name) for name in installed() if name != "bm25lab TF-IDF"}
    jobs["textbook, own tokenizer"] = lambda: Textbook(docs)
    return compare("build", jobs, 3 if len(docs) > 1000 else 21)


def time_sweep(docs: Docs, asked: list[queries.Query]) -> Table:
    """sweep.py's work, from the texts to the grid, with our index and with the textbook's."""
    jobs = {
        "bm25lab": lambda: sweep.sweep(search.Index(docs), asked),
        "textbook": lambda: sweep.sweep(Textbook(docs), asked),
    }
    return compare("build and sweep", jobs, 1)
