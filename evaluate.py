"""Measure search on labelled queries, and say whether the misses call for embeddings.

    python3 evaluate.py content
    python3 evaluate.py ~/notes --queries my-queries.tsv --misses

Every system, ours or another engine's, comes down to a Run. `assess` turns runs into a report of
plain data, which is then printed as text, JSON or a chart.
"""

from __future__ import annotations

import argparse
import json
import os
import pickle
import random
import re
import sys
import textwrap
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape
from math import inf, isfinite, log2, sqrt
from statistics import fmean, median, pvariance
from time import perf_counter
from typing import TYPE_CHECKING, Any, Optional
from unicodedata import normalize
from urllib.parse import quote

if TYPE_CHECKING or not __package__:
    import queries
    import search
else:
    from . import queries, search

Run = dict[str, search.Hits]  # query id -> ranking
Ranks = Sequence[Optional[int]]  # for each query, where its first right answer stands in the top 10
Report = dict[str, Any]  # what --json prints for a collection, a set or a system

# ---- Metrics -------------------------------------------------------------------------------------


def first_right(hits: search.Hits, grades: Mapping[str, int], cut: int = 10) -> int | None:
    """The rank of the first right answer, or None if it is not in the top `cut`."""
    return next((i for i, (doc, _) in enumerate(hits[:cut], 1) if grades.get(doc, 0) > 0), None)


def reciprocals(ranks: Ranks) -> list[float]:
    """1 / rank for each query, and 0 for a miss."""
    return [1 / rank if rank else 0.0 for rank in ranks]


def mrr(ranks: Ranks) -> float:
    """The mean reciprocal rank."""
    return fmean(reciprocals(ranks) or [0])


def in_top_3(rank: int | None) -> bool:
    return rank is not None and rank <= 3


def recall(ranks: Ranks) -> float:
    """The share of queries with a right answer in the top 3. trec_eval calls it success@3."""
    return fmean([in_top_3(rank) for rank in ranks] or [0])


def ndcg(hits: search.Hits, grades: Mapping[str, int]) -> float:
    """nDCG@10: the grades found, discounted by rank, as a share of the best possible."""

    def dcg(gains: list[int]) -> float:
        return sum(max(gain, 0) / log2(rank + 1) for rank, gain in enumerate(gains[:10], 1))

    best = dcg(sorted(grades.values(), reverse=True))
    return dcg([grades.get(doc, 0) for doc, _ in hits[:10]]) / best if best else 0.0


def metrics(
    rank_fn: Callable[[str], search.Hits], qs: Iterable[tuple[str, str]]
) -> tuple[float, float, Ranks]:
    """The lecture's (MRR@10, recall@3, ranks), for pairs of query and right slug."""
    ranks = [first_right(rank_fn(query), {slug: 1}) for query, slug in qs]
    return mrr(ranks), recall(ranks), ranks


# ---- Is the difference real? ---------------------------------------------------------------------

FLIPS = 2**14
ALPHA = 0.05  # a p-value below this is taken as real


def interval(values: list[float]) -> tuple[float, float]:
    """A 95% interval for the mean of values between 0 and 1.

    As in Agresti and Coull's for a proportion, two 0s and two 1s are added to the sample, so that
    a few queries that all went well don't claim certainty.
    """
    padded = [*values, 0, 0, 1, 1]
    margin = 1.96 * sqrt(pvariance(padded) / len(padded))
    return max(0.0, fmean(padded) - margin), min(1.0, fmean(padded) + margin)


def sign_flip(ours: Ranks, theirs: Ranks) -> float:
    """The two-sided p-value of a difference in MRR, by a paired sign-flip test.

    If two systems were equally good, each query's difference could as well have the other sign.
    p is the share of sign patterns with a total as far from 0 as the real one: of all patterns
    where they are few, or else of a seeded sample.
    """
    pairs = zip(reciprocals(ours), reciprocals(theirs))
    differences = [round(2520 * (a - b)) for a, b in pairs if a != b]  # 1 to 10 all divide 2520
    if 2 ** len(differences) <= FLIPS:
        totals = [0]
        for difference in differences:
            totals = [total + signed for total in totals for signed in (difference, -difference)]
    else:
        bits, totals = random.Random(0).getrandbits, [0] * FLIPS
        for size, n in sorted(Counter(map(abs, differences)).items()):  # n coins in one throw
            totals = [total + size * (2 * bin(bits(n)).count("1") - n) for total in totals]
        totals.append(sum(differences))
    observed = abs(sum(differences))
    return fmean(abs(total) >= observed for total in totals)


