"""The declaration of an analysis: all that its command, its audit and its page need to know."""

import importlib
import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from ..errors import BadInput
from ..runtime.checks import Ints
from .calls import Call
from .outcome import Outcome
from .packages import RPackage, package_of, ported_names
from .tables import Columns, Stage, Tables, tables_of

Function = Callable[..., Any]
# What a command reads its FILE as.
Source = Literal["numbers", "table", "texts", "hypergraph"]


def _nothing(call: Call) -> tuple[()]:
    return ()


def as_it_is(call: Call) -> tuple[Call, list[str]]:
    """The `nearest` of a call that R can make."""
    return call, []


class Alternative(NamedTuple):
    """What another analyst might have done, with as good a reason."""

    kind: str  # Such as "linkage".
    name: str
    make: Callable[[], Call]  # It may fail, as when fewer words leave a corpus in parts.


class Picture(NamedTuple):
    """A plot for the page of an analysis."""

    caption: str
    plot: str  # The public function that draws it.
    values: tuple[Any, ...]


@dataclass(frozen=True)
class DataKind:
    """What an analysis takes first: points, distances, a hypergraph, counts, and so on.

    Attributes
    ----------
    variable : str
        Its name in R code.
    source : str or callable
        What a command reads its FILE as, or the declared function that makes it from that.
    type : type
        Its class, by which an analysis that takes several kinds tells which it has.
    nearest : callable
        A call on equal data that R can build, and notes on what had to change.
    shuffled, noisy : callable, optional
        The call with its rows in a given order; and with other rounding errors, from a seed.
    cautions : callable
        What in the data lets rounding decide a result.
    alternatives : callable
        Other ways to prepare the data.
    """

    variable: str
    source: Source | Function
    type: Any = object
    nearest: Callable[[Call], tuple[Call, list[str]]] = as_it_is
    shuffled: Callable[[Call, Ints], Call] | None = None
    noisy: Callable[[Call, int], Call | None] | None = None
    cautions: Callable[[Call], Iterable[str]] = _nothing
    alternatives: Callable[[Call], Iterable[Alternative]] = _nothing


@dataclass(frozen=True)
class RCall:
    """How a call is made in R, where that is not with the same names and values.

    Attributes
    ----------
    arguments : callable
        For a call, the arguments that R is given otherwise, by our names. None drops one.
    nearest : callable
        The nearest call that both sides can make, and notes on what had to change.
    reads_metadata : bool
        Whether R needs the columns of the user's table that no argument names.
    """

    arguments: Callable[[Call], Mapping[str, Any]] = lambda call: {}
    nearest: Callable[[Call], tuple[Call, list[str]]] = as_it_is
    reads_metadata: bool = False


@dataclass(frozen=True)
class Command:
    """What the command has beyond the function's signature and docstring.

    Attributes
    ----------
    about : str
        A paragraph for its help.
    examples : tuple of str
        The arguments of some typical runs.
    what : tuple of str
        The `tables` that ``--what`` offers, if the function has no `what` of its own.
    flags : mapping
        Further flags, each with the argument and the value that it stands for.
    passes_to : callable
        The functions whose arguments it takes through ``**options``.
    prepare : callable
        From the call that the options spell to the one that is made.
    prints : bool
        Whether a terminal gets the result's own printed form, in place of a table.
    keeps_strays : bool
        Whether it takes a hypergraph that falls into parts, so that no node is set aside.
    tests_chance : bool
        Whether its table could be read as a finding, so that it says what is beyond chance.
    """

    about: str = ""
    examples: tuple[str, ...] = ()
    what: tuple[str, ...] = ()
    flags: Mapping[str, tuple[str, Any]] = field(default_factory=dict)
    passes_to: Callable[[], Sequence[Function]] = tuple
    prepare: Callable[[Call], Call] = lambda call: call
    prints: bool = False
    keeps_strays: bool = False
    tests_chance: bool = False


