"""Tell whether a file or table holds texts, memberships, measurements or distances, and read it."""

import functools
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

import pandas as pd

from ..analysis.calls import defaults
from ..errors import BadInput, log, withheld
from ..findings.inputs import Data
from ..ports.base.coerce import as_text
from ..ports.base.dist import Dist
from ..ports.hypergraphs.group_columns import column_roles
from ..ports.hypergraphs.groups import group_hypergraph
from ..ports.hypergraphs.structure import Hypergraph
from ..ports.hypergraphs.text import text_hypergraph
from ..runtime.checks import as_list, as_pandas, choice, listing
from .cells import with_numbers
from .connected import building_call, implied_edge_weights, members_left_out, with_files_read
from .mixed import as_distances, has_measurements, mixed_columns
from .names import find_column
from .r_files import is_r_data, load_object
from .roles import MEMBERSHIP_COLUMNS, text_candidates, text_roles
from .source import read_bytes, reading
from .table import as_frame, parse_table, read_table

Metadata = bool | str | Iterable[str] | None
_Typed: TypeAlias = Callable[[], pd.DataFrame] | None  # Reads a file again, with numbers.

_READING = defaults(read_table).keys() - {"as_text"}
_FOR_MEMBERSHIPS = {*MEMBERSHIP_COLUMNS, "node", "hyperedge"}
_FOR_TABLES = {"columns", "scale"}
_FOR_ANY = {"neighbors", "type"}
_FOR_TEXTS = {*defaults(text_hypergraph), "language"} - {"id", "k"}
_KNOWN = {*_READING, *_FOR_TEXTS, *_FOR_TABLES, *_FOR_ANY, *defaults(group_hypergraph), "id"}
_SURELY_TEXT = 5  # Words in a cell.


class Nouns(NamedTuple):
    """What to call a row, and the things that mark a cluster."""

    row: str
    feature: str


@dataclass(frozen=True, eq=False)
class Loaded:
    """The data and arguments for `find_clusters`, and what else the input had."""

    data: Data
    arguments: dict[str, Any]
    nouns: Nouns
    metadata: pd.DataFrame | None = None  # A row for each row of the data.
    set_aside: dict[str, str] = field(default_factory=dict)  # Rows that are not in the data.
    left_out: dict[str, str] = field(default_factory=dict)  # Columns that are not.


def load(x: Any, arguments: Mapping[str, Any], metadata: Metadata = None) -> Loaded:
    """Read `x` as far as it needs. `metadata` names columns to set the clusters against."""
    if unknown := sorted(arguments.keys() - _KNOWN):
        raise BadInput(f"`report` has no argument {listing(unknown)}; see help(report).")
    given = {name: value for name, value in arguments.items() if value is not None}
    settings = {name: given.pop(name) for name in _READING & given.keys()}
    x, typed = as_pandas(x), None
    if isinstance(x, str | os.PathLike):
        x, typed = _read(x, settings, given)
    elif settings:
        raise BadInput(f"`{min(settings)}` is for a file, and `x` is not one.")

    if isinstance(x, Hypergraph):
        documents = None if x.text is None else x.text.documents.set_index("doc")
        return Loaded(x, given, _nouns(x), _by_name(_columns(documents, metadata), x.nodes))
    if not isinstance(x, pd.DataFrame):
        is_texts = not isinstance(x, Dist) and any(isinstance(each, str) for each in as_list(x))
        nouns = Nouns("document", "term") if is_texts else Nouns("row", "column")
        return Loaded(x, with_files_read(given), nouns, _columns(None, metadata))
    if _FOR_MEMBERSHIPS & given.keys():
        return _memberships(x, given, metadata)
    if not given.keys() - _FOR_ANY and (roles := _usual_roles(x, typed)):
        log.info("Reading the columns %s as memberships.", listing(roles.values()))
        return _memberships(x, given | roles, metadata)
    if not _holds_texts(x, given, typed):
        return _measurements(x if typed is None else typed(), given, metadata)
    if given.get("nodes") == "word" or given.get("construction") in ("window", "sentence"):
        return _words(x, given, metadata)
    return _texts(x, given, metadata)


def _read(path: Any, settings: dict[str, Any], given: dict[str, Any]) -> tuple[Any, _Typed]:
    """A file's table as text, and a function that gives it with numbers; or R's distances."""
    if os.path.isdir(os.path.expanduser(path)):
        return read_table(path, as_text=True, **settings), None
    name = settings.pop("name", None)
    with reading(path):
        data = read_bytes(path)  # Only once, for it may be a pipe.
        if is_r_data(data):
            kinds = ("data.frame", "matrix", "character", "dist")
            found = load_object(data, name, kinds, encoding=settings.get("encoding"))
            return found if isinstance(found, Dist) else as_frame(found), None
        table = parse_table(data, as_text=True, **settings)

    def typed() -> pd.DataFrame:
        with reading(path), withheld():  # The first reading has said what there is to say.
            return parse_table(data, id=given.get("id"), **settings)

    return table, functools.cache(typed)


def _usual_roles(table: pd.DataFrame, typed: _Typed) -> dict[str, Any]:
    """Columns such as ``person`` and ``meeting``, if members recur and there is little else."""
    try:
        roles = column_roles(table, dict.fromkeys(MEMBERSHIP_COLUMNS))
    except BadInput:
        return {}
    members = table[roles.get("actor", roles.get("from_"))]
    if members.is_unique or max(text_candidates(table).values(), default=0) >= _SURELY_TEXT:
        return {}
    rest = (table if typed is None else typed()).drop(columns=list(roles.values()))
    return {} if has_measurements(rest, 2) else roles


