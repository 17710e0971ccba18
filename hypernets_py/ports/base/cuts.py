"""Read a tree in R's ``merge`` notation: the order of its leaves, and its cuts."""

import numpy as np

from ...errors import BadInput
from ...runtime.checks import Floats, Ints
from ...runtime.kernels import kernel


@kernel
def leaf_order(merge: Ints) -> Ints:
    """The rows from left to right, counted from 1."""
    n = len(merge) + 1
    order, waiting = np.empty(n, np.int64), np.empty(n, np.int64)
    waiting[0], depth, placed = n - 1, 1, 0
    while depth:
        depth -= 1
        node = waiting[depth]
        if node < 0:
            order[placed] = -node
            placed += 1
        else:
            waiting[depth], waiting[depth + 1] = merge[node - 1, 1], merge[node - 1, 0]
            depth += 2
    return order


@kernel
def branches(merge: Ints, k: int) -> Ints:
    """Undo the last `k` - 1 merges and give each row its top node, named as in `merge`."""
    n = len(merge) + 1
    top_of_row, top_of_step = np.empty(n, np.int64), np.zeros(n, np.int64)
    for row in range(n):
        top_of_row[row] = -row - 1
    for step in range(n - k, 0, -1):
        top = top_of_step[step] if top_of_step[step] else step
        for side in range(2):
            child = merge[step - 1, side]
            if child < 0:
                top_of_row[-child - 1] = top
            else:
                top_of_step[child] = top
    return top_of_row


@kernel
def cut(merge: Ints, k: int) -> Ints:
    """The cut into `k` clusters, numbered from 0 by first appearance."""
    labels = branches(merge, k)
    n = labels.size
    numbers, seen = np.zeros(2 * n, np.int64), 0
    for row in range(n):
        top = labels[row] + n
        if numbers[top] == 0:
            seen += 1
            numbers[top] = seen
        labels[row] = numbers[top] - 1
    return labels


def clusters_at(height: Floats, h: float) -> int:
    """How many clusters a cut at height `h` leaves."""
    if (height[1:] < height[:-1]).any():
        raise BadInput(
            "The tree's heights do not rise with every merge, so no height cuts it; "
            "cut it into a number of clusters instead."
        )
    return 1 + int(np.count_nonzero(height > h))
