"""Try BM25 over a grid of k1 and b, and say whether tuning them helps on unseen queries.

python3 sweep.py content
python3 sweep.py ~/notes --queries my-queries.tsv
"""

from __future__ import annotations

import random
import sys
from itertools import product
from typing import TYPE_CHECKING

if TYPE_CHECKING or not __package__:
    import evaluate
    import queries
    import search
else:
    from . import evaluate, queries, search

K1S = 0.3, 0.6, 0.9, 1.2, 1.5, 2.0, 3.0
BS = 0.0, 0.25, 0.5, 0.75, 1.0
DEFAULT = search.K1, search.B
FOLDS = 5
SHADES = 231, 194, 157, 120, 83, 46  # the terminal's colours from white to green

Grid = dict[tuple[float, float], evaluate.Ranks]  # (k1, b) -> each query's rank


def sweep(index: search.Index, asked: list[queries.Query]) -> Grid:
    """Rank every query at every setting."""
    return {
        (k1, b): [evaluate.first_right(index.bm25(q.text, 10, k1, b), q.grades) for q in asked]
        for k1, b in search.progress(list(product(K1S, BS)), "Settings")
    }


def best_setting(grid: Grid, among: list[int]) -> tuple[float, float]:
    """The setting with the highest MRR on these queries. The default wins a tie."""
    return max([DEFAULT, *grid], key=lambda knobs: evaluate.mrr([grid[knobs][i] for i in among]))


def cross_validate(grid: Grid) -> evaluate.Ranks:
    """Each query's rank at the setting that the queries outside its fold would have chosen."""
    n = len(grid[DEFAULT])
    fold = [i % FOLDS for i in range(n)]
    random.Random(0).shuffle(fold)
    chosen = [best_setting(grid, [i for i in range(n) if fold[i] != f]) for f in range(FOLDS)]
    return [grid[chosen[fold[i]]][i] for i in range(n)]


def summarize(name: str, grid: Grid) -> evaluate.Report:
    """The grid's MRRs, and what tuning is worth."""
    default, held_out = grid[DEFAULT], cross_validate(grid)
    k1, b = best = best_setting(grid, list(range(len(default))))
    gain, p = evaluate.mrr(held_out) - evaluate.mrr(default), evaluate.sign_flip(held_out, default)
    if evaluate.is_better(gain, p):
        advice = f"Tuning beats the defaults: search with --k1 {k1} --b {b}."
    elif len(default) < evaluate.ENOUGH_QUERIES:
        advice = "These are too few queries to tell whether tuning helps: keep the defaults."
    else:
        advice = "Tuning does not clearly beat the defaults: keep them."
    cells = {
        knobs: {"k1": knobs[0], "b": knobs[1], "mrr@10": evaluate.mrr(grid[knobs])}
        for knobs in grid
    }
    return {
        "name": name,
        "queries": len(default),
        "grid": list(cells.values()),
        "default": cells[DEFAULT],
        "best": cells[best],
        "cross_validated": {"mrr@10": evaluate.mrr(held_out), "gain": gain, "p": p},
        "verdict": advice,
    }


def print_grid(report: evaluate.Report, colour: bool) -> None:
    """The lecture's table. On a terminal, the greener a cell, the higher."""
    values = {(cell["k1"], cell["b"]): cell["mrr@10"] for cell in report["grid"]}
    low, high = min(values.values()), max(values.values())

    def cell(value: float) -> str:
        shade = SHADES[round((value - low) / (high - low or 1) * (len(SHADES) - 1))]
        return f"\x1b[38;5;16;48;5;{shade}m {value:.3f} \x1b[0m" if colour else f" {value:.3f} "

    heads = "  ".join(f"{b:5}" for b in BS)
    evaluate.say(f"[{report['name']}] MRR@10, n={report['queries']}   b={heads}")
    for k1 in K1S:
        print(f"  k1={k1:<20}" + "".join(cell(values[k1, b]) for b in BS).rstrip())


def print_advice(report: evaluate.Report) -> None:
    best, held_out = report["best"], report["cross_validated"]
    print(
        f"  best k1={best['k1']} b={best['b']}: {best['mrr@10']:.3f} on the queries that chose it; "
        f"default: {report['default']['mrr@10']:.3f}\n"
        f"  tuned by {FOLDS}-fold cross-validation, on unseen queries: {held_out['mrr@10']:.3f}\n"
        f"  against the default: {evaluate.in_words(held_out['gain'], held_out['p'])}\n"
        f"  {report['verdict']}"
    )


@search.command
def main() -> None:
    parser = search.Parser(__doc__)
    add = parser.add_argument
    add("source", help=queries.SOURCE_HELP)
    add("--queries", metavar="FILE", help=queries.QUERIES_HELP)
    add("--tokenizer", choices=search.TOKENIZERS, default="bigram", help="(default bigram)")
    add("--brief", action="store_true", help="print only the lecture's grid")
    add("--json", action="store_true", help="print the report as JSON")
    args = parser.parse_args()
    reports = []
    for collection in queries.load_source(args.source, args.queries):
        index = search.build_index(collection.docs, search.TOKENIZERS[args.tokenizer])
        reports.append(summarize(collection.name, sweep(index, collection.queries)))
        if not args.json:
            print_grid(reports[-1], search.in_colour())
            if not args.brief:
                print_advice(reports[-1])
    if args.json:
        search.print_json({"collections": reports})


if __name__ == "__main__":
    sys.exit(main())
