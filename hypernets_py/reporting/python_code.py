"""Calls and values as Python source."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ..analysis.calls import Call, defaults
from ..ports.hypergraphs.stop_words import stop_words_en
from ..runtime.checks import as_list

_WIDTH = 88


def python_call(call: Call, data: str) -> str:
    """`call` on the expression `data`, without the arguments that are at their defaults."""
    usual = defaults(call.function)
    given = {
        name: value
        for name, value in call.arguments.items()
        if name == "seed" or np.ndim(value) or value != usual.get(name)
    }
    return wrapped(f"hn.{call.function.__name__}(", [data, *python_arguments(given)], ")")


def python_arguments(arguments: Mapping[str, Any]) -> list[str]:
    """Each ``name=value``. A value that has no literal is taken from a variable of its name."""
    spelled, english = [], stop_words_en()
    for name, value in arguments.items():
        if name in ("embeddings", "model"):
            text = name
        elif name == "stop_words" and (words := as_list(value))[: len(english)] == english:
            more = words[len(english) :]
            text = "hn.stop_words_en()" + (f" + {python_literal(more)}" if more else "")
        else:
            text = python_literal(value)
        spelled.append(f"{name}={text}")
    return spelled


def python_literal(value: Any) -> str:
    """A number, a text, or a collection of these."""
    if isinstance(value, str):
        text = repr(str(value))
        return text if '"' in value or "'" in value else f'"{text[1:-1]}"'
    if isinstance(value, Iterable):
        items = sorted(value) if isinstance(value, set | frozenset) else value
        return wrapped("[", [python_literal(item) for item in items], "]")
    value = value.item() if isinstance(value, np.generic) else value
    return 'float("inf")' if value == np.inf else repr(value)


def wrapped(opening: str, items: list[str], closing: str) -> str:
    """The items between brackets, on several lines if they are long."""
    if len(line := opening + ", ".join(items) + closing) <= _WIDTH - 12 and "\n" not in line:
        return line
    lines = [""]
    for item in items:
        if lines[-1] and len(lines[-1]) + len(item) > _WIDTH - 6:
            lines.append("")
        lines[-1] += f" {item},"
    body = "\n".join([opening, *(line[1:] for line in lines)]).replace("\n", "\n    ")
    return f"{body}\n{closing}"
