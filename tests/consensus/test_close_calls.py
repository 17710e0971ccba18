"""The quick arithmetic stays within its bounds, and decides nothing that R's would not."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import hypernets_py as hn
from hypernets_py.ports.base.agglomerate import agglomerate
from hypernets_py.ports.base.close_calls import clear_merges
from hypernets_py.ports.base.cuts import cut
from hypernets_py.ports.base.kmeans.best import best_fit
from hypernets_py.ports.base.lance_williams import METHODS
from hypernets_py.ports.cluster.pam import fit_medoids
from hypernets_py.ports.consensus.distances import Metric
from hypernets_py.ports.consensus.gram_kmeans import CLOSE_CALL, gram_kmeans, gram_of
from hypernets_py.ports.consensus.medoids import clear_medoid_labels
from hypernets_py.ports.pvclust.distances import Table
from hypernets_py.ports.pvclust.rough import lay_out, rough_distances

PAIRWISE = "pairwise.complete.obs"


def awkward(missing):
    """Columns of very different sizes, some far from zero."""
    rng = np.random.default_rng(0)
    x = rng.standard_t(3, (200, 30)) * 10.0 ** rng.integers(-1, 2, 30) + rng.choice([0, 1e3], 30)
    return np.where(rng.random(x.shape) < missing, np.nan, x)


@pytest.mark.parametrize("missing", [0, 0.03])
@pytest.mark.parametrize("use", [PAIRWISE, "complete.obs"])
def test_rough_distances_are_within_their_bound(use, missing):
    x, rows = awkward(missing), np.random.default_rng(1).integers(0, 200, 170)
    for method in ("correlation", "abscor", "uncentered", "euclidean"):
        table, rough = Table(x, method, use, None), np.empty(435)
        error, exact = rough_distances(lay_out(table), rows, rough), table.distances(rows)
        assert np.abs(rough - exact).max() <= error < 1e-8 * exact.max()
    x = np.hstack([x, x[::-1]])
    quick, exact = (
        m(x, pd.RangeIndex(60))
        for m in (Metric("pearson", use).quick, Metric("pearson", use).exact)
    )
    assert np.abs(quick.values - exact.values).max() <= quick.error < 1e-10
    assert quick.error > 0 or (missing and use != PAIRWISE)


def disturbed(seed):
    """Distances with some ties, and the same off by up to 1e-9."""
    rng = np.random.default_rng(seed)
    exact = hn.dist(rng.normal(size=(14, 6))).values.round(1 + seed % 3)
    return exact, exact + rng.uniform(-1e-9, 1e-9, exact.size)


def partitions(merge):
    return [cut(merge, k).tolist() for k in range(2, 6)]


@pytest.mark.parametrize("method", METHODS)
def test_a_clear_tree_is_the_exact_one(method):
    n_clear = 0
    for exact, rough in map(disturbed, range(300)):
        if (merge := clear_merges(rough, 14, method, 1e-9, 5)) is not None:
            assert partitions(merge) == partitions(agglomerate(exact, 14, method)[0])
            n_clear += 1
    assert 100 < n_clear < 300


def test_clear_medoids_are_the_exact_ones():
    n_clear = 0
    for pair in map(disturbed, range(200)):
        exact, rough = (hn.as_dist(values).as_matrix().to_numpy(copy=True) for values in pair)
        if found := clear_medoid_labels(rough, 3, 1e-9):
            for k, labels in enumerate(found, 2):
                assert_array_equal(pd.factorize(labels)[0], fit_medoids(exact, k).labels)
            n_clear += 1
    assert 50 < n_clear < 200


def test_kmeans_on_products_is_hartigan_wong_unless_it_gives_up():
    gave_up = []
    for seed in range(300):
        rng = np.random.default_rng(seed)
        x = rng.normal(size=(rng.integers(12, 300), rng.integers(2, 40)))
        x = np.unique(x.round(), axis=0) if seed % 2 else x
        starts, iter_max = rng.permutation(len(x))[: 2 + seed % 7], 2 if seed % 5 == 0 else 10
        labels, fault = gram_kmeans(gram_of(x), np.arange(len(x)), starts, iter_max)
        if fault == CLOSE_CALL:
            gave_up.append(seed)
        else:
            fit = best_fit(x, x[starts][None], iter_max)
            assert (labels.tolist(), fault) == (fit.labels.tolist(), fit.fault)
    assert {seed % 2 for seed in gave_up} == {1}  # Only on the tables with ties.
