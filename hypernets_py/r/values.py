"""Python values to and from R, exactly: doubles keep every bit, and text stays UTF-8.

A value travels as a node ``(type, cells, attributes)``, which mirrors R's own storage.

====================================  ==========================================================
Python                                R
====================================  ==========================================================
None                                  NULL
number, text or bool                  a vector of one (which comes back as a vector of one)
array; list, tuple or range of these  a vector, matrix or array; text comes back as a list
None, NaN or ``pd.NA`` in a vector    NA; it comes back as NaN in numbers and None elsewhere
Series with labels                    a named vector
Categorical                           a factor
DataFrame                             a data frame; a matrix with dimnames comes back as one too
dict; any other list                  a list with distinct names; any other list
SciPy sparse array                    comes back from a dgCMatrix
====================================  ==========================================================
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..errors import BadInput

Node = tuple[str, Any, dict[str, Any]]

_NA_INTEGER = -(2**31)
_NA_REAL_BITS = 0x7FF00000000007A2
_TYPE_OF = {"string": "character", "boolean": "logical", "empty": "logical", "integer": "integer"}
_TYPE_OF |= {"floating": "double", "mixed-integer-float": "double", "integer-na": "integer"}


def encode(value: Any) -> Node:
    """The node for a Python value."""
    if value is None:
        return "NULL", None, {}
    if isinstance(value, pd.DataFrame):
        labelled = value.index.dtype.kind not in "iu"
        rows = value.index.astype(str) if labelled else range(1, len(value) + 1)
        columns = [encode(column.array) for _, column in value.items()]
        attributes = {"names": _texts(value.columns), "row.names": encode(rows)}
        return "list", columns, attributes | {"class": encode("data.frame")}
    if isinstance(value, pd.Series):
        kind, cells, attributes = encode(value.array)
        labelled = value.index.dtype.kind not in "iu"
        return kind, cells, attributes | ({"names": _texts(value.index)} if labelled else {})
    if isinstance(value, pd.Categorical):
        cells = np.where(value.codes < 0, _NA_INTEGER, value.codes.astype(np.int32) + 1).tobytes()
        return "integer", cells, {"levels": _texts(value.categories), "class": encode("factor")}
    if isinstance(value, Mapping):
        return "list", [encode(item) for item in value.values()], {"names": _texts(value)}
    if isinstance(value, list | tuple | range):
        if not all(map(pd.api.types.is_scalar, value)):
            return "list", [encode(item) for item in value], {}
        return _vector(np.array(value, dtype=object))
    array = np.asarray(value)
    kind, cells, _ = _vector(array.ravel(order="F"))
    return kind, cells, {"dim": encode(array.shape)} if array.ndim > 1 else {}


def _texts(labels: Any) -> Node:
    return "character", [str(label) for label in labels], {}


def _vector(array: np.ndarray) -> Node:
    missing = pd.isna(array)
    present = array[~missing]
    kind = _TYPE_OF.get(pd.api.types.infer_dtype(present))
    if kind is None:
        raise BadInput(f"R has no vector for values like {present[:3]!r}; convert them first.")
    if kind == "character":
        texts = [None if gap else str(text) for text, gap in zip(array, missing, strict=True)]
        return kind, texts, {}
    numbers = np.zeros(len(array))
    numbers[~missing] = present
    if kind == "double" or np.any(np.abs(numbers) >= 2**31):
        numbers.view(np.uint64)[missing] = _NA_REAL_BITS
        return "double", numbers.tobytes(), {}
    return kind, np.where(missing, _NA_INTEGER, numbers).astype(np.int32).tobytes(), {}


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
    if (missing := codes == _NA_INTEGER).any():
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
