"""Fill the output folder, so that at every instant it holds a whole index.

Each file is written under another name and then renamed. The pieces come first, then the scripts,
then index.json, which names the pieces; and only then do the old pieces go.

A ledger has the checksum and name of each file written. No other file is replaced or deleted.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from ..terminal import note
from .shelves import checksum

LEDGER = "written.txt"
HEADER = "Files that bm25lab-site wrote, and may replace:"
INDEX, NEXT_INDEX = "index.json", "index.next.json"  # search.js says why there is a second
UNFINISHED = re.compile(r"\.bm25lab-\d+\.tmp")
# Version 0.2 named its pieces so, and a full disk could leave them out of its ledger.
OLDER_PIECE = re.compile(r"[0-9a-f]{12}/(about|(words|postings|text-\d+)-\d+)\.json")


def in_the_way(path: Path) -> ValueError:
    """The error for a file of somebody else's that stands where one of ours must go."""
    return ValueError(f"{path} is not as this command wrote it; move it away and run again")


def read_ledger(path: Path) -> set[tuple[str, str]] | None:
    """(checksum, name) for each entry, or None before the first run. It may be cut short."""
    if not path.exists():
        return None
    header, *entries = path.read_text("utf-8-sig", "replace").splitlines() or [""]
    if not HEADER.startswith(header):
        raise in_the_way(path)
    return {(entry[:12], entry[13:]) for entry in entries}


def write_file(path: Path, data: bytes) -> None:
    """Write a file whole or not at all."""
    unfinished = path.with_name(f".bm25lab-{os.getpid()}.tmp")
    try:
        unfinished.unlink(missing_ok=True)
        unfinished.write_bytes(data)
        os.replace(unfinished, path)
    except BaseException as error:  # a full disk, or Ctrl-C
        unfinished.unlink(missing_ok=True)
        if isinstance(error, OSError):
            error.filename = str(path)
        raise


def write_ledger(path: Path, entries: Iterable[tuple[str, str]]) -> None:
    write_file(path, "\n".join([HEADER, *sorted(map(" ".join, entries))]).encode())


def present_files(folder: Path) -> dict[str, str]:
    """name -> checksum. A change of line endings is no change: we write no carriage returns."""
    paths = (path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
    return {
        path.relative_to(folder).as_posix(): checksum(path.read_bytes().replace(b"\r\n", b"\n"))
        for path in paths
    }


def keep_copy(path: Path, its_checksum: str) -> None:
    """A minifier may have changed this file, or its owner: there is no telling, so it is kept."""
    copy = path.with_name(f"{path.name}.{its_checksum}.bak")
    if not os.path.lexists(copy):
        write_file(copy, path.read_bytes())
        note(f"{path} has been changed since it was written; that version is kept as {copy.name}")


def write(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write these files, of which one is INDEX. Raises first if another's is in the way."""
    folders = {folder, *(folder / os.path.dirname(name) for name in files)}
    for path in sorted(folders):
        if path.is_symlink() or path.is_file():
            raise in_the_way(path)
    for path in (folder / name for name in [*files, NEXT_INDEX, LEDGER]):
        if path.is_symlink() or path.is_dir():
            raise in_the_way(path)
    ledger, present = read_ledger(folder / LEDGER), present_files(folder)
    new = {name: checksum(data) for name, data in files.items()}
    changed = [name for name in files if present.get(name) != new[name]]
    if ledger is None and (others := [name for name in [*changed, NEXT_INDEX] if name in present]):
        raise in_the_way(folder / others[0])

    ledger = ledger or set()
    listed = {name for _, name in ledger}
    old = [
        name
        for name, found in present.items()
        if name not in files
        and (
            (found, name) in ledger
            or (name in listed and name.endswith(".json"))  # its text must go, minified or not
            or name == f"pieces/{found}.json"
            or OLDER_PIECE.fullmatch(name)
            or UNFINISHED.fullmatch(os.path.basename(name))
        )
    ]
    for path in sorted(folders):
        path.mkdir(exist_ok=True)
    entries = {(found, name) for name, found in new.items()}
    write_ledger(folder / LEDGER, entries | {entry for entry in ledger if entry[1] in present})

    for name in (name for name in changed if name.endswith(".json") and name != INDEX):
        write_file(folder / name, files[name])
    write_file(folder / NEXT_INDEX, files[INDEX])
    for name in (name for name in changed if not name.endswith(".json")):
        if name in present and (present[name], name) not in ledger:
            keep_copy(folder / name, present[name])
        write_file(folder / name, files[name])
    os.replace(folder / NEXT_INDEX, folder / INDEX)

    for name in old:
        (folder / name).unlink(missing_ok=True)
    for path in {(folder / name).parent for name in old}:
        with suppress(OSError):
            path.rmdir()  # which succeeds if it is empty
    write_ledger(folder / LEDGER, entries)
