"""Index a built site beside Pagefind: the time, the files, and how many an edit renames.

    python3 -m tests.bench.site.build /usr/share/doc/postgresql-doc-15/html

It works on a copy, and needs `pagefind`: docs/site.md says how to install it.
"""

from __future__ import annotations

import os
import re
import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from beyond import terminal
from tests.bench.site.run import run

WORD = r"(?<=[a-z] )[a-z]{6,}(?= [a-z]+ [a-z]+ )"  # in the middle of a sentence
NEW_PAGE = "<html><body><h1>Otters</h1><p>An otter keeps a stone in a pocket under its arm."


def build(engine: str, site: Path) -> tuple[float, float, dict[str, int]]:
    """Seconds, CPU seconds, and the size of each file, for a build from nothing."""
    for old in "bm25lab", "pagefind":
        shutil.rmtree(site / old, ignore_errors=True)
    command = ["pagefind", "--silent", "--site", site]
    if engine == "bm25lab":
        command = [sys.executable, "-m", "beyond.site", site, "--verbose"]
    start, used = time.perf_counter(), sum(os.times()[2:4])
    run(*command)
    seconds, cpu = time.perf_counter() - start, sum(os.times()[2:4]) - used
    return seconds, cpu, {str(path): path.stat().st_size for path in (site / engine).rglob("*.*")}


@terminal.command
def main() -> None:
    parser = terminal.Parser(__doc__)
    parser.add_argument("site", type=Path)
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        site = Path(shutil.copytree(args.site, f"{scratch}/site", symlinks=True))
        pages = sorted(site.rglob("*.html"), key=lambda path: path.stat().st_size)
        page = pages[len(pages) * 3 // 4]
        html = page.read_text("utf-8")
        word = min(re.finditer(WORD, html), key=lambda match: abs(match.start() - len(html) / 2))
        edits = {
            "a replaced word": (page, f"{html[: word.start()]}otter{html[word.end() :]}"),
            "an added word": (page, f"{html[: word.start()]}otter {html[word.start() :]}"),
            "a short new page": (site / "otters.html", NEW_PAGE),
        }
        engines = ["bm25lab", "pagefind"]
        rounds = [[build(engine, site) for engine in engines] for _ in range(args.rounds)]
        for engine, builds in zip(engines, zip(*rounds)):
            seconds, cpu, files = zip(*builds)
            print(
                f"{engine:8} {median(seconds):.1f} s ({median(cpu):.1f} s of CPU),",
                f"{sum(files[0].values()) / 1e6:.1f} MB in {len(files[0]):,} files",
            )
            for name, (path, text) in edits.items():
                path.write_text(text, "utf-8")
                print(f"  {name} renames {len(build(engine, site)[2].keys() - files[0].keys()):,}")
                page.write_text(html, "utf-8")
                (site / "otters.html").unlink(missing_ok=True)


if __name__ == "__main__":
    sys.exit(main())
