"""Clusters that overlap, such as all the branches of a tree, and how they are matched."""

from typing import NamedTuple

import numpy as np

from ...runtime.checks import Bools, Floats, Ints
from ...runtime.kernels import kernel
from ...runtime.memory import require_memory
from ..base.cuts import leaf_order


class Masks(NamedTuple):
    """Any clusters, as a clusters-by-rows table."""

    table: Bools

    def masks(self) -> Bools:
        """For each cluster, a mask of its rows."""
        return self.table

    def sizes(self, rows: Ints) -> Ints:
        """How many of `rows` each cluster has."""
        return np.asarray(self.table[:, rows].sum(axis=1))


class Branches(NamedTuple):
    """The nodes of a tree from `first` on, without the root.

    Of n rows, node i is row i, and node n + s is what step s joins. A cluster's rows are those
    whose `place` among the leaves lies from its `start` to its `stop`.
    """

    children: Ints
    first: int
    place: Ints
    start: Ints
    stop: Ints

    def masks(self) -> Bools:
        """For each cluster, a mask of its rows."""
        what = f"Listing the rows of {len(self.start):,} clusters"
        require_memory(3 * len(self.start) * len(self.place), what, "Use `cutree` on the tree.")
        return (self.start[:, None] <= self.place) & (self.place < self.stop[:, None])

    def sizes(self, rows: Ints) -> Ints:
        """How many of `rows` each cluster has."""
        places = np.sort(self.place[rows])
        return places.searchsorted(self.stop) - places.searchsorted(self.start)


Overlapping = Masks | Branches


def branches_of(merge: Ints, first: int) -> Branches:
    """The branches of a tree with R's `merge`."""
    n = len(merge) + 1
    children = np.where(merge < 0, -merge - 1, n + merge - 1).astype(np.int64)
    place = np.argsort(leaf_order(merge))
    start, stop = np.resize(place, 2 * n - 1), np.resize(place + 1, 2 * n - 1)
    _span_leaves(children, start, stop)
    return Branches(children, first, place, start[first:-1], stop[first:-1])


def partition_masks(labels: Ints, nc: int) -> Masks:
    """Clusters that do not overlap, from their labels."""
    return Masks(labels == np.arange(nc)[:, None])


def best_overlaps(original: Overlapping, refit: Overlapping, rows: Ints, scored: Ints) -> Floats:
    """Each original cluster's best Jaccard index among the clusters of `rows`.

    Only the positions `scored` of `rows` count.
    """
    if isinstance(original, Branches) and isinstance(refit, Branches):
        places = np.full(len(rows), -1)
        places[scored] = original.place[rows[scored]]
        return _best_branches(original, refit, places, refit.sizes(scored))
    return jaccard_table(original, refit, rows, scored).max(axis=1, initial=0)


def jaccard_table(original: Overlapping, refit: Overlapping, rows: Ints, scored: Ints) -> Floats:
    """The index of each original cluster with each cluster of `rows`. 0/0 is 0."""
    before, after = original.masks()[:, rows[scored]], refit.masks()[:, scored]
    shared = before.astype(float) @ after.T.astype(float)
    either = before.sum(axis=1)[:, None] + after.sum(axis=1) - shared
    return np.asarray(shared / np.maximum(either, 1))


@kernel
def _span_leaves(children: Ints, start: Ints, stop: Ints) -> None:
    n = len(children) + 1
    for step in range(n - 1):
        left, right = children[step, 0], children[step, 1]
        start[n + step] = min(start[left], start[right])
        stop[n + step] = max(stop[left], stop[right])


@kernel
def _best_branches(original: Branches, refit: Branches, places: Ints, sizes: Ints) -> Floats:
    """`places` has, for each of the refit's rows, its place in the original tree, or -1."""
    n, jaccard = places.size, np.zeros(original.start.size)
    shared = np.empty(2 * n - 1, np.int64)
    for cluster in range(jaccard.size):
        start, stop = original.start[cluster], original.stop[cluster]
        for row in range(n):
            shared[row] = (start <= places[row]) & (places[row] < stop)
        for step in range(n - 1):
            shared[n + step] = shared[refit.children[step, 0]] + shared[refit.children[step, 1]]
        size, best_shared, best_either = shared[-1], 0, 1
        for other in range(sizes.size):
            both = shared[refit.first + other]
            either = size + sizes[other] - both
            if both * best_either > best_shared * either:
                best_shared, best_either = both, either
        jaccard[cluster] = best_shared / best_either
    return jaccard
