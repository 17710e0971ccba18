"""Tell a file's format from its first bytes, and name those that cannot be read."""

import importlib
import re
from types import ModuleType

from ..errors import BadInput

_UNREADABLE = {
    "a PDF file": rb"%PDF-",
    "an Arrow or Feather file": rb"ARROW1\0|FEA1.*\0",
    "an SQLite database": rb"SQLite format 3\0",
    "a DuckDB database": rb".{8}DUCK.*\0",
    "an Access database": rb"\0\x01\0\0Standard (?:Jet|ACE)",
    "a MATLAB file": rb"MATLAB \d\.\d MAT-file",
    "an HDF5 file": rb"\x89HDF",
    "a NetCDF file": rb"CDF[\x01\x02\x05]",
    "an Avro file": rb"Obj\x01",
    "a Python pickle": rb"\x80[\x02-\x05]",
    "a qs file": rb"\x0b\x0e\x0a[\x0c\xc1]",
    "a SAS transport file from PROC CPORT": rb"\*\*COMPRESSED\*\*",
    "a 7z archive": rb"7z\xbc\xaf",
    "a RAR archive": rb"Rar!\x1a",
    "a tar archive": rb".{257}ustar(?:\0|  \0)",
    "a PNG image": rb"\x89PNG",
    "a JPEG image": rb"\xff\xd8\xff",
    "an RTF document": rb"\{\\rtf",
    "an HTML page": rb"(?:\xef\xbb\xbf)?\s*<(?i:!doctype html|html|head|table|meta)[\s>]",
    "an XML file": rb"(?:\xef\xbb\xbf)?\s*<(?:\?xml|!DOCTYPE|!--|xml>)",
    "an EndNote tagged file": rb"(?:\xef\xbb\xbf)?\s*%0 [^\n]*\n%",
    "a Matrix Market file": rb"%%MatrixMarket",
    "a Weka ARFF file": rb"(?:\s|%[^\n]*+)*+(?i:@relation) ",
}
_ARCHIVE_PARTS = {
    "word/document.xml": "a Word document",
    "ppt/presentation.xml": "a PowerPoint presentation",
    "Index/Document.iwa": "an Apple Numbers or Pages file",
}


def refuse_unreadable(data: bytes) -> None:
    """Refuse, by its name, a known format that has no reader here."""
    for name, start in _UNREADABLE.items():
        if re.match(start, data[:4096], re.S):
            raise unreadable(name)


def refuse_document(members: list[str]) -> None:
    """Refuse a zip archive whose `members` show it to be an office document."""
    for member, name in _ARCHIVE_PARTS.items():
        if member in members:
            raise unreadable(name)


def unreadable(name: str) -> BadInput:
    return BadInput(
        f"it is {name}, and that format cannot be read; save the table as CSV, Excel or Parquet."
    )


def library(module: str, format: str, extra: str) -> ModuleType:
    """Import the library that reads `format`, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError:
        raise BadInput(
            f"{format} needs the extra `{extra}`: pip install 'hypernets-py[{extra}]'."
        ) from None
