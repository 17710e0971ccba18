"""The columns of categories in a table of mixed types: keep them, or ask what is meant."""

from collections.abc import Sequence
from typing import Any, Literal

import pandas as pd
from pandas.api.extensions import ExtensionArray

from ..errors import BadInput, warn
from ..runtime.checks import listing
from .measurements import holds_words
from .names import is_id_name

Categories = Literal["leave", "ask", "keep"]

USE_GOWER = (
    'To use categories too, give `metric="gower"` to a command that takes distances, such as '
    "clusterboot, pam or hclust."
)


def categories_among(table: pd.DataFrame, names: Sequence[Any], most: float = 1) -> list[Any]:
    """The columns of `names` with two or more values, and fewer than `most` times their cells."""
    cells = {name: _tidied(table[name]) for name in names if not is_id_name(name)}
    return [name for name, own in cells.items() if 1 < own.nunique() < most * own.count()]


def require_choice(table: pd.DataFrame, words: Sequence[Any], measured: Sequence[Any]) -> None:
    """Refuse to leave out several columns of categories, or all that there is.

    One such column beside measurements is usually a known grouping, as a species is. Several are
    answers, and clusters without them can get the opposite verdict.
    """
    found = categories_among(table, words, most=0.6)
    if not found or (len(found) == 1 and measured):
        return
    spelled = ",".join(map(str, measured)) if len(measured) <= 20 else "A,B"
    only_numbers = f' To use only the measurements, give `columns="{spelled}"`.' if measured else ""
    raise BadInput(
        f"column {listing(found, 20)} holds categories, and to leave those out can change the "
        f"result. {USE_GOWER}{only_numbers}"
    )


def as_categories(table: pd.DataFrame) -> dict[Any, ExtensionArray]:
    """The columns that hold categories or truth values, and not numbers."""
    found = {
        name: _tidied(column)
        for name, column in table.items()
        if column.dtype.kind not in "iuf"
        and (column.dtype.kind != "O" or column.dtype == "category" or holds_words(column))
    }
    for column in found.values():
        _warn_of_lookalikes(column)
    return {name: column.array for name, column in found.items()}


def _warn_of_lookalikes(column: pd.Series) -> None:
    values = pd.Series(column.dropna().unique()).map(str).astype(object)
    alike = values[
        values.str.normalize("NFKC").str.casefold().str.rstrip(".").duplicated(keep=False)
    ]
    if len(alike):
        warn(
            f"Column {column.name!r} has {listing(alike)}, which count as different categories. "
            "If they are one, spell them alike."
        )


def _tidied(column: pd.Series) -> pd.Series:
    """Text without spaces around it, and with a blank or NA as missing, as R reads it."""
    if column.dtype == "category" or column.dtype.kind != "O":
        return column
    if pd.api.types.infer_dtype(column) in ("boolean", "date", "time", "datetime"):
        return column
    text = column.astype(object).where(column.notna(), "").map(str).str.strip().str.normalize("NFC")
    text = text.mask(text.isin(["", "NA"]))
    if text.dropna().str.upper().isin(["TRUE", "FALSE"]).all():
        return text.str.upper().map({"TRUE": True, "FALSE": False}).astype("boolean")
    return text
