"""We round as R on Arm does when asked to, and warn only when that changes the clusters."""

import gzip
import pickle
import warnings

import numpy as np
import pytest

import hypernets_py as hn
from hypernets_py.errors import ArbitraryResult
from hypernets_py.ports.base import platform_ties
from hypernets_py.ports.base.lance_williams import METHODS
from hypernets_py.readers.r_parser import parse
from hypernets_py.readers.r_results import plain
from hypernets_py.runtime.arithmetic import ARM_LINUX, computing_as

LINKAGES = ("ward.D2", "single", "complete", "average")


def warned(function, *values, **arguments):
    with warnings.catch_warnings(record=True, action="always") as caught:
        function(*values, **arguments)
    return [str(one.message) for one in caught if one.category is ArbitraryResult]


def boot(data, method, **arguments):
    return hn.clusterboot(
        data, B=10, clustermethod=hn.hclustCBI, method=method, k=4, seed=1, **arguments
    )


@pytest.mark.parametrize("name", ["likert", "gaps"])
def test_arm_is_reproduced_bit_for_bit(name, likert, faithful, r_files):
    saved = plain(parse(gzip.decompress((r_files / "arm_trees.rds").read_bytes()))[""])[name]
    gaps = faithful[:50].to_numpy()[:, ::-1].copy()
    gaps[2::7, 0] = np.nan
    points = hn.scale(likert[:50]) if name == "likert" else gaps
    assert not np.array_equal(hn.dist(points).values, saved["d"])
    with computing_as(ARM_LINUX):
        np.testing.assert_array_equal((d := hn.dist(points)).values, saved["d"])
        for linkage in METHODS:
            tree, theirs = hn.hclust(d, linkage), saved["trees"][linkage]
            np.testing.assert_array_equal(tree.merge, theirs["merge"])
            np.testing.assert_array_equal(tree.height, theirs["height"])


def test_cutree_warns_of_just_the_cuts_that_differ_on_arm(likert, r_files):
    ours, theirs = hn.hclust(hn.dist(likert), "average"), hn.read_r(r_files / "arm_hclust.rds")
    ks = range(1, len(likert) + 1)
    with warnings.catch_warnings(action="ignore"):
        differing = [k for k in ks if (hn.cutree(ours, k) != hn.cutree(theirs, k).values).any()]
    assert 0 < len(differing) < len(ks)
    assert [k for k in ks if warned(hn.cutree, ours, k)] == differing
    assert f"for k = {differing[0]}:" in warned(hn.cutree, ours, [1, differing[0]])[0]


def test_a_cut_at_the_height_of_a_merge_hangs_on_its_last_bit():
    points = np.random.default_rng(0).integers(30, size=(40, 2)) / 10
    tree = hn.hclust(hn.dist(points), "single")
    with computing_as(ARM_LINUX):
        theirs = hn.hclust(hn.dist(points), "single").height
    h = tree.height[theirs > tree.height][-1]
    assert "for h = " in warned(hn.cutree, tree, h=h)[0]
    assert not warned(hn.cutree, tree, h=h + 1e-6)


def test_squared_distances_are_followed():
    points = np.random.default_rng(0).integers(30, size=(100, 3)) / 10

    def tree():
        return hn.hclust(hn.dist(points) ** 2, "complete")

    with computing_as(ARM_LINUX):
        theirs = tree()
    assert not np.array_equal(tree().merge, theirs.merge)
    assert warned(hn.cutree, tree(), range(1, len(points)))


def test_clusterboot_warns_alike_on_any_number_of_threads(likert):
    said = warned(boot, likert, "average", n_jobs=1)
    assert any("resampled fits" in message for message in said)
    assert warned(boot, likert, "average", n_jobs=2) == said


def test_scaling_on_apple_silicon_is_tried(faithful):
    with computing_as(ARM_LINUX):
        on_linux = hn.hclustCBI(faithful, 4, method="complete").partition
    with pytest.warns(ArbitraryResult, match="Apple Silicon"):
        ours = hn.hclustCBI(faithful, 4, method="complete").partition
    np.testing.assert_array_equal(ours, on_linux)


@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize("n", [60, 1100])
def test_continuous_data_never_warn_even_with_repeated_rows(linkage, n):
    points = np.random.default_rng(n).normal(size=(n, 3))
    for data in (points, np.vstack([points, points[: n // 2]])):
        assert not warned(hn.cutree, hn.hclust(hn.dist(hn.scale(data)), linkage), range(1, 30))
        assert not warned(hn.hclustCBI, data, 4, method=linkage)


@pytest.mark.parametrize("linkage", ["single", "complete", "mcquitty", "median"])
@pytest.mark.parametrize("n", [60, 1100])
def test_exact_ties_that_all_platforms_break_alike_never_warn(linkage, n):
    answers = np.random.default_rng(n).integers(1, 6, size=(n, 5))
    for d in (hn.dist(answers), hn.dist(answers / 10, "manhattan")):
        assert not warned(hn.cutree, hn.hclust(d, linkage), range(1, 30))
    assert not warned(boot, answers, linkage, scaling=False)


def test_data_without_ties_and_large_trees_are_not_grown_again(monkeypatch):
    monkeypatch.setattr(platform_ties, "agglomerate", None)
    generator = np.random.default_rng(0)
    hn.hclust(hn.dist(generator.normal(size=(200, 3))), "average")
    answers = generator.integers(1, 6, size=(1100, 6))
    assert "may decide" in warned(hn.cutree, hn.hclust(hn.dist(answers), "average"), 4)[0]
    assert "may decide" in warned(hn.hclustCBI, answers, 4, method="average")[0]


def test_later_edits_to_the_data_raise_no_false_alarm(likert):
    points = likert.to_numpy(float)
    d = hn.dist(points)
    points[:] = 0
    d.values[:] = np.random.default_rng(0).random(len(d))
    tree = hn.hclust(d, "average")
    assert not warned(hn.cutree, tree, range(1, 30))
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(tree)).merge, tree.merge)
