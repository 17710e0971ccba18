"""Hartigan and Wong's k-means (1979, algorithm AS 136), making the decisions that R makes.

Each stage screens a block of points (see `screen`), passes over those that clearly stay, deals
with the first that may not, and screens the block again from the next point. The quick-transfer
stage also skips a whole block while the centres cannot have drifted by its narrowest margin.
"""

import math
from typing import NamedTuple

import numpy as np

from ...checks import Floats, Ints
from ...runtime import lanes
from ...runtime.kernels import hot_kernel, kernel
from ...runtime.lanes import ALL_LANES, WIDTH, Lanes
from .screen import (
    Clusters,
    Points,
    Singles,
    assign,
    clearly_below,
    exact_nearest,
    exact_square,
    lead,
    recentre,
    rough_squares,
    screen,
    set_centre,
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
    size = lanes.padded(points.n)
    steps = np.zeros((2, k), np.int64)
    return Transfers(np.zeros(size, np.float32), *steps, np.zeros(1), np.zeros(size // WIDTH))


@hot_kernel
def _weigh(clusters: Clusters, cluster: int) -> None:
    size = np.float32(clusters.sizes[cluster])
    # A point alone in its cluster may not leave. NaN makes it a close call in every screen.
    clusters.leave[cluster] = size / (size - np.float32(1)) if size > 1 else np.float32(np.nan)
    clusters.join[cluster] = size / (size + np.float32(1))


@hot_kernel
def _move(
    points: Points, clusters: Clusters, state: Transfers, i: int, to: int, stay: float
) -> None:
    """Move point `i`, whose rough root cost of staying is `stay`."""
    source = int(clusters.own[i])
    p, q = float(clusters.sizes[source]), float(clusters.sizes[to])
    for column in range(0, points.d, WIDTH):
        row = lanes.load(points.exact, i * points.d + column)
        losing = lanes.load(clusters.centres, source * clusters.stride + column) * lanes.spread(p)
        gaining = lanes.load(clusters.centres, to * clusters.stride + column) * lanes.spread(q)
        set_centre(points, clusters, source, column, (losing - row) / lanes.spread(p - 1))
        set_centre(points, clusters, to, column, (gaining + row) / lanes.spread(q + 1))
    clusters.sizes[source] -= 1
    clusters.sizes[to] += 1
    _weigh(clusters, source)
    _weigh(clusters, to)
    clusters.own[i], state.second[i] = to, source

    # The centres shift by at most stay/(p - 1) and stay/q. With m the smaller divisor, a root
    # weight is at most 1 + 1/m and changes by at most 1/m², on distances of at most 2. The
    # constant covers R's rounding of the centres. No margin reaches 4.
    step = 1 / (p - 1 if p - 1 < q else q)
    shift = (stay + 2 * points.error) * (1 / (p - 1) + 1 / q)
    state.drift[0] += shift * (1 + step) + 4 * step * step + 1e-9 if step < 1 else 4.0


@hot_kernel
def _note_margins(state: Transfers, first: int, margins: Lanes) -> None:
    settled = (margins > lanes.spread(np.float32(0))) == ALL_LANES
    safe_until = state.drift[0] + lanes.lowest(margins) if settled else -math.inf
    state.safe_until[np.uint64(first // WIDTH)] = safe_until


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
    return cost < _exact_stay(points, clusters, i)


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
        own, second = lanes.load(clusters.own, first), lanes.load(state.second, first)
        stay, best, next_best, target = screen(points, clusters, first, own)
        _note_margins(state, first, lead(points, stay, best))
        clear = clearly_below(points, best, next_best)
        staying = clear & clearly_below(points, stay, best)
        # A cheaper cluster that is not live must be passed over, as R passes over it.
        settled = staying if first + WIDTH <= all_live_until else staying & (target == second)
        pending = _lanes_between(first, i, stop)
        lane = lanes.first_lane(pending & ~settled)
        lanes.store(state.second, first, lanes.where(pending & ~(-1 << lane), target, second))
        if lane == WIDTH:
            i = first + WIDTH
            continue
        i = first + lane
        source, to = int(clusters.own[i]), int(lanes.lane(target, lane))
        leaving = (clear & clearly_below(points, best, stay)) >> lane & 1
        live = i + 1 < state.live_until[source] or i + 1 < state.live_until[to]
        if live and (leaving or staying >> lane & 1):
            state.second[i] = to
        else:
            leaving = _close_optimal_call(points, clusters, state, i, start)
            to = int(state.second[i])
        i += 1
        if leaving:
            _move(points, clusters, state, i - 1, to, lanes.lane(stay, lane))
            state.live_until[source] = state.live_until[to] = n + i
            state.fresh_until[source] = state.fresh_until[to] = i
            stop, last_move = n, i
    for cluster in range(clusters.k):
        state.live_until[cluster] -= n
    return stop - last_move


@hot_kernel
def _screen_pairs(
    points: Points, clusters: Clusters, state: Transfers, first: int
) -> tuple[Lanes, Lanes]:
    """Root costs for a block: of staying, and of moving to the second cluster."""
    own, second = lanes.load(clusters.own, first), lanes.load(state.second, first)
    stay = go = label = lanes.spread(np.float32(0))
    for cluster in range(clusters.k):
        squares = rough_squares(points, clusters, first, cluster)
        stay = lanes.where(own == label, squares * lanes.load_one(clusters.leave, cluster), stay)
        go = lanes.where(second == label, squares * lanes.load_one(clusters.join, cluster), go)
        label += lanes.spread(np.float32(1))
    return lanes.root(stay), lanes.root(go)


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
            if state.drift[0] < state.safe_until[np.uint64(first // WIDTH)]:
                i = first + WIDTH
                continue
            stay, go = _screen_pairs(points, clusters, state, first)
            _note_margins(state, first, lead(points, stay, go))
            lane = lanes.first_lane(
                _lanes_between(first, i, stop) & ~clearly_below(points, stay, go)
            )
            i = first + lane
            if lane == WIDTH:
                continue
            source, to, step = int(clusters.own[i]), int(state.second[i]), done + i + 1
            leaving = step < state.fresh_until[source] or step < state.fresh_until[to]
            if leaving and not clearly_below(points, go, stay) >> lane & 1:
                leaving = clusters.sizes[source] > 1 and (
                    exact_square(points, i, clusters.centres, to * clusters.stride)
                    < _exact_stay(points, clusters, i) / _join_weight(clusters, to)
                )
            if leaving:
                _move(points, clusters, state, i, to, lanes.lane(stay, lane))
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
    idle = np.int64(0)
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
