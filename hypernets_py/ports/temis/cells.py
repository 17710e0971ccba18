"""A sparse table as three plain arrays, which kernels take and which cost nothing to build."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...runtime.checks import Bools, Floats, Ints
from ...runtime.kernels import kernel


class Cells(NamedTuple):
    """Row i has `values[starts[i]:starts[i + 1]]` in those `columns`, which ascend."""

    starts: Ints
    columns: Ints
    values: Floats
    n_columns: int

    @classmethod
    def of(cls, table: sparse.csr_array) -> "Cells":
        """The cells of a SciPy table whose indices are sorted."""
        starts, columns = (np.asarray(part, np.int64) for part in (table.indptr, table.indices))
        return cls(starts, columns, np.asarray(table.data, float), int(table.shape[1]))

    def to_scipy(self) -> sparse.csr_array:
        """The same table for SciPy."""
        shape = self.n_rows, self.n_columns
        return sparse.csr_array((self.values, self.columns, self.starts), shape=shape)

    @property
    def n_rows(self) -> int:
        """The number of rows, empty ones included."""
        return len(self.starts) - 1

    def rows(self) -> Ints:
        """The row of each cell."""
        return np.repeat(np.arange(self.n_rows), self.starts[1:] - self.starts[:-1])

    def row_totals(self) -> Floats:
        """The sum of each row."""
        return np.bincount(self.rows(), self.values, self.n_rows).astype(float)

    def column_totals(self) -> Floats:
        """The sum of each column."""
        return np.bincount(self.columns, self.values, self.n_columns).astype(float)

    def keep_columns(self, keep: Bools) -> "Cells":
        """The table of the columns that `keep` marks."""
        kept = np.flatnonzero(keep[self.columns])
        columns = (np.cumsum(keep) - 1)[self.columns[kept]]
        return Cells(kept.searchsorted(self.starts), columns, self.values[kept], int(keep.sum()))

    def transposed(self, first: int = 0, stop: int | None = None) -> "Cells":
        """The transpose of the rows from `first` to `stop`."""
        starts = self.starts[first : None if stop is None else stop + 1]
        parts = _transpose(starts, self.columns, self.values, self.n_columns)
        return Cells(*parts, len(starts) - 1)

    def pooled(self, groups: Ints, n_groups: int) -> "Cells":
        """The sums of the rows in each group. A row in group -1 is left out."""
        order = np.argsort(groups, kind="stable")
        ends = groups[order].searchsorted(np.arange(n_groups + 1))
        return Cells(*_pool(*self, order, ends), self.n_columns).transposed().transposed()


@kernel
def _transpose(
    starts: Ints, columns: Ints, values: Floats, n_columns: int
) -> tuple[Ints, Ints, Floats]:
    free = np.zeros(n_columns + 2, np.int64)
    for at in range(starts[0], starts[-1]):
        free[columns[at] + 2] += 1
    for column in range(n_columns):
        free[column + 2] += free[column + 1]
    rows, moved = np.empty(free[-1], np.int64), np.empty(free[-1])
    for row in range(starts.size - 1):
        for at in range(starts[row], starts[row + 1]):
            place = free[columns[at] + 1]
            rows[place], moved[place] = row, values[at]
            free[columns[at] + 1] += 1
    return free[:-1], rows, moved


@kernel
def _pool(
    starts: Ints, columns: Ints, values: Floats, n_columns: int, order: Ints, ends: Ints
) -> tuple[Ints, Ints, Floats]:
    """Add up the rows `order[ends[g]:ends[g + 1]]` for each g. The columns come out unsorted."""
    new_starts = np.zeros(ends.size, np.int64)
    new_columns, sums = np.empty(values.size, np.int64), np.empty(values.size)
    place_after, used = np.zeros(n_columns, np.int64), 0
    for group in range(ends.size - 1):
        for row in order[ends[group] : ends[group + 1]]:
            for at in range(starts[row], starts[row + 1]):
                column = columns[at]
                if place_after[column] <= new_starts[group]:
                    new_columns[used], sums[used] = column, 0.0
                    used += 1
                    place_after[column] = used
                sums[place_after[column] - 1] += values[at]
        new_starts[group + 1] = used
    return new_starts, new_columns[:used], sums[:used]


def frequent_terms(counts: Cells, sparsity: float) -> Bools:
    """tm's ``removeSparseTerms``: the columns filled in more than 1 - `sparsity` of the rows."""
    # Rounding decides a term on the edge, as it does in R.
    return np.bincount(counts.columns, minlength=counts.n_columns) > counts.n_rows * (1 - sparsity)
