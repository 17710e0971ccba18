"""The edges of a tree: the set of columns under each merge."""

from typing import NamedTuple

import numpy as np

from ...runtime.checks import Ints
from ...runtime.kernels import kernel
from ..base.hclust import Hclust


class Edges(NamedTuple):
    """Each edge is a stretch of the tree's leaves, so its two ends identify it (Day 1985)."""

    places: Ints  # Each column's place among the leaves.
    ends: Ints  # Each edge's first and last place.
    keys: Ints  # Those as one number, sorted,
    by_key: Ints  # and the edge that each belongs to.


def edges_of(tree: Hclust) -> Edges:
    """Index the edges of `tree`."""
    places = np.argsort(tree.order)
    ends = np.ascontiguousarray(_spans(tree.merge, places)[:, :2])
    keys = ends[:, 0] * len(places) + ends[:, 1]
    return Edges(places, ends, np.sort(keys), np.argsort(keys))


@kernel
def _spans(merge: Ints, places: Ints) -> Ints:
    """For each merge, the lowest and the highest of its columns' `places`, and their number."""
    spans = np.empty((len(merge), 3), np.int64)
    for step in range(len(merge)):
        low, high, size = places.size, 0, 0
        for child in merge[step]:
            low = min(low, places[-child - 1] if child < 0 else spans[child - 1, 0])
            high = max(high, places[-child - 1] if child < 0 else spans[child - 1, 1])
            size += 1 if child < 0 else spans[child - 1, 2]
        spans[step, 0], spans[step, 1], spans[step, 2] = low, high, size
    return spans


@kernel
def count_shared(edges: Edges, merge: Ints, counts: Ints) -> None:
    """Add one to the count of each of `edges` that the tree `merge` has too."""
    spans = _spans(merge, edges.places)
    for step in range(len(spans)):
        low, high, size = spans[step, 0], spans[step, 1], spans[step, 2]
        if high - low + 1 == size:
            key = low * edges.places.size + high
            at = np.searchsorted(edges.keys, key)
            if at < edges.keys.size and edges.keys[at] == key:
                counts[edges.by_key[at]] += 1
