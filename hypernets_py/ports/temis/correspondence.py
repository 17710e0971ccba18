"""The principal coordinates of correspondence analysis, without making the table dense."""

import numpy as np
from scipy import linalg, sparse
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, eigsh

from ...errors import ArbitraryResult, warn
from ...runtime.blas import single_threaded_blas
from ...runtime.checks import Floats
from ...runtime.memory import require_memory
from .chi_squared import chi_squared_points
from .counts import totals

_LARGEST_DENSE = 1000  # Past this size, Lanczos iteration is quicker for a few axes.
_TIED = 1e-9


def principal_coordinates(counts: csr_array, n_axes: int) -> Floats:
    """The rows' first `n_axes` coordinates, up to sign. No row or column may be empty.

    With P the counts over their total, and r and c its row and column sums, the axes V are the
    right singular vectors of diag(r)^-½ (P - rcᵀ) diag(c)^-½. The coordinates are
    (diag(r)^-1 P - 1cᵀ) diag(c)^-½ V.
    """
    term_totals = totals(counts, axis=0)
    total = term_totals.sum()
    row_roots, term_roots = np.sqrt(totals(counts, axis=1) / total), np.sqrt(term_totals / total)
    points = chi_squared_points(counts, term_totals)
    # The standardised residuals are `scaled` minus the outer product of the two roots.
    scaled = sparse.diags_array(row_roots) @ points

    with single_threaded_blas():
        if counts.shape[1] <= counts.shape[0]:
            inertias, axes = _leading_axes(scaled, term_roots, n_axes + 1)
            axes = axes[:, :n_axes]
        else:
            inertias, row_axes = _leading_axes(scaled.T.tocsr(), row_roots, n_axes + 1)
            row_axes = row_axes[:, :n_axes]
            axes = np.linalg.qr(scaled.T @ row_axes - np.outer(term_roots, row_roots @ row_axes))[0]
        # Projecting, unlike scaling the left vectors, puts equal documents on the very same point.
        coordinates: Floats = points @ axes - term_roots @ axes

    if inertias[-1] > _TIED and inertias[-2] - inertias[-1] < _TIED:
        warn(
            f"Axes {n_axes} and {n_axes + 1} of the correspondence analysis have the same inertia, "
            "so the choice between them is arbitrary and R's may differ. Change `ca_dims`.",
            ArbitraryResult,
        )
    return coordinates


def _leading_axes(scaled: csr_array, trivial: Floats, count: int) -> tuple[Floats, Floats]:
    """The leading eigenpairs of the residuals' cross-product, largest first."""
    size = len(trivial)
    if size <= _LARGEST_DENSE or count > size // 10:
        require_memory(32 * size * size, f"Finding {count - 1:,} axes", "Lower `ca_dims`.")
        cross = (scaled.T @ scaled).toarray() - np.outer(trivial, trivial)
        # The drivers for a subset can come back short when eigenvalues are tied.
        values, vectors = linalg.eigh(cross, driver="evd", overwrite_a=True, check_finite=False)
    else:
        transposed = scaled.T.tocsr()
        operator = LinearOperator(
            (size, size), lambda v: transposed @ (scaled @ v) - trivial * (trivial @ v), dtype=float
        )
        start = np.random.default_rng(0).standard_normal(size)
        values, vectors = eigsh(operator, count, which="LA", v0=start)
    return values[::-1][:count], vectors[:, ::-1][:, :count]
