"""Distances from rows to clusters, and the silhouette widths (Rousseeuw 1987) built on them."""

import numpy as np

from ...runtime.checks import Floats, Ints
from ...runtime.kernels import kernel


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
    """Each row's silhouette width and neighbouring cluster. A row on its own has width 0."""
    rows = np.arange(len(labels))
    sizes = np.bincount(labels, minlength=k)
    sums = distance_sums(distances, rows, labels, k)
    within = sums[labels, rows] / np.maximum(sizes[labels] - 1, 1)
    sums[labels, rows] = np.inf
    means = sums / sizes[:, None]
    neighbours = means.argmin(axis=0)
    between = means[neighbours, rows]
    defined = (sizes[labels] > 1) & (between != within)
    widths = np.zeros(len(labels))
    np.divide(between - within, np.maximum(between, within), out=widths, where=defined)
    return widths, neighbours
