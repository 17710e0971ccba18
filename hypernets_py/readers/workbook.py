"""One sheet of an Excel or OpenDocument workbook, as a grid of text."""

import functools
import io
from typing import Any

import python_calamine as calamine

from ..errors import BadInput, warn
from ..runtime.checks import choice, listing
from .grid import Grid
from .names import match_name


def split_workbook(
    data: bytes, sheet: str | None = None, skip: int = 0, decimal: str = "."
) -> Grid:
    """The cells of `sheet`, or of the only sheet that holds a table, below `skip` rows."""
    has_merges = b"opendocument" not in data[:100]  # The library knows them only for Excel.
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        load = functools.partial(book.get_sheet_by_name, load_merged_cells=has_merges)
        if sheet is None:
            found = _only_table([load(name) for name in _visible_sheets(book)])
        else:
            found = load(choice("sheet", match_name(sheet, book.sheet_names), book.sheet_names))
    except calamine.CalamineError as error:
        raise BadInput(f"it is not a workbook that can be opened ({error}).") from error
    cells = found.to_python(skip_empty_area=False)
    rows = [[_as_text(cell, decimal) for cell in row] for row in cells]
    # A cell that is merged downwards belongs to each of its rows.
    for (top, left), (bottom, right) in found.merged_cell_ranges if has_merges else ():
        for row in rows[top + 1 : bottom + 1] if left == right else ():
            row[left : left + 1] = rows[top][left : left + 1]
    return Grid(rows[skip:], list(range(skip + 1, len(rows) + 1)))


def _visible_sheets(book: calamine.CalamineWorkbook) -> list[str]:
    return [
        about.name
        for about in book.sheets_metadata
        if about.visible == calamine.SheetVisibleEnum.Visible
        and about.typ == calamine.SheetTypeEnum.WorkSheet
    ]


def _only_table(sheets: list[calamine.CalamineSheet]) -> calamine.CalamineSheet:
    filled = [sheet for sheet in sheets if sheet.height]
    tables = [sheet for sheet in filled if sheet.height > 2 and sheet.width > 1] or filled
    if not tables:
        raise BadInput("it is empty.")
    if len(tables) > 1:
        names = listing([sheet.name for sheet in tables], 20)
        raise BadInput(f"it has the sheets {names}; choose one with `sheet`.")
    if len(filled) > 1:
        others = listing([sheet.name for sheet in filled if sheet is not tables[0]], 20)
        warn(f"Using the sheet {tables[0].name!r}, and not {others}; `sheet` chooses another.")
    return tables[0]


def _as_text(cell: Any, decimal: str) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):  # The id 7 is stored as 7.0. Any other float keeps every digit.
        return repr(cell).removesuffix(".0").replace(".", decimal)
    return str(cell)
