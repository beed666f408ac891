"""Ask a built manual for random entries of its own index, as a reader would type them.

    python3 -m tests.bench.site.names /usr/share/doc/python3/html

It reads Sphinx's genindex-all.html or DocBook's bookindex.html. The index pages are left out of
the search. An entry is answered if the first hit is any of the places that it lists.
"""

from __future__ import annotations

import json
import random
import re
import shutil
import sys
import tempfile
from collections import defaultdict
from html import unescape
from pathlib import Path

from beyond import terminal
from tests.bench.site.run import HERE, run

LINK = re.compile(r'(?s)<a [^>]*?href="([^"]+)"[^>]*>(.*?)</a>')


def plain(html: str) -> str:
    return " ".join(unescape(re.sub(r"<[^>]*>", "", html)).split())


def as_typed(entry: str) -> str:
    """split() (str method) -> str.split; dumps() (in module json) -> json.dumps"""
    name, _, kind = entry.partition(" (")
    name = name.removesuffix("()")
    owner = re.match(
        r"(?:in module|class in) ([\w.]+)|([\w.]+) .*(?:method|attribute|property)", kind
    )
    return f"{owner[1] or owner[2]}.{name}" if owner else name


def sphinx_entries(html: str) -> dict[str, set[str]]:
    """query -> its addresses. A sub-entry goes on from the entry above it."""
    found, above, depth = defaultdict(set), "", 0
    for tag, item in re.findall(
        r"(?s)<(/?ul|li)>(.*?)(?=</?ul>|<li>|\Z)", html.partition("<h2")[2]
    ):
        depth += {"ul": 1, "/ul": -1, "li": 0}[tag]
        if tag == "li":
            text = re.sub(r"(, \[\d+\])+", "", plain(item))
            if depth == 1:
                above = text.partition(" (")[0]
            elif text.startswith("("):
                text = f"{above} {text}"
            elif not re.search("command line option|environment variable|^module$|^built-in", text):
                text = text if above in ("module", "built-in function") else f"{above} {text}"
            else:
                text = above
            for address, _ in LINK.findall(item):
                found[as_typed(text)].add(unescape(address))
    return found


def docbook_entries(html: str) -> dict[str, set[str]]:
    """query -> its addresses, for the main entries."""
    found = defaultdict(set)
    for item in re.findall(r'(?s)<dt id="ientry[^>]*>(.*?)</dt>', html):
        for address, _ in LINK.findall(item):
            if not address.startswith("bookindex"):
                found[plain(item.partition("<a ")[0]).rstrip(",")].add(address)
    return found


@terminal.command
def main() -> None:
    parser = terminal.Parser(__doc__)
    parser.add_argument("site", type=Path)
    parser.add_argument("--entries", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--misses", action="store_true", help="list them")
    args = parser.parse_args()
    if (sphinx := args.site / "genindex-all.html").exists():
        entries = sphinx_entries(sphinx.read_text("utf-8"))
    else:
        entries = docbook_entries((args.site / "bookindex.html").read_text("utf-8"))
    queries = random.Random(args.seed).sample(sorted(entries), args.entries)
    with tempfile.TemporaryDirectory() as scratch:
        unwanted = shutil.ignore_patterns("genindex*", "bookindex.*", "*modindex.*")
        site = shutil.copytree(args.site, f"{scratch}/site", symlinks=True, ignore=unwanted)
        run(sys.executable, "-m", "beyond.site", site)
        firsts = json.loads(run("node", HERE / "ask.mjs", site, given=json.dumps(queries)))
    pages = places = 0
    for query, first in zip(queries, firsts):
        first = re.sub(r"(^|/)(#|$)", r"\1index.html\2", first)
        is_page = first.partition("#")[0] in {url.partition("#")[0] for url in entries[query]}
        pages += is_page
        places += first in entries[query]
        if args.misses and first not in entries[query]:
            print(
                "place" if is_page else "page ", query, first, sorted(entries[query])[:2], sep="\t"
            )
    print(f"Of {len(queries)} entries: {pages} with the right page first, {places} at their anchor")


if __name__ == "__main__":
    sys.exit(main())
