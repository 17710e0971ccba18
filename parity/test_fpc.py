"""pam and the fpc family against the real packages, down to the next random number."""

import dataclasses

import numpy as np
import pytest
from hypothesis import assume, given

import hypernets_py as hn
from hypernets_py.ports.base.scale import centre_and_spread, covariance
from hypernets_py.ports.fpc.schemes import BOOTMETHODS
from parity.compare import assert_same
from parity.generate import GENERATORS, SAMPLE_KINDS, SEEDS, pick, points

pytestmark = pytest.mark.filterwarnings("ignore::hypernets_py.errors.NotConverged")

LINKAGES = ("ward.D", "ward.D2", "single", "complete", "average", "mcquitty", "median", "centroid")
CALL_IN_R = """
suppressWarnings(RNGkind(sample.kind = kind))
if (is_dist) x <- dist(x)
if (!is.null(arguments$clustermethod))
  arguments$clustermethod <- getExportedValue("fpc", arguments$clustermethod)
set.seed(seed)
found <- unclass(do.call(getExportedValue(package, name), c(list(x), arguments)))
c(lapply(found[fields], unname), next_uniform = runif(1))
"""


def table(rng, most_rows=70):
    """At least 24 rows: some repeated, or rounded as measurements are."""
    x = points(rng, most_rows)
    x = np.vstack([x, x[:10] + pick(rng, 0, 1, 1) * x.std(axis=0).round(1)])
    return x.round(1) if rng.random() < 0.3 and x.std(axis=0).min() > 0.5 else x


def wide_table(rng):
    """On a single column, fpc's centroid rule and its `noisecut` fail."""
    x = table(rng)
    return x if x.shape[1] > 1 else np.hstack([x, x[::-1]])


def r_names(names):
    return [name.replace("_", ".") for name in names]


def compare(r, name, x, fields, is_dist=False, seed=None, kind="Rejection", **arguments):
    """Make one call in both languages, and compare `fields`. Returns our result."""
    generator = hn.RRandom(seed or 0, kind)
    ours = dict(arguments, **({} if seed is None else {"seed": generator}))
    if "clustermethod" in ours:
        ours["clustermethod"] = getattr(hn, ours["clustermethod"])
    try:
        got = getattr(hn, name)(hn.dist(x) if is_dist else x, **ours)
    except hn.BadInput as error:
        assume("distinct rows" not in str(error))  # fpc would never return.
        raise
    want = r.run(
        CALL_IN_R,
        package="cluster" if name == "pam" else "fpc",
        name=r_names([name])[0],
        x=x,
        is_dist=is_dist,
        seed=seed or 0,
        kind=kind,
        fields=r_names(fields),
        arguments=dict(zip(r_names(arguments), arguments.values(), strict=True)),
    )
    for field, r_field in zip(fields, r_names(fields), strict=True):
        value = getattr(got, field)
        if field == "predcorr":  # A list, with nothing for the k that were not tried.
            value, want[field] = (
                [v for v in runs if v is not None] for runs in (value, want[field])
            )
        assert_same([value] if np.isscalar(value) else value, want[r_field], field)
    assert generator.runif(1) == want["next_uniform"]
    return got


def compare_clusterboot(r, x, bootmethod, **arguments):
    fields = ["partition", "nc", "nccl", "clustermethod"]
    fields += [
        scheme + end for scheme in bootmethod for end in ("result", "mean", "brd", "recover")
    ]
    return compare(r, "clusterboot", x, fields, bootmethod=bootmethod, count=False, **arguments)


