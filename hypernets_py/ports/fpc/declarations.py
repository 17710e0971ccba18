"""What the declarations of fpc's functions share."""

import dataclasses
import functools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ...analysis.calls import Call, defaults
from ...analysis.declaration import Analysis, Command, RCall, declaration, exported
from ...analysis.outcome import Outcome, choice_outcome, partition_outcome
from ...analysis.packages import ported_names
from ...analysis.tables import Columns
from ...errors import BadInput
from ...runtime.checks import Floats, Ints
from ..base.dist import Dist, as_dist

# Of a clustering method's result, which holds the fit of kmeans, pam, hclust or dbscan.
METHOD_COLUMNS = Columns(
    labels="partition|cluster|clustering|neighbor|clusterlist",
    masks="clusterlist",
    per_cluster="centers|withinss|size|medoids|id_med|i_med|isolation|clusinfo|clus_avg_widths",
    incidental="nc|nccl|clustermethod|method|dist_method|noise|eps|MinPts|iter|ifault|criterion",
    unshared="nccl|noise|labels|dist_method|data|diss|isseed",
)
# Without `count`, R prints a line for each run.
QUIET = RCall(arguments=lambda call: {"count": False})


def method_outcome(call: Call) -> Outcome:
    """The outcome of a clustering method."""
    fit = call.result
    outcome = partition_outcome(fit.partition, getattr(call.data, "nodes", None))
    return outcome._replace(noise=fit.nc if fit.noise else None)


def criterion_outcome(labels: Ints, name: str, crit: Floats, best: int) -> Outcome:
    """The outcome of a search that keeps the k with the best `crit`, which is 0 if not tried."""
    tried = np.where(crit == 0, np.nan, crit)
    tried[0] = np.nan  # It holds a p-value, if anything.
    choice = choice_outcome(len(labels), name, tried, best, f"the k with the highest {name}")
    return choice._replace(partitions=partition_outcome(labels).partitions)


def method_call(call: Call, **more: Any) -> Call | None:
    """The fit of all the data that a call's `clustermethod` makes, if that is declared."""
    method = call.settings["clustermethod"]
    options = {k: v for k, v in call.arguments.items() if k not in defaults(call.function)}
    if isinstance(method, functools.partial):
        options, method = method.keywords | options, method.func
    if declaration(method) is None:
        return None
    data = as_dist(call.data) if call.settings["distances"] else call.data
    return Call(method, data, options | more)


def about_method(hook: Callable[[Analysis, Call], Any], call: Call) -> Iterator[str]:
    """The remarks of a hook of the `clustermethod`'s own declaration."""
    if (fit := method_call(call)) and (analysis := declaration(fit.function)):
        yield from hook(analysis, fit)


def method_command(about: str = "", examples: tuple[str, ...] = (), **more: Any) -> Command:
    """The command of a function that takes a `clustermethod`, and that method's options."""
    names = ", ".join(name.removesuffix("CBI") for name in _method_names())
    about += f"\n\n--clustermethod is one of {names}. R's names, such as kmeansCBI, work too."
    return Command(about.strip(), examples, passes_to=_methods, prepare=_with_method, **more)


def _method_names() -> list[str]:
    return [name for name in ported_names() if name.endswith("CBI")]


def _methods() -> list[Callable[..., Any]]:
    return [found.function for name in _method_names() if (found := exported(name))]


def _with_method(call: Call) -> Call:
    """The method for its name, on the distances if FILE holds some."""
    arguments = dict(call.arguments)
    if any([arguments.pop("distances", False), arguments.pop("diss", False)]):
        call = call if isinstance(call.data, Dist) else call.on(as_dist(call.data))
    if on_distances := isinstance(call.data, Dist):
        arguments["distances"] = True  # prediction_strength must be told.
        arguments.setdefault("clustermethod", "clara")  # Its k-means would need coordinates.
    if "clustermethod" not in arguments and call.settings["clustermethod"] is not None:
        return dataclasses.replace(call, arguments=arguments)
    given = str(arguments.get("clustermethod", "")).removesuffix("CBI")
    # In fpc, claraCBI is the method for pam, and a tree on distances has a method of its own.
    stem = "clara" if given == "pam" else given
    for name in [f"dist{stem}CBI", f"{stem}CBI"] if on_distances else [f"{stem}CBI"]:
        if found := exported(name):
            arguments["clustermethod"] = found.function
            return dataclasses.replace(call, arguments=arguments)
    raise BadInput(f"Give `clustermethod` as one of {', '.join(_method_names())}.")
