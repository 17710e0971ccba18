"""Formats whose cells come with their types: Parquet, JSON and NumPy's .npy."""

import io
import json
import re
from typing import Any

import numpy as np
import pandas as pd

from ..errors import BadInput
from .formats import library

_ESCAPE = re.compile(r"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..", re.I)


def parse_parquet(data: bytes) -> pd.DataFrame:
    parquet = library("pyarrow.parquet", "Parquet", "parquet")
    try:
        table = parquet.read_table(io.BytesIO(data)).to_pandas(integer_object_nulls=True)
    except (ValueError, NotImplementedError) as error:
        raise BadInput(f"it is not a Parquet file that can be read ({error}).") from error
    # A named index is a column in the file, and in every other format.
    is_column = all(name is not None and name not in table for name in table.index.names)
    if is_column or table.index.nlevels > 1:
        table = table.reset_index(allow_duplicates=True)
    return _typed(table.set_axis(table.columns.to_flat_index().map(str), axis=1))


def parse_npy(data: bytes) -> np.ndarray:
    try:
        array = np.load(io.BytesIO(data), allow_pickle=False)
    except (ValueError, MemoryError) as error:
        raise BadInput(
            f"this NumPy file is damaged, or holds Python objects ({error}); save an array of "
            "numbers or of str."
        ) from error
    if array.ndim not in (1, 2):
        raise BadInput(f"this NumPy array has {array.ndim} dimensions, and a table has two.")
    return array.astype(array.dtype.newbyteorder("="), copy=False)


def parse_json(text: str) -> pd.DataFrame:
    """Objects one after another, or in an array. `pandas.read_json` would turn "007" into 7."""
    # Half an emoji, as a text that was cut to length may end in, is valid JSON and invalid text.
    text = _ESCAPE.sub(lambda escape: escape[1] or "\ufffd", text) if "\\u" in text else text
    records: list[Any] = []
    decoder, space = json.JSONDecoder(strict=False), re.compile(r"\s*")
    position = len(text) - len(text.lstrip())
    while position < len(text):
        try:
            value, position = decoder.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            raise BadInput(f"it is not valid JSON ({error}).") from None
        records.extend(value if isinstance(value, list) else [value])
        position = space.match(text, position).end()  # type: ignore[union-attr]
    if not all(isinstance(record, dict) for record in records) or (
        len(records) == 1 and any(isinstance(cell, dict | list) for cell in records[0].values())
    ):
        raise BadInput("JSON must have one object for each row, with a key for each column.")
    return _typed(pd.DataFrame(records, dtype=object))


def _typed(table: pd.DataFrame) -> pd.DataFrame:
    """Infer each column's type, but do not round long ids to floats because one is missing."""
    typed = table.infer_objects()
    for j, (before, after) in enumerate(zip(table.dtypes, typed.dtypes, strict=True)):
        if before.kind == "O" and after.kind == "f":
            cells = table.iloc[:, j]
            if any(isinstance(cell, int) and abs(cell) > 2**53 for cell in cells):
                typed.isetitem(j, cells.map(str, na_action="ignore"))
    return typed
