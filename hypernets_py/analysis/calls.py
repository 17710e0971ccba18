"""A call that is written down before it is made, so that it can be repeated, here or in R."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, eq=False)
class Call:
    """``function(data, **arguments)``, with the arguments that the user gave and no others.

    Attributes
    ----------
    source : Call or None
        The call that made `data`, such as ``text_hypergraph`` on a table.
    set_aside : mapping
        The reason for each document or node that was in the input and is not in `data`.
    """

    function: Callable[..., Any]
    data: Any
    arguments: Mapping[str, Any] = field(default_factory=dict)
    source: "Call | None" = None
    set_aside: Mapping[str, str] = field(default_factory=dict)

    def run(self) -> Any:
        """Make the call."""
        return self.function(self.data, **self.arguments)
