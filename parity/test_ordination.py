"""Tier 2: scale, prcomp and cmdscale against live R."""

import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose, assert_array_equal

import hypernets_py as hn
from parity.generate import GENERATORS, pick, points

pytestmark = pytest.mark.filterwarnings("ignore::hypernets_py.errors.HypernetsWarning")


def assert_same_axes(got, want):
    got, want = np.asarray(got), np.asarray(want)
    assert_allclose(got * np.sign((got * want).sum(axis=0)), want, atol=1e-9 * abs(want).max())


def either(rng, numbers):
    return pick(rng, True, True, False, numbers)


@given(GENERATORS)
def test_scale(r, rng):
    x = points(rng)
    x[:, 0] = pick(rng, x[:, 0], 0.1)
    x[rng.random(x.shape) < pick(rng, 0, 0.3)] = np.nan
    options = {name: either(rng, rng.random(x.shape[1])) for name in ("center", "scale")}
    assert_array_equal(hn.scale(x, **options), r.run("scale(x, center, scale)", x=x, **options))


@given(GENERATORS)
def test_prcomp(r, rng):
    p = rng.integers(1, 8)
    x = rng.normal(size=(rng.integers(12, 60), p)) @ rng.normal(size=(p, p)) + 3
    options = {name: either(rng, rng.random(p) + 0.5) for name in ("center", "scale")}
    options |= pick(rng, {}, {"rank": 2}, {"tol": 0.3})
    code = """fit <- do.call(prcomp, c(list(x), options))
        c(fit, list(new = predict(fit, x * 2), shares = summary(fit)$importance))"""
    want, got = r.run(code, x=x, options=options), hn.prcomp(x, **options)
    for name in ("sdev", "center", "scale"):
        assert_allclose(np.asarray(getattr(got, name), float), np.asarray(want[name], float), 1e-9)
    assert_allclose(got.summary(), want["shares"], 1e-9)
    assert_same_axes(got.rotation, want["rotation"])
    assert_same_axes(got.x, want["x"])
    assert_same_axes(got.predict(x * 2), want["new"])


@given(GENERATORS)
def test_cmdscale(r, rng):
    x = rng.normal(size=(rng.integers(6, 50), 4)).round(pick(rng, 1, 9))
    method, add = pick(rng, ("euclidean", False), ("manhattan", False), ("manhattan", True))
    options = {"k": int(rng.integers(1, 4)), "add": add}
    code = "cmdscale(dist(x, method), k, eig = TRUE, add = add, x.ret = TRUE)"
    want = r.run(code, x=x, method=method, **options)
    got = hn.cmdscale(hn.dist(x, method), eig=True, x_ret=True, **options)
    assert_same_axes(got.points, want["points"])
    for name in ("eig", "x", "ac", "GOF"):
        assert_allclose(getattr(got, name), want[name], atol=1e-9 * abs(want[name]).max())
