"""Choose the number of clusters by resampling: ``nselectboot`` and ``prediction_strength``."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...analysis.calls import Call
from ...analysis.declaration import Analysis, declare
from ...analysis.outcome import choice_outcome
from ...analysis.results import Result
from ...analysis.tables import Columns, Tables
from ...errors import BadInput
from ...resampling.progress import wants_progress
from ...runtime.checks import Floats, flag, number, whole
from ...runtime.sums import r_mean
from ..base.dist import DISTANCES, Dist
from ..base.kinds import POINTS
from ..base.random import Seed, as_generator
from .choose_k_runs import BootstrapPairs, Candidates, Halves
from .classify import Classifier, Rule
from .declarations import QUIET, method_command
from .kmeans import kmeansCBI
from .lookup import find_method, read_as
from .method import Clusterer, Data, cluster_counts, row_count
from .result import r_vector
from .slips import one_warning


@dataclass(frozen=True, repr=False, eq=False)
class NSelectBoot(Result):
    """The instability of each number of clusters. Position k - 1 is about k clusters.

    Attributes
    ----------
    kopt : int
        The first k with the least mean instability.
    stabk : ndarray
        The mean instability, or 1 minus it with `largeisgood`. NaN for a k that was not tried.
    stab : ndarray of shape (B, max(krange))
        The instability in each run. 0 for a k that was not tried.
    """

    kopt: int
    stabk: Floats
    stab: Floats


@dataclass(frozen=True, repr=False, eq=False)
class PredictionStrength(Result):
    """The prediction strength of each number of clusters. Position k - 1 is about k clusters.

    Attributes
    ----------
    predcorr : list of ndarray or None
        The strength in each run. None for a k that was not tried.
    mean_pred : ndarray
        The mean strength: 1 for one cluster, and NaN for a k that was not tried.
    optimalk : int
        The largest k whose mean is above `cutoff`.
    """

    predcorr: list[Floats | None]
    mean_pred: Floats
    optimalk: int
    cutoff: float
    method: str
    Gmax: int
    M: int

    def __repr__(self) -> str:
        lines = [
            "Prediction strength",
            f"Clustering method:  {self.method}",
            f"Maximum number of clusters:  {self.Gmax}",
            f"Resampled data sets:  {self.M}",
            "Mean pred.str. for numbers of clusters:",
            *r_vector(self.mean_pred),
            f"Cutoff value:  {self.cutoff:g}",
            f"Largest number of clusters better than cutoff:  {self.optimalk}",
        ]
        return "\n".join(lines)


def nselectboot(
    data: Data,
    B: int = 50,
    distances: bool | None = None,
    clustermethod: Clusterer | None = None,
    classification: Rule = "averagedist",
    centroidname: str | None = None,
    krange: int | Sequence[int] = range(2, 11),
    count: bool | None = None,
    nnk: int = 1,
    largeisgood: bool = False,
    *,
    seed: Seed = None,
    sample_kind: str | None = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
    **options: object,
) -> NSelectBoot:
    """Choose the k at which two bootstrap samples disagree least (Fang and Wang 2012).

    Parameters
    ----------
    data : DataFrame, array-like or Dist
    B : int
        The number of pairs of samples for each k.
    clustermethod : callable or estimator
        As for `clusterboot`. It must take a number of clusters: a function's `k`, or an
        estimator's `n_clusters` or `n_components`.
    classification : {"averagedist", "centroid", "fn", "knn", "lda", "qda"}
        A row outside a sample joins the cluster with the least mean distance, the nearest
        centroid, the least largest distance, the most of its nearest neighbours, or the highest
        posterior of a linear or quadratic discriminant. "centroid" suits k-means and PAM, and
        "knn" single linkage. "averagedist" and "fn" need 12 n² bytes.
    centroidname : str, optional
        Where the result of your own method keeps its centroids. By default they are the means.
    krange : int or sequence of int
        The numbers of clusters to try.
    nnk : int
        The number of neighbours for "knn".
    largeisgood : bool
        Report 1 minus the mean instability.
    distances, count, seed, sample_kind, n_jobs, progress, **options
        As for `clusterboot`.

    Returns
    -------
    NSelectBoot

    Examples
    --------
    >>> values = [group * 50 + offset for group in range(3) for offset in range(10)]
    >>> nselectboot(values, B=10, clustermethod=kmeansCBI, runs=5, krange=[2, 3, 4], seed=1).kopt
    3
    """
    B, ks = whole("B", B), cluster_counts("krange", krange)
    largeisgood = flag("largeisgood", largeisgood)
    candidates = _candidates(
        data,
        ks,
        clustermethod,
        options,
        function="nselectboot",
        distances=distances,
        rule=classification,
        nnk=nnk,
        centroidname=centroidname,
    )
    runs = BootstrapPairs(candidates, ks, B, as_generator(seed, sample_kind))
    stab = runs.fill(n_jobs, wants_progress(progress, count))
    means = _column_means(stab, ks)
    return NSelectBoot(int(np.nanargmin(means)) + 1, 1 - means if largeisgood else means, stab)


def prediction_strength(
    xdata: Data,
    Gmin: int = 2,
    Gmax: int = 10,
    M: int = 50,
    clustermethod: Clusterer = kmeansCBI,
    classification: Rule = "centroid",
    centroidname: str | None = None,
    cutoff: float = 0.8,
    nnk: int = 1,
    distances: bool | None = None,
    count: bool | None = None,
    *,
    seed: Seed = None,
    sample_kind: str | None = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
    **options: object,
) -> PredictionStrength:
    """Choose the largest k at which half of the rows predict the clusters of the other half.

    This is the prediction strength of Tibshirani and Walther (2005): the share of pairs that
    the other half's clusters keep together, in the cluster where that share is least.

    Parameters
    ----------
    xdata : DataFrame, array-like or Dist
    Gmin, Gmax : int
        The least and the largest number of clusters to try.
    M : int
        The number of splits into halves for each k.
    clustermethod, classification, centroidname, nnk
        As for `nselectboot`.
    cutoff : float
        The mean strength that a k must exceed.
    distances : bool, optional
        Whether `xdata` holds distances. As in R, a `Dist` is not enough to say so: without True,
        the rows of its matrix are read as coordinates, with a warning.
    count, seed, sample_kind, n_jobs, progress, **options
        As for `clusterboot`.

    Returns
    -------
    PredictionStrength

    Examples
    --------
    >>> values = [group * 50 + offset for group in range(3) for offset in range(10)]
    >>> prediction_strength(values, 2, 5, M=10, runs=5, seed=1).optimalk
    3
    """
    if distances is None and not hasattr(clustermethod, "get_params"):
        distances = False  # R makes a matrix of the data before it looks at their class.
    Gmin, M, cutoff = whole("Gmin", Gmin), whole("M", M), number("cutoff", cutoff, 0, 1, "[)")
    Gmax = whole("Gmax", Gmax, Gmin)
    ks = cluster_counts("Gmax", range(Gmin, Gmax + 1))
    candidates = _candidates(
        xdata,
        ks,
        clustermethod,
        options,
        function="prediction_strength",
        distances=distances,
        rule=classification,
        nnk=nnk,
        centroidname=centroidname,
        n_parts=2,
    )
    runs = Halves(candidates, ks, M, as_generator(seed, sample_kind))
    scores = runs.fill(n_jobs, wants_progress(progress, count))
    means = _column_means(scores, ks)
    means[0] = 1.0
    return PredictionStrength(
        predcorr=[scores[:, k - 1].copy() if k in ks else None for k in range(1, Gmax + 1)],
        mean_pred=means,
        optimalk=int(np.flatnonzero(means > cutoff)[-1]) + 1,
        cutoff=cutoff,
        method=candidates.methods[Gmax].name,
        Gmax=Gmax,
        M=M,
    )


def _candidates(
    data: Data,
    ks: Sequence[int],
    clustermethod: Clusterer | None,
    options: dict[str, Any],
    *,
    function: str,
    distances: bool | None,
    rule: Rule,
    nnk: int,
    centroidname: str | None,
    n_parts: int = 1,
) -> Candidates:
    """A method for each k, and the prepared data, of which each fit sees one of `n_parts`."""
    if "k" in options:
        raise BadInput("`k` is what is being chosen; give the range to try instead.")
    largest = max(ks)
    with one_warning():
        data, distances = read_as(data, distances, function)
        method_for = functools.partial(
            find_method,
            clustermethod,
            data,
            options,
            centroidname=centroidname,
            on_table=not distances,
        )
        method = method_for(largest)
        prepared = method.prepare(data, distances)
    if not isinstance(prepared, np.ndarray | Dist):
        raise BadInput("Choosing k needs a numeric table or distances; use `clusterboot` instead.")
    if largest > (n := row_count(prepared) // n_parts):
        raise BadInput(f"Each fit sees {n} rows, too few for {largest} clusters; try fewer.")
    methods = {k: method if k == largest else method_for(k) for k in ks}
    return Candidates(methods, prepared, Classifier(rule, method, prepared, nnk))


def _column_means(scores: Floats, ks: Sequence[int]) -> Floats:
    means = np.full(scores.shape[1], np.nan)
    for k in ks:
        means[k - 1] = r_mean(scores[:, k - 1])
    return means


def _by_k(name: str, curve: Floats, best: int) -> Tables:
    ks = pd.RangeIndex(1, len(curve) + 1, name="k")
    return {"scores by k": pd.DataFrame({name: curve, "best": ks == best}, ks).dropna()}


def _differences(call: Call) -> Iterator[str]:
    settings = call.settings
    on_distances = settings["distances"] or (
        call.function is nselectboot and isinstance(call.data, Dist)
    )
    if settings["classification"] == "centroid" and not on_distances:
        yield "Where centroids are means, fpc misplaces that of a cluster of one row."
    if on_distances and settings["classification"] == "knn" and settings["nnk"] > 1:
        yield "On distances, fpc takes as many neighbours as there are clusters, not `nnk`."


def _n_rows(call: Call) -> int:
    return call.data.Size if isinstance(call.data, Dist) else len(call.data)


declare(
    Analysis(
        nselectboot,
        (POINTS, DISTANCES),
        QUIET,
        tables=lambda call: _by_k("stabk", call.result.stabk, call.result.kopt),
        outcome=lambda call: choice_outcome(
            _n_rows(call), "stabk", call.result.stabk, call.result.kopt, "the least unstable k"
        ),
        differences=_differences,
        command=method_command(
            examples=("measures.csv --clustermethod kmeans --classification centroid --seed 1",)
        ),
    )
)
declare(
    Analysis(
        prediction_strength,
        (POINTS, DISTANCES),
        QUIET,
        Columns(incidental="cutoff|method|Gmax|M"),
        tables=lambda call: _by_k("mean_pred", call.result.mean_pred, call.result.optimalk),
        outcome=lambda call: choice_outcome(
            _n_rows(call),
            "mean_pred",
            call.result.mean_pred,
            call.result.optimalk,
            "the largest k above the cutoff",
        ),
        differences=_differences,
        command=method_command(examples=("measures.csv --Gmax 6 --seed 1",)),
    )
)
