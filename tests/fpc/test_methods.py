"""The built-in methods on their own, and the user's methods under clusterboot."""

import random
import threading
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.cluster import DBSCAN, AgglomerativeClustering, KMeans
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import calinski_harabasz_score, silhouette_score
from sklearn.mixture import GaussianMixture
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import hypernets_py as hn
from hypernets_py.ports.fpc import core_points as density
from hypernets_py.resampling.user_randomness import reaches_generator


@pytest.mark.parametrize(
    ("criterion", "score"), [("ch", calinski_harabasz_score), ("asw", silhouette_score)]
)
def test_kmeansruns_criteria(blobs, criterion, score):
    fit = hn.kmeansruns(blobs, [5, 3], criterion, runs=5, seed=1)
    assert fit.bestk == 3
    assert fit.crit[2] == pytest.approx(score(blobs, fit.cluster))
    assert fit.crit.nonzero()[0].tolist() == [2, 4]


def test_kmeans_may_find_one_cluster():
    x = np.random.default_rng(0).normal(size=(60, 2))
    assert hn.kmeansruns(x, [1, 2, 3], runs=2, seed=1).size.tolist() == [60]
    for krange in (1, [1, 2]):
        fit = hn.clusterboot(x, 3, clustermethod=hn.kmeansCBI, krange=krange, seed=1)
        assert fit.bootmean.tolist() == [1]


def test_scaled_kmeans_passes_over_a_constant_column(blobs):
    padded = np.insert(blobs, 0, 7, axis=1)
    with_it, without = (hn.kmeansCBI(x, 3, scaling=True, seed=1) for x in (padded, blobs))
    assert with_it.partition.tolist() == without.partition.tolist()


def test_kmeansruns_prints_its_criterion_and_draws_nothing(x8, capsys):
    hn.kmeansruns(x8, 2, runs=20, critout=True, seed=1)
    assert capsys.readouterr().out.startswith("2 clusters ")
    with pytest.warns(hn.HypernetsWarning, match="plot"):
        hn.kmeansruns(x8, 2, plot=True)


@pytest.mark.parametrize("scale", [1e200, 1e-200])
def test_values_whose_squares_leave_the_range_are_refused(blobs, scale):
    with pytest.raises(hn.BadInput, match="rescale"):
        hn.kmeansCBI(blobs * scale, 3)


def test_dbscan_counts_a_border_point_for_both_clusters():
    fit = hn.dbscanCBI([6, 2, 9, 2, 3, 9, 7, 4], eps=2, MinPts=4)
    assert fit.partition.tolist() == [1, 1, 2, 1, 1, 2, 2, 1]


@pytest.mark.parametrize("seed", range(12))
def test_dbscan_agrees_with_scikit_learn(seed, monkeypatch):
    monkeypatch.setattr(density, "_STEPS_PER_CALL", 1 + 300 * seed)
    rng = np.random.default_rng(seed)
    x, eps, least = rng.integers(12, size=(80, 2)), rng.choice([0.5, 1, 2]), rng.integers(1, 9)
    want = DBSCAN(eps, min_samples=least).fit(x)
    for data in (x, hn.dist(x)):
        got = hn.dbscanCBI(data, eps, least).result
        assert (got.cluster - 1).tolist() == want.labels_.tolist()
        assert got.isseed.nonzero()[0].tolist() == want.core_sample_indices_.tolist()


def test_small_branches_are_pooled_as_noise():
    options = {"k": 3, "method": "single", "noisecut": 1}
    x = [50, *np.arange(9) / 10, *np.arange(9) / 10 + 9]
    fit = hn.clusterboot(x, 5, clustermethod=hn.hclustCBI, noisemethod=True, seed=1, **options)
    assert (fit.nc, fit.nccl, fit.result.noise) == (3, 2, True)
    assert [mask.sum() for mask in fit.result.clusterlist] == [9, 9, 1]


def average_linkage(data, k=2):
    return fcluster(linkage(data, "average"), k, "maxclust")


def as_r_would_write_it(data):
    labels = average_linkage(data)
    return {"nc": 2, "clusterlist": [labels == 1, labels == 2], "clustermethod": "mine"}


@pytest.mark.parametrize(
    ("method", "name"),
    [
        (average_linkage, "average_linkage"),
        (lambda data: np.array(["", "a", "b"])[average_linkage(data)], "<lambda>"),
        (lambda data: hn.hclustCBI(data, 2, method="average", scaling=False), "hclust/cutree"),
        (as_r_would_write_it, "mine"),
        (AgglomerativeClustering(2, linkage="average"), "AgglomerativeClustering"),
    ],
)
def test_own_average_linkage_gives_r_means(x8, method, name):
    fit = hn.clusterboot(x8, 5, clustermethod=method, seed=7)
    assert fit.bootmean[fit.partition[[0, -1]] - 1] == pytest.approx([0.9333333, 0.9])
    assert fit.clustermethod == name


