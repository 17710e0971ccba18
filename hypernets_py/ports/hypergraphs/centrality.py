"""Score the nodes of a hypergraph by how central they are."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ...analysis.declaration import Analysis, Command, declare
from ...analysis.tables import Columns
from ...errors import BadInput
from ...runtime.blas import single_threaded_blas
from ...runtime.checks import Floats, as_list, choice, flag, limit, number, whole
from ..base.arguments import refuse_unported
from .clique_expansion import (
    CliqueExpansion,
    eigenvector_centrality,
    katz_centrality,
    subhypergraph_centrality,
)
from .kind import HYPERGRAPH
from .laplacian import checked_edge_weights
from .node_arguments import descending
from .pagerank import DAMPING, MAX_ITER, pagerank
from .structure import Hypergraph, check_hypergraph
from .tensor_centrality import tensor_centrality, unit

Centrality = Literal["clique", "Z", "H", "pagerank", "subhypergraph", "katz"]
_TOL = 1e-8


class Settings(NamedTuple):
    """The arguments of `hg_centrality` that bear on its scores."""

    max_iter: int = MAX_ITER
    tol: float = _TOL
    normalize: bool = True
    damping: float = DAMPING
    edge_weights: Floats | None = None
    alpha: float | None = None


def hg_centrality(
    hg: Hypergraph,
    type: Centrality | Iterable[Centrality] = ("clique", "Z", "H"),
    sort_by: str | None = None,
    n: float = math.inf,
    max_iter: int = MAX_ITER,
    tol: float = _TOL,
    normalize: bool = True,
    damping: float = DAMPING,
    edge_weights: Any = None,
    alpha: float | None = None,
    **unported: Any,
) -> pd.DataFrame:
    """Score each node by one or more centralities.

    Only PageRank heeds the cell values. In a disconnected hypergraph, "clique" is 0 outside the
    dominant components.

    Parameters
    ----------
    hg : Hypergraph
    type : one or more of {"clique", "Z", "H", "pagerank", "subhypergraph", "katz"}
        With A the numbers of hyperedges that two nodes share: "clique" is its leading
        eigenvector, "subhypergraph" the logarithm of exp(A)'s diagonal, and "katz" a count of
        walks. "Z" and "H" are tensor eigenvectors, which favour nodes whose fellow members are
        all central. "pagerank" is the walk of `hg_pagerank`.
    sort_by : str, optional
        One of `type`, to list the highest first, with ties by name.
    n : int
        The most rows to return.
    max_iter, tol
        For "Z", "H" and "pagerank": the step limit, and the summed absolute change at which to
        stop.
    normalize : bool
        Scale "clique", "Z" and "H" to length 1, or else to a maximum of 1.
    damping, edge_weights
        As in `hg_pagerank`, but with damping below 1. From an isolated node the walk restarts.
    alpha : float, optional
        What a step counts for in "katz", which needs it. Below one over A's largest eigenvalue.

    Returns
    -------
    pandas.DataFrame
        ``node``, and a column for each `type`.

    Examples
    --------
    >>> star = Hypergraph([[1, 1], [1, 0], [0, 1]], nodes=["hub", "a", "b"])
    >>> hg_centrality(star, ["clique", "katz"], alpha=0.5).round(3)
      node  clique  katz
    0  hub   0.707   3.0
    1    a   0.500   2.0
    2    b   0.500   2.0
    """
    refuse_unported("hg_centrality", unported)
    check_hypergraph(hg)
    types = [choice("type", name, get_args(Centrality)) for name in as_list(type) or [type]]
    if sort_by is not None:
        choice("sort_by", sort_by, types)
    n_rows = limit("n", n)
    settings = Settings(
        whole("max_iter", max_iter),
        number("tol", tol, 0),
        flag("normalize", normalize),
        number("damping", damping, 0, 1, "()"),
        checked_edge_weights(hg, edge_weights),
        None if alpha is None else number("alpha", alpha, 0, ends="()"),
    )
    if "katz" in types and alpha is None:
        raise BadInput("`type` 'katz' needs `alpha`, a small positive number such as 0.01.")
    scores = centralities(hg.incidence, types, settings)
    table = pd.DataFrame({"node": hg.nodes} | scores)
    if sort_by is None:
        return table[:n_rows]
    rows = descending(scores[sort_by], hg.nodes, hg.collation, n_rows)
    return table.take(rows).reset_index(drop=True)


def centralities(
    incidence: csr_array, types: Sequence[str], settings: Settings
) -> dict[str, Floats]:
    """The scores of each type."""
    n, scores = incidence.shape[0], {}
    graph = None if set(types) == {"pagerank"} else CliqueExpansion(incidence)
    with single_threaded_blas():
        for type in dict.fromkeys(types):
            if graph is None or type == "pagerank":
                scores[type] = pagerank(
                    incidence,
                    np.full(n, 1 / n),
                    settings.tol,
                    settings.damping,
                    settings.edge_weights,
                    settings.max_iter,
                )
            else:
                scores[type] = _of_memberships(graph, type, settings)
    return scores


def _of_memberships(graph: CliqueExpansion, type: str, settings: Settings) -> Floats:
    if graph.holds.nnz == 0:
        return np.zeros(graph.n)
    if type == "subhypergraph":
        return subhypergraph_centrality(graph)
    if type == "katz":
        assert settings.alpha is not None
        return katz_centrality(graph, settings.alpha)
    if type == "clique":
        scores = unit(eigenvector_centrality(graph))
    else:
        scores = tensor_centrality(graph.holds, type, settings.max_iter, settings.tol)
    return scores if settings.normalize else scores / scores.max()


declare(
    Analysis(
        hg_centrality,
        HYPERGRAPH,
        columns=Columns(keys=("node",)),
        command=Command(keeps_strays=True),
    )
)
