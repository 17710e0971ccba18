"""Find a cluster's nearest by estimates of Ward's distance, with bounds on their errors.

For sizes a and b, the estimate is 2ab / (a + b) times the squared distance between the centroids.
Single precision, which is twice as quick, first rules out nearly all of the clusters.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...runtime.checks import Floats
from ...runtime.kernels import hot_kernel, kernel
from .metrics import paired_columns, squared_distances

# Both are thousands of times the errors that are seen, and each merge's estimate is checked.
_RELATIVE_ERROR = 1e-8  # Of R's updates.
_CENTROID_ERROR = 1e-12  # As a share of the radius.
_SINGLE_ERROR = 2.0**-22  # Four times what one rounding to single precision can lose.
_INFINITE = int(np.float32(np.inf).view(np.int32))
_TILE = 256


class Centroids(NamedTuple):
    """A place for each cluster. A place that was emptied is infinitely far, in `coarse`."""

    rows: Floats
    sizes: Floats
    coarse: NDArray[np.float32]  # A column each, in units of the radius.
    inverse_sizes: NDArray[np.float32]
    radius: float  # No centroid is farther from the origin.


def centroids_of(rows: Floats, sizes: Floats, radius: float) -> Centroids:
    coarse = paired_columns(rows / radius).astype(np.float32)
    return Centroids(rows, sizes, coarse, (1 / sizes).astype(np.float32), radius)


@hot_kernel
def unite(centroids: Centroids, low: int, high: int) -> None:
    """Put the union of two clusters at the place `low`, and empty the place `high`."""
    rows, sizes = centroids.rows, centroids.sizes
    sizes[low] += sizes[high]
    for column in range(rows.shape[1]):
        rows[low, column] += sizes[high] / sizes[low] * (rows[high, column] - rows[low, column])
        centroids.coarse[column, low] = rows[low, column] / centroids.radius
    centroids.inverse_sizes[low], centroids.coarse[0, high] = 1 / sizes[low], np.inf


@hot_kernel
def widened(centroids: Centroids, own: int, estimate: float, times: float) -> float:
    """An `estimate` from the cluster at `own`, moved by so many `times` what it can be off."""
    root, reach = math.sqrt(estimate), math.sqrt(2 * centroids.sizes[own]) * centroids.radius
    return max(0.0, root + times * (root * _RELATIVE_ERROR + reach * _CENTROID_ERROR)) ** 2


@kernel
def rivals(
    centroids: Centroids, own: int, first: int, stop: int, limit: float
) -> tuple[list[int], float]:
    """The places from `first` to `stop` that may be nearest to `own`, and the least estimate.

    Those with an estimate above `limit` are left out.
    """
    rows, sizes = centroids.rows, centroids.sizes
    halves, leasts = (
        np.empty(stop - first, np.float32),
        np.empty(-((first - stop) // _TILE), np.int32),
    )
    bits = halves.view(np.int32)  # They sort as the numbers do, and their minimum vectorises.
    bound = _screen(centroids, own, first, halves, bits, leasts)
    places, least = [own][:0], np.inf
    estimates = [least][:0]
    for tile in range(leasts.size):
        if leasts[tile] > bound:
            continue
        for at in range(tile * _TILE, min(bits.size, (tile + 1) * _TILE)):
            if bits[at] <= bound:
                other, total = first + at, 0.0
                for column in range(rows.shape[1]):
                    total += (rows[own, column] - rows[other, column]) ** 2
                places.append(other)
                estimates.append(2 * total / (1 / sizes[own] + 1 / sizes[other]))
                least = min(least, estimates[-1])
    limit = min(limit, widened(centroids, own, least, 3.0))
    return [places[at] for at in range(len(places)) if estimates[at] <= limit], least


@hot_kernel
def _screen(
    centroids: Centroids,
    own: int,
    first: int,
    halves: NDArray[np.float32],
    bits: NDArray[np.int32],
    leasts: NDArray[np.int32],
) -> int:
    """Fill in half of each coarse estimate, and each tile's least. Return the most for a rival."""
    inverse, lowest = centroids.inverse_sizes[own], _INFINITE
    for tile in range(leasts.size):
        low = tile * _TILE
        values, inverses = halves[low : low + _TILE], centroids.inverse_sizes[first + low :]
        squared_distances(centroids.coarse, own, first + low, values)
        for j in range(values.size):
            values[j] /= inverse + inverses[j]
        ordered, least = bits[low : low + _TILE], np.int32(_INFINITE)
        for j in range(ordered.size):
            least = min(least, ordered[j])
        leasts[tile], lowest = least, min(lowest, int(least))
    if lowest == _INFINITE:
        return -1
    root = math.sqrt(np.int32(lowest).view(np.float32))
    error = root * (len(centroids.coarse) + 8) + 2 * math.sqrt(centroids.sizes[own])
    return int(np.float32((root + _SINGLE_ERROR * error) ** 2).view(np.int32))
