"""Which files of a folder the commands read: search.find_files, less what git ignores."""

from __future__ import annotations

import io
import os
import sys
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from .. import search

READ_AHEAD = 0.05  # seconds of listing folders while git works; it may turn out to ignore them

Entries = list["os.DirEntry[str]"]
Names = dict[str, set[str]]  # folder ("" or "docs/") -> names in it; a subfolder's ends in /


class Place(NamedTuple):
    """A folder that git is asked about, and the top of its repository. Both are real paths."""

    root: str
    folder: str


class Change(NamedTuple):
    """What differs once a file has been edited or replaced."""

    changed: int = 0
    modified: int = 0
    size: int = 0
    inode: int = 0


class GitAnswer(NamedTuple):
    """What git said to ignore, and what must stay as it is for that to hold."""

    unwanted: Names
    places: dict[str, Place]  # by the folder's path in the walk
    folders: list[str]  # all that were walked
    sources: dict[str, Change]  # git's own files, and each .gitignore
    environment: dict[str, str]


class Listing(NamedTuple):
    """A folder's Markdown files, and what was passed over."""

    paths: list[str]  # relative to the folder
    ignored: list[str]  # files and folders that git ignores
    notes: list[str]  # on links and folders that were skipped, and on git
    answer: GitAnswer | None = None  # for the next walk


class Walk:
    """One pass through a folder. It asks git at each repository, unless told what is `unwanted`."""

    def __init__(self, folder: str, follow: bool, unwanted: Names | None = None) -> None:
        self.folder, self.follow, self.asks_git = folder, follow, unwanted is None
        self.unwanted = unwanted or {}
        self.places: dict[str, Place] = {}
        self.folders: list[str] = []
        self.ignored: list[str] = []
        self.notes: list[str] = []
        self.trouble = ""  # the first that git had
        self.read_ahead: dict[str, Entries] = {}

    def listing(self, exclude: Sequence[str]) -> Listing:
        paths = search.find_files(self.folder, exclude, self.follow, self.scan, self.notes.append)
        if self.trouble:
            self.notes.append(self.trouble)
        return Listing(paths, self.ignored, self.notes)

    def scan(self, under: str) -> Entries:
        """One folder's entries, less those that git ignores."""
        self.folders.append(under)
        if place := self.place(under):
            self.places[under] = place
            if self.asks_git:
                self.ask_git(under, place)
        entries = self.read_ahead.pop(under, None) or search.scan_folder(self.folder, under)
        if not (unwanted := self.unwanted.get(as_git_spells(under))):
            return entries
        kept = []
        for entry in entries:
            is_folder = entry.is_dir(follow_symlinks=False)
            if as_git_spells(entry.name + "/" if is_folder else entry.name) not in unwanted:
                kept.append(entry)
            elif search.is_visible(entry.name):
                if os.path.isdir(entry) or entry.name.lower().endswith(search.EXTENSIONS):
                    self.ignored.append(under + entry.name)
        return kept

    def place(self, under: str) -> Place | None:
        """Where to ask git, if no answer from higher up covers this folder."""
        path = os.path.join(self.folder, under)
        is_new_ground = not under or self.follow and os.path.islink(path[:-1])
        if not is_new_ground and not os.access(path + ".git", os.F_OK):
            return None
        root = folder = os.path.realpath(path)
        while not os.path.exists(os.path.join(root, ".git")):
            root, name = os.path.split(root)
            if not name:
                return None
        return Place(root, folder)

    def ask_git(self, under: str, place: Place) -> None:
        """Learn what git ignores below this folder, and list its subfolders in the meantime."""
        from . import git

        waiting, until = deque([under]), time.monotonic() + READ_AHEAD

        def read_one_ahead() -> bool:
            folder = waiting.popleft()
            with suppress(OSError):  # the walk will meet it again, and say so
                entries = self.read_ahead[folder] = search.scan_folder(self.folder, folder)
                names = [entry.name for entry in entries if entry.is_dir(follow_symlinks=False)]
                waiting.extend(f"{folder}{name}/" for name in names if search.is_visible(name))
            return bool(waiting) and time.monotonic() < until

        answer = git.ignored(place.root, place.folder, read_one_ahead)
        if answer.trouble and not self.trouble:
            self.trouble = f"{place.root}: {answer.trouble}"
        for path in answer.paths:
            path = as_git_spells(under + path)
            start = path.rfind("/", 0, -1) + 1
            self.unwanted.setdefault(path[:start], set()).add(path[start:])

    def answer(self, began: int) -> GitAnswer | None:
        """Git's answer, to keep. None if something it rests on may have changed since `began`."""
        from . import git

        folders = [os.path.join(self.folder, under) for under in self.folders]
        paths = [folder + ".gitignore" for folder in folders]
        try:
            paths += [path for place in self.places.values() for path in git.sources(*place)]
        except git.Refusal:
            return None
        sources = {path: last_change(path) for path in paths}
        changes = [*sources.values(), *map(last_change, folders)]
        if any(change.changed and tick_after(change.changed) > began for change in changes):
            return None
        return GitAnswer(self.unwanted, self.places, self.folders, sources, dict(os.environ))


