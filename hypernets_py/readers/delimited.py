"""Split CSV and its relatives into rows of cells."""

import contextlib
import csv
import io
import itertools
import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

from ..errors import BadInput
from ..runtime.memory import require_memory
from .formulas import has_guarded_cells, unguard
from .layout import Grid

# In order of preference: a comma is the likeliest to be part of a cell.
_DELIMITERS = ("\t", ";", "|", ",")
_NAMED_DELIMITERS = {"tab": "\t", "\\t": "\t", "space": " ", "none": "\0"}
_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 50, 200_000
_BYTES_PER_CELL = 90
_ONE_COLUMN_OF_DECIMALS = re.compile(
    r"[^,\n]*\n(?:\s*(?:-?\d+(?:,\d+)?(?:e[+-]\d+)?|NA)\s*$)++\Z", re.M
)
_QUOTED_NAMES = re.compile(r'"[^"\n]*"(?:([\t;|, ])"[^"\n]*")*\r?$', re.M)


@dataclass(frozen=True)
class Delimited:
    """Text whose delimiter is known, and the number of lines that were skipped above it."""

    text: str
    delimiter: str
    quoted_header: bool
    skipped: int

    def split(self) -> Grid:
        """The cells."""
        n_cells = self.text.count(self.delimiter)
        require_memory(_BYTES_PER_CELL * n_cells, "reading it", "Keep fewer rows or columns.")
        rows, lines = _parse(self.text, self.delimiter, self.skipped)
        if has_guarded_cells(self.text, self.delimiter):
            rows = [list(map(unguard, row)) for row in rows]
        return Grid(rows, lines, self.delimiter, self.quoted_header)


def delimited(text: str, delimiter: str | None = None, skip: int = 0) -> Delimited:
    """Find the delimiter of `text` below its first `skip` lines."""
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
    edge = re.escape(delimiter) + r"\r\n"
    if r_header and re.search(bare_na := rf"NA(?<=[{edge}]NA)(?![^{edge}])", text):
        text = re.sub(rf'("[^"]*")|{bare_na}', lambda match: match[1] or '""', text)
    return Delimited(text, delimiter, bool(r_header), skip)


def _reader(text: str, delimiter: str, **dialect: Any) -> Any:
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, **dialect)


def _find_delimiter(sample: str) -> str:
    """The delimiter under which most rows are equally wide.

    ``csv.Sniffer`` takes the commas of ``1,5;2,5`` for delimiters, and gives up below a title.
    """
    if _ONE_COLUMN_OF_DECIMALS.match(sample.rpartition("\n")[0]):
        return ";"
    sample = "\n".join(sample.split("\n", 10 * _SAMPLE_ROWS)[: 10 * _SAMPLE_ROWS])
    shares, splits_first_row = dict.fromkeys((*_DELIMITERS, " "), 0.0), []
    for delimiter in filter(sample.__contains__, (*_DELIMITERS, " ")):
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
    # write.table puts a backslash before a quote, where CSV doubles it.
    for spelling in (text, text.replace('\\"', '""')) if '\\"' in text else (text,):
        rows, lines = [], [skip + 1]
        reader = _reader(spelling, delimiter, strict=True)
        with contextlib.suppress(csv.Error):
            for row in reader:
                rows.append(row)
                lines.append(skip + reader.line_num + 1)
            return rows, lines[:-1]
    # Accept spaces after a closing quote, or quotes as plain text as in most TSV, if that gives
    # an even table with one row on each line. A file that stops inside a cell was cut short.
    n_lines = sum(1 for _ in io.StringIO(text, newline=""))
    is_cut_short = (
        lines[-1] == skip + n_lines
        and text.splitlines()[-1].count('"') % 2
        and text[-1] not in "\r\n"
    )
    for quoting in () if is_cut_short else (csv.QUOTE_MINIMAL, csv.QUOTE_NONE):
        rows = list(_reader(text, delimiter, quoting=quoting))
        if len(rows) == n_lines and len({len(row) for row in rows if len(row) > 1}) <= 1:
            return rows, list(range(skip + 1, skip + n_lines + 1))
    raise BadInput(
        f"a quote in the row on line {lines[-1]} is not closed where its cell ends; "
        'close it, and write a quote inside a cell as "".'
    )
