"""Distances between rows as the cluster package measures them.

On complete rows they are those of ``dist``. A sum that lacks columns is multiplied by
columns / present, where ``dist`` divides by the inverse, so the last bits differ.
"""

import functools
import math
from typing import NamedTuple

import numpy as np

from ...runtime.checks import Floats, Ints
from ...runtime.kernels import hot_kernel, kernel
from ..base.metrics import (
    METRICS,
    TILE,
    add_columns,
    empty_distances,
    in_row_blocks,
    pair_distances,
    paired_columns,
    row_start,
)
from ..base.scale import column_means

_CODES = {name: METRICS.index(name) for name in ("euclidean", "manhattan")} | {"jaccard": -1}
_EUCLIDEAN, _MANHATTAN, _JACCARD = _CODES.values()


class Layout(NamedTuple):
    """A table by columns, so that one row is measured against many at a time."""

    columns: Floats
    n_columns: int
    metric: int
    is_plain: bool  # Every pair of rows is measured on every column.


def lay_out(points: Floats, metric: str) -> Layout:
    """Prepare `points` for `nearest_medoids`."""
    is_plain = _is_plain(points, metric)
    return Layout(paired_columns(points), points.shape[1], _CODES[metric], is_plain)


def _is_plain(points: Floats, metric: str) -> bool:
    return metric != "jaccard" and not math.isnan(points.min())


def standardised(points: Floats, if_constant: float = np.nan) -> Floats:
    """Each column less its mean, over its mean absolute deviation.

    As in R, pam and clara count a constant column as missing, and daisy divides it by 1.
    """
    centred = points - column_means(points)
    spread = column_means(np.abs(centred))
    return centred / np.where(spread == 0, if_constant, spread)


def row_distances(points: Floats, metric: str, n_jobs: int | None = None) -> Floats:
    """The condensed distances. Rows with no column in common are NaN apart."""
    if _is_plain(points, metric):
        return pair_distances(points, metric, n_jobs=n_jobs)
    out = empty_distances(len(points))
    fill = functools.partial(_fill_rows, lay_out(points, metric), out)
    in_row_blocks(fill, len(points), points.shape[1], n_jobs)
    return out


@kernel
def _fill_rows(table: Layout, out: Floats, first: int, stop: int) -> None:
    n, factors = table.columns.shape[1], np.empty(TILE)
    for tile in range(first + 1, n, TILE):
        high = min(tile + TILE, n)
        for row in range(first, min(stop, high - 1)):
            low = max(tile, row + 1)
            start = row_start(n, row) + low - row - 1
            totals = out[start : start + high - low]
            _partial_sums(table, row, low, totals, factors)
            for j in range(totals.size):
                total = totals[j] * factors[j]
                totals[j] = math.sqrt(total) if table.metric == _EUCLIDEAN else total


@hot_kernel
def _partial_sums(table: Layout, row: int, low: int, totals: Floats, factors: Floats) -> None:
    """The unrooted distances from `row` to the rows from `low` on, and their scaling factors."""
    for j in range(totals.size):
        totals[j] = factors[j] = 0.0
    if table.metric == _JACCARD:
        _jaccard(table, row, low, totals, factors)
        return
    for column in range(table.n_columns):
        own, others = table.columns[column, row], table.columns[column, low:]
        for j in range(totals.size):
            gap = abs(own - others[j])
            term = gap * gap if table.metric == _EUCLIDEAN else gap
            totals[j] += term if gap == gap else 0.0
            factors[j] += 1.0 if gap == gap else 0.0
    for j in range(totals.size):
        factors[j] = table.n_columns / factors[j]


@hot_kernel
def _jaccard(table: Layout, row: int, low: int, both: Floats, either: Floats) -> None:
    """Count the ones, then leave the distances in `both` and factors of 1 in `either`."""
    for column in range(table.n_columns):
        own, others = table.columns[column, row], table.columns[column, low:]
        for j in range(both.size):
            both[j] += 1.0 if own + others[j] == 2 else 0.0
            either[j] += 1.0 if own + others[j] >= 1 else 0.0
    for j in range(both.size):
        both[j], either[j] = (1 - both[j] / either[j] if either[j] else 0.0), 1.0


@kernel
def nearest_medoids(
    table: Layout, medoids: Ints, root_first: bool, owners: Ints, nearest: Floats, first: int
) -> None:
    """For the rows from `first` on: the place of the first nearest medoid, and the distance.

    With `root_first`, a Euclidean sum is rooted before it is scaled up and compared. A row that
    shares no column with any medoid is infinitely far.
    """
    sums, factors = np.empty(TILE), np.ones(TILE)
    is_euclidean = table.metric == _EUCLIDEAN
    for low in range(0, nearest.size, TILE):
        best, owner = nearest[low : low + TILE], owners[low : low + TILE]
        totals = sums[: best.size]
        for j in range(best.size):
            best[j], owner[j] = np.inf, 0
        for place in range(medoids.size):
            for j in range(best.size):
                totals[j] = 0.0
            if not table.is_plain:
                _partial_sums(table, medoids[place], first + low, totals, factors)
            elif is_euclidean:
                add_columns(_EUCLIDEAN, table.columns, medoids[place], first + low, totals)
            else:
                add_columns(_MANHATTAN, table.columns, medoids[place], first + low, totals)
            if is_euclidean and root_first:
                for j in range(best.size):
                    totals[j] = math.sqrt(totals[j])
            for j in range(best.size):
                distance = totals[j] * factors[j]
                owner[j] = place if distance < best[j] else owner[j]
                best[j] = distance if distance < best[j] else best[j]
        if is_euclidean and not root_first:
            for j in range(best.size):
                best[j] = math.sqrt(best[j])
