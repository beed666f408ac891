"""Each engine's peak memory, in a fresh process. Needs Linux."""

from __future__ import annotations

import multiprocessing
import re
from pathlib import Path

import workload
from engines import ENGINES
from library import Table, installed

MEMORY_QUERIES = 10_000


def peak_megabytes(name: str, source: str) -> float:
    """By Linux's account of this process: getrusage would count its parent's peak too."""
    docs = workload.load(source)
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
