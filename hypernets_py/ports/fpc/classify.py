"""Give the rows outside a sample to the sample's clusters, as fpc's ``classifnp`` does."""

from typing import Literal, NamedTuple, get_args

import numpy as np

from ...errors import BadInput
from ...runtime.checks import Bools, Floats, Ints, choice, numeric_matrix
from ...runtime.kernels import kernel
from ..base.dist import Dist
from ..base.random import RRandom
from ..base.scale import column_means, long_sums
from ..base.twister import next_uniform
from ..cluster.pam import square_distances
from ..cluster.silhouette_widths import distance_sums, farthest_distances
from .method import Fit, Method

Rule = Literal["centroid", "averagedist", "fn"]

_FUZZ = 1e-4  # R counts squared distances that are this close, relatively, as tied.


class Guess(NamedTuple):
    """Labels for some rows. Those at `tied` await a random choice among their `candidates`."""

    labels: Ints
    tied: Ints = np.empty(0, np.int64)
    candidates: Bools = np.empty((0, 0), bool)  # Tied rows by clusters, True for the nearest.

    def settle(self, generator: RRandom) -> Ints:
        """Break the ties with R's draws, which it also spends on clusters that cannot win."""
        for row, votes in zip(self.tied, self.candidates, strict=True):
            leader, n_level = 0, 1
            for label in range(1, len(votes)):
                if votes[label] > votes[leader]:
                    leader, n_level = label, 1
                elif votes[label] == votes[leader]:
                    n_level += 1
                    if n_level * next_uniform(generator.state) < 1:
                        leader = label
            self.labels[row] = leader
        return self.labels


class Classifier:
    """One of the rules "centroid", "averagedist" and "fn", on prepared data."""

    def __init__(self, rule: str, method: Method, data: Floats | Dist) -> None:
        if rule in ("knn", "lda", "qda"):
            raise BadInput(
                f"`classification={rule!r}` is not ported; use 'centroid', 'averagedist' or 'fn'."
            )
        self.rule = choice("classification", rule, get_args(Rule))
        self.on_distances = isinstance(data, Dist)
        if rule == "centroid" and self.on_distances and not method.has_medoids:
            raise BadInput(
                "Distances have no centroids, other than the medoids of claraCBI; "
                "pass `classification='averagedist'`."
            )
        self.breaks_ties_at_random = rule == "centroid" and not self.on_distances
        # Coordinates for the centroid rule, and otherwise the square matrix of distances.
        self.space = (
            numeric_matrix("data", data) if self.breaks_ties_at_random else square_distances(data)
        )

    def guess(self, method: Method, rows: Ints, fit: Fit, others: Ints) -> Guess:
        """Label `others` by the clusters that `method` found in `rows`."""
        if self.rule == "centroid" and self.on_distances:
            return Guess(self.space[rows[fit.model]][:, others].argmin(axis=0))
        if self.rule == "centroid" and (found := method.centroids(self.space, rows, fit)):
            return nearest_centroids(found[0].take(others, axis=0), found[1])
        labels = spread_labels(len(self.space), rows, fit.labels)
        members = np.flatnonzero(labels >= 0)
        labels = labels[members]
        # A cluster is empty if it held only copies of rows whose last copy went elsewhere.
        sizes = np.bincount(labels, minlength=fit.nc)
        if self.rule == "centroid":
            centres = np.full((fit.nc, self.space.shape[1]), np.inf)
            for label in np.flatnonzero(sizes):
                centres[label] = column_means(self.space[members[labels == label]])
            return nearest_centroids(self.space.take(others, axis=0), centres)
        if self.rule == "fn":
            costs = farthest_distances(self.space, members, labels, fit.nc)[:, others]
        else:
            costs = _mean_distances(self.space, members, labels, sizes, others)
        costs[sizes == 0] = np.inf
        return Guess(costs.argmin(axis=0))


def spread_labels(n: int, rows: Ints, labels: Ints) -> Ints:
    """Labels for all `n` rows: that of a row's last copy in `rows`, or -1 if it has none."""
    spread = np.full(n, -1)
    spread[rows] = labels
    return spread


def _mean_distances(
    distances: Floats, members: Ints, labels: Ints, sizes: Ints, others: Ints
) -> Floats:
    with np.errstate(invalid="ignore"):
        means = distance_sums(distances, members, labels, len(sizes))[:, others] / sizes[:, None]
    # Where rounding could decide, add again as R does.
    near = means <= np.fmin.reduce(means) * (1 + 1e-9)
    near &= near.sum(axis=0) > 1
    for label in np.flatnonzero(near.any(axis=1)):
        block = distances[np.ix_(members[labels == label], others[near[label]])]
        means[label, near[label]] = long_sums(block) / sizes[label]
    return means


def nearest_centroids(points: Floats, centres: Floats) -> Guess:
    """Each point's nearest centre, and the ties that remain."""
    labels, n_nearest = np.empty(len(points), np.int64), np.empty(len(points), np.int64)
    nearest = np.zeros((len(points), len(centres)), bool)
    _scan_centroids(points, np.ascontiguousarray(centres), labels, n_nearest, nearest)
    tied = np.flatnonzero(n_nearest > 1)
    return Guess(labels, tied, nearest[tied])


@kernel
def _scan_centroids(
    points: Floats, centres: Floats, labels: Ints, n_nearest: Ints, nearest: Bools
) -> None:
    for row in range(len(points)):
        accepted, first, count = np.inf, 0, 0
        for label in range(len(centres)):
            square = 0.0
            for column in range(points.shape[1]):
                gap = points[row, column] - centres[label, column]
                square += gap * gap
            if square <= accepted * (1 + _FUZZ) and square < np.inf:
                if square < accepted * (1 - _FUZZ):
                    for earlier in range(first, label):
                        nearest[row, earlier] = False
                    first, count = label, 0
                accepted, nearest[row, label] = square, True
                count += 1
        labels[row], n_nearest[row] = first, count
