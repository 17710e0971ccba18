"""From a file and some arguments to the call of an analysis on it, as the commands make it."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from ..analysis.calls import Call, defaults
from ..analysis.declaration import Analysis, Source, declaration
from ..errors import BadInput
from ..runtime.checks import as_list, choice
from .table import read_table

READING = tuple(name for name in defaults(read_table) if name != "as_text")
_R_SUFFIXES = (".rds", ".rdata", ".rda")
_ANYWHERE = ("n_jobs", "progress")


def steps_of(analysis: Analysis) -> list[Analysis]:
    """The analyses that lead from a file to this one, which is the last."""
    maker = declaration(analysis.kinds[0].source) if analysis.kinds else None
    return [analysis] if maker is None else [*steps_of(maker), analysis]


def source_of(analysis: Analysis) -> Source | None:
    """What the file of an analysis is read as; None if it has none."""
    first = steps_of(analysis)[0]
    source = first.kinds[0].source if first.kinds else None
    return None if callable(source) else source


def hypergraph_builders() -> tuple[Callable[..., Any], ...]:
    """The functions whose arguments say how a table becomes a hypergraph."""
    from ..ports.hypergraphs.groups import group_hypergraph
    from ..ports.hypergraphs.text import text_hypergraph

    return text_hypergraph, group_hypergraph


def call_on_file(
    analysis: Analysis,
    file: str | None,
    loading: Mapping[str, Any],
    arguments: Mapping[Callable[..., Any], dict[str, Any]],
) -> Call:
    """The call of an analysis on a file.

    `loading` is for the reader and any constructor of hypergraphs, and `arguments` has those of
    each function in `steps_of`.
    """
    steps, loading = steps_of(analysis), dict(loading)
    given = [_with_stop_words(arguments[step.function]) for step in steps]
    if file is None:
        return Call(analysis.function, None, given[0])
    if source_of(analysis) == "numbers":
        steps, given = _with_gower(steps, given, loading.pop("metric", None))
    for place in range(len(steps) - 1, 0, -1):  # R may have saved a later step's data.
        if (
            not any(given[:place])
            and (data := _saved_by_r(file, steps[place], loading)) is not None
        ):
            steps, given = steps[place:], given[place:]
            call = Call(steps[0].function, data, given[0])
            break
    else:
        call = _first_call(steps[0], file, dict(loading), given[0])
    for step, own in zip(steps[1:], given[1:], strict=True):
        call = Call(step.function, call.result, own, call)
    return call


def distances_in_file(file: str, metric: Any = "euclidean", **loading: Any) -> object:
    """The distances between the rows of a file, for an argument other than the first."""
    from ..ports.cluster.daisy import daisy
    from .numeric import read_numbers

    data = read_numbers(file, categories="keep" if metric == "gower" else "ask", **loading)
    return daisy(data, metric) if isinstance(data, pd.DataFrame) else data


def distances_step(analysis: Analysis) -> int | None:
    """The place of the first of `steps_of` that takes distances, if any does."""
    from ..ports.base.dist import Dist

    types = [[kind.type for kind in step.kinds] for step in steps_of(analysis)]
    return next((place for place, own in enumerate(types) if Dist in own), None)


def _with_gower(
    steps: list[Analysis], given: list[dict[str, Any]], metric: str | None
) -> tuple[list[Analysis], list[dict[str, Any]]]:
    """The steps and their arguments, from Gower's distances on if those are asked for."""
    if metric is not None:
        choice("metric", metric, ["gower"])
    elif not any(own.get("metric") == "gower" for own in given):
        return steps, given
    from ..ports.cluster.daisy import daisy

    if (first := declaration(daisy)) is steps[0] or first is None:
        return steps, given
    if (place := distances_step(steps[-1])) is None:
        raise BadInput(f"{steps[-1].name} needs measurements; for Gower's distances, use pam.")
    if others := [name for own in given[:place] for name in own if name not in _ANYWHERE]:
        raise BadInput(f'`metric="gower"` replaces {steps[0].name}; leave out its `{others[0]}`.')
    later = [{name: own[name] for name in own if name != "metric"} for own in given[place:]]
    return [first, *steps[place:]], [{"metric": "gower"}, *later]


