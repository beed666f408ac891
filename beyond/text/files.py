"""Which files of a folder the commands read: search.find_files, less what git ignores."""

from __future__ import annotations

import os
from collections.abc import Sequence

from .. import search
from . import gitignore


class Listing:
    """A folder's Markdown files, and what was passed over."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.paths: list[str] = []  # relative to the folder
        self.ignored: list[str] = []  # files and folders, by .gitignore
        self.notes: list[str] = []  # on links and folders that were skipped
        self.scopes: dict[str, gitignore.Scope | None] = {}  # for each folder walked so far

    def sift(self, under: str, entries: list[os.DirEntry[str]]) -> list[os.DirEntry[str]]:
        """One folder's entries, less those that git ignores."""
        path = os.path.join(self.folder, under)
        above, _, name = under[:-1].rpartition("/")
        if not under or os.path.exists(path + ".git"):  # a repository in another has its own rules
            scope = gitignore.scope_of(path)
        else:
            outer = self.scopes[above + "/" * bool(above)]
            scope = outer and outer.inside(name, path)
        self.scopes[under] = scope
        if not scope:
            return entries
        kept = []
        for entry in entries:
            is_folder = entry.is_dir(follow_symlinks=False) or entry.is_symlink()
            if not (is_folder or scope.for_posts) or not scope.ignores(entry.name, is_folder):
                kept.append(entry)
            elif is_folder or entry.name.lower().endswith(search.EXTENSIONS):
                if entry.name[0] != "." and entry.name != "node_modules":  # not searched anyway
                    self.ignored.append(under + entry.name)
        return kept


def walk(folder: str, exclude: Sequence[str], follow: bool, ignore: bool) -> Listing:
    """The files to search. A folder that git ignores whole is searched anyway: it was asked for."""
    found = Listing(folder)
    sift = found.sift if ignore else None
    found.paths = search.find_files(folder, exclude, follow, sift, found.notes.append)
    return walk(folder, exclude, follow, False) if found.ignored and not found.paths else found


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
