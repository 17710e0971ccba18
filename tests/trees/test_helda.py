import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import hypernets_py as hn
from hypernets_py.ports.base.lance_williams import METHODS

TABLE = pd.DataFrame({"x": [0, 1, 2, 3, 40], "y": [1, 0, 1, 5, 2]}, index=list("abcde"))


@given(seed=st.integers(0, 2**32 - 1), method=st.sampled_from(METHODS))
def test_figures_follow_their_definitions_and_add_up_to_the_total(seed, method):
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(rng.integers(3, 25), rng.integers(1, 5))).round(1)
    n, tree = len(points), hn.hclust(hn.dist(points), method)
    table, heldas = hn.inertia_table(points, method, n), hn.compute_inertia_ahc(points, method, n)
    assert_allclose(table["between"] + table["within"], points.var(axis=0, ddof=1).sum())
    assert_allclose(table["explained"] * hn.compute_global_inertia(points), table["between"])
    assert table["between"].is_monotonic_increasing
    for k in range(2, n + 1):
        labels = hn.cutree(tree, k).to_numpy() - 1
        centroids = np.array([points[labels == j].mean(axis=0) for j in range(k)])
        for found, centre in ((table["between"][k - 1], points), (heldas[k - 2], centroids)):
            squares = (centroids[labels] - centre.mean(axis=0)) ** 2
            assert found == pytest.approx(squares.sum() / (n - 1), abs=1e-12)


def test_heldas_figure_can_exceed_the_total():
    assert hn.compute_inertia_ahc(TABLE, max_clusters=2)[0] > hn.compute_global_inertia(TABLE)


@pytest.mark.parametrize("names", [["cluster", "y"], ["i", "y"], ["x", "x"]])
def test_column_names_do_not_matter(names):
    assert_array_equal(
        hn.compute_inertia_ahc(TABLE.set_axis(names, axis=1), max_clusters=4),
        hn.compute_inertia_ahc(TABLE.to_numpy(), max_clusters=4),
    )


def test_a_large_offset_costs_no_digits():
    assert_allclose(
        hn.inertia_table(TABLE + 1e9, max_clusters=5),
        hn.inertia_table(TABLE, max_clusters=5),
        1e-12,
    )


def test_identical_rows_leave_nothing_to_explain():
    table = hn.inertia_table(np.full((3, 2), 0.1), max_clusters=2)
    assert table["within"].tolist() == [0, 0]
    assert table["explained"].isna().all()


def test_centroid_of_a_cluster():
    table = TABLE.assign(i=9, group=[1, 1, 2, None, 2])
    assert hn.cluster_centroid(2, table, "group").to_dict() == {"x": 21, "y": 1.5, "i": 9}
    assert hn.cluster_centroid("1", table, "group")["x"] == 0.5
    with pytest.warns(hn.HypernetsWarning, match="clusters are '1', '2'"):
        assert hn.cluster_centroid(3, table, "group").isna().all()


@pytest.mark.parametrize(
    "function",
    [
        hn.inertia_table,
        hn.compute_inertia_ahc,
        hn.compute_global_inertia,
        lambda table: hn.cluster_centroid(1, table.assign(group=1), "group"),
    ],
)
def test_unfit_cells_are_named(function):
    with pytest.raises(hn.BadInput, match="column 'name'"):
        function(TABLE.assign(name="ore"))
    with pytest.raises(hn.BadInput, match=r"missing at row 4 \('d'\), column 'y'"):
        function(TABLE.replace(5, np.nan))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: hn.inertia_table(TABLE), "`max_clusters` is 10, but there are only 5 rows"),
        (lambda: hn.compute_inertia_ahc(TABLE, max_clusters=1), "at least 2"),
        (lambda: hn.compute_global_inertia(TABLE[:1]), "one row"),
        (lambda: hn.inertia_table(np.zeros(2_000_000)), "needs 16,000.0 GB"),
        (lambda: hn.cluster_centroid(1, TABLE, "group"), "names no column"),
        (lambda: hn.cluster_centroid([1, 2], TABLE, "x"), "one cluster"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(hn.BadInput, match=message):
        call()


def test_a_factor_of_numbers_is_not_averaged():
    table = pd.DataFrame({"x": [0.0, 2], "code": pd.Categorical([10, 20]), "group": [1, 1]})
    with pytest.raises(hn.BadInput, match="column 'code'"):
        hn.cluster_centroid(1, table, "group")
    assert hn.cluster_centroid(1, table[["group", "x"]], "group").to_dict() == {"x": 1}
