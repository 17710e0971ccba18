"""Compare an analysis with a result that was saved from R."""

import os
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..errors import BadInput
from ..ports.base.coerce import as_text
from ..ports.base.hclust import Hclust
from ..ports.fpc.result import Clusterboot
from ..readers.r_files import is_r_data, load_object
from ..readers.source import read_bytes, reading
from ..readers.table import parse_table
from ..runtime.checks import listing
from .analyses.base import Analysis, Tables
from .analyses.clusterboot import clusterboot_tables
from .analyses.trees import tree_table
from .compare import Tolerance, compare, n_values
from .verification import StageCheck, judged

# What R calls the columns of a vector or matrix that it writes to a file.
_UNNAMED = re.compile(r"x|[VX]?\d+")
_OTHER_NAMES = {"partition": "cluster", "inertia": "helda"}
# With fewer decimals, figures would match by chance.
_USUAL_DECIMALS = range(2, 9)


class Compared(NamedTuple):
    """The check of each saved table, and notes on what was left out."""

    checks: list[StageCheck]
    notes: list[str]
    decimals: int | None  # To which all the saved figures seem to have been rounded.


class _Pair(NamedTuple):
    name: str
    ours: pd.DataFrame
    theirs: pd.DataFrame


def read_saved(source: Any, name: str | None, forms: Tables) -> Any:
    """The object in a file that resembles one of `forms`; or `source`, if it is no file."""

    def fits(saved: Any) -> bool:
        parts = _parts(saved, forms)
        return any(_tells(forms, pair) for part in parts for pair in _pairs(forms, *part))

    if not isinstance(source, str | os.PathLike) and not hasattr(source, "read"):
        return source
    with reading(source):
        if not is_r_data(data := read_bytes(source)):
            table, texts = parse_table(data), parse_table(data, as_text=True)
            ids = table.columns.intersection(["node", "doc", "term", "label", "level"])
            return table.assign(**{column: texts[column] for column in ids})
        try:
            return load_object(data, name, None, fits)
        except BadInput as error:
            raise BadInput(str(error).replace("`name`", "`against_name`")) from None


def compare_saved(analysis: Analysis, saved: Any, tolerance: Tolerance) -> Compared:
    """Compare every table in `saved` with the one of ours that it resembles."""
    forms, checks, notes, compared = analysis.saved_forms, [], [], []
    for title, part in _parts(saved, forms):
        pairs = _pairs(forms, title, _without(part, analysis.call.set_aside))
        if not pairs:
            notes.append(f"The saved {title!r} has no counterpart here, and was not compared.")
            continue
        found = [(pair, compare(*pair, tolerance, ordered=False)) for pair in pairs]
        pair, difference = min(found, key=lambda one: one[1] is not None)
        compared.append(pair)
        checks.append(judged(pair.name, n_values(pair.ours), [difference], tolerance))
        if lacking := forms[pair.name].columns.difference(pair.ours.columns, sort=False).tolist():
            notes.append(f"Absent from the saved {pair.name}: {listing(lacking, 10)}.")
        if unused := pair.theirs.columns.difference([*pair.ours.index.names, *pair.ours]).tolist():
            notes.append(f"Not compared, in the saved {pair.name}: {listing(unused, 10)}.")
    if not any(_tells(forms, pair) for pair in compared):
        tables = "; ".join(", ".join([*t.index.names, *t.columns]) for t in forms.values())
        raise BadInput(
            f"Nothing in `against` can be compared with {analysis.name}. Save "
            f"the whole result, or a table with one of these sets of columns: {tables}."
        )
    return Compared(checks, notes, _decimals(compared))


def _decimals(pairs: list[_Pair]) -> int | None:
    columns = (pair.theirs[name] for pair in pairs for name in pair.ours)
    figures = np.concatenate([[], *(c.dropna() for c in columns if c.dtype.kind == "f")])
    for n in range(_USUAL_DECIMALS.stop):
        if np.allclose(figures.round(n), figures, rtol=1e-15, atol=0):
            return n if n in _USUAL_DECIMALS else None
    return None


def _parts(saved: Any, forms: Tables, title: str = "result") -> Iterator[tuple[str, pd.DataFrame]]:
    """The tables in a saved object."""
    if isinstance(saved, Clusterboot) and "settings" in forms:
        yield from ((name, t.reset_index()) for name, t in clusterboot_tables(saved).items())
    elif isinstance(saved, Hclust):
        yield "tree", tree_table(saved).reset_index()
    elif isinstance(saved, Mapping):
        for name, part in saved.items():
            yield from _parts(part, forms, str(name))
    elif isinstance(saved, pd.DataFrame) and saved.columns.is_unique:
        keys = {key for ours in forms.values() for key in ours.index.names} - set(saved.columns)
        yield title, saved.reset_index([name for name in saved.index.names if name in keys])
    elif isinstance(saved, pd.Series):
        is_named = any(saved.name in ours for ours in forms.values())
        yield from _parts(saved.to_frame() if is_named else saved.to_frame("x"), forms, title)
    elif isinstance(saved, np.ndarray) and saved.ndim in (1, 2):
        yield title, pd.DataFrame(saved)
    elif isinstance(saved, list | tuple) and all(map(pd.api.types.is_scalar, saved)):
        yield title, pd.DataFrame({"x": saved})
    elif isinstance(saved, list | tuple):
        for place, part in enumerate(saved, 1):
            yield from _parts(part, forms, f"{title}[[{place}]]")
    elif saved is not None:
        yield title, pd.DataFrame()  # It fits no form, and so is named in the notes.


