"""Hennig's (2007) cluster-wise stability: match clusters by Jaccard index, then summarise."""

from typing import NamedTuple

import numpy as np

from ..runtime.checks import Floats, Ints
from ..runtime.kernels import kernel
from ..runtime.sums import r_mean

DISSOLVED = 0.5
RECOVERED = 0.75


@kernel
def best_matches(original: Ints, refit: Ints, n_original: int, n_refit: int) -> tuple[Floats, Ints]:
    """Each original cluster's best Jaccard index among the refitted clusters, and that cluster.

    The index of clusters A and B is |A ∩ B| / |A ∪ B|.
    `original` and `refit` label the same rows from 0. A cluster with no row scores 0 and
    matches -1. A refit label of `n_refit` or more marks a class that may not be matched.
    """
    original_size = np.zeros(n_original, np.int64)
    refit_size = np.zeros(n_refit, np.int64)
    shared = np.zeros((n_original, n_refit), np.int64)
    for row in range(original.size):
        original_size[original[row]] += 1
        if refit[row] < n_refit:
            refit_size[refit[row]] += 1
            shared[original[row], refit[row]] += 1
    jaccard = np.zeros(n_original)
    match = np.zeros(n_original, np.int64)
    for a in range(n_original):
        match[a] = -1
        for b in range(n_refit):
            if shared[a, b]:
                index = shared[a, b] / (original_size[a] + refit_size[b] - shared[a, b])
                if index > jaccard[a]:
                    jaccard[a], match[a] = index, b
    return jaccard, match


class Summary(NamedTuple):
    """Per cluster: the mean index, and how many runs dissolved it, recovered it, were scored."""

    mean: Floats
    n_dissolved: Ints
    n_recovered: Ints
    n_runs: Ints


def summarise(
    jaccard: Floats, dissolution: float = DISSOLVED, recover: float = RECOVERED
) -> Summary:
    """Summarise a clusters-by-runs matrix. NaN marks a run that was not scored."""
    scored = ~np.isnan(jaccard)
    return Summary(
        np.array([r_mean(row[keep]) for row, keep in zip(jaccard, scored, strict=True)]),
        (jaccard <= dissolution).sum(axis=1),
        (jaccard > recover).sum(axis=1),
        scored.sum(axis=1),
    )
