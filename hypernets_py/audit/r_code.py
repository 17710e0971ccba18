"""A `Call`, and the calls that made its data, as R code."""

import math
from collections.abc import Iterable, Sized
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ..analysis.calls import Call
from ..errors import BadInput
from ..ports.base.random import RRandom
from ..ports.hypergraphs.stop_words import stop_words_en
from ..r.data import r_input, r_table
from ..r.literals import r_call, r_literal, r_string
from ..runtime.checks import as_list
from .chain import chain, collation_of, defaults, sample_kind_of

_ONLY_IN_PYTHON = {"n_jobs", "progress", "count", "keep_runs", "datatomatrix"}
_SET_FOR_THE_SESSION = {"collation", "sample_kind"}
_R_NAMES = {"from_": "from", "iter_max": "iter.max", "do_swap": "do.swap"}
_VARIABLES = {"corpus_dtm": "dtm", "corpus_clust": "tree"}
_ICU_LOCALES = {"icu": "root", "C": "ASCII"}
_FPC_METHODS = ("kmeansCBI", "hclustCBI", "disthclustCBI", "claraCBI", "dbscanCBI")


@dataclass
class RCode:
    """R code that ends by assigning ``result``. ``str(code)`` is all of it.

    Attributes
    ----------
    session : list of str
        The lines that set R's sort order and sampler.
    steps : dict
        Each variable that the code assigns, with its expression.
    values : dict
        The variables that the code expects: ``data``, and any argument too bulky to spell out.
    """

    most_spelled: float
    session: list[str] = field(default_factory=list)
    steps: dict[str, str] = field(default_factory=dict)
    values: dict[str, Any] = field(default_factory=dict)

    def __str__(self) -> str:
        steps = [f"{variable} <- {expression}" for variable, expression in self.steps.items()]
        return "\n".join([*self.session, *steps])

    def expression(self, call: Call, data: str) -> str:
        """`call` on the R expression `data`."""
        name, arguments = call.function.__name__, _not_default(call)
        if name == "corpus_dtm" and "column" in arguments:
            data = f"{data}[[{r_string(str(arguments.pop('column')))}]]"
            if "id" in arguments:
                data = f"setNames({data}, data[[{r_string(str(arguments.pop('id')))}]])"
        elif name == "knn_hypergraph":
            data = f"as.matrix({data})"
        elif name == "create_clusters":
            arguments["corrected"] = True
        elif name == "clusterboot":
            arguments["count"] = False
        generator = arguments.pop("seed") if isinstance(arguments.get("seed"), RRandom) else None
        spelled = [data, *(self._argument(key, value) for key, value in arguments.items())]
        if name == "inertia_beside_helda":
            helda = f"helda = c(0, {r_call('compute_inertia_ahc', spelled)})"
            return r_call("cbind", [r_call("inertia_table", spelled), helda])
        if generator is None:
            return r_call(name, spelled)
        self.values["random_seed"] = generator.random_seed
        resume = 'assign(".Random.seed", as.integer(random_seed), globalenv())'
        return "\n  ".join(["{", resume, *r_call(name, spelled).split("\n")]) + "\n}"

    def _argument(self, name: str, value: Any) -> str:
        if not (name.isascii() and name.isidentifier()):
            raise BadInput(f"R has no argument called {name!r}.")
        return f"{_R_NAMES.get(name, name)} = {self._value(name, value)}"

    def _value(self, name: str, value: Any) -> str:
        if name == "clustermethod":
            return fpc_method_name(value)
        if name in ("column", "id", "actor", "group", "from_", "to", "weight"):
            return r_string(str(value))  # pandas allows a number as the name of a column.
        if isinstance(value, pd.DataFrame):
            self.values[name] = r_table(value)
            return f"as.matrix({name})" if name == "embeddings" else name
        if isinstance(value, str) or not isinstance(value, Iterable):
            return r_literal(value)
        items = as_list(value)
        if name == "stop_words" and sorted(items) == sorted(stop_words_en()):
            return "stop_words_en()"
        if len(items) <= self.most_spelled or isinstance(value, range):
            return r_literal(items)
        self.values[name] = items
        return name


def r_code(call: Call, most_spelled: float = math.inf) -> RCode:
    """Write `call` in R, from the table `data` on. Arguments at their defaults are left out.

    Tables, and lists of more than `most_spelled` values, become variables.

    Examples
    --------
    >>> import hypernets_py as hn
    >>> hg = hn.text_hypergraph(hn.demo_corpus(), "text", stop_words=["the", 'a"'])
    >>> print(r_code(Call(hn.hg_cluster, hg, {"k": 3, "seed": 1, "n_jobs": 2})))
    icuSetCollate(locale = "root")
    RNGkind("Mersenne-Twister", "Inversion", "Rejection")
    hg <- text_hypergraph(data, column = "text", stop_words = c("the", "a\\""))
    result <- hg_cluster(hg, k = 3, seed = 1)
    """
    code, calls = RCode(most_spelled, session_lines(call)), chain(call)
    code.values["data"], data = r_input(calls[0])
    for link in calls:
        variable = "result" if link is call else _VARIABLES.get(link.function.__name__, "hg")
        variable += "_" * sum(name.rstrip("_") == variable for name in code.steps)
        code.steps[variable], data = code.expression(link, data), variable
    return code


def session_lines(call: Call) -> list[str]:
    """The R code that sets the sort order and the sampler that `call` uses."""
    lines = []
    if collation := collation_of(call):
        lines.append(f"icuSetCollate(locale = {r_string(_ICU_LOCALES.get(collation, collation))})")
    if sample_kind := sample_kind_of(call):
        lines.append(f'RNGkind("Mersenne-Twister", "Inversion", {r_string(sample_kind)})')
    return lines


def fpc_method_name(method: Any) -> str:
    """The name that R has for a `clustermethod`."""
    name = getattr(method, "__name__", type(method).__name__)
    if name not in _FPC_METHODS or not method.__module__.startswith("hypernets_py."):
        raise BadInput(
            f"R has no `clustermethod` {name!r}; it has {', '.join(_FPC_METHODS)}. Save a result "
            "from your own R code and compare with that, through `against`."
        )
    return name


def _not_default(call: Call) -> dict[str, Any]:
    usual = defaults(call.function)
    return {
        name: value
        for name, value in call.arguments.items()
        if name not in _ONLY_IN_PYTHON | _SET_FOR_THE_SESSION
        and value is not None
        and (name == "seed" or not _is_same(value, usual.get(name)))
    }


def _is_same(value: Any, default: Any) -> bool:
    is_scalar = isinstance(value, str) or not isinstance(value, Sized | np.ndarray)
    return is_scalar and not isinstance(default, tuple) and bool(value == default)
