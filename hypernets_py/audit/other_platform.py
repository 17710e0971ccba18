"""Tell a difference that R's platform makes, by rounding ties otherwise, from a real one.

The call is made again, with its trees grown on R's own distances where those can be had, and with
each other platform's rounding. The platform is named only if every value then agrees.
"""

import contextlib
import dataclasses
import threading
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ..analysis.calls import Call
from ..analysis.tables import Stage
from ..errors import HypernetsError, withheld
from ..ports.base.dist import Dist
from ..ports.base.platform_ties import measure_of
from ..r.stages import compute_in_r
from ..runtime.arithmetic import ARM_LINUX, OTHER_PLATFORMS, X86_64, Arithmetic, computing_as
from ..runtime.checks import Floats
from .verify_result import DIFFERS, StageCheck, Verification

Recheck = Callable[[Call], Iterable[StageCheck]]

PLATFORM_MARK = "The cause is R's platform."
BY_PLATFORM = (
    f"{PLATFORM_MARK} R on {{}} rounds tied distances otherwise than R on x86-64 Linux, whose "
    "answer this package gives."
)
_ROUNDING = 1e-12  # Distances that are further apart, as a share of the largest, really differ.
_MOST_DISTANCES = 2**25
_KEEP_DISTANCES = f"""
grown_on <- new.env()
grown_on$all <- list()
suppressMessages(trace(stats::hclust, print = FALSE, tracer = bquote(local({{
  kept <- .(grown_on)
  if (sum(lengths(kept$all), length(d)) <= {_MOST_DISTANCES}) kept$all <- c(kept$all, list(c(d)))
}}))))
"""


class Explanation(NamedTuple):
    """The platform that accounts for a difference, and the evidence in words."""

    platform: str
    cause: str


class _OwnDistances:
    """Swaps our distances for R's where those differ only by rounding, and keeps count."""

    def __init__(self, theirs: Sequence[Floats]) -> None:
        self.theirs, self.n_trees = theirs, 0
        self.swapped: set[int] = set()
        self._lock = threading.Lock()

    def __call__(self, ours: Floats) -> Floats:
        room = _ROUNDING * np.abs(ours).max(initial=0)
        gaps = {
            place: np.abs(theirs - ours).max(initial=0)
            for place, theirs in enumerate(self.theirs)
            if len(theirs) == len(ours) and (np.abs(theirs[:64] - ours[:64]) <= room).all()
        }
        nearest = min(gaps, key=gaps.__getitem__, default=None)
        with self._lock:
            self.n_trees += 1
            if nearest is None or not gaps[nearest] <= room:
                return ours
            self.swapped.add(nearest)
        return self.theirs[nearest].copy()


def explained_by_platform(
    check: Verification,
    call: Call,
    recheck: Recheck,
    r_platform: str = "",
    r_distances: Callable[[], Sequence[Floats]] = tuple,
) -> Verification:
    """`check`, with R's platform as its cause if that explains all of the difference.

    `recheck` compares a call with what R gave. `r_platform` is ``R.version$platform``, if known.
    `r_distances` fetches the distances that R grew its trees on.
    """
    if check.reproduced_by is not None or all(s.status != DIFFERS for s in check.stages):
        return check
    if (found := explanation(call, recheck, r_platform, r_distances)) is None:
        return check
    return dataclasses.replace(
        check, causes=[found.cause], reproduced_by={"platform": found.platform}
    )


def distances_in_r(call: Call, timeout: float) -> list[Floats]:
    """Have R make the call again, and return the distances of its trees, as many as fit."""
    code = {"all": "{ force(result); unlist(grown_on$all) }", "sizes": "lengths(grown_on$all)"}
    with contextlib.suppress(HypernetsError):
        stage = Stage("distances", {}, code, "", setup=_KEEP_DISTANCES)
        for found in compute_in_r(call, [stage], timeout).stages:
            if found["all"] is not None:
                return np.split(np.asarray(found["all"], float), np.cumsum(found["sizes"])[:-1])
    return []


def is_reference(r_platform: str) -> bool:
    """Whether ``R.version$platform`` is the one whose answers this package gives."""
    return r_platform.startswith("x86_64") and "linux" in r_platform


def explanation(
    call: Call,
    recheck: Recheck,
    r_platform: str,
    r_distances: Callable[[], Sequence[Floats]] = tuple,
) -> Explanation | None:
    """How R's platform accounts for the difference in a call, if it does."""
    if is_reference(r_platform):
        return None
    counter = _OwnDistances([])
    _n_agreeing(call, recheck, ARM_LINUX._replace(own_distances=counter))
    if counter.n_trees == 0:
        return None
    theirs = r_distances()
    platforms = [] if r_platform.startswith("x86_64") else OTHER_PLATFORMS
    for platform in [X86_64, *platforms] if theirs else platforms:
        own = _OwnDistances(theirs)
        if n_values := _n_agreeing(call, recheck, platform._replace(own_distances=own)):
            where = r_platform or platform.name
            evidence = f"{_evidence(own, platform)}: all {n_values:,} values agree."
            return Explanation(where, f"{BY_PLATFORM.format(where)} {evidence}")
    return None


def _evidence(own: _OwnDistances, platform: Arithmetic) -> str:
    trees = "our tree gives" if own.n_trees == 1 else f"our {own.n_trees:,} trees give"
    if not own.swapped:
        return f"With the rounding of {platform.name}, {trees} R's result"
    merges = ", and with Arm's rounding as clusters merge" if platform.fuses else ""
    return f"On R's own distances, which are ours up to rounding{merges}, {trees} R's result"


def _n_agreeing(call: Call, recheck: Recheck, platform: Arithmetic) -> int:
    """How many values are compared when `call` rounds as `platform` does; 0 unless all agree."""
    first = dataclasses.replace(call.chain[0])  # A copy has no result yet.
    d = first.data
    measure = measure_of(d) if isinstance(d, Dist) else None
    with contextlib.suppress(HypernetsError), withheld(), computing_as(platform):
        if measure is not None:
            first = first.on(dataclasses.replace(d, values=measure.between(np.arange(d.Size))))
        checks = list(recheck(call.with_link(0, first)))
        if all(check.passes for check in checks):
            return sum(check.n_compared for check in checks)
    return 0
