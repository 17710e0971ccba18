"""``clusterboot``: how well each cluster survives resampling (Hennig 2007)."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...analysis.declaration import Analysis, Picture, RCall, declare
from ...errors import BadInput
from ...resampling.jaccard import DISSOLVED, RECOVERED, summarise
from ...resampling.progress import wants_progress
from ...resampling.verdicts import LINES
from ...runtime.checks import as_list, choice, flag, number, numeric_matrix, whole
from ..base.arguments import draw_nothing
from ..base.dist import DISTANCES, Dist
from ..base.kinds import POINTS
from ..base.random import Seed, as_generator
from ..hypergraphs.kind import HYPERGRAPH
from . import clusterboot_audit
from .clusterboot_runs import Original, StabilityRuns
from .declarations import about_method, method_command
from .lookup import find_method, read_as
from .method import Clusterer, Method, row_count
from .result import Clusterboot
from .schemes import BOOTMETHODS, MOVES_POINTS, Sampler, Scheme
from .slips import dissolution_from, one_warning


def clusterboot(
    data: object,
    B: int = 100,
    distances: bool | None = None,
    bootmethod: Scheme | Sequence[Scheme] = "boot",
    bscompare: bool = True,
    multipleboot: bool = False,
    jittertuning: float = 0.05,
    noisetuning: Sequence[float] = (0.05, 4),
    subtuning: float | None = None,
    clustermethod: Clusterer | None = None,
    noisemethod: bool = False,
    count: bool | None = None,
    showplots: bool = False,
    dissolution: float = DISSOLVED,
    recover: float = RECOVERED,
    seed: Seed = None,
    datatomatrix: bool = True,
    *,
    sample_kind: str | None = None,
    keep_runs: bool = True,
    n_jobs: int | None = None,
    progress: bool | None = None,
    **options: object,
) -> Clusterboot:
    """Cluster the data, then score each cluster by how well resampling finds it again.

    In each run, a cluster scores its best Jaccard index against the run's clusters. A mean of
    0.75 or more is stable, 0.5 or less is dissolved, and between is doubtful. The same seed gives
    the result of R's ``fpc::clusterboot``, and leaves the random stream where R leaves it.

    Parameters
    ----------
    data : DataFrame, array-like, Dist or Hypergraph
    B : int
        The number of runs of each scheme.
    distances : bool, optional
        Whether `data` holds distances. By default, whether it is a `Dist`.
    bootmethod : str or sequence of str
        The schemes: "boot", "subset", "noise", "jitter" and "bojit". The last three move the
        points, so they need coordinates.
    bscompare : bool
        With `multipleboot`, whether a row that was drawn twice also counts twice in the index.
    multipleboot : bool
        Whether "boot" keeps repeated rows.
    jittertuning : float
        The quantile of the gaps between neighbours that is the jitter's standard deviation.
    noisetuning : pair of float
        The chance that noise replaces a row, and the noise's reach in standard deviations.
    subtuning : int, optional
        The size of a subset; half the rows by default.
    clustermethod : callable or estimator
        One of our functions whose name ends in CBI, such as `kmeansCBI`; a scikit-learn
        clusterer or pipeline; or a function from data to labels, with -1 for noise.
    noisemethod : bool
        Compare the noise class only with noise, and clusters only with clusters.
    count : bool, optional
        R's name for `progress`.
    showplots : bool
        Nothing is drawn; True gives a warning. See `plot_jaccard`.
    dissolution, recover : float
        A run dissolves a cluster at or below the first index, and recovers it above the second.
    seed : int, RRandom or None
    datatomatrix : bool
        False passes rows of `data` to your own method as they are: texts or mixed columns, say.
    sample_kind : {"Rejection", "Rounding"}, optional
    keep_runs : bool
        Keep each run's rows and partition, which take 6 bytes for each row and run.
    n_jobs : int, optional
        Threads, or processes for a slow scikit-learn clusterer; all cores by default. The result
        is the same for any number.
    progress : bool, optional
        Show a progress bar. By default it appears on long work in a terminal or notebook.
    **options
        The arguments of `clustermethod`, such as ``k=3``. As in R, `diss` is not one of them:
        it is short for `dissolution`, and gives a warning.

    Returns
    -------
    Clusterboot

    Examples
    --------
    >>> from hypernets_py import hclustCBI
    >>> points = [[0, 0], [1, 2], [2, 1], [6, 5], [7, 7], [8, 5], [13, 1], [20, 2]]
    >>> fit = clusterboot(points, B=5, clustermethod=hclustCBI, method="average", k=2, seed=7)
    >>> fit.bootmean.round(3).tolist()
    [0.9, 0.933]
    """
    draw_nothing("showplots", flag("showplots", showplots), "Pass the result to `plot_jaccard`.")
    B, progress = whole("B", B), wants_progress(progress, count)
    schemes = [choice("bootmethod", scheme, BOOTMETHODS) for scheme in as_list(bootmethod)]
    if not schemes or len(set(schemes)) < len(schemes):
        raise BadInput("`bootmethod` must name one or more schemes, each once.")
    recover = number("recover", recover, 0, 1)
    noisemethod, multipleboot = flag("noisemethod", noisemethod), flag("multipleboot", multipleboot)
    keep_runs, generator = flag("keep_runs", keep_runs), as_generator(seed, sample_kind)
    with one_warning():
        if "diss" in options and dissolution is DISSOLVED:  # The default itself: none was given.
            dissolution = dissolution_from(options.pop("diss"))
        elif isinstance(dissolution, bool | np.bool_):  # As R records such a call.
            dissolution = dissolution_from(dissolution)
        data, distances = read_as(data, distances, "clusterboot")
        datatomatrix = flag("datatomatrix", datatomatrix)
        method = find_method(
            clustermethod, data, options, datatomatrix=datatomatrix, on_table=not distances
        )
        prepared = method.prepare(data, distances)
    dissolution = number("dissolution", dissolution, 0, 1)
    if (n := row_count(prepared)) < 2:
        raise BadInput("`data` needs at least 2 rows to be resampled.")
    _check_schemes(schemes, multipleboot, method, prepared)
    sampler = Sampler(
        n,
        prepared,
        multipleboot=multipleboot,
        bscompare=flag("bscompare", bscompare),
        subtuning=n // 2 if subtuning is None else _subset_size(subtuning, n),
        jittertuning=number("jittertuning", jittertuning, 0, 1),
        noisetuning=_noise_settings(noisetuning),
    )

    with method.before_runs(data, prepared, generator, B * len(schemes), n_jobs) as (full, jobs):
        if noisemethod and full.nccl == 0:
            raise BadInput("The method found only noise in `data`; loosen its settings.")
        nccl = full.nccl if noisemethod else full.nc
        original = Original(
            method, prepared, full.partition - 1, full.nc, noisemethod, nccl, full.overlapping
        )
        runs = StabilityRuns(
            original, sampler, schemes, B=B, keep_runs=keep_runs, generator=generator
        )
        runs.run(jobs, progress)

    scores: dict[str, Any] = {}
    for scheme, jaccard in runs.jaccard.items():
        summary = summarise(jaccard, dissolution, recover)
        scores[f"{scheme}result"], scores[f"{scheme}mean"] = jaccard, summary.mean
        scores[f"{scheme}brd"] = summary.n_dissolved
        scores[f"{scheme}recover"] = summary.n_recovered
    return Clusterboot(
        result=full,
        partition=full.partition,
        nc=full.nc,
        nccl=nccl,
        clustermethod=full.clustermethod,
        B=B,
        noisemethod=noisemethod,
        bootmethod=schemes,
        multipleboot=multipleboot,
        dissolution=dissolution,
        recover=recover,
        absent=runs.absent,
        runs=runs.runs,
        **scores,
    )


def _check_schemes(schemes: list[str], multipleboot: bool, method: Method, data: Any) -> None:
    if multipleboot and not method.takes_repeats:
        raise BadInput("A hypergraph cannot hold a node twice; leave `multipleboot` False.")
    if moving := [scheme for scheme in schemes if scheme in MOVES_POINTS]:
        if not (isinstance(data, np.ndarray) and data.ndim == 2 and data.dtype.kind == "f"):
            have = "distances" if isinstance(data, Dist) else "these data"
            raise BadInput(
                f"`bootmethod` {moving[0]!r} moves points, so it needs a numeric table. "
                f"For {have}, use 'boot' or 'subset'."
            )
        numeric_matrix("data", data)  # Names any missing cell.


def _subset_size(subtuning: float, n: int) -> int:
    size = math.floor(number("subtuning", subtuning))  # R scripts often pass 0.8 * nrow(x).
    if not 1 <= size <= n:
        raise BadInput(f"`subtuning` is a number of rows, from 1 to {n}, not {subtuning!r}.")
    return size


def _noise_settings(noisetuning: Sequence[float]) -> tuple[float, float]:
    if len(values := as_list(noisetuning)) != 2:
        raise BadInput("`noisetuning` must be two numbers, a rate and a reach, such as (0.05, 4).")
    return number("noisetuning[0]", values[0], 0, 1), number("noisetuning[1]", values[1], 0)


declare(
    Analysis(
        clusterboot,
        (POINTS, DISTANCES, HYPERGRAPH),
        RCall(clusterboot_audit.arguments_in_r, clusterboot_audit.nearest_in_r),
        clusterboot_audit.COLUMNS,
        clusterboot_audit.tables,
        clusterboot_audit.outcome,
        stages=clusterboot_audit.stages,
        differences=clusterboot_audit.differences,
        cautions=lambda call: about_method(lambda method, fit: method.cautions(fit), call),
        pictures=lambda call: [
            Picture("Each cluster's Jaccard index in each run.", "plot_jaccard", (call.result,))
        ],
        command=method_command(
            LINES,
            (
                "measures.csv --clustermethod kmeans --k 3 --B 100 --seed 1",
                "measures.csv --clustermethod hclust --method single --k 3 --bootmethod boot,noise",
                "measures.xlsx --clustermethod dbscan --eps 0.5 --MinPts 5 --noisemethod",
                "distances.csv --distances --clustermethod pam --k 4 --what partition",
            ),
            what=("clusters", "runs", "partition"),
            tests_chance=True,
        ),
    )
)
