"""Fill the output folder, so that at every instant it holds a whole index.

Each file is written under another name and then renamed. The pieces come first, then the scripts,
then index.json, which names the pieces; and only then do the old pieces go.

A ledger has the checksum and name of each file written. No other file is replaced or deleted.
"""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

from ..terminal import note
from .shelves import checksum

LEDGER, PIECES = "written.txt", "pieces"
HEADER = "Files that bm25lab-site wrote, and may replace:"
INDEX, NEXT_INDEX = "index.json", "index.next.json"  # search.js says why there is a second
UNFINISHED = re.compile(r"\.bm25lab-\d+\.tmp")
# Version 0.2 named its pieces so, and a full disk could leave them out of its ledger.
OLDER_PIECE = re.compile(r"[0-9a-f]{12}/(about|(words|postings|text-\d+)-\d+)\.json")

Ledger = set[tuple[str, str]]  # (checksum, name)


def in_the_way(path: Path) -> ValueError:
    """The error for a file of somebody else's that stands where one of ours must go."""
    return ValueError(f"{path} is not as this command wrote it; move it away and run again")


def read_ledger(path: Path) -> Ledger | None:
    """Its entries, or None before the first run. It may be cut short."""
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


def write_ledger(path: Path, entries: Ledger) -> None:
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


def check_the_way(folder: Path, names: Collection[str]) -> None:
    """Raise if a link, or a file or folder of the wrong kind, stands where one of ours must go."""
    for path in folder, folder / PIECES:
        if path.is_symlink() or path.is_file():
            raise in_the_way(path)
    for path in (folder / name for name in [*names, NEXT_INDEX, LEDGER]):
        if path.is_symlink() or path.is_dir():
            raise in_the_way(path)


def our_files(present: Mapping[str, str], ledger: Ledger) -> set[str]:
    """Those that may be deleted. A listed piece may have been minified: its text must still go."""
    listed = {name for _, name in ledger}
    return {
        name
        for name, found in present.items()
        if (found, name) in ledger
        or (name in listed and name.endswith(".json"))
        or name == f"{PIECES}/{found}.json"
        or OLDER_PIECE.fullmatch(name)
        or UNFINISHED.fullmatch(os.path.basename(name))
    }


def write(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write these files, of which one is INDEX. Raises first if another's is in the way."""
    check_the_way(folder, files)
    ledger, present = read_ledger(folder / LEDGER), present_files(folder)
    new = {(checksum(data), name) for name, data in files.items()}
    changed = [name for name, data in files.items() if present.get(name) != checksum(data)]
    if ledger is None and (others := [name for name in [*changed, NEXT_INDEX] if name in present]):
        raise in_the_way(folder / others[0])
    ledger = {(found, name) for found, name in ledger or () if name in present}

    (folder / PIECES).mkdir(parents=True, exist_ok=True)
    write_ledger(folder / LEDGER, ledger | new)
    for name in changed:
        if name.startswith(PIECES):
            write_file(folder / name, files[name])
    write_file(folder / NEXT_INDEX, files[INDEX])
    for name in changed:
        if not name.endswith(".json"):
            if name in present and (present[name], name) not in ledger:
                keep_copy(folder / name, present[name])
            write_file(folder / name, files[name])
    os.replace(folder / NEXT_INDEX, folder / INDEX)

    for name in our_files(present, ledger) - files.keys():
        (folder / name).unlink(missing_ok=True)
    for older in folder.glob("[0-9a-f]" * 12):
        with suppress(OSError):
            older.rmdir()  # which succeeds if it is empty
    write_ledger(folder / LEDGER, new)