def as_git_spells(path: str) -> str:
    """On a Mac, git may give é as one character where the disk has two."""
    return search.normal("NFC", path) if sys.platform == "darwin" else path


def last_change(path: str) -> Change:
    """All zeros, for a file that is not there."""
    try:
        status = os.stat(path)
    except OSError:
        return Change()
    changed = status.st_mtime_ns if sys.platform == "win32" else status.st_ctime_ns
    return Change(changed, status.st_mtime_ns, status.st_size, status.st_ino)


def tick_after(changed: int) -> int:
    """From when on another change would get another time. Some disks keep only whole seconds."""
    return changed + (20_000_000 if changed % 10**7 else 2 * 10**9)


def walk(
    folder: str, exclude: Sequence[str], follow: bool, ignore: bool, earlier: Listing | None = None
) -> Listing:
    """The files to search. A folder that git ignores whole is searched anyway: it was asked for.

    A caller that walks again and again gives its `earlier` listing, which spares it running git.
    """
    if not ignore:
        notes: list[str] = []
        return Listing(search.find_files(folder, exclude, follow, None, notes.append), [], notes)
    if earlier and (found := walk_as_before(folder, exclude, follow, earlier)):
        return found
    began, fresh = time.time_ns(), Walk(folder, follow)
    found = fresh.listing(exclude)
    if found.ignored and not found.paths:
        return walk(folder, exclude, follow, ignore=False)
    if earlier and earlier.paths and fresh.places and not fresh.trouble:  # not for a single search
        return found._replace(answer=fresh.answer(began))
    return found


def walk_as_before(
    folder: str, exclude: Sequence[str], follow: bool, earlier: Listing
) -> Listing | None:
    """The listing by git's earlier answer. None if that may be stale, or there are new names."""
    answer = earlier.answer
    if not answer or answer.environment != dict(os.environ):
        return None
    if any(last_change(path) != change for path, change in answer.sources.items()):
        return None
    again = Walk(folder, follow, answer.unwanted)
    found = again.listing(exclude)
    if again.places != answer.places or set(again.folders) != set(answer.folders):
        return None
    if found.paths != earlier.paths and set(found.paths) != set(earlier.paths):
        return None
    return found._replace(answer=answer) if found.notes == earlier.notes else None


def find(
    folder: str, exclude: Sequence[str] = (), follow: bool = False, ignore: bool = True
) -> Listing:
    """The files to search, with the notes on standard error."""
    found = walk(folder, exclude, follow, ignore)
    for message in found.notes:
        search.note(message)
    return found


def no_posts(folder: str, notes: Sequence[str] = ()) -> ValueError:
    """The error for a folder with nothing to search, with the first note on what was skipped."""
    if notes:
        return ValueError(f"no posts in {folder} can be read; {notes[0]}")
    return ValueError(f"no posts in {folder}: give a folder with .md, .mdx or .markdown files")


def load_texts(folder: str, exclude: Sequence[str] = ()) -> dict[str, str]:
    """{slug: text} for a folder that must hold posts."""
    posts = search.load_posts(folder, paths=find(folder, exclude).paths)
    if not posts:
        raise no_posts(folder)
    return {slug: text for slug, (_, text) in posts.items()}


def listed_file(path: str, listings: dict[str, Listing], follow: bool) -> str:
    """The path of a file in some folder's listing. Raises ValueError for any other.

    Unless links are followed, a link counts only if the file that it leads to is listed too.
    """
    from pathlib import Path

    def listed(file: Path, spell: Callable[[Path], Path]) -> str:
        for folder, listing in listings.items():
            with suppress(ValueError):  # it is not in this folder
                if (inside := file.relative_to(spell(Path(folder))).as_posix()) in listing.paths:
                    return os.path.join(folder, inside)
        return ""

    if not (found := listed(Path(path).absolute(), Path.absolute)):  # which leaves any .. in place
        raise ValueError(f"{path} is not a file that is searched: give a path as a hit gave it")
    if not follow and not listed(Path(os.path.realpath(found)), Path.resolve):
        raise ValueError(
            f"{path} is a link out of what is searched: search its target's folder too"
        )
    return found


def read_lines(path: str, start_line: int | None, end_line: int | None) -> str:
    """A post's lines from one to the other, counted from 1. They may end beyond its last."""
    start = 1 if start_line is None else start_line
    if start < 1 or end_line is not None and end_line < start:
        raise ValueError("start_line must be 1 or more, and end_line no less than start_line")
    with search.open_post(path) as file:
        lines = list(io.StringIO(search.text_in(file)))  # splitlines would also cut at a form feed
    if start > max(1, len(lines)):
        raise ValueError(f"{path} has only {len(lines):,} lines: give a smaller start_line")
    return "".join(lines[start - 1 : end_line])
