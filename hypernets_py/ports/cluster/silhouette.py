"""``silhouette`` of R's cluster package."""

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...analysis.calls import Call
from ...analysis.declaration import Analysis, Command, DataKind, Picture, RCall, declare
from ...analysis.results import Result
from ...analysis.tables import Columns
from ...errors import BadInput, warn
from ...runtime.checks import Floats, Ints, as_pandas, flag, number, numeric_matrix
from ...runtime.memory import require_memory
from ..base.dist import Dist, as_dist, row_labels
from ..base.random import Seed, as_generator
from . import silhouette_widths
from .partitions import labels_of, part_of
from .row_distances import row_distances


@dataclass(frozen=True, repr=False, eq=False)
class SilhouetteInfo(Result):
    """Silhouette widths, as in R's ``silinfo``.

    Attributes
    ----------
    widths : pandas.DataFrame
        Columns ``cluster``, ``neighbor`` and ``sil_width``, by cluster and then falling width.
        The index holds the row names, or the row numbers from 1.
    clus_avg_widths : ndarray of shape (k,)
    avg_width : float
    """

    widths: pd.DataFrame
    clus_avg_widths: Floats
    avg_width: float


def silhouette_info(
    distances: Floats, labels: Ints, k: int, names: pd.Index | None
) -> SilhouetteInfo | None:
    """The ``silinfo`` of labels from 0 on a square matrix. One cluster has none."""
    if k == 1:
        return None
    widths, neighbours = silhouette_widths.silhouette(distances, labels, k)
    order = np.lexsort((-widths, labels))
    rows = order + 1 if names is None else names[order]
    table = _table(labels[order] + 1, neighbours[order] + 1, widths[order], rows)
    means = np.bincount(labels, widths) / np.bincount(labels)
    return SilhouetteInfo(table, means, float(widths.mean()))


def _table(clusters: Any, neighbours: Any, widths: Floats, rows: Any) -> pd.DataFrame:
    return pd.DataFrame({"cluster": clusters, "neighbor": neighbours, "sil_width": widths}, rows)


def silhouette(
    x: ArrayLike | Result,
    dist: Dist | ArrayLike | None = None,
    dmatrix: ArrayLike | None = None,
    *,
    full: bool | float = False,
    seed: Seed = None,
) -> pd.DataFrame:
    """Measure how well each row sits in its cluster, as R's ``cluster::silhouette`` does.

    A row's width is (b - a) / max(a, b), where a is its mean distance to the rest of its cluster
    and b that to the nearest other cluster, its neighbour. A row on its own has width 0.

    Parameters
    ----------
    x : array-like of shape (n_rows,), or a fit
        Each row's cluster. A fit of `pam` or `clara` needs no distances: as in R, it gives its
        own widths, by cluster and falling width.
    dist : Dist or array-like
        The distances between the rows.
    dmatrix : array-like of shape (n_rows, n_rows)
        Or a square matrix of them, of which the part below the diagonal is read.
    full : bool or float
        For a fit of `clara`: measure all rows, and not only its best sample. A number is a share
        of the rows, which counts if that is more than the sample.
    seed : int, RRandom or None
        For the rows that make up such a share.

    Returns
    -------
    pandas.DataFrame
        Columns ``cluster``, ``neighbor`` and ``sil_width``, with the rows in their order.

    Examples
    --------
    >>> import hypernets_py as hn
    >>> silhouette([1, 1, 2, 2], hn.dist([0, 1, 4, 6])).round(3)
       cluster  neighbor  sil_width
    0        1         2      0.800
    1        1         2      0.750
    2        2         1      0.429
    3        2         1      0.636
    """
    share = float(flag("full", full)) if isinstance(full, bool) else number("full", full, 0, 1)
    sample = part_of(x, "sample")
    if sample is not None and (share == 1 or share * len(labels_of(x)) > len(sample)):
        return _of_rows(*_clara_rows(x, share, seed))
    if part_of(x, "objective") is None:
        return _of_rows(labels_of(as_pandas(x)), _distances(dist, dmatrix))
    if (info := part_of(x, "silinfo")) is None:
        raise _no_neighbours()
    if dist is not None and sample is not None:
        warn(
            "As in R, these widths are those of clara's best sample, and `dist` is not used. "
            "For all rows, pass `fit.clustering` with `dist`."
        )
    return pd.DataFrame(part_of(info, "widths")).astype({"cluster": int, "neighbor": int})


def _distances(dist: Dist | ArrayLike | None, dmatrix: ArrayLike | None) -> Dist:
    if (dist is None) == (dmatrix is None):
        raise BadInput("Give the distances between the rows, as either `dist` or `dmatrix`.")
    return as_dist(dmatrix if dist is None else dist)


