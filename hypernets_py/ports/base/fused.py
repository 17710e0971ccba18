"""The sums of ``dist`` and ``hclust`` as R rounds them on Arm. No result of ours comes from these.

Arm's compilers fuse a product with the sum that follows, and round once. The forms here are those
that give the distances and heights of R 4.5 on Arm Linux, bit for bit.
"""

import math
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from ...runtime.checks import Floats
from ...runtime.kernels import hot_kernel, kernel


@intrinsic
def _fused(context: Any, a: Any, b: Any, c: Any) -> Any:
    """``a * b + c``, rounded once, on any processor."""
    signature = types.float64(types.float64, types.float64, types.float64)
    return signature, lambda _, code, __, values: code.fma(*values)


fused: Any = _fused


@kernel
def fused_euclidean(columns: Floats, out: Floats) -> None:
    """Fill `out` with the condensed distances. `columns` has a row for each column of the data."""
    n_columns, n = columns.shape
    counts, start = np.empty(n), 0
    for row in range(n - 1):
        totals = out[start : start + n - row - 1]
        for j in range(totals.size):
            totals[j] = counts[j] = 0.0
        for column in range(n_columns):
            own, others = columns[column, row], columns[column, row + 1 :]
            for j in range(totals.size):
                gap = own - others[j]
                totals[j] = fused(gap, gap, totals[j]) if gap == gap else totals[j]
                counts[j] += 1.0 if gap == gap else 0.0
        for j in range(totals.size):
            totals[j] = math.sqrt(totals[j] / (counts[j] / n_columns))
        start += totals.size


@hot_kernel
def fused_ward(
    x: Floats, y: Floats, h: float, a: float, b: float, sizes: Floats, out: Floats
) -> None:
    """Ward's distances to the union of two clusters of sizes `a` and `b`, that were `h` apart."""
    for k in range(out.size):
        s = sizes[k]
        out[k] = fused(-s, h, fused(a + s, x[k], (b + s) * y[k])) / (a + b + s)


@hot_kernel
def fused_mean(x: Floats, y: Floats, less: float, a: float, b: float, out: Floats) -> None:
    """The same for average linkage, and with something taken off, for centroid linkage."""
    for k in range(out.size):
        out[k] = (fused(a, x[k], b * y[k]) - less) / (a + b)
