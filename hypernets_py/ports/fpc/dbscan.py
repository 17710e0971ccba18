"""Density-based clustering: ``dbscan``, and ``dbscanCBI`` as a clustering method."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, get_args

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...analysis.calls import Call
from ...analysis.declaration import Analysis, RCall, declare
from ...analysis.outcome import Outcome, partition_outcome
from ...analysis.results import Result
from ...errors import BadInput
from ...runtime.checks import Bools, Floats, Ints, flag, number, numeric_matrix, whole
from ..base.arguments import draw_nothing, full_name, refuse_unported
from ..base.dist import DISTANCES, Dist, holds_distances
from ..base.kinds import POINTS
from ..base.random import Seed, as_generator
from .core_points import dbscan_distances, dbscan_points
from .declarations import METHOD_COLUMNS, method_outcome
from .method import (
    CBIResult,
    Data,
    Fit,
    Method,
    Scaling,
    checked_distances,
    checked_points,
    interface_of,
)
from .slips import as_table, one_warning
from .votes import nearest_centroids

Search = Literal["hybrid", "raw", "dist"]

_PAIRS_PER_BLOCK = 4_000_000


@dataclass(frozen=True, repr=False, eq=False)
class DbscanResult(Result):
    """A DBSCAN fit, with the fields of fpc's ``dbscan``.

    Attributes
    ----------
    cluster : ndarray of shape (n,)
        Each row's cluster, from 1, or 0 for noise.
    eps : float
    MinPts : int
    isseed : ndarray of shape (n,) or None
        Whether each row is a core point. None with ``seeds=False``.
    """

    cluster: Ints
    eps: float
    MinPts: int
    isseed: Bools | None

    def predict(
        self, data: ArrayLike | None = None, newdata: ArrayLike | None = None, *, seed: Seed = None
    ) -> Ints:
        """Give each new row the cluster of its nearest core point within `eps`, or else 0.

        Parameters
        ----------
        data, newdata : DataFrame or array-like
            The table that was clustered, and the new rows, both scaled if the fit was. Without
            `newdata`, the result is `cluster`.
        seed : int, RRandom or None
            As in R, a random draw chooses between core points that are equally near.
        """
        if newdata is None:
            return self.cluster
        if self.isseed is None:
            raise BadInput("Predicting needs the core points; fit again with `seeds=True`.")
        points, new = numeric_matrix("data", data), numeric_matrix("newdata", newdata)
        if points.shape != (len(self.cluster), new.shape[1]):
            raise BadInput(
                f"`data` must be the {len(self.cluster):,} rows that were clustered, with the "
                f"{new.shape[1]} columns of `newdata`."
            )
        if not self.isseed.any():
            return np.zeros(len(new), np.int64)
        cores, generator = points[self.isseed], as_generator(seed)
        blocks = np.array_split(new, 1 + len(new) * len(cores) // _PAIRS_PER_BLOCK)
        nearest = np.concatenate([nearest_centroids(b, cores).settle(generator) for b in blocks])
        is_near = np.linalg.norm(new - cores[nearest], axis=1) <= self.eps
        return np.where(is_near, self.cluster[self.isseed][nearest], 0)

    def __repr__(self) -> str:
        title = f"dbscan Pts={len(self.cluster)} MinPts={self.MinPts} eps={self.eps:.7g}"
        counts = {"total": np.bincount(self.cluster)}
        if self.isseed is not None:
            seeds = np.bincount(self.cluster[self.isseed], minlength=len(counts["total"]))
            counts = {"border": counts["total"] - seeds, "seed": seeds} | counts
        return f"{title}\n{pd.DataFrame(counts)[counts['total'] > 0].T}"


class DbscanMethod(Method):
    """See `dbscanCBI`."""

    name = "dbscan"
    quick_rows = 500

    def __init__(self, eps: float, MinPts: int, scale: bool, seeds: bool, showplot: int) -> None:
        self.eps, self.min_points = number("eps", eps, 0), whole("MinPts", MinPts, 1, 2**31 - 1)
        self.scaling, self.seeds = Scaling(scale, "scale"), flag("seeds", seeds)
        draw_nothing("showplot", bool(showplot), "Plot the data by the result's `cluster`.")

    def prepare(self, data: Data, distances: bool) -> Floats | Dist:
        if not distances:
            return self.scaling.check(checked_points(data))
        if self.scaling.active:
            raise BadInput("Distances have no columns to standardise; leave `scale` out.")
        return checked_distances(data)

    def fit(self, data: Floats | Dist, rows: Ints, drawn: None, n_jobs: int | None = 1) -> Fit:
        if isinstance(data, Dist):
            cluster, is_core = dbscan_distances(data, rows, self.eps, self.min_points)
        else:
            sample = data.take(rows, axis=0)
            points = self.scaling.apply(sample, sample)
            cluster, is_core = dbscan_points(points, self.eps, self.min_points)
        nccl = int(cluster.max())
        model = DbscanResult(cluster, self.eps, self.min_points, is_core if self.seeds else None)
        return Fit(np.where(cluster, cluster - 1, nccl), nccl + (not cluster.all()), nccl, model)


@interface_of(DbscanMethod)
def dbscanCBI(
    data: Data,
    eps: float,
    MinPts: int,
    diss: bool | None = None,
    *,
    scale: bool = False,
    seeds: bool = True,
    showplot: int = False,
    **unported: object,
) -> CBIResult:
    """Cluster by DBSCAN, as a `clustermethod` or on its own.

    Clusters are founded in row order, and a border point stays with the first to reach it. Pass
    ``noisemethod=True`` to `clusterboot`, so that noise is compared only with noise.

    Parameters
    ----------
    data : DataFrame, array-like or Dist
    eps : float
        The radius of a neighbourhood.
    MinPts : int
        A core point has at least this many points within `eps`, itself included.
    diss : bool, optional
        Whether `data` holds distances. By default, whether it is a `Dist`.
    scale, seeds, showplot
        As for `dbscan`.

    Returns
    -------
    CBIResult
        Noise is the last class. Its ``result`` is a `DbscanResult`.

    Examples
    --------
    >>> fit = dbscanCBI([50, 0, 1, 2, 10, 11], eps=1, MinPts=2)
    >>> fit.partition.tolist(), fit.nccl
    ([3, 1, 1, 1, 2, 2], 2)
    """
    refuse_unported("dbscanCBI", unported)
    method = DbscanMethod(eps, MinPts, scale, seeds, showplot)
    return method.cluster(data, method.prepare(data, holds_distances(data, diss, "diss")))


def dbscan(
    data: Data,
    eps: float,
    MinPts: int = 5,
    scale: bool = False,
    method: Search = "hybrid",
    seeds: bool = True,
    showplot: int = False,
    countmode: int | Sequence[int] | None = None,
) -> DbscanResult:
    """Cluster by density (Ester et al. 1996), as fpc's ``dbscan`` does.

    Clusters are founded in row order, and a border point stays with the first to reach it.

    Parameters
    ----------
    data : DataFrame, array-like or Dist
    eps : float
        The radius of a neighbourhood.
    MinPts : int
        A core point has at least this many points within `eps`, itself included.
    scale : bool
        Standardise the columns first.
    method : {"hybrid", "raw", "dist"}
        "dist" says that `data` holds distances. The other two are the same here. As in R, they
        read the rows of a `Dist` as coordinates, with a warning.
    seeds : bool
        Keep `isseed`.
    showplot : int
        Nothing is drawn; other values than 0 give a warning.
    countmode : int or sequence of int, optional
        The rows at which R reports progress. Nothing is printed.

    Returns
    -------
    DbscanResult

    Examples
    --------
    >>> dbscan([50, 0, 1, 2, 10, 11], eps=1, MinPts=2).cluster.tolist()
    [0, 1, 1, 1, 2, 2]
    """
    search = DbscanMethod(eps, MinPts, scale, seeds, showplot)
    if np.ndim(method) == 1 and list(method) == list(get_args(Search)):  # R's own default.
        method = "hybrid"
    distances = full_name("method", method, get_args(Search)) == "dist"
    with one_warning():
        if isinstance(data, Dist) and not distances:
            data = as_table(data, "dbscan", 'You probably meant `method="dist"`.')
        prepared = search.prepare(data, distances)
    result: DbscanResult = search.cluster(data, prepared).result
    return result


def _outcome(call: Call) -> Outcome:
    cluster = call.result.cluster
    noise = int(cluster.max()) + 1
    outcome = partition_outcome(np.where(cluster, cluster, noise))
    return outcome._replace(noise=None if cluster.all() else noise)


def _without_output(call: Call) -> dict[str, None]:
    return {"showplot": None, "countmode": None}


_AS_METHOD = Analysis(
    dbscanCBI,
    (POINTS, DISTANCES),
    RCall(_without_output),
    METHOD_COLUMNS,
    outcome=method_outcome,
    differences=lambda call: [
        "fpc's DBSCAN undercounts some neighbourhoods, and can call a cluster noise."
    ],
)
declare(_AS_METHOD)
declare(replace(_AS_METHOD, function=dbscan, outcome=_outcome))
