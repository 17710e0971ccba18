"""Fit k-means from many starts and keep the one that R keeps."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....runtime.checks import Floats, Ints
from ....runtime.kernels import hot_kernel, kernel, uint32, uint64
from ....runtime.simd import padded
from ....runtime.sums import r_sum
from ....runtime.threads import thread_map, worker_count
from .hartigan_wong import EMPTY_CLUSTER, OUT_OF_ITERATIONS, Transfers, hartigan_wong, new_transfers
from .nearest_mean import nearest_mean
from .screen import Clusters, Points, new_clusters, prepare, recentre

# A point costs about `_WORK_PER_POINT` plus centres times columns in each start. Less work is not
# worth a thread, and more would delay Ctrl-C.
_WORK_PER_POINT = 30
_LEAST_SHARED_WORK = 400_000
_MOST_UNBROKEN_WORK = 30_000_000


class Fit(NamedTuple):
    """The best of several starts."""

    labels: Ints  # From 0.
    centres: Floats
    withinss: Floats
    total: float
    iterations: int
    fault: int  # R's `ifault`.
    faults: Ints  # The same for every start.
    stops: list[tuple[Floats, float]]  # The centres and total of each start that stopped early.


def best_fit(
    x: Floats,
    starts: Floats,
    iter_max: int,
    algorithm: str = "Hartigan-Wong",
    n_jobs: int | None = 1,
    resolution: float = 0.0,
) -> Fit:
    """Fit `x` from each k-by-d matrix in `starts`. The first with the least sum of squares wins.

    Under Hartigan-Wong, a point within `resolution` of its centre stays there.
    """
    (n_starts, k, d), points = starts.shape, prepare(x, resolution)
    laid_out = np.zeros((n_starts, k * padded(d)))
    laid_out.reshape(n_starts, k, -1)[:, :, :d] = starts
    work = n_starts * points.n * (_WORK_PER_POINT + k * d)
    n_batches = worker_count(n_jobs) if work > _LEAST_SHARED_WORK else 1
    n_batches = min(n_starts, n_batches * math.ceil(work / n_batches / _MOST_UNBROKEN_WORK))

    def fit(batch: Floats) -> Fit:
        if algorithm == "Hartigan-Wong" and k > 1:
            return _best_hartigan_wong(points, k, batch, iter_max)
        # R, too, turns to MacQueen for a single cluster.
        return _best_nearest_mean(points, k, batch, iter_max, algorithm != "Lloyd" or k == 1)

    if n_batches == 1:
        return fit(laid_out)
    return _first_best(thread_map(fit, np.array_split(laid_out, n_batches), n_jobs))


def stopped_early(faults: Ints) -> NDArray[np.bool_]:
    """Which starts ran out of iterations, or of quick transfers."""
    return faults >= OUT_OF_ITERATIONS


def _first_best(fits: list[Fit]) -> Fit:
    best = min(fits, key=lambda fit: fit.total)
    return best._replace(
        faults=np.concatenate([fit.faults for fit in fits]),
        stops=[stop for fit in fits for stop in fit.stops],
    )


def _best_hartigan_wong(points: Points, k: int, starts: Floats, iter_max: int) -> Fit:
    clusters, state = new_clusters(points, k), new_transfers(points, k)
    labels, centres = np.empty(points.n, np.int64), np.empty((k, points.d))
    withinss, faults = np.zeros((3, k)), np.empty(len(starts), np.int64)
    totals = np.empty(len(starts))
    total, iterations, fault = _run_starts(
        points, clusters, state, starts, iter_max, labels, centres, withinss, faults, totals
    )
    early = stopped_early(faults).nonzero()[0]
    stops = [(starts[start].reshape(k, -1)[:, : points.d], totals[start]) for start in early]
    return Fit(labels, centres, withinss[0], total, iterations, fault, faults, stops)


@kernel
def _run_starts(
    points: Points,
    clusters: Clusters,
    state: Transfers,
    starts: Floats,
    iter_max: int,
    labels: Ints,
    centres: Floats,
    withinss: Floats,
    faults: Ints,
    totals: Floats,
) -> tuple[float, int, int]:
    """Leave the best start in `labels`, `centres` and row 0 of `withinss`; the rest is scratch.

    A start that stops early is overwritten with the centres that it reached, and gets its total.
    """
    best, best_rough = (math.inf, 0, 0), math.inf
    for start in range(len(starts)):
        iterations, faults[start] = hartigan_wong(points, clusters, starts[start], iter_max, state)
        rough = _rough_total(points, clusters)
        if faults[start] >= OUT_OF_ITERATIONS:
            recentre(points, clusters)
            _add_squares_by_column(points, clusters, withinss[1])
            totals[start] = r_sum(withinss[1])
            for at in range(clusters.centres.size):
                starts[start, at] = clusters.centres[at]
        if start > 0 and rough > best_rough + points.n * points.error:
            continue
        # Most starts only rename the best partition. They can still win by the last bit of the
        # total, which is added in the order of the labels.
        if start > 0 and _renames(clusters, labels, withinss) and r_sum(withinss[1]) >= best[0]:
            continue
        recentre(points, clusters)
        _add_squares_by_column(points, clusters, withinss[1])
        total = r_sum(withinss[1])
        if faults[start] == EMPTY_CLUSTER:
            total = rough = math.inf
        if start == 0 or total < best[0]:
            best, best_rough = (total, iterations, faults[start]), rough
            for i in range(points.n):
                labels[i] = clusters.own[i]
            for cluster in range(clusters.k):
                withinss[0, cluster] = withinss[1, cluster]
                for j in range(points.d):
                    centres[cluster, j] = clusters.centres[cluster * clusters.stride + j]
    return best


@hot_kernel
def _rough_total(points: Points, clusters: Clusters) -> float:
    between = 0.0
    for cluster in range(clusters.k):
        for j in range(points.d):
            offset = float(clusters.rough[j * clusters.join.size + cluster])
            between += clusters.sizes[cluster] * offset * offset
    return points.spread - between


@hot_kernel
def _renames(clusters: Clusters, labels: Ints, withinss: Floats) -> bool:
    """Whether the fit has the partition of `labels`. If so, fill in its sums of squares."""
    new_label = withinss[2]
    for cluster in range(clusters.k):
        new_label[cluster] = -1
    for i in range(labels.size):
        old = uint64(labels[i])
        if new_label[old] != clusters.own[i]:
            if new_label[old] >= 0:
                return False
            new_label[old] = clusters.own[i]
            withinss[1, int(clusters.own[i])] = withinss[0, old]
    return True


@hot_kernel
def _add_squares_by_column(points: Points, clusters: Clusters, withinss: Floats) -> None:
    for cluster in range(clusters.k):
        withinss[cluster] = 0.0
    for j in range(points.d):  # R adds a whole column before the next.
        for i in range(points.n):
            own = uint32(clusters.own[i])
            gap = points.exact[i * points.d + j] - clusters.centres[own * clusters.stride + j]
            withinss[own] += gap * gap


def _best_nearest_mean(
    points: Points, k: int, starts: Floats, iter_max: int, one_by_one: bool
) -> Fit:
    clusters = new_clusters(points, k)
    fits: list[Fit] = []
    for start in starts:
        iterations, fault = nearest_mean(points, clusters, start, iter_max, one_by_one)
        labels = clusters.own[: points.n].astype(np.int64)
        centres = clusters.centres.reshape(k, -1)[:, : points.d].copy()
        withinss = np.zeros(k)
        _add_squares_by_row(points.exact, labels, centres, withinss)
        total = r_sum(withinss)
        stops = [(centres, total)] if fault == OUT_OF_ITERATIONS else []
        fit = Fit(labels, centres, withinss, total, iterations, fault, np.array([fault]), stops)
        fits = [_first_best([*fits, fit])]
    return fits[0]


@kernel
def _add_squares_by_row(rows: Floats, labels: Ints, centres: Floats, withinss: Floats) -> None:
    d = centres.shape[1]
    for i, own in enumerate(labels):
        total = withinss[own]
        for j in range(d):
            gap = rows[i * d + j] - centres[own, j]
            total += gap * gap
        withinss[own] = total
