"""Share a job among new interpreters, which is safe in any program, with threads or without.

A worker runs the jobs that it is sent. Unlike multiprocessing's, it starts alike on every system,
never imports the caller's script, and ends when its input does. If it fails, the job is done here.
This module is imported only once there is enough to do.
"""

from __future__ import annotations

import atexit
import gc
import os
import pickle
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from functools import cache, partial
from subprocess import DEVNULL, PIPE, Popen
from threading import Lock
from typing import Any, TypeVar

from .forks import cores

T = TypeVar("T")
R = TypeVar("R")
FAILURES = OSError, EOFError, pickle.PickleError
MOST_JOBS = 4  # before a worker starts afresh, since its memory grows with each new word
MOST_STARTS = 5  # of the standing worker, in case it can never work


def are_of_use() -> bool:
    """Is there another core, and a Python to start? In uWSGI, say, the executable is none."""
    name = os.path.basename(sys.executable or "").lower()
    return cores() > 1 and name.startswith(("python", "pypy")) and not hasattr(sys, "frozen")


class Worker:
    """Another Python, which imports from its standard library and from here, and nowhere else."""

    def __init__(self) -> None:
        self.start()

    def start(self) -> None:
        root = os.path.abspath(__file__)
        for _ in __name__.split("."):
            root = os.path.dirname(root)
        paths = "sys.path[:] = [path for path in sys.path if path] + sys.argv[1:]"  # "" is the cwd
        script = f"import sys; {paths}; from {__name__} import serve; serve()"
        command = [sys.executable, "-S", "-X", f"utf8={sys.flags.utf8_mode}", "-c", script, root]
        env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        self.process = Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, env=env)
        self.jobs = 0

    def send(self, job: Callable[[], object]) -> None:
        """Start a job, which pickle must be able to send."""
        assert self.process.stdin
        self.jobs += 1
        pickle.dump(job, self.process.stdin)
        self.process.stdin.flush()

    def result(self) -> Any:
        assert self.process.stdout
        return pickle.load(self.process.stdout)

    def kill(self) -> None:
        self.process.kill()

    def close(self) -> None:
        with suppress(OSError), self.process:  # which then closes its pipes, and waits for it
            self.kill()


def serve() -> None:
    """A worker's whole life. Any error ends it, as does the end of its input."""
    gc.disable()  # indexing makes millions of lists, and no cycles
    with suppress(*FAILURES):  # or it would outlive its parent, to write a traceback for nobody
        while True:
            job = pickle.load(sys.stdin.buffer)
            pickle.dump(job(), sys.stdout.buffer)
            sys.stdout.buffer.flush()


def results(jobs: Sequence[Callable[[], R]]) -> Iterator[R | None]:
    """Each job's result, in order, from a worker for each core. None where the worker failed."""
    with ExitStack() as cleanup:
        idle: list[Worker] = []
        with suppress(OSError):  # the system allows no more processes
            while are_of_use() and len(idle) < min(cores(), len(jobs)):
                idle.append(cleanup.enter_context(closing(Worker())))
        from concurrent.futures import ThreadPoolExecutor  # 10 ms, while the workers start

        def run(job: Callable[[], R]) -> R | None:
            if not idle:
                return None
            worker = idle.pop()
            result: R | None = None
            with suppress(*FAILURES):
                if worker.jobs == MOST_JOBS and worker.process.poll() is None:
                    worker.close()
                    worker.start()
                worker.send(job)
                result = worker.result()
            idle.append(worker)
            return result

        threads = cleanup.enter_context(ThreadPoolExecutor(len(idle) or 1))
        for worker in idle:  # first of all, or on Ctrl-C the threads would wait for them
            cleanup.callback(worker.kill)
        yield from threads.map(run, jobs)


class StandingWorker:
    """One worker that stays, for a frequent job that is over before a new one could start."""

    def __init__(self) -> None:
        self.lock, self.owner, self.starts = Lock(), os.getpid(), 0
        self.worker: Worker | None = None

    def share(
        self,
        work: Callable[[list[T]], list[R]],
        items: list[T],
        theirs: int,
        meanwhile: Callable[[], None],
    ) -> list[R]:
        """Equal to work(items), if that takes each item by itself. The worker does the first few.

        `meanwhile` is run once the worker has its share: so not if there is none, or it is busy.
        """
        if not self.is_ours() or not self.lock.acquire(blocking=False):
            return work(items)
        with ExitStack() as at_the_end, suppress(*FAILURES):
            at_the_end.callback(self.lock.release)
            if worker := self.take():
                with ExitStack() as on_error:  # an unread result must never pass for a later one
                    on_error.callback(worker.close)
                    worker.send(partial(work, items[:theirs]))
                    meanwhile()
                    rest = work(items[theirs:])
                    both: list[R] = worker.result() + rest
                    on_error.pop_all()
                self.worker, self.starts = worker, 0
                return both
        return work(items)

    def take(self) -> Worker | None:
        worker, self.worker = self.worker, None
        if not worker and self.starts < MOST_STARTS and are_of_use():
            self.starts += 1
            return Worker()
        return worker

    def is_ours(self) -> bool:
        """A fork of this process must leave its parent's worker alone."""
        return os.getpid() == self.owner

    def close(self) -> None:
        if self.worker and self.is_ours():
            self.worker.close()


@cache
def standing() -> StandingWorker:
    """The one that all of this process shares."""
    worker = StandingWorker()
    atexit.register(worker.close)
    return worker
