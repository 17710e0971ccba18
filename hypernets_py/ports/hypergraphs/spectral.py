"""Spectral clustering, from the eigenvectors on: embedding, starts and partition."""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ...errors import ArbitraryResult, NotConverged, TiedSpectrum, warn
from ...runtime.checks import Floats, Ints
from ...runtime.kernels import kernel
from ...runtime.memory import require_memory
from ..base.kmeans.finished import LLOYD_ITERATIONS, finished_fit
from ..base.kmeans.hartigan_wong import OUT_OF_ITERATIONS
from ..base.random import RRandom
from .connectivity import is_connected
from .spectrum import Spectrum, smallest
from .transition import Similarity, similarity
from .walk_operator import times

ITER_MAX = 100
# Two copies of a node, drawn as centres, would leave a cluster empty. In R rounding parts them;
# here a fixed jitter does.
_JITTER = 1e-13
_MANY_REPEATS = 0.1
_SAME_PLACE = 1e-10  # Above the eigenvectors' error, and far below the gaps between real rows.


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
    points = _unit_rows(spectrum.vectors, _JITTER, np.empty((len(spectrum.vectors), k)))
    labels, faults = _best_labels(points, starts, n_jobs)
    return Partition(labels, spectrum.is_tied(k), faults)


def kmeans_labels(points: Floats, starts: Ints, n_jobs: int | None = 1) -> tuple[Ints, Ints]:
    """The k-means of `partition` on any points: labels by first appearance, and R's faults."""
    noise = np.random.default_rng(0).uniform(-1, 1, points.shape)
    return _best_labels(np.ascontiguousarray(points * (1 + _JITTER * noise)), starts, n_jobs)


def _best_labels(points: Floats, starts: Ints, n_jobs: int | None) -> tuple[Ints, Ints]:
    # Two clusters of the same copies would otherwise trade them, on rounding, until time ran out.
    fit = finished_fit(points, points[starts], ITER_MAX, n_jobs, resolution=_SAME_PLACE)
    return by_first_appearance(fit.labels, starts.shape[1])[0], fit.faults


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
    ties = [
        f"Eigenvalues {k} and {k + 1} tie, so the partition into {k} clusters is arbitrary and "
        "may differ from R's. Choose another `k`."
        for k, fit in full.items()
        if fit.tied
    ]
    if n_tied := sum(any(fit.tied for fit in fits.values()) for fits in subsamples):
        ties.append(
            f"Eigenvalues k and k + 1 tie in {n_tied} of {len(subsamples)} subsamples, so their "
            "partitions are arbitrary and their scores may differ from R's."
        )
    if ties:
        warn(" ".join(ties), TiedSpectrum)
    faults = [fit.faults for fits in (full, *subsamples) for fit in fits.values()]
    warn_if_unfinished(np.concatenate(faults))


def warn_if_unfinished(faults: Ints) -> None:
    """Say how many starts not even Lloyd's algorithm could finish."""
    if count := np.count_nonzero(faults == OUT_OF_ITERATIONS):
        warn(
            f"{count} of {faults.size} k-means starts stopped early, and {LLOYD_ITERATIONS:,} "
            "iterations of Lloyd's algorithm did not finish them. As in R, they still compete.",
            NotConverged,
        )


def count_repeats(similarity: Similarity, spectrum: Spectrum) -> int:
    """How many nodes lie where another does in the embedding.

    Copies do, and so do near-copies, such as retweets that differ only in a word of their own.
    """
    n, generator = len(similarity.pi), np.random.default_rng(0)
    points = embedding(spectrum, spectrum.vectors.shape[1])
    points = points[np.argsort(points @ generator.random(points.shape[1]))]
    n_close = np.count_nonzero(np.abs(np.diff(points, axis=0)).max(axis=1) < _SAME_PLACE)
    # With more clusters than distinct nodes, the last eigenvectors part even exact copies.
    return max(int(n_close), n - len(np.unique(times(similarity.walk, generator.random(n)))))


def warn_if_repetitive(repeats: int, n: int) -> None:
    """Warn when starts will often draw two copies of a node."""
    if repeats >= _MANY_REPEATS * n:
        warn(
            f"{repeats:,} of {n:,} nodes repeat another, or so nearly that the embedding cannot "
            "tell them apart. With so many, R's partition can hang on rounding and may differ "
            "from this one. Consider dropping the repeats.",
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
