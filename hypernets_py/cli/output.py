"""Show a table on standard output or write it to a file."""

import argparse
import csv
import datetime
import io
import json
import math
import re
import sys
import unicodedata
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

from ..errors import BadInput, log
from ..readers.formulas import guard
from ..runtime.files import check_output, write_file
from .messages import printable
from .options import input_files

_FORMAT_OF_SUFFIX = {".csv": "csv", ".tsv": "tsv", ".json": "json", ".txt": "aligned"}
_WIDEST_COLUMN = 200  # A longer cell juts out, or every row would be padded to its length.
_EXCEL_ROWS, _EXCEL_CHARACTERS = 1_048_576, 32_767
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def check_destination(options: argparse.Namespace) -> None:
    """Refuse a bad ``--out`` before the work starts."""
    if getattr(options, "out", "-") != "-":
        check_output(options.out, input_files(options))
        if output_format(options) == "xlsx":
            _workbook(pd.DataFrame())


def names_a_page(options: argparse.Namespace) -> bool:
    """Whether ``--out`` asks for an HTML page. If so, a bad destination is refused."""
    if is_page := Path(getattr(options, "out", "-")).suffix.lower() in (".html", ".htm"):
        check_output(options.out, input_files(options))
    return is_page


def show_page(subject: object, options: argparse.Namespace) -> None:
    """Write the page of a call, or of an audit's findings, to ``--out``."""
    from ..reporting.pages import page_of

    _write(page_of(subject), options)


def show_table(table: pd.DataFrame, options: argparse.Namespace) -> None:
    """Send the columns of `table` where ``--format`` and ``--out`` say."""
    if (form := output_format(options)) == "xlsx":
        _write(_workbook(table), options)
    else:
        _send(render(table, form), options)


def show_text(text: str, options: argparse.Namespace) -> None:
    """Send a printed report to standard output, or to ``--out``."""
    _send("".join(printable(line) + "\n" for line in text.splitlines()), options)


def _send(text: str, options: argparse.Namespace) -> None:
    if getattr(options, "out", "-") != "-":
        _write(text, options)
        return
    # Files are UTF-8 everywhere, but a terminal shows only what its own encoding has.
    encoding = sys.stdout.encoding if output_format(options) == "aligned" else "utf-8"
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode(encoding, "backslashreplace"))


def _write(content: str | bytes, options: argparse.Namespace) -> None:
    log.info("Wrote %s.", write_file(options.out, content, input_files(options)))


def render(table: pd.DataFrame, form: str = "aligned") -> str:
    """The columns of `table` as aligned text, CSV, TSV or JSON."""
    header = [str(name) for name in table.columns]
    columns = _plain_columns(table)
    if form == "aligned":
        padded = [_aligned(name, cells) for name, cells in zip(header, columns, strict=True)]
        return "".join("  ".join(row).rstrip() + "\n" for row in zip(*padded, strict=True))
    rows = zip(*columns, strict=True)
    if form == "json":
        encode = json.JSONEncoder(ensure_ascii=False).encode
        records = [encode(dict(zip(header, map(_for_json, row), strict=True))) for row in rows]
        return "[\n" + ",\n".join(records) + "\n]\n"
    # Some Pythons quote only the line breaks that the terminator has, so keep both in it.
    lines: list[str] = []
    writer = csv.writer(
        SimpleNamespace(write=lines.append), delimiter="," if form == "csv" else "\t"
    )
    for row in (header, *rows):
        writer.writerow([guard(cell) if isinstance(cell, str) else cell for cell in row])
    return "".join(line.removesuffix("\r\n") + "\n" for line in lines)


def output_format(options: argparse.Namespace) -> str:
    """The format that ``--format``, or the extension of ``--out``, asks for."""
    suffix = Path(getattr(options, "out", "-")).suffix.lower()
    if suffix == ".xlsx":
        return "xlsx"
    if "format" in options:
        return str(options.format)
    if suffix and suffix not in _FORMAT_OF_SUFFIX:
        raise BadInput(
            f"Cannot write a {suffix} file; end `out` in .csv, .tsv, .json, .xlsx, .txt or .html, "
            "or give `format`."
        )
    return _FORMAT_OF_SUFFIX.get(suffix, "aligned")


