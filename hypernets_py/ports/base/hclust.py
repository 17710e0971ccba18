"""R's ``hclust`` and ``cutree``."""

import dataclasses
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...analysis.calls import Call
from ...analysis.declaration import Analysis, DataKind, Picture, declare
from ...analysis.outcome import Outcome
from ...analysis.results import Packed, Result
from ...analysis.tables import Columns, Stage, numbered
from ...errors import BadInput
from ...runtime.arithmetic import X86_64, arithmetic
from ...runtime.checks import Floats, Ints, as_list, number, numeric_matrix, wholes
from .agglomerate import NotFinite, agglomerate
from .arguments import full_name
from .coerce import as_text
from .cuts import clusters_at, cut, leaf_order
from .dist import DISTANCES, Dist, as_dist
from .kinds import USUAL_LINKAGES, tied_merges, with_noise
from .lance_williams import METHODS
from .platform_ties import noting_ties, warn_of_ties
from .point_trees import point_tree


@dataclass(frozen=True, repr=False, eq=False)
class Hclust(Result):
    """A tree of merges, with the fields of R's ``hclust`` object.

    Attributes
    ----------
    merge : ndarray of shape (n - 1, 2)
        What each step joins: -i is row i and +j is the cluster made at step j, counted from 1.
    height : ndarray of shape (n - 1,)
        The distance between the two clusters of each step.
    order : ndarray of shape (n,)
        The rows from left to right in the dendrogram, counted from 1.
    labels : pandas.Index or None
        The row names.
    method, dist_method : str
        The linkage, and the metric if known.
    """

    merge: Ints
    height: Floats
    order: Ints
    labels: pd.Index | None
    method: str
    dist_method: str | None

    def for_r(self) -> Packed:
        labels = None if self.labels is None else as_text(self.labels)
        fields = {"merge": self.merge, "height": self.height, "order": self.order, "labels": labels}
        return Packed(fields, 'structure({0}, class = "hclust")')

    def to_linkage(self) -> Floats:
        """The tree as a SciPy linkage matrix. SciPy's ``dendrogram`` draws it in R's order."""
        n = len(self.order)
        children = np.where(self.merge < 0, -self.merge - 1, self.merge + n - 1)
        sizes = [1] * n
        for left, right in children.tolist():
            sizes.append(sizes[left] + sizes[right])
        return np.column_stack([children, self.height, sizes[n:]])


def linkage_method(method: Any) -> str:
    """Check the name of a linkage method and spell it out. "ward" is R's old name for "ward.D"."""
    return full_name("method", "ward.D" if method == "ward" else method, METHODS)


def hclust(
    d: Dist | Floats, method: str = "complete", members: Any = None, *, n_jobs: int | None = None
) -> Hclust:
    """Cluster hierarchically, with the merges, heights and tie rules of R's ``hclust``.

    Of equally close pairs, the one with the lowest row merges first. The time grows with the
    square of the number of rows. The work needs one copy of `d`, but "ward.D2" and "single" need no
    distances at all for ``hclust(dist(x), method)`` on a long table without missing cells.

    Parameters
    ----------
    d : Dist or ndarray
        Distances from `dist` or `as_dist`, or a SciPy condensed vector.
    method : str
        "ward.D", "ward.D2", "single", "complete", "average", "mcquitty", "median" or "centroid",
        or the start of one. SciPy's "ward" is "ward.D2". As in R, "median" and "centroid" use `d`
        as it is; pass ``d ** 2`` for their geometric meaning.
    members : array-like of shape (n,), optional
        The size of the cluster that each row stands for.
    n_jobs : int, optional
        The number of threads; all cores by default.

    Returns
    -------
    Hclust

    Examples
    --------
    >>> from hypernets_py import dist
    >>> tree = hclust(dist([0, 1, 4, 9]), "average")
    >>> tree.merge.tolist(), tree.height.round(2).tolist()
    ([[-1, -2], [-3, 1], [-4, 2]], [1.0, 3.5, 7.33])
    """
    method = linkage_method(method)
    if not isinstance(d, Dist) and not (isinstance(d, np.ndarray) and d.ndim == 1):
        raise BadInput(
            "`d` must hold distances: pass a table of observations through `dist`, "
            "or a square distance matrix through `as_dist`."
        )
    d = as_dist(d)
    if d.Size < 2:
        raise BadInput("A tree needs at least 2 rows.")
    if members is not None:
        members = numeric_matrix("members", members).ravel()
        if len(members) != d.Size or (members <= 0).any():
            raise BadInput(f"`members` must hold a positive size for each of the {d.Size:,} rows.")
    try:
        if (pending := d._pending) and members is None and arithmetic() is X86_64:
            threads = pending.n_jobs if n_jobs is None else n_jobs
            merge, height = point_tree(pending.points, method, threads)
        else:
            merge, height = agglomerate(d.values, d.Size, method, members, n_jobs=n_jobs)
    except NotFinite:
        d.require_finite("d")
        raise
    tree = Hclust(merge, height, leaf_order(merge), d.labels, method, d.method)
    return noting_ties(tree, d, members)


