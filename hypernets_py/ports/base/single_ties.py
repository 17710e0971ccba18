"""R's order among the clusters that single linkage joins to one cluster at one height.

It follows from the *links*: the pairs of their rows that are just that far apart. Each pair of rows
meets at one height only, so looking the links up as they are needed reads no distance twice.
"""

import math
from typing import NamedTuple

import numpy as np

from ...runtime.checks import Bools, Floats, Ints
from ...runtime.kernels import hot_kernel, int64, kernel
from ...runtime.threads import checkpoint
from .metrics import row_start, squared_distances

_STEPS_PER_CALL = 2048
_END = -1


class Pairs(NamedTuple):
    """Condensed `distances`, or else the points as `columns`. The other is empty."""

    distances: Floats
    columns: Floats


class _Steps(NamedTuple):
    """A cluster is known by its lowest row. Step i adds the cluster `order[i]` to `lows[i]`."""

    lows: Ints
    order: Ints
    heights: Floats
    next_member: Ints  # Each cluster's rows form a chain, from its lowest row to `_END`.
    last_member: Ints


class _Unlinked(NamedTuple):
    """The rows of tied clusters. Those that have no link yet to the growing one come first."""

    rows: Ints
    cluster: Ints  # Each one's cluster, as a place among the tied.
    columns: Floats  # Their points, and room for one more.
    distances: Floats  # Room for those from one row.


def in_r_order(joined: Ints, height: Floats, pairs: Pairs) -> tuple[Ints, Floats]:
    """Each step's two clusters and its height, from the cluster that each row has `joined`."""
    n = len(joined)
    order = np.lexsort((joined, height))[:-1]  # Row 0 joins nothing, and sorts last.
    lows, heights = joined[order], height[order]
    is_tied = (lows[1:] == lows[:-1]) & (heights[1:] == heights[:-1])
    if is_tied.any():
        steps, step = _Steps(lows, order, heights, np.full(n, _END), np.arange(n)), 0
        while step < n - 1:
            checkpoint()
            step = _settle(steps, is_tied, pairs, step)
    return np.column_stack([lows, order]), heights


@kernel
def _settle(steps: _Steps, ties_with_next: Bools, pairs: Pairs, first: int) -> int:
    """Put some steps from `first` on in R's order, and return the one after them."""
    pause = min(first + _STEPS_PER_CALL, steps.order.size)
    while first < pause:
        stop = first + 1
        while stop < steps.order.size and ties_with_next[stop - 1]:
            stop += 1
        if stop > first + 1:
            _order_tied(steps, pairs, first, stop)
        for step in range(first, stop):
            low, high = steps.lows[step], steps.order[step]
            steps.next_member[steps.last_member[low]] = high
            steps.last_member[low] = steps.last_member[high]
        first = stop
    return first


@kernel
def _order_tied(steps: _Steps, pairs: Pairs, first: int, stop: int) -> None:
    """After the first, the next to join is the lowest cluster with a link."""
    tied, height = steps.order[first:stop].copy(), steps.heights[first]
    unlinked = _gathered(steps, pairs, tied)
    count, newest = unlinked.rows.size, steps.lows[first]
    is_waiting, lowest = np.zeros(tied.size, np.bool_), int64(0)
    has_joined = np.zeros(tied.size, np.bool_)
    for step in range(first, stop):
        while newest != _END and count:
            before, count = count, _set_linked_aside(unlinked, count, pairs, newest, height)
            for at in range(count, before):
                if not has_joined[unlinked.cluster[at]]:
                    is_waiting[unlinked.cluster[at]] = True
                    lowest = min(lowest, unlinked.cluster[at])
            newest = steps.next_member[newest]
        if step == first:
            newest = _neighbour_on_record(steps, step, unlinked.rows[count:])
            chosen = 0
            while tied[chosen] != newest:
                chosen += 1
        else:
            while not is_waiting[lowest]:
                lowest += 1
            chosen = lowest
        is_waiting[chosen], has_joined[chosen] = False, True
        newest = steps.order[step] = tied[chosen]
        if steps.next_member[newest] != _END:  # Its own rows need not be measured from each other.
            for at in range(count - 1, -1, -1):
                if unlinked.cluster[at] == chosen:
                    count -= 1
                    _exchange(unlinked, at, count)


@kernel
def _gathered(steps: _Steps, pairs: Pairs, tied: Ints) -> _Unlinked:
    members = []
    for cluster in range(tied.size):
        row = tied[cluster]
        while row != _END:
            members.append((row, cluster))
            row = steps.next_member[row]
    count = len(members)
    rows, clusters = np.empty(count, np.int64), np.empty(count, np.int64)
    columns = np.empty((len(pairs.columns), count + 1))
    for at in range(count):
        rows[at], clusters[at] = members[at]
        for column in range(len(columns)):
            columns[column, at] = pairs.columns[column, rows[at]]
    return _Unlinked(rows, clusters, columns, np.empty(count))


@hot_kernel
def _set_linked_aside(
    unlinked: _Unlinked, count: int, pairs: Pairs, row: int, height: float
) -> int:
    """Move the rows within `height` of `row` behind the others. Return how many those are."""
    distances, n = unlinked.distances[:count], pairs.columns.shape[1]
    if pairs.distances.size:
        for at in range(count):
            low, high = min(row, unlinked.rows[at]), max(row, unlinked.rows[at])
            distances[at] = pairs.distances[row_start(n, low) + high - low - 1]
    else:
        for column in range(len(pairs.columns)):
            unlinked.columns[column, -1] = pairs.columns[column, row]
        squared_distances(unlinked.columns, unlinked.rows.size, 0, distances)
        for at in range(count):
            distances[at] = math.sqrt(distances[at])
    for at in range(count - 1, -1, -1):
        if distances[at] <= height:
            count -= 1
            _exchange(unlinked, at, count)
    return count


@hot_kernel
def _exchange(unlinked: _Unlinked, a: int, b: int) -> None:
    swap(unlinked.rows, a, b)
    swap(unlinked.cluster, a, b)
    for column in range(len(unlinked.columns)):
        swap(unlinked.columns[column], a, b)


@hot_kernel
def swap(values: Floats | Ints, a: int, b: int) -> None:
    values[a], values[b] = values[b], values[a]


@kernel
def _neighbour_on_record(steps: _Steps, step: int, linked_rows: Ints) -> int:
    """The first to join. R looks for the lowest only when a cluster or its neighbour merges."""
    linked = np.zeros(steps.next_member.size, np.bool_)
    own, lowest = steps.lows[step], linked.size
    for row in linked_rows:
        linked[row], lowest = True, min(lowest, row)
    on_record = lowest
    for earlier in range(step):
        low, high = steps.lows[earlier], steps.order[earlier]
        if linked[high]:
            linked[low], lowest = True, min(lowest, low)
        if (low == own) | (low == on_record) | (high == on_record):
            on_record = lowest
    return on_record
