"""R's ``kmeans``."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ....analysis.declaration import Analysis, declare
from ....analysis.outcome import partition_outcome
from ....analysis.results import Result
from ....analysis.tables import Columns
from ....errors import BadInput, NotConverged, warn
from ....runtime.checks import Floats, Ints, flag, numeric_matrix, whole
from ....runtime.memory import require_memory
from ..arguments import full_name, refuse_unported
from ..kinds import POINTS
from ..random import Seed, as_generator
from .best import Fit, best_fit
from .hartigan_wong import EMPTY_CLUSTER, OUT_OF_ITERATIONS, OUT_OF_QUICK_TRANSFERS
from .starts import distinct_rows, draw_starts

_ALGORITHMS = ("Hartigan-Wong", "Lloyd", "Forgy", "MacQueen")
_MOST_CLUSTERS = 2**24  # Labels are held in single precision.


@dataclass(frozen=True, repr=False, eq=False)
class KMeansResult(Result):
    """A k-means fit, with R's fields.

    Attributes
    ----------
    cluster : ndarray
        Each row's cluster, from 1.
    centers : ndarray or pandas.DataFrame
        One row per cluster; a DataFrame if the data were one.
    totss, withinss, tot_withinss, betweenss
        Sums of squares: in all, within each cluster, within all, and between them.
    size : ndarray
    iter : int
    ifault : int
        0, or 2 if the iterations ran out, or 4 if the quick-transfer stage gave up.
    """

    cluster: Ints
    centers: Any
    totss: float
    withinss: Floats
    tot_withinss: float
    betweenss: float
    size: Ints
    iter: int
    ifault: int


def kmeans(
    x: ArrayLike,
    centers: int | ArrayLike,
    iter_max: int = 10,
    nstart: int = 1,
    algorithm: str = "Hartigan-Wong",
    trace: bool = False,
    *,
    seed: Seed = None,
    sample_kind: str | None = None,
    n_jobs: int | None = None,
) -> KMeansResult:
    """Cluster the rows of `x` as R's ``kmeans`` does, start for start.

    Parameters
    ----------
    x : array-like of shape (n_rows, n_columns)
    centers : int or array-like of shape (k, n_columns)
        The number of clusters, or the centres to start from.
    iter_max : int
    nstart : int
        How many random starts to try, when `centers` is a number.
    algorithm : {"Hartigan-Wong", "Lloyd", "Forgy", "MacQueen"}
        "Forgy" is another name for "Lloyd". The start of a name is enough.
    trace : bool
        Only False is ported.
    seed : int, RRandom or None
    sample_kind : {"Rejection", "Rounding"}, optional
    n_jobs : int, optional
        Threads; all cores by default. The result is the same for any number.

    Returns
    -------
    KMeansResult

    Examples
    --------
    >>> fit = kmeans([0, 2, 3.2], centers=[1, 3.2])
    >>> fit.cluster.tolist(), round(fit.tot_withinss, 2)
    ([1, 2, 2], 0.72)
    """
    refuse_unported("kmeans", ["trace=True"] * flag("trace", trace))
    data, algorithm = numeric_matrix("x", x), algorithm_name(algorithm)
    iter_max, nstart = check_iter_max(iter_max), whole("nstart", nstart)
    generator = as_generator(seed, sample_kind)
    if np.size(centers) == 1:  # As in R, any one number.
        k = whole("centers", np.asarray(centers).item(), 1, _MOST_CLUSTERS)
        require_memory(16 * nstart * k * (data.shape[1] + 8), "The starts", "Lower `nstart`.")
        starts = data[draw_starts(data, k, nstart, generator)]
    else:
        starts = _given_centres(centers, data)[None]

    fit = checked_fit(data, starts, iter_max, algorithm, n_jobs)
    result = kmeans_result(x, data, fit)
    if not result.size.all():
        empty = result.size.argmin() + 1
        warn(f"Cluster {empty} is empty: no row is nearest to it. Start from other centres.")
    warn_unfinished(fit.faults, iter_max)
    return result


def algorithm_name(algorithm: Any) -> str:
    """Check the name of an algorithm and spell it out."""
    return full_name("algorithm", algorithm, _ALGORITHMS).replace("Forgy", "Lloyd")


def check_iter_max(iter_max: Any) -> int:
    """Return `iter_max` if R would take it."""
    return whole("iter_max", iter_max, 1, 2**31 - 1)


def checked_fit(
    data: Floats, starts: Floats, iter_max: int, algorithm: str, n_jobs: int | None
) -> Fit:
    """`best_fit`, with an error wherever R has one or its fit would mean nothing."""
    if algorithm == "Hartigan-Wong" and starts.shape[1] == len(data) > 1:
        raise BadInput(f"k-means needs fewer clusters than the {len(data)} rows; ask for fewer.")
    fit = best_fit(data, starts, iter_max, algorithm, n_jobs)
    if EMPTY_CLUSTER in fit.faults.tolist():
        raise BadInput(
            "A starting centre gives an empty cluster: no row is nearest to it. Start from other "
            "centres, or rescale the data if their squares underflow."
        )
    if not math.isfinite(fit.total):
        raise BadInput("The squared distances between the rows overflow; rescale the data.")
    return fit


def kmeans_result(x: Any, data: Floats, fit: Fit) -> KMeansResult:
    """Describe a fit. `data` holds the numbers of `x`, which has the names."""
    k, totss = len(fit.centres), total_squares(data)
    centres: Any = fit.centres
    if isinstance(x, pd.DataFrame):
        centres = pd.DataFrame(centres, index=pd.RangeIndex(1, k + 1), columns=x.columns)
    return KMeansResult(
        cluster=fit.labels + 1,
        centers=centres,
        totss=totss,
        withinss=fit.withinss,
        tot_withinss=fit.total,
        betweenss=totss - fit.total,
        size=np.bincount(fit.labels, minlength=k),
        iter=fit.iterations,
        ifault=fit.fault,
    )


def total_squares(data: Floats) -> float:
    """The sum of the rows' squared distances from their mean."""
    centred = (data - np.einsum("ij->j", data) / len(data)).ravel()
    return float(np.einsum("i,i->", centred, centred))


def warn_unfinished(faults: Ints, iter_max: int) -> None:
    """Say once how many of the starts, given by their `ifault`, stopped early."""
    for fault, cause in (
        (OUT_OF_ITERATIONS, f"did not converge in {iter_max} iterations"),
        (OUT_OF_QUICK_TRANSFERS, "reached the limit of the quick-transfer stage"),
    ):
        if count := np.count_nonzero(faults == fault):
            message = (
                f"{count} of {faults.size} k-means starts {cause}. As in R, they still compete."
            )
            warn(message, NotConverged)


def _given_centres(centers: ArrayLike, data: Floats) -> Floats:
    centres = numeric_matrix("centers", centers)
    if centres.shape[1] != data.shape[1]:
        raise BadInput(
            f"`centers` has {centres.shape[1]} columns and `x` has {data.shape[1]}; "
            "give one row per centre, with the columns of `x`."
        )
    if len(distinct_rows(centres)) < len(centres):
        raise BadInput("Some rows of `centers` are equal; give distinct centres.")
    if len(centres) > len(data):
        raise BadInput(f"There are {len(centres)} centres for {len(data)} rows; give fewer.")
    return centres


declare(
    Analysis(
        kmeans,
        POINTS,
        columns=Columns(
            labels="cluster", per_cluster="centers|withinss|size", incidental="iter|ifault"
        ),
        outcome=lambda call: partition_outcome(call.result.cluster),
    )
)
