"""The Python code that gives a report's tables again."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ..r.finding_code import HANDOVER

_WIDTH = 88
_FILES = ("stop_words", "embeddings", "model")


def python_code(data: str | None, arguments: Mapping[str, Any]) -> str:
    """A script that calls `report` on the expression `data`, or else on the user's own variable."""
    lines, spelled = ["import hypernets_py as hn", ""], []
    given = [] if data else ["data"]
    for name, value in arguments.items():
        if name in _FILES and isinstance(value, str | os.PathLike):
            value = _without_folders(os.fspath(value))
        elif name in ("embeddings", "model") and value is not True:
            given.append(name)
            spelled.append(f"{name}={name}")
            continue
        spelled.append(f"{name}={python_literal(value)}")
    lines += [f"# `{name}` is what the report was given." for name in given]
    return "\n".join(
        [
            *lines,
            "found = " + _wrapped("hn.report(", [data or "data", "out=None", *spelled], ")"),
            "stability, clusters = found.stability, found.clusters",
            f'found.save_for_r("{HANDOVER}")',
            "print(stability)",
        ]
    )


def python_literal(value: Any) -> str:
    """A number, a text, or a collection of these."""
    if isinstance(value, str):
        text = repr(str(value))
        return text if '"' in value or "'" in value else f'"{text[1:-1]}"'
    if isinstance(value, Iterable):
        items = sorted(value) if isinstance(value, set | frozenset) else value
        return _wrapped("[", [python_literal(item) for item in items], "]")
    value = value.item() if isinstance(value, np.generic) else value
    return 'float("inf")' if value == np.inf else repr(value)


def _without_folders(paths: str) -> str:
    """The page names no folder of its author's."""
    parts = [paths] if os.path.exists(paths) else [part.strip() for part in paths.split(",")]
    return ",".join(Path(part).name if os.path.exists(part) else part for part in parts)


def _wrapped(opening: str, items: list[str], closing: str) -> str:
    """The items between brackets, on several lines if they are long."""
    if len(line := opening + ", ".join(items) + closing) <= _WIDTH - 8 and "\n" not in line:
        return line
    lines = [""]
    for item in items:
        if lines[-1] and len(lines[-1]) + len(item) > _WIDTH - 6:
            lines.append("")
        lines[-1] += f" {item},"
    body = "\n".join([opening, *(line[1:] for line in lines)]).replace("\n", "\n    ")
    return f"{body}\n{closing}"
