"""The distances between items, the columns of a table: R's own, or quick ones with their error."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...resampling.user_randomness import Watched
from ...runtime.checks import Floats, Ints, choice
from ...runtime.kernels import kernel
from ...runtime.threads import thread_map
from ..base.arguments import full_name
from ..base.close_calls import error_scale, rough_correlation, sum_error
from ..base.columns import require_finite, users_distances
from ..base.cor import PAIRWISE, USES, pair_correlations, usable_rows
from ..base.metrics import METRICS, empty_distances, pair_distances, row_start
from ..base.random import RRandom

CORRELATIONS = ("pearson", "spearman")
_LEAST_ROUGH_WORK = 100_000  # Below this many products, R's own arithmetic is as quick.
_BLOCK = 128


class Distances(NamedTuple):
    """Condensed distances, each within `error` of R's."""

    values: Floats
    n: int
    error: float = 0.0

    def take(self, items: Ints) -> "Distances":
        """A copy for some of the items, which must be in rising order."""
        out = empty_distances(len(items))
        _take_rising(self.values, self.n, items, out)
        return Distances(out, len(items), self.error)


@kernel
def _take_rising(distances: Floats, n: int, items: Ints, out: Floats) -> None:
    # In this order each line is read from one line, three times faster than by `take_rows`.
    for a in range(items.size):
        base, later = row_start(n, items[a]) - items[a] - 1, items[a + 1 :]
        line = out[row_start(items.size, a) :]
        for b in range(later.size):
            line[b] = distances[np.uint64(base + later[b])]


class Metric(NamedTuple):
    """The checked `distance` and `corUse`."""

    distance: str | Watched
    use: str

    def exact(self, table: Floats, names: pd.Index, n_jobs: int | None = 1) -> Distances:
        """R's distances between the columns of `table`, none of them missing."""
        n, is_correlation = len(names), self.distance in CORRELATIONS
        if isinstance(self.distance, Watched):
            answer = self.distance(pd.DataFrame(table.T, names, copy=True))
            values = users_distances(answer, n, "distance")
        elif is_correlation:
            values = pair_correlations(table, self.use, self.distance, n_jobs)
            np.subtract(1, values, out=values)
        else:
            values = pair_distances(table.T, self.distance, n_jobs=n_jobs)
        require_finite(values, table, names, self.use if is_correlation else None, "corUse")
        return Distances(values, n)

    def quick(self, table: Floats, names: pd.Index, n_jobs: int | None = 1) -> Distances:
        """Distances from matrix products where those save time and are sound, or else `exact`."""
        if self.distance == "pearson" and table.size * len(names) >= _LEAST_ROUGH_WORK:
            usable = usable_rows(table, self.use)
            is_defined = len(usable) > 1 and (self.use == PAIRWISE or not np.isnan(usable).any())
            if is_defined and (found := _rough_pearson(usable, n_jobs)).error < math.inf:
                return found
        return self.exact(table, names, n_jobs)


def checked_metric(distance: str | Callable[..., object], corUse: str) -> Metric:
    """Check the two arguments, and spell them out."""
    use = full_name("corUse", corUse, USES)
    if callable(distance):
        return Metric(Watched(distance, RRandom), use)
    return Metric(choice("distance", distance, CORRELATIONS + METRICS), use)


def _rough_pearson(table: Floats, n_jobs: int | None) -> Distances:
    n_rows, n = table.shape
    is_missing = np.isnan(table)
    present = 1.0 - is_missing if is_missing.any() else None
    with np.errstate(all="ignore"):
        if present is None:
            centres = table.mean(axis=0)
            cells = table - centres
        else:
            centres = np.nansum(table, axis=0) / present.sum(axis=0)
            cells = np.where(is_missing, 0, table - centres)
        sums, squares = cells.sum(axis=0), np.einsum("ij,ij->j", cells, cells)
        scales = np.array(list(map(error_scale, squares, centres * math.sqrt(n_rows))))
        squared = None if present is None else cells * cells
    out = empty_distances(n)

    def fill(first: int) -> float:
        own, later = np.s_[:, first : first + _BLOCK], np.s_[:, first:]
        with np.errstate(all="ignore"):
            products = cells[own].T @ cells[later]
            if present is None or squared is None:
                moments = [np.array(float(n_rows))]
                moments += [
                    sums[own[1], None],
                    squares[own[1], None],
                    sums[first:],
                    squares[first:],
                ]
            else:
                pairs = [(present, present), (cells, present), (squared, present)]
                pairs += [(present, cells), (present, squared)]
                moments = [a[own].T @ b[later] for a, b in pairs]
        whole = tuple(np.broadcast_to(moment, products.shape) for moment in moments)
        return _fill_block(products, np.stack(whole), scales[first:], out[row_start(n, first) :])

    return Distances(out, n, sum_error(n_rows, max(thread_map(fill, range(0, n, _BLOCK), n_jobs))))


@kernel
def _fill_block(products: Floats, moments: Floats, scales: Floats, out: Floats) -> float:
    """Write the distances of some items to the later ones, and return the worst error factor.

    `moments` holds each pair's count of rows, and then either item's sum and sum of squares.
    """
    at, worst = 0, 0.0
    for a in range(len(products)):
        for b in range(a + 1, products.shape[1]):
            r, factor = rough_correlation(
                moments[0, a, b],
                products[a, b],
                (moments[1, a, b], moments[2, a, b], scales[a]),
                (moments[3, a, b], moments[4, a, b], scales[b]),
            )
            out[at], worst = 1 - r, max(worst, factor)
            at += 1
    return worst
