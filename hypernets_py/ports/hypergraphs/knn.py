"""Build a hypergraph of nearest neighbours."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csc_array

from ...analysis.calls import Call
from ...analysis.declaration import Analysis, RCall, declare
from ...analysis.results import Packed
from ...errors import BadInput, NonpositiveSimilarity
from ...runtime.checks import Floats, Ints, choice, listing, numeric_matrix, unique_names, whole
from ...runtime.kernels import hot_kernel, kernel
from ...runtime.memory import require_memory
from ...runtime.threads import thread_map
from ..base.coerce import as_text, is_default_index
from ..base.collation import sort_order
from ..base.kinds import POINTS
from .kind import HYPERGRAPH_COLUMNS
from .structure import Hypergraph

_BATCH_CELLS = 4_000_000


def knn_hypergraph(
    embeddings: Any, k: int, weight: str = "cosine", *, collation: str = "C"
) -> Hypergraph:
    """Make each row a hyperedge of itself and its `k` most cosine-similar rows.

    The search is exact, so its time grows with the square of the rows; its memory does not.

    Parameters
    ----------
    embeddings : DataFrame or array of shape (n_rows, n_dimensions)
        A DataFrame's labels name the nodes; other rows are ``doc_1``, ``doc_2``, ...
    k : int
        Ties go to the name that sorts first.
    weight : {"cosine", "binary"}
    collation : str
        The order of names: "C" (by code point), or hypernets' "icu" or a locale.

    Returns
    -------
    Hypergraph

    Examples
    --------
    >>> knn_hypergraph([[1, 0], [2, 1], [1, 3]], k=1, weight="binary").incidence.toarray()
    array([[1., 1., 0.],
           [1., 1., 1.],
           [0., 0., 1.]])
    """
    choice("weight", weight, ("cosine", "binary"))
    points = numeric_matrix("embeddings", embeddings)
    n = len(points)
    k = whole("k", k, 1, n - 1)
    require_memory(48 * n * k, f"A hypergraph of {n:,} rows and {k:,} neighbours", "Lower `k`.")
    names = _row_names(embeddings, n)
    recipe = Call(
        knn_hypergraph,
        pd.DataFrame(points, index=names, copy=True),
        {"k": k, "weight": weight, "collation": collation},
    )
    order = sort_order(names, collation)
    nodes, points = pd.Index(names)[order], points[order]
    lengths = np.sqrt(np.einsum("ij,ij->i", points, points))
    if not (usable := (lengths > 0) & (lengths < np.inf)).all():
        raise BadInput(
            f"`embeddings` has rows with no direction (all zero): {listing(nodes[~usable])}. "
            "Drop them."
        )

    neighbours, cells = nearest_neighbours(points / lengths[:, None], k)
    if weight == "binary":
        cells[:] = 1.0
    elif (unfit := cells[:, -1] <= 0).any():
        raise NonpositiveSimilarity(
            f"A neighbour of {listing(nodes[unfit])} has a similarity of 0 or less, which cannot "
            "be a weight. Lower `k`, or set `weight` to 'binary'."
        )
    members = np.column_stack([np.arange(n), neighbours]).ravel()
    cells = np.column_stack([np.ones(n), cells]).ravel()
    incidence = csc_array((cells, members, np.arange(n + 1) * (k + 1)), shape=(n, n))
    return Hypergraph(incidence, nodes, nodes, False, collation, recipe=recipe)


def _row_names(embeddings: Any, n: int) -> list[str]:
    if not isinstance(embeddings, pd.DataFrame) or is_default_index(embeddings.index):
        return [f"doc_{i}" for i in range(1, n + 1)]
    names = [name for name in as_text(embeddings.index) if name]
    if len(names) < n:
        raise BadInput("Some rows of `embeddings` have no label; name every row.")
    unique_names("The row labels of `embeddings`", names)
    return names


def nearest_neighbours(unit: Floats, k: int) -> tuple[Ints, Floats]:
    """Each row's `k` most similar other rows, best first, and their similarities."""
    n, rough = len(unit), unit.astype(np.float32)
    neighbours, similarities = np.empty((n, k), np.int64), np.full((n, k), -np.inf)
    batch = min(max(64, _BATCH_CELLS // n), 256)

    def search(first: int) -> None:
        products = rough[first : first + batch] @ rough.T
        _select(unit, first, products, np.empty(k), neighbours, similarities)

    thread_map(search, range(0, n, batch))
    return neighbours, similarities


@hot_kernel
def _insert(best: Floats, rows: Ints, value: float, row: int) -> None:
    """Put `value` into a descending list, after its equals, and let the last entry go."""
    place = best.size - 1
    while place > 0 and best[place - 1] < value:
        best[place], rows[place] = best[place - 1], rows[place - 1]
        place -= 1
    best[place], rows[place] = value, row


@kernel
def _select(
    unit: Floats,
    first: int,
    products: NDArray[np.float32],
    rough_best: Floats,
    neighbours: Ints,
    similarities: Floats,
) -> None:
    # Single precision makes the shortlist. Its rows are then measured alike in double
    # precision, so that repeated rows tie exactly whatever BLAS does.
    error = (unit.shape[1] + 4) * 2.0**-23
    for i in range(first, first + len(products)):
        rough, best, rows = products[i - first], similarities[i], neighbours[i]
        rough[i] = cutoff = -np.inf
        for place in range(rough_best.size):
            rough_best[place] = cutoff
        for other in range(rough.size):
            if rough[other] > cutoff:
                _insert(rough_best, rows, float(rough[other]), other)
                cutoff = rough_best[-1]
        for other in range(rough.size):
            if rough[other] >= cutoff - error:
                similarity = 0.0
                for j in range(unit.shape[1]):
                    similarity += unit[i, j] * unit[other, j]
                if similarity > best[-1]:
                    _insert(best, rows, similarity, other)


declare(
    Analysis(
        knn_hypergraph,
        POINTS,
        RCall(lambda call: {"embeddings": Packed(call.result.recipe.data, "as.matrix({0})")}),
        HYPERGRAPH_COLUMNS,
    )
)
