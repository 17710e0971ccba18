"""The single-precision screen that makes k-means fast without changing a decision.

Eight points are compared with every centre at once, in single precision, with a bound on the
error. A comparison that is clear by more than that bound would come out the same in R's
arithmetic. Only the close calls are then made in R's arithmetic, operation for operation.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....runtime import simd
from ....runtime.checks import Floats, Ints
from ....runtime.kernels import hot_kernel, kernel, uint32, uint64
from ....runtime.simd import WIDTH, Lanes

Singles = NDArray[np.float32]
Ranking = tuple[Lanes, Lanes, Lanes, Lanes]


class Points(NamedTuple):
    """The data, exact and rough. Rough values are centred and scaled to lie in the unit ball."""

    n: int
    d: int
    exact: Floats  # Row after row, with room to read whole lanes past the end.
    rough: Singles  # Blocks of eight points; within a block, column after column.
    origin: Floats
    scale: float
    error: float  # How far a gap between two rough distances can be from the true one.
    spread: float  # The rough total sum of squares.
    settled: float  # A point whose cost of staying is no more than this never moves.


class Clusters(NamedTuple):
    """A fit in progress. Rows of centres are padded to whole lanes."""

    k: int
    stride: int
    centres: Floats
    rough: Singles  # Column after column, each padded to whole lanes like `leave` and `join`.
    sizes: Ints
    leave: Singles  # What a squared distance is multiplied by for a point's own cluster,
    join: Singles  # and for any other.
    labels: Singles  # 0, 1, 2, ... Labels are floats so that they fit in lanes.
    own: Singles  # Each point's cluster.


def prepare(x: Floats, resolution: float = 0.0) -> Points:
    """Lay out the rows of `x`. One layout serves every k and start."""
    n, d = x.shape
    exact = np.zeros(n * d + WIDTH)
    exact[: n * d] = x.ravel()
    rough, origin = np.zeros(simd.padded(n) * d, np.float32), np.zeros(d)
    return Points(n, d, exact, rough, origin, *_fill_rough(x, rough, origin), resolution**2)


@kernel
def _fill_rough(x: Floats, rough: Singles, origin: Floats) -> tuple[float, float, float]:
    n, d = x.shape
    for i in range(n):
        for j in range(d):
            origin[j] += x[i, j]
    offset = radius = spread = 0.0
    for j in range(d):
        origin[j] /= n
        offset += origin[j] * origin[j]
    for i in range(n):
        square = 0.0
        for j in range(d):
            square += (x[i, j] - origin[j]) * (x[i, j] - origin[j])
        radius = square if square > radius else radius
        spread += square
    # Near overflow, or far from zero for its spread, R's own rounding decides: screen nothing.
    if not (1e-200 < radius < 1e200 and offset < 1e10 * radius):
        return 0.0, math.inf, 0.0
    scale = 1 / math.sqrt(radius)
    for i in range(n):
        for j in range(d):
            rough[(i // WIDTH * d + j) * WIDTH + i % WIDTH] = (x[i, j] - origin[j]) * scale
    return scale, (d + 16) * 2.0**-22, spread / radius


def new_clusters(points: Points, k: int) -> Clusters:
    """Work space for one thread."""
    stride = simd.padded(points.d)
    return Clusters(
        k,
        stride,
        centres=np.zeros(k * stride),
        rough=np.zeros(points.d * simd.padded(k), np.float32),
        sizes=np.zeros(k, np.int64),
        leave=np.full(simd.padded(k), np.nan, np.float32),
        join=np.full(simd.padded(k), np.nan, np.float32),
        labels=np.arange(simd.padded(k), dtype=np.float32),
        own=np.zeros(simd.padded(points.n), np.float32),
    )


@hot_kernel
def roughen(points: Points, clusters: Clusters, cluster: int) -> None:
    """Bring a centre's rough copy up to date."""
    row, column = uint64(cluster * clusters.stride), uint64(clusters.join.size)
    for j in range(uint64(points.d)):
        offset = clusters.centres[row + j] - points.origin[j]
        clusters.rough[j * column + uint64(cluster)] = offset * points.scale


@hot_kernel
def _add_square(squares: Lanes, a: Lanes, b: Lanes) -> Lanes:
    return simd.multiply_add(a - b, a - b, squares)


@hot_kernel
def screen(points: Points, clusters: Clusters, first: int, own: Lanes) -> Ranking:
    """Root costs for a block: of staying, of the best move and of the next best; and the best."""
    zero, never = simd.spread(np.float32(0)), simd.spread(np.float32(np.inf))
    ranking = never, never, never, zero
    for cluster in range(0, clusters.k, 4):  # Four sums at once keep the processor busy.
        a = b = c = d = zero
        for j in range(points.d):
            x = simd.load(points.rough, first * points.d + WIDTH * j)
            at = j * clusters.join.size + cluster
            a = _add_square(a, x, simd.load_one(clusters.rough, at))
            b = _add_square(b, x, simd.load_one(clusters.rough, at + 1))
            c = _add_square(c, x, simd.load_one(clusters.rough, at + 2))
            d = _add_square(d, x, simd.load_one(clusters.rough, at + 3))
        ranking = _rank(clusters, own, cluster, a, ranking)
        ranking = _rank(clusters, own, cluster + 1, b, ranking)
        if cluster + 2 < clusters.k:
            ranking = _rank(clusters, own, cluster + 2, c, ranking)
            ranking = _rank(clusters, own, cluster + 3, d, ranking)
    stay, best, next_best, target = ranking
    return simd.root(stay), simd.root(best), simd.root(next_best), target


