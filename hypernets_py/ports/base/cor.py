"""R's ``cor``, to the last bit."""

import math
from collections.abc import Callable
from typing import Any, Literal, get_args

import numpy as np
import pandas as pd

from ...analysis.declaration import Analysis, declare
from ...analysis.tables import Columns
from ...errors import BadInput, warn
from ...runtime.checks import Floats, as_pandas, listing, numeric_matrix
from ...runtime.kernels import hot_kernel, kernel
from ...runtime.memory import require_memory
from ...runtime.sums import Extended, divide_extended, multiply_extended, sqrt_extended
from ...runtime.threads import checkpoint, thread_map
from . import comoments
from .arguments import full_name
from .comoments import DIVISOR, N_SUMS, OTHER_SQUARES, OWN_SQUARES, PRODUCTS
from .kinds import POINTS
from .metrics import empty_distances, row_start
from .scale import corrected_means

Use = Literal["everything", "all.obs", "complete.obs", "na.or.complete", "pairwise.complete.obs"]
Method = Literal["pearson", "kendall", "spearman"]
USES, PAIRWISE = get_args(Use), "pairwise.complete.obs"
# Fills the sums of `comoments`, given the first column of either side.
_Sums = Callable[[int, int, Floats], object]

# How much of the last step R keeps in 80 bits: nothing, the square roots, or all of it.
_NOTHING, _ROOTS, _ALL = range(3)
_BLOCK = 8  # Columns whose sums are added together, and stay in the cache.
_LEAST_SHARED_WORK = 300_000


def cor(
    x: Any,
    y: Any = None,
    use: Use = "everything",
    method: Method = "pearson",
    *,
    n_jobs: int | None = None,
) -> Any:
    """Correlate the columns of a table, as R's ``cor`` does, bit for bit.

    The last bit decides ties in ``as_dist(1 - cor(x))``, and so the tree that is grown from it.

    Parameters
    ----------
    x : DataFrame or array-like of shape (n_rows, n_columns)
    y : DataFrame or array-like, optional
        Other columns for the same rows, which go by position. By default, those of `x`.
    use : str
        What to do about missing cells. "everything" gives NaN for their columns, and "all.obs"
        refuses them. "complete.obs" and "na.or.complete" drop their rows; if none is left, the
        first refuses and the second gives NaN. "pairwise.complete.obs" uses the rows that each
        pair has in common. The start of a name is enough.
    method : {"pearson", "kendall", "spearman"}
    n_jobs : int, optional
        Threads; all cores by default. The result is the same for any number.

    Returns
    -------
    pandas.DataFrame, ndarray or float
        The columns of `x` by those of `y`: a DataFrame if either is one, and a number for two
        vectors. A constant column gives NaN, with a warning.

    Examples
    --------
    >>> cor([1, 2, 3, 4], [1, 3, 2, 4], method="spearman")
    0.8
    """
    rule, kind = full_name("use", use, USES), full_name("method", method, get_args(Method))
    tables = [as_pandas(table) for table in (x, y) if table is not None]
    parts = [numeric_matrix(name, t, True) for name, t in zip("xy", tables, strict=False)]
    are_vectors = all(not isinstance(t, dict) and np.ndim(t) == 1 for t in tables)
    if y is None and are_vectors:
        raise BadInput("`x` is one vector; give `y` too, or a table with several columns.")
    if len(parts[0]) != len(parts[-1]):
        raise BadInput(
            f"`x` has {len(parts[0]):,} rows and `y` has {len(parts[-1]):,}; give the same rows."
        )
    values, width = np.hstack(parts), parts[0].shape[1]
    require_usable(values, rule, "use")
    labels = [
        pd.DataFrame(t).columns if isinstance(t, pd.DataFrame | dict) else None for t in tables
    ]
    matrix = _matrix(values, None if y is None else width, rule, kind, n_jobs)
    if np.isnan(matrix).any():
        names = [
            name
            for own, part in zip(labels, parts, strict=True)
            for name in (range(1, part.shape[1] + 1) if own is None else own)
        ]
        if constant := [names[j] for j in constant_columns(usable_rows(values, rule))]:
            warn(f"The standard deviation is zero in column {listing(constant)}, which gives NaN.")
    if are_vectors:
        return float(matrix[0, 0])
    if all(own is None for own in labels):
        return matrix
    return pd.DataFrame(matrix, labels[0], labels[-1], copy=False)


