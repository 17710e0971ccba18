"""A hypergraph as the data of an analysis: how R gets one, and how a rerun rearranges one."""

import numpy as np
import pandas as pd
from scipy.sparse import coo_array, csr_array

from ...analysis.calls import Call
from ...analysis.declaration import DataKind
from ...analysis.tables import Columns
from ...runtime.checks import Ints
from ..base.collation import sorted_names
from ..base.kinds import with_noise
from .alternatives import alternatives
from .structure import Hypergraph, check_hypergraph

# Of a function that returns a hypergraph.
HYPERGRAPH_COLUMNS = Columns(keys=("node", "hyperedge"), incidental="sparse")


def on_cells(call: Call, incidence: csr_array, nodes: pd.Index, edges: pd.Index) -> Call:
    """`call` on a rearrangement of its hypergraph, whose hyperedges keep their weights."""
    hg: Hypergraph = call.data
    rearranged = Hypergraph(incidence, nodes, edges, hg.sparse, hg.collation)
    return with_named_weights(call, hg.hyperedges).on(rearranged)


def with_named_weights(call: Call, names: pd.Index) -> Call:
    """`call` with any `edge_weights` under the `names` of the hyperedges, to follow them."""
    from .laplacian import checked_edge_weights  # It is declared with this module's help.

    weights = checked_edge_weights(call.data, call.arguments.get("edge_weights"))
    return call if weights is None else call.changed(edge_weights=pd.Series(weights, names))


def _shuffled(call: Call, order: Ints) -> Call:
    hg: Hypergraph = call.data  # Its nodes are sorted, so this is what other ids would do.
    return on_cells(call, hg.incidence[order], hg.nodes[order], hg.hyperedges)


def _noisy(call: Call, seed: int) -> Call:
    # Zhou's Laplacian ignores the cells, but another order of hyperedges rounds its sums anew.
    hg: Hypergraph = call.data
    edges = np.random.default_rng(seed).permutation(len(hg.hyperedges))
    incidence = hg.incidence[:, edges]
    incidence.data = with_noise(incidence.data, seed)
    return on_cells(call, incidence, hg.nodes, hg.hyperedges[edges])


def _buildable_in_r(call: Call) -> tuple[Call, list[str]]:
    """`call` on an equal hypergraph that R's constructors can build, and a note if it is new."""
    from ..word_rules import cuts_as_r
    from .groups import group_hypergraph

    hg = check_hypergraph(call.data)
    if isinstance(call.chain[0].data, Hypergraph):
        obstacle = "R builds no hypergraph from a matrix"
    elif not cuts_as_r(hg):
        obstacle = "R would not find the same words"
    else:
        weights = call.arguments.get("edge_weights")
        is_per_edge = weights is not None and not np.isscalar(weights)
        return with_named_weights(call, hg.hyperedges) if is_per_edge else call, []
    cells = coo_array(hg.incidence)
    nodes, edges = (_in_sorted_order(names, hg.collation) for names in (hg.nodes, hg.hyperedges))
    table = pd.DataFrame({"node": nodes[cells.row], "edge": edges[cells.col], "weight": cells.data})
    isolated = None if np.diff(hg.incidence.indptr).all() else nodes.tolist()
    twin = group_hypergraph(
        table, "node", "edge", "weight", isolated, sparse=hg.sparse, collation=hg.collation
    )
    note = f"{obstacle}, so it is given the memberships, and how they came about is not checked."
    if not nodes.equals(hg.nodes):
        note += " R sorts the nodes, so each name has its position in front."
    return with_named_weights(call, edges).on(twin), [note]


def _in_sorted_order(names: pd.Index, collation: str) -> pd.Index:
    if sorted_names(names, collation) == names.tolist():
        return names
    width = len(str(len(names)))
    return pd.Index([f"{place:0{width}} {name}" for place, name in enumerate(names, 1)])


HYPERGRAPH = DataKind(
    "hg", "hypergraph", Hypergraph, _buildable_in_r, _shuffled, _noisy, alternatives=alternatives
)
