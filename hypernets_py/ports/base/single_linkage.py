"""The single-linkage tree, with R's order among merges of equal height.

SLINK (Sibson 1973) reads each distance once, in storage order, and needs no copy of them. Rows are
added last to first. Each records the height at which it first joins a lower row, and the lowest row
of the cluster that this makes. That leaves open only the order of the clusters that join one
cluster at one height. It follows from the *links*: the pairs that meet at their own distance.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...runtime.checks import Bools, Floats, Ints
from ...runtime.kernels import hot_kernel, kernel
from ...runtime.threads import checkpoint
from .metrics import row_start

_ROWS_PER_CALL = 512
_END = -1

_Bits = NDArray[np.uint8]


class _Ties(NamedTuple):
    """A cluster is known by its lowest row. Step i adds the cluster `order[i]` to its `joined`."""

    joined: Ints
    order: Ints
    is_tied: Bools  # Whether a step adds to the same cluster as the one before, at its height.
    links: _Bits  # For each cluster, a bit for each row that it has a link to.
    next_member: Ints  # Each cluster's rows form a chain, from its lowest row to `_END`.
    last_member: Ints


def single_linkage(distances: Floats, n: int) -> tuple[Ints, Floats] | None:
    """Each step's two clusters, by their lowest rows, and its height.

    None means that a distance is missing or infinite.
    """
    joined, height = np.empty(n, np.int64), np.empty(n)
    batches = [(first, min(first + _ROWS_PER_CALL, n)) for first in range(0, n, _ROWS_PER_CALL)]
    for rows in reversed(batches):
        checkpoint()
        if not _add_rows(distances, joined, height, *rows):
            return None
    order = np.lexsort((joined, height))[:-1]  # Row 0 joins nothing, and sorts last.
    lows, heights, is_tied = joined[order], height[order], np.zeros(n, bool)
    is_tied[1:-1] = (lows[1:] == lows[:-1]) & (heights[1:] == heights[:-1])
    if is_tied.any():
        links = np.zeros((n, n // 8 + 1), np.uint8)
        for rows in batches:
            checkpoint()
            _find_links(distances, joined, height, links, *rows)
        _settle(_Ties(joined, order, is_tied, links, np.full(n, _END), np.arange(n)))
    return np.column_stack([lows, order]), heights


@kernel
def _add_rows(distances: Floats, joined: Ints, height: Floats, first: int, stop: int) -> bool:
    n = height.size
    reach = np.empty(n)  # The least height at which the new row joins each row's cluster.
    for new in range(stop - 1, first - 1, -1):
        joined[new], height[new] = new, np.inf
        given, later = distances[row_start(n, new) : row_start(n, new + 1)], reach[new + 1 :]
        finite = True
        for j in range(given.size):
            later[j] = given[j]
            finite &= math.isfinite(given[j])
        if not finite:
            return False
        for back in range(given.size):
            row = np.uint64(n - 1 - back)
            parent, own, offered = np.uint64(joined[row]), height[row], reach[row]
            reach[parent] = min(reach[parent], max(own, offered))
            if own >= offered:
                joined[row], height[row] = new, offered
        for back in range(given.size):
            row = np.uint64(n - 1 - back)
            if height[row] >= height[np.uint64(joined[row])]:
                joined[row] = new
    return True


@kernel
def _find_links(
    distances: Floats, joined: Ints, height: Floats, links: _Bits, first: int, stop: int
) -> None:
    n = height.size
    meeting = np.empty(n)  # The height at which each row meets the current one.
    leads_from = np.zeros(n, np.int64)
    for row in range(first, stop):
        ancestor, meeting[row] = row, -np.inf
        while ancestor > 0:
            meeting[joined[ancestor]], leads_from[joined[ancestor]] = height[ancestor], row
            ancestor = joined[ancestor]
        for other in range(1, row):
            if leads_from[other] != row:
                meeting[other] = max(height[other], meeting[np.uint64(joined[other])])
        base = row_start(n, row) - row - 1
        for other in range(row + 1, n):
            at = np.uint64(other)
            meeting[at] = max(height[at], meeting[np.uint64(joined[at])])
            if distances[np.uint64(base + other)] <= meeting[at]:
                links[row, other >> 3] |= 1 << (other & 7)
                links[other, row >> 3] |= 1 << (row & 7)


@kernel
def _settle(ties: _Ties) -> None:
    """Put `order` as R has it: the next to join is the lowest cluster with a link."""
    order, linked = ties.order, np.empty(ties.joined.size, np.bool_)
    for step in range(order.size):
        low, place = ties.joined[order[step]], step
        if ties.is_tied[step]:
            while not _clusters_are_linked(ties, low, order[place]):
                place += 1
        elif ties.is_tied[step + 1]:
            chosen = _neighbour_on_record(ties, step, linked)
            while order[place] != chosen:
                place += 1
        high = order[place]
        for later in range(place, step, -1):  # The others stay in ascending order.
            order[later] = order[later - 1]
        order[step] = ties.next_member[ties.last_member[low]] = high
        ties.last_member[low] = ties.last_member[high]
        own, gained = ties.links[low], ties.links[high]
        for at in range(own.size):
            own[at] |= gained[at]


@hot_kernel
def _neighbour_on_record(ties: _Ties, step: int, linked: Bools) -> int:
    """The first to join. R looks for the lowest only when a cluster or its neighbour merges."""
    own, lowest, place = ties.joined[ties.order[step]], linked.size, step
    for row in range(linked.size):
        linked[row] = False
    while place == step or ties.is_tied[place]:
        row, place = ties.order[place], place + 1
        while row != _END:
            if _has_link(ties, own, row):
                linked[row], lowest = True, min(lowest, row)
            row = ties.next_member[row]
    on_record = lowest
    for earlier in range(step):
        high = ties.order[earlier]
        low = ties.joined[high]
        if linked[high]:
            linked[low], lowest = True, min(lowest, low)
        if (low == own) | (low == on_record) | (high == on_record):
            on_record = lowest
    return on_record


@hot_kernel
def _clusters_are_linked(ties: _Ties, cluster: int, other: int) -> bool:
    while other != _END and not _has_link(ties, cluster, other):
        other = ties.next_member[other]
    return other != _END


@hot_kernel
def _has_link(ties: _Ties, cluster: int, row: int) -> bool:
    return bool(ties.links[cluster, row >> 3] >> (row & 7) & 1)
