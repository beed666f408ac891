"""Give a built static site a search box: index its HTML pages into DIR/bm25lab/.

    bm25lab-site public/

docs/site.md is the manual.
"""

from __future__ import annotations

import re
from pathlib import Path

from ..terminal import Parser, command, say
from . import box, output
from .crawl import OUTPUT, crawl
from .pieces import Entry, dump, pieces
from .rules import rules

FORMAT = 1  # raise it, here and in search.js, when an older script would misread the files
MODULES = ["words.js", "store.js", "forms.js", "rank.js", "excerpt.js", "search.js"]


def source(name: str) -> str:
    """One of the files that are shipped to the browser."""
    return (Path(__file__).parent / "browser" / name).read_text("utf-8")


def script() -> str:
    """The modules end to end: one download, and no old module cached beside a new one."""
    return re.sub(r"(?m)^(import |/\*\* @import ).*\n", "", "\n".join(map(source, MODULES)))


def site_files(languages: dict[str, list[Entry]]) -> dict[str, bytes]:
    """All that goes into the output folder.

    A language's folder is named by a checksum of all that is in it, so a cached piece can never
    pass for one of another build. index.json names the folders, and so is written last.
    """
    files = {"search.js": script().encode()}
    folders = {}
    for lang, entries in languages.items():
        made = {name: text.encode() for name, text in pieces(entries).items()}
        folders[lang] = output.checksum(b"\n".join(made.values()))
        files.update((f"{folders[lang]}/{name}", data) for name, data in made.items())
    files["index.json"] = dump({"format": FORMAT, "folders": folders, "rules": rules()}).encode()
    return files


@command
def main() -> None:
    parser = Parser(__doc__)
    parser.add_argument("site", metavar="DIR", type=Path, help="the built site, such as public/")
    site = parser.parse_args().site
    if not (languages := crawl(site)):
        raise ValueError(f"{site} has no HTML page to index; build the site, and name its output")
    addresses = {lang: [page.url for page in pages] for lang, pages in languages.items()}
    output.write(site / OUTPUT, {**box.files(site, addresses), **site_files(languages)})
    counts = [f"{len(pages):,} {lang or 'without a language'}" for lang, pages in languages.items()]
    say(f"Pages indexed in {site / OUTPUT}: {', '.join(counts)}")
    say(f'For a search box, add: <script type="module" src="/{OUTPUT}/ui.js"></script>')
