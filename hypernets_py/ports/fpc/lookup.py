"""Turn a `clustermethod` and its options into a `Method`."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

import pandas as pd

from ...errors import BadInput
from ...runtime.checks import as_pandas
from ..base.arguments import refuse_unported
from ..base.dist import holds_distances
from .method import BUILT_IN, Method, is_interface
from .user_methods import EstimatorMethod, FunctionMethod


def find_method(
    clustermethod: Any,
    data: Any,
    options: dict[str, Any],
    k: int | None = None,
    datatomatrix: bool = True,
    centroidname: str | None = None,
) -> Method:
    """The method that `clustermethod` stands for, set to find `k` clusters if that is given."""
    if isinstance(clustermethod, functools.partial) and not clustermethod.args:
        clustermethod, options = clustermethod.func, clustermethod.keywords | options
    if hasattr(clustermethod, "get_params"):
        columns = table.columns if isinstance(table := as_pandas(data), pd.DataFrame) else None
        return EstimatorMethod(
            clustermethod,
            dict(options),
            k,
            columns,
            datatomatrix=datatomatrix,
            centroidname=centroidname,
        )
    if not callable(clustermethod):
        raise BadInput(
            "`clustermethod` must be a function such as hypernets_py.kmeansCBI, a scikit-learn "
            f"clusterer, or a function from data to labels, not {clustermethod!r}."
        )
    options = options if k is None else options | {"k": k}
    if not is_interface(clustermethod):
        return FunctionMethod(clustermethod, options, datatomatrix, centroidname)

    name, defaults = clustermethod.__name__, _defaults(clustermethod)
    options = {option: value for option, value in options.items() if option != "diss"}
    refuse_unported(name, [option for option in options if option not in defaults])
    options = defaults | options
    if missing := [option for option, value in options.items() if value is inspect.Parameter.empty]:
        raise BadInput(f"{name} needs `{'` and `'.join(missing)}`; pass it with `clustermethod`.")
    method = BUILT_IN[clustermethod](**options)
    if centroidname not in (None, method.centroid_field):
        raise BadInput(
            f"{name} has no centroids called {centroidname!r}; leave `centroidname` out."
        )
    return method


def given_as_distances(data: Any, distances: bool | None, options: dict[str, Any]) -> bool:
    """Whether `data` holds distances. A method's `diss` option says the same as `distances`."""
    if (diss := options.get("diss")) is None:
        return holds_distances(data, distances, "distances")
    if distances not in (None, diss):
        raise BadInput("`distances` and `diss` disagree; give only `distances`.")
    return holds_distances(data, diss, "diss")


@functools.cache
def _defaults(function: Callable[..., Any]) -> dict[str, Any]:
    parameters = inspect.signature(function).parameters
    return {
        name: parameters[name].default for name in inspect.signature(BUILT_IN[function]).parameters
    }
