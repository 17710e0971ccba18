"""Split CSV and its relatives into rows of cells."""

import contextlib
import csv
import importlib.util
import io
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ..errors import BadInput
from ..runtime.checks import listing
from ..runtime.memory import require_memory
from .formulas import has_guarded_cells, unguard
from .grid import Grid
from .quotes import quotes_are_text, with_doubled_quotes

# In order of preference: a comma is the likeliest to be part of a cell.
_DELIMITERS = "\t;|,"
_NAMED_DELIMITERS = {"tab": "\t", "\\t": "\t", "space": " ", "none": "\0"}
_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 50, 200_000
_BYTES_PER_CELL = 90
_ROW = re.compile(r'(?:[^"\r\n]++|"[^"]*+"?)++')
# Hidden from the sniffer, which would go by the quotes and apostrophes of prose.
_QUOTES = re.compile('"[^"]*"?|\'')
_DECIMAL = re.compile(r"\s*(?:-?\d+(?:,\d+)?(?:e[+-]\d+)?|NA)\s*")
_QUOTED_NAMES = re.compile(r'"[^"\n]*"(?:([\t;|, ])"[^"\n]*")*\r?$', re.M)
_NAMED_ROW = re.compile(r'\n"[^"\n]*"([\t ])["\w-]')  # Below write.table's lone name.


def _own_csv_parser() -> Any:
    """The parser of `csv`, loaded afresh, because each copy has one limit for all its users."""
    spec: Any = importlib.util.find_spec("_csv")
    parser = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(parser)
    parser.field_size_limit(2**31 - 1)  # One cell may hold a whole book.
    return parser


_CSV = _own_csv_parser()


@dataclass(frozen=True)
class Delimited:
    """Text whose delimiter is known, and the number of lines that were skipped above it."""

    text: str
    delimiter: str
    quoted_header: bool
    skipped: int
    quotes_are_text: bool

    def split(self) -> Grid:
        """The cells."""
        n_cells = self.text.count(self.delimiter)
        require_memory(_BYTES_PER_CELL * n_cells, "reading it", "Keep fewer rows or columns.")
        if self.quotes_are_text:
            rows = list(_reader(self.text, self.delimiter, quoting=csv.QUOTE_NONE))
            lines = list(range(self.skipped + 1, self.skipped + len(rows) + 1))
        else:
            rows, lines = _parse(self.text, self.delimiter, self.skipped)
        if has_guarded_cells(self.text, self.delimiter):
            rows = [list(map(unguard, row)) for row in rows]
        sample = self.text[:_SAMPLE_CHARACTERS]
        is_spaced = 2 * sample.count(f"{self.delimiter} ") > sample.count(self.delimiter)
        return Grid(rows, lines, self.delimiter, self.quoted_header, is_spaced)


def delimited(text: str, delimiter: str | None = None, skip: int = 0) -> Delimited:
    """Find the delimiter of `text` below its first `skip` lines."""
    if skip:
        text = "".join(itertools.islice(io.StringIO(text, newline=""), skip, None))
    text = text.rstrip("\x1a")
    # R quotes all text, names included, and so tells its bare NA from the text "NA".
    r_header = _QUOTED_NAMES.match(text)
    if delimiter is None and r_header and not r_header[1]:
        row = _NAMED_ROW.match(text, r_header.end())
        delimiter = row[1] if row else None
    if delimiter is None:
        delimiter = (r_header and r_header[1]) or _find_delimiter(text[:_SAMPLE_CHARACTERS])
    delimiter = _NAMED_DELIMITERS.get(delimiter, delimiter)
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise BadInput(f"`delimiter` must be one character, tab, space or none, not {delimiter!r}.")
    if r_header:
        text = with_doubled_quotes(text, delimiter)
    edge = re.escape(delimiter) + r"\r\n"
    if r_header and re.search(bare_na := rf"NA(?<=[{edge}]NA)(?![^{edge}])", text):
        text = re.sub(rf'("[^"]*")|{bare_na}', lambda match: match[1] or '""', text)
    is_unquoted = delimiter == _NAMED_DELIMITERS["none"] or (
        delimiter == "\t" and not r_header and quotes_are_text(text)
    )
    return Delimited(text, delimiter, bool(r_header), skip, is_unquoted)


