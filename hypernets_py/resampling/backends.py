"""Fits in other processes, through the joblib backend that the caller chose."""

import sys
import weakref
from collections.abc import Callable, Generator, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from ..runtime.threads import as_worker

if TYPE_CHECKING:
    from joblib import ParallelBackendBase

Shared = TypeVar("Shared")
Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

# What each Dask backend was last sent, so that a call with several batches sends it once.
_sent: weakref.WeakKeyDictionary[object, tuple["_Job[Any, Any, Any]", Any]]
_sent = weakref.WeakKeyDictionary()


class _Job(Generic[Shared, Task, Outcome]):
    """A function and its data. Dask would take a tuple or a dataclass apart."""

    def __init__(self, fit: Callable[[Shared, Task], Outcome], shared: Shared) -> None:
        self.fit, self.shared = fit, shared


def chosen_backend() -> "ParallelBackendBase | None":
    """The backend chosen with ``joblib.parallel_config``, unless it is one of threads."""
    if "joblib" not in sys.modules:  # Then none was chosen, and the import can be spared.
        return None
    from joblib.parallel import get_active_backend

    backend, _ = get_active_backend(prefer="threads")  # Honoured if none was chosen.
    on_threads = getattr(backend, "uses_threads", False) and backend.supports_sharedmem
    return None if on_threads else backend


def backend_results(
    backend: "ParallelBackendBase",
    fit: Callable[[Shared, Task], Outcome],
    shared: Shared,
    tasks: Sequence[Task],
    n_jobs: int | None,
) -> Generator[Outcome, None, None]:
    """Yield ``fit(shared, task)`` for each task in order, computed on `backend`."""
    import joblib

    job = _Job(fit, shared)
    if hasattr(backend, "client"):  # A cluster's size is its own affair.
        job, n_jobs = _on_cluster(backend, job), -1
    n_jobs = n_jobs or joblib.parallel.get_active_backend()[1] or -1
    form = "generator" if backend.supports_return_generator else "list"
    parallel = joblib.Parallel(n_jobs, return_as=form, max_nbytes=None)
    # Left bare, each large task would be scattered to a worker that may die.
    for outcome in parallel(joblib.delayed(_run)(job, (task,)) for task in tasks):
        if isinstance(outcome, Exception):
            raise outcome
        yield outcome


def _on_cluster(backend: "ParallelBackendBase", job: _Job[Shared, Task, Outcome]) -> Any:
    """A future of the job, which each worker fetches once.

    It is submitted, not scattered: scattered data dies with the worker that holds it.
    """
    import dask

    last, future = _sent.get(backend, (None, None))
    if last is None or last.shared is not job.shared or last.fit is not job.fit:
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 PB"}):
            future = backend.client.submit(_itself, job, pure=False)
        _sent[backend] = job, future
    return future


def _itself(job: object) -> object:
    return job


def _run(job: _Job[Shared, Task, Outcome], task: tuple[Task]) -> Outcome | Exception:
    # An error is returned, so that the first in order is raised, as in a serial run.
    try:
        with as_worker():
            return job.fit(job.shared, *task)
    except Exception as error:
        return error
