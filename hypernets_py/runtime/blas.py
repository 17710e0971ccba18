"""Hold BLAS to one thread: idle ones spin, and their number would change the last bits."""

import contextlib
import functools
import sys
import threading
from collections.abc import Iterator
from typing import Any

from threadpoolctl import ThreadpoolController

_lock = threading.Lock()
_holders = 0
_original: list[tuple[Any, int]] = []


@contextlib.contextmanager
def single_threaded_blas() -> Iterator[None]:
    """Limit BLAS while any thread is inside this block.

    Some libraries keep one limit for the process, which only the last thread to leave may
    restore. Others keep one per thread, so every thread also sets its own.
    """
    global _holders, _original
    with _lock:
        if _holders == 0:
            _original, own = _limit(), []
        else:
            own = _limit()
        _holders += 1
    try:
        yield
    finally:
        with _lock:
            _holders -= 1
            for library, n_threads in (_original if _holders == 0 else []) + own:
                _set(library, n_threads)


def _limit() -> list[tuple[Any, int]]:
    """Set each library to one thread, and return those that had more."""
    before = [
        (library, library.num_threads) for library in _libraries("scipy.linalg" in sys.modules)
    ]
    changed = [(library, n_threads) for library, n_threads in before if n_threads != 1]
    for library, _ in changed:
        _set(library, 1)
    return changed


def _set(library: Any, n_threads: int) -> None:
    library.set_num_threads(n_threads)
    # Recent threadpoolctl would otherwise ignore every other thread from now on.
    if hasattr(library, "clear_controlling_thread"):
        library.clear_controlling_thread()


@functools.cache
def _libraries(scipy_is_loaded: bool) -> list[Any]:
    # The search takes milliseconds. SciPy brings its own BLAS, so search again once it is there.
    return ThreadpoolController().select(user_api="blas").lib_controllers
