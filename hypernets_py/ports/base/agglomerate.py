"""Agglomerative clustering on arrays, with R's arithmetic and R's choice among ties.

Each step merges the closest pair. Faster orders, such as nearest-neighbour chains, round the
Lance-Williams updates differently and so break ties differently. A cluster is known by its lowest
row and remembers its nearest *later* cluster. When that one merges, the search for the next is put
off until it matters (Müllner 2011, arXiv:1109.2378, the generic algorithm).
"""

import functools

import numpy as np

from ...errors import BadInput
from ...runtime.arithmetic import arithmetic
from ...runtime.checks import Floats, Ints
from ...runtime.kernels import hot_kernel, kernel
from ...runtime.threads import checkpoint
from .lance_williams import FUSED, FUSING_METHODS, MEDIAN, METHODS, WARD2, lance_williams
from .metrics import empty_distances, in_row_blocks, row_start
from .prefetch import prefetch
from .single_linkage import single_linkage

_UNKNOWN = -1  # The neighbour has merged. The gap to it remains as a lower bound.
_BLOCK = 64  # Counting the values below the least so far is much quicker than following it.
_AHEAD = 32  # Earlier clusters are updated so many at a time, while the next are being loaded.
_UPDATES_PER_CALL = 1_000_000  # Between calls, Ctrl-C gets its turn.
_PACKED_SHARE, _FEWEST_PACKED = 0.6, 500


class NotFinite(BadInput):
    """A distance is missing or infinite, or overflows as clusters merge."""


def agglomerate(
    distances: Floats,
    n: int,
    method: str,
    members: Floats | None = None,
    overwrite: bool = False,
    n_jobs: int | None = None,
    rivals: Floats | None = None,
) -> tuple[Ints, Floats]:
    """R's ``merge`` and ``height`` for the condensed `distances` between `n` rows.

    With `overwrite`, `distances` is used as scratch space, which halves the memory needed. Other
    than for "single", `rivals` is filled with how near a third cluster is to each step's two.
    Under "median" and "centroid", whose heights can fall, every other pair counts as a rival.
    """
    distances = arithmetic().own_distances(distances)
    if method == "single":
        found = single_linkage(distances, n)
    else:
        work = distances if overwrite else empty_distances(n)
        found = _closest_pairs(distances, work, n, METHODS.index(method), members, n_jobs, rivals)
    if found is None or not np.isfinite(found[1]).all():
        raise NotFinite("The distances are too large to add up, or missing; rescale the data.")
    return as_r_tree(*found, method)


def as_r_tree(joins: Ints, height: Floats, method: str) -> tuple[Ints, Floats]:
    """R's ``merge`` and ``height``, from each step's two lowest rows and its unrooted height."""
    return _in_r_notation(joins), np.sqrt(height) if method == "ward.D2" else height


