"""Hartigan and Wong's k-means (algorithm AS 136) on the products of the points with each other.

With G the Gram matrix, S[c, i] the sum of G[j, i] over the m points j of cluster c, and T[c] the
sum of S[c, j], the squared distance of point i from the centre is G[i, i] - 2 S[c, i]/m + T[c]/m².
So a distance costs nothing, and a move one row of G, however many features there are. The sums
round differently from R's, so they carry a bound on their error, and a close call ends the fit.
"""

import math
from typing import NamedTuple

import numpy as np

from ...runtime.checks import Floats, Ints
from ...runtime.kernels import hot_kernel, int64, kernel
from ...runtime.memory import require_memory
from ...runtime.threads import thread_map
from ..base.close_calls import EPSILON
from ..base.kmeans.hartigan_wong import CONVERGED, OUT_OF_ITERATIONS

CLOSE_CALL = -1
_QUICK_PASSES = 50
_BLOCK = 256


class Gram(NamedTuple):
    """The products of centred points."""

    products: Floats
    n_features: int
    unit: float  # The size of one rounding error in a squared distance, ours or R's.


class _Fit(NamedTuple):
    gram: Gram
    items: Ints  # The row of `gram` for each point.
    lengths: Floats  # Each point's product with itself.
    own: Ints
    second: Ints  # Each point's best other cluster.
    sizes: Floats
    sums: Floats  # S
    totals: Floats  # T
    wear: Floats  # By cluster, how many units of error S and T can hold.
    margin: Floats  # One number: a comparison must be won by more than this.
    live_until: Ints  # A cluster is a candidate in the optimal-transfer stage before this step,
    fresh_until: Ints  # and in the quick-transfer stage before this one.


def gram_of(points: Floats, n_jobs: int | None = 1) -> Gram:
    """Multiply the rows of `points` with each other."""
    n, n_features = points.shape
    require_memory(8 * n * n, f"The products of {n:,} items", "Use a sample of the items.")
    products = np.empty((n, n))
    with np.errstate(all="ignore"):
        origin = points.mean(axis=0)
        centred, offset = points - origin, math.sqrt((origin * origin).sum())

    def fill(first: int) -> None:
        own = slice(first, first + _BLOCK)
        with np.errstate(all="ignore"):
            block = centred[own] @ centred[first:].T
        products[own, first:], products[first:, own] = block, block.T

    thread_map(fill, range(0, n, _BLOCK), n_jobs)
    # R does not centre the points, so its errors grow with their distance from zero.
    radius = math.sqrt(products.diagonal().max())
    unit = EPSILON * radius * (radius + offset) if 1e-100 < radius < 1e100 else math.inf
    return Gram(products, n_features, unit)


@kernel
def gram_kmeans(gram: Gram, items: Ints, starts: Ints, iter_max: int) -> tuple[Ints, int]:
    """Cluster `items`, from those at the places `starts`. Returns the labels and R's ``ifault``."""
    n, k = items.size, starts.size
    fit = _Fit(
        gram,
        items,
        np.empty(n),
        np.empty(n, np.int64),
        np.empty(n, np.int64),
        np.zeros(k),
        np.zeros((k, len(gram.products))),
        np.zeros(k),
        np.zeros((k, 2)),
        np.full(1, 8 * gram.unit * (gram.n_features + 8)),
        np.full(k, n + 1),
        np.zeros(k, np.int64),
    )
    if not _assign(fit, starts):
        return fit.own, CLOSE_CALL
    idle = int64(0)
    for _ in range(iter_max):
        idle = _optimal_transfer(fit, idle)
        if idle in (n, CLOSE_CALL):
            return fit.own, CONVERGED if idle == n else CLOSE_CALL
        last_move = _quick_transfer(fit)
        if last_move == CLOSE_CALL or k == 2:
            return fit.own, CLOSE_CALL if last_move == CLOSE_CALL else CONVERGED
        if last_move > 0:
            idle = 0
    return fit.own, OUT_OF_ITERATIONS


