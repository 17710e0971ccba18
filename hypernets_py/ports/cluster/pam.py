"""``pam`` of R's cluster package: partitioning around medoids."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...analysis.declaration import Analysis, declare
from ...analysis.outcome import partition_outcome
from ...analysis.results import Result
from ...analysis.tables import Columns
from ...errors import BadInput
from ...runtime.checks import Floats, Ints, flag, numeric_matrix, whole, wholes
from ...runtime.memory import require_memory
from ..base.arguments import full_name, refuse_unported
from ..base.dist import DISTANCES, Dist, as_dist, holds_distances, row_labels
from ..base.kinds import POINTS
from ..base.metrics import FEWER_ROWS, pair_distances, to_square
from ..base.scale import column_means
from .medoids import assign_to_medoids, build_medoids, swap_medoids, total_distance
from .silhouette_widths import reach_and_gap, silhouette

PAM_METRICS = ("euclidean", "manhattan")


@dataclass(frozen=True, repr=False, eq=False)
class SilhouetteInfo(Result):
    """Silhouette widths, as in R's ``silinfo``.

    Attributes
    ----------
    widths : pandas.DataFrame
        Columns ``cluster``, ``neighbor`` and ``sil_width``, by cluster and then falling width.
        The index holds the row names, or the row numbers from 1.
    clus_avg_widths : ndarray of shape (k,)
    avg_width : float
    """

    widths: pd.DataFrame
    clus_avg_widths: Floats
    avg_width: float


@dataclass(frozen=True, repr=False, eq=False)
class PamResult(Result):
    """A partition around medoids, with R's fields.

    Attributes
    ----------
    medoids : ndarray or pandas.DataFrame
        The medoids' rows of the data. For distances, their names, or else `id_med`.
    id_med : ndarray of shape (k,)
        The row of each cluster's medoid, from 1.
    clustering : ndarray of shape (n,)
        Each row's cluster, numbered from 1 by first appearance.
    objective : pandas.Series
        The mean distance to the nearest medoid, after ``build`` and after ``swap``.
    isolation : list of str
        "L*" if a cluster's diameter is below its separation, "L" if each row is nearer to every
        row of its cluster than to any other, and otherwise "no".
    clusinfo : pandas.DataFrame
        Per cluster: ``size``, ``max_diss``, ``av_diss``, ``diameter`` and ``separation``.
    silinfo : SilhouetteInfo or None
        None for a single cluster.
    """

    medoids: Any
    id_med: Ints
    clustering: Ints
    objective: pd.Series
    isolation: list[str]
    clusinfo: pd.DataFrame
    silinfo: SilhouetteInfo | None


class MedoidFit(NamedTuple):
    """Labels and medoid rows from 0, and the medoids that the swaps started from."""

    labels: Ints
    medoids: Ints
    start: Ints


def pam(
    x: Any,
    k: int,
    diss: bool | None = None,
    metric: str = "euclidean",
    medoids: Any = None,
    *,
    stand: bool = False,
    do_swap: bool = True,
    **unported: Any,
) -> PamResult:
    """Partition rows around `k` medoids, with the result and tie rules of R's ``cluster::pam``.

    The work needs 12 n² bytes for n rows, and is refused if they are not free.

    Parameters
    ----------
    x : DataFrame, array-like or Dist
        Observations, which may have missing cells, or distances.
    k : int
        The number of clusters, below the number of rows.
    diss : bool, optional
        Whether `x` holds distances. By default, whether it is a `Dist`.
    metric : {"euclidean", "manhattan"}
    medoids : sequence of int, optional
        Rows, from 1, to start from in place of the build phase.
    stand : bool
        Divide each column by its mean absolute deviation first.
    do_swap : bool
        False stops after the build phase.

    Returns
    -------
    PamResult

    Examples
    --------
    >>> fit = pam([0, 1, 2, 10, 11, 15], 2)
    >>> fit.id_med.tolist(), fit.clustering.tolist()
    ([2, 5], [1, 1, 1, 2, 2, 2])
    """
    refuse_unported("pam", unported)
    metric, stand = full_name("metric", metric, PAM_METRICS), flag("stand", stand)
    is_distances = holds_distances(x, diss, "diss")
    data = as_dist(x) if is_distances else numeric_matrix("x", x, allow_missing=True)
    distances = square_distances(data, metric, stand, name="x")
    k, start = whole("k", k), None
    if medoids is not None:
        start = np.array(wholes("medoids", medoids, 1, len(distances))) - 1
        if len(start) != k or len(set(start)) != k:
            raise BadInput(f"`medoids` must be {k} different row numbers, one for each cluster.")
    fit = fit_medoids(distances, k, start, flag("do_swap", do_swap))
    return pam_result(x, data, distances, fit)


def square_distances(
    data: Floats | Dist,
    metric: str = "euclidean",
    stand: bool = False,
    n_jobs: int | None = None,
    name: str = "data",
) -> Floats:
    """The square matrix of the distances that `data` holds, or of those between its rows."""
    if not isinstance(data, Dist):
        n = len(data)
        require_memory(12 * n * n, f"The distance matrix of {n:,} rows", FEWER_ROWS)
        points = _standardised(data) if stand else data
        data = Dist(pair_distances(points, metric, n_jobs=n_jobs), n)
    data.require_finite(name)
    if data.values.min(initial=0) < 0:
        raise BadInput(f"`{name}` has a negative distance; pass dissimilarities, not similarities.")
    return to_square(data.values, data.Size)


def _standardised(points: Floats) -> Floats:
    centred = points - column_means(points)
    with np.errstate(invalid="ignore"):  # As in R, a constant column counts as missing.
        return centred / column_means(np.abs(centred))


def fit_medoids(
    distances: Floats, k: int, start: Ints | None = None, do_swap: bool = True
) -> MedoidFit:
    """Build `k` medoids unless there is a `start`, improve them, and assign the rows."""
    if k >= len(distances):
        raise BadInput(f"`k` is {k}, but must be below the {len(distances)} rows; lower it.")
    start = build_medoids(distances, k) if start is None else np.sort(start)
    medoids = swap_medoids(distances, start) if do_swap else start
    return MedoidFit(*assign_to_medoids(distances, medoids), start)


def pam_result(x: Any, data: Floats | Dist, distances: Floats, fit: MedoidFit) -> PamResult:
    """Describe a fit. `data` holds the numbers of `x`, which has the names."""
    n, k = len(distances), len(fit.medoids)
    names = data.labels if isinstance(data, Dist) else row_labels(x)
    medoids: Any
    if isinstance(data, Dist):
        medoids = fit.medoids + 1 if names is None else names.to_numpy()[fit.medoids]
    else:
        medoids = x.iloc[fit.medoids] if isinstance(x, pd.DataFrame) else data[fit.medoids]
    totals = [total_distance(distances, rows) / n for rows in (fit.start, fit.medoids)]
    clusinfo, isolation = _cluster_info(distances, fit)
    return PamResult(
        medoids=medoids,
        id_med=fit.medoids + 1,
        clustering=fit.labels + 1,
        objective=pd.Series(totals, index=["build", "swap"]),
        isolation=isolation,
        clusinfo=clusinfo,
        silinfo=_silhouette_info(distances, fit.labels, k, names) if k > 1 else None,
    )


def _cluster_info(distances: Floats, fit: MedoidFit) -> tuple[pd.DataFrame, list[str]]:
    farthest_own, nearest_other = reach_and_gap(distances, fit.labels)
    rows, isolation = [], []
    for cluster, medoid in enumerate(fit.medoids):
        members = np.flatnonzero(fit.labels == cluster)
        reach, gap, own = farthest_own[members], nearest_other[members], distances[medoid, members]
        separation = gap.min() if len(fit.medoids) > 1 else 0.0
        rows.append((len(members), own.max(), own.mean(), reach.max(), separation))
        isolated = len(members) > 1 and len(fit.medoids) > 1 and (reach < gap).all()
        isolation.append("no" if not isolated else "L*" if reach.max() < separation else "L")
    columns = ["size", "max_diss", "av_diss", "diameter", "separation"]
    table = dict(zip(columns, map(np.array, zip(*rows, strict=True)), strict=True))
    return pd.DataFrame(table, index=pd.RangeIndex(1, len(rows) + 1)), isolation


def _silhouette_info(
    distances: Floats, labels: Ints, k: int, names: pd.Index | None
) -> SilhouetteInfo:
    widths, neighbours = silhouette(distances, labels, k)
    order = np.lexsort((-widths, labels))
    table = pd.DataFrame(
        {
            "cluster": labels[order] + 1,
            "neighbor": neighbours[order] + 1,
            "sil_width": widths[order],
        },
        index=order + 1 if names is None else names[order],
    )
    means = np.bincount(labels, widths) / np.bincount(labels)
    return SilhouetteInfo(table, means, float(widths.mean()))


PAM_COLUMNS = Columns(
    labels="clustering|cluster|neighbor",
    per_cluster="medoids|id_med|isolation|clusinfo|clus_avg_widths",
    unshared="data|diss",
)
declare(
    Analysis(
        pam,
        (POINTS, DISTANCES),
        columns=PAM_COLUMNS,
        outcome=lambda call: partition_outcome(call.result.clustering),
        row_arguments=("medoids",),
    )
)
