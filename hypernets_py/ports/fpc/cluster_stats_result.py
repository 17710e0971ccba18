"""What ``cluster_stats`` returns."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...analysis.results import Result
from ...runtime.checks import Floats, Ints


@dataclass(frozen=True, repr=False, eq=False)
class ClusterStats(Result):
    """The statistics of a partition, with the fields of fpc's ``cluster.stats``.

    Clusters come in the sorted order of their labels. A field that was not asked for is None.
    "Real" clusters and pairs leave out a noise class.

    Attributes
    ----------
    n, cluster_number, noisen : int
        The number of rows, of clusters with any noise class, and of noise rows.
    cluster_size, min_cluster_size
        The size of each cluster, and of the smallest real one.
    diameter, average_distance, median_distance : ndarray of shape (k,)
        The largest, mean and median distance within each cluster. NaN for a single row.
    separation, average_toother : ndarray of shape (k,)
        The least and the mean distance from a cluster to the other rows.
    separation_matrix, ave_between_matrix : ndarray of shape (k, k)
        The same for each pair of clusters.
    average_between, n_between, n_within
        The mean distance between real clusters, and the real pairs between and within them.
    average_within : float
        `average_distance`, weighted by size.
    max_diameter, min_separation : float
        The largest real `diameter`, and the least `separation`.
    within_cluster_ss, ave_within_cluster_ss : float
        The sum of squares within real clusters; with `aggregateonly`, that per real row.
    clus_avg_silwidths, avg_silwidth
        The mean silhouette width of each cluster, and of the real rows.
    g2, g3 : float
        Goodman and Kruskal's gamma, and Hubert and Levin's C index.
    pearsongamma : float
        The correlation of the distances with being in different clusters.
    dunn, dunn2 : float
        The least real `separation` over `max_diameter`, and the same of mean distances.
    entropy : float
        Of the clusters' sizes, in nats.
    wb_ratio : float
        `average_within` over `average_between`.
    ch : float
        The Calinski-Harabasz index.
    cwidegap, widestgap
        The widest gap that each real cluster has to bridge, and the widest of those.
    sindex : float
        The mean of the smallest distances from a row to another cluster.
    corrected_rand, vi : float
        The adjusted Rand index and the variation of information, against `alt_clustering`.
    """

    n: int | None = None
    cluster_number: int | None = None
    cluster_size: Ints | None = None
    min_cluster_size: int | None = None
    noisen: int | None = None
    diameter: Floats | None = None
    average_distance: Floats | None = None
    median_distance: Floats | None = None
    separation: Floats | None = None
    average_toother: Floats | None = None
    separation_matrix: Floats | None = None
    ave_between_matrix: Floats | None = None
    average_between: float | None = None
    average_within: float | None = None
    n_between: int | None = None
    n_within: int | None = None
    max_diameter: float | None = None
    min_separation: float | None = None
    within_cluster_ss: float | None = None
    ave_within_cluster_ss: float | None = None
    clus_avg_silwidths: Floats | None = None
    avg_silwidth: float | None = None
    g2: float | None = None
    g3: float | None = None
    pearsongamma: float | None = None
    dunn: float | None = None
    dunn2: float | None = None
    entropy: float | None = None
    wb_ratio: float | None = None
    ch: float | None = None
    cwidegap: Floats | None = None
    widestgap: float | None = None
    sindex: float | None = None
    corrected_rand: float | None = None
    vi: float | None = None

    @property
    def indices(self) -> pd.Series:
        """The fields that are one number, by name."""
        return pd.Series(self._with_dimensions(0), dtype=float, name="value").rename_axis("index")

    @property
    def table(self) -> pd.DataFrame:
        """The fields that have a number for each cluster, indexed by cluster from 1."""
        table = pd.DataFrame({name: pd.Series(v) for name, v in self._with_dimensions(1).items()})
        return table.set_axis(pd.RangeIndex(1, len(table) + 1, name="cluster"))

    def _with_dimensions(self, ndim: int) -> dict[str, Any]:
        return {name: v for name, v in self._fields_shown().items() if np.ndim(v) == ndim}

    def _fields_shown(self) -> dict[str, Any]:
        return {name: v for name, v in super()._fields_shown().items() if v is not None}
