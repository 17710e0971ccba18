"""Split CSV and its relatives into rows of cells."""

import csv
import io
import itertools
import re
from collections import Counter
from typing import Any

from ..errors import BadInput
from ..runtime.memory import require_memory
from .formulas import unguard
from .layout import Grid

# In order of preference: a comma is the likeliest to be part of a cell.
_DELIMITERS = ("\t", ";", "|", ",")
_NAMED_DELIMITERS = {"tab": "\t", "\\t": "\t", "space": " ", "none": "\0"}
_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 100, 200_000
_BYTES_PER_CELL = 90
_ONE_COLUMN_OF_DECIMALS = re.compile(
    r"[^,\n]*\n(?:\s*(?:-?\d+(?:,\d+)?(?:e[+-]\d+)?|NA)\s*$)++\Z", re.M
)
_QUOTED_NAMES = re.compile(r'"[^"\n]*"(?:([\t;|, ])"[^"\n]*")*\r?$', re.M)


def split_text(text: str, delimiter: str | None = None, skip: int = 0) -> Grid:
    """The cells of `text` below its first `skip` lines."""
    if skip:
        text = "".join(itertools.islice(io.StringIO(text, newline=""), skip, None))
    text = text.rstrip("\x1a")
    if len(text) > csv.field_size_limit():
        csv.field_size_limit(min(len(text), 2**31 - 1))  # One cell may hold a whole book.
    # R quotes all text, names included, and so tells its bare NA from the text "NA".
    r_header = _QUOTED_NAMES.match(text)
    if delimiter is None:
        delimiter = (r_header and r_header[1]) or _find_delimiter(text[:_SAMPLE_CHARACTERS])
    delimiter = _NAMED_DELIMITERS.get(delimiter, delimiter)
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise BadInput(f"`delimiter` must be one character, tab, space or none, not {delimiter!r}.")
    require_memory(_BYTES_PER_CELL * text.count(delimiter), "reading it", "Keep fewer columns.")
    if r_header and "NA" in text:
        edge = re.escape(delimiter) + r"\r\n"
        text = re.sub(rf'("[^"]*")|(?<=[{edge}])NA(?![^{edge}])', lambda m: m[1] or '""', text)
    rows, lines = _parse(text, delimiter, skip)
    if re.search(r"'(?:\s*[=+\-@]|[\t\r])", text):
        rows = [list(map(unguard, row)) for row in rows]
    return Grid(rows, lines, delimiter, quoted_header=bool(r_header))


def _reader(text: str, delimiter: str, **dialect: Any) -> Any:
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, **dialect)


def _find_delimiter(sample: str) -> str:
    """The delimiter under which most rows are equally wide.

    ``csv.Sniffer`` takes the commas of ``1,5;2,5`` for delimiters, and gives up below a title.
    """
    if _ONE_COLUMN_OF_DECIMALS.match(sample.rpartition("\n")[0]):
        return ";"
    shares, splits_first_row = {}, []
    for delimiter in (*_DELIMITERS, " "):
        rows = (row for row in _reader(sample, delimiter) if any(row))
        widths = [len(row) for row in itertools.islice(rows, _SAMPLE_ROWS)] or [1]
        width, count = Counter(reversed(widths)).most_common(1)[0]
        shares[delimiter] = count / len(widths) if width > 1 else 0
        if widths[0] > 1 and delimiter != " ":
            splits_first_row.append(delimiter)
    best = max(_DELIMITERS, key=shares.__getitem__)
    if shares[best] >= (0.5 if best in splits_first_row else 0.6):
        return best
    if shares[" "] == 1:
        return " "
    return splits_first_row[0] if splits_first_row else ","


def _parse(text: str, delimiter: str, skip: int) -> tuple[list[list[str]], list[int]]:
    """The rows, and the line on which each starts."""
    rows, lines = [], [skip + 1]
    reader = _reader(text, delimiter, strict=True)
    try:
        for row in reader:
            rows.append(row)
            lines.append(skip + reader.line_num + 1)
    except csv.Error:
        return _parse_loose_quotes(text, delimiter, skip, lines[-1])
    return rows, lines[:-1]


def _parse_loose_quotes(
    text: str, delimiter: str, skip: int, bad_line: int
) -> tuple[list[list[str]], list[int]]:
    """Accept other uses of quotes if that gives an even table with one row on each line.

    They are: spaces after the closing quote; none at all, as in most TSV; and write.table's \\".
    """
    n_lines = sum(1 for _ in io.StringIO(text, newline=""))
    dialects: list[dict[str, Any]] = [{"escapechar": "\\"}] if '\\"' in text else []
    for dialect in (*dialects, {}, {"quoting": csv.QUOTE_NONE}):
        rows = list(_reader(text, delimiter, **dialect))
        widths = {len(row) for row in rows[1:] if row}
        if len(rows) == n_lines and len(widths) == 1:
            return rows, list(range(skip + 1, skip + n_lines + 1))
    raise BadInput(
        f"a quote in the row on line {bad_line} is not closed where its cell ends; "
        'close it, and write a quote inside a cell as "".'
    )
