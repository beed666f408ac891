"""Share a job among copies of this process, which start sooner than workers.py's.

A fork is not safe in a program with threads. So only the commands use it, and not the library.
"""

from __future__ import annotations

import marshal
import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import chain
from math import ceil
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")
MOST_CORES = 8


def cores() -> int:
    """How many processes are worth running at once."""
    affinity = getattr(os, "sched_getaffinity", None)
    return min(len(affinity(0)) if affinity else os.cpu_count() or 1, MOST_CORES)


def start(work: Callable[[], Any]) -> Callable[[], Any]:
    """Start the work in a fork. What is returned waits for its result, or else does it here."""
    if not hasattr(os, "fork"):
        return work
    source, sink = os.pipe()
    reader = open(source, "rb")
    with open(sink, "wb") as writer:
        try:
            child = os.fork()
        except OSError:  # the system allows no more processes
            reader.close()
            return work
        if not child:
            try:
                reader.close()  # so that the write fails, and doesn't wait, if the parent has gone
                writer.write(marshal.dumps(work()))
                writer.flush()
            finally:
                os._exit(0)

    def result() -> Any:
        with reader, suppress(ChildProcessError):
            reply = reader.read()
            os.waitpid(child, 0)
        with suppress(EOFError):
            return marshal.loads(reply)
        return work()  # if it raised an error there, it will here

    return result


def in_shares(work: Callable[[list[T]], list[R]], items: list[T], shares: int) -> list[R]:
    """Equal to work(items), if that takes each item by itself. Forks do all shares but one."""
    if min(shares, len(items)) < 2:
        return work(items)
    size = ceil(len(items) / shares)
    others = [start(partial(work, items[i : i + size])) for i in range(size, len(items), size)]
    return list(chain(work(items[:size]), *(result() for result in others)))
