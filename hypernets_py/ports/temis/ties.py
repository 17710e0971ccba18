"""Order computed numbers so that rounding does not decide between equal ones."""

import numpy as np

from ...runtime.checks import Floats, Ints

# Far above the rounding error of our sums, and far below the 1e-9 to which they agree with R's.
TOLERANCE = 1e-12


def tie_ranks(values: Floats) -> Ints:
    """Ranks from 0, shared by values that differ only by rounding."""
    order = np.argsort(values)
    ascending = values[order]
    steps = np.diff(ascending, prepend=ascending[:1]) > TOLERANCE * (1 + np.abs(ascending))
    ranks = np.empty(len(values), np.int64)
    ranks[order] = np.cumsum(steps)
    return ranks


def least_by_group(groups: Ints, values: Floats, most: int | None) -> Ints:
    """The positions of each group's `most` least values, by group and value, ties as they stand."""
    order = np.argsort(groups * len(values) + tie_ranks(values), kind="stable")
    if most is None:
        return order
    ascending = groups[order]
    return order[np.arange(len(order)) - ascending.searchsorted(ascending) < most]