def is_better(gain: float, p: float) -> bool:
    """Is this a gain, and more of one than chance would give?"""
    return gain > 0 and p < ALPHA


def in_words(gain: float, p: float) -> str:
    """A difference in MRR and its p-value, put plainly."""
    if p < ALPHA:
        words = "better" if gain > 0 else "worse"
    else:
        words = "could be chance" if abs(gain) > 1e-9 else "the same"
    return f"{gain:+.3f}, {words} ({'p < 0.001' if p < 0.001 else f'p = {p:.3f}'})"


# ---- Other engines: TREC runs, fusion and export -------------------------------------------------

DEPTH = 100  # hits a query, in an exported or a fused run
OURS = "TF-IDF", "BM25", "BM25/space", "BM25/stem"


def fuse(*runs: Run) -> Run:
    """Reciprocal rank fusion: a document earns 1 / (60 + rank) from each run that holds it."""
    fused = {}
    for query in runs[0]:
        scores: dict[str, float] = defaultdict(float)
        for run in runs:
            for rank, (doc, _) in enumerate(run.get(query, [])[:DEPTH], 1):
                scores[doc] += 1 / (60 + rank)
        fused[query] = sorted(scores.items(), key=lambda hit: -hit[1])
    return fused


def trec_id(name: str) -> str:
    """An id that is one field of a run or a table, and no formula: `My note` is `My%20note`."""
    unsafe = r'[\s"\0-\x1f\x7f-\x9f]|%(?=[0-9A-F]{2})|^[=+@-]'
    return re.sub(unsafe, lambda char: quote(char[0]).replace("-", "%2D"), name)


def read_run(path: str, collection: queries.Collection) -> Run:
    """A TREC run's rankings for the collection's queries, in the order that trec_eval reads."""
    asked = {spell(q.id): q.id for spell in (str, trec_id) for q in collection.queries}
    docs = {spell(doc): doc for spell in (str, trec_id) for doc in collection.docs}
    scores: dict[str, dict[str, tuple[float, str]]] = defaultdict(dict)
    for number, line in queries.numbered_lines(path):
        where = f"{path}, line {number}"
        fields = re.fullmatch(r"(\S+)\s+\S+\s+(\S.*?)\s+\S+\s+([-+.\deE]+)\s+\S+", line.strip())
        try:
            score = float(fields[3]) if fields else inf
        except ValueError:
            score = inf
        if not fields or not isfinite(score):
            raise ValueError(f"{where}: a run's line is: query-id Q0 doc-id rank score name")
        if query := asked.get(fields[1]):
            if fields[2] not in docs:
                raise ValueError(f"{where}: no document {fields[2]!r}; use the ids of --export")
            if docs[fields[2]] in scores[query]:
                raise ValueError(f"{where}: {fields[2]!r} is ranked twice for one query; keep one")
            scores[query][docs[fields[2]]] = score, fields[2]
    return {
        query: [(doc, hits[doc][0]) for doc in sorted(hits, key=hits.__getitem__, reverse=True)]
        for query, hits in scores.items()
    }


def read_runs(paths: list[str], collections: list[queries.Collection]) -> dict[str, Run]:
    """{file's stem: run}. Files with one stem, such as one for each language, make one run."""
    runs: dict[str, Run] = defaultdict(dict)
    for path in paths:
        name = os.path.splitext(os.path.basename(path))[0]
        run = {query: hits for c in collections for query, hits in read_run(path, c).items()}
        if not run:
            raise ValueError(f"{path} answers none of these queries; use the ids of --export")
        if name in OURS or run.keys() & runs[name].keys():
            raise ValueError(f"{path}: another system is called {name!r}; rename the file")
        runs[name].update(run)
    return runs


def run_lines(run: Run, tag: str) -> Iterable[str]:
    """A run in TREC's format. trec_eval sorts by score alone, so equal scores are moved apart."""
    for query, hits in run.items():
        score = inf
        for rank, (doc, true_score) in enumerate(hits, 1):
            score = min(true_score, score * (1 - 1e-6))
            yield f"{trec_id(query)} Q0 {trec_id(doc)} {rank} {score:.9g} {tag}"


