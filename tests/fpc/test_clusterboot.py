import copy
import pickle
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import joblib
import numpy as np
import pandas as pd
import pytest

import hypernets_py as hn
from hypernets_py.errors import ArbitraryResult, DisconnectedRuns, NotConverged
from hypernets_py.ports.fpc.schemes import BOOTMETHODS
from hypernets_py.resampling import engine

KMEANS = {"clustermethod": hn.kmeansCBI, "k": 3}
AVERAGE = {"clustermethod": hn.hclustCBI, "method": "average"}


def scores(fit):
    return np.concatenate(list(fit.jaccard.values()))


def test_distances_and_scaled_data_give_r_means(x8):
    tree = {"B": 5, "k": 2, "method": "average", "seed": 7}
    square = hn.dist(x8).as_matrix()
    for data, flag in ((hn.dist(x8), None), (square, True)):
        fit = hn.clusterboot(data, distances=flag, clustermethod=hn.disthclustCBI, **tree)
        assert fit.bootmean == pytest.approx([0.9333333, 0.9])
    scaled = hn.clusterboot(x8, clustermethod=hn.hclustCBI, **tree)
    assert scaled.bootmean == pytest.approx([0.9, 0.9333333])


def test_an_absent_cluster_scores_zero_and_is_counted():
    x = np.column_stack([[0, 1, 2, 3, 4, 100], range(6)])
    options = {"method": "single", "scaling": False, "k": 2, "seed": 7}
    fit = hn.clusterboot(x, 20, clustermethod=hn.hclustCBI, **options)
    assert fit.bootmean == pytest.approx([0.9291667, 0.75])
    assert fit.table["n_absent"].tolist() == [0, 5]
    assert sum(6 not in run.rows for run in fit.runs["boot"]) == 5
    assert repr(fit).endswith("absent (scored 0):\n[1] 0 5")


@pytest.mark.parametrize("bscompare", [True, False])
def test_scores_follow_from_the_kept_runs(blobs, bscompare):
    options = {"bootmethod": BOOTMETHODS, "multipleboot": True, "bscompare": bscompare}
    fit = hn.clusterboot(blobs, 3, seed=1, noisetuning=(0.3, 4), **options, **KMEANS)
    for scheme, runs in fit.runs.items():
        for run, jaccard in zip(runs, fit.jaccard[scheme].T, strict=True):
            table = pd.DataFrame({"row": run.rows, "after": run.partition})
            table = table[~table["row"].isin(run.replaced)]
            table = table if bscompare else table.drop_duplicates("row")
            before, after = fit.partition[table["row"] - 1], table["after"].to_numpy()
            pairs = [[(before == a, after == b) for b in (1, 2, 3)] for a in (1, 2, 3)]
            want = [max((a & b).sum() / (a | b).sum() for a, b in row) for row in pairs]
            assert jaccard.tolist() == want


def test_table(blobs):
    fit = hn.clusterboot(blobs, 6, bootmethod=["subset", "boot"], seed=1, **KMEANS)
    table = fit.table
    assert table["bootmethod"].tolist() == ["subset"] * 3 + ["boot"] * 3
    assert table["jaccard"].tolist() == [*fit.subsetmean, *fit.bootmean]
    assert table["size"].sum() == 180
    assert fit.noiseresult is None
    assert repr(pickle.loads(pickle.dumps(fit))) == repr(fit)


def test_noise_matches_only_noise():
    # One loose cluster: in a run it is often all noise, which must not count as finding it.
    x = [*np.arange(20) / 100, 10, 10.9, 11.8, 50]
    options = {"clustermethod": hn.dbscanCBI, "eps": 1, "MinPts": 3, "B": 20, "seed": 1}
    fit = hn.clusterboot(x, noisemethod=True, **options)
    whole = np.array([{21, 22, 23} <= set(run.rows) for run in fit.runs["boot"]])
    assert (fit.nc, fit.nccl, fit.table["noise"].tolist()) == (3, 2, [False, False, True])
    assert fit.bootresult[1].tolist() == whole.tolist()
    assert hn.clusterboot(x, **options).bootresult[1, ~whole].any()


