"""The measurements and categories of a table, or the distances that it holds."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..errors import warn, withheld
from ..ports.base.dist import Dist, as_dist
from ..runtime.checks import has_plain_numbers
from .names import find_column, is_id_name
from .numeric import numeric_columns
from .rows import empty_rows

_POSITION = "position of the row"


def has_measurements(table: pd.DataFrame, count: int) -> bool:
    """Whether at least `count` columns hold numbers and are not named like ids."""
    is_numeric = [
        dtype.kind in "iuf" and not is_id_name(name) for name, dtype in table.dtypes.items()
    ]
    return sum(is_numeric) >= count


def mixed_columns(
    table: pd.DataFrame, id: str | None, columns: Sequence[Any] | None
) -> tuple[pd.DataFrame, pd.Index, dict[str, str]]:
    """The named columns, or all measurements and categories, with the rows' names as the index.

    Also returns each row's position in `table`, and the reason for each column that is left out.
    """
    id = None if id is None else find_column(table, id, "id")
    names = [name for name in columns or table.columns if name != id]
    # The reader of numbers settles the ids and the empty rows. A column of positions follows it.
    positions = np.where(empty_rows(table), np.nan, np.arange(len(table)) + 0.5)
    marked = table.copy().assign(**{_POSITION: positions})
    with withheld() as warnings:  # Its note would name that column.
        used = numeric_columns(marked, id, columns and [*names, _POSITION], categories="keep")
    for warning in warnings:
        warn(str(warning), type(warning))
    rows = pd.Index(np.floor(used.pop(_POSITION)).fillna(-1).astype(int))
    unused = [name for name in names if name not in used.columns]
    unused = [name for name in unused if not used.index.equals(pd.Index(table[name].dropna()))]
    left_out = {str(name): "names, row numbers or nothing" for name in unused}
    return used, rows, left_out


def as_distances(table: pd.DataFrame) -> Dist | None:
    """The distances in a square, symmetric table with zeros on its diagonal; otherwise None."""
    if table.shape[0] != table.shape[1] or not has_plain_numbers(table):
        return None
    values = table.to_numpy(float)
    if np.diag(values).any() or not np.allclose(values, values.T) or values.min() < 0:
        return None
    labels = table.columns if isinstance(table.index, pd.RangeIndex) else table.index
    return as_dist(pd.DataFrame(values, labels, labels))