def _reader(text: str, delimiter: str, **dialect: Any) -> Any:
    lines = io.StringIO(text, newline="")
    return _CSV.reader(lines, delimiter=delimiter, skipinitialspace=True, **dialect)


def _find_delimiter(sample: str) -> str:
    """`csv.Sniffer`'s choice among the marks that stand in the first row or in most rows.

    Offered others too, a sniffer splits a lone column of prose at its spaces or its odd semicolon.
    """
    rows = itertools.islice(_ROW.finditer(sample), _SAMPLE_ROWS)
    lines = [_QUOTES.sub("x", row[0]) for row in rows] or [""]
    # A stray quote hides rows from `_ROW`, so count the tabs of the lines as they stand.
    top = list(filter(None, sample.splitlines()[:_SAMPLE_ROWS]))
    if "\t" in lines[0] and 2 * sum("\t" in line for line in top) > len(top):
        return "\t"
    # One column from write.csv2 has no semicolon, and every sniffer splits it at its commas.
    if "," not in lines[0] and lines[1:] and all(map(_DECIMAL.fullmatch, lines[1:-1] or lines[1:])):
        return ";"
    marks = [
        mark
        for mark in _DELIMITERS
        if mark in lines[0] or 2 * sum(mark in line for line in lines) > len(lines)
    ]
    if not marks:  # One column, unless it is numbers between spaces.
        n_words = [len(line.split()) for line in lines]
        is_even = min(n_words) == max(n_words) > 1
        return " " if is_even and re.search(r"(?<!\S)-?\d", lines[-1]) else ","
    return marks[0] if len(marks) == 1 else _sniff(lines, marks)


def _sniff(lines: list[str], marks: list[str]) -> str:
    """CleverCSV and DuckDB prefer more columns, and so split lists and ``1,5`` inside cells."""
    sniffer = csv.Sniffer()
    sniffer.preferred = marks
    # It gives up on a short table under a title, so show it less and less of the top.
    for start in range(len(lines) // 2 + 1):
        with contextlib.suppress(csv.Error):
            found = sniffer.sniff("\n".join(lines[start:]), "".join(marks)).delimiter
            if not any(_splits_evenly(lines, mark) for mark in marks[: marks.index(found)]):
                return found
            break  # The top line may be a header for one mark, or a title above the other.
    raise BadInput(f"its cells may be split at any of {listing(marks)}; give `delimiter`.")


def _splits_evenly(lines: list[str], mark: str) -> bool:
    """Whether each line below a title has `mark` equally often, and not as lists do (``a; b``)."""
    below = list(itertools.dropwhile(lambda line: mark not in line, lines))
    counts = {line.count(mark) for line in below}
    return len(below) > 2 and len(counts) == 1 and not any(f"{mark} " in line for line in below)


def _parse(text: str, delimiter: str, skip: int) -> tuple[list[list[str]], list[int]]:
    """The rows, and the line on which each starts.

    Parsing is strict. pandas, CleverCSV and DuckDB all read on past a quote that is not closed,
    and so merge or drop rows without a word.
    """
    for spelling in _spellings(text, delimiter):
        rows, lines = [], [skip + 1]
        reader = _reader(spelling, delimiter, strict=True)
        with contextlib.suppress(_CSV.Error):
            for row in reader:
                rows.append(row)
                lines.append(skip + reader.line_num + 1)
            return rows, lines[:-1]
    # In a file that quotes nothing, a quote is text. One that stops inside a cell was cut short.
    rows = list(_reader(text, delimiter, quoting=csv.QUOTE_NONE))
    is_even = len({len(row) for row in rows if len(row) > 1}) <= 1
    is_cut_short = text[-1] not in "\r\n" and "".join(rows[-1]).count('"') % 2
    if is_even and not is_cut_short and '"' not in "".join(rows[0]):
        return rows, list(range(skip + 1, skip + len(rows) + 1))
    raise BadInput(
        f"a quote in the row on line {lines[-1]} is not closed where its cell ends; "
        'close it, and write a quote inside a cell as "".'
    )


def _spellings(text: str, delimiter: str) -> Iterator[str]:
    """The text, and then what it would be in standard CSV if it came from another writer."""
    yield text
    yield text.replace('\\"', '""')  # Databases escape quotes so.
    yield re.sub(rf'" +(?=[{re.escape(delimiter)}\r\n])', '"', text)  # Columns padded to line up.
