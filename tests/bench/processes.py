"""What only a fresh process can show: peak memory, and the time of whole commands."""

from __future__ import annotations

import multiprocessing
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import workload
from engines import ENGINES, Docs
from library import Table, compare, installed

import search

MEMORY_QUERIES = 10_000
ROOT = Path(search.__file__).parent
BM25S_SEARCH = """import sys, bm25s
print(bm25s.BM25.load(sys.argv[1], mmap=True).retrieve([sys.argv[2:]], k=3, show_progress=False))"""
STAT_ALL = """import os, sys
[os.stat(os.path.join(d, name)) for d, _, names in os.walk(sys.argv[1]) for name in names]"""


def peak_megabytes(name: str, source: str) -> float:
    """By Linux's account of this process: getrusage would count its parent's peak too."""
    docs, _ = workload.load(source)
    ask = ENGINES[name](docs)
    for text in workload.distinct_queries(docs, MEMORY_QUERIES):
        ask(text)
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def measure_memory(source: str) -> Table:
    peaks = {}
    for name in installed():
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            peaks[name] = pool.apply(peak_megabytes, (name, source))
    rows = [[name, f"{mb:.0f}", f"{mb / peaks['textbook']:.2f}"] for name, mb in peaks.items()]
    return [[f"peak after {MEMORY_QUERIES:,} queries", "MB", "of the textbook's"], *rows]


def time_commands(folder: str, docs: Docs, query: str) -> Table:
    """Whole processes. Each is run once first, so "repeated" finds a saved index."""
    words = search.tok_bigram(query)
    with tempfile.TemporaryDirectory() as scratch:

        def run(*command: str, cache: str = "cache") -> None:
            env = {**os.environ, "XDG_CACHE_HOME": os.path.join(scratch, cache)}
            done = subprocess.run(command, env=env, capture_output=True, text=True)
            if done.returncode > 1:
                raise ValueError(f"{command} failed: {done.stderr}")

        def cold() -> None:
            shutil.rmtree(os.path.join(scratch, "cold"), ignore_errors=True)
            ours(query, cache="cold")

        ours = partial(run, sys.executable, str(ROOT / "search.py"), folder)
        typo = max(words, key=len)[:-1] + "qq"
        jobs: dict[str, Callable[[], object]] = {
            "search.py, repeated": partial(ours, query),
            "  --explain": partial(ours, query, "--explain"),
            "  --tokenizer stem": partial(ours, query, "--tokenizer", "stem"),
            "  --tokenizer space": partial(ours, query, "--tokenizer", "space"),
            "  --passages": partial(ours, query, "--passages"),
            "  as a phrase": partial(ours, f'"{query}"'),
            "  with a misspelt word": partial(ours, query, typo),
            "search.py, first run": cold,
            "search.py --no-cache": partial(ours, query, "--no-cache"),
            "grep -rli": partial(run, "grep", "-rliF", query, folder),
            "Python, stat every file": partial(run, sys.executable, "-c", STAT_ALL, folder),
        }
        if "bm25s NumPy" in installed():
            import bm25s

            engine, saved = bm25s.BM25(k1=search.K1), os.path.join(scratch, "bm25s")
            engine.index([search.tok_bigram(text) for text in docs.values()], show_progress=False)
            engine.save(saved)
            # bm25s imports Numba and SciPy if it can, which takes longer than its search.
            for label, hidden in ("with SciPy", "numba=None"), ("bare", "numba=None, scipy=None"):
                code = f"import sys; sys.modules.update({hidden})\n{BM25S_SEARCH}"
                jobs[f"bm25s, {label}"] = partial(run, sys.executable, "-c", code, saved, *words)
        for job in jobs.values():
            job()
        return compare(f"whole command: {query}", jobs, 7)
