"""Keep a model's vectors, so that a text is sent to a server only once.

There is one SQLite file for each address and model name, which all folders share. It holds no text.

    vectors    a text's key -> its vectors
    sketches   what sketch.py made of each segment
    claims     the keys that each saved index needs. Other vectors go once they outnumber these.
    probe      the vector of a fixed text, which tells the model from another of the same name
"""

from __future__ import annotations

import os
import sqlite3
import time
from array import array
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from hashlib import sha256
from math import dist
from threading import RLock
from typing import Any
from weakref import finalize

from ..index import cache
from ..index.segments import Damaged, sealed, unsealed
from .client import Client, Unavailable, Vector

VERSION = 2
TABLES = f"""
    PRAGMA auto_vacuum = FULL;
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS vectors (key INTEGER UNIQUE, numbers BLOB);
    CREATE TABLE IF NOT EXISTS sketches (key INTEGER UNIQUE, segment BLOB, sketch BLOB);
    CREATE TABLE IF NOT EXISTS claims (owner BLOB, kind TEXT, missed REAL, keys BLOB,
        PRIMARY KEY (owner, kind));
    CREATE TABLE IF NOT EXISTS probe (numbers BLOB);
    PRAGMA user_version = {VERSION};
    COMMIT;
"""
SAME_MODEL = 0.95  # a probe's cosine with its last. A quantized model's moves to about 0.99.
SPARE = 200  # unclaimed vectors that are kept in any case, so that undoing an edit sends nothing
GRACE = 30 * 24 * 3600  # seconds for which a claim outlives its index


def cosine(a: Vector, b: Vector) -> float:
    """Equal to sum(map(mul, a, b)) for vectors of length 1, and several times sooner."""
    return 1 - dist(a, b) ** 2 / 2


def digest(data: bytes) -> int:
    """64 bits that stand for the data."""
    return int.from_bytes(sha256(data).digest()[:8], "big", signed=True)


class Vectors:
    """The file, while it is open. What is added stays once `commit` is called."""

    def __init__(self, db: sqlite3.Connection, path: str) -> None:
        self.db, self.path, self.commit = db, path, db.commit

    def first(self, query: str, *values: object) -> Any:
        """The first value that a query finds, or None."""
        rows = self.db.execute(query, values).fetchall()
        return rows[0][0] if rows else None

    def recognise(self, probe: Vector) -> tuple[bytes, bool]:
        """A mark for the model that gave this probe, and whether it replaces another's vectors."""
        if mark := self.mark_of(probe):
            return mark, False
        self.db.execute("BEGIN IMMEDIATE")
        if mark := self.mark_of(probe):  # another search was quicker
            return mark, False
        replaces = bool(self.first("SELECT 1 FROM vectors LIMIT 1"))
        self.clear()
        mark = sealed(array("f", probe))
        self.db.execute("INSERT INTO probe VALUES (?)", [mark])
        return mark, replaces

    def mark_of(self, probe: Vector) -> bytes | None:
        """The kept probe, if this one is from the same model."""
        if mark := self.first("SELECT numbers FROM probe"):
            known = array("f", unsealed(mark, 0, self.path))
            if len(known) == len(probe) and cosine(known, probe) >= SAME_MODEL:
                return bytes(mark)
        return None

    def clear(self) -> None:
        for table in "vectors", "sketches", "claims", "probe":
            self.db.execute(f"DELETE FROM {table}")

    def begin_reading(self) -> None:
        """Lock the file once for many reads, rather than once for each."""
        self.db.execute("BEGIN")

    def has(self, key: int) -> bool:
        return bool(self.first("SELECT 1 FROM vectors WHERE key = ?", key))

    def get(self, key: int) -> list[Vector]:
        """A text's vectors: one, or several if the server found it too long."""
        if not (row := self.first("SELECT numbers FROM vectors WHERE key = ?", key)):
            self.db.execute("DELETE FROM sketches")  # one has outlived its vectors
            self.commit()
            raise Damaged
        return [array("f", numbers) for numbers in unsealed(row, key % 2**32, self.path)]

    def add(self, key: int, vectors: list[Vector]) -> None:
        row = sealed([array("f", vector) for vector in vectors], key % 2**32)
        self.db.execute("INSERT OR IGNORE INTO vectors VALUES (?, ?)", [key, row])

    def sketch(self, key: int) -> Any:
        """What `add_sketch` was given under this key, or None."""
        row = self.first("SELECT sketch FROM sketches WHERE key = ?", key)
        return unsealed(row, key % 2**32, self.path) if row else None

    def add_sketch(self, key: int, segment: str, sketch: object) -> None:
        row = key, os.fsencode(segment), sealed(sketch, key % 2**32)
        self.db.execute("INSERT OR REPLACE INTO sketches VALUES (?, ?, ?)", row)

    def claim(self, owner: str, kind: str, keys: Iterable[int]) -> None:
        """Keep these vectors until the next such claim, or until a while after `owner` has gone."""
        row = os.fsencode(owner), ascii(kind), array("q", keys).tobytes()
        self.db.execute("INSERT OR REPLACE INTO claims VALUES (?, ?, NULL, ?)", row)

    def tidy(self) -> None:
        """Drop the sketches of segments that are gone, and unclaimed vectors if they are many."""
        run, now = self.db.execute, time.time()
        for key, segment in run("SELECT key, segment FROM sketches").fetchall():
            if not os.path.exists(segment):
                run("DELETE FROM sketches WHERE key = ?", [key])
        for owner, kind, missed in run("SELECT owner, kind, missed FROM claims").fetchall():
            since = None if os.path.exists(owner) else missed or now
            if since != missed:
                run(
                    "UPDATE claims SET missed = ? WHERE owner = ? AND kind = ?",
                    [since, owner, kind],
                )
        run("DELETE FROM claims WHERE missed < ?", [now - GRACE])
        claimed = {key for (keys,) in run("SELECT keys FROM claims") for key in array("q", keys)}
        if self.first("SELECT count(*) FROM vectors") > 2 * len(claimed) + SPARE:
            unclaimed = [row for row in run("SELECT key FROM vectors") if row[0] not in claimed]
            self.db.executemany("DELETE FROM vectors WHERE key = ?", unclaimed)


