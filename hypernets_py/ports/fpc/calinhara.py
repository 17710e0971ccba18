"""``calinhara``: the Calinski-Harabasz index of a partition."""

from collections.abc import Iterator

from numpy.typing import ArrayLike

from ...analysis.calls import Call
from ...analysis.declaration import Analysis, Command, RCall, declare
from ...errors import BadInput
from ...runtime.checks import whole
from ..base.dist import DISTANCES, Dist
from ..base.kinds import POINTS
from .labels import is_numbered_from_one, label_codes, labels_in_files, with_numbers
from .method import Data, checked_points
from .slips import as_table, one_warning
from .variance_ratios import calinski_harabasz, total_and_within


def calinhara(x: Data, clustering: ArrayLike, cn: int | None = None) -> float:
    """Compute the Calinski-Harabasz index: the variance between clusters over that within.

    Parameters
    ----------
    x : DataFrame or array-like of shape (n_rows, n_columns)
    clustering : array-like of shape (n_rows,)
        Each row's cluster. Every label is a cluster, 0 too.
    cn : int, optional
        The number of clusters, if some are empty.

    Returns
    -------
    float

    Examples
    --------
    >>> calinhara([0, 2, 10, 12], [1, 1, 2, 2])
    50.0
    """
    with one_warning():
        if isinstance(x, Dist):
            x = as_table(x, "calinhara", "You probably meant `cluster_stats(d, clustering).ch`.")
        points = checked_points(x, name="x")
    labels, clusters = label_codes("clustering", clustering, len(points))
    k = len(clusters) if cn is None else whole("cn", cn, len(clusters))
    if not 1 < k < len(points):
        raise BadInput(
            f"`clustering` has {'one cluster' if k == 1 else f'{k:,} clusters'}; the index needs "
            f"at least 2, and fewer than the {len(points):,} rows."
        )
    return calinski_harabasz(*total_and_within(points, labels), len(points), k)


def _differences(call: Call) -> Iterator[str]:
    if not is_numbered_from_one(call):
        yield "fpc miscounts labels other than 1 to k. Here they are renumbered."


declare(
    Analysis(
        calinhara,
        (POINTS, DISTANCES),
        RCall(nearest=with_numbers),
        differences=_differences,
        row_arguments=("clustering",),
        command=Command(
            examples=("measures.csv --clustering clusters.csv",), prepare=labels_in_files
        ),
    )
)
