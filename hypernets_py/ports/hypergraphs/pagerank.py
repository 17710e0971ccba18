"""PageRank on the random walk that follows a hypergraph's cell values."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ...analysis.declaration import Analysis, Command, declare
from ...analysis.tables import Columns
from ...errors import BadInput, NotConverged, warn
from ...runtime.checks import Floats, choice, limit, listing, number, whole
from ..base.arguments import refuse_unported
from .connectivity import require_connected
from .kind import HYPERGRAPH
from .laplacian import checked_edge_weights
from .node_arguments import named_weights, places_of, score_table
from .structure import Hypergraph, check_hypergraph
from .transition import transition
from .walk_operator import times

DAMPING, MAX_ITER = 0.85, 1000


def hg_pagerank(
    hg: Hypergraph,
    damping: float = DAMPING,
    personalized: Any = None,
    edge_weights: Any = None,
    sort_by: str | None = None,
    n: float = math.inf,
    max_iter: int = MAX_ITER,
    tol: float = 1e-12,
    **unported: Any,
) -> pd.DataFrame:
    """Score each node by how often a random walk with restarts visits it.

    A step picks one of the node's hyperedges by its weight, then a member by its cell.

    Parameters
    ----------
    hg : Hypergraph
        Every node must be in a hyperedge.
    damping : float
        The chance of a step rather than a restart. 1 needs a connected hypergraph.
    personalized : node names, or a dict or numeric Series of weights by name, optional
        Where the walk restarts; by default, anywhere.
    edge_weights : optional
        As in `hg_laplacian` with type "random_walk".
    sort_by : {None, "pagerank"}
        Node order, or highest first with ties by name.
    n : int
        The most rows to return.
    max_iter, tol
        The step limit, and the summed absolute change at which to stop.

    Returns
    -------
    pandas.DataFrame
        ``node, pagerank``. The scores of all nodes sum to 1.

    Examples
    --------
    >>> hg = Hypergraph([[1, 0], [1, 1], [0, 1]], nodes=["a", "b", "c"])
    >>> hg_pagerank(hg, sort_by="pagerank", n=2).round(3)
      node  pagerank
    0    b     0.475
    1    a     0.262
    """
    refuse_unported("hg_pagerank", unported)
    check_hypergraph(hg)
    damping, n_rows = number("damping", damping, 0, 1, "(]"), limit("n", n)
    max_iter, tol = whole("max_iter", max_iter), number("tol", tol, 0)
    if sort_by is not None:
        choice("sort_by", sort_by, ("pagerank",))
    restart, weights = _restart(hg, personalized), checked_edge_weights(hg, edge_weights)
    if len(isolated := hg.nodes[np.diff(hg.incidence.indptr) == 0]):
        raise BadInput(
            f"The walk cannot leave {listing(isolated)}, in no hyperedge. Drop such nodes with "
            "hg_subset(hg, edges=hg.hyperedges)."
        )
    if damping == 1:  # Without restarts, each component would keep whatever it started with.
        require_connected(hg)
    scores = pagerank(hg.incidence, restart, tol, damping, weights, max_iter)
    return score_table(hg, "pagerank", scores, sort_by is not None, n_rows)


def pagerank(
    incidence: csr_array,
    restart: Floats,
    tol: float,
    damping: float = DAMPING,
    edge_weights: Floats | None = None,
    max_iter: int = MAX_ITER,
) -> Floats:
    """The first iterate that is within `tol` of the one before, or the last, with a warning.

    From an isolated node the walk restarts.
    """
    with np.errstate(divide="ignore"):  # The degree of an isolated node is never used.
        step, _ = transition(incidence, edge_weights)
    isolated = np.flatnonzero(np.diff(incidence.indptr) == 0)
    scores, restarting = restart, (1 - damping) * restart
    for _ in range(max_iter):
        stepped = times(step, scores)
        if len(isolated):
            stepped += scores[isolated].sum() * restart
        before, scores = scores, damping * stepped + restarting
        if np.abs(scores - before).sum() < tol:
            return scores
    warn(f"PageRank did not converge in {max_iter:,} steps; raise `max_iter`.", NotConverged)
    return scores


def _restart(hg: Hypergraph, personalized: Any) -> Floats:
    restart = np.zeros(len(hg.nodes))
    if personalized is None:
        restart[:] = 1
    elif isinstance(personalized, Mapping) or (
        isinstance(personalized, pd.Series) and personalized.dtype.kind in "iuf"
    ):
        weights = named_weights("personalized", personalized)
        restart[places_of("personalized", weights.index, hg.nodes)] = weights
    else:
        restart[places_of("personalized", personalized, hg.nodes)] = 1
    if not restart.any():
        raise BadInput("`personalized` gives no node any weight; name at least one.")
    return restart / restart.sum()


declare(
    Analysis(
        hg_pagerank, HYPERGRAPH, columns=Columns(keys=("node",)), command=Command(keeps_strays=True)
    )
)
