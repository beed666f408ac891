"""Do the same to each page, on every core."""

from __future__ import annotations

import gc
import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from math import ceil
from typing import TypeVar

from ..index import forks
from ..index.forks import cores
from ..terminal import progress

T = TypeVar("T")
R = TypeVar("R")

LEAST_BATCH = 20  # fewer pages would not repay a fork


def in_batches(work: Callable[[Iterable[T]], R], items: Sequence[T], label: str) -> list[R]:
    """Cut the items into a batch for each core, in their order, and give each batch's result."""
    number = max(1, min(cores(), len(items) // LEAST_BATCH))
    size = ceil(len(items) / number)

    def pickled(start: int) -> bytes:
        return pickle.dumps(work(items[start : start + size]))

    others = [forks.start(partial(pickled, n * size)) for n in range(1, number)]
    steps = progress(range(len(items)), label)  # this batch's progress stands for all of theirs
    own = work(items[step // number] for step in steps if step % number == 0)
    return [own, *(pickle.loads(wait()) for wait in others)]


@contextmanager
def without_collection() -> Iterator[None]:
    """A build makes millions of lists and no cycles: looking for those only costs time."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
