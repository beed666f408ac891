"""Follow a link, or a published address, to the post that it leads to."""

from __future__ import annotations

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from ... import search, terminal
from ...text import markdown
from ..names import DocumentNames
from .addresses import LONGEST_URL, Published, address, find_config

URL = r"(?s)(?:([A-Za-z][\w+.-]*):)?(?://([^/?#]*))?([^?#]*)"  # scheme, host, path
TEMPLATE = r"\{[{%][^{}]*\}\}?"
NAMES_A_FILE = r"""\W*(ref|relref|link|post_url)\s+(?:path=)?["'`]?([^"'`]*)"""
ROOT_DEPTH = 4  # a folder may be published as deep as /a/b/c/
LISTINGS = "/tags/", "/tag/", "/categories/", "/category/"  # /tags/php/ is not the post php.md


class PostLink(NamedTuple):
    """A link in the post `source`. A target that is `by_file` names a file, not an address."""

    source: str
    text: str
    host: str
    path: str
    by_file: bool


def untemplated(template: re.Match[str]) -> str:
    """The path in {{ "/a/" | relative_url }}. {{ site.baseurl }} stands for nothing."""
    if quoted := re.search(r"""["']([^"']*)["']""", template[0]):
        return quoted[1] if quoted[1].startswith("@") else "/" + quoted[1].lstrip("/")
    return "" if re.search(r"site\.(base)?url", template[0]) else template[0]


def parse_link(source: str, text: str, target: str, is_wiki: bool = False) -> PostLink:
    """A link with its target taken apart. Its path is "" for mailto: and the like."""
    target = target[:LONGEST_URL]
    if is_wiki:
        return PostLink(source, text, "", search.normal("NFC", target), True)
    templates = (re.match(NAMES_A_FILE, found) for found in re.findall(TEMPLATE, target))
    if file := next(filter(None, templates), None):
        target = file[2].rstrip(" >%}")
        target = "/" + target.lstrip("/") if file[1] == "link" else target  # always from the top
    scheme, host, path = re.findall(URL, re.sub(TEMPLATE, untemplated, target))[0]
    if scheme.lower() not in ("", "http", "https"):
        path = ""
    if host and not path:
        path = "/"
    path = search.normal("NFC", unquote(path.replace("\\", "/")))
    by_file = bool(file) or path.lower().endswith(search.EXTENSIONS)
    return PostLink(
        source, text, host.lower().removeprefix("www."), path.removeprefix("@"), by_file
    )


