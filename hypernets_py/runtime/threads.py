"""Run kernels on several threads, with results that do not depend on how many."""

import contextlib
import functools
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from ..errors import BadInput
from .blas import single_threaded_blas
from .checks import whole

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

_this_thread = threading.local()


class _Cancelled(BaseException):
    """Unwinds a worker whose results are no longer wanted."""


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
        raise _Cancelled


@contextlib.contextmanager
def as_worker(stop: threading.Event | None = None) -> Iterator[None]:
    """Mark this thread as one of several, which starts no more and heeds `stop`."""
    _this_thread.stop = stop or threading.Event()
    try:
        with single_threaded_blas():
            yield
    finally:
        _this_thread.stop = None


def thread_map(
    function: Callable[[Task], Outcome],
    tasks: Sequence[Task],
    n_jobs: int | None = None,
    on_done: Callable[[], Any] = lambda: None,
) -> list[Outcome]:
    """Return ``[function(task) for task in tasks]``, computed on up to `n_jobs` threads.

    If tasks fail, the error of the first of them is raised, as in a serial run.
    """
    outcomes: list[Any] = [None] * len(tasks)
    n_threads = min(worker_count(n_jobs), len(tasks))
    if n_threads <= 1:
        with single_threaded_blas():
            for index, task in enumerate(tasks):
                checkpoint()
                outcomes[index] = function(task)
                on_done()
        return outcomes

    waiting = iter(range(len(tasks)))
    failures: dict[int, Exception] = {}
    stop, lock = threading.Event(), threading.Lock()

    def work() -> None:
        with contextlib.suppress(_Cancelled), as_worker(stop):
            while not (failures or stop.is_set()):
                with lock:
                    index = next(waiting, None)
                if index is None:
                    return
                try:
                    outcomes[index] = function(tasks[index])
                except Exception as error:
                    failures[index] = error
                with lock:
                    on_done()

    # joblib's pool polls every 10 ms, which is longer than many whole calls here.
    others = [threading.Thread(target=work, daemon=True) for _ in range(n_threads - 1)]
    with single_threaded_blas():
        try:
            for thread in others:
                thread.start()
            work()
            for thread in others:
                thread.join()
        finally:
            stop.set()
    if failures:
        raise failures[min(failures)]
    return outcomes
