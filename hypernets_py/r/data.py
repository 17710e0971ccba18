"""The data that R is given, and the .rds file that holds them."""

import gzip
import struct
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import coo_array

from ..analysis.calls import Call
from ..errors import BadInput
from ..ports.base.coerce import as_text
from ..ports.base.dist import Dist
from ..ports.hypergraphs.structure import Hypergraph
from ..runtime.checks import numeric_matrix
from .literals import check_texts
from .values import Node, encode

_COLUMN_ARGUMENTS = {
    "text_hypergraph": ("column", "id"),
    "corpus_dtm": ("column", "id"),
    "group_hypergraph": ("actor", "group", "weight", "from_", "to"),
}
_AS_DIST = 'structure(data$values, Size = data$Size, Labels = data$labels, class = "dist")'
_AS_COUNTS = (
    "Matrix::sparseMatrix(\n  data$doc, data$term, x = data$count, dims = lengths(data$names), "
    "dimnames = data$names\n)"
)

# R's serialisation format, version 2, as the "R Internals" manual describes it.
_TYPE_CODES = {"logical": 10, "integer": 13, "double": 14, "character": 16, "list": 19}
_SYMBOL, _PAIR, _STRING, _NULL = 1, 2, 9, 254
_IS_OBJECT, _HAS_ATTRIBUTES, _HAS_TAG, _UTF8 = 1 << 8, 1 << 9, 1 << 10, 8 << 12
_HEADER = b"X\n" + struct.pack(">3i", 2, 0x040100, 0x020300)


def r_input(call: Call) -> tuple[Any, str]:
    """The value of ``data`` for the first call of a chain, and the R expression that unpacks it.

    Columns that the call does not read are left out.
    """
    data, name = call.data, call.function.__name__
    if isinstance(data, Hypergraph):
        raise BadInput("R builds no hypergraph from a matrix; build it with group_hypergraph.")
    if isinstance(data, Dist):
        labels = None if data.labels is None else as_text(data.labels)
        return {"values": data.values, "Size": data.Size, "labels": labels}, _AS_DIST
    if name == "corpus_clust":
        from ..ports.temis.matrix import as_dtm

        dtm = as_dtm(data)
        cells, names = coo_array(dtm.counts), [dtm.docs, dtm.terms]
        check_texts([*dtm.docs, *dtm.terms])
        parts = {"doc": cells.row + 1, "term": cells.col + 1, "count": cells.data, "names": names}
        return parts, _AS_COUNTS
    if name not in _COLUMN_ARGUMENTS:
        columns = data.columns if isinstance(data, pd.DataFrame) else None
        rows = data.index if columns is not None and data.index.is_unique else None
        table = pd.DataFrame(numeric_matrix("data", data, allow_missing=True), rows, columns)
        return r_table(table.rename(columns="V{}".format) if columns is None else table), "data"
    if isinstance(data, pd.Series):
        check_texts([*data.index, *data])
        return data, "data"
    named = [call.arguments.get(argument) for argument in _COLUMN_ARGUMENTS[name]]
    weight = call.arguments.get("weight") if name == "group_hypergraph" else None
    if sum(column is not None for column in named) >= (name == "group_hypergraph") + 1 + bool(
        weight
    ):
        data = data.loc[:, data.columns.isin(named)]
    texts = {key: cells if key == weight else as_text(cells) for key, cells in data.items()}
    return r_table(pd.DataFrame(texts).reset_index(drop=True)), "data"


def r_table(table: pd.DataFrame) -> pd.DataFrame:
    """`table` with columns that R has a type for: numbers, factors and text."""
    columns = {position: _column(cells) for position, (_, cells) in enumerate(table.items())}
    plain = pd.DataFrame(columns, table.index).set_axis(list(map(str, table.columns)), axis=1)
    check_texts([*plain.columns, *map(str, plain.index if plain.index.dtype.kind == "O" else ())])
    return plain


def _column(cells: pd.Series) -> Any:
    if cells.dtype.kind in "biuf" or isinstance(cells.dtype, pd.CategoricalDtype):
        return cells.array
    check_texts(texts := as_text(cells))
    return np.array(texts, dtype=object)


def rds_bytes(value: Any) -> bytes:
    """An .rds file of `value`, converted exactly as it is for live R. Equal values, equal bytes."""
    return gzip.compress(b"".join([_HEADER, *serialised(value)]), compresslevel=1, mtime=0)


def serialised(value: Any) -> Iterator[bytes]:
    """The pieces of `value` in R's format."""
    return _item(encode(value))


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
    content = text.encode(errors="surrogatepass")
    return struct.pack(">2i", _STRING | _UTF8, len(content)) + content
