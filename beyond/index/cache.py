"""What is kept only to save time: files in the user's cache folder, and values in memory.

Only files with a signed name are ever deleted.
"""

from __future__ import annotations

import os
import zlib
from _thread import allocate_lock  # threading.Lock, without the time that importing that takes
from collections import OrderedDict
from collections.abc import Hashable
from contextlib import suppress
from typing import Generic, TypeVar

V = TypeVar("V")
CACHES_KEPT = 12


def home() -> str:
    """Where all caches live. It is not an absolute path for a user who has no home."""
    base = os.environ.get("XDG_CACHE_HOME", "")
    return os.path.join(base if os.path.isabs(base) else os.path.expanduser("~/.cache"), "bm25lab")


def signed(stem: str) -> str:
    """The stem and its checksum: a name that nobody gives a file by chance."""
    return f"{stem}-{zlib.crc32(os.fsencode('bm25lab ' + stem)):08x}"


def ours(folder: str) -> list[os.DirEntry[str]]:
    """The entries of a folder that we named, in order."""
    with suppress(OSError):
        found = [
            e for e in os.scandir(folder) if e.name == signed(e.name[:-9]) and not e.is_symlink()
        ]
        return sorted(found, key=lambda entry: entry.name)
    return []


def remove(path: str) -> None:
    with suppress(OSError):  # another search may have been quicker
        os.remove(path)


class Cache:
    """The files kept for one folder and choice of options. Each is written once, never changed."""

    def __init__(self, key: str, folders: int = 1) -> None:
        self.folder = os.path.join(home(), signed(f"index-{zlib.crc32(key.encode()):08x}"))
        self.room = CACHES_KEPT * folders  # so that one search's folders don't push each other out
        with suppress(OSError):
            os.utime(self.folder)  # it is now the most recently used

    def paths(self, kind: str) -> list[str]:
        return [entry.path for entry in ours(self.folder) if entry.name.startswith(kind)]

    def clear(self, kind: str) -> None:
        for path in self.paths(kind):
            remove(path)

    def write(self, kind: str, data: bytes) -> str:
        """Save a file that only its owner can read, whole or not at all. Its path, or "" if not."""
        unique = os.urandom(8).hex()
        draft, path = (os.path.join(self.folder, signed(f"{k}-{unique}")) for k in ("draft", kind))
        try:
            self.make_folder()
            with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                file.write(data)
            os.rename(draft, path)
            return path
        except OSError:  # the search has its answer, saved or not
            return ""
        finally:
            remove(draft)

    def make_folder(self) -> None:
        """Make this cache's folder if it is new, and drop the least recently used to make room."""
        if os.path.isdir(self.folder):
            return
        if not os.path.isabs(self.folder):
            raise OSError("there is no home to keep a cache in")
        os.makedirs(home(), mode=0o700, exist_ok=True)
        with suppress(OSError):
            caches = [entry.path for entry in ours(home()) if entry.name.startswith("index-")]
            for old in sorted(caches, key=os.path.getmtime, reverse=True)[self.room - 1 :]:
                for entry in ours(old):
                    remove(entry.path)
                with suppress(OSError):  # it stays if it holds anybody else's file
                    os.rmdir(old)
        os.makedirs(self.folder, mode=0o700, exist_ok=True)


class Recent(Generic[V]):
    """The values that were used last, as many as fit in `room` bytes. Threads may share it."""

    def __init__(self, room: int) -> None:
        self.room, self.lock = room, allocate_lock()
        self.values: OrderedDict[Hashable, V] = OrderedDict()  # the least recently used first
        self.sizes: dict[Hashable, int] = {}

    def get(self, key: Hashable) -> V | None:
        with self.lock:
            if (value := self.values.get(key)) is not None:
                self.values.move_to_end(key)
            return value

    def keep(self, key: Hashable, value: V, size: int) -> None:
        """Keep a value. The last one stays even if it alone is too large, since it is in use."""
        with self.lock:
            self.room -= size - self.sizes.get(key, 0)
            self.values[key], self.sizes[key] = value, size
            while self.room < 0 and len(self.values) > 1:
                oldest, _ = self.values.popitem(last=False)
                self.room += self.sizes.pop(oldest)
