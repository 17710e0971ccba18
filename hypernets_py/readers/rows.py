"""Rows with nothing in them, which an analysis can do without once the others have names."""

import numpy as np
import pandas as pd

from ..errors import warn
from ..runtime.checks import Bools, listing
from .names import has_row_names


def empty_rows(table: pd.DataFrame) -> Bools:
    """Which rows have neither a cell nor a name."""
    is_empty = table.isna().to_numpy().all(axis=1)
    if is_empty.any() and has_row_names(table[~is_empty]):
        return is_empty & (table.index == "")
    return is_empty


def without_rows(table: pd.DataFrame, is_empty: Bools) -> pd.DataFrame:
    """The table without the empty rows that are marked, which a warning names."""
    if not is_empty.any():
        return table
    warn(f"Left out {is_empty.sum():,} empty row(s): {listing(np.flatnonzero(is_empty) + 1, 20)}.")
    return table[~is_empty]
