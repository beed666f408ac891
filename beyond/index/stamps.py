"""Whether a file has changed, told without reading it. A repeated search mostly waits for this."""

from __future__ import annotations

import os
import time
from functools import partial
from zlib import crc32

from .forks import in_shares

WORTH_A_FORK = 2000  # files
Stamps = dict[int, str]  # a hash of a file's path and of all that changes with it -> that path


def stamps_of(folder: str, paths: list[str]) -> list[int]:
    """Each file's stamp. It has 63 bits or more, so no two are alike, even on a 32-bit system."""
    stamps, stat, prefix, handle = [], os.stat, os.path.join(folder, ""), None
    if stat in os.supports_dir_fd:  # spares the system finding the folder again for each file
        prefix, handle = "", os.open(folder, os.O_RDONLY)
    try:
        for path in paths:
            try:
                s = stat(prefix + path, dir_fd=handle)
                state = hash((s.st_ctime_ns, s.st_mtime_ns, s.st_size, s.st_ino))
            except OSError:
                state = 0
            stamps.append(state ^ crc32(path.encode("utf-8", "surrogatepass")) << 31)
    finally:
        if handle is not None:
            os.close(handle)
    return stamps


def check(folder: str, paths: list[str], forks: int) -> Stamps:
    """The stamps of these files, from up to `forks` processes."""
    shares = min(forks, len(paths) // WORTH_A_FORK)
    return dict(zip(in_shares(partial(stamps_of, folder), paths, shares), paths))


def wait_for_the_tick(changed: int) -> None:
    """An edit in the same clock tick as the last could leave no trace, so let that tick end."""
    tick = 0.02 if changed % 10**7 else 2.0  # some file systems keep only whole seconds
    time.sleep(min(tick, max(0, changed / 1e9 + tick - time.time())))
