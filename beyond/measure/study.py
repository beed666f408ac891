"""One run of evaluate.py: its options, the systems beyond the lecture's, and what it writes."""

from __future__ import annotations

import os
import shlex
from dataclasses import dataclass

from .. import search, terminal
from . import sources, systems
from .collection import DEPTH, Collection, Metrics, Run, System
from .formats import chart
from .formats.export import export
from .formats.trec import read_runs
from .misses import Gap, gaps_in_best
from .report import Report
from .scores import EMBEDDINGS, HYBRID, OURS, Score
from .systems import LECTURES, BestIndex, competing, fuse, replay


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
    no_cache: bool
    embeddings: str | None
    model: str | None
    query_prefix: str
    passage_prefix: str

    @property
    def depth(self) -> int:
        """How many hits a query needs: more than 10 if they are exported, fused or explained."""
        return DEPTH if self.export or self.run or self.misses or self.json else 10

    def search_command(self, collection: Collection) -> str:
        """The command that searches a folder with the hybrid that was measured."""
        if not (collection.folder and self.embeddings and self.model):
            return ""
        words = [collection.folder, "QUERY", "--embeddings", self.embeddings, "--model", self.model]
        given = {"--query-prefix": self.query_prefix, "--passage-prefix": self.passage_prefix}
        words += [f"{option}={text}" for option, text in given.items() if text]
        words += [f"--exclude={glob}" for glob in self.exclude]
        if self.passages:
            words.append("--passages")
        program = "bm25lab" if __name__.startswith("bm25lab.") else "python3 -m beyond"
        return f"{program} {shlex.join(words)}"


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
    add("--no-cache", action="store_true", help="neither read nor write the saved index or vectors")
    terminal.add_embeddings(parser, "try embeddings, alone and in the hybrid,")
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
        self.bars: dict[str, dict[str, Score]] = {}
        self.json: dict[str, list[object]] = {"sets": [], "collections": []}
        self.gaps: dict[str, dict[str, Gap]] = {}  # collection -> query id -> why Best missed it
        # These come first, since they are the likeliest to fail.
        self.embedded = {
            c.name: self.commands_systems(c) for c in collections if options.embeddings
        }

    def commands_systems(self, collection: Collection) -> dict[str, System]:
        """Best, and any systems by embeddings, from the search command's own index and vectors."""
        options = self.options

        def work(best: BestIndex) -> dict[str, System]:
            runs = self.embed(collection, best) if options.embeddings else {}
            runs["Best"] = best.run(options.depth)
            if options.misses or options.json:
                self.gaps[collection.name] = gaps_in_best(best, runs["Best"])
            return {name: replay(run) for name, run in runs.items()}

        return systems.with_best_index(collection, not options.no_cache, work)

    def embed(self, collection: Collection, best: BestIndex) -> dict[str, Run]:
        from ..meaning.model import Model  # only here is the network's code even loaded
        from .embeddings import runs_with

        options = self.options
        prefixes = options.query_prefix, options.passage_prefix
        model = Model(options.embeddings, options.model, *prefixes, not options.no_cache)
        alone, hybrid = runs_with(model, collection, best)
        return {EMBEDDINGS: alone, HYBRID: hybrid}

    def with_more(self, collection: Collection, lectures: dict[str, System]) -> dict[str, System]:
        """The lecture's systems, and after them the others that the options ask to report."""
        options, ours = self.options, dict(lectures)
        reports_stem = not options.brief or options.json or options.svg or options.misses
        if reports_stem or options.export:
            ours["BM25/stem"] = systems.bm25_with(search.tok_stem, collection, options.depth)
        if embedded := self.embedded.pop(collection.name, {}):
            ours["Best"] = embedded.pop("Best")
        elif not options.brief or options.export:
            ours |= self.commands_systems(collection)
        if options.export:
            self.export(options.export, collection, collection.runs(ours))
        others = self.other_engines(collection, ours["BM25"])
        if options.brief:
            names = [*LECTURES, "BM25/stem"] if reports_stem else LECTURES
            ours = {name: ours[name] for name in names}
        return ours | others | embedded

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
        runs, command = collection.runs(ranked), options.search_command(collection)
        gaps = self.gaps.pop(collection.name, {})
        report = Report(collection, index, runs, self.metrics, gaps, command)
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
