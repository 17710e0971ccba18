"""Find the table in a grid of cells: below any title, above any footnote, between empty rows."""

import itertools
import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..errors import BadInput, log, warn

_SAMPLE_ROWS, _PROSE_WORDS = 50, 15
_NUMBER = re.compile(r"[+\-−]?[\d.,]*\d[\d.,]*(?:[eE][+-]?\d+)?")


@dataclass(frozen=True)
class Grid:
    """Rows of text, and the line of each in its file. A workbook has no `delimiter`."""

    rows: list[list[str]]
    lines: list[int]
    delimiter: str | None = None
    quoted_header: bool = False


def find_table(grid: Grid, header: bool | None = None, find_title: bool = True) -> pd.DataFrame:
    """The table as text, with "" in empty cells. An unnamed first column becomes the index."""
    used = [i for i, row in enumerate(grid.rows) if any(map(str.strip, row))]
    if not used:
        raise BadInput("it is empty.")
    first, last = _table_span(grid, used, find_title)
    rows = [grid.rows[i] for i in used[first:last]]
    lines = [grid.lines[i] for i in used[first:last]]
    if header is False:
        names = [""] * max(map(len, rows))
    else:
        names = [" ".join(name.split()) for name in rows[0]]
        if header is None and not grid.quoted_header and _looks_like_data(rows):
            raise BadInput(
                f"line {lines[0]} ({_preview(rows[0])}) looks like data, not column names; "
                "say which with `header=False` or `header=True`."
            )
        # Files that were joined end to end repeat their header.
        kept = [i for i, row in enumerate(rows) if i and (len(row) < 2 or row != rows[0])]
        if repeats := len(rows) - 1 - len(kept):
            log.info("Skipped %d repeat(s) of the header.", repeats)
        rows, lines = [rows[i] for i in kept], [lines[i] for i in kept]
    if not rows:
        raise BadInput("it has column names and no rows.")
    if _lacks_corner(grid, names, rows):
        names.insert(0, "")
    return _frame(names, _even(rows, lines, len(names)), has_header=header is not False)


def _filled(row: list[str]) -> int:
    return sum(1 for cell in row if cell.strip())


def _preview(row: list[str]) -> str:
    text = ", ".join(cell.strip() for cell in row if cell.strip())
    return repr(text if len(text) <= 50 else text[:47] + "...")


def _table_span(grid: Grid, used: list[int], find_title: bool) -> tuple[int, int]:
    """The slice of the `used` rows that is the table."""
    counts = Counter(_filled(grid.rows[i]) for i in used[:_SAMPLE_ROWS])
    usual = max(counts, key=lambda count: (counts[count], count))
    first, last = 0, len(used)
    while find_title and first < last - 1 and _is_title(grid, used[first:][:10], usual):
        log.info("Skipped line %d, above the header: %s.", *_located(grid, used[first]))
        first += 1
    # Footnotes are the last few rows, if they stand apart and have one cell each.
    for start in range(last - 1, max(first + 1, last - 10), -1):
        if usual < 2 or _filled(grid.rows[used[start]]) > 1:
            break
        if used[start] > used[start - 1] + 1 or grid.rows[used[start]][0].startswith(("#", "```")):
            last = start
    for i in used[last:]:
        log.info("Skipped line %d, below the table: %s.", *_located(grid, i))
    return first, last


def _located(grid: Grid, i: int) -> tuple[int, str]:
    return grid.lines[i], _preview(grid.rows[i])


