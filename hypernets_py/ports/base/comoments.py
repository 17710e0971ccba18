"""The sums of products behind a correlation, added as R adds them.

Each function fills `out`, of shape (`N_SUMS`, own, others), for the columns from `first` on
against those from `begin` on. A sum of 80 bits takes two planes, the high part first. The loops
run across pairs of columns, so that each sum keeps R's order and they still vectorise.
"""

import numpy as np

from ...runtime.checks import Floats, Ints
from ...runtime.kernels import hot_kernel, kernel
from ...runtime.sums import (
    Extended,
    add_extended,
    add_two_extended,
    divide_extended,
    multiply_extended,
)

# The planes: the products, the squares of either column, and what R divides all three by.
PRODUCTS, OWN_SQUARES, OTHER_SQUARES, DIVISOR, N_SUMS = 0, 2, 4, 6, 7
# Up to this many rows, sums of products of ranks are exact in doubles, in any order.
EXACTLY_RANKED = 200_000


@hot_kernel
def _add_product(highs: Floats, lows: Floats, j: int, a: Extended, b: Extended) -> None:
    high, low = multiply_extended(a[0], a[1], b[0], b[1])
    highs[j], lows[j] = add_two_extended(highs[j], lows[j], high, low)


@kernel
def one_pass_means(values: Floats) -> Floats:
    """The mean of each column, left in 80 bits: a row of high parts and one of low parts."""
    means = np.zeros((2, values.shape[1]))
    highs, lows = means[0], means[1]
    for row in range(len(values)):
        for j in range(highs.size):
            highs[j], lows[j] = add_extended(highs[j], lows[j], values[row, j])
    for j in range(highs.size):
        highs[j], lows[j] = divide_extended(highs[j], lows[j], float(len(values)), 0.0)
    return means


@kernel
def deviations(values: Floats, means: Floats) -> tuple[Floats, Floats]:
    """The cells less their columns' `means`, and each column's sum of their squares."""
    n, n_columns = values.shape
    gaps, squares = np.empty((2, n, n_columns)), np.zeros((2, n_columns))
    for row in range(n):
        highs, lows = gaps[0, row], gaps[1, row]
        for j in range(n_columns):
            highs[j], lows[j] = add_extended(-means[0, j], -means[1, j], values[row, j])
        for j in range(n_columns):
            _add_product(squares[0], squares[1], j, (highs[j], lows[j]), (highs[j], lows[j]))
    return gaps, squares


@kernel
def add_products(gaps: Floats, first: int, begin: int, out: Floats) -> None:
    """Only the products, of `deviations` that have no missing cell."""
    for row in range(gaps.shape[1]):
        other_highs, other_lows = gaps[0, row, begin:], gaps[1, row, begin:]
        for i in range(out.shape[1]):
            own = gaps[0, row, first + i], gaps[1, row, first + i]
            highs, lows = out[PRODUCTS, i], out[PRODUCTS + 1, i]
            for j in range(highs.size):
                _add_product(highs, lows, j, own, (other_highs[j], other_lows[j]))


@kernel
def add_pairwise(values: Floats, first: int, begin: int, out: Floats) -> None:
    """Pearson's sums over the rows that each pair has in common, about the means of those rows."""
    width = out.shape[2]
    a_high, a_low, b_high, b_low = (
        np.empty(width),
        np.empty(width),
        np.empty(width),
        np.empty(width),
    )
    for i in range(out.shape[1]):
        means, counts = np.zeros((4, width)), out[DIVISOR, i]
        for row in range(len(values)):
            own, others = values[row, first + i], values[row, begin:]
            if own == own:
                for j in range(width):  # To add zero changes no sum.
                    is_there = others[j] == others[j]
                    a_high[j], b_high[j] = (own, others[j]) if is_there else (0.0, 0.0)
                    counts[j] += 1.0 if is_there else 0.0
                _add_terms(means[0], means[1], a_high)
                _add_terms(means[2], means[3], b_high)
        for j in range(width):
            for at in (0, 2):
                mean = divide_extended(means[at, j], means[at + 1, j], counts[j], 0.0)
                means[at, j], means[at + 1, j] = mean
            counts[j] -= 1
        for row in range(len(values)):
            own, others = values[row, first + i], values[row, begin:]
            if own == own:
                for j in range(width):
                    a_high[j], b_high[j] = own if others[j] == others[j] else np.nan, others[j]
                _centre(a_high, a_low, means[0], means[1])
                _centre(b_high, b_low, means[2], means[3])
                _add_each(out, PRODUCTS, i, (a_high, a_low), (b_high, b_low))
                _add_each(out, OWN_SQUARES, i, (a_high, a_low), (a_high, a_low))
                _add_each(out, OTHER_SQUARES, i, (b_high, b_low), (b_high, b_low))


