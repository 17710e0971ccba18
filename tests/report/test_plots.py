import io
import itertools
import warnings
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib import font_manager, pyplot
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox
from scipy import stats
from scipy.cluster.hierarchy import dendrogram
from scipy.spatial.distance import pdist

import hypernets_py as hn
from hypernets_py.plots.canvas import PALETTE, spread
from hypernets_py.plots.stability import score_text, with_intervals

AWKWARD = ["$5 or $6", r"$\frac{$", "_private", "a<b>&c", "100%", "#1"]


def axes(width=6, height=4):
    return Figure((width, height), layout="constrained").add_subplot()


def svg_texts(ax):
    image = io.BytesIO()
    ax.figure.savefig(image, format="svg")
    root = ElementTree.fromstring(image.getvalue())
    return [node.text for node in root.iter("{http://www.w3.org/2000/svg}text")]


def overlapping(texts):
    texts[0].figure.draw_without_rendering()
    boxes = [(text.get_text(), Text.get_window_extent(text).padded(-1)) for text in texts]
    pairs = itertools.combinations(boxes, 2)
    return [(a, b) for (a, one), (b, other) in pairs if Bbox.overlaps(one, other)]


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    pyplot.close("all")


@pytest.fixture(scope="module")
def hg():
    return hn.text_hypergraph(hn.demo_corpus(), "text", "doc", stop_words=hn.stop_words_en())


@pytest.fixture(scope="module")
def runs(hg):
    return hn.hg_stability(hg, k=[2, 3, 4, 5], n_boot=12, what="runs")


@pytest.fixture(scope="module")
def inputs(hg, runs):
    points = np.random.default_rng(0).normal(size=(30, 2))
    consensus = hn.ConsensusClusterPlus(points.T, maxK=4, seed=1, distance="euclidean")
    return {
        hn.plot_consensus: consensus,
        hn.plot_consensus_area: consensus,
        hn.plot_consensus_cdf: consensus,
        hn.plot_consensus_tracking: consensus,
        hn.plot_fragility: hn.fragility(hn.pam, points, 2, repeats=1),
        hn.plot_gap: pd.DataFrame({"gap": [0.1, 0.5, 0.4], "SE_sim": 0.05}),
        hn.plot_pvclust: hn.pvclust(points.reshape(12, 5), nboot=50, iseed=1),
        hn.plot_silhouette: hn.pam(points, 2),
        hn.plot_topics: hn.hg_topics(hg, 2, nstart=1),
        hn.plot_stability: runs,
        hn.plot_jaccard: runs[runs["k"] == 4],
        hn.plot_spectrum: hn.hg_cluster(hg, 4, seed=1, what="eigenvalues"),
        hn.plot_embedding: hn.hg_cluster(hg, 4, seed=1, what="embedding"),
        hn.plot_splits: hn.hg_stability(hg, k=[2, 3], n_boot=2, what="nodes"),
        hn.plot_keywords: hn.hg_keywords(hg, hn.hg_cluster(hg, 4, seed=1)),
        hn.plot_inertia: hn.inertia_table(points),
        hn.plot_dendrogram: hn.hclust(hn.dist(points)),
    }


every_plot = pytest.mark.parametrize(
    "plot", [getattr(hn, name) for name in hn.__all__ if name.startswith("plot_")]
)


@every_plot
def test_draws_on_the_given_axes_and_changes_nothing_else(plot, inputs):
    ax, settings = axes(), dict(matplotlib.rcParams.copy())
    with warnings.catch_warnings(action="error"):
        assert plot(inputs[plot], ax=ax) is ax
        ax.figure.savefig(io.BytesIO(), dpi=30)
    assert ax.has_data()
    assert ax.figure.axes == [ax]
    assert pyplot.get_fignums() == []
    assert dict(matplotlib.rcParams.copy()) == settings


@every_plot
def test_makes_a_figure_when_given_no_axes(plot, inputs):
    assert plot(inputs[plot]).figure is pyplot.gcf()


@every_plot
def test_refuses_the_wrong_input_and_leaves_no_figure(plot, inputs):
    for wrong in (None, pd.DataFrame({"x": [1]}), [1, 2]):
        with pytest.raises(hn.BadInput, match=r"needs the result of|must come from"):
            plot(wrong)
    with pytest.raises(hn.BadInput, match="add_subplot"):
        plot(inputs[plot], ax=Figure())
    assert pyplot.get_fignums() == []


@pytest.mark.parametrize("what", ["k", "clusters", "runs"])
def test_stability_shows_the_tables_figures(hg, what):
    table = hn.hg_stability(hg, k=[5, 2, 3], n_boot=12).sort_values("k")
    ax = hn.plot_stability(hn.hg_stability(hg, k=[5, 2, 3], n_boot=12, what=what), ax=axes())
    for bars, column in zip(ax.containers, ["min_jaccard", "mean_jaccard"], strict=True):
        np.testing.assert_allclose(bars.lines[0].get_xydata(), table[["k", column]])
        assert bars.has_yerr == (what == "runs")


