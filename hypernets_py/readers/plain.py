"""A shortcut for large files with nothing odd in them: pandas' parser is ten times faster.

The general reader sees the first rows and so decides what each column is. At any sign that the
rest would be read differently by it, the shortcut is abandoned.
"""

import dataclasses
import io
import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from ..errors import withheld
from ..runtime.checks import Ints
from .cells import MISSING_NUMBERS
from .delimited import Delimited
from .formulas import has_guarded_cells
from .grid import Grid

LEAST_SIZE = 100_000
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,14}")
_TYPES = {"f": np.float64, "i": object, "b": bool}
_WORDS = re.compile(r"[^\W\d] [^\W\d]")
_FIRST_ROWS = re.compile(r'(?:(?:[^"\n]++|"[^"]*+")++\n){12}')
# Before 3.1, pandas rounds the last digit loosely unless told otherwise.
_EXACT = (
    {"float_precision": "round_trip"}
    if tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
    else {}
)


def read_plain(
    file: Delimited, tidy: Callable[[Grid], pd.DataFrame], has_header: bool
) -> pd.DataFrame | None:
    """``tidy(file.split())``, or None if the file is small or not plain."""
    if len(file.text) < LEAST_SIZE or file.delimiter not in ",;\t|":
        return None
    if file.quotes_are_text or has_guarded_cells(file.text, file.delimiter):
        return None
    data = file.text.encode()
    first_rows = _FIRST_ROWS.match(file.text)
    # In a short, wide file, those are most of the work.
    if not first_rows or 2 * first_rows.end() > len(file.text):
        return None
    if not _quotes_enclose_cells(data, file.delimiter):
        return None
    try:
        grid = dataclasses.replace(file, text=first_rows[0]).split()
        if not _is_bare_table(grid):
            return None
        with withheld() as remarks:
            start = tidy(grid)
        if remarks:
            return None
        table = _read_like(start, data, grid, has_header)
    except ValueError:  # Ours or pandas'. The general reader will name the cause.
        return None
    return table if table is not None and table.iloc[: len(start)].equals(start) else None


def _is_bare_table(grid: Grid) -> bool:
    header = grid.rows[0]
    is_even = all(len(row) == len(header) > 1 for row in grid.rows)
    return is_even and all(map(str.strip, header[1:])) and not header[0].startswith("#")


def _quotes_enclose_cells(data: bytes, delimiter: str) -> bool:
    """pandas forgives a stray quote, and then takes several rows for one cell."""
    if b'"' not in data:
        return True
    codes = np.frombuffer(data, np.uint8)
    quotes = np.flatnonzero(codes == ord('"'))
    # At either end of the file, clipping gives the quote itself, which passes.
    outside = codes.take(np.concatenate([quotes[::2] - 1, quotes[1::2] + 1]), mode="clip")
    return quotes.size % 2 == 0 and bool(np.isin(outside, list(f'"\r\n{delimiter}'.encode())).all())


def _read_like(
    start: pd.DataFrame, data: bytes, grid: Grid, has_header: bool
) -> pd.DataFrame | None:
    kinds = [dtype.kind for dtype in start.dtypes]
    has_row_names = not isinstance(start.index, pd.RangeIndex)
    kinds = ["O"] * has_row_names + kinds
    if len(kinds) != len(grid.rows[0]) or start.isna().all().any():
        return None
    # Integers are read as text, so that their spellings can be checked: 007 is an id.
    types = {j: _TYPES.get(kind, str) for j, kind in enumerate(kinds)}
    # Words with a space between them cannot be taken for a number, and pandas is five times
    # faster on text when it is not told that it is text.
    for row in grid.rows[1:]:
        types = {j: type for j, type in types.items() if not _WORDS.search(row[j])}
    table = pd.read_csv(
        io.BytesIO(data),
        sep=grid.delimiter,
        decimal="," if grid.delimiter == ";" else ".",
        header=None,
        skiprows=int(has_header),
        dtype=types,
        low_memory=False,
        keep_default_na=False,
        na_values={j: MISSING_NUMBERS for j, kind in enumerate(kinds) if kind == "f"},
        **_EXACT,
    )
    if table.shape[1] != len(kinds):
        return None
    for j, kind in enumerate(kinds):
        if kind not in "fb":
            table[j] = _integers(table[j]) if kind == "i" else _texts(table[j])
    # A footnote and a short row both end in an empty cell.
    last = table.iloc[:, -1]
    if last.hasnans or (has_header and (last == grid.rows[0][-1].strip()).any()):
        return None
    if has_row_names:
        table.index = pd.Index(table.pop(0).fillna("")).rename(None)
    table.attrs = start.attrs
    return table.set_axis(start.columns, axis=1)


def _integers(column: pd.Series) -> Ints:
    codes, spellings = pd.factorize(column.to_numpy())
    if codes.min() < 0 or not all(map(_INTEGER.fullmatch, spellings)):
        raise ValueError("A later cell is no integer.")
    return spellings.astype(np.int64)[codes]


def _texts(column: pd.Series) -> pd.Series:
    cells = column.str.strip()
    return cells.mask(is_empty) if (is_empty := cells == "").any() else cells
