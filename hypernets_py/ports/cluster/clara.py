"""``clara`` of R's cluster package: medoids for tables too long for ``pam``."""

import dataclasses
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...analysis.calls import Call
from ...analysis.declaration import Analysis, Command, declare
from ...analysis.results import Result
from ...errors import BadInput
from ...runtime.checks import Floats, Ints, flag, numeric_matrix, whole
from ..base.arguments import full_name
from ..base.dist import Dist, row_labels
from ..base.kinds import POINTS, USUAL_METRICS
from ..base.metrics import to_square
from ..base.random import Seed, as_generator
from .clara_search import ClaraFit, ClaraSettings, fit_clara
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

CLARA_METRICS = ("euclidean", "manhattan", "jaccard")


@dataclass(frozen=True, repr=False, eq=False)
class ClaraResult(Result):
    """A partition around the medoids of a sample, with R's fields.

    Attributes
    ----------
    sample : ndarray
        The best sample: its row names, or else its row numbers from 1.
    medoids : ndarray, pandas.DataFrame or None
        The medoids' rows of the data.
    i_med : ndarray of shape (k,)
        The row of each cluster's medoid, from 1.
    clustering : ndarray of shape (n,)
        Each row's cluster, from 1.
    objective : float
        The mean distance to the nearest medoid.
    clusinfo : pandas.DataFrame
        Per cluster: ``size``, ``max_diss``, ``av_diss``, and ``isolation``, which is ``max_diss``
        over the distance to the nearest other medoid, or -1 if that is 0.
    diss : Dist
        The distances within the best sample.
    silinfo : SilhouetteInfo or None
        The silhouettes of the best sample only. None for a single cluster.
    data : ndarray, pandas.DataFrame or None
        The data, standardised under `stand`.
    """

    sample: np.ndarray
    medoids: Floats | pd.DataFrame | None
    i_med: Ints
    clustering: Ints
    objective: float
    clusinfo: pd.DataFrame
    diss: Dist = field(repr=False)
    silinfo: SilhouetteInfo | None
    data: Floats | pd.DataFrame | None = field(default=None, repr=False)
    call: Call | None = field(default=None, repr=False)


def clara(
    x: ArrayLike | pd.DataFrame,
    k: int,
    metric: Literal["euclidean", "manhattan", "jaccard"] = "euclidean",
    stand: bool = False,
    cluster_only: bool = False,
    samples: int = 5,
    sampsize: int | None = None,
    trace: int = 0,
    medoids_x: bool = True,
    keep_data: bool | None = None,
    rngR: bool = False,
    pamLike: bool = False,
    correct_d: bool = True,
    *,
    seed: Seed = None,
    n_jobs: int | None = None,
) -> Any:
    """Partition many rows around the medoids of samples, as R's ``cluster::clara`` does.

    Time and memory grow in proportion to the number of rows.

    Parameters
    ----------
    x : DataFrame or array-like of shape (n_rows, n_columns)
        Observations, which may have missing cells.
    k : int
        The number of clusters.
    metric : {"euclidean", "manhattan", "jaccard"}
        "jaccard" is for zeros and ones.
    stand : bool
        Divide each column by its mean absolute deviation first.
    cluster_only : bool
        Return only the labels.
    samples : int
        How many samples to try. 50 or more give better medoids.
    sampsize : int, optional
        The rows in each sample: 40 + 2k by default.
    trace : int
        Accepted for translated calls. In R it only prints.
    medoids_x, keep_data : bool
        Whether the result holds the medoids' rows, and the data. By default it holds both.
    rngR : bool
        Draw the samples from `seed`. Otherwise, as in R, they are the same in every call.
    pamLike : bool
        Swap medoids by the rule of `pam`.
    correct_d : bool
        Only True is ported. False is R's formula for missing cells before 2016.
    seed : int, RRandom or None
    n_jobs : int, optional
        Threads; all cores by default. The result is the same for any number.

    Returns
    -------
    ClaraResult, or the labels under `cluster_only`

    Examples
    --------
    >>> fit = clara(np.r_[0:100, 500:600], 2)
    >>> fit.i_med.tolist(), fit.clusinfo["size"].tolist()
    ([51, 151], [100, 100])
    """
    given = {name: value for name, value in locals().items() if name != "x"}
    settings = ClaraSettings(
        full_name("metric", metric, CLARA_METRICS),
        whole("samples", samples),
        None if sampsize is None else whole("sampsize", sampsize),
        flag("pamLike", pamLike),
    )
    original = clara_points(x, settings.metric)
    if flag("stand", stand) and settings.metric == "jaccard":
        raise BadInput("Jaccard's distance needs zeros and ones; leave out `stand`.")
    points = standardised(original) if stand else original
    if not flag("correct_d", correct_d) and np.isnan(points).any():
        raise BadInput("`correct_d=False`, R's former formula for missing cells, is not ported.")
    generator = as_generator(seed) if flag("rngR", rngR) else None
    call = remembered(clara, x, given) if generator is None or seed is not None else None
    fit = fit_clara(points, whole("k", k), settings, generator, n_jobs)
    if flag("cluster_only", cluster_only):
        return fit.labels + 1
    keeps_data = medoids_x if keep_data is None else flag("keep_data", keep_data)
    return dataclasses.replace(
        clara_result(x, points, fit, settings),
        medoids=medoid_rows(x, original, fit.medoids) if flag("medoids_x", medoids_x) else None,
        data=named_like(x, points) if keeps_data else None,
        call=call,
    )


