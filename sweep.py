"""Try BM25 over a grid of k1 and b, and say whether tuning them helps on unseen queries.

    python3 sweep.py content
    python3 sweep.py ~/notes --queries my-queries.tsv --passages

This file is the lecture's grid. The cross-validation under it is in beyond/measure/tuning.py.
"""

from __future__ import annotations

import sys
from functools import partial
from itertools import product
from typing import TYPE_CHECKING

if TYPE_CHECKING or not __package__:
    import evaluate
    import queries
    import search
    from beyond import terminal
    from beyond.measure import sources, systems, tuning
    from beyond.measure.collection import Collection
else:
    from . import evaluate, queries, search
    from .beyond import terminal
    from .beyond.measure import sources, systems, tuning

K1S = 0.3, 0.6, 0.9, 1.2, 1.5, 2.0, 3.0
BS = 0.0, 0.25, 0.5, 0.75, 1.0


def sweep(index: search.Index, collection: Collection) -> tuning.Grid:
    """{(k1, b): (MRR@10, recall@3, ranks)}, from ranking every query at every setting."""
    labels = [(query, query.answers) for query in collection.queries]
    grid: tuning.Grid = {}
    for k1, b in terminal.progress(list(product(K1S, BS)), "Settings"):
        bm25 = partial(index.bm25, k1=k1, b=b)
        grid[k1, b] = evaluate.metrics(collection.system(bm25, 10), labels)
    return grid


def print_grid(collection: Collection, grid: tuning.Grid) -> None:
    """The lecture's table of MRR@10. On a terminal, the greener a cell, the higher."""
    mrrs = [mrr for mrr, _, _ in grid.values()]

    def cell(mrr: float) -> str:
        text = f" {mrr:.3f} "
        return tuning.shaded(text, mrr, mrrs) if terminal.in_colour() else text

    heads = "  ".join(f"{b:5}" for b in BS)
    terminal.say(f"[{collection.name}] MRR@10, n={len(collection.queries)}   b={heads}")
    for k1 in K1S:
        print(f"  k1={k1:<20}" + "".join(cell(grid[k1, b][0]) for b in BS).rstrip())


@terminal.command
def main() -> None:
    parser = sources.source_parser(__doc__, "grid")
    parser.add_argument(
        "--tokenizer", choices=search.TOKENIZERS, default="bigram", help="(default bigram)"
    )
    args = parser.parse_args()
    reports = []
    for collection in queries.load_source(args.source, args.queries, args.exclude, args.passages):
        grid = sweep(systems.build_index(collection, search.TOKENIZERS[args.tokenizer]), collection)
        reports.append(tuning.Tuning(collection.name, grid))
        if not args.json:
            print_grid(collection, grid)
            if not args.brief:
                print(reports[-1])
    if args.json:
        terminal.print_json({"collections": [report.as_json() for report in reports]})


if __name__ == "__main__":
    sys.exit(main())
