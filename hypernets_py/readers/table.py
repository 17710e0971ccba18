"""The one reader of tables, whatever their format."""

import os
import re
import unicodedata
from pathlib import Path
from typing import Any

import pandas as pd

from ..errors import BadInput
from ..runtime.checks import choice, flag, whole
from .cells import with_missing, with_numbers
from .delimited import delimited
from .formats import refuse_unreadable
from .grid import Grid
from .layout import find_table
from .plain import read_plain
from .r_files import is_r_data, load_object
from .source import Source, decode, is_hidden, read_bytes, reading
from .statistical import parse_statistical
from .tagged import parse_tagged
from .typed import parse_json, parse_npy, parse_parquet

_WORKBOOK_MAGIC = (b"PK\3\4", b"\xd0\xcf\x11\xe0")
_JSON_RECORDS = re.compile(r'\s*\[?\s*\{\s*"')
_R_TABLES = ("data.frame", "matrix", "character")


def read_table(
    source: Source,
    *,
    as_text: bool = False,
    sheet: str | None = None,
    name: str | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    skip: int | None = None,
    header: bool | None = None,
) -> pd.DataFrame:
    """Read a table as people and programs really save it.

    The format is told from the content: CSV or TSV, Excel or OpenDocument, Parquet, JSON Lines,
    .rds or .RData, SPSS, Stata, SAS, .npy, RIS, PubMed, Web of Science, BibTeX or Alceste, each
    perhaps compressed. Every record is a row, even an empty one. A title is left out, with a
    warning. What is ambiguous raises `BadInput`, naming the argument that settles it.

    Parameters
    ----------
    source : path or file
        A file, an open file, ``"-"`` for standard input, or a folder of .txt files.
    as_text : bool
        Convert no text to numbers. Even by default, ids such as ``007`` stay text.
    sheet : str, optional
        The sheet of a workbook that has several tables.
    name : str, optional
        The object of an .RData file that has several tables.
    encoding : str, optional
        The text's encoding, if the one that is detected is wrong.
    delimiter : str, optional
        One character, or ``"tab"``, ``"space"`` or ``"none"``.
    decimal : {".", ","}, optional
        The decimal mark.
    skip : int, optional
        The number of lines above the header.
    header : bool, optional
        Whether the first row holds names. If False, the columns are ``V1``, ``V2``, ...

    Returns
    -------
    pandas.DataFrame
        Indexed by the row names, if the file has any. A folder gives the columns ``doc`` and
        ``text``.

    Examples
    --------
    >>> import io
    >>> read_table(io.StringIO("ID;Note;Score\\n007;null;1,5\\n008;late;2\\n"))
        ID  Note  Score
    0  007  null    1.5
    1  008  late    2.0
    """
    flag("as_text", as_text)
    with reading(source):
        if isinstance(source, str | os.PathLike) and Path(source).expanduser().is_dir():
            return _read_folder(Path(source).expanduser(), encoding)
        data = read_bytes(source)
        if is_r_data(data):
            return as_frame(load_object(data, name, _R_TABLES, encoding=encoding))
        return parse_table(data, as_text, sheet, encoding, delimiter, decimal, skip, header)


def parse_table(
    data: bytes,
    as_text: bool = False,
    sheet: str | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    skip: int | None = None,
    header: bool | None = None,
    id: str | None = None,
) -> pd.DataFrame:
    """The table in the bytes of any file but one of R's. The column `id` stays text."""
    decimal = None if decimal is None else choice("decimal", decimal, (".", ","))
    header = None if header is None else flag("header", header)
    n_skipped = 0 if skip is None else whole("skip", skip, 0, 2**31)
    if data.startswith(b"PAR1") and b"\0" in data:
        return parse_parquet(data)
    if data.startswith(b"\x93NUMPY"):
        return as_frame(parse_npy(data))
    if (table := parse_statistical(data, encoding)) is not None:
        return table
    refuse_unreadable(data)

    def tidy(grid: Grid) -> pd.DataFrame:
        table = find_table(grid, header, find_title=skip is None)
        table = with_missing(table) if as_text else with_numbers(table, decimal, grid.delimiter, id)
        table.attrs["marks"] = decimal, grid.delimiter  # For columns that are converted later.
        return table

    if data.startswith(_WORKBOOK_MAGIC):
        from .workbook import split_workbook

        return tidy(split_workbook(data, sheet, n_skipped, decimal or "."))
    if _JSON_RECORDS.match(text := decode(data, encoding)):
        return parse_json(text)
    if delimiter is None and (table := parse_tagged(text)) is not None:
        return with_missing(table)
    file = delimited(text, delimiter, n_skipped)
    table = read_plain(file, tidy, has_header=header is not False)
    table = tidy(file.split()) if table is None else table
    if not file.quoted_header:  # Only the use of a column can tell what NA means in it.
        table.attrs["bare_na"] = True
    return table


def as_frame(value: Any) -> pd.DataFrame:
    """A data frame, matrix or vector as a table."""
    if isinstance(value, pd.DataFrame):
        return value
    if getattr(value.dtype, "names", None):
        return pd.DataFrame(value)
    if value.ndim == 1:
        return pd.DataFrame({"V1" if value.dtype.kind in "biuf" else "text": value})
    return pd.DataFrame(value, columns=[f"V{j + 1}" for j in range(value.shape[1])])


def _read_folder(folder: Path, encoding: str | None) -> pd.DataFrame:
    files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*.[tT][xX][tT]")}
    rows = []
    for relative, path in sorted(files.items()):
        if path.is_file() and not is_hidden(relative):
            with reading(relative):
                text = decode(read_bytes(path), encoding, relative)
            # macOS stores the accents of file names apart from their letters.
            doc = unicodedata.normalize("NFC", os.fsencode(relative[:-4]).decode(errors="replace"))
            rows.append((doc, text.replace("\r\n", "\n").strip()))
    if not rows:
        raise BadInput("the folder has no .txt files; name a table, or a folder of texts.")
    table = pd.DataFrame(rows, columns=["doc", "text"])
    table.attrs["id"] = "doc"
    return table
