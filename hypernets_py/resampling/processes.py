"""Runs in other processes, through the joblib backend that the caller chose."""

import weakref
from collections.abc import Callable, Sequence
from typing import Any

import joblib

from ..runtime.threads import as_worker

# What each Dask backend was last sent, so that a call which maps several times sends it once.
_sent: weakref.WeakKeyDictionary[Any, tuple["_Job", Any]] = weakref.WeakKeyDictionary()


class _Job:
    """A function and its data. Dask would take a plain tuple apart."""

    def __init__(self, function: Callable[..., Any], shared: Any) -> None:
        self.function, self.shared = function, shared


def map_on_backend(
    backend: Any,
    function: Callable[..., Any],
    shared: Any,
    tasks: Sequence[Any],
    n_jobs: int | None,
    on_done: Callable[[], None],
) -> list[Any]:
    """`parallel.map_runs` on `backend`."""
    job = _Job(function, shared)
    if hasattr(backend, "client"):  # A cluster's size is its own affair.
        job, n_jobs = _on_cluster(backend, job), None
    parallel = joblib.Parallel(n_jobs or -1, return_as="generator", max_nbytes=None)
    outcomes = []
    # Left to itself, joblib would scatter each large task to a worker that may die.
    calls = (joblib.delayed(_run)(job, (task,)) for task in tasks)
    for outcome, error in parallel(calls):
        if error is not None:
            raise error
        outcomes.append(outcome)
        on_done()
    return outcomes


def _on_cluster(backend: Any, job: _Job) -> Any:
    """A future of the job, which each worker fetches once.

    It is submitted, not scattered: scattered data dies with the worker that holds it.
    """
    import dask

    last, future = _sent.get(backend, (None, None))
    if last is None or last.shared is not job.shared or last.function is not job.function:
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 PB"}):
            future = backend.client.submit(_itself, job, pure=False)
        _sent[backend] = job, future
    return future


def _itself(job: _Job) -> _Job:
    return job


def _run(job: _Job, task: tuple[Any]) -> tuple[Any, Exception | None]:
    # An error is returned, so that the first in order is raised, as in a serial run.
    try:
        with as_worker():
            return job.function(job.shared, *task), None
    except Exception as error:
        return None, error
