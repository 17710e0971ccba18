import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.cluster import hierarchy

import hypernets_py as hn
from hypernets_py.ports.base.lance_williams import METHODS

seeds = st.integers(0, 2**32 - 1)


def grid_points(seed):
    """Few distinct values, so that most steps have a tie to break."""
    rng = np.random.default_rng(seed)
    return rng.integers(0, 4, size=(rng.integers(2, 30), rng.integers(1, 4))) * 0.1


def plain_tree(d, method):
    """The slow, obvious algorithm, in which every cluster's neighbour is always up to date."""
    update = {
        "ward": lambda x, y, h, a, b, s: ((a + s) * x + (b + s) * y - s * h) / (a + b + s),
        "single": lambda x, y, *_: min(x, y),
        "complete": lambda x, y, *_: max(x, y),
        "average": lambda x, y, h, a, b, s: (a * x + b * y) / (a + b),
        "mcquitty": lambda x, y, *_: (x + y) / 2,
        "median": lambda x, y, h, *_: ((x + y) - h / 2) / 2,
        "centroid": lambda x, y, h, a, b, s: (a * x + b * y - a * b * h / (a + b)) / (a + b),
    }[method.partition(".")[0]]
    gaps = d.as_matrix().to_numpy() ** (2 if method == "ward.D2" else 1)
    sizes = dict.fromkeys(range(d.Size), 1.0)
    names, neighbours, steps = [-row - 1 for row in sizes], {}, []
    while len(sizes) > 1:
        *rows, _ = sizes
        for row in set(rows) - set(neighbours):
            neighbours[row] = min((k for k in sizes if k > row), key=gaps[row].__getitem__)
        i = min(rows, key=lambda row: gaps[row, neighbours[row]])
        j = neighbours.pop(i)
        h, a, b = gaps[i, j], sizes[i], sizes.pop(j)
        neighbours = {k: to for k, to in neighbours.items() if k != j and to not in (i, j)}
        for k in set(sizes) - {i}:
            gaps[i, k] = gaps[k, i] = update(gaps[i, k], gaps[j, k], h, a, b, sizes[k])
            if k < i and k in neighbours and gaps[k, i] < gaps[k, neighbours[k]]:
                neighbours[k] = i
        steps.append((sorted((names[i], names[j]), key=lambda name: (name > 0, abs(name))), h))
        sizes[i], names[i] = a + b, len(steps)
    merge, height = zip(*steps, strict=True)
    return merge, np.sqrt(height) if method == "ward.D2" else height


@pytest.mark.parametrize("method", METHODS)
@given(seed=seeds)
def test_putting_off_searches_changes_no_tie(method, seed):
    d = hn.dist(grid_points(seed), "manhattan")
    tree, (merge, height) = hn.hclust(d, method), plain_tree(d, method)
    assert_array_equal(tree.merge, merge)
    assert_array_equal(tree.height, height)


@pytest.mark.parametrize(
    ("method", "heights"),
    [
        ("ward.D", [1, 4.333333333, 9.666666667]),
        ("ward", [1, 4.333333333, 9.666666667]),
        ("ward.D2", [1, 4.041451884, 8.981462390]),
    ],
)
def test_the_two_wards_differ(method, heights):
    assert_allclose(hn.hclust(hn.dist([0, 1, 4, 9]), method).height, heights, rtol=1e-9)


def test_evenly_spaced_points_are_cut_as_in_r():
    assert hn.cutree(hn.hclust(hn.dist(range(6)), "single"), 3).tolist() == [1, 1, 1, 1, 2, 3]


@given(seed=seeds, method=st.sampled_from(METHODS))
def test_cuts_are_nested_and_are_runs_of_the_order(seed, method):
    tree = hn.hclust(hn.dist(grid_points(seed)), method)
    cuts = hn.cutree(tree, range(1, len(tree.order) + 1))
    for k, labels in cuts.items():
        assert labels.unique().tolist() == list(range(1, k + 1))
        assert np.count_nonzero(np.diff(labels.to_numpy()[tree.order - 1])) == k - 1
    for coarse, fine in itertools.pairwise(cuts):
        assert len(set(zip(cuts[coarse], cuts[fine], strict=True))) == fine


