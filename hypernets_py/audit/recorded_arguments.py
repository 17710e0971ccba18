"""The arguments of a recorded call, as our function takes them."""

import inspect
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from ..analysis.declaration import Analysis, exported
from ..errors import BadInput
from ..r.recording import Argument, RecordedCall
from ..readers.r_classes import OPAQUE, convert, kind_of
from ..readers.r_nodes import Node

MOST_SPELLED = 20


def by_our_names(recorded: RecordedCall, analysis: Analysis) -> dict[str, Argument]:
    """Match what R left in ``...`` as R goes on to: by name, by a name's start, then by place."""
    own = list(_parameters(analysis.function))
    methods = filter(None, (exported(argument.method) for argument in recorded.arguments))
    passed = [name for method in methods for name in _parameters(method.function)]
    known = [*own, *passed]
    # R has completed its own names, so what is left for `options` is not the start of one.
    open_to = passed if "options" in inspect.signature(analysis.function).parameters else known
    named: dict[str, Argument] = {}
    for place, argument in enumerate(recorded.arguments):
        if name := argument.name.replace(".", "_"):
            begun = list(dict.fromkeys(full for full in open_to if full.startswith(name)))
            name = begun[0] if len(begun) == 1 and name not in known else name
            named[own[0] if place == 0 and own and name not in known else name] = argument
    free = (name for name in own if name not in named)
    for argument in recorded.arguments:
        if not argument.name:
            if (spare := next(free, None)) is None:
                raise BadInput("it has more unnamed arguments than are ported")
            named[spare] = argument
    return {name: named[name] for name in dict.fromkeys([*own, *named]) if name in named}


def python_value(name: str, argument: Argument) -> Any:
    """An argument's value. A short vector without attributes is a number, a text or a list."""
    if argument.value is None:
        if (method := exported(argument.method)) is None:
            raise BadInput(f"`{name}` is a function written in R")
        return method.function
    if (kind := kind_of(argument.value)) in OPAQUE:
        raise BadInput(f"`{name}` is an R {kind}, not data")
    value = convert(argument.value)
    if isinstance(value, pd.Series) and len(value) == 1 and "[" in argument.text:
        value = value.to_numpy()  # As in ks[i], which keeps a name that means nothing.
    if not isinstance(value, np.ndarray) or not is_short(argument.value):
        return value
    if value.ndim != 1 or value.dtype.kind not in "biufO":
        return value
    items = value.tolist()
    if all(isinstance(x, float) and x.is_integer() and abs(x) < 2**53 for x in items):
        items = list(map(int, items))
    return items[0] if len(items) == 1 else items


def is_object(argument: Argument) -> bool:
    """Whether an argument is a list, such as a hypergraph, that has no class of ours to become."""
    return argument.value is not None and kind_of(argument.value) in ("list", "S4 object")


def is_short(node: Node) -> bool:
    """Whether a value is so small that it may equal another by chance."""
    return node.values is None or (node.type != "list" and len(node.values) <= MOST_SPELLED)


def _parameters(function: Callable[..., Any]) -> Iterator[str]:
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind is not parameter.VAR_KEYWORD:
            yield name
