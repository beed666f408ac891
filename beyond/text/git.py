"""What git ignores in a folder, as git itself tells it.

The folder may come from anyone, so nothing in its repository's settings may get a program run.
files.py imports this module only once it has met a repository.
"""

from __future__ import annotations

import os
import select
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

PATIENCE = 30  # seconds
SIGKILL = 9  # on every POSIX system; the signal module is slow to import
# An empty value turns the file monitor off in every git. Before 2.36, "false" names a program.
NO_PROGRAMS = "--no-pager", "-c", "core.fsmonitor="
NO_FETCHING = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}  # as a partial clone might
# With "." alone, git fails in a folder deep inside an ignored one. ":/.git" matches nothing.
LIST_IGNORED = "ls-files -z --others --ignored --exclude-standard --directory . :/.git".split()

Chore = Callable[[], bool]  # a step of other work to do while git runs; is there more of it?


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


def run(root: str, folder: str, args: Sequence[str], meanwhile: Chore | None = None) -> str:
    """What a git command prints. Raises Refusal with the cause."""
    command = [program(), *NO_PROGRAMS, "-C", folder, f"--work-tree={root}", *args]
    try:
        if hasattr(os, "posix_spawn") and hasattr(select, "poll"):
            status, out, err = spawn(command, environment(root), meanwhile)
        else:
            status, out, err = spawn_anywhere(command, environment(root))
    except TimeoutError:
        raise Refusal(f"git gave no answer in {PATIENCE} seconds") from None
    except OSError as error:
        raise Refusal(f"git can't be run ({error.strerror})") from None
    if status:
        lines = os.fsdecode(err).splitlines() or [f"status {status}"]
        cause = next((line for line in lines if line.startswith("fatal: ")), lines[0])
        raise Refusal(f'git says "{cause.removeprefix("fatal: ")}"')
    return os.fsdecode(out)


def spawn_anywhere(command: list[str], env: dict[str, str]) -> tuple[int, bytes, bytes]:
    """A program's status, output and errors."""
    import subprocess

    try:
        done = subprocess.run(command, env=env, input=b"", capture_output=True, timeout=PATIENCE)
    except subprocess.TimeoutExpired:
        raise TimeoutError from None
    return done.returncode, done.stdout, done.stderr


def spawn(
    command: list[str], env: dict[str, str], meanwhile: Chore | None
) -> tuple[int, bytes, bytes]:
    """Equal to spawn_anywhere. Importing subprocess would add a twentieth to a small search."""
    (out, out_end), (err, err_end) = os.pipe(), os.pipe()
    with open(out, "rb"), open(err, "rb"):  # which closes them afterwards
        with open(out_end, "wb"), open(err_end, "wb"):
            ends = [
                (os.POSIX_SPAWN_DUP2, out_end, 1),
                (os.POSIX_SPAWN_DUP2, err_end, 2),
                (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
            ]
            child = os.posix_spawn(command[0], command, env, file_actions=ends)
        try:
            printed = read_pipes([out, err], meanwhile)
        except BaseException:
            os.kill(child, SIGKILL)
            raise
        finally:
            status = 0  # a program that ignores SIGCHLD is never told
            with suppress(ChildProcessError):
                status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    return status, printed[out], printed[err]


def read_pipes(pipes: list[int], meanwhile: Chore | None) -> dict[int, bytes]:
    """All that comes through each pipe. While nothing does, the chore is done."""
    chunks: dict[int, list[bytes]] = {pipe: [] for pipe in pipes}
    poll, still_open, until = select.poll(), len(pipes), time.monotonic() + PATIENCE
    for pipe in pipes:
        poll.register(pipe, select.POLLIN)
    while still_open:
        if (left := until - time.monotonic()) <= 0:
            raise TimeoutError
        if meanwhile and not meanwhile():
            meanwhile = None
        for pipe, _ in poll.poll(0 if meanwhile else 1000 * left):
            chunks[pipe].append(chunk := os.read(pipe, 2**16))
            if not chunk:
                poll.unregister(pipe)
                still_open -= 1
    return {pipe: b"".join(parts) for pipe, parts in chunks.items()}


def ignored(root: str, folder: str, meanwhile: Chore) -> Ignored:
    """What git ignores in a folder of the repository at `root`. A tracked file is never ignored."""
    try:
        return Ignored(listed(run(root, folder, LIST_IGNORED, meanwhile)))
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
        return listed(run(root, folder, [f"--git-dir={empty}", *LIST_IGNORED]))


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
    places = run(root, root, ["rev-parse", *(arg for name in own for arg in ("--git-path", name))])
    paths = places.splitlines()
    settings = run(root, root, ["config", "-z", "--list", "--show-origin"]).split("\0")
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
