"""Time bm25lab beside an older checkout of itself, and whichever other engines are installed.

    python3 tests/bench/run.py content/en ~/notes ~/docs=queries.tsv --before ../old

A ratio is the other's time over ours: above 1, we are faster.
"""

from __future__ import annotations

import argparse
import os
import platform
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

sys.path.insert(1, os.path.join(os.path.dirname(os.path.abspath(__file__)), "..", ".."))

import commands
import library
import memory
import qmd
import running
import workload
from bench import Bench
from engines import Docs

import search
from beyond import terminal

ON_AN_INDEX = ["queries", "build", "memory"]
ON_A_FOLDER = ["ranking", "commands", "features", "folder", "mcp"]
GROUPS = {"index": ON_AN_INDEX, "waits": ["commands", "folder", "mcp"]}


def print_table(table: library.Table) -> None:
    widths = [max(map(len, column)) for column in zip(*table)]
    for name, *cells in table:
        print(name.ljust(widths[0]), *map(str.rjust, cells, widths[1:]), sep="  ")
    print(flush=True)


def index_tables(parts: list[str], source: str, docs: Docs) -> Iterator[library.Table]:
    """search.Index beside the other libraries."""
    if "queries" in parts:
        yield library.time_queries(docs)
    if "build" in parts:
        yield library.time_builds(docs)
    if "memory" in parts and sys.platform == "linux":
        yield memory.measure_memory(source)


def folder_tables(parts: list[str], bench: Bench, texts: list[str]) -> Iterator[library.Table]:
    """What a user waits for, on these queries."""
    if "commands" in parts:
        yield commands.time_commands(bench, texts)
    if "features" in parts:
        yield commands.time_features(bench, texts)
    if "folder" in parts:
        yield running.time_folder(bench, texts[: running.QUERIES])
    if "mcp" in parts:
        yield running.time_mcp(bench, texts[: running.QUERIES])


def measure(argument: str, parts: list[str], args: argparse.Namespace) -> None:
    """Print the tables for SOURCE, or for FOLDER=QUERY_FILE."""
    source, _, query_file = argument.partition("=")
    docs = workload.load(source)
    print(f"== {argument}: {len(docs):,} documents\n", flush=True)
    for table in index_tables(parts, source, docs):
        print_table(table)
    if not search.find_files(source) or not set(parts) & set(ON_A_FOLDER):
        return

    labelled = workload.labelled_queries(source, query_file) if query_file else []
    texts = workload.shuffled(labelled) or workload.distinct_queries(docs, running.QUERIES)
    if len(texts) < commands.QUERIES:
        raise ValueError(f"{argument} has too few queries; the timings need {commands.QUERIES}")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(source, Path(scratch), args.copies, args.git, args.before)
        if args.copies > 1:
            print(f"In {args.copies} copies: {len(bench.paths):,} files\n")
        elif "ranking" in parts and labelled and qmd.is_installed():  # before any file is edited
            print_table(running.compare_rankings(bench, labelled))
        for table in folder_tables(parts, bench, texts):
            print_table(table)


@terminal.command
def main() -> None:
    parser = terminal.Parser(__doc__)
    add = parser.add_argument
    add("sources", nargs="+", help="a BEIR collection, a folder of Markdown, or FOLDER=QUERY_FILE")
    choices = [*GROUPS, *ON_AN_INDEX, *ON_A_FOLDER]
    add("--only", action="append", choices=choices, help="just this part, or group of parts")
    add("--before", type=os.path.abspath, metavar="CHECKOUT", help="also time an older bm25lab")
    add("--copies", type=int, default=1, help="time a folder in so many copies")
    add("--git", action="store_true", help="time a folder as a git repository")
    args = parser.parse_args()
    names = args.only or ON_AN_INDEX + ON_A_FOLDER
    parts = [part for name in names for part in GROUPS.get(name, [name])]
    if set(parts) & set(ON_A_FOLDER) and not qmd.is_installed():
        search.note("qmd is not installed")
    print(f"Python {platform.python_version()} on {platform.machine()}, {os.cpu_count()} cores\n")
    for argument in args.sources:
        measure(argument, parts, args)


if __name__ == "__main__":
    sys.exit(main())
