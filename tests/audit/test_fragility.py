import json
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import hypernets_py as hn
from hypernets_py.findings.shuffled_hypergraphs import shuffled_incidence
from hypernets_py.resampling.verdicts import best_k, jaccard_figures

KINDS = ["other seeds", "other collation", "other sampler", "shuffled rows", "rounding noise"]


def by_quadrant(x):
    return np.digitize(x @ np.array([1, -1]), [-15, 15])


@pytest.fixture
def blobs():
    return np.random.default_rng(0).normal(size=(45, 2)) + 30 * np.eye(3, 2).repeat(15, axis=0)


@pytest.fixture
def themes():
    return hn.text_hypergraph(hn.demo_corpus(), "text", "doc", stop_words=hn.stop_words_en())


def test_clear_themes_survive_and_beat_chance(themes):
    found = hn.fragility(hn.hg_stability, themes, k=4, n_boot=20, repeats=2)
    assert found.survives
    assert found.reruns["change"].unique().tolist() == KINDS
    assert (found.reruns["ari"] == 1).all()
    assert found.chance["chance_high"].item() < 0.6 < 0.95 < found.chance["value"].item()
    assert found.cautions == []


def test_figures_and_their_errors_are_those_of_the_runs(hg):
    study = {"k": [2, 4], "n_boot": 12}
    found = hn.fragility(hn.hg_stability, hg, **study, repeats=1)
    runs = hn.hg_stability(hg, **study, what="runs")
    of_clusters = found.figures.dropna(subset="cluster")
    assert_allclose(of_clusters["value"], runs.groupby(["k", "cluster"])["jaccard"].mean())
    assert_allclose(of_clusters["standard_error"], runs.groupby(["k", "cluster"])["jaccard"].sem())
    overall = runs.groupby(["k", "run"])["jaccard"].mean().groupby("k").sem()
    assert_allclose(found.figures[found.figures["cluster"].isna()]["standard_error"], overall)


def test_the_range_covers_what_each_change_really_gives(texts, hg):
    def mean(hg, **changes):
        return hn.hg_stability(hg, 4, n_boot=6, **changes)["mean_jaccard"].item()

    found = hn.fragility(hn.hg_stability, hg, 4, n_boot=6, repeats=1)
    in_icu = hn.text_hypergraph(texts, "text", "doc", collation="icu")
    others = {
        "seed 2": mean(hg, seed=2),
        "sampler Rounding": mean(hg, sample_kind="Rounding"),
        "collation icu": mean(in_icu),
    }
    figure, shifts = found.figures.iloc[-1], found.reruns.set_index("rerun")["shift"]
    for rerun, value in others.items():
        assert figure["low"] - 1e-12 <= value <= figure["high"] + 1e-12
        assert shifts[rerun] >= abs(value - mean(hg)) - 1e-12 > 0


def test_the_best_k_is_the_largest_stable_one_and_can_flip(themes):
    table = hn.hg_stability(themes, k=[3, 2], n_boot=20)
    found = hn.fragility(hn.hg_stability, themes, k=[3, 2], n_boot=20, repeats=1)
    assert found.best == f"k = {table.query('k == n_stable')['k'].max()}"
    found = hn.fragility(hn.hg_stability, themes, k=[2, 6], n_boot=20, repeats=1)
    flips = found.flips.set_index(["finding", "rerun"])["becomes"]
    assert flips["The best is k = 2", "seed 2"] == "none"


def test_noise_has_no_best_k_and_is_no_better_than_chance():
    hg = hn.Hypergraph(np.random.default_rng(1).random((50, 120)) < 0.15)
    found = hn.fragility(hn.hg_stability, hg, k=[5, 6, 7], n_boot=4)
    assert not found.survives
    assert found.best == "none"
    assert found.flips["finding"].str.contains("is dissolved|is doubtful").any()
    assert any("not clearly above" in text for text in found.cautions)
    assert "other collation" not in found.reruns["change"].tolist()
    assert repr(found).startswith("FRAGILE")


def test_a_ring_has_tied_eigenvalues():
    ring = hn.Hypergraph(np.eye(12) + np.roll(np.eye(12), 1, axis=1))
    found = hn.fragility(hn.hg_cluster, ring, k=2, seed=1)
    assert "Eigenvalues 2 and 3" in found.cautions[0]
    assert not found.survives


