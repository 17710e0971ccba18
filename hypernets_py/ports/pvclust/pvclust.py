"""``pvclust`` and ``pvpick``."""

import math
from collections.abc import Callable, Iterable
from typing import Any, Literal

import numpy as np
import pandas as pd

from ...analysis.declaration import Analysis, Command, DataKind, Picture, RCall, declare
from ...errors import BadInput, warn
from ...resampling.user_randomness import Watched
from ...runtime.checks import Floats, as_list, flag, number, whole
from ..base.arguments import full_name
from ..base.columns import (
    COLUMNS,
    column_table,
    names_or_numbers,
    require_finite,
    say_which_way,
    without_unseeded_source,
)
from ..base.cor import PAIRWISE, USES, require_usable
from ..base.dist import Dist, row_labels
from ..base.hclust import hclust, linkage_method
from ..base.kinds import USUAL_LINKAGES
from ..base.random import RRandom, Seed, as_generator, check_seed
from . import audit
from .distances import CORRELATIONS, Table, distance_method
from .msfit import EDGE_COLUMNS, FEWEST_SCALES, msfit
from .result import Pvclust, Pvpick, passing_edges
from .runs import Bootstrap, require_room

# R's seq(0.5, 1.4, by = 0.1), whose rounding decides some sample sizes.
_SCALES = tuple(min(0.5 + step * 0.1, 1.4) for step in range(10))
_MOST_UNWEIGHTED = 10


