import warnings

import numpy as np
import pandas as pd
import pytest

import hypernets_py as hn

RING = pd.DataFrame({"from": list("abcdefgh"), "to": list("bcdefgha"), "w": [9, 1, 9, 9] * 2})
MEMBERS = pd.DataFrame({"actor": list("abbcca"), "group": list("xxyyzz"), "w": range(1, 7)})


def texts(**options):
    return hn.text_hypergraph(hn.demo_corpus(), "text", "doc", **options)


HYPERGRAPHS = {
    "counts": texts,
    "tfidf": lambda: texts(weight="tfidf"),
    "edges": lambda: hn.group_hypergraph(RING, weight="w"),
    "equal edges": lambda: hn.group_hypergraph(RING.assign(w=2), weight="w"),
    "members": lambda: hn.group_hypergraph(MEMBERS, weight="w"),
    "subset": lambda: hn.hg_subset(hn.group_hypergraph(MEMBERS, weight="w"), edges=["x", "y"]),
    "count matrix": lambda: hn.Hypergraph([[1, 0], [2, 1], [0, 3]]),
    "weight matrix": lambda: hn.Hypergraph([[1, 0], [0.5, 1], [0, 3]]),
    "neighbours": lambda: hn.knn_hypergraph([[1, 0], [2, 1], [1, 3]], k=1),
}


@pytest.mark.parametrize(
    ("name", "options", "advice"),
    [
        ("counts", {}, None),
        ("count matrix", {}, None),
        ("neighbours", {}, None),
        ("equal edges", {}, None),
        ("tfidf", {}, "'random_walk'.*'idf'"),
        ("tfidf", {"edge_weights": "idf"}, None),
        ("tfidf", {"type": "random_walk"}, None),
        ("members", {}, "'random_walk'"),
        ("subset", {}, "'random_walk'"),
        ("weight matrix", {}, "'random_walk'"),
        ("members", {"type": "random_walk"}, None),
        ("edges", {}, "`edge_weights`"),
        ("edges", {"type": "random_walk"}, "`edge_weights`"),
        ("edges", {"edge_weights": RING["w"]}, None),
    ],
)
def test_ignored_weights_get_advice(name, options, advice):
    hg = HYPERGRAPHS[name]()
    with pytest.warns(match=advice) if advice else warnings.catch_warnings(action="error"):
        hn.hg_laplacian(hg, **options)


def test_stability_warns_once():
    with pytest.warns(match="tf-idf") as caught:
        hn.hg_stability(texts(weight="tfidf"), 2, n_boot=3)
    assert len(caught) == 1


@pytest.mark.parametrize("type", ["zhou", "random_walk"])
def test_stability_uses_edge_weights_in_every_fit(type):
    hg = texts(stop_words=hn.stop_words_en())
    weights = np.random.default_rng(0).gamma(1, size=len(hg.hyperedges))
    shared = {"k": 4, "type": type, "seed": 1}
    runs = hn.hg_stability(hg, n_boot=6, what="runs", edge_weights=weights, **shared)["jaccard"]
    options = {"bootmethod": "subset", "clustermethod": hn.hypergraphCBI, "edge_weights": weights}
    assert runs.tolist() == hn.clusterboot(hg, 6, **options, **shared).subsetresult.ravel().tolist()
    assert not runs.equals(hn.hg_stability(hg, n_boot=6, what="runs", **shared)["jaccard"])
