"""``maxSE`` of R's cluster package: the number of clusters that a curve favours."""

from typing import Any, Literal, get_args

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...analysis.calls import Call
from ...analysis.declaration import Analysis, Command, RCall, declare
from ...analysis.results import Result
from ...errors import BadInput
from ...runtime.checks import Floats, number, numeric_matrix
from ..base.arguments import full_name
from ..base.kinds import TABLE
from .partitions import part_of

Rule = Literal["firstSEmax", "Tibs2001SEmax", "globalSEmax", "firstmax", "globalmax"]


def maxSE(
    f: ArrayLike | Result,
    SE_f: ArrayLike | None = None,
    method: Rule = "firstSEmax",
    SE_factor: float = 1,
) -> int:
    """Choose k from a curve and its standard errors, as R's ``cluster::maxSE`` does.

    Parameters
    ----------
    f : array-like, or the result of `clusGap` or its table
        The curve, for k = 1, 2, ...
    SE_f : array-like, optional
        Its standard errors, unless `f` has them.
    method : {"firstSEmax", "Tibs2001SEmax", "globalSEmax", "firstmax", "globalmax"}
        firstmax and globalmax take the first local and the highest maximum. firstSEmax and
        globalSEmax take the least k within a standard error of those. Tibs2001SEmax takes the
        least k within a standard error of k + 1.
    SE_factor : float
        How many standard errors count as within.

    Returns
    -------
    int

    Examples
    --------
    >>> maxSE([0.1, 0.5, 0.55, 0.4], [0.1] * 4), maxSE([0.1, 0.5, 0.55, 0.4], 0.1, "firstmax")
    (2, 3)
    """
    rule = full_name("method", method, get_args(Rule))
    curve, errors = _curve_and_errors(f, SE_f)
    floors = curve - number("SE_factor", SE_factor, 0) * errors
    if rule == "Tibs2001SEmax":
        return int(np.append(curve[:-1] >= floors[1:], True).argmax()) + 1
    first = np.append(curve[1:] <= curve[:-1], True).argmax()
    peak = curve.argmax() if rule.startswith("global") else first
    return int((curve >= floors[peak]).argmax() if "SE" in rule else peak) + 1


def gap_table(value: object) -> pd.DataFrame | None:
    """The table in a result of `clusGap`, ours or R's, with our names. None if it is no such."""
    table = value if isinstance(value, pd.DataFrame) else part_of(value, "Tab")
    if not isinstance(table, pd.DataFrame):
        return None
    table = table.rename(columns=lambda name: str(name).replace(".", "_"))
    return table if {"gap", "SE_sim"} <= set(table.columns) else None


def _curve_and_errors(f: Any, SE_f: Any) -> tuple[Floats, Floats]:
    if (table := gap_table(f)) is not None:
        f, SE_f = table["gap"], table["SE_sim"] if SE_f is None else SE_f
    if SE_f is None:
        raise BadInput("Give the standard errors as `SE_f`, or the result of clusGap as `f`.")
    if np.ndim(f) > 1 and np.shape(f)[1] > 1:
        raise BadInput("`f` must be one curve, or a table with the columns gap and SE_sim.")
    curve = np.ravel(f)
    # A gap is infinite where k clusters fit k distinct rows exactly.
    if curve.dtype.kind != "f" or not curve.size or np.isnan(curve).any():
        curve = numeric_matrix("f", curve).ravel()
    errors = numeric_matrix("SE_f", np.ravel(SE_f)).ravel()
    if errors.size not in (1, curve.size) or errors.min() < 0:
        raise BadInput(f"`SE_f` must be {curve.size} standard errors, none of them negative.")
    return curve, np.resize(errors, curve.size)


def _for_r(call: Call) -> dict[str, object]:
    curve, errors = _curve_and_errors(call.data, call.settings["SE_f"])
    return {"f": pd.Series(curve), "SE_f": pd.Series(errors)}


declare(
    Analysis(
        maxSE,
        TABLE,
        r=RCall(arguments=_for_r),
        command=Command("FILE is the table that clusGap wrote.", ("gap.csv --method globalmax",)),
    )
)
