"""Describe the structure of a hypergraph."""

import math
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ...analysis.declaration import Analysis, Command, declare
from ...analysis.tables import Columns
from ...runtime.checks import Ints, choice
from ..base.arguments import refuse_unported
from .breadth_first import diameters, neighbour_counts
from .connectivity import component_labels
from .kind import HYPERGRAPH
from .structure import Hypergraph, check_hypergraph


def hg_measures(hg: Hypergraph, what: str = "nodes", **unported: Any) -> pd.DataFrame:
    """Count degrees, sizes, neighbours and components. Cell values are ignored.

    Neighbour counts and diameters are exact. Their memory is linear in the size of the
    hypergraph, and their time at worst quadratic in the number of nodes.

    Parameters
    ----------
    hg : Hypergraph
    what : {"nodes", "edges", "summary", "components"}
        The table to return; see below.

    Returns
    -------
    pandas.DataFrame
        - "nodes": ``node, hyperdegree, strength`` (the summed sizes of its hyperedges),
          ``max_edge_size, n_neighbors``.
        - "edges": ``edge, size``.
        - "summary": ``measure, value``, for ``n_nodes``, ``n_hyperedges``, ``density``,
          ``avg_edge_size`` and ``pairwise_participation`` (the share of pairs that meet).
        - "components": ``component, n_nodes, n_edges, share, diameter``, largest first.

    Examples
    --------
    >>> hg_measures(Hypergraph([[1, 0], [1, 1], [0, 1], [0, 0]]), "components")
       component  n_nodes  n_edges  share  diameter
    0          1        3        2   0.75         2
    1          2        1        0   0.25         0
    """
    refuse_unported("hg_measures", unported)
    incidence = check_hypergraph(hg).incidence
    if choice("what", what, ("nodes", "edges", "summary", "components")) == "components":
        return _components(incidence)
    sizes = np.bincount(incidence.indices, minlength=len(hg.hyperedges))
    if what == "edges":
        return pd.DataFrame({"edge": hg.hyperedges, "size": sizes})
    return _summary(incidence, sizes) if what == "summary" else _nodes(hg, sizes)


def _nodes(hg: Hypergraph, sizes: Ints) -> pd.DataFrame:
    incidence = hg.incidence
    sized = csr_array(
        (sizes[incidence.indices], incidence.indices, incidence.indptr), incidence.shape
    )
    return pd.DataFrame(
        {
            "node": hg.nodes,
            "hyperdegree": np.diff(incidence.indptr).astype(np.int64),
            "strength": sized.sum(axis=1),
            "max_edge_size": sized.max(axis=1).toarray().ravel(),
            "n_neighbors": neighbour_counts(incidence),
        }
    )


def _summary(incidence: csr_array, sizes: Ints) -> pd.DataFrame:
    n, m = incidence.shape
    is_uniform = 0 < sizes.min() == sizes.max()
    values = {
        "n_nodes": n,
        "n_hyperedges": m,
        "density": m / math.comb(n, int(sizes[0])) if is_uniform else incidence.nnz / (n * m),
        "avg_edge_size": incidence.nnz / m,
        "pairwise_participation": neighbour_counts(incidence).sum() / max(n * (n - 1), 1),
    }
    return pd.DataFrame({"measure": list(values), "value": list(values.values())})


def _components(incidence: csr_array) -> pd.DataFrame:
    labels = component_labels(incidence)
    n_nodes, edge_labels = np.bincount(labels), np.full(incidence.shape[1], -1)
    edge_labels[incidence.indices] = labels.repeat(np.diff(incidence.indptr))
    return pd.DataFrame(
        {
            "component": np.arange(1, len(n_nodes) + 1),
            "n_nodes": n_nodes,
            "n_edges": np.bincount(edge_labels[edge_labels >= 0], minlength=len(n_nodes)),
            "share": n_nodes / len(labels),
            "diameter": diameters(incidence, labels),
        }
    )


declare(
    Analysis(
        hg_measures,
        HYPERGRAPH,
        columns=Columns(keys=("node", "edge")),
        command=Command(keeps_strays=True),
    )
)
