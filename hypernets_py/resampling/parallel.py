"""The parallel map over resampling runs: on threads, or on the joblib backend that is active."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from ..runtime.threads import thread_map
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
) -> list[Outcome]:
    """Return ``[function(shared, task) for task in tasks]``, in parallel.

    All random draws belong in `tasks`, so that the order of work cannot change a result.
    `function` may run in another process: it returns what it has to say and gives no warnings.
    """
    with progress_bar(len(tasks), progress) as advance:
        return thread_map(lambda task: function(shared, task), tasks, n_jobs, advance)
