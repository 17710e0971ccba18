"""Read a corpus argument: a table with a text column, or a vector of texts, named or not."""

from collections.abc import Iterable, Mapping, Set
from typing import Any, NamedTuple

import pandas as pd

from ...errors import BadInput
from ...runtime.checks import as_list, as_pandas, column_of, listing, unique_names
from .coerce import as_text, is_row_numbers


class Corpus(NamedTuple):
    """Documents in their given order. A missing text is empty."""

    ids: list[str]
    texts: list[str]
    metadata: pd.DataFrame


def as_corpus(x: Any, column: Any = None, id: Any = None) -> Corpus:
    """Check and unpack `x`. Ids default to ``doc_1``, ``doc_2``, ..."""
    x = as_pandas(x)
    names: Any = None
    metadata = None
    if isinstance(x, pd.DataFrame):
        if column is None:
            raise BadInput(f"Name the text column with `column`: one of {listing(x.columns, 12)}.")
        values = column_of(x, column, "column").tolist()
        names = None if id is None else column_of(x, id, "id")
        metadata = x.take(
            [i for i, name in enumerate(x.columns) if name not in (column, id)], axis=1
        )
        metadata.index = pd.RangeIndex(len(x))
    elif column is not None or id is not None:
        raise BadInput("`column` and `id` apply to a DataFrame; leave them out for plain texts.")
    elif isinstance(x, Mapping):
        names, values = list(x), list(x.values())
    elif isinstance(x, pd.Series):
        names, values = None if is_row_numbers(x.index) else x.index, x.tolist()
    elif isinstance(x, Set):
        raise BadInput("A set of texts has no order to number them by; pass a list or a dict.")
    elif isinstance(x, Iterable):
        values = as_list(x)
    else:
        raise BadInput(f"The texts must be a DataFrame, list, dict or Series, not {x!r}.")

    if metadata is None:
        metadata = pd.DataFrame(index=pd.RangeIndex(len(values)))
    ids = [f"doc_{i}" for i in range(1, len(values) + 1)] if names is None else _ids(names)
    return Corpus(ids, _texts(values, ids), metadata)


def _ids(names: Any) -> list[str]:
    ids = as_text(names)
    if absent := [row for row, name in enumerate(ids, 1) if not name]:
        raise BadInput(f"Document ids are missing in row {listing(absent)}; give each one an id.")
    unique_names("Document ids", ids)
    return [name for name in ids if name]


def _texts(values: list[Any], ids: list[str]) -> list[str]:
    if set(map(type, values)) <= {str}:
        return values
    for name, value in zip(ids, values, strict=True):
        if not isinstance(value, str) and pd.isna(value) is not True:
            raise BadInput(
                f"Document {name!r} is {type(value).__name__}, not text. Choose a text column, "
                "or convert the values to str."
            )
    return [value if isinstance(value, str) else "" for value in values]
