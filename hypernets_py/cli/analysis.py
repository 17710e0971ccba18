"""The command of any declared analysis: its options, its call and its table."""

import argparse
import inspect
import re
from collections.abc import Callable
from typing import Any

import pandas as pd

from ..analysis.calls import Call, defaults
from ..analysis.declaration import Analysis, analysis_of
from ..analysis.results import Result
from ..analysis.tables import unkeyed
from ..errors import BadInput, HypernetsError, log
from ..readers.analysis_input import (
    call_on_file,
    distances_in_file,
    distances_step,
    source_of,
    steps_of,
)
from ..readers.table import read_table
from ..runtime.checks import listing
from .inputs import add_gower, add_input, add_measured
from .options import InputFile, add_output, add_scheduler
from .output import check_destination, names_a_page, output_format, show_page, show_table, show_text
from .scheduler import scheduler_of
from .signature import SHARED, add_signature, first_argument

_UNTESTED = (
    "Stable is not the same as real: a gradient is cut at the same place every time. "
    "`hypernets-py fragility` tests the clusters against chance."
)


class AnalysisCommand:
    """It has what `main` asks of a command's module, made from a declaration."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.EXAMPLES = analysis, analysis.command.examples
        summary = (inspect.getdoc(analysis.function) or "").partition("\n")[0].replace("`", "")
        functions = ", ".join(step.name for step in steps_of(analysis))
        usual = f"The options and their defaults are those of {functions}."
        self.__doc__ = "\n\n".join(filter(None, [summary, analysis.command.about, usual]))
        # For the reader and for each function: the argument that each destination stands for.
        self._loading: dict[str, str] = {}
        self._measuring: dict[str, str] = {}
        self._arguments: dict[Callable[..., Any], dict[str, str]] = {}

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        """The options of the function, of those that make its data, and of the file."""
        analysis, taken = self.analysis, set[str]()
        for step in reversed(steps_of(analysis)):
            group = parser.add_argument_group(f"the arguments of {step.name}")
            shared = [name for name in SHARED if name in taken and name in defaults(step.function)]
            leave_out = [first_argument(step.function), *shared] if step.kinds else shared
            leave_out = [*leave_out, "quiet"]  # The options for output have it.
            renamed = {name: f"{step.name}_{name}" for name in taken}
            own = add_signature(group, step.function, leave_out, renamed)
            for flag, (name, value) in step.command.flags.items():
                group.add_argument(flag, dest=name, action="store_const", const=value)
            self._arguments[step.function] = own | {name: name for name in shared}
            taken |= own.keys()
        for method in analysis.command.passes_to():
            group = parser.add_argument_group(f"more arguments, for {method.__name__}")
            own = add_signature(group, method, [first_argument(method), *taken], may_require=False)
            self._arguments[analysis.function] |= own
            taken |= own.keys()
        if source := source_of(analysis):
            self._loading = add_input(parser, source, taken)
        if source == "numbers" and distances_step(analysis) is not None:
            self._loading |= add_gower(parser, "metric" in taken)
        elif source == "table" and (measured := _takes_distances(analysis)):
            self._measuring = add_measured(parser, measured[0])
        output = add_output(parser)
        if "what" not in taken:
            tables = ", ".join(analysis.command.what) or "by its name"
            output.add_argument("--what", dest="table", help=f"the table to show: {tables}")
        if "progress" in taken:
            add_scheduler(output)

    def prepare(self, options: argparse.Namespace) -> Call:
        """The call that the options stand for."""
        given = vars(options)
        loading = {name: given[dest] for dest, name in self._loading.items() if dest in given}
        measuring = {name: given[dest] for dest, name in self._measuring.items() if dest in given}
        for name in _takes_distances(self.analysis) if self._measuring else ():
            if isinstance(given.get(name), InputFile):
                given = given | {name: distances_in_file(given[name], **measuring)}
        arguments = {
            function: {
                name: _read(name, given[dest]) for dest, name in own.items() if dest in given
            }
            for function, own in self._arguments.items()
        }
        call = call_on_file(self.analysis, given.get("file"), loading, arguments)
        return self.analysis.command.prepare(call)

    def run(self, options: argparse.Namespace) -> int:
        """Make the call, and show its result."""
        if not (is_page := names_a_page(options)):
            check_destination(options)
        analysis, call = self.analysis, self.prepare(options)
        if is_page:
            with scheduler_of(options):
                show_page(call, options)
            return 0
        with scheduler_of(options):
            tables = analysis.tables_of(call)
        has_printed_form = analysis.tables is None and isinstance(call.result, Result)
        is_for_reading = "table" not in options and output_format(options) == "aligned"
        if is_for_reading and (analysis.command.prints or has_printed_form):
            show_text(f"{call.result!r}\n", options)
            return 0
        if (name := getattr(options, "table", next(iter(tables), ""))) not in tables:
            raise BadInput(
                f"This result has no table {name!r}; `what` may be {listing(tables, 30)}."
            )
        show_table(_with_set_aside(unkeyed(tables[name]), call), options)
        if analysis.command.tests_chance and "quiet" not in options:
            log.info(
                "%s", _what_is_real(call) if output_format(options) == "aligned" else _UNTESTED
            )
        return 0


def _what_is_real(call: Call) -> str:
    from ..findings.real_clusters import real_clusters

    outcome = analysis_of(call).outcome
    assert outcome is not None
    try:
        return real_clusters(call, outcome(call)).sentence()
    except HypernetsError:  # Such as a comparison of two seeds, or runs that were not scored.
        return _UNTESTED


def _takes_distances(analysis: Analysis) -> list[str]:
    """The arguments after the first that take distances. A command takes a table's."""
    _, *others = inspect.signature(analysis.function).parameters.values()
    return [other.name for other in others if re.search(r"\bDist\b", str(other.annotation))]


def _read(name: str, value: object) -> object:
    """The table, or the one column, in a file that stands for an argument."""
    if not isinstance(value, InputFile) or name in ("stop_words", "stopwords"):
        return value
    table = read_table(value)
    return table.iloc[:, 0] if table.shape[1] == 1 else table


def _with_set_aside(table: pd.DataFrame, call: Call) -> pd.DataFrame:
    if not call.set_aside:
        return table
    from ..readers.connected import with_set_aside

    return with_set_aside(table, call.set_aside)