def export(
    folder: str, collection: queries.Collection, runs: dict[str, Run], inputs: list[str]
) -> None:
    """Write the BEIR layout and our runs. Only an earlier export, and no input, is overwritten."""
    corpus = ((trec_id(doc), *text.partition("\n")) for doc, text in collection.docs.items())
    labels = ((q.id, doc, grade) for q in collection.queries for doc, grade in q.grades.items())
    files: dict[str, Iterable[str]] = {}
    for name in OURS:
        tag = name.lower().replace("-", "").replace("/", "-")
        files[f"runs/{tag}.trec"] = run_lines(runs[name], tag)
    files["corpus.jsonl"] = (json.dumps({"_id": d, "title": t, "text": x}) for d, t, _, x in corpus)
    files["queries.jsonl"] = (
        json.dumps({"_id": trec_id(q.id), "text": q.text, "set": q.set}) for q in collection.queries
    )
    rows = (f"{trec_id(query)}\t{trec_id(doc)}\t{grade}" for query, doc, grade in labels)
    files["qrels/test.tsv"] = ["query-id\tcorpus-id\tscore", *rows]
    files[".bm25lab-export"] = ["Written by evaluate.py --export, which may overwrite it."]

    paths = {os.path.join(folder, name): lines for name, lines in files.items()}
    is_export = os.path.exists(os.path.join(folder, ".bm25lab-export"))
    for path in filter(os.path.exists, [folder, *paths]):
        if any(os.path.samefile(path, source) for source in inputs):
            raise ValueError(f"{path} is an input of this command; export to another folder")
        if path != folder and not is_export:
            raise ValueError(f"{path} is not from an earlier export; export to another folder")
    for path, lines in reversed(paths.items()):
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "w", encoding="utf-8", newline="\n") as file:
            file.writelines(line + "\n" for line in lines)
    search.note(f"exported {len(collection.docs):,} documents and their queries to {folder}")


# ---- Why did it miss? ----------------------------------------------------------------------------

GAP, OUTRANKED = "vocabulary gap", "outranked"
ENOUGH_QUERIES = 30
ENOUGH_MISSES = 8
TOLERABLE = 0.1  # the share of queries that may miss before it is worth acting


def lacking(
    index: search.Index, idf: Callable[[int], float], query: str, doc: int
) -> tuple[list[str], float]:
    """The query's words that a document lacks, and their share of the query's idf."""
    held = {term: idf(index.df(term)) for term in index.terms(query) if doc in index.counts(term)}
    query = normalize("NFKC", query)
    matched = search.matches(query, index.tokenize, held)
    rest = "".join(" " if i in matched else char for i, char in enumerate(query))
    missing = sum(idf(index.df(term)) for term in dict.fromkeys(index.tokenize(rest)))
    return search.words_in(rest, index.tokenize), missing / (missing + sum(held.values()) or 1)


def misses(index: search.Index, asked: list[queries.Query], runs: dict[str, Run]) -> list[Report]:
    """Each query for which BM25 has no right answer in its top 3, and why."""
    numbers, found = {name: doc for doc, name in enumerate(index.ids)}, []
    idf = search.BM25(index.length, index.avgdl).idf
    for query in asked:
        answers = [name for name, grade in query.grades.items() if grade > 0 and name in numbers]
        if not answers or first_right(runs["BM25"][query.id], query.grades, 3):
            continue
        hits = index.bm25(query.text, DEPTH)
        rank = first_right(hits, query.grades, DEPTH)
        answer = hits[rank - 1][0] if rank else max(answers, key=query.grades.__getitem__)
        words, share = lacking(index, idf, query.text, numbers[answer])
        found.append(
            {
                "query": query.text,
                "set": query.set,
                "answer": answer,
                "rank": rank,
                "winner": hits[0][0] if hits else None,
                "lacks": words,
                "cause": GAP if share >= 0.5 or not hits else OUTRANKED,
                "stem_fixes": bool(first_right(runs["BM25/stem"][query.id], query.grades, 3)),
            }
        )
    return found


def advice(n: int, causes: list[str], others: dict[str, Report]) -> str:
    """Embeddings or not, from the causes of the misses among n queries and other engines' runs."""
    gaps = causes.count(GAP)
    if winners := [name for name, run in others.items() if is_better(run["gain"], run["p"])]:
        name = max(winners, key=lambda name: others[name]["gain"])
        return f"Use {name}. Against BM25: {in_words(others[name]['gain'], others[name]['p'])}."
    too_many = len(causes) > TOLERABLE * n
    gaps_matter = gaps >= ENOUGH_MISSES and gaps >= min(TOLERABLE * n, len(causes) / 2)
    if too_many and gaps_matter and not others:
        return "Embeddings are worth a trial for the gaps: use --export, then --run."
    if n < ENOUGH_QUERIES or (too_many and len(causes) < 2 * ENOUGH_MISSES):
        return "These are too few queries to tell whether you need embeddings: label more."
    if others:
        return "No run that you gave, alone or in a hybrid, is clearly better than BM25."
    if not too_many:
        return "Keyword search is enough for these queries: embeddings have little left to fix."
    return (
        "Most answers hold the words but are outranked, which makes no case for embeddings. "
        "Read them with --misses, and try sweep.py."
    )