def test_intervals_are_t_intervals_over_the_runs(runs):
    scores = runs[runs["k"] == 5].pivot(index="run", columns="cluster", values="jaccard")
    row = with_intervals(runs).set_index("k").loc[5]
    for name, values in (("min", scores[scores.mean().idxmin()]), ("mean", scores.mean(axis=1))):
        low, high = stats.ttest_1samp(values, 0).confidence_interval()
        assert row[f"{name}_margin"] == pytest.approx((high - low) / 2)


def test_unscored_runs_are_left_out_or_refused(runs):
    some = runs.assign(jaccard=runs["jaccard"].mask(runs["run"] > 3))
    assert len(hn.plot_jaccard(some, 2, ax=axes()).lines[0].get_xdata()) == 3
    for plot in (hn.plot_stability, hn.plot_jaccard):
        with pytest.raises(hn.BadInput, match="no run was scored"):
            plot(runs.assign(jaccard=np.nan), 2)


def test_rounding_never_crosses_a_threshold():
    scores = [0.7496, 0.75, 0.5004, 0.5, 0.8149]
    assert [score_text(x) for x in scores] == ["0.7496", "0.75", "0.5004", "0.50", "0.81"]


def test_jaccard_needs_to_know_which_k(runs):
    with pytest.raises(hn.BadInput, match="Choose `k` from 2, 3, 4, 5"):
        hn.plot_jaccard(runs)


def test_jaccard_shows_every_run_of_clusterboot_and_both_lines():
    points = np.random.default_rng(1).normal(size=(40, 2))
    result = hn.clusterboot(
        points, B=7, bootmethod=["boot", "subset"], clustermethod=hn.kmeansCBI, k=3, seed=1
    )
    ax = hn.plot_jaccard(result, bootmethod="subset", ax=axes())
    np.testing.assert_array_equal([line.get_xdata() for line in ax.lines[::2]], result.subsetresult)
    assert [lines.get_segments()[0][0, 0] for lines in ax.collections] == [0.5, 0.75]


def test_spectrum_bars_are_the_gaps_and_the_widest_is_marked(inputs):
    table = inputs[hn.plot_spectrum]
    bars = hn.plot_spectrum(table, n=8, ax=axes()).containers[0]
    np.testing.assert_allclose([bar.get_height() for bar in bars], table["gap"][1:7])
    assert [bar.get_center()[0] for bar in bars if to_hex(bar.get_fc()) == "#332288"] == [4]


def test_the_embeddings_view_stretches_nothing_and_parts_the_clusters(inputs):
    table = inputs[hn.plot_embedding].sort_values("cluster")
    groups = [line.get_xydata() for line in hn.plot_embedding(table, ax=axes()).lines]
    assert (pdist(np.vstack(groups)) <= pdist(table.filter(like="dim")) + 1e-12).all()
    assert pdist([group.mean(axis=0) for group in groups]).min() > 0.9


@pytest.mark.parametrize(("gap", "has_valley"), [(0, False), (1, True)])
def test_two_clusters_on_an_arc_show_a_valley_only_if_there_is_a_gap(gap, has_valley):
    along = np.linspace(-1, 1, 2000)
    points = np.column_stack([np.ones(2000), along + gap * np.sign(along)])
    table = pd.DataFrame(points / np.hypot(*points.T)[:, None], columns=["dim1", "dim2"])
    ax = hn.plot_embedding(table.assign(cluster=1 + (along > 0)), ax=axes())
    counts = ax.patches[-1].get_data().values
    assert counts.sum() == 2000
    assert (counts.min() < 0.9 * counts.max()) == has_valley


def test_each_band_of_the_splits_is_as_thick_as_its_flow():
    ax = hn.plot_splits(pd.DataFrame({2: [1] * 6 + [2] * 4, 3: [1] * 5 + [3] * 2 + [2] * 3}))
    outlines = [path.vertices for path in ax.collections[0].get_paths()]
    widths = np.array([np.ptp(at[at[:, 0] == at[:, 0].min(), 1]) for at in outlines])
    np.testing.assert_allclose(10 * widths / widths.sum(), [5, 1, 1, 3])


def test_splits_match_nodes_by_name(hg):
    fits = {k: hn.hg_cluster(hg, k, seed=1) for k in (3, 4)}
    shuffled = {3: fits[3], 4: fits[4].sample(frac=1, random_state=0)}
    assert len(hn.plot_splits(shuffled, ax=axes()).collections[0].get_paths()) == 4


def test_keywords_leave_out_the_terms_that_a_cluster_avoids():
    terms = hn.specific_terms(pd.DataFrame({"ore": [9, 0], "rye": [1, 8]}, ["mine", "farm"]))
    words = [text.get_text() for text in hn.plot_keywords(terms, ax=axes()).texts]
    assert (words[:2], words[3:5], len(words)) == (["farm", "rye"], ["mine", "ore"], 6)


