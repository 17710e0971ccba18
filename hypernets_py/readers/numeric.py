"""The numbers of a table, without its names, ids and totals."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..checks import listing, unique_names
from ..errors import BadInput, log
from .cells import MISSING_NUMBERS, with_numbers
from .names import find_column, is_id_name
from .r_files import is_r_data, load_object
from .source import Source, read_bytes, reading
from .table import as_frame, parse_table

# What R, readr and pandas call a column of row names when they read it back and save it again.
_SAVED_ROW_NAMES = re.compile(r"X|\.\.\.1|Unnamed: 0|index|row[._]?names?", re.I)
_NEARLY_A_NUMBER = re.compile(
    r"(?!0\d+$)[^\w\s]{0,3} ?\d[\d.,\s']*(?:[eE][+-]?\d+)?(?: ?[^\w\s]{1,2}| \w{1,3})?"
)
_TOTAL = re.compile(r"(?:grand )?(?:totals?|sum|mean|average):?", re.I)


def read_numbers(
    source: Source,
    id: str | None = None,
    columns: Sequence[str] | None = None,
    name: str | None = None,
    **settings: Any,
) -> Any:
    """The numeric `columns` of a file, indexed by `id`; or the distances in one of R's files."""
    with reading(source):
        data = read_bytes(source)
        if is_r_data(data):
            found = load_object(data, name, ("data.frame", "matrix", "dist"))
            if not isinstance(found, pd.DataFrame | np.ndarray):
                return found
            return numeric_columns(as_frame(found), id, columns)
        return numeric_columns(parse_table(data, **settings), id, columns)


def numeric_columns(
    table: pd.DataFrame, id: str | None = None, columns: Sequence[str] | None = None
) -> pd.DataFrame:
    """The named columns, or all that hold measurements. Says which are left out."""
    chosen = [find_column(table, name, "columns") for name in columns or ()]
    unique_names("Column names", table.columns)
    id = _obvious_id(table, chosen) if id is None else find_column(table, id, "id")
    if id is not None:
        table = table.set_index(id).rename_axis(None)
    _refuse_total(table)
    names = [name for name in chosen or table.columns if name != id]
    found = {name: _as_numbers(table[name], wanted=bool(chosen)) for name in names}
    if not (kept := {name: values for name, values in found.items() if values is not None}):
        raise BadInput(
            f"it has no column of numbers; its columns are {listing(table.columns, 12)}."
        )
    if left_out := [name for name in names if name not in kept]:
        log.info("Left out what is not a measurement: column %s.", listing(left_out))
    return pd.DataFrame(kept, index=table.index)


def _obvious_id(table: pd.DataFrame, chosen: list[Any]) -> Any:
    """The first column, if it names the rows."""
    if table.shape[1] < 2 or (name := table.columns[0]) in chosen:
        return None
    column = table[name]
    if not column.is_unique or column.isna().any():
        return None
    if column.dtype.kind in "biuf":
        counts_rows = np.array_equal(column - int(column.iloc[0] == 1), np.arange(len(column)))
        names_rows = is_id_name(name) or (
            counts_rows and name != "x" and _SAVED_ROW_NAMES.fullmatch(str(name))
        )
    else:
        names_rows = is_id_name(name) or _share_like_numbers(column) < 0.5
    if not names_rows:
        return None
    log.info("Using column %r as row names.", name)
    return name


def _share_like_numbers(column: pd.Series) -> float:
    cells = [cell for cell in map(str, column.dropna()[:1000]) if cell not in MISSING_NUMBERS]
    return sum(bool(_NEARLY_A_NUMBER.fullmatch(cell)) for cell in cells) / max(1, len(cells))


def _as_numbers(column: pd.Series, wanted: bool) -> Any:
    """The values of a measurement, or None. A stray word must not cost a whole column."""
    if not wanted and (is_id_name(column.name) or column.isna().all()):
        return None
    if column.dtype.kind in "biuf":
        return column.to_numpy(float, na_value=np.nan)
    is_factor = isinstance(column.dtype, pd.CategoricalDtype)
    if not wanted and (is_factor or _share_like_numbers(column) < 0.5):
        return None
    return column_as_numbers(column)


def column_as_numbers(column: pd.Series, decimal: str | None = None) -> Any:
    """A column that must be numeric, as floats."""
    cells = column.astype(object).where(column.notna(), "").map(str).str.strip()
    numbers = with_numbers(pd.DataFrame({f"{column.name} ": cells}), decimal).iloc[:, 0]
    if numbers.dtype.kind in "biuf":
        return numbers.to_numpy(float)
    unfit = pd.to_numeric(cells.str.replace(",", "."), errors="coerce").isna()
    unfit &= ~cells.isin(MISSING_NUMBERS)
    row = int(np.argmax(unfit))
    cause = (
        f"has {cells.iloc[row]!r} in row {row + 1}, which is not a number"
        if unfit.any()
        else "mixes decimal marks, or has codes such as 007"
    )
    raise BadInput(f"column {column.name!r} {cause}; mend it, or choose others with `columns`.")


def _refuse_total(table: pd.DataFrame) -> None:
    for label in (table.index[-1], table.iloc[-1, 0]) if table.size else ():
        if _TOTAL.fullmatch(str(label)):
            raise BadInput(f"its last row, {label!r}, looks like a summary; delete or rename it.")