def _without(table: pd.DataFrame, set_aside: Mapping[str, str]) -> pd.DataFrame:
    """`table` without the blank rows that our own commands write for nodes set aside."""
    if not (set_aside and {"node", "cluster"} <= set(table.columns)):
        return table
    is_blank = table["cluster"].isna() | table["cluster"].isin(["", "NA"])
    return table[~(table["node"].isin(set_aside) & is_blank)]


def _pairs(forms: Tables, title: str, table: pd.DataFrame) -> list[_Pair]:
    """The ways to read `table` as one of `forms`. Only bare numbers have more than one."""
    if all(_UNNAMED.fullmatch(str(column)) for column in table.columns):
        return _bare_pairs(forms, title, table)
    pairs = [_paired(name, ours, table) for name, ours in forms.items()]
    fitting = [pair for pair in pairs if _tells(forms, pair) or pair.name == title == "settings"]
    return sorted(fitting, key=lambda pair: -_likeness(pair.ours, table))[:1]


def _bare_pairs(forms: Tables, title: str, table: pd.DataFrame) -> list[_Pair]:
    """A vector or matrix beside the column that `title` names, or else each that is as long."""
    results = {name: ours for name, ours in forms.items() if name != "settings"}
    own = _OTHER_NAMES.get(title, title)
    places = [(name, own) for name, ours in results.items() if own in ours and table.size]
    fitting = [place for place in places if len(forms[place[0]]) == table.size]
    places = (fitting or places) or [
        (name, column)
        for name, ours in results.items()
        for column in _telling(ours)
        if len(ours) == table.size
    ]
    if not places:
        return []
    cells = table.iloc[:, 0] if table.shape[1] == 1 else pd.Series(table.to_numpy().ravel())
    return [_paired(name, forms[name][[column]], cells.to_frame(column)) for name, column in places]


def _tells(forms: Tables, pair: _Pair) -> bool:
    return pair.name != "settings" and bool(set(pair.ours) & set(_telling(forms[pair.name])))


def _telling(ours: pd.DataFrame) -> list[str]:
    """The columns that hold findings. To agree on a count of runs alone proves nothing."""
    return [name for name in ours if name == "cluster" or ours[name].dtype.kind == "f"]


def _likeness(ours: pd.DataFrame, table: pd.DataFrame) -> float:
    has_keys = [key in table.columns for key in ours.index.names]
    return ours.shape[1] + sum(has_keys) + (len(ours) == len(table)) - 2 * has_keys.count(False)


def _paired(name: str, ours: pd.DataFrame, table: pd.DataFrame) -> _Pair:
    """Both tables with our column names, cut to the columns that they share."""
    names = {_r_name(column): column for column in [*ours.index.names, *ours]} | _OTHER_NAMES
    free = {old: new for old, new in names.items() if new not in table.columns}
    theirs = table.rename(columns=free)
    ours = ours[[column for column in ours if column in theirs.columns]]
    absent = [key for key in ours.index.names if key not in theirs.columns]
    if absent and absent[-1] in ("node", "doc"):
        theirs = _with_ids(theirs, ours, absent[-1])
        absent = [key for key in absent if key not in theirs.columns]
    # Without keys, rows are taken in order. Those beyond ours then get no key, and match nothing.
    keys = ours.index.to_frame(index=False)[absent].reindex(range(len(theirs)))
    return _Pair(name, ours, pd.concat([keys, theirs.reset_index(drop=True)], axis=1))


def _with_ids(table: pd.DataFrame, ours: pd.DataFrame, key: str) -> pd.DataFrame:
    """`table` with the column `key`, from a column that holds our ids or else its row names."""
    ids, spare = ours.index.get_level_values(key), table.columns.difference(ours.columns, False)
    for name in spare:
        if ids.isin(as_text(table[name])).mean() > 0.5:
            return table.rename(columns={name: key})
    names = as_text(table.index)
    is_numbered = names in (as_text(range(start, start + len(table))) for start in (0, 1))
    # The row numbers of a filtered table are not ids, but any other names are.
    are_ids = ids.isin(names).any() or not all(str(name).isdigit() for name in names)
    return table.assign(**{key: names}) if are_ids and not is_numbered else table


def _r_name(name: str) -> str:
    """A column's name after R's ``data.frame`` or ``read.csv`` has made it syntactic."""
    return re.sub(r"[^\w.]", ".", name if name[0].isalpha() else f"X{name}")
