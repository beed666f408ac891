"""Keep each text's vectors, so that a text is sent to a server only once."""

from __future__ import annotations

import os
import sqlite3
from array import array
from collections.abc import Iterator
from contextlib import closing, contextmanager
from hashlib import sha256

from ..index import cache
from .client import Client, Vector

TABLE = "CREATE TABLE IF NOT EXISTS vectors (text BLOB PRIMARY KEY, size INTEGER, numbers BLOB)"


def digest(text: str) -> bytes:
    """A text's fingerprint. The text itself is not kept."""
    return sha256(text.encode("utf-8", "replace")).digest()


class Vectors:
    """text -> its vectors: one, or one for each piece of a text that was too long."""

    def __init__(self, db: sqlite3.Connection, path: str) -> None:
        self.db, self.path = db, path
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute(TABLE)
        self.size = (db.execute("SELECT size FROM vectors WHERE size").fetchone() or [0])[0]

    def __contains__(self, text: str) -> bool:
        return any(self.db.execute("SELECT 1 FROM vectors WHERE text = ?", [digest(text)]))

    def get(self, text: str) -> list[tuple[float, ...]]:
        """The text's vectors, or none."""
        rows = self.db.execute("SELECT size, numbers FROM vectors WHERE text = ?", [digest(text)])
        size, blob = rows.fetchone() or (0, b"")
        numbers = array("f", blob)
        return [tuple(numbers[i : i + size]) for i in range(0, len(numbers), size or 1)]

    def add(self, text: str, vectors: list[Vector]) -> None:
        """Keep these. They are on disk after the next `db.commit()`."""
        numbers = array("f")
        for vector in filter(None, vectors):
            self.size = self.size or len(vector)
            if len(vector) != self.size:
                raise ValueError(
                    f"the model now gives {len(vector)} numbers a text, but gave {self.size} "
                    f"before; give each model its own --model NAME, or delete {self.path}"
                )
            numbers.fromlist(vector)
        row = digest(text), self.size, numbers.tobytes()
        self.db.execute("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", row)


def file_for(client: Client) -> str:
    """The private file for this address and model, or SQLite's name for none if it can't be had."""
    folder = os.path.join(cache.home(), "vectors")
    path = os.path.join(folder, digest(f"{client.url}\n{client.model}").hex()[:16] + ".sqlite")
    try:
        if not os.path.isabs(folder):
            raise OSError(0, "there is no home folder")
        for each in cache.home(), folder:
            os.makedirs(each, mode=0o700, exist_ok=True)
        os.close(os.open(path, os.O_CREAT | os.O_RDWR, 0o600))
    except OSError as error:
        client.note(f"the vectors will not be kept ({folder}: {error.strerror})")
        return ":memory:"
    return path


@contextmanager
def kept_vectors(client: Client) -> Iterator[Vectors]:
    """The vectors that this server's model gave so far."""
    path = file_for(client)
    try:
        with closing(sqlite3.connect(path, timeout=60)) as db:
            yield Vectors(db, path)
    except sqlite3.Error as error:
        raise ValueError(f"{path}: {error}; delete it to embed the texts afresh") from None
