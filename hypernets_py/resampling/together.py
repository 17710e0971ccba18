"""Consensus: of the runs that drew two items, the share that put them in one cluster.

The runs are kept as *labels*, a row for each run and a column for each item, and the shares are
counted from them when they are wanted. For many items that is far smaller than the matrix.
"""

from collections.abc import Callable, Iterable
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..runtime.checks import Floats, Ints
from ..runtime.kernels import int64, kernel
from ..runtime.memory import require_memory
from ..runtime.threads import thread_map

Labels = NDArray[np.int32]
Kept = TypeVar("Kept")

UNDRAWN = -1
_STEPS_PER_BLOCK = 30_000_000
_TILE = 1024  # The counts of this many items stay in the first-level cache.


def blank_labels(n_runs: int, n_items: int) -> Labels:
    """The labels of runs that drew nothing yet."""
    return np.full((n_runs, n_items), UNDRAWN, np.int32)


def labels_of(runs: Iterable[tuple[ArrayLike, ArrayLike]], n_items: int) -> Labels:
    """The labels of runs, each given as its items and their clusters, both from 0."""
    runs = list(runs)
    labels = blank_labels(len(runs), n_items)
    for row, (items, clusters) in zip(labels, runs, strict=True):
        row[np.asarray(items)] = clusters
    return labels


@kernel
def fill_shares(labels: Labels, item: int, begin: int, out: Floats) -> int:
    """The consensus of `item` with those from `begin` on. Returns how many it never met."""
    together, drawn, n_unmet = np.empty(_TILE, np.int32), np.empty(_TILE, np.int32), 0
    for start in range(0, out.size, _TILE):
        shares = out[start : start + _TILE]
        for j in range(shares.size):
            together[j] = drawn[j] = 0
        for run in range(len(labels)):
            own, others = labels[run, item], labels[run, begin + start :]
            for j in range(shares.size if own != UNDRAWN else 0):
                together[j] += np.int32(others[j] == own)
                drawn[j] += np.int32(others[j] != UNDRAWN)
        for j in range(shares.size):
            shares[j] = together[j] / max(drawn[j], 1)
            n_unmet += drawn[j] == 0
    return n_unmet


def in_item_blocks(
    work: Callable[[int, int], Kept], labels: Labels, n_jobs: int | None = None
) -> list[Kept]:
    """Call ``work(first, stop)`` on ranges of items, on threads."""
    n, size = labels.shape[1], max(1, _STEPS_PER_BLOCK // labels.size)
    return thread_map(lambda first: work(first, min(first + size, n)), range(0, n, size), n_jobs)


def share_matrix(labels: Labels) -> Floats:
    """The consensus of every pair."""
    n = labels.shape[1]
    instead = "Its tree, its classes and `calcICL` need no such matrix."
    require_memory(8 * n * n, f"The consensus matrix of {n:,} items", instead)
    matrix = np.empty((n, n))
    in_item_blocks(lambda first, stop: _fill_rows(labels, first, matrix[first:stop]), labels)
    return matrix


@kernel
def _fill_rows(labels: Labels, first: int, out: Floats) -> None:
    for i in range(len(out)):
        fill_shares(labels, first + i, int64(0), out[i])


def shares_by_group(labels: Labels, groups: Ints) -> Floats:
    """For each item and each of `groups`, from 0, its summed consensus with the other members."""
    sums = np.zeros((len(groups), groups.max() + 1))
    in_item_blocks(lambda first, stop: _add_rows(labels, groups, first, sums[first:stop]), labels)
    return sums


@kernel
def _add_rows(labels: Labels, groups: Ints, first: int, sums: Floats) -> None:
    shares = np.empty(groups.size)
    for i in range(len(sums)):
        fill_shares(labels, first + i, int64(0), shares)
        shares[first + i] = 0.0
        for j in range(groups.size):
            sums[i, np.uint64(groups[j])] += shares[j]
