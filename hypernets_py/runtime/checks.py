"""Argument checks shared by the public functions. Each names the cause and the remedy."""

import difflib
import itertools
import math
import numbers
import sys
from collections.abc import Collection, Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..errors import BadInput

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]


def listing(items: Collection[Any], most: int = 5) -> str:
    """Quote the first few items for a message: ``'a', 'b' and 3 more``."""
    shown = ", ".join(repr(str(item)[:60]) for item in itertools.islice(items, most))
    return shown + (f" and {len(items) - most:,} more" if len(items) > most else "")


def as_list(value: Any) -> list[Any]:
    """A list of the values, taking a scalar where R takes a vector of one."""
    if isinstance(value, np.ndarray):
        return value.ravel().tolist()
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def as_pandas(value: Any) -> Any:
    """A polars frame or series as its pandas twin, and anything else as it is."""
    polars = sys.modules.get("polars")
    if polars is None:
        return value
    if isinstance(value, polars.DataFrame | polars.LazyFrame):
        return pd.DataFrame({column.name: as_pandas(column) for column in value.lazy().collect()})
    if not isinstance(value, polars.Series):
        return value
    # Its own to_pandas needs pyarrow, and rounds long ids to floats if one is missing.
    if value.dtype.is_float() or (value.dtype.is_integer() and not value.has_nulls()):
        return pd.Series(value.to_numpy(writable=True), name=value.name or None)
    dtype: Any = "Int64" if value.dtype.is_integer() else None
    if value.dtype == polars.Enum:
        dtype = pd.CategoricalDtype(value.dtype.categories.to_list())
    elif value.dtype == polars.Categorical:
        dtype = "category"
    elif value.dtype.is_decimal():
        dtype = float
    return pd.Series(value.to_list(), dtype=dtype, name=value.name or None)


def choice(name: str, value: Any, allowed: Collection[str]) -> str:
    """Return `value` if it is one of `allowed`."""
    if not isinstance(value, str) or value not in allowed:
        raise BadInput(f"`{name}` must be one of {listing(allowed, 20)}, not {value!r}.")
    return value


def flag(name: str, value: Any) -> bool:
    """Return `value` if it is True or False. A text such as "FALSE" would read as true."""
    if not isinstance(value, bool | np.bool_):
        raise BadInput(f"`{name}` must be True or False, not {value!r}.")
    return bool(value)


def _is_number(value: Any) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, bool)


def whole(name: str, value: Any, low: float = 1, high: float = math.inf) -> int:
    """Return `value` as an int from `low` to `high`. 3.0 passes, as in R; 2.5 does not."""
    if not (_is_number(value) and abs(value) < math.inf and value == int(value)):
        raise BadInput(f"`{name}` must be one whole number, not {value!r}.")
    if not low <= value <= high:
        span = f"at least {low}" if high == math.inf else f"from {low} to {high}"
        raise BadInput(f"`{name}` must be {span}, not {int(value)}.")
    return int(value)


def wholes(name: str, values: Any, low: float = 1, high: float = math.inf) -> list[int]:
    """Return one or more whole numbers from `low` to `high` as a list."""
    lazy = values if isinstance(values, range) else as_list(values)
    if not (checked := [whole(name, value, low, high) for value in lazy]):
        raise BadInput(f"`{name}` is empty; give at least one value.")
    return checked


def limit(name: str, value: Any, low: int = 1) -> int | None:
    """Return a count that may be ``math.inf`` as the end of a slice: an int, or None."""
    return None if _is_number(value) and value == math.inf else whole(name, value, low)


def number(
    name: str, value: Any, low: float = -math.inf, high: float = math.inf, ends: str = "[]"
) -> float:
    """Return `value` as a finite float in an interval whose `ends` are ``[]``, ``(]``, etc."""
    inside = (
        _is_number(value)
        and math.isfinite(value)
        and (value >= low if ends[0] == "[" else value > low)
        and (value <= high if ends[1] == "]" else value < high)
    )
    if not inside:
        interval = f"{ends[0]}{low:g}, {high:g}{ends[1]}"
        raise BadInput(f"`{name}` must be one finite number in {interval}, not {value!r}.")
    return float(value)


