"""``cluster_stats``: how compact and how well separated the clusters of a partition are."""

import functools
import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...analysis.calls import Call
from ...analysis.declaration import Analysis, Command, RCall, declare
from ...analysis.tables import Columns, Tables
from ...errors import BadInput, warn
from ...runtime.checks import Floats, Ints, flag, number
from ...runtime.memory import require_memory
from ...runtime.threads import thread_map
from ..base.dist import DISTANCES, Dist, as_dist
from ..cluster.silhouette_widths import condensed_sums, widths_from_sums
from .cluster_stats_result import ClusterStats
from .labels import (
    LABEL_ARGUMENTS,
    is_numbered_from_one,
    label_codes,
    labels_in_files,
    with_numbers,
)
from .method import Data
from .pair_summaries import (
    agreement,
    by_cluster,
    entropy,
    nearest_members,
    rank_indices,
    squares_around,
    within_cluster,
)
from .variance_ratios import calinski_harabasz

_QUICK_ROWS = 700  # Fewer are done before a thread has started.


def cluster_stats(
    d: Data | None = None,
    clustering: ArrayLike | None = None,
    alt_clustering: ArrayLike | None = None,
    noisecluster: bool = False,
    silhouette: bool = True,
    G2: bool = False,
    G3: bool = False,
    wgap: bool = True,
    sepindex: bool = True,
    sepprob: float = 0.1,
    sepwithnoise: bool = True,
    compareonly: bool = False,
    aggregateonly: bool = False,
    *,
    n_jobs: int | None = None,
) -> ClusterStats:
    """Describe a partition by its distances, as fpc's ``cluster.stats`` does.

    Parameters
    ----------
    d : Dist or square matrix
    clustering : array-like of shape (n_rows,)
        Each row's cluster. Clusters are numbered in the sorted order of these labels.
    alt_clustering : array-like of shape (n_rows,), optional
        Another partition, to compare with.
    noisecluster : bool
        Whether the last cluster is noise, which most of the indices then leave out.
    silhouette, wgap, sepindex : bool
        Whether to compute the silhouette widths, the widest gaps, and `sindex`.
    G2, G3 : bool
        Whether to compute these two indices, which sort all the distances.
    sepprob : float
        The share of the rows, those nearest to another cluster, that `sindex` averages.
    sepwithnoise : bool
        Whether noise counts in `sindex` and `min_separation`.
    compareonly : bool
        Only compare with `alt_clustering`. No distances are needed.
    aggregateonly : bool
        Keep only the indices of the whole partition.
    n_jobs : int, optional
        Threads; all cores by default. The result is the same for any number.

    Returns
    -------
    ClusterStats

    Examples
    --------
    >>> from hypernets_py import dist
    >>> stats = cluster_stats(dist([0, 2, 10, 12]), [1, 1, 2, 2])
    >>> stats.dunn, stats.ch, stats.diameter.tolist()
    (4.0, 50.0, [2.0, 2.0])
    """
    if flag("compareonly", compareonly):
        labels = label_codes("clustering", clustering, None)[0]
        return ClusterStats(**_comparison(labels, alt_clustering))
    if d is None:
        raise BadInput("`d` is needed unless `compareonly` is True; pass `dist(data)`.")
    d = as_dist(d)
    labels, names = label_codes("clustering", clustering, d.Size)
    n, k, sepprob = d.Size, len(names), number("sepprob", sepprob, 0, 1)
    n_real = k - flag("noisecluster", noisecluster)
    if n_real == 0 or (flag("silhouette", silhouette) and not 1 < k < n):
        found = "one cluster" if k == 1 else f"{k:,} clusters of one row each"
        raise BadInput(
            f"`clustering` has {found}, which leaves nothing to compare. Give at least 2 clusters "
            "and fewer than there are rows, or pass `silhouette=False` and no `noisecluster`."
        )
    if noisecluster and names.dtype.kind in "iuf" and names[0] <= 0:
        warn(
            f"As in fpc, `noisecluster` means the last cluster, {names[-1]}. If the noise is "
            f"{names[0]}, as from dbscan, give it the highest label, as dbscanCBI does."
        )
    compared = {} if alt_clustering is None else _comparison(labels, alt_clustering)
    require_memory(40 * k * n, f"The distances of {n:,} rows to {k:,} clusters", "Use fewer.")
    members = np.split(np.argsort(labels, kind="stable"), np.bincount(labels).cumsum()[:-1])
    steps: list[Callable[[], Any]] = [
        functools.partial(condensed_sums, d.values, labels, k),
        functools.partial(nearest_members, d, labels, k),
        *(functools.partial(within_cluster, d, rows, flag("wgap", wgap)) for rows in members),
    ]
    d.require_finite("d")
    sums, nearest, *within = thread_map(
        lambda step: step(), steps, 1 if n < _QUICK_ROWS else n_jobs
    )

    with np.errstate(invalid="ignore", divide="ignore"):  # As in R, 0/0 is NaN.
        fields = _fields(d, labels, n_real, sums, nearest, np.array(within).T) | compared
        if flag("G2", G2) | flag("G3", G3):
            g2, g3 = rank_indices(d, members[:n_real])
            fields |= {"g2": g2 if G2 else None, "g3": g3 if G3 else None}
    is_real = labels < n_real
    if silhouette:
        widths = widths_from_sums(sums, labels)[0]
        fields["clus_avg_silwidths"] = np.bincount(labels, widths) / np.bincount(labels)
        fields["avg_silwidth"] = widths[is_real].mean()
    if not wgap:
        del fields["cwidegap"], fields["widestgap"]
    if flag("sepwithnoise", sepwithnoise):
        fields["min_separation"] = nearest.min()
    if flag("sepindex", sepindex):
        gaps = np.sort((nearest if sepwithnoise else nearest[:n_real, is_real]).min(axis=0))
        fields["sindex"] = gaps[: max(1, math.floor(len(gaps) * sepprob))].mean()
    if flag("aggregateonly", aggregateonly):
        fields["ave_within_cluster_ss"] = fields.pop("within_cluster_ss") / is_real.sum()
        del fields["n_between"], fields["n_within"]
        fields = {name: value for name, value in fields.items() if np.ndim(value) == 0}
    plain = {name: v.item() if isinstance(v, np.generic) else v for name, v in fields.items()}
    return ClusterStats(**plain)


