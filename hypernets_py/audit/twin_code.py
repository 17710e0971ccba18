"""Python statements as text. A recording's names and texts never become code."""

import builtins
import json
import keyword
import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_RESERVED = {"hn", "Path", "pytest", "recording", "rng", *dir(builtins)}
_LONGEST_BODY, _WIDTH = 30, 92


class Literal(NamedTuple):
    """A value that may differ between the rounds of a loop."""

    name: str
    code: str


Statement = Sequence[str | Literal]


def identifier(name: str) -> str:
    """A variable that is named like one of R's, and hides nothing."""
    name = re.sub(r"\W", "_", name, flags=re.ASCII).strip("_") or "value"
    name = f"x{name}" if name[0].isdigit() else name
    return f"{name}_" if keyword.iskeyword(name) or name in _RESERVED else name


def comment(text: str) -> str:
    """One line that is only a comment."""
    return "# " + "".join(c if c.isprintable() else " " for c in text)


def literal(value: object) -> str | None:
    """The code for a number, a text or a list of these; None for anything else."""
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False) if value.isprintable() else ascii(value)
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    if value is None or type(value) in (bool, int, float):
        return repr(value)
    items = [literal(item) for item in value] if isinstance(value, list) else [None]
    return None if None in items else _sequence(list(map(str, items)))


def _sequence(items: list[str]) -> str:
    if len(items) > 2 and all(map(str.isdigit, items)):
        steps = range(int(items[0]), int(items[0]) + len(items))
        if list(map(int, items)) == list(steps):
            return f"range({steps.start}, {steps.stop})"
    return f"[{', '.join(items)}]"


def called(opening: Statement, arguments: Sequence[Statement]) -> Statement:
    """A call on one line if it fits, and else with a line for each argument."""
    flat = [part for argument in arguments for part in (", ", *argument)][1:]
    if sum(len(p.code if isinstance(p, Literal) else p) for p in (*opening, *flat)) < _WIDTH:
        return [*opening, *flat, ")"]
    return [*opening, *(p for argument in arguments for p in ("\n    ", *argument, ",")), "\n)"]


def rolled_up(statements: list[Statement], taken: set[str]) -> Iterator[str]:
    """The lines, with a loop wherever statements repeat but for their literals."""
    shapes = [[p.name if isinstance(p, Literal) else p for p in s] for s in statements]
    at = 0
    while at < len(statements):
        size, rounds = 1, 1
        for period in range(1, _LONGEST_BODY):
            body, n = shapes[at : at + period], 1
            while shapes[at + n * period : at + (n + 1) * period] == body:
                n += 1
            if n > 1 and period * n > size * rounds:
                size, rounds = period, n
        yield from _loop(statements[at : at + size * rounds], size, taken)
        at += size * rounds


def _loop(statements: list[Statement], size: int, taken: set[str]) -> Iterator[str]:
    variables: dict[tuple[str, ...], str] = {}

    def spelled(parts: Sequence[str | Literal]) -> str:
        codes = tuple(part.code if isinstance(part, Literal) else part for part in parts)
        if isinstance(parts[0], str) or len(set(codes)) == 1:
            return codes[0]
        name = identifier(parts[0].name)
        while name in taken or name in variables.values():
            name += "_"
        return variables.setdefault(codes, name)

    rounds = (zip(*statements[place::size], strict=True) for place in range(size))
    lines = "\n".join("".join(map(spelled, parts)) for parts in rounds).split("\n")
    if len(statements) == size or all(line[:1] in "#" for line in lines):
        yield from lines
        return
    values = [_sequence(list(codes)) for codes in variables] or [
        f"range({len(statements) // size})"
    ]
    over = values[0] if len(values) == 1 else f"zip({', '.join(values)})"
    yield from ("", f"for {', '.join(variables.values()) or '_'} in {over}:")
    yield from (f"    {line}" for line in lines if line)