def _saved_by_r(file: str, step: Analysis, loading: Mapping[str, Any]) -> object:
    from .r_files import read_r

    if Path(file).suffix.lower() not in _R_SUFFIXES or loading.get("transpose"):
        return None
    try:
        found = read_r(file, loading.get("name"))
    except BadInput:  # The reader of tables says what is wrong.
        return None
    return found if isinstance(found, step.kinds[0].type) else None


def _first_call(first: Analysis, file: str, loading: dict[str, Any], given: dict[str, Any]) -> Call:
    source = source_of(first)
    if source == "numbers":
        from ..ports.cluster.daisy import MIXED
        from .numeric import read_numbers

        transposes, is_mixed = loading.pop("transpose", False), first.kinds[0] is MIXED
        data = read_numbers(file, categories="keep" if is_mixed else "ask", **loading)
        if transposes:
            if not isinstance(data, pd.DataFrame):
                raise BadInput(f"{file} holds distances; leave out `transpose`.")
            data = data.T
        if not isinstance(data, pd.DataFrame) and not any(
            isinstance(data, kind.type) for kind in first.kinds[1:]
        ):
            raise BadInput(
                f"{file} holds distances; {first.name} needs the table that they are of."
            )
        return Call(first.function, data, given)
    reading = {name: loading.pop(name) for name in READING if name in loading}
    table = read_table(file, as_text=source != "table", **reading)
    if source == "hypergraph":
        return _on_hypergraph(first, table, loading, given)
    if source == "texts":
        from .roles import text_roles

        table, roles = text_roles(table, given.pop("column", None), given.pop("id", None))
        for name in table.columns.difference(list(roles.values())):
            table[name] = _as_variable(table[name])
        given |= {role: name for role, name in roles.items() if role in first.column_arguments}
    return Call(first.function, table, given)


def _on_hypergraph(
    analysis: Analysis, table: pd.DataFrame, building: dict[str, Any], given: dict[str, Any]
) -> Call:
    """The call on the hypergraph of a table, without its strays unless they may stay."""
    from . import connected

    keeps_strays = analysis.command.keeps_strays
    build = connected.whole_hypergraph if keeps_strays else connected.connected_hypergraph
    hg, set_aside = build(table, **connected.constructor_arguments(building))
    if "k" in given and not keeps_strays:
        connected.require_distinct(hg, max(as_list(given["k"])))
    takes_weights = "edge_weights" in defaults(analysis.function)
    if takes_weights and (weights := connected.implied_edge_weights(hg)) is not None:
        given = {"edge_weights": weights} | given
    for name, value in given.items():  # Such as the table that `cluster` wrote for this file.
        if isinstance(value, pd.DataFrame) and "node" in value:
            given[name] = value[~value["node"].isin(set_aside)]
    return Call(analysis.function, hg, given, set_aside=set_aside)


def _with_stop_words(arguments: Mapping[str, Any]) -> dict[str, Any]:
    from .words import read_stop_words

    read = dict(arguments)
    if isinstance(spelled := read.get("stop_words"), str):
        read["stop_words"] = read_stop_words(spelled)
    if isinstance(spelled := read.get("stopwords"), str):
        first, _, others = spelled.partition(",")
        if first.strip().lower() in ("en", "english") and not os.path.exists(spelled):
            from ..ports.temis.snowball import english_stop_words  # temis has its own list.

            read["stopwords"] = sorted(english_stop_words()) + read_stop_words(f",{others}")
        else:
            read["stopwords"] = read_stop_words(spelled)
    return read


def _as_variable(column: pd.Series) -> pd.Series:
    """Read a column of text as R would: NA is missing, and 9 comes before 10."""
    from ..ports.temis.variables import is_number

    if not pd.api.types.is_string_dtype(column.dropna()):
        return column
    column = column.mask(column.isin(["NA", ""]))
    levels = column.dropna().unique().tolist()
    if all(map(is_number, levels)):
        return column.astype(pd.CategoricalDtype(sorted(levels, key=float)))
    return column
