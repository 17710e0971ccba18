"""Judge a partition by its sums of squares: its variance ratio, and the test for one cluster."""

import math

import numpy as np

from ...runtime.checks import Floats, Ints
from ..base.dist import Dist
from ..base.metrics import take_rows


def total_and_within(data: Floats | Dist, labels: Ints) -> tuple[float, float]:
    """The sums of squares around the overall mean, and around the means of the clusters."""
    if isinstance(data, Dist):
        groups = (np.flatnonzero(labels == label) for label in np.unique(labels))
        within = (squares_of(take_rows(data.values, data.Size, rows), len(rows)) for rows in groups)
        return squares_of(data.values, data.Size), sum(within)
    # A column that scaling found constant is missing, and adds nothing.
    centred = np.nan_to_num(data - data.mean(axis=0))
    sizes = np.maximum(np.bincount(labels), 1)
    means = np.column_stack([np.bincount(labels, column) / sizes for column in centred.T])
    return float(np.square(centred).sum()), float(np.square(centred - means[labels]).sum())


def squares_of(distances: Floats, n: int) -> float:
    """The sum of squares of `n` points around their mean, from their condensed distances."""
    return float(np.einsum("i,i", distances, distances)) / n  # BLAS would depend on its threads.


def calinski_harabasz(total: float, within: float, n: int, k: int) -> float:
    """((total - within) / (k - 1)) / (within / (n - k)). NaN for one cluster."""
    if k == 1:
        return math.nan
    return ((total - within) / within if within else math.inf) * (n - k) / (k - 1)


def duda_hart(total: float, within_two: float, n: int, p: int) -> float:
    """The p-value of Duda and Hart's test: that two clusters leave the variance of chance."""
    spread = math.sqrt(2 * (1 - 8 / (math.pi**2 * p)) / (n * p))
    ratio = within_two / total if total else 1.0
    return math.erfc((1 - 2 / (math.pi * p) - ratio) / spread / math.sqrt(2)) / 2
