"""Refuse the options of an R function that have no counterpart here."""

from collections.abc import Collection

from ..errors import BadInput


def refuse_unported(function: str, options: Collection[str]) -> None:
    """Name the keyword arguments that `function` was given and does not have."""
    if options:
        raise BadInput(
            f"{function} does not take `{'`, `'.join(options)}`: it is misspelt, belongs to "
            "another method, or is not ported from R. Leave it out."
        )
