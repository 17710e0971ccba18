"""fpc's validation, further methods and rules, and the slips that it accepts, against live R."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given

import hypernets_py as hn
from hypernets_py.ports.fpc.schemes import BOOTMETHODS
from parity.compare import assert_same
from parity.generate import GENERATORS, SAMPLE_KINDS, SEEDS, pick
from parity.test_fpc import (
    LINKAGES,
    compare,
    compare_clusterboot,
    r_names,
    radius,
    resampling,
    table,
    wide_table,
)

pytestmark = pytest.mark.filterwarnings("ignore::hypernets_py.errors.HypernetsWarning")

LINE = np.array([0, 1, 2, 4, 7, 8, 9, 13, 15, 16], float)[:, None]
PLANE = np.random.default_rng(1).normal(size=(30, 2))
AVERAGE = {"method": "average", "k": 3}


def with_gaps(rng, x):
    if x.shape[1] > 2 and rng.random() < 0.4:
        x[rng.integers(len(x), size=4), rng.integers(2, size=4)] = np.nan
    return x


def labels_for(rng, n):
    """Every label from 1 to k, some of them on one row only."""
    k = int(rng.integers(3, 7))
    rest = rng.choice(k, n - k, p=rng.dirichlet(np.full(k, pick(rng, 0.3, 5))))
    return rng.permutation(np.concatenate([np.arange(k), rest])) + 1


def in_r(arguments):
    return dict(zip(r_names(arguments), arguments.values(), strict=True))


@given(GENERATORS)
def test_cluster_stats(r, rng):
    x = with_gaps(rng, table(rng, 40))
    flags = "noisecluster silhouette G2 G3 wgap sepindex sepwithnoise aggregateonly"
    options = {name: pick(rng, True, False) for name in flags.split()} | {
        "sepprob": pick(rng, 0.1, 0.01, 0.5)
    }
    options["clustering"] = labels_for(rng, len(x))
    options |= pick(rng, {}, {"alt_clustering": labels_for(rng, len(x))})
    code = "lapply(Filter(length, do.call(fpc::cluster.stats, c(list(dist(x)), o))), c)"
    want = r.run(f"lapply({code}, unname)", x=x, o=in_r(options))
    got = in_r(hn.cluster_stats(hn.dist(x), **options).as_r())
    assert got.keys() == want.keys()
    assert_same({name: np.ravel(value) for name, value in got.items()}, want)


@given(GENERATORS)
def test_calinhara(r, rng):
    x = wide_table(rng)
    labels = labels_for(rng, len(x))
    assert_same([hn.calinhara(x, labels)], r.run("fpc::calinhara(x, l)", x=x, l=labels))


def medoid_options(rng, usepam):
    options = {"usepam": usepam, "metric": pick(rng, "euclidean", "manhattan")}
    options["stand"] = pick(rng, False, False, True)
    if usepam:
        return options
    return options | pick(rng, {}, {"sampsize": 12, "samples": 3, "rngR": pick(rng, True, False)})


@given(GENERATORS, SEEDS, SAMPLE_KINDS)
def test_pamk(r, rng, seed, kind):
    x, is_dist = wide_table(rng), pick(rng, False, False, True)
    options = medoid_options(rng, pick(rng, True, False)) | {"ns": 2}
    options |= {"krange": pick(rng, [2, 3, 4], [5, 2], [1, 2, 3]), "alpha": pick(rng, 0.001, 0.3)}
    options |= {"criterion": pick(rng, "asw", "multiasw", "ch")}
    options |= {"scaling": not is_dist and pick(rng, True, False)}
    if options["criterion"] != "ch" and 1 not in options["krange"]:
        x = with_gaps(rng, x)
    own_seed = {"seed": 7} if rng.random() < 0.3 and not options.get("rngR") else {}
    want = r.run(
        """suppressWarnings(RNGkind(sample.kind = kind)); set.seed(seed)
        fit <- try(do.call(fpc::pamk, c(list(if (is_dist) dist(x) else x), o)), silent = TRUE)
        if (inherits(fit, "try-error")) list(failed = TRUE) else
          c(fit[-1], list(labels = unname(fit$pamobject$clustering), u = runif(1)))""",
        x=x,
        is_dist=is_dist,
        seed=seed,
        kind=kind,
        o=options | own_seed,
    )
    assume(not ("failed" in want and options["criterion"] == "multiasw"))  # A block of one cluster.
    generator = hn.RRandom(seed, kind)
    options |= {"seed": generator, "sample_kind": kind} | own_seed
    got = hn.pamk(hn.dist(x) if is_dist else x, **options)
    u = want["u"] if own_seed else generator.runif(1)
    assert_same(
        {"nc": [got.nc], "crit": got.crit, "labels": got.pamobject.clustering, "u": u}, want
    )


@given(GENERATORS, SEEDS)
def test_clusterboot_with_clara_and_pamk(r, rng, seed):
    x = np.vstack([x := wide_table(rng), x * 1.1])
    options = pick(
        rng,
        {"clustermethod": "claraCBI", "k": 3} | medoid_options(rng, False),
        {"clustermethod": "pamkCBI", "krange": [2, 3, 4]} | medoid_options(rng, False),
        {"clustermethod": "pamkCBI", "krange": [1, 2, 3], "criterion": "ch", "scaling": True},
    )
    compare_clusterboot(r, x, seed=seed, **options, **resampling(rng, len(x)))


@given(GENERATORS, SEEDS, SAMPLE_KINDS)
def test_every_branch_of_a_tree(r, rng, seed, kind):
    x, is_dist = wide_table(rng)[-26:], pick(rng, False, True)  # fpc's matching is cubic.
    name = "disthclusttreeCBI" if is_dist else "hclusttreeCBI"
    options = {"method": pick(rng, *LINKAGES), "minlevel": pick(rng, 1, 2, 2, 6)}
    options |= {} if is_dist else {"scaling": pick(rng, True, False)}
    fields = ["nc", "clusterlist", "partition", "clustermethod"]
    compare(r, name, with_gaps(rng, x.copy()), fields, is_dist, **options)
    options |= resampling(rng, len(x), BOOTMETHODS[:2] if is_dist else BOOTMETHODS)
    compare_clusterboot(r, x, is_dist=is_dist, seed=seed, kind=kind, clustermethod=name, **options)


def test_own_method_whose_clusters_overlap(r):
    def sides(data):
        masks = [data[:, 0] > data[:, 0].mean(), data[:, 1] > np.median(data[:, 1]), data[:, 0] > 1]
        return {"clusterlist": masks}

    want = r.run(
        """sides <- function(data) list(nc = 3, partition = rep(1, nrow(data)), clusterlist = list(
             data[, 1] > mean(data[, 1]), data[, 2] > median(data[, 2]), data[, 1] > 1))
           fpc::clusterboot(x, 9, clustermethod = sides, seed = 4, count = FALSE)$bootresult""",
        x=PLANE,
    )
    assert_same(hn.clusterboot(PLANE, 9, clustermethod=sides, seed=4).bootresult, want)


@given(GENERATORS)
def test_dbscan(r, rng):
    # Below MinPts = 4 no border point can lie between two clusters, so fpc counts correctly.
    x, method = wide_table(rng), pick(rng, "hybrid", "raw", "dist")
    options = {"eps": radius(rng, x) * 1.001, "MinPts": pick(rng, 2, 3), "method": method}
    options["scale"] = method != "dist" and pick(rng, False, True)
    assume(hn.dbscan(hn.dist(x) if method == "dist" else x, **options).cluster.any())
    compare(r, "dbscan", x, ["cluster", "isseed", "eps", "MinPts"], method == "dist", **options)


@given(GENERATORS, SEEDS)
def test_dbscan_predicts(r, rng, seed):
    x, new = rng.integers(12, size=(50, 2)) * 1.0, rng.integers(24, size=(20, 2)) / 2
    code = "set.seed(seed); c(predict(fpc::dbscan(x, 1.5, 3), x, new), runif(1))"
    generator = hn.RRandom(seed)
    got = [*hn.dbscan(x, 1.5, 3).predict(x, new, seed=generator), *generator.runif(1)]
    assert_same(got, r.run(code, x=x, new=new, seed=seed))


@given(GENERATORS, SEEDS, SAMPLE_KINDS)
def test_knn_lda_and_qda(r, rng, seed, kind):
    rule = pick(rng, "knn", "knn", "lda", "qda")
    x = rng.normal(size=(70, pick(rng, 2, 3))) + pick(rng, 0, 4, 9) * rng.integers(3, size=(70, 1))
    x = x.round(pick(rng, 0, 1, 9) if rule == "knn" else 1)
    options = {"classification": rule, "nnk": pick(rng, 1, 2, 5), "seed": seed, "kind": kind}
    options |= pick(
        rng,
        {"clustermethod": "kmeansCBI"},
        {"clustermethod": "claraCBI"},
        {"clustermethod": "hclustCBI", "method": "average"},
    )
    compare(r, "nselectboot", x, ["stab", "kopt"], B=2, krange=[2, 5], **options)
    compare(r, "prediction_strength", x, ["predcorr", "optimalk"], M=2, Gmax=4, **options)


@given(GENERATORS, SEEDS)
def test_knn_on_distances(r, rng, seed):
    options = {"classification": "knn", "clustermethod": "disthclustCBI", "method": "single"}
    options |= {"distances": True, "is_dist": True, "seed": seed}
    compare(r, "nselectboot", table(rng), ["stab"], B=2, krange=[2, 4], **options)
    compare(r, "prediction_strength", table(rng), ["predcorr"], M=2, Gmax=3, **options)


SLIPS = [
    ("hclustCBI", AVERAGE, "disthclustCBI"),
    ("disthclustCBI", AVERAGE | {"k": 2.5}, "level"),
    ("dbscan", {"eps": 3, "MinPts": 3}, 'method="dist"'),
    ("pamk", {"krange": [2, 3], "usepam": False}, "usepam=True"),
    ("clusterboot", AVERAGE | {"clustermethod": hn.hclustCBI}, "disthclustCBI"),
    ("clusterboot", AVERAGE | {"clustermethod": hn.hclustCBI, "diss": True}, "disthclustCBI"),
    ("clusterboot", {"clustermethod": hn.claraCBI, "k": 2, "diss": True}, "distances=True"),
    ("clusterboot", {"clustermethod": hn.claraCBI, "k": 2, "dissolution": True}, "distances=True"),
    ("clusterboot", {"clustermethod": hn.claraCBI, "k": 2, "distances": False}, "distances=True"),
    ("clusterboot", {"clustermethod": hn.claraCBI, "k": 2, "showplots": True}, "plot_jaccard"),
    ("clusterboot", {"clustermethod": hn.claraCBI, "k": 2, "seed": "12"}, "seed=12"),
    ("clusterboot", AVERAGE | {"clustermethod": hn.disthclustCBI, "distances": False}, "nothing"),
    ("nselectboot", {"clustermethod": hn.hclustCBI, "method": "single"}, "disthclustCBI"),
    ("prediction_strength", {}, "distances=True"),
    ("prediction_strength", {"clustermethod": hn.claraCBI}, "distances=True"),
    (
        "prediction_strength",
        {"clustermethod": hn.disthclustCBI, "method": "single", "classification": "fn"},
        "nothing",
    ),
    (
        "prediction_strength",
        {"clustermethod": hn.claraCBI, "diss": True, "classification": "fn"},
        "distances=True",
    ),
    ("calinhara", {"clustering": [1, 2, 3] * 10}, "cluster_stats"),
]
SMALL = {
    "clusterboot": {"B": 4, "seed": 1},
    "nselectboot": {"B": 3, "krange": [2, 3], "seed": 1},
    "prediction_strength": {"M": 3, "Gmax": 3, "seed": 1},
}


@pytest.mark.parametrize(("name", "options", "meant"), SLIPS)
def test_a_slip_gives_the_figures_of_r_and_one_warning(r, name, options, meant):
    function, d, options = getattr(hn, name), hn.dist(PLANE), SMALL.get(name, {}) | options
    with pytest.warns(hn.HypernetsWarning, match=meant) as caught:
        function(d, **options)
    assert len(caught) == 1
    hn.assert_matches_r(function, d, **options)


def test_categories_are_numbered_as_pam_does(r):
    rng = np.random.default_rng(0)
    x = pd.DataFrame({"text": rng.choice([*"aBcDefGh"], 20), "size": rng.normal(size=20)})
    x["level"] = pd.Categorical(rng.choice([*"uvw"], 20), [*"wxuv"])
    options = {"clustermethod": hn.claraCBI, "k": 3, "B": 6, "datatomatrix": False, "seed": 1}
    with pytest.warns(hn.HypernetsWarning, match="'text', 'level'.*daisy"):
        hn.clusterboot(x, **options)
    hn.assert_matches_r(hn.clusterboot, x, **options)


def test_diss_is_short_for_dissolution(r):
    options = {"clustermethod": "claraCBI", "k": 2, "B": 10, "diss": True, "seed": 1}
    assert compare_clusterboot(r, LINE, ["boot"], is_dist=True, **options).bootbrd.tolist() == [
        10,
        10,
    ]
    compare_clusterboot(r, hn.dist(LINE).as_matrix().to_numpy(), ["boot"], **options)


@pytest.mark.parametrize("text", ["12", " 1e2 ", "-12.7", "0x10"])
def test_a_seed_as_text(r, text):
    assert hn.RRandom(text).runif(1) == r.run("set.seed(text); runif(1)", text=text)


@pytest.mark.parametrize("bootmethod", ["boot", "noise"])
def test_the_audit_follows_overlapping_clusters(r, bootmethod):
    options = {"clustermethod": hn.hclusttreeCBI, "method": "average", "bootmethod": bootmethod}
    hn.assert_matches_r(hn.clusterboot, PLANE, B=3, seed=1, **options)
