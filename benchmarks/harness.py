"""Time our side and a peer's side of the same work.

A family is a module of this package with a function ``rows()`` that yields `Row`s.
"""

import functools
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from threadpoolctl import threadpool_limits

ENOUGH_SECONDS = 1.5
MOST_REPEATS = 25
REFERENCE = Path(__file__).parent.parent / "r_reference"
START_UP = "A command's first second is Python loading NumPy, pandas, SciPy and numba."
ALSO_TESTS = (
    "The commands `stability` and `clusterboot` spend a second loading libraries, and also test "
    "their clusters against chance, which R does not."
)


class Row(NamedTuple):
    """One comparison. Times are wall-clock seconds."""

    work: str
    size: str
    ours: float
    peer: str
    theirs: float
    goal: float = 2.0
    floor: str = ""  # What keeps the ratio under the goal, where that has been measured.


def duration(time: float) -> str:
    return f"{time:.3g} s" if time >= 0.9995 else f"{1000 * time:.3g} ms"


def seconds(work: Callable[[], Any], least_runs: int = 2) -> float:
    """The best of several runs. Of two, the first may be spent compiling."""
    times: list[float] = []
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        while len(times) < least_runs or (
            sum(times[least_runs - 1 :]) < ENOUGH_SECONDS and len(times) < MOST_REPEATS
        ):
            start = time.perf_counter()
            work()
            times.append(time.perf_counter() - start)
    return min(times)


def peer_seconds(work: Callable[[], Any]) -> float:
    """A Python peer's time, with one BLAS and OpenMP thread or with all, whichever is better."""
    free = seconds(work, least_runs=1)
    with threadpool_limits(1):
        return min(free, seconds(work, least_runs=1))


@functools.cache
def live_r() -> Any:
    """The one R process of a benchmark run. More BLAS threads would only spin and slow it."""
    from parity.r_process import RProcess

    return RProcess(timeout=900, env={"OPENBLAS_NUM_THREADS": "1"})


def r_seconds(code: str, setup: str = "", **variables: Any) -> float:
    """The best time of `code` inside R, after `setup`. Moving the data there is not counted."""
    timer = f"""
        {setup}
        .times <- c()
        repeat {{
            .start <- Sys.time()
            suppressMessages(suppressWarnings({{ {code} }}))
            .times <- c(.times, as.numeric(Sys.time() - .start, units = "secs"))
            if (sum(.times) > {ENOUGH_SECONDS} || length(.times) >= {MOST_REPEATS}) break
        }}
        min(.times)
    """
    return float(live_r().run(timer, **variables).item())


def process_seconds(*command: Any) -> float:
    """The best time of a whole process, start-up included."""
    words = [str(word) for word in command]
    return seconds(lambda: subprocess.run(words, check=True, capture_output=True))


def command_seconds(*arguments: Any) -> float:
    """The best time of ``hypernets-py ARGUMENTS``."""
    return process_seconds(sys.executable, "-m", "hypernets_py", *arguments)
