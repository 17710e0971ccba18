import numpy as np
import pandas as pd
import pytest

import hypernets_py as hn
from benchmarks.one_cluster import KINDS
from hypernets_py.findings.null_models import references
from hypernets_py.findings.one_cluster import one_cluster_tests
from hypernets_py.findings.separation import valley


def blobs(gap, n=300, k=2, d=3, seed=0):
    labels = np.arange(n) % k
    points = np.random.default_rng(seed).normal(size=(n, d))
    points[:, 0] += gap * labels
    return points, labels


def passes(*arguments, **options):
    return hn.one_cluster_test(*arguments, **options).table["beyond_chance"].tolist()


@pytest.mark.parametrize("model", ["gaussian", "uniform", "triangle"])
def test_references_have_the_mean_and_covariance_of_the_points(model):
    random = np.random.default_rng(0)
    points = random.lognormal(size=(60, 3)) @ random.normal(size=(3, 4))
    first, second = references(points, model, 2, random)
    np.testing.assert_allclose(first.mean(axis=0), points.mean(axis=0))
    np.testing.assert_allclose(np.cov(first.T), np.cov(points.T), atol=1e-9)
    assert not np.allclose(first, second)


def test_the_valley_is_in_standard_errors_of_uniform_data():
    random = np.random.default_rng(0)
    lines = np.sort(random.random((200, 400, 1)), axis=1)
    found = [valley(line[:200], line[200:]) for line in lines]
    assert 0 < np.mean(found) < 1
    assert max(found) < 3


@pytest.mark.parametrize("kind", KINDS)
def test_one_cluster_is_not_beyond_chance(kind):
    data = KINDS[kind](np.random.default_rng(5), 300)
    assert not hn.one_cluster_test(data, 2, n_ref=10).beyond_chance


@pytest.mark.parametrize(("gap", "separation"), [(8, "apart"), (4, "shades")])
def test_clusters_are_apart_or_shade(gap, separation):
    table = hn.one_cluster_test(blobs(gap, n=1000)[0]).table
    assert table["separation"].tolist() == [separation] * 2


def test_the_halves_of_a_cluster_fail_and_a_whole_one_passes():
    points, labels = blobs(9, n=600)
    names = np.where(labels == 1, "whole", np.where(points[:, 1] > 0, "upper", "lower"))
    table = hn.one_cluster_test(points, names).table.set_index("cluster")
    assert table["beyond_chance"].to_dict() == {"lower": False, "upper": False, "whole": True}
    assert table["neighbour"]["lower"] == "upper"


def test_leaving_out_the_middle_makes_no_gap():
    points = np.random.default_rng(0).random((600, 2)) * [5, 1]
    labels = pd.Series(points[:, 0] > 2.5).astype("Int64").mask(abs(points[:, 0] - 2.5) < 0.7)
    assert passes(points, labels) == [False, False]


def test_a_lone_cluster_is_set_against_the_rest():
    points, labels = blobs(9)
    assert passes(points, np.where(labels == 1, "a", None)) == [True]
    assert passes(points, np.ones(len(points))) == [False]


def test_a_few_outliers_neither_pass_nor_sink_a_cluster():
    points, labels = blobs(9)
    points[:2], labels[:2] = [[400, 0, 0], [410, 0, 0]], 2
    assert passes(points, labels, scale=False) == [True, True, False]


def test_long_parallel_clusters_pass_though_kmeans_would_miss_them():
    points, labels = blobs(9)
    assert passes(points * [1, 40, 1], labels, scale=False) == [True, True]


def test_manhattan_distances_have_clusters_only_if_the_data_have():
    even = np.random.default_rng(0).random((600, 3))
    assert passes(hn.dist(even, "manhattan"), even[:, 0] > 0.5) == [False, False]
    points, labels = blobs(7)
    assert passes(hn.dist(points, "manhattan"), labels) == [True, True]


def test_the_null_model_is_an_argument():
    points = blobs(4, n=1000)[0]
    lenient, flat = (hn.one_cluster_test(points, 2, null=null) for null in ("gaussian", "uniform"))
    assert flat.beyond_chance
    assert lenient.z > flat.z + 2
    assert passes(points, 2, null=lambda x, random: random.permutation(x)) == [False, False]


def test_a_table_of_clusters_is_matched_by_name():
    hg = hn.text_hypergraph(hn.demo_corpus(), "text", "doc", stop_words=hn.stop_words_en())
    fits = [hn.hg_cluster(hg, k, seed=1).sample(frac=1, random_state=0) for k in (4, 5)]
    four, five = one_cluster_tests(hg, fits)
    assert four.table["beyond_chance"].all()
    assert five.table["beyond_chance"].tolist() == (five.table["size"] > 20).tolist()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"clusters": [1, 2]}, "2 labels for 300 rows"),
        ({"clusters": pd.Series([1, 2], ["a", "b"])}, "names none of the rows"),
        ({"clusters": pd.DataFrame({"a": [1]})}, "'node' and 'cluster'"),
        ({"null": "poisson"}, "`null`"),
        ({"null": lambda points, random: points[1:]}, "shape of its points"),
        ({"n_ref": 2}, "`n_ref`"),
        ({"language": "en"}, "does not apply to a table"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    with pytest.raises(hn.BadInput, match=message):
        hn.one_cluster_test(blobs(9)[0], **arguments)
