"""Gower's (1971) distance: the weighted mean of the columns' differences, each from 0 to 1."""

import functools
from collections.abc import Sequence

import numpy as np

from ...runtime.checks import Floats, Ints
from ...runtime.kernels import hot_kernel, kernel
from ..base.metrics import TILE, empty_distances, in_row_blocks, row_start

_DIFFERENCE, _MISMATCH, _PRESENCE = range(3)
_RULE_OF_TYPE = {"N": _MISMATCH, "S": _MISMATCH, "A": _PRESENCE}


def gower_distances(
    points: Floats, types: Sequence[str], weights: Floats, n_jobs: int | None = None
) -> Floats:
    """The condensed distances, for columns of R's `types`. NaN where no column counts."""
    rules = np.array([_RULE_OF_TYPE.get(letter, _DIFFERENCE) for letter in types])
    low, high = np.fmin.reduce(points), np.fmax.reduce(points)
    scaled = (points - low) / np.where(high > low, high - low, 1.0)
    columns = np.ascontiguousarray(np.where(rules == _DIFFERENCE, scaled, points).T)
    out = empty_distances(len(points))
    fill = functools.partial(_fill_rows, columns, rules, weights, out)
    in_row_blocks(fill, len(points), 1 + len(types) / 2, n_jobs)
    return out


@kernel
def _fill_rows(
    columns: Floats, rules: Ints, weights: Floats, out: Floats, first: int, stop: int
) -> None:
    n = columns.shape[1]
    totals, counted = np.empty(TILE), np.empty(TILE)
    for tile in range(first + 1, n, TILE):
        high = min(tile + TILE, n)
        for row in range(first, min(stop, high - 1)):
            low = max(tile, row + 1)
            for j in range(high - low):
                totals[j] = counted[j] = 0.0
            for column in range(len(columns)):  # In R's order, on which ties depend.
                own, others = columns[column, row], columns[column, low:high]
                _add_column(rules[column], weights[column], own, others, totals, counted)
            line = out[row_start(n, row) + low - row - 1 :]
            for j in range(high - low):
                line[j] = totals[j] / counted[j]


@hot_kernel
def _add_column(
    rule: int, weight: float, own: float, others: Floats, totals: Floats, counted: Floats
) -> None:
    # Codes of categories differ by 1 or more, so capping the gap at 1 counts a mismatch.
    ignored = 0.0 if rule == _PRESENCE else np.nan
    for j in range(others.size):
        gap = abs(own - others[j])
        counts = (gap == gap) & (own + others[j] != ignored)
        totals[j] += weight * (gap if gap < 1.0 else 1.0) if counts else 0.0
        counted[j] += weight if counts else 0.0
