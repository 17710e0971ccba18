"""What comes back from live R, as Python values.

A vector of one stays a vector. Text comes back as a list, NA as NaN in numbers and None elsewhere,
a matrix with dimnames as a DataFrame, and a dgCMatrix as a SciPy sparse array.
"""

from typing import Any

import numpy as np
import pandas as pd

from hypernets_py.r.values import NA_INTEGER, Node


def decode(node: Node) -> Any:
    """The Python value for a node."""
    kind, cells, encoded = node
    attributes = {name: decode(attribute) for name, attribute in encoded.items()}
    classes, names = list(attributes.get("class", [])), attributes.get("names")
    if kind == "S4":
        return _sparse(attributes) if "dgCMatrix" in classes else attributes
    if kind == "list":
        items = [decode(item) for item in cells]
        if "data.frame" in classes:
            return _table(items, names or [], attributes["row.names"])
        distinct = names is not None and len(set(names)) == len(names)
        return dict(zip(names or [], items, strict=True)) if distinct else items
    values = cells if kind in ("NULL", "character") else _numbers(kind, cells)
    if "factor" in classes:
        codes = np.nan_to_num(values).astype(int) - 1
        values = pd.Categorical.from_codes(codes, list(attributes["levels"]))
    elif "dim" in attributes:
        return _array(values, attributes["dim"], attributes.get("dimnames"))
    return values if names is None else pd.Series(values, index=names)


def _numbers(kind: str, cells: bytes) -> np.ndarray:
    if kind == "double":
        values = np.frombuffer(cells, np.float64)
        return np.where(np.isnan(values), np.nan, values)  # R's NA is a NaN that signals.
    codes = np.frombuffer(cells, np.int32)
    values = codes.astype(bool if kind == "logical" else np.int64)
    if (missing := codes == NA_INTEGER).any():
        return np.where(missing, np.array(None if kind == "logical" else np.nan), values)
    return values


def _table(columns: list[Any], names: list[str], rows: Any) -> pd.DataFrame:
    plain = [column.array if isinstance(column, pd.Series) else column for column in columns]
    table = pd.DataFrame(dict(enumerate(plain)), index=range(len(rows))).set_axis(names, axis=1)
    return table.set_axis(rows) if isinstance(rows, list) else table


def _array(values: Any, shape: Any, dimnames: Any) -> Any:
    array = np.array(values, dtype=object if isinstance(values, list) else None)
    array = array.reshape(np.asarray(shape), order="F")
    if dimnames is None or array.ndim > 2:
        return array
    labels = dimnames.values() if isinstance(dimnames, dict) else dimnames
    return pd.Series(array, *labels) if array.ndim == 1 else pd.DataFrame(array, *labels)


def _sparse(slots: dict[str, Any]) -> Any:
    from scipy import sparse

    return sparse.csc_array((slots["x"], slots["i"], slots["p"]), shape=tuple(slots["Dim"]))
