"""``kmeansruns``: the search behind ``kmeansCBI``, with R's own names and defaults."""

from collections.abc import Sequence

from ...analysis.calls import Call
from ...analysis.declaration import Analysis, declare
from ...analysis.outcome import Outcome
from ...runtime.checks import flag
from ..base.arguments import draw_nothing, refuse_unported
from ..base.kinds import POINTS
from ..base.random import Seed
from .declarations import METHOD_COLUMNS, criterion_outcome
from .kmeans import Algorithm, Criterion, KMeansRuns, kmeansCBI
from .method import Data, cluster_counts, print_criteria


def kmeansruns(
    data: Data,
    krange: int | Sequence[int] = range(2, 11),
    criterion: Criterion = "ch",
    iter_max: int = 100,
    runs: int = 100,
    scaledata: bool = False,
    alpha: float = 0.001,
    critout: bool = False,
    plot: bool = False,
    *,
    nstart: int = 1,
    algorithm: Algorithm = "Hartigan-Wong",
    seed: Seed = None,
    sample_kind: str | None = None,
    n_jobs: int | None = None,
    **unported: object,
) -> KMeansRuns:
    """Run k-means many times for each k, and keep the best fit of the best k.

    Parameters
    ----------
    data : DataFrame or array-like of shape (n_rows, n_columns)
    krange : int or sequence of int
        The numbers of clusters to try. With both 1 and 2, a Duda-Hart test may choose 1.
    criterion : {"ch", "asw"}
        The Calinski-Harabasz index, or the mean silhouette width, which needs 12 n² bytes.
    iter_max : int
    runs : int
        The number of calls of `kmeans` for each k.
    scaledata : bool
        Standardise the columns first.
    alpha : float
        The level of the Duda-Hart test.
    critout : bool
        Print each k and its criterion.
    plot : bool
        Nothing is drawn; True gives a warning.
    nstart, algorithm
        Passed to each call of `kmeans`.
    seed : int, RRandom or None
    sample_kind : {"Rejection", "Rounding"}, optional
    n_jobs : int, optional
        Threads; all cores by default. The result is the same for any number.

    Returns
    -------
    KMeansRuns

    Examples
    --------
    >>> fit = kmeansruns([0, 1, 2, 10, 11, 12, 30, 31], krange=[2, 3, 4], runs=5, seed=1)
    >>> fit.bestk, sorted(fit.size.tolist())
    (3, [2, 3, 3])
    """
    refuse_unported("kmeansruns", unported)
    draw_nothing("plot", flag("plot", plot), "Plot the data by the result's `cluster`.")
    scaledata, critout = flag("scaledata", scaledata), flag("critout", critout)
    fit: KMeansRuns = kmeansCBI(
        data,
        cluster_counts("krange", krange),
        scaling=scaledata,
        runs=runs,
        criterion=criterion,
        iter_max=iter_max,
        alpha=alpha,
        nstart=nstart,
        algorithm=algorithm,
        seed=seed,
        sample_kind=sample_kind,
        n_jobs=n_jobs,
    ).result
    if critout:
        print_criteria(fit.crit)
    return fit


def _outcome(call: Call) -> Outcome:
    fit = call.result
    return criterion_outcome(fit.cluster, call.settings["criterion"], fit.crit, fit.bestk)


declare(Analysis(kmeansruns, POINTS, columns=METHOD_COLUMNS, outcome=_outcome))
