"""The most and the least typical points of each cluster."""

from typing import NamedTuple

import numpy as np

from ..runtime.checks import Ints
from .space import Space, centres_of, squared_distances


class Examples(NamedTuple):
    """Points of one cluster, and the cluster that each borderline one leans to, or -1."""

    typical: Ints
    borderline: Ints
    leaning: Ints


def examples_of(space: Space, labels: Ints, count: int) -> list[Examples]:
    """Up to `count` points of each sort, for each cluster.

    Typical points lie nearest the centre, and borderline ones nearest to being in another cluster.
    A long text averages out its noise and so lies near a centre whatever it is about. Only texts
    in the middle half of their cluster's lengths are therefore taken.
    """
    squares = squared_distances(space.points, centres_of(space.points, labels))
    lengths, examples = space.lengths, []
    for label in range(squares.shape[1]):
        rows = np.flatnonzero(labels == label)
        if lengths is not None:
            shortest = np.quantile(lengths[rows], 0.25, method="lower")
            longest = np.quantile(lengths[rows], 0.75, method="higher")
            rows = rows[(lengths[rows] >= shortest) & (lengths[rows] <= longest)]
        own, others = squares[rows, label], squares[rows]
        others[:, label] = np.inf
        typical = np.argsort(own, kind="stable")[: min(count, (len(rows) + 1) // 2)]
        has_others = others.shape[1] > 1
        order = np.argsort(others.min(axis=1) - own if has_others else -own, kind="stable")
        borderline = order[~np.isin(order, typical)][:count]
        leaning = others[borderline].argmin(axis=1) if has_others else np.full(len(borderline), -1)
        examples.append(Examples(rows[typical], rows[borderline], leaning))
    return examples
