"""The six metrics of R's ``dist`` on arrays, and the layout of their results.

Distances are *condensed*: the pairs (0,1), (0,2), ..., (1,2), ..., as in both R and SciPy.
"""

import functools
import itertools
import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ...runtime.arithmetic import arithmetic
from ...runtime.checks import Floats, Ints
from ...runtime.kernels import hot_kernel, kernel
from ...runtime.memory import require_memory
from ...runtime.threads import thread_map
from .fused import fused_euclidean

METRICS = ("euclidean", "maximum", "manhattan", "canberra", "binary", "minkowski")
_EUCLIDEAN, _MAXIMUM, _MANHATTAN, _CANBERRA, _BINARY, _MINKOWSKI = range(6)

_STEPS_PER_BLOCK = 4_000_000  # A few milliseconds: worth a thread, and Ctrl-C is not kept waiting.
_STEPS_PER_POWER = 50
TILE = 512  # The sums of this many pairs stay in the first-level cache.
_ROWS_IN_CACHE = 2048  # A long table is transposed in blocks, so that it is read only once.
_SMALLEST_NORMAL = float(np.finfo(float).tiny)

_Reals = NDArray[np.floating]

FEWER_ROWS = "Use a sample of the rows, or `kmeans`, which needs no distance matrix."


def require_distances(n: int, instead: str = FEWER_ROWS) -> None:
    """Refuse, suggesting `instead`, unless the distances between `n` rows fit in memory."""
    require_memory(4 * n * (n - 1), f"The distance matrix of {n:,} rows", instead)


