"""Where an edit is noticed. A repeated search mostly waits for this.

A file's state is a hash of all that changes with it, and is known without reading the file. Its
stamp is its state and its path together. A segment holds a file for as long as the stamp is true.
"""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Sequence
from functools import partial
from operator import attrgetter
from typing import NamedTuple
from zlib import crc32

from .. import search
from ..text import files
from .forks import in_shares

WORTH_A_PROCESS = 2000  # files
WARM_UP = 5  # looks, after which a program will probably go on looking
HEAD_START = 4000  # files that a worker looks at in the time of one search
MISSING = 0  # the state of a file that can't be looked at
what_changes = attrgetter("st_ctime_ns", "st_mtime_ns", "st_size", "st_ino")

Stamps = dict[int, str]  # a file's stamp -> its path in the folder


class Selection(NamedTuple):
    """Which of a folder's files are searched. The names are Folder's."""

    exclude: Sequence[str]
    follow: bool
    ignore: bool


class Tracker:
    """A folder, and its files as they were last seen."""

    def __init__(self, folder: str, selection: Selection) -> None:
        self.folder, self.selection = folder, selection
        self.listing = files.Listing([], [], [])
        self.names: list[bytes] = []  # the listing's paths, as the system takes them
        self.states: list[int] = []  # of those files
        self.stamps: Stamps = {}
        self.looks = 0

    def list_files(self) -> files.Listing:
        """The files that are there now."""
        return files.walk(self.folder, *self.selection, self.listing)

    def look(self, forks: int, meanwhile: Callable[[], None]) -> bool:
        """Look at every file, from up to `forks` processes. Has any changed, come or gone?

        If a worker does the looking, this process gets on with a search `meanwhile`.
        """
        listing, names = self.list_files(), self.names
        if listing is not self.listing and listing.paths != self.listing.paths:
            names = os.fsencode("\0".join([*listing.paths, ""])).split(b"\0")[:-1]
        states = self.states_now(names, forks, meanwhile)
        has_changed = states != self.states or names is not self.names
        if has_changed:
            self.stamps = dict(zip(stamps_of(names, states), listing.paths))
        self.listing, self.names, self.states = listing, names, states
        return has_changed

    def states_now(
        self, names: list[bytes], forks: int, meanwhile: Callable[[], None]
    ) -> list[int]:
        """Nearly all of this is the system's own work, so only more cores can shorten it."""
        self.looks += 1
        if self.looks > WARM_UP and len(names) >= WORTH_A_PROCESS:
            from . import workers

            work = partial(states_of, os.path.realpath(self.folder))  # it may stand elsewhere
            return workers.standing().share(work, names, (len(names) + HEAD_START) // 2, meanwhile)
        shares = min(forks, len(names) // WORTH_A_PROCESS)
        return in_shares(partial(states_of, self.folder), names, shares)


def states_of(folder: str, names: list[bytes]) -> list[int]:
    """The state of each of these files in a folder."""
    if os.stat not in os.supports_dir_fd:
        return [state_of(os.path.join(os.fsencode(folder), name)) for name in names]
    handle, stat = os.open(folder, os.O_RDONLY), os.stat  # spares finding the folder for each file
    states = []
    try:
        for name in names:  # state_of, written out, since every search waits for this loop
            try:
                states.append(hash(what_changes(stat(name, dir_fd=handle))))
            except OSError:
                states.append(MISSING)
    finally:
        os.close(handle)
    return states


def state_of(path: bytes) -> int:
    try:
        return hash(what_changes(os.stat(path)))
    except OSError:
        return MISSING


def stamps_of(names: list[bytes], states: list[int]) -> list[int]:
    """Each has 63 bits or more, so no two are alike, even on a 32-bit system."""
    return [state ^ crc32(name) << 31 for name, state in zip(names, states)]


def stamp_of(path: str, status: os.stat_result) -> int:
    """The stamp of the file at this path in its folder."""
    [stamp] = stamps_of([os.fsencode(path)], [hash(what_changes(status))])
    return stamp


def wait_for_the_tick(changed: int) -> None:
    """An edit in the same clock tick as the last could leave no trace, so let that tick end."""
    end = files.tick_after(changed)
    time.sleep(max(0, end - max(changed, time.time_ns())) / 1e9)  # `changed` may lie in the future


def read_stamped(folder: str, path: str, expected: int) -> tuple[search.Post, bool]:
    """A post, and whether the very file that was read has the expected stamp once it is read.

    Asking by its path would not do: the folder may have been swapped for another, and back.
    """
    whole = os.path.join(folder, path)
    with search.open_post(whole) as file:
        text = search.text_in(file)
        status = os.fstat(file.fileno())
        if os.name == "nt":  # there an open file's ctime need not be the one that its path gives
            status = os.stat(whole)  # but nor can it be swapped while it is open
    return search.Post(whole, text), stamp_of(path, status) == expected
