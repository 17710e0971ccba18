"""The trees that are grown without a distance matrix, against live R, bit for bit."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import hypernets_py as hn
from hypernets_py.ports.base import point_trees
from hypernets_py.ports.base.agglomerate import as_r_tree
from hypernets_py.ports.base.single_linkage import single_tree
from hypernets_py.ports.base.ward import ward_tree

KINDS = {
    "continuous": lambda rng, shape: rng.normal(size=shape),
    "skewed": lambda rng, shape: np.exp(5 * rng.normal(size=shape)),
    "grid": lambda rng, shape: rng.integers(0, 4, shape).astype(float),
    "tenths": lambda rng, shape: rng.integers(-3, 4, shape) * 0.1,
    "far from zero": lambda rng, shape: rng.normal(size=shape).round(1) + 1e6,
    "last bits": lambda rng, shape: (
        rng.integers(0, 5, shape) * 0.1 * (1 + rng.integers(-2, 3, shape) * 2.0**-52)
    ),
    "near ties": lambda rng, shape: (
        rng.integers(0, 5, shape) + rng.normal(size=shape) * 10.0 ** rng.integers(-13, -5)
    ),
    # Many triples of these are equally far apart, so that a union ties with its parts.
    "shares": lambda rng, shape: 0.7 * rng.multinomial(4, [1 / 9] * 9, shape[0]),
}


def in_r(r, x, method):
    return r.run("hclust(dist(x), method)[1:3]", x=x, method=method)


@pytest.mark.parametrize("kind", KINDS)
@given(seed=st.integers(0, 2**32 - 1))
def test_small_trees(r, kind, seed):
    rng = np.random.default_rng(seed)
    x = KINDS[kind](rng, (rng.integers(250, 400), rng.integers(3, 8)))
    for method, found in (("ward.D2", ward_tree(x, 1)), ("single", single_tree(x))):
        (merge, height), theirs = as_r_tree(*found, method), in_r(r, x, method)
        assert_array_equal(merge, theirs["merge"])
        assert_array_equal(height, theirs["height"])


@pytest.mark.parametrize("method", point_trees.MATRIX_FREE)
@pytest.mark.parametrize("kind", ["continuous", "tenths", "near ties"])
def test_large_trees_need_no_matrix(r, monkeypatch, kind, method):
    monkeypatch.setattr(point_trees, "pair_distances", None)
    x = KINDS[kind](np.random.default_rng(2), (3500, 4))
    theirs = in_r(r, x, method)
    for n_jobs in (1, 3):
        tree = hn.hclust(hn.dist(x), method, n_jobs=n_jobs)
        for field in ("merge", "height", "order"):
            assert_array_equal(getattr(tree, field), theirs[field], field)


def test_too_many_close_calls_go_to_the_matrix(r):
    x = np.column_stack([np.random.default_rng(0).integers(0, 9, (1100, 3)) * 0.1, np.zeros(1100)])
    x[::2, 3] = 1e14  # Beside this, centroids cannot tell the other columns' distances apart.
    assert ward_tree(x, 1) is None
    tree, theirs = hn.hclust(hn.dist(x), "ward.D2"), in_r(r, x, "ward.D2")
    assert_array_equal(tree.merge, theirs["merge"])
    assert_array_equal(tree.height, theirs["height"])