@pytest.mark.parametrize(("ours", "theirs"), [("ward.D2", "ward"), ("average", "average")])
def test_without_ties_the_linkage_is_scipys(ours, theirs):
    points = np.random.default_rng(2).normal(size=(2400, 3))  # More than one batch of merges.
    found, expected = (
        hn.hclust(hn.dist(points), ours).to_linkage(),
        hierarchy.linkage(points, theirs),
    )
    assert_array_equal(np.sort(found[:, :2]), expected[:, :2])
    assert_allclose(found[:, 2:], expected[:, 2:], rtol=1e-10)


def test_scipy_draws_the_leaves_in_rs_order():
    tree = hn.hclust(hn.dist(grid_points(5)))
    assert hierarchy.is_valid_linkage(tree.to_linkage())
    assert_array_equal(hierarchy.leaves_list(tree.to_linkage()) + 1, tree.order)


def test_the_distances_are_left_as_they_were():
    d = hn.dist(grid_points(5))
    before = d.values.copy()
    assert_array_equal(hn.hclust(d, "ward.D2").merge, hn.hclust(before, "ward.D2").merge)
    assert_array_equal(d, before)


def test_a_cut_at_a_height_keeps_the_merge_at_that_height():
    table = pd.DataFrame({"x": [0, 1, 4, 9]}, index=list("abcd"))
    tree = hn.hclust(hn.dist(table), "single")
    assert hn.cutree(tree, h=3).to_dict() == {"a": 1, "b": 1, "c": 1, "d": 2}
    assert hn.cutree(tree, h=[0.5, 2.9, np.inf]).max().to_dict() == {0.5: 4, 2.9: 3, np.inf: 1}


def line_tree():
    return hn.hclust(hn.dist([0, 1, 4]))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: hn.hclust(np.zeros((3, 3))), "`as_dist`"),
        (lambda: hn.hclust(hn.dist([1])), "at least 2 rows"),
        (lambda: hn.hclust(hn.dist([1, 2, 3, np.nan])), "rows 1 and 4 is missing"),
        (lambda: hn.hclust(np.array([1, 2, np.nan]), "single"), "rows 2 and 3 is missing"),
        (lambda: hn.hclust(np.array([1e200] * 3), "ward.D2"), "too large"),
        (lambda: hn.hclust(np.array([1e308] * 6), "ward.D"), "too large"),
        (lambda: hn.hclust(hn.dist([1, 2]), "weighted"), "must be one of"),
        (lambda: hn.hclust(hn.dist([1, 2]), members=[1, 0]), "positive size"),
        (lambda: hn.cutree(line_tree()), "Give `k`"),
        (lambda: hn.cutree(line_tree(), 4), "from 1 to 3"),
        (lambda: hn.cutree(line_tree(), h=np.nan), "`h`"),
        (lambda: hn.cutree(line_tree().to_linkage(), 2), "must come from `hclust`"),
        (lambda: hn.cutree(hn.hclust(np.ones(3), "centroid"), h=1), "do not rise"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(hn.BadInput, match=message):
        call()


@given(seed=seeds)
def test_single_linkage_keeps_a_neighbour_that_others_only_tie_with(seed):
    # Many heights, each with a few ties, so that neighbours are found long before they merge.
    n = 40
    d = hn.as_dist(np.random.default_rng(seed).integers(n * 3, size=n * (n - 1) // 2))
    tree, (merge, height) = hn.hclust(d, "single"), plain_tree(d, "single")
    assert_array_equal(tree.merge, merge)
    assert_array_equal(tree.height, height)


def test_single_linkage_with_ties_across_batches_of_rows():
    d = hn.dist(np.random.default_rng(3).normal(size=(600, 2)).round(1))
    tree, (merge, height) = hn.hclust(d, "single"), plain_tree(d, "single")
    assert_array_equal(tree.merge, merge)
    assert_array_equal(tree.height, height)
