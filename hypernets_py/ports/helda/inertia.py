"""How much inertia each cut of a tree explains: the R package helda, and the textbook figures."""

import dataclasses
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...analysis.calls import Call
from ...analysis.declaration import Analysis, Command, Picture, declare, result_stage
from ...analysis.outcome import Figure, Outcome
from ...analysis.tables import Columns, Stage, Tables, keyed, numbered
from ...errors import BadInput, warn
from ...runtime.checks import (
    Floats,
    Ints,
    column_of,
    listing,
    numeric_matrix,
    whole,
)
from ...runtime.kernels import kernel
from ..base.coerce import as_text
from ..base.cuts import cut
from ..base.dist import dist
from ..base.hclust import TREE_COLUMNS, Hclust, hclust, linkage_method, tree_stage
from ..base.kinds import POINTS, USUAL_LINKAGES, tied_merges
from ..base.point_trees import point_tree


class Inertia(NamedTuple):
    """Sums of squares over n - 1, for the cuts into 1, 2, ... clusters."""

    between: Floats
    within: Floats
    helda: Floats


def inertia_table(data: Any, method: str = "ward.D", max_clusters: int = 10) -> pd.DataFrame:
    """Split the total inertia into its parts between and within clusters, for each cut of a tree.

    The tree is that of `compute_inertia_ahc`: Euclidean distances on the unscaled columns. It
    takes 4 n² bytes for n rows.

    Parameters
    ----------
    data : DataFrame or array-like of shape (n_rows, n_columns)
        Numbers, none missing.
    method : str
        The linkage, as in `hclust`.
    max_clusters : int
        The finest cut, at most the number of rows.

    Returns
    -------
    pandas.DataFrame
        One row for each ``k`` from 1. ``between`` and ``within`` add up to
        `compute_global_inertia`, and ``explained`` is the share of it that lies between clusters.

    Examples
    --------
    >>> inertia_table([0, 2, 10], max_clusters=3).round(2)
       k  between  within  explained
    0  1      0.0    28.0       0.00
    1  2     27.0     1.0       0.96
    2  3     28.0     0.0       1.00
    """
    return pd.DataFrame(_textbook(_inertia(data, method, max_clusters, fewest=1)))


def compute_inertia_ahc(data: Any, method: str = "ward.D", max_clusters: int = 10) -> Floats:
    """Compute helda's between-cluster inertia for each cut of a tree.

    helda measures from the unweighted mean of the centroids, so its figure is too high when
    clusters differ in size, and can exceed the total. `inertia_table` has the textbook figure.

    Parameters
    ----------
    data : DataFrame or array-like of shape (n_rows, n_columns)
        Numbers, none missing.
    method : str
        The linkage, as in `hclust`.
    max_clusters : int
        The finest cut, from 2 to the number of rows.

    Returns
    -------
    ndarray of shape (max_clusters - 1,)
        The figures for 2, 3, ..., `max_clusters` clusters.

    Examples
    --------
    >>> compute_inertia_ahc([0, 2, 10], max_clusters=3).tolist()
    [30.375, 28.0]
    """
    return _inertia(data, method, max_clusters, fewest=2).helda[1:]


def compute_global_inertia(data: Any) -> float:
    """Compute the total inertia: the sum of the columns' variances, with divisor n - 1.

    Parameters
    ----------
    data : DataFrame or array-like of shape (n_rows, n_columns)
        Numbers, none missing.

    Returns
    -------
    float

    Examples
    --------
    >>> compute_global_inertia([0, 2, 10])
    28.0
    """
    points = _points(data)
    deviations = points - _column_means(points)
    return float((deviations**2).sum()) / (len(points) - 1)