class VectorFile:
    """Where one model's vectors are kept: in a private file, or else in memory."""

    def __init__(self, client: Client, on_disk: bool) -> None:
        name = sha256(ascii((client.url, client.model)).encode()).hexdigest()[:16]
        self.path = os.path.join(cache.home(), "vectors", f"{name}-{VERSION}.sqlite")
        self.lock = RLock()
        self.trouble = ""  # why they are not on disk after all
        self.memory: sqlite3.Connection | None = None
        if not on_disk:
            self.keep_in_memory()

    def keep_in_memory(self) -> None:
        self.path, self.memory = "", sqlite3.connect(":memory:", check_same_thread=False)
        finalize(self, self.memory.close)

    def make(self) -> None:
        """Make the file if it is not there, so that only its owner can read it."""
        folder = os.path.dirname(self.path)
        try:
            if not os.path.isabs(folder):
                raise OSError(0, "there is no home folder")
            for each in os.path.dirname(folder), folder:
                os.makedirs(each, mode=0o700, exist_ok=True)
            if not os.path.exists(self.path):  # closing it here would release SQLite's locks
                os.close(os.open(self.path, os.O_CREAT | os.O_RDWR, 0o600))
        except OSError as error:
            self.trouble = f"the vectors will not be kept ({folder}: {error.strerror})"
            self.keep_in_memory()

    @contextmanager
    def open(self) -> Iterator[Vectors]:
        """The vectors, for one thread at a time, and as one transaction unless it commits."""
        with self.lock, ExitStack() as stack:
            if not self.memory:
                self.make()
            try:
                db = self.memory or sqlite3.connect(self.path, timeout=30)
                if db is not self.memory:
                    stack.callback(db.close)
                db.execute("PRAGMA synchronous = NORMAL")
                if db.execute("PRAGMA user_version").fetchone() != (VERSION,):
                    db.executescript(TABLES)
                with db:
                    yield Vectors(db, self.path)
            except sqlite3.OperationalError as error:  # such as a full disk
                raise Unavailable(f"{self.path}: {error}; try again, or delete it") from None
            except sqlite3.DatabaseError:
                raise Damaged(self.path) from None
