"""R's ``prcomp``."""

import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...analysis.calls import Call
from ...analysis.declaration import Analysis, declare
from ...analysis.results import Result
from ...analysis.tables import Columns
from ...errors import BadInput
from ...runtime.blas import single_threaded_blas
from ...runtime.checks import Floats, flag, listing, number, numeric_matrix, whole
from .arguments import refuse_unported
from .kinds import POINTS
from .standardise import constant_columns, scaled, with_names


@dataclass(frozen=True, repr=False, eq=False)
class Prcomp(Result):
    """Principal components, with R's fields. Each may point either way.

    Attributes
    ----------
    sdev : ndarray
        The standard deviation of every component.
    rotation : pandas.DataFrame
        The loadings: a row for each column of the data, and the columns PC1, PC2, ...
    center, scale : pandas.Series, ndarray or False
        What each column had subtracted, and was divided by.
    x : pandas.DataFrame or None
        The rows on the components.
    """

    sdev: Floats
    rotation: pd.DataFrame
    center: pd.Series | Floats | Literal[False]
    scale: pd.Series | Floats | Literal[False]
    x: pd.DataFrame | None

    def summary(self) -> pd.DataFrame:
        """The ``importance`` table of R's ``summary``, which rounds shares to 5 places."""
        shares = self.sdev**2 / np.sum(self.sdev**2)
        rows = {
            "Standard deviation": self.sdev,
            "Proportion of Variance": shares.round(5),
            "Cumulative Proportion": shares.cumsum().round(5),
        }
        return pd.DataFrame(rows, _component_names(len(shares))).T

    def predict(self, newdata: ArrayLike | pd.DataFrame) -> pd.DataFrame:
        """Place other rows on the components. Columns go by name where both tables have names."""
        table, names = with_names(newdata), self.rotation.index
        if isinstance(table, pd.DataFrame) and not isinstance(names, pd.RangeIndex):
            if len(absent := names.difference(table.columns)):
                raise BadInput(f"`newdata` lacks column {listing(absent)}.")
            table = table[names]
        points = numeric_matrix("newdata", table, allow_missing=True)
        if points.shape[1] != len(names):
            raise BadInput(f"`newdata` must have {len(names)} columns, not {points.shape[1]}.")
        return _scores(table, scaled(points, self.center, self.scale).values, self.rotation)


def prcomp(
    x: ArrayLike | pd.DataFrame,
    retx: bool = True,
    center: bool | ArrayLike = True,
    scale_: bool | ArrayLike = False,
    tol: float | None = None,
    rank_: int | None = None,
    **short: Any,
) -> Prcomp:
    """Find the principal components of a table, as R's ``prcomp`` does.

    Parameters
    ----------
    x : DataFrame or array-like of shape (n_rows, n_columns)
    retx : bool
        Whether the result has the rows on the components.
    center, scale_ : bool or array-like of shape (n_columns,)
        As for `scale`. R's name is ``scale.``.
    tol : float, optional
        Drop the components whose standard deviation is at most this share of the first's.
    rank_ : int, optional
        Keep at most this many components.
    **short
        As in R, ``scale`` and ``rank`` stand for `scale_` and `rank_`.

    Returns
    -------
    Prcomp

    Examples
    --------
    >>> prcomp([[0, 0], [3, 4], [6, 8]], rank=1).x["PC1"].abs().round(9).tolist()
    [5.0, 0.0, 5.0]
    """
    scale_, rank_ = short.pop("scale", scale_), short.pop("rank", rank_)
    refuse_unported("prcomp", short)
    x = with_names(x)
    values, centre, spread = scaled(numeric_matrix("x", x), center, scale_)
    if constant := constant_columns(x, spread):
        raise BadInput(f"Column {constant} has no spread, so it cannot be scaled; drop it.")
    with single_threaded_blas():
        _, singular, axes = np.linalg.svd(values, full_matrices=False)
    sdev = singular / math.sqrt(max(1, len(values) - 1))
    kept = len(sdev) if rank_ is None else min(whole("rank_", rank_), len(sdev))
    if tol is not None:
        kept = min(kept, int(np.count_nonzero(sdev > sdev[0] * number("tol", tol, 0, 1, "[)"))))
    names = x.columns if isinstance(x, pd.DataFrame) else None
    rotation = pd.DataFrame(axes[:kept].T, names, _component_names(kept))
    scores = _scores(x, values, rotation) if flag("retx", retx) else None
    return Prcomp(sdev, rotation, _named(centre, names), _named(spread, names), scores)


def _component_names(count: int) -> list[str]:
    return [f"PC{place + 1}" for place in range(count)]


def _named(values: Floats | None, names: pd.Index | None) -> pd.Series | Floats | Literal[False]:
    if values is None:
        return False
    return values if names is None else pd.Series(values, names)


def _scores(x: object, values: Floats, rotation: pd.DataFrame) -> pd.DataFrame:
    with single_threaded_blas():
        scores = values @ rotation.to_numpy()
    return pd.DataFrame(scores, x.index if isinstance(x, pd.DataFrame) else None, rotation.columns)


def _cautions(call: Call) -> list[str]:
    sdev = call.result.sdev
    tied = np.flatnonzero(-np.diff(sdev) <= 1e-7 * sdev[0])
    if not tied.size or tied[0] >= call.result.rotation.shape[1]:
        return []
    return [f"Components {tied[0] + 1} and {tied[0] + 2} are equally long, and so arbitrary."]


declare(
    Analysis(
        prcomp,
        POINTS,
        columns=Columns(signless=r"PC\d+", incidental="center|scale"),
        cautions=_cautions,
    )
)
