"""The stages from a table to a hypergraph's Laplacian, through hypernets' public functions."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.sparse import coo_array

from ...analysis.calls import Call
from ...ports.base.collation import sorted_names
from ...ports.hypergraphs.connectivity import require_connected
from ...ports.hypergraphs.groups import group_hypergraph
from ...ports.hypergraphs.laplacian import checked_edge_weights, hg_laplacian
from ...ports.hypergraphs.structure import Hypergraph
from ...ports.hypergraphs.tables import hg_get
from .. import chain
from ..r_code import RCode
from .base import Stage, keyed, numbered

_CONSTRUCTORS = ("text_hypergraph", "group_hypergraph", "knn_hypergraph")
# R's hg_laplacian makes several dense matrices, of 128 MB each at this size.
MOST_NODES_FOR_THE_MATRIX = 4_000


def buildable_in_r(call: Call) -> tuple[Call, list[str]]:
    """`call` on an equal hypergraph that one of R's constructors can build, and a note if new."""
    hg: Hypergraph = call.data
    if hg.recipe is not None and hg.recipe.function.__name__ in _CONSTRUCTORS:
        return call, []
    require_connected(hg)  # A table of memberships would lose an isolated node.
    cells = coo_array(hg.incidence)
    nodes, edges = (_in_sorted_order(names, hg.collation) for names in (hg.nodes, hg.hyperedges))
    table = pd.DataFrame({"node": nodes[cells.row], "edge": edges[cells.col], "weight": cells.data})
    twin = group_hypergraph(
        table, "node", "edge", "weight", sparse=hg.sparse, collation=hg.collation
    )
    if (weights := checked_edge_weights(hg, call.arguments.get("edge_weights"))) is not None:
        call = chain.changed(call, edge_weights=pd.Series(weights, edges))
    note = "R is given this hypergraph's memberships, so how it was built is not checked."
    if not nodes.equals(hg.nodes):
        note += " R sorts the nodes, so each name has its position in front."
    return chain.on_data(call, twin), [note]


def _in_sorted_order(names: pd.Index, collation: str) -> pd.Index:
    if sorted_names(names, collation) == names.tolist():
        return names
    width = len(str(len(names)))
    return pd.Index([f"{place:0{width}} {name}" for place, name in enumerate(names, 1)])


def construction_stages(hg: Hypergraph, any_fit: str) -> Iterator[Stage]:
    """Tokens, node order and incidence. `any_fit` is R code for a table with a row per node."""
    if hg.text is not None and hg.text.construction != "knn":
        yield Stage(
            "tokens and vocabulary",
            {
                "vocabulary": keyed(hg.text.vocabulary, "word"),
                "documents": keyed(hg.text.documents[["doc", "n_tokens", "n_types"]], "doc"),
            },
            {what: f'hg_get(hg, what = "{what}")' for what in ("vocabulary", "documents")},
            "R splits or filters the words differently. Its letters and lower case follow the "
            "system's locale and Unicode version; look at the characters of this word or text.",
            ordered=False,
        )
    yield Stage(
        "node order",
        {"nodes": pd.DataFrame(index=hg.nodes.rename("node"))},
        {"nodes": any_fit},
        "R sorts the names differently: it was built without ICU or with another version, or its "
        "locale overrides ICU. Try `collation`. The order decides which nodes a seed draws.",
    )
    what = "memberships" if hg.text is None else "weights"
    yield Stage(
        "incidence",
        {what: keyed(hg_get(hg, what), "doc", "edge", "word", "node", "hyperedge")},
        {what: f'hg_get(hg, what = "{what}")'},
        "R forms or weighs the hyperedges differently. Between equally near neighbours, rounding "
        "chooses.",
        ordered=False,
    )


def laplacian_stage(fit: Call, code: RCode) -> Stage:
    """The Laplacian that a call of `hg_cluster` works on.

    Its cells are too many to fetch, so each row is compared through its diagonal cell and its
    product with a fixed vector, which a change in any cell moves.
    """
    hg, shared = fit.data, {name: fit.arguments[name] for name in ("type", "edge_weights")}
    call = Call(hg_laplacian, hg, shared)
    laplacian = call.run()
    rows = pd.DataFrame({"pi": laplacian.pi}).rename_axis("node")
    cause = "R weighs the hyperedges or the walk differently: see `type` and `edge_weights`."
    if len(hg.nodes) > MOST_NODES_FOR_THE_MATRIX:
        embedding = code.expression(chain.changed(fit, k=2, nstart=1, what="embedding"), "hg")
        name = "stationary distribution"
        return Stage("Laplacian", {name: rows}, {name: embedding}, cause)
    rows["diagonal"] = np.diagonal(laplacian.matrix)
    rows["row_product"] = laplacian.operator @ (2 + np.sin(np.arange(1, len(rows) + 1)))
    in_r = {
        "rows": f"""L <- {code.expression(call, "hg")}
            data.frame(
              node = rownames(L), pi = attr(L, "pi"), diagonal = diag(as.matrix(L)),
              row_product = as.vector(L %*% (2 + sin(seq_len(nrow(L)))))
            )""",
        "edge weights": """weight <- attr(L, "edge_weights")
            data.frame(hyperedge = seq_along(weight), weight)""",
    }
    weights = numbered("hyperedge", weight=laplacian.edge_weights.to_numpy())
    return Stage("Laplacian", {"rows": rows, "edge weights": weights}, in_r, cause)