def test_repeated_documents_are_counted(texts):
    twice = [*texts["text"], *texts["text"][:3]]
    tree = hn.corpus_clust(hn.corpus_dtm(twice))
    for call in ((hn.hg_cluster, hn.text_hypergraph(twice), 3), (hn.corpus_clust, tree.dtm)):
        assert any("3 of 63 documents" in text for text in hn.fragility(*call, repeats=1).cautions)


def test_ties_in_iris_decide_only_the_finer_cuts(inputs):
    iris = pd.read_csv(inputs / "tr_iris.csv").select_dtypes("number")
    found = hn.fragility(hn.compute_inertia_ahc, iris)
    lowest = found.reruns.groupby("group", sort=False)["ari"].min()
    assert (lowest[:4] == 1).all()
    assert (lowest[4:] < 1).all()
    assert "Tied merges" in found.cautions[-1]


def test_a_tie_between_unequal_heights_is_flagged():
    assert "Tied merges" in hn.fragility(hn.inertia_table, [0, 1, 2], "complete", 2).cautions[0]
    assert hn.fragility(hn.inertia_table, [0, 1, 3], "complete", 2).cautions == []


@pytest.mark.parametrize(
    ("form", "method"),
    [
        (np.asarray, {"clustermethod": hn.kmeansCBI, "k": 3, "runs": 20}),
        (pd.DataFrame, {"clustermethod": hn.hclustCBI, "k": 3, "method": "average"}),
        (hn.dist, {"clustermethod": hn.claraCBI, "k": 3}),
        (lambda x: hn.dist(x).as_matrix(), {"clustermethod": hn.claraCBI, "k": 3, "diss": True}),
        (sparse.csr_array, {"clustermethod": by_quadrant, "datatomatrix": False}),
        (np.ndarray.tolist, {"clustermethod": by_quadrant}),
    ],
)
def test_separate_blobs_survive_under_any_labels(blobs, form, method):
    found = hn.fragility(hn.clusterboot, form(blobs), B=5, seed=1, repeats=2, **method)
    assert found.repeatable
    assert (found.survives, bool(found.untested)) == (
        form is not sparse.csr_array,
        not found.survives,
    )
    assert found.reruns["rerun"].nunique() == 7
    assert (found.reruns[["ari", "worst_match"]] == 1).all(axis=None)
    assert (found.cautions, found.chance) == ([], None)


def test_figures_follow_their_cluster_when_labels_change(blobs):
    lone = np.vstack([blobs, [[500, 500]]])
    method = {"clustermethod": hn.hclustCBI, "k": 4, "method": "single", "scaling": False}
    figures = hn.fragility(hn.clusterboot, lone[::-1], B=60, seed=1, **method).figures
    assert figures["high"][0] < 0.85 < figures["low"][1:4].min()


def test_a_rerun_that_fails_is_a_flip(blobs):
    def picky(x):
        if len(x) == len(blobs) and not np.array_equal(x, blobs):
            raise hn.BadInput("Not my rows.")
        return x[:, 0] > 15

    found = hn.fragility(hn.clusterboot, blobs, B=3, clustermethod=picky, seed=1, repeats=1)
    assert found.flips["rerun"].tolist() == ["shuffle 1", "noise 1"]
    assert "Not my rows." in repr(found)


@pytest.mark.parametrize("weights", ["idf", "by position"])
def test_edge_weights_follow_their_hyperedges(weights):
    words = hn.stop_words_en()
    hg = hn.text_hypergraph(hn.demo_corpus(), "text", weight="tfidf", stop_words=words)
    weights = weights if weights == "idf" else np.linspace(1, 9, len(hg.hyperedges)) ** 3
    found = hn.fragility(hn.hg_cluster, hg, 6, edge_weights=weights, nstart=3, repeats=1)
    assert found.reruns.set_index("rerun")["ari"]["noise 1"] == 1


def test_the_temis_analysis(texts):
    tree = hn.corpus_clust(hn.corpus_dtm([*texts["text"], "zzz"]))
    found = hn.fragility(hn.create_clusters, tree, 3, repeats=2)
    assert found.repeatable
    assert found.reruns["change"].unique().tolist() == [KINDS[1], *KINDS[3:]]


