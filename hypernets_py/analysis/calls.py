"""A call that is written down before it is made, so that it can be repeated, here or in R."""

import copy
import dataclasses
import functools
import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, eq=False)
class Call:
    """``function(data, **arguments)``, with the arguments that the user gave and no others.

    Attributes
    ----------
    data : object
        The first argument; None for a function that takes no data first.
    source : Call or None
        The call that made `data`, such as ``text_hypergraph`` on a table. It is needed only if
        the data do not remember it.
    set_aside : mapping
        The reason for each document or node that was in the input and is not in `data`.
    """

    function: Callable[..., Any]
    data: Any
    arguments: Mapping[str, Any] = field(default_factory=dict)
    source: "Call | None" = None
    set_aside: Mapping[str, str] = field(default_factory=dict)

    @property
    def settings(self) -> dict[str, Any]:
        """Every argument but the data, with the defaults filled in."""
        return defaults(self.function) | dict(self.arguments)

    @property
    def chain(self) -> list["Call"]:
        """The calls that lead from the user's table to this one, which is the last."""
        source = self.source or origin(self.data)
        return [self] if source is None else [*source.chain, self]

    def run(self) -> Any:
        """Make the call, and leave a generator among its arguments where it stands."""
        arguments = dict(self.arguments)
        if "seed" in arguments:
            arguments["seed"] = copy.copy(arguments["seed"])
        if self.data is None:
            return self.function(**arguments)
        return self.function(self.data, **arguments)

    @functools.cached_property
    def result(self) -> Any:
        """What the call returns. It is made once, and kept."""
        return self.run()

    def changed(self, **arguments: Any) -> "Call":
        """This call with some other arguments."""
        return dataclasses.replace(self, arguments={**self.arguments, **arguments})

    def on(self, data: Any) -> "Call":
        """This call on other data."""
        return dataclasses.replace(self, data=data, source=None)

    def after(self, source: "Call") -> "Call":
        """This call on the result of another."""
        return dataclasses.replace(self, data=source.result, source=source)

    def with_link(self, place: int, link: "Call") -> "Call":
        """This call with another in one place of its chain, and those after it made anew."""
        for later in self.chain[place + 1 :]:
            link = later.after(link)
        return link

    def rebuilt(self, **arguments: Any) -> "Call":
        """This call with its chain made anew, each of `arguments` going wherever it is taken."""
        *earlier, _ = self.chain
        call = self.changed(**{k: v for k, v in arguments.items() if k in self.settings})
        if any(name in link.settings for link in earlier for name in arguments):
            return call.after(earlier[-1].rebuilt(**arguments))
        return call


def origin(data: Any) -> Call | None:
    """The call that made a hypergraph, a table of counts or a tree, if it remembers one."""
    calls = (getattr(data, name, None) for name in ("recipe", "call"))
    return next((call for call in calls if isinstance(call, Call)), None)


@functools.cache
def defaults(function: Callable[..., Any]) -> dict[str, Any]:
    """The arguments of `function` that have a default."""
    parameters = inspect.signature(function).parameters.values()
    return {p.name: p.default for p in parameters if p.default is not p.empty}
