"""A progress bar that appears only on long work."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator

from ..runtime.checks import flag

_QUIET_SECONDS = 1.0


def wants_progress(progress: bool | None, count: bool | None) -> bool | None:
    """Merge our `progress` with R's `count`, which asks for the same."""
    return progress if progress is not None or count is None else flag("count", count)


@contextlib.contextmanager
def progress_bar(
    total: int, progress: bool | None, unit: str = "run"
) -> Iterator[Callable[[], None]]:
    """Yield a function to call after each run.

    With `progress` None, a bar appears after a second, and only in a terminal or notebook.
    """
    if progress is None:
        watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        due = time.monotonic() + _QUIET_SECONDS if watched else float("inf")
    else:
        due = 0.0 if flag("progress", progress) else float("inf")
    bar = None
    done = 0

    def advance() -> None:
        nonlocal bar, done
        done += 1
        if bar is not None:
            bar.update()
        elif time.monotonic() >= due:
            from tqdm import tqdm

            bar = tqdm(total=total, initial=done, unit=unit, leave=False)

    try:
        yield advance
    finally:
        if bar is not None:
            bar.close()
