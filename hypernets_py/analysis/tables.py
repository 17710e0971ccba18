"""Any result as tables, which is the form in which it is shown, saved and compared.

Our results have R's field names, so one walk serves both sides.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .calls import Call
from .results import Result

# A table's index says what each row is about, and its columns hold what is compared.
Tables = dict[str, pd.DataFrame]
# The name of a result that is one table or vector, and of the keys of rows without a column.
WHOLE, PLACE, NAME = "result", "row", "name"
# In ``attrs``: the table stands for a vector or matrix, whose columns go by position.
BARE = "bare"
_ORDER = "order"


@dataclass(frozen=True)
class Columns:
    """How a result is compared. Apart from `keys`, each is a pattern for a whole name.

    The name is that of a column, or of a field that holds a vector or a matrix. A number that
    none of them matches must agree to the usual tolerance, sign included.

    Attributes
    ----------
    keys : tuple of str
        The columns that say what a row is about, as far as a table has them.
    labels : str
        Labels of clusters, which other labels could stand for.
    per_cluster : str
        Fields with a value, or a row, for each cluster.
    masks : str
        Lists with a mask of its rows for each cluster.
    signless : str
        Axes, each of which may point either way.
    iterative : str
        Numbers that R finds by iteration, and so to fewer digits.
    unit_scale : str
        Numbers that are judged against 1, however small: all of them may be 0 but for rounding.
    incidental : str
        Settings and counts. They are compared, but to agree on them alone proves nothing.
    unshared : str
        Fields that are no finding, and that one side may lack.
    """

    keys: tuple[str, ...] = ()
    labels: str = ""
    per_cluster: str = ""
    masks: str = ""
    signless: str = ""
    iterative: str = ""
    unit_scale: str = ""
    incidental: str = ""
    unshared: str = ""


def matches(pattern: str, *names: object) -> bool:
    """Whether a pattern of `Columns` covers one of `names`, however R spells the gaps in it."""
    spelled = (field_of(name).replace(".", "_") for name in names)
    return bool(pattern) and any(re.fullmatch(pattern, name, re.IGNORECASE) for name in spelled)


def field_of(column: object) -> str:
    """The name of a column, or of the matrix that it is a column of."""
    return re.sub(r"\[\d+\]$", "", str(column))


class Stage(NamedTuple):
    """A step of an analysis, as tables on both sides."""

    name: str
    ours: Tables
    # For each table, a call or R code that gives it. The code may use the variables of the R
    # call and of `variables`. None stands for R's whole result.
    r: Mapping[str, str | Call] | None
    cause: str  # Why this stage would be the first to differ.
    ordered: bool = True  # Whether the order of the rows counts.
    variables: Mapping[str, str | Call] = {}
    setup: str = ""  # R code to run before any stage.
    note: str = ""


def leaves(value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Each vector, matrix and table in a result, with the names or positions that lead to it."""
    if isinstance(value, Result):
        yield from leaves(value.as_r(), path)
    elif isinstance(value, Mapping):
        for name, part in value.items():
            yield from leaves(part, (*path, str(name)))
    elif isinstance(value, list | tuple) and not all(map(pd.api.types.is_scalar, value)):
        for place, part in enumerate(value, 1):
            yield from leaves(part, (*path, str(place)))
    elif isinstance(value, pd.DataFrame) or (
        value is not None and not isinstance(value, Call) and np.size(value)
    ):
        yield path, value


def as_table(value: Any, name: str, keys: tuple[str, ...] = ()) -> pd.DataFrame:
    """A leaf as a table. The columns of a vector or a bare matrix are called after `name`."""
    if isinstance(value, pd.DataFrame):
        table = value
    elif isinstance(value, pd.Series):
        table = value.to_frame(name if name != WHOLE or value.name is None else value.name)
    elif np.ndim(value) < 2:
        table = pd.DataFrame({name: [value] if np.ndim(value) == 0 else value})
    else:
        cells = np.reshape(value, (len(value), -1))
        table = pd.DataFrame(cells, columns=[f"{name}[{j + 1}]" for j in range(cells.shape[1])])
    if any(key in table.columns for key in keys):
        return keyed(table, *keys)
    if any(table.index.names):
        return table
    is_numbered = table.index.equals(pd.RangeIndex(len(table)))
    table = table.set_axis(_places(len(table), PLACE) if is_numbered else table.index.rename(NAME))
    table.attrs[BARE] = not isinstance(value, pd.DataFrame)
    return table


def tables_of(value: Any, columns: Columns) -> Tables:
    """The tables of a result, by their path, such as ``silinfo$widths``."""
    tables: Tables = {}
    for path, leaf in leaves(value):
        name = path[-1] if path else WHOLE
        if matches(columns.masks, *path[-2:-1]):  # As labels, which other labels can stand for.
            table, shared = as_table(np.where(leaf, f"{name} ", ""), path[-2]), "$".join(path[:-1])
            tables[shared] = tables[shared] + table if shared in tables else table
        elif matches(columns.per_cluster, name):  # Together, as other labels would move them.
            cells = leaf.to_numpy() if isinstance(leaf, pd.DataFrame | pd.Series) else leaf
            table, shared = as_table(cells, name), "$".join([*path[:-1], "by cluster"])
            table = table.set_axis(_places(len(table), "cluster"))
            tables[shared] = pd.concat([tables.get(shared), table], axis=1)
            tables[shared].attrs[BARE] = False
        else:
            tables["$".join(path) or WHOLE] = as_table(leaf, name, columns.keys)
    return tables


def keyed(table: pd.DataFrame, *keys: str) -> pd.DataFrame:
    """`table` indexed by those of `keys` that it has."""
    indexed = table.set_index([key for key in keys if key in table.columns])
    indexed.attrs[_ORDER] = tuple(table.columns)
    return indexed


def unkeyed(table: pd.DataFrame) -> pd.DataFrame:
    """A table for people: with its keys as columns, back in their places."""
    is_only_numbered = table.index.names == [PLACE] and not table.attrs.get(BARE, True)
    flat = table.reset_index(drop=is_only_numbered, allow_duplicates=True)
    order = [name for name in table.attrs.get(_ORDER, ()) if name in flat.columns]
    return flat[order] if len(order) == flat.shape[1] else flat


def numbered(key: str, start: int = 1, **columns: Any) -> pd.DataFrame:
    """A table of `columns` whose rows are numbered."""
    table = pd.DataFrame(columns)
    return table.set_axis(pd.RangeIndex(start, start + len(table), name=key))


def _places(count: int, name: str) -> pd.Index:
    return pd.RangeIndex(1, count + 1, name=name)
