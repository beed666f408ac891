"""The hybrid's ranking beside its halves and beside rank fusion, or what a hybrid search costs.

    python3 -m tests.bench.hybrid ~/notes=my-queries.tsv ~/data/cranfield --embeddings URL --model M
    python3 -m tests.bench.hybrid ~/notes=my-queries.tsv

With a model, it prints each set's nDCG@10. Without one, it times whole commands against a mock with
random vectors. In place of a query file, `typed` takes that folder's rows of typed-queries.tsv.
"""

from __future__ import annotations

import json
import os
import random
import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from statistics import fmean, median
from unittest import mock

import queries
from beyond import terminal
from beyond.meaning import nearness
from beyond.meaning.model import Model
from beyond.measure import embeddings, scores, sources, systems
from beyond.measure.collection import DEPTH, Collection, LabelledQuery

ROOT = Path(queries.__file__).parent
SEARCHES, DIMENSIONS = 30, 384


def load(source: str) -> Collection:
    folder, _, query_file = source.partition("=")
    if query_file != "typed":
        [collection] = queries.load_source(folder, query_file)
        return collection
    collection = sources.load_folder(folder)
    for row in Path(__file__).with_name("typed-queries.tsv").read_text("utf-8").splitlines():
        name, kind, text, answer = row.split("\t")
        group = "questions, errors" if kind.endswith(("question", "error")) else "names"
        if folder.rstrip("/").endswith(name):
            collection.queries.append(LabelledQuery(text, group, {answer: 1}))
    return collection


def print_quality(collection: Collection, model: Model) -> None:
    best = systems.BestIndex(collection, cache=True)
    _, hybrid = embeddings.runs_with(model, collection, best)
    with mock.patch.object(embeddings, "HITS", DEPTH):  # fusion takes the top 100 of each side
        alone, _ = embeddings.runs_with(model, collection, best)
    sides = {"Best": collection.system(best.rank, DEPTH), "model": systems.replay(alone)}
    runs = collection.runs(sides | {"fused": systems.fuse(*sides.values())}) | {"added": hybrid}
    for name, asked in collection.sets().items():
        figures = (
            f"{system}={fmean(scores.ndcg(run[query.id], query.grades) for query in asked):.3f}"
            for system, run in runs.items()
        )
        print(f"  {name:20} n={len(asked):<5}", *figures, flush=True)


class RandomVectors(BaseHTTPRequestHandler):
    """The same vector for the same text, and in next to no time."""

    def do_POST(self) -> None:
        texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
        vectors = (random.Random(text).randbytes(DIMENSIONS) for text in texts)
        items = [{"embedding": [(byte - 127.5) / 128 for byte in vector]} for vector in vectors]
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"data": items}).encode())

    def log_message(self, *_: object) -> None:
        pass


def cost(command: list[str], cache: str) -> tuple[float, float, float]:
    """A command's milliseconds by the clock and of processor time, and its peak in MB."""
    # Linux would count this process's own peak as a child's, so a small parent stands between.
    parent = (
        "import os, sys, time; start = time.perf_counter()\n"
        "use = os.wait4(os.spawnv(os.P_NOWAIT, sys.executable, sys.argv[1:]), 0)[2]\n"
        "print(time.perf_counter() - start, use.ru_utime + use.ru_stime, use.ru_maxrss)"
    )
    env = {**os.environ, "XDG_CACHE_HOME": cache, "PYTHONDONTWRITEBYTECODE": ""}
    done = subprocess.run(
        [sys.executable, "-c", parent, *command], env=env, cwd=ROOT, capture_output=True, text=True
    )
    if "keywords alone" in done.stderr or "error: " in done.stderr:
        raise ValueError(done.stderr)
    clock, processor, peak = map(float, done.stdout.splitlines()[-1].split())
    return 1000 * clock, 1000 * processor, peak / 1024


def print_costs(collection: Collection) -> None:
    server = HTTPServer(("127.0.0.1", 0), RandomVectors)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    search = [sys.executable, "-m", "beyond", os.path.abspath(collection.folder)]
    model = ["--embeddings", f"http://127.0.0.1:{server.server_port}/v1", "--model", "random"]
    with tempfile.TemporaryDirectory() as cache:
        clock, _, peak = cost([*search, *model, "first"], cache)
        size = sum(file.stat().st_size for file in Path(cache).rglob("*.sqlite")) / 2**20
        print(f"  the first search: {clock / 1000:.0f} s and {peak:.0f} MB; {size:.0f} MB on disk")
        ways: dict[str, list[tuple[float, float, float]]] = {"keywords": [], "hybrid": []}
        for query in random.Random(0).sample(collection.queries, SEARCHES):
            ways["keywords"].append(cost([*search, "--", query.text], cache))
            ways["hybrid"].append(cost([*search, *model, "--", query.text], cache))
    for name, costs in ways.items():
        clock, processor, _ = map(median, zip(*costs))
        peak = max(peak for _, _, peak in costs)
        print(f"  {name:9} {clock:.0f} ms, {processor:.0f} ms of processor time, {peak:.0f} MB")


@terminal.command
def main() -> None:
    parser = terminal.Parser(__doc__)
    parser.add_argument("sources", nargs="+", help="FOLDER=QUERY_FILE, or a BEIR collection")
    terminal.add_embeddings(parser, "measure the ranking,")
    parser.add_argument("--exact", action="store_true", help="read every vector, however many")
    args = parser.parse_args()
    if args.exact:
        nearness.FEW = nearness.SAMPLE = sys.maxsize
    for source in args.sources:
        print(source, flush=True)
        if args.embeddings:
            model = Model(args.embeddings, args.model, args.query_prefix, args.passage_prefix)
            print_quality(load(source), model)
        else:
            print_costs(load(source))


if __name__ == "__main__":
    sys.exit(main())
