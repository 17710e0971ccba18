"""Trees from distances that are a little off, with a proof that exact ones give the same clusters.

Matrix products give correlations many times faster than R's arithmetic, but their last bits depend
on the library and its threads. So they come with a bound on their error, and a result stands only
if every choice was won by more than that. The caller redoes the others with R's own numbers.
"""

import math

import numpy as np

from ...runtime.checks import Floats, Ints
from ...runtime.kernels import hot_kernel, kernel
from .agglomerate import NotFinite, agglomerate

EPSILON = float(np.finfo(float).eps)
_UNDERFLOW = 1e-280  # A sum of squares as small as this may have lost digits.


@hot_kernel
def rough_correlation(
    count: float, product: float, a: tuple[float, float, float], b: tuple[float, float, float]
) -> tuple[float, float]:
    """A correlation from plain sums, and by what factor it magnifies their relative error.

    For either column, `a` and `b` hold the sum, the sum of squares, and the `error_scale`. The
    factor is infinite where a column may be constant, which only an exact test can tell.
    """
    spread_a, spread_b = a[1] - a[0] * a[0] / count, b[1] - b[0] * b[0] / count
    r = (product - a[0] * b[0] / count) / (math.sqrt(spread_a) * math.sqrt(spread_b))
    factor = (a[2] + _UNDERFLOW) / spread_a + (b[2] + _UNDERFLOW) / spread_b
    is_sound = (spread_a > 0) & (spread_b > 0) & (abs(r) < 2) & (factor < math.inf)
    return min(max(r, -1.0), 1.0), factor if is_sound else math.inf


@hot_kernel
def error_scale(squares: float, centre: float) -> float:
    """The size of what is rounded in a column: its `squares` about `centre`, and R's own mean."""
    return squares + EPSILON * centre * centre


@hot_kernel
def sum_error(n_terms: float, factor: float) -> float:
    """How far a correlation can be off, whatever the order in which its terms were added."""
    error = (n_terms + 32) * EPSILON * factor
    return error if error < 1e-3 else math.inf  # The bound is only of the first order.


def clear_merges(
    distances: Floats, n: int, method: str, error: float, most_clusters: int = 1
) -> Ints | None:
    """R's ``merge`` for `distances`, which are overwritten, or None if `error` could change it.

    What is certain is the set of rows under each merge, and the cuts into up to `most_clusters`.
    Lower merges may come in another order.
    """
    if not error < math.inf:
        return None
    top, rivals = distances.max(), np.full(n - 1, np.inf)
    error += 2 * math.sqrt(n) * EPSILON * top  # The merges round too.
    try:
        merge, height = agglomerate(distances, n, method, overwrite=True, n_jobs=1, rivals=rivals)
    except NotFinite:
        return None
    if method == "ward.D2":
        height, error = height * height, error * (2 * top + error)
    # Single linkage names no rivals, and needs none if no two heights are close. The methods whose
    # heights can fall name them all.
    n_ordered = (
        n if method == "single" else 0 if method in ("median", "centroid") else most_clusters
    )
    is_clear = _is_clear(merge, height, rivals, 4 * error, method.startswith("ward"), n_ordered)
    return merge if is_clear else None


@kernel
def _is_clear(
    merge: Ints, height: Floats, rivals: Floats, margin: float, is_ward: bool, n_ordered: int
) -> bool:
    n, sizes = len(merge) + 1, np.zeros(len(merge))
    for step in range(n - 1):
        for child in merge[step]:
            sizes[step] += 1 if child < 0 else sizes[child - 1]
        # Ward's distances grow with the clusters, and so do their errors.
        if not rivals[step] - height[step] > margin * (2 * sizes[step] if is_ward else 1):
            return False
        is_ordered = step > max(0, n - 1 - n_ordered)
        if is_ordered and not height[step] - height[step - 1] > margin * (n if is_ward else 1):
            return False
    return True
