"""Python values as R stores them, exactly: doubles keep every bit, and text stays UTF-8.

A value becomes a node ``(type, cells, attributes)``, which mirrors R's own storage.

====================================  ==========================================================
Python                                R
====================================  ==========================================================
None                                  NULL
number, text or bool                  a vector of one
array; list, tuple or range of these  a vector, matrix or array
None, NaN or ``pd.NA`` in a vector    NA
Series with labels                    a named vector
Categorical                           a factor
DataFrame                             a data frame
dict; any other list                  a list with distinct names; any other list
====================================  ==========================================================
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..errors import BadInput

Node = tuple[str, Any, dict[str, Any]]

NA_INTEGER = -(2**31)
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
        cells = np.where(value.codes < 0, NA_INTEGER, value.codes.astype(np.int32) + 1).tobytes()
        classes = ["ordered", "factor"] if value.ordered else ["factor"]
        return "integer", cells, {"levels": _texts(value.categories), "class": encode(classes)}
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
    return kind, np.where(missing, NA_INTEGER, numbers).astype(np.int32).tobytes(), {}
