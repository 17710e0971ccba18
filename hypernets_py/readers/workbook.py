"""One sheet of an Excel or OpenDocument workbook, as a grid of text."""

import io
from typing import Any

import python_calamine as calamine

from ..checks import listing
from ..errors import BadInput, log
from .layout import Grid
from .names import match_name


def split_workbook(data: bytes, sheet: str | None = None, skip: int = 0) -> Grid:
    """The cells of `sheet`, or of the only sheet that holds a table, below `skip` rows."""
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        found = _only_table(book) if sheet is None else _named(book, sheet)
    except calamine.CalamineError as error:
        raise BadInput(f"it is not a workbook that can be opened ({error}).") from error
    rows = [list(map(_as_text, row)) for row in found.to_python(skip_empty_area=False)]
    if data.startswith((b"PK\3\4", b"\xd0\xcf")) and b"opendocument" not in data[:100]:
        # A cell that is merged downwards belongs to each of its rows.
        for (top, left), (bottom, right) in found.merged_cell_ranges:
            for row in rows[top + 1 : bottom + 1] if left == right else ():
                row[left : left + 1] = rows[top][left : left + 1]
    return Grid(rows[skip:], list(range(skip + 1, len(rows) + 1)))


def _named(book: Any, sheet: str) -> Any:
    if (name := match_name(sheet, book.sheet_names)) not in book.sheet_names:
        raise BadInput(f"`sheet` must be one of {listing(book.sheet_names, 20)}, not {sheet!r}.")
    return book.get_sheet_by_name(name)


def _only_table(book: Any) -> Any:
    sheets = [
        book.get_sheet_by_name(about.name)
        for about in book.sheets_metadata
        if about.visible == calamine.SheetVisibleEnum.Visible
        and about.typ == calamine.SheetTypeEnum.WorkSheet
    ]
    filled = [sheet for sheet in sheets if sheet.height]
    tables = [sheet for sheet in filled if sheet.height > 2 and sheet.width > 1] or filled
    if not tables:
        raise BadInput("it is empty.")
    if len(tables) > 1:
        names = listing([sheet.name for sheet in tables], 20)
        raise BadInput(f"it has the sheets {names}; choose one with `sheet`.")
    if len(filled) > 1:
        log.info("Using the sheet %r; `sheet` chooses another.", tables[0].name)
    return tables[0]


def _as_text(cell: Any) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    # A workbook stores the id 7 as 7.0. Any other float keeps every digit.
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