def verdict(systems: dict[str, Report], missed: list[Report]) -> str:
    """The counts, and what follows from them. docs/measuring.md gives the rules."""
    ranks, causes = systems["BM25"]["ranks"], [miss["cause"] for miss in missed]
    n = len(missed) + sum(map(in_top_3, ranks))
    said = [f"BM25 misses the top 3 on {len(missed):,} of {n:,} queries."]
    if n < len(ranks):
        said.append(
            f"Another {len(ranks) - n:,} score 0, having no right answer in the collection."
        )
    if missed:
        said.append(
            f"Vocabulary gaps: {causes.count(GAP):,}; outranked: {causes.count(OUTRANKED):,}."
        )
    fixed = sum(miss["stem_fixes"] for miss in missed)
    lost = sum(
        in_top_3(a) and not in_top_3(b) for a, b in zip(ranks, systems["BM25/stem"]["ranks"])
    )
    if fixed > lost:
        said.append(f"Try --tokenizer stem: it fixes {fixed:,} of them, and loses {lost:,}.")
        causes = [miss["cause"] for miss in missed if not miss["stem_fixes"]]
    others = {name: system for name, system in systems.items() if name not in OURS}
    return " ".join([*said, advice(n, causes, others)])


# ---- From a collection to a report ---------------------------------------------------------------


def score_systems(asked: list[queries.Query], runs: dict[str, Run]) -> dict[str, Report]:
    """Each run's figures on these queries, and how it compares with BM25. No hits count as 0."""
    hits = {name: [(run.get(q.id, []), q.grades) for q in asked] for name, run in runs.items()}
    ranks = {name: [first_right(*pair) for pair in hits[name]] for name in runs}
    return {
        name: {
            "mrr@10": mrr(ranks[name]),
            "recall@3": recall(ranks[name]),
            "ndcg@10": fmean(ndcg(*pair) for pair in hits[name]),
            "interval": interval(reciprocals(ranks[name])),
            "gain": mrr(ranks[name]) - mrr(ranks["BM25"]),
            "p": sign_flip(ranks[name], ranks["BM25"]),
            "ranks": ranks[name],
        }
        for name in runs
    }


def run_systems(
    collection: queries.Collection, index: search.Index, others: dict[str, Run], depth: int
) -> dict[str, Run]:
    """Our four systems' runs, then each other engine's, and its fusion with BM25."""

    def run(name: str, rank: Callable[[str, int], search.Hits]) -> Run:
        return {q.id: rank(q.text, depth) for q in search.progress(collection.queries, name)}

    runs = {"TF-IDF": run("TF-IDF", index.tfidf), "BM25": run("BM25", index.bm25)}
    for name in "space", "stem":
        other_index = search.build_index(collection.docs, search.TOKENIZERS[name])
        runs[f"BM25/{name}"] = run(f"BM25/{name}", other_index.bm25)
    for name, other in others.items():
        unanswered = sum(query.id not in other for query in collection.queries)
        if unanswered < len(collection.queries):
            runs[name], runs[f"hybrid/{name}"] = other, fuse(runs["BM25"], other)
        if unanswered:
            search.note(f"{name} has no hits for {unanswered:,} queries of {collection.name}")
    return runs


def assess(collection: queries.Collection, index: search.Index, runs: dict[str, Run]) -> Report:
    """The figures for each set and for all queries together, BM25's misses, and the verdict."""
    sets: list[Report] = [
        {"name": name, "queries": len(asked), "systems": score_systems(asked, runs)}
        for name, asked in collection.sets().items()
    ]
    systems = score_systems(collection.queries, runs) if sets[1:] else sets[0]["systems"]
    missed = misses(index, collection.queries, runs)
    return {
        "name": collection.name,
        "queries": len(collection.queries),
        "sets": sets,
        "systems": systems,
        "misses": missed,
        "verdict": verdict(systems, missed),
    }


# ---- The report as text --------------------------------------------------------------------------

