"""The scikit-learn estimators."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans, SpectralClustering
from sklearn.feature_extraction.text import TfidfVectorizer

import hypernets_py as hn

from .data import blobs, corpus
from .harness import Row, peer_seconds, seconds

K = 8


def rows() -> Iterator[Row]:
    yield from _hypergraph_estimators(2_000)
    yield from _kmeans(50_000)


def _hypergraph_estimators(n_documents: int) -> Iterator[Row]:
    matrix = TfidfVectorizer().fit_transform(corpus(n_documents)["text"])
    size, options = f"{matrix.shape[0]:,} documents", {"component": "largest", "random_state": 1}
    ours = hn.HypergraphSpectralClustering(K, **options)
    theirs = SpectralClustering(K, affinity="cosine", n_init=25, random_state=1)
    yield Row(
        "`HypergraphSpectralClustering`",
        size,
        seconds(partial(ours.fit, matrix)),
        "scikit-learn SpectralClustering",
        peer_seconds(partial(theirs.fit, matrix)),
    )
    ours = hn.HypergraphSymNMF(K, n_init=2, max_iter=100, tol=0, **options)
    yield Row(
        "`HypergraphSymNMF`, 2 x 100 steps",
        size,
        seconds(partial(ours.fit, matrix)),
        "the same steps in NumPy and SciPy",
        peer_seconds(partial(_plain_symnmf, matrix, restarts=2, steps=100)),
    )


def _plain_symnmf(matrix: Any, restarts: int, steps: int) -> None:
    """The updates on Zhou's sparse factors. It skips the objective, which favours it."""
    holds = matrix.sign()
    half = sparse.diags_array(np.maximum(holds.sum(axis=1).A1, 1) ** -0.5) @ holds
    half = (half @ sparse.diags_array(holds.sum(axis=0).A1 ** -0.5)).tocsr()
    for seed in range(restarts):
        factor = np.random.default_rng(seed).uniform(0.5, 1.5, (half.shape[0], K))
        for _ in range(steps):
            fitted = np.maximum(factor @ (factor.T @ factor), 1e-12)
            factor = np.maximum(factor * np.sqrt(half @ (half.T @ factor) / fitted), 1e-12)


def _kmeans(n_rows: int) -> Iterator[Row]:
    x, size = blobs(n_rows), f"{n_rows:,} rows"
    model = hn.HartiganWongKMeans(K, n_init=10, max_iter=100, random_state=1)
    ours = seconds(partial(model.fit, x))
    lloyd = KMeans(K, init="random", n_init=10, max_iter=100, random_state=1)
    theirs = peer_seconds(partial(lloyd.fit, x))
    yield Row("`HartiganWongKMeans`, 10 starts", size, ours, "scikit-learn KMeans", theirs)
