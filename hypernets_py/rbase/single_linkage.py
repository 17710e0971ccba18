"""A shortcut to the single-linkage tree, for data on which no two merges have the same height.

Only one such tree exists, so any algorithm finds R's. SLINK (Sibson 1973) reads each distance once,
in storage order. Rows are added last to first, and each row records the height at which it first
joins a lower row, and the lowest row of the cluster that this makes.
"""

import math

import numpy as np

from ..checks import Floats, Ints
from ..runtime.kernels import kernel
from ..runtime.threads import checkpoint
from .metrics import row_start

_ROWS_PER_CALL = 512


def untied_joins(distances: Floats, n: int) -> tuple[Ints, Floats] | None:
    """Each step's two clusters, by their lowest rows, and its height.

    None means that a tie or an unusable distance turned up, and the general algorithm must decide.
    """
    joined, height = np.empty(n, np.int64), np.empty(n)
    for stop in range(n, 0, -_ROWS_PER_CALL):
        checkpoint()
        first = max(0, stop - _ROWS_PER_CALL)
        if not _add_rows(distances, joined, height, first, stop):
            return None
        # Looking after each batch gives up early on data that is full of ties.
        order = first + 1 + height[first + 1 :].argsort()
        ascending = height[order]
        if (ascending[1:] == ascending[:-1]).any():
            return None
    return np.column_stack([joined[order], order]), ascending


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
