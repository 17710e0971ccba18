"""Values as text, the way R's ``as.character`` writes them."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd


def as_text(values: Iterable[Any]) -> list[str | None]:
    """Each value as text, or None where it is missing.

    A whole number is written as R writes an integer (``7``, never ``7.0``), because pandas
    holds integers as floats once one of them is missing.
    """
    items = values.tolist() if hasattr(values, "tolist") else list(values)
    if set(map(type, items)) <= {str}:
        return items
    return [item if type(item) is str else _one_as_text(item) for item in items]


def double_as_character(value: float, scipen: int = 0) -> str:
    """A double to 15 significant digits, in fixed notation unless that is over `scipen` wider."""
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else "Inf" if value > 0 else "-Inf"
    value += 0.0  # R writes no sign on zero.
    mantissa, _, exponent = f"{value:.14e}".partition("e")
    mantissa = mantissa.rstrip("0")
    decimals = len(mantissa.partition(".")[2]) - int(exponent)
    fixed, scientific = f"{value:.{max(decimals, 0)}f}", f"{mantissa.rstrip('.')}e{exponent}"
    return fixed if len(fixed) <= len(scientific) + scipen else scientific


def is_default_index(index: pd.Index) -> bool:
    """Whether `index` is just pandas' 0, 1, 2, ..., which names nothing."""
    return index.name is None and index.equals(pd.RangeIndex(len(index)))


def is_row_numbers(index: pd.Index) -> bool:
    """Whether `index` is unnamed integers, such as filtering or sorting a table leaves behind."""
    return index.name is None and index.dtype.kind in "iu"


def _one_as_text(value: Any) -> str | None:
    if pd.isna(value) is True:
        return None
    if isinstance(value, bool | np.bool_):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float | np.floating):
        if value.is_integer() and abs(float(value)) < 2**53:
            return str(int(value))
        return f"{value:.15g}".replace("inf", "Inf")
    if isinstance(value, pd.Timestamp) and value == value.normalize():
        return str(value.date())
    return str(value)