def clara_points(x: ArrayLike | pd.DataFrame | Dist, metric: str) -> Floats:
    """The numbers of `x`, if clara can measure them."""
    if isinstance(x, Dist):
        raise BadInput("clara needs observations, not distances; pass these to `pam`.")
    points = numeric_matrix("x", x, allow_missing=True)
    if metric == "jaccard" and (unfit := (points != 0) & (points != 1) & ~np.isnan(points)).any():
        row, column = np.argwhere(unfit)[0]
        raise BadInput(
            f"Jaccard's distance needs zeros and ones, but `x` has {points[row, column]:g} at "
            f"row {row + 1}, column {column + 1}; recode it or choose another `metric`."
        )
    return points


def clara_result(x: object, points: Floats, fit: ClaraFit, settings: ClaraSettings) -> ClaraResult:
    """Describe a fit. `points` holds the numbers of `x`, which has the names."""
    k, names = len(fit.medoids), row_labels(x)
    sampled = pd.Index(fit.sample + 1) if names is None else names[fit.sample]
    values = row_distances(points[fit.sample], settings.metric)
    square = to_square(values, len(sampled))
    places = np.searchsorted(fit.sample, fit.medoids)
    apart = (square[np.ix_(places, places)] + np.diag(np.full(k, np.inf))).min(axis=0)
    farthest = np.zeros(k)
    np.maximum.at(farthest, fit.first_labels, fit.nearest)
    clusinfo = {
        "size": np.bincount(fit.labels),
        "max_diss": farthest,
        "av_diss": np.bincount(fit.first_labels, fit.nearest) / np.bincount(fit.first_labels),
        "isolation": np.divide(farthest, apart, out=np.full(k, -1.0), where=apart > 0),
    }
    return ClaraResult(
        sample=sampled.to_numpy(),
        medoids=medoid_rows(x, points, fit.medoids),
        i_med=fit.medoids + 1,
        clustering=fit.labels + 1,
        objective=fit.total / len(points),
        clusinfo=pd.DataFrame(clusinfo, index=pd.RangeIndex(1, k + 1)),
        diss=Dist(values, len(sampled), None if names is None else sampled, settings.metric),
        silinfo=silhouette_info(square, fit.labels[fit.sample], k, sampled),
    )


def _differences(call: Call) -> list[str]:
    if not "jaccard".startswith(call.settings["metric"]):
        return []
    return ["Under `jaccard`, R labels the rows by Manhattan distance. Ours keep the metric."]


declare(
    Analysis(
        clara,
        POINTS,
        columns=partition_columns,
        outcome=medoids_outcome,
        differences=_differences,
        choices={"metric": USUAL_METRICS},
        pictures=silhouette_pictures,
        command=Command(examples=("points.csv --k 4 --samples 50",)),
    )
)
