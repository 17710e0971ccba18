"""``ConsensusClusterPlus``."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ...analysis.declaration import Analysis, Command, RCall, declare
from ...errors import BadInput, log
from ...runtime.checks import flag, number, numeric_matrix, whole
from ..base.arguments import refuse_unported
from ..base.columns import COLUMNS, column_table, names_or_numbers, say_which_way
from ..base.cor import require_usable
from ..base.dist import DISTANCES, Dist
from ..base.hclust import linkage_method
from ..base.kinds import USUAL_LINKAGES
from ..base.random import RRandom, as_generator
from . import audit
from .algorithms import find_algorithm
from .distances import CORRELATIONS, checked_metric
from .items import Items
from .result import ConsensusClusters, consensus_clusters
from .runs import Design, Repetitions, Subset


def ConsensusClusterPlus(
    d: Any,
    maxK: int = 3,
    reps: int = 10,
    pItem: float = 0.8,
    pFeature: float = 1,
    clusterAlg: str | Callable[..., object] = "hc",
    title: str = "untitled_consensus_cluster",
    innerLinkage: str = "average",
    finalLinkage: str = "average",
    distance: str | Callable[..., object] = "pearson",
    ml: None = None,
    tmyPal: list[str] | None = None,
    seed: float | RRandom | None = None,
    plot: str | None = None,
    writeTable: bool = False,
    weightsItem: Any = None,
    weightsFeature: Any = None,
    verbose: bool = False,
    corUse: str = "everything",
    *,
    sample_kind: str | None = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> ConsensusClusters:
    """Count how often the columns of a table cluster together in subsamples, for each k.

    This is consensus clustering (Monti et al. 2003), draw for draw as in R's package. Data with
    one cluster can give a crisp consensus too, so test the classes with `one_cluster_test`.

    Parameters
    ----------
    d : DataFrame or array-like of shape (n_features, n_items), or Dist
        The columns are clustered. To cluster the rows, pass ``d.T``.
    maxK : int
        Every k from 2 to this is tried.
    reps : int
        The number of subsamples. R's default is too few for a study: use 100 or more.
    pItem, pFeature : float
        The share of the items, and of the features, in each subsample.
    clusterAlg : {"hc", "pam", "km"}, callable or scikit-learn clusterer
        hc, pam or km; km ignores `distance`. A function gets a `Dist` and k, and returns labels.
        A clusterer gets the items as rows, or their distances if its metric is "precomputed".
    innerLinkage, finalLinkage : str
        The linkage of "hc", and that of the tree of the consensus.
    distance : str or callable
        "pearson" or "spearman" (1 - r), or a metric of `dist`. A function gets the items as rows,
        and returns their distances.
    seed : float, RRandom or None
        As in R, a fraction is cut off.
    weightsItem, weightsFeature : array-like, optional
        The chance of each item, and of each feature, to be drawn.
    corUse : str
        What correlations do about missing cells, as `use` in `cor`.
    verbose : bool
        Show progress.
    title, tmyPal, plot, writeTable
        Accepted for translated calls. Nothing is drawn or written.
    ml
        Not ported.
    sample_kind : {"Rejection", "Rounding"}, optional
    n_jobs : int, optional
        Threads; by default all cores, or as many as take 2 GB. The result is the same for any.
    progress : bool, optional
        Show a bar. By default it appears on long work in a terminal or notebook.

    Returns
    -------
    ConsensusClusters
        ``result[k]`` has R's fields, and ``result.table`` the area and PAC of each k.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> table = rng.normal(size=(30, 3)).repeat(4, axis=1) + rng.normal(size=(30, 12)) / 2
    >>> result = ConsensusClusterPlus(table, maxK=4, reps=50, seed=1)
    >>> result[3].consensusClass.tolist()
    [1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3]
    """
    refuse_unported("ConsensusClusterPlus", [] if ml is None else ["ml"])
    note_no_files(plot, writeTable)
    if flag("verbose", verbose) and progress is None:
        progress = True
    inner, final = linkage_method(innerLinkage), linkage_method(finalLinkage)
    maxK, reps = whole("maxK", maxK, 2), whole("reps", reps, 1, 2**31 - 1)
    metric = checked_metric(distance, corUse)

    data, labels = (d, d.labels) if isinstance(d, Dist) else column_table("d", d)
    features = None
    if isinstance(data, Dist):
        data.require_finite("d")
    elif number("pFeature", pFeature, 0, 1, "(]") < 1 or weightsFeature is not None:
        features = _subset(len(data), pFeature, weightsFeature, "Feature")
    if isinstance(data, np.ndarray) and distance in CORRELATIONS and features is None:
        require_usable(data, metric.use, "corUse")
    n = data.Size if isinstance(data, Dist) else data.shape[1]
    design = Design(reps, _subset(n, pItem, weightsItem, "Item"), features)
    is_tree = isinstance(clusterAlg, str) and clusterAlg == "hc"
    if design.items.size < (maxK if is_tree else maxK + 1):
        raise BadInput(
            f"A subsample has {design.items.size:,} of the {n:,} items, too few for {maxK} "
            "clusters. Lower `maxK` or raise `pItem`. Items are columns: if the rows were meant, "
            "transpose the table."
        )

    stream = seed if seed is None or isinstance(seed, RRandom) else int(number("seed", seed))
    generator = as_generator(stream, sample_kind)
    algorithm = find_algorithm(clusterAlg, maxK, inner, generator)
    items = Items(data, names_or_numbers(labels, n), metric, features is not None)
    runs = Repetitions(items, algorithm, design, generator, n_jobs)
    runs.run_all(progress)
    found = runs.labels
    del items, runs  # Their distances make room for those of the consensus.
    return consensus_clusters(found, labels, final, n_jobs)


def note_no_files(plot: str | None, writeTable: bool) -> None:
    """Say that R's files are not written, if they were asked for."""
    if flag("writeTable", writeTable) or plot is not None:
        log.info(
            "`plot` and `writeTable` write no file here. Draw the result with plot_consensus, "
            "plot_consensus_cdf or plot_consensus_tracking, and save its tables with pandas."
        )


