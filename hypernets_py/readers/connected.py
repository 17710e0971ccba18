"""From a table to a connected hypergraph, with a few strays set aside.

The strays are taken out of the table and the hypergraph is built again, so its recipe gives the
same hypergraph in R.
"""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..analysis.calls import Call
from ..errors import BadInput, Disconnected, warn
from ..ports.base.coerce import as_text
from ..ports.hypergraphs.connectivity import component_labels
from ..ports.hypergraphs.group_columns import with_one_spelling
from ..ports.hypergraphs.groups import group_hypergraph
from ..ports.hypergraphs.structure import Hypergraph
from ..ports.hypergraphs.text import text_hypergraph
from ..runtime.checks import Ints, as_list, as_pandas, listing
from .numeric import read_numbers
from .roles import MEMBERSHIP_COLUMNS, membership_roles, text_roles
from .words import read_stop_words

LEAST_SHARE = 0.9
NO_WORDS = "no word left"
STRAY = "not connected to the rest"
_MEMBERSHIP_ARGUMENTS = {*MEMBERSHIP_COLUMNS, "separator", "weight", "collation"}


def connected_hypergraph(
    table: pd.DataFrame, **arguments: Any
) -> tuple[Hypergraph, dict[str, str]]:
    """Build the hypergraph of a table as the commands do, with a few strays set aside.

    Column names match in any case, and an obvious text column need not be named. If the largest
    connected part has under 90% of the nodes, this raises `Disconnected`.

    Parameters
    ----------
    table : DataFrame
        Texts or memberships.
    **arguments
        Those of `text_hypergraph`, or, if they name membership columns, of `group_hypergraph`.

    Returns
    -------
    hg : Hypergraph
    set_aside : dict
        The reason for each node that is not in `hg`.

    Examples
    --------
    >>> table = pd.DataFrame({"text": ["tin ore", "ore rye"]})
    >>> hg, set_aside = connected_hypergraph(table)
    >>> list(hg.nodes), set_aside
    (['doc_1', 'doc_2'], {})
    """
    call = building_call(as_pandas(table), arguments)
    hg, set_aside = _built(call)
    n_nodes, strays = len(hg.nodes), list[str]()
    # Under `coverage` or `max_words`, fewer documents mean other words, so look again.
    while (sizes := np.bincount(labels := component_labels(hg.incidence))).size > 1:
        if sizes[0] < LEAST_SHARE * n_nodes:
            raise Disconnected(_explain(call, hg, labels, n_nodes))
        found = hg.nodes[labels > 0].tolist()
        strays += found
        set_aside |= dict.fromkeys(found, STRAY)
        call = _without(call, set(set_aside))
        hg = call.run()
    if strays:
        warn(
            f"Set aside {len(strays):,} of {n_nodes:,} {_noun(call)} that nothing connects to "
            f"the rest, and that get no cluster: {listing(strays, 20)}."
        )
    return hg, set_aside


def whole_hypergraph(table: pd.DataFrame, **arguments: Any) -> tuple[Hypergraph, dict[str, str]]:
    """`connected_hypergraph` with the strays kept, for an analysis that allows several parts."""
    return _built(building_call(as_pandas(table), arguments))


def _built(call: Call) -> tuple[Hypergraph, dict[str, str]]:
    hg = call.run()
    if _nodes_are_documents(call):
        kept = set(hg.nodes.tolist())
        return hg, {doc: NO_WORDS for doc in _ids(call) if doc not in kept}
    if call.function is group_hypergraph:
        return hg, dict.fromkeys(members_left_out(call, hg), STRAY)
    return hg, {}


def implied_edge_weights(hg: Hypergraph) -> pd.Series | None:
    """The `edge_weights` that make the weights of an edge list count; None for other hypergraphs.

    Both ends of an edge carry its weight, so it cancels out of either Laplacian.
    """
    call = hg.recipe
    if call is None or call.function is not group_hypergraph:
        return None
    if call.arguments["from_"] is None or call.arguments["weight"] is None:
        return None
    weights = call.data[call.arguments["weight"]].to_numpy(float, na_value=np.nan)
    rows = [int(edge.removeprefix("e")) - 1 for edge in hg.hyperedges]
    return pd.Series(weights[rows], hg.hyperedges)


def count_distinct(hg: Hypergraph) -> int:
    """How many nodes are left when copies count once."""
    return len(np.unique(hg.incidence @ np.random.default_rng(0).random(len(hg.hyperedges))))


def require_distinct(hg: Hypergraph, k: float) -> None:
    """Refuse a `k` that could only be met by splitting copies, which is slow and means nothing."""
    if (n_distinct := count_distinct(hg)) < k <= len(hg.nodes):
        remedy = f"Keep `k` at {n_distinct} or less" if n_distinct > 1 else "Nothing can be split"
        raise BadInput(
            f"The {len(hg.nodes):,} nodes are copies of only {n_distinct:,}, too few for {k} "
            f"clusters. {remedy}; check that the right columns were chosen."
        )