def test_dendrogram_has_the_links_that_scipy_draws(inputs):
    tree = inputs[hn.plot_dendrogram]
    links = hn.plot_dendrogram(tree, ax=axes()).lines[0].get_xydata().reshape(-1, 5, 2)[:, :4]
    theirs = dendrogram(tree.to_linkage(), no_plot=True)
    want = np.stack([(np.array(theirs["icoord"]) - 5) / 10, theirs["dcoord"]], axis=-1)
    np.testing.assert_allclose(links, want[np.argsort(want[:, 1, 1])])


@pytest.mark.parametrize("k", [1, 4, 30])
def test_dendrogram_numbers_and_cuts_as_cutree_does(inputs, k):
    tree = inputs[hn.plot_dendrogram]
    ax = hn.plot_dendrogram(tree, k, ax=axes())
    along = hn.cutree(tree, k).to_numpy()[tree.order - 1]
    assert [int(text.get_text()) for text in ax.texts] == list(dict.fromkeys(along))
    levels = [line.get_ydata()[0] for line in ax.lines if line.get_linestyle() == "--"]
    assert [hn.cutree(tree, h=level).max() for level in levels] == [k] * (k > 1)


def test_dendrogram_of_create_clusters_has_its_numbers():
    tree = hn.corpus_clust(hn.corpus_dtm(hn.demo_corpus(), column="text", id="doc"))
    ax = hn.plot_dendrogram(hn.create_clusters(tree, 4), ax=axes())
    assert [text.get_text() for text in ax.texts] == ["1", "2", "3", "4"]


def test_a_deep_tree_needs_no_recursion():
    tree = hn.hclust(hn.dist(np.arange(3_000.0) ** 1.1), "single")
    assert hn.plot_dendrogram(tree, 3, ax=axes()).get_xlabel() == "3,000 leaves"


def test_spread_moves_only_what_is_crowded():
    places = spread(np.array([0, 0.1, 5, 9.9, 10]), 1, 0, 10)
    np.testing.assert_allclose(places, [0, 1, 5, 9, 10])


def test_a_cluster_keeps_its_colour_when_another_is_absent():
    runs = pd.DataFrame({"k": 3, "cluster": ["Cluster 3", "Cluster 1"], "run": 1, "jaccard": 1.0})
    lines = hn.plot_jaccard(runs, ax=axes()).lines[::2]
    assert [line.get_color() for line in lines] == [PALETTE[0], PALETTE[2]]


def test_labels_stay_apart_with_15_uneven_clusters_and_20000_nodes():
    random = np.random.default_rng(0)
    shares = 0.6 ** np.arange(15)
    labels = np.append(np.arange(15), random.choice(15, 19_985, p=shares / shares.sum())) + 1
    points = np.eye(15)[labels - 1] + random.normal(scale=0.1, size=(20_000, 15))
    embedding = pd.DataFrame(points, columns=range(1, 16)).add_prefix("dim").assign(cluster=labels)
    terms = pd.DataFrame({"group": np.arange(120) // 8 + 1, "term": "long" * 9, "t value": 12.5})
    for ax in (
        hn.plot_embedding(embedding),
        hn.plot_embedding(embedding, panels=False),
        hn.plot_splits(pd.DataFrame({k: np.minimum(labels, k) for k in range(2, 16)})),
        hn.plot_keywords(terms),
        hn.plot_dendrogram(hn.hclust(hn.dist(points[:1500]), "average"), 15),
    ):
        assert overlapping(list(ax.texts)) == []


def with_names(names):
    """Each plot that shows a user's text, showing these names."""
    count = len(names)
    points = pd.DataFrame({"dim1": np.arange(count), "dim2": np.arange(count) ** 2}, names)
    table = points.assign(cluster=names, k=2, run=1, jaccard=0.8)
    yield hn.plot_dendrogram(hn.hclust(hn.dist(points)), ax=axes())
    yield hn.plot_jaccard(table, ax=axes())
    yield hn.plot_embedding(table, ax=axes())
    yield hn.plot_splits(pd.DataFrame({2: names, 3: names}), ax=axes())
    yield hn.plot_keywords(table.assign(group=1, term=names, **{"t value": 3}), count, ax=axes())


def test_users_text_is_shown_as_written():
    names = [*AWKWARD, "東京", "دمشق"]
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        for ax in with_names([*names, "bell\a"]):
            assert {*names, "bell\ufffd"} <= set(svg_texts(ax))


@pytest.fixture
def bundled_fonts(monkeypatch):
    fonts = font_manager.fontManager.ttflist
    own = [font for font in fonts if font.fname.startswith(matplotlib.get_data_path())]
    monkeypatch.setattr(font_manager.fontManager, "ttflist", own)


def test_a_letter_that_the_font_lacks_comes_from_another(bundled_fonts):
    with warnings.catch_warnings(action="error"):
        for ax in with_names(["ᶁ", "plain"]):  # In STIX, and not in DejaVu Sans.
            ax.figure.savefig(io.BytesIO(), dpi=30)


def test_a_letter_that_no_font_has_gets_one_warning_with_the_remedy(bundled_fonts):
    with pytest.warns(hn.HypernetsWarning, match="No installed font has '京', '東'") as caught:
        next(with_names(["東京", "東"]))
    assert len(caught) == 1