@dataclass(frozen=True)
class Analysis:
    """What there is to know about one public function. Pass it to `declare`, below the function.

    Only `function` and `takes` are needed. Each callable is given a `Call` of the function.

    Attributes
    ----------
    function : callable
        Its signature gives the defaults and the command's options, and its docstring the help.
    takes : DataKind, or a tuple of them
        A command reads the first. Empty if the function takes no data first.
    r : RCall or None
        None if R has no twin.
    columns : Columns or callable
        How the columns and fields of its result are compared.
    tables : callable
        The tables that people read and save, the main one first. By default, the result's own.
    outcome : callable, optional
        Its partitions, figures and verdicts, if it gives clusters or chooses k.
    cut : callable, optional
        In place of `outcome`, for a tree: the call that cuts it into clusters.
    stages : callable, optional
        The steps at which it is compared with live R, ending with `result_stage`.
    differences, cautions : callable
        The documented differences from R that bear on a call, and what in it hangs on rounding.
    choices : mapping
        For each argument that is an analyst's choice: what kind of choice, and the usual values.
    pictures : callable
        The plots of its page.
    on_page : tuple of str
        The `tables` of its page, if not all of them.
    column_arguments : tuple of str
        The arguments that name a column of texts or of names.
    row_arguments : tuple of str
        The arguments that go by the order of the rows, which then cannot be shuffled.
    seed_argument, seed_step : callable
        The argument that seeds a call, and how far apart two seeds must be to give separate runs.
    command : Command
    """

    function: Function
    takes: DataKind | tuple[DataKind, ...]
    r: RCall | None = RCall()
    columns: Columns | Callable[[Call], Columns] = field(default_factory=Columns)
    tables: Callable[[Call], Tables] | None = None
    outcome: Callable[[Call], Outcome] | None = None
    cut: Callable[[Call], Call] | None = None
    stages: Callable[[Call], Iterable[Stage]] | None = None
    differences: Callable[[Call], Iterable[str]] = _nothing
    cautions: Callable[[Call], Iterable[str]] = _nothing
    choices: Mapping[str, tuple[str, Sequence[object]]] = field(default_factory=dict)
    pictures: Callable[[Call], Iterable[Picture]] = _nothing
    on_page: tuple[str, ...] = ()
    column_arguments: tuple[str, ...] = ()
    row_arguments: tuple[str, ...] = ()
    seed_argument: Callable[[Call], str] = lambda call: "seed"
    seed_step: Callable[[Call], int] = lambda call: 1
    command: Command = Command()

    @property
    def name(self) -> str:
        """The function's."""
        return self.function.__name__

    @property
    def package(self) -> RPackage:
        """The R package that it is a port of."""
        return package_of(self.function.__module__)

    @property
    def kinds(self) -> tuple[DataKind, ...]:
        """`takes`, as a tuple."""
        return self.takes if isinstance(self.takes, tuple) else (self.takes,)

    def kind_of(self, call: Call) -> DataKind:
        """The last of `kinds` that the call's data are of; the first stands for anything."""
        first, *others = self.kinds or [DataKind("data", "table")]
        return next((kind for kind in others[::-1] if isinstance(call.data, kind.type)), first)

    def columns_of(self, call: Call) -> Columns:
        """The `columns` that hold for a call."""
        return self.columns(call) if callable(self.columns) else self.columns

    def tables_of(self, call: Call) -> Tables:
        """The `tables` of a call."""
        if self.tables is None:
            return tables_of(call.result, self.columns_of(call))
        return self.tables(call)

    def cautions_of(self, call: Call) -> list[str]:
        """The `cautions` about a call, and about its data."""
        return [*self.kind_of(call).cautions(call), *self.cautions(call)]

    def call(self, values: Sequence[Any], arguments: Mapping[str, Any]) -> Call:
        """``function(*values, **arguments)``, written down."""
        signature = inspect.signature(self.function)
        try:
            bound = dict(signature.bind(*values, **arguments).arguments)
        except TypeError as error:
            raise BadInput(f"These arguments do not suit {self.name}: {error}.") from None
        for name, parameter in signature.parameters.items():
            if parameter.kind is parameter.VAR_KEYWORD:
                bound |= bound.pop(name, {})
        data = bound.pop(next(iter(bound))) if self.kinds else None
        if self.kinds and data is None:
            raise BadInput(f"{self.name} needs data as its first argument, not None.")
        return Call(self.function, data, bound)


def declare(analysis: Analysis) -> None:
    """Attach a declaration to its function."""
    vars(analysis.function)["analysis"] = analysis


def declaration(function: object) -> Analysis | None:
    """The declaration of a function, if it has one."""
    found = getattr(function, "analysis", None)
    return found if isinstance(found, Analysis) else None


def analysis_of(call: Call) -> Analysis:
    """The declaration of a call's function."""
    analysis: Analysis = vars(call.function)["analysis"]
    return analysis


def exported(name: str) -> Analysis | None:
    """The declaration of the public function of this name, if there is one."""
    module = ported_names().get(name)
    return None if module is None else declaration(getattr(importlib.import_module(module), name))


def analyses() -> dict[str, Analysis]:
    """Every declaration, by the name of its function. This loads all of the ports."""
    return {name: found for name in sorted(ported_names()) if (found := exported(name))}


def result_stage(call: Call, name: str = "result", cause: str = "") -> Stage:
    """The stage at which the whole of a call's result is compared with R's."""
    tables = tables_of(call.result, analysis_of(call).columns_of(call))
    usual = "R computes this differently, or its package is another version than the one ported."
    return Stage(name, tables, None, cause or usual)
