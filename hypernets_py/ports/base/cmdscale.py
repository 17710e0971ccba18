"""R's ``cmdscale``: classical multidimensional scaling."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...analysis.declaration import Analysis, declare
from ...analysis.results import Result
from ...analysis.tables import WHOLE, Columns
from ...errors import BadInput, warn
from ...runtime.blas import single_threaded_blas
from ...runtime.checks import Floats, flag, whole
from ...runtime.memory import require_memory
from .dist import DISTANCES, Dist, as_dist
from .metrics import FEWER_ROWS, to_square


@dataclass(frozen=True, repr=False, eq=False)
class Cmdscale(Result):
    """Coordinates for distances, with R's fields.

    Attributes
    ----------
    points : ndarray or pandas.DataFrame of shape (n, k)
    eig : ndarray of shape (n,) or None
        All eigenvalues, largest first.
    x : ndarray of shape (n, n) or None
        The doubly centred squared distances.
    ac : float
        The constant that was added to the distances.
    GOF : ndarray of shape (2,)
        The k eigenvalues' share of all absolute eigenvalues, and of the positive ones.
    """

    points: Floats | pd.DataFrame
    eig: Floats | None
    x: Floats | None
    ac: float
    GOF: Floats


def cmdscale(
    d: Dist | ArrayLike,
    k: int = 2,
    eig: bool = False,
    add: bool = False,
    x_ret: bool = False,
    list_: bool | None = None,
) -> Any:
    """Place rows in `k` dimensions so as to keep their distances, as R's ``cmdscale`` does.

    Each axis may point either way. Time grows with the cube of the number of rows.

    Parameters
    ----------
    d : Dist or array-like of shape (n, n)
    k : int
        The number of axes. Those without a positive eigenvalue are dropped, with a warning.
    eig : bool
        Also return the eigenvalues.
    add : bool
        First add the least constant that makes the distances Euclidean (Cailliez 1983).
    x_ret : bool
        Also return the doubly centred squared distances.
    list_ : bool, optional
        Whether to return a `Cmdscale`. By default, if `eig`, `add` or `x_ret` is set.

    Returns
    -------
    ndarray, pandas.DataFrame or Cmdscale
        The coordinates are a DataFrame if the rows have names.

    Examples
    --------
    >>> abs(cmdscale(as_dist([3, 6, 3]), k=1)).round(6).ravel().tolist()
    [3.0, 0.0, 3.0]
    """
    d, eig, add, x_ret = as_dist(d), flag("eig", eig), flag("add", add), flag("x_ret", x_ret)
    if (n := d.Size) < 2:
        raise BadInput("`d` must hold the distances of at least 2 rows.")
    k = whole("k", k, 1, n - 1)
    require_memory((104 if add else 24) * n * n, f"Scaling {n:,} rows", FEWER_ROWS)
    d.require_finite("d")
    constant = _additive_constant(d) if add else 0.0
    centred = _doubly_centred(np.square(d.values + constant), n)
    values, vectors = _eigenpairs(-0.5 * centred, k)
    if (kept := int(np.count_nonzero(values[:k] > 0))) < k:
        warn(f"Only {kept} of the first {k} eigenvalues are positive, so only those give axes.")
    points: Any = vectors[:, :kept] * np.sqrt(values[:kept])
    if d.labels is not None:
        points = pd.DataFrame(points, d.labels, [f"V{axis + 1}" for axis in range(kept)])
    if not (eig or add or x_ret if list_ is None else flag("list_", list_)):
        return points
    with np.errstate(invalid="ignore"):
        fit = values[:kept].sum() / np.array([np.abs(values).sum(), values[values > 0].sum()])
    return Cmdscale(points, values if eig else None, centred if x_ret else None, constant, fit)


def _doubly_centred(distances: Floats, n: int) -> Floats:
    square = to_square(distances, n)
    square -= square.mean(axis=0)[:, None]
    square -= square.mean(axis=0)
    return square


def _additive_constant(d: Dist) -> float:
    n = d.Size
    squared, plain = _doubly_centred(np.square(d.values), n), _doubly_centred(d.values, n)
    blocks = np.block([[np.zeros((n, n)), -squared], [-np.eye(n), 2 * plain]])
    with single_threaded_blas():
        return float(np.linalg.eigvals(blocks).real.max())


def _eigenpairs(matrix: Floats, k: int) -> tuple[Floats, Floats]:
    """All eigenvalues, largest first, and the vectors of the first `k`.

    These are the steps of LAPACK's ``dsyevr``, which R calls, so the vectors mostly have R's
    signs. Only `k` of them are carried through the last step, which would take the longest.
    """
    from scipy.linalg import eigh_tridiagonal, lapack

    n = len(matrix)
    with single_threaded_blas():
        room = int(lapack.dsytrd_lwork(n, lower=1)[0])
        reflectors, diagonal, beside, factors, _ = lapack.dsytrd(matrix, lower=1, lwork=room)
        values = eigh_tridiagonal(diagonal, beside, eigvals_only=True, lapack_driver="sterf")
        top = {"select": "i", "select_range": (n - k, n - 1)}
        try:
            vectors = eigh_tridiagonal(diagonal, beside, lapack_driver="stemr", **top)[1]
        except np.linalg.LinAlgError:  # dsyevr, too, then turns to bisection.
            vectors = eigh_tridiagonal(diagonal, beside, lapack_driver="stebz", **top)[1]
        vectors[1:] = lapack.dormqr("L", "N", reflectors[1:, :-1], factors, vectors[1:], 64 * n)[0]
    return values[::-1], vectors[:, ::-1]


declare(
    Analysis(
        cmdscale,
        DISTANCES,
        columns=Columns(signless=rf"points|V\d+|{WHOLE}", unit_scale="GOF"),
    )
)
