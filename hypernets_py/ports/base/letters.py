"""Which characters make up a word, in R and by default here; and R's lower-casing.

The tables are files, so that no word depends on the Unicode version of the user's Python.
"""

import functools
from importlib import resources
from typing import Literal, cast

import numpy as np
from numpy.typing import NDArray

from ...runtime.checks import Bools, choice

N_CODE_POINTS = 0x110000

WordRule = Literal["unicode", "r"]
Ranges = tuple[tuple[int, int], ...]  # The first and last code point of each.

IDEOGRAPHIC_PLANES = (0x20000, 0x3FFFD)  # Unicode keeps adding Chinese characters there.


def check_word_rule(tokens: str) -> WordRule:
    """Check a `tokens` argument."""
    return cast(WordRule, choice("tokens", tokens, ("unicode", "r")))


@functools.cache
def letter_ranges(rule: WordRule = "r") -> Ranges:
    """What R's ``[[:alpha:]]`` matches; under "unicode", also every other mark and ideograph.

    R's were listed by R 4.5 on Linux (Unicode 14). ``str.isalpha`` leaves out, among others,
    the vowel signs of Indic scripts.
    """
    in_r = _listed("letters.txt")
    return in_r if rule == "r" else (*in_r, *mark_ranges(), IDEOGRAPHIC_PLANES)


@functools.cache
def mark_ranges() -> Ranges:
    """The combining marks at which R cuts a word, such as accents, viramas and Thai tones.

    They are the rest of Unicode 14's categories Mn and Mc, without the variation selectors.
    """
    return _listed("marks.txt")


def _listed(file: str) -> Ranges:
    listed = resources.files(__package__).joinpath(file).read_text("ascii").split()
    ends = (item.split("-") for item in listed)
    return tuple((int(first, 16), int(last, 16)) for first, last in ends)


@functools.cache
def is_letter(rule: WordRule = "r") -> Bools:
    """A table with one entry per code point."""
    return table_of(letter_ranges(rule))


def table_of(ranges: Ranges) -> Bools:
    """Whether each code point is in one of the ranges."""
    table = np.zeros(N_CODE_POINTS, bool)
    for first, last in ranges:
        table[first : last + 1] = True
    return table


def code_points(text: str) -> NDArray[np.uint32]:
    """The characters of `text`, as positions in such a table."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def character_class(ranges: Ranges) -> str:
    """The ranges as they are written between the brackets of a regular expression."""
    return "".join(f"{chr(first)}-{chr(last)}" for first, last in ranges)


def to_lower(text: str) -> str:
    """R's ``tolower``: one character at a time, so the length never changes."""
    return text.replace("İ", "i").replace("Σ", "σ").lower()
