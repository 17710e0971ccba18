"""pvclust and consensus clustering as users call them. parity/ compares their numbers with R's."""

import joblib
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.cluster import AgglomerativeClustering, KMeans

import hypernets_py as hn
from hypernets_py.cli.main import main

RNG = np.random.default_rng(0)
TABLE = pd.DataFrame(RNG.normal(size=(90, 3)).repeat(14, axis=1) + RNG.normal(size=(90, 42)))
TABLE = TABLE.add_prefix("s")
GROUPS = np.repeat([1, 2, 3], 14)
BOTH = pytest.mark.parametrize("function", [hn.pvclust, hn.ConsensusClusterPlus])


def consensus(table=TABLE, **arguments):
    return hn.ConsensusClusterPlus(table, **{"maxK": 4, "reps": 20, "seed": 1} | arguments)


def test_workers_change_nothing():
    def results(n_jobs):
        tied = TABLE.iloc[:, [0, 0, 0, *range(42)]]  # Close calls come while others are fitted.
        runs = [consensus(tied, clusterAlg=alg, n_jobs=n_jobs)[4] for alg in ("hc", "pam", "km")]
        counts = hn.pvclust(TABLE, nboot=20, iseed=1, n_jobs=n_jobs).count
        return [run.consensusMatrix.tolist() for run in runs], counts.to_numpy().tolist()

    expected = results(1)
    assert results(3) == expected
    with joblib.parallel_config("loky"):
        assert results(2) == expected


@BOTH
@pytest.mark.parametrize(
    ("table", "message"),
    [
        (TABLE.assign(s3=0.1), "Column 's3' is constant"),
        (TABLE.assign(s3=np.nan), "no distance between the columns 's0', 's3'"),
        (TABLE.assign(s3="a"), "column 's3' is not"),
        (TABLE.assign(s3=np.inf), "infinite at row 1, column 's3'"),
        (TABLE[["s0"]], "at least 2 columns|draws none"),
    ],
)
def test_unfit_tables(function, table, message):
    with pytest.raises(hn.BadInput, match=message):
        function(table)


@BOTH
def test_too_many_columns_are_refused_at_once(function):
    with pytest.raises(hn.TooLarge, match="transpose"):
        function(np.arange(2e6).reshape(2, -1))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"maxK": 34}, "33 of the 42 items, too few"),
        ({"weightsItem": [1, 2]}, "a weight for each of the 42"),
        ({"pFeature": 0.001}, "draws none"),
        ({"clusterAlg": "kmdist"}, "must be one of"),
        ({"clusterAlg": lambda d, k: [1, 2]}, "a label for each of 33"),
        ({"distance": lambda items: hn.dist(items.T)}, "transpose its input"),
        ({"ml": [1]}, "does not take `ml`"),
        ({"table": TABLE.mask(TABLE > 4), "clusterAlg": "km"}, "k-means cannot"),
        ({"table": TABLE.iloc[:, [0, 1] * 9], "clusterAlg": "km"}, "are distinct"),
    ],
)
def test_unfit_arguments(arguments, message):
    with pytest.raises(hn.BadInput, match=message):
        consensus(**arguments)


def test_one_scale_gives_the_share_of_the_runs():
    with pytest.warns(hn.HypernetsWarning, match="one sample size"):
        fit = hn.pvclust(TABLE, nboot=40, r=[0.5, 0.501], iseed=1)
    assert_array_equal(fit.edges["bp"], fit.count["r1"] / 40)
    assert fit.r.tolist() == [1] and fit.edges[["au", "si"]].isna().all(axis=None)
    with pytest.raises(hn.BadInput, match="set `pv` to 'bp'"):
        hn.pvpick(fit)
    assert hn.pvpick(fit, 1, "bp", "gt").clusters == []


def test_pairs_that_were_never_drawn_together_are_counted():
    with pytest.warns(hn.HypernetsWarning, match="651 of the 861 pairs were never drawn"):
        consensus(reps=1, pItem=0.5)


def test_a_fraction_of_a_seed_is_cut_off():
    assert_array_equal(consensus(seed=7.9)[4].ml, consensus(seed=7)[4].ml)


