"""Linear and quadratic discriminant analysis, with the tolerances of R's MASS package.

A row's posterior for cluster c is proportional to share_c * |S_c|^(-1/2) * exp(-m² / 2), with m
its Mahalanobis distance from the cluster's mean under the covariance S_c.
"""

import numpy as np

from ...errors import BadInput
from ...runtime.checks import Floats, Ints
from .votes import Guess, by_scores

_LEAST_SPREAD = 1e-4
_RANK_TOLERANCE = 1e-7
_TIED_POSTERIORS = 1e-5


def discriminate(points: Floats, training: Floats, labels: Ints, quadratic: bool) -> Guess:
    """Label `points` by their posteriors. Where a cluster has no covariance, all are pooled."""
    present, sizes = np.unique(labels, return_counts=True)
    groups = [training[labels == label] for label in present]
    if len(groups) == 1:
        return Guess(np.full(len(points), present[0]))
    means = [group.mean(axis=0) for group in groups]
    centred = [group - mean for group, mean in zip(groups, means, strict=True)]
    own = [sphering for group in centred if quadratic and (sphering := _own(group))]
    if len(own) < len(groups):
        own = [(_pooled(np.vstack(centred), len(groups)), 0.0)] * len(groups)
    logs = np.log(sizes) + np.column_stack(
        [
            -np.square((points - mean) @ sphere).sum(axis=1) / 2 - log_spread
            for mean, (sphere, log_spread) in zip(means, own, strict=True)
        ]
    )
    return by_scores(np.exp(logs - logs.max(axis=1, keepdims=True)), present, _TIED_POSTERIORS)


def _own(centred: Floats) -> tuple[Floats, float] | None:
    """The map that gives a cluster unit covariance, and log |S|^(1/2); None if S is singular."""
    if len(centred) <= centred.shape[1]:
        return None
    scaled = centred / np.sqrt(len(centred) - 1)
    root = np.asarray(np.linalg.qr(scaled, mode="r"))
    spreads = np.abs(root.diagonal())
    if (spreads <= _RANK_TOLERANCE * np.linalg.norm(scaled, axis=0)).any():
        return None
    return np.linalg.inv(root), float(np.log(spreads).sum())


def _pooled(centred: Floats, k: int) -> Floats:
    """The map to unit pooled covariance, without the directions that have no spread."""
    spreads = centred.std(axis=0, ddof=1)
    if (flat := np.flatnonzero(spreads < _LEAST_SPREAD)).size:
        raise BadInput(
            f"Column {flat[0] + 1} varies by less than {_LEAST_SPREAD:g} within the clusters, "
            "too little for a discriminant; drop or rescale it, or use another `classification`."
        )
    standardised = centred / spreads / np.sqrt(len(centred) - k)
    _, deviations, directions = np.linalg.svd(standardised, full_matrices=False)
    kept = deviations > _LEAST_SPREAD
    return np.asarray(directions[kept].T / deviations[kept] / spreads[:, None])
