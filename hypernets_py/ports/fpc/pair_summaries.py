"""The summaries of condensed distances from which ``cluster_stats`` is put together."""

import math
from typing import NamedTuple

import numpy as np

from ...runtime.checks import Floats, Ints
from ...runtime.kernels import kernel
from ...runtime.memory import require_memory
from ..base.agglomerate import agglomerate
from ..base.dist import Dist
from ..base.metrics import row_start, take_rows
from .variance_ratios import squares_of


class Within(NamedTuple):
    """The distances within one cluster. A single row has none, and its gap is 0."""

    diameter: float = math.nan
    mean: float = math.nan
    median: float = math.nan
    gap: float = 0.0
    squares: float = 0.0


def within_cluster(d: Dist, rows: Ints, with_gap: bool) -> Within:
    """Summarise the distances between `rows`. The gap is the top of their single-linkage tree."""
    if len(rows) == 1:
        return Within()
    values = take_rows(d.values, d.Size, rows)
    gap = agglomerate(values, len(rows), "single")[1].max() if with_gap else 0.0
    squares = squares_of(values, len(rows))
    diameter, mean, middle = values.max(), values.mean(), len(values) // 2
    values.partition(middle)  # With one pivot, several times faster than np.median.
    below = values[middle] if len(values) % 2 else values[:middle].max()
    return Within(diameter, mean, (below + values[middle]) / 2, gap, squares)


def nearest_members(d: Dist, labels: Ints, k: int) -> Floats:
    """Clusters by rows: the distance to the nearest member. For a row's own cluster, infinity."""
    nearest = np.full((k, d.Size), np.inf)
    _lower_to_nearest(d.values, labels, nearest)
    nearest[labels, np.arange(d.Size)] = np.inf
    return nearest


@kernel
def _lower_to_nearest(distances: Floats, labels: Ints, nearest: Floats) -> None:
    n = labels.size
    for row in range(n - 1):
        line = distances[row_start(n, row) : row_start(n, row + 1)]
        later, to_later, own = labels[row + 1 :], nearest[labels[row], row + 1 :], nearest[:, row]
        for other in range(line.size):
            to_later[other] = line[other] if line[other] < to_later[other] else to_later[other]
        for other in range(line.size):
            if line[other] < own[later[other]]:
                own[later[other]] = line[other]


def by_cluster(reduction: np.ufunc, table: Floats, labels: Ints) -> Floats:
    """Reduce a clusters-by-rows table to clusters by clusters."""
    order = np.argsort(labels, kind="stable")
    firsts = np.searchsorted(labels[order], np.arange(len(table)))
    return np.asarray(reduction.reduceat(table[:, order], firsts, axis=1))


@kernel
def squares_around(distances: Floats, labels: Ints, k: int, centre: float) -> float:
    """The sum of (d - `centre`)² over the pairs of rows whose labels are below `k`."""
    n, columns = labels.size, np.zeros(labels.size)
    for row in range(n - 1):
        if labels[row] < k:
            line, totals = distances[row_start(n, row) : row_start(n, row + 1)], columns[row + 1 :]
            for other in range(line.size):
                totals[other] += (line[other] - centre) * (line[other] - centre)
    total = 0.0
    for row in range(n):
        total += columns[row] if labels[row] < k else 0.0
    return total


def rank_indices(d: Dist, clusters: list[Ints]) -> tuple[float, float]:
    """Goodman and Kruskal's gamma (g2), and Hubert and Levin's C index (g3)."""
    require_memory(32 * len(d), f"Ranking {len(d):,} distances", "Leave out `G2` and `G3`.")
    every = take_rows(d.values, d.Size, np.sort(np.concatenate(clusters)))
    within = np.concatenate([take_rows(d.values, d.Size, rows) for rows in clusters])
    every.sort()
    within.sort()
    # For each distance within a cluster, count those between clusters that are below and above.
    below, up_to = (
        every.searchsorted(within, side).sum() - within.searchsorted(within, side).sum()
        for side in ("left", "right")
    )
    above = len(within) * (len(every) - len(within)) - up_to
    least, most = every[: len(within)].sum(), every[len(every) - len(within) :].sum()
    return (above - below) / (above + below), (within.sum() - least) / (most - least)


def agreement(labels: Ints, others: Ints) -> tuple[float, float]:
    """The adjusted Rand index, and the variation of information in nats."""
    joint = np.unique(labels * (others.max() + 1) + others, return_counts=True)[1]
    counts = [np.bincount(labels), np.bincount(others), joint]
    first, second, both = (float((sizes * (sizes - 1) // 2).sum()) for sizes in counts)
    expected = np.float64(first * second) / math.comb(len(labels), 2)
    rand = (both - expected) / ((first + second) / 2 - expected)
    return float(rand), 2 * entropy(joint) - entropy(counts[0]) - entropy(counts[1])


def entropy(sizes: Ints) -> float:
    """The entropy of clusters of these sizes, in nats."""
    shares = np.sort(sizes) / sizes.sum()  # Sorted, so that equal partitions give equal bits.
    return float(0.0 - (shares * np.log(shares)).sum())
