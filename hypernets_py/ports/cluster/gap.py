"""``clusGap`` of R's cluster package: the gap statistic (Tibshirani, Walther and Hastie 2001)."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...analysis.calls import Call
from ...analysis.declaration import Analysis, Command, Picture, RCall, declare
from ...analysis.outcome import Outcome, choice_outcome
from ...analysis.results import Result
from ...analysis.tables import Columns, numbered
from ...errors import BadInput
from ...runtime.blas import single_threaded_blas
from ...runtime.checks import Floats, choice, number, numeric_matrix, whole
from ..base.arguments import full_name
from ..base.dist import Dist
from ..base.kinds import POINTS
from ..base.kmeans import kmeans
from ..base.random import Seed, as_generator
from ..base.scale import column_means
from .clara import clara
from .gap_clusterers import clusterer_for
from .gap_runs import Box, GapRuns
from .max_se import maxSE
from .pam import pam

_BY_NAME: dict[str, Callable[..., Any]] = {"kmeans": kmeans, "pam": pam, "clara": clara}


@dataclass(frozen=True, repr=False, eq=False)
class ClusGap(Result):
    """The gap statistic for each k, with R's fields. `maxSE` chooses k from it.

    Attributes
    ----------
    Tab : pandas.DataFrame
        Indexed by k, from 1. ``logW`` is the log of the data's spread within clusters, ``E_logW``
        its mean over the reference tables, ``gap`` the difference and ``SE_sim`` its standard
        error.
    spaceH0 : str
    n, B : int
        The numbers of rows and of reference tables.
    FUNcluster : callable
    """

    Tab: pd.DataFrame
    spaceH0: str
    n: int
    B: int
    FUNcluster: object = field(repr=False)

    def __repr__(self) -> str:
        return (
            f"Gap statistic of {self.n:,} rows, against {self.B:,} uniform tables "
            f"({self.spaceH0})\nNumber of clusters, by firstSEmax: {maxSE(self)}\n{self.Tab}"
        )


def clusGap(
    x: ArrayLike | pd.DataFrame,
    FUNcluster: Any,
    K_max: int,
    B: int = 100,
    d_power: float = 1,
    spaceH0: Literal["scaledPCA", "original"] = "scaledPCA",
    verbose: bool | None = None,
    *,
    seed: Seed = None,
    sample_kind: str | None = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
    **options: Any,
) -> ClusGap:
    """Compare each k's fit with that on uniform data, as R's ``cluster::clusGap`` does.

    Parameters
    ----------
    x : DataFrame or array-like of shape (n_rows, n_columns)
    FUNcluster : callable or scikit-learn clusterer
        `kmeans`, `pam`, `clara`, or a function of x and k that returns labels or a fit. If it
        has an argument `seed` without a default, it is given the shared stream.
    K_max : int
        The largest number of clusters, at least 2.
    B : int
        The number of reference tables.
    d_power : float
        The power of the Euclidean distances within clusters. The paper has 2.
    spaceH0 : {"scaledPCA", "original"}
        Whether the box of the reference tables lies along the principal axes or the columns.
    verbose : bool, optional
        R's name for `progress`.
    seed : int, RRandom or None
    sample_kind : {"Rejection", "Rounding"}, optional
    n_jobs : int, optional
        Threads; all cores by default. The result is the same for any number.
    progress : bool, optional
        Whether to show a progress bar.
    **options
        For `FUNcluster`, such as ``nstart=25``.

    Returns
    -------
    ClusGap

    Examples
    --------
    >>> gap = clusGap(np.r_[0:10, 50:60, 100:110], kmeans, 5, B=20, nstart=5, seed=1)
    >>> maxSE(gap)
    3
    """
    if isinstance(x, Dist):
        raise BadInput(
            "The gap statistic draws tables like `x`, so it needs coordinates, not distances. "
            "Get some from `cmdscale`, or choose k by `silhouette`."
        )
    points, B = numeric_matrix("x", x), whole("B", B, 2)
    if (K_max := whole("K_max", K_max, 2)) >= len(points):
        raise BadInput(f"`K_max` is {K_max}, but must be below the {len(points)} rows; lower it.")
    if (points == points[0]).all():
        raise BadInput("All rows of `x` are equal, so there is nothing to cluster.")
    space, ks = full_name("spaceH0", spaceH0, ("scaledPCA", "original")), range(2, K_max + 1)
    runs = GapRuns(
        points,
        _box(points, space),
        clusterer_for(FUNcluster, options, ks, x),
        ks,
        n_references=B,
        power=number("d_power", d_power, 0, ends="()"),
        generator=as_generator(seed, sample_kind),
    )
    runs.run(n_jobs, bool(verbose) if progress is None and verbose is not None else progress)
    with np.errstate(divide="ignore"):  # k clusters fit k distinct rows exactly.
        logs = np.log(runs.spreads)
    own, expected = logs[0], logs[1:].mean(axis=0)
    errors = math.sqrt(1 + 1 / B) * logs[1:].std(axis=0, ddof=1)
    table = numbered("k", logW=own, E_logW=expected, gap=expected - own, SE_sim=errors)
    return ClusGap(table, space, len(points), B, FUNcluster)


def _box(points: Floats, space: str) -> Box:
    centre, axes = column_means(points), None
    centred = points - centre
    if space == "scaledPCA":
        with single_threaded_blas():
            axes = np.linalg.svd(centred, full_matrices=False)[2]
            centred = centred @ axes.T
    return Box(centre, axes, centred.min(axis=0), centred.max(axis=0))


def _outcome(call: Call) -> Outcome:
    gap = call.result
    return choice_outcome(gap.n, "gap", gap.Tab["gap"], maxSE(gap), "firstSEmax")


def _cautions(call: Call) -> list[str]:
    if call.settings["FUNcluster"] is not clara or "original".startswith(call.settings["spaceH0"]):
        return []
    return ["Where two rows tie as clara's medoid, the last bits of a reference table decide."]


def _with_function(call: Call) -> Call:
    name = choice("FUNcluster", call.arguments["FUNcluster"], _BY_NAME)
    return call.changed(FUNcluster=_BY_NAME[name])


declare(
    Analysis(
        clusGap,
        POINTS,
        r=RCall(arguments=lambda call: {"verbose": None}),
        columns=Columns(incidental="spaceH0|n|B"),
        outcome=_outcome,
        cautions=_cautions,
        pictures=lambda call: [Picture("The gap for each k.", "plot_gap", (call.result,))],
        command=Command(
            about=f"--FUNcluster is one of {', '.join(_BY_NAME)}.",
            examples=("points.csv --FUNcluster kmeans --K-max 8 --nstart 25 --seed 1",),
            passes_to=lambda: list(_BY_NAME.values()),
            prepare=_with_function,
        ),
    )
)