def _closest_pairs(
    distances: Floats,
    work: Floats,
    n: int,
    method: int,
    members: Floats | None,
    n_jobs: int | None,
    rivals: Floats | None,
) -> tuple[Ints, Floats] | None:
    """Each step's two clusters and its height; or None if a distance is unusable."""
    neighbour, gap = np.empty(n, np.int64), np.empty(n)
    begin = functools.partial(_first_neighbours, distances, method == WARD2, work, neighbour, gap)
    in_row_blocks(begin, n, 2, n_jobs)
    if np.isnan(gap).any():
        return None
    joins, height = np.empty((n - 1, 2), np.int64), np.empty(n - 1)
    sizes = np.ones(n) if members is None else np.array(members, dtype=float)
    rivals = np.empty(0) if rivals is None else rivals
    if arithmetic().fuses and METHODS[method] in FUSING_METHODS:
        method += FUSED
    rows, alive, first = np.arange(n), np.arange(n), 0
    while first < n - 1:
        checkpoint()
        count = n - first
        if _FEWEST_PACKED < count < _PACKED_SHARE * alive.size:
            _pack(work, alive, neighbour, count)
            rows, alive = rows[alive[:count]], np.arange(count)
        stop = min(first + max(1, _UPDATES_PER_CALL // count), n - 1)
        _merge(work, method, alive, sizes, neighbour, gap, joins, height, rivals, first, stop)
        joins[first:stop], first = rows[joins[first:stop]], stop
    return joins, height


@kernel
def _first_neighbours(
    distances: Floats,
    squared: bool,
    work: Floats,
    neighbour: Ints,
    gap: Floats,
    first: int,
    stop: int,
) -> None:
    """Fill `work` and find each row's neighbour. A row with an unusable distance gets a NaN gap."""
    n = gap.size
    for row in range(first, stop):
        span = slice(row_start(n, row), row_start(n, row + 1))
        given, own = distances[span], work[span]
        nearest, least, finite = 0, np.inf, True
        for j in range(own.size):
            value = given[j] * given[j] if squared else given[j]
            own[j] = value
            if not least <= value < np.inf:
                finite &= abs(value) < np.inf
                nearest, least = j, value
        neighbour[row], gap[row] = row + 1 + nearest, least if finite else np.nan


@kernel
def _pack(work: Floats, alive: Ints, neighbour: Ints, count: int) -> None:
    """Close up `work` around the `count` living clusters, so that more of it stays in the cache."""
    place, filled = np.empty(alive.size, np.int64), 0
    for at in range(count):
        place[alive[at]] = at
    for at in range(count - 1):  # The last has no later cluster, and no neighbour.
        base, later = row_start(alive.size, alive[at]) - alive[at] - 1, alive[at + 1 : count]
        for k in range(later.size):
            work[np.uint64(filled + k)] = work[np.uint64(base + later[k])]
        filled += later.size
        if neighbour[at] != _UNKNOWN:
            neighbour[at] = place[neighbour[at]]


@kernel
def _merge(
    work: Floats,
    method: int,
    alive: Ints,
    sizes: Floats,
    neighbour: Ints,
    gap: Floats,
    joins: Ints,
    height: Floats,
    rivals: Floats,
    first: int,
    stop: int,
) -> None:
    """Make the merges from `first` to `stop`.

    `alive` lists the rows that still stand for a cluster. `sizes`, `neighbour` and `gap` run
    alongside it, so that every pass is over the living clusters only. Unsigned indices spare
    the hot loops numba's test for negative ones.
    """
    n = sizes.size
    scratch = to_low, to_high, to_both = np.empty(n), np.empty(n), np.empty(n)
    # The pair (alive[at], later) is work[bases[at] + later].
    bases = np.zeros(n + _AHEAD, np.int64)
    for k in range(n - first):
        bases[k] = row_start(alive.size, alive[k]) - alive[k] - 1
    for step in range(first, stop):
        count = n - step
        low_at = _least(gap, count - 1)
        while neighbour[low_at] == _UNKNOWN:
            neighbour[low_at], gap[low_at] = _nearest(
                work, bases[low_at], alive[low_at + 1 : count]
            )
            low_at = _least(gap, count - 1)
        low, high, h = alive[low_at], neighbour[low_at], gap[low_at]
        high_at = low_at + 1
        while alive[high_at] != high:
            high_at += 1

        rival = np.inf
        for k in range(count if rivals.size and method >= MEDIAN else 0):
            if gap[k] < rival and k != low_at:
                rival = gap[k]

        a, b = sizes[low_at], sizes[high_at]
        _fetch(work, bases, alive[:count], low_at, low_at, to_low)
        _fetch(work, bases, alive[:count], low_at, high_at, to_high)
        later, updated = alive[low_at + 1 : count], to_both[low_at + 1 : count]
        x, y = to_low[low_at + 1 :], to_high[low_at + 1 :]
        lance_williams(method, x, y, h, a, b, sizes[low_at + 1 :], updated)
        base = bases[low_at]
        for k in range(later.size):
            work[np.uint64(base + later[k])] = updated[k]
        _update_earlier(
            work, method, alive[:count], bases, sizes, neighbour, gap, scratch, low_at, high_at
        )
        if rivals.size:
            for k in range(count):
                near = to_low[k] if to_low[k] < to_high[k] else to_high[k]
                if near < rival and k != low_at and k != high_at:
                    rival = near
            rivals[step] = rival
        between = neighbour[low_at:high_at]
        for k in range(between.size):
            between[k] = _UNKNOWN if between[k] == high else between[k]

        for places in (alive, bases, neighbour):
            _drop_first(places[high_at:count])
        for values in (sizes, gap):
            _drop_first(values[high_at:count])
        sizes[low_at] = a + b
        neighbour[low_at], gap[low_at] = _nearest(
            work, bases[low_at], alive[low_at + 1 : count - 1]
        )
        joins[step, 0], joins[step, 1], height[step] = low, high, h


@hot_kernel
def _update_earlier(
    work: Floats,
    method: int,
    alive: Ints,
    bases: Ints,
    sizes: Floats,
    neighbour: Ints,
    gap: Floats,
    scratch: tuple[Floats, Floats, Floats],
    low_at: int,
    high_at: int,
) -> None:
    """Give the clusters before `low_at` their distance to the union. Each is a cache miss."""
    to_low, to_high, to_both = scratch
    low, high, a, b, h = alive[low_at], alive[high_at], sizes[low_at], sizes[high_at], gap[low_at]
    for first in range(0, low_at, _AHEAD):
        stop = min(first + _AHEAD, low_at)
        x, y, starts = to_low[first:stop], to_high[first:stop], bases[first:]
        for k in range(x.size):
            x[k], y[k] = work[np.uint64(starts[k] + low)], work[np.uint64(starts[k] + high)]
        lance_williams(method, x, y, h, a, b, sizes[first:], to_both[first:stop])
        for k in range(x.size):
            prefetch(work, starts[k + _AHEAD] + low)
            prefetch(work, starts[k + _AHEAD] + high)
            at = np.uint64(first + k)
            new, nearest = to_both[at], neighbour[at]
            # R keeps a neighbour that `low` only ties with. A later search would prefer `low`,
            # so where such a tie is possible the search cannot be put off.
            if (nearest == _UNKNOWN) & (gap[at] <= new) & (new <= y[k]) & (new < x[k]):
                nearest, gap[at] = _nearest(work, starts[k], alive[first + k + 1 :])
            if new < gap[at]:
                nearest, gap[at] = low, new
            elif (nearest == low) | (nearest == high):
                nearest = _UNKNOWN
            neighbour[at], work[np.uint64(starts[k] + low)] = nearest, new


@kernel
def _in_r_notation(joins: Ints) -> Ints:
    """R's ``merge``, from the lowest rows of the two clusters that each step joins."""
    merge, made_at = np.empty((len(joins), 2), np.int64), np.zeros(len(joins) + 1, np.int64)
    for step in range(len(joins)):
        low, high = joins[step, 0], joins[step, 1]
        left, right = made_at[low] or -low - 1, made_at[high] or -high - 1
        # A row is listed before a step, and otherwise the lower number first.
        if left > 0 and right < left:
            left, right = right, left
        merge[step, 0], merge[step, 1], made_at[low] = left, right, step + 1
    return merge


@hot_kernel
def _drop_first(values: Floats | Ints) -> None:
    for k in range(values.size - 1):
        values[k] = values[k + 1]


@hot_kernel
def _least(values: Floats, count: int) -> int:
    """The first place of the least among the first `count` values."""
    best, least = 0, values[0]
    for first in range(0, count, _BLOCK):
        block, n_less = values[first : min(first + _BLOCK, count)], 0
        for at in range(block.size):
            n_less += block[at] < least
        for at in range(block.size if n_less else 0):
            if block[at] < least:
                best, least = first + at, block[at]
    return best


@hot_kernel
def _nearest(work: Floats, base: int, later: Ints) -> tuple[int, float]:
    """The first of the nearest `later` clusters, and the distance to it."""
    if later.size == 0:
        return _UNKNOWN, np.inf
    best, least = later[0], np.inf
    for first in range(0, later.size, _BLOCK):
        block, n_less = later[first : first + _BLOCK], 0
        for at in range(block.size):
            n_less += work[np.uint64(base + block[at])] < least
        for at in range(block.size if n_less else 0):
            value = work[np.uint64(base + block[at])]
            if value < least:
                best, least = block[at], value
    return best, least


@hot_kernel
def _fetch(work: Floats, bases: Ints, alive: Ints, first: int, own: int, out: Floats) -> None:
    """The distances from the cluster at place `own` to those from place `first` on."""
    row, base = alive[own], bases[own]
    later, to_later = alive[own + 1 :], out[own + 1 :]
    for k in range(later.size):
        to_later[k] = work[np.uint64(base + later[k])]
    out[own] = 0.0
    starts, to_earlier = bases[first:own], out[first:own]
    for k in range(starts.size):
        to_earlier[k] = work[np.uint64(starts[k] + row)]
