"""Build a hypergraph from a table of who belongs to what."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ...analysis.calls import Call
from ...analysis.declaration import Analysis, RCall, declare
from ...errors import BadInput, DroppedRows, warn
from ...runtime.checks import (
    Floats,
    Ints,
    as_list,
    as_pandas,
    column_of,
    flag,
    listing,
)
from ..base.coerce import as_text
from ..base.collation import check_collation, sorted_names
from ..base.kinds import TABLE
from .group_columns import (
    NEW_SPELLING,
    TRIMMED,
    clean_nodes,
    column_roles,
    refuse_frequent_sets,
    with_clean_names,
    with_one_spelling,
)
from .kind import HYPERGRAPH_COLUMNS
from .releases import CURRENT, release_of
from .structure import Hypergraph, with_own_columns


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
    node: str | None = None,
    hyperedge: str | None = None,
    collation: str = "C",
    **unported: Any,
) -> Hypergraph:
    """Make each group a hyperedge over its members, or each row of an edge list one over its ends.

    Columns that are not named are looked for under their usual names, such as ``person`` and
    ``meeting``, or ``source`` and ``target``. Memberships without an actor, group or weight are
    dropped, with a warning that names their rows, and any member who has no other. Columns that
    are constant within each hyperedge become its ``edge_data``. Unlike in R, an empty name is
    missing, and names that differ only in spacing or in how an accent is stored are one name.

    Parameters
    ----------
    data : DataFrame
    node, hyperedge : str, optional
        The columns of a membership table.
    actor, group : str, optional
        The same two, as hypernets calls them.
    weight : str, optional
        A column of weights, which are summed over repeated memberships. By default cells are 1.
    nodes : collection of str, optional
        Every node, with those that belong to nothing.
    sparse : bool
        R's storage flag.
    separator : str, optional
        Split each cell of members at this text.
    from_, to : str, optional
        The columns of an edge list. Row i becomes hyperedge ``e<i>``.
    collation : str
        The order of names: "C" (by code point), or hypernets' "icu" or a locale.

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
    if not isinstance(data, pd.DataFrame):
        raise BadInput(f"`data` must be a DataFrame, not {type(data).__name__}.")
    refuse_frequent_sets(data, actor, group, node, hyperedge, unported)
    nodes = None if nodes is None else clean_nodes(as_list(nodes))
    columns = {"actor": actor, "group": group, "node": node, "hyperedge": hyperedge}
    arguments = with_one_spelling(columns) | {
        "weight": weight,
        "nodes": nodes,
        "sparse": sparse,
        "separator": separator,
        "from_": from_,
        "to": to,
        "collation": check_collation(collation),
    }
    roles = column_roles(data, arguments)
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

    member, node_names = _ranked(actor_codes[complete], actors, nodes, collation)
    lost = np.flatnonzero(np.bincount(actor_codes[complete], minlength=len(actors)) == 0)
    if dropped.size:
        message = f"Left out what lacks a name or a weight, in row {listing(dropped + 1)}."
        if nodes is None and lost.size:
            message += f" These members have no other row: {listing(as_text(actors[lost]), 20)}."
        warn(message, DroppedRows)
    edge, edge_names = _ranked(group_codes[complete], groups, None, collation)
    incidence = csr_array((cells, (member, edge)), shape=(len(node_names), len(edge_names)))
    if weight is None:
        incidence.data[:] = 1.0
    used = np.flatnonzero(np.bincount(edge, cells))
    if len(used) < len(edge_names):
        incidence, edge_names = incidence[:, used], [edge_names[i] for i in used.tolist()]
    taken = [*roles.values(), *([weight] if "from_" in roles else [])]
    constant = _constant_columns(data.loc[:, ~data.columns.isin(taken)], rows, edge)
    return Hypergraph(
        incidence,
        node_names,
        edge_names,
        flag("sparse", sparse),
        collation,
        edge_data=with_own_columns({"edge": edge_names}, constant.take(used), "{}_1"),
        recipe=Call(group_hypergraph, data.copy(), arguments),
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
    trimmed = [part.strip(TRIMMED) or None for cell in parts for part in cell]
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


def _constant_columns(table: pd.DataFrame, rows: Ints, edge: Ints) -> pd.DataFrame:
    """A row per hyperedge, of the columns that have at most one value in each, gaps aside."""
    any_row = np.empty(edge.max() + 1, np.int64)
    any_row[edge] = rows
    constant = [pd.DataFrame(index=range(len(any_row)))]
    for _, column in table.items():
        # Cells of an object column may be lists, which cannot be hashed.
        codes = pd.factorize(column.astype(str) if column.dtype == object else column)[0]
        is_filled, example = column.notna().to_numpy()[rows], any_row.copy()
        example[edge[is_filled]] = rows[is_filled]
        if np.array_equal(codes[rows[is_filled]], codes[example[edge[is_filled]]]):
            constant.append(column.take(example).reset_index(drop=True).to_frame())
    return pd.concat(constant, axis=1)


def _r_arguments(call: Call) -> dict[str, Any]:
    """The two columns of memberships, as the call's release spells them."""
    given = with_one_spelling(dict(call.arguments))
    is_current = release_of(call) == CURRENT
    spelled = {new if is_current else old: given.get(old) for old, new in NEW_SPELLING.items()}
    return dict.fromkeys([*NEW_SPELLING, *NEW_SPELLING.values()]) | spelled


declare(
    Analysis(
        group_hypergraph,
        TABLE,
        RCall(_r_arguments),
        HYPERGRAPH_COLUMNS,
        column_arguments=("actor", "group", "node", "hyperedge", "from_", "to"),
    )
)
