"""What each step of the best ranking gains, as nDCG@10. A step is left out by blanking its weights.

python3 -m tests.bench.steps ~/notes=my-queries.tsv ~/data/scifact
"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from statistics import fmean
from unittest import mock

import queries
import search
from beyond import terminal
from beyond.measure import scores, systems
from beyond.measure.collection import Collection, RankFn
from beyond.rank import fields, forms, readings
from beyond.rank.second_look import RULES

FLAT = dict.fromkeys(fields.WEIGHTS, 1e-9) | {"title": 1, "text": 1}


def steps(collection: Collection) -> Iterator[tuple[str, RankFn]]:
    """(name, ranking) for each step. Use each ranking before asking for the next."""
    yield "BM25", search.Index(collection.docs).bm25
    no_forms = {"same_stem": lambda _, word: {word: 1}, "starting_alike": lambda *_: []}
    with mock.patch.dict(RULES, dict.fromkeys(RULES, 0)):
        with mock.patch.object(readings, "WORDING", 1.0):
            with mock.patch.multiple(forms, **no_forms):
                with mock.patch.dict(fields.WEIGHTS, FLAT):
                    with mock.patch("beyond.index.workers.are_of_use", lambda: False):
                        yield "visible text", systems.BestIndex(collection).rank
                yield "fields", (rank := systems.BestIndex(collection).rank)
            yield "word forms", rank
        yield "wording", rank
    with mock.patch.dict(RULES, {"close together": 0, "side by side": 0}):
        yield "title and heading", rank
    yield "closeness", rank


@terminal.command
def main() -> None:
    parser = terminal.Parser(__doc__)
    parser.add_argument("sources", nargs="+", help="FOLDER=QUERY_FILE, or a BEIR collection")
    for source in parser.parse_args().sources:
        folder, _, query_file = source.partition("=")
        [collection] = queries.load_source(folder, query_file)
        print(source)
        for name, rank in steps(collection):
            run = collection.runs({name: collection.system(rank, 10)})[name]
            figure = fmean(scores.ndcg(run[query.id], query.grades) for query in collection.queries)
            print(f"  {figure:.3f}  {name}", flush=True)


if __name__ == "__main__":
    sys.exit(main())
