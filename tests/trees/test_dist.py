import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import pdist, squareform

import hypernets_py as hn

NAN = np.nan


@pytest.fixture(scope="module")
def points():
    """Enough rows for several tiles and several blocks of work."""
    return np.random.default_rng(1).normal(size=(1300, 20))


@pytest.mark.parametrize(
    ("method", "scipy_method"),
    [
        ("euclidean", "euclidean"),
        ("maximum", "chebyshev"),
        ("manhattan", "cityblock"),
        ("canberra", "canberra"),
    ],
)
def test_agrees_with_scipy_on_any_number_of_threads(points, method, scipy_method):
    serial = hn.dist(points, method, n_jobs=1).values
    assert_allclose(serial, pdist(points, scipy_method), rtol=1e-13)
    assert_array_equal(hn.dist(points, method, n_jobs=3), serial)


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("euclidean", (25 * 4 / 3) ** 0.5),
        ("maximum", 4),
        ("manhattan", 7 * 4 / 3),
        ("canberra", (3 / 5 + 1) * 4 / 2),
        ("binary", 1 / 2),
        ("minkowski", (91 * 4 / 3) ** (1 / 3)),
    ],
)
def test_missing_cells_scale_the_sum(method, expected):
    rows = [[1, NAN, 0, 0], [4, 2, 4, 0], [NAN, 1, NAN, NAN]]
    found = hn.dist(rows, method, p=3).values
    assert found[0] == pytest.approx(expected)
    assert np.isnan(found[1])


@pytest.mark.parametrize("method", ["euclidean", "maximum", "manhattan", "canberra", "minkowski"])
@pytest.mark.parametrize("n_columns", [1, 4, 7])
def test_a_missing_cell_in_another_row_changes_no_bit(points, method, n_columns):
    complete = points[:40, :n_columns]
    with_gap = np.vstack([complete, np.full(n_columns, NAN)])
    assert_array_equal(
        hn.dist(complete, method, p=1), hn.dist(with_gap, method, p=1).take(range(40))
    )


def test_rows_of_zeros():
    assert hn.dist(np.zeros((2, 3)), "binary").values.tolist() == [0]
    assert np.isnan(hn.dist(np.zeros((2, 3)), "canberra").values).all()


def test_square_and_condensed_forms_convert(points):
    table = pd.DataFrame(points[:5], index=list("abcde"))
    d = hn.dist(table)
    square = d.as_matrix()
    assert_array_equal(square, squareform(d.values))
    assert list(square.index) == list(square.columns) == list(hn.as_dist(square).labels)
    assert_array_equal(hn.as_dist(square), d)
    assert hn.as_dist(d.values).Size == 5
    assert_array_equal(d**2, d.values**2)


def test_as_dist_reads_below_the_diagonal():
    assert hn.as_dist([[0, 9], [1, 0]]).values.tolist() == [1]


def test_take_allows_any_order_and_repeats(points):
    table, rows = pd.DataFrame(points[:5], index=list("abcde")), [3, 0, 3, 4]
    taken = hn.dist(table).take(rows)
    assert_array_equal(taken, hn.dist(table.iloc[rows]))
    assert list(taken.labels) == list("dade")


def test_one_row_has_no_distances():
    assert len(hn.dist([[1, 2]])) == 0


def test_methods_may_be_shortened():
    assert hn.dist([1, 2], "man").method == "manhattan"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: hn.dist(pd.DataFrame({"x": [1, 2], "name": ["a", "b"]})), "column 'name'"),
        (lambda: hn.dist([1, np.inf]), "infinite at row 2"),
        (lambda: hn.dist([1, 2], "ma"), "must be one of"),
        (lambda: hn.dist([1, 2], "minkowski", p=0), "`p`"),
        (lambda: hn.as_dist(np.ones((3, 2))), "not 3 by 2"),
        (lambda: hn.as_dist(np.ones(4)), "not one for each pair"),
        (lambda: hn.Dist(np.ones(4), 3), "one value a pair"),
        (lambda: hn.dist([1, 2]).take([2]), "from 0 to 1"),
        (lambda: hn.dist(np.zeros(2_000_000)), r"2,000,000 rows needs 16,000.0 GB.*kmeans"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(hn.BadInput, match=message):
        call()


def test_arithmetic_keeps_the_rows_names():
    table = pd.DataFrame({"x": [0, 1, 4]}, index=list("abc"))
    d = hn.dist(table)
    mixed = 1 - d / d.values.max() + np.float64(2) * d**2 - 4 / d
    assert_allclose(mixed, [-1.25, 31, 18.25 - 4 / 3])
    assert list(hn.hclust(mixed).labels) == list("abc")
    assert d.values.tolist() == [1, 4, 3]
    for other in (table[::-1], table[:2]):
        with pytest.raises(hn.BadInput, match="not of the same rows"):
            d + hn.dist(other)


def test_a_masked_cell_is_missing():
    masked = np.ma.masked_equal([[0, 0], [3, 999]], 999)
    assert_array_equal(hn.dist(masked), hn.dist([[0, 0], [3, NAN]]))


def read_only(values):
    values.setflags(write=False)
    return values


@pytest.mark.parametrize(
    "form", [np.asfortranarray, np.float32, np.uint8, read_only, pd.DataFrame, np.ndarray.tolist]
)
def test_the_form_of_the_table_does_not_matter(form):
    x = np.random.default_rng(2).integers(256, size=(20, 3)).astype(float)
    assert_array_equal(hn.dist(form(x.copy())), hn.dist(x))
