import numpy as np
import pytest
from sklearn.cluster import AgglomerativeClustering, KMeans

import hypernets_py as hn
from hypernets_py.ports.fpc.classify import Classifier
from hypernets_py.ports.fpc.lookup import find_method


@pytest.mark.parametrize("rule", ["centroid", "averagedist", "fn"])
def test_both_find_three_distant_groups(blobs, rule):
    blobs += np.repeat(10 * np.eye(3), 30, axis=0)
    options = {"clustermethod": hn.claraCBI, "classification": rule, "seed": 1}
    fit = hn.nselectboot(blobs, 8, krange=[2, 3, 5], largeisgood=True, **options)
    assert fit.kopt == 3 == np.nanargmax(fit.stabk) + 1
    assert np.isnan(fit.stabk).tolist() == [True, False, False, True, False]
    fit = hn.prediction_strength(blobs, 3, 5, 8, **options)
    assert fit.optimalk == 3
    assert [runs is None for runs in fit.predcorr] == [True, True, False, False, False]
    assert "[1] 1.0000000        NA 1.0000000 0." in repr(fit)


def test_an_estimator_is_given_each_k(blobs):
    own = hn.nselectboot(blobs, 3, clustermethod=AgglomerativeClustering(), krange=[2, 4], seed=1)
    tree = {"clustermethod": hn.hclustCBI, "method": "ward.D2", "scaling": False}
    assert own.stab == pytest.approx(hn.nselectboot(blobs, 3, krange=[2, 4], seed=1, **tree).stab)


def test_an_estimator_may_name_its_centroids(blobs):
    options = {"Gmax": 3, "M": 2, "clustermethod": KMeans(tol=0), "seed": 1}
    named = hn.prediction_strength(blobs, centroidname="cluster_centers_", **options)
    assert named.mean_pred == pytest.approx(hn.prediction_strength(blobs, **options).mean_pred)
    with pytest.raises(hn.BadInput, match="'centres' does not"):
        hn.prediction_strength(blobs, centroidname="centres", **options)


@pytest.mark.parametrize("function", [hn.nselectboot, hn.prediction_strength])
def test_random_ties_do_not_depend_on_threads(function):
    grid = np.random.default_rng(1).integers(4, size=(50, 2))

    def run(n_jobs):
        stream = hn.RRandom(1)
        sizes = {"B": 4, "krange": [2, 3]} if function is hn.nselectboot else {"M": 4, "Gmax": 3}
        options = {"clustermethod": hn.claraCBI, "classification": "centroid", "n_jobs": n_jobs}
        return vars(function(grid, seed=stream, **sizes, **options)), stream.runif(1)

    np.testing.assert_equal(run(4), run(1))


def test_a_failure_in_a_sample_that_is_never_drawn_is_not_reported():
    grid, seen = np.random.default_rng(1).integers(4, size=(50, 2)), []

    def method(data, k, strict):
        if strict and data.tobytes() not in seen:
            raise RuntimeError("Drawn ahead, before a tie moved the stream.")
        seen.append(data.tobytes())
        return hn.pam(data, k).clustering

    options = {"M": 12, "Gmax": 3, "clustermethod": method, "seed": 1}
    serial = hn.prediction_strength(grid, strict=False, n_jobs=1, **options)
    ahead = hn.prediction_strength(grid, strict=True, n_jobs=4, **options)
    np.testing.assert_equal(ahead.mean_pred, serial.mean_pred)


def test_scaled_centres_are_compared_with_scaled_rows(blobs):
    strengths = [
        hn.prediction_strength(x, 2, 4, 3, scaling=True, seed=1).mean_pred
        for x in (blobs, blobs * [1024, 1, 1] + 100)
    ]
    assert strengths[0] == pytest.approx(strengths[1])


def test_the_centroid_of_one_row_is_that_row():
    x = np.array([[0, 0], [0, 1], [10, -10], [9, -9]], float)
    method = find_method(hn.hclustCBI, x, {"method": "single", "scaling": False}, k=2)
    rows = np.arange(3)
    fit = method.fit(x, rows, None)
    guess = Classifier("centroid", method, x).guess(method, rows, fit, np.array([3]))
    assert guess.labels.tolist() == [fit.labels[2]]


def test_one_cluster_is_always_stable(blobs):
    assert hn.nselectboot(blobs, 2, clustermethod=hn.kmeansCBI, krange=1).stabk.tolist() == [0]
    assert hn.prediction_strength(blobs, 1, 2, 2, seed=1).predcorr[0].tolist() == [1, 1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"classification": "svm"}, "`classification`"),
        ({"nnk": 0}, "`nnk`"),
        ({"k": 3}, "being chosen"),
        ({"Gmax": 46}, "45 rows"),
        ({"Gmin": 5, "Gmax": 4}, "Gmax"),
        ({"centroidname": "means"}, "no centroids called"),
        ({"clustermethod": hn.dbscanCBI, "eps": 1, "MinPts": 3}, "`k`"),
    ],
)
def test_refusals(blobs, options, message):
    with pytest.raises(hn.BadInput, match=message):
        hn.prediction_strength(blobs, **options)


@pytest.mark.parametrize("rule", ["centroid", "lda", "qda"])
def test_distances_have_no_means(blobs, rule):
    options = {"clustermethod": hn.disthclustCBI, "method": "single", "classification": rule}
    with pytest.raises(hn.BadInput, match="averagedist"):
        hn.prediction_strength(hn.dist(blobs), distances=True, **options)
