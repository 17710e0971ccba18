"""Arguments as R scripts pass them: names cut short, and options with no counterpart here."""

from collections.abc import Collection
from typing import Any

from ...errors import BadInput, warn
from ...runtime.checks import choice


def full_name(argument: str, value: Any, names: Collection[str]) -> str:
    """The one of `names` that `value` is or begins, since R scripts often say "ave" or "man"."""
    begun = [name for name in names if isinstance(value, str) and name.startswith(value)]
    return choice(argument, begun[0] if len(begun) == 1 else value, names)


def draw_nothing(argument: str, is_asked: bool, instead: str) -> None:
    """Accept an argument that only makes R draw. `instead` is a sentence on how to get a plot."""
    if is_asked:
        warn(f"`{argument}` draws nothing here, and changes no number. {instead}")


def refuse_unported(function: str, options: Collection[str]) -> None:
    """Name the keyword arguments that `function` was given and does not have."""
    if options:
        raise BadInput(
            f"{function} does not take `{'`, `'.join(options)}`: it is misspelt, belongs to "
            "another method, or is not ported from R. Leave it out."
        )