def require_usable(values: Floats, use: str, argument: str) -> None:
    """Refuse missing cells where `use`, the argument called `argument`, does."""
    is_incomplete = np.isnan(values).any(axis=1)
    remedy = f"Fill in the cells, or set `{argument}` to {PAIRWISE!r}."
    if use == "all.obs" and is_incomplete.any():
        raise BadInput(f"Row {is_incomplete.argmax() + 1} has a missing cell. {remedy}")
    if use == "complete.obs" and is_incomplete.all():
        raise BadInput(f"Every row has a missing cell. {remedy}")


def usable_rows(values: Floats, use: str) -> Floats:
    """`values` without the rows that `use` drops for all pairs."""
    if use in ("complete.obs", "na.or.complete"):
        return values[~np.isnan(values).any(axis=1)]
    return values


def constant_columns(values: Floats) -> list[int]:
    """The columns that have several cells, all equal."""
    highest = np.fmax.reduce(values, initial=-np.inf)
    is_flat = np.fmin.reduce(values, initial=np.inf) == highest
    return [int(j) for j in np.flatnonzero(is_flat & ((values == highest).sum(axis=0) > 1))]


def pair_correlations(
    values: Floats, use: str, method: str = "pearson", n_jobs: int | None = None
) -> Floats:
    """``as.dist(cor(values))``, without the square matrix. NaN where a pair has none."""
    n_columns = values.shape[1]
    out = empty_distances(n_columns, "Use fewer columns.")

    def keep(first: int, block: Floats) -> None:
        for i, line in enumerate(block):
            out[row_start(n_columns, first + i) : row_start(n_columns, first + i + 1)] = line[
                i + 1 :
            ]

    _in_blocks(values, None, use, method, keep, n_jobs)
    return out


def _matrix(values: Floats, width: int | None, use: str, method: str, n_jobs: int | None) -> Floats:
    """The first `width` columns against the rest, or else all against all."""
    n_columns = values.shape[1]
    shape = (n_columns, n_columns) if width is None else (width, n_columns - width)
    require_memory(8 * math.prod(shape), "The correlation matrix", "Use fewer columns.")
    out = np.empty(shape)

    def keep(first: int, block: Floats) -> None:
        own = slice(first, first + len(block))
        if width is None:
            out[own, first:], out[first:, own] = block, block.T
        else:
            out[own] = block

    _in_blocks(values, width, use, method, keep, n_jobs)
    if width is None and use != PAIRWISE and len(usable_rows(values, use)) > 1:
        np.fill_diagonal(out, 1.0)
    return out


def _in_blocks(
    values: Floats,
    width: int | None,
    use: str,
    method: str,
    keep: Callable[[int, Floats], None],
    n_jobs: int | None,
) -> None:
    """Pass `keep` the correlations of each block of columns with the later ones."""
    values = np.ascontiguousarray(usable_rows(values, use))
    n_columns, is_pairwise = values.shape[1], use == PAIRWISE
    add_sums = _sums_for(values, is_pairwise, method)
    extended = _ROOTS if width is not None or is_pairwise else _NOTHING
    if is_pairwise and method == "pearson":
        extended = _ALL
    is_void = np.asarray(np.isnan(values).any(axis=0) & (not is_pairwise))
    n_own = n_columns if width is None else width

    def fill(first: int) -> None:
        begin, stop = first if width is None else width, min(first + _BLOCK, n_own)
        sums = np.zeros((N_SUMS, stop - first, n_columns - begin))
        add_sums(first, begin, sums)
        block = _ratios(sums, extended)
        block[is_void[first:stop]] = block[:, is_void[begin:]] = np.nan
        keep(first, block)

    is_small = values.size * n_own < _LEAST_SHARED_WORK
    thread_map(fill, range(0, n_own, _BLOCK), 1 if is_small else n_jobs)


