"""A segment's vectors at one bit a dimension: enough to tell which are worth reading in full.

A bit says whether a vector lies above or below the segment's mean in that dimension. A query's
weights, summed over the dimensions whose bit is set, then rise and fall with its cosine.
"""

from __future__ import annotations

import sys
from array import array
from collections.abc import Callable, Sequence
from itertools import accumulate
from math import fsum
from operator import gt
from typing import Any, NamedTuple

from .client import Vector

MEAN_OF = 200  # vectors, which are enough to find the mean
GROUP, LEVELS = 8, 31  # so many columns, worth up to so much each, add up within a byte
DIGITS = bytes.maketrans(b"\0\1", b"01")


class Sketch(NamedTuple):
    """The pieces of a segment's documents, in order."""

    starts: Sequence[int]  # for each document, the number of its first piece; then their count
    left_out: Sequence[int]  # the documents that were no longer live, and so were never sent
    keys: Sequence[int]  # for each piece, its key among the kept vectors
    lines: Sequence[int]  # and the line at which it starts
    mean: Sequence[float]
    columns: list[bytes]  # for each 8 dimensions, a byte for each piece

    @classmethod
    def of(
        cls,
        docs: list[list[tuple[int, int]] | None],
        vector_of: Callable[[int], Vector],
    ) -> Sketch:
        """From each document's (key, line) for each of its pieces, or None if it is left out."""
        pieces = [piece for doc in docs for piece in doc or []]
        keys = array("q", [key for key, _ in pieces])
        sample = [vector_of(key) for key in sorted(keys)[:MEAN_OF]]
        mean = [fsum(values) / len(sample) for values in zip(*sample)]
        rows = b"".join([sign_bits(vector_of(key), mean) for key in keys])
        width = (len(mean) + 7) // 8
        return cls(
            starts=array("q", [0, *accumulate(len(doc or []) for doc in docs)]),
            left_out=[number for number, doc in enumerate(docs) if doc is None],
            keys=keys,
            lines=array("I", [line for _, line in pieces]),
            mean=mean,
            columns=[rows[column::width] for column in range(width)],
        )

    @classmethod
    def from_saved(cls, saved: Any) -> Sketch:
        """A sketch from its tuple, in which marshal has turned the arrays into bytes."""
        starts, left_out, keys, lines, mean, columns = saved
        return cls(array("q", starts), left_out, array("q", keys), array("I", lines), mean, columns)

    def estimates(self, tables: list[bytes]) -> list[int]:
        """For each piece, sum(table[column[piece]] for table, column in zip(tables, columns)).

        As in search.py's appendix C, an integer serves as a vector, with a lane for each piece, so
        a single `+` adds a whole column at C speed. Lanes of one byte are the quickest, and are
        moved to lanes of two before they could overflow.
        """
        size, total = len(self.keys), 0
        wide = bytearray(2 * size)
        for first in range(0, len(self.columns), GROUP):
            pairs = zip(self.columns[first : first + GROUP], tables[first : first + GROUP])
            narrow = sum(int.from_bytes(column.translate(t), "little") for column, t in pairs)
            wide[::2] = narrow.to_bytes(size, "little")
            total += int.from_bytes(wide, "little")
        sums = array("H", total.to_bytes(2 * size, "little"))
        if sys.byteorder == "big":
            sums.byteswap()
        return sums.tolist()


def sign_bits(vector: Vector, mean: Sequence[float]) -> bytes:
    """Bit i of byte j is set if dimension 8j + i is above the mean."""
    digits = bytes(map(gt, vector, mean)).translate(DIGITS)
    return int(digits[::-1], 2).to_bytes((len(digits) + 7) // 8, "little")


def tables_for(weights: Sequence[float]) -> list[bytes]:
    """For each column, what each of a byte's 256 values is worth to a query, from 0 to LEVELS."""
    padded = [*weights, *[0.0] * (-len(weights) % 8)]
    eights = [padded[start : start + 8] for start in range(0, len(padded), 8)]
    scale = LEVELS / (max(fsum(map(abs, eight)) for eight in eights) or 1)
    tables = []
    for eight in eights:
        sums = [0.5 - scale * fsum(weight for weight in eight if weight < 0)]  # 0.5 rounds it
        for weight in eight:
            step = scale * weight
            sums += [total + step for total in sums]
        tables.append(bytes(map(int, sums)))
    return tables
