"""A `Call`, and the calls that made its data, as R code."""

import dataclasses
import inspect
from collections.abc import Iterable, Mapping, Sized
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ..analysis.calls import Call, defaults, origin
from ..analysis.declaration import Analysis, analysis_of, declaration
from ..analysis.packages import RPackage, package_of
from ..analysis.results import Packed, Result
from ..analysis.settings import SETTINGS, setting_of
from ..errors import BadInput
from ..ports.base.coerce import as_text
from ..ports.base.random import RRandom
from ..ports.hypergraphs import PACKAGE as HYPERGRAPHS
from ..ports.hypergraphs.releases import EARLIER, collation_of, packages_for, release_of
from ..ports.hypergraphs.stop_words import stop_words_en
from ..runtime.checks import as_list, numeric_matrix
from .literals import r_call, r_literal, r_string
from .rds import r_table

_NOT_FOR_R = {"n_jobs", "progress", "keep_runs", "datatomatrix", *SETTINGS}
_ICU_LOCALES = {"icu": "root", "C": "ASCII"}


@dataclass
class RCode:
    """R code that ends by assigning ``result``. ``str(code)`` is all of it.

    Attributes
    ----------
    most_spelled : float
        A list of more values than this becomes a variable, as every table does.
    session : list of str
        The lines that set R's sort order and sampler.
    steps : dict
        Each variable that the code assigns, with its expression.
    values : dict
        The variables that the code expects: ``data``, and any argument too bulky to spell out.
    packages : list of RPackage
        Those whose functions it calls.
    """

    most_spelled: float = 20
    session: list[str] = field(default_factory=list)
    steps: dict[str, str] = field(default_factory=dict)
    values: dict[str, Any] = field(default_factory=dict)
    packages: list[RPackage] = field(default_factory=list)
    # The data that have a name by now. They are kept, so that no other object gets their id.
    _named: dict[int, tuple[object, str]] = field(default_factory=dict)

    def __str__(self) -> str:
        steps = [f"{variable} <- {expression}" for variable, expression in self.steps.items()]
        return "\n".join([*self.session, *steps])

    def expression(self, call: Call, data: str | None = None, users: tuple[Call, ...] = ()) -> str:
        """`call` on the R expression `data`, or else on its own, with the steps that make them.

        `users` are the later calls that work on its result.
        """
        analysis = _with_r_twin(call.function)
        assert analysis.r is not None
        self._use(analysis.package)
        arguments = _not_default(call) | dict(analysis.r.arguments(call))
        parameters = inspect.signature(call.function).parameters
        spelled = []
        if analysis.kinds:
            own = arguments.pop(next(iter(parameters)), None)
            spelled.append(data or self._data(call, own, users))
        # A seed that R's function does not take is set before it.
        seed = arguments.get("seed")
        is_apart = seed is not None and parameters["seed"].kind is inspect.Parameter.KEYWORD_ONLY
        seeding = (
            self._seeding(arguments.pop("seed")) if is_apart or isinstance(seed, RRandom) else ""
        )
        for name, value in arguments.items():
            if not (name.isascii() and name.isidentifier()):
                raise BadInput(f"R has no argument called {name!r}.")
            if value is not None:  # pandas allows a number as the name of a column.
                value = str(value) if name in analysis.column_arguments else value
                spelled.append(f"{analysis.package.r_name(name)} = {self._value(name, value)}")
        text = r_call(analysis.package.r_name(analysis.name), spelled)
        return "\n  ".join(["{", seeding, *text.split("\n")]) + "\n}" if seeding else text

    def _use(self, package: RPackage) -> None:
        # `r_code` narrows a package's names to one release, and that still stands for it.
        stand_ins = {known.stand_in for known in self.packages} - {None}
        if package not in self.packages and package.stand_in not in stand_ins:
            self.packages.append(package)

    def _data(self, call: Call, own: object, users: tuple[Call, ...]) -> str:
        """The variable that holds a call's data. `own` is what its declaration gives R instead."""
        if id(call.data) not in self._named:
            *earlier, _ = call.chain
            if earlier and own is None:
                made = self.expression(earlier[-1], users=(call, *users))
                text = self._add(self.steps, analysis_of(call).kind_of(call).variable, made)
            else:
                text = self._variable("data", _first_table(call, users) if own is None else own)
            self._named[id(call.data)] = call.data, text
        return self._named[id(call.data)][1]

    def _seeding(self, seed: int | RRandom) -> str:
        if not isinstance(seed, RRandom):
            return f"set.seed({r_literal(seed)})"
        state = self._variable("random_seed", seed.random_seed)
        return f'assign(".Random.seed", as.integer({state}), globalenv())'

    def _value(self, name: str, value: Any) -> str:
        if callable(value):
            analysis = _with_r_twin(value, name)
            self._use(analysis.package)
            return analysis.package.r_name(analysis.name)
        if id(value) in self._named:
            return self._named[id(value)][1]
        if source := origin(value):
            return self._add(self.steps, name, self.expression(source))
        if isinstance(value, Mapping):
            is_flat = all(map(pd.api.types.is_scalar, value.values()))
            return self._variable(name, pd.Series(value) if is_flat else value)
        if isinstance(value, Result | Packed | pd.Series | pd.Categorical) or np.ndim(value) > 1:
            return self._variable(name, value)
        if isinstance(value, str) or not isinstance(value, Iterable):
            return r_literal(value)
        items = as_list(value)
        if name == "stop_words" and sorted(items) == sorted(stop_words_en()):
            return "stop_words_en()"
        is_short = len(items) <= self.most_spelled or isinstance(value, range)
        return r_literal(items) if is_short else self._variable(name, items)

    def _variable(self, name: str, value: Any) -> str:
        packed = value.for_r() if isinstance(value, Result) else value
        value, unpack = packed if isinstance(packed, Packed) else Packed(packed)
        table = r_table(value) if isinstance(value, pd.DataFrame) else value
        return unpack.format(self._add(self.values, name, table))

    def _add(self, variables: dict[str, Any], name: str, value: object) -> str:
        while name in self.steps or name in self.values:
            name += "_"
        variables[name] = value
        return name


