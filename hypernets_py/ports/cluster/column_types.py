"""A table of mixed types as numbers, with R's letter for the type of each column.

I is interval, N nominal, O ordinal, T a ratio taken as ordinal, and S and A are binary: symmetric
and asymmetric.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...errors import BadInput
from ...runtime.checks import Floats, as_list, as_pandas, column_of, numeric_matrix, whole
from ..base.arguments import full_name
from ..base.coerce import as_text
from ..base.collation import sort_order
from ..base.dist import Dist

LETTER_OF_TYPE = {
    "asymm": "A",
    "symm": "S",
    "factor": "N",
    "ordered": "O",
    "logratio": "I",
    "ordratio": "T",
    "numeric": "I",
    "integer": "I",
}
_DATES = ("date", "datetime", "datetime64", "time", "timedelta", "timedelta64", "period")
_WRITTEN_DATE = r"(?:\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})(?:[ T]\d\d?:\d\d.*)?"


class TypedTable(NamedTuple):
    """Numbers, with NaN for a missing cell, and each column's name and letter."""

    points: Floats
    names: pd.Index
    letters: list[str]


def as_table(x: Any) -> pd.DataFrame:
    """`x` as a table whose columns are numbers, truth values or categories."""
    if isinstance(x, Dist):
        raise BadInput("`x` holds distances already; pass the table that they are of.")
    x = as_pandas(x)
    if isinstance(x, np.ndarray) and x.dtype.kind == "b":
        return pd.DataFrame(x)
    if not isinstance(x, pd.DataFrame | pd.Series | pd.Categorical | Mapping):
        return pd.DataFrame(numeric_matrix("x", x, allow_missing=True))
    table = pd.DataFrame(x).copy(deep=False)
    for place, dtype in enumerate(table.dtypes):
        if dtype.kind not in "biuf" and not isinstance(dtype, pd.CategoricalDtype):
            table.isetitem(place, _inferred(table.iloc[:, place]))
    return table


def _inferred(column: pd.Series) -> Any:
    kind, present = pd.api.types.infer_dtype(column), column.dropna()
    if kind == "boolean":
        return column.astype("boolean")
    if present.empty or kind in ("integer", "floating", "mixed-integer-float", "decimal"):
        return column.astype(object).where(column.notna(), np.nan).astype(float)
    if kind in _DATES or (
        kind == "string" and present.drop_duplicates().str.fullmatch(_WRITTEN_DATE).all()
    ):
        raise BadInput(
            f"Column {column.name!r} holds dates or times; turn them into numbers, such as days "
            "since the first, or leave the column out."
        )
    if kind != "string":
        raise BadInput(
            f"Column {column.name!r} is neither all numbers nor all text; convert it to one of "
            "these, or to a Categorical."
        )
    levels = np.array(as_text(present.unique()), dtype=object)
    return pd.Categorical(column, levels[sort_order(levels.tolist())])


def stated_types(table: pd.DataFrame, types: Mapping[str, Any] | None) -> dict[int, str]:
    """The type that daisy's `type` gives each column that it names, by position from 0."""
    if types is not None and not isinstance(types, Mapping) and len(types):
        raise BadInput('`type` must map types to columns, as in {"asymm": ["smoker"]}.')
    stated: dict[int, str] = {}
    for given, columns in dict(types if types is not None else {}).items():
        name = full_name("type", given, LETTER_OF_TYPE)
        for column in as_list(columns):
            if isinstance(column, str):
                place = table.columns.tolist().index(column_of(table, column, "type").name)
            else:
                place = whole("type", column, 1, table.shape[1]) - 1
            if stated.setdefault(place, name) != name:
                raise BadInput(f"`type` has column {column!r} as both {stated[place]} and {name}.")
    return stated


def typed_table(table: pd.DataFrame, stated: Mapping[int, str]) -> TypedTable:
    """Turn the result of `as_table` into numbers, by its columns' own or `stated` types."""
    numbers, letters = table.copy(deep=False), []
    for place, dtype in enumerate(table.dtypes):
        if isinstance(dtype, pd.CategoricalDtype):
            codes = table.iloc[:, place].cat.codes.to_numpy()
            numbers.isetitem(place, np.where(codes < 0, np.nan, codes + 1.0))
            letters.append("O" if dtype.ordered else "N")
        else:
            letters.append("A" if dtype.kind == "b" else "I")
    points = numeric_matrix("x", numbers, allow_missing=True).copy()
    names = pd.Index([c if isinstance(c, str) else j + 1 for j, c in enumerate(table.columns)])
    for place, name in stated.items():
        is_category = letters[place] in "NO"
        points[:, place] = _converted(points[:, place], name, is_category, names[place])
        letters[place] = LETTER_OF_TYPE[name]
    return TypedTable(points, names, letters)


def _converted(values: Floats, type_name: str, is_category: bool, column: object) -> Floats:
    distinct = np.unique(values[~np.isnan(values)])
    if type_name == "logratio":
        if (distinct <= 0).any():
            raise BadInput(f"Column {str(column)!r} has {distinct[0]:g}, which has no logarithm.")
        return np.log10(values)
    if type_name in ("ordratio", "factor") or (type_name == "ordered" and not is_category):
        return np.where(np.isnan(values), np.nan, np.searchsorted(distinct, values) + 1.0)
    if type_name not in ("asymm", "symm"):
        return values
    if len(distinct) > 2 or not (is_category or np.isin(distinct, (0, 1)).all()):
        raise BadInput(
            f"Column {str(column)!r} is given as {type_name}, so it must hold 0 and 1, True and "
            "False, or two categories; recode it or give it another `type`."
        )
    if not is_category:
        return values
    absent = distinct[0] if len(distinct) == 2 else 1.0
    return np.where(np.isnan(values), np.nan, values > absent)