def _subset(n: int, share: float, weights: Any, what: str) -> Subset:
    """Check the arguments whose names end in `what`."""
    size = math.floor(n * number(f"p{what}", share, 0, 1, "(]"))
    if size == 0:
        raise BadInput(f"`p{what}` draws none of the {n:,} {what.lower()}s; raise it.")
    if weights is None:
        return Subset(n, size, None)
    values = numeric_matrix(f"weights{what}", weights).ravel()
    if len(values) != n or (values < 0).any() or np.count_nonzero(values) < size:
        raise BadInput(
            f"`weights{what}` must hold a weight for each of the {n:,} {what.lower()}s: none "
            f"negative, and at least {size:,} above zero."
        )
    return Subset(n, size, values)


declare(
    Analysis(
        ConsensusClusterPlus,
        (COLUMNS, DISTANCES),
        r=RCall(arguments=audit.r_arguments, nearest=audit.nearest_in_r),
        columns=audit.RESULT_COLUMNS,
        tables=audit.tables,
        outcome=audit.outcome,
        differences=audit.differences,
        row_arguments=("weightsItem",),
        choices={
            "innerLinkage": USUAL_LINKAGES,
            "distance": ("distance", ("pearson", "euclidean")),
            "clusterAlg": ("algorithm", ("hc", "pam", "km")),
        },
        pictures=audit.pictures,
        command=Command(
            about="It clusters the COLUMNS of the table, as R does. The PAC is the share of the "
            "pairs of columns that are neither nearly always together nor nearly always apart.",
            examples=(
                "expression.csv --maxK 6 --reps 500 --seed 1",
                "survey.csv --transpose --distance euclidean --reps 500 --what classes",
            ),
            what=("k", "classes"),
            prepare=say_which_way,
            tests_chance=True,
        ),
    )
)
