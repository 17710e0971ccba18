"""Turn columns of text into numbers, where that loses nothing and needs no guess."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..errors import BadInput, warn
from .names import is_id_name, match_name

MISSING_NUMBERS = frozenset({"", "NA", "NaN", "nan", "N/A", "n/a", "#N/A"})
_LOGICALS = {
    "TRUE": True,
    "True": True,
    "true": True,
    "FALSE": False,
    "False": False,
    "false": False,
}
_OTHER_MARK = {".": ",", ",": "."}
_SPACERS = " '’\u00a0\u202f\u2009"

# Each pattern is matched against a whole column at once, with one cell on each line.
_CODE = re.compile(r"\n(?:0\d+|\d{16,})\n")
_PLAIN = re.compile(r"[0-9eE.+\-\n]*")
_EITHER_WAY = re.compile(r"\n([+-]?[1-9]\d{0,2}[.,]\d{3})(?=\n)")
_SETTLED = re.compile(r"\n(?![+-]?[1-9]\d{0,2}[.,]\d{3}\n)[^.,\n]*+[.,]")


def _column_pattern(mark: str) -> re.Pattern[str]:
    whole = rf"(?:[1-9]\d{{0,2}}(?:[{_OTHER_MARK[mark]}{_SPACERS}]\d{{3}})+|\d+)"
    number = rf"(?:{whole}(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?"
    return re.compile(rf"\n(?:(?:[+-]?(?:{number}|[Ii]nf))?\n)*+", re.ASCII)


_FITS = {mark: _column_pattern(mark) for mark in _OTHER_MARK}


def with_missing(table: pd.DataFrame) -> pd.DataFrame:
    """A table of text whose empty cells are missing."""
    cells = table.to_numpy(object)
    return pd.DataFrame(np.where(cells == "", None, cells), table.index, table.columns)


def with_numbers(
    table: pd.DataFrame,
    decimal: str | None = None,
    delimiter: str | None = None,
    id: str | None = None,
) -> pd.DataFrame:
    """A table of text with its numeric and logical columns converted.

    Ids stay text: the column `id`, those named like it, and those with a cell such as 007 or
    one too long for a float.
    """
    columns = _columns(table)
    ids = {match_name(id, table.columns), *filter(is_id_name, table.columns)}
    joined = {
        j: _joined(cells)
        for j, cells in enumerate(columns)
        if table.columns[j] not in ids and _may_be_numbers(cells)
    }
    marks = {j: _marks_that_fit(text, decimal) for j, text in joined.items()}
    if decimal is None:
        has_points = ["."] in marks.values()
        for j in [j for j, fits in marks.items() if fits == [","]]:
            if _may_be_lists(joined[j], delimiter, has_points):
                marks[j] = []
    settled = {fits[0] for fits in marks.values() if len(fits) == 1}
    converted = []
    for j, cells in enumerate(columns):
        fits = marks.get(j, [])
        if len(fits) == 2:
            fits = [_choose_mark(joined[j], table.columns[j], settled, delimiter)]
        values = _numbers(joined[j], fits[0]) if fits else None
        converted.append(values if values is not None else _logicals_or_text(cells))
    return _rebuilt(table, converted)


def _columns(table: pd.DataFrame) -> list[list[str]]:
    return table.to_numpy().T.tolist()


def _rebuilt(table: pd.DataFrame, columns: Sequence[Any]) -> pd.DataFrame:
    result = pd.DataFrame(dict(enumerate(columns)), index=table.index)
    return result.set_axis(table.columns, axis=1)


def _text(cells: list[str]) -> list[str | None]:
    return [cell or None for cell in cells]


def _logicals_or_text(cells: list[str]) -> Any:
    if all(cell in _LOGICALS for cell in cells):
        return np.array([_LOGICALS[cell] for cell in cells])
    filled = (cell for cell in cells if cell not in ("", "NA"))
    if next(filled, None) in _LOGICALS and all(cell in _LOGICALS for cell in filled):
        return pd.array([_LOGICALS.get(cell) for cell in cells], "boolean")
    return _text(cells)


def _may_be_numbers(cells: list[str]) -> bool:
    first = next((cell for cell in cells if cell not in MISSING_NUMBERS), "")
    return bool(re.match(r"[+\-−]?(?:[.,]?\d|[Ii]nf$)", first))


def _joined(cells: list[str]) -> str:
    text = "\n".join(cells)
    if text.count("\n") >= len(cells):
        return "a cell has several lines"
    if not _PLAIN.fullmatch(text):
        text = "\n".join(["" if cell in MISSING_NUMBERS else cell for cell in cells])
    return "\n" + text.replace("−", "-") + "\n"


def _marks_that_fit(text: str, decimal: str | None) -> list[str]:
    """The decimal marks under which every cell is a number. Both, if the cells do not tell."""
    if "." not in text and "," not in text and _CODE.search(text):
        return []
    if decimal is None and "." in text and _PLAIN.fullmatch(text) and _SETTLED.search(text):
        return ["."]  # The common case. The conversion finds any cell such as 1.2.3.
    return [mark for mark in decimal or ".," if _FITS[mark].fullmatch(text)]


def _may_be_lists(text: str, delimiter: str | None, has_points: bool) -> bool:
    """Whether cells such as 1,2 may be ticked options. Only semicolons imply a decimal comma."""
    if delimiter == ";":
        return False
    if delimiter in (",", None) or has_points:
        return True
    # Numbers are written without final zeros, or else all with as many decimals: not 1,2 and 1,10.
    decimals = re.findall(r",(\d+)", text)
    has_final_zero = any(part.endswith("0") and part.strip("0") for part in decimals)
    return has_final_zero and len(set(map(len, decimals))) > 1


def _choose_mark(text: str, column: str, settled: set[str], delimiter: str | None) -> str:
    """Decide between 1.234 and 1234 by the table's other columns, then by its delimiter."""
    if not (doubtful := _EITHER_WAY.search(text)):
        return "."
    cell = doubtful[1]
    own = "." if "." in cell else ","
    if settled == {own} or (not settled and own == ("," if delimiter == ";" else ".")):
        return own
    # In a workbook, 1.234 may be a stored number beside others that were typed as text.
    if settled == {_OTHER_MARK[own]} and (delimiter or own == ","):
        warn(f"Read {cell} in column {column!r} as {cell.replace(own, '')}.")
        return _OTHER_MARK[own]
    raise BadInput(
        f"{cell!r} in column {column!r} may be {cell.replace(',', '.')} or "
        f"{cell.replace(own, '')}; give `decimal` as '.' or ','."
    )


def _numbers(text: str, mark: str) -> Any:
    """The cells as integers or floats, or None if one is not a number."""
    for separator in _OTHER_MARK[mark] + _SPACERS:
        text = text.replace(separator, "")
    cells = text.replace(mark, ".")[1:-1].split("\n")
    try:
        values = np.array([cell or "nan" for cell in cells] if "\n\n" in text else cells, float)
    except ValueError:
        return None
    is_whole = mark not in text and (np.abs(values) < 2**53).all() and not (values % 1).any()
    return values.astype(np.int64) if is_whole else values
