"""The distances of one bootstrap run from weighted sums, fast and with a bound on their error.

A run is reduced to how often it drew each row. The products of all pairs of columns are then one
pass over the distinct rows. A missing cell counts as 0, and what its row added to the sums of the
other columns is taken off again for their pairs with its own.
"""

import math
from typing import NamedTuple

import numpy as np

from ...runtime import simd
from ...runtime.checks import Bools, Floats, Ints
from ...runtime.kernels import hot_kernel, kernel
from ...runtime.simd import WIDTH
from ..base.close_calls import error_scale, rough_correlation, sum_error
from ..base.cor import PAIRWISE
from ..base.scale import column_means
from .distances import Table

_FORMS = ("correlation", "abscor", "uncentered", "euclidean")
_CORRELATION, _ABSCOR, _UNCENTERED, _EUCLIDEAN = range(4)
_PACKED = 40  # Rows multiplied at a time, which stay in the first-level cache.


class Layout(NamedTuple):
    """A table, ready for `rough_distances`."""

    form: int
    cells: Floats  # Centred, with 0 for a missing cell; then a column of ones, and padding.
    centres: Floats
    is_used: Bools  # By row.
    is_present: Bools  # By cell.
    gap_starts: Ints  # The columns that row i lacks are gaps[gap_starts[i] : gap_starts[i + 1]].
    gaps: Ints


def lay_out(table: Table) -> Layout | None:
    """None if the distance does not follow from sums of products."""
    if not isinstance(table.method, str) or table.method not in _FORMS:
        return None
    values, form = table.values, _FORMS.index(table.method)
    (n, n_columns), is_missing = values.shape, np.isnan(values)
    keeps_gaps = form == _EUCLIDEAN or (form != _UNCENTERED and table.use == PAIRWISE)
    is_used = np.asarray(~is_missing.any(axis=1) | keeps_gaps)
    centres = column_means(values) if form <= _ABSCOR else np.zeros(n_columns)
    shift = column_means(values.T)[:, None] if form == _EUCLIDEAN else centres
    cells = np.zeros((n, simd.padded(n_columns + 1)))
    cells[:, :n_columns], cells[:, n_columns] = np.where(is_missing, 0, values - shift), 1
    rows, gaps = np.nonzero(is_missing & keeps_gaps)
    starts = np.searchsorted(rows, np.arange(n + 1))
    return Layout(form, cells, centres, is_used, ~is_missing, starts, np.ascontiguousarray(gaps))


@kernel
def rough_distances(layout: Layout, rows: Ints, out: Floats) -> float:
    """Fill `out` with the distances on `rows`. Returns how far they can be from R's."""
    n_columns, weights = layout.centres.size, np.zeros(len(layout.cells))
    for row in rows:
        weights[row] += layout.is_used[row]
    products = _products(layout.cells, weights)
    counts, sums, squares = _sums_beside_gaps(layout, weights, products)
    scales = np.empty(n_columns)
    for a in range(n_columns):
        scales[a] = error_scale(products[a, a], layout.centres[a] * math.sqrt(rows.size))
    worst, at = 0.0, 0
    for a in range(n_columns):
        own = a if len(counts) > 1 else 0
        for b in range(a + 1, n_columns):
            other = b if len(counts) > 1 else 0
            count, product = counts[own, b], products[a, b]
            first, second = sums[other, a], sums[own, b]
            if layout.form == _EUCLIDEAN:
                square = squares[other, a] + squares[own, b] - 2 * product
                stretch = math.sqrt(rows.size / count)
                out[at] = math.sqrt(square) * stretch
                factor = (scales[a] + scales[b]) / square if square > 1e-280 else math.inf
                is_sound = sum_error(rows.size, factor) < math.inf and count > 0
                factor = 2 * factor * out[at] if is_sound else math.inf
            else:
                if layout.form == _UNCENTERED:
                    first = second = 0.0
                r, factor = rough_correlation(
                    count,
                    product,
                    (first, squares[other, a], scales[a]),
                    (second, squares[own, b], scales[b]),
                )
                out[at] = 1 - (abs(r) if layout.form == _ABSCOR else r)
            worst, at = max(worst, factor), at + 1
    if layout.form == _EUCLIDEAN:  # Its factors are in the units of the data.
        return sum_error(rows.size, 1.0) * worst
    return sum_error(rows.size, worst)


@kernel
def _sums_beside_gaps(
    layout: Layout, weights: Floats, products: Floats
) -> tuple[Floats, Floats, Floats]:
    """At [a, b]: the count, sum and sum of squares of column b, in the rows that have column a.

    Without missing cells, one line stands for every a.
    """
    n_columns = layout.centres.size
    shape = (n_columns if layout.gaps.size else 1), n_columns
    counts, sums, squares = np.zeros(shape), np.zeros(shape), np.zeros(shape)
    present = np.full(n_columns, weights.sum())
    for row in range(weights.size if layout.gaps.size else 0):
        weight, cells, is_present = weights[row], layout.cells[row], layout.is_present[row]
        for at in range(layout.gap_starts[row], layout.gap_starts[row + 1] if weight else 0):
            a = layout.gaps[at]
            present[a] -= weight
            own_counts, own_sums, own_squares = counts[a], sums[a], squares[a]
            for b in range(n_columns):
                own_counts[b] -= weight if is_present[b] else 0.0
            for b in range(n_columns):
                own_sums[b] -= weight * cells[b]
                own_squares[b] -= weight * cells[b] * cells[b]
    for a in range(shape[0]):
        for b in range(n_columns):
            counts[a, b] += present[b]
            sums[a, b] += products[b, n_columns]
            squares[a, b] += products[b, b]
    return counts, sums, squares


@kernel
def _products(cells: Floats, weights: Floats) -> Floats:
    """Xᵀ diag(weights) X, on and above the diagonal."""
    width = cells.shape[1]
    products, packed, n_packed = np.zeros((width, width)), np.empty((_PACKED, width)), 0
    for row in range(weights.size):
        if weights[row]:
            root = simd.spread(math.sqrt(weights[row]))
            for j in range(0, width, WIDTH):
                simd.store(packed, n_packed * width + j, simd.load(cells, row * width + j) * root)
            n_packed += 1
        if n_packed == _PACKED or row == weights.size - 1:
            for i in range(0, width, 4):
                for j in range(i & -WIDTH, width, WIDTH):
                    _add_tile(packed, n_packed, i, j, products)
            n_packed = 0
    return products


@hot_kernel
def _add_tile(packed: Floats, n_packed: int, i: int, j: int, products: Floats) -> None:
    """Four columns from `i` against eight from `j`, with the sums held in registers."""
    width = products.shape[1]
    at = i * width + j
    a = simd.load(products, at)
    b, c = simd.load(products, at + width), simd.load(products, at + 2 * width)
    d = simd.load(products, at + 3 * width)
    for row in range(n_packed):
        others, own = simd.load(packed, row * width + j), row * width + i
        a = simd.multiply_add(simd.load_one(packed, own), others, a)
        b = simd.multiply_add(simd.load_one(packed, own + 1), others, b)
        c = simd.multiply_add(simd.load_one(packed, own + 2), others, c)
        d = simd.multiply_add(simd.load_one(packed, own + 3), others, d)
    simd.store(products, at, a)
    simd.store(products, at + width, b)
    simd.store(products, at + 2 * width, c)
    simd.store(products, at + 3 * width, d)
