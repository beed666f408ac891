"""A sorted table in small files, each named by its contents. browser/store.js reads it.

A shelf is a B-tree. Its leaves are files of [key, value], and each level above them lists
[first key, file name]. An edit renames a leaf and the few files above it, and no others.
"""

from __future__ import annotations

import json
from bisect import bisect_left
from collections.abc import Mapping
from hashlib import sha256
from itertools import accumulate

from ..rank.words import BY_ITSELF, is_run, shared_start

LIST_BYTES = 6000  # a longer list of files is cut into files too
PAIR_WEIGHT = 2  # a query in Japanese or Korean is many pairs, so their files are the smaller

Pieces = dict[str, bytes]  # file name -> contents

dump = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode


def checksum(data: bytes) -> str:
    """A short name for these bytes."""
    return sha256(data).hexdigest()[:12]


def add_piece(pieces: Pieces, data: bytes) -> str:
    """Put these bytes among the pieces, and give their name."""
    name = checksum(data)
    pieces[name] = data
    return name


def sort_key(key: str) -> bytes:
    """These sort as JavaScript sorts the strings."""
    return key.encode("utf-16-be")


def border(first: bytes, last: bytes) -> bytes:
    """Where a range of keys is halved: at the first bit in which its ends differ."""
    same = shared_start(first, last)
    if same == len(first):
        return first + b"\0"
    lower_bits = (first[same] ^ last[same]).bit_length() - 1
    return last[:same] + bytes([last[same] >> lower_bits << lower_bits])


def leaves(keys: list[bytes], sizes: list[int], most: int) -> list[range]:
    """Which records share a file of at most so many bytes.

    Filling one file after another would move every later border when one record grows. These
    borders depend on the keys' spelling, which also keeps a word's forms together.
    """
    before = [0, *accumulate(sizes)]
    found: list[range] = []
    waiting = [(0, len(keys))]
    while waiting:
        start, stop = waiting.pop()
        if stop - start > 1 and before[stop] - before[start] > most:
            middle = bisect_left(keys, border(keys[start], keys[stop - 1]), start, stop)
            waiting += [(middle, stop), (start, middle)]
        elif found and before[stop] - before[found[-1].start] <= most:
            found[-1] = range(found[-1].start, stop)
        else:
            found.append(range(start, stop))
    return found


def shelve(table: Mapping[str, str], most: int, pieces: Pieces, levels: int = 0) -> str:
    """Add {key: JSON} to the pieces. Gives the tree's root, as JSON: {levels below, records}."""
    keys = sorted(table, key=sort_key)
    records = [f"[{dump(key)},{table[key]}]".encode() for key in keys]
    sizes = list(map(len, records))
    weights = [
        size * PAIR_WEIGHT if is_run(key.lstrip(BY_ITSELF)) else size
        for key, size in zip(keys, sizes)
    ]
    groups = leaves(list(map(sort_key, keys)), sizes if levels else weights, most)
    if sum(sizes) <= LIST_BYTES or (levels and len(groups) == len(keys)):  # or none would join
        return f'{{"levels":{levels},"records":[{b",".join(records).decode()}]}}'
    files = {}
    for group in groups:
        data = b"[" + b",".join(records[group.start : group.stop]) + b"]"
        files[keys[group.start]] = dump(add_piece(pieces, data))
    return shelve(files, LIST_BYTES, pieces, levels + 1)
