"""Where this package departs from fpc on purpose. Each test shows fpc's side and ours."""

import numpy as np
import pytest

import hypernets_py as hn
from hypernets_py.errors import ArbitraryResult
from parity.compare import assert_same
from parity.r_process import RError, RProcess, RTimeout


@pytest.fixture
def iris(r):
    return r.run("unname(as.matrix(iris[, 1:4]))")


def boot_in_r(r, arguments, field="bootmean", **values):
    return r.run(f"fpc::clusterboot({arguments}, seed = 1, count = FALSE)${field}", **values)


def test_each_distinct_row_counts_once_without_bscompare(r, iris):
    call = "x, multipleboot = TRUE, bscompare = FALSE, clustermethod = fpc::kmeansCBI, k = 3"
    assert set(boot_in_r(r, call, "bootresult", x=iris).ravel()) <= {0, 0.5, 1}
    options = {"multipleboot": True, "bscompare": False, "clustermethod": hn.kmeansCBI, "k": 3}
    assert hn.clusterboot(iris, seed=1, **options).bootmean.round(3).tolist() == [
        0.855,
        0.818,
        0.939,
    ]


def test_dbscan_counts_every_neighbour(r):
    x = np.array([[6.0, 2, 9, 2, 3, 9, 7, 4]]).T
    assert r.run("fpc::dbscanCBI(x, 2, 4)$nccl", x=x) == 1
    assert hn.dbscanCBI(x, 2, 4).nccl == 2


@pytest.mark.tier2
def test_too_few_distinct_rows_are_an_error_where_fpc_hangs():
    x = np.array([[0.0, 1]] * 6 + [[5, 2]])
    with RProcess() as r:  # The time limit ends this process, so it is not the shared one.
        r.run("loadNamespace('fpc'); NULL")
        with pytest.raises(RTimeout):
            r.run("options(try.outFile = nullfile()); fpc::kmeansCBI(x, k = 3)", x=x, timeout=1)
    with pytest.raises(hn.BadInput, match="2 distinct rows"):
        hn.kmeansCBI(x, k=3)


@pytest.mark.parametrize(
    ("in_r", "ours"),
    [
        ("fpc::kmeansCBI, krange = 1:2", {"clustermethod": hn.kmeansCBI, "krange": [1, 2]}),
        (
            "fpc::hclustCBI, k = 4, method = 'single', noisecut = 1, noisemethod = TRUE",
            {
                "clustermethod": hn.hclustCBI,
                "k": 4,
                "method": "single",
                "noisecut": 1,
                "noisemethod": True,
            },
        ),
        (
            "fpc::claraCBI, k = 2, bootmethod = 'jitter'",
            {"clustermethod": hn.claraCBI, "k": 2, "bootmethod": "jitter"},
        ),
    ],
    ids=["one cluster", "noise in a tree", "jitter with a constant column"],
)
def test_a_result_where_fpc_fails(r, in_r, ours):
    x = np.random.default_rng(0).normal(size=(40, 2))
    x = np.insert(x, 1, 5, axis=1) if "jitter" in in_r else x
    with pytest.raises(RError):
        boot_in_r(r, f"x, 3, clustermethod = {in_r}", x=x)
    assert hn.clusterboot(x, 3, seed=1, **ours).table["jaccard"].between(0, 1).all()


def test_a_run_of_only_noise_scores_zero_where_fpc_fails(r):
    x = np.column_stack([[0, 1, 2, 10, 20, 30.0], np.zeros(6)])
    with pytest.raises(RError):
        boot_in_r(
            r, "x, 9, clustermethod = fpc::dbscanCBI, eps = 1, MinPts = 3, noisemethod = TRUE", x=x
        )
    options = {"clustermethod": hn.dbscanCBI, "eps": 1, "MinPts": 3, "noisemethod": True}
    assert set(hn.clusterboot(x, 9, seed=1, **options).bootresult[0]) == {0, 1}


