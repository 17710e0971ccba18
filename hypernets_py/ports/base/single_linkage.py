"""The single-linkage tree, from distances or straight from points.

Each row records the height at which it first joins a lower row, and the lowest row of the cluster
that this makes. That leaves open only the order of the clusters that join one cluster at one
height, which `single_ties` settles.

SLINK (Sibson 1973) reads each distance once, in storage order, and needs no copy of them. Rows are
added last to first. For points, Prim's spanning tree measures each pair once and keeps none.
"""

import math

import numpy as np

from ...runtime.checks import Floats, Ints
from ...runtime.kernels import hot_kernel, kernel
from ...runtime.threads import checkpoint
from .metrics import TILE, paired_columns, row_start, squared_distances
from .single_ties import Pairs, in_r_order, swap

_ROWS_PER_CALL = 512


def single_linkage(distances: Floats, n: int) -> tuple[Ints, Floats] | None:
    """Each step's two clusters, by their lowest rows, and its height.

    None means that a distance is missing or infinite.
    """
    joined, height = np.empty(n, np.int64), np.empty(n)
    for first in reversed(range(0, n, _ROWS_PER_CALL)):
        checkpoint()
        if not _add_rows(distances, joined, height, first, min(first + _ROWS_PER_CALL, n)):
            return None
    return in_r_order(joined, height, Pairs(np.ascontiguousarray(distances), np.empty((0, n))))


def single_tree(points: Floats) -> tuple[Ints, Floats]:
    """`single_linkage` for the Euclidean distances between `points`, which must all be finite."""
    n, columns = len(points), paired_columns(points)
    rows, source, reach = np.arange(n), np.zeros(n, np.int64), np.full(n, np.inf)
    moved = columns.copy()
    for outside in range(n - 1, 0, -_ROWS_PER_CALL):
        checkpoint()
        _span(moved, rows, source, reach, outside, max(0, outside - _ROWS_PER_CALL))
    edges = np.argsort(reach[:-1])
    joined, height = _join_edges(rows[edges], source[edges], np.sqrt(reach[edges]))
    return in_r_order(joined, height, Pairs(np.empty(0), columns))


@kernel
def _span(columns: Floats, rows: Ints, source: Ints, reach: Floats, first: int, stop: int) -> None:
    """Grow the spanning tree until `stop` rows are left outside it, of `first`.

    Those come first in every array, and then the newest of the tree. `source` is each one's nearest
    row in the tree, and `reach` the squared distance to it.
    """
    tile = np.empty(TILE)
    for newest in range(first, stop, -1):
        row, nearest, least = rows[newest], 0, np.inf
        for low in range(0, newest, TILE):
            squares, best, origin = tile[: min(TILE, newest - low)], reach[low:], source[low:]
            squared_distances(columns, newest, low, squares)
            n_nearer = 0
            for j in range(squares.size):
                n_nearer += squares[j] < best[j]
            for j in range(squares.size if n_nearer else 0):
                origin[j] = row if squares[j] < best[j] else origin[j]
                best[j] = min(squares[j], best[j])
            n_nearer = 0
            for j in range(squares.size):
                n_nearer += best[j] < least
            for j in range(squares.size if n_nearer else 0):
                if best[j] < least:
                    nearest, least = low + j, best[j]
        for column in range(len(columns)):
            swap(columns[column], nearest, newest - 1)
        swap(rows, nearest, newest - 1)
        swap(source, nearest, newest - 1)
        swap(reach, nearest, newest - 1)


@kernel
def _join_edges(starts: Ints, ends: Ints, lengths: Floats) -> tuple[Ints, Floats]:
    """What each row records, from the edges of a spanning tree in ascending order."""
    n = lengths.size + 1
    joined, lower, height = np.arange(n), np.arange(n), np.full(n, np.inf)
    for edge in range(n - 1):
        a, b = _lowest(lower, starts[edge]), _lowest(lower, ends[edge])
        joined[max(a, b)] = lower[max(a, b)] = min(a, b)
        height[max(a, b)] = lengths[edge]
    for row in range(1, n):
        if height[joined[row]] == height[row]:
            joined[row] = joined[joined[row]]
    return joined, height


@hot_kernel
def _lowest(lower: Ints, row: int) -> int:
    while lower[row] != row:
        lower[row] = lower[lower[row]]
        row = lower[row]
    return row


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