def _holds_texts(table: pd.DataFrame, given: dict[str, Any], typed: _Typed) -> bool:
    if _FOR_TABLES & given.keys() or given.get("embeddings") is True:
        return False
    words = text_candidates(table)
    if _FOR_TEXTS & given.keys() or max(words.values(), default=0) >= _SURELY_TEXT:
        return True
    # Short phrases may be the texts, or else names or categories beside measurements.
    table = table if typed is None else typed()
    n_others = table.shape[1] - ("id" in given)
    return (
        not has_measurements(table, 2)
        if words
        else n_others <= 2 and not has_measurements(table, 1)
    )


def _texts(table: pd.DataFrame, given: dict[str, Any], metadata: Metadata) -> Loaded:
    table, roles = text_roles(table, given.pop("column", None), given.pop("id", None))
    if choice("construction", given.pop("construction", "bag"), ("bag", "knn")) == "knn":
        given.setdefault("neighbors", defaults(text_hypergraph)["k"])
    choice("nodes", given.pop("nodes", "doc"), ("doc", "word"))
    given = {name: value for name, value in given.items() if not name.startswith("window")}
    columns = _columns(table.drop(columns=list(roles.values())), metadata)
    return Loaded(table, roles | with_files_read(given), Nouns("document", "term"), columns)


def _words(table: pd.DataFrame, given: dict[str, Any], metadata: Metadata) -> Loaded:
    method = {name: given.pop(name) for name in _FOR_ANY & given.keys()}
    if misplaced := sorted(given.keys() - defaults(text_hypergraph).keys()):
        raise BadInput(f"`{misplaced[0]}` does not apply to clusters of words; leave it out.")
    hg = building_call(table, with_files_read(given)).run()
    return Loaded(hg, method, _nouns(hg), _by_name(_columns(None, metadata), hg.nodes))


def _memberships(table: pd.DataFrame, given: dict[str, Any], metadata: Metadata) -> Loaded:
    method = {name: given.pop(name) for name in _FOR_ANY & given.keys()}
    call = building_call(table, given)
    hg = call.run()
    set_aside = dict.fromkeys(members_left_out(call, hg), "in no group")
    if "type" in method and implied_edge_weights(hg) is not None:
        raise BadInput("`type` would ignore the weights of an edge list; leave it out.")
    assert hg.recipe is not None
    members, roles = None, hg.recipe.arguments
    if metadata and roles["actor"] is not None and roles["separator"] is None:
        rows = hg.recipe.data.dropna(subset=roles["actor"])
        by_member = rows.drop(columns=roles["actor"]).groupby(as_text(rows[roles["actor"]]))
        members = by_member.first().loc[:, by_member.nunique().max() <= 1]
    return Loaded(
        hg, method, _nouns(hg), _by_name(_columns(members, metadata), hg.nodes), set_aside
    )


def _measurements(table: pd.DataFrame, given: dict[str, Any], metadata: Metadata) -> Loaded:
    id, columns = given.pop("id", None), given.pop("columns", None)
    columns = (
        None if columns is None else [find_column(table, c, "columns") for c in as_list(columns)]
    )
    if metadata is True and columns is None:
        raise BadInput("Name the `metadata` columns, or the `columns` to cluster.")
    others = table.drop(columns=[*(columns or ()), *([find_column(table, id, "id")] if id else [])])
    beside = _columns(others, metadata)
    rest = table if beside is None else table.drop(columns=beside.columns)
    used, rows, left_out = mixed_columns(rest, id, columns)
    if beside is not None:
        beside = beside.reset_index(drop=True).reindex(rows)
    distances = as_distances(used) if not given else None
    data = used if distances is None else distances
    return Loaded(data, given, Nouns("row", "column"), beside, left_out=left_out)


def _nouns(hg: Hypergraph) -> Nouns:
    if (text := hg.text) is None:
        is_groups = hg.recipe is not None and hg.recipe.chain[0].function is group_hypergraph
        return Nouns("member", "group") if is_groups else Nouns("node", "hyperedge")
    if text.node_kind == "doc":
        return Nouns("document", "term")
    return Nouns("word", "document" if text.construction == "bag" else text.construction)


def _columns(table: pd.DataFrame | None, metadata: Metadata) -> pd.DataFrame | None:
    """The columns that `metadata` asks for, with numbers as numbers."""
    if not metadata:
        return None
    if table is None or table.columns.empty:
        raise BadInput("These data have no column that `metadata` could name; leave it out.")
    if metadata is not True:
        names = [find_column(table, name, "metadata") for name in as_list(metadata)]
        table = table[list(dict.fromkeys(names))]
    table = table.copy()
    for name in table.columns:
        if pd.api.types.is_string_dtype(table[name].dropna()):
            cells = table[name].astype(object).fillna("").to_frame()
            table[name] = with_numbers(cells, ".").iloc[:, 0].array
    return table


def _by_name(table: pd.DataFrame | None, names: pd.Index) -> pd.DataFrame | None:
    """The rows of a labelled table in the order of `names`."""
    if table is None:
        return table
    return table.set_axis(as_text(table.index)).reindex(names)