SMALL_SET = 40  # queries; a larger set's ranks are not listed


def say(line: str = "") -> None:
    print(search.printable(line))


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = perf_counter()
    work(*arguments)
    return perf_counter() - start


def print_cost(collection: queries.Collection, index: search.Index, first_build: float) -> None:
    """The lecture's line on size and build time. A slow build is timed once, not five times."""
    builds = [first_build]
    builds += [seconds(search.Index, collection.docs) for _ in range(4 if first_build < 0.2 else 0)]
    pickled = pickle.dumps((dict(index.postings), index.length, index.norm))
    say(
        f"[{collection.name}] docs={index.N} chars={sum(map(len, collection.docs.values())):,} "
        f"terms={len(index.postings):,} postings={sum(map(len, index.postings.values())):,} "
        f"pickle={len(pickled) / 1024:.0f}KiB build={median(builds) * 1000:.0f}ms"
    )


def print_ranks(report: Report, brief: bool) -> None:
    """The lecture's line for each set and system."""
    for group in report["sets"]:
        for name, system in group["systems"].items():
            if not (brief and name == "BM25/stem"):
                ranks = f" ranks={system['ranks']}" if group["queries"] <= SMALL_SET else ""
                figures = f"MRR@10={system['mrr@10']:.3f} recall@3={system['recall@3']:.2f}"
                say(f"  {group['name']:10} {name:10} {figures}{ranks}")


def print_latency(collection: queries.Collection, index: search.Index) -> None:
    """The lecture's lines on query time: 20 rounds of a small set, or 5 of a large one's start."""
    texts = [query.text for query in collection.queries]
    texts = texts * 20 if len(texts) <= SMALL_SET else texts[:300] * 5
    for name, rank in ("TF-IDF", index.tfidf), ("BM25", index.bm25):
        times = sorted(1000 * seconds(rank, text) for text in texts)
        p95 = times[int(0.95 * len(times))]
        say(f"  latency {name:6} median={median(times):.3f}ms p95={p95:.3f}ms (n={len(times)})")


def print_comparison(report: Report) -> None:
    """Intervals, nDCG and the test against BM25, for each set and for all of them together."""
    together = [{**report, "name": "all sets"}] if report["sets"][1:] else []
    for group in report["sets"] + together:
        title = f"{group['name']} (n={group['queries']:,})"
        width = max(18, len(title), *(2 + len(name) for name in group["systems"]))
        say()
        say(f"  {title:{width}}  nDCG@10  MRR@10  95% interval  MRR against BM25")
        for name, system in group["systems"].items():
            figures = "{:7.3f}  {:6.3f}  {:.2f} to {:.2f}".format(
                system["ndcg@10"], system["mrr@10"], *system["interval"]
            )
            versus = "" if name == "BM25" else "  " + in_words(system["gain"], system["p"])
            say(f"    {name:{width - 2}}  {figures}{versus}")


def print_misses(report: Report) -> None:
    for miss in report["misses"]:
        rank = f"rank {miss['rank']}" if miss["rank"] else f"not in the top {DEPTH}"
        say()
        say(f"  {miss['cause']}: {miss['query']}")
        say(f"    answer  {miss['answer']} ({rank}{'; stem fixes it' * miss['stem_fixes']})")
        say(f"    winner  {miss['winner'] or '(no hits)'}")
        say(f"    lacks   {', '.join(miss['lacks']) or '(none of the words)'}")


def print_verdict(report: Report) -> None:
    say()
    for line in textwrap.wrap("Verdict: " + report["verdict"], 76, break_on_hyphens=False):
        say("  " + line)


# ---- The report as a chart -----------------------------------------------------------------------

# Okabe and Ito's palette, which colour-blind readers can tell apart
COLOURS = "#e69f00", "#0072b2", "#999999", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#f0e442"