def _plain_columns(table: pd.DataFrame) -> list[list[Any]]:
    """Python's own values, with None for what is missing."""
    return [
        column.astype(object).where(column.notna(), None).tolist() for _, column in table.items()
    ]


def _for_json(cell: Any) -> Any:
    """A cell in JSON's types: a date or time in ISO 8601, and a list or record as one."""
    if isinstance(cell, np.generic | np.ndarray):
        cell = cell.tolist()
    if isinstance(cell, dict):
        return {str(key): _for_json(item) for key, item in cell.items()}
    if isinstance(cell, list | tuple | pd.Series):
        return [_for_json(item) for item in cell]
    if pd.isna(cell) is True:
        return None
    if isinstance(cell, float):
        return str(cell) if math.isinf(cell) else cell
    if isinstance(cell, str | int):
        return cell
    return cell.isoformat() if hasattr(cell, "isoformat") else str(cell)


def _for_excel(cell: Any) -> Any:
    """Excel has dates, times and numbers, but no time zones, lists or infinity."""
    is_local_time = isinstance(cell, datetime.date) and getattr(cell, "tzinfo", None) is None
    if is_local_time and cell.year >= 1900:
        return cell
    plain = _for_json(cell)
    return json.dumps(plain, ensure_ascii=False) if isinstance(plain, list | dict) else plain


def _aligned(name: str, cells: list[Any]) -> list[str]:
    """A column of equal widths: text on the left, numbers on the right with R's 7 digits."""
    sizes = [abs(cell) for cell in cells if isinstance(cell, float) and 0 < abs(cell) < math.inf]
    decimals = max(0, 6 - max(-1, math.floor(math.log10(max(sizes, default=1)))))
    while decimals and all(round(size, decimals - 1) == round(size, decimals) for size in sizes):
        decimals -= 1
    style = ".6e" if sizes and not 1e-4 < max(sizes) < 1e15 else f"z.{decimals}f"
    texts = [printable(name)] + [
        "NA"
        if cell is None
        else format(cell, style)
        if isinstance(cell, float)
        else printable(str(cell))
        for cell in cells
    ]
    widths = [_width(text) for text in texts]
    widest = min(max(widths), _WIDEST_COLUMN)
    pad = str.ljust if any(isinstance(cell, str) for cell in cells) else str.rjust
    return [
        pad(text, len(text) + widest - width) for text, width in zip(texts, widths, strict=True)
    ]


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    visible = [letter for letter in text if not unicodedata.combining(letter)]
    return len(visible) + sum(unicodedata.east_asian_width(letter) in "WF" for letter in visible)


def _workbook(table: pd.DataFrame) -> bytes:
    try:
        import openpyxl
    except ImportError:
        raise BadInput("Writing .xlsx needs openpyxl: pip install 'hypernets-py[excel]'.") from None
    if len(table) >= _EXCEL_ROWS:
        raise BadInput(f"Excel cannot hold {len(table):,} rows; end `out` in .csv.")
    book = openpyxl.Workbook()
    for across, (name, cells) in enumerate(
        zip(table.columns, _plain_columns(table), strict=True), 1
    ):
        for down, value in enumerate(map(_for_excel, [name, *cells]), 1):
            cell = book.active.cell(down, across)
            if isinstance(value, str):
                text = _NOT_IN_XML.sub(lambda match: ascii(match[0])[1:-1], value)
                if len(text) > _EXCEL_CHARACTERS:  # openpyxl would cut it short without a word.
                    raise BadInput(f"A text in {name!r} is too long for Excel; end `out` in .csv.")
                cell.value = text
                cell.data_type = "s"  # Or text that starts with "=" is saved as a formula.
            else:
                cell.value = value
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()
