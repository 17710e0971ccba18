"""``pam`` of R's cluster package: partitioning around medoids."""

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from ...analysis.calls import Call
from ...analysis.declaration import Analysis, declare
from ...analysis.results import Result
from ...errors import BadInput
from ...runtime.checks import Floats, Ints, flag, numeric_matrix, whole
from ...runtime.memory import require_memory
from ..base.arguments import full_name, refuse_unported
from ..base.dist import DISTANCES, Dist, as_dist, holds_distances, row_labels
from ..base.kinds import POINTS, USUAL_METRICS
from ..base.metrics import FEWER_ROWS, to_square
from ..base.random import Seed
from .medoids import (
    assign_to_medoids,
    build_medoids,
    require_fewer_than_rows,
    swap_medoids,
    total_distance,
)
from .pam_variants import VARIANTS, faster_search, given_start, random_starts, search_number
from .partitions import (
    medoid_rows,
    medoids_outcome,
    named_like,
    partition_columns,
    remembered,
    silhouette_pictures,
)
from .row_distances import row_distances, standardised
from .silhouette import SilhouetteInfo, silhouette_info
from .silhouette_widths import reach_and_gap

PAM_METRICS = ("euclidean", "manhattan")
_ROUNDING = 1e-6  # One minus a cosine can fall this far below 0, in single precision.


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
    diss, data
        The distances, and the data (standardised under `stand`), if they were kept.
    """

    medoids: Any
    id_med: Ints
    clustering: Ints
    objective: pd.Series
    isolation: list[str]
    clusinfo: pd.DataFrame
    silinfo: SilhouetteInfo | None
    diss: Dist | None = field(default=None, repr=False)
    data: Floats | pd.DataFrame | None = field(default=None, repr=False)
    call: Call | None = field(default=None, repr=False)


class MedoidFit(NamedTuple):
    """Labels and medoid rows from 0, the medoids that the swaps started from, and the cost."""

    labels: Ints
    medoids: Ints
    start: Ints
    total: float


def pam(
    x: Any,
    k: int,
    diss: bool | None = None,
    metric: Literal["euclidean", "manhattan"] = "euclidean",
    medoids: Any = None,
    nstart: int | None = None,
    *,
    stand: bool = False,
    cluster_only: bool = False,
    do_swap: bool = True,
    keep_diss: bool | None = None,
    keep_data: bool | None = None,
    variant: Literal["original", "o_1", "o_2", "f_3", "f_4", "f_5", "faster"] | None = None,
    pamonce: int = 0,
    trace_lev: int = 0,
    seed: Seed = None,
    **unported: object,
) -> Any:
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
    medoids : sequence of int or "random", optional
        Rows, from 1, to start from in place of the build phase.
    nstart : int, optional
        Start from random rows this many times, and keep the best.
    stand : bool
        Divide each column by its mean absolute deviation first.
    cluster_only : bool
        Return only the labels.
    do_swap : bool
        False stops after the build phase.
    keep_diss, keep_data : bool, optional
        Whether the result holds the distances, and the data. By default it holds observations,
        and their distances if there are under 100.
    variant : {"original", "o_1", "o_2", "f_3", "f_4", "f_5", "faster"}, optional
        The search. The last three may end at other medoids, and "faster" starts at random.
    pamonce : int or bool
        The search by its number, from 0 to 6, without the random start.
    trace_lev : int
        Accepted for translated calls. In R it only prints.
    seed : int, RRandom or None
        For random starts.

    Returns
    -------
    PamResult, or the labels under `cluster_only`

    Examples
    --------
    >>> fit = pam([0, 1, 2, 10, 11, 15], 2)
    >>> fit.id_med.tolist(), fit.clustering.tolist()
    ([2, 5], [1, 1, 1, 2, 2, 2])
    """
    given = {name: value for name, value in locals().items() if name not in ("x", "unported")}
    refuse_unported("pam", unported)
    measure, stand = full_name("metric", metric, PAM_METRICS), flag("stand", stand)
    k, search, do_swap = whole("k", k), search_number(variant, pamonce), flag("do_swap", do_swap)
    is_distances = holds_distances(x, diss, "diss")
    data = as_dist(x) if is_distances else numeric_matrix("x", x, allow_missing=True)
    distances = square_distances(data, measure, stand, name="x")
    if nstart is None and variant is not None and VARIANTS[search] == "faster":
        nstart = 1
    is_random = isinstance(medoids, str) or (medoids is None and nstart is not None)
    call = None if is_random and seed is None else remembered(pam, x, given)
    if is_random:
        full_name("medoids", medoids or "random", ["random"])
        starts = random_starts(len(distances), k, nstart, seed)
    else:
        starts = [None if medoids is None else given_start(medoids, k, len(distances))]
    fits = (fit_medoids(distances, k, start, do_swap, search) for start in starts)
    fit = min(fits, key=lambda fit: fit.total / len(distances))
    if flag("cluster_only", cluster_only):
        return fit.labels + 1

    result = dataclasses.replace(pam_result(x, data, distances, fit), call=call)
    if isinstance(data, Dist):
        keeps_diss = keep_diss is not None and flag("keep_diss", keep_diss)
        return dataclasses.replace(result, diss=data if keeps_diss else None)
    points = standardised(data) if stand else data
    if len(points) < 100 if keep_diss is None else flag("keep_diss", keep_diss):
        kept = Dist(row_distances(points, measure), len(points), row_labels(x), measure)
        result = dataclasses.replace(result, diss=kept)
    keeps_data = keep_data is None or flag("keep_data", keep_data)
    return dataclasses.replace(result, data=named_like(x, points) if keeps_data else None)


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
        points = standardised(data) if stand else data
        data = Dist(row_distances(points, metric, n_jobs), n)
    data.require_finite(name)
    if (least := data.values.min(initial=0)) < 0 and -least > _ROUNDING * max(1, data.values.max()):
        raise BadInput(f"`{name}` has a negative distance; pass dissimilarities, not similarities.")
    return to_square(data.values, data.Size)


