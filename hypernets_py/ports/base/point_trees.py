"""The tree of the Euclidean distances between points, by the quickest way to R's result."""

import numpy as np

from ...runtime.arithmetic import X86_64, arithmetic
from ...runtime.checks import Floats, Ints
from ...runtime.memory import available_memory
from .agglomerate import agglomerate, as_r_tree
from .metrics import pair_distances
from .single_linkage import single_tree
from .ward import ward_tree

MATRIX_FREE = ("ward.D2", "single")

_MOST_ROWS_FOR_MATRIX = 1000  # These take some milliseconds.
_MOST_ROWS = 1_000_000  # These take about an hour. More are refused, as their matrix is.
_MOST_COLUMNS = 50  # With more, measuring a pair again costs more than keeping its distance.
_SMALLEST, _LARGEST = 1e-100, 1e100  # Between these, no square underflows and no sum overflows.


def suits_points(points: Floats) -> bool:
    """Whether a tree is better grown on `points` than on a matrix of their distances."""
    n, n_columns = points.shape
    if not _MOST_ROWS_FOR_MATRIX < n <= _MOST_ROWS or arithmetic() is not X86_64:
        return False
    if n_columns > _MOST_COLUMNS and 8 * n * n < available_memory():
        return False
    sizes = np.abs(points)
    return bool(((sizes < _LARGEST) & ((sizes > _SMALLEST) | (sizes == 0))).all())


def point_tree(points: Floats, method: str, n_jobs: int | None = None) -> tuple[Ints, Floats]:
    """R's ``merge`` and ``height`` for ``hclust(dist(points), method)``."""
    if method in MATRIX_FREE and suits_points(points):
        found = single_tree(points) if method == "single" else ward_tree(points, n_jobs)
        if found is not None:
            return as_r_tree(*found, method)
    distances = pair_distances(points, n_jobs=n_jobs)
    return agglomerate(distances, len(points), method, overwrite=True, n_jobs=n_jobs)
