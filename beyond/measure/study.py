"""One run of evaluate.py: its options, the systems beyond the lecture's, and what it writes."""

from __future__ import annotations

import os
from dataclasses import dataclass

from .. import search, terminal
from . import sources, systems
from .collection import DEPTH, Collection, Metrics, Run, System
from .formats import chart
from .formats.export import export
from .formats.trec import read_runs
from .report import Report
from .scores import OURS, Score
from .systems import LECTURES, competing, fuse, replay

EMBEDDINGS = "embeddings"


@dataclass
class EvaluateOptions:
    """What evaluate.py was asked for. Its --help says what each one means."""

    source: str
    queries: str | None
    exclude: list[str]
    passages: bool
    brief: bool
    json: bool
    misses: bool
    svg: str | None
    run: list[str]
    export: str | None
    embeddings: str | None
    model: str | None
    query_prefix: str
    passage_prefix: str

    @property
    def depth(self) -> int:
        """How many hits a query needs: more than 10 if they are exported, fused or explained."""
        is_fused, is_explained = self.embeddings or self.run, self.misses or self.json
        return DEPTH if self.export or is_fused or is_explained else 10


def evaluate_options(doc: str | None) -> EvaluateOptions:
    """Read evaluate.py's command line, and refuse what can't work before any work is done."""
    parser = sources.source_parser(doc, "lines")
    add = parser.add_argument
    add(
        "--misses", action="store_true", help="list each query that our best system misses, and why"
    )
    add("--svg", metavar="FILE", help="draw MRR@10 as grouped bars")
    add("--run", action="append", default=[], metavar="FILE", help="another engine's TREC run")
    add("--export", metavar="DIR", help="write the BEIR layout, and our rankings as TREC runs")
    add("--embeddings", metavar="URL", help="try embeddings from an OpenAI-compatible API")
    add("--model", metavar="NAME", help="its model; a key is read from BM25LAB_API_KEY")
    add("--query-prefix", default="", metavar="TEXT", help="such as 'query: ' for e5")
    add("--passage-prefix", default="", metavar="TEXT", help="such as 'passage: ' for e5")
    options = EvaluateOptions(**vars(parser.parse_args()))
    wants_model = options.model or options.query_prefix or options.passage_prefix
    if (options.embeddings is not None or wants_model) and not (
        options.embeddings and options.model
    ):
        parser.error("to try embeddings, give both --embeddings URL and --model NAME")
    if options.svg:
        chart.check_place(options.svg)
    return options


class Study:
    """Reports on each collection in turn, and keeps what the JSON and the chart will need."""

    def __init__(
        self, options: EvaluateOptions, collections: list[Collection], metrics: Metrics
    ) -> None:
        self.options, self.metrics, self.several = options, metrics, len(collections) > 1
        taken = [*OURS, EMBEDDINGS] if options.embeddings else OURS
        self.others = read_runs(options.run, collections, taken)
        self.dense = {collection.name: self.embed(collection) for collection in collections}
        self.bars: dict[str, dict[str, Score]] = {}
        self.json: dict[str, list[object]] = {"sets": [], "collections": []}

    def embed(self, collection: Collection) -> Run:
        """The run by embeddings, or an empty one if none was asked for."""
        options = self.options
        if not (options.embeddings and options.model):
            return {}
        from ..meaning.client import Client  # only here is the network's code even loaded
        from .embeddings import Embeddings

        client = Client(options.embeddings, options.model, terminal.note)
        return Embeddings(client, options.query_prefix, options.passage_prefix).run(collection)

    def with_more(self, collection: Collection, lectures: dict[str, System]) -> dict[str, System]:
        """The lecture's systems, and after them the others that the options ask to report."""
        options, ours = self.options, dict(lectures)
        reports_stem = not options.brief or options.json or options.svg or options.misses
        if reports_stem or options.export:
            ours["BM25/stem"] = systems.bm25_with(search.tok_stem, collection, options.depth)
        if not options.brief or options.export or options.embeddings:
            ours["Best"] = collection.system(systems.best(collection), options.depth)
        if options.export:
            self.export(options.export, collection, collection.runs(ours))
        others = self.other_engines(collection, ours["BM25"])
        if dense := self.dense[collection.name]:
            others[EMBEDDINGS] = replay(dense)
            others[f"hybrid/{EMBEDDINGS}"] = fuse(ours["Best"], replay(dense))
        if options.brief:
            names = [*LECTURES, "BM25/stem"] if reports_stem else LECTURES
            ours = {name: ours[name] for name in names}
        return ours | others

    def other_engines(self, collection: Collection, bm25: System) -> dict[str, System]:
        """Each --run that answers this collection, and its fusion with BM25."""
        engines = {}
        for name, run in self.others.items():
            unanswered = sum(query.id not in run for query in collection.queries)
            if unanswered < len(collection.queries):
                engines[name] = replay(competing(run, collection.queries))
                engines[f"hybrid/{name}"] = fuse(bm25, engines[name])
            if unanswered:
                terminal.note(f"{name} has no hits for {unanswered:,} queries of {collection.name}")
        return engines

    def export(self, folder: str, collection: Collection, runs: dict[str, Run]) -> None:
        """Write the export, in a folder for each language if there are several."""
        options = self.options
        inputs = [options.source, options.queries or options.source, *options.run]
        folder = os.path.join(folder, collection.name) if self.several else folder
        export(folder, collection, runs, inputs)

    def report(
        self, collection: Collection, index: search.Index, ranked: dict[str, System]
    ) -> None:
        """Print what follows the lecture's lines, and keep the figures for `finish`."""
        options = self.options
        report = Report(collection, index, collection.runs(ranked), self.metrics)
        for scored in report.sets:
            name = f"{collection.name}/{scored.name}" if self.several else scored.name
            self.bars[name] = scored.systems
            if options.json:
                self.json["sets"].append(report.set_json(scored, name))
        if options.json:
            self.json["collections"].append(report.as_json())
            return
        if not options.brief:
            report.print_tables()
        if options.misses:
            report.print_misses()
        if not options.brief:
            report.print_verdicts()

    def finish(self) -> None:
        """Write what covers all the collections at once."""
        if self.options.svg:
            chart.save(self.options.svg, self.bars)
        if self.options.json:
            terminal.print_json(self.json)