def test_threads_and_batches_change_nothing(blobs, monkeypatch):
    def run(n_jobs):
        stream = hn.RRandom(5)
        options = {"bootmethod": BOOTMETHODS, "runs": 2, "n_jobs": n_jobs}
        return scores(hn.clusterboot(blobs, 7, seed=stream, **options, **KMEANS)), stream.runif(1)

    serial = run(1)
    with ThreadPoolExecutor(3) as pool:
        others = list(pool.map(run, (1, 2, 4)))
    monkeypatch.setattr(engine, "_BATCH_BYTES", 1)
    for other in (*others, run(3)):
        np.testing.assert_equal(other, serial)


@pytest.mark.parametrize("backend", ["loky", "multiprocessing", "threading"])
def test_joblibs_backends_change_nothing(blobs, backend):
    call = partial(hn.clusterboot, blobs, 4, bootmethod=["boot", "noise"], seed=2, **KMEANS)
    with joblib.parallel_config(backend):
        remote = call(n_jobs=2)
    np.testing.assert_equal(scores(remote), scores(call()))


def test_runs_need_not_be_kept(blobs):
    kept, light = (hn.clusterboot(blobs, 3, seed=1, keep_runs=b, **KMEANS) for b in (True, False))
    assert light.runs == {}
    np.testing.assert_equal(light.bootresult, kept.bootresult)
    with pytest.raises(hn.TooLarge, match="keep_runs=False"):
        hn.clusterboot(blobs, 10**10, **KMEANS)


def test_the_data_are_not_changed(blobs):
    distances = hn.dist(blobs)
    before = copy.deepcopy((blobs, distances.values))
    hn.clusterboot(blobs, 2, bootmethod=BOOTMETHODS, k=3, **AVERAGE)
    hn.clusterboot(distances, 2, clustermethod=hn.disthclustCBI, k=3, method="single")
    np.testing.assert_equal((blobs, distances.values), before)


def test_options_may_be_bound_with_partial(blobs):
    bound = hn.clusterboot(blobs, 3, clustermethod=partial(hn.kmeansCBI, k=3), seed=1)
    np.testing.assert_equal(scores(bound), scores(hn.clusterboot(blobs, 3, seed=1, **KMEANS)))


def test_count_shows_progress(blobs, capsys):
    hn.clusterboot(blobs, 3, count=False, showplots=False, datatomatrix=True, **KMEANS)
    assert capsys.readouterr() == ("", "")
    hn.clusterboot(blobs, 3, count=True, **KMEANS)
    assert "/3" in capsys.readouterr().err


def test_warnings_of_the_runs_come_once(blobs):
    with pytest.warns(NotConverged) as caught:
        hn.clusterboot(blobs, 9, iter_max=1, algorithm="Lloyd", seed=1, **KMEANS)
    assert len(caught) == 2
    assert "In 9 of the resampled fits" in str(caught[1].message)


def test_too_few_distinct_rows_name_the_run():
    x = [[0, 1]] * 6 + [[5, 2], [9, 7]]
    with pytest.raises(hn.BadInput, match=r"run \d+ of 'boot'.* only [12] distinct rows"):
        hn.clusterboot(x, seed=7, **KMEANS)


@pytest.mark.parametrize(
    "options",
    [
        KMEANS,
        {"clustermethod": hn.dbscanCBI, "eps": 3, "MinPts": 2},
        AVERAGE | {"k": 2, "bootmethod": "jitter"},
    ],
)
def test_a_missing_cell_is_named(x8, options):
    x8[2, 1] = np.nan
    with pytest.raises(hn.BadInput, match="missing at row 3, column 2"):
        hn.clusterboot(x8, **options)


@pytest.mark.parametrize("square", [False, True])
def test_distances_given_to_kmeans_get_a_warning(x8, square):
    distances = hn.dist(x8).as_matrix() if square else hn.dist(x8)
    with pytest.warns(hn.HypernetsWarning, match="distance matrix"):
        hn.clusterboot(distances, 2, clustermethod=hn.kmeansCBI, k=2, seed=1)


def test_jitter_leaves_a_constant_column_alone(blobs):
    seen = []
    x = np.insert(blobs, 1, 0.1, axis=1)
    spy = lambda data: seen.append(data) or np.ones(len(data))  # noqa: E731
    hn.clusterboot(x, 2, bootmethod="jitter", clustermethod=spy, seed=1)
    assert (seen[1][:, 1] == 0.1).all()
    assert (seen[1][:, 0] != x[:, 0]).all()


