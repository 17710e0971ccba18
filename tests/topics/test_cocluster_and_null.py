"""hg_cocluster, hg_embed and hg_null_test."""

import itertools

import numpy as np
import pandas as pd
import pytest

import hypernets_py as hn
from hypernets_py.errors import ArbitraryResult, NoRandomTable
from hypernets_py.ports.hypergraphs.null_test import statistics
from hypernets_py.ports.hypergraphs.null_test.tables import METHODS
from hypernets_py.ports.hypergraphs.walk_operator import index_arrays


def blocks(n):
    rates = np.kron(2 * np.eye(3) + 0.1, np.ones((n, 20)))
    return np.random.default_rng(0).poisson(rates)


@pytest.mark.parametrize("n", [10, 80], ids=["by LAPACK", "by Lanczos"])
def test_coclusters_are_the_blocks_and_the_embedding_is_the_svd(n):
    cells = blocks(n)
    found = hn.hg_cocluster(hn.Hypergraph(cells), 3, seed=1, what="embedding")
    names = np.array(["Cluster 1", "Cluster 2", "Cluster 3"])
    assert found["cluster"].tolist() == [*names.repeat(n), *names.repeat(20)]
    rows, columns = cells.sum(axis=1)[:, None] ** 0.5, cells.sum(axis=0)[:, None] ** 0.5
    u, _, v = np.linalg.svd(cells / rows / columns.T, full_matrices=False)
    signs = np.sign(u[np.abs(u).argmax(axis=0), range(len(v))])
    expected = (np.vstack([u / rows, v.T / columns]) * signs)[:, 1:3]
    np.testing.assert_allclose(found[["dim1", "dim2"]], expected, atol=1e-11)


def test_pieces_make_coclusters_arbitrary():
    with pytest.warns(ArbitraryResult, match="in pieces"):
        hn.hg_cocluster(hn.Hypergraph(np.kron(np.eye(3), [[2, 1], [1, 3]])), 2, seed=1)


@pytest.mark.parametrize(
    ("cells", "k", "message"),
    [
        ([[1, 0], [0, 0], [1, 1]], 2, "Nothing places 'node_2'"),
        ([[1, 0], [1, 1], [0, 1]], 3, "need more than 2 nodes"),
        (np.ones((4, 4)), 2, "directions"),
    ],
)
def test_cocluster_refusals(cells, k, message):
    with pytest.raises(hn.BadInput, match=message):
        hn.hg_cocluster(hn.Hypergraph(cells), k)


@pytest.mark.parametrize("method", ["spectral", "symnmf"])
def test_the_embedding_is_hg_clusters(method):
    hg, streams = hn.Hypergraph(blocks(10)), (hn.RRandom(1), hn.RRandom(1))
    expected = hn.hg_cluster(hg, 3, seed=streams[0], nstart=2, what="embedding", algorithm=method)
    found = hn.hg_embed(hg, 3, method=method, seed=streams[1], nstart=2)
    pd.testing.assert_frame_equal(found, expected.drop(columns="cluster"))
    assert streams[0].runif(1) == streams[1].runif(1)


@pytest.mark.parametrize("method", METHODS)
def test_random_tables_keep_the_margins(method):
    cells = np.random.default_rng(0).random((40, 30)) < 0.1
    observed = statistics.Lists(*index_arrays(hn.Hypergraph(cells).incidence))
    for table in itertools.islice(METHODS[method](observed, 30, hn.RRandom(1)), 3):
        drawn = np.zeros((40, 30), int)
        np.add.at(drawn, (np.arange(40).repeat(cells.sum(axis=1)), table), 1)
        assert (drawn.sum(axis=0) == cells.sum(axis=0)).all()
        assert (drawn != cells).any()
        assert drawn.max() == 1 or method == "configuration"


def test_the_null_test_depends_on_neither_threads_nor_the_way_of_counting(monkeypatch):
    hg = hn.Hypergraph(blocks(10))
    expected = hn.hg_null_test(hg, n=19, seed=1, n_jobs=1)
    monkeypatch.setattr(statistics, "_FEW_PAIRS", -np.inf)
    monkeypatch.setattr(statistics, "_MOST_UNBROKEN_PAIRS", 500)
    pd.testing.assert_frame_equal(hn.hg_null_test(hg, n=19, seed=1, n_jobs=3), expected, rtol=1e-11)
    assert expected.set_index("statistic").loc["avg_jaccard", "p_value"] == 0.05


def test_an_assignment_that_cannot_be_found_says_what_to_do():
    with pytest.raises(NoRandomTable, match="'swap'"):
        hn.hg_null_test(hn.Hypergraph(np.c_[np.ones(30), np.eye(30)]), method="assignment", seed=1)
