"""``daisy`` of R's cluster package: distances between rows of mixed types."""

import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...analysis.calls import Call
from ...analysis.declaration import Analysis, Command, RCall, declare
from ...errors import BadInput, log, warn
from ...runtime.checks import Floats, as_list, flag, listing, number
from ..base.arguments import full_name
from ..base.dist import DIST_COLUMNS, Dist, row_labels
from ..base.kinds import POINTS
from .column_types import TypedTable, as_table, stated_types, typed_table
from .gower import gower_distances
from .row_distances import row_distances, standardised

_METRICS = ("euclidean", "manhattan", "gower")
_REMARKS = "Metric|Types|NA_message"  # Attributes of R's result.
_FEWEST_TO_LOOK_BINARY = 10  # Rows.


def daisy(
    x: ArrayLike | pd.DataFrame,
    metric: Literal["euclidean", "manhattan", "gower"] = "euclidean",
    stand: bool = False,
    type: Mapping[str, str | int | Sequence[str | int]] | None = None,
    weights: Sequence[float] | float | None = None,
    warnBin: bool | None = None,
    warnAsym: bool | None = None,
    warnConst: bool | None = None,
    warnType: bool = True,
    *,
    n_jobs: int | None = None,
) -> Dist:
    """Compute the distances between rows of mixed types, as R's ``cluster::daisy`` does.

    Numbers are measurements, text and Categoricals are categories, ordered Categoricals are
    ranks, and truth values mark a presence. The result takes 4 n² bytes for n rows.

    Parameters
    ----------
    x : DataFrame or array-like of shape (n_rows, n_columns)
        A column is left out of the pairs in which it is missing.
    metric : {"euclidean", "manhattan", "gower"}
        As in R, it is "gower" whenever a column is not a measurement.
    stand : bool
        Divide each column by its mean absolute deviation first. Gower divides by the range.
    type : mapping, optional
        Columns, by name or number from 1, for any of the types asymm, symm, factor, ordered,
        ordratio, logratio and numeric.
    weights : sequence of float, optional
        For Gower, a weight for each column.
    warnBin, warnAsym, warnConst : bool, optional
        Whether to warn of numbers with two values, of truth values taken as a presence, and of
        binary columns with one value. By default, as `warnType`.
    warnType : bool
    n_jobs : int, optional
        Threads; all cores by default.

    Returns
    -------
    Dist

    Examples
    --------
    >>> people = pd.DataFrame({"age": [20, 30, 60], "job": ["cook", "cook", "nurse"]})
    >>> daisy(people).values.tolist()
    [0.125, 1.0, 0.875]
    """
    name, stand, table = full_name("metric", metric, _METRICS), flag("stand", stand), as_table(x)
    stated = stated_types(table, type)
    typed = typed_table(table, stated)
    points, letters = typed.points, typed.letters
    if name != "gower" and set(letters) == {"I"}:
        if weights is not None:
            warn('As in R, `weights` are not used here. They count under `metric="gower"`.')
        values = row_distances(standardised(points, 1.0) if stand else points, name, n_jobs)
        return Dist(values, len(points), row_labels(table), name)
    if name == "manhattan":
        warn("Some columns are not measurements, so as in R the metric is Gower's, not Manhattan.")
    elif name == "euclidean":
        log.info("Some columns are not measurements, so the metric is Gower's.")
    switches = {"warnBin": warnBin, "warnAsym": warnAsym, "warnConst": warnConst}
    for switch, message in _doubts(typed, stated):
        if flag(switch, warnType if switches[switch] is None else switches[switch]):
            warn(message)
    values = gower_distances(points, letters, _weights(weights, len(letters)), n_jobs)
    return Dist(values, len(points), row_labels(table), "gower")


def _weights(weights: Sequence[float] | float | None, n_columns: int) -> Floats:
    given = [number("weights", weight, 0) for weight in as_list(1 if weights is None else weights)]
    if len(given) not in (1, n_columns) or not any(given):
        raise BadInput(f"`weights` must be {n_columns} numbers, one a column, and not all 0.")
    return np.resize(given, n_columns)


def _doubts(typed: TypedTable, stated: Mapping[int, str]) -> Iterator[tuple[str, str]]:
    """The warnings about types, each with the argument that switches it off."""
    points, letters = typed.points, np.array(typed.letters)
    low, high = np.fmin.reduce(points), np.fmax.reduce(points)
    has_two = (low < high) & ~((points > low) & (points < high)).any(axis=0)
    is_guessed = ~np.isin(np.arange(len(letters)), list(stated))
    has_two &= len(points) >= _FEWEST_TO_LOOK_BINARY
    if len(names := typed.names[has_two & is_guessed & (letters == "I")]):
        remedy = "If a shared absence says nothing, give it the `type` asymm."
        yield "warnBin", f"Column {listing(names)} has two values, and is a measurement. {remedy}"
    if len(names := typed.names[is_guessed & (letters == "A")]):
        remedy = "To count that as a match, give it the `type` symm."
        yield "warnAsym", f"Column {listing(names)} is skipped where both rows are False. {remedy}"
    if len(names := typed.names[~(low < high) & np.isin(letters, ["A", "S"])]):
        yield "warnConst", f"The binary column {listing(names)} has only one value."


def _for_r(call: Call) -> dict[str, object]:
    """R takes text only as factors, and `type` only as a list."""
    table = as_table(call.data)
    numbers: dict[str, list[int]] = {}
    for place, name in stated_types(table, call.settings["type"]).items():
        numbers.setdefault(name, []).append(place + 1)
    return {"x": table, "type": numbers or None}


def _differences(call: Call) -> Iterator[str]:
    table = as_table(call.data)
    stated = stated_types(table, call.settings["type"])
    if {"factor", "ordered", "numeric", "integer"} & set(stated.values()):
        yield "R ignores the types factor, ordered and numeric in `type`. We apply them."
    if list(stated.values()).count("ordratio") > 1:
        yield "R ranks all ordratio columns in one pool. We rank each on its own."
    typed = typed_table(table, stated)
    if ((np.array(typed.letters) == "A") & (np.fmin.reduce(typed.points) == 1)).any():
        yield "R ignores an asymmetric column of all ones. We count it as a match."


def _with_types(call: Call) -> Call:
    """Read ``--type asymm:smoker,ordratio:income``."""
    if call.settings["type"] is None:
        return call
    types: dict[str, list[str]] = {}
    for entry in as_list(call.settings["type"]):
        name, _, column = str(entry).partition(":")
        if not column:
            raise BadInput(f"`type` takes pairs such as asymm:smoker, not {entry!r}.")
        types.setdefault(name, []).append(column)
    return call.changed(type=types)


MIXED = dataclasses.replace(POINTS)  # A kind of its own, for which a command keeps categories.
declare(
    Analysis(
        daisy,
        MIXED,
        r=RCall(arguments=_for_r),
        columns=dataclasses.replace(DIST_COLUMNS, unshared=f"{DIST_COLUMNS.unshared}|{_REMARKS}"),
        differences=_differences,
        command=Command(
            about="Columns of text are categories. --type takes pairs of a type and a column.",
            examples=("survey.csv --type symm:smoker,ordratio:income",),
            prepare=_with_types,
        ),
    )
)
