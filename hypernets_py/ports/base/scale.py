"""R's ``colMeans``, the figures of ``scale``, and ``cov``, to the last bit.

R adds in 80 bits, row after row, and so do these. The last bit decides ties between scaled
distances, and the signs of a covariance's eigenvectors.
"""

import numpy as np

from ...runtime.arithmetic import arithmetic
from ...runtime.checks import Floats
from ...runtime.kernels import kernel
from ...runtime.sums import add_extended, add_two_extended, divide_extended, multiply_extended


def long_sums(values: Floats) -> Floats:
    """The sum of each column's cells that are not missing."""
    if arithmetic().sums_in_doubles:
        return np.nancumsum(values, axis=0)[-1]
    return _column_quotients(np.ascontiguousarray(values, float), False)


def column_means(values: Floats) -> Floats:
    """The mean of each column's cells that are not missing."""
    if arithmetic().sums_in_doubles:
        with np.errstate(invalid="ignore"):
            return long_sums(values) / (~np.isnan(values)).sum(axis=0)
    return _column_quotients(np.ascontiguousarray(values, float), True)


@kernel
def _column_quotients(values: Floats, by_count: bool) -> Floats:
    n_columns = values.shape[1]
    highs, lows, counts = np.zeros(n_columns), np.zeros(n_columns), np.zeros(n_columns)
    for row in range(len(values)):
        for j in range(n_columns):
            cell = values[row, j]
            highs[j], lows[j] = add_extended(highs[j], lows[j], cell if cell == cell else 0.0)
            counts[j] += 1.0 if cell == cell else 0.0
    for j in range(n_columns):
        high, low = divide_extended(highs[j], lows[j], counts[j] if by_count else 1.0, 0.0)
        highs[j] = high + low
    return highs


def root_mean_squares(values: Floats) -> Floats:
    """What ``scale`` divides each column by, once it is centred."""
    degrees = np.maximum(len(values) - np.isnan(values).sum(axis=0) - 1.0, 1.0)
    return np.sqrt(long_sums(np.square(values)) / degrees)


def centre_and_spread(values: Floats) -> tuple[Floats, Floats]:
    """What ``scale`` subtracts from each column, and what it then divides by."""
    centre = column_means(values)
    return centre, root_mean_squares(values - centre)


@kernel
def corrected_means(values: Floats) -> Floats:
    """R's ``mean`` of each column: a second pass adds the mean of what the first left over."""
    n, n_columns = values.shape
    means = np.empty(n_columns)
    for j in range(n_columns):
        high = low = left_high = left_low = 0.0
        for row in range(n):
            high, low = add_extended(high, low, values[row, j])
        high, low = divide_extended(high, low, float(n), 0.0)
        for row in range(n):
            gap_high, gap_low = add_extended(-high, -low, values[row, j])
            left_high, left_low = add_two_extended(left_high, left_low, gap_high, gap_low)
        left_high, left_low = divide_extended(left_high, left_low, float(n), 0.0)
        high, low = add_two_extended(high, low, left_high, left_low)
        means[j] = high + low
    return means


def covariance(values: Floats) -> Floats:
    """The covariance of the columns, with divisor n - 1."""
    values = np.ascontiguousarray(values, float)
    return _covariance(values, corrected_means(values))


@kernel
def _covariance(values: Floats, means: Floats) -> Floats:
    n, n_columns = values.shape
    highs, lows = np.zeros((n_columns, n_columns)), np.zeros((n_columns, n_columns))
    gap_high, gap_low = np.empty(n_columns), np.empty(n_columns)
    for row in range(n):
        for j in range(n_columns):
            gap_high[j], gap_low[j] = add_extended(values[row, j], 0.0, -means[j])
        for i in range(n_columns):
            own_high, own_low, line_high, line_low = gap_high[i], gap_low[i], highs[i], lows[i]
            for j in range(i + 1):
                high, low = multiply_extended(own_high, own_low, gap_high[j], gap_low[j])
                line_high[j], line_low[j] = add_two_extended(line_high[j], line_low[j], high, low)
    for i in range(n_columns):
        for j in range(i + 1):
            high, low = divide_extended(highs[i, j], lows[i, j], n - 1.0, 0.0)
            highs[i, j] = highs[j, i] = high + low
    return highs
