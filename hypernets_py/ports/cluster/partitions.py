"""What the results of ``pam`` and ``clara`` share, and how any fit gives its labels."""

import copy
import dataclasses
from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from ...analysis.calls import Call
from ...analysis.declaration import Picture
from ...analysis.outcome import Outcome, partition_outcome
from ...analysis.results import Result
from ...analysis.tables import WHOLE, Columns
from ...runtime.checks import Floats, Ints

PARTITION_COLUMNS = Columns(
    labels="clustering|cluster|neighbor",
    per_cluster="medoids|id_med|i_med|isolation|clusinfo|clus_avg_widths",
    unshared="data|diss",
)


def part_of(fit: object, name: str) -> Any:
    """A field of one of our results, or of one that R saved. None if there is none."""
    if isinstance(fit, Mapping):
        return fit.get(name)
    return getattr(fit, name, None) if isinstance(fit, Result) else None


def labels_of(fit: object) -> Any:
    """The labels in a fit or a table, under any of R's names for them; or else `fit` itself."""
    if isinstance(fit, pd.DataFrame) and fit.shape[1] == 1:
        return fit.iloc[:, 0]
    parts = dict(fit.items()) if isinstance(fit, pd.DataFrame) else fit
    found = (part_of(parts, name) for name in ("clustering", "cluster", "partition"))
    return next((labels for labels in found if labels is not None), fit)


def medoid_rows(x: object, points: Floats, rows: Ints) -> Floats | pd.DataFrame:
    """Some rows of the data, with their names if `x` has any."""
    return x.iloc[rows] if isinstance(x, pd.DataFrame) else points[rows]


def named_like(x: object, points: Floats) -> Floats | pd.DataFrame:
    """`points` with the names of `x`, if it has any."""
    if isinstance(x, pd.DataFrame):
        return pd.DataFrame(points, x.index, x.columns, copy=False)
    return points


def remembered(function: Callable[..., Any], x: object, arguments: dict[str, Any]) -> Call:
    """The call by which R can make a fit again, for a function that is given that fit."""
    return Call(function, x, arguments | {"seed": copy.copy(arguments["seed"])})


def partition_columns(call: Call) -> Columns:
    """How the result of `pam` or `clara` is compared."""
    is_bare = call.settings["cluster_only"]
    return dataclasses.replace(PARTITION_COLUMNS, labels=WHOLE) if is_bare else PARTITION_COLUMNS


def silhouette_pictures(call: Call) -> list[Picture]:
    """The plot on the page of `pam` or `clara`."""
    if part_of(call.result, "silinfo") is None:
        return []
    return [Picture("Each row's silhouette width.", "plot_silhouette", (call.result,))]


def medoids_outcome(call: Call) -> Outcome:
    """The outcome of `pam` or `clara`."""
    return partition_outcome(labels_of(call.result))