def _is_title(grid: Grid, upcoming: list[int], usual: int) -> bool:
    row, below = grid.rows[upcoming[0]], grid.rows[upcoming[1]]
    filled = _filled(row)
    if re.match("# (?!of )", row[0]) and not any(map(_NUMBER.fullmatch, below)):
        return True
    if usual == filled == 1 and len(upcoming) > 3:  # In one column, only a gap marks a title.
        return upcoming[1] > upcoming[0] + 1 and upcoming[3] == upcoming[1] + 2
    heads_row_names = filled == usual - 1 and (
        grid.quoted_header or (not row[0].strip() and bool(below[0].strip()))
    )
    if filled >= usual or heads_row_names:
        return False
    stands_apart = any(
        after > before + 1 and _filled(grid.rows[before]) < usual
        for before, after in itertools.pairwise(upcoming[:5])
    )
    if stands_apart or 2 * filled > usual:
        return stands_apart
    line, preview = _located(grid, upcoming[0])
    if filled > 1 and len(row) >= usual and _filled(below) >= usual:
        raise BadInput(
            f"line {line} ({preview}) may be a title, or a header that leaves columns unnamed; "
            f"give `skip={line}` for a title, or `skip={line - 1}` for a header."
        )
    if grid.delimiter == "," and len(row) == 1 and row[0].isidentifier():
        raise BadInput(
            f"line {line} ({preview}) may be a title, or the name of one column of texts with "
            f'commas; give `skip={line}` for a title, or `delimiter="none"` for texts.'
        )
    return True


def _shape(cell: str) -> str | None:
    """What a cell with digits has in common with others of its kind: doc_12 is like doc_3."""
    if _NUMBER.fullmatch(cell := cell.strip()):
        return "0"
    return re.sub(r"\d+", "0", cell) if re.search(r"\d", cell) and cell.count(" ") < 2 else None


def _looks_like_data(rows: list[list[str]]) -> bool:
    """Whether the first row has the shape of the next ones wherever those have a shape."""
    columns = [cells for cells in zip(*rows[:3], strict=False) if len(cells) > 1]
    alike = [
        _shape(name) == _shape(cells[0])
        for name, *cells in columns
        if _shape(cells[0]) and _shape(cells[0]) == _shape(cells[-1])
    ]
    has_prose = any(
        min(name.count(" "), 2 * cell.count(" ")) >= _PROSE_WORDS for name, cell, *_ in columns
    )
    return (bool(alike) or has_prose) and all(alike) and not _are_numbered_names(rows[0])


def _are_numbered_names(row: list[str]) -> bool:
    """Numbers are names beside an empty corner, as years, and as pandas' 0, 1, 2."""
    if not row[0].strip():
        return True
    if len(row) < 3 or not all(name.isdecimal() and len(name) <= 4 for name in row[1:]):
        return False
    counts_up = set(np.diff([int(name) for name in row if name.isdecimal()])) == {1}
    return counts_up and (row[0] == "0" or len(row[1]) == 4)


def _lacks_corner(grid: Grid, names: list[str], rows: list[list[str]]) -> bool:
    """R's write.table gives the row names no cell in the header."""
    return (
        (grid.quoted_header or grid.delimiter == "\t")
        and all(len(row) == len(names) + 1 for row in rows)
        and any(row[-1] for row in rows)
    )


def _even(rows: list[list[str]], lines: list[int], width: int) -> list[list[str]]:
    short = []
    for i, row in enumerate(rows):
        if len(row) > width:
            if _filled(row[width:]):
                raise BadInput(
                    f"line {lines[i]} has {len(row)} cells, and the header has {width}; put "
                    "quotes around any cell that holds the delimiter, or give `skip` or "
                    "`delimiter` (none, for one text on each line)."
                )
            rows[i] = row[:width]
        elif len(row) < width:
            rows[i] = row + [""] * (width - len(row))
            short.append(lines[i])
    if 0 < len(short) < len(rows):
        warn(
            f"{len(short):,} row(s) have fewer cells than the header, the first on line "
            f"{short[0]}. Their last cells are taken as empty; check for a stray line break."
        )
    return rows


def _frame(names: list[str], rows: list[list[str]], has_header: bool) -> pd.DataFrame:
    cells = np.array(list(map(str.strip, itertools.chain.from_iterable(rows))), dtype=object)
    cells = cells.reshape(len(rows), len(names))
    kept = [j for j, name in enumerate(names) if name or any(cells[:, j])]
    index: Any = None
    if has_header and len(kept) > 1 and not names[kept[0]]:
        index = pd.Index(cells[:, kept.pop(0)].tolist())
    columns = [names[j] or f"V{position}" for position, j in enumerate(kept, 1)]
    return pd.DataFrame(cells[:, kept], index, columns, dtype=object, copy=False)