def cluster_centroid(i: Any, data: pd.DataFrame, cluster_variable: str) -> pd.Series:
    """Compute the mean of each column over one cluster's rows.

    Parameters
    ----------
    i : int or str
        The cluster. One with no row gives NaN, and a warning.
    data : DataFrame
        Numeric columns, and the column of clusters.
    cluster_variable : str
        The name of the column of clusters.

    Returns
    -------
    pandas.Series
        The means, by column name.

    Examples
    --------
    >>> table = pd.DataFrame({"x": [0, 2, 10], "group": ["a", "a", "b"]})
    >>> cluster_centroid("a", table, "group").to_dict()
    {'x': 1.0}
    """
    if not isinstance(data, pd.DataFrame | dict):
        raise BadInput("`data` must be a DataFrame that has the clusters in one of its columns.")
    if not pd.api.types.is_scalar(i):
        raise BadInput(f"`i` must be one cluster, not {i!r}.")
    table = pd.DataFrame(data) if isinstance(data, dict) else data
    members = _members(column_of(table, cluster_variable, "cluster_variable"), i)
    measured = table.drop(columns=cluster_variable)
    means = _column_means(numeric_matrix("data", measured)[members])
    return pd.Series(means, index=measured.columns)


def _members(clusters: pd.Series, i: Any) -> Ints:
    codes, levels = pd.factorize(clusters.array)
    # R compares a number with a text as text, so 6 finds "6".
    wanted, *names = as_text([i, *levels.tolist()])
    if wanted not in names:
        warn(f"No row is in cluster {i!r}; the clusters are {listing(names, 10)}.")
        return np.empty(0, np.int64)
    return np.flatnonzero(codes == names.index(wanted))


def _points(data: Any) -> Floats:
    points = numeric_matrix("data", data)
    if len(points) < 2:
        raise BadInput("`data` has one row; inertia needs at least 2.")
    return points


def _column_means(points: Floats) -> Floats:
    if not len(points):
        return np.full(points.shape[1], math.nan)
    # Taking off the first row keeps the digits of columns with a large offset, such as dates.
    return points[0] + (points - points[0]).mean(axis=0)


def _inertia(data: Any, method: str, max_clusters: int, fewest: int) -> Inertia:
    method, points = linkage_method(method), _points(data)
    n, max_clusters = len(points), whole("max_clusters", max_clusters, fewest)
    if max_clusters > n:
        raise BadInput(f"`max_clusters` is {max_clusters}, but there are only {n} rows; lower it.")
    merge, _ = point_tree(points, method)
    return Inertia(*(column[:max_clusters] for column in inertia_of_cuts(points, merge)))


def _textbook(inertia: Inertia) -> dict[str, Any]:
    between, within, _ = inertia
    with np.errstate(invalid="ignore"):  # Identical rows leave nothing to explain.
        explained = between / (between + within)
    k = np.arange(1, len(between) + 1)
    return {"k": k, "between": between, "within": within, "explained": explained}


def inertia_of_cuts(points: Floats, merge: Ints) -> Inertia:
    """The inertia of every cut of a tree over `points`, from 1 cluster to one for each row."""
    n = len(points)
    lost, drift = _merge_effects(points - _column_means(points), merge)
    between = np.concatenate([[0.0], np.cumsum(lost[::-1])])
    within = np.concatenate([np.cumsum(lost)[::-1], [0.0]])
    return Inertia(between / (n - 1), within / (n - 1), (between + n * drift) / (n - 1))


@kernel
def _merge_effects(centred: Floats, merge: Ints) -> tuple[Floats, Floats]:
    """The sum of squares that each merge moves from between clusters to within them, and for
    each cut the squared distance from the grand mean to the unweighted mean of the centroids."""
    n, n_columns = centred.shape
    centroids, sizes, lost = np.empty((n - 1, n_columns)), np.empty(n - 1), np.zeros(n - 1)
    split_gain = np.empty((n - 1, n_columns))  # What undoing a merge adds to the centroids' sum.
    for step in range(n - 1):
        left, right = merge[step, 0], merge[step, 1]
        a, x = (1.0, centred[-left - 1]) if left < 0 else (sizes[left - 1], centroids[left - 1])
        b, y = (1.0, centred[-right - 1]) if right < 0 else (sizes[right - 1], centroids[right - 1])
        sizes[step] = a + b
        for j in range(n_columns):
            centroids[step, j] = x[j] + (y[j] - x[j]) * (b / (a + b))
            split_gain[step, j] = x[j] + y[j] - centroids[step, j]
            lost[step] += (x[j] - y[j]) * (x[j] - y[j])
        lost[step] *= a * b / (a + b)

    total, drift = np.zeros(n_columns), np.zeros(n)
    for k in range(2, n + 1):
        for j in range(n_columns):
            total[j] += split_gain[n - k, j] - centroids[n - 2, j]
            drift[k - 1] += (total[j] / k) * (total[j] / k)
    return lost, drift


