"""Hartigan and Wong's k-means (1979, algorithm AS 136), making the decisions that R makes.

Each stage screens a block of points (see `screen`), passes over those that clearly stay and deals
with the others in order. A move shifts two centres, so it adds to a bound on how far any margin
has drifted; a point whose margin is within the drift has its block screened again. The
quick-transfer stage skips a whole block until the drift reaches its narrowest margin.
"""

import math
from typing import NamedTuple

import numpy as np

from ....runtime import simd
from ....runtime.checks import Floats, Ints
from ....runtime.kernels import hot_kernel, int64, kernel, uint32, uint64
from ....runtime.simd import ALL_LANES, WIDTH, Lanes
from .screen import (
    Clusters,
    Points,
    Singles,
    assign,
    exact_nearest,
    exact_square,
    lead,
    recentre,
    roughen,
    screen,
    screen_pairs,
    start_from,
)

# R's `ifault`.
CONVERGED, EMPTY_CLUSTER, OUT_OF_ITERATIONS, OUT_OF_QUICK_TRANSFERS = 0, 1, 2, 4
_QUICK_PASSES = 50
_UNKNOWN = -1


class Transfers(NamedTuple):
    """What the two stages remember. Steps count visits to points, from 1 in each stage."""

    second: Singles  # Each point's best other cluster.
    live_until: Ints  # A cluster is a candidate in the optimal-transfer stage before this step,
    fresh_until: Ints  # and in the quick-transfer stage before this one.
    drift: Floats  # One number: a bound on how far any margin has changed since the start.
    safe_until: Floats  # No point of a block can move before the drift reaches this.