@hot_kernel
def _add_terms(highs: Floats, lows: Floats, terms: Floats) -> None:
    for j in range(terms.size):
        highs[j], lows[j] = add_extended(highs[j], lows[j], terms[j])


@hot_kernel
def _centre(highs: Floats, lows: Floats, mean_highs: Floats, mean_lows: Floats) -> None:
    """Replace the doubles in `highs` by their deviations; by 0 where they are missing."""
    for j in range(highs.size):
        high, low = add_extended(-mean_highs[j], -mean_lows[j], highs[j])
        highs[j], lows[j] = (high, low) if high == high else (0.0, 0.0)


@hot_kernel
def _add_each(
    out: Floats, plane: int, i: int, a: tuple[Floats, Floats], b: tuple[Floats, Floats]
) -> None:
    highs, lows = out[plane, i], out[plane + 1, i]
    for j in range(highs.size):
        _add_product(highs, lows, j, (a[0][j], a[1][j]), (b[0][j], b[1][j]))


@kernel
def add_pairwise_ranks(columns: Floats, orders: Ints, first: int, begin: int, out: Floats) -> None:
    """Spearman's sums, with each pair's common rows ranked anew. `columns` has one in each row."""
    n = columns.shape[1]
    own_ranks, other_ranks, kept = np.empty(n), np.empty(n), np.empty(n, np.int64)
    for i in range(out.shape[1]):
        for j in range(out.shape[2]):
            own, other = columns[first + i], columns[begin + j]
            _rank(own, orders[first + i], other, kept, own_ranks)
            count = _rank(other, orders[begin + j], own, kept, other_ranks)
            out[DIVISOR, i, j] = count - 1
            for plane, a, b in (
                (PRODUCTS, own_ranks, other_ranks),
                (OWN_SQUARES, own_ranks, own_ranks),
                (OTHER_SQUARES, other_ranks, other_ranks),
            ):
                high = low = 0.0
                if count <= EXACTLY_RANKED:
                    for row in kept[:count]:
                        high += a[row] * b[row]
                else:
                    for row in kept[:count]:
                        high, low = add_extended(high, low, a[row] * b[row])
                out[plane, i, j], out[plane + 1, i, j] = high, low


@kernel
def centred_ranks(columns: Floats, orders: Ints) -> Floats:
    """The average ranks within each row of `columns`, less their mean; NaN where cells are."""
    ranks, kept = np.full(columns.shape, np.nan), np.empty(columns.shape[1], np.int64)
    for j in range(len(columns)):
        _rank(columns[j], orders[j], columns[j], kept, ranks[j])
    return ranks


@hot_kernel
def _rank(values: Floats, order: Ints, partner: Floats, kept: Ints, ranks: Floats) -> int:
    """Centred ranks of the rows that `partner` has too. Lists those in `kept`, and counts them."""
    count = 0
    for row in order:
        kept[count] = row
        count += (values[row] == values[row]) & (partner[row] == partner[row])
    start = 0
    while start < count:
        stop = start + 1
        while stop < count and values[kept[stop]] == values[kept[start]]:
            stop += 1
        for at in range(start, stop):
            ranks[kept[at]] = (start + stop - count) / 2
        start = stop
    return count


@kernel
def add_signs(values: Floats, row: int, first: int, begin: int, out: Floats) -> None:
    """Kendall's sums over the pairs of `row` with each later row. R counts each pair twice."""
    signs = np.empty(out.shape[2])
    for later in range(row + 1, len(values)):
        here, there = values[row, begin:], values[later, begin:]
        for j in range(signs.size):
            signs[j] = np.sign(here[j] - there[j])
        for i in range(out.shape[1]):
            own = np.sign(values[row, first + i] - values[later, first + i])
            products, owns, others = out[PRODUCTS, i], out[OWN_SQUARES, i], out[OTHER_SQUARES, i]
            for j in range(signs.size if own == own else 0):
                sign, weight = (signs[j], 2.0) if signs[j] == signs[j] else (0.0, 0.0)
                products[j] += weight * own * sign
                owns[j] += weight * own * own
                others[j] += weight * sign * sign
