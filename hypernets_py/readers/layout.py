"""Find the table in a grid of cells. Every record is a row, and what is left out is named."""

import itertools
from typing import Any

import numpy as np
import pandas as pd

from ..errors import BadInput, warn
from .grid import Grid, n_filled
from .surveys import survey_header
from .titles import count_title_rows, looks_like_data

_MOST_NAMED = 10


def find_table(grid: Grid, header: bool | None = None, find_title: bool = True) -> pd.DataFrame:
    """The table as text, with "" in empty cells. An unnamed first column becomes the index."""
    used = [i for i, row in enumerate(grid.rows) if any(map(str.strip, row))]
    if not used:
        raise BadInput("it is empty.")
    titles = used[: count_title_rows(grid, used)] if find_title else []
    used = used[len(titles) :]
    skipped = {"above the header": titles}
    if header is False:
        records = _records(grid, used[0] if titles else 0, max(len(grid.rows[i]) for i in used))
        names = [""] * max(len(grid.rows[i]) for i in records)
    else:
        top = [grid.rows[i] for i in used[:3]]
        survey = survey_header(top)
        if header is None and not (survey or grid.quoted_header) and looks_like_data(top):
            raise BadInput(
                f"line {grid.lines[used[0]]} ({grid.preview(used[0])}) looks like data, not "
                "column names; say which with `header=False` or `header=True`."
            )
        names, n_header_rows = survey or (top[0], 1)
        names = [" ".join(name.split()) for name in names]
        records = _records(grid, used[n_header_rows - 1] + 1, len(names))
        skipped["as the extra header of a survey export"] = used[1:n_header_rows]
        # Files that were joined end to end repeat their header.
        headers = top[:n_header_rows] if len(names) > 1 else []
        skipped["as a repeat of the header"] = [i for i in records if grid.rows[i] in headers]
    skipped["below the table"] = _footnotes(grid, records)
    left_out = set(itertools.chain(*skipped.values()))
    if not (records := [i for i in records if i not in left_out]):
        raise BadInput("it has column names and no rows.")
    rows, lines = [grid.rows[i] for i in records], [grid.lines[i] for i in records]
    if _lacks_corner(grid, names, rows):
        names.insert(0, "")
    table = _frame(
        names, _even(rows, lines, len(names), grid.delimiter), has_header=header is not False
    )
    for reason, places in skipped.items():
        _name_skipped(grid, places, reason)
    if len(names) == 1:
        _name_blank_lines(grid, range(records[0] if header is False else used[0], records[-1]))
    return table


def _records(grid: Grid, start: int, width: int) -> list[int]:
    """The rows from `start` on, but for blank lines. A row of empty cells is a record."""
    return [
        i
        for i, row in enumerate(grid.rows[start:], start)
        if len(row) > 1 or (row and (width == 1 or row[0].strip()))
    ]


def _footnotes(grid: Grid, records: list[int]) -> list[int]:
    """The last lines, if a blank line parts them from the table and only they lack a delimiter."""
    bare = [i for i in records if len(grid.rows[i]) == 1]
    n_above = len(records) - len(bare)
    if not bare or n_above <= len(bare) or bare != records[n_above:]:
        return []
    return bare if bare[0] > records[n_above - 1] + 1 else []


def _name_skipped(grid: Grid, places: list[int], reason: str) -> None:
    if places:
        named = [f"line {grid.lines[i]} ({grid.preview(i)})" for i in places[:_MOST_NAMED]]
        more = f" and {len(places) - len(named):,} more" if len(places) > len(named) else ""
        warn(f"Skipped {reason}: {', '.join(named)}{more}.")


def _name_blank_lines(grid: Grid, span: range) -> None:
    """In a file of one column, a blank line may have been meant as an empty answer."""
    if blank := [grid.lines[i] for i in span if not grid.rows[i]]:
        warn(
            f"Skipped {len(blank):,} blank line(s), the first on line {blank[0]}, as read.csv "
            'does. For an empty answer to count as a row, write it as "".'
        )


def _lacks_corner(grid: Grid, names: list[str], rows: list[list[str]]) -> bool:
    """R's write.table gives the row names no cell in the header."""
    return (
        (grid.quoted_header or grid.delimiter == "\t")
        and all(len(row) == len(names) + 1 for row in rows)
        and (any(row[-1] for row in rows) or (grid.quoted_header and rows[0][0] == "1"))
    )


def _even(
    rows: list[list[str]], lines: list[int], width: int, delimiter: str | None
) -> list[list[str]]:
    short = []
    for i, row in enumerate(rows):
        if len(row) > width:
            # In a lone column of texts, a comma at the end of a line is part of the text.
            if n_filled(row[width:]) or (width == 1 and delimiter not in ("\t", " ")):
                raise BadInput(
                    f"line {lines[i]} has {len(row)} cells, and the header has {width}; put "
                    "quotes around any cell that holds the delimiter, or give `skip` or "
                    "`delimiter` (none, for one text on each line)."
                )
            rows[i] = row[:width]
        elif len(row) < width:
            rows[i] = row + [""] * (width - len(row))
            if any(row):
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