def chart(sets: list[Report]) -> str:
    """Grouped bars of MRR@10 with their intervals, as SVG. It brings its own background."""
    names = list(dict.fromkeys(name for group in sets for name in group["systems"]))
    colour = {name: COLOURS[i % len(COLOURS)] for i, name in enumerate(names)}
    bar, left, top, floor = 28, 50, 70, 290
    step = max(bar * (len(names) + 1), *(8 * search.columns(group["name"]) for group in sets))
    shapes = []

    def text(x: float, y: float, words: str, style: str = 'text-anchor="middle"') -> None:
        shapes.append(f'<text x="{x}" y="{y}" {style}>{escape(search.printable(words))}</text>')

    def box(x: float, y: float, width: float, height: float, fill: str) -> None:
        shapes.append(
            f'<rect x="{x}" y="{y}" width="{width}" height="{height:.1f}" fill="{fill}"/>'
        )

    def level(value: float) -> float:
        return round(floor - value * (floor - top), 1)

    text(left, 26, "MRR@10, with 95% intervals", 'font-size="15" font-weight="bold"')
    legend = left
    for name in names:
        box(legend, 39, 12, 12, colour[name])
        text(legend + 17, 50, name, 'text-anchor="start"')
        legend += 32 + 8 * search.columns(name)
    for tick in 0, 0.25, 0.5, 0.75, 1:
        box(left, level(tick), step * len(sets), 1, "#dddddd")
        text(left - 6, level(tick) + 4, f"{tick:.2f}", 'text-anchor="end"')
    for i, group in enumerate(sets):
        middle = left + step * (i + 0.5)
        text(middle, floor + 36, group["name"])
        for j, (name, system) in enumerate(group["systems"].items()):
            x, y = middle + bar * (j + 0.5 - len(group["systems"]) / 2), level(system["mrr@10"])
            low, high = map(level, system["interval"])
            box(x - bar / 2 + 1, y, bar - 2, floor - y, colour[name])
            whisker = f"M{x - 4} {high}h8m-4 0V{low}m-4 0h8"
            shapes.append(f'<path d="{whisker}" stroke="#222222" fill="none"/>')
            text(x, floor + 15, f"{system['mrr@10']:.2f}", 'text-anchor="middle" font-size="10"')
    width, height = max(left + step * len(sets), legend) + 16, floor + 52
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="13" fill="#222">',
            "<title>MRR@10 of each system on each set of queries</title>",
            f'<rect width="{width}" height="{height}" rx="8" fill="#ffffff"/>',
            *shapes,
            "</svg>\n",
        ]
    )


# ---- The command ---------------------------------------------------------------------------------


def parse_arguments() -> argparse.Namespace:
    parser = search.Parser(__doc__)
    add = parser.add_argument
    add("source", help=queries.SOURCE_HELP)
    add("--queries", metavar="FILE", help=queries.QUERIES_HELP)
    add("--run", action="append", default=[], metavar="FILE", help="another engine's TREC run")
    add("--export", metavar="DIR", help="write the BEIR layout, and our rankings as TREC runs")
    add("--misses", action="store_true", help="list each query that BM25 misses, and why")
    add("--svg", metavar="FILE", help="draw MRR@10 as grouped bars")
    add("--brief", action="store_true", help="print only the lecture's lines")
    add("--json", action="store_true", help="print the report as JSON")
    args = parser.parse_args()
    if args.svg and os.path.isfile(args.svg) and not args.svg.lower().endswith(".svg"):
        raise ValueError(
            f"{args.svg} would be overwritten by the chart; give a name ending in .svg"
        )
    if args.svg and not os.path.isdir(os.path.dirname(args.svg) or "."):
        raise ValueError(f"there is no folder for {args.svg}; make it first")
    return args


@search.command
def main() -> None:
    args = parse_arguments()
    collections = queries.load_source(args.source, args.queries)
    others = read_runs(args.run, collections)
    reports, sets = [], []
    for collection in collections:
        start = perf_counter()
        index = search.build_index(collection.docs)
        first_build = perf_counter() - start
        runs = run_systems(collection, index, others, DEPTH if others or args.export else 10)
        if args.export:
            folder = os.path.join(args.export, collection.name) if collections[1:] else args.export
            export(folder, collection, runs, [args.source, args.queries or args.source, *args.run])
        report = assess(collection, index, runs)
        prefix = f"{collection.name}/" if collections[1:] else ""
        sets += [{**group, "name": prefix + group["name"]} for group in report["sets"]]
        reports.append({key: value for key, value in report.items() if key != "sets"})
        if args.json:
            continue
        if reports[1:] and not args.brief:
            say()
        print_cost(collection, index, first_build)
        print_ranks(report, args.brief)
        print_latency(collection, index)
        if not args.brief:
            print_comparison(report)
        if args.misses:
            print_misses(report)
        if not args.brief:
            print_verdict(report)
    if args.svg:
        with open(args.svg, "w", encoding="utf-8", errors="replace") as file:
            file.write(chart(sets))
    if args.json:
        search.print_json({"sets": sets, "collections": reports})


if __name__ == "__main__":
    sys.exit(main())
