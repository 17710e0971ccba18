"""R's ``scale``."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...analysis.declaration import Analysis, declare
from ...analysis.tables import Columns
from ...errors import BadInput, warn
from ...runtime.checks import Floats, as_pandas, listing, numeric_matrix
from .dist import Dist
from .kinds import POINTS
from .scale import column_means, root_mean_squares


class Scaled(NamedTuple):
    """A table, with what was subtracted from each column and what it was then divided by."""

    values: Floats
    centre: Floats | None
    spread: Floats | None


class _PerColumn(tuple[float, ...]):
    """Numbers for ``attrs``, which pandas copies deeply in every operation."""

    def __deepcopy__(self, memo: object) -> "_PerColumn":
        return self


def scale(
    x: ArrayLike | pd.DataFrame, center: bool | ArrayLike = True, scale: bool | ArrayLike = True
) -> Any:
    """Centre and scale the columns of a table, as R's ``scale`` does, bit for bit.

    Parameters
    ----------
    x : DataFrame or array-like of shape (n_rows, n_columns)
        Missing cells are skipped, and stay missing. A vector is one column.
    center : bool or array-like of shape (n_columns,)
        Whether to subtract each column's mean, or what to subtract.
    scale : bool or array-like of shape (n_columns,)
        Whether to divide by each centred column's root mean square, with divisor n - 1, or what
        to divide by.

    Returns
    -------
    pandas.DataFrame or ndarray
        A DataFrame if `x` has names, with R's "scaled:center" and "scaled:scale" in its ``attrs``.

    Examples
    --------
    >>> scale([[1, 10], [2, 30], [3, 50]]).tolist()
    [[-1.0, -1.0], [0.0, 0.0], [1.0, 1.0]]
    """
    x = with_names(x)
    values, centre, spread = scaled(numeric_matrix("x", x, allow_missing=True), center, scale)
    if constant := constant_columns(x, spread):
        warn(f"Column {constant} has no spread, so as in R it is no longer numbers; drop it.")
    if not isinstance(x, pd.DataFrame):
        return values
    table = pd.DataFrame(values, x.index, x.columns, copy=False)
    for name, used in (("scaled:center", centre), ("scaled:scale", spread)):
        if used is not None:
            table.attrs[name] = _PerColumn(used.tolist())
    return table


def with_names(x: Any) -> Any:
    """`x` as a DataFrame if it has names. As in R, distances become their square table."""
    if isinstance(x, Dist):
        return x.as_matrix()
    x = as_pandas(x)
    return pd.DataFrame(x) if isinstance(x, pd.Series | dict) else x


def scaled(points: Floats, center: object, scale: object) -> Scaled:
    """The work of `scale`, on an array."""
    centre = _given("center", center, points.shape[1])
    if centre is None and center:
        centre = column_means(points)
    values = points.copy() if centre is None else points - centre
    spread = _given("scale", scale, points.shape[1])
    if spread is None and scale:
        spread = root_mean_squares(values)
    if spread is not None:
        with np.errstate(invalid="ignore", divide="ignore"):
            values /= spread
    return Scaled(values, centre, spread)


def constant_columns(x: object, spread: Floats | None) -> str:
    """The columns that were divided by 0, listed for a message. Empty if there are none."""
    if spread is None:
        return ""
    names = x.columns if isinstance(x, pd.DataFrame) else np.arange(1, len(spread) + 1)
    return listing(names[spread == 0])


def _given(name: str, value: Any, n_columns: int) -> Floats | None:
    if isinstance(value, bool | np.bool_):
        return None
    if np.size(value) != n_columns or isinstance(value, str) or value is None:
        raise BadInput(f"`{name}` must be True, False, or {n_columns} numbers, one a column.")
    return numeric_matrix(name, np.ravel(value)).ravel()


declare(Analysis(scale, POINTS, columns=Columns(unshared="scaled:.*")))
