"""Match the names of columns and sheets as people type them."""

import re
import unicodedata
from collections.abc import Collection, Hashable
from typing import Any

import pandas as pd

from ..runtime.checks import column_of

_ID_NAME = re.compile(r"(?i:(?:.*[ _.-])?id|doc|document|node)|.*[a-z]I[Dd]")


def is_id_name(name: Hashable) -> bool:
    """Whether a column is named like id, doc, doc_id or patientID."""
    return bool(_ID_NAME.fullmatch(str(name)))


def has_row_names(table: pd.DataFrame) -> bool:
    """Whether the index holds names, and not only the numbers that R and pandas give to rows."""
    index = table.index
    return index.dtype.kind not in "iu" and not index.astype(str).str.fullmatch(r"0|[1-9]\d*").all()


def match_name(name: Any, names: Collection[Any]) -> Any:
    """`name`, or the one of `names` that differs from it only in case, spaces, . _ or -."""
    if name is None or name in list(names):
        return name
    matches = {other for other in names if folded(other) == folded(name)}
    return matches.pop() if len(matches) == 1 else name


def find_column(table: pd.DataFrame, name: Any, argument: str) -> Any:
    """The table's own name for the column that the argument called `argument` names."""
    return column_of(table, match_name(name, table.columns), argument).name


def folded(name: Any) -> str:
    """A name without its case, spaces, . _ and -."""
    return re.sub(r"[\s._\-\u200b\ufeff]+", "", unicodedata.normalize("NFKC", str(name)).casefold())