@hot_kernel
def _rank(clusters: Clusters, own: Lanes, cluster: int, squares: Lanes, so_far: Ranking) -> Ranking:
    """Enter one more cluster. A NaN cost, as in the padding, changes nothing."""
    stay, best, next_best, target = so_far
    label = simd.load_one(clusters.labels, cluster)
    cost = squares * simd.load_one(clusters.join, cluster)
    cost = simd.where(own == label, simd.spread(np.float32(np.nan)), cost)
    return (
        simd.where(own == label, squares * simd.load_one(clusters.leave, cluster), stay),
        simd.smaller(cost, best),
        simd.smaller(simd.larger(best, cost), next_best),
        simd.where(cost < best, label, target),
    )


@hot_kernel
def screen_pairs(
    points: Points, clusters: Clusters, first: int, own: Lanes, other: Lanes
) -> tuple[Lanes, Lanes]:
    """Root costs for a block: of staying, and of moving to the `other` clusters."""
    stay = go = zero = simd.spread(np.float32(0))
    for cluster in range(0, clusters.k, WIDTH):
        here = there = zero
        for j in range(points.d):
            x = simd.load(points.rough, first * points.d + WIDTH * j)
            centres = simd.load(clusters.rough, j * clusters.join.size + cluster)
            here = _add_square(here, x, simd.pick(centres, own))
            there = _add_square(there, x, simd.pick(centres, other))
        label = simd.load_one(clusters.labels, cluster)
        here = here * simd.pick(simd.load(clusters.leave, cluster), own)
        there = there * simd.pick(simd.load(clusters.join, cluster), other)
        stay, go = simd.where(own < label, stay, here), simd.where(other < label, go, there)
    return simd.root(stay), simd.root(go)


@hot_kernel
def lead(points: Points, low: Lanes, high: Lanes) -> Lanes:
    """The least by which the true `high` exceeds the true `low`."""
    error = simd.spread(np.float32(points.error))
    return high * (simd.spread(np.float32(1)) - error) - low - error


@hot_kernel
def clearly_below(points: Points, low: Lanes, high: Lanes) -> int:
    """The lanes in which R, too, would find `low` below `high`."""
    return lead(points, low, high) > simd.spread(np.float32(0))


@hot_kernel
def exact_square(points: Points, i: int, centres: Floats, at: int) -> float:
    """R's squared distance from point `i` to the centre stored from `at`: column by column."""
    square = 0.0
    for j in range(points.d):
        gap = points.exact[i * points.d + j] - centres[at + j]
        square += gap * gap
    return square


@hot_kernel
def exact_nearest(points: Points, clusters: Clusters, i: int, centres: Floats, but: int) -> int:
    """The first of the nearest centres, other than `but`."""
    nearest, least = int(but == 0), math.inf
    for cluster in range(clusters.k):
        square = exact_square(points, i, centres, cluster * clusters.stride)
        if square < least and cluster != but:
            nearest, least = cluster, square
    return nearest


@hot_kernel
def nearest_centres(points: Points, clusters: Clusters, first: int) -> tuple[Lanes, int]:
    """The nearest centre of each point of a block, and the lanes where that is certain."""
    _, best, next_best, target = screen(points, clusters, first, simd.spread(np.float32(-1)))
    return target, clearly_below(points, best, next_best)


@kernel
def start_from(points: Points, clusters: Clusters, centres: Floats) -> None:
    """Begin a fit at the given centres, laid out as ``clusters.centres`` is."""
    for cluster in range(clusters.k):
        clusters.leave[cluster] = clusters.join[cluster] = 1
        for at in range(cluster * clusters.stride, (cluster + 1) * clusters.stride, WIDTH):
            simd.store(clusters.centres, at, simd.load(centres, at))
        roughen(points, clusters, cluster)


@kernel
def assign(points: Points, clusters: Clusters) -> bool:
    """Give each point to its nearest centre. Says whether any point changed cluster."""
    changed = 0
    for first in range(0, points.n, WIDTH):
        before = simd.load(clusters.own, first)
        target, certain = nearest_centres(points, clusters, first)
        simd.store(clusters.own, first, target)
        if certain != simd.ALL_LANES or first + WIDTH > points.n:
            for i in range(first, first + WIDTH):
                if i >= points.n:
                    clusters.own[i] = 0
                elif not (certain >> (i - first)) & 1:
                    clusters.own[i] = exact_nearest(points, clusters, i, clusters.centres, -1)
        changed |= (simd.load(clusters.own, first) == before) ^ simd.ALL_LANES
    return changed != 0


@kernel
def recentre(points: Points, clusters: Clusters) -> None:
    """Count the clusters and move each centre to its mean, adding in row order."""
    for at in range(clusters.centres.size):
        clusters.centres[at] = 0.0
    for cluster in range(clusters.k):
        clusters.sizes[cluster] = 0
    for column in range(0, points.d, WIDTH):
        for i in range(points.n):
            cluster = uint32(clusters.own[i])
            clusters.sizes[cluster] += column == 0
            at = cluster * clusters.stride + column
            row = simd.load(points.exact, i * points.d + column)
            simd.store(clusters.centres, at, simd.load(clusters.centres, at) + row)
    for cluster in range(clusters.k):
        size = simd.spread(float(clusters.sizes[cluster]))
        for at in range(cluster * clusters.stride, (cluster + 1) * clusters.stride, WIDTH):
            simd.store(clusters.centres, at, simd.load(clusters.centres, at) / size)
        roughen(points, clusters, cluster)
