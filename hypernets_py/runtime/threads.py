"""Run kernels on several threads, with results that do not depend on how many."""

import collections
import contextlib
import functools
import os
import sys
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from typing import TypeVar

from ..errors import BadInput
from .arithmetic import arithmetic, computing_as
from .blas import single_threaded_blas
from .checks import whole

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

_this_thread = threading.local()


def worker_count(n_jobs: int | None) -> int:
    """Read `n_jobs` as joblib does, except that None means all cores.

    Inside a worker it is 1, so nested maps do not oversubscribe the machine.
    """
    asked = -1 if n_jobs is None else whole("n_jobs", n_jobs, -4096, 4096)
    if asked == 0:
        raise BadInput("`n_jobs` cannot be 0; give a number of threads, or None for all cores.")
    if getattr(_this_thread, "stop", None) is not None:
        return 1
    return asked if asked > 0 else max(1, _cores() + 1 + asked)


@functools.cache
def _cores() -> int:
    if (os.cpu_count() or 1) <= 2 and hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    import joblib  # Slow to import, but it knows about container quotas.

    return int(joblib.cpu_count())


def checkpoint() -> None:
    """Call between the steps of long work, so that Ctrl-C also stops the other threads."""
    stop = getattr(_this_thread, "stop", None)
    if stop is not None and stop.is_set():
        raise CancelledError


@contextlib.contextmanager
def as_worker(stop: threading.Event | None = None) -> Iterator[None]:
    """Mark this thread as one of several, which starts no more and heeds `stop`."""
    _this_thread.stop = stop or threading.Event()
    try:
        with single_threaded_blas():
            yield
    finally:
        _this_thread.stop = None


def thread_results(
    function: Callable[[Task], Outcome], tasks: Sequence[Task], n_jobs: int | None = None
) -> Generator[Outcome, None, None]:
    """Yield ``function(task)`` for each task in order, computed on up to `n_jobs` threads.

    A task's error is raised in its turn. That, Ctrl-C or closing the generator stops the rest.
    """
    n_threads, stop = min(worker_count(n_jobs), len(tasks)), threading.Event()
    rounding = arithmetic()

    def work(task: Task) -> Outcome:
        with as_worker(stop), computing_as(rounding):
            return function(task)

    with single_threaded_blas():
        if n_threads <= 1:
            for task in tasks:
                checkpoint()
                yield function(task)
            return
        # joblib's pool polls every 10 ms, which is longer than many whole calls here.
        pool = ThreadPoolExecutor(n_threads)
        try:
            pending = collections.deque(pool.submit(work, task) for task in tasks)
            while pending:
                yield _result(pending.popleft())
        finally:
            stop.set()
            interrupted = isinstance(sys.exception(), KeyboardInterrupt)
            pool.shutdown(wait=not interrupted, cancel_futures=True)


def _result(future: Future[Outcome]) -> Outcome:
    # An endless wait misses a Ctrl-C that comes just before it, and on Windows any Ctrl-C.
    while not future.done():
        wait([future], timeout=0.1)
    return future.result()


def thread_map(
    function: Callable[[Task], Outcome], tasks: Sequence[Task], n_jobs: int | None = None
) -> list[Outcome]:
    """Return ``[function(task) for task in tasks]``, computed on up to `n_jobs` threads."""
    return list(thread_results(function, tasks, n_jobs))
