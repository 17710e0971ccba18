"""Build a hypergraph from any table: of memberships, of edges, or of who did what and when."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from ...analysis.calls import Call
from ...analysis.declaration import Analysis, Command, RCall, declare
from ...errors import BadInput
from ...runtime.checks import as_pandas, column_of, listing
from ..base.coerce import as_text
from ..base.kinds import TABLE
from .group_columns import with_clean_names
from .groups import group_hypergraph
from .kind import HYPERGRAPH_COLUMNS
from .structure import Hypergraph

_OTHER_ROUTES = ("window", "step", "time", "start", "end", "time_threshold")


def hypergraph(
    data: pd.DataFrame,
    *,
    action: str | None = None,
    actor: str | None = None,
    session: str | None = None,
    collation: str = "C",
    **options: Any,
) -> Hypergraph:
    """Build a hypergraph from a table of memberships, edges or events.

    Without `action` this is `group_hypergraph`. For texts, use `text_hypergraph`.

    Parameters
    ----------
    data : DataFrame
    action : str, optional
        The column of what was done. Its values are the nodes.
    actor, session : str, optional
        With `action`, the column whose values are the hyperedges. With both, each pair is one,
        named ``<actor>.<session>``; different pairs of one name get ``#1``, ``#2``, ...
    collation : str
        As in `group_hypergraph`.
    **options
        The other arguments of `group_hypergraph`, such as ``weight``.

    Returns
    -------
    Hypergraph

    Examples
    --------
    >>> log = pd.DataFrame({"user": list("aab"), "visit": [1, 2, 1], "page": ["x", "y", "x"]})
    >>> list(hypergraph(log, action="page", actor="user", session="visit").hyperedges)
    ['a.1', 'a.2', 'b.1']
    """
    if not isinstance(data := as_pandas(data), pd.DataFrame):
        raise BadInput(
            f"`data` must be a DataFrame, not {type(data).__name__}: R's routes from lists, "
            "matrices and topic models are not ported. For a matrix, use Hypergraph(matrix)."
        )
    if asked := [name for name in _OTHER_ROUTES if name in options]:
        raise BadInput(
            f"R's windows and times (`{'`, `'.join(asked)}`) are not ported. Put each event's "
            "period in a column, and name that as `session`."
        )
    if "column" in options:
        raise BadInput("hypergraph does not read texts; use text_hypergraph.")
    if action is None:
        if session is not None:
            raise BadInput("`session` groups events; name the column of events with `action`.")
        return group_hypergraph(data, actor=actor, collation=collation, **options)
    if clashing := [name for name in ("node", "hyperedge", "from_", "to") if name in options]:
        raise BadInput(f"With `action` the columns are settled; leave `{clashing[0]}` out.")
    column_of(data, action, "action")
    data, unit = _with_units(data, actor, session)
    return group_hypergraph(data, node=action, hyperedge=unit, collation=collation, **options)


def _with_units(data: pd.DataFrame, actor: Any, session: Any) -> tuple[pd.DataFrame, Any]:
    """The table, and the column in it that names each event's hyperedge."""
    given = {"actor": actor, "session": session}
    if not (units := {role: name for role, name in given.items() if name is not None}):
        raise BadInput("Say whose actions belong together: give `actor`, `session` or both.")
    data = with_clean_names(data, units, None)
    for role, name in units.items():
        if len(gaps := np.flatnonzero(data[name].isna())):
            raise BadInput(f"`{role}` is missing in row {listing(gaps + 1)}; fill or drop those.")
    if len(units) == 1:
        return data, next(iter(units.values()))
    (who, actors), (when, sessions) = pd.factorize(data[actor]), pd.factorize(data[session])
    codes, pairs = pd.factorize(who * len(sessions) + when)
    halves = as_text(actors[pairs // len(sessions)]), as_text(sessions[pairs % len(sessions)])
    names = _made_unique([f"{first}.{second}" for first, second in zip(*halves, strict=True)])
    data = data.copy()
    data[session] = np.array(names, dtype=object)[codes]
    return data, session


def _made_unique(names: list[str]) -> list[str]:
    taken, repeats, unique = set(names), Counter[str](), []
    for name in names:
        label = name
        while repeats[name] and (label := f"{name}#{repeats[name]}") in taken:
            repeats[name] += 1
        repeats[name] += 1
        taken.add(label)
        unique.append(label)
    return unique


def _r_arguments(call: Call) -> dict[str, Any]:
    given = call.arguments
    if given.get("action") is None and given.get("actor") is not None and "group" in given:
        return {"actor": None, "group": None, "node": given["actor"], "hyperedge": given["group"]}
    return {}


declare(
    Analysis(
        hypergraph,
        TABLE,
        RCall(_r_arguments, reads_metadata=True),
        HYPERGRAPH_COLUMNS,
        column_arguments=("action", "actor", "session", "node", "hyperedge", "from_", "to"),
        command=Command(passes_to=lambda: [group_hypergraph]),
    )
)
