"""Write the .rds file that holds the data for R."""

import gzip
import struct
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ..ports.base.coerce import as_text
from .literals import check_texts
from .values import Node, encode

# R's serialisation format, version 2, as the "R Internals" manual describes it.
_TYPE_CODES = {"logical": 10, "integer": 13, "double": 14, "character": 16, "list": 19}
_SYMBOL, _PAIR, _STRING, _NULL = 1, 2, 9, 254
_IS_OBJECT, _HAS_ATTRIBUTES, _HAS_TAG, _UTF8 = 1 << 8, 1 << 9, 1 << 10, 8 << 12
_HEADER = b"X\n" + struct.pack(">3i", 2, 0x040100, 0x020300)


def r_table(table: pd.DataFrame) -> pd.DataFrame:
    """`table` with columns that R has a type for: numbers, factors and text."""
    columns = {position: _column(cells) for position, (_, cells) in enumerate(table.items())}
    rows = table.index if table.index.is_unique else None  # As R's row names must be.
    return pd.DataFrame(columns, rows).set_axis(list(map(str, table.columns)), axis=1)


def _column(cells: pd.Series) -> Any:
    if cells.dtype.kind in "biuf" or isinstance(cells.dtype, pd.CategoricalDtype):
        return cells.array
    return np.array(as_text(cells), dtype=object)


def rds_bytes(value: Any) -> bytes:
    """An .rds file of `value`. Equal values give equal bytes."""
    return gzip.compress(b"".join([_HEADER, *_item(encode(value))]), compresslevel=1, mtime=0)


def _item(node: Node) -> Iterator[bytes]:
    kind, cells, attributes = node
    if kind == "NULL":
        yield struct.pack(">i", _NULL)
        return
    if isinstance(cells, bytes):
        cells = np.frombuffer(cells, np.uint64 if kind == "double" else np.uint32)
    flags = _HAS_ATTRIBUTES * bool(attributes) | _IS_OBJECT * ("class" in attributes)
    yield struct.pack(">2i", _TYPE_CODES[kind] | flags, len(cells))
    if kind == "list":
        for item in cells:
            yield from _item(item)
    elif kind == "character":
        yield b"".join(map(_string, cells))
    else:
        yield cells.astype(cells.dtype.newbyteorder(">")).tobytes()
    for name, attribute in attributes.items():
        yield struct.pack(">2i", _PAIR | _HAS_TAG, _SYMBOL) + _string(name)
        yield from _item(attribute)
    if attributes:
        yield struct.pack(">i", _NULL)


def _string(text: str | None) -> bytes:
    if text is None:
        return struct.pack(">2i", _STRING, -1)
    check_texts([text])
    content = text.encode()
    return struct.pack(">2i", _STRING | _UTF8, len(content)) + content
