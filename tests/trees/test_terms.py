import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from scipy import sparse, stats

import hypernets_py as hn

small_tables = arrays(
    np.int64, st.tuples(st.integers(2, 5), st.integers(1, 7)), elements=st.integers(0, 12)
)
COUNTS = pd.DataFrame(
    [[9, 1, 5, 8], [0, 9, 5, 2], [0, 10, 6, 1], [7, 0, 4, 9]], list("abcd"), list("wxyz")
)


def exact_tail(x, n, c, total):
    """The probability as a fraction, and whether it is the upper tail."""
    upper = x * total > n * c
    draws = range(x, c + 1) if upper else range(x + 1)
    ways = sum(math.comb(n, k) * math.comb(total - n, c - k) for k in draws)
    return Fraction(ways, math.comb(total, c)), upper


@given(counts=small_tables, p=st.sampled_from(["0.05", "0.5", "1"]), n_max=st.integers(1, 8))
def test_the_table_equals_exact_rational_sums(counts, p, n_max):
    assume(counts.any())
    table = hn.specific_terms(counts, p=float(p), n_max=n_max, min_occ=1)
    totals = counts.sum(axis=0).tolist()
    for number, row in enumerate(counts.tolist(), 1):
        tails = {
            f"term_{j}": exact_tail(x, sum(row), c, sum(totals))
            for j, (x, c) in enumerate(zip(row, totals, strict=True), 1)
            if c and sum(row)
        }
        least = sorted(tails, key=lambda term: tails[term][0])[:n_max]
        found = table[table["group"] == f"doc_{number}"].set_index("term")
        assert set(found.index) == {term for term in least if tails[term][0] <= Fraction(p)}
        assert (np.diff(found["t value"]) < 1e-9).all()
        for term, (probability, t) in found[["Prob.", "t value"]].iterrows():
            tail, upper = tails[term]
            assert probability == pytest.approx(float(tail), rel=1e-12, abs=0)
            quantile = stats.norm.ppf(float(tail)) if tail < 1 else 0
            assert t == pytest.approx(-quantile if upper else quantile, abs=1e-9)


def test_terms_are_ranked_where_rs_t_is_infinite():
    table = hn.specific_terms([[40, 60, 80, 100], [0, 0, 0, 1000]], n_max=2)
    assert table["term"][:2].tolist() == ["term_3", "term_4"]
    assert_allclose(table["t value"][:2], [15.99, -25.80], atol=0.005)


def test_t_is_finite_where_the_probability_underflows():
    table = hn.specific_terms([[4000, 3000, 0], [0, 0, 9000]])
    assert (table["Prob."] == 0).all()
    assert table["term"][:3].tolist() == ["term_1", "term_2", "term_3"]
    tail, _ = exact_tail(4000, 7000, 4000, 16000)
    log_tail = math.log(tail.numerator) - math.log(tail.denominator)
    assert stats.norm.logsf(table["t value"][0]) == pytest.approx(log_tail, rel=1e-11)


def test_a_group_may_have_one_term_or_only_avoided_ones():
    assert len(hn.specific_terms([[4, 50, 50], [0, 50, 50]])) == 2
    table = hn.specific_terms([[0, 0, 50, 50], [4, 5, 50, 50]])
    assert table["term"][table["group"] == "doc_1"].tolist() == ["term_1", "term_2"]


def test_a_term_of_one_group_stays_among_twenty_groups():
    counts = np.column_stack([np.eye(20, dtype=int) * 9, np.full(20, 5)])
    assert hn.specific_terms(counts)["term"][0] == "term_1"
    assert "term_1" not in hn.specific_terms(counts, sparsity=0.9)["term"].tolist()


def test_no_term_gives_an_empty_table_with_its_columns():
    table = hn.specific_terms(np.ones((2, 2)))
    assert table.empty
    assert list(table.columns) == list(hn.specific_terms(COUNTS).columns)
    assert hn.specific_terms(np.zeros((2, 2))).empty


@pytest.mark.parametrize(
    "variable",
    [
        np.array(["ore", "", "", "ore"]),
        {"d": "ore", "c": "", "b": "", "a": "ore", "other": "rye"},
        pd.Series(["", "", "ore", "ore"], list("bcad")),
        pd.Series(["ore", "", "", "ore"], [7, 2, 9, 4]),
        pd.Categorical(["ore", "", "", "ore"], ["", "unused", "ore"]),
        pd.DataFrame({"node": list("bcad"), "cluster": ["", "", "ore", "ore"], "pi": 0.25}),
        pd.DataFrame({"doc": list("bcad"), "topic": ["", "", "ore", "ore"]}),
    ],
)
def test_groups_may_come_in_order_or_by_id(variable):
    pooled = pd.DataFrame([[0, 19, 11, 3], [16, 1, 9, 17]], ["", "ore"], COUNTS.columns)
    assert_frame_equal(hn.specific_terms(COUNTS, variable), hn.specific_terms(pooled))


