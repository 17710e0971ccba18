"""cor against live R, bit for bit."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import hypernets_py as hn
from hypernets_py.ports.base.cor import USES, pair_correlations
from parity.r_process import RError

pytestmark = pytest.mark.filterwarnings("ignore:The standard deviation")
METHODS = ("pearson", "spearman", "kendall")


@st.composite
def tables(draw):
    """Columns of any scale and offset, or coarse ones that tie and are sometimes constant."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32 - 1)))
    shape = rng.choice([1, 2, 3, 5, 20, 90]), rng.integers(2, 40)
    x = rng.normal(size=shape) * 10.0 ** rng.integers(-6, 7, shape[1])
    match draw(st.sampled_from(["continuous", "offset", "tenths"])):
        case "offset":
            x += 10.0 ** rng.integers(0, 8, shape[1])
        case "tenths":
            x = rng.integers(-1, 3, shape) * 0.1
    return np.where(rng.random(shape) < draw(st.sampled_from([0, 0.02, 0.4])), np.nan, x)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("use", USES)
@given(x=tables(), is_split=st.booleans())
def test_cor(r, use, method, x, is_split):
    x, y = np.array_split(x, 2, axis=1) if is_split else (x, None)
    try:
        r.call("cor", x, y, use)  # With ranks, R overlooks the missing cells of a single row.
        theirs = r.call("cor", x, y, use, method)
    except RError:
        with pytest.raises(hn.BadInput, match="missing cell"):
            hn.cor(x, y, use, method)
        return
    assert_array_equal(hn.cor(x, y, use, method), theirs)
    if y is None:
        assert_array_equal(pair_correlations(x, use, method), hn.as_dist(theirs))


@pytest.mark.parametrize("use", ["everything", "pairwise"])
@pytest.mark.parametrize(("method", "shape"), [("pearson", (60, 400)), ("spearman", (400_000, 3))])
def test_many_columns_and_many_ranks(r, method, shape, use):
    x = np.random.default_rng(0).normal(size=shape).cumsum(axis=1)
    x[0, 0] = np.nan
    assert_array_equal(hn.cor(x, use=use, method=method), r.call("cor", x, None, use, method))


def test_names_vectors_and_a_constant_column(r):
    table = pd.DataFrame({"a": [1, 2, 4], "b": [3, 1, 2], "flat": [0.1] * 3})
    with pytest.warns(hn.HypernetsWarning, match="zero in column 'flat'"):
        ours = hn.cor(table)
    pd.testing.assert_frame_equal(ours, r.call("cor", table), check_exact=True)
    assert hn.cor(table["a"], table["b"]) == r.call("cor", table["a"], table["b"]).item()
    with pytest.raises(hn.BadInput, match="one vector"):
        hn.cor([1, 2, 3])
    with pytest.raises(hn.BadInput, match="same rows"):
        hn.cor([1, 2, 3], [1, 2])
