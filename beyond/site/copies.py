"""Pages that say the same are one hit."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Mapping

from .furniture import LEAST_PAGES, Texts
from .paths import page_at
from .reader import Scan

ALIKE = 0.8  # the share of its text that a page must have in common with its canonical page
MOST_OWN = 0.02  # the share of its text that a page of the whole site may have to itself


def spare(keys: Mapping[str, Hashable], scans: Mapping[str, Scan]) -> dict[str, str]:
    """path -> the page with the same key that is kept: the canonical one, or the highest."""
    groups = defaultdict(list)
    for path, key in keys.items():
        groups[key].append(path)

    def preference(path: str) -> tuple[bool, bool, int, int]:
        canonical = scans[path].canonical
        is_named = bool(canonical) and page_at(canonical, path, scans) == path
        return not is_named, path == "index.html", path.count("/"), len(path)

    found: dict[str, str] = {}
    for group in groups.values():
        kept = min(group, key=preference) if group[1:] else group[0]
        found.update((path, kept) for path in group if path != kept)
    return found


def are_alike(a: Scan, b: Scan) -> bool:
    """Do they have the same title and first headings, or mostly the same text?"""
    headings = [[line.text for line in scan.lines if line.level][:2] for scan in (a, b)]
    if a.tab == b.tab and headings[0] == headings[1] and any(headings):
        return True
    texts = {line.text for line in b.lines}
    shared = sum(len(line.text) for line in a.lines if line.text in texts and not line.links)
    return shared >= ALIKE * sum(len(line.text) for line in a.lines) > 0


def canonical_copies(scans: Mapping[str, Scan]) -> list[str]:
    """Pages that name one address, and are alike: some themes name the home page on every page."""
    keys = {
        path: (page_at(scan.canonical, path, scans) or scan.canonical) if scan.canonical else path
        for path, scan in scans.items()
    }
    return [
        path for path, kept in spare(keys, scans).items() if are_alike(scans[path], scans[kept])
    ]


def exact_copies(texts: Texts, names: Mapping[str, str], scans: Mapping[str, Scan]) -> list[str]:
    """All but one of the pages that have the same name, text and pictures."""
    keys: dict[str, Hashable] = {
        path: (names[path], scans[path].pictures, *[line.text for line in lines])
        for path, lines in texts.items()
    }
    return list(spare(keys, scans))


def whole_site(texts: Texts) -> list[str]:
    """The page that is all the others end to end, as for printing, if there is one."""
    longest = max(texts, key=lambda path: len(texts[path]))
    if len(texts) < LEAST_PAGES or 3 * len(texts[longest]) < sum(map(len, texts.values())):
        return []
    others = {line.text for path, lines in texts.items() if path != longest for line in lines}
    prose = [line.text for line in texts[longest] if not line.links]
    own = sum(len(text) for text in prose if text not in others)
    return [longest] if own < MOST_OWN * sum(map(len, prose)) else []
