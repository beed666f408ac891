"""The time of whole commands, which take turns."""

from __future__ import annotations

import re
import shutil
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

import qmd
from bench import PYTHON, ROOT, Bench
from library import Table

ROUNDS = 3  # of a first search, repeated ones, and edits
REPEATS, EDITS = 7, 3  # in one round
QUERIES = ROUNDS * (1 + REPEATS + EDITS)
STAGES = "first", "repeated", "edited"
VIEWS = {"-m beyond": ["-m", "beyond"], "search.py": ["search.py"]}


class Command(NamedTuple):
    """A search, less its query, and what must be run ahead of it at each stage."""

    search: Sequence[object]
    ahead: dict[str, Sequence[object]]
    cwd: Path = ROOT


def commands_for(bench: Bench) -> dict[str, Command]:
    commands = {
        f"{view}, {age}": Command([PYTHON, *start, bench.folder, "--"], {}, checkout)
        for view, start in VIEWS.items()
        for age, checkout in bench.checkouts.items()
    }
    if qmd.is_installed():
        commands["qmd"] = Command(qmd.SEARCH, {"first": qmd.add(bench), "edited": qmd.UPDATE})
    if shutil.which("rg"):
        commands["rg -li"] = Command(["rg", "-liF", bench.folder, "-e"], {})
    return commands


def time_commands(bench: Bench, texts: list[str]) -> Table:
    """A first search, later ones, and ones after a line is added to a file. No query is reused."""
    commands, unasked = commands_for(bench), iter(texts)
    times: dict[tuple[str, str], list[float]] = defaultdict(list)

    def everyone(stage: str) -> None:
        query = next(unasked)
        for name, command in commands.items():
            steps = filter(None, [command.ahead.get(stage), [*command.search, query]])
            taken = sum(bench.milliseconds(name, step, command.cwd) for step in steps)
            times[name, stage].append(taken)

    for _ in range(ROUNDS):
        for name in commands:
            bench.forget(name)
        everyone("first")
        for _ in range(REPEATS):
            everyone("repeated")
        for _ in range(EDITS):
            bench.edit()
            everyone("edited")

    table = [["median ms, whole commands", *STAGES]]
    for name in commands:
        now = name.replace("before", "now") if "before" in name else "-m beyond, now"
        table.append([name])
        for stage in STAGES:
            ms = median(times[name, stage])
            ratio = "" if "now" in name else f" ({ms / median(times[now, stage]):.2f}×)"
            table[-1].append(f"{ms:,.0f}{ratio}")
    return table


def time_features(bench: Bench, texts: list[str]) -> Table:
    """The everyday command with a saved index, on each kind of query."""
    times: dict[str, list[float]] = defaultdict(list)
    for text in texts[:11]:
        plain = " ".join(re.findall(r"\w+", text))
        word = max(plain.split(), key=len)
        for name, arguments in {
            "plain": [plain],
            "a prefix*": [plain.replace(word, word[:4] + "*")],
            "a misspelling": [plain.replace(word, word[:2] + "q" + word[2:])],
            "a phrase": [f'"{plain}"'],
            "--passages": [plain, "--passages"],
            "--explain": [plain, "--explain"],
            "-C 2": [plain, "-C", 2],
        }.items():
            command = [PYTHON, "-m", "beyond", bench.folder, *arguments]
            times[name].append(bench.milliseconds("features", command))
    # Each kind's first run may have had an index to build.
    rows = [[name, f"{median(ms[1:]):,.0f}", f"{max(ms[1:]):,.0f}"] for name, ms in times.items()]
    return [["ms, python3 -m beyond", "median", "worst"], *rows]
