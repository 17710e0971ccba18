"""R's ``colMeans``, ``scale`` and ``cov``, to the last bit.

R adds in the platform's long double, row after row, and so do these. The last bit decides ties
between scaled distances, and the signs of a covariance's eigenvectors.
"""

import numpy as np
from numpy.typing import NDArray

from ...runtime.checks import Floats


def long_sums(values: NDArray[np.floating]) -> NDArray[np.longdouble]:
    """The sum of each column, not yet rounded to double."""
    # np.sum would add some layouts pairwise.
    return np.add.accumulate(values, axis=0, dtype=np.longdouble)[-1]


def column_means(values: Floats) -> Floats:
    """The mean of each column's cells that are not missing."""
    missing = np.isnan(values)
    if not missing.any():
        return (long_sums(values) / len(values)).astype(float)
    with np.errstate(invalid="ignore"):
        return (long_sums(np.where(missing, 0.0, values)) / (~missing).sum(axis=0)).astype(float)


def centre_and_spread(values: Floats) -> tuple[Floats, Floats]:
    """What ``scale`` subtracts from each column, and what it then divides by."""
    centre = column_means(values)
    squares = np.square(values - centre)
    missing = np.isnan(squares)
    degrees: int | Floats = max(len(values) - 1, 1)
    if missing.any():
        squares[missing] = 0.0
        degrees = np.maximum((~missing).sum(axis=0) - 1.0, 1.0)
    return centre, np.sqrt(long_sums(squares).astype(float) / degrees)


def covariance(values: Floats) -> Floats:
    """The covariance of the columns, with divisor n - 1."""
    n, n_columns = values.shape
    rough = long_sums(values) / n
    means = (rough + long_sums(values - rough) / n).astype(float)
    centred = values.astype(np.longdouble) - means
    result = np.empty((n_columns, n_columns))
    for column in range(n_columns):
        products = long_sums(centred[:, column:] * centred[:, column, None])
        result[column, column:] = result[column:, column] = products / (n - 1)
    return result