@hot_kernel
def _assign(fit: _Fit, starts: Ints) -> bool:
    """Give each point its nearest start. Says whether that was clear."""
    products = fit.gram.products
    for i, item in enumerate(fit.items):
        fit.lengths[i] = products[item, item]
    for i, item in enumerate(fit.items):
        best = second = 0
        least = next_least = third = math.inf
        for cluster, start in enumerate(starts):
            square = fit.lengths[start] - 2 * products[fit.items[start], item]
            if square < least:
                best, second, least, next_least, third = cluster, best, square, least, next_least
            elif square < next_least:
                second, next_least, third = cluster, square, next_least
            else:
                third = min(third, square)
        if not (next_least - least > fit.margin[0] and third - next_least > fit.margin[0]):
            return False
        fit.own[i], fit.second[i] = best, second
    for i in range(fit.items.size):
        _shift(fit, i, fit.own[i], 1.0)
    return True


@hot_kernel
def _shift(fit: _Fit, i: int, cluster: int, sign: float) -> None:
    """Add point `i` to a cluster's sums, or take it out."""
    sums, products = fit.sums[cluster], fit.gram.products[fit.items[i]]
    fit.totals[cluster] += 2 * sign * sums[fit.items[i]] + fit.lengths[i]
    for j in range(sums.size):
        sums[j] += sign * products[j]
    fit.sizes[cluster] += sign
    size, wear = fit.sizes[cluster], fit.wear[cluster]
    wear[0] += size + 1
    wear[1] += (size + 1) ** 2 + 2 * wear[0]
    units = fit.gram.n_features + 4 * wear[0] / size + wear[1] / (size * size)
    fit.margin[0] = max(fit.margin[0], 8 * fit.gram.unit * units)


@hot_kernel
def _move(fit: _Fit, i: int, to: int) -> None:
    _shift(fit, i, fit.own[i], -1.0)
    _shift(fit, i, to, 1.0)
    fit.own[i], fit.second[i] = to, fit.own[i]


@hot_kernel
def _cost(fit: _Fit, i: int, cluster: int, change: float) -> float:
    """What the sum of squares gains if point `i` joins a cluster (+1), or loses if it goes (-1)."""
    size, product = fit.sizes[cluster], fit.sums[cluster, np.uint64(fit.items[i])]
    scaled = (fit.lengths[i] * size - 2 * product) * size + fit.totals[cluster]
    return scaled / (size * (size + change))


@hot_kernel
def _optimal_transfer(fit: _Fit, idle: int) -> int:
    """One pass that tries every live cluster. `idle` counts the visits since the last move."""
    n, k = fit.items.size, fit.sizes.size
    for cluster in range(k):
        fit.fresh_until[cluster] = 0
    for i in range(n):
        idle += 1
        own, step = fit.own[i], i + 1
        if fit.sizes[own] > 1:
            best, least, next_least = own, math.inf, math.inf
            for other in range(k):
                is_live = step < fit.live_until[own] or step < fit.live_until[other]
                if other != own and (is_live or other == fit.second[i]):
                    cost = _cost(fit, i, other, 1.0)
                    best = other if cost < least else best
                    least, next_least = min(least, cost), min(next_least, max(least, cost))
            gain = _cost(fit, i, own, -1.0) - least
            if not (abs(gain) > fit.margin[0] and next_least - least > fit.margin[0]):
                return CLOSE_CALL
            fit.second[i] = best
            if gain > 0:
                _move(fit, i, best)
                fit.live_until[own] = fit.live_until[best] = n + step
                fit.fresh_until[own] = fit.fresh_until[best] = step
                idle = 0
        if idle == n:
            return idle
    for cluster in range(k):
        fit.live_until[cluster] -= n
    return idle


@hot_kernel
def _quick_transfer(fit: _Fit) -> int:
    """Try each point's second cluster until n visits pass without a move. Returns the last's step.

    A stage that reaches R's limit is as rare as a close call, and is handed on as one.
    """
    n, last_move, i = fit.items.size, 0, 0
    for step in range(1, _QUICK_PASSES * n):
        own, other = fit.own[i], fit.second[i]
        if fit.sizes[own] > 1 and (step < fit.fresh_until[own] or step < fit.fresh_until[other]):
            gain = _cost(fit, i, own, -1.0) - _cost(fit, i, other, 1.0)
            if not abs(gain) > fit.margin[0]:
                return CLOSE_CALL
            if gain > 0:
                _move(fit, i, other)
                fit.live_until[own] = fit.live_until[other] = n + 1
                fit.fresh_until[own] = fit.fresh_until[other] = step + n
                last_move = step
        if step == last_move + n:
            return last_move
        i = i + 1 if i + 1 < n else 0
    return CLOSE_CALL