def with_files_read(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Read the stop words and embeddings that are given by a file's or a language's name."""
    read = dict(arguments)
    if isinstance(read.get("stop_words"), str | os.PathLike):
        read["stop_words"] = read_stop_words(os.fspath(read["stop_words"]))
    if isinstance(read.get("embeddings"), str | os.PathLike):
        read["embeddings"] = read_numbers(read["embeddings"])
    return read


def constructor_arguments(options: Mapping[str, Any]) -> dict[str, Any]:
    """Turn the command line's options into the constructor's arguments."""
    building = with_files_read(options)
    if "embeddings" in building:
        building.setdefault("construction", "knn")
    if "neighbors" in building:
        building["k"] = building.pop("neighbors")
    return building


def with_set_aside(result: pd.DataFrame, set_aside: Mapping[str, str]) -> pd.DataFrame:
    """A table of nodes, followed by a row with no cluster for each one that was set aside."""
    if not set_aside or "node" not in result:
        return result
    extra = pd.DataFrame({"node": list(set_aside)})
    if "k" in result:
        extra = result[["k"]].drop_duplicates().merge(extra, how="cross")
    counts = {name: "Int64" for name, dtype in result.dtypes.items() if dtype.kind == "i"}
    return pd.concat([result.astype(counts), extra], ignore_index=True)


def building_call(table: pd.DataFrame, arguments: dict[str, Any]) -> Call:
    arguments = with_one_spelling(arguments)
    if not (roles := set(MEMBERSHIP_COLUMNS) & set(arguments)):
        table, columns = text_roles(table, arguments.pop("column", None), arguments.pop("id", None))
        return Call(text_hypergraph, table, columns | arguments)
    if roles not in ({"actor", "group"}, {"from_", "to"}):
        raise BadInput(
            "Memberships need `node` and `hyperedge` (or `actor` and `group`), or else "
            "`from_` and `to`."
        )
    if for_texts := sorted(set(arguments) - _MEMBERSHIP_ARGUMENTS):
        raise BadInput(f"`{for_texts[0]}` is for texts; leave it out for a table of memberships.")
    return Call(group_hypergraph, *membership_roles(table, **arguments))


def _nodes_are_documents(call: Call) -> bool:
    construction = call.arguments.get("construction", "bag")
    return call.function is text_hypergraph and (
        construction == "knn" or (construction == "bag" and call.arguments.get("nodes") != "word")
    )


def _noun(call: Call) -> str:
    if call.function is group_hypergraph:
        return "members"
    return "documents" if _nodes_are_documents(call) else "words"


def _ids(call: Call) -> list[Any]:
    if "id" in call.arguments:
        return as_text(call.data[call.arguments["id"]])
    return [f"doc_{row + 1}" for row in range(len(call.data))]


def _without(call: Call, nodes: set[str]) -> Call:
    table, arguments = call.data, dict(call.arguments)
    if _nodes_are_documents(call):
        ids = _ids(call)
        if "id" not in arguments:  # The other documents keep their numbers.
            arguments["id"] = "row.names"
            table = table.assign(**{"row.names": ids})
        table = table[[doc not in nodes for doc in ids]]
    elif call.function is text_hypergraph:
        arguments["stop_words"] = [*as_list(arguments.get("stop_words", ())), *sorted(nodes)]
    else:
        for role in {"actor", "from_", "to"} & set(arguments):
            cells = as_text(table[arguments[role]])
            separator = arguments.get("separator")
            table = table[[nodes.isdisjoint(_members(cell, separator)) for cell in cells]]
    return Call(call.function, table.reset_index(drop=True), arguments)


def members_left_out(call: Call, hg: Hypergraph) -> list[str]:
    """Those who are in the table and have no row with a group and a weight."""
    kept, separator = set(hg.nodes.tolist()), call.arguments.get("separator")
    columns = [call.arguments[role] for role in ("actor", "from_", "to") if role in call.arguments]
    cells = [cell for name in columns for cell in as_text(call.data[name].drop_duplicates())]
    names = dict.fromkeys(name for cell in cells for name in _members(cell, separator))
    return [name for name in names if name and name not in kept]


def _members(cell: str | None, separator: str | None) -> list[str | None]:
    return [part.strip() for part in cell.split(separator)] if cell and separator else [cell]


def _explain(call: Call, hg: Hypergraph, labels: Ints, n_nodes: int) -> str:
    sizes = np.bincount(labels)
    largest = ", ".join(f"{size:,}" for size in sizes[:5])
    outside = hg.nodes[labels > 0]
    if call.function is group_hypergraph:
        remedy = "add the groups that link them, check `separator`"
    elif call.arguments.get("construction") == "knn":
        remedy = "use more neighbours"
    else:
        remedy = "keep more words (a lower `min_count`, fewer `stop_words`), use longer texts"
    return (
        f"The {_noun(call)} fall into {sizes.size:,} parts that share nothing (sizes {largest}"
        f"{', ...' if sizes.size > 5 else ''}). The largest has {sizes[0]:,} of {n_nodes:,}, "
        f"under the {LEAST_SHARE:.0%} at which the rest would be set aside. Outside it are "
        f"{listing(outside)}. You can {remedy}, or analyse each part on its own."
    )
