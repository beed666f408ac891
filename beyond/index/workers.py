"""Index many files on every core.

Each lot goes to a new interpreter, which hands back bytes and ends. Unlike multiprocessing's, such
a worker starts alike on every system, never imports the caller's script, and can't be left waiting.
"""

from __future__ import annotations

import gc
import marshal
import os
import sys
from collections.abc import Iterator
from itertools import accumulate, groupby
from math import ceil

from .schema import Lot, View

LOT = 8_000_000  # bytes of Markdown in a full lot, which bounds a worker's memory
LEAST = 400_000  # a smaller lot would not repay starting a worker
MOST_WORKERS = 8
Built = tuple[bytes, dict[str, str]]


def cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return min(len(affinity(0)) if affinity else os.cpu_count() or 1, MOST_WORKERS)


def share_out(files: Lot) -> list[Lot]:
    """The files in lots of about one size, and as many lots as keep every core busy."""
    ends = list(accumulate(size for _, _, size in files))
    total = ends[-1] + 1
    number = max(1, min(cores() * ceil(total / LOT / cores()), total // LEAST))
    lots = groupby(zip(files, ends), lambda row: (row[1] - row[0][2] // 2) * number // total)
    return [[file for file, _ in rows] for _, rows in lots]


def worker_command() -> list[str]:
    """It imports from the standard library and from here, and not from the user's folder."""
    start = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import work; work()"
    root = os.path.abspath(__file__)
    for _ in __name__.split("."):
        root = os.path.dirname(root)
    library = [path for path in sys.path if path.startswith(sys.base_prefix)]
    return [sys.executable, "-S", "-c", start, *library, root]


def work() -> None:
    """A worker's whole life."""
    gc.disable()  # it makes millions of lists, and no cycles
    import pickle

    view, lot, code = pickle.load(sys.stdin.buffer)
    sys.stdout.buffer.write(marshal.dumps(view.build(lot, code)))
    sys.stdout.buffer.flush()
    os._exit(0)  # without freeing them one by one


def build_all(view: View, lots: list[Lot], code: int) -> Iterator[Built]:
    """view.build for each lot, in order. A lot whose worker fails is built here instead."""
    is_python = os.path.basename(sys.executable or "").lower().startswith(("python", "pypy"))
    if len(lots) < 2 or cores() < 2 or not is_python:  # in uWSGI, say, it is not
        yield from (view.build(lot, code) for lot in lots)
        return
    import pickle
    from concurrent.futures import ThreadPoolExecutor
    from subprocess import PIPE, Popen

    threads = ThreadPoolExecutor(cores())
    running: set[Popen[bytes]] = set()

    def in_a_worker(lot: Lot) -> Built | None:
        job = pickle.dumps((view, lot, code))
        try:
            running.add(worker := Popen(worker_command(), stdin=PIPE, stdout=PIPE, stderr=PIPE))
            output = worker.communicate(job)[0]
            running.remove(worker)  # it holds on to all its output
            data, skipped = marshal.loads(output)
        except (OSError, EOFError, TypeError, ValueError):
            return None
        return data, skipped

    try:
        for lot, built in zip(lots, threads.map(in_a_worker, lots)):
            yield built or view.build(lot, code)
    finally:  # as on Ctrl-C
        threads.shutdown(wait=False, cancel_futures=True)
        for worker in list(running):
            worker.kill()
        threads.shutdown()
