"""The hypergraph object."""

import abc
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, issparse

from ...analysis.calls import Call
from ...analysis.results import Result
from ...errors import BadInput
from ...runtime.checks import as_list, as_pandas, flag, numeric_matrix, unique_names
from ..base.coerce import as_text
from ..base.collation import check_collation

LARGEST_WEIGHT = 1e100  # Sums of squares of larger ones could overflow.


class TableSource(abc.ABC):
    """A fitted model whose tables `hg_get` serves. `hg_agreement` reads its "documents"."""

    @abc.abstractmethod
    def table(self, what: str | None, **options: Any) -> pd.DataFrame:
        """The table called `what`, or the main one."""


@dataclass(frozen=True, eq=False)
class TextLayer:
    """What a text hypergraph knows about its corpus."""

    construction: str
    node_kind: str  # "doc" or "word".
    weight: str
    documents: pd.DataFrame  # In input order, with the metadata.
    vocabulary: pd.DataFrame  # In sorted order.
    counts: csr_array | None = None  # Of a bag: the token counts, laid out like the incidence.
    sentences: pd.DataFrame | None = None


@dataclass(frozen=True, repr=False, eq=False)
class Hypergraph(Result):
    """Nodes, hyperedges and the weight of each node in each hyperedge.

    Most hypergraphs come from `text_hypergraph`, `group_hypergraph` or `knn_hypergraph`, which
    sort the names as R does. One built here from a matrix keeps the matrix's order.

    Parameters
    ----------
    incidence : sparse matrix, array or DataFrame of shape (n_nodes, n_hyperedges)
        Weights of 0 or more. It is held as a ``scipy.sparse.csr_array``.
    nodes, hyperedges : sequence of str, optional
        By default a DataFrame's labels, or ``node_1``, ... and ``edge_1``, ...
    sparse : bool, optional
        R's storage flag. Here it only sets how many eigenvalues `hg_cluster` lists. By default,
        whether `incidence` is sparse.
    collation : str
        How functions of this hypergraph sort names: "C", "icu" or a locale.

    Attributes
    ----------
    n_nodes, n_hyperedges : int
    dropped : frozenset of str
        The documents that had no word, and what `hg_subset` removed.

    Examples
    --------
    >>> Hypergraph([[1, 0], [2, 1], [0, 1]], nodes=["a", "b", "c"])
    Hypergraph: 3 nodes, 2 hyperedges, 4 memberships
    """

    incidence: Any
    nodes: Any = None
    hyperedges: Any = None
    sparse: Any = None
    collation: str = "C"
    _: KW_ONLY
    text: TextLayer | None = None
    edge_data: pd.DataFrame | None = None
    dropped: frozenset[str] = frozenset()
    recipe: Call | None = None  # The call that built it, so that R can be given the same one.

    def __post_init__(self) -> None:
        given = as_pandas(self.incidence)
        if self.recipe is None:
            matrix = as_incidence(given)
            labels = given.axes if isinstance(given, pd.DataFrame) else (None, None)
            nodes = _names("nodes", self.nodes, labels[0], matrix.shape[0], "node")
            edges = _names("hyperedges", self.hyperedges, labels[1], matrix.shape[1], "edge")
        else:  # A constructor hands over sound names, and a matrix of its own.
            matrix, nodes, edges = as_incidence(given, copy=False), self.nodes, self.hyperedges
        checked = {
            "incidence": matrix,
            "nodes": pd.Index(nodes),
            "hyperedges": pd.Index(edges),
            "sparse": issparse(given) if self.sparse is None else flag("sparse", self.sparse),
            "collation": check_collation(self.collation),
        }
        for name, value in checked.items():
            object.__setattr__(self, name, value)

    @property
    def n_nodes(self) -> int:
        return len(self.nodes)

    @property
    def n_hyperedges(self) -> int:
        return len(self.hyperedges)

    def as_r(self) -> dict[str, Any]:
        cells = self.incidence.tocsc().tocoo()
        names = {"node": self.nodes[cells.row], "hyperedge": self.hyperedges[cells.col]}
        return {
            "nodes": self.nodes,
            "hyperedges": self.hyperedges,
            "memberships": pd.DataFrame(names | {"weight": cells.data}),
            "sparse": self.sparse,
        }

    def __repr__(self) -> str:
        n_nodes, n_edges = self.incidence.shape
        kind = "Hypergraph"
        if self.text is not None:
            unit = "documents" if self.text.node_kind == "doc" else "words"
            kind = f"Text hypergraph ({self.text.construction}, nodes are {unit})"
        return (
            f"{kind}: {n_nodes:,} nodes, {n_edges:,} hyperedges, {self.incidence.nnz:,} memberships"
        )


def check_hypergraph(hg: Any) -> Hypergraph:
    """Return `hg` if it is a hypergraph."""
    if not isinstance(hg, Hypergraph):
        raise BadInput(
            f"`hg` must be a Hypergraph, not {type(hg).__name__}. Build one with "
            "text_hypergraph, group_hypergraph, knn_hypergraph or Hypergraph."
        )
    return hg


def as_incidence(given: Any, copy: bool = True) -> csr_array:
    """Return a matrix as sorted sparse rows of positive floats, as the stages expect it."""
    if not issparse(given):
        given = numeric_matrix("incidence", given)
    elif given.ndim != 2 or given.dtype.kind not in "biuf" or 0 in given.shape:
        raise BadInput("`incidence` must be a real matrix with at least one node and hyperedge.")
    matrix = csr_array(given.astype(float, copy=copy))  # Widen before repeated cells are added.
    matrix.sum_duplicates()
    if matrix.nnz and not (matrix.data.min() >= 0 and matrix.data.max() <= LARGEST_WEIGHT):
        cell = np.flatnonzero(~((matrix.data >= 0) & (matrix.data <= LARGEST_WEIGHT)))[0]
        row = np.searchsorted(matrix.indptr, cell, side="right")
        raise BadInput(
            f"`incidence` has {matrix.data[cell]} at row {row}, column {matrix.indices[cell] + 1}; "
            "weights must be from 0 to 1e100."
        )
    matrix.eliminate_zeros()
    return matrix


def with_own_columns(own: dict[str, Any], metadata: pd.DataFrame, renamed: str) -> pd.DataFrame:
    """Put generated columns before a user's. One whose name is taken follows the form `renamed`."""
    columns = dict(own)
    for name, column in metadata.items():
        label = name
        while label in columns or (label != name and label in metadata.columns):
            label = renamed.format(label)
        columns[label] = column.array
    return pd.DataFrame(columns)


def _names(argument: str, given: Any, labels: Any, count: int, stem: str) -> list[Any]:
    given = labels if given is None else given
    if given is None:
        return [f"{stem}_{i}" for i in range(1, count + 1)]
    names = as_text(as_list(given))
    if len(names) != count or None in names:
        raise BadInput(f"`{argument}` must be {count} names, none of them missing.")
    unique_names(f"The names in `{argument}`", names)
    return names
