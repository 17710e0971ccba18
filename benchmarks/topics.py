"""Topics: the verbs around a clustering, and the scikit-learn estimators.

No other Python package has these verbs. Their yardstick is ``CountVectorizer`` counting the same
corpus, which any analysis of it pays once; the goal is to take no longer.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans, SpectralClustering
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

import hypernets_py as hn

from .data import blobs, corpus
from .harness import Row, peer_seconds, r_seconds, seconds

K = 8


def rows() -> Iterator[Row]:
    for n_documents in (500, 18_000):
        yield from _verbs(n_documents)
    for n_documents in (200, 2_000):
        yield from _hypergraph_estimators(n_documents)
    for n_rows in (1_000, 50_000):
        yield from _kmeans(n_rows)


def _verbs(n_documents: int) -> Iterator[Row]:
    table = corpus(n_documents)
    counting = seconds(lambda: CountVectorizer().fit_transform(table["text"]))
    for name, work in _calls(table).items():
        yield Row(name, f"{len(table):,} documents", seconds(work), "CountVectorizer", counting, 1)


def _calls(table: Any) -> dict[str, Callable[[], Any]]:
    stop_words = hn.stop_words_en()
    whole = hn.text_hypergraph(table, "text", "doc", weight="tfidf", stop_words=stop_words)
    hg = hn.hg_subset(whole, component="largest")
    clusters = hn.hg_cluster(hg, K, seed=1, what="embedding")
    filters = {"stop_words": stop_words, "min_chars": 3, "min_content": 0.5}
    return {
        "clean_text": partial(hn.clean_text, table, "text"),
        "clean_text, every filter": partial(hn.clean_text, table, "text", **filters),
        "hg_subset": partial(hn.hg_subset, whole, size=range(3, 500), component="largest"),
        **{
            f"hg_keywords, {type}": partial(hn.hg_keywords, hg, clusters, type=type)
            for type in ("mass", "ctfidf", "centrality")
        },
        "hg_topic_sizes": partial(hn.hg_topic_sizes, hg, clusters),
        "hg_topic_quality": partial(hn.hg_topic_quality, hg, clusters),
        "hg_membership": partial(hn.hg_membership, hg, clusters),
        "hg_relations": partial(hn.hg_relations, hg, clusters, "cosine"),
        "hg_seeds": partial(hn.hg_seeds, clusters),
        "hg_classify": partial(hn.hg_classify, hg, hn.hg_seeds(clusters)),
        "hg_pagerank": partial(hn.hg_pagerank, hg),
        "hg_centrality": partial(hn.hg_centrality, hg),
        **{
            f"hg_measures, {what}": partial(hn.hg_measures, hg, what)
            for what in ("nodes", "components")
        },
    }


def _hypergraph_estimators(n_documents: int) -> Iterator[Row]:
    matrix = TfidfVectorizer().fit_transform(corpus(n_documents)["text"])
    size, options = f"{matrix.shape[0]:,} documents", {"component": "largest", "random_state": 1}
    ours = hn.HypergraphSpectralClustering(K, **options)
    theirs = SpectralClustering(K, affinity="cosine", n_init=25, random_state=1)
    yield Row(
        "HypergraphSpectralClustering",
        size,
        seconds(partial(ours.fit, matrix)),
        "scikit-learn SpectralClustering",
        peer_seconds(partial(theirs.fit, matrix)),
    )
    ours = hn.HypergraphSymNMF(K, n_init=2, max_iter=100, tol=0, **options)
    yield Row(
        "HypergraphSymNMF, 2 x 100 steps",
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
    in_r = r_seconds("set.seed(1); kmeans(x, k, 100, 10)", x=x, k=K)
    yield Row("HartiganWongKMeans, 10 starts", size, ours, "R kmeans", in_r)
    lloyd = KMeans(K, init="random", n_init=10, max_iter=100, random_state=1)
    theirs = peer_seconds(partial(lloyd.fit, x))
    yield Row("HartiganWongKMeans, 10 starts", size, ours, "scikit-learn KMeans", theirs)
