"""The sparse matrices of Matrix and slam, and the tables of counts that quanteda and tm build."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..errors import BadInput, log
from ..runtime.memory import require_memory
from .r_nodes import Node

if TYPE_CHECKING:
    from scipy import sparse

    from ..ports.temis.matrix import DocumentTermMatrix

Names = list[str] | None


def is_sparse(node: Node) -> bool:
    """Told by its slots, because a file does not say which classes an S4 class extends."""
    slots = node.attributes.keys()
    is_matrix = node.type == "S4" and "Dim" in slots and len(slots & {"i", "j", "p"}) == 2
    return is_matrix or "simple_triplet_matrix" in node.classes


def sparse_frame(node: Node) -> pd.DataFrame:
    return _frame(*_cells(node))


def counts(node: Node, meta: pd.DataFrame | None) -> "DocumentTermMatrix | pd.DataFrame":
    """Documents by terms. Weights such as tf-idf are no counts, and give a sparse frame."""
    from ..ports.temis.matrix import DocumentTermMatrix

    cells, docs, terms = _cells(node)
    if "TermDocumentMatrix" in node.classes:
        cells, docs, terms = cells.T.tocsc(), terms, docs
    try:
        return DocumentTermMatrix(cells, docs, terms, meta=meta)
    except BadInput as error:
        log.info("Read the %s as a sparse DataFrame: %s", node.classes[0], error)
        return _frame(cells, docs, terms)


def _frame(cells: "sparse.csc_array", rows: Names, columns: Names) -> pd.DataFrame:
    return pd.DataFrame.sparse.from_spmatrix(cells, rows, columns)


def _cells(node: Node) -> tuple["sparse.csc_array", Names, Names]:
    if node.type == "S4":
        cells, dimnames = _from_slots(node), node.attribute("Dimnames")
    else:
        fields = dict(zip(node.attribute("names"), (f.values for f in node.values), strict=True))
        cells, dimnames = _from_triplets(fields), fields.get("dimnames")
    rows, columns = (axis.values for axis in dimnames) if dimnames else (None, None)
    if _is_symmetric(node):
        rows = columns = columns or rows
    return cells, rows, columns


def _is_symmetric(node: Node) -> bool:
    return "uplo" in node.attributes and "diag" not in node.attributes


def _shape(n_rows: float, n_columns: float) -> tuple[int, int]:
    shape = int(n_rows), int(n_columns)
    # However few its cells, each row and column gets a name.
    require_memory(100 * sum(shape), f"a sparse matrix of shape {shape}", "Save a part of it.")
    return shape


def _numbers(values: Any) -> Any:
    return np.ma.filled(values.astype(float), np.nan)


def _from_triplets(fields: dict[str, Any]) -> "sparse.csc_array":
    from scipy import sparse

    places = tuple(fields[axis].astype(np.int64) - 1 for axis in "ij")
    shape = _shape(fields["nrow"][0], fields["ncol"][0])
    return sparse.csc_array((_numbers(fields["v"]), places), shape)


def _from_slots(node: Node) -> "sparse.csc_array":
    from scipy import sparse

    x, i, j, p = map(node.attribute, "xijp")
    shape = _shape(*node.attribute("Dim"))
    # A pattern matrix has no values: each cell that it lists is 1.
    values = np.ones(len(j if i is None else i)) if x is None else _numbers(x)
    if p is None:
        cells = sparse.csc_array((values, (i, j)), shape)
    else:
        if (np.diff(p) < 0).any():  # SciPy skips this check when it counts no cells.
            raise ValueError("the slot p must not decrease")
        layout, indices = (sparse.csc_array, i) if j is None else (sparse.csr_array, j)
        cells = layout((values, indices, p), shape)
        cells.check_format()
    if _is_symmetric(node):  # Only one triangle is saved.
        cells = cells + sparse.triu(cells, 1).T + sparse.tril(cells, -1).T
    elif node.attribute("diag") == ["U"]:  # A diagonal of ones is not saved.
        cells = cells + sparse.eye_array(shape[0])
    return sparse.csc_array(cells)
