"""A built site's files: which are pages that may be indexed, and which page a link leads to."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from pathlib import Path, PurePosixPath
from urllib.parse import quote, unquote

from .. import search
from ..terminal import note
from .access import Access

OUTPUT = "bm25lab"
ERROR_PAGE = re.compile(r"(\w\w(-\w+)?/)?404(/index)?\.html")  # the site's, or one language's
ADDRESS = re.compile(r"(?s)(\w[\w+.-]*:)?(//[^/?#]*)?([^?#]*).*")  # scheme, host, path


def html_files(site: Path) -> list[str]:
    """The relative path of each HTML file, outside our own folder and git's."""

    def unreadable(error: OSError) -> None:
        if Path(error.filename) == site:
            raise error
        note(f"skipped {search.cause(error)}")

    found = []
    for folder, folders, names in os.walk(site, onerror=unreadable):
        folders[:] = [f for f in folders if f != ".git" and Path(folder, f) != site / OUTPUT]
        for link in [Path(folder, f) for f in folders if os.path.islink(Path(folder, f))]:
            note(f"skipped {link}: a link to a folder")
        under = Path(folder).relative_to(site).as_posix() + "/"
        pages = [name for name in names if name.lower().endswith((".html", ".htm"))]
        found += [under.removeprefix("./") + name for name in pages]
    return sorted(found)


def is_excluded(path: str, globs: re.Pattern[str]) -> bool:
    """Does a glob match this file, or a folder of it?"""
    steps = search.normal("NFC", path).split("/")
    return any(globs.match("/" + "/".join(steps[: n + 1])) for n in range(len(steps)))


def refusals(site: Path, paths: Sequence[str], exclude: Sequence[str]) -> dict[str, str]:
    """path -> why it is not even read. A link is public only if what it leads to is."""
    top = site.resolve()
    links = {
        path: Path(os.path.realpath(top / path)) for path in paths if (top / path).is_symlink()
    }
    targets = {p: t.relative_to(top).as_posix() for p, t in links.items() if t.is_relative_to(top)}
    access = Access(site, [*paths, *targets.values()])
    globs = {glob: search.exclusions(str(site), [glob]) for glob in exclude}
    for glob, pattern in globs.items():
        if not any(is_excluded(path, pattern) for path in paths):
            note(f"--exclude {glob} matches no page")

    def refusal(path: str) -> str:
        if any(is_excluded(path, pattern) for pattern in globs.values()):
            return "excluded by --exclude"
        if "/." in f"/{path}":
            return "hidden by a dot in the name"
        return access.refusal(path) or ("error pages" if ERROR_PAGE.fullmatch(path) else "")

    found = {path: refusal(path) for path in paths}
    for path in links:
        found[path] = found[path] or (
            refusal(targets[path]) if path in targets else "links to files outside the site"
        )
    return {path: reason for path, reason in found.items() if reason}


def steps(path: str) -> list[str]:
    """guides/routing/index.html, or guides/routing.html -> ['guides', 'routing']"""
    *folders, name = PurePosixPath(path).with_suffix("").parts
    return folders if name == "index" else [*folders, name]


def address(path: str) -> str:
    """Where a static host serves this file, relative to the site."""
    return quote(os.fsencode(re.sub(r"(^|/)index\.html$", r"\1", path)))


@lru_cache(maxsize=10_000)  # most links are on many pages
def candidates(link: str, folder: str) -> list[str]:
    """The paths in the site that a link from this folder may mean, the likeliest first.

    The site's host and sub-path are unknown, so an absolute address may have any number of steps
    before the site's own. The home page is too easy a match for that, unless the host is left out.
    """
    scheme, host, path = ADDRESS.findall(link.strip())[0]
    path = unquote(path, errors="surrogateescape")
    if scheme and not host:  # such as mailto:
        return []
    if not host and not path.startswith("/"):
        found = posixpath.normpath(posixpath.join(folder, path))
        return ["" if found == "." else found]
    parts = path.strip("/").split("/")
    endings = ["/".join(parts[n:]) for n in range(min(len(parts), 4))]
    return [ending for ending in endings if ending.removesuffix("index.html") or not host]


def page_at(link: str, source: str, paths: Collection[str]) -> str:
    """The page that a link in the file `source` leads to, or "" if it leaves the site's pages."""
    if not (link := link.partition("#")[0].partition("?")[0]):
        return source
    for path in candidates(link, source.rpartition("/")[0]):
        for file in path, f"{path}/index.html".lstrip("/"), f"{path}.html":
            if file in paths or file == "index.html":
                return file
    return ""