def test_an_estimator_on_distances_with_noise(blobs):
    shared = {"B": 4, "noisemethod": True, "seed": 1}
    estimator = DBSCAN(1, min_samples=4, metric="precomputed")
    got = hn.clusterboot(hn.dist(blobs), clustermethod=estimator, **shared)
    want = hn.clusterboot(blobs, clustermethod=hn.dbscanCBI, eps=1, MinPts=4, **shared)
    assert got.nccl == got.nc - 1
    np.testing.assert_equal(got.bootresult, want.bootresult)
    with pytest.raises(hn.BadInput, match="distances=True"):
        hn.clusterboot(hn.dist(blobs).as_matrix(), clustermethod=estimator)
    with pytest.warns(hn.HypernetsWarning, match="precomputed"):
        hn.clusterboot(hn.dist(blobs), 1, clustermethod=DBSCAN())


@pytest.mark.parametrize(
    "estimator", [make_pipeline(StandardScaler(), KMeans()), GaussianMixture()]
)
def test_the_seed_reaches_an_estimator_and_leaves_it_untouched(blobs, estimator):
    before = repr(estimator)
    first, second = (
        hn.clusterboot(blobs, 4, clustermethod=estimator, k=6, seed=1, n_jobs=n) for n in (1, 2)
    )
    assert first.nc == 6
    np.testing.assert_equal(first.bootresult, second.bootresult)
    assert repr(estimator) == before


def test_a_pipeline_keeps_its_column_names(blobs):
    table = pd.DataFrame(blobs, columns=list("abc"))
    method = make_pipeline(make_column_transformer(("passthrough", ["a", "b"])), KMeans(3))
    got = hn.clusterboot(table, 3, clustermethod=method, seed=1)
    want = hn.clusterboot(blobs[:, :2], 3, clustermethod=KMeans, n_clusters=3, seed=1)
    np.testing.assert_equal(got.bootresult, want.bootresult)


def test_texts_and_sparse_matrices_are_resampled_as_they_are():
    texts = ["tin ore mine", "ore tin price", "rye wheat crop", "wheat rye harvest"] * 8
    method = make_pipeline(TfidfVectorizer(), KMeans(2, n_init=5))
    with pytest.raises(hn.BadInput, match="datatomatrix=False"):
        hn.clusterboot(texts, clustermethod=method)
    fit = hn.clusterboot(texts, 3, clustermethod=method, datatomatrix=False, seed=1)
    assert fit.bootmean.tolist() == [1, 1]
    fit = hn.clusterboot(TfidfVectorizer().fit_transform(texts), 3, clustermethod=method[1], seed=1)
    assert fit.bootmean.tolist() == [1, 1]


def test_fits_run_side_by_side(blobs):
    both_inside = threading.Barrier(2, timeout=30)

    def method(data):
        if len(data) < len(blobs):
            both_inside.wait()
        return average_linkage(data)

    assert hn.clusterboot(blobs, 4, clustermethod=method, n_jobs=2).nc == 2


@pytest.mark.parametrize("source", ["numpy", "python", "generator", "RRandom", "reseeded"])
def test_your_own_random_numbers_do_not_depend_on_threads(blobs, source):
    def run(n_jobs):
        if source != "reseeded":
            np.random.seed(1)  # noqa: NPY002
        random.seed(1)
        draw = {
            "python": lambda n: [random.random() for _ in range(n)],
            "generator": np.random.default_rng(1).random,
            "RRandom": hn.RRandom(1).runif,
        }.get(source, np.random.random)

        def method(data, k=2):
            threads.add(threading.current_thread())
            if source == "reseeded":
                np.random.seed(1)  # noqa: NPY002
            return np.resize(np.argsort(draw(10)) % k, len(data))

        options = {"clustermethod": method, "seed": 1, "n_jobs": n_jobs}
        strength = hn.prediction_strength(blobs, 2, 3, 4, **options)
        return strength.mean_pred, hn.clusterboot(blobs, 6, **options).bootresult

    threads = set()
    np.testing.assert_equal(run(1), run(3))
    assert threads == {threading.current_thread()}


MODULE_RNG = np.random.default_rng(0)


def draws_in_a_helper(data):
    return [helper() for _ in data]


def helper():
    return MODULE_RNG.integers(2)


def test_generators_are_found_behind_helpers_and_options():
    assert reaches_generator(draws_in_a_helper)
    assert reaches_generator(partial(average_linkage, k={"rng": random.Random()}))
    assert not reaches_generator([average_linkage, make_pipeline(StandardScaler(), KMeans())])


def test_an_error_in_your_function_says_which_run(x8):
    def fragile(data):
        return np.ones(8) if len(data) == 8 else 1 / 0

    with pytest.raises(ZeroDivisionError, match="run 1 of 'subset'"):
        hn.clusterboot(x8, bootmethod="subset", clustermethod=fragile)


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        (lambda data: [1, 2], {}, "each of 8 rows"),
        (lambda data: None, {}, "NoneType"),
        (lambda data: [np.nan] * 8, {}, "missing label"),
        (lambda data: {"clusterlist": [[True] * 7] * 2}, {}, "mask of the 8 rows"),
        (lambda data: {"labels": [1] * 8}, {}, "`partition`"),
        (average_linkage, {"kk": 2}, "'kk'"),
        (KMeans(2), {"kk": 2}, "'kk'"),
        (DBSCAN(), {"k": 2}, "no number of clusters"),
        (StandardScaler(), {}, "fit_predict"),
    ],
)
def test_unusable_methods_are_refused(x8, method, options, message):
    with pytest.raises(hn.BadInput, match=message):
        hn.clusterboot(x8, clustermethod=method, **options)
