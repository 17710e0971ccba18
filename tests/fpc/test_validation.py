"""cluster_stats, calinhara, pamk and dbscan, on what R cannot be asked."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import hypernets_py as hn
from tests.examples import call_of

POINTS = np.random.default_rng(0).normal(size=(30, 2)) + np.repeat([[0], [6], [12]], 10, axis=0)
LABELS = np.repeat([1, 2, 3], 10)
D = hn.dist(POINTS)
DATED = pd.DataFrame({"a": range(30), "day": pd.date_range("2020-01-01", periods=30)})


@pytest.mark.parametrize("names", [[0, 1, 3], [-1, 0, 7], ["a", "b", "c"]])
def test_any_labels_are_numbered_in_their_order(names):
    labels, other = np.array(names)[LABELS - 1], np.arange(30) // 7
    stats = hn.cluster_stats(D.as_matrix(), labels, other)
    assert stats.table.equals(hn.cluster_stats(D, LABELS).table)
    assert stats.avg_silwidth == pytest.approx(metrics.silhouette_score(POINTS, labels))
    assert stats.corrected_rand == pytest.approx(metrics.adjusted_rand_score(labels, other))
    index = pytest.approx(metrics.calinski_harabasz_score(POINTS, labels))
    assert stats.ch == index
    assert hn.calinhara(POINTS, labels) == index


def test_a_comparison_needs_no_distances():
    stats = hn.cluster_stats(clustering=LABELS, alt_clustering=4 - LABELS, compareonly=True)
    assert stats.as_r() == {"corrected_rand": 1, "vi": 0}


def test_threads_change_nothing():
    x = np.random.default_rng(1).normal(size=(750, 2))
    d, labels = hn.dist(x), np.arange(750) % 4
    one, three = (hn.cluster_stats(d, labels, n_jobs=n_jobs) for n_jobs in (1, 3))
    assert one.indices.equals(three.indices)
    one, three = (hn.pamk(x[:150], [2, 3, 4], "multiasw", ns=2, seed=1, n_jobs=n) for n in (1, 3))
    assert one.crit.tolist() == three.crit.tolist()


def test_noise_labelled_zero_is_pointed_out():
    with pytest.warns(hn.HypernetsWarning, match="means the last cluster, 2"):
        hn.cluster_stats(D, LABELS - 1, noisecluster=True)


def test_one_cluster_is_tested_against_two_even_if_two_is_not_tried():
    assert hn.pamk(POINTS, [1, 3]).crit[0] == hn.pamk(POINTS, [1, 2, 3]).crit[0] < 0.01
    assert hn.pamk(POINTS, 1).nc == 1


def test_dbscan_prints_its_counts():
    fit = hn.dbscan([50, 0, 1, 2, 10, 11], eps=1, MinPts=3)
    printed = " ".join(repr(fit).split())
    assert printed == "dbscan Pts=6 MinPts=3 eps=1 0 1 border 3 2 seed 0 1 total 3 3"
    assert hn.dbscan([0, 1], 1, seeds=False).isseed is None


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: hn.cluster_stats(D, LABELS[1:]), "29 labels for 30 rows"),
        (lambda: hn.cluster_stats(D, LABELS, [1, 2]), "`alt_clustering` has 2 labels"),
        (lambda: hn.cluster_stats(D, [*LABELS[1:], None]), "no label for row 30"),
        (lambda: hn.cluster_stats(D), "a label for each row"),
        (lambda: hn.cluster_stats(D, [1] * 30), "one cluster"),
        (lambda: hn.cluster_stats(D, range(30)), "one row each"),
        (lambda: hn.cluster_stats(POINTS, LABELS), "pass it to `dist`"),
        (lambda: hn.cluster_stats(D * np.nan, LABELS), "rows 1 and 2 is missing"),
        (lambda: hn.calinhara(POINTS, [1] * 30), "one cluster"),
        (lambda: hn.calinhara(POINTS, LABELS, cn=2), "`cn` must be at least 3"),
        (lambda: hn.calinhara(DATED, LABELS), "`x` .* column 'day'"),
        (lambda: hn.pamk(DATED), "column 'day'"),
        (lambda: hn.dbscan(DATED, 1), "column 'day'"),
        (lambda: hn.pamk(POINTS, 30), "below the 30 rows"),
        (lambda: hn.pamk([*range(9), np.nan], [1, 2]), "missing at row 10"),
        (lambda: hn.pamk(POINTS, 2, "multiasw", ns=16), "lower `ns`"),
        (lambda: hn.pamk(np.arange(10**6)), "1,000,000 rows needs"),
        (lambda: hn.hclusttreeCBI(POINTS, 30, "single"), "below the 30 rows"),
        (lambda: hn.hclusttreeCBI(D, method="single"), "disthclusttreeCBI"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(hn.BadInput, match=message):
        call()


@pytest.mark.parametrize("rule", ["knn", "lda", "qda"])
def test_the_rules_take_one_column(rule):
    options = {"clustermethod": hn.claraCBI, "classification": rule, "seed": 1}
    assert hn.prediction_strength(POINTS[:, 0], 3, 3, 3, **options).optimalk == 3


def test_a_column_without_spread_has_no_discriminant():
    with pytest.raises(hn.BadInput, match="Column 3 varies"):
        hn.prediction_strength(np.c_[POINTS, np.ones(30)], 2, 2, classification="lda", seed=1)


def test_knn_on_distances_has_nnk_neighbours():
    options = {"clustermethod": hn.claraCBI, "classification": "knn", "krange": 3, "seed": 1}
    assert hn.nselectboot(D, 5, nnk=3, **options).stabk[2] == 0
    assert hn.nselectboot(D, 5, nnk=30, **options).stabk[2] > 0  # The largest cluster takes all.


def test_branches_are_listed_and_audited():
    options = {"clustermethod": hn.hclusttreeCBI, "method": "average", "B": 5, "seed": 1}
    fit = hn.clusterboot(POINTS[:20], **options)
    assert fit.table["size"].tolist() == [mask.sum() for mask in fit.result.clusterlist]
    assert fit.table.query("size == 10")["jaccard"].tolist() == [1, 1]
    assert hn.fragility(hn.clusterboot, POINTS[:20], repeats=1, **options).repeatable


@pytest.mark.usefixtures("in_examples")
def test_a_command_told_of_distances_uses_them():
    call = call_of("prediction_strength square.csv --distances --Gmax 3 --M 2 --seed 1")
    want = hn.prediction_strength(call.data, 2, 3, 2, hn.claraCBI, distances=True, seed=1)
    assert call.result.mean_pred.tolist() == want.mean_pred.tolist()
    call = call_of("clusterboot square.csv --distances --clustermethod hclusttree --method single")
    assert call.arguments["clustermethod"] is hn.disthclusttreeCBI