def _sums_for(values: Floats, is_pairwise: bool, method: str) -> _Sums:
    n, has_gaps = len(values), is_pairwise and bool(np.isnan(values).any())
    if method == "kendall":
        return lambda first, begin, out: _add_kendall(values, first, begin, out)
    if method == "spearman":
        columns = np.ascontiguousarray(values.T)
        orders = columns.argsort()
        if has_gaps:
            return lambda *where: comoments.add_pairwise_ranks(columns, orders, *where)
        values = np.ascontiguousarray(comoments.centred_ranks(columns, orders).T)
    else:
        # A power of two changes no digit, and keeps the squares within the range of doubles.
        largest = np.fmax.reduce(np.abs(values), initial=0)
        values = np.ldexp(values, -np.frexp(largest)[1])
        if has_gaps:
            return lambda *where: comoments.add_pairwise(values, *where)
    means = comoments.one_pass_means(values)
    if not is_pairwise:
        means[0], means[1] = corrected_means(values), 0.0
    gaps, squares = comoments.deviations(values, means)

    def add_sums(first: int, begin: int, out: Floats) -> None:
        own = slice(first, first + out.shape[1])
        if method == "spearman" and n <= comoments.EXACTLY_RANKED:
            out[PRODUCTS] = values[:, own].T @ values[:, begin:]
        else:
            comoments.add_products(gaps, first, begin, out)
        out[OWN_SQUARES : OWN_SQUARES + 2] = squares[:, own, None]
        out[OTHER_SQUARES : OTHER_SQUARES + 2] = squares[:, None, begin:]
        out[DIVISOR] = n - 1

    return add_sums


def _add_kendall(values: Floats, first: int, begin: int, out: Floats) -> None:
    out[DIVISOR] = 1.0
    for row in range(len(values)):
        checkpoint()
        comoments.add_signs(values, row, first, begin, out)


@hot_kernel
def _averaged(sums: Floats, plane: int, i: int, j: int) -> Extended:
    return divide_extended(sums[plane, i, j], sums[plane + 1, i, j], sums[DIVISOR, i, j], 0.0)


@kernel
def _ratios(sums: Floats, extended: int) -> Floats:
    """Each covariance over the two standard deviations, clipped to ±1."""
    out = np.empty(sums.shape[1:])
    for i in range(sums.shape[1]):
        for j in range(sums.shape[2]):
            high, low = _averaged(sums, PRODUCTS, i, j)
            a, b = _averaged(sums, OWN_SQUARES, i, j), _averaged(sums, OTHER_SQUARES, i, j)
            is_defined = a[0] > 0 and b[0] > 0
            if extended == _NOTHING:
                a, b = (math.sqrt(a[0] + a[1]), 0.0), (math.sqrt(b[0] + b[1]), 0.0)
            else:
                a, b = sqrt_extended(a[0], a[1]), sqrt_extended(b[0], b[1])
            if extended == _ALL:
                spread = multiply_extended(a[0], a[1], b[0], b[1])
                high, low = divide_extended(high, low, spread[0], spread[1])
                ratio = high + low
            else:
                ratio = (high + low) / ((a[0] + a[1]) * (b[0] + b[1]))
            out[i, j] = min(max(ratio, -1.0), 1.0) if is_defined else np.nan
    return out


declare(Analysis(cor, POINTS, columns=Columns(unit_scale=".*"), row_arguments=("y",)))
