"""Give a built static site a search box: index its HTML pages into DIR/bm25lab/.

    bm25lab-site public/

docs/site.md is the manual.
"""

from __future__ import annotations

import re
from pathlib import Path

from ..terminal import Parser, command, say
from . import box, output
from .article import Article
from .crawl import OUTPUT, crawl
from .pieces import add_language
from .rules import rules
from .shelves import Pieces, dump

FORMAT = 2  # raise it, here and in search.js, when an older script would misread the files
MODULES = ["words.js", "store.js", "forms.js", "rank.js", "excerpt.js", "search.js"]


def source(name: str) -> str:
    """One of the files that are shipped to the browser."""
    return (Path(__file__).parent / "browser" / name).read_text("utf-8")


def script() -> str:
    """The modules end to end: one download, and no old module cached beside a new one."""
    return re.sub(r"(?m)^(import |/\*\* @import ).*\n", "", "\n".join(map(source, MODULES)))


def site_files(languages: dict[str, list[Article]]) -> dict[str, bytes]:
    """All that goes into the output folder. index.json names the rest, and so is written last."""
    pieces: Pieces = {}
    firsts = {lang: add_language(articles, pieces) for lang, articles in languages.items()}
    return {
        **{f"pieces/{name}.json": data for name, data in pieces.items()},
        "search.js": script().encode(),
        "index.json": dump({"format": FORMAT, "languages": firsts, "rules": rules()}).encode(),
    }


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
