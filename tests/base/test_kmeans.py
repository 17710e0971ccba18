import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hypernets_py as hn
from hypernets_py.errors import NotConverged
from hypernets_py.ports.base.kmeans.best import best_fit
from hypernets_py.ports.base.kmeans.starts import distinct_rows


class Plain:
    """Hartigan and Wong's algorithm, visiting every point in double precision."""

    def __init__(self, rows, start):
        self.rows, self.n, self.k = rows, len(rows), len(start)
        self.centres = start
        ranked = [sorted(range(self.k), key=lambda c: self.square(i, c)) for i in range(self.n)]
        self.own, self.second = [r[0] for r in ranked], [r[1] for r in ranked]
        self.sizes = [self.own.count(cluster) for cluster in range(self.k)]
        members = (np.array(rows)[np.equal(self.own, cluster)] for cluster in range(self.k))
        self.centres = [(np.cumsum(m, axis=0)[-1] / len(m)).tolist() for m in members]
        self.live_until, self.idle = [self.n + 1] * self.k, 0

    def square(self, i, cluster):
        total = 0.0
        for a, b in zip(self.rows[i], self.centres[cluster], strict=True):
            total += (a - b) * (a - b)
        return total

    def stay(self, i):
        size = self.sizes[self.own[i]]
        return self.square(i, self.own[i]) * (size / (size - 1))

    def weight(self, cluster):
        return self.sizes[cluster] / (self.sizes[cluster] + 1)

    def move(self, i, live_until, fresh_until):
        for cluster, sign in ((self.own[i], -1), (self.second[i], 1)):
            size, pairs = self.sizes[cluster], zip(self.centres[cluster], self.rows[i], strict=True)
            self.centres[cluster] = [(c * size + sign * a) / (size + sign) for c, a in pairs]
            self.sizes[cluster] += sign
            self.live_until[cluster], self.fresh_until[cluster] = live_until, fresh_until
        self.own[i], self.second[i], self.idle = self.second[i], self.own[i], 0

    def optimal_transfer(self):
        self.fresh_until = [0] * self.k
        for i in range(self.n):
            self.idle += 1
            own, second = self.own[i], self.second[i]
            if self.sizes[own] > 1:
                cost = self.square(i, second) * self.weight(second)
                for other in range(self.k):
                    live = i + 1 < max(self.live_until[own], self.live_until[other])
                    better = self.square(i, other) < cost / self.weight(other)
                    if live and better and other not in (own, second):
                        self.second[i], cost = other, self.square(i, other) * self.weight(other)
                if cost < self.stay(i):
                    self.move(i, self.n + i + 1, i + 1)
            if self.idle == self.n:
                return True
        self.live_until = [until - self.n for until in self.live_until]
        return False

    def quick_transfer(self):
        last_move = 0
        for step in range(1, 50 * self.n):
            i = (step - 1) % self.n
            own, second = self.own[i], self.second[i]
            fresh = step < max(self.fresh_until[own], self.fresh_until[second])
            if (
                fresh
                and self.sizes[own] > 1
                and self.square(i, second) < self.stay(i) / self.weight(second)
            ):
                self.move(i, self.n + 1, step + self.n)
                last_move = step
            if step - last_move == self.n:
                return True
        return False

    def fit(self, iter_max):
        for iteration in range(1, iter_max + 1):
            if self.optimal_transfer():
                return self.own, iteration, 0
            if not self.quick_transfer():
                return self.own, iteration, 4
            if self.k == 2:
                return self.own, iteration, 0
        return self.own, iter_max + 1, 2


def assert_same_as_plain(x, k, random, iter_max=10):
    start = x[random.choice(distinct_rows(x), k, replace=False)]
    fit = best_fit(x, start[None], iter_max)
    expected = Plain(x.tolist(), start.tolist()).fit(iter_max)
    assert (fit.labels.tolist(), fit.iterations, fit.fault) == expected


