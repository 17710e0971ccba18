"""The warning of ``base/platform_ties.py``, for the methods that grow a tree in each fit."""

import functools
from abc import abstractmethod
from collections.abc import Callable
from typing import Any, Literal, TypeVar

import numpy as np

from ...errors import ArbitraryResult, BadInput
from ...runtime.checks import Floats, Ints
from ..base import platform_ties as ties
from ..base.random import RRandom
from .method import Fit, Method, Scaling, row_count

Trial = Literal["regrow", "heights"] | None
Watched = TypeVar("Watched", bound="WatchesTies")
Fitting = Callable[[Watched, Any, Ints, Trial, int | None], Fit]

_LEAST_PAIRS = ties.MOST_PAIRS // 21  # However small, only the whole table and 20 runs are tried.


class WatchesTies(Method):
    """Has its first fits tried as on other platforms. Mark `fit` with `tried_elsewhere`.

    Together they may have `MOST_PAIRS` distances. `draw` chooses them, as it is called in order.
    """

    linkage: str
    scaling = Scaling(False)
    _pairs_left: int | None = None

    @abstractmethod
    def distances(self, data: Any, rows: Ints, n_jobs: int | None) -> Floats:
        """A fresh copy of the condensed distances between `rows`."""

    def draw(self, data: Any, rows: Ints, generator: RRandom) -> Trial:
        n_pairs = max(_LEAST_PAIRS, len(rows) * (len(rows) - 1) // 2)
        if self._pairs_left is None:
            self._pairs_left = 0
            measure = ties.Measure(
                lambda some: self.distances(data, rows[some], 1), self.scaling.active
            )
            if not ties.is_worth_trying(measure, len(rows), self.linkage):
                return None
            if n_pairs > ties.MOST_PAIRS:
                return "heights"
            self._pairs_left = ties.MOST_PAIRS
        self._pairs_left -= n_pairs
        return "regrow" if self._pairs_left >= 0 else None


def tried_elsewhere(fit: Fitting[Watched]) -> Callable[..., Fit]:
    """Have a `fit`, whose model is its merges and heights, note that the platform decides it."""

    @functools.wraps(fit)
    def noting(method: Watched, data: Any, rows: Ints, trial: Trial, n_jobs: int | None = 1) -> Fit:
        ours, message = fit(method, data, rows, None, n_jobs), ""

        def differs() -> bool:
            try:
                theirs = fit(method, data, rows, None, 1)
            except BadInput:  # There the heights no longer rise.
                return True
            if ours.overlapping is None:
                return not np.array_equal(theirs.labels, ours.labels)
            return not np.array_equal(theirs.model[0], ours.model[0])  # Each branch is a cluster.

        if trial == "heights" and ties.may_change(ours.model[1], ours.nc, method.linkage):
            message = ties.MAY_DIFFER
        elif trial == "regrow" and any(ties.elsewhere(differs, method.scaling.active)):
            message = ties.DIFFERS
        if not message:
            return ours
        more = " Only the first fits are tried." if len(rows) < row_count(data) else ""
        return ours._replace(notes=(*ours.notes, (ArbitraryResult, message.format("") + more)))

    return noting
