"""pvclust and pvpick against the live package."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import hypernets_py as hn
from hypernets_py.errors import withheld
from hypernets_py.ports.base.lance_williams import METHODS
from parity.compare import assert_same
from parity.r_process import RError

_RUN = """set.seed(seed)
fit <- do.call(pvclust::pvclust, c(list(x, quiet = TRUE), arguments))
c(fit[c("edges", "count", "nboot", "r")], list(
  tree = fit$hclust[1:3], msfit = lapply(fit$msfit, function(one) lapply(one, unname)),
  store = lapply(unlist(fit$store, FALSE), `[`, 1:3), next_uniform = runif(1)
))"""


@st.composite
def tables(draw):
    """Correlated columns: continuous, far from zero, repeated, coarse, or of very few rows."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32 - 1)))
    kind = draw(st.sampled_from(["continuous", "offset", "repeats", "coarse", "short"]))
    n, p = rng.integers(4, 8) if kind == "short" else rng.integers(12, 70), rng.integers(3, 20)
    x = rng.normal(size=(n, 3))[:, rng.integers(0, 3, p)] + rng.normal(size=(n, p))
    x = {"offset": x + 1e7, "repeats": x[:, rng.integers(0, p, p)], "coarse": x.round()}.get(
        kind, x
    )
    x[rng.random(x.shape) < draw(st.sampled_from([0, 0, 0.02, 0.15]))] = np.nan
    return pd.DataFrame(x).add_prefix("c")


def assert_same_run(r, x, seed, /, **arguments):
    in_r = {name.replace("_", "."): value for name, value in arguments.items()}
    theirs, stream = r.run(_RUN, x=x, seed=seed, arguments=in_r), hn.RRandom(seed)
    n_r_warnings = sum("inappropriate distance" in warning.message for warning in r.warnings)
    with withheld() as warnings:
        ours = hn.pvclust(x, seed=stream, **arguments)
    assert sum("skipped" in str(warning) for warning in warnings) == n_r_warnings
    assert_same(vars(ours.hclust), theirs["tree"])
    assert_array_equal(ours.count, theirs["count"])
    assert_same(ours.edges, theirs["edges"].rename(columns=lambda name: name.replace(".", "_")))
    assert_same(
        [{k: np.ravel(v) for k, v in vars(fit).items()} for fit in ours.msfit], theirs["msfit"]
    )
    assert_same(vars(ours), {name: theirs[name] for name in ("nboot", "r")})
    assert stream.runif(1) == theirs["next_uniform"]
    return ours, theirs


@pytest.mark.parametrize("distance", ["correlation", "abscor", "euclidean", "manhattan"])
@given(
    x=tables(),
    linkage=st.sampled_from(METHODS),
    use=st.sampled_from(["pairwise.complete.obs", "pairwise", "complete.obs", "all.obs"]),
    seed=st.integers(0, 1000),
)
def test_pvclust(r, distance, x, linkage, use, seed):
    arguments = {"method_dist": distance, "method_hclust": linkage, "use_cor": use, "nboot": 8}
    try:
        assert_same_run(r, x, seed, **arguments)
    except RError as error:
        if "no complete element pairs" in str(error) and len(x.dropna()):
            return  # R stops at a run without a complete row. Here it is skipped like any other.
        with pytest.raises(hn.BadInput, match=r"missing cell|constant|no distance"):
            hn.pvclust(x, **arguments)


def continuous(n_rows, n_columns, missing=0.0):
    rng = np.random.default_rng(n_rows)
    x = rng.normal(size=(n_rows, 4))[:, np.arange(n_columns) % 4]
    x += 2 * rng.normal(size=x.shape)
    return pd.DataFrame(np.where(rng.random(x.shape) < missing, np.nan, x)).add_prefix("c")


@pytest.mark.parametrize(
    "arguments",
    [
        {"method_dist": "u"},
        {"method_dist": "c", "iseed": 7},
        {"method_dist": "canberra", "r": [1.5, 0.5, 0.501, 3], "weight": True},
        {"r": [0.7, 1.3]},
    ],
    ids=str,
)
def test_arguments(r, arguments):
    assert_same_run(r, continuous(90, 9, 0.01), 1, nboot=30, **arguments)


def test_the_lung_data(r):
    lung = r.run('data("lung", package = "pvclust", envir = environment()); lung')
    assert_same_run(r, lung, 1, nboot=2)


def test_stored_trees(r):
    ours, theirs = assert_same_run(r, continuous(30, 6), 1, nboot=3, store=True)
    assert_same([vars(tree) for scale in ours.store for tree in scale], theirs["store"])


def test_a_function_as_the_distance(r):
    x = continuous(40, 7)
    theirs = r.run(
        """ranks <- function(x) as.dist(1 - cor(x, method = "spearman"))
        pvclust::pvclust(x, method.dist = ranks, nboot = 10, iseed = 3, quiet = TRUE)$count""",
        x=x,
    )
    ours = hn.pvclust(x, "average", lambda x: 1 - hn.cor(x, method="spearman"), nboot=10, iseed=3)
    assert_array_equal(ours.count, theirs)


@pytest.mark.parametrize("max_only", [True, False])
@pytest.mark.parametrize("type", ["geq", "leq", "gt", "lt"])
def test_pvpick(r, type, max_only):
    fit = hn.pvclust(continuous(150, 16), nboot=50, iseed=1)
    for pv, alpha in (("au", 0.9), ("si", 0.5), ("bp", float(fit.edges["bp"].median()))):
        theirs = r.run(
            "pvclust::pvpick(x, alpha, pv, type, max_only)",
            x=fit.for_r().value,
            alpha=alpha,
            pv=pv,
            type=type,
            max_only=max_only,
        )
        ours = hn.pvpick(fit, alpha, pv, type, max_only)
        assert (ours.clusters, [*ours.edges]) == (theirs["clusters"], [*theirs["edges"]])
