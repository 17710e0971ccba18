"""Find the earlier call that an argument comes from, and take the same part of our result."""

import contextlib
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..analysis.results import Result
from ..r.recording import Argument, RecordedCall, digest
from .recorded_arguments import is_short
from .twin_code import literal

# A field or a column by its name, or a run of columns.
Step = str | range
_STEP = r'\$([\w.]+)|\[\["([\w.]+)"\]\]|\[, "([\w.]+)"\]|\[, ([1-9]\d*):(\d+)\]'


class Link(NamedTuple):
    """An earlier call's result, or a part of it."""

    number: int
    steps: tuple[Step, ...] = ()


class Part(NamedTuple):
    """A part of one of our results, and the code that follows a variable to take it."""

    value: Any
    code: str = ""


class Links:
    """What the calls so far have made."""

    def __init__(self) -> None:
        self._digests: dict[int, bytes] = {}
        self._by_value: dict[bytes, Link] = {}
        self._by_words: dict[str, RecordedCall] = {}  # By its variable, or as in "dist(".

    def offer(self, recorded: RecordedCall) -> None:
        """Let later calls take this one's result, and its fields."""
        result = recorded.result
        if result.type == "list" and (names := result.attribute("names")):
            for name, node in zip(names, result.values, strict=True):
                self._by_value[digest(node, self._digests)] = Link(recorded.number, (str(name),))
        self._by_value[digest(result, self._digests)] = Link(recorded.number)
        self._by_words[f"{recorded.r_name}("] = recorded
        if recorded.target:
            self._by_words[recorded.target] = recorded

    def same(self, argument: Argument) -> Link | None:
        """The result or field that is this very value. The script's words decide among equals."""
        if argument.value is None:
            return None
        found = digest(argument.value, self._digests)
        called = re.match(r"(?:[\w.]+::)?([\w.]+\()", argument.text)
        named = self._by_words.get(called[1] if called else argument.text)
        if named is not None and digest(named.result, self._digests) == found:
            return Link(named.number)
        return None if is_short(argument.value) else self._by_value.get(found)

    def spelled(self, argument: Argument) -> Link | None:
        """The part that the script's words name, as in ``fit$x[, 1:2]``. It may have changed."""
        words = re.fullmatch(rf"([\w.]+)(?:{_STEP})+", argument.text)
        if words is None or words[1] not in self._by_words:
            return None
        return Link(self._by_words[words[1]].number, tuple(_steps(argument.text)))


def _steps(text: str) -> Iterator[Step]:
    for *names, first, last in re.findall(_STEP, text):
        yield "".join(names) or range(int(first) - 1, int(last))


def part_of(result: Any, link: Link) -> Part:
    """The part of our result that a link names. Its value is None if there is no such part."""
    value, code = result, ""
    for step in link.steps:
        if isinstance(step, range) and isinstance(value, pd.DataFrame | np.ndarray):
            is_table, columns = isinstance(value, pd.DataFrame), slice(step.start, step.stop)
            if value.ndim != 2:
                return Part(None)
            value = (value.iloc if isinstance(value, pd.DataFrame) else value)[:, columns]
            code += f"{'.iloc' if is_table else ''}[:, {step.start or ''}:{step.stop}]"
        elif isinstance(step, str) and isinstance(value, Result):
            if (name := step.replace(".", "_")) not in vars(value) or name.startswith("_"):
                return Part(None)
            value, code = getattr(value, name), f"{code}.{name}"
        elif isinstance(step, str) and isinstance(value, pd.DataFrame | dict):
            name = step if step in value else step.replace(".", "_")
            value, code = value.get(name), f"{code}[{literal(name)}]"
        else:
            return Part(None)
    return Part(value, code)


def is_alike(ours: Any, theirs: Any) -> bool:
    """Whether two vectors or matrices hold the same, up to rounding."""
    with contextlib.suppress(TypeError, ValueError):
        a, b = np.atleast_1d(ours), np.atleast_1d(theirs)
        if a.shape == b.shape:
            return bool((a == b).all() or np.allclose(a, b, 1e-7, 1e-12, equal_nan=True))
    return False
