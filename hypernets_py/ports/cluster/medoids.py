"""The search for medoids (Kaufman and Rousseeuw 1990), on a square matrix of distances.

Sums run over the rows in order, because R's ties are ties of rounded sums. The loops take one
row at a time and add its term to every candidate, which keeps that order and still vectorises.
"""

import numpy as np

from ...errors import BadInput
from ...runtime.checks import Bools, Floats, Ints
from ...runtime.kernels import kernel, uint64
from ...runtime.threads import checkpoint

_EPSILON = float(np.finfo(float).eps)


def require_fewer_than_rows(k: int, n: int) -> None:
    """Refuse as many medoids as there are rows."""
    if k >= n:
        raise BadInput(f"`k` is {k}, but must be below the {n} rows; lower it.")


def build_medoids(distances: Floats, k: int) -> Ints:
    """Add, `k` times, the row that lowers the total distance most. Ties go to the last row."""
    nearest = np.full(len(distances), _beyond(distances))
    is_medoid = np.zeros(len(distances), bool)
    for _ in range(k):
        checkpoint()
        _add_medoid(distances, nearest, is_medoid)
    return np.flatnonzero(is_medoid)


def swap_medoids(distances: Floats, medoids: Ints) -> tuple[Ints, float]:
    """Make the best exchange of a medoid for another row, until none lowers the total.

    Also returns the total as R keeps it, swap by swap. Its last bits choose among random starts.
    """
    medoids = np.sort(medoids)
    total = total_distance(distances, medoids)
    no_second = _beyond(distances) if len(medoids) == 1 else np.inf
    while True:
        checkpoint()
        change, leaving, entering = _best_swap(distances, medoids, no_second)
        if not change < -16 * _EPSILON * abs(total):  # A smaller gain is only rounding.
            return medoids, total
        medoids[leaving] = entering
        medoids.sort()
        total += change


def least_gain(distances: Floats, medoids: Ints) -> float:
    """The gain below which a swap that was summed from large, cancelling terms is rounding."""
    second = two_nearest(distances, medoids, np.inf)[2]
    return 16 * _EPSILON * float(np.abs(second).sum())


def _beyond(distances: Floats) -> float:
    """The distance to a medoid that is not there yet. Its last bits settle ties as R does."""
    return 1.1 * float(distances.max()) + 1


@kernel
def total_distance(distances: Floats, medoids: Ints) -> float:
    """The sum of each row's distance to its nearest medoid."""
    total = 0.0
    for distance in two_nearest(distances, medoids, np.inf)[1]:
        total += distance
    return total


def assign_to_medoids(distances: Floats, medoids: Ints) -> tuple[Ints, Ints]:
    """Label the rows from 0 by first appearance, and list the sorted `medoids` in that order."""
    labels = two_nearest(distances, medoids, np.inf)[0]
    labels[medoids] = np.arange(len(medoids))  # Each leads its own cluster, even beside its twin.
    return labels, medoids[renumber(labels, len(medoids))]


@kernel
def renumber(labels: Ints, k: int) -> Ints:
    """Number the clusters by first appearance, in place. Returns their old numbers."""
    new_of, old_of, n_seen = np.zeros(k, np.int64), np.zeros(k, np.int64), 0
    for row in range(labels.size):
        old = uint64(labels[row])
        if new_of[old] == 0:
            old_of[n_seen] = old
            n_seen += 1
            new_of[old] = n_seen
        labels[row] = new_of[old] - 1
    return old_of


@kernel
def _add_medoid(distances: Floats, nearest: Floats, is_medoid: Bools) -> None:
    n = nearest.size
    gains = np.zeros(n)
    for row in range(n):
        line, current = distances[row], nearest[row]
        for candidate in range(n):
            gain = current - line[candidate]
            gains[candidate] += gain if gain > 0.0 else 0.0
    best, best_gain = 0, 0.0
    for candidate in range(n):
        if not is_medoid[candidate] and gains[candidate] >= best_gain:
            best, best_gain = candidate, gains[candidate]
    is_medoid[best] = True
    for row in range(n):
        nearest[row] = min(nearest[row], distances[best, row])


@kernel
def two_nearest(distances: Floats, medoids: Ints, no_second: float) -> tuple[Ints, Floats, Floats]:
    """Each row's nearest medoid, the distance to it, and the distance to the runner-up."""
    n = len(distances)
    owner, first, second = np.zeros(n, np.int64), np.zeros(n), np.zeros(n)
    for row in range(n):
        first[row] = second[row] = no_second
    for place in range(medoids.size):
        line = distances[medoids[place]]
        for row in range(n):
            if line[row] < first[row]:
                owner[row], first[row], second[row] = place, line[row], first[row]
            elif line[row] < second[row]:
                second[row] = line[row]
    return owner, first, second


@kernel
def _best_swap(distances: Floats, medoids: Ints, no_second: float) -> tuple[float, int, int]:
    """The change in the total, the place of the medoid that leaves, and the row that enters.

    All swaps are estimated in one pass. Those within rounding of the best are then summed again
    in R's order, and the first lowest wins.
    """
    n = len(distances)
    owner, first, second = two_nearest(distances, medoids, no_second)
    estimates = estimate_swaps(distances, medoids, owner, first, second)
    lowest = total = 0.0
    for row in range(n):
        total += abs(first[row])
        for place in range(medoids.size):
            lowest = min(lowest, estimates[place, row])
    # The terms of a swap that does not raise the total add up to at most twice the total.
    close_enough = lowest + 16 * n * _EPSILON * total
    best, leaving, entering = 0.0, 0, 0
    for candidate in range(n):
        for place in range(medoids.size):
            if estimates[place, candidate] < close_enough:
                line, old_line = distances[candidate], distances[medoids[place]]
                change = 0.0
                for row in range(n):
                    fallback = second[row] if old_line[row] == first[row] else first[row]
                    change += min(line[row], fallback) - first[row]
                if change < best:
                    best, leaving, entering = change, place, candidate
    return best, leaving, entering


@kernel
def estimate_swaps(
    distances: Floats, medoids: Ints, owner: Ints, first: Floats, second: Floats
) -> Floats:
    """The change that each swap makes: medoids by rows (Schubert and Rousseeuw 2019)."""
    n = len(distances)
    whoever_leaves = np.zeros(n)
    estimates = np.zeros((medoids.size, n))
    for row in range(n):
        line, if_owner_leaves = distances[row], estimates[owner[row]]
        near, next_near = first[row], second[row]
        for candidate in range(n):
            distance = line[candidate]
            kept = distance if distance < near else near
            whoever_leaves[candidate] += kept - near
            if_owner_leaves[candidate] += (distance if distance < next_near else next_near) - kept
    for medoid in medoids:
        whoever_leaves[medoid] = np.inf
    for place in range(medoids.size):
        for candidate in range(n):
            estimates[place, candidate] += whoever_leaves[candidate]
    return estimates
