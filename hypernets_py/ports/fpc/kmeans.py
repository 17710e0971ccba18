"""k-means with several runs and a choice of k, as a clustering method: ``kmeansCBI``."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

import numpy as np

from ...analysis.calls import Call
from ...analysis.declaration import Analysis, declare
from ...errors import BadInput
from ...runtime.checks import Floats, Ints, as_list, choice, number, whole
from ...runtime.memory import require_memory
from ...runtime.sums import r_mean
from ..base.arguments import refuse_unported
from ..base.dist import Dist
from ..base.kinds import POINTS
from ..base.kmeans import (
    KMeansResult,
    algorithm_name,
    check_iter_max,
    checked_fit,
    kmeans_result,
    total_squares,
)
from ..base.kmeans import best as single_k
from ..base.kmeans.starts import distinct_rows, draw_starts
from ..base.random import RRandom, Seed, as_generator
from ..cluster.pam import square_distances
from ..cluster.silhouette_widths import silhouette
from .declarations import METHOD_COLUMNS, method_outcome
from .method import (
    UNFINISHED,
    CBIResult,
    Data,
    Fit,
    Method,
    Scaling,
    checked_distances,
    checked_points,
    cluster_counts,
    interface_of,
)
from .slips import coordinates, warn_of_coordinates
from .variance_ratios import calinski_harabasz, duda_hart

Criterion = Literal["ch", "asw"]
Algorithm = Literal["Hartigan-Wong", "Lloyd", "Forgy", "MacQueen"]

_QUICK_WORK = 40_000  # In cells times centres, over all starts.


@dataclass(frozen=True, repr=False, eq=False)
class KMeansRuns(KMeansResult):
    """The best k-means fit: the fields of `KMeansResult`, and two more.

    Attributes
    ----------
    crit : ndarray
        ``crit[k - 1]`` is the criterion for k clusters, and 0 for a k that was not tried.
    bestk : int
    """

    crit: Floats
    bestk: int


class _Fits(NamedTuple):
    by_k: dict[int, single_k.Fit]
    bestk: int
    crit: Floats | None  # Left out where there was no choice to make.


class KMeansMethod(Method):
    """See `kmeansCBI`."""

    name = "kmeans"
    centroid_field = "centers"

    def __init__(
        self,
        *,
        krange: int | Sequence[int] | None,
        k: int | None,
        scaling: bool | Sequence[float],
        runs: int,
        criterion: Criterion,
        iter_max: int,
        alpha: float,
        nstart: int,
        algorithm: Algorithm,
    ) -> None:
        if (tried := krange if k is None else k) is None:
            raise BadInput("kmeansCBI needs `k`, or the numbers of clusters to try as `krange`.")
        self.krange = cluster_counts("krange" if k is None else "k", tried)
        self.fitted_ks = [k for k in self.krange if k > 1]
        self.scaling = Scaling(scaling)
        self.runs, self.nstart = whole("runs", runs), whole("nstart", nstart)
        self.criterion = choice("criterion", criterion, get_args(Criterion))
        self.iter_max = check_iter_max(iter_max)
        self.alpha = number("alpha", alpha, 0, 1, "()")
        self.algorithm = algorithm_name(algorithm)
        self.n_centres = self.runs * self.nstart * sum(self.fitted_ks)
        self.bytes_drawn = 8 * self.n_centres

    def prepare(self, data: Data, distances: bool) -> Floats | Dist:
        if distances:
            warn_of_coordinates("kmeansCBI", "To cluster distances, use claraCBI or disthclustCBI.")
            data = checked_distances(data)
            width = data.Size
        else:
            data = self.scaling.check(checked_points(data))
            width = data.shape[1]
        require_memory(16 * self.n_centres * (width + 8), "The starts of k-means", "Lower `runs`.")
        return data

    def draw(self, data: Floats | Dist, rows: Ints, generator: RRandom) -> list[Ints]:
        sample = coordinates(data, rows)
        n = len(sample)
        # Without repeated rows no start is redrawn, so all can be drawn in one call.
        at_once = self.runs > 1 and len(distinct_rows(sample)) == n
        starts = []
        for k in self.fitted_ks:
            if at_once and k <= n:
                starts.append(generator.draw_many(n, k, self.runs * self.nstart))
            else:
                each = [draw_starts(sample, k, self.nstart, generator) for _ in range(self.runs)]
                starts.append(each[0] if self.runs == 1 else np.concatenate(each))
        return starts

    def fit(
        self, data: Floats | Dist, rows: Ints, drawn: list[Ints], n_jobs: int | None = 1
    ) -> Fit:
        points = self._points(data, rows)
        by_k: dict[int, single_k.Fit] = {}
        unfinished = False
        for k, starts in zip(self.fitted_ks, drawn, strict=True):
            centres = points.take(starts, axis=0)
            by_k[k] = checked_fit(points, centres, self.iter_max, self.algorithm, n_jobs)
            unfinished |= bool(np.count_nonzero(by_k[k].faults))
        bestk, crit = self.krange[0], None
        if len(self.krange) > 1:
            crit = self._criteria(points, by_k)
            bestk = max(sorted(by_k), key=lambda k: crit[k - 1], default=1)
            if 1 in self.krange and 2 in by_k and self._is_one_cluster(points, by_k[2].total):
                bestk = 1
        if bestk == 1:
            by_k[1] = single_k.best_fit(points, points[None, :1], self.iter_max)
        notes = (UNFINISHED,) if unfinished else ()
        return Fit(by_k[bestk].labels, bestk, bestk, _Fits(by_k, bestk, crit), notes)

    def describe(self, original: Data, data: Floats | Dist, fit: Fit) -> KMeansRuns:
        points = self._points(data, np.arange(len(fit.labels)))
        by_k, bestk, crit = fit.model
        best = kmeans_result(original, points, by_k[bestk])
        crit = self._criteria(points, by_k) if crit is None else crit
        return KMeansRuns(**vars(best), crit=crit, bestk=bestk)

    def centroids(self, data: Floats, rows: Ints, fit: Fit) -> tuple[Floats, Floats]:
        # fpc compares scaled centres with rows that are not scaled.
        points = self.scaling.apply(data, data[rows]) if self.scaling.active else data
        return points, fit.model.by_k[fit.nc].centres

    def is_quick(self, data: Floats | Dist) -> bool:
        return not isinstance(data, Dist) and data.size * self.n_centres < _QUICK_WORK

    def bytes_per_fit(self, n_rows: int) -> int:
        return 12 * n_rows**2 if self.criterion == "asw" else 0

    def _points(self, data: Floats | Dist, rows: Ints) -> Floats:
        sample = coordinates(data, rows)
        return self.scaling.apply(sample, sample)

    def _criteria(self, points: Floats, by_k: dict[int, single_k.Fit]) -> Floats:
        crit = np.zeros(max(self.krange))
        fits = {k: fit for k, fit in by_k.items() if k > 1}
        if self.criterion == "asw":
            distances = square_distances(points)
            for k, fit in fits.items():
                crit[k - 1] = r_mean(silhouette(distances, fit.labels, k)[0])
        else:
            n, total = len(points), total_squares(points)
            for k, fit in fits.items():
                crit[k - 1] = calinski_harabasz(total, fit.total, n, k)
        return crit

    def _is_one_cluster(self, points: Floats, within_two: float) -> bool:
        return duda_hart(total_squares(points), within_two, *points.shape) >= self.alpha


@interface_of(KMeansMethod)
def kmeansCBI(
    data: Data,
    krange: int | Sequence[int] | None = None,
    k: int | None = None,
    scaling: bool | Sequence[float] = False,
    runs: int = 1,
    criterion: Criterion = "ch",
    *,
    iter_max: int = 100,
    alpha: float = 0.001,
    nstart: int = 1,
    algorithm: Algorithm = "Hartigan-Wong",
    seed: Seed = None,
    sample_kind: str | None = None,
    n_jobs: int | None = None,
    **unported: object,
) -> CBIResult:
    """Cluster by k-means, as a `clustermethod` or on its own.

    Parameters
    ----------
    data : DataFrame or array-like of shape (n_rows, n_columns)
    krange : int or sequence of int
        The numbers of clusters to choose from.
    k : int, optional
        The number of clusters. It overrides `krange`.
    scaling : bool or sequence of float
        Standardise the columns, or centre them and divide by these numbers.
    runs, criterion, iter_max, alpha, nstart, algorithm, seed, sample_kind, n_jobs
        As for `kmeansruns`.

    Returns
    -------
    CBIResult
        Its ``result`` is that of `kmeansruns`.

    Examples
    --------
    >>> kmeansCBI([0, 1, 2, 10, 11], k=2, seed=1).partition.tolist()
    [1, 1, 1, 2, 2]
    """
    refuse_unported("kmeansCBI", unported)
    method = KMeansMethod(
        krange=krange,
        k=k,
        scaling=scaling,
        runs=runs,
        criterion=criterion,
        iter_max=iter_max,
        alpha=alpha,
        nstart=nstart,
        algorithm=algorithm,
    )
    prepared = method.prepare(data, isinstance(data, Dist))
    return method.cluster(data, prepared, as_generator(seed, sample_kind), n_jobs)


def _differences(call: Call) -> Iterator[str]:
    if 1 in as_list(call.settings["krange"]):
        yield "fpc fails where k-means chooses one cluster."


declare(
    Analysis(
        kmeansCBI, POINTS, columns=METHOD_COLUMNS, outcome=method_outcome, differences=_differences
    )
)
