"""The faster searches for medoids that ``pamonce`` selects (Schubert and Rousseeuw 2019, 2021).

The last two make several swaps in a pass, and so may end at other medoids than the original.
"""

import numpy as np

from ...runtime.checks import Floats, Ints
from ...runtime.kernels import kernel
from ...runtime.threads import checkpoint
from .medoids import least_gain, two_nearest

_CANDIDATES_AT_ONCE = 128


def fast_swaps(distances: Floats, medoids: Ints, several: bool) -> Ints:
    """FastPAM: find each medoid's best swap in one pass, and make the best of them.

    With `several`, the others follow from the best down, until one no longer lowers the total.
    """
    medoids = np.sort(medoids)
    while True:
        checkpoint()
        changes = _changes(distances, medoids, 0, len(distances))
        best, entering = changes.min(axis=1), changes.argmin(axis=1)
        places = np.argsort(best, kind="stable") if several else np.lexsort((entering, best))[:1]
        if not best[places[0]] < -(least := least_gain(distances, medoids)):
            return np.sort(medoids)
        for place in places[best[places] < -least]:
            row = entering[place]
            if not _changes(distances, medoids, row, row + 1)[place, 0] < -least:
                break
            medoids[place] = row


def eager_swaps(distances: Floats, medoids: Ints) -> Ints:
    """FasterPAM: go round the rows, and swap each in at once if that lowers the total."""
    medoids, n = np.sort(medoids), len(distances)
    row = n_idle = 0
    while n_idle < n:
        checkpoint()
        changes = _changes(distances, medoids, row, min(row + _CANDIDATES_AT_ONCE, n))
        gaining = np.flatnonzero(changes.min(axis=0) < -least_gain(distances, medoids))
        if gaining.size:
            medoids[changes[:, gaining[0]].argmin()] = row + gaining[0]
            row, n_idle = (row + gaining[0] + 1) % n, 0
        else:
            row, n_idle = (row + changes.shape[1]) % n, n_idle + changes.shape[1]
    return np.sort(medoids)


@kernel
def _changes(distances: Floats, medoids: Ints, low: int, high: int) -> Floats:
    """Medoids by the candidates from `low` to `high`: what each swap adds to the total."""
    owner, first, second = two_nearest(distances, medoids, np.inf)
    loss = np.zeros(medoids.size)  # Of removing each medoid with no successor.
    for row in range(owner.size):
        loss[owner[row]] += second[row] - first[row]
    changes, shared = np.empty((medoids.size, high - low)), np.zeros(high - low)
    for place in range(medoids.size):
        for j in range(high - low):
            changes[place, j] = loss[place]
    for row in range(owner.size):
        line, own = distances[row, low:high], changes[owner[row]]
        near, next_near = first[row], second[row]
        for j in range(line.size):
            distance = line[j]
            shared[j] += distance - near if distance < near else 0.0
            regained = (near if distance < near else distance) - next_near
            own[j] += regained if distance < next_near else 0.0
    for medoid in medoids:
        if low <= medoid < high:
            shared[medoid - low] = np.inf
    for place in range(medoids.size):
        for j in range(high - low):
            changes[place, j] += shared[j]
    return changes