def test_json_and_junit():
    found = hn.fragility(hn.inertia_table, [0, 1, 2, 3], max_clusters=3)
    record = json.loads(found.to_json())
    assert (record["survives"], len(record["reruns"])) == (False, 20)
    assert record["figures"][0]["standard_error"] is None
    cases = ElementTree.fromstring(found.to_junit()).findall(".//testcase[failure]")
    assert {case.get("name") for case in cases} - {"against one cluster"} == set(
        found.flips["change"]
    )


def test_a_shuffle_keeps_degrees_sizes_and_each_hyperedges_values(themes):
    cells, shuffled = themes.incidence.toarray(), shuffled_incidence(themes.incidence, 0).toarray()
    assert_array_equal((shuffled > 0).sum(axis=1), (cells > 0).sum(axis=1))
    assert_array_equal(np.sort(shuffled, axis=0), np.sort(cells, axis=0))
    assert (shuffled * cells > 0).sum() < 0.15 * themes.incidence.nnz


def test_shuffles_are_uniform():
    one_each = sparse.csr_array(np.eye(3))
    found = pd.Series([str(shuffled_incidence(one_each, seed).indices) for seed in range(600)])
    assert found.nunique() == 6
    assert found.value_counts().between(70, 130).all()


def test_a_study_that_scored_nothing_does_not_survive():
    with pytest.raises(hn.Disconnected, match="Every subsample"):
        hn.fragility(hn.hg_stability, hn.Hypergraph(np.eye(30) + np.eye(30, k=1)), 2, n_boot=3)


def test_comparing_seeds_is_refused(hg):
    with pytest.raises(hn.BadInput, match="leave `resample` out"):
        hn.fragility(hn.hg_stability, hg, 3, resample="seeds")


def test_one_gaussian_cut_in_two_is_repeatable_and_no_finding():
    cloud = np.random.default_rng(0).normal(size=(300, 2)) * [4, 1]
    found = hn.fragility(hn.clusterboot, cloud, B=10, clustermethod=hn.kmeansCBI, k=2, repeats=2)
    assert (found.repeatable, found.beyond_chance, found.is_overturned) == (True, False, True)
    assert repr(found).startswith("REPEATABLE, NOT BEYOND CHANCE")
    assert (found.clusters["verdict"] == "stable").all()


def test_a_real_cluster_beside_a_cloud_cut_in_two_is_named():
    cloud = np.random.default_rng(0).normal(size=(300, 2)) * [4, 1]
    cloud[:80] = cloud[:80] / [4, 1] + [0, 40]
    found = hn.fragility(hn.pam, cloud, 3, repeats=1)
    assert found.clusters["real"].tolist() == [True, False, False]
    assert repr(found).startswith("REPEATABLE, ONLY PARTLY")
    assert not found.is_overturned


def test_a_choice_that_matters_is_shown_for_each_cluster_and_flips_nothing():
    rng = np.random.default_rng(0)
    # Two groups in large units, and a wider gap in small ones that cuts across them.
    points = np.column_stack([rng.normal(size=80) + np.tile([0, 7], 40), np.repeat([0, 0.1], 40)])
    found = hn.fragility(hn.kmeans, points, 2, nstart=10, repeats=1)
    chosen = found.matches[found.matches["is_choice"]]
    assert (found.survives, set(chosen["change"])) == (True, {"scaling"})
    assert (chosen["jaccard"] < 0.5).all()
    assert "Cluster 2 is not, under standardised" in " ".join(repr(found).split())
    assert len(hn.plot_fragility(found).texts) == 2 * 5 + 2 * 1 + 2


def test_a_choice_of_k_can_flip(blobs):
    method = {"clustermethod": hn.kmeansCBI, "runs": 5, "classification": "centroid"}
    found = hn.fragility(hn.nselectboot, blobs, B=5, krange=range(2, 5), **method, repeats=1)
    assert (found.best, found.survives) == ("k = 3", True)
    noise = np.random.default_rng(0).normal(size=(60, 5))
    found = hn.fragility(hn.nselectboot, noise, B=2, krange=range(3, 9), **method, repeats=3)
    assert found.flips["finding"].str.startswith("The best is").any()


def test_too_few_scored_subsamples_measure_nothing():
    runs = np.full((2, 100), np.nan)
    runs[:, :3] = 1
    assert best_k({2: runs, 4: runs}).group == "not measured"
    with pytest.raises(hn.Disconnected, match="97 of 100"):
        jaccard_figures("k = 2", "jaccard", runs)
