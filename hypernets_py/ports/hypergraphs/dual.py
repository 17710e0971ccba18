"""Swap the nodes and the hyperedges of a hypergraph."""

import dataclasses

from ...analysis.calls import Call
from ...analysis.declaration import Analysis, Command, declare
from .kind import HYPERGRAPH, HYPERGRAPH_COLUMNS
from .structure import Hypergraph, check_hypergraph


def dual_hypergraph(hg: Hypergraph) -> Hypergraph:
    """Make each hyperedge a node, and each node a hyperedge.

    Orders, weights and storage stay, and an isolated node becomes an empty hyperedge. A bag of
    words stays a text hypergraph. Any other loses its text tables and its ``edge_data``.

    Parameters
    ----------
    hg : Hypergraph

    Returns
    -------
    Hypergraph

    Examples
    --------
    >>> dual = dual_hypergraph(Hypergraph([[1, 0], [2, 1], [0, 1]], list("abc"), ["x", "y"]))
    >>> list(dual.nodes), dual.n_hyperedges
    (['x', 'y'], 3)
    """
    text = check_hypergraph(hg).text
    if text is not None and text.counts is not None:
        node_kind = "word" if text.node_kind == "doc" else "doc"
        text = dataclasses.replace(text, node_kind=node_kind, counts=text.counts.T.tocsr())
    else:
        text = None
    return Hypergraph(
        hg.incidence.T.tocsr(),
        hg.hyperedges,
        hg.nodes,
        hg.sparse,
        hg.collation,
        text=text,
        dropped=frozenset() if text is None else hg.dropped,
        recipe=Call(dual_hypergraph, hg, source=hg.recipe),
    )


declare(
    Analysis(
        dual_hypergraph, HYPERGRAPH, columns=HYPERGRAPH_COLUMNS, command=Command(keeps_strays=True)
    )
)