def _comparison(labels: Ints, alt_clustering: ArrayLike | None) -> dict[str, Any]:
    with np.errstate(invalid="ignore"):  # Two partitions without pairs have no Rand index.
        rand, vi = agreement(labels, label_codes("alt_clustering", alt_clustering, len(labels))[0])
    return {"corrected_rand": rand, "vi": vi}


def _fields(
    d: Dist, labels: Ints, n_real: int, sums: Floats, nearest: Floats, within: Floats
) -> dict[str, Any]:
    """The fields that are always computed. The first `n_real` clusters are not noise."""
    (diameter, mean, median, gap, squares), real = within, slice(n_real)
    n, sizes = d.Size, np.bincount(labels)
    totals, separations = by_cluster(np.add, sums, labels), by_cluster(np.minimum, nearest, labels)
    separation, total_within = separations.min(axis=1), totals.diagonal()[real].sum() / 2
    np.fill_diagonal(totals, 0)
    np.fill_diagonal(separations, 0)
    between, total_between = totals / np.outer(sizes, sizes), totals[real, real].sum() / 2

    n_rows, n_within = sizes[real].sum(), (sizes * (sizes - 1) // 2)[real].sum()
    n_pairs = n_rows * (n_rows - 1) // 2
    n_between = n_pairs - n_within
    average_between, centre = total_between / n_between, (total_within + total_between) / n_pairs
    spread = squares_around(d.values, labels, n_real, centre)
    contrast = average_between - total_within / n_within
    average_within = (mean * sizes)[sizes > 1].sum() / sizes[sizes > 1].sum()
    total_squares, within_squares = (spread + n_pairs * centre**2) / n_rows, squares[real].sum()
    max_diameter = np.fmax.reduce(diameter[real])
    least_between = between[real, real][np.triu_indices(n_real, 1)].min(initial=np.inf)
    return {
        "n": n,
        "cluster_number": len(sizes),
        "cluster_size": sizes,
        "min_cluster_size": sizes[real].min(),
        "noisen": n - n_rows,
        "diameter": diameter,
        "average_distance": mean,
        "median_distance": median,
        "separation": separation,
        "average_toother": totals.sum(axis=1) / (sizes * (n - sizes)),
        "separation_matrix": separations,
        "ave_between_matrix": between,
        "average_between": average_between,
        "average_within": average_within,
        "n_between": n_between,
        "n_within": n_within,
        "max_diameter": max_diameter,
        "min_separation": separation[real].min(),
        "within_cluster_ss": within_squares,
        "pearsongamma": contrast * np.sqrt(n_within / n_pairs * n_between / spread),
        "dunn": separation[real].min() / max_diameter,
        "dunn2": least_between / np.fmax.reduce(mean[real]),
        "entropy": entropy(sizes),
        "wb_ratio": average_within / average_between,
        "ch": calinski_harabasz(total_squares, within_squares, n_rows, n_real),
        "cwidegap": gap[real],
        "widestgap": gap[real].max(),
    }


def _tables(call: Call) -> Tables:
    return {"indices": call.result.indices.to_frame(), "clusters": call.result.table}


def _differences(call: Call) -> Iterator[str]:
    if not is_numbered_from_one(call):
        yield "fpc does not renumber labels such as 0, 1, 3, whose largest is their number."


declare(
    Analysis(
        cluster_stats,
        DISTANCES,
        RCall(nearest=with_numbers),
        Columns(
            unit_scale=r"\w*silwidths?|g2|g3|pearsongamma|corrected_rand|vi",
            incidental="n|cluster_number|noisen",
        ),
        _tables,
        differences=_differences,
        row_arguments=LABEL_ARGUMENTS,
        command=Command(
            examples=("measures.csv --clustering clusters.csv --what clusters",),
            what=("indices", "clusters"),
            prepare=labels_in_files,
        ),
    )
)
