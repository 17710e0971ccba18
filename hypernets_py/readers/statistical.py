"""The data files of SPSS, Stata and SAS."""

import io
import re

import pandas as pd

from ..errors import BadInput
from .formats import library

# The format's name, its first bytes, and pyreadstat's function.
_FORMATS = (
    ("SPSS", rb"\$FL[23]@\(#\)", "read_sav"),
    ("SPSS portable", rb".{40}ASCII SPSS PORT FILE", "read_por"),
    ("Stata", rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01.{0,8}\0", "read_dta"),
    ("SAS", rb"\0{12}\xc2\xea\x81\x60", "read_sas7bdat"),
    ("SAS transport", rb"HEADER RECORD\*{7}LIB", "read_xport"),
)


def parse_statistical(data: bytes, encoding: str | None = None) -> pd.DataFrame | None:
    """The table, or None for another format. As in haven, labelled values keep their codes."""
    for name, start, function in _FORMATS:
        if re.match(start, data, re.S):
            pyreadstat = library("pyreadstat", name, "stats")
            options = {} if encoding is None or function == "read_por" else {"encoding": encoding}
            try:
                table, _ = getattr(pyreadstat, function)(io.BytesIO(data), **options)
            except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError) as error:
                raise BadInput(f"this {name} file cannot be read ({error}).") from error
            return table.replace("", None).infer_objects()
    return None