def new_transfers(points: Points, k: int) -> Transfers:
    """Work space for one thread."""
    size = simd.padded(points.n)
    return Transfers(
        second=np.zeros(size, np.float32),
        live_until=np.zeros(k, np.int64),
        fresh_until=np.zeros(k, np.int64),
        drift=np.zeros(1),
        safe_until=np.zeros(size // WIDTH),
    )


@hot_kernel
def _weigh(clusters: Clusters, cluster: int) -> None:
    size = np.float32(clusters.sizes[cluster])
    # A point alone in its cluster may not leave. NaN makes it a close call in every screen.
    clusters.leave[cluster] = size / (size - np.float32(1)) if size > 1 else np.float32(np.nan)
    clusters.join[cluster] = size / (size + np.float32(1))


@hot_kernel
def _move(
    points: Points, clusters: Clusters, state: Transfers, i: int, source: int, to: int, stay: float
) -> np.float32:
    """Move point `i`, whose rough root cost of staying is `stay`. Returns the drift it causes."""
    p, q = float(clusters.sizes[source]), float(clusters.sizes[to])
    for column in range(0, points.d, WIDTH):
        row = simd.load(points.exact, i * points.d + column)
        at = source * clusters.stride + column
        losing = simd.load(clusters.centres, at) * simd.spread(p) - row
        simd.store(clusters.centres, at, losing / simd.spread(p - 1))
        at = to * clusters.stride + column
        gaining = simd.load(clusters.centres, at) * simd.spread(q) + row
        simd.store(clusters.centres, at, gaining / simd.spread(q + 1))
    roughen(points, clusters, source)
    roughen(points, clusters, to)
    clusters.sizes[source] -= 1
    clusters.sizes[to] += 1
    _weigh(clusters, source)
    _weigh(clusters, to)
    clusters.own[uint64(i)], state.second[uint64(i)] = to, source

    # The centres shift by at most stay/(p - 1) and stay/q. With m the smaller divisor, a root
    # weight is at most 1 + 1/m and changes by at most 1/m², on distances of at most 2. The
    # constant covers R's rounding of the centres. No margin reaches 4.
    step = 1 / (p - 1 if p - 1 < q else q)
    shift = (stay + 2 * points.error) * (1 / (p - 1) + 1 / q)
    drift = np.float32(shift * (1.001 + step) + 4 * step * step + 1e-9 if step < 1 else 4.0)
    state.drift[0] += drift
    return drift


@hot_kernel
def _note_margins(state: Transfers, first: int, margins: Lanes) -> None:
    settled = (margins > simd.spread(np.float32(0))) == ALL_LANES
    safe_until = state.drift[0] + simd.lowest(margins) if settled else -math.inf
    state.safe_until[uint64(first // WIDTH)] = safe_until


@hot_kernel
def _lanes_between(first: int, start: int, stop: int) -> int:
    """The lanes of the block at `first` that hold points from `start` up to `stop`."""
    return (-1 << (start - first)) & (
        ALL_LANES if stop - first >= WIDTH else ~(-1 << (stop - first))
    )


@hot_kernel
def _exact_stay(points: Points, clusters: Clusters, i: int) -> float:
    own = int(clusters.own[i])
    size = clusters.sizes[own]
    return exact_square(points, i, clusters.centres, own * clusters.stride) * (size / (size - 1))


@hot_kernel
def _join_weight(clusters: Clusters, cluster: int) -> float:
    return clusters.sizes[cluster] / (clusters.sizes[cluster] + 1)


@hot_kernel
def _close_optimal_call(
    points: Points, clusters: Clusters, state: Transfers, i: int, start: Floats
) -> bool:
    """Update the best other cluster of point `i` in R's arithmetic. Says whether it should move."""
    own = int(clusters.own[i])
    if state.second[i] == _UNKNOWN:  # Only close calls depend on it, so it is found this late.
        state.second[i] = exact_nearest(points, clusters, i, start, own)
    if clusters.sizes[own] == 1:
        return False
    best = before = int(state.second[i])
    cost = exact_square(points, i, clusters.centres, best * clusters.stride)
    cost *= _join_weight(clusters, best)
    for other in range(clusters.k):
        live = i + 1 < state.live_until[own] or i + 1 < state.live_until[other]
        if live and other != own and other != before:
            square = exact_square(points, i, clusters.centres, other * clusters.stride)
            if square < cost / _join_weight(clusters, other):
                best, cost = other, square * _join_weight(clusters, other)
    state.second[i] = best
    stay = _exact_stay(points, clusters, i)
    return cost < stay and stay > points.settled


@kernel
def _optimal_transfer(
    points: Points, clusters: Clusters, state: Transfers, start: Floats, idle: int
) -> int:
    """One pass that tries every live cluster. `idle` counts the visits since the last move."""
    n = all_live_until = points.n
    for cluster in range(clusters.k):
        state.fresh_until[cluster] = 0
        if state.live_until[cluster] <= all_live_until:
            all_live_until = state.live_until[cluster] - 1
    i, stop, last_move = 0, n - idle, -idle
    while i < stop:
        first = i & -WIDTH
        own, second = simd.load(clusters.own, first), simd.load(state.second, first)
        stay, best, next_best, target = screen(points, clusters, first, own)
        keep, leave = lead(points, stay, best), lead(points, best, stay)
        choice, drift = lead(points, best, next_best), np.float32(0)
        _note_margins(state, first, keep)
        # A cheaper cluster that is not live must be passed over, as R passes over it.
        allowed = ALL_LANES if first + WIDTH <= all_live_until else target == second
        while True:
            clear, pending = choice > simd.spread(drift), _lanes_between(first, i, stop)
            staying = clear & (keep > simd.spread(drift))
            second = simd.load(state.second, first)
            if not pending & ~(staying & allowed):
                simd.store(state.second, first, simd.where(pending, target, second))
                i = first + WIDTH
                break
            lane = simd.first_lane(pending & ~(staying & allowed))
            simd.store(state.second, first, simd.where(pending & ~(-1 << lane), target, second))
            i = first + lane
            source, to = uint32(simd.lane(own, lane)), uint32(simd.lane(target, lane))
            leaving = (clear & (leave > simd.spread(drift))) >> lane & 1
            live = i + 1 < state.live_until[source] or i + 1 < state.live_until[to]
            if live and (leaving or staying >> lane & 1):
                state.second[uint64(i)] = to
            elif drift > 0:
                break
            else:
                leaving = _close_optimal_call(points, clusters, state, i, start)
                to = uint32(state.second[i])
            if leaving:
                drift += _move(
                    points, clusters, state, i, source, to, simd.lane(stay, lane) + drift
                )
                state.live_until[source] = state.live_until[to] = n + i + 1
                state.fresh_until[source] = state.fresh_until[to] = last_move = i + 1
                stop = n
            i += 1
    for cluster in range(clusters.k):
        state.live_until[cluster] -= n
    return stop - last_move


@hot_kernel
def _close_quick_call(points: Points, clusters: Clusters, i: int, to: int) -> bool:
    """Whether point `i` should move to cluster `to`, in R's arithmetic."""
    if clusters.sizes[int(clusters.own[i])] == 1:
        return False
    square = exact_square(points, i, clusters.centres, to * clusters.stride)
    stay = _exact_stay(points, clusters, i)
    return square < stay / _join_weight(clusters, to) and stay > points.settled


@kernel
def _quick_transfer(points: Points, clusters: Clusters, state: Transfers) -> int:
    """Try each point's second cluster until n visits pass without a move.

    Returns the step of the last move: 0 if there was none, or -1 if the stage gave up.
    """
    n, last_move = points.n, 0
    for done in range(0, _QUICK_PASSES * n, n):
        i, stop = 0, n - 1 if done == (_QUICK_PASSES - 1) * n else n
        while i < stop and done + i < last_move + n:
            first = i & -WIDTH
            if state.drift[0] < state.safe_until[uint64(first // WIDTH)]:
                i = first + WIDTH
                continue
            own, second = simd.load(clusters.own, first), simd.load(state.second, first)
            stay, go = screen_pairs(points, clusters, first, own, second)
            keep, leave, drift = lead(points, stay, go), lead(points, go, stay), np.float32(0)
            _note_margins(state, first, keep)
            while True:
                doubtful = _lanes_between(first, i, stop) & ~(keep > simd.spread(drift))
                if not doubtful:
                    i = first + WIDTH
                    break
                lane = simd.first_lane(doubtful)
                i = first + lane
                source, to = uint32(simd.lane(own, lane)), uint32(simd.lane(second, lane))
                step = done + i + 1
                leaving = step < state.fresh_until[source] or step < state.fresh_until[to]
                if leaving and not simd.lane(leave, lane) > drift:
                    if drift > 0:
                        break
                    leaving = _close_quick_call(points, clusters, i, to)
                if leaving:
                    drift += _move(
                        points, clusters, state, i, source, to, simd.lane(stay, lane) + drift
                    )
                    state.live_until[source] = state.live_until[to] = n + 1
                    state.fresh_until[source] = state.fresh_until[to] = step + n
                    last_move = step
                i += 1
        if last_move + n <= done + stop:
            return last_move
    return -1


@hot_kernel
def hartigan_wong(
    points: Points, clusters: Clusters, start: Floats, iter_max: int, state: Transfers
) -> tuple[int, int]:
    """Fit from the centres `start`, leaving the labels in `clusters`. Returns R's iter, ifault."""
    start_from(points, clusters, start)
    assign(points, clusters)
    recentre(points, clusters)
    for cluster in range(clusters.k):
        if clusters.sizes[cluster] == 0:
            return 0, EMPTY_CLUSTER
        _weigh(clusters, cluster)
        state.live_until[cluster] = points.n + 1
    for i in range(points.n):
        state.second[i] = _UNKNOWN
    state.drift[0] = 0.0
    idle = int64(0)
    for iteration in range(1, iter_max + 1):
        idle = _optimal_transfer(points, clusters, state, start, idle)
        if idle == points.n:
            return iteration, CONVERGED
        last_move = _quick_transfer(points, clusters, state)
        if last_move < 0:
            return iteration, OUT_OF_QUICK_TRANSFERS
        if clusters.k == 2:
            return iteration, CONVERGED
        if last_move > 0:
            idle = 0
    return iter_max + 1, OUT_OF_ITERATIONS
