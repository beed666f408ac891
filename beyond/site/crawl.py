"""Find a built site's pages, and take from each what the whole site repeats."""

from __future__ import annotations

import os
import re
from collections import Counter, defaultdict
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from .. import search
from ..terminal import note, progress
from . import article
from .article import Article
from .reader import Document, read

OUTPUT = "bm25lab"
ERROR_PAGE = re.compile(r"(\w\w(-\w+)?/)?404(/index)?\.html")  # the site's, or one language's
SITE_NAME = re.compile(r".+( [-|–—·:] .+)")  # as in "A post | My blog"


def html_files(site: Path) -> list[str]:
    """The relative path of each page, without error pages, hidden folders or our own."""

    def fail(error: OSError) -> None:
        raise error

    found = []
    for folder, folders, names in os.walk(site, onerror=fail):
        folders[:] = [f for f in folders if f[0] != "." and Path(folder, f) != site / OUTPUT]
        pages = [Path(folder, name) for name in names if name.lower().endswith((".html", ".htm"))]
        found += [page.relative_to(site).as_posix() for page in pages]
    return sorted(path for path in found if not ERROR_PAGE.fullmatch(path))


def steps(path: str) -> list[str]:
    """guides/routing/index.html, or guides/routing.html -> ['guides', 'routing']"""
    *folders, name = PurePosixPath(path).with_suffix("").parts
    return folders if name == "index" else [*folders, name]


def address(path: str) -> str:
    """Where a static host serves this file, relative to the site."""
    return quote(os.fsencode(re.sub(r"(^|/)index\.html$", r"\1", path)))


def read_file(path: Path) -> Document | None:
    """The document in a file, if it is to be found. One that can't be read is named."""
    try:
        if not path.is_file():
            raise ValueError(f"{path}: not a regular file")
        return read(search.read_text(str(path)))
    except (OSError, ValueError) as error:
        note(f"skipped {search.cause(error)}")
        return None


def drop_site_name(documents: list[Document]) -> None:
    """Take off an ending that most titles share."""
    found = (SITE_NAME.fullmatch(document.title[-200:]) for document in documents)
    for ending, count in Counter(match[1] for match in found if match).most_common(1):
        if count > max(1, len(documents) / 2):
            for document in documents:
                document.title = document.title.removesuffix(ending)


def add_descriptions(documents: list[Document]) -> None:
    """Open each text with its description, unless that is the site's, or a copy of the text."""
    uses = Counter(document.description for document in documents)
    for document in documents:
        text = " ".join(line for section in document.sections for line in section.lines)
        if uses[document.description] == 1 and document.description[:40] not in text:
            document.sections[0].lines.insert(0, document.description)


def as_article(path: str, document: Document) -> Article:
    """The document at its address."""
    sections = [
        article.Section(s.heading, s.anchor, list(filter(None, [s.heading, *s.lines])), s.heading)
        for s in document.sections
    ]
    return Article(address(path), steps(path), document.title, document.tags, sections)


def crawl(site: Path) -> dict[str, list[Article]]:
    """{language: its pages}. The language of a page that names none is ""."""
    languages: dict[str, dict[str, Document]] = defaultdict(dict)
    for path in progress(html_files(site), "Reading"):
        if document := read_file(site / path):
            languages[document.lang][path] = document
    entries = {}
    for lang, documents in sorted(languages.items()):
        drop_site_name(list(documents.values()))
        add_descriptions(list(documents.values()))
        entries[lang] = [as_article(path, document) for path, document in documents.items()]
    return entries