def test_functions_and_scikit_learn_can_stand_in_for_hc():
    expected = consensus()[4].consensusMatrix
    for algorithm in (
        lambda d, k: hn.cutree(hn.hclust(d, "average"), k),
        AgglomerativeClustering(metric="precomputed", linkage="average"),
    ):
        assert_array_equal(consensus(clusterAlg=algorithm)[4].consensusMatrix, expected)
    first, again = (consensus(clusterAlg=KMeans(), n_jobs=n_jobs) for n_jobs in (1, 2))
    assert_array_equal(first[3].consensusClass, GROUPS)
    assert_array_equal(first[4].consensusMatrix, again[4].consensusMatrix)


def test_the_consensus_of_clusterboot_counts_its_runs():
    boot = hn.clusterboot(TABLE.T, 30, clustermethod=hn.kmeansCBI, k=4, seed=1)
    together, drawn = np.zeros((2, 42, 42))
    for run in boot.runs["boot"]:
        pairs = np.ix_(run.rows - 1, run.rows - 1)
        together[pairs] += run.partition[:, None] == run.partition
        drawn[pairs] += 1
    assert_array_equal(hn.consensus_of(boot)[4].consensusMatrix, together / drawn)


def test_the_consensus_of_a_hypergraph_has_the_runs_of_hg_stability():
    hg = hn.text_hypergraph(hn.demo_corpus(), "text", "doc", stop_words=hn.stop_words_en())
    options = {"k": [2, 4], "n_boot": 30, "fraction": 0.8, "seed": 3}
    found = hn.consensus_of(hg, **options)
    nodes = hn.hg_stability(hg, what="nodes", **options).query("k == 4")
    assert_array_equal((found[4].labels >= 0).sum(axis=0), nodes["n_drawn"])
    assert_array_equal(found[4].consensusClass.index, nodes["node"])
    assert hn.calcICL(found).clusterConsensus["k"].tolist() == [2, 2, 4, 4, 4, 4]


def test_a_low_pac_on_one_long_cloud_is_no_finding():
    cloud = RNG.normal(size=(5, 150)) * [[10], [1], [1], [1], [1]]
    arguments = {"clusterAlg": "km", "maxK": 2, "reps": 30, "seed": 1}
    assert hn.ConsensusClusterPlus(cloud, **arguments)[2].pac < 0.2
    assert (
        not hn.fragility(hn.ConsensusClusterPlus, cloud, repeats=1, **arguments)
        .clusters["real"]
        .any()
    )
    found = hn.fragility(hn.ConsensusClusterPlus, TABLE, repeats=1, reps=30, seed=1)
    assert found.clusters.query("group == 'k = 3'")["real"].tolist() == [True] * 3


def test_the_command_says_which_way_it_reads(tmp_path, capsys):
    TABLE.to_csv(file := tmp_path / "table.csv", index=False)
    assert main(["pvclust", str(file), "--nboot", "5", "--iseed", "1"]) == 0
    assert "Clustering the 42 columns, each described by 90 rows" in capsys.readouterr().err


def test_the_plots_show_the_result():
    result, fit = consensus(), hn.pvclust(TABLE.iloc[:, ::4], nboot=50, iseed=1)
    order = result[3].consensusTree.order - 1
    shown = hn.plot_consensus(result, 3).images[0].get_array()
    assert_array_equal(shown, result[3].consensusMatrix[np.ix_(order, order)])
    assert_array_equal(hn.plot_consensus_cdf(result).lines[1].get_ydata(), result[3].cdf)
    assert_array_equal(hn.plot_consensus_area(result).lines[0].get_ydata(), result.table["pac"])
    colours = hn.plot_consensus_tracking(result).images[0].get_array()
    assert [len(np.unique(row, axis=0)) for row in np.asarray(colours)] == [2, 3, 4]
    ax = hn.plot_pvclust(fit, show="au")
    assert [int(text.get_text()) for text in ax.texts] == [
        round(100 * p) for p in fit.edges["au"][:-1]
    ]
    assert len(ax.patches) == len(hn.pvpick(fit).edges) > 0
