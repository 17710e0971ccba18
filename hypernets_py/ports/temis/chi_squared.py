"""Chi-squared distances between the rows of a sparse table, with R's sums bit for bit.

R adds a pair's squared gaps in term order. A term that neither row has adds exactly 0, so it can
be skipped; but the rest may not be regrouped, which rules out a matrix product.
"""

import functools

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ...runtime.checks import Floats, Ints
from ...runtime.kernels import kernel
from ...runtime.threads import thread_map
from ..base.metrics import row_start
from .counts import cell_rows, totals

_TILE = 1024  # The cells of this many documents stay in the second-level cache.
_ROWS_PER_TASK = 128

# The starts, indices and values of a compressed table.
_Rows = tuple[Ints, Ints, Floats]
_Tile = tuple[Ints, NDArray[np.uint16], Floats]


def chi_squared_points(counts: csr_array, term_totals: Floats) -> csr_array:
    """Each row's profile, scaled so that Euclidean distances are chi-squared distances.

    A count n(i, j) becomes n(i, j) / n(i) / √(n(j) / n), with the totals of its row, of its term
    and of all terms.
    """
    with np.errstate(divide="ignore", invalid="ignore"):  # Empty rows and columns have no cells.
        by_row, by_term = 1 / totals(counts, axis=1), 1 / np.sqrt(term_totals / term_totals.sum())
    values = counts.data * by_row[cell_rows(counts)] * by_term[counts.indices]
    return csr_array((values, counts.indices, counts.indptr), counts.shape)


def fill_distances(points: csr_array, out: Floats, n_jobs: int | None = None) -> Floats:
    """Write the condensed distances between the rows of `points` to `out`, and return it."""
    _in_tiles(points, points, True, out, n_jobs)
    return out


def squared_distances(points: csr_array, others: csr_array) -> Floats:
    """The squared distance from each row of `points` to each row of `others`."""
    out = np.empty((points.shape[0], others.shape[0]))
    _in_tiles(points, others, False, out.reshape(-1), None)
    return out


def _in_tiles(
    points: csr_array, others: csr_array, condensed: bool, out: Floats, n_jobs: int | None
) -> None:
    n_rows, n_others = points.shape[0], others.shape[0]
    rows = points.indptr.astype(np.int64), points.indices.astype(np.int64), points.data

    def fill(low: int, high: int, tile: _Tile, first: int) -> None:
        stop = min(first + _ROWS_PER_TASK, high - 1 if condensed else n_rows)
        _fill(rows, (first, stop), tile, (low, high, n_others), condensed, out)

    for low in range(0, n_others, _TILE):
        high = min(low + _TILE, n_others)
        by_term = others[low:high].tocsc()
        tile = by_term.indptr.astype(np.int64), by_term.indices.astype(np.uint16), by_term.data
        firsts = range(0, high if condensed else n_rows, _ROWS_PER_TASK)
        thread_map(functools.partial(fill, low, high, tile), firsts, n_jobs)


@kernel
def _fill(
    points: _Rows,
    span: tuple[int, int],
    tile: _Tile,
    tile_span: tuple[int, int, int],
    condensed: bool,
    out: Floats,
) -> None:
    """Set rows `first` to `stop` against the other rows `low` to `high`, given term by term."""
    (starts, terms, values), (first, stop) = points, span
    (tile_starts, tile_rows, tile_values), (low, high, n_others) = tile, tile_span
    sums, shared = np.empty(high - low), np.empty(high - low)
    for row in range(first, stop):
        for j in range(sums.size):
            sums[j] = 0.0
        done = 0
        for at in range(starts[row], starts[row + 1] + 1):
            # First the terms before this row's next, which only the others have.
            is_term = at < starts[row + 1]
            begin = tile_starts[terms[at]] if is_term else tile_starts[-1]
            rows, theirs = tile_rows[done:begin], tile_values[done:begin]
            for j in range(rows.size):
                sums[rows[j]] += theirs[j] * theirs[j]
            if is_term:
                own, done = values[at], tile_starts[terms[at] + 1]
                rows, theirs = tile_rows[begin:done], tile_values[begin:done]
                for j in range(rows.size):
                    shared[j] = sums[rows[j]] + (own - theirs[j]) * (own - theirs[j])
                for j in range(sums.size):
                    sums[j] += own * own
                for j in range(rows.size):
                    sums[rows[j]] = shared[j]
        if condensed:
            base = row_start(n_others, row) + low - row - 1
            for j in range(max(0, row + 1 - low), sums.size):
                out[base + j] = np.sqrt(sums[j])
        else:
            for j in range(sums.size):
                out[row * n_others + low + j] = sums[j]


def distances_to_centroids(counts: csr_array, groups: Ints, by_group: csr_array) -> Floats:
    """Each row's squared chi-squared distance to the profile of its row of `by_group`.

    It is NaN for a row that is empty or in group -1.
    """
    term_totals = totals(counts, axis=0)
    points, centroids = (chi_squared_points(table, term_totals) for table in (counts, by_group))
    rows, n_rows = cell_rows(points), len(groups)
    centres = centroids[groups[rows], points.indices] if points.nnz else points.data
    gaps = np.bincount(rows, (points.data - centres) ** 2, n_rows)
    # Each term that a row lacks adds the square of the centroid's value.
    norms = np.bincount(cell_rows(centroids), centroids.data**2, by_group.shape[0])
    lacked = norms[groups] - np.bincount(rows, centres**2, n_rows)
    return np.where((groups >= 0) & (np.diff(points.indptr) > 0), gaps + lacked, np.nan)
