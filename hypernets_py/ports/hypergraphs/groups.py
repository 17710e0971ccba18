"""Build a hypergraph from a table of who belongs to what."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ...analysis.calls import Call
from ...analysis.declaration import Analysis, declare
from ...errors import BadInput, warn
from ...runtime.checks import (
    Floats,
    Ints,
    as_list,
    as_pandas,
    column_of,
    flag,
    listing,
    unique_names,
)
from ..base.coerce import as_text
from ..base.collation import check_collation, sorted_names
from ..base.kinds import TABLE
from .kind import HYPERGRAPH_COLUMNS
from .structure import Hypergraph, with_own_columns

_ALIASES = {
    "from_": "from source sender tail ego actor1 node1 sourceid fromid i",
    "to": "to target receiver head alter actor2 node2 targetid toid j",
    "actor": "actor person member student participant user id name",
    "group": "group event context room class meeting venue team channel",
}
_TRIMMED = " \t\r\n"
_EDGE_LIST, _MEMBERSHIPS = ("from_", "to"), ("actor", "group")


def group_hypergraph(
    data: pd.DataFrame,
    actor: str | None = None,
    group: str | None = None,
    weight: str | None = None,
    nodes: Iterable[str] | None = None,
    sparse: bool = False,
    separator: str | None = None,
    from_: str | None = None,
    to: str | None = None,
    *,
    collation: str = "icu",
) -> Hypergraph:
    """Make each group a hyperedge over its actors, or each row of an edge list one over its ends.

    Columns that are not named are looked for under their usual names, such as ``person`` and
    ``meeting``, or ``source`` and ``target``. Memberships without an actor, group or weight are
    dropped, with a warning that names their rows, and any member who has no other. Columns that
    are constant within each hyperedge become its ``edge_data``. Unlike in R, an empty name is
    missing, and names that differ only in spacing or in how an accent is stored are one name.

    Parameters
    ----------
    data : DataFrame
    actor, group : str, optional
        The columns of a membership table.
    weight : str, optional
        A column of weights, which are summed over repeated memberships. By default cells are 1.
    nodes : collection of str, optional
        Every node, with those that belong to nothing.
    sparse : bool
        R's storage flag.
    separator : str, optional
        Split each `actor` cell at this text.
    from_, to : str, optional
        The columns of an edge list. Row i becomes hyperedge ``e<i>``.
    collation : str
        R's sort order: "icu", "C" or a locale.

    Returns
    -------
    Hypergraph

    Examples
    --------
    >>> papers = pd.DataFrame({"paper": ["p1", "p2"], "tags": ["ore; tin", "ore; rye"]})
    >>> list(group_hypergraph(papers, "tags", "paper", separator=";").nodes)
    ['ore', 'rye', 'tin']
    """
    data = as_pandas(data)
    nodes = None if nodes is None else _clean_nodes(as_list(nodes))
    arguments = {name: value for name, value in locals().items() if name != "data"}
    if not isinstance(data, pd.DataFrame):
        raise BadInput(f"`data` must be a DataFrame, not {type(data).__name__}.")
    check_collation(collation)
    roles = _roles(data, {role: arguments[role] for role in _ALIASES})
    data = with_clean_names(data, roles, separator)
    rows, actors, groups = _memberships(data, roles, separator)
    cells = np.ones(len(rows)) if weight is None else _weights(data, weight)[rows]
    (actor_codes, actors), (group_codes, groups) = pd.factorize(actors), pd.factorize(groups)
    complete = (actor_codes >= 0) & (group_codes >= 0) & ~np.isnan(cells)
    # An empty part of a list, as after its last separator, is no membership.
    dropped = np.setdiff1d(rows[~complete], rows[complete] if separator else [])
    rows, cells = rows[complete], cells[complete]
    if not cells.any():
        raise BadInput("No row has an actor, a group and a weight above 0; check the columns.")

    node, node_names = _ranked(actor_codes[complete], actors, nodes, collation)
    lost = np.flatnonzero(np.bincount(actor_codes[complete], minlength=len(actors)) == 0)
    if dropped.size:
        message = f"Left out what lacks a name or a weight, in row {listing(dropped + 1)}."
        if nodes is None and lost.size:
            message += f" These members have no other row: {listing(as_text(actors[lost]), 20)}."
        warn(message)
    edge, edge_names = _ranked(group_codes[complete], groups, None, collation)
    incidence = csr_array((cells, (node, edge)), shape=(len(node_names), len(edge_names)))
    if weight is None:
        incidence.data[:] = 1.0
    used = np.flatnonzero(np.bincount(edge, cells))
    if len(used) < len(edge_names):
        incidence, edge_names = incidence[:, used], [edge_names[i] for i in used.tolist()]
    example = np.empty(edge.max() + 1, np.int64)  # One row of each hyperedge.
    example[edge] = rows
    constant = [
        place
        for place, (name, column) in enumerate(data.items())
        if name not in roles.values() and _same_values(column, rows, example[edge])
    ]
    return Hypergraph(
        incidence,
        node_names,
        edge_names,
        flag("sparse", sparse),
        collation,
        edge_data=with_own_columns(
            {"edge": edge_names}, data.take(constant, axis=1).take(example[used])
        ),
        recipe=Call(group_hypergraph, data.copy(), arguments),
    )


def with_clean_names(data: pd.DataFrame, roles: dict[str, Any], separator: Any) -> pd.DataFrame:
    """`data` with one spelling of each name in the columns `roles`, and no empty name."""
    if separator is not None and (not isinstance(separator, str) or not separator):
        raise BadInput(f"`separator` must be a text such as ';', not {separator!r}.")
    for role, name in roles.items():
        column = column_of(data, name, role)
        if column.dtype.kind != "O":
            continue
        if column.dtype == object and any(map(pd.api.types.is_list_like, column)):
            raise BadInput(f"Column {name!r} holds lists; give each item a row with data.explode.")
        between = None if role == "group" else separator
        spellings = [cell for cell in column.unique().tolist() if isinstance(cell, str)]
        changes = {old: new for old in spellings if (new := _clean_cell(old, between)) != old}
        if changes:
            data = data.copy()
            data[name] = [changes.get(c, c) if isinstance(c, str) else c for c in column.tolist()]
    return data


def _clean_nodes(nodes: list[Any]) -> list[Any]:
    unique_names("The names in `nodes`", as_text(nodes))
    return list(dict.fromkeys(map(_clean, nodes)))


def _clean_cell(cell: str, separator: str | None) -> str | None:
    if separator is None:
        return _clean(cell)
    parts = [part.strip(_TRIMMED) for part in cell.split(separator)]
    names = [_clean(part) or "" for part in parts]
    return cell if names == parts else separator.join(names)


def _clean(name: Any) -> Any:
    if not isinstance(name, str):
        return name
    visible = name.replace("\u200b", "").replace("\ufeff", "")
    return unicodedata.normalize("NFC", " ".join(visible.split())) or None


def _roles(data: pd.DataFrame, given: dict[str, Any]) -> dict[str, Any]:
    """The two columns that define the hyperedges, by role."""
    named = {role: name for role, name in given.items() if name is not None}
    plain = {re.sub(r"[\W_]", "", str(name).lower()): name for name in reversed(data.columns)}
    for pair in (_EDGE_LIST, _MEMBERSHIPS):
        found = dict(named)
        for role in set(pair) - set(named):
            usual = [plain[alias] for alias in _ALIASES[role].split() if alias in plain]
            if free := [name for name in usual if name not in named.values()]:
                found[role] = free[0]
        if set(found) == set(pair):
            return found
    raise BadInput(
        "Name either `actor` and `group`, or `from_` and `to`. "
        f"The columns are {listing(data.columns, 12)}."
    )


def _memberships(
    data: pd.DataFrame, roles: dict[str, Any], separator: Any
) -> tuple[Ints, pd.Series, pd.Series]:
    """One entry per membership: its row of `data`, its actor and its group."""
    columns = {role: column_of(data, name, role) for role, name in roles.items()}
    rows = np.arange(len(data))
    if "actor" in columns:
        actors, groups = columns["actor"], columns["group"]
    else:
        actors = pd.concat([columns["from_"], columns["to"]])
        groups = pd.Series([f"e{row}" for row in range(1, len(data) + 1)] * 2)
        rows = np.tile(rows, 2)
    if separator is None:
        return rows, actors, groups
    parts = [(cell or "").split(separator) for cell in as_text(actors)]
    source = np.repeat(np.arange(len(parts)), [len(cell) for cell in parts])
    trimmed = [part.strip(_TRIMMED) or None for cell in parts for part in cell]
    return rows[source], pd.Series(trimmed, dtype=object), groups.iloc[source]


def _weights(data: pd.DataFrame, weight: str) -> Floats:
    column = column_of(data, weight, "weight").infer_objects()
    if column.dtype.kind not in "iuf":
        raise BadInput(f"`weight` must name a numeric column, and {weight!r} is not one.")
    values = column.to_numpy(dtype=float, na_value=np.nan)
    if (unfit := (values < 0) | np.isinf(values)).any():
        raise BadInput(
            f"`weight` is {values[unfit][0]:g} in row {unfit.argmax() + 1}; weights must be "
            "finite and not negative."
        )
    return values


def _ranked(codes: Ints, values: Any, every: Any, collation: str) -> tuple[Ints, list[str]]:
    """Turn codes of `values` into places among the sorted names, and return those names."""
    used = np.flatnonzero(np.bincount(codes))
    present = as_text(values if len(used) == len(values) else values[used])
    listed = list(dict.fromkeys(present if every is None else as_text(every)))
    if None in listed:
        raise BadInput("`nodes` has a missing name; drop it.")
    names = sorted_names(map(str, listed), collation)
    place: dict[Any, int] = dict(zip(names, range(len(names)), strict=True))
    if absent := [name for name in present if name not in place]:
        raise BadInput(f"`nodes` leaves out {listing(absent)}; list every member.")
    places = np.empty(len(values), np.int64)
    places[used] = [place[name] for name in present]
    return places[codes], names


def _same_values(column: pd.Series, rows: Ints, others: Ints) -> bool:
    # Cells of an object column may be lists, which cannot be hashed.
    codes = pd.factorize(column.astype(str) if column.dtype == object else column)[0]
    return np.array_equal(codes[rows], codes[others])


declare(
    Analysis(
        group_hypergraph,
        TABLE,
        columns=HYPERGRAPH_COLUMNS,
        column_arguments=("actor", "group", "from_", "to"),
    )
)
