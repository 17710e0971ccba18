"""Spectral clustering, from the eigenvectors on: embedding, starts and partition."""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ...errors import ArbitraryResult, warn
from ...runtime.checks import Floats, Ints
from ...runtime.kernels import kernel
from ...runtime.memory import require_memory
from ..base.kmeans import warn_unfinished
from ..base.kmeans.best import best_fit
from ..base.random import RRandom
from .connectivity import is_connected
from .spectrum import Spectrum, smallest
from .transition import Similarity, similarity
from .walk_operator import times

ITER_MAX = 100
_JITTER = 1e-13
_MANY_REPEATS = 0.1


class Partition(NamedTuple):
    """Labels from 0 in order of first appearance, and what may need a warning."""

    labels: Ints
    tied: bool
    faults: Ints


def embedding(spectrum: Spectrum, k: int) -> Floats:
    """The first `k` eigenvectors, with each row scaled to length 1."""
    return _unit_rows(spectrum.vectors, 0.0, np.empty((len(spectrum.vectors), k)))


def draw_starts(n: int, k: int, nstart: int, generator: RRandom) -> Ints:
    """The rows that R starts from. Its rounding makes every row distinct, repeats included."""
    require_memory(16 * nstart * k * (k + 8), f"{nstart:,} starts", "Lower `nstart` or `k`.")
    return generator.draw_many(n, k, nstart)


def seeded_starts(
    n: int, ks: Iterable[int], nstart: int, seed: int, sample_kind: str
) -> dict[int, Ints]:
    """The starts for each k when every fit is seeded anew. They serve any `n` nodes."""
    return {k: draw_starts(n, k, nstart, RRandom(seed, sample_kind)) for k in ks}


def partition(spectrum: Spectrum, starts: Ints, n_jobs: int | None = 1) -> Partition:
    """Run k-means on the embedding, from each row of `starts`."""
    k = starts.shape[1]
    # Two copies of a node, drawn as centres, would leave a cluster empty. In R rounding parts
    # them; here a fixed jitter does.
    points = _unit_rows(spectrum.vectors, _JITTER, np.empty((len(spectrum.vectors), k)))
    fit = best_fit(points, points[starts], ITER_MAX, n_jobs=n_jobs)
    return Partition(by_first_appearance(fit.labels, k)[0], spectrum.is_tied(k), fit.faults)


def partitions(
    incidence: csr_array, type: str, starts: Mapping[int, Ints], edge_weights: Floats | None = None
) -> dict[int, Partition] | None:
    """The whole chain, with one eigendecomposition for every k. None if disconnected."""
    if not is_connected(incidence):
        return None
    spectrum = smallest(similarity(incidence, type, edge_weights), max(starts))
    return {k: partition(spectrum, rows) for k, rows in starts.items()}


def by_first_appearance(labels: Ints, k: int) -> tuple[Ints, Ints]:
    """Renumber labels below `k`. Also returns the old label of each new one, unused ones last."""
    first = np.full(k, len(labels))
    first[labels[::-1]] = np.arange(len(labels) - 1, -1, -1)
    old = np.argsort(first, kind="stable")
    return np.argsort(old).astype(np.min_scalar_type(k))[labels], old


def cluster_names(k: int) -> np.ndarray:
    """``Cluster 1`` to ``Cluster k``, to be indexed by labels."""
    return np.array([f"Cluster {label}" for label in range(1, k + 1)], dtype=object)


def warn_if_arbitrary(
    full: Mapping[int, Partition], subsamples: list[Mapping[int, Partition]]
) -> None:
    """Give the warnings of a whole call, each once."""
    for k, fit in full.items():
        if fit.tied:
            warn(
                f"Eigenvalues {k} and {k + 1} tie, so the partition into {k} clusters is "
                "arbitrary and may differ from R's. Choose another `k`.",
                ArbitraryResult,
            )
    if n_tied := sum(any(fit.tied for fit in fits.values()) for fits in subsamples):
        warn(
            f"Eigenvalues k and k + 1 tie in {n_tied} of {len(subsamples)} subsamples, so their "
            "partitions are arbitrary and their scores may differ from R's.",
            ArbitraryResult,
        )
    faults = [fit.faults for fits in (full, *subsamples) for fit in fits.values()]
    warn_unfinished(np.concatenate(faults), ITER_MAX)


def count_repeats(similarity: Similarity) -> int:
    """How many nodes the Laplacian cannot tell from an earlier one."""
    n = len(similarity.pi)
    return n - len(np.unique(times(similarity.walk, np.random.default_rng(0).random(n))))


def warn_if_repetitive(repeats: int, n: int) -> None:
    """Warn when starts will often draw two copies of a node."""
    if repeats >= _MANY_REPEATS * n:
        warn(
            f"{repeats:,} of {n:,} nodes repeat another. With so many, R's partition can hang on "
            "rounding and may differ from this one. Consider dropping the repeats.",
            ArbitraryResult,
        )


@kernel
def _unit_rows(vectors: Floats, jitter: float, out: Floats) -> Floats:
    for i in range(out.shape[0]):
        square = 0.0
        for j in range(out.shape[1]):
            square += vectors[i, j] * vectors[i, j]
        length = math.sqrt(square)
        for j in range(out.shape[1]):
            code = (i * 0x9E3779B1 + j + 1) * 0x2545F4914F6CDD1D
            noise = float((code ^ (code >> 29)) * 0x2545F4914F6CDD1D) * 2.0**-63
            out[i, j] = vectors[i, j] / length * (1 + jitter * noise)
    return out
