"""What every command shares: its arguments, errors, progress and output."""

from __future__ import annotations

import argparse
import io
import os
import sys
import time
from collections.abc import Callable, Collection, Iterator
from functools import partial
from math import inf
from typing import NoReturn, TypeVar

from . import __version__, search

T = TypeVar("T")
note, printable = search.note, search.printable
STARTED = time.monotonic()
EXPECTS_UTF8 = getattr(sys.stdout, "encoding", "") == "utf-8"  # before set_up_streams() changes it


class Parser(argparse.ArgumentParser):
    """A command line with one-line errors, whose help is the top of a script's docstring."""

    def __init__(self, doc: str | None) -> None:
        layout = partial(argparse.RawDescriptionHelpFormatter, width=min(100, screen_width()))
        summary, example = (doc or "\n\n").split("\n\n")[:2]
        lines = [f"  {line.strip()}" for line in example.strip().splitlines()]
        summary = "\n".join([summary, "", "example:", *lines])
        super().__init__(description=summary, formatter_class=layout, allow_abbrev=False)
        self.add_argument("-V", "--version", action="version", version=f"bm25lab {__version__}")

    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message}; see --help")


def add_embeddings(parser: Parser, purpose: str) -> None:
    """The options that name a model, alike in every command that takes one."""
    add = parser.add_argument_group("embeddings").add_argument
    add("--embeddings", metavar="URL", help=f"{purpose} through this OpenAI-compatible API")
    add("--model", metavar="NAME", help="its model; a key is read from BM25LAB_API_KEY")
    add("--query-prefix", default="", metavar="TEXT", help="such as 'query: ' for e5")
    add("--passage-prefix", default="", metavar="TEXT", help="such as 'passage: ' for e5")


def command(main: Callable[[], int | None]) -> Callable[[], int]:
    """Make a main function a command: status 2 and one line on an error, and never a traceback."""

    def run() -> int:
        try:
            set_up_streams()
            status = main() or 0
            sys.stdout.flush()
            return status
        except BrokenPipeError:
            drop_output()
            return 141
        except KeyboardInterrupt:
            return 130
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError) as error:
            note(f"error: {search.cause(error)}; check the path")
        except (OSError, ValueError) as error:
            note(f"error: {search.cause(error)}")
        try:
            if sys.stdout:
                sys.stdout.flush()
        except OSError:  # the error was the output's own, such as a full disk
            drop_output()
        return 2

    return run


def set_up_streams() -> None:
    """A terminal gets its own encoding. A pipe or a file gets UTF-8, which loses no character.

    Left alone, Python on Windows writes those in a code page, where most paths can't be spelled.
    """
    sys.stderr = sys.stderr or open(os.devnull, "w")  # Python makes a closed stream None
    if not sys.stdout:
        raise ValueError(f"standard output is closed; send it to {os.devnull} instead")
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def drop_output() -> None:
    """Python will flush standard output once more on its way out: let that succeed."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def progress(items: Collection[T], label: str) -> Iterator[T]:
    """The items. Once the program has run for a second, a terminal sees how far along they are."""
    due = STARTED + 1 if sys.stderr.isatty() else inf
    start, shown = time.monotonic(), False
    try:
        for done, item in enumerate(items):
            if time.monotonic() > due:
                due, shown = time.monotonic() + 0.1, True
                left = time_left(time.monotonic() - start, done, len(items))
                overwrite_line(f"{label} {done:,}/{len(items):,}{left}")
            yield item
    finally:
        if shown:
            overwrite_line("")


def time_left(seconds: float, done: int, total: int) -> str:
    """At the pace so far, once there is one to go by."""
    if seconds < 1 or not done:
        return ""
    left = seconds / done * (total - done)
    return f", about {left / 60:.0f} min left" if left > 90 else f", about {left:.0f} s left"


def overwrite_line(text: str) -> None:
    print("\r\x1b[K" + text, end="", file=sys.stderr, flush=True)


def say(line: str = "") -> None:
    """Print a line that may hold users' text."""
    print(printable(line))


def print_path(path: str, rest: str) -> None:
    """Print a line that starts with a path. A program gets the very bytes that name the file."""
    if sys.stdout.isatty() or not isinstance(sys.stdout, io.TextIOWrapper):
        print(path + rest)
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(os.fsencode(path) + (rest + os.linesep).encode())


def print_json(value: object) -> None:
    """Print JSON: in ASCII, which is right in any encoding, unless its reader expects UTF-8."""
    import json

    text = json.dumps(value, indent=2, ensure_ascii=not EXPECTS_UTF8)
    steering = search.regex("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
    print(steering.sub(lambda code: f"\\u{ord(code[0]):04x}", text))


def in_colour() -> bool:
    """Is standard output a terminal that wants colour?"""
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.getenv("TERM") != "dumb"


def screen_width() -> int:
    """The terminal's columns, or 160 for a pipe, a file or a device without a size."""
    try:
        return (os.get_terminal_size().columns if sys.stdout.isatty() else 0) or 160
    except OSError:
        return 160
