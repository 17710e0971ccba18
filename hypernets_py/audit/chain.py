"""The chain of calls that leads from a user's table to a result, and how to make it again."""

import copy
import dataclasses
import functools
import inspect
from collections.abc import Callable
from typing import Any

from ..analysis.calls import Call
from ..ports.base.random import RRandom


def origin(data: Any) -> Call | None:
    """The call that made a hypergraph, a table of counts or a tree, if it remembers one."""
    calls = (getattr(data, name, None) for name in ("recipe", "call"))
    return next((call for call in calls if isinstance(call, Call)), None)


def chain(call: Call) -> list[Call]:
    """The calls in the order in which they were made, ending with `call`."""
    source = origin(call.data)
    return [call] if source is None else [*chain(source), call]


@functools.cache
def defaults(function: Callable[..., Any]) -> dict[str, Any]:
    """The arguments of `function` that have a default."""
    parameters = inspect.signature(function).parameters.values()
    return {p.name: p.default for p in parameters if p.default is not p.empty}


def changed(call: Call, **arguments: Any) -> Call:
    """`call` with some other arguments."""
    return dataclasses.replace(call, arguments={**call.arguments, **arguments})


def on_data(call: Call, data: Any) -> Call:
    """`call` on other data."""
    return dataclasses.replace(call, data=data, source=origin(data))


def rebuilt(call: Call, **arguments: Any) -> Call:
    """`call` on its data built anew, with some other arguments for the chain's first call."""
    source = origin(call.data)
    if source is None:
        return changed(call, **arguments)
    return on_data(call, rebuilt(source, **arguments).run())


def run(call: Call) -> Any:
    """Make the call, and leave a generator among its arguments where it stands."""
    if isinstance(seed := call.arguments.get("seed"), RRandom):
        call = changed(call, seed=copy.copy(seed))
    return call.run()


def collation_of(call: Call) -> str | None:
    """The sort order of the call's data, or None if they hold no sorted names."""
    found = (getattr(link.data, "collation", None) for link in chain(call))
    return next((name for name in found if isinstance(name, str)), call.arguments.get("collation"))


def sample_kind_of(call: Call) -> str | None:
    """The call's sampler, or None if it draws nothing."""
    if "sample_kind" not in defaults(call.function):
        return None
    own = getattr(call.arguments.get("seed"), "sample_kind", "Rejection")
    return str(call.arguments.get("sample_kind") or own)


def with_sample_kind(call: Call, sample_kind: str) -> Call:
    """`call` under another sampler."""
    if isinstance(seed := call.arguments.get("seed"), RRandom):
        seed = copy.copy(seed)
        seed.sample_kind = sample_kind
        call = changed(call, seed=seed)
    return changed(call, sample_kind=sample_kind)


def other_settings(call: Call) -> dict[str, str]:
    """The other collation and the other sampler, of those two that the call depends on."""
    others = {}
    if "collation" in defaults(chain(call)[0].function):
        others["collation"] = "icu" if collation_of(call) == "C" else "C"
    if sample_kind := sample_kind_of(call):
        others["sample_kind"] = "Rejection" if sample_kind == "Rounding" else "Rounding"
    return others


def under(call: Call, collation: str | None = None, sample_kind: str | None = None) -> Call:
    """`call` as an R with this collation or sampler would make it."""
    if sample_kind is not None:
        call = with_sample_kind(call, sample_kind)
    return call if collation is None else rebuilt(call, collation=collation)
