"""One description for each analysis that can be audited."""

import functools
import importlib
import inspect
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ...analysis.calls import Call
from ...errors import BadInput
from .. import chain
from .base import Analysis

# By function: the module and the class. They load on use, as some are slow to import.
_DESCRIPTIONS = {
    "hg_stability": ("hypergraph", "Stability"),
    "hg_cluster": ("hypergraph", "Clustering"),
    "clusterboot": ("clusterboot", "Bootstrap"),
    "compute_inertia_ahc": ("inertia", "Inertia"),
    "inertia_table": ("inertia", "Inertia"),
    "inertia_beside_helda": ("inertia", "Inertia"),
    "corpus_clust": ("temis", "Tree"),
    "create_clusters": ("temis", "Description"),
}
_PUBLIC = ", ".join(name for name in _DESCRIPTIONS if name != "inertia_beside_helda")


def describe(function: Any, values: Sequence[Any], arguments: Mapping[str, Any]) -> Analysis:
    """The description of ``function(*values, **arguments)``, or of a `Call` given as `function`."""
    call = function if isinstance(function, Call) else _as_call(function, values, arguments)
    is_unseeded = "seed" in chain.defaults(call.function) and (
        call.arguments.get("seed", chain.defaults(call.function)["seed"]) is None
    )
    module, name = _DESCRIPTIONS[call.function.__name__]
    description = getattr(importlib.import_module(f".{module}", __package__), name)
    analysis: Analysis = description(chain.changed(call, seed=1) if is_unseeded else call)
    if is_unseeded:
        analysis.notes.append("No seed was given, so 1 is used.")
    return analysis


def _as_call(function: Any, values: Sequence[Any], arguments: Mapping[str, Any]) -> Call:
    name = getattr(function, "__name__", None)
    if not (
        inspect.isfunction(function)
        and name in _DESCRIPTIONS
        and function.__module__.startswith("hypernets_py.")
    ):
        given = name if isinstance(name, str) else f"a {type(function).__name__}"
        raise BadInput(
            f"Give the analysis itself and then its arguments, as in (hn.hg_cluster, hg, k=3), "
            f"not {given}. It can be {_PUBLIC}."
        )
    arguments = dict(arguments)
    collation = arguments.pop("collation", None)
    try:
        bound = inspect.signature(function).bind(*values, **arguments).arguments
    except TypeError as error:
        raise BadInput(f"These arguments do not suit {name}: {error}.") from None
    data = bound.pop(next(iter(bound)))
    bound = bound.pop("options", {}) | bound
    method = bound.get("clustermethod")
    if isinstance(method, functools.partial) and not method.args:
        bound = method.keywords | bound | {"clustermethod": method.func}
    # An iterator would be empty on the second run.
    lasting = {key: list(v) if isinstance(v, Iterator) else v for key, v in bound.items()}
    call = Call(function, data, lasting, chain.origin(data))
    if collation is not None and "collation" not in chain.other_settings(call):
        raise BadInput("`collation` applies only to data built from texts or memberships.")
    return chain.under(call, collation)
