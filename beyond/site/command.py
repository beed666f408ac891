"""Give a built static site a search box: index its HTML pages into DIR/bm25lab/.

    bm25lab-site public/
    bm25lab-site public/ --exclude drafts --exclude-selector .comments

docs/site.md is the manual.
"""

from __future__ import annotations

import re
from collections import defaultdict
from pathlib import Path

from ..terminal import Parser, command, note, say
from . import box, output
from .content import LISTS
from .cores import without_collection
from .crawl import Crawl, crawl
from .hidden import Selector, selector
from .paths import OUTPUT
from .pieces import add_language
from .rules import rules
from .shelves import Pieces, dump

FORMAT = 2  # raise it, here and in search.js, when an older script would misread the files
SOURCES = Path(__file__).parent / "browser"
INDENT_OR_COMMENT = re.compile(r"(?m)^ +| // .*|/\*\* @type .*? \*/ ")
NAMED = 3  # pages, for each reason to leave some out


def script() -> str:
    """The modules end to end: one download, and no old module cached beside a new one."""
    modules = [path.read_text("utf-8") for path in sorted(SOURCES.glob("*.js"))]
    return INDENT_OR_COMMENT.sub("", box.UNSHIPPED.sub("", "\n".join(modules)))


def site_files(site: Path, found: Crawl) -> dict[str, bytes]:
    """All that goes into the output folder."""
    languages = found.languages
    pieces: Pieces = {}
    firsts = {lang: add_language(articles, pieces) for lang, articles in languages.items()}
    addresses = {lang: [page.url for page in pages] for lang, pages in languages.items()}
    home_is_public = found.left_out.get("index.html", LISTS) == LISTS  # it is indexed, or a list
    return {
        **{f"{output.PIECES}/{name}.json": data for name, data in pieces.items()},
        output.INDEX: dump({"format": FORMAT, "languages": firsts, "rules": rules()}).encode(),
        "search.js": script().encode(),
        **(box.files(site, addresses, home_is_public) if languages else {}),
    }


def selectors_of(given: list[str]) -> list[Selector]:
    """The selectors on the command line, which may be parted by commas."""
    found = []
    for written in (part.strip() for text in given for part in text.split(",")):
        if not (each := selector(written)):
            raise ValueError(f"--exclude-selector takes a tag, .class or #id, and not {written!r}")
        found.append(each)
    return found


def report(found: Crawl, in_full: bool) -> None:
    """Say how many pages were left out and why. The site is public, and gets no such list."""
    by_reason = defaultdict(list)
    for path, reason in sorted(found.left_out.items()):
        by_reason[f"Left out, {reason}"].append(path)
    if found.locked:
        by_reason["Indexed without the hidden text beside a password field"] = found.locked
    for reason, paths in sorted(by_reason.items()):
        if in_full:
            for path in paths:
                say(f"{reason}: {path}")
        else:
            more = f" and {len(paths) - NAMED:,} more" if paths[NAMED:] else ""
            note(f"{reason} ({len(paths):,}): {', '.join(paths[:NAMED])}{more}")
    if not in_full and any(paths[NAMED:] for paths in by_reason.values()):
        note("--verbose names them all.")


@command
def main() -> None:
    parser = Parser(__doc__)
    add = parser.add_argument
    add("site", metavar="DIR", type=Path, help="the built site, such as public/")
    add("--exclude", metavar="GLOB", action="append", default=[], help="leave out these pages")
    add(
        "--exclude-selector",
        metavar="SELECTOR",
        action="append",
        default=[],
        help="leave out these elements: a tag, .class or #id",
    )
    add("--verbose", action="store_true", help="name every page that is left out")
    args = parser.parse_args()
    site, folder = args.site, args.site / OUTPUT
    with without_collection():
        found = crawl(site, args.exclude, selectors_of(args.exclude_selector))
        report(found, args.verbose)
        if found.languages or (folder / output.LEDGER).exists():  # the old text must go in any case
            output.write(folder, site_files(site, found))
    if not found.languages:
        remedy = "all were left out" if found.left_out else "build the site, and name its output"
        raise ValueError(f"{site} has no HTML page to index; {remedy}")
    languages = found.languages.items()
    counts = [f"{len(pages):,} {lang or 'without a language'}" for lang, pages in languages]
    say(f"Pages indexed in {folder}: {', '.join(counts)}")
    say(f'For a search box, add: <script type="module" src="/{OUTPUT}/ui.js"></script>')