def cutree(tree: Hclust, k: Any = None, h: Any = None) -> pd.Series | pd.DataFrame:
    """Cut a tree into clusters, as R's ``cutree`` does.

    Parameters
    ----------
    tree : Hclust
        From `hclust` or `corpus_clust`.
    k : int or sequence of int, optional
        The number of clusters. It overrides `h`.
    h : float or sequence of float, optional
        The height of the cut. A merge at exactly this height stays.

    Returns
    -------
    pandas.Series or pandas.DataFrame
        Each row's cluster, numbered from 1 by first appearance. Several cuts give a column each.

    Examples
    --------
    >>> from hypernets_py import dist
    >>> cutree(hclust(dist(range(6)), "single"), k=3).tolist()
    [1, 1, 1, 1, 2, 3]
    """
    if not isinstance(tree, Hclust):
        raise BadInput(f"`tree` must come from `hclust`, not be a {type(tree).__name__}.")
    names: list[Any]
    if k is not None:
        names = counts = wholes("k", k, 1, len(tree.order))
    elif h is not None and (names := as_list(h)):
        heights = [at if at in (math.inf, -math.inf) else number("h", at) for at in names]
        counts = [clusters_at(tree.height, at) for at in heights]
    else:
        raise BadInput("Give `k`, a number of clusters, or `h`, a height.")
    warn_of_ties(tree, counts if k is not None else heights, by_height=k is None)
    cuts = [cut(tree.merge, count) + 1 for count in counts]
    if len(cuts) == 1:
        return pd.Series(cuts[0], index=tree.labels, name="cluster", copy=False)
    return pd.DataFrame(np.transpose(cuts), index=tree.labels, columns=names, copy=False)


def tree_stage(tree: Hclust, in_r: str) -> Stage:
    """The stage at which a tree is compared with the R expression `in_r`, merge by merge."""
    table = numbered("step", height=tree.height, left=tree.merge[:, 0], right=tree.merge[:, 1])
    code = "data.frame(step = seq_along(height), height, left = merge[, 1], right = merge[, 2])"
    cause = (
        "Two merges tie or nearly tie, and R takes the other first. Its sums can round differently "
        "on another processor."
    )
    return Stage("tree", {"tree": table}, {"tree": f"with({in_r}, {code})"}, cause)


def _growing(call: Call) -> Call:
    """The call that grew the tree that is cut, or else one that grows it from its own heights."""
    if call.source is not None:
        return call.source
    from scipy.cluster.hierarchy import cophenet

    linkage = call.data.to_linkage()
    linkage[:, 2] = np.maximum.accumulate(linkage[:, 2])
    return Call(hclust, as_dist(cophenet(linkage)), {"method": "single"})


def _shuffled(call: Call, order: Ints) -> Call:
    return call.after((growing := _growing(call)).on(as_dist(growing.data).take(order)))


def _noisy(call: Call, seed: int) -> Call:
    d = as_dist((growing := _growing(call)).data)
    return call.after(growing.on(dataclasses.replace(d, values=with_noise(d.values, seed))))


def _tied_merges(call: Call) -> Iterator[str]:
    return tied_merges(as_dist(call.data).values, linkage_method(call.settings["method"]))


def _coarse_cuts(call: Call) -> Call:
    ks = range(2, min(len(call.result.order), 10) + 1)
    return Call(cutree, call.result, {"k": ks}, call)


def _cuts_outcome(call: Call) -> Outcome:
    by = "h" if call.settings["k"] is None else "k"
    cuts = zip(as_list(call.settings[by]), pd.DataFrame(call.result).to_numpy().T, strict=True)
    notes = []
    if call.source is None:
        notes.append("Only the tree's own ties are tried. Audit hclust to grow it anew.")
    partitions = {f"{by} = {at:g}": labels for at, labels in cuts}
    return Outcome(pd.RangeIndex(len(call.result)), partitions, notes=notes)


TREE = DataKind(
    "tree",
    hclust,
    Hclust,
    shuffled=_shuffled,
    noisy=_noisy,
    cautions=lambda call: _tied_merges(_growing(call)),
)
TREE_COLUMNS = Columns(incidental="method|labels", unshared="labels|dist_method")
declare(
    Analysis(
        hclust,
        DISTANCES,
        columns=TREE_COLUMNS,
        tables=lambda call: tree_stage(call.result, "result").ours,
        cut=_coarse_cuts,
        cautions=_tied_merges,
        choices={"method": USUAL_LINKAGES},
        pictures=lambda call: [Picture("The tree.", "plot_dendrogram", (call.result,))],
    )
)
declare(Analysis(cutree, TREE, columns=Columns(labels=".*"), outcome=_cuts_outcome))
