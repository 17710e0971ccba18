"""dist, hclust and cutree against live R, bit for bit, and helda against ``r_reference``."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import hypernets_py as hn
from hypernets_py.ports.base.lance_williams import METHODS
from hypernets_py.ports.base.metrics import METRICS
from parity.compare import assert_same
from parity.r_process import RError


@st.composite
def tables(draw, least_columns=1):
    """Continuous values, repeated rows, or a coarse grid on which nearly every step is a tie."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32 - 1)))
    shape = rng.integers(3, 80), rng.integers(least_columns, 6)
    match draw(st.sampled_from(["grid", "tenths", "repeats", "continuous"])):
        case "grid":
            return rng.integers(0, 4, shape).astype(float)
        case "tenths":
            return rng.integers(-3, 4, shape) * 0.1
        case "repeats":
            return rng.normal(size=shape)[rng.integers(0, shape[0], shape[0])]
    return rng.normal(size=shape) * 10.0 ** rng.integers(-3, 4, shape[1])


@pytest.mark.parametrize("method", METRICS)
@given(x=tables(), missing=st.sampled_from([0, 0.3]), p=st.sampled_from([0.5, 1, 1.5, 2, 3]))
def test_dist(r, method, x, missing, p):
    x = np.where(np.random.default_rng(0).random(x.shape) < missing, np.nan, x)
    theirs = r.run("as.vector(dist(x, method, p = p))", x=x, method=method, p=p)
    if method == "minkowski":  # Each platform's pow has its own last bit.
        assert_same(hn.dist(x, method, p=p).values, theirs, tolerance=1e-14)
    else:
        assert_array_equal(hn.dist(x, method), theirs)


def assert_same_tree(r, x, method, metric="euclidean", members=None):
    theirs = r.run(
        """tree <- hclust(dist(x, metric), method, members)
        c(tree[1:3], list(cuts = unname(cutree(tree, seq_len(min(nrow(x), 80))))))""",
        x=x,
        method=method,
        metric=metric,
        members=members,
    )
    tree = hn.hclust(hn.dist(x, metric), method, members)
    for field in ("merge", "height", "order"):
        assert_array_equal(getattr(tree, field), theirs[field], field)
    assert_array_equal(hn.cutree(tree, range(1, min(len(x), 80) + 1)), theirs["cuts"])


@pytest.mark.parametrize("method", METHODS)
@given(x=tables(), metric=st.sampled_from(METRICS[:3]), weighted=st.booleans())
def test_hclust_and_cutree(r, method, x, metric, weighted):
    assert_same_tree(r, x, method, metric, 1.0 + np.arange(len(x)) % 3 if weighted else None)


@pytest.mark.parametrize("method", METHODS)
def test_a_large_tree_full_of_ties(r, method):
    assert_same_tree(r, np.random.default_rng(1).integers(0, 5, (2300, 6)) * 0.1, method)


@given(x=tables(), method=st.sampled_from(METHODS))
def test_cuts_at_heights(r, x, method):
    tree = hn.hclust(hn.dist(x), method)
    h = np.concatenate([tree.height, tree.height * 0.999, [-1]])
    try:
        theirs = r.run("unname(cutree(hclust(dist(x), m), h = h))", x=x, m=method, h=h)
    except RError:
        with pytest.raises(hn.BadInput, match="do not rise"):
            hn.cutree(tree, h=h)
    else:
        assert_array_equal(hn.cutree(tree, h=h), theirs)


@given(x=tables(least_columns=2), method=st.sampled_from(METHODS))
def test_helda(reference, x, method):
    r, data, most = reference("helda"), pd.DataFrame(x).add_prefix("x"), min(len(x), 12)
    for name in ("compute_inertia_ahc", "inertia_table"):
        assert_same(getattr(hn, name)(data, method, most), r.call(name, data, method, most), name)
    assert_same([hn.compute_global_inertia(data)], r.call("compute_global_inertia", data))
    data["group"] = np.arange(len(data)) % 3
    ours, theirs = (
        hn.cluster_centroid(1, data, "group"),
        r.call("cluster_centroid", 1, data, "group"),
    )
    assert list(ours.index) == list(theirs.index)
    assert_same(ours, theirs)
