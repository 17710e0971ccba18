"""R's idea of a letter, and its lower-casing."""

import functools
from importlib import resources

import numpy as np

from ...runtime.checks import Bools

N_CODE_POINTS = 0x110000


@functools.cache
def letter_ranges() -> tuple[tuple[int, int], ...]:
    """The first and last code point of each range that R's ``[[:alpha:]]`` matches.

    They were listed by R 4.5 on Linux (Unicode 14). ``str.isalpha`` leaves out, among others,
    the vowel signs of Indic scripts.
    """
    listed = resources.files(__package__).joinpath("letters.txt").read_text("ascii").split()
    ends = (item.split("-") for item in listed)
    return tuple((int(first, 16), int(last, 16)) for first, last in ends)


@functools.cache
def is_letter() -> Bools:
    """A table with one entry per code point."""
    table = np.zeros(N_CODE_POINTS, bool)
    for first, last in letter_ranges():
        table[first : last + 1] = True
    return table


def to_lower(text: str) -> str:
    """R's ``tolower``: one character at a time, so the length never changes."""
    return text.replace("İ", "i").replace("Σ", "σ").lower()