def column_of(table: pd.DataFrame, name: Any, argument: str) -> pd.Series:
    """Return the one column of `table` that the argument called `argument` names."""
    if not isinstance(name, Hashable) or name not in table.columns:
        close = difflib.get_close_matches(str(name), [str(c) for c in table.columns], 1)
        hint = f" Did you mean {close[0]!r}?" if close else ""
        raise BadInput(
            f"`{argument}` names no column: {name!r}. "
            f"The columns are {listing(table.columns, 12)}.{hint}"
        )
    if isinstance(column := table[name], pd.DataFrame):
        raise BadInput(f"Several columns are named {name!r}; rename all but one.")
    return column


def unique_names(what: str, names: Collection[Any]) -> None:
    """Refuse repeated names. `what` is a plural such as "Document ids"."""
    if len(set(names)) < len(names):
        index = pd.Index(list(names))
        repeats = index[index.duplicated()].unique()
        raise BadInput(
            f"{what} must be unique, but {listing(repeats)} repeat; rename or drop them."
        )


def numeric_matrix(name: str, data: Any, allow_missing: bool = False) -> Floats:
    """Return a table, matrix or vector as C-ordered float rows, naming any cell that is unfit."""
    data = as_pandas(data)
    if isinstance(data, np.ndarray) and data.dtype.kind in "biuf" and data.ndim in (1, 2):
        table, values = None, data[:, None] if data.ndim == 1 else data
        if hasattr(values, "mask"):
            values = np.ma.filled(values.astype(float), np.nan)
    elif isinstance(data, pd.DataFrame) and has_plain_numbers(data):
        table, values = data, data.to_numpy(float)  # Inferring types takes far longer than this.
    else:
        table = _numeric_table(name, data)
        values = table.to_numpy(dtype=float, na_value=np.nan)
    values = np.require(values, float, ["C_CONTIGUOUS", "WRITEABLE", "ENSUREARRAY"])
    if values.size == 0:
        raise BadInput(f"`{name}` is empty; it needs at least one row and one column.")
    unfit = np.isinf(values) if allow_missing else ~np.isfinite(values)
    if unfit.any():
        row, column = np.argwhere(unfit)[0]
        kind = "missing" if np.isnan(values[row, column]) else "infinite"
        where = f"row {row + 1}"
        if table is not None and table.index.dtype.kind not in "iu":
            where += f" ({table.index[row]!r})"
        label = table.columns[column] if table is not None else None
        where += f", column {label!r}" if isinstance(label, str) else f", column {column + 1}"
        raise BadInput(f"`{name}` has a cell that is {kind} at {where}; fill it or drop the row.")
    return values


def has_plain_numbers(table: pd.DataFrame) -> bool:
    """Whether NumPy holds every column as numbers, so that ``to_numpy`` needs no more checks."""
    return all(
        isinstance(dtype, np.dtype) and dtype.kind in "biuf" for dtype in table.dtypes.values
    )


def _numeric_table(name: str, data: Any) -> pd.DataFrame:
    if hasattr(data, "tocsr"):
        raise BadInput(f"`{name}` is a sparse matrix; pass `{name}.toarray()` instead.")
    try:
        table = pd.DataFrame(data).infer_objects()
    except (TypeError, ValueError):
        raise BadInput(
            f"`{name}` must be a numeric table, matrix or vector, not {type(data).__name__}."
        ) from None
    if other := [column for column, dtype in table.dtypes.items() if dtype.kind not in "biuf"]:
        raise BadInput(
            f"`{name}` must be numeric, but column {listing(other)} is not; drop or convert it."
        )
    return table
