"""Give the rows outside a sample to the sample's clusters, as fpc's ``classifnp`` does."""

from typing import Literal, get_args

import numpy as np

from ...errors import BadInput
from ...runtime.checks import Floats, Ints, choice, numeric_matrix, whole
from ..base.dist import Dist
from ..base.scale import column_means
from ..cluster.pam import square_distances
from ..cluster.silhouette_widths import distance_sums, farthest_distances
from .discriminants import discriminate
from .method import Fit, Method
from .votes import Guess, nearest_centroids, nearest_neighbours, nearest_rows

Rule = Literal["centroid", "averagedist", "fn", "knn", "lda", "qda"]


class Classifier:
    """A `Rule`, on prepared data."""

    def __init__(self, rule: str, method: Method, data: Floats | Dist, nnk: int = 1) -> None:
        self.rule, self.nnk = choice("classification", rule, get_args(Rule)), whole("nnk", nnk)
        self.on_distances = isinstance(data, Dist)
        if rule in ("lda", "qda") and self.on_distances:
            raise BadInput(
                f"`classification={rule!r}` needs coordinates; for distances use 'averagedist', "
                "'fn' or 'knn'."
            )
        if rule == "centroid" and self.on_distances and not method.has_medoids:
            raise BadInput(
                "Distances have no centroids, other than the medoids of claraCBI; "
                "pass `classification='averagedist'`."
            )
        self.breaks_ties_at_random = rule not in ("averagedist", "fn") and not self.on_distances
        self.nearly_always_draws = self.breaks_ties_at_random and rule != "centroid"
        # Coordinates for the rules that draw, and otherwise the square matrix of distances.
        self.space = (
            numeric_matrix("data", data) if self.breaks_ties_at_random else square_distances(data)
        )

    def guess(self, method: Method, rows: Ints, fit: Fit, others: Ints) -> Guess:
        """Label `others` by the clusters that `method` found in `rows`."""
        if fit.overlapping:
            raise BadInput("Choosing k needs one cluster for each row, and `clusterlist` has not.")
        if self.rule == "centroid" and self.on_distances:
            return Guess(self.space[rows[fit.model]][:, others].argmin(axis=0))
        if self.rule == "centroid" and (found := method.centroids(self.space, rows, fit)):
            return nearest_centroids(found[0].take(others, axis=0), found[1])
        labels = spread_labels(len(self.space), rows, fit.labels)
        members = np.flatnonzero(labels >= 0)
        labels = labels[members]
        if self.rule == "knn" and self.on_distances:
            return nearest_rows(self.space[others][:, members], labels, self.nnk)
        if self.rule == "knn":
            return nearest_neighbours(self.space[others], self.space[members], labels, self.nnk)
        if self.rule in ("lda", "qda"):
            return discriminate(self.space[others], self.space[members], labels, self.rule == "qda")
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
        means[label, near[label]] = column_means(block)
    return means
