"""Where Jekyll, Hugo, Zola or MkDocs may publish a post, by the site's settings and its own."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from unicodedata import category

from ... import search
from ...text import front

# ---- A site's settings ---------------------------------------------------------------------------

CONFIG_FILES = [
    f"{folder}{name}.{form}"
    for folder in ("", "config/_default/")
    for name in ("_config", "hugo", "config", "zola", "mkdocs", "permalinks")
    for form in ("toml", "yaml", "yml", "json")
]
LEVELS_UP = 4  # the posts may be in content/en/posts/2024
SETTING = r"""(?m)^([ \t]*)["']?([\w-]+)["']?[ \t]*[:=][ \t]*["']?([^\s"',]*)"""  # key: value
JEKYLL_DATED, JEKYLL_UNDATED = "/:categories/:year/:month/:day/:title", "/:categories/:title"


@dataclass
class SiteConfig:
    """The little that links depend on."""

    urls: list[str] = field(default_factory=list)  # such as https://example.com/blog, or /blog
    patterns: list[tuple[str, str]] = field(default_factory=list)  # (section, /:year/:slug/)
    contents: list[str] = field(default_factory=list)  # such as content/en, in a Hugo site
    under: str = ""  # the folder of posts, from the top of the site's sources


def settings(path: Path) -> list[tuple[bool, str, str]]:
    """(is it at the top level?, key, value) for each simple line of a YAML, TOML or JSON file."""
    with suppress(OSError, ValueError):
        if path.is_file():
            top, _, tables = search.read_text(str(path)).partition("\n[")
            margin = r"[ \t]{0,4}" if path.suffix == ".json" else ""
            return [
                (text is top and bool(re.fullmatch(margin, indent)), key.lower(), value)
                for text in (top, tables)
                for indent, key, value in re.findall(SETTING, text)
            ]
    return []


def config_in(site: Path, folder: Path) -> SiteConfig | None:
    """The settings in this folder, if it is the top of a site."""
    config = SiteConfig(under=folder.relative_to(site).as_posix())
    block = ""  # the last key that had no value of its own
    for is_top, key, value in (row for name in CONFIG_FILES for row in settings(site / name)):
        if not value:
            block = key
        elif is_top and key in ("url", "baseurl", "base_url", "site_url"):
            config.urls.append(value)
        elif key in ("contentdir", "source") and value.startswith("content/"):
            config.contents.append(value.rstrip("/"))
        elif key == "permalink":  # Jekyll's: for the posts, under `defaults`, or for a collection
            section = "_posts" if is_top or block == "values" else f"_{block}"
            if ":" in value or value == "none":
                config.patterns.append((section, value if ":" in value else JEKYLL_UNDATED))
        elif re.search(r"(^|/):[a-z]", value):  # Hugo's, for a section
            config.patterns.append((key, value))
    for name in "CNAME", "static/CNAME":  # the domain of a site on GitHub Pages
        with suppress(OSError, ValueError):
            if (site / name).is_file():
                config.urls.append("//" + search.read_text(str(site / name)).strip())
    return config if config.urls or config.patterns else None


def find_config(folder: str) -> SiteConfig:
    """The settings in the folder of posts or just above it, within its repository."""
    posts = Path(os.path.abspath(folder))
    for site in [posts, *posts.parents][: LEVELS_UP + 1]:
        if config := config_in(site, posts):
            return config
        if os.path.exists(site / ".git"):
            break
    return SiteConfig(under=posts.name if posts.name == "_posts" else "")


# ---- A post's addresses --------------------------------------------------------------------------

INDEXES = "index", "_index", "readme"  # a file that stands for its folder
LONGEST_URL = 2000  # characters; the rest is cut off, since each link is read against it
DATE = r"(\d{4})-(\d\d?)-(\d\d?)"


def address(path: str) -> str:
    """One spelling for /A/b/, a/b.html and a/b/index.html: a/b"""
    path = posixpath.normpath("/" + path[:LONGEST_URL].casefold().lstrip("/"))
    path = re.sub(r"\.html?$", "", path)
    folder, _, name = path.rpartition("/")
    return (folder if name in INDEXES else path).strip("/").replace(" ", "-")


def slugified(text: str) -> str:
    """'Hello, World!' -> 'hello-world'"""
    return "-".join(re.findall(r"[^\W_]+", text.casefold()))


def as_hugo_spells(text: str) -> str:
    """Hugo drops most punctuation: "What's new in Go 1.2?" is at whats-new-in-go-1.2."""
    kept = (char for char in text if category(char)[0] in "LMNZ" or char in "./_#+~@-")
    return re.sub(" ?- ?| ", "-", " ".join("".join(kept).casefold().split()))


def as_zola_spells(path: str) -> str:
    """Zola drops the accents of an address's last part: "blog/l'été" is at blog/l-ete."""
    folder, name = posixpath.split(path)
    return posixpath.join(folder, slugified(search.fold(name)))


def places(slug: str, source: str, config: SiteConfig) -> list[str]:
    """A post's path from each folder that may be published as the top of the site."""
    tops = [f"{top}/" for top in ("content", *config.contents) if source.startswith(f"{top}/")]
    return [source.removeprefix(top) for top in tops] or [source, slug]


class Published:
    """One post, as far as its addresses go."""

    def __init__(self, slug: str, post: search.Post, config: SiteConfig) -> None:
        self.front, self.title, self.config = post.front, post.title[:LONGEST_URL], config
        self.source = posixpath.normpath(posixpath.join(config.under, slug))  # from the site's top
        self.places = places(slug, self.source, config)
        self.path = address(re.sub(r"^_(?=\w+/)", "", self.places[0]))  # Jekyll's _docs is /docs/
        self.is_index = posixpath.basename(slug).casefold() in INDEXES
        self.file_name = posixpath.basename(self.path)
        dated = re.match(DATE + "[-_]", self.file_name)  # Jekyll and Zola leave the date out
        self.name = self.file_name[dated.end() :] if dated else self.file_name
        self.slug = self.value("slug")
        dates = re.match(DATE, self.value("date")), dated
        self.dates = [(int(d[1]), int(d[2]), int(d[3])) for d in dates if d]

    def value(self, key: str) -> str:
        """One value of the front matter."""
        return search.field(self.front, key)[1]

    def listed(self, *keys: str) -> list[str]:
        """The values under these keys of the front matter."""
        return [value for key in keys for value in front.values(self.front, key)]

    def last_parts(self) -> list[str]:
        """What its address may end in: its slug, or else its file's name or its title."""
        if self.slug:
            return [address(self.slug)]
        parts = self.name, slugified(self.name), slugified(self.title), as_hugo_spells(self.title)
        return list(dict.fromkeys(parts))

    def filled_in(self, pattern: str, last: str) -> str:
        """A pattern such as /:year/:slug/ for this post, or "" if a placeholder has no value."""
        folder = posixpath.dirname(self.path)
        section, _, within = self.path.partition("/")
        categories = "/".join(self.listed("categories", "category"))[:LONGEST_URL]
        values = dict.fromkeys(["title", "slug", "slugorfilename", "slugorcontentbasename"], last)
        values |= dict.fromkeys(["name", "basename", "filename", "contentbasename"], self.file_name)
        values |= {"section": section, "collection": section, "sections": folder, "path": within}
        values |= {"categories": categories, "output_ext": ""}
        for year, month, day in self.dates[:1]:
            values |= {"year": f"{year}", "month": f"{month:02}", "day": f"{day:02}"}
        try:
            return re.sub(r":([a-z_]+)", lambda placeholder: values[placeholder[1]], pattern)
        except KeyError:
            return ""

    def declared(self) -> list[str]:
        """The address in its front matter: Jekyll's permalink, Hugo's url or Zola's path."""
        paths = [self.value(key) for key in ("permalink", "url", "path")]
        if self.slug.startswith("/"):  # as in Docusaurus
            paths.append(self.slug)
        filled = (self.filled_in(path, self.last_parts()[0]) for path in paths if "://" not in path)
        return [address(path) for path in filled if path]

    def usual(self) -> Iterator[str]:
        """Its addresses by the site's patterns, and then by its file's place."""
        folders = self.source.casefold().split("/")[:-1]
        for section, pattern in [*self.config.patterns, ("_posts", JEKYLL_DATED)]:
            if section in folders:
                paths = (self.filled_in(pattern, last) for last in self.last_parts())
                yield from map(address, filter(None, paths))
        for path in self.path, *map(address, self.places):
            for last in [self.slug] if self.slug else [self.name, slugified(self.name)]:
                yield address(posixpath.join(posixpath.dirname(path), last)) if path else ""

    def redirects(self) -> list[str]:
        """The old addresses that lead to it. Hugo's may be relative."""
        paths = self.listed("aliases", "redirect_from")
        folder = posixpath.dirname(self.path)
        return [address(posixpath.join(top, path)) for path in paths for top in ("", folder)]

    def tiers(self) -> tuple[list[str], list[str], list[str]]:
        """Its addresses, the surest first. Where two posts claim one, the surer claim wins."""
        declared, usual = self.declared(), list(self.usual())
        unlikely = [*self.redirects(), *usual, *map(address, self.places)]
        unlikely += [*map(as_hugo_spells, usual), *map(as_zola_spells, usual)]
        if "/" in self.slug:  # in Starlight, it is the whole address
            unlikely.append(address(self.slug))
        return declared, [] if declared else usual, unlikely