SHAPES = {
    "smooth": lambda x: x,
    "tied": lambda x: np.round(2 * x),
    "tenths": lambda x: np.round(2 * x) / 10,
    "nearly tied": lambda x: np.round(2 * x) + 1e-8 * x,
    "heavy tails": lambda x: x**9,
    "far from zero": lambda x: np.round(2 * x) / 10 + 3e4,
    "further": lambda x: x + 1e13,
    "tiny": lambda x: x * 1e-140,
}


@pytest.mark.parametrize("shape", SHAPES)
@settings(max_examples=25)
@given(st.integers(0, 2**32))
def test_each_start_ends_as_in_the_plain_algorithm(shape, seed):
    random = np.random.default_rng(seed)
    x = SHAPES[shape](random.normal(size=(random.integers(12, 90), random.choice([1, 2, 3, 9]))))
    k = min(random.integers(2, 12), len(distinct_rows(x)))
    assert_same_as_plain(x, k, random, iter_max=random.choice([1, 10]))


@pytest.mark.parametrize(("n", "d", "k"), [(3000, 2, 3), (2000, 2, 7), (1500, 3, 12), (4000, 1, 5)])
def test_skipping_blocks_changes_nothing(n, d, k):
    random = np.random.default_rng(n)
    assert_same_as_plain(random.random((n, d)), k, random)


def test_a_start_that_exhausts_the_quick_transfers_still_competes():
    x = np.random.default_rng(38).normal(size=(1500, 10))
    with pytest.warns(NotConverged, match="quick-transfer"):
        fit = hn.kmeans(x, x[:2])
    assert (list(fit.cluster - 1), fit.iter, 4) == Plain(x.tolist(), x[:2].tolist()).fit(10)


@pytest.mark.parametrize("algorithm", ["Hartigan-Wong", "Lloyd", "MacQueen"])
def test_the_first_best_start_wins_on_any_number_of_threads(algorithm):
    x = np.random.default_rng(1).normal(size=(900, 4)) + np.arange(900)[:, None] % 5
    starts = hn.RRandom(4).draw_many(900, 5, 25)
    best = min(
        (hn.kmeans(x, x[rows], 200, 1, algorithm) for rows in starts),
        key=lambda fit: fit.tot_withinss,
    )
    for n_jobs in (1, 2, 5):
        fit = hn.kmeans(x, 5, 200, 25, algorithm, seed=4, n_jobs=n_jobs)
        assert (fit.cluster == best.cluster).all()
        assert fit.tot_withinss == best.tot_withinss


def test_hartigan_wong_finds_what_lloyd_misses():
    fit = hn.kmeans([0, 2, 3.2], [1, 3.2])
    assert (fit.cluster.tolist(), fit.size.tolist()) == ([1, 2, 2], [1, 2])
    assert math.isclose(fit.tot_withinss, 0.72)
    assert math.isclose(fit.totss, 3 * np.var([0, 2, 3.2]))
    assert hn.kmeans([0, 2, 3.2], [1, 3.2], algorithm="Lloyd").cluster.tolist() == [1, 1, 2]


def test_a_table_keeps_its_column_names():
    fit = hn.kmeans(pd.DataFrame({"u": [0, 1, 9], "v": [0, 1, 9]}), [[0, 0], [9, 9]])
    assert fit.centers.to_dict("index") == {1: {"u": 0.5, "v": 0.5}, 2: {"u": 9, "v": 9}}


@pytest.mark.parametrize(
    ("x", "centers", "message"),
    [
        ([1, 1, 1, 2], 3, "only 2 distinct"),
        ([0.0, -0.0, 1.0, 1.0], 3, "only 2 distinct"),
        ([1, 2, 3], 3, "fewer clusters"),
        ([1, 2, 3], 1.5, "whole number"),
        ([1, np.nan, 3], 2, "missing at row 2"),
        (pd.DataFrame({"u": [1, 2, 3], "name": list("abc")}), 2, "'name'"),
        ([1, 2, 3], [1, 1], "equal"),
        ([1, 2, 3], [2, 50], "empty cluster"),
        ([1, 2, 3], [[1, 2], [3, 4]], "2 columns"),
    ],
)
def test_bad_input(x, centers, message):
    with pytest.raises(hn.BadInput, match=message):
        hn.kmeans(x, centers, seed=1)