def pvclust(
    data: Any,
    method_hclust: str = "average",
    method_dist: str | Callable[..., object] = "correlation",
    use_cor: str = PAIRWISE,
    nboot: int = 1000,
    parallel: bool | int = False,
    r: float | Iterable[float] = _SCALES,
    store: bool = False,
    weight: bool = False,
    iseed: int | None = None,
    quiet: bool = False,
    *,
    seed: Seed = None,
    sample_kind: str | None = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Pvclust:
    """Grow a tree of a table's columns, and give each cluster a p-value, as R's pvclust does.

    The rows are resampled at several sample sizes. How the share of runs that have a cluster
    changes with the size gives its approximately unbiased p-value, ``au`` (Shimodaira 2002).

    Parameters
    ----------
    data : DataFrame or array-like of shape (n_rows, n_columns)
        The columns are clustered. To cluster the rows, pass ``data.T``.
    method_hclust : str
        The linkage, as for `hclust`.
    method_dist : str or callable
        "correlation" (1 - r), "abscor" (1 - |r|), "uncentered", or a metric of `dist`. A function
        gets the drawn rows, and returns the distances between the columns.
    use_cor : str
        What correlations do about missing cells, as `use` in `cor`.
    nboot : int
        The number of runs at each scale.
    parallel : bool or int
        Changes nothing: the result is always that of R's serial run. See `n_jobs`.
    r : float or sequence of float
        The scales: each sample size as a share of the rows.
    store : bool
        Keep every run's tree. This is much slower, as each then needs R's own arithmetic.
    weight : bool
        Changes nothing. It is refused with a scale above 10, where R then draws differently.
    iseed : int, optional
        R's own name for the seed. As in R, it overrides an earlier one, here `seed`.
    quiet : bool
        Show no progress.
    seed : int, RRandom or None
    sample_kind : {"Rejection", "Rounding"}, optional
    n_jobs : int, optional
        Threads; all cores by default. The result is the same for any number.
    progress : bool, optional
        Show a bar. By default it appears on long work in a terminal or notebook.

    Returns
    -------
    Pvclust

    Examples
    --------
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> table = rng.normal(size=(60, 2)).repeat(2, axis=1) + rng.normal(size=(60, 4)) / 2
    >>> pvpick(pvclust(table, nboot=100, iseed=1)).clusters
    [[1, 2], [3, 4]]
    """
    values, labels = column_table("data", data)
    n_rows, n_columns = values.shape
    if n_rows < 2 or n_columns < 2:
        raise BadInput(
            f"`data` is {n_rows:,} by {n_columns:,}. pvclust needs at least 2 columns to cluster "
            "and 2 rows to resample."
        )
    linkage, method = linkage_method(method_hclust), distance_method(method_dist)
    use, nboot = full_name("use_cor", use_cor, USES), whole("nboot", nboot, 1, 2**31 - 1)
    sizes, store = _sample_sizes(n_rows, r, flag("weight", weight)), flag("store", store)
    if flag("quiet", quiet) and progress is None:
        progress = False
    if parallel:
        warn(
            "`parallel` is ignored. These are the numbers of R's serial run, not of a parallel one."
        )
    generator = as_generator(seed, sample_kind)
    if iseed is not None:
        generator.state[:] = RRandom(check_seed(iseed, "iseed")).state

    frame = None if labels is None else pd.DataFrame(values, row_labels(data), labels)
    table = Table(values, method, use, frame if isinstance(method, Watched) else None)
    if is_correlation := method in CORRELATIONS:
        require_usable(values, use, "use_cor")
    require_room(n_columns, max(sizes))
    distances, names = (
        table.distances(np.arange(n_rows), n_jobs),
        names_or_numbers(labels, n_columns),
    )
    require_finite(distances, values, names, use if is_correlation else None, "use_cor")
    whole_table = Dist(distances, n_columns, labels, method if isinstance(method, str) else None)
    tree = hclust(whole_table, linkage, n_jobs=n_jobs)
    runs = Bootstrap(table, tree, sizes, nboot=nboot, store=store, generator=generator)
    runs.run(n_jobs, progress)
    return _result(runs, np.array(sizes) / n_rows)


def _sample_sizes(n_rows: int, r: float | Iterable[float], weight: bool) -> list[int]:
    if not (scales := [number("r", scale, 0, 1e6, "(]") for scale in as_list(r)]):
        raise BadInput("`r` is empty; give at least one scale.")
    if weight and max(scales) > _MOST_UNWEIGHTED:
        raise BadInput("`weight` is not ported for scales above 10. Leave it out, or lower `r`.")
    sizes = list(dict.fromkeys(math.floor(n_rows * scale) for scale in scales))
    if 0 in sizes:
        raise BadInput(f"A scale of {min(scales):g} draws none of the {n_rows:,} rows; raise `r`.")
    if len(sizes) == 1:
        if scales != [1]:
            warn("`r` gives one sample size, so 1 is used in its place, and only bp is computed.")
        return [n_rows]
    if len(sizes) < FEWEST_SCALES:
        warn("`r` gives two sample sizes, too few for a curve. As in R, every p-value is 0 or 1.")
    return sizes


def _result(runs: Bootstrap, scales: Floats) -> Pvclust:
    nboot = runs.nboot
    for scale, n_skipped in zip(scales, runs.n_skipped, strict=True):
        if n_skipped:
            warn(
                f"At r = {scale:.3g}, {n_skipped:,} of {nboot:,} runs were skipped for a missing "
                "distance, as from a column that is constant in the rows drawn. As in R, they "
                "count against every cluster."
            )
    fits = [msfit(counts / nboot, scales, nboot) for counts in runs.counts]
    edges, columns = pd.RangeIndex(1, len(fits) + 1), [f"r{i + 1}" for i in range(len(scales))]
    return Pvclust(
        hclust=runs.shared.tree,
        edges=pd.DataFrame([fit.row() for fit in fits], edges, EDGE_COLUMNS),
        count=pd.DataFrame(runs.counts, edges, columns),
        msfit=fits,
        nboot=np.full(len(scales), nboot),
        r=scales,
        store=runs.trees if runs.shared.store else None,
    )


def pvpick(
    x: Pvclust,
    alpha: float = 0.95,
    pv: Literal["au", "si", "bp"] = "au",
    type: Literal["geq", "leq", "gt", "lt"] = "geq",
    max_only: bool = True,
) -> Pvpick:
    """List the clusters of a pvclust tree whose p-values pass a threshold.

    Parameters
    ----------
    x : Pvclust
    alpha : float
        The threshold.
    pv : {"au", "si", "bp"}
        The p-value: approximately unbiased, selective, or the plain bootstrap's.
    type : {"geq", "leq", "gt", "lt"}
        Whether it must be at least, at most, above or below `alpha`.
    max_only : bool
        Leave out a cluster that lies inside another that passes.

    Returns
    -------
    Pvpick
        The root, which holds every column, is never picked.
    """
    edges = passing_edges(x, alpha, pv, type, max_only)
    members, names = x.members, x.names
    return Pvpick([names[members[edge]].tolist() for edge in edges], edges + 1)


declare(
    Analysis(
        pvclust,
        COLUMNS,
        # R's parallel run would draw other numbers.
        r=RCall(arguments=lambda call: {"parallel": None, "quiet": True}),
        columns=audit.RESULT_COLUMNS,
        tables=audit.tables,
        outcome=audit.outcome,
        stages=audit.stages,
        differences=audit.differences,
        seed_argument=lambda call: "seed" if call.settings["iseed"] is None else "iseed",
        choices={"method_hclust": USUAL_LINKAGES},
        pictures=lambda call: [Picture(audit.CAPTION, "plot_pvclust", (call.result,))],
        command=Command(
            about="It clusters the COLUMNS of the table and resamples its rows, as R does. Each "
            "edge is a cluster of the tree; an au of 0.95 or more is the usual threshold.",
            examples=("expression.csv --iseed 1", "expression.csv --iseed 1 --out tree.html"),
            what=("edges", "count", "tree"),
            prepare=say_which_way,
        ),
    )
)
declare(
    Analysis(
        pvpick,
        DataKind("fit", pvclust, Pvclust, nearest=without_unseeded_source),
        tables=audit.picked_tables,
        differences=audit.pick_differences,
        command=Command(prepare=say_which_way, prints=True),
    )
)