class LinkMap:
    """A folder's posts as they are published. `url` is the site's address, if the user gave it."""

    def __init__(self, folder: str, files: Mapping[str, str], url: str = "") -> None:
        config = find_config(folder)
        self.pages: dict[str, Published] = {}
        self.links: list[PostLink] = []
        for slug, post in search.read_posts(folder, terminal.progress(files.items(), "Reading")):
            self.pages[slug] = Published(slug, post, config)
            distinct = dict.fromkeys(markdown.links(post.body))
            self.links += [parse_link(slug, *link) for link in distinct]
        self.names = DocumentNames(self.pages, files)
        self.by_place = {  # a file's path from the top of the site, as an address -> id
            address(place): slug for slug, page in self.pages.items() for place in page.places
        }
        given = [url if "//" in url else f"//{url}"] if url else []
        homes = [parse_link("", "", home) for home in given + config.urls]
        self.hosts = {"", *(home.host for home in homes)}
        self.bases = {f"/{base}/" for home in homes if (base := address(home.path))}
        self.own: dict[str, str] = {}  # id -> its surest address
        # address -> tier -> ids, and (name, date) -> ids
        self.claims: dict[str, dict[int, set[str]]] = defaultdict(lambda: defaultdict(set))
        self.dated: dict[tuple[str, tuple[int, ...]], set[str]] = defaultdict(set)
        for slug, page in self.pages.items():
            self.claim(slug, page)

    def claim(self, slug: str, page: Published) -> None:
        """File a post under its addresses, and under its name with each start of its date."""
        for tier, paths in enumerate(page.tiers()):
            for path in paths:
                self.claims[path][tier].add(slug)
                self.own.setdefault(slug, path)
        for name in page.last_parts():
            for date in page.dates:
                for size in 1, 2, 3:
                    self.dated[name, date[:size]].add(slug)

    def at_address(self, path: str) -> str:
        """The one post at this address, or "". /any/2024/01/name/ goes by its date and name."""
        path = address(path)
        if claims := self.claims.get(path):
            found = claims[min(claims)]
        elif dated := re.search(r"(?<![^/])(\d{4}(?:/\d\d?){0,2})/(?:[^/]+/){0,2}([^/]+)$", path):
            found = self.dated.get((dated[2], tuple(map(int, dated[1].split("/")))), set())
        else:
            return ""
        return min(found) if len(found) == 1 else ""

    def roots_of(self, paths: Iterable[str]) -> Counter[str]:
        """For each root, such as /en/ or /blog/, how many of the paths lead to a post from it."""
        return Counter(
            path[: slash.end()].casefold()
            for path in set(paths)
            if not path.startswith(LISTINGS)
            for slash in list(re.finditer("/(?=.)", path))[:ROOT_DEPTH]
            if self.at_address(path[slash.end() :])
        )

    @cached_property
    def root(self) -> str:
        """Where the folder is published, as most of its links agree, or "" if none says."""
        own = (link.path for link in self.links if link.host in self.hosts)
        votes = self.roots_of(path for path in own if path.startswith("/"))
        return min(votes, key=lambda root: (-votes[root], root), default="")

    def at_absolute(self, path: str) -> str:
        """The post at a path from the top of the site, or ""."""
        path = path.casefold()
        within = (path.removeprefix(root) for root in (*sorted(self.bases), self.root, ""))
        return next(filter(None, map(self.at_address, within)), "")

    def at_url(self, url: str) -> str:
        """The post at an address that the user gave as an answer, on whichever host."""
        path = parse_link("", "", url).path
        roots = [] if self.root else sorted(self.roots_of([path]), key=len)
        return self.at_absolute(path) or (self.at_address(path[len(roots[0]) :]) if roots else "")

    def at_file(self, link: PostLink) -> str:
        """The file that a link names: beside its own, from the top, or by a name that is unique."""
        bare = re.sub(r"(?i)\.(mdx?|markdown)$", "", link.path)
        if bare.startswith("/"):
            return self.by_place.get(address(bare)) or self.at_absolute(bare)
        for path in f"{link.source}/../{link.path}", link.path:
            for ending in "", "/index", "/_index", "/readme":
                if found := self.names.at(posixpath.normpath(path + ending)):
                    return found
        choices = self.names.find(link.path)
        return choices[0] if len(choices) == 1 else self.by_place.get(address(bare), "")

    def readings(self, link: PostLink) -> tuple[str, str]:
        """Where a relative address leads if go/a.md is published as go/a/, and if as go/a.html."""
        own, is_index = self.own[link.source], self.pages[link.source].is_index
        beside = own if is_index else posixpath.dirname(own)
        return self.at_address(f"{own}/{link.path}"), self.at_address(f"{beside}/{link.path}")

    @cached_property
    def pages_are_folders(self) -> bool:
        """Is go/a.md at go/a/? It is in Hugo and Zola, and where as many links work that way."""
        if any(page.source.startswith("content/") for page in self.pages.values()):
            return True
        addressed = (link for link in self.links if link.path and not link.by_file)
        relative = (link for link in addressed if not link.path.startswith("/"))
        readings = [self.readings(link) for link in relative]
        as_folders = sum(1 for as_folder, _ in readings if as_folder)
        return as_folders >= sum(1 for _, as_file in readings if as_file)

    def target(self, link: PostLink) -> str:
        """The post that a link within the site leads to, or ""."""
        if link.by_file:
            return self.at_file(link)
        if link.path.startswith("/"):
            return self.at_absolute(link.path)
        as_folder, as_file = self.readings(link)
        if not self.pages_are_folders or link.path.endswith(".html"):
            return as_file or as_folder or self.at_file(link)
        if link.path.startswith("../"):  # if that post is gone, one a level up is not it
            return as_folder
        return as_folder or as_file or self.at_file(link)
