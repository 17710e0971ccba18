"""What the parity tests cannot say: other inputs, our corrections of R, and refusals."""

import functools

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.cluster import AgglomerativeClustering, KMeans
from sklearn.metrics import silhouette_samples

import hypernets_py as hn
from hypernets_py.errors import NotConverged

POINTS = np.random.default_rng(0).normal(size=(60, 2)) + np.repeat([[0, 0], [9, 0], [0, 9]], 20, 0)
LABELS = np.repeat([1, 2, 3], 20)
D = hn.dist(POINTS)
PEOPLE = pd.DataFrame({"age": [20, 30, 60], "job": ["cook", "cook", "nurse"]})


def test_silhouette_takes_labels_in_any_form():
    want = silhouette_samples(POINTS, LABELS)
    names = pd.Series(np.array(["b", "a", "c"])[LABELS - 1], [f"r{row}" for row in range(60)])
    for labels in (
        LABELS * 1.0,
        names,
        names.astype("category"),
        hn.kmeans(POINTS, 3, 9, 9, seed=1),
    ):
        assert_allclose(hn.silhouette(labels, D)["sil_width"], want)
    table = hn.silhouette(names, D)
    assert table["cluster"].tolist() == names.tolist()
    assert table.index.equals(names.index)


def test_silhouette_says_when_the_rows_are_in_another_order():
    table = pd.DataFrame(POINTS, [f"r{row}" for row in range(60)])
    with pytest.warns(hn.HypernetsWarning, match="different orders"):
        hn.silhouette(pd.Series(LABELS, table.index)[::-1], hn.dist(table))


def test_daisy_reads_every_kind_of_column():
    want = hn.daisy(PEOPLE).values
    for table in (PEOPLE.astype(object), PEOPLE.convert_dtypes(), PEOPLE.to_dict("list")):
        assert_array_equal(hn.daisy(table).values, want)
    with pytest.warns(hn.HypernetsWarning, match="'a' is skipped where both rows are False"):
        found = hn.daisy(pd.DataFrame({"a": [False, False, True, None]})).values
    assert_array_equal(found, [np.nan, 1, np.nan, 1, np.nan, np.nan])


@pytest.mark.parametrize(
    ("columns", "types", "want"),
    [
        ({"a": [1, 2, 3], "b": [1.5, 10, 20]}, {"ordratio": [1, 2]}, [0.5, 1, 0.5]),
        ({"a": [1, 2, 9]}, {"factor": "a"}, [1, 1, 1]),
        ({"a": [1, 2, 9]}, {"ordered": "a"}, [0.5, 1, 0.5]),
        ({"a": [1, 1, 1], "b": [0, 1, 2]}, {"asymm": "a"}, [0.25, 0.5, 0.25]),
    ],
)
def test_daisy_where_r_is_wrong(columns, types, want):
    assert hn.daisy(columns, type=types, warnType=False).values.tolist() == want


def test_clara_keeps_its_metric_for_labels_and_silhouettes():
    x = (np.random.default_rng(1).random((200, 9)) < 0.4).astype(float)
    fit, d = hn.clara(x, 4, "jaccard"), hn.dist(x, "binary")
    to_medoids = d.as_matrix().to_numpy()[fit.i_med - 1]
    assert_allclose(to_medoids[fit.clustering - 1, np.arange(200)], to_medoids.min(axis=0))
    widths = hn.silhouette(fit, full=True)["sil_width"]
    assert_allclose(widths, hn.silhouette(fit.clustering, d)["sil_width"], atol=1e-12)


def test_clara_leaves_no_cluster_empty_among_repeated_rows():
    assert hn.clara(np.repeat([0.0, 1.0], 50), 4).clusinfo["size"].min() == 1


def test_clara_is_the_same_on_any_number_of_threads():
    x = np.random.default_rng(2).normal(size=(60_001, 10))
    one, three = (hn.clara(x, 8, samples=2, n_jobs=n_jobs) for n_jobs in (1, 3))
    assert_array_equal(one.clustering, three.clustering)
    assert one.objective == three.objective


@pytest.mark.parametrize("pamonce", range(7))
def test_every_variant_of_pam_ends_on_tied_data_with_no_swap_left(pamonce):
    for seed in range(10):
        x = np.random.default_rng(seed).integers(0, 5, (40, 3)) / 10
        fit = hn.pam(x, 5, metric="manhattan", pamonce=pamonce)
        again = hn.pam(x, 5, metric="manhattan", medoids=fit.id_med)
        assert again.objective["swap"] == pytest.approx(fit.objective["swap"])


def test_the_gap_is_the_same_however_the_method_is_given():
    def through_seed(x, k, seed):
        return hn.kmeans(x, k, nstart=3, seed=seed)

    gap = functools.partial(hn.clusGap, POINTS, K_max=4, B=5, seed=1)
    want = gap(hn.kmeans, nstart=3, n_jobs=1).Tab
    for method in (functools.partial(hn.kmeans, nstart=3), through_seed):
        assert gap(method, n_jobs=2).Tab.equals(want)
    tree = gap(lambda x, k: hn.cutree(hn.hclust(hn.dist(x), "ward.D2"), k))
    assert_allclose(gap(AgglomerativeClustering()).Tab, tree.Tab)
    assert gap(KMeans(), n_jobs=1).Tab.equals(gap(KMeans, n_jobs=2).Tab)
    assert hn.maxSE(tree) == 3