def fit_medoids(
    distances: Floats, k: int, start: Ints | None = None, do_swap: bool = True, search: int = 0
) -> MedoidFit:
    """Build `k` medoids unless there is a `start`, improve them, and assign the rows."""
    require_fewer_than_rows(k, len(distances))
    start = build_medoids(distances, k) if start is None else np.sort(start)
    if do_swap and (search < 3 or k == 1):
        medoids, total = swap_medoids(distances, start)
    else:
        medoids = faster_search(distances, start, search) if do_swap else start
        total = total_distance(distances, medoids)
    return MedoidFit(*assign_to_medoids(distances, medoids), start, total)


def pam_result(x: Any, data: Floats | Dist, distances: Floats, fit: MedoidFit) -> PamResult:
    """Describe a fit. `data` holds the numbers of `x`, which has the names."""
    n, k = len(distances), len(fit.medoids)
    names = data.labels if isinstance(data, Dist) else row_labels(x)
    medoids: Any
    if isinstance(data, Dist):
        medoids = fit.medoids + 1 if names is None else names.to_numpy()[fit.medoids]
    else:
        medoids = medoid_rows(x, data, fit.medoids)
    totals = [total_distance(distances, fit.start) / n, fit.total / n]
    clusinfo, isolation = _cluster_info(distances, fit)
    return PamResult(
        medoids=medoids,
        id_med=fit.medoids + 1,
        clustering=fit.labels + 1,
        objective=pd.Series(totals, index=["build", "swap"]),
        isolation=isolation,
        clusinfo=clusinfo,
        silinfo=silhouette_info(distances, fit.labels, k, names),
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


def _differences(call: Call) -> Iterator[str]:
    if search_number(call.settings["variant"], call.settings["pamonce"]):
        yield "Where swaps tie, R's variants of the search may choose others, or never end."


declare(
    Analysis(
        pam,
        (POINTS, DISTANCES),
        columns=partition_columns,
        outcome=medoids_outcome,
        differences=_differences,
        choices={"metric": USUAL_METRICS},
        pictures=silhouette_pictures,
        row_arguments=("medoids",),
    )
)
