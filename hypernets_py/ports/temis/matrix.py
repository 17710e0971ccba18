"""The table of counts that every other part of temis works on."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ...analysis.calls import Call
from ...analysis.results import Packed, Result
from ...errors import BadInput
from ...runtime.checks import as_list, as_pandas, numeric_matrix, unique_names
from ...runtime.memory import require_memory
from ..base.coerce import as_text
from ..base.collation import check_collation
from ..base.dist import row_labels


@dataclass(frozen=True, repr=False, eq=False, init=False)
class DocumentTermMatrix(Result):
    """How often each term occurs in each document. The table stays sparse.

    Parameters
    ----------
    counts : sparse matrix, DataFrame or array-like of shape (n_docs, n_terms)
        Whole numbers from 0, such as scikit-learn's ``CountVectorizer`` returns.
    docs, terms : sequence of str, optional
        The names of the rows and columns. By default a DataFrame's own, or else ``doc_1``, ...
        and ``term_1``, ...
    texts : sequence of str, optional
        The documents, to be shown with the clusters that they typify.
    meta : DataFrame, optional
        Variables that describe the documents, in the order of `docs`.
    collation : str
        The order in which the levels of a variable are sorted.
    call : Call, optional
        The call of `corpus_dtm` that made the table.

    Attributes
    ----------
    counts : scipy.sparse.csr_array

    Examples
    --------
    >>> DocumentTermMatrix([[2, 0], [1, 3]], ["a", "b"], ["ore", "rye"]).to_frame()
       ore  rye
    a    2    0
    b    1    3
    """

    counts: sparse.csr_array
    docs: list[str]
    terms: list[str]
    texts: list[str] | None = field(repr=False)
    meta: pd.DataFrame | None = field(repr=False)
    collation: str = field(repr=False)
    call: Call | None = field(repr=False)

    def __init__(
        self,
        counts: Any,
        docs: Any = None,
        terms: Any = None,
        *,
        texts: Any = None,
        meta: pd.DataFrame | None = None,
        collation: str = "icu",
        call: Call | None = None,
    ) -> None:
        counts, meta = as_pandas(counts), as_pandas(meta)
        if isinstance(counts, pd.DataFrame):
            docs = row_labels(counts) if docs is None else docs
            terms = counts.columns if terms is None else terms
        cells = _as_sparse(counts)
        docs, terms = _names("docs", docs, cells.shape[0]), _names("terms", terms, cells.shape[1])
        if texts is not None:
            texts = [text or "" for text in as_text(as_list(texts))]
        for name, rows in (("texts", texts), ("meta", meta)):
            if rows is not None and len(rows) != len(docs):
                raise BadInput(f"`{name}` has {len(rows):,} rows for {len(docs):,} documents.")
        vars(self).update(
            counts=_as_counts(cells, docs, terms),
            docs=docs,
            terms=terms,
            texts=texts,
            meta=None if meta is None else pd.DataFrame(meta).reset_index(drop=True),
            collation=check_collation(collation),
            call=call,
        )

    def __repr__(self) -> str:
        return (
            f"DocumentTermMatrix: {len(self.docs):,} documents, {len(self.terms):,} terms, "
            f"{self.counts.sum():,} occurrences in {self.counts.nnz:,} cells"
        )

    def as_r(self) -> dict[str, Any]:
        cells = self.counts.sorted_indices().tocoo()
        names = {"doc": pd.Index(self.docs)[cells.row], "term": pd.Index(self.terms)[cells.col]}
        counts = pd.DataFrame(names | {"count": cells.data})
        return {"docs": self.docs, "terms": self.terms, "counts": counts}

    def for_r(self) -> Packed:
        cells, names = self.counts.tocoo(), [self.docs, self.terms]
        return Packed(
            {"doc": cells.row + 1, "term": cells.col + 1, "count": cells.data, "names": names},
            "Matrix::sparseMatrix(\n  {0}$doc, {0}$term, x = {0}$count, dims = lengths({0}$names), "
            "dimnames = {0}$names\n)",
        )

    def to_frame(self) -> pd.DataFrame:
        """The counts as a dense table."""
        size = 8 * len(self.docs) * len(self.terms)
        require_memory(size, "The dense table of counts", "Use the sparse `counts`.")
        return pd.DataFrame(self.counts.toarray(), self.docs, self.terms, copy=False)


def as_dtm(dtm: Any) -> DocumentTermMatrix:
    """Take any table of counts where a `DocumentTermMatrix` is expected."""
    if isinstance(dtm, DocumentTermMatrix):
        return dtm
    if sparse.issparse(dtm) or np.ndim(dtm) == 2:
        return DocumentTermMatrix(dtm)
    raise BadInput(
        f"`dtm` must be a table of counts, not a {type(dtm).__name__}; "
        "pass texts through `corpus_dtm` first."
    )


def _as_sparse(counts: Any) -> sparse.csr_array:
    if isinstance(counts, pd.DataFrame) and counts.size and hasattr(counts, "sparse"):
        counts = counts.sparse.to_coo()
    if not sparse.issparse(counts):
        return sparse.csr_array(numeric_matrix("counts", counts))
    if counts.ndim != 2 or counts.dtype.kind not in "biuf":
        raise BadInput("`counts` must be numbers, with documents as rows and terms as columns.")
    # Narrow integers would overflow as repeated cells are added up.
    wide = counts.astype(float if counts.dtype.kind == "f" else np.int64, copy=True)
    cells = sparse.csr_array(wide)
    cells.sum_duplicates()
    cells.eliminate_zeros()
    return cells


def _as_counts(cells: sparse.csr_array, docs: list[str], terms: list[str]) -> sparse.csr_array:
    values = cells.data
    fit = (values > 0) & (values < 2**53) & (values == np.floor(values))
    if not fit.all():
        at = np.argmin(fit)
        doc, term = docs[np.searchsorted(cells.indptr, at, "right") - 1], terms[cells.indices[at]]
        raise BadInput(
            f"`counts` must be whole numbers from 0, but document {doc!r} has {values[at]:g} for "
            f"term {term!r}. Pass raw counts, not weights such as tf-idf."
        )
    return cells.astype(np.int64, copy=False)


def _names(what: str, names: Any, n: int) -> list[str]:
    if names is None:
        return [f"{what[:-1]}_{number}" for number in range(1, n + 1)]
    texts: list[Any] = as_text(as_list(names))
    if len(texts) != n:
        side = "rows" if what == "docs" else "columns"
        raise BadInput(f"`{what}` has {len(texts):,} names for the {n:,} {side} of `counts`.")
    if None in texts:
        raise BadInput(f"`{what}` lacks a name at position {texts.index(None) + 1}; fill it in.")
    unique_names(f"`{what}`", texts)
    return texts