def r_code(call: Call, most_spelled: float = 20) -> RCode:
    """Write `call` in R, from the table `data` on. Arguments at their defaults are left out.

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
    code = RCode(most_spelled, session_lines(call))
    code.steps["result"] = code.expression(call)
    # The code is spelt for one release of the hypergraph package, so it must attach no other.
    release = dataclasses.replace(HYPERGRAPHS, names=packages_for(call))
    code.packages = [release if package is HYPERGRAPHS else package for package in code.packages]
    return code


def nearest_in_r(call: Call) -> tuple[Call, list[str]]:
    """The nearest call that R can make too, and notes on what had to change."""
    analysis = _with_r_twin(call.function)
    assert analysis.r is not None
    for name, value in call.arguments.items():
        if callable(value):
            _with_r_twin(value, name)
    call, notes = analysis.kind_of(call).nearest(call)
    call, more_notes = analysis.r.nearest(call)
    return call, [*notes, *more_notes]


def session_lines(call: Call) -> list[str]:
    """The R code that sets the sort order and the sampler that `call` uses."""
    lines = []
    if collation := collation_of(call):
        locale = "root" if _sorts_without_locale(call) else _ICU_LOCALES.get(collation, collation)
        lines.append(f"icuSetCollate(locale = {r_string(locale)})")
        if uses_hypergraphs(call) and release_of(call) == EARLIER:
            lines.append(f'options(r_reference.order = "locale") # As {EARLIER} sorts.')
    if sample_kind := setting_of(call, "sample_kind"):
        lines.append(f'RNGkind("Mersenne-Twister", "Inversion", {r_string(sample_kind)})')
    return lines


def uses_hypergraphs(call: Call) -> bool:
    """Whether a call, or one that made its data, is of the hypergraph package."""
    return any(package_of(link.function.__module__) is HYPERGRAPHS for link in call.chain)


def _sorts_without_locale(call: Call) -> bool:
    """Whether "C" is the package's own order, so that what it leaves to the locale goes by ICU."""
    is_asked = call.arguments.get("collation") == "C" != defaults(call.function).get("collation")
    return uses_hypergraphs(call) and collation_of(call) == "C" and not is_asked


def _with_r_twin(function: object, argument: str = "") -> Analysis:
    analysis = declaration(function)
    if analysis is None or analysis.r is None:
        name = getattr(function, "__name__", type(function).__name__)
        raise BadInput(
            f"R has no {f'`{argument}`' if argument else 'function'} {name!r}. Save a result from "
            "your own R code and compare with that, through `against`."
        )
    return analysis


def _first_table(call: Call, users: tuple[Call, ...]) -> Any:
    """The data that a chain starts from, without the columns that none of its calls reads."""
    analysis, data = analysis_of(call), call.data
    if isinstance(data, Result):
        return data
    if not isinstance(data, pd.DataFrame):
        if analysis.kind_of(call).source != "numbers":
            return pd.Series(data) if isinstance(data, Mapping) else data
        rows = data.index if isinstance(data, pd.Series) else None
        cells = numeric_matrix("data", data, allow_missing=True)
        return pd.DataFrame(cells, rows).rename(columns=lambda place: f"V{place + 1}")
    if not (names := [call.arguments.get(name) for name in analysis.column_arguments]):
        return data
    links = (call, *users)
    reads_all = any((r := analysis_of(link).r) and r.reads_metadata for link in links)
    if any(name is not None for name in names) and not reads_all:
        values = [value for link in links for value in link.arguments.values()]
        mentioned = [v for v in values if isinstance(v, str)]
        mentioned += [key for v in values if isinstance(v, Mapping) for key in v]
        data = data.loc[:, data.columns.isin([*names, *mentioned])]
    columns = {key: as_text(cells) if key in names else cells.array for key, cells in data.items()}
    return pd.DataFrame(columns)


def _not_default(call: Call) -> dict[str, Any]:
    usual = defaults(call.function)
    return {
        name: value
        for name, value in call.arguments.items()
        if name not in _NOT_FOR_R and (name == "seed" or not _is_same(value, usual.get(name)))
    }


def _is_same(value: object, default: object) -> bool:
    is_scalar = isinstance(value, str) or not isinstance(value, Sized | np.ndarray)
    return is_scalar and not isinstance(default, tuple) and bool(value == default)
