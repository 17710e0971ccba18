"""Building and clustering hypergraphs."""

import re
from functools import partial

import numpy as np
import pandas as pd
from sklearn import metrics
from sklearn.neighbors import kneighbors_graph

import hypernets_py as hn

from . import peers
from .data import blobs, corpus, text_hypergraph
from .harness import Row, peer_seconds, r_seconds, seconds

SMALL = (
    "On small input, much of the time is pandas building the names and tables that a hypergraph "
    "carries. The peers return a bare matrix."
)
CACHE = "SymNMF's sparse product is four fifths of a step, and is bound by the cache's bandwidth."


def compare(work, size, ours, peer, theirs, goal=2.0):
    return Row(
        work, size, seconds(ours), peer, peer_seconds(theirs), goal, SMALL if goal == 2 else CACHE
    )


def rows():
    for n in (200, 8_000):
        yield from _texts(corpus(n))
        yield from _clusters(text_hypergraph(n))
    yield _symnmf(text_hypergraph(1_000), k=5, goal=10)
    yield _symnmf(text_hypergraph(1_000), k=8, goal=10)
    yield _symnmf(text_hypergraph(200), k=3, goal=2)
    for n in (500, 10_000):
        points = blobs(n, 384) + 1
        theirs = partial(kneighbors_graph, points, 10, mode="distance", metric="cosine", n_jobs=-1)
        ours = partial(hn.knn_hypergraph, points, 10)
        yield compare("`knn_hypergraph`", f"{n:,} x 384", ours, "`kneighbors_graph`", theirs)
    for n in (2_000, 200_000):
        yield from _tables(n)


def _texts(table):
    size, stop, texts = f"{len(table):,} documents", hn.stop_words_en(), table["text"].tolist()
    build = partial(hn.text_hypergraph, table, "text", "doc", stop_words=stop)

    def count_sentences():
        return peers.count_words(
            [part for text in texts for part in re.split("[.!?;]+", text)], stop
        )

    for construction, peer, theirs in (
        ("bag", "`CountVectorizer`", partial(peers.count_words, texts, stop)),
        ("sentence", "`CountVectorizer`", count_sentences),
        (
            "window",
            "the same, 3-grams",
            partial(peers.count_words, texts, stop, ngram_range=(3, 3)),
        ),
    ):
        ours = partial(build, construction=construction)
        yield compare(f"`text_hypergraph`, {construction}", size, ours, peer, theirs)


def _clusters(hg):
    size, x = f"{len(hg.nodes):,} documents", hg.incidence
    yield compare(
        "`hg_laplacian`", size, partial(hn.hg_laplacian, hg), "SciPy", partial(peers.zhou_factor, x)
    )
    ours, theirs = partial(hn.hg_cluster, hg, 6, seed=1), partial(peers.spectral_labels, x, [6])
    yield compare("`hg_cluster`, k = 6", size, ours, "SciPy + scikit-learn", theirs)
    nodes, edges = hg.nodes.to_numpy(object), hg.hyperedges.to_numpy(object)

    def long_table():
        cells = x.tocsc().tocoo()
        return pd.DataFrame({"node": nodes[cells.row], "edge": edges[cells.col], "n": cells.data})

    yield compare(
        "`hg_get`, memberships", size, partial(hn.hg_get, hg, "memberships"), "pandas", long_table
    )


def _symnmf(hg, k, goal):
    n, factor = len(hg.nodes), peers.zhou_factor(hg.incidence)
    starts = [hn.RRandom(seed).runif(n * k, 0.5, 1.5).reshape(k, n).T for seed in range(1, 26)]
    return compare(
        f"`hg_cluster`, SymNMF, k = {k}, 25 starts",
        f"{n:,} documents",
        partial(hn.hg_cluster, hg, k, seed=1, algorithm="symnmf"),
        "the same steps, dense",
        lambda: peers.dense_symnmf((factor @ factor.T).toarray(), starts),
        goal,
    )


def _tables(n):
    random, size = np.random.default_rng(0), f"{n:,} rows"
    people, meetings = ([f"{stem}{i}" for i in random.integers(n // 10, size=n)] for stem in "pm")
    table = pd.DataFrame({"person": people, "meeting": meetings})
    in_r = "sparseMatrix(as.integer(factor(d$person)), as.integer(factor(d$meeting)), x = 1)"
    ours = seconds(partial(hn.group_hypergraph, table))
    theirs = r_seconds(in_r, "library(Matrix)", d=table)
    yield Row("`group_hypergraph`", size, ours, "R's `factor` + Matrix", theirs, floor=SMALL)

    labels = random.integers(12, size=n)
    x = pd.DataFrame({"node": [f"d{i}" for i in range(n)], "cluster": labels})
    y = x.assign(cluster=np.where(random.random(n) < 0.3, 0, labels)).iloc[::-1]
    scores = (
        metrics.adjusted_rand_score,
        metrics.adjusted_mutual_info_score,
        metrics.normalized_mutual_info_score,
    )

    def join_and_score():
        both = x.merge(y, on="node")
        return [score(both["cluster_x"], both["cluster_y"]) for score in scores]

    ours = partial(hn.hg_agreement, x, y, method=["ari", "ami", "nmi"])
    yield compare("`hg_agreement`", size, ours, "pandas + scikit-learn", join_and_score)
