"""ICU's root order for ASCII and accented Latin letters, for where PyICU is not installed.

Texts compare by their letters first, then by their accents, and last by case (Unicode's UTS 10).
"""

import functools
import itertools
import string
import unicodedata

# Each level of a key has one character per weight.
Key = tuple[str, str, str]

_BASES = "\t\n\v\f\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$" + string.digits + string.ascii_lowercase
_ACCENTS = (
    "\u0301\u0300\u0306\u0302\u030c\u030a\u0308\u030b\u0303\u0307\u0338\u0327\u0328\u0304"
    "\u0335\u0309\u030f\u0311\u031b\u0323\u0324\u0325\u0326\u032d\u032e\u0330\u0331"
)
_STROKED = {"ø": "o\u0338", "ł": "l\u0335", "đ": "d\u0335"}
_LIGATURES = {"ß": "ss", "æ": "ae", "œ": "oe"}
_PLAIN, _JOINED = "\0", "\1"  # The weights of no accent, and of a ligature's first half.
_BLOCKS = (range(0x80), range(0xC0, 0x250), range(0x1E00, 0x1F00))


def is_covered(text: str) -> bool:
    """Whether `sort_key` knows every character of `text`."""
    return all(ord(character) in _weights()[0] for character in set(text))


def sort_key(text: str) -> Key:
    """A key that sorts covered texts as ICU does."""
    letters, accents, cases = _weights()
    return text.translate(letters), text.translate(accents), text.translate(cases)


@functools.cache
def _weights() -> list[dict[int, str]]:
    keys = {code: _key_of(chr(code)) for code in itertools.chain(*_BLOCKS)}
    return [{code: key[level] for code, key in keys.items() if key} for level in range(3)]


def _key_of(character: str) -> Key | None:
    if character.isascii() and character.lower() not in _BASES:
        return "", "", ""  # Control characters are ignored.
    case = "\1" if character.isupper() else "\0"
    if joined := _LIGATURES.get(character.lower()):
        return "".join(chr(_BASES.index(half)) for half in joined), _JOINED + _PLAIN, case * 2
    spelled = _STROKED.get(character.lower()) or unicodedata.normalize("NFD", character).lower()
    base, marks = spelled[0], spelled[1:]
    if base not in _BASES or marks.strip(_ACCENTS):
        return None
    accents = "".join(chr(2 + _ACCENTS.index(mark)) for mark in marks)
    return chr(_BASES.index(base)), _PLAIN + accents, case + "\0" * len(marks)
