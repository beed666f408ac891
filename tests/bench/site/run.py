"""Rank and weigh the site search beside Pagefind, on the same HTML made from a Markdown folder.

    python3 -m tests.bench.site.run FOLDER QUERIES.tsv --lang ja

It needs the tools of tests/site/package.json: docs/site.md says how to install them.
"""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import fmean
from urllib.parse import unquote, urlsplit

import search
from beyond import terminal
from beyond.measure.formats.query_file import read_queries
from beyond.measure.names import DocumentNames
from beyond.measure.scores import ndcg
from beyond.rank.ranking import PageIndex
from beyond.text.page import pages

HERE = Path(__file__).parent


def run(*command: object, given: str = "") -> str:
    """What a command prints."""
    done = subprocess.run(list(map(str, command)), input=given, stdout=subprocess.PIPE, text=True)
    if done.returncode:
        raise ValueError(f"{command[0]} failed; see its message above")
    return done.stdout


def slug(url: str) -> str:
    """The id of the Markdown page that is served at this address."""
    path = unquote(urlsplit(url).path)
    return (path + "index" if path.endswith("/") else path.removesuffix(".html"))[1:]


@terminal.command
def main() -> None:
    parser = terminal.Parser(__doc__)
    parser.add_argument("folder")
    parser.add_argument("queries")
    parser.add_argument("--lang", default="en")
    args = parser.parse_args()
    files = search.name_files(search.find_files(args.folder))
    posts = dict(search.read_posts(args.folder, files.items()))
    queries = read_queries(args.queries, DocumentNames(posts, files))

    def quality(rankings: list[list[str]]) -> str:
        hits = ([(name, 0.0) for name in ranking] for ranking in rankings)
        return f"nDCG@10 {fmean(map(ndcg, hits, (query.grades for query in queries))):.3f}"

    best = PageIndex({name: next(pages(name, post, False)) for name, post in posts.items()})
    print(f"{len(posts):,} pages, {len(queries):,} queries")
    print("Best    ", quality([[name for name, _ in best.rank(query.text)] for query in queries]))
    asked = json.dumps({"lang": args.lang, "queries": [query.text for query in queries]})
    with tempfile.TemporaryDirectory() as site:
        run("node", HERE / "render.mjs", args.folder, site, args.lang)
        run("pagefind", "--site", site, "--silent")
        run(sys.executable, "-m", "beyond.site", site)
        for engine in "bm25lab", "pagefind":
            found = json.loads(run("node", HERE / "measure.mjs", site, engine, given=asked))
            kb = [size / 1000 for size in found["bytes"]]
            sizes = [path.stat().st_size for path in Path(site, engine).rglob("*.*")]
            print(
                f"{engine:8}",
                quality([list(map(slug, urls)) for urls in found["hits"]]),
                f" first query: mean {fmean(kb):.0f} KB, most {max(kb):.0f} KB",
                f" on disk: {sum(sizes) / 1e6:.1f} MB in {len(sizes):,} files",
            )


if __name__ == "__main__":
    sys.exit(main())
