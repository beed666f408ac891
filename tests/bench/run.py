"""Time bm25lab beside the textbook way, SQLite FTS5, and whichever other engines are installed.

    python3 tests/bench/run.py content/en content/ja ~/notes ~/notes=my-queries.tsv ~/data/scifact

A ratio is the other's time over ours: above 1, we are faster.
"""

from __future__ import annotations

import os
import platform
import sys

sys.path.insert(1, os.path.join(os.path.dirname(os.path.abspath(__file__)), "..", ".."))

import library
import processes
import workload

import search

PARTS = "queries", "build", "memory", "commands", "sweep"


def print_table(table: library.Table) -> None:
    widths = [max(map(len, column)) for column in zip(*table)]
    for name, *cells in table:
        print(name.ljust(widths[0]), *map(str.rjust, cells, widths[1:]), sep="  ")
    print(flush=True)


@search.command
def main() -> None:
    parser = search.Parser(__doc__)
    parser.add_argument("sources", nargs="+", help="FOLDER, FOLDER=QUERY_FILE or a BEIR collection")
    parser.add_argument("--only", action="append", choices=PARTS, help="run just this part")
    args = parser.parse_args()
    parts = args.only or PARTS
    print(f"Python {platform.python_version()} on {platform.machine()}, {os.cpu_count()} cores\n")
    for source in args.sources:
        docs, asked = workload.load(source)
        folder = source.partition("=")[0]
        print(f"== {source}: {len(docs):,} documents, {len(asked)} queries\n")
        if "queries" in parts:
            print_table(library.time_queries(docs, asked))
        if "build" in parts:
            print_table(library.time_builds(docs))
        if "memory" in parts and sys.platform == "linux":
            print_table(processes.measure_memory(source))
        if "commands" in parts and search.find_files(folder):
            typical = sorted(asked, key=lambda query: len(query.text))[len(asked) // 2]
            print_table(processes.time_commands(folder, docs, typical.text))
        if "sweep" in parts:
            print_table(library.time_sweep(docs, asked))


if __name__ == "__main__":
    sys.exit(main())
