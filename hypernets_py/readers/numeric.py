"""The numbers of a table, without its names, ids and totals."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_scalar

from ..errors import BadInput, log, warn
from ..runtime.checks import listing, unique_names
from .categories import USE_GOWER, Categories, as_categories, categories_among, require_choice
from .cells import MISSING_NUMBERS, with_numbers
from .measurements import are_consecutive, counts_rows, holds_words
from .names import find_column, has_row_names, is_id_name
from .r_files import is_r_data, load_object
from .rows import empty_rows, without_rows
from .source import Source, read_bytes, reading
from .table import as_frame, parse_table

_TOTAL = re.compile(r"(?:grand )?(?:totals?|sum|mean|average):?", re.I)


def read_numbers(
    source: Source,
    id: str | None = None,
    columns: Sequence[str] | None = None,
    name: str | None = None,
    categories: Categories = "leave",
    **settings: Any,
) -> Any:
    """The numeric `columns` of a file, indexed by `id`; or the distances in one of R's files."""
    with reading(source):
        data = read_bytes(source)
        if is_r_data(data):
            kinds = ("data.frame", "matrix", "dist")
            found = load_object(data, name, kinds, encoding=settings.get("encoding"))
            if not isinstance(found, pd.DataFrame | np.ndarray):
                return found
            return numeric_columns(as_frame(found), id, columns, categories)
        return numeric_columns(parse_table(data, id=id, **settings), id, columns, categories)


def numeric_columns(
    table: pd.DataFrame,
    id: str | None = None,
    columns: Sequence[str] | None = None,
    categories: Categories = "leave",
) -> pd.DataFrame:
    """The named columns, or all that hold measurements. Says which are used.

    Columns of `categories` are kept too, or left out with a warning. "ask" leaves out only one,
    such as a known grouping, and refuses several.
    """
    if table.empty or (id is not None and table.shape[1] == 1):
        raise BadInput("it has no numbers.")
    chosen = [find_column(table, name, "columns") for name in columns or ()]
    unique_names("Column names", table.columns)
    id = None if id is None else find_column(table, id, "id")
    is_empty = empty_rows(table)
    labels, counters = _labels(table[~is_empty], spared={*chosen, id})
    if id is None and table.shape[1] > 1 and not has_row_names(table[~is_empty]):
        id = next((name for name in labels if _tells_rows_apart(table[name][~is_empty])), None)
        if id is not None:
            log.info("Using column %r as row names.", id)
    if id is None and not has_row_names(table[~is_empty]):  # The other rows keep their numbers.
        is_empty = np.logical_and.accumulate(is_empty[::-1])[::-1]
    table = without_rows(table, is_empty)
    if id is not None:
        table = table.set_index(id).rename_axis(None)
    words = [name for name in labels if name not in (id, *counters)]
    if categories == "keep":
        used = categories_among(table, words)
        labels, words = ([name for name in names if name not in used] for names in (labels, words))
    others = {*labels, id}
    if categories == "ask" and not chosen:
        require_choice(table, words, [name for name in table.columns if name not in others])
    if not (kept := [name for name in chosen or table.columns if name not in others]):
        raise BadInput(
            f"it has no column of numbers; its columns are {listing(table.columns, 12)}."
        )
    _refuse_total(table)
    used_as_is = as_categories(table[kept]) if categories == "keep" else {}
    numbers = _as_floats(table[[name for name in kept if name not in used_as_is]])
    log.info("Using %d column(s): %s.", len(kept), listing(kept, 20))
    if not chosen:
        could_count = categories == "ask" and bool(categories_among(table, words))
        _name_doubts(numbers, counters, words, USE_GOWER if could_count else "")
    if used_as_is:
        cells = {name: numbers[name].array for name in numbers} | used_as_is
        return pd.DataFrame(cells, table.index)[kept]
    return numbers


def _labels(table: pd.DataFrame, spared: set[Any]) -> tuple[list[Any], list[Any]]:
    """The columns that are no measurements, and those among them that count the rows."""
    if table.empty:
        raise BadInput("it has no numbers.")
    is_numeric = [dtype.kind in "biuf" for dtype in table.dtypes]
    # One array for all, because pandas is slow to hand out thousands of columns.
    numbers = iter(table.loc[:, is_numeric].to_numpy(float, na_value=np.nan).T)
    labels, counters = [], []
    for j, (name, dtype) in enumerate(table.dtypes.items()):
        values = next(numbers) if is_numeric[j] else None
        if name in spared:
            continue
        is_label = is_id_name(name) or isinstance(dtype, pd.CategoricalDtype)
        if is_label or (holds_words(table[name]) if values is None else np.isnan(values).all()):
            labels.append(name)
        elif values is not None and table.shape[1] > 1 and counts_rows(name, values, j == 0):
            labels.append(name)
            counters.append(name)
    return labels, counters


def _tells_rows_apart(column: pd.Series) -> bool:
    return not column.hasnans and column.map(str).is_unique and is_scalar(column.iloc[0])


def _as_floats(table: pd.DataFrame) -> pd.DataFrame:
    for j, dtype in enumerate(table.dtypes):
        if dtype.kind not in "biuf":
            table.isetitem(j, column_as_numbers(table.iloc[:, j]))
    return pd.DataFrame(table.to_numpy(float, na_value=np.nan), table.index, table.columns)


def _name_doubts(numbers: pd.DataFrame, counters: list[Any], words: list[Any], hint: str) -> None:
    if counters:
        warn(
            f"Column {listing(counters)} counts the rows, and is not used as a measurement. "
            "To use it, name it in `columns`."
        )
    if words:
        warn(f"Left out what is not a measurement: column {listing(words, 20)}. {hint}".strip())
    consecutive = numbers.columns[are_consecutive(numbers.to_numpy())]
    if numbers.shape[1] > 1 and len(consecutive):
        warn(
            f"Column {listing(consecutive)} holds consecutive whole numbers, and is used as a "
            "measurement. If it numbers the rows, give it as `id`."
        )


def column_as_numbers(column: pd.Series) -> Any:
    """A column that must be numeric, as floats, with the marks of the file that it came from."""
    if column.dtype.kind in "biuf":
        return column.to_numpy(float, na_value=np.nan)
    cells = column.astype(object).where(column.notna(), "").map(str).str.strip()
    numbers = with_numbers(cells.to_frame(), *column.attrs.get("marks", ())).iloc[:, 0]
    if numbers.dtype.kind in "biuf":
        return numbers.to_numpy(float, na_value=np.nan)
    if with_numbers(cells.to_frame(), ",").dtypes.iloc[0].kind == "f" and "," in "".join(cells):
        raise BadInput(
            f"column {column.name!r} has {next(cell for cell in cells if ',' in cell)!r}, which "
            "may be a list or a number; give `decimal` as ',' for a number, or choose others "
            "with `columns`."
        )
    unfit = pd.to_numeric(cells.str.replace(",", "."), errors="coerce").isna()
    unfit &= ~cells.isin(MISSING_NUMBERS)
    if is_id_name(column.name) and not unfit.any():
        return column_as_numbers(column.rename("chosen"))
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