def test_the_gap_warns_once_of_unfinished_fits():
    with pytest.warns(NotConverged) as said:
        hn.clusGap(POINTS, hn.kmeans, 5, B=5, iter_max=1, seed=1)
    assert len(said) == 1


def test_scale_keeps_names_and_what_it_used():
    table = hn.scale(pd.DataFrame({"a": [1, 2, 3], "b": [0, 5, 10]}, list("xyz")))
    assert table.loc["z"].tolist() == [1, 1]
    assert table.attrs == {"scaled:center": (2, 5), "scaled:scale": (1, 5)}
    assert pd.concat([table, table]).shape == (6, 2)


def test_cmdscale_drops_axes_without_length():
    with pytest.warns(hn.HypernetsWarning, match=r"Only \d of the first 11"):
        assert hn.cmdscale(np.random.default_rng(0).random(66), 11).shape[1] < 10


def test_the_plots_show_the_numbers():
    widths = hn.silhouette(LABELS, D)
    drawn = [patch.get_data().values for patch in hn.plot_silhouette(widths).patches]
    assert_array_equal(drawn[1], widths["sil_width"][20:40].sort_values(ascending=False))
    gap = hn.clusGap(POINTS, hn.pam, 5, B=5, seed=1)
    ax = hn.plot_gap(gap)
    assert_array_equal(ax.lines[0].get_ydata(), gap.Tab["gap"])
    assert ax.texts[0].get_text() == "k = 3 (firstSEmax)"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: hn.silhouette(LABELS[1:], D), "59 labels for 60 rows"),
        (lambda: hn.silhouette([*LABELS[1:], None], D), "no label for row 60"),
        (lambda: hn.silhouette(LABELS * 0, D), "one cluster"),
        (lambda: hn.silhouette(hn.pam(D, 1)), "one cluster"),
        (lambda: hn.silhouette(range(60), D), "60 clusters of one row"),
        (lambda: hn.silhouette(LABELS / 2, D), "such as 0.5"),
        (lambda: hn.silhouette(LABELS), "either `dist` or `dmatrix`"),
        (lambda: hn.silhouette(LABELS, POINTS), "pass it to `dist`"),
        (lambda: hn.silhouette([1, 1, 2], [1, np.nan, 2]), "rows 1 and 3 is missing"),
        (lambda: hn.daisy(PEOPLE.assign(on=pd.Timestamp(0))), "'on' holds dates"),
        (lambda: hn.daisy(PEOPLE.assign(on="2020-01-31")), "'on' holds dates"),
        (lambda: hn.daisy(PEOPLE.assign(odd=[1, "2", 3])), "'odd' is neither"),
        (lambda: hn.daisy(PEOPLE.assign(age=[1, np.inf, 2])), "row 2, column 'age'"),
        (lambda: hn.daisy(PEOPLE, type={"asymm": "age"}), "'age' is given as asymm"),
        (lambda: hn.daisy(PEOPLE, type={"symm": "jobs"}), "Did you mean 'job'"),
        (lambda: hn.daisy([0, 1], type={"logratio": 1}), "no logarithm"),
        (lambda: hn.daisy(PEOPLE, weights=[1, 2, 3]), "2 numbers"),
        (lambda: hn.daisy(np.arange(2e6), "gower"), "2,000,000 rows needs"),
        (lambda: hn.clara(D, 2), "not distances"),
        (lambda: hn.clara(POINTS, 3, sampsize=3), "from 4 to 60"),
        (lambda: hn.clara(POINTS, 3, "jaccard"), "zeros and ones"),
        (lambda: hn.clara([[1, np.nan], [np.nan, 1], [1, 1]], 2), "no column in common"),
        (lambda: hn.pam(POINTS, 2, variant="f_3", pamonce=5), "give only one"),
        (lambda: hn.clusGap(D, hn.pam, 3), "coordinates, not distances"),
        (lambda: hn.clusGap(POINTS, "kmeans", 3), "`FUNcluster` must be"),
        (lambda: hn.clusGap(POINTS, hn.kmeans, 3, nstarts=2), "nstarts"),
        (lambda: hn.clusGap(POINTS, lambda x, k: [1, 2], 3), "each of the 60 rows"),
        (lambda: hn.clusGap(POINTS, hn.kmeans, 60), "below the 60 rows"),
        (lambda: hn.maxSE([1, 2, 3], [1, 2]), "3 standard errors"),
        (lambda: hn.scale(PEOPLE), "'job' is not"),
        (lambda: hn.scale(POINTS, [1]), "2 numbers"),
        (lambda: hn.prcomp(PEOPLE.assign(job=1), scale=True), "'job' has no spread"),
        (lambda: hn.cmdscale(D, 60), "from 1 to 59"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(hn.BadInput, match=message):
        call()
