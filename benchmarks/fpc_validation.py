"""fpc's validation and further methods, and slow scikit-learn fits."""

from collections.abc import Iterator

import numpy as np
from sklearn.cluster import AgglomerativeClustering

import hypernets_py as hn

from .data import blobs
from .harness import Row, peer_seconds, r_seconds, seconds


def rows() -> Iterator[Row]:
    x = blobs(5_000)
    d, labels = hn.dist(x), hn.kmeans(x, 6, seed=1).cluster
    theirs = r_seconds("fpc::cluster.stats(d, labels)", "d <- dist(x)", x=x, labels=labels)
    ours = seconds(lambda: hn.cluster_stats(d, labels))
    yield Row("`cluster_stats`", "5,000 rows", ours, "R fpc", theirs, goal=10)

    x = blobs(1_500)
    ours, theirs = seconds(lambda: hn.pamk(x)), r_seconds("fpc::pamk(x)", x=x)
    yield Row("`pamk`", "1,500 rows", ours, "R fpc", theirs, goal=5)

    x = blobs(6_000)
    estimator, random = AgglomerativeClustering(6), np.random.default_rng(0)
    samples = [x, *(x[np.unique(random.integers(len(x), size=len(x)))] for _ in range(30))]
    theirs = peer_seconds(lambda: [estimator.fit_predict(sample) for sample in samples])
    ours = seconds(lambda: hn.clusterboot(x, 30, clustermethod=estimator, seed=1))
    work = "`clusterboot`, scikit-learn's `AgglomerativeClustering`"
    yield Row(work, "6,000 rows, B = 30", ours, "the same fits in a loop", theirs, goal=1.7)
