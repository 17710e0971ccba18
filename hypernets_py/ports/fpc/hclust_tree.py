"""Every branch of a tree as a cluster: ``hclusttreeCBI`` and ``disthclusttreeCBI``."""

from collections.abc import Sequence

from ...errors import BadInput
from ...runtime.checks import Ints, whole
from ..base.arguments import refuse_unported
from ..base.cuts import cut
from ..base.dist import Dist
from .hclust import Linkage, TreeMethod, declare_tree_methods
from .method import CBIResult, Data, Fit, Prepared, Scaling, interface_of
from .overlaps import branches_of
from .tied_trees import tried_elsewhere


class DistanceBranchesMethod(TreeMethod):
    """See `disthclusttreeCBI`."""

    name = "hclust, full tree"
    needs_distances = True

    def __init__(self, minlevel: int, method: Linkage | None) -> None:
        super().__init__(method)
        self.minlevel = whole("minlevel", minlevel)

    @tried_elsewhere
    def fit(self, data: Prepared, rows: Ints, drawn: object, n_jobs: int | None = 1) -> Fit:
        n = len(rows)
        if n <= self.minlevel:
            raise BadInput(f"`minlevel` must be below the {n} rows of the tree; lower it.")
        merge, height = self.grow(data, rows, n_jobs)
        branches = branches_of(merge, 0 if self.minlevel == 1 else n + self.minlevel - 2)
        nc = len(branches.start)
        return Fit(cut(merge, 2), nc, nc, (merge, height), overlapping=branches)


class BranchesMethod(DistanceBranchesMethod):
    """See `hclusttreeCBI`."""

    needs_distances = False

    def __init__(
        self, minlevel: int, method: Linkage | None, scaling: bool | Sequence[float]
    ) -> None:
        super().__init__(minlevel, method)
        self.scaling = Scaling(scaling)

    def prepare(self, data: Data, distances: bool) -> Prepared:
        if distances:  # fpc fails here.
            raise BadInput("hclusttreeCBI takes a table; use disthclusttreeCBI for distances.")
        return super().prepare(data, distances)


@interface_of(BranchesMethod)
def hclusttreeCBI(
    data: Data,
    minlevel: int = 2,
    method: Linkage | None = None,
    scaling: bool | Sequence[float] = True,
    **unported: object,
) -> CBIResult:
    """Take every branch of a tree as a cluster, as a `clustermethod` or on its own.

    The clusters overlap, and come in the order of their merges. `clusterboot` scores each
    against every branch of a run's tree.

    Parameters
    ----------
    data : DataFrame or array-like of shape (n_rows, n_columns)
    minlevel : int
        The clusters are the merges from number `minlevel` - 1 on, without the last. With 1, the
        single rows come first. It is not a size.
    method, scaling
        As for `hclustCBI`.

    Returns
    -------
    CBIResult
        ``clusterlist`` has the clusters, ``partition`` the cut into two, and ``result`` the tree.

    Examples
    --------
    >>> fit = hclusttreeCBI([0, 1, 3, 10, 14], method="single")
    >>> [mask.nonzero()[0].tolist() for mask in fit.clusterlist]
    [[0, 1], [0, 1, 2], [3, 4]]
    """
    refuse_unported("hclusttreeCBI", unported)
    tree = BranchesMethod(minlevel, method, scaling)
    return tree.cluster(data, tree.prepare(data, isinstance(data, Dist)))


@interface_of(DistanceBranchesMethod)
def disthclusttreeCBI(
    dmatrix: Data, minlevel: int = 2, method: Linkage | None = None, **unported: object
) -> CBIResult:
    """Take every branch of a tree of given distances as a cluster.

    Parameters
    ----------
    dmatrix : Dist or square matrix
    minlevel, method
        As for `hclusttreeCBI`.

    Returns
    -------
    CBIResult
        As from `hclusttreeCBI`.

    Examples
    --------
    >>> from hypernets_py import dist
    >>> disthclusttreeCBI(dist([0, 1, 3, 10, 14]), method="single").sizes.tolist()
    [2, 3, 2]
    """
    refuse_unported("disthclusttreeCBI", unported)
    tree = DistanceBranchesMethod(minlevel, method)
    return tree.cluster(dmatrix, tree.prepare(dmatrix, True))


declare_tree_methods(hclusttreeCBI, disthclusttreeCBI)
