"""The parallel map over resampling runs: on threads, or on the joblib backend that is active."""

import sys
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from ..runtime.threads import thread_map, worker_count
from .progress import progress_bar

Shared = TypeVar("Shared")
Task = TypeVar("Task")
Outcome = TypeVar("Outcome")


def map_runs(
    function: Callable[[Shared, Task], Outcome],
    shared: Shared,
    tasks: Sequence[Task],
    n_jobs: int | None = None,
    progress: bool | None = None,
    on_done: Callable[[], None] | None = None,
) -> list[Outcome]:
    """Return ``[function(shared, task) for task in tasks]``, in parallel.

    All random draws belong in `tasks`, so that the order of work cannot change a result.
    `function` may run in another process: it returns what it has to say and gives no warnings.
    `on_done` is called after each run, in place of a progress bar.
    """
    if on_done is None:
        with progress_bar(len(tasks), progress) as advance:
            return map_runs(function, shared, tasks, n_jobs, on_done=advance)
    backend = _process_backend()
    if backend is None:
        return thread_map(lambda task: function(shared, task), tasks, n_jobs, on_done)
    worker_count(n_jobs)  # Refuses a bad value.
    from .processes import map_on_backend

    return map_on_backend(backend, function, shared, tasks, n_jobs, on_done)


def _process_backend() -> Any:
    """The backend chosen with ``joblib.parallel_config``, unless it is one of threads."""
    if "joblib" not in sys.modules:  # Then none was chosen, and the import can be spared.
        return None
    from joblib.parallel import get_active_backend

    # With no backend chosen, this preference is honoured.
    backend, _ = get_active_backend(prefer="threads")
    return (
        None if getattr(backend, "uses_threads", False) and backend.supports_sharedmem else backend
    )
