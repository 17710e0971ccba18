"""No result depends on the number of BLAS threads, which cannot be limited on Apple's Accelerate.

The inputs are large enough for BLAS to split its work. Labels and counts must be equal. Other
numbers may move in their last digits, as they do from one BLAS to another.
"""

import warnings

import numpy as np
import pandas as pd
import pytest
import scipy.linalg  # noqa: F401  (Loaded first, so that its BLAS gets the limits too.)
from threadpoolctl import threadpool_limits

import hypernets_py as hn
from hypernets_py.analysis.tables import leaves
from hypernets_py.runtime import blas


def answers(n=600, n_columns=24):
    """Answers from 1 to 5 in three groups. A tenth of the rows are repeated."""
    generator = np.random.default_rng(0)
    centres = generator.uniform(2, 4, (3, n_columns))[generator.integers(3, size=n)]
    table = np.round(centres + generator.normal(size=centres.shape)).clip(1, 5)
    table[-n // 10 :] = table[: n // 10]
    return table


def texts(n=400):
    generator = np.random.default_rng(0)
    words = np.array([f"{a}{b}{c}x" for a in "bcdfghjk" for b in "aeiou" for c in "lmnprstvwz"])
    drawn = (generator.zipf(1.3, (n, 30)) + generator.integers(4, size=(n, 1)) * 90) % len(words)
    drawn[-n // 10 :] = drawn[: n // 10]
    return pd.DataFrame({"doc": [f"d{i}" for i in range(n)], "text": map(" ".join, words[drawn])})


def hypergraph(**options):
    return hn.text_hypergraph(texts(), column="text", id="doc", **options)


def boot(data, **options):
    return hn.clusterboot(data, B=2, k=3, seed=1, **options).jaccard


def cuts(points):
    return hn.cutree(hn.hclust(hn.dist(points), "average"), range(2, 30))


def tree_of_texts():
    tree = hn.corpus_clust(hn.corpus_dtm(texts().set_index("doc")["text"]), ca_dims=20)
    return hn.cutree(tree, range(2, 30))


ANALYSES = {
    "dense spectrum": lambda: hn.hg_cluster(hypergraph(sparse=False), k=4, seed=1),
    "sparse spectrum": lambda: hn.hg_cluster(hypergraph(sparse=True), k=4, seed=1),
    "stability": lambda: hn.hg_stability(hypergraph(), k=[3, 4], n_boot=2, seed=1),
    "neighbours": lambda: hn.hg_get(hn.knn_hypergraph(answers(), k=5)),
    "tree of texts": tree_of_texts,
    "components": lambda: [fit := hn.prcomp(answers()), cuts(np.asarray(fit.x)[:, :5])],
    "scaling": lambda: [points := hn.cmdscale(hn.dist(answers()), 5), cuts(points)],
    "rank correlation": lambda: hn.cor(answers(600, 60), method="spearman"),
    "gap": lambda: hn.clusGap(answers(), hn.kmeans, 2, B=2, seed=1).Tab,
    "jitter": lambda: boot(answers(), clustermethod=hn.kmeansCBI, bootmethod=["jitter", "noise"]),
    "wide jitter": lambda: boot(
        answers(400, 150),
        clustermethod=hn.hclustCBI,
        method="complete",
        bootmethod=["jitter", "noise"],
    ),
    "discriminants": lambda: (
        hn.nselectboot(
            answers(), B=2, clustermethod=hn.kmeansCBI, classification="lda", krange=[2, 3], seed=1
        ).stab
    ),
    "clusters of a table": lambda: hn.find_clusters(answers(400), seed=1).labels,
    "clusters of texts": lambda: hn.find_clusters(texts(), column="text", seed=1).labels,
}


def columns_under(n_threads, analysis):
    with threadpool_limits(n_threads, "blas"), warnings.catch_warnings(action="ignore"):
        tables = {
            path: pd.DataFrame(np.atleast_1d(leaf) if np.ndim(leaf) == 0 else leaf)
            for path, leaf in leaves(analysis())
        }
    assert tables
    return tables


@pytest.mark.parametrize("name", ANALYSES)
def test_any_number_of_threads_gives_the_same(name, monkeypatch):
    monkeypatch.setattr(blas, "_libraries", lambda scipy_is_loaded: [])
    one, three = (columns_under(n_threads, ANALYSES[name]) for n_threads in (1, 3))
    assert one.keys() == three.keys()
    for path, table in one.items():
        pd.testing.assert_frame_equal(three[path], table, rtol=1e-9, atol=1e-9, obj=str(path))
