"""The numbers of a table, without its names, ids and totals."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_scalar

from ..errors import BadInput, log
from ..runtime.checks import listing, unique_names
from .cells import MISSING_NUMBERS, with_numbers
from .names import find_column, has_row_names, is_id_name
from .r_files import is_r_data, load_object
from .source import Source, read_bytes, reading
from .table import as_frame, parse_table

# What R, readr and pandas call a column of row names when they read it back and save it again.
_SAVED_ROW_NAMES = re.compile(r"X|\.\.\.1|Unnamed: 0|index|[Rr]ow[._]?names?")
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
        return numeric_columns(parse_table(data, id=id, **settings), id, columns)


def numeric_columns(
    table: pd.DataFrame, id: str | None = None, columns: Sequence[str] | None = None
) -> pd.DataFrame:
    """The named columns, or all that hold measurements. Says which are left out."""
    if table.empty or (id is not None and table.shape[1] == 1):
        raise BadInput("it has no numbers.")
    chosen = [find_column(table, name, "columns") for name in columns or ()]
    unique_names("Column names", table.columns)
    id = _obvious_id(table, chosen) if id is None else find_column(table, id, "id")
    if id is not None:
        table = table.set_index(id).rename_axis(None)
    _refuse_total(table)
    names = [name for name in chosen or table.columns if name != id]
    if not (kept := [name for name in names if chosen or not _is_label(table[name])]):
        raise BadInput(
            f"it has no column of numbers; its columns are {listing(table.columns, 12)}."
        )
    if left_out := [name for name in names if name not in kept]:
        log.info("Left out what is not a measurement: column %s.", listing(left_out))
    return pd.DataFrame({name: column_as_numbers(table[name]) for name in kept}, index=table.index)


def _obvious_id(table: pd.DataFrame, chosen: list[Any]) -> Any:
    """The first column that names the rows, if they have no names yet."""
    if table.shape[1] > 1 and not has_row_names(table):
        for name, column in table.items():
            if name not in chosen and _is_label(column) and _tells_rows_apart(column):
                log.info("Using column %r as row names.", name)
                return name
    return None


def _tells_rows_apart(column: pd.Series) -> bool:
    return not column.hasnans and column.map(str).is_unique and is_scalar(column.iloc[0])


def _is_label(column: pd.Series) -> bool:
    """Whether a column is no measurement. A stray word must not cost a whole column."""
    if is_id_name(column.name) or isinstance(column.dtype, pd.CategoricalDtype):
        return True
    if column.dtype.kind not in "biuf":
        return _share_like_numbers(column) < 0.5
    counts_rows = (column.diff().iloc[1:] == 1).all() and column.iloc[0] in (0, 1)
    return bool(
        column.isna().all() or (counts_rows and _SAVED_ROW_NAMES.fullmatch(str(column.name)))
    )


def _share_like_numbers(column: pd.Series) -> float:
    cells = [cell for cell in map(str, column.dropna()[:1000]) if cell not in MISSING_NUMBERS]
    return sum(bool(_NEARLY_A_NUMBER.fullmatch(cell)) for cell in cells) / max(1, len(cells))


def column_as_numbers(column: pd.Series) -> Any:
    """A column that must be numeric, as floats."""
    if column.dtype.kind in "biuf":
        return column.to_numpy(float, na_value=np.nan)
    cells = column.astype(object).where(column.notna(), "").map(str).str.strip()
    numbers = with_numbers(cells.to_frame()).iloc[:, 0]
    if numbers.dtype.kind in "biuf":
        return numbers.to_numpy(float)
    unfit = pd.to_numeric(cells.str.replace(",", "."), errors="coerce").isna()
    unfit &= ~cells.isin(MISSING_NUMBERS)
    if is_id_name(column.name) and not unfit.any():
        return column_as_numbers(cells.rename("chosen"))
    row = int(np.argmax(unfit))
    cause = (
        f"has {cells.iloc[row]!r} in row {row + 1}, which is not a number"
        if unfit.any()
        else "mixes decimal marks, or has codes such as 007"
    )
    raise BadInput(f"column {column.name!r} {cause}; mend it, or choose others with `columns`.")


def _refuse_total(table: pd.DataFrame) -> None:
    for label in (table.index[-1], table.iloc[-1, 0]):
        if _TOTAL.fullmatch(str(label)):
            raise BadInput(f"its last row, {label!r}, looks like a summary; delete or rename it.")
