"""What git ignores in a folder, as git itself tells it.

The folder may come from anyone, so nothing in its repository's settings may get a program run.
files.py imports this module only once it has met a repository.
"""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

PATIENCE = 30  # seconds
# An empty value turns the file monitor off in every git. Before 2.36, "false" names a program.
NO_PROGRAMS = "--no-pager", "-c", "core.fsmonitor="
NO_FETCHING = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}  # as a partial clone might
# With "." alone, git fails in a folder deep inside an ignored one. ":/.git" matches nothing.
LIST_IGNORED = "ls-files -z --others --ignored --exclude-standard --directory . :/.git".split()


class Ignored(NamedTuple):
    """Git's answer for one folder."""

    paths: list[str]  # relative to the folder; those of folders end in /
    trouble: str = ""  # a note, if git is missing or refused


class Refusal(Exception):
    """Git gave no answer."""


def program() -> str:
    """Where git is. Windows would otherwise look in the current folder first."""
    for folder in filter(os.path.isabs, os.get_exec_path()):
        path = os.path.join(folder, "git.exe" if sys.platform == "win32" else "git")
        if os.path.isfile(path) and os.access(path, os.X_OK):
            return path
    raise Refusal("git is not installed")


def environment(root: str) -> dict[str, str]:
    """The user's, less what would point git at another repository, as GIT_DIR does in a hook."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name.startswith("GIT_CONFIG_")
    }
    only_root = {
        "GIT_CEILING_DIRECTORIES": os.path.dirname(root),
        "GIT_DISCOVERY_ACROSS_FILESYSTEM": "1",
    }
    return kept | only_root | NO_FETCHING


class Call:
    """One git command, which runs while its caller does something else."""

    def __init__(self, root: str, folder: str, args: Sequence[str]) -> None:
        command = [program(), *NO_PROGRAMS, "-C", folder, f"--work-tree={root}", *args]
        pipe, nothing = subprocess.PIPE, subprocess.DEVNULL
        try:
            self.process = subprocess.Popen(
                command, stdin=nothing, stdout=pipe, stderr=pipe, env=environment(root)
            )
        except OSError as error:
            raise Refusal(f"git can't be run ({error.strerror})") from None

    def is_running(self) -> bool:
        return self.process.poll() is None

    def output(self) -> str:
        """Wait for what it prints. Raises Refusal with the cause."""
        with self.process:
            try:
                out, err = self.process.communicate(timeout=PATIENCE if self.is_running() else None)
            except subprocess.TimeoutExpired:
                raise Refusal(f"git gave no answer in {PATIENCE} seconds") from None
            finally:
                self.process.kill()
        if self.process.returncode:
            lines = os.fsdecode(err).splitlines() or [f"status {self.process.returncode}"]
            cause = next((line for line in lines if line.startswith("fatal: ")), lines[0])
            raise Refusal(f'git says "{cause.removeprefix("fatal: ")}"')
        return os.fsdecode(out)


def ignored(root: str, folder: str, meanwhile: Callable[[], bool]) -> Ignored:
    """What git ignores in a folder of the repository at `root`. A tracked file is never ignored.

    While git works, `meanwhile` is called again and again, until it returns False.
    """
    try:
        call = Call(root, folder, LIST_IGNORED)
        while call.is_running() and meanwhile():
            pass
        return Ignored(listed(call.output()))
    except Refusal as refusal:
        with suppress(Refusal, OSError):
            paths = by_rules_alone(root, folder)
            return Ignored(paths, f"{refusal}; so .gitignore counts for tracked files too")
        return Ignored([], f"{refusal}; so what .gitignore names is searched too")


def by_rules_alone(root: str, folder: str) -> list[str]:
    """What the .gitignore files name, where the repository is damaged or someone else's.

    Git is given an empty repository of ours, so it reads nothing of the one that it refused.
    """
    from tempfile import TemporaryDirectory

    with TemporaryDirectory() as empty:
        os.mkdir(os.path.join(empty, "objects"))
        os.mkdir(os.path.join(empty, "refs"))
        with open(os.path.join(empty, "HEAD"), "wb") as head:
            head.write(b"ref: refs/heads/main\n")
        return listed(Call(root, folder, [f"--git-dir={empty}", *LIST_IGNORED]).output())


def listed(output: str) -> list[str]:
    """The paths that rules name, within the folder.

    Git also lists a folder that merely holds nothing but ignored files, and then lists those too.
    """
    paths = [path for path in output.split("\0")[:-1] if not path.startswith(("./", "../"))]
    holders = {path.rstrip("/").rpartition("/")[0] + "/" for path in paths}
    return [path for path in paths if path not in holders]


def sources(root: str, folder: str) -> list[str]:
    """The files that git's answer depends on, but for the .gitignore files in the folder itself.

    Some of them need not exist. Raises Refusal.
    """
    own = "index", "HEAD", "config", "config.worktree", "info/exclude", "info/sparse-checkout"
    places = Call(root, root, ["rev-parse", *(arg for name in own for arg in ("--git-path", name))])
    paths = places.output().splitlines()
    settings = Call(root, root, ["config", "-z", "--list", "--show-origin"]).output().split("\0")
    for origin, setting in zip(settings[::2], settings[1::2]):
        origin, (key, _, value) = origin.removeprefix("file:"), setting.partition("\n")
        paths.append(origin)
        if key == "core.excludesfile":
            paths.append(os.path.expanduser(value))
        elif key.startswith("include") and key.endswith(".path"):
            paths.append(os.path.join(os.path.dirname(origin), os.path.expanduser(value)))
    home = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    paths += [f"{home}/git/config", f"{home}/git/ignore", os.path.expanduser("~/.gitconfig")]
    paths.append(os.environ.get("GIT_CONFIG_SYSTEM") or "/etc/gitconfig")
    paths.append(os.environ.get("GIT_CONFIG_GLOBAL") or os.devnull)
    while len(folder) > len(root):
        folder = os.path.dirname(folder)
        paths.append(os.path.join(folder, ".gitignore"))
    return sorted({os.path.join(root, path) for path in paths} - {os.devnull})
