"""What the declarations of fpc's functions share."""

import functools
from collections.abc import Callable, Iterator
from typing import Any

from ...analysis.calls import Call, defaults
from ...analysis.declaration import Analysis, Command, RCall, declaration, exported
from ...analysis.outcome import Outcome, partition_outcome
from ...analysis.packages import ported_names
from ...analysis.tables import Columns
from ...errors import BadInput
from ..base.dist import Dist, as_dist

# Of a clustering method's result, which holds the fit of kmeans, pam, hclust or dbscan.
METHOD_COLUMNS = Columns(
    labels="partition|cluster|clustering|neighbor|clusterlist",
    masks="clusterlist",
    per_cluster="centers|withinss|size|medoids|id_med|isolation|clusinfo|clus_avg_widths",
    incidental="nc|nccl|clustermethod|method|dist_method|noise|eps|MinPts|iter|ifault",
    unshared="nccl|noise|labels|dist_method|data|diss|isseed",
)
# Without `count`, R prints a line for each run.
QUIET = RCall(arguments=lambda call: {"count": False})


def method_outcome(call: Call) -> Outcome:
    """The outcome of a clustering method."""
    return partition_outcome(call.result.partition, getattr(call.data, "nodes", None))


def method_call(call: Call, **more: Any) -> Call | None:
    """The fit of all the data that a call's `clustermethod` makes, if that is declared."""
    method = call.settings["clustermethod"]
    options = {k: v for k, v in call.arguments.items() if k not in defaults(call.function)}
    if isinstance(method, functools.partial):
        options, method = method.keywords | options, method.func
    return None if declaration(method) is None else Call(method, call.data, options | more)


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
    data = as_dist(call.data) if arguments.pop("distances", False) else call.data
    if "clustermethod" not in arguments and call.settings["clustermethod"] is not None:
        return Call(call.function, data, arguments)
    given = str(arguments.get("clustermethod", "")).removesuffix("CBI")
    # In fpc, claraCBI is the method for pam, and a tree on distances has a method of its own.
    stem = "clara" if given == "pam" else given
    for name in [f"dist{stem}CBI", f"{stem}CBI"] if isinstance(data, Dist) else [f"{stem}CBI"]:
        if found := exported(name):
            return Call(call.function, data, arguments | {"clustermethod": found.function})
    raise BadInput(f"Give `clustermethod` as one of {', '.join(_method_names())}.")
