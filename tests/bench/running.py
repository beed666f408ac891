"""What a running program waits for: Folder and the MCP server. And how well qmd ranks beside us."""

from __future__ import annotations

import os
import random
from contextlib import ExitStack, closing
from statistics import fmean, median, quantiles
from time import perf_counter

import qmd
from bench import PYTHON, Bench
from kept import KeptFolder, McpClient
from library import Table

from beyond import Folder
from beyond.measure.collection import LabelledQuery
from beyond.measure.scores import ndcg

CALLS = {
    "search": "quoted(folder.search(query))",
    "search, refresh=False": "quoted(folder.search(query, refresh=False))",
    "rank": "folder.rank(query)",
}
LIKE_MCP = "quoted(folder.search(query, passages=True))"
WARM_UP = ["a first query", "and one more to warm up"]  # these are not timed
QUERIES = 100
EDITS = 10


def take_turns(programs: dict[str, KeptFolder | McpClient], texts: list[str]) -> dict[str, list]:
    """Each program's milliseconds for each query. None is asked the same one twice."""
    times, rng = {name: [] for name in programs}, random.Random(0)
    for text in WARM_UP + texts:
        for name in rng.sample(list(programs), len(programs)):
            times[name].append(programs[name].milliseconds(text))
    return {name: ms[len(WARM_UP) :] for name, ms in times.items()}


def figures(ms: list[float]) -> list[str]:
    return [f"{median(ms):,.1f}", f"{quantiles(ms, n=20, method='inclusive')[-1]:,.1f}"]


def time_folder(bench: Bench, texts: list[str]) -> Table:
    """A kept Folder, with each hit's line and snippet read."""
    with ExitStack() as stack:
        programs = {
            f"{name}, {age}": stack.enter_context(closing(KeptFolder(bench, age, call)))
            for name, call in CALLS.items()
            for age in bench.checkouts
        }
        times = take_turns(programs, texts)
    table = [[f"ms, Folder, {len(texts)} queries", "median", "p95", "ratio"]]
    for name, ms in times.items():
        ratio = median(ms) / median(times[name.replace("before", "now")])
        table.append([name, *figures(ms), f"{ratio:.2f}×" if "before" in name else ""])
    return table


def time_mcp(bench: Bench, texts: list[str]) -> Table:
    """The server beside the same search by Folder, and how soon it answers from a cold start."""
    with ExitStack() as stack:
        bench.forget("mcp")
        start = perf_counter()
        server = McpClient(bench, "mcp", [PYTHON, "-m", "beyond.mcp", bench.folder])
        stack.enter_context(closing(server))
        server.request("tools/list")
        until_listed = 1000 * (perf_counter() - start)
        server.search(WARM_UP[0])
        until_found = 1000 * (perf_counter() - start)

        folder = stack.enter_context(closing(KeptFolder(bench, "now", LIKE_MCP)))
        programs = {"Folder.search, passages": folder, "MCP search": server}
        if qmd.is_installed():
            programs["qmd's MCP search"] = stack.enter_context(closing(qmd.QmdClient(bench)))
        times = take_turns(programs, texts)
        pairs = zip(times["MCP search"], times["Folder.search, passages"])
        times["MCP less Folder, query by query"] = [mcp - direct for mcp, direct in pairs]
        times["MCP search for a word just added"] = [time_edit(bench, server) for _ in range(EDITS)]
    return [
        [f"ms, MCP, {len(texts)} queries", "median", "p95"],
        *([name, *figures(ms)] for name, ms in times.items()),
        ["from the start to the tool list", f"{until_listed:,.0f}", ""],
        ["from the start to the first hits", f"{until_found:,.0f}", ""],
    ]


def time_edit(bench: Bench, server: McpClient) -> float:
    word = bench.edit()
    start = perf_counter()
    hits = server.search(word)
    taken = 1000 * (perf_counter() - start)
    if not hits or word not in hits[0]["snippet"]:
        raise ValueError(f"the MCP server did not see {word}, which was just added")
    return taken


def compare_rankings(bench: Bench, queries: list[LabelledQuery]) -> Table:
    """nDCG@10 of whole pages. qmd wants every word, so it often has no hit for a question."""
    folder = Folder(bench.folder, cache=False)
    runs = {"bm25lab": [[slug for slug, _ in folder.rank(query.text)] for query in queries]}
    with closing(qmd.QmdClient(bench)) as client:
        runs["qmd"] = [[slug_of(hit) for hit in client.search(query.text)] for query in queries]
    known = {os.path.splitext(path)[0] for path in bench.paths}
    if strange := {slug for slugs in runs["qmd"] for slug in slugs} - known:
        raise ValueError(f"qmd names a file {min(strange)}, which is not in the folder")
    table = [[f"{len(queries)} queries", "nDCG@10", "with no hit"]]
    for name, run in runs.items():
        gains = [ndcg([(slug, 1) for slug in slugs], q.grades) for slugs, q in zip(run, queries)]
        table.append([name, f"{fmean(gains):.3f}", str(run.count([]))])
    return table


def slug_of(qmd_hit: dict[str, str]) -> str:
    return os.path.splitext(qmd_hit["file"].removeprefix("posts/"))[0]
