"""Density-based clustering as a clustering method: ``dbscanCBI``."""

from dataclasses import dataclass

import numpy as np

from ...analysis.declaration import Analysis, declare
from ...analysis.results import Result
from ...errors import BadInput
from ...runtime.checks import Bools, Floats, Ints, number, whole
from ..base.arguments import refuse_unported
from ..base.dist import DISTANCES, Dist, holds_distances
from ..base.kinds import POINTS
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


@dataclass(frozen=True, repr=False, eq=False)
class DbscanResult(Result):
    """A DBSCAN fit, with the fields of fpc's ``dbscan``.

    Attributes
    ----------
    cluster : ndarray of shape (n,)
        Each row's cluster, from 1, or 0 for noise.
    eps : float
    MinPts : int
    isseed : ndarray of shape (n,)
        Whether each row is a core point.
    """

    cluster: Ints
    eps: float
    MinPts: int
    isseed: Bools


class DbscanMethod(Method):
    """See `dbscanCBI`."""

    name = "dbscan"
    quick_rows = 500

    def __init__(self, eps: float, MinPts: int, scale: bool) -> None:
        self.eps, self.min_points = number("eps", eps, 0), whole("MinPts", MinPts, 1, 2**31 - 1)
        self.scaling = Scaling(scale, "scale")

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
        model = DbscanResult(cluster, self.eps, self.min_points, is_core)
        return Fit(np.where(cluster, cluster - 1, nccl), nccl + (not cluster.all()), nccl, model)


@interface_of(DbscanMethod)
def dbscanCBI(
    data: Data,
    eps: float,
    MinPts: int,
    diss: bool | None = None,
    *,
    scale: bool = False,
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
    scale : bool
        Standardise the columns first.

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
    method = DbscanMethod(eps, MinPts, scale)
    return method.cluster(data, method.prepare(data, holds_distances(data, diss, "diss")))


declare(
    Analysis(
        dbscanCBI,
        (POINTS, DISTANCES),
        columns=METHOD_COLUMNS,
        outcome=method_outcome,
        differences=lambda call: [
            "fpc's DBSCAN undercounts some neighbourhoods, and can call a cluster noise."
        ],
    )
)
