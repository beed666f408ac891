"""Do the same to each page, on every core."""

from __future__ import annotations

import gc
import pickle
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from ..index import forks
from ..index.forks import cores
from ..terminal import progress

T = TypeVar("T")
R = TypeVar("R")

LEAST_SHARE = 20  # fewer pages would not repay a fork


def on_every_core(work: Callable[[T], R], items: Sequence[T], label: str) -> list[R]:
    """Equal to list(map(work, items))."""
    shares = max(1, min(cores(), len(items) // LEAST_SHARE))

    def pickled(share: int) -> bytes:
        return pickle.dumps([work(item) for item in items[share::shares]])

    others = [forks.start(partial(pickled, share)) for share in range(1, shares)]
    done = [[work(items[n]) for n in progress(range(len(items)), label) if n % shares == 0]]
    done += [pickle.loads(wait()) for wait in others]
    return [done[n % shares][n // shares] for n in range(len(items))]


@contextmanager
def without_collection() -> Iterator[None]:
    """A build makes millions of lists and no cycles: looking for those only costs time."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
