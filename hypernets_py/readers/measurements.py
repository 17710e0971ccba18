"""Tell a column of measurements from one of names, codes or row numbers."""

import re

import numpy as np
import pandas as pd

from ..runtime.checks import Bools, Floats
from .cells import MISSING_NUMBERS
from .names import folded

# In fewer rows, measurements run 1, 2, 3 by chance.
_LEAST_COUNTED, _LEAST_NAMED = 5, 10
# What R, readr and pandas call a column of row names when they read it back and save it again.
_SAVED_ROW_NAMES = re.compile(r"X(?:\.\d)?|\.\.\.1|Unnamed: 0(?:\.\d)?")
_COUNTER_NAME = re.compile(
    r"(?:respondent|participant|subject|patient|case|record|row|obs|observation|sample|serial|seq)"
    r"(?:no|nr|num|number|names?|#)?|index|idx|no|nr|s/no?|sno|lfdnr|#"
)
_CODE = re.compile(r"0\d+|\d{16,}")
_NUMBER = re.compile(r"[+\-−]?[.,]?\d[\d.,\s']*(?:[eE][+-]?\d+)?")
_CURRENCY = (
    "USD|EUR|GBP|JPY|CNY|RMB|CHF|CAD|AUD|NZD|HKD|SGD|INR|KRW|BRL|MXN|ZAR|RUB|TRY|SEK|NOK|DKK|PLN|"
    r"CZK|HUF|Rs\.?|Rp|kr\.?|[A-Z]{1,2}\$"
)
_UNIT = rf"[kcmµμn]?[gmlL]|lbs?|ms|min|[sh]|{_CURRENCY}"
# A limit such as <LOD, or a number with a sign, a currency or a unit.
_NEARLY_A_NUMBER = re.compile(
    rf"[<>≤≥]=? ?[\w.,]+|(?:[^\w\s]{{1,3}}|{_CURRENCY})?\s?{_NUMBER.pattern}"
    rf"(?:\s?[^\w\s]{{1,2}}|\s[^\d\s]{{1,7}}|{_UNIT})?"
)


def holds_words(column: pd.Series) -> bool:
    """Whether a column of text is no measurement. Stray words must not cost a whole column."""
    cells = [cell for cell in column.dropna().map(str).str.strip() if cell not in MISSING_NUMBERS]
    distinct = set(cells)
    if not cells or (all(map(str.isdecimal, distinct)) and any(map(_CODE.fullmatch, distinct))):
        return True
    like_numbers = {c for c in distinct if _NEARLY_A_NUMBER.fullmatch(c) and not _CODE.fullmatch(c)}
    if 2 * sum(cell in like_numbers for cell in cells) >= len(cells):
        return False
    # A few names may be numbers. What stands in for a measurement, such as n.d., repeats.
    are_names = len(distinct) == len(cells) >= _LEAST_NAMED
    return are_names or not any(map(_NUMBER.fullmatch, like_numbers))


def are_consecutive(values: Floats) -> Bools:
    """For each column, whether it holds each whole number of a range once, in any order."""
    if len(values) < _LEAST_COUNTED:
        return np.zeros(values.shape[1], bool)
    with np.errstate(invalid="ignore"):
        found = np.ptp(values, axis=0) == len(values) - 1
        ordered = np.sort(values[:, found], axis=0)
        found[found] = (np.diff(ordered, axis=0) == 1).all(axis=0) & (ordered[0] % 1 == 0)
    return found


def counts_rows(name: object, values: Floats, is_first: bool) -> bool:
    """Whether a column numbers the rows: by its values alone, or by its name if it has gaps."""
    if not float(values[0]).is_integer():
        return False
    # Elsewhere, No may count votes, and Index may be a score.
    if _COUNTER_NAME.fullmatch(folded(name)) and (is_first or (np.diff(values) > 0).all()):
        return bool((np.floor(values) == values).all()) and len(np.unique(values)) == len(values)
    if abs(values[-1] - values[0]) != len(values) - 1 or (np.abs(np.diff(values)) != 1).any():
        return False
    if len(values) < _LEAST_COUNTED:
        return values[0] in (0, 1) and bool(_SAVED_ROW_NAMES.fullmatch(str(name)))
    return values.min() in (0, 1) or (is_first and values[0] % 100 == 1)  # 101, 1001.
