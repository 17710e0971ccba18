"""``pam`` for every k on distances that are a little off, given up at the first close call."""

import numpy as np

from ...runtime.checks import Floats, Ints
from ...runtime.threads import checkpoint
from ..base.close_calls import EPSILON
from ..cluster.medoids import estimate_swaps, two_nearest


class _CloseCall(Exception):
    """Exact distances could decide this the other way."""


def clear_medoid_labels(square: Floats, most_clusters: int, error: float) -> list[Ints] | None:
    """pam's clusters for k from 2, or None if an `error` in the distances could change them."""
    n = len(square)
    totals = square.sum(axis=0)
    # A choice compares two sums of n differences, which both sides round as they add.
    margin = n * (4 * error + 16 * EPSILON * (totals.max() + n))
    try:
        built, found = [_clear_least(totals, margin)], []
        for _ in range(2, most_clusters + 1):  # The build for k carries on from that for k - 1.
            medoids = np.array(built)
            owner, nearest, _ = two_nearest(square, medoids, np.inf)
            gains = estimate_swaps(square, medoids, owner, nearest, nearest)[0]
            built.append(_clear_least(gains, margin))
            found.append(_after_swaps(square, np.array(built), margin))
    except _CloseCall:
        return None
    return found


def _after_swaps(square: Floats, medoids: Ints, margin: float) -> Ints:
    while True:
        checkpoint()
        owner, first, second = two_nearest(square, medoids, np.inf)
        changes = estimate_swaps(square, medoids, owner, first, second).ravel()
        best = _clear_least(np.append(changes, 0.0), margin)  # The last is to stop.
        if best == changes.size:
            if not (second - first).min() > margin:
                raise _CloseCall
            return owner
        leaving, entering = divmod(best, len(square))
        medoids[leaving] = entering


def _clear_least(values: Floats, margin: float) -> int:
    best = int(values.argmin())
    if np.count_nonzero(values <= values[best] + margin) != 1:
        raise _CloseCall
    return best
