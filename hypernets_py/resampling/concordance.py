"""How far two partitions of the same rows agree, whatever their labels."""

import math
from typing import NamedTuple

import numpy as np

from ..runtime.checks import Ints
from ..runtime.kernels import kernel


class CrossTable(NamedTuple):
    """The pairs of labels that occur, sorted, with their counts; and each label's count."""

    x: Ints
    y: Ints
    counts: Ints
    x_sizes: Ints
    y_sizes: Ints


def cross_table(x: Ints, y: Ints) -> CrossTable:
    """Cross two labellings that count from 0."""
    width = int(y.max()) + 1
    pairs, counts = np.unique(x.astype(np.int64) * width + y, return_counts=True)
    return CrossTable(pairs // width, pairs % width, counts, np.bincount(x), np.bincount(y))


def adjusted_rand(table: CrossTable) -> float:
    """Hubert and Arabie's adjusted Rand index."""
    n = int(table.counts.sum())
    both, in_x, in_y = (int(sizes @ (sizes - 1)) for sizes in table[2:])
    if both == in_x == in_y:
        return 1.0
    pairs = n * (n - 1)
    return 2 * (both * pairs - in_x * in_y) / ((in_x + in_y) * pairs - 2 * in_x * in_y)


def mutual_information(table: CrossTable, adjusted: bool) -> float:
    """Mutual information over the mean entropy, `adjusted` for chance (Vinh and others 2010)."""
    x_sizes, y_sizes = table.x_sizes[table.x_sizes > 0], table.y_sizes[table.y_sizes > 0]
    if len(table.counts) == len(x_sizes) == len(y_sizes):
        return 1.0
    if min(len(x_sizes), len(y_sizes)) == 1:
        return 0.0
    entropies = _entropy(x_sizes) + _entropy(y_sizes)
    shared = max(entropies - _entropy(table.counts), 0.0)
    chance = 0.0
    if adjusted:  # Clusters of one size contribute alike, and there are few distinct sizes.
        groups = (*np.unique(x_sizes, return_counts=True), *np.unique(y_sizes, return_counts=True))
        chance = _expected_information(*groups, int(x_sizes.sum()))
    return (shared - chance) / (entropies / 2 - chance)


def _entropy(sizes: Ints) -> float:
    shares = sizes / sizes.sum()
    return -float((shares * np.log(shares)).sum())


@kernel
def _expected_information(
    x_sizes: Ints, x_times: Ints, y_sizes: Ints, y_times: Ints, n: int
) -> float:
    total = 0.0
    for i, a in enumerate(x_sizes):
        for j, b in enumerate(y_sizes):
            # Walk out from the hypergeometric mode in both directions, until the terms vanish.
            mode = (a + 1) * (b + 1) // (n + 2)
            mass = information = 0.0
            for direction in (1, -1):
                shared, odds = mode, 1.0
                while odds > 1e-20:
                    if shared != mode or direction == 1:
                        mass += odds
                        information += (
                            odds * shared * math.log(n * shared / (a * b)) if shared else 0.0
                        )
                    rest = n - a - b + shared
                    if direction == 1:
                        odds *= (a - shared) * (b - shared) / ((shared + 1) * (rest + 1))
                    else:
                        odds *= shared * rest / ((a - shared + 1) * (b - shared + 1))
                    shared += direction
            total += x_times[i] * y_times[j] * information / mass / n
    return total
