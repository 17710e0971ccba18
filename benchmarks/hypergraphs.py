"""Building and clustering hypergraphs."""

from functools import partial

from sklearn.neighbors import kneighbors_graph

import hypernets_py as hn

from . import peers
from .data import blobs, corpus, text_hypergraph
from .harness import Row, peer_seconds, seconds

ONE_CORE = "Over half of one fit is the eigensolver, whose steps follow each other on one core."
CACHE = "SymNMF's sparse product is four fifths of a step, and is bound by the cache's bandwidth."


def rows():
    yield _bag_of_words(corpus(30_000))
    yield _spectral(text_hypergraph(8_000), "zhou", goal=4)
    yield _spectral(text_hypergraph(30_000), "random_walk", goal=2)
    yield _symnmf(text_hypergraph(1_000), k=8, goal=10)
    yield _neighbours(blobs(10_000, 384) + 1)


def _bag_of_words(table):
    stop = hn.stop_words_en()
    return Row(
        "`text_hypergraph`",
        f"{len(table):,} documents",
        seconds(partial(hn.text_hypergraph, table, "text", "doc", stop_words=stop)),
        "`CountVectorizer`",
        seconds(partial(peers.count_words, table["text"].tolist(), stop)),
    )


def _spectral(hg, type, goal):
    return Row(
        f"`hg_cluster`, {type}, k = 6",
        f"{len(hg.nodes):,} documents",
        seconds(partial(hn.hg_cluster, hg, 6, type, seed=1)),
        "SciPy + scikit-learn",
        peer_seconds(partial(peers.spectral_labels, hg.incidence, [6], type)),
        goal,
        ONE_CORE,
    )


def _symnmf(hg, k, goal):
    n, factor = len(hg.nodes), peers.zhou_factor(hg.incidence)
    starts = [hn.RRandom(seed).runif(n * k, 0.5, 1.5).reshape(k, n).T for seed in range(1, 26)]
    return Row(
        f"`hg_cluster`, SymNMF, k = {k}, 25 starts",
        f"{n:,} documents",
        seconds(partial(hn.hg_cluster, hg, k, seed=1, algorithm="symnmf")),
        "the same steps, dense",
        peer_seconds(lambda: peers.dense_symnmf((factor @ factor.T).toarray(), starts)),
        goal,
        CACHE,
    )


def _neighbours(points):
    theirs = partial(kneighbors_graph, points, 10, mode="distance", metric="cosine", n_jobs=-1)
    return Row(
        "`knn_hypergraph`",
        "{:,} x {}".format(*points.shape),
        seconds(partial(hn.knn_hypergraph, points, 10)),
        "`kneighbors_graph`",
        peer_seconds(theirs),
    )
