"""Which columns of a table hold its memberships, and one spelling for each name in them."""

import re
import unicodedata
from typing import Any

import pandas as pd

from ...errors import BadInput
from ...runtime.checks import (
    column_of,
    listing,
    unique_names,
)
from ..base.arguments import refuse_unported
from ..base.coerce import as_text

_ALIASES = {
    "from_": "from source sender tail ego actor1 node1 sourceid fromid i",
    "to": "to target receiver head alter actor2 node2 targetid toid j",
    "actor": "actor person member student participant user id name node",
    "group": "group event context room class meeting venue team channel hyperedge",
}
TRIMMED = " \t\r\n"
_EDGE_LIST, _MEMBERSHIPS = ("from_", "to"), ("actor", "group")
NEW_SPELLING = {"actor": "node", "group": "hyperedge"}
_FOR_FREQUENT_SETS = ("top", "min_share", "min_size", "states", "threshold")


def with_one_spelling(arguments: dict[str, Any]) -> dict[str, Any]:
    """`arguments` with any `node` and `hyperedge` under the names `actor` and `group`."""
    spelled = {k: v for k, v in arguments.items() if k not in NEW_SPELLING.values()}
    for old, new in NEW_SPELLING.items():
        if arguments.get(new) is not None:
            if arguments.get(old) is not None:
                raise BadInput(f"`{old}` is the earlier name of `{new}`; give only `{new}`.")
            spelled[old] = arguments[new]
    return spelled


def refuse_frequent_sets(
    data: pd.DataFrame, actor: Any, group: Any, node: Any, hyperedge: Any, unported: dict[str, Any]
) -> None:
    """In hypergraphs, `group` no longer names the hyperedges, but asks for frequent sets."""
    asked = [name for name in _FOR_FREQUENT_SETS if name in unported]
    if group is not None and actor is None:
        others = [name for name in _usual_columns(data, "group") if name != group]
        if node is not None or hyperedge is not None or others:
            asked.append("group")
    if asked:
        raise BadInput(
            f"In R, `{'`, `'.join(asked)}` counts frequent sets, which is not ported. Name the "
            "columns with `node` and `hyperedge`, and leave it out."
        )
    refuse_unported("group_hypergraph", unported)


def column_roles(data: pd.DataFrame, given: dict[str, Any]) -> dict[str, Any]:
    """The two columns that define the hyperedges, by role."""
    named = {role: given[role] for role in _ALIASES if given[role] is not None}
    for pair in (_EDGE_LIST, _MEMBERSHIPS):
        found = dict(named)
        for role in set(pair) - set(named):
            usual = _usual_columns(data, role)
            if free := [name for name in usual if name not in named.values()]:
                found[role] = free[0]
        if set(found) == set(pair):
            return found
    raise BadInput(
        "Name either `node` and `hyperedge`, or `from_` and `to`. "
        f"The columns are {listing(data.columns, 12)}."
    )


def _usual_columns(data: pd.DataFrame, role: str) -> list[Any]:
    plain = {re.sub(r"[\W_]", "", str(name).lower()): name for name in reversed(data.columns)}
    return [plain[alias] for alias in _ALIASES[role].split() if alias in plain]


def check_separator(separator: Any) -> str | None:
    """Return `separator` if it is None, or a text that is not empty."""
    if separator is not None and (not isinstance(separator, str) or not separator):
        raise BadInput(f"`separator` must be a text such as ';', not {separator!r}.")
    return separator


def with_clean_names(data: pd.DataFrame, roles: dict[str, Any], separator: Any) -> pd.DataFrame:
    """`data` with one spelling of each name in the columns `roles`, and no empty name."""
    check_separator(separator)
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


def clean_nodes(nodes: list[Any]) -> list[Any]:
    unique_names("The names in `nodes`", as_text(nodes))
    return list(dict.fromkeys(map(_clean, nodes)))


def _clean_cell(cell: str, separator: str | None) -> str | None:
    if separator is None:
        return _clean(cell)
    parts = [part.strip(TRIMMED) for part in cell.split(separator)]
    names = [_clean(part) or "" for part in parts]
    return cell if names == parts else separator.join(names)


def _clean(name: Any) -> Any:
    if not isinstance(name, str):
        return name
    visible = name.replace("\u200b", "").replace("\ufeff", "")
    return unicodedata.normalize("NFC", " ".join(visible.split())) or None