def empty_distances(n: int, instead: str = FEWER_ROWS) -> Floats:
    """Room for the distances between `n` rows."""
    require_distances(n, instead)
    return np.empty(n * (n - 1) // 2)


@hot_kernel
def row_start(n: int, row: int) -> int:
    """Where the pairs of `row` with the later rows begin."""
    return row * (2 * n - row - 1) // 2


def in_row_blocks(
    fill: Callable[[int, int], object], n: int, steps_per_pair: float, n_jobs: int | None
) -> None:
    """Call ``fill(first, stop)`` on ranges of rows that hold about equally many pairs."""
    n_blocks = min(n, math.ceil(n * n / 2 * steps_per_pair / _STEPS_PER_BLOCK))
    if n_blocks <= 1:
        fill(0, n)
        return
    edges = np.unique(np.round(n * (1 - np.sqrt(np.linspace(1, 0, n_blocks + 1)))).astype(int))
    thread_map(lambda block: fill(*block), list(itertools.pairwise(edges.tolist())), n_jobs)


def pair_distances(
    points: Floats, method: str = "euclidean", p: float = 2.0, n_jobs: int | None = None
) -> Floats:
    """The condensed distances between rows, equal to R's bit for bit. NaN marks a missing cell."""
    n, n_columns = points.shape
    out = empty_distances(n)
    if method == "euclidean" and arithmetic().fuses:
        fused_euclidean(np.ascontiguousarray(points.T, float), out)
        return out
    code = _MANHATTAN if method == "minkowski" and p == 1 else METRICS.index(method)
    if _every_column_counts(points, code):
        columns = paired_columns(points)
        fill, cost = functools.partial(_complete_rows, columns, code, out), 1 + n_columns / 4
    else:
        columns = np.array(points.T, dtype=float, order="C")
        fill, cost = functools.partial(_any_rows, columns, code, p, out), n_columns
        if code == _MINKOWSKI:
            cost += _STEPS_PER_POWER * (1 if p == 2 else 1 + n_columns)
    in_row_blocks(fill, n, cost, n_jobs)
    return out


def paired_columns(points: Floats) -> Floats:
    """The columns as rows, and an even number of them, for `add_columns`."""
    n, n_columns = points.shape
    columns = np.empty((n_columns + n_columns % 2, n))
    for first in range(0, n, _ROWS_IN_CACHE):
        rows = slice(first, first + _ROWS_IN_CACHE)
        columns[:n_columns, rows] = points[rows].T
    columns[n_columns:] = 0.0  # A column of zeros adds nothing.
    return columns


def _every_column_counts(points: Floats, metric: int) -> bool:
    if metric == _CANBERRA:  # It passes over a column in which both rows are 0.
        return bool((np.abs(points) > _SMALLEST_NORMAL).all())
    return metric < _CANBERRA and not np.isnan(points).any()


@kernel
def _complete_rows(columns: Floats, metric: int, out: Floats, first: int, stop: int) -> None:
    """The first four metrics, on an even number of columns that all count."""
    n = columns.shape[1]
    for tile in range(first + 1, n, TILE):
        high = min(tile + TILE, n)
        for row in range(first, min(stop, high - 1)):
            low = max(tile, row + 1)
            start = row_start(n, row) + low - row - 1
            totals = out[start : start + high - low]
            for j in range(totals.size):
                totals[j] = 0.0
            # With a constant in each call, the compiler makes a loop for each metric.
            if metric == _EUCLIDEAN:
                add_columns(_EUCLIDEAN, columns, row, low, totals)
                for j in range(totals.size):
                    totals[j] = math.sqrt(totals[j])
            elif metric == _MAXIMUM:
                add_columns(_MAXIMUM, columns, row, low, totals)
            elif metric == _MANHATTAN:
                add_columns(_MANHATTAN, columns, row, low, totals)
            else:
                add_columns(_CANBERRA, columns, row, low, totals)


@hot_kernel
def add_columns(metric: int, columns: _Reals, row: int, low: int, totals: _Reals) -> None:
    """Add to `totals` the unrooted distances from `row` to the rows from `low` on."""
    # Each pair adds its terms in column order, as R does. The vector lanes run across pairs, and
    # two columns a pass halve the traffic to `totals`.
    for column in range(0, len(columns), 2):
        own, others = columns[column, row], columns[column, low:]
        own_next, others_next = columns[column + 1, row], columns[column + 1, low:]
        for j in range(totals.size):
            total = _with_term(metric, totals[j], own, others[j])
            totals[j] = _with_term(metric, total, own_next, others_next[j])


@hot_kernel
def squared_distances(columns: _Reals, row: int, low: int, out: _Reals) -> None:
    """Fill `out` with R's sums of squares from `row` to the rows from `low` on."""
    for j in range(out.size):
        out[j] = 0.0
    add_columns(_EUCLIDEAN, columns, row, low, out)


@hot_kernel
def _with_term(metric: int, total: float, a: float, b: float) -> float:
    if metric == _EUCLIDEAN:
        return total + (a - b) * (a - b)
    gap = abs(a - b)
    if metric == _MAXIMUM:
        return gap if gap > total else total
    if metric == _MANHATTAN:
        return total + gap
    return total + gap / (abs(a) + abs(b)) if a else total


@kernel
def _any_rows(columns: Floats, metric: int, p: float, out: Floats, first: int, stop: int) -> None:
    n_columns, n = columns.shape
    totals, counts, terms = np.empty(TILE), np.empty(TILE), np.empty(TILE)
    for tile in range(first + 1, n, TILE):
        high = min(tile + TILE, n)
        for row in range(first, min(stop, high - 1)):
            low = max(tile, row + 1)
            for j in range(high - low):
                totals[j] = counts[j] = 0.0
            for column in range(n_columns):
                _terms(metric, p, columns[column, row], columns[column, low:high], terms)
                for j in range(high - low):
                    usable = terms[j] == terms[j]
                    term = terms[j] if usable else 0.0
                    totals[j] = max(totals[j], term) if metric == _MAXIMUM else totals[j] + term
                    counts[j] += 1.0 if usable else 0.0
            start = row_start(n, row) + low - row - 1
            _finish(metric, p, totals, counts, n_columns, out[start : start + high - low])
            if metric == _BINARY:
                for j in range(high - low):
                    if counts[j] == 0 and _overlap(columns, row, low + j):
                        out[start + j] = 0.0


@hot_kernel
def _terms(metric: int, p: float, own: float, others: Floats, terms: Floats) -> None:
    """What one column adds to each pair's distance; NaN where it does not count."""
    for j in range(others.size):
        terms[j] = abs(own - others[j])
    if metric == _EUCLIDEAN or (metric == _MINKOWSKI and p == 2):
        for j in range(others.size):
            terms[j] *= terms[j]
    elif metric == _MINKOWSKI:
        for j in range(others.size):
            terms[j] **= p
    elif metric == _CANBERRA:
        for j in range(others.size):
            scale = abs(own) + abs(others[j])
            terms[j] /= scale if scale > _SMALLEST_NORMAL else np.nan
    elif metric == _BINARY:
        for j in range(others.size):
            counted = (terms[j] == terms[j]) & ((own != 0) | (others[j] != 0))
            terms[j] = (1.0 if (own == 0) | (others[j] == 0) else 0.0) if counted else np.nan


@hot_kernel
def _finish(
    metric: int, p: float, totals: Floats, counts: Floats, n_columns: int, out: Floats
) -> None:
    """Turn the totals over `counts` columns into distances."""
    for j in range(out.size):
        share = counts[j] if metric == _BINARY else counts[j] / n_columns
        total = totals[j] if metric == _MAXIMUM else totals[j] / share
        out[j] = total if counts[j] else np.nan
    if metric == _EUCLIDEAN:
        for j in range(out.size):
            out[j] = math.sqrt(out[j])
    elif metric == _MINKOWSKI:
        for j in range(out.size):
            out[j] = out[j] * out[j] if p == 0.5 else out[j] ** (1.0 / p)


@hot_kernel
def _overlap(columns: Floats, a: int, b: int) -> bool:
    """Whether rows `a` and `b` have a column that neither is missing."""
    found = False
    for column in range(columns.shape[0]):
        found |= not math.isnan(columns[column, a] - columns[column, b])
    return found


def take_rows(distances: Floats, n: int, rows: Ints) -> Floats:
    """The condensed distances between `rows` (0-based, in any order). Repeats are 0 apart."""
    out = empty_distances(len(rows))
    _take_rows(distances, n, rows, rows.argsort(), out)
    return out


@kernel
def _take_rows(distances: Floats, n: int, rows: Ints, ascending: Ints, out: Floats) -> None:
    for a in ascending:  # Neighbouring rows share the cache lines of their strided reads.
        at = row_start(rows.size, a)
        for b in range(a + 1, rows.size):
            low, high = min(rows[a], rows[b]), max(rows[a], rows[b])
            out[at] = distances[row_start(n, low) + high - low - 1] if low < high else 0.0
            at += 1


def to_square(distances: Floats, n: int) -> Floats:
    """The symmetric `n` by `n` matrix of condensed distances."""
    require_memory(8 * n * n, f"The square distance matrix of {n:,} rows", FEWER_ROWS)
    square = np.empty((n, n))
    _to_square(distances, square)
    return square


@kernel
def _to_square(distances: Floats, square: Floats) -> None:
    at = 0
    for a in range(len(square)):
        square[a, a] = 0.0
        for b in range(a + 1, len(square)):
            square[a, b] = square[b, a] = distances[at]
            at += 1


def pair_at(n: int, position: int) -> tuple[int, int]:
    """The two rows whose distance stands at `position`."""
    ends = np.cumsum(np.arange(n - 1, 0, -1))
    row = int(np.searchsorted(ends, position, side="right"))
    return row, n - int(ends[row] - position)
