"""Slow fits of a scikit-learn estimator in other processes, since many of them hold the GIL.

Each worker imports this module, so it loads nothing that the estimator does not need.
"""

import contextlib
import functools
import importlib
import threading
import time
import warnings
from typing import Any

from threadpoolctl import ThreadpoolController

_MOST_IDLE = 300  # Seconds. If the caller is killed, nothing else would end its workers.


class Processes:
    """Workers that start if the first fit outlasts `patience` seconds, and load while it ends.

    Use it as a context, and call `are_wanted` after the first fit.
    """

    def __init__(self, n_workers: int, patience: float, module: str) -> None:
        self.n_workers, self.module = n_workers, module
        self._deadline = time.monotonic() + patience
        self._timer = threading.Timer(patience, self._start)
        self._pool: Any = None
        self._have_failed = False
        self._warned: dict[Any, Any] = {}

    def __enter__(self) -> "Processes":
        self._timer.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._stop_timer()
        if self._pool is not None:
            self._pool.shutdown(kill_workers=True)

    def are_wanted(self) -> bool:
        """Whether the fit that has just ended was slow."""
        self._stop_timer()
        if self._pool is None and time.monotonic() > self._deadline:  # It held up the timer too.
            self._start()
        return self._pool is not None

    def fit(self, estimator: Any, sample: Any) -> Any:
        """The labels of `sample`, or None if the caller must make the fit itself.

        That is so for what cannot be pickled, and it lets a real error be raised in the caller.
        """
        if self._have_failed:
            return None
        try:
            labels, caught = self._pool.submit(_fit, estimator, sample).result()
        except Exception:
            self._have_failed = True
            return None
        for message, category, file, line in caught:
            warnings.warn_explicit(message, category, file, line, registry=self._warned)
        return labels

    def _stop_timer(self) -> None:
        self._timer.cancel()
        self._timer.join()

    def _start(self) -> None:
        from joblib.externals.loky import ProcessPoolExecutor

        # A daemon may have no children, and some sandboxes have no semaphores.
        with contextlib.suppress(AssertionError, NotImplementedError, OSError):
            pool = ProcessPoolExecutor(
                self.n_workers, timeout=_MOST_IDLE, initializer=_load, initargs=(self.module,)
            )
            pool.submit(int)  # The first task starts the workers.
            self._pool = pool


def _load(module: str) -> None:
    with contextlib.suppress(ImportError):
        importlib.import_module(module)


def _fit(estimator: Any, sample: Any) -> tuple[Any, list[tuple[Any, ...]]]:
    # One thread for BLAS and OpenMP, as in the caller's own fits: the last bits depend on it.
    with _thread_pools().limit(limits=1), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("default")
        labels = estimator.fit_predict(sample)
    return labels, [(w.message, w.category, w.filename, w.lineno) for w in caught]


@functools.cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()
