"""Compare an analysis with a result that was saved from R."""

import dataclasses
import inspect
import os
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..analysis.calls import Call
from ..analysis.declaration import analysis_of
from ..analysis.tables import WHOLE, Columns, Tables, field_of, matches, tables_of
from ..errors import BadInput, withheld
from ..readers.r_files import is_r_data
from ..readers.r_parser import parse
from ..readers.r_results import plain
from ..readers.source import read_bytes, reading
from ..readers.table import parse_table
from ..runtime.checks import as_pandas, listing
from .compare import Difference, Tolerance, compare, n_values
from .pairing import Pair, by_name, by_size, is_bare, plain_name, tells
from .verify_result import StageCheck, judged

# With fewer decimals, figures would match by chance.
_USUAL_DECIMALS = range(2, 9)


class Saved(NamedTuple):
    """The tables of a saved result, less what the user has named as ignored."""

    title: str
    tables: Tables
    notes: list[str]


class Compared(NamedTuple):
    """The check of each saved table, and notes on what was not saved."""

    checks: list[StageCheck]
    notes: list[str]
    decimals: int | None  # To which all the saved figures seem to have been rounded.


def read_saved(source: Any, name: str | None, call: Call, ignored: Sequence[str]) -> Saved:
    """The result in a file that resembles that of `call`; or `source`, if it is no file."""
    value, notes = as_pandas(source), list[str]()
    if isinstance(source, str | os.PathLike) or hasattr(source, "read"):
        forms = forms_of(call)
        with reading(source):
            data = read_bytes(source)
            if is_r_data(data):
                value, notes = _from_r_file(data, name, call, forms)
            else:
                value = _with_texts_kept(data, forms)
    tables = their_tables(value, analysis_of(call).columns_of(call), ignored)
    notes += [f"Ignored, as asked: {listing(ignored, 20)}."] if ignored else []
    title = os.fspath(source) if isinstance(source, str | os.PathLike) else "the saved result"
    return Saved(title, tables, notes)


def their_tables(value: Any, columns: Columns, ignored: Sequence[str] = ()) -> Tables:
    """The tables of one of R's results, without the parts and columns that are `ignored`."""
    unwanted, tables = set(map(plain_name, ignored)), {}
    for path, table in tables_of(value, dataclasses.replace(columns, keys=())).items():
        if not table.columns.is_unique:
            raise BadInput(f"The saved {path!r} has two columns of one name; rename or drop one.")
        kept = [name for name in table if plain_name(field_of(name)) not in unwanted]
        if unwanted.isdisjoint([plain_name(path), *plain_name(path).split("$")]) and kept:
            tables[path] = table[kept]
    return tables


def forms_of(call: Call) -> Tables:
    """Every table that a user may have saved from this analysis."""
    analysis = analysis_of(call)
    declared = analysis.tables_of(call)
    if inspect.signature(call.function).return_annotation is pd.DataFrame:
        return declared
    fields = tables_of(call.result, analysis.columns_of(call))
    return {name: table for name, table in fields.items() if name != WHOLE} | declared


def compare_saved(call: Call, saved: Saved, tolerance: Tolerance) -> Compared:
    """Compare every saved table with the one of ours that it resembles."""
    forms, columns = forms_of(call), tolerance.columns
    checks, notes, compared, unplaced = [], [], [], []
    for path, table in saved.tables.items():
        table = _without(table, call.set_aside)
        found = _placed(path, table, forms, tolerance, is_alone=len(saved.tables) == 1)
        if found is None:
            if not matches(columns.unshared, *path.split("$")):
                unplaced += [path] if is_bare(table) else list(map(str, table.columns))
            continue
        pair, difference = found
        compared.append(pair)
        unplaced += pair.left_over
        checks.append(judged(pair.name, n_values(pair.ours), [difference], tolerance))
        lacking = dict.fromkeys(field_of(c) for c in forms[pair.name] if c not in pair.ours)
        notes += [f"Absent from the saved {pair.name}: {listing(lacking, 10)}."] if lacking else []
    if not any(tells(pair.ours, columns) for pair in compared):
        offered = (dict.fromkeys([*t.index.names, *map(field_of, t)]) for t in forms.values())
        raise BadInput(
            f"Nothing in `against` can be compared with {analysis_of(call).name}. Save the whole "
            "result, or a table with one of these sets of columns: "
            f"{'; '.join(', '.join(map(str, names)) for names in offered)}."
        )
    if unplaced and all(check.passes for check in checks):
        raise BadInput(
            f"`against` holds {listing(unplaced, 10)}, which cannot be placed in the result of "
            f"{analysis_of(call).name}. The rest agrees. Use R's own name for a result, and name "
            "anything else in `ignore`."
        )
    notes += [f"Not compared, having no counterpart: {listing(unplaced, 10)}."] if unplaced else []
    return Compared(checks, notes, _decimals(compared))


