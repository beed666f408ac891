"""A scratch copy of a folder, and the programs that will be timed on it."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from time import perf_counter

from beyond.text import files

ROOT = Path(__file__).resolve().parents[2]
PYTHON = sys.executable


class Bench:
    """Each program has its own cache folder, by its name. The user's own is never touched."""

    def __init__(self, source: str, scratch: Path, copies: int, in_git: bool, before: str | None):
        self.scratch, self.folder = scratch, scratch / "posts"
        for copy in range(copies):
            target = self.folder / str(copy) if copies > 1 else self.folder
            shutil.copytree(source, target, ignore=shutil.ignore_patterns(".git"))
        if in_git:
            for step in ["init", "--quiet"], ["add", "."]:
                subprocess.run(["git", "-C", self.folder, *step], check=True)
        self.paths = sorted(files.find(str(self.folder)).paths)
        self.checkouts = {"now": ROOT, "before": Path(before)} if before else {"now": ROOT}
        self.edits = 0

    def environment(self, name: str) -> dict[str, str]:
        """Every checkout gets compiled files, as users have them, even one that is read-only."""
        own = str(self.scratch / "caches" / name)
        environment = {**os.environ, "XDG_CACHE_HOME": own, "XDG_CONFIG_HOME": own}
        environment["PYTHONPYCACHEPREFIX"] = str(self.scratch / "compiled")
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        return environment

    def forget(self, name: str) -> None:
        """Delete a program's saved index."""
        shutil.rmtree(self.scratch / "caches" / name, ignore_errors=True)

    def milliseconds(self, name: str, command: Sequence[object], cwd: Path = ROOT) -> float:
        """How long a whole command takes."""
        words, environment = [str(word) for word in command], self.environment(name)
        start = perf_counter()
        done = subprocess.run(words, env=environment, cwd=cwd, capture_output=True)
        taken = 1000 * (perf_counter() - start)
        if done.returncode not in (0, 1) or b"Traceback" in done.stderr:
            raise ValueError(f"{words} failed: {done.stderr.decode()}")
        return taken

    def edit(self) -> str:
        """Add a line to one more file, and return a word that only it holds."""
        self.edits += 1
        word = f"otter{self.edits:03}x"
        with open(self.folder / self.paths[self.edits * 97 % len(self.paths)], "a") as file:
            file.write(f"\n\nOne more line, on {word}.\n")
        return word
