"""Cuts of a tree, on data and on distances: ``hclustCBI`` and ``disthclustCBI``."""

import dataclasses
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, get_args

import numpy as np

from ...analysis.calls import Call
from ...analysis.declaration import Analysis, declare
from ...errors import BadInput, warn, withheld
from ...runtime.checks import Floats, Ints, choice, number, whole
from ..base.agglomerate import NotFinite, agglomerate
from ..base.arguments import refuse_unported
from ..base.cuts import clusters_at, cut, leaf_order
from ..base.dist import DISTANCES, Dist, row_labels
from ..base.hclust import Hclust, linkage_method
from ..base.kinds import POINTS, USUAL_LINKAGES, tied_merges
from ..base.metrics import pair_distances, take_rows
from ..base.point_trees import point_tree
from .declarations import METHOD_COLUMNS, method_outcome
from .lookup import find_method
from .method import (
    CBIResult,
    Data,
    Fit,
    Prepared,
    Scaling,
    checked_distances,
    checked_points,
    interface_of,
    row_count,
)
from .slips import coordinates, warn_of_coordinates
from .tied_trees import WatchesTies, tried_elsewhere

Cut = Literal["number", "level", "height"]
Linkage = Literal[
    "ward.D", "ward.D2", "single", "complete", "average", "mcquitty", "median", "centroid"
]


class TreeMethod(WatchesTies):
    """What the methods that grow a tree share. Those for tables have a `scaling`."""

    def __init__(self, method: Linkage | None) -> None:
        if method is None:
            raise BadInput('Give the linkage as `method`, such as "average" or "ward.D2".')
        self.linkage = linkage_method(method)

    def prepare(self, data: Data, distances: bool) -> Prepared:
        if not distances:
            return self.scaling.check(checked_points(data, allow_missing=True))
        if not self.needs_distances:
            if self.scaling.divisors is not None:
                raise BadInput("Distances have no columns to divide; use disthclustCBI for them.")
            warn_of_coordinates("hclustCBI", "You probably meant disthclustCBI.")
        return checked_distances(data)

    def distances(self, data: Prepared, rows: Ints, n_jobs: int | None) -> Floats:
        """A fresh copy of the condensed distances between `rows`."""
        if self.needs_distances and isinstance(data, Dist):
            return take_rows(data.values, data.Size, rows)
        return pair_distances(self._points(data, rows), n_jobs=n_jobs)

    def _points(self, data: Prepared, rows: Ints) -> Floats:
        sample = coordinates(data, rows)
        # In R a constant column scales to NaN, which `dist` then treats as missing.
        return self.scaling.apply(sample, sample, np.nan)

    def grow(self, data: Prepared, rows: Ints, n_jobs: int | None) -> tuple[Ints, Floats]:
        """The merges and heights of the tree of `rows`."""
        n = len(rows)
        try:
            if not isinstance(data, Dist):
                return point_tree(self._points(data, rows), self.linkage, n_jobs)
            distances = self.distances(data, rows, n_jobs)
            return agglomerate(distances, n, self.linkage, overwrite=True, n_jobs=n_jobs)
        except NotFinite:
            Dist(self.distances(data, rows, n_jobs), n).require_finite("data")
            raise

    def describe(self, original: Data, data: Prepared, fit: Fit) -> Hclust:
        merge, height = fit.model
        names = data.labels if isinstance(data, Dist) else row_labels(original)
        metric = data.method if isinstance(data, Dist) and self.needs_distances else "euclidean"
        return Hclust(merge, height, leaf_order(merge), names, self.linkage, metric)

    def bytes_per_fit(self, n_rows: int) -> int:
        return 4 * n_rows**2


class DistanceCutMethod(TreeMethod):
    """See `disthclustCBI`."""

    name = "hclust"
    needs_distances = True

    def __init__(self, k: float, cut: Cut, method: Linkage | None, noisecut: float) -> None:
        self.at_height = choice("cut", cut, get_args(Cut)) != "number"
        self.k = number("k", k)
        if not self.at_height and self.k != whole("k", math.floor(self.k)):
            warn(
                f"As in R, `k={k}` cuts the tree into {math.floor(k)}. For a height, you probably "
                'meant `cut="level"`.'
            )
        super().__init__(method)
        self.noisecut = number("noisecut", noisecut, 0)

    @tried_elsewhere
    def fit(self, data: Prepared, rows: Ints, drawn: object, n_jobs: int | None = 1) -> Fit:
        n = len(rows)
        if n < 2 or (n < int(self.k) and not self.at_height):
            raise BadInput(f"{n} rows are too few for this cut of a tree; lower `k`.")
        merge, height = self.grow(data, rows, n_jobs)
        k = clusters_at(height, self.k) if self.at_height else int(self.k)
        labels, nccl = cut(merge, k), k
        if self.noisecut >= 1:
            is_large = np.bincount(labels) > self.noisecut
            nccl = int(is_large.sum())
            labels = np.where(is_large, np.cumsum(is_large) - 1, nccl)[labels]
        return Fit(labels, nccl + (nccl < k), nccl, (merge, height))


class CutMethod(DistanceCutMethod):
    """See `hclustCBI`."""

    name = "hclust/cutree"
    needs_distances = False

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


@interface_of(CutMethod)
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
        Missing cells are treated as in `dist`. The tree needs 4 n² bytes. As in R, the rows of
        a `Dist` are read as coordinates, with a warning.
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
    tree = CutMethod(k, cut, method, scaling, noisecut)
    return tree.cluster(data, tree.prepare(data, isinstance(data, Dist)))


@interface_of(DistanceCutMethod)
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
    tree = DistanceCutMethod(k, cut, method, noisecut)
    return tree.cluster(dmatrix, tree.prepare(dmatrix, True))


def _tied_merges(call: Call) -> Iterator[str]:
    options = {name: value for name, value in call.arguments.items() if name != "diss"}
    with withheld():  # The call itself has given any warning.
        method = find_method(call.function, call.data, options)
        assert isinstance(method, TreeMethod)
        prepared = method.prepare(call.data, method.needs_distances or isinstance(call.data, Dist))
    distances = method.distances(prepared, np.arange(row_count(prepared)), None)
    return tied_merges(distances, method.linkage)


def declare_tree_methods(
    on_table: Callable[..., CBIResult], on_distances: Callable[..., CBIResult]
) -> None:
    """Declare a method that grows a tree from a table, and its twin for distances."""
    analysis = Analysis(
        on_distances,
        DISTANCES,
        columns=METHOD_COLUMNS,
        outcome=method_outcome,
        cautions=_tied_merges,
        choices={"method": USUAL_LINKAGES},
    )
    declare(analysis)
    choices = {**analysis.choices, "scaling": ("scaling", (True, False))}
    kinds = POINTS, DISTANCES
    declare(dataclasses.replace(analysis, function=on_table, takes=kinds, choices=choices))


declare_tree_methods(hclustCBI, disthclustCBI)