def _placed(
    path: str, table: pd.DataFrame, forms: Tables, tolerance: Tolerance, is_alone: bool
) -> tuple[Pair, Difference | None] | None:
    """A saved table beside ours, and how they differ; None if it has no place."""
    pair = by_name(path, table, forms)
    if matches(tolerance.columns.unshared, *path.split("$")):  # Only its own name will do.
        is_its_own = (
            pair and plain_name(pair.name).split("$")[-1] == plain_name(path).split("$")[-1]
        )
        return (pair, compare(*pair, tolerance, ordered=False)) if pair and is_its_own else None
    if pair is not None:
        return pair, compare(*pair, tolerance, ordered=False)
    # One of several parts, under a strange name, is placed only by agreeing on several numbers.
    guesses = by_size(table, forms, tolerance.columns) if is_alone or table.size > 1 else []
    found = [(guess, compare(*guess, tolerance, ordered=False)) for guess in guesses]
    agreeing = [one for one in found if one[1] is None]
    return next(iter(agreeing or (found if is_alone else [])), None)


def _from_r_file(data: bytes, name: str | None, call: Call, forms: Tables) -> tuple[Any, list[str]]:
    """The one object of an .rds file, or that of a workspace which is named or fits."""
    objects = parse(data)
    if "" in objects:
        return plain(objects[""]), []
    if name is None:
        fitting = [key for key in objects if _fits(key, objects[key], call, forms)]
        if len(fitting) != 1:
            which = "several objects fit" if fitting else "no object fits"
            among = listing(fitting or objects, 20)
            raise BadInput(f"{which}. Choose among {among} with `against_name`.")
        name = fitting[0]
    elif name not in objects:
        raise BadInput(
            f"`against_name` names no object: {name!r}. It holds {listing(objects, 20)}."
        )
    others = [key for key in objects if key != name]
    note = f"Only {name!r} is compared. The workspace also holds {listing(others, 20)}."
    return {name: plain(objects[name])}, [note] if others else []


def _fits(name: str, node: Any, call: Call, forms: Tables) -> bool:
    columns = analysis_of(call).columns_of(call)
    try:
        with withheld():
            tables = their_tables({name: plain(node)}, columns)
    except BadInput:  # An object that is not the one wanted must not get the file refused.
        return False
    pairs = [by_name(path, table, forms) for path, table in tables.items()]
    if name in tables:  # A workspace is full of vectors that are as long as something by chance.
        pairs += [pair for pair in by_size(tables[name], forms, columns) if _is_same_type(pair)]
    return any(pair is not None and tells(pair.ours, columns) for pair in pairs)


def _is_same_type(pair: Pair) -> bool:
    kinds = ((pair.ours[name].dtype.kind, pair.theirs[name].dtype.kind) for name in pair.ours)
    return len(pair.ours) > 1 and all(ours == theirs for ours, theirs in kinds)


def _with_texts_kept(data: bytes, forms: Tables) -> pd.DataFrame:
    """A saved table, in which the ids and other texts are not taken for numbers."""
    table, texts = parse_table(data), parse_table(data, as_text=True)
    ours = (form[:0].reset_index(allow_duplicates=True).dtypes for form in forms.values())
    wanted = {plain_name(k) for dtypes in ours for k, v in dtypes.items() if v.kind not in "biuf"}
    for name in table.columns:
        table[name] = texts[name].array if plain_name(name) in wanted else table[name]
    return table


def _decimals(pairs: list[Pair]) -> int | None:
    columns = (pair.theirs[name] for pair in pairs for name in pair.ours if name in pair.theirs)
    figures = np.concatenate([[], *(c.dropna() for c in columns if c.dtype.kind == "f")])
    for n in range(_USUAL_DECIMALS.stop):
        if np.allclose(figures.round(n), figures, rtol=1e-15, atol=0):
            return n if n in _USUAL_DECIMALS else None
    return None


def _without(table: pd.DataFrame, set_aside: Mapping[str, str]) -> pd.DataFrame:
    """`table` without the blank rows that our own commands write for nodes set aside."""
    if not (set_aside and "node" in table.columns):
        return table
    cells = table.drop(columns=["node", "k"], errors="ignore")
    is_blank = (cells.isna() | cells.isin(["", "NA"])).all(axis=1)
    return table[~(table["node"].isin(set_aside) & is_blank)]
