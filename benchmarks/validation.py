"""Silhouettes, Gower's distance, clara and the gap statistic."""

import numpy as np
import pandas as pd
from sklearn.metrics import silhouette_samples

import hypernets_py as hn

from .data import blobs
from .harness import Row, peer_seconds, r_seconds, seconds


def survey(n):
    """Four measurements with some missing cells, four categories and two ranks."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame(blobs(n, 4), columns=list("abcd")).mask(rng.random((n, 4)) < 0.02)
    for place, name in enumerate("efghij"):
        table[name] = pd.Categorical(rng.choice(list("vwxyz"), n), ordered=place > 3)
    return table


def rows():
    table = survey(5_000)
    in_r = r_seconds("cluster::daisy(x)", x=table)
    yield Row("`daisy`, Gower", "5,000 x 10", seconds(lambda: hn.daisy(table)), "R", in_r, 10)

    for n, d in ((5_000, 10), (10_000, 4)):
        x = blobs(n, d)
        labels = hn.kmeans(x, 5, 50, seed=1).cluster
        yield Row(
            "`dist` and `silhouette`",
            f"{n:,} x {d}, k = 5",
            seconds(lambda x=x, labels=labels: hn.silhouette(labels, hn.dist(x))),
            "scikit-learn",
            peer_seconds(lambda x=x, labels=labels: silhouette_samples(x, labels)),
        )

    for n, samples in ((100_000, 5), (100_000, 50), (1_000_000, 5)):
        x = blobs(n, 10)
        yield Row(
            f"`clara`, {samples} samples",
            f"{n:,} x 10, k = 8",
            seconds(lambda x=x, samples=samples: hn.clara(x, 8, samples=samples)),
            "R",
            r_seconds("cluster::clara(x, 8, samples = samples)", x=x, samples=samples),
            5,
        )

    x = blobs(1_000, 6)
    yield Row(
        "`clusGap`, k-means with 25 starts",
        "1,000 x 6, k to 8, B = 20",
        seconds(lambda: hn.clusGap(x, hn.kmeans, 8, 20, nstart=25, seed=1)),
        "R",
        r_seconds("set.seed(1); cluster::clusGap(x, kmeans, 8, 20, nstart = 25)", x=x),
        10,
    )

    d = hn.dist(x := blobs(1_500, 6), "manhattan")
    in_r = r_seconds("cmdscale(dist(x, 'manhattan'))", x=x)
    yield Row("`cmdscale`", "1,500 rows", seconds(lambda: hn.cmdscale(d)), "R", in_r)
