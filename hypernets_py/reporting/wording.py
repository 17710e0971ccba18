"""Numbers and lists as a page spells them."""

from collections.abc import Sequence

import numpy as np


def counted(count: int, noun: str) -> str:
    """``1 word``, ``2,000 words``."""
    return f"{count:,} {noun}{'s' * int(count != 1)}"


def span(numbers: Sequence[int], conjunction: str = "and") -> str:
    """``2 to 8`` for a run of numbers, and otherwise a list."""
    if len(numbers) > 3 and numbers[-1] - numbers[0] == len(numbers) - 1:
        return f"{numbers[0]} to {numbers[-1]}"
    return joined(numbers, conjunction)


def joined(items: Sequence[object], conjunction: str = "and") -> str:
    """``a, b and c``."""
    *first, last = map(str, items)
    return f"{', '.join(first)} {conjunction} {last}" if first else last


def percent(share: float) -> str:
    """A share that is rounded to neither none nor all unless it is that."""
    return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def tenths(value: float) -> str:
    """A number to one decimal."""
    return "–" if np.isnan(value) else f"{value:z.1f}".replace("-", "−")


def amount(value: object) -> str:
    """A measurement to three figures, a whole number in full, or a date."""
    if not isinstance(value, int | float | np.number):
        return "–" if value is None else str(value).removesuffix(" 00:00:00")
    number = float(value)
    if np.isnan(number):
        return "–"
    style = ",.0f" if abs(number) >= 10_000 else ".0f" if abs(number) >= 100 else ".3g"
    return format(number, "z" + style).replace("-", "−")
