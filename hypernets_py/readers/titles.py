"""Tell the header from a title above it, and from a first row of data."""

import itertools
import re
from collections import Counter

import numpy as np

from ..errors import BadInput
from .grid import Grid, n_filled
from .surveys import survey_header

_SAMPLE_ROWS, _PROSE_WORDS = 50, 15
_NUMBER = re.compile(r"[+\-−]?[\d.,]*\d[\d.,]*(?:[eE][+-]?\d+)?")


def count_title_rows(grid: Grid, used: list[int]) -> int:
    """How many of the `used` rows, which are those with any text, stand above the header."""
    counts = Counter(n_filled(grid.rows[i]) for i in used[:_SAMPLE_ROWS])
    usual = max(counts, key=lambda count: (counts[count], count))
    count = 0
    while count < len(used) - 1 and _is_title(grid, used[count : count + 10], usual):
        count += 1
    return count


def _is_title(grid: Grid, upcoming: list[int], usual: int) -> bool:
    rows = [grid.rows[i] for i in upcoming]
    row, below = rows[:2]
    filled, line = n_filled(row), grid.lines[upcoming[0]]
    question = f"line {line} ({grid.preview(upcoming[0])}) may be a title, or "
    either = f"; give `skip={line}` for a title, or `skip={line - 1}` for a header."
    if survey_header(rows):
        return False
    if re.match("# (?!of )", row[0]) and not _has_number(below):
        if len(row) != len(below) or filled < usual:
            return True
        if n_filled(below) == len(below) and "NA" not in below:
            if usual > 1 and any(map(_has_number, rows[2:3])):
                return True
            raise BadInput(question + "the header" + either)
    if filled == 1 and row[0].strip() and usual == 1 and not grid.quoted_header:
        if n_filled(below) > 1 and len(row) > 1:  # Most rows fill one of several columns.
            raise BadInput(question + "a header that leaves columns unnamed" + either)
        has_gap = upcoming[1] > upcoming[0] + 1
        if has_gap and n_filled(below) > 1 and not grid.rows[upcoming[0] + 1]:
            return True
        if has_gap and _heads_column([max(cells) for cells in rows[1:]]):
            raise BadInput(question + "the name of a column whose first cell is empty" + either)
    heads_row_names = filled == usual - 1 and (
        grid.quoted_header or (not row[0].strip() and bool(below[0].strip()))
    )
    if filled >= usual or heads_row_names:
        return False
    one_column = (
        f"{question}the name of one column of texts that hold {grid.delimiter!r}; "
        f'give `skip={line}` for a title, or `delimiter="none"` for texts.'
    )
    if len(row) == 1 and not _splits_each_row(grid.rows[upcoming[0] : upcoming[-1] + 2]):
        raise BadInput(one_column)
    stands_apart = _gap_before_full_row(grid, upcoming[:5], usual)
    if stands_apart or 2 * filled > usual:
        return stands_apart
    if filled > 1 and len(row) >= usual and n_filled(below) >= usual:
        raise BadInput(question + "a header that leaves columns unnamed" + either)
    is_name = row[0].isidentifier() and grid.delimiter in (",", ";", "|")
    if len(row) == 1 and (is_name or grid.spaced_delimiters):
        raise BadInput(one_column)
    return True


def _splits_each_row(rows: list[list[str]]) -> bool:
    """Whether the delimiter stands in each row from its first use to the next blank line."""
    widths = itertools.dropwhile(lambda width: width < 2, map(len, rows))
    table = list(itertools.takewhile(bool, widths))
    return 1 not in table and sum(len(row) > 1 for row in rows) > 1


def _has_number(row: list[str]) -> bool:
    return any(map(_NUMBER.fullmatch, row))


def _heads_column(cells: list[str]) -> bool:
    """Whether the first cell is a word, and the others are all numbers or all longer texts."""
    first, *others = cells
    if not others or not re.fullmatch(r"[^\W\d][\w.]{0,20}", first, re.ASCII):
        return False
    return all(map(_NUMBER.fullmatch, others)) or all(" " in cell for cell in others)


def _gap_before_full_row(grid: Grid, upcoming: list[int], usual: int) -> bool:
    for before, after in itertools.pairwise(upcoming):
        if n_filled(grid.rows[before]) >= usual:
            break
        if after > before + 1 and grid.rows[before + 1] != [""]:  # That is an empty answer.
            return True
    return False


def _shape(cell: str) -> str | None:
    """What a cell with digits has in common with others of its kind: doc_12 is like doc_3."""
    if _NUMBER.fullmatch(cell := cell.strip()):
        return "0"
    return re.sub(r"\d+", "0", cell) if re.search(r"\d", cell) and cell.count(" ") < 2 else None


def looks_like_data(rows: list[list[str]]) -> bool:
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