@pytest.mark.parametrize(
    ("variable", "levels"),
    [
        ([10, 9, 9, 10], ["9", "10"]),
        (["B", "a", "a", "B"], ["a", "B"]),
        ([1, "1", "x", "x"], ["1", "x"]),
        ([True, False, False, True], ["FALSE", "TRUE"]),
        (pd.Categorical(["z", "a", "a", "z"], ["z", "a"]), ["z", "a"]),
        (pd.to_datetime(["2020-02-01", "2019-05-01"] * 2), ["2019-05-01", "2020-02-01"]),
    ],
)
def test_levels_are_sorted_as_in_r(variable, levels):
    assert hn.specific_terms(COUNTS, variable, p=1)["group"].unique().tolist() == levels


def test_documents_without_a_group_are_named_and_left_out():
    with pytest.warns(hn.HypernetsWarning, match="left out: 'c'"):
        table = hn.specific_terms(COUNTS, [1, 2, None, 1])
    assert_frame_equal(table, hn.specific_terms(COUNTS.drop("c"), [1, 2, 1]))


@pytest.mark.parametrize(
    "form", [sparse.csr_matrix, sparse.csc_array, sparse.coo_array, sparse.lil_array]
)
def test_any_sparse_matrix_serves(form):
    dense = COUNTS.to_numpy()
    assert_frame_equal(hn.specific_terms(form(dense.astype(np.uint8))), hn.specific_terms(dense))


def test_a_sparse_data_frame_keeps_its_names():
    table = COUNTS.astype(pd.SparseDtype(int, 0))
    assert_frame_equal(hn.specific_terms(table), hn.specific_terms(COUNTS))


def test_a_table_too_large_to_be_dense_stays_sparse():
    n = 100_000
    table = hn.specific_terms(sparse.eye_array(n, 5 * n) * 3)
    assert table["term"].tolist() == [f"term_{number}" for number in range(1, n + 1)]


def test_dissimilarity_is_squared_only_between_two_groupings():
    profiles = COUNTS.div(COUNTS.sum(axis=1), axis=0).to_numpy()
    weights = COUNTS.sum().to_numpy() / COUNTS.to_numpy().sum()
    squares = ((profiles[:, None] - profiles) ** 2 / weights).sum(axis=2)
    assert_allclose(hn.corpus_dissimilarity(COUNTS, list("abcd"), list("abcd")), squares)
    assert_allclose(hn.corpus_dissimilarity(COUNTS), np.sqrt(squares))


def test_dissimilarity_of_an_empty_group_is_missing():
    found = hn.corpus_dissimilarity([[1, 2], [0, 0], [2, 1]], None, [1, 1, 2])
    assert found.isna().to_numpy().tolist() == [[False, False], [True, True], [False, False]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: hn.specific_terms(COUNTS, [1, 1, 1, 1]), "at least 2 groups"),
        (lambda: hn.specific_terms(COUNTS, [1, 2]), "2 values for 4 documents"),
        (lambda: hn.specific_terms(COUNTS, {"p": 1, "q": 2}), "not those of the documents"),
        (lambda: hn.specific_terms(COUNTS, pd.Series(range(4), list("aabc"))), "'a' repeat"),
        (lambda: hn.specific_terms(COUNTS, "topic"), "no metadata"),
        (lambda: hn.specific_terms(COUNTS, 3), "one value for each"),
        (lambda: hn.specific_terms(COUNTS, p=10), "`p`"),
        (lambda: hn.specific_terms(COUNTS / 2), "document 'a' has 4.5 for term 'w'"),
        (lambda: hn.specific_terms(-COUNTS), "has -9"),
        (lambda: hn.specific_terms(["tin ore", "rye"]), "corpus_dtm"),
        (lambda: hn.DocumentTermMatrix(COUNTS, list("abc")), "3 names for the 4 rows"),
        (lambda: hn.DocumentTermMatrix(COUNTS, list("abca")), "'a' repeat"),
        (lambda: hn.corpus_dissimilarity(sparse.eye_array(500_000)), "needs 3,000.0 GB"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(hn.BadInput, match=message):
        call()
