"""A long table's distances are computed only when read, which a caller sees only in the memory."""

import copy
import dataclasses
import pickle
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import hypernets_py as hn
from hypernets_py.ports.base.metrics import pair_distances
from hypernets_py.runtime.arithmetic import ARM_LINUX, computing_as


@pytest.fixture
def x():
    return np.random.default_rng(0).normal(size=(1200, 3))


@pytest.mark.parametrize(
    "passed_on",
    [
        lambda d: d,
        lambda d: pickle.loads(pickle.dumps(d)),
        copy.deepcopy,
        lambda d: dataclasses.replace(d, method="mine"),
        lambda d: d * 1,
        lambda d: d.take(range(d.Size)),
    ],
)
def test_values_are_those_of_the_table_as_it_was(x, passed_on):
    expected, d = pair_distances(x), hn.dist(x)
    x[:] = 0
    assert_array_equal(passed_on(d), expected)


def test_it_prints_and_takes_rows_as_a_computed_one(x):
    d, computed = hn.dist(x), hn.Dist(pair_distances(x), len(x), None, "euclidean")
    assert (repr(d), len(d)) == (repr(computed), len(computed))
    assert_array_equal(d.take([7, 2, 7, 900]), computed.take([7, 2, 7, 900]))
    assert not hasattr(d, "value")


def test_an_edit_to_the_values_reaches_the_tree(x):
    d = hn.dist(x)
    d.values[0] = 0
    assert hn.hclust(d, "ward.D2").merge[0].tolist() == [-1, -2]


def test_a_trial_of_another_platform_does_not_change_the_values(x):
    d = hn.dist(x)
    with computing_as(ARM_LINUX):
        values, on_arm = d.values, hn.dist(x).values
    assert_array_equal(values, pair_distances(x))
    assert (values != on_arm).any()


@pytest.mark.parametrize(
    "grow",
    [
        lambda x: hn.hclust(hn.dist(x), "ward.D2"),
        lambda x: hn.hclust(hn.dist(x.round(1)), "single"),
        lambda x: hn.inertia_table(x, "ward.D2"),
    ],
)
def test_ward_and_single_trees_keep_no_distances(grow):
    x = np.random.default_rng(0).normal(size=(5000, 3))
    grow(x)
    tracemalloc.start()
    grow(x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * len(x) ** 2 / 10


def test_errors_are_still_raised(x):
    with pytest.raises(hn.BadInput, match="n_jobs"):
        hn.dist(x, n_jobs=0)
    x[4] = np.nan
    with pytest.raises(hn.BadInput, match="rows 1 and 5 is missing"):
        hn.hclust(hn.dist(x), "ward.D2")
    d = hn.dist(np.arange(900_000))
    for needs_matrix in (np.asarray, hn.hclust):
        with pytest.raises(hn.TooLarge, match="900,000 rows"):
            needs_matrix(d)
