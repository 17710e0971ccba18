"""Chi-squared distances between the rows of a sparse table, with R's sums bit for bit.

R adds a pair's squared gaps in term order. A term that neither row has adds exactly 0, so it can
be skipped; but the rest may not be regrouped, which rules out a matrix product.
"""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...runtime.checks import Floats, Ints
from ...runtime.kernels import kernel
from ...runtime.threads import thread_map
from ..base.metrics import row_start
from .cells import Cells

_TILE = 1024  # The cells of this many documents stay in the second-level cache.
_ROWS_PER_TASK = 128


def chi_squared_points(counts: Cells, term_totals: Floats) -> Cells:
    """Each row's profile, scaled so that Euclidean distances are chi-squared distances."""
    with np.errstate(divide="ignore", invalid="ignore"):  # Empty rows and columns have no cells.
        by_row, by_term = 1 / counts.row_totals(), 1 / np.sqrt(term_totals / term_totals.sum())
    return counts._replace(values=counts.values * by_row[counts.rows()] * by_term[counts.columns])


def fill_distances(points: Cells, out: Floats, n_jobs: int | None = None) -> Floats:
    """Write the condensed distances between the rows of `points` to `out`, and return it."""
    _in_tiles(points, points, True, out, n_jobs)
    return out


def squared_distances(points: Cells, others: Cells) -> Floats:
    """The squared distance from each row of `points` to each row of `others`."""
    out = np.empty((points.n_rows, others.n_rows))
    _in_tiles(points, others, False, out.reshape(-1), None)
    return out


def _in_tiles(
    points: Cells, others: Cells, condensed: bool, out: Floats, n_jobs: int | None
) -> None:
    def fill(low: int, high: int, tile: tuple[Any, Any, Any], first: int) -> None:
        stop = min(first + _ROWS_PER_TASK, high - 1 if condensed else points.n_rows)
        _fill(*points[:3], first, stop, *tile, low, high, others.n_rows, condensed, out)

    for low in range(0, others.n_rows, _TILE):
        high = min(low + _TILE, others.n_rows)
        starts, rows, values, _ = others.transposed(low, high)
        task = functools.partial(fill, low, high, (starts, rows.astype(np.uint16), values))
        thread_map(task, range(0, high if condensed else points.n_rows, _ROWS_PER_TASK), n_jobs)


@kernel
def _fill(
    starts: Ints,
    terms: Ints,
    values: Floats,
    first: int,
    stop: int,
    tile_starts: Ints,
    tile_rows: NDArray[np.uint16],
    tile_values: Floats,
    low: int,
    high: int,
    n_others: int,
    condensed: bool,
    out: Floats,
) -> None:
    """Set rows `first` to `stop` against the other rows `low` to `high`, given term by term."""
    totals, shared = np.empty(high - low), np.empty(high - low)
    for row in range(first, stop):
        for j in range(totals.size):
            totals[j] = 0.0
        done = 0
        for at in range(starts[row], starts[row + 1] + 1):
            # First the terms before this row's next, which only the others have.
            is_term = at < starts[row + 1]
            begin = tile_starts[terms[at]] if is_term else tile_starts[-1]
            rows, theirs = tile_rows[done:begin], tile_values[done:begin]
            for j in range(rows.size):
                totals[rows[j]] += theirs[j] * theirs[j]
            if is_term:
                own, done = values[at], tile_starts[terms[at] + 1]
                rows, theirs = tile_rows[begin:done], tile_values[begin:done]
                for j in range(rows.size):
                    shared[j] = totals[rows[j]] + (own - theirs[j]) * (own - theirs[j])
                for j in range(totals.size):
                    totals[j] += own * own
                for j in range(rows.size):
                    totals[rows[j]] = shared[j]
        if condensed:
            base = row_start(n_others, row) + low - row - 1
            for j in range(max(0, row + 1 - low), totals.size):
                out[base + j] = np.sqrt(totals[j])
        else:
            for j in range(totals.size):
                out[row * n_others + low + j] = totals[j]


def distances_to_centroids(counts: Cells, groups: Ints, pooled: Cells) -> Floats:
    """Each row's squared chi-squared distance to the `pooled` profile of its group.

    It is NaN for a row that is empty or in group -1.
    """
    term_totals = counts.column_totals()
    points, centroids = (chi_squared_points(table, term_totals) for table in (counts, pooled))
    out = np.full(counts.n_rows, np.nan)
    order = np.argsort(groups, kind="stable")
    _to_centroids(*points, *centroids[:3], groups, order[groups[order] >= 0], out)
    return out


@kernel
def _to_centroids(
    starts: Ints,
    terms: Ints,
    values: Floats,
    n_terms: int,
    centroid_starts: Ints,
    centroid_terms: Ints,
    centroid_values: Floats,
    groups: Ints,
    order: Ints,
    out: Floats,
) -> None:
    centroid, current, norm = np.zeros(n_terms), -1, 0.0
    for row in order:
        if groups[row] != current:
            # What an earlier group left behind is never read: a row's terms are its group's.
            current, norm = groups[row], 0.0
            for at in range(centroid_starts[current], centroid_starts[current + 1]):
                centroid[centroid_terms[at]] = centroid_values[at]
                norm += centroid_values[at] * centroid_values[at]
        gaps = covered = 0.0
        for at in range(starts[row], starts[row + 1]):
            centre = centroid[terms[at]]
            gaps += (values[at] - centre) * (values[at] - centre)
            covered += centre * centre
        if starts[row] < starts[row + 1]:
            out[row] = gaps + (norm - covered)
