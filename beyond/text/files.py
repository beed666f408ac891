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

    def holds(self) -> bool:
        """Is all that git read for it as it was?"""
        return self.environment == dict(os.environ) and are_unchanged(self.sources)


class Listing(NamedTuple):
    """A folder's Markdown files, and what was passed over."""

    paths: list[str]  # relative to the folder
    ignored: list[str]  # files and folders that git ignores
    notes: list[str]  # on links and folders that were skipped, and on git
    answer: GitAnswer | None = None  # for the next walk
    folders: dict[str, Change] | None = None  # so too: while none changes, they hold the same names


class Walk:
    """One pass through a folder. It asks git at each repository, unless told what is `unwanted`."""

    def __init__(
        self, folder: str, follow: bool, ignore: bool, is_kept: bool, unwanted: Names | None = None
    ) -> None:
        self.folder, self.follow, self.ignore = folder, follow, ignore
        self.unwanted, self.asks_git = unwanted or {}, unwanted is None
        self.is_kept, self.began = is_kept, time.time_ns()  # a single search keeps nothing
        self.places: dict[str, Place] = {}
        self.folders: list[str] = []
        self.ignored: list[str] = []
        self.notes: list[str] = []
        self.trouble = ""  # the first that git had
        self.read_ahead: dict[str, Entries] = {}
        self.entries: dict[str, Entries] = {}  # of each folder that could be read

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
        if self.is_kept:
            self.entries[under] = entries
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
        if not self.ignore or not (is_new_ground or os.access(path + ".git", os.F_OK)):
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

    def answer(self) -> GitAnswer | None:
        """Git's answer, to keep. None if something it rests on may have changed meanwhile."""
        from . import git

        folders = [os.path.join(self.folder, under) for under in self.folders]
        paths = [folder + ".gitignore" for folder in folders]
        try:
            paths += [path for place in self.places.values() for path in git.sources(*place)]
        except git.Refusal:
            return None
        sources = {path: last_change(path) for path in paths}
        changes = [*sources.values(), *map(last_change, folders)]
        if any(change.changed and tick_after(change.changed) > self.began for change in changes):
            return None
        return GitAnswer(self.unwanted, self.places, self.folders, sources, dict(os.environ))

    def folder_changes(self) -> dict[str, Change] | None:
        """Each folder's last change, to keep. None if the listing could change without them."""
        if os.listdir not in os.supports_fd or len(self.entries) < len(self.folders):
            return None
        paths = {os.path.join(self.folder, under): under for under in self.folders}
        changes = {path: last_change(path) for path in paths}
        for path, change in changes.items():
            # A disk with coarse times, as FAT and many remote ones are, may keep none for folders.
            if is_coarse(change.changed) or tick_after(change.changed) > self.began:
                return None
            entries = self.entries[paths[path]]
            if any(
                search.is_visible(link.name) for link in filter(os.DirEntry.is_symlink, entries)
            ):
                return None
        for path, change in changes.items():
            if not holds_just(path, change, self.entries[paths[path]]):
                return None
        return changes


def holds_just(folder: str, change: Change, entries: Entries) -> bool:
    """Are these the entries of that very folder, and not of one swapped in for a moment?"""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            names = os.listdir(handle)
            return last_change(handle) == change and names == [entry.name for entry in entries]
        finally:
            os.close(handle)
    return False


def as_git_spells(path: str) -> str:
    """On a Mac, git may give é as one character where the disk has two."""
    return search.normal("NFC", path) if sys.platform == "darwin" else path


def last_change(path: str | int) -> Change:
    """All zeros, for a file that is not there."""
    try:
        status = os.stat(path)
    except OSError:
        return Change()
    changed = status.st_mtime_ns if sys.platform == "win32" else status.st_ctime_ns
    return Change(changed, status.st_mtime_ns, status.st_size, status.st_ino)


def are_unchanged(changes: dict[str, Change]) -> bool:
    return all(last_change(path) == change for path, change in changes.items())


def is_coarse(changed: int) -> bool:
    """Is this a time from a disk that keeps only hundredths of a second, or whole seconds?"""
    return changed % 10**7 == 0


def tick_after(changed: int) -> int:
    """From when on another change would get another time."""
    return changed + (2 * 10**9 if is_coarse(changed) else 20_000_000)


def walk(
    folder: str, exclude: Sequence[str], follow: bool, ignore: bool, earlier: Listing | None = None
) -> Listing:
    """The files to search. A folder that git ignores whole is searched anyway: it was asked for.

    A caller that walks again and again gives its `earlier` listing. That spares it running git,
    and even reading the folders while no name in them has come or gone.
    """
    fresh = Walk(folder, follow, ignore, is_kept=bool(earlier and earlier.paths))
    if earlier and (not earlier.answer or earlier.answer.holds()):
        if is_current(earlier, fresh.place("")):
            return earlier
        if found := walk_as_before(folder, exclude, follow, earlier):
            return found
    found = fresh.listing(exclude)
    if found.ignored and not found.paths:
        return walk(folder, exclude, follow, ignore=False)
    if not fresh.is_kept or fresh.trouble:
        return found
    if not fresh.places:
        return found._replace(folders=fresh.folder_changes())
    if answer := fresh.answer():
        return found._replace(answer=answer, folders=fresh.folder_changes())
    return found


def is_current(listing: Listing, place: Place | None) -> bool:
    """Are its folders unchanged, and was it made in this place in a repository, or in none?"""
    was = listing.answer.places.get("") if listing.answer else None
    return listing.folders is not None and place == was and are_unchanged(listing.folders)


def walk_as_before(
    folder: str, exclude: Sequence[str], follow: bool, earlier: Listing
) -> Listing | None:
    """The listing by git's earlier answer. None if there is none, or there are new names."""
    if not (answer := earlier.answer):
        return None
    again = Walk(folder, follow, ignore=True, is_kept=True, unwanted=answer.unwanted)
    found = again.listing(exclude)
    if again.places != answer.places or set(again.folders) != set(answer.folders):
        return None
    if set(found.paths) != set(earlier.paths) or found.notes != earlier.notes:
        return None
    return found._replace(answer=answer, folders=again.folder_changes())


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
