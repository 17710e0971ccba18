"""The resampling engine: draw runs in R's order, fit them anywhere, and score them in order."""

import contextlib
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Generator
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..errors import HypernetsError, HypernetsWarning, warn
from ..runtime.blas import single_threaded_blas
from ..runtime.memory import available_memory
from ..runtime.threads import thread_results, worker_count
from .backends import backend_results, chosen_backend
from .progress import progress_bar

Shared = TypeVar("Shared")
Task = TypeVar("Task")
Outcome = TypeVar("Outcome")
Note = tuple[type[HypernetsWarning], str]

_BATCH_BYTES = 32 << 20


class Runs(ABC, Generic[Shared, Task, Outcome]):
    """A series of runs, with the results of doing them one by one on one random stream.

    A subclass writes `draw`, `fit` and `score`, and its user calls `run`. Runs are drawn a batch
    at a time, so memory does not grow with their number.

    Parameters
    ----------
    shared : object
        What every fit needs. It is sent once to each worker of a cluster.
    n_runs : int
    task_bytes : int
        The size of one task with its outcome, which limits a batch.
    fit_bytes : int
        The working memory of one fit, which limits the workers.
    stream : ndarray, optional
        The generator's state, if `score` may draw from it too. The runs that were drawn ahead
        of such a draw are then drawn again.
    """

    unit = "run"  # What the progress bar counts.

    def __init__(
        self,
        shared: Shared,
        n_runs: int,
        *,
        task_bytes: int,
        fit_bytes: int = 0,
        stream: NDArray[np.uint32] | None = None,
    ) -> None:
        self.shared, self.n_runs = shared, n_runs
        self.task_bytes, self.fit_bytes = task_bytes, fit_bytes
        self.stream = np.empty(0, np.uint32) if stream is None else stream
        self.notes: Counter[Note] = Counter()  # Each is given as one warning, with its count.

    @abstractmethod
    def draw(self, index: int) -> Task:
        """Take the random numbers of a run, and return its task."""

    @staticmethod
    @abstractmethod
    def fit(shared: Shared, task: Task) -> Outcome:
        """Do a task. This may be in another process, so it neither draws nor warns."""

    @abstractmethod
    def score(self, index: int, task: Task, outcome: Outcome) -> None:
        """Keep what is wanted of an outcome. Calls come in order."""

    def title(self, index: int) -> str:
        """Name a run in an error message."""
        return f"run {index + 1}"

    def one_by_one(self) -> bool:
        """Whether the next run must be fitted in the caller's thread, before another is drawn."""
        return False

    def run(self, n_jobs: int | None = None, progress: bool | None = None) -> None:
        """Do all runs, on threads or on the joblib backend that is active."""
        n_workers = worker_count(n_jobs)
        if self.fit_bytes * n_workers > 8 * _BATCH_BYTES:
            n_jobs = n_workers = max(1, min(n_workers, available_memory() // self.fit_bytes))
        largest = max(n_workers, _BATCH_BYTES // (self.task_bytes + self.stream.nbytes))
        done, size = 0, n_workers if self.stream.size else largest
        with single_threaded_blas(), progress_bar(self.n_runs, progress, self.unit) as advance:
            while done < self.n_runs:
                batch = range(done, min(done + (1 if self.one_by_one() else size), self.n_runs))
                n_scored = self._run_batch(batch, n_jobs, advance)
                done += n_scored
                if self.stream.size:  # Draw ahead about as far as the last draws held good.
                    size = min(max(n_workers, 2 * n_scored), largest)
        for (category, message), count in self.notes.items():
            warn(f"In {count:,} of the resampled fits: {message}", category)

    def _run_batch(self, batch: range, n_jobs: int | None, advance: Callable[[], None]) -> int:
        """Do the runs of `batch` until a score moves the stream. Returns how many were done."""
        tasks, states = self._draw_batch(batch)
        with contextlib.closing(self._outcomes(tasks, n_jobs)) as outcomes:
            for index, task, state in zip(batch, tasks, states, strict=False):
                try:
                    outcome = next(outcomes)
                except Exception as error:
                    raise self._named(error, index) from error.__cause__
                self.stream[:] = state
                self.score(index, task, outcome)
                advance()
                if self.stream.tobytes() != state.tobytes():
                    break
        return index + 1 - batch.start

    def _draw_batch(self, batch: range) -> tuple[list[Task], list[NDArray[np.uint32]]]:
        tasks: list[Task] = []
        states = []
        for index in batch:
            try:
                tasks.append(self.draw(index))
            except Exception as error:
                if tasks and self.stream.size:  # The true stream may never make this draw.
                    break
                raise self._named(error, index) from error.__cause__
            states.append(self.stream.copy())
        return tasks, states

    def _outcomes(self, tasks: list[Task], n_jobs: int | None) -> Generator[Outcome, None, None]:
        # Runs that may be drawn again come in batches too small to be worth sending away.
        if not (self.one_by_one() or self.stream.size) and (backend := chosen_backend()):
            return backend_results(backend, self.fit, self.shared, tasks, n_jobs)
        return thread_results(lambda task: self.fit(self.shared, task), tasks, n_jobs)

    def _named(self, error: Exception, index: int) -> Exception:
        if isinstance(error, HypernetsError):
            error.args = (f"In {self.title(index)}: {error}",)
        else:
            error.add_note(f"This happened in {self.title(index)}.")
        return error
