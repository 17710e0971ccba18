"""Python values as R source. Whatever a text holds, it stays one string."""

import math
import numbers
import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ..errors import BadInput

_WIDTH = 88
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_NOT_PLAIN = re.compile(r'["\\]|[^ -~]')
_UNFIT_FOR_R = re.compile("[\0\ud800-\udfff]")


def check_texts(texts: Iterable[str | None]) -> None:
    """Refuse a text that R cannot hold."""
    for text in texts:
        if text and (unfit := _UNFIT_FOR_R.search(text)):
            raise BadInput(
                f"R cannot hold the character {unfit[0]!r}, which is in {text[:40]!r}; remove it."
            )


def r_string(text: str) -> str:
    r"""A string in ASCII, which R reads alike in every locale.

    >>> print(r_string('say "é\\"'))
    "say \"\U{e9}\\\""
    """
    check_texts([text])
    escaped = _NOT_PLAIN.sub(lambda m: _ESCAPES.get(m[0]) or f"\\U{{{ord(m[0]):x}}}", text)
    return f'"{escaped}"'


def r_literal(value: Any) -> str:
    """None, a number, a text, or a flat collection of these.

    >>> r_literal(range(2, 6)), r_literal([0.5, math.inf]), r_literal(None)
    ('2:5', 'c(0.5, Inf)', 'NULL')
    """
    if value is None:
        return "NULL"
    if isinstance(value, str):
        return r_string(value)
    if isinstance(value, bool | np.bool_):
        return "TRUE" if value else "FALSE"
    if isinstance(value, numbers.Real):
        return _number(float(value))
    if not isinstance(value, Iterable):
        raise BadInput(f"R has no value like {value!r}; pass numbers or text.")
    items = [r_literal(item) for item in value]
    if len(items) < 2:
        return items[0] if items else "character()"
    if all(map(str.isdigit, items)) and (np.diff(list(map(int, items))) == 1).all():
        return f"{items[0]}:{items[-1]}"
    return r_call("c", items)


def r_call(function: str, arguments: Sequence[str]) -> str:
    """``function(arguments)``, on several lines if it is long."""
    if len(line := f"{function}({', '.join(arguments)})") <= _WIDTH - 10 and "\n" not in line:
        return line
    lines = [""]
    for argument in arguments:
        if lines[-1] and len(lines[-1]) + len(argument) > _WIDTH:
            lines.append("")
        lines[-1] += f" {argument},"
    body = "\n".join(line[1:] for line in lines)[:-1].replace("\n", "\n  ")
    return f"{function}(\n  {body}\n)"


def _number(value: float) -> str:
    if not math.isfinite(value):
        return "NA" if math.isnan(value) else "Inf" if value > 0 else "-Inf"
    if value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    # R may misread the last bit of a long decimal, but not of a hexadecimal number.
    return repr(value) if len(repr(value)) <= 10 else value.hex()