def test_many_columns_get_a_warning_and_a_repeatable_result():
    x = np.random.default_rng(0).normal(size=(50, 33))
    with pytest.warns(ArbitraryResult, match="33 columns"):
        first, second = (hn.clusterboot(x, 2, bootmethod="noise", seed=1, **KMEANS) for _ in "ab")
    np.testing.assert_equal(first.noiseresult, second.noiseresult)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "`clustermethod` must be"),
        ({"clustermethod": "kmeansCBI", "k": 2}, "`clustermethod` must be"),
        ({"clustermethod": hn.kmeansCBI}, "needs `k`"),
        ({"clustermethod": hn.dbscanCBI}, "`eps` and `MinPts`"),
        ({"clustermethod": hn.hclustCBI, "k": 2}, "linkage"),
        ({"clustermethod": hn.claraCBI, "k": 2, "samples": 9}, "usepam"),
        ({"clustermethod": hn.disthclustCBI, "k": 2, "method": "single"}, "takes distances"),
        (
            {"clustermethod": hn.dbscanCBI, "eps": 0.1, "MinPts": 3, "noisemethod": True},
            "only noise",
        ),
        (AVERAGE | {"k": 8, "seed": 1}, "run 1 of 'boot'.*too few"),
        (AVERAGE | {"k": 2, "scaling": [1, 2, 3]}, "each of the 2 columns"),
        (KMEANS | {"k": 8}, "fewer clusters than the 8 rows"),
        (KMEANS | {"trace": 1}, "`trace`"),
        (KMEANS | {"B": 0}, "`B`"),
        (KMEANS | {"bootmethod": "bootstrap"}, "`bootmethod`"),
        (KMEANS | {"bootmethod": ["boot", "boot"]}, "each once"),
        (KMEANS | {"subtuning": 0.5}, "number of rows"),
        (KMEANS | {"noisetuning": 0.1}, "two numbers"),
        (KMEANS | {"n_jobs": 0}, "n_jobs"),
    ],
)
def test_refusals(x8, options, message):
    with pytest.raises(hn.BadInput, match=message):
        hn.clusterboot(x8, **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (AVERAGE | {"scaling": [1] * 8}, "use disthclustCBI"),
        ({"clustermethod": hn.claraCBI, "bootmethod": "bojit"}, "use 'boot' or 'subset'"),
        ({"clustermethod": hn.claraCBI, "usepam": False}, "needs a table"),
    ],
)
def test_refusals_of_distances(x8, options, message):
    with pytest.raises(hn.BadInput, match=message):
        hn.clusterboot(hn.dist(x8), k=2, **options)


@pytest.mark.filterwarnings("ignore::hypernets_py.errors.DisconnectedRuns")
@pytest.mark.parametrize("type", ["zhou", "random_walk"])
@pytest.mark.parametrize("sample_kind", ["Rejection", "Rounding"])
def test_hypergraph_subsets_are_hg_stability(type, sample_kind):
    hg = hn.text_hypergraph(hn.demo_corpus(), "text", "doc", stop_words=hn.stop_words_en())
    shared = {"k": 4, "type": type, "seed": 3, "nstart": 5, "sample_kind": sample_kind}
    want = hn.hg_stability(hg, n_boot=8, what="clusters", **shared)
    options = {"bootmethod": "subset", "clustermethod": hn.hypergraphCBI, "kmeans_seed": 3}
    got = hn.clusterboot(hg, 8, **options, **shared).table
    columns = ["size", "jaccard", "n_dissolved", "n_recovered", "n_runs"]
    pd.testing.assert_frame_equal(got[columns], want[columns], check_exact=True)


def test_disconnected_samples_are_left_out():
    chain = hn.Hypergraph(sum(np.eye(24, 26, shift) for shift in range(3)))
    options = {"clustermethod": hn.hypergraphCBI, "k": 2, "seed": 1}
    with pytest.warns(DisconnectedRuns):
        fit = hn.clusterboot(chain, 30, bootmethod="subset", subtuning=19, **options)
    failed = np.array([run.partition is None for run in fit.runs["subset"]])
    assert 0 < failed.sum() < 30
    assert np.isnan(fit.subsetresult[:, failed]).all()
    assert fit.subsetmean == pytest.approx(fit.subsetresult[:, ~failed].mean(axis=1))
    assert (fit.table["n_runs"] == 30 - failed.sum()).all()
    for refused in ({"multipleboot": True}, {"bootmethod": "jitter"}):
        with pytest.raises(hn.BadInput, match=next(iter(refused))):
            hn.clusterboot(chain, **options, **refused)
