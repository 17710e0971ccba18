"""Draw runs in order and fit them in parallel, a batch at a time, so that memory is bounded."""

import time
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

from ...errors import HypernetsError, warn
from ...resampling.parallel import map_runs
from ...resampling.progress import progress_bar
from ...runtime.blas import single_threaded_blas
from ...runtime.checks import flag
from ...runtime.memory import available_memory
from ...runtime.threads import thread_map, worker_count
from ..base.random import RRandom
from .method import Method, Note, row_count

_BATCH_BYTES = 32 << 20


class Runs(ABC):
    """A series of runs on one random stream, with the results of doing them one by one.

    A run that draws *late*, to break a tie in its outcome, moves the stream for all later runs.
    Those that were drawn ahead of it are then drawn again.
    """

    may_draw_late = False

    def __init__(self, method: Method, data: Any, generator: RRandom) -> None:
        self.method, self.data, self.generator = method, data, generator
        self.n = row_count(data)
        self.notes: Counter[Note] = Counter()

    @abstractmethod
    def title(self, index: int) -> str:
        """Name a run in an error message."""

    @abstractmethod
    def draw(self, index: int) -> Any:
        """Take the random numbers of a run, and return its task."""

    @staticmethod
    @abstractmethod
    def work(shared: Any, task: Any) -> Any:
        """Do a task, perhaps in another thread or process."""

    @abstractmethod
    def record(self, index: int, task: Any, outcome: Any) -> None:
        """Keep what is wanted of an outcome. Calls come in order."""

    def draws_late(self, outcome: Any) -> bool:
        """Whether `record` will take random numbers for this outcome."""
        return False

    def run(
        self, shared: Any, n_runs: int, row_bytes: int, n_jobs: int | None, progress: bool | None
    ) -> None:
        """Do all runs, each of which holds `row_bytes` for a row, and give their warnings once."""
        n_workers = self._worker_count(n_jobs)
        task_bytes = self.n * row_bytes + self.method.bytes_drawn
        width = n_workers if self.may_draw_late else max(n_workers, _BATCH_BYTES // task_bytes)
        # The user's own code may hold the GIL, and then threads only slow it down. So try both.
        is_unknown = n_jobs is None and n_workers > 1 and self.method.may_hold_gil
        trials = [(1, 1), (n_workers, n_workers)] if is_unknown and n_runs >= 8 * n_workers else []
        job, done, pace = (self.work, shared), 0, {n_workers: 0.0}
        with single_threaded_blas(), progress_bar(n_runs, progress) as advance:
            while done < n_runs:
                run_some = self._run_ahead if self.may_draw_late else self._run_batch
                size, threads = trials.pop() if trials else (width, min(pace, key=pace.__getitem__))
                started = time.perf_counter()
                ran = run_some(job, range(done, min(done + size, n_runs)), threads, advance)
                pace[threads], done = (time.perf_counter() - started) / ran, done + ran
        for (category, message), count in self.notes.items():
            warn(f"In {count:,} of the resampled fits: {message}", category)

    def _worker_count(self, n_jobs: int | None) -> int:
        if n_jobs is None and self.method.is_quick(self.data):
            return 1
        n_workers, needed = worker_count(n_jobs), self.method.bytes_per_fit(self.n)
        if needed * n_workers > 8 * _BATCH_BYTES:
            n_workers = max(1, min(n_workers, available_memory() // needed))
        return n_workers

    def _run_batch(self, job: Any, batch: range, n_jobs: int, advance: Callable[[], None]) -> int:
        tasks = [self._task(index) for index in batch]
        outcomes = map_runs(_work, job, tasks, n_jobs, on_done=advance)
        for index, (_, task), outcome in zip(batch, tasks, outcomes, strict=True):
            self.record(index, task, outcome)
        return len(batch)

    def _run_ahead(self, job: Any, batch: range, n_jobs: int, advance: Callable[[], None]) -> int:
        """Do `batch` as if no run drew late. Returns how many of its runs hold good."""
        states, tasks = [self.generator.state.copy()], []
        try:
            for index in batch:
                tasks.append(self._task(index))
                states.append(self.generator.state.copy())
            # Batches this small are not worth sending to other processes.
            outcomes = thread_map(partial(_work, job), tasks, n_jobs)
        except Exception:
            if len(batch) == 1:
                raise
            # The run that failed may be one that the true stream never draws.
            self.generator.state[:] = states[0]
            return self._run_ahead(job, batch[:1], n_jobs, advance)
        for place, outcome in enumerate(outcomes):
            self.generator.state[:] = states[place + 1]
            self.record(batch[place], tasks[place][1], outcome)
            advance()
            if self.draws_late(outcome):
                return place + 1
        return len(batch)

    def _task(self, index: int) -> tuple[str, Any]:
        title = self.title(index)
        return title, _in_run(title, self.draw, index)


def wants_progress(progress: bool | None, count: bool | None) -> bool | None:
    """Merge our `progress` with R's `count`, which asks for the same."""
    return progress if progress is not None or count is None else flag("count", count)


def _work(job: tuple[Callable[[Any, Any], Any], Any], titled: tuple[str, Any]) -> Any:
    return _in_run(titled[0], job[0], job[1], titled[1])


def _in_run(title: str, function: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return function(*arguments)
    except HypernetsError as error:
        raise type(error)(f"In {title}: {error}") from None
    except Exception as error:  # From the user's own method, so its traceback is of use.
        error.add_note(f"This happened in {title}.")
        raise
