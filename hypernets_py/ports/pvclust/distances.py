"""pvclust's distances between the columns of a table, in R's arithmetic."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...resampling.user_randomness import Watched
from ...runtime.checks import Floats, Ints
from ..base import comoments
from ..base.arguments import full_name
from ..base.columns import users_distances
from ..base.cor import pair_correlations, usable_rows
from ..base.metrics import METRICS, pair_distances
from ..base.random import RRandom

CORRELATIONS = ("correlation", "abscor")
_OWN = (*CORRELATIONS, "uncentered")


def distance_method(method: str | Callable[..., Any]) -> str | Watched:
    """Check `method_dist`. The start of one of pvclust's own names wins over one of `dist`'s."""
    if callable(method):
        return Watched(method, RRandom)
    if isinstance(method, str) and method and any(name.startswith(method) for name in _OWN):
        return full_name("method_dist", method, _OWN)
    return full_name(
        "method_dist", "euclidean" if method == "euclidian" else method, _OWN + METRICS
    )


class Table(NamedTuple):
    """The data, and how their columns are compared."""

    values: Floats
    method: str | Watched
    use: str
    frame: pd.DataFrame | None  # The data as the user's function wants them, if they have names.

    def distances(self, rows: Ints, n_jobs: int | None = 1) -> Floats:
        """The condensed distances on these rows; NaN where a pair has none."""
        if isinstance(self.method, Watched):
            drawn = self.values[rows] if self.frame is None else self.frame.take(rows)
            return users_distances(self.method(drawn), self.values.shape[1], "method_dist")
        values = self.values[rows]
        if self.method in CORRELATIONS:
            r = pair_correlations(values, self.use, n_jobs=n_jobs)
            return 1 - (np.abs(r) if self.method == "abscor" else r)
        if self.method == "uncentered":
            return _uncentered(usable_rows(values, "complete.obs"))
        return pair_distances(values.T, self.method, n_jobs=n_jobs)


def _uncentered(values: Floats) -> Floats:
    # R's last bits are those of its BLAS. These are the same everywhere.
    n_columns = values.shape[1]
    sums = np.zeros((2, n_columns, n_columns))
    comoments.add_products(np.stack([values, np.zeros_like(values)]), 0, 0, sums)
    products = sums[0] + sums[1]
    a, b = np.triu_indices(n_columns, 1)
    with np.errstate(all="ignore"):
        return np.asarray(1 - products[a, b] / np.sqrt(products[a, a] * products[b, b]))