def test_noise_in_a_tree_of_data_is_that_of_its_distances(r, iris):
    call = "dist(x), 5, clustermethod = fpc::disthclustCBI, k = 6, method = 'single'"
    want = boot_in_r(r, f"{call}, noisecut = 2, noisemethod = TRUE", x=iris)
    options = {"k": 6, "method": "single", "noisecut": 2, "noisemethod": True, "scaling": False}
    assert_same(
        hn.clusterboot(iris, 5, clustermethod=hn.hclustCBI, seed=1, **options).bootmean, want
    )


def test_scaled_centres_meet_scaled_rows(r):
    x = r.run("USArrests")
    strength = "set.seed(1); fpc::prediction.strength({}, 4, 4, 20, scaling = {})$mean.pred[4]"
    faulty, scaled_first = (
        r.run(strength.format("x", "TRUE"), x=x),
        r.run(strength.format("scale(x)", "FALSE"), x=x),
    )
    ours = hn.prediction_strength(x, 4, 4, 20, scaling=True, seed=1).mean_pred[3]
    assert faulty > 0.8
    assert ours == pytest.approx(scaled_first.item(), abs=0.1)


def test_a_one_row_cluster_is_its_own_centroid(r):
    x = np.array([[0, 0], [0, 1], [10, -10], [9, -9], [1, 0], [9, -10]], float)
    # fpc puts the second centroid at (0, 0), from where it takes row 5.
    assert r.run("fpc::classifnp(x, c(1, 1, 2, -1, -1, -1))", x=x)[4] == 2
    tree = {"clustermethod": hn.hclustCBI, "method": "single", "scaling": False}
    fit = hn.nselectboot(x, 5, krange=2, classification="centroid", seed=2, **tree)
    want = hn.nselectboot(x, 5, krange=2, classification="averagedist", seed=2, **tree)
    assert_same(fit.stab, want.stab)


def test_prediction_strength_reads_distances_as_r_does_and_says_so(r, iris):
    call = "set.seed(1); fpc::prediction.strength(dist(x), 2, 4, 3, fpc::claraCBI{})$mean.pred"
    arguments = (hn.dist(iris), 2, 4, 3, hn.claraCBI)
    with pytest.warns(hn.HypernetsWarning, match="probably meant `distances=True`"):
        as_written = hn.prediction_strength(*arguments, seed=1).mean_pred
    assert_same(as_written, r.run(call.format(""), x=iris))
    as_meant = hn.prediction_strength(*arguments, distances=True, seed=1).mean_pred
    assert_same(as_meant, r.run(call.format(", distances = TRUE"), x=iris))
    assert not np.allclose(as_written, as_meant)


def test_a_single_column_has_centroids(r):
    x = np.random.default_rng(0).normal(size=(40, 1))
    call = "set.seed(1); fpc::prediction.strength({}, 2, 3, 3)$mean.pred"
    with pytest.raises(RError):
        r.run(call.format("x"), x=x)
    ours = hn.prediction_strength(x, 2, 3, 3, seed=1).mean_pred
    assert_same(ours, r.run(call.format("cbind(x, 0)"), x=x))


@pytest.mark.parametrize("scheme", ["jitter", "noise"])
def test_beyond_32_columns_only_the_signs_of_the_axes_may_differ(r, scheme):
    x = np.random.default_rng(0).normal(size=(120, 40))
    theirs, axes, next_uniform = r.run(
        """spy <- function(data) { seen <<- data; fpc::claraCBI(data, 2) }
           fpc::clusterboot(x, 1, bootmethod = scheme, clustermethod = spy, seed = 1, count = FALSE)
           list(unname(seen), eigen(cov(x))$vectors, runif(1))""",
        x=x,
        scheme=scheme,
    )
    seen, stream = [], hn.RRandom(1)

    def spy(data):
        seen.append(data)
        return np.ones(len(data))

    with pytest.warns(ArbitraryResult, match="40 columns"):
        hn.clusterboot(x, 1, bootmethod=scheme, clustermethod=spy, seed=stream)
    origin = x if scheme == "jitter" else x.mean(axis=0)
    assert_same(abs((seen[1] - origin) @ axes), abs((theirs - origin) @ axes))
    assert stream.runif(1) == next_uniform
