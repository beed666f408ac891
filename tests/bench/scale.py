"""Check that search.py's time and memory grow in step with the text. Needs a POSIX system.

    python3 tests/bench/scale.py ~/notes

It searches the folder and ten copies of it, then one awkward post at a tenth of its size and whole.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
from itertools import repeat
from pathlib import Path
from time import perf_counter

SEARCH = Path(__file__).resolve().parents[2] / "search.py"
AWKWARD = {  # name -> (what is repeated, megabytes)
    "prose": ("The file holds a line of words, and some_more of them.\n\n", 30),
    "one line": ("The file holds a line of words. ", 5),
    "only _": ("_", 5),
    "only [": ("[", 5),
    "only `": ("`", 5),
}


def measure(folder: Path, cache: Path, *flags: str) -> str:
    """The seconds and the peak memory of one search."""
    command = [sys.executable, str(SEARCH), str(folder), "file name", *flags]
    env, start = {**os.environ, "XDG_CACHE_HOME": str(cache)}, perf_counter()
    child = subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit(f"{command} failed")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return f"{perf_counter() - start:7.2f} s {megabytes:6.0f} MB"


def main(folder: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch, cache = Path(name), Path(name, "cache")
        for copy in range(10):
            shutil.copytree(folder, scratch / "copies" / str(copy))
        print(f"{'':12}{'first run':>19}{'repeated':>19}")
        for label, posts in ("1 copy", scratch / "copies/0"), ("10 copies", scratch / "copies"):
            print(f"{label:12}{measure(posts, cache)}{measure(posts, cache)}", flush=True)
        print(f"\n{'':16}{'default':>19}{'passages and stem':>19}")
        (posts := scratch / "awkward").mkdir()
        for label, (unit, megabytes) in AWKWARD.items():
            for size in megabytes / 10, megabytes:
                with open(posts / "post.md", "w") as file:  # bit by bit: a child inherits our peak
                    file.writelines(repeat(unit, int(size * 1e6 / len(unit))))
                flags = [], ["--passages", "--tokenizer", "stem"]
                figures = "".join(measure(posts, cache, *more) for more in flags)
                print(f"{label:9}{size:4g} MB{figures}", flush=True)


if __name__ == "__main__":
    if len(sys.argv) != 2 or not os.path.isdir(sys.argv[1]):
        sys.exit(__doc__)
    main(sys.argv[1])
