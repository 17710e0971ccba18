"""R's ``kmeans``."""

import numbers
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...checks import Floats, Ints, choice, numeric_matrix, whole
from ...errors import BadInput, NotConverged, warn
from ...results import Result
from ...runtime.memory import require_memory
from ..random import Seed, as_generator
from .best import best_fit
from .hartigan_wong import EMPTY_CLUSTER, OUT_OF_ITERATIONS, OUT_OF_QUICK_TRANSFERS
from .starts import distinct_rows, draw_starts

ALGORITHMS = ("Hartigan-Wong", "Lloyd", "Forgy", "MacQueen")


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
        "Forgy" is another name for "Lloyd".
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
    data = numeric_matrix("x", x)
    iter_max, nstart = whole("iter_max", iter_max, 1, 2**31 - 1), whole("nstart", nstart)
    algorithm = choice("algorithm", algorithm, ALGORITHMS).replace("Forgy", "Lloyd")
    generator = as_generator(seed, sample_kind)
    if isinstance(centers, numbers.Number) or np.size(centers) == 1:  # As in R, any one number.
        k = whole(
            "centers", np.asarray(centers).item(), 1, 2**24
        )  # Labels are held in single precision.
        require_memory(16 * nstart * k * (data.shape[1] + 8), "The starts", "Lower `nstart`.")
        starts = data[draw_starts(data, k, nstart, generator)]
    else:
        starts = _given_centres(centers, data)[None]
    k = starts.shape[1]
    if algorithm == "Hartigan-Wong" and k == len(data) > 1:
        raise BadInput(f"Hartigan-Wong needs fewer clusters than the {k} rows; ask for fewer.")

    fit = best_fit(data, starts, iter_max, algorithm, n_jobs)
    size = np.bincount(fit.labels, minlength=k)
    advice = "no row is nearest to it. Start from other centres."
    if EMPTY_CLUSTER in fit.faults:
        raise BadInput(f"A starting centre gives an empty cluster: {advice}")
    if not size.all():
        warn(f"Cluster {size.argmin() + 1} is empty: {advice}")
    warn_unfinished(fit.faults, iter_max)
    centred = (data - np.einsum("ij->j", data) / len(data)).ravel()
    totss = float(np.einsum("i,i->", centred, centred))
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
        size=size,
        iter=fit.iterations,
        ifault=fit.fault,
    )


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
