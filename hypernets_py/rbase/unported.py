"""Refuse the options of an R function that have no counterpart here."""

from collections.abc import Collection

from ..checks import listing
from ..errors import BadInput


def refuse_unported(function: str, options: Collection[str]) -> None:
    """Name the keyword arguments that `function` was given and does not have."""
    if options:
        raise BadInput(
            f"{function} has no option {listing(options)}: it is misspelt, or not ported from R. "
            f"See help(hypernets_py.{function}) for the options that exist."
        )