def _clara_rows(fit: object, share: float, seed: Seed) -> tuple[Ints, Dist]:
    if (data := part_of(fit, "data")) is None:
        raise BadInput("`full` needs the data; fit again with `keep_data=True`.")
    points, names = numeric_matrix("data", data, allow_missing=True), row_labels(data)
    n = len(points)
    rows = np.arange(n) if share == 1 else as_generator(seed).draw(n, int(share * n))
    values = row_distances(points[rows], part_of(fit, "diss").method or "euclidean")
    labels = np.asarray(labels_of(fit))[rows]
    return labels, Dist(values, len(rows), None if names is None else names[rows])


def _of_rows(labels: Any, distances: Dist) -> pd.DataFrame:
    if np.ndim(labels) != 1:
        raise BadInput(
            "`x` must be a label for each row, a fit, or a table with a column `cluster`."
        )
    n, names = distances.Size, row_labels(labels)
    if len(labels) != n:
        raise BadInput(f"`x` has {len(labels):,} labels for {n:,} rows; give one for each row.")
    codes, clusters = pd.factorize(pd.Series(labels), sort=True)
    if codes.min() < 0:
        raise BadInput(f"`x` has no label for row {codes.argmin() + 1}; give it one or drop it.")
    if clusters.dtype.kind == "f":
        if (fractions := clusters[clusters % 1 != 0]).size:
            raise BadInput(f"`x` must hold labels of clusters, not numbers such as {fractions[0]}.")
        clusters = clusters.astype(np.int64)
    if not 1 < (k := len(clusters)) < n:
        raise _no_neighbours(k)
    _warn_if_reordered(names, distances.labels)
    require_memory(16 * k * n, f"The distances of {n:,} rows to {k:,} clusters", "Use fewer.")
    sums = silhouette_widths.condensed_sums(distances.values, codes, k)
    if not np.isfinite(sums).all():
        distances.require_finite("dist")
    widths, neighbours = silhouette_widths.widths_from_sums(sums, codes)
    rows = distances.labels if names is None else names
    return _table(clusters[codes].array, clusters[neighbours].array, widths, rows)


def _no_neighbours(k: int = 1) -> BadInput:
    found = "one cluster" if k == 1 else f"{k:,} clusters of one row each"
    return BadInput(f"`x` has {found}; silhouettes need at least 2, and fewer than there are rows.")


def _warn_if_reordered(names: pd.Index | None, measured: pd.Index | None) -> None:
    if names is None or measured is None or names.equals(measured):
        return
    if names.isin(measured).all():
        warn(
            "`x` and the distances name the same rows in different orders. As in R, they are "
            "paired by position; to pair them by name, pass `x[dist.labels]`."
        )


def _in_whole_numbers(call: Call) -> tuple[Call, list[str]]:
    """R takes labels only as whole numbers, and of fits only those of pam and clara."""
    if part_of(call.data, "objective") is not None:
        return call, []
    labels = pd.Series(labels_of(as_pandas(call.data)))
    if labels.dtype.kind in "iuf":
        return call.on(labels), []
    numbers = pd.Series(pd.factorize(labels, sort=True)[0] + 1, labels.index)
    return call.on(numbers), ["The labels were numbered in sorted order, as R needs numbers."]


def _matrices_for_r(call: Call) -> dict[str, object]:
    given = {name: call.settings[name] for name in ("dist", "dmatrix")}
    return {name: np.asarray(cells) for name, cells in given.items() if np.ndim(cells) == 2}


def _differences(call: Call) -> Iterator[str]:
    distances = part_of(call.data, "diss")
    if call.settings["full"] and distances is not None and distances.method != "euclidean":
        yield "Under `full`, R's distances are always Euclidean. Ours are those of the fit."


def _labels_in_file(call: Call) -> Call:
    """The labels in FILE, by the names of the rows where both files have the same."""
    table, distances = call.data, call.settings["dist"]
    names = getattr(distances, "labels", None)
    if names is not None and table.shape[1] > 1 and table.iloc[:, 0].isin(names).all():
        table = table.set_index(table.columns[0]).rename_axis(None)
    if names is not None and table.index.is_unique and names.isin(table.index).all():
        table = table.loc[names]
    return dataclasses.replace(call, data=labels_of(table))


declare(
    Analysis(
        silhouette,
        DataKind("labels", "table"),
        r=RCall(arguments=_matrices_for_r, nearest=_in_whole_numbers),
        columns=Columns(unit_scale="sil_width", unshared="Ordered|codes|iOrd"),
        differences=_differences,
        pictures=lambda call: [Picture("Each row's width.", "plot_silhouette", (call.result,))],
        command=Command(
            about="FILE has the labels: in its only column, or in one named cluster. "
            "--dist names the table of observations, and --dmatrix one of distances.",
            examples=("clusters.csv --dist points.csv",),
            prepare=_labels_in_file,
        ),
    )
)
