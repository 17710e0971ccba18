"""Tier 2: silhouette, daisy, clara, pam's options and the gap statistic against live R."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from numpy.testing import assert_allclose, assert_array_equal

import hypernets_py as hn
from parity.generate import GENERATORS, SAMPLE_KINDS, SEEDS, pick, points

pytestmark = pytest.mark.filterwarnings("ignore::hypernets_py.errors.HypernetsWarning")

CALL_IN_R = """
if (is.character(arguments$FUNcluster))
  arguments$FUNcluster <- get(arguments$FUNcluster, asNamespace("cluster"))
suppressWarnings(set.seed(seed, sample.kind = kind))
fit <- do.call(getExportedValue("cluster", name), c(list(x), arguments))
fit$diss <- as.vector(fit$diss)
c(lapply(unclass(fit)[fields], unname), next_uniform = runif(1))
"""


def assert_close(got, want, where=""):
    got, want = np.asarray(got, float), np.asarray(want, float)
    assert_allclose(got, want.reshape(got.shape), rtol=1e-9, atol=1e-12, err_msg=where)


def compare(r, name, x, fields, seed=1, kind="Rejection", **arguments):
    """Make one call in both languages. Compare `fields`, and the uniform that comes next."""
    spelled = {key.replace("_", "."): value for key, value in arguments.items()}
    values = {"x": x, "name": name, "arguments": spelled, "seed": seed, "kind": kind}
    want = r.run(CALL_IN_R, fields=[field.replace("_", ".") for field in fields], **values)
    if "FUNcluster" in arguments:
        arguments["FUNcluster"] = getattr(hn, arguments["FUNcluster"])
    generator = hn.RRandom(seed, kind)
    got = getattr(hn, name)(x, seed=generator, **arguments)
    for field in fields:
        assert_close(getattr(got, field), want[field.replace("_", ".")], field)
    assert generator.runif(1) == want["next_uniform"]
    return got


def with_gaps(rng, x, share=0.1):
    """Missing cells, but none in the first column, so that all rows can be compared."""
    gaps = rng.random(x.shape) < pick(rng, 0, share)
    gaps[:, 0] = False
    return np.where(gaps, np.nan, x)


@given(GENERATORS)
def test_silhouette(r, rng):
    x = with_gaps(rng, points(rng, 90))
    labels = pick(rng, 1, 3, -2) * rng.integers(0, pick(rng, 2, 4, 12), len(x))
    labels[:2] = 0, 7
    method = pick(rng, "euclidean", "manhattan")
    code = "unclass(cluster::silhouette(labels, dist(x, method)))"
    want, d = r.run(code, labels=labels, x=x, method=method), hn.dist(x, method)
    assert_array_equal(hn.silhouette(labels, d), want)
    assert_array_equal(hn.silhouette(labels, dmatrix=np.tril(d.as_matrix())), want)


@given(GENERATORS, SEEDS)
def test_silhouette_of_a_fit(r, rng, seed):
    x, k = points(rng), int(rng.integers(2, 5))
    x += rng.normal(size=x.shape) / 100  # R sorts tied widths in no stated order.
    name, full = pick(rng, ("pam", False), ("clara", False), ("clara", True), ("clara", 0.6))
    code = f"""set.seed(seed); s <- cluster::silhouette(cluster::{name}(x, k), full = full)
        list(unname(s[, ]), runif(1))"""
    want, uniform = r.run(code, x=x, k=k, full=full, seed=seed)
    generator = hn.RRandom(seed)
    assert_close(hn.silhouette(getattr(hn, name)(x, k), full=full, seed=generator), want)
    assert generator.runif(1) == uniform


def mixed_table(rng):
    n = rng.integers(5, 40)
    binary = np.r_[0, 1, rng.integers(0, 2, n - 2)]
    columns = {
        "measured": rng.normal(size=n).round(pick(rng, 0, 1, 9)),
        "constant": np.full(n, 2.5),
        "job": pd.Categorical(rng.choice(list("abcd"), n)),
        "grade": pd.Categorical(rng.choice([1, 2, 5], n), range(7), ordered=True),
        "smokes": pd.array(binary == 1, "boolean"),
        "asymm": rng.permutation(binary).astype(float),
        "symm": rng.permutation(binary).astype(float),
        "answer": pd.Categorical.from_codes(binary[::-1], ["yes", "no"]),
        "logratio": rng.lognormal(size=n),
        "ordratio": rng.integers(1, 9, n) ** 2.0,
    }
    table = pd.DataFrame(columns).iloc[:, rng.permutation(10)[: rng.integers(1, 11)]]
    gaps = rng.random(table.shape) < pick(rng, 0, 0.2)
    zeros = (table == 0) | (table == "yes")  # R ignores a binary column that is left all ones.
    return table.mask(gaps & ~zeros.fillna(False).to_numpy(bool) & (np.arange(n) > 1)[:, None])


@given(GENERATORS)
def test_daisy_on_mixed_tables(r, rng):
    x = mixed_table(rng)
    types = {name: [name] for name in ("asymm", "symm", "logratio", "ordratio") if name in x}
    if "answer" in x and x["answer"].nunique() == 2:
        types.setdefault(pick(rng, "asymm", "symm"), []).append("answer")
    weights = pick(rng, np.ones(x.shape[1]), rng.random(x.shape[1]).round(1) + 0.1)
    code = 'as.vector(cluster::daisy(x, "gower", type = types, weights = weights))'
    want = r.run(code, x=x, types=types, weights=weights)
    got = hn.daisy(x, "gower", type=types, weights=weights).values
    if list(x) == ["constant"] and x["constant"].hasnans:  # See docs/differences.md.
        is_missing = x["constant"].isna().to_numpy()
        first, second = np.triu_indices(len(x), 1)
        assert np.isnan(want).all()
        assert_array_equal(got, np.where(is_missing[first] | is_missing[second], np.nan, 0))
    elif "logratio" in x:  # The last bit of a logarithm is the library's.
        assert_close(got, want)
    else:
        assert_array_equal(got, want)


@given(GENERATORS)
def test_daisy_on_numbers(r, rng):
    x = points(rng, 50)
    x = pick(rng, x, np.column_stack([x, np.full(len(x), 4.0)]))
    x[2:][rng.random(x[2:].shape) < pick(rng, 0, 0.3)] = np.nan
    options = {"metric": pick(rng, "euclidean", "man", "gower"), "stand": pick(rng, True, False)}
    want = r.run("as.vector(cluster::daisy(x, metric, stand))", x=x, **options)
    assert_array_equal(hn.daisy(x, **options).values, want)


@given(GENERATORS, SEEDS)
def test_clara(r, rng, seed):
    x, k = with_gaps(rng, points(rng, 300)), int(rng.integers(1, 7))
    options = {name: pick(rng, True, False) for name in ("stand", "rngR", "pamLike")}
    options |= {"metric": pick(rng, "euclidean", "manhattan"), "samples": pick(rng, 1, 5, 12)}
    if rng.random() < 0.6:
        options["sampsize"] = int(rng.integers(k + 1, min(len(x), 100) + 1))
    fields = ["sample", "i_med", "medoids", "clustering", "objective", "clusinfo", "diss"]
    got = compare(r, "clara", x, fields, seed, k=k, **options)
    if k > 1:
        code = "set.seed(seed); do.call(cluster::clara, c(list(x, k), options))$silinfo"
        want = r.run(code, x=x, k=k, options=options, seed=seed)
        assert_close(got.silinfo.clus_avg_widths, want["clus.avg.widths"])
        assert_close(got.silinfo.widths.loc[want["widths"].index.astype(int)], want["widths"])


@given(GENERATORS)
def test_clara_skips_samples_whose_rows_share_no_column(r, rng):
    x = rng.normal(size=(150, 3))
    x[:3, 0] = x[3:6, 1:] = np.nan
    got = compare(r, "clara", x, ["sample", "i_med", "objective"], k=3, samples=30)
    want = r.run("cluster::clara(x, 3, samples = 30)$clustering", x=x)
    # R puts a row in cluster 1 if it has no distance to that medoid, whichever other is near.
    has_distance = ~np.isnan(x - got.medoids[0]).all(axis=1)
    assert_array_equal(got.clustering[has_distance], want[has_distance])
    assert (want[~has_distance] == 1).all()
    assert (got.clustering[~has_distance] > 1).all()


@given(GENERATORS)
def test_clara_finds_the_same_medoids_by_jaccard(r, rng):
    x = (rng.random((rng.integers(20, 150), 12)) < 0.4).astype(float)
    x[np.arange(len(x)), rng.integers(12, size=len(x))] = 1
    compare(r, "clara", x, ["sample", "i_med", "objective", "diss"], k=3, metric="jaccard")


@given(GENERATORS, SEEDS, SAMPLE_KINDS)
def test_pam_variants_and_random_starts(r, rng, seed, kind):
    x, k = with_gaps(rng, rng.normal(size=(rng.integers(40, 99), 3))), int(rng.integers(1, 7))
    options = pick(
        rng,
        {"pamonce": int(rng.integers(7))},
        {"pamonce": int(rng.integers(3, 7)), "nstart": 1},
        {"variant": pick(rng, "f_5", "faster")},
        {"nstart": 3},
    )
    fields = ["id_med", "clustering", "objective", "diss", "data"]
    compare(r, "pam", x, fields, seed, kind, k=k, stand=pick(rng, True, False), **options)


@given(GENERATORS)
def test_pam_with_ties_and_missing_cells(r, rng):
    x = with_gaps(rng, rng.integers(0, 5, (40, 3)) / 10, 0.3)
    options = {"metric": pick(rng, "euclidean", "manhattan")}
    compare(r, "pam", x, ["id_med", "clustering", "clusinfo"], k=int(rng.integers(2, 7)), **options)


@given(GENERATORS)
def test_pam_on_cosine_distances_that_round_below_zero(r, rng):
    x = rng.integers(1, 4, (12, 3))[rng.integers(12, size=25)].astype(float)
    x /= np.linalg.norm(x, axis=1, keepdims=True)
    square, k = 1 - x @ x.T, int(rng.integers(2, 5))
    want = r.run("cluster::pam(as.dist(square), k)", square=square, k=k)
    got = hn.pam(hn.as_dist(square), k)
    assert_array_equal(got.id_med, want["id.med"])
    assert_array_equal(got.clustering, want["clustering"])


@given(GENERATORS, SEEDS, SAMPLE_KINDS)
def test_gap_statistic(r, rng, seed, kind):
    x = points(rng, 70)
    x = np.column_stack([x, np.full(len(x), 3.0)]) if rng.random() < 0.2 else x
    options = pick(
        rng,
        {"FUNcluster": "kmeans"},
        {"FUNcluster": "kmeans", "nstart": 4, "iter_max": 30},
        {"FUNcluster": "pam", "metric": "euclidean"},
        {"FUNcluster": "clara"},
        {"FUNcluster": "clara", "rngR": True, "sampsize": 12},
    )
    options |= {"d_power": pick(rng, 1, 2, 1.5), "spaceH0": pick(rng, "scaledPCA", "original")}
    if "sampsize" in options:  # Its pairs tie as medoids, and rotated tables end in BLAS's bits.
        options["spaceH0"] = "original"
    compare(r, "clusGap", x, ["Tab", "n", "B"], seed, kind, K_max=3, B=4, **options)


def test_gap_statistic_of_a_users_function_that_draws(r):
    x = np.random.default_rng(0).normal(size=(40, 3))
    code = """set.seed(3); cut <- function(x, k) list(cluster = cutree(hclust(dist(jitter(x))), k))
        jitter <- function(x) x + rnorm(1) * x^2 / 10
        unname(cluster::clusGap(x, cut, 4, B = 5)$Tab)"""

    def cut(x, k, seed):
        return {"cluster": hn.cutree(hn.hclust(hn.dist(x + seed.rnorm(1) * x**2 / 10)), k)}

    assert_close(hn.clusGap(x, cut, 4, B=5, seed=3).Tab, r.run(code, x=x))


@given(GENERATORS)
def test_max_se(r, rng):
    n = rng.integers(1, 9)
    values = {"f": rng.integers(0, 6, n) / 4, "SE_f": rng.integers(0, 4, n) / 4}
    values["SE_factor"] = pick(rng, 0, 1, 2)
    for method in ("firstSEmax", "Tibs2001SEmax", "globalSEmax", "firstmax", "globalmax"):
        want = r.run("cluster::maxSE(f, SE_f, method, SE_factor)", method=method, **values)
        assert hn.maxSE(method=method, **values) == want[0], method
