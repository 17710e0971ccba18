"""Turn a `clustermethod` and its options into a `Method`."""

import functools
import inspect
from typing import Any

import pandas as pd

from ...errors import BadInput
from ...runtime.checks import as_pandas, flag
from ..base.arguments import refuse_unported
from ..base.dist import Dist
from .method import BUILT_IN, Method, is_interface, options_of
from .slips import RowsAsDistances, as_table
from .user_methods import EstimatorMethod, FunctionMethod


def find_method(
    clustermethod: Any,
    data: Any,
    options: dict[str, Any],
    k: int | None = None,
    datatomatrix: bool = True,
    centroidname: str | None = None,
    *,
    on_table: bool = False,
) -> Method:
    """The method that `clustermethod` stands for, set to find `k` clusters if that is given.

    `on_table` says that the data will be resampled by rows only, and not as distances.
    """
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

    name, defaults = clustermethod.__name__, options_of(clustermethod)
    options = dict(options)
    diss = options.pop("diss", None)
    if diss is not None and not flag("diss", diss) and not on_table:
        raise BadInput("`distances` and `diss` disagree; give only `distances`.")
    refuse_unported(name, [option for option in options if option not in defaults])
    options = {**defaults, **options}
    if missing := [option for option, value in options.items() if value is inspect.Parameter.empty]:
        raise BadInput(f"{name} needs `{'` and `'.join(missing)}`; pass it with `clustermethod`.")
    method = BUILT_IN[clustermethod](**options)
    method.datatomatrix = datatomatrix
    if centroidname not in (None, method.centroid_field):
        raise BadInput(
            f"{name} has no centroids called {centroidname!r}; leave `centroidname` out."
        )
    return RowsAsDistances(method) if on_table and (diss or method.needs_distances) else method


def read_as(data: Any, distances: bool | None, function: str) -> tuple[Any, bool]:
    """The data that `function` resamples, and whether as distances: by default, if a `Dist`."""
    if distances is None:
        return data, isinstance(data, Dist)
    if not flag("distances", distances) and isinstance(data, Dist):
        return as_table(data, function, "You probably meant `distances=True`."), False
    return data, bool(distances)