def _both_inertias(call: Call) -> Tables:
    """The textbook figures beside helda's."""
    inertia = _inertia(call.data, **call.settings, fewest=1)
    both = keyed(pd.DataFrame(_textbook(inertia) | {"helda": inertia.helda}), "k")
    return {"inertia": both, "helda": both[["helda"]][1:]}


def _tree_and_cuts(call: Call) -> tuple[Hclust, dict[int, Ints]]:
    tree = hclust(dist(_points(call.data)), call.settings["method"])
    most = int(call.settings["max_clusters"])
    return tree, {k: cut(tree.merge, k) + 1 for k in range(min(2, most), most + 1)}


def _stages(call: Call) -> Iterator[Stage]:
    ours = _both_inertias(call)
    tree, cuts = _tree_and_cuts(call)
    growing = {"tree": f'hclust(dist(data), "{tree.method}")'}
    yield tree_stage(tree, "tree")._replace(variables=growing)
    in_r = "data.frame(row = seq_len(nrow(data)), cluster = cutree(tree, {}))"
    yield Stage(
        "partitions",
        {f"k = {k}": numbered("row", cluster=labels) for k, labels in cuts.items()},
        {f"k = {k}": in_r.format(k) for k in cuts},
        "The trees agree, so R's cutree cuts or numbers the branches differently.",
    )
    cause = "The cuts agree, so R computes the inertia from other columns or centres."
    is_textbook = call.function is inertia_table
    if is_textbook:
        yield result_stage(call, "scores", cause)
    # The command shows helda's figures beside the textbook's, so check them where helda can.
    if not is_textbook or (len(cuts) > 1 and not any(_differences(call))):
        yield Stage(
            "helda's scores" if is_textbook else "scores",
            {"helda": ours["helda"]},
            {"helda": "data.frame(k = seq_along(helda) + 1, helda)"},
            cause,
            variables={"helda": Call(compute_inertia_ahc, call.data, call.arguments)},
        )


def _outcome(call: Call) -> Outcome:
    name = "helda" if call.function is compute_inertia_ahc else "explained"
    curve = _both_inertias(call)["inertia"][name][1:]
    figures = [Figure(f"k = {k}", None, name, value) for k, value in curve.items()]
    tree, cuts = _tree_and_cuts(call)
    partitions = {f"k = {k}": labels for k, labels in cuts.items()}
    return Outcome(pd.RangeIndex(len(tree.order)), partitions, figures)


def _differences(call: Call) -> Iterator[str]:
    names = list(getattr(call.data, "columns", ()))
    if "cluster" in names:
        yield "helda leaves a column named 'cluster' out of the inertia; rename it."
    if "i" in names:
        yield "helda takes a column named 'i' for the cluster number; rename it."
    if _points(call.data).shape[1] == 1:
        yield "helda fails on a single column."


_INERTIA = Analysis(
    inertia_table,
    POINTS,
    columns=Columns(keys=("k",), labels="cluster", unshared=TREE_COLUMNS.unshared),
    tables=_both_inertias,
    outcome=_outcome,
    stages=_stages,
    differences=_differences,
    cautions=lambda call: tied_merges(
        dist(_points(call.data)).values, linkage_method(call.settings["method"])
    ),
    choices={"method": USUAL_LINKAGES},
    pictures=lambda call: [
        Picture(
            "The inertia between and within the clusters of each cut.",
            "plot_inertia",
            (_both_inertias(call)["inertia"].reset_index(),),
        )
    ],
    command=Command(
        "`between` and `within` add up to the total inertia, and `explained` is the share that "
        "lies between clusters. `helda` is the figure of helda's compute_inertia_ahc, which "
        "measures from the unweighted mean of the centroids and can exceed the total. The columns "
        "are not scaled.",
        (
            "measures.csv --max-clusters 10",
            "measures.xlsx --columns height,weight --method ward.D2 --format csv",
        ),
    ),
)
declare(_INERTIA)
declare(dataclasses.replace(_INERTIA, function=compute_inertia_ahc))
declare(Analysis(compute_global_inertia, POINTS, differences=_differences))
declare(Analysis(cluster_centroid, takes=()))