def resampling(rng, n, schemes=BOOTMETHODS):
    return {
        "B": 3,
        "bootmethod": rng.permutation(schemes)[: rng.integers(1, 6)].tolist(),
        "multipleboot": pick(rng, False, False, True),
        "subtuning": pick(rng, n // 2, n - 1, 0.8 * n),
        "jittertuning": pick(rng, 0.05, 0.5, 0.9),
        "noisetuning": [pick(rng, 0.05, 0.2, 0.5, 0.7), pick(rng, 4.0, 1.5)],
        "dissolution": pick(rng, 0.5, 0.6),
        "recover": pick(rng, 0.75, 0.8),
    }


def kmeans_options(rng):
    options = {"runs": pick(rng, 1, 1, 3), "nstart": pick(rng, 1, 1, 2)}
    return options | {"algorithm": pick(rng, *["Hartigan-Wong"] * 4, "MacQueen")}


def radius(rng, x):
    """A distance that occurs, so that some pairs lie exactly on the boundary."""
    return float(np.quantile(hn.dist(x).values, rng.uniform(0.03, 0.15), method="lower"))


@given(GENERATORS)
def test_scale_and_covariance_to_the_last_bit(r, rng):
    x = table(rng, 400)
    centre, spread = centre_and_spread(x)
    assert np.array_equal((x - centre) / spread, r.run("matrix(scale(x), nrow(x))", x=x))
    assert np.array_equal(covariance(x), r.run("cov(x)", x=x))


@given(GENERATORS)
def test_pam(r, rng):
    x, is_dist = table(rng), pick(rng, False, False, True)
    if x.shape[1] > 3 and rng.random() < 0.3:
        x[rng.integers(len(x), size=4), rng.integers(2, size=4)] = np.nan
    options = {"metric": pick(rng, "euclidean", "manhattan"), "stand": pick(rng, False, True)}
    options |= {"k": int(rng.integers(1, 9)), "do_swap": pick(rng, True, True, True, False)}
    if rng.random() < 0.3:
        options["medoids"] = rng.permutation(len(x))[: options["k"]] + 1
    fields = ["id_med", "clustering", "medoids", "objective", "isolation", "clusinfo"]
    compare(r, "pam", x, fields, is_dist, **options)


@given(GENERATORS)
def test_pam_where_nearly_everything_ties(r, rng):
    n, k = rng.integers(8, 30), int(rng.integers(1, 8))
    x = rng.integers(pick(rng, 2, 3, 5), size=(n, rng.integers(1, 4))) * pick(rng, 1, 0.1, 700.0)
    start = pick(rng, {}, {"medoids": rng.permutation(n)[:k] + 1})
    compare(r, "pam", x, ["id_med", "clustering", "isolation", "clusinfo"], k=k, **start)


@given(GENERATORS)
def test_pam_silhouette(r, rng):
    x, k = table(rng), int(rng.integers(2, 9))
    want = r.run("cluster::pam(x, k)$silinfo", x=x, k=k)
    got = hn.pam(x, k).silinfo
    assert_same(got.widths["sil_width"], want["widths"]["sil_width"])
    assert_same(got.widths.sort_index(), want["widths"].rename(index=int).sort_index())
    assert_same(got.clus_avg_widths, want["clus.avg.widths"])
    assert_same([got.avg_width], want["avg.width"])


@given(GENERATORS, SEEDS, SAMPLE_KINDS)
def test_kmeansruns(r, rng, seed, kind):
    x = table(rng)
    options = {"krange": pick(rng, [2, 3, 4, 5], [6, 3], [4]), "criterion": pick(rng, "ch", "asw")}
    options |= kmeans_options(rng) | {"scaledata": pick(rng, False, True)}
    fields = ["cluster", "centers", "withinss", "totss", "size", "iter", "crit", "bestk"]
    compare(r, "kmeansruns", x, fields, seed=seed, kind=kind, **options)


@given(GENERATORS, SEEDS)
def test_duda_hart_test_for_one_cluster(r, rng, seed):
    options = {"krange": [1, 2, 3], "runs": 2, "alpha": pick(rng, 0.001, 0.05, 0.4)}
    compare(r, "kmeansruns", table(rng), ["crit", "bestk"], seed=seed, **options)


@given(GENERATORS, SEEDS)
def test_methods_on_their_own(r, rng, seed):
    x, k = table(rng), int(rng.integers(2, 7))
    fields = ["partition", "nc", "clusterlist", "clustermethod"]
    scaling = pick(rng, True, False, rng.uniform(1, 3, x.shape[1]))
    tree = {"k": k, "method": pick(rng, *LINKAGES), "noisecut": pick(rng, 0, 1, 3)}
    compare(r, "kmeansCBI", x, fields, seed=seed, k=k, scaling=scaling)
    compare(r, "hclustCBI", x, [*fields, "noise"], scaling=scaling, **tree)
    compare(r, "disthclustCBI", x, [*fields, "noise", "nccl"], is_dist=True, **tree)
    compare(r, "claraCBI", x, fields, is_dist=pick(rng, False, True), k=k)


@given(GENERATORS)
def test_dbscan_wherever_no_border_point_is_shared(r, rng):
    x = table(rng)
    options = {"eps": radius(rng, x), "MinPts": int(rng.integers(1, 7))}
    is_dist = pick(rng, False, True)
    fit = hn.dbscanCBI(hn.dist(x) if is_dist else x, **options).result
    near = hn.dist(x).as_matrix().to_numpy() <= options["eps"] * (1 + 1e-9)
    assume(all(len(set(fit.cluster[row & fit.isseed])) < 2 for row in near[~fit.isseed]))
    compare(r, "dbscanCBI", x, ["partition", "nc", "nccl", "clustermethod"], is_dist, **options)


@given(GENERATORS, SEEDS, SAMPLE_KINDS)
def test_clusterboot_kmeans(r, rng, seed, kind):
    x = table(rng)
    options = kmeans_options(rng) | resampling(rng, len(x)) | {"scaling": pick(rng, False, True)}
    options |= pick(
        rng, {"k": 2}, {"k": 5}, {"krange": [2, 3, 4], "criterion": pick(rng, "ch", "asw")}
    )
    compare_clusterboot(r, x, seed=seed, kind=kind, clustermethod="kmeansCBI", **options)


@given(GENERATORS, SEEDS, SAMPLE_KINDS)
def test_clusterboot_hclust(r, rng, seed, kind):
    x = wide_table(rng)
    options = {"k": int(rng.integers(1, 8)), "method": pick(rng, *LINKAGES)}
    options |= {"scaling": pick(rng, True, False), "noisecut": pick(rng, 0, 0, 2)}
    options |= resampling(rng, len(x))
    compare_clusterboot(r, x, seed=seed, kind=kind, clustermethod="hclustCBI", **options)


@given(GENERATORS, SEEDS)
def test_clusterboot_pam(r, rng, seed):
    x, is_dist = table(rng), pick(rng, False, True)
    options = resampling(rng, len(x), BOOTMETHODS[:2] if is_dist else BOOTMETHODS)
    options |= {"clustermethod": "claraCBI", "k": int(rng.integers(2, 7))}
    compare_clusterboot(r, x, is_dist=is_dist, seed=seed, **options)


@given(GENERATORS, SEEDS)
def test_clusterboot_on_distances_with_a_noise_class(r, rng, seed):
    x = table(rng)
    options = resampling(rng, len(x), BOOTMETHODS[:2]) | {"noisemethod": pick(rng, True, False)}
    options |= {"k": 2 * radius(rng, x), "cut": "level", "method": pick(rng, *LINKAGES[:6])}
    options |= {"clustermethod": "disthclustCBI", "noisecut": 1}
    compare_clusterboot(r, x, is_dist=True, seed=seed, **options)


@given(GENERATORS, SEEDS)
def test_clusterboot_dbscan(r, rng, seed):
    # Below MinPts = 4 no border point can lie between two clusters, so fpc counts correctly.
    x, is_dist = table(rng), pick(rng, False, True)
    options = resampling(rng, len(x), BOOTMETHODS[:2] if is_dist else BOOTMETHODS)
    options |= {"clustermethod": "dbscanCBI", "eps": radius(rng, x), "MinPts": pick(rng, 2, 3)}
    options |= {"noisemethod": hn.dbscanCBI(x, options["eps"], 3).nccl and pick(rng, True, False)}
    options["noisemethod"] = bool(options["noisemethod"])
    compare_clusterboot(r, x, is_dist=is_dist, seed=seed, **options)


@pytest.mark.parametrize("rate", [0.0, 1.0])
def test_noise_rates_that_need_no_draws(r, rate):
    x = table(np.random.default_rng(1))
    options = {"clustermethod": "kmeansCBI", "k": 2, "noisetuning": [rate, 4.0], "B": 2}
    compare_clusterboot(r, x, ["noise"], seed=1, **options)


@pytest.mark.parametrize(
    "method", [{"clustermethod": "hclustCBI", "method": "average"}, {"clustermethod": "claraCBI"}]
)
def test_missing_cells_and_a_constant_column(r, method):
    x = np.column_stack([np.random.default_rng(2).normal(size=(40, 3)), np.full(40, 0.1)])
    x[[3, 7, 20], [0, 1, 0]] = np.nan
    compare_clusterboot(r, x, ["boot", "subset"], B=8, seed=1, k=4, **method)


def choosing_k(rng):
    """A method and a rule that suits it."""
    any_rule = pick(rng, "centroid", "averagedist", "fn")
    tree = {
        "method": pick(rng, "average", "complete", "ward.D2"),
        "classification": pick(rng, "averagedist", "fn"),
    }
    return pick(
        rng,
        {"clustermethod": "kmeansCBI", "classification": any_rule, "runs": pick(rng, 1, 2)},
        {"clustermethod": "kmeansCBI", "classification": "centroid"},
        {"clustermethod": "claraCBI", "classification": any_rule},
        {"clustermethod": "claraCBI", "classification": any_rule, "distances": True},
        {"clustermethod": "hclustCBI", **tree},
        {"clustermethod": "disthclustCBI", "distances": True, **tree},
    )


@given(GENERATORS, SEEDS, SAMPLE_KINDS)
def test_nselectboot(r, rng, seed, kind):
    options = choosing_k(rng) | {"B": 3, "krange": pick(rng, [2, 3, 4], [5, 2])}
    options |= {"largeisgood": pick(rng, False, True)}
    fields = ["stab", "stabk", "kopt"]
    compare(
        r, "nselectboot", wide_table(rng), fields, "distances" in options, seed, kind, **options
    )


@given(GENERATORS, SEEDS, SAMPLE_KINDS)
def test_prediction_strength(r, rng, seed, kind):
    options = choosing_k(rng) | {"M": 3, "Gmin": pick(rng, 2, 3), "Gmax": 4}
    options |= {"cutoff": pick(rng, 0.8, 0.5)}
    fields = ["predcorr", "mean_pred", "optimalk", "method"]
    is_dist = "distances" in options
    compare(r, "prediction_strength", wide_table(rng), fields, is_dist, seed, kind, **options)


@given(GENERATORS, SEEDS)
def test_centroid_ties_spend_the_same_draws_on_any_number_of_threads(r, rng, seed):
    x = rng.integers(4, size=(60, 2)).astype(float)
    method = pick(rng, {"clustermethod": "claraCBI"}, {"clustermethod": "kmeansCBI"})
    options = method | {"classification": "centroid"}
    serial = compare(r, "nselectboot", x, ["stab"], seed=seed, B=4, krange=[2, 4], **options)
    halves = compare(r, "prediction_strength", x, ["mean_pred"], seed=seed, M=4, Gmax=4, **options)
    options |= {"clustermethod": getattr(hn, method["clustermethod"]), "n_jobs": 3, "seed": seed}
    assert np.array_equal(hn.nselectboot(x, B=4, krange=[2, 4], **options).stab, serial.stab)
    assert np.array_equal(
        hn.prediction_strength(x, M=4, Gmax=4, **options).mean_pred, halves.mean_pred
    )


@given(GENERATORS, SEEDS)
def test_means_as_centroids(r, rng, seed):
    x = rng.integers(5, size=(120, 2)) / 10  # Ward's clusters of these never have one row.
    options = {"clustermethod": "hclustCBI", "method": "ward.D2", "classification": "centroid"}
    compare(r, "nselectboot", x, ["stab"], seed=seed, B=2, krange=[2, 3], **options)
    compare(r, "prediction_strength", x, ["mean_pred"], seed=seed, M=2, Gmax=3, **options)


def test_own_method_that_draws_from_the_shared_stream(r):
    def two_means(data, seed):
        return hn.kmeans(data, 2, nstart=2, seed=seed).cluster

    x = table(np.random.default_rng(3))
    want = r.run(
        """two_means <- function(data) {
             labels <- kmeans(data, 2, nstart = 2)$cluster
             list(nc = 2, partition = labels, clusterlist = list(labels == 1, labels == 2))
           }
           fpc::clusterboot(x, 9, clustermethod = two_means, seed = 4, count = FALSE)$bootresult""",
        x=x,
    )
    assert_same(hn.clusterboot(x, 9, clustermethod=two_means, seed=4, n_jobs=2).bootresult, want)


def test_printed_form(r):
    x = table(np.random.default_rng(5), 200)
    options = {"B": 7, "bootmethod": list(BOOTMETHODS), "k": 11, "seed": 1, "count": False}
    want = r.run(
        "capture.output(do.call(fpc::clusterboot, c(list(x, clustermethod = fpc::claraCBI), o)))",
        x=x,
        o=options,
    )
    want = [line.rstrip() for line in want]
    fit = hn.clusterboot(x, clustermethod=hn.claraCBI, **options)
    got = repr(dataclasses.replace(fit, absent={})).splitlines()
    assert got[:2] + got[3:] == want[:2] + want[5:]  # Between them, each says where its fields are.


@pytest.mark.parametrize(("n", "p", "digits"), [(1500, 6, 0), (301, 17, 1), (200, 32, 9)])
def test_jitter_and_noise_on_larger_tables(r, n, p, digits):
    x = np.random.default_rng(p).normal(size=(n, p)).round(digits)
    options = {"clustermethod": "kmeansCBI", "k": 5, "B": 2, "seed": p}
    compare_clusterboot(r, x, ["jitter", "noise", "bojit"], **options)


@given(GENERATORS, SEEDS)
def test_jitter_where_different_rows_project_to_one_value(r, rng, seed):
    column = rng.normal(size=rng.integers(24, 80))
    x = np.column_stack([column, column[::-1], (column + column[::-1]) ** 2][: pick(rng, 2, 3)])
    options = {"clustermethod": "claraCBI", "k": 8, "B": 3, "jittertuning": 0.5}
    compare_clusterboot(r, x, ["jitter"], seed=seed, **options)
