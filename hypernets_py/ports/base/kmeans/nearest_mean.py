"""The k-means of Lloyd (1957) and of MacQueen (1967), in which points follow the nearest mean."""

from ....runtime import simd
from ....runtime.checks import Floats
from ....runtime.kernels import hot_kernel, int64, kernel
from ....runtime.simd import WIDTH
from ....runtime.threads import checkpoint
from .hartigan_wong import CONVERGED, OUT_OF_ITERATIONS
from .screen import (
    Clusters,
    Points,
    assign,
    exact_nearest,
    nearest_centres,
    recentre,
    roughen,
    start_from,
)

_MOST_UNBROKEN_WORK = 300_000_000  # In points times centres times columns.


def nearest_mean(
    points: Points, clusters: Clusters, start: Floats, iter_max: int, one_by_one: bool
) -> tuple[int, int]:
    """Fit from the centres `start`. Returns R's iter and ifault.

    MacQueen moves the centres `one_by_one`, after each point, and Lloyd after each pass. For
    Lloyd alone, R counts the first assignment as an iteration.
    """
    start_from(points, clusters, start)
    assign(points, clusters)
    recentre(points, clusters)
    at_once = 1 + _MOST_UNBROKEN_WORK // (points.n * points.d * clusters.k)
    for first in range(1 if one_by_one else 2, iter_max + 1, at_once):
        checkpoint()
        if last := _iterate(
            points, clusters, first, min(first + at_once, iter_max + 1), one_by_one
        ):
            return last, CONVERGED
    return iter_max + 1, OUT_OF_ITERATIONS


@kernel
def _iterate(points: Points, clusters: Clusters, first: int, stop: int, one_by_one: bool) -> int:
    """The iteration in which no point moved, or 0."""
    for iteration in range(first, stop):
        if not (_macqueen_pass(points, clusters) if one_by_one else assign(points, clusters)):
            return iteration
        if not one_by_one:
            recentre(points, clusters)
    return 0


@hot_kernel
def _macqueen_pass(points: Points, clusters: Clusters) -> bool:
    i, changed = 0, False
    while i < points.n:
        first = i & -WIDTH
        target, certain = nearest_centres(points, clusters, first)
        settled = certain & (target == simd.load(clusters.own, first))
        lane = simd.first_lane((-1 << (i - first)) & ~settled)
        i = first + lane
        if lane == WIDTH or i >= points.n:
            continue
        to = int(simd.lane(target, lane))
        if not certain >> lane & 1:
            to = exact_nearest(points, clusters, i, clusters.centres, -1)
        if to != clusters.own[i]:
            _shift_centre(points, clusters, int(clusters.own[i]), i, int64(-1))
            _shift_centre(points, clusters, to, i, int64(1))
            clusters.own[i], changed = to, True
        i += 1
    return changed


@hot_kernel
def _shift_centre(points: Points, clusters: Clusters, cluster: int, i: int, change: int) -> None:
    clusters.sizes[cluster] += change
    divisor = simd.spread(change * float(clusters.sizes[cluster]))
    for column in range(0, points.d, WIDTH):
        centre = simd.load(clusters.centres, cluster * clusters.stride + column)
        pull = (simd.load(points.exact, i * points.d + column) - centre) / divisor
        simd.store(clusters.centres, cluster * clusters.stride + column, centre + pull)
    roughen(points, clusters, cluster)
