"""Cuts of a tree, on data and on distances: ``hclustCBI`` and ``disthclustCBI``."""

import dataclasses
from collections.abc import Iterator, Sequence
from typing import Any, Literal, get_args

import numpy as np

from ...analysis.calls import Call
from ...analysis.declaration import Analysis, declare
from ...errors import BadInput
from ...runtime.checks import Floats, Ints, choice, number, whole
from ..base.agglomerate import NotFinite, agglomerate
from ..base.arguments import refuse_unported
from ..base.cuts import clusters_at, cut, leaf_order
from ..base.dist import DISTANCES, Dist, row_labels
from ..base.hclust import Hclust, linkage_method
from ..base.kinds import POINTS, tied_merges
from ..base.metrics import pair_distances, take_rows
from .declarations import METHOD_COLUMNS, method_outcome
from .method import (
    CBIResult,
    Data,
    Fit,
    Method,
    Scaling,
    checked_distances,
    checked_points,
    interface_of,
    row_count,
)

Cut = Literal["number", "level", "height"]
Linkage = Literal[
    "ward.D", "ward.D2", "single", "complete", "average", "mcquitty", "median", "centroid"
]


class DistanceTreeMethod(Method):
    """See `disthclustCBI`."""

    name = "hclust"

    def __init__(self, k: float, cut: Cut, method: Linkage | None, noisecut: float) -> None:
        self.at_height = choice("cut", cut, get_args(Cut)) != "number"
        self.k = number("k", k) if self.at_height else whole("k", k)
        if method is None:
            raise BadInput('Give the linkage as `method`, such as "average" or "ward.D2".')
        self.linkage = linkage_method(method)
        self.noisecut = number("noisecut", noisecut, 0)

    def prepare(self, data: Data, distances: bool) -> Any:
        if not distances:
            raise BadInput(
                "disthclustCBI takes distances. Pass `dist(data)`, or a square matrix with "
                "`distances=True`, or use hclustCBI."
            )
        return checked_distances(data)

    def distances(self, data: Any, rows: Ints, n_jobs: int | None) -> Floats:
        """A fresh copy of the condensed distances between `rows`."""
        return take_rows(data.values, data.Size, rows)

    def fit(self, data: Any, rows: Ints, drawn: None, n_jobs: int | None = 1) -> Fit:
        n = len(rows)
        if n < 2 or (n < self.k and not self.at_height):
            raise BadInput(f"{n} rows are too few for this cut of a tree; lower `k`.")
        distances = self.distances(data, rows, n_jobs)
        try:
            merge, height = agglomerate(distances, n, self.linkage, overwrite=True, n_jobs=n_jobs)
        except NotFinite:
            Dist(self.distances(data, rows, n_jobs), n).require_finite("data")
            raise
        k = clusters_at(height, self.k) if self.at_height else int(self.k)
        labels, nccl = cut(merge, k), k
        if self.noisecut >= 1:
            is_large = np.bincount(labels) > self.noisecut
            nccl = int(is_large.sum())
            labels = np.where(is_large, np.cumsum(is_large) - 1, nccl)[labels]
        return Fit(labels, nccl + (nccl < k), nccl, (merge, height))

    def describe(self, original: Any, data: Any, fit: Fit) -> Hclust:
        merge, height = fit.model
        if isinstance(data, Dist):
            return Hclust(merge, height, leaf_order(merge), data.labels, self.linkage, data.method)
        names = row_labels(original)
        return Hclust(merge, height, leaf_order(merge), names, self.linkage, "euclidean")

    def bytes_per_fit(self, n_rows: int) -> int:
        return 4 * n_rows**2


class TreeMethod(DistanceTreeMethod):
    """See `hclustCBI`."""

    name = "hclust/cutree"

    def __init__(
        self,
        k: float,
        cut: Cut,
        method: Linkage | None,
        scaling: bool | Sequence[float],
        noisecut: float,
    ) -> None:
        super().__init__(k, cut, method, noisecut)
        self.scaling = Scaling(scaling)

    def prepare(self, data: Data, distances: bool) -> Floats:
        if distances:
            raise BadInput(
                "hclustCBI would read the distances as coordinates; use disthclustCBI for them."
            )
        return self.scaling.check(checked_points(data, allow_missing=True))

    def distances(self, data: Floats, rows: Ints, n_jobs: int | None) -> Floats:
        sample = data.take(rows, axis=0)
        # In R a constant column scales to NaN, which `dist` then treats as missing.
        return pair_distances(self.scaling.apply(sample, sample, np.nan), n_jobs=n_jobs)


@interface_of(TreeMethod)
def hclustCBI(
    data: Data,
    k: float,
    cut: Cut = "number",
    method: Linkage | None = None,
    scaling: bool | Sequence[float] = True,
    noisecut: float = 0,
    **unported: object,
) -> CBIResult:
    """Cut a tree of Euclidean distances, as a `clustermethod` or on its own.

    Parameters
    ----------
    data : DataFrame or array-like of shape (n_rows, n_columns)
        Missing cells are treated as in `dist`. The tree needs 4 n² bytes.
    k : float
        The number of clusters, or the height of the cut.
    cut : {"number", "level"}
        What `k` is. "height" is another name for "level".
    method : str
        The linkage, as for `hclust`. There is no default.
    scaling : bool or sequence of float
        Standardise the columns, which is the default, or centre them and divide by these numbers.
    noisecut : float
        Clusters of at most this size are pooled into a noise class.

    Returns
    -------
    CBIResult
        Its ``result`` is the tree.

    Examples
    --------
    >>> fit = hclustCBI([0, 50, 1, 9, 10], k=3, method="average", noisecut=1)
    >>> fit.partition.tolist(), fit.noise
    ([1, 3, 1, 2, 2], True)
    """
    refuse_unported("hclustCBI", unported)
    tree = TreeMethod(k, cut, method, scaling, noisecut)
    return tree.cluster(data, tree.prepare(data, isinstance(data, Dist)))


@interface_of(DistanceTreeMethod)
def disthclustCBI(
    dmatrix: Data,
    k: float,
    cut: Cut = "number",
    method: Linkage | None = None,
    noisecut: float = 0,
    **unported: object,
) -> CBIResult:
    """Cut a tree of given distances, as a `clustermethod` or on its own.

    Parameters
    ----------
    dmatrix : Dist or square matrix
    k, cut, method, noisecut
        As for `hclustCBI`.

    Returns
    -------
    CBIResult
        Its ``result`` is the tree.

    Examples
    --------
    >>> from hypernets_py import dist
    >>> disthclustCBI(dist([0, 1, 9, 10]), k=2.5, cut="level", method="single").partition.tolist()
    [1, 1, 2, 2]
    """
    refuse_unported("disthclustCBI", unported)
    tree = DistanceTreeMethod(k, cut, method, noisecut)
    return tree.cluster(dmatrix, tree.prepare(dmatrix, True))


def _tied_merges(call: Call) -> Iterator[str]:
    from .lookup import find_method

    method = find_method(call.function, call.data, dict(call.arguments))
    assert isinstance(method, DistanceTreeMethod)
    prepared = method.prepare(call.data, call.function is disthclustCBI)
    distances = method.distances(prepared, np.arange(row_count(prepared)), None)
    return tied_merges(distances, method.linkage)


_TREE_METHOD = Analysis(
    hclustCBI, POINTS, columns=METHOD_COLUMNS, outcome=method_outcome, cautions=_tied_merges
)
declare(_TREE_METHOD)
declare(dataclasses.replace(_TREE_METHOD, function=disthclustCBI, takes=DISTANCES))
