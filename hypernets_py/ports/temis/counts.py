"""Sums and filters on a sparse table of counts."""

import numpy as np
from scipy.sparse import csr_array

from ...runtime.checks import Bools, Floats, Ints


def totals(counts: csr_array, axis: int) -> Floats:
    """The sums of the columns (`axis` 0) or of the rows (1)."""
    return np.asarray(counts.sum(axis=axis), float)


def cell_rows(counts: csr_array) -> Ints:
    """The row of each stored cell."""
    return np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))


def pooled(counts: csr_array, groups: Ints, n_groups: int) -> csr_array:
    """The sums of the rows in each group. A row in group -1 is left out."""
    rows = np.flatnonzero(groups >= 0)
    members = csr_array((np.ones(len(rows)), (groups[rows], rows)), (n_groups, len(groups)))
    return (members @ counts).tocsc().tocsr()  # The quickest way to sort each row's columns.


def frequent_terms(counts: csr_array, sparsity: float) -> Bools:
    """tm's ``removeSparseTerms``: the columns filled in more than 1 - `sparsity` of the rows."""
    n_rows, n_columns = counts.shape
    # Rounding decides a term on the edge, as it does in R.
    return np.bincount(counts.indices, minlength=n_columns) > n_rows * (1 - sparsity)
