"""Calls as a translated script makes them: by position, and with names cut short."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import hypernets_py as hn

POINTS = np.random.default_rng(4).normal(size=(30, 2))


def test_arguments_stand_where_r_has_them():
    rule = hn.kmeansCBI, "centroid", None
    low = hn.nselectboot(POINTS, 2, False, *rule, [2, 3], seed=1)
    high = hn.nselectboot(POINTS, 2, False, *rule, [2, 3], False, 1, True, seed=1)
    assert_array_equal(high.stabk, 1 - low.stabk)

    d, rule = hn.dist(POINTS), (hn.claraCBI, "centroid", None)
    square = hn.prediction_strength(d.as_matrix(), 2, 3, 2, *rule, 0.8, 1, True, False, seed=1)
    assert_array_equal(
        square.mean_pred,
        hn.prediction_strength(d, 2, 3, 2, *rule, distances=True, seed=1).mean_pred,
    )


def test_names_may_be_shortened():
    short = hn.kmeans(POINTS, 3, 50, 1, "Mac", False, seed=1)
    assert_array_equal(short.centers, hn.kmeans(POINTS, 3, 50, 1, "MacQueen", seed=1).centers)
    assert_array_equal(
        hn.claraCBI(POINTS, 3, metric="man").result.objective,
        hn.pam(POINTS, 3, metric="manhattan").objective,
    )


def own(data):
    return hn.clusterboot(data, clustermethod=lambda rows: [1] * len(rows), datatomatrix=False)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: hn.kmeans(POINTS, 2, trace=True), "`trace=True`"),
        (lambda: hn.kmeans(POINTS * 1e200, 2, seed=1), "overflow"),
        (lambda: hn.pam(hn.dist(POINTS), 2, diss=False), "the data are distances"),
        (lambda: hn.RRandom("twelve"), "whole number"),
        (lambda: own(hn.Hypergraph(np.ones((4, 2)))), "hypergraphCBI"),
        (lambda: own({"x": [1, 2]}), "not dict"),
    ],
)
def test_what_cannot_be_done_is_named(call, message):
    with pytest.raises(hn.BadInput, match=message):
        call()
