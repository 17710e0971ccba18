"""Distances from rows to clusters, and the silhouette widths (Rousseeuw 1987) built on them."""

import numpy as np

from ...runtime.checks import Floats, Ints
from ...runtime.kernels import kernel, uint64


@kernel
def distance_sums(distances: Floats, members: Ints, labels: Ints, k: int) -> Floats:
    """Clusters by rows: the sum of the distances to the `members` that have each label."""
    sums = np.zeros((k, distances.shape[1]))
    for place in range(members.size):
        line, total = distances[members[place]], sums[labels[place]]
        for row in range(line.size):
            total[row] += line[row]
    return sums


@kernel
def condensed_sums(distances: Floats, labels: Ints, k: int) -> Floats:
    """Clusters by rows: the sum of the condensed distances to each cluster, added in row order."""
    n, start = labels.size, 0
    sums, own = np.zeros((k, n)), np.empty(k)
    for row in range(n):
        line, later = distances[start : start + n - row - 1], labels[row + 1 :]
        totals = sums[labels[row], row + 1 :]
        for j in range(line.size):
            totals[j] += line[j]
        for cluster in range(k):
            own[cluster] = sums[cluster, row]
        for j in range(line.size):
            own[uint64(later[j])] += line[j]
        for cluster in range(k):
            sums[cluster, row] = own[cluster]
        start += line.size
    return sums


@kernel
def farthest_distances(distances: Floats, members: Ints, labels: Ints, k: int) -> Floats:
    """Clusters by rows: the largest distance to the `members` that have each label."""
    farthest = np.zeros((k, distances.shape[1]))
    for place in range(members.size):
        line, largest = distances[members[place]], farthest[labels[place]]
        for row in range(line.size):
            largest[row] = line[row] if line[row] > largest[row] else largest[row]
    return farthest


@kernel
def reach_and_gap(distances: Floats, labels: Ints) -> tuple[Floats, Floats]:
    """Each row's distance to the farthest row of its cluster, and to the nearest outside it."""
    reach, gap = np.zeros(labels.size), np.zeros(labels.size)
    for row in range(labels.size):
        gap[row] = np.inf
    for other in range(labels.size):
        line, label = distances[other], labels[other]
        for row in range(labels.size):
            together, distance = labels[row] == label, line[row]
            reach[row] = distance if together & (distance > reach[row]) else reach[row]
            gap[row] = distance if (not together) & (distance < gap[row]) else gap[row]
    return reach, gap


def silhouette(distances: Floats, labels: Ints, k: int) -> tuple[Floats, Ints]:
    """Each row's silhouette width and neighbouring cluster, from a square matrix."""
    return widths_from_sums(distance_sums(distances, np.arange(len(labels)), labels, k), labels)


def condensed_silhouette(distances: Floats, labels: Ints, k: int) -> tuple[Floats, Ints]:
    """`silhouette` from condensed distances."""
    return widths_from_sums(condensed_sums(distances, labels, k), labels)


def widths_from_sums(sums: Floats, labels: Ints) -> tuple[Floats, Ints]:
    """Widths and neighbours, from sums of distances by cluster and row. A lone row has width 0."""
    rows = np.arange(len(labels))
    sizes = np.bincount(labels, minlength=len(sums))
    within = sums[labels, rows] / np.maximum(sizes[labels] - 1, 1)
    means = sums / sizes[:, None]
    means[labels, rows] = np.inf
    neighbours = means.argmin(axis=0)
    between = means[neighbours, rows]
    defined = (sizes[labels] > 1) & (between != within)
    widths = np.zeros(len(labels))
    np.divide(between - within, np.maximum(between, within), out=widths, where=defined)
    return widths, neighbours
