"""From a built site's files to its articles, with the reason for each page that is left out."""

from __future__ import annotations

from collections import ChainMap, Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from posixpath import dirname, join, normpath
from random import Random
from typing import NamedTuple

from .. import search
from ..terminal import note
from .article import Article, sections_of
from .content import Content, content_of
from .cores import in_batches
from .hidden import Selector
from .languages import languages_of
from .paths import address, candidates, html_files, page_at, refusals, steps
from .reader import Scan, scan

UNREADABLE = "could not be read"


class Crawl(NamedTuple):
    """What a site holds."""

    languages: dict[str, list[Article]]  # a page that has no language is under ""
    left_out: dict[str, str]  # path -> why
    locked: list[str]  # the pages that are indexed without their text behind a password form


def style_sheet(site: Path, page: str, link: str) -> str:
    """The style sheet that a page links to, if it is one of the site's files."""
    files = (site / path for path in candidates(link, dirname(page)) if not path.startswith(".."))
    return next((file.read_text("utf-8", "replace") for file in files if file.is_file()), "")


def scan_file(
    site: Path, paths: Collection[str], selectors: Sequence[Selector], path: str
) -> Scan | str:
    """A page, or else why it can't be read."""
    file = site / path
    try:
        if not file.is_file() or file.stat().st_size > search.MAX_BYTES:
            raise ValueError(f"{file}: a page must be a regular file of at most 32 MB")
        resolve = partial(page_at, source=path, paths=paths)
        html = search.read_text(str(file))
        found = scan(html, resolve, partial(style_sheet, site, path), selectors)
    except (OSError, ValueError) as error:
        return search.cause(error)
    # cover.jpg is another picture in each folder
    sources = (src if ":" in src else normpath(join(dirname(path), src)) for src in found.pictures)
    return found._replace(pictures=frozenset(sources))


def scan_files(
    site: Path, wanted: list[str], paths: Collection[str], selectors: Sequence[Selector]
) -> dict[str, Scan | str]:
    """Read on every core. The pages are shuffled, so that no core gets all the long ones."""

    def work(batch: Iterable[str]) -> dict[str, Scan | str]:
        return {path: scan_file(site, paths, selectors, path) for path in batch}

    read = ChainMap(*in_batches(work, Random(0).sample(wanted, len(wanted)), "Reading"))
    return {path: read[path] for path in wanted}


def articles_of(scans: Mapping[str, Scan], content: Content) -> list[Article]:
    """Each text opens with its description, unless that is the site's, or a copy of the text."""
    uses = Counter(scans[path].description for path in content.texts)
    found = []
    for path, lines in content.texts.items():
        title, description = content.titles[path], scans[path].description
        sections = sections_of([line for line in lines if line.row != title.row])
        if description and uses[description] == 1:
            if description[:40] not in " ".join([line.text for line in lines]):
                sections[0].lines.insert(0, description)
        found.append(Article(address(path), steps(path), title.text, scans[path].tags, sections))
    return found


def crawl(site: Path, exclude: Sequence[str] = (), selectors: Sequence[Selector] = ()) -> Crawl:
    """Read a site. A file that can't be read is named, and so is a selector without a match."""
    paths = html_files(site)
    left_out = refusals(site, paths, exclude)
    wanted = [path for path in paths if path not in left_out]
    read = scan_files(site, wanted, set(paths), selectors)
    scans = {}
    for path, found in read.items():
        if isinstance(found, str):
            note(f"skipped {found}")
            left_out[path] = UNREADABLE
        elif found.refusal:
            left_out[path] = found.refusal
        else:
            scans[path] = found
    met = {
        name for found in read.values() if isinstance(found, Scan) for name in found.selectors_met
    }
    for unmet in (each.written for each in selectors if each.written not in met):
        note(f"--exclude-selector {unmet} matches nothing")

    grouped: dict[str, dict[str, Scan]] = defaultdict(dict)
    for path, lang in languages_of({path: found.lang for path, found in scans.items()}).items():
        grouped[lang][path] = scans[path]
    languages = {}
    for lang, group in sorted(grouped.items()):
        content = content_of(group)
        left_out.update(content.left_out)
        if content.texts:
            languages[lang] = articles_of(group, content)
    return Crawl(languages, left_out, [path for path in scans if scans[path].has_locked_text])
