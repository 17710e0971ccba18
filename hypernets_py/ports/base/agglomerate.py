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
from .fused import fused_mean, fused_ward
from .metrics import empty_distances, in_row_blocks, row_start
from .single_linkage import single_linkage

METHODS = ("ward.D", "ward.D2", "single", "complete", "average", "mcquitty", "median", "centroid")
_WARD, _WARD2, _SINGLE, _COMPLETE, _AVERAGE, _MCQUITTY, _MEDIAN, _CENTROID = range(8)
# The linkages that R rounds otherwise on Arm. The rest multiply by nothing, or only halve.
FUSING_METHODS = ("ward.D", "ward.D2", "average", "centroid")
_FUSED = 8  # Added to the code of such a method.

_UNKNOWN = -1  # The neighbour has merged. The gap to it remains as a lower bound.
_BLOCK = 64  # Counting the values below the least so far is much quicker than following it.
_UPDATES_PER_CALL = 5_000_000  # Between calls, Ctrl-C gets its turn.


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
    begin = functools.partial(_first_neighbours, distances, method == _WARD2, work, neighbour, gap)
    in_row_blocks(begin, n, 2, n_jobs)
    if np.isnan(gap).any():
        return None
    joins, height = np.empty((n - 1, 2), np.int64), np.empty(n - 1)
    sizes = np.ones(n) if members is None else np.array(members, dtype=float)
    alive, batch = np.arange(n), max(1, _UPDATES_PER_CALL // n)
    rivals = np.empty(0) if rivals is None else rivals
    if arithmetic().fuses and METHODS[method] in FUSING_METHODS:
        method += _FUSED
    for first in range(0, n - 1, batch):
        checkpoint()
        stop = min(first + batch, n - 1)
        _merge(work, method, alive, sizes, neighbour, gap, joins, height, rivals, first, stop)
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
    n = alive.size
    to_low, to_high, to_both = np.empty(n), np.empty(n), np.empty(n)
    bases = np.empty(n, np.int64)  # The pair (alive[at], later) is work[bases[at] + later].
    for k in range(n - first):
        bases[k] = row_start(n, alive[k]) - alive[k] - 1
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

        # Fetching apart from computing lets the cache misses overlap.
        _fetch(work, bases, alive, count, low_at, to_low)
        _fetch(work, bases, alive, count, high_at, to_high)
        if rivals.size:
            rival = np.inf
            for k in range(count):
                near = to_low[k] if to_low[k] < to_high[k] else to_high[k]
                if near < rival and k != low_at and k != high_at:
                    rival = near
            for k in range(count if method >= _MEDIAN else 0):
                if gap[k] < rival and k != low_at:
                    rival = gap[k]
            rivals[step] = rival
        a, b = sizes[low_at], sizes[high_at]
        _lance_williams(method, to_low, to_high, h, a, b, sizes, to_both[:count])

        # Backwards, so as to begin with the cache lines that were fetched last.
        for back in range(low_at):
            at = np.uint64(low_at - 1 - back)
            new, nearest = to_both[at], neighbour[at]
            # R keeps a neighbour that `low` only ties with. A later search would prefer `low`,
            # so where such a tie is possible the search cannot be put off.
            if (nearest == _UNKNOWN) & (gap[at] <= new) & (new <= to_high[at]) & (new < to_low[at]):
                nearest, gap[at] = _nearest(work, bases[at], alive[low_at - back : count])
            if new < gap[at]:
                nearest, gap[at] = low, new
            elif (nearest == low) | (nearest == high):
                nearest = _UNKNOWN
            neighbour[at], work[np.uint64(bases[at] + low)] = nearest, new
        between = neighbour[low_at:high_at]
        for k in range(between.size):
            between[k] = _UNKNOWN if between[k] == high else between[k]
        later, updated, base = alive[low_at + 1 : count], to_both[low_at + 1 :], bases[low_at]
        for k in range(later.size):
            work[np.uint64(base + later[k])] = updated[k]

        for places in (alive, bases, neighbour):
            _drop_first(places[high_at:count])
        for values in (sizes, gap):
            _drop_first(values[high_at:count])
        sizes[low_at] = a + b
        neighbour[low_at], gap[low_at] = _nearest(
            work, bases[low_at], alive[low_at + 1 : count - 1]
        )
        joins[step, 0], joins[step, 1], height[step] = low, high, h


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


@kernel
def _fetch(work: Floats, bases: Ints, alive: Ints, count: int, own: int, out: Floats) -> None:
    """The distances from the cluster at place `own` to every living cluster."""
    row, base = alive[own], bases[own]
    later, to_later = alive[own + 1 : count], out[own + 1 :]
    for k in range(later.size):
        to_later[k] = work[np.uint64(base + later[k])]
    out[own] = 0.0
    for at in range(own):
        out[at] = work[np.uint64(bases[at] + row)]


@hot_kernel
def ward_update(x: float, y: float, h: float, a: float, b: float, s: float) -> float:
    """From a cluster of size `s` to the union of two of sizes `a` and `b`, that were `h` apart."""
    return ((a + s) * x + (b + s) * y - s * h) / (a + b + s)


@kernel
def _lance_williams(
    method: int, x: Floats, y: Floats, h: float, a: float, b: float, sizes: Floats, out: Floats
) -> None:
    """Distances to the union of two clusters of sizes `a` and `b`, from those to each of them."""
    if method >= _FUSED:
        if method <= _FUSED + _WARD2:
            fused_ward(x, y, h, a, b, sizes, out)
        else:
            less = a * b * h / (a + b) if method == _FUSED + _CENTROID else 0.0
            fused_mean(x, y, less, a, b, out)
        return
    for k in range(out.size):
        if method <= _WARD2:
            out[k] = ward_update(x[k], y[k], h, a, b, sizes[k])
        elif method == _COMPLETE:
            out[k] = max(x[k], y[k])
        elif method == _AVERAGE:
            out[k] = (a * x[k] + b * y[k]) / (a + b)
        elif method == _MCQUITTY:
            out[k] = (x[k] + y[k]) / 2
        elif method == _MEDIAN:
            out[k] = ((x[k] + y[k]) - h / 2) / 2
        else:
            out[k] = (a * x[k] + b * y[k] - a * b * h / (a + b)) / (a + b)
