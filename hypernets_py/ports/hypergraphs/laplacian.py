"""The Laplacian of a hypergraph."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...analysis.declaration import Analysis, declare
from ...analysis.results import Result
from ...analysis.tables import Columns
from ...errors import BadInput
from ...runtime.blas import single_threaded_blas
from ...runtime.checks import Floats, choice, listing
from ...runtime.memory import require_memory
from ..base.coerce import is_default_index
from .connectivity import require_connected
from .ignored_weights import warn_of_ignored_weights
from .kind import HYPERGRAPH
from .node_arguments import named_weights
from .structure import LARGEST_WEIGHT, Hypergraph, check_hypergraph
from .transition import TYPES, LaplacianType, Similarity, similarity
from .walk_operator import Walk, dense, times, times_columns

if TYPE_CHECKING:
    from scipy.sparse.linalg import LinearOperator

EdgeWeights = ArrayLike | Mapping[str, float] | Literal["idf"] | None


@dataclass(frozen=True, repr=False, eq=False)
class Laplacian(Result):
    """A normalised hypergraph Laplacian L, held as sparse factors.

    Attributes
    ----------
    type : str
    nodes : pandas.Index
    pi : pandas.Series
        The stationary distribution of the walk, by node.
    edge_weights : pandas.Series
        By hyperedge.
    """

    type: str
    nodes: pd.Index
    pi: pd.Series
    edge_weights: pd.Series
    _walk: Walk

    def as_r(self) -> dict[str, Any]:
        return {"values": self.matrix, "pi": self.pi, "edge_weights": self.edge_weights}

    @property
    def operator(self) -> "LinearOperator":
        """L as a ``scipy.sparse.linalg.LinearOperator``, which works at any size."""
        from scipy.sparse.linalg import LinearOperator

        def on_vector(vector: ArrayLike) -> Floats:
            vector = np.array(vector, dtype=float).ravel()
            return vector - times(self._walk, vector)

        def on_matrix(columns: Floats) -> Floats:
            return columns - times_columns(self._walk, columns)

        shape = (len(self.nodes),) * 2
        return LinearOperator(shape, on_vector, on_vector, on_matrix, float, on_matrix)

    @functools.cached_property
    def matrix(self) -> pd.DataFrame:
        """L as a dense table. It is refused if it would not fit in memory."""
        n = len(self.nodes)
        require_memory(16 * n * n, f"The dense Laplacian of {n:,} nodes", "Use `.operator`.")
        values = dense(self._walk)
        np.subtract(0.0, values, out=values)
        values[np.diag_indices(n)] += 1
        return pd.DataFrame(values, index=self.nodes, columns=self.nodes, copy=False)


def hg_laplacian(
    hg: Hypergraph, type: LaplacianType = "zhou", edge_weights: EdgeWeights = None
) -> Laplacian:
    """Return the normalised Laplacian of a connected hypergraph.

    Let X be the incidence, B its pattern of 0 and 1, and W the edge weights. Dv holds the node
    degrees BW1, De the hyperedges' sizes Bᵀ1, and Dx their totals Xᵀ1. Then

    - "zhou": L = I - Dv^-½ B W De^-1 Bᵀ Dv^-½.
    - "random_walk": L = I - (Π^½ P Π^-½ + Π^-½ Pᵀ Π^½) / 2, for the walk
      P = Dv^-1 B W Dx^-1 Xᵀ and its stationary distribution Π.

    Parameters
    ----------
    hg : Hypergraph
    type : {"zhou", "random_walk"}
        Zhou, Huang and Schölkopf's, which ignores the cell values; or that of Hayashi and
        others, whose walk follows their ratios within each hyperedge. Weights that the type
        ignores get a warning.
    edge_weights : float, sequence, mapping by hyperedge or "idf", optional
        Positive weights. By default 1 for "zhou", and for "random_walk" 1 plus the standard
        deviation of the hyperedge's cells.

    Returns
    -------
    Laplacian

    Examples
    --------
    >>> laplacian = hg_laplacian(Hypergraph([[1, 0], [1, 1], [0, 1]]))
    >>> laplacian.pi.tolist(), laplacian.matrix.iloc[0].round(3).tolist()
    ([0.25, 0.5, 0.25], [0.5, -0.354, 0.0])
    """
    walk, pi, weights = checked_similarity(hg, type, edge_weights)
    return Laplacian(
        type, hg.nodes, pd.Series(pi, hg.nodes), pd.Series(weights, hg.hyperedges), walk
    )


def checked_similarity(hg: Hypergraph, type: str, edge_weights: EdgeWeights) -> Similarity:
    """Check the arguments that the spectral verbs share, and return T = I - L."""
    check_hypergraph(hg)
    choice("type", type, TYPES)
    weights = checked_edge_weights(hg, edge_weights)
    require_connected(hg)
    if hg.incidence.nnz == 0:
        raise BadInput("The hypergraph has no memberships; add a hyperedge.")
    warn_of_ignored_weights(hg, type, weights is not None)
    with single_threaded_blas():
        return similarity(hg.incidence, type, weights)


def checked_edge_weights(hg: Hypergraph, edge_weights: Any) -> Floats | None:
    """One positive weight per hyperedge, or None for the default."""
    if edge_weights is None:
        return None
    if isinstance(edge_weights, str) and edge_weights == "idf":
        if hg.text is None or hg.text.weight != "tfidf" or hg.text.node_kind != "doc":
            raise BadInput(
                "`edge_weights` 'idf' needs a bag of words with documents as nodes, built with "
                "`weight` 'tfidf'."
            )
        edge_weights = hg.text.vocabulary.set_index("word")["idf"]
    if isinstance(edge_weights, Mapping) or (
        isinstance(edge_weights, pd.Series) and not is_default_index(edge_weights.index)
    ):
        given = named_weights("edge_weights", edge_weights)
        named = dict(zip(given.index, given.tolist(), strict=True))
        edges = hg.hyperedges.tolist()
        if absent := [edge for edge in edges if edge not in named]:
            raise BadInput(f"`edge_weights` has no weight for {listing(absent)}; name them all.")
        edge_weights = [named[edge] for edge in edges]
    weights, n_edges = np.asarray(edge_weights), len(hg.hyperedges)
    if weights.dtype.kind not in "iuf" or weights.ndim > 1 or weights.size not in (1, n_edges):
        raise BadInput(
            f"`edge_weights` must be one number, a number for each of the {n_edges:,} "
            "hyperedges, or 'idf'."
        )
    weights = np.full(n_edges, weights, dtype=float)
    if not (fit := (weights >= 1 / LARGEST_WEIGHT) & (weights <= LARGEST_WEIGHT)).all():
        raise BadInput(
            f"`edge_weights` must be positive and finite (from 1e-100 to 1e100), but is "
            f"{weights[~fit][0]:g} for {listing(hg.hyperedges[~fit])}."
        )
    return weights


declare(Analysis(hg_laplacian, HYPERGRAPH, columns=Columns(unshared="type")))
