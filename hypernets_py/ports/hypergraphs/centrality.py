"""Eigenvector centrality in the graph that joins the members of each hyperedge."""

import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ...analysis.declaration import Analysis, declare
from ...analysis.tables import Columns
from ...errors import BadInput, NotConverged, warn
from ...runtime.checks import Floats, as_list, choice, limit, number, whole
from ..base.arguments import refuse_unported
from .kind import HYPERGRAPH
from .node_arguments import score_table
from .structure import Hypergraph, check_hypergraph
from .walk_operator import PATTERN, Walk, index_arrays, times


def hg_centrality(
    hg: Hypergraph,
    type: str | Iterable[str] = "clique",
    sort_by: str | None = None,
    n: float = math.inf,
    max_iter: int = 1000,
    tol: float = 1e-8,
    **unported: Any,
) -> pd.DataFrame:
    """Score each node by the leading eigenvector of the counts of shared hyperedges.

    Cell values are ignored. In a disconnected hypergraph, nodes outside the dominant component
    score about 0.

    Parameters
    ----------
    hg : Hypergraph
    type : {"clique"}
        R's tensor centralities "Z" and "H" are not ported.
    sort_by : {None, "clique"}
        Node order, or highest first with ties by name.
    n : int
        The most rows to return.
    max_iter, tol
        The step limit, and the summed absolute change at which to stop.

    Returns
    -------
    pandas.DataFrame
        ``node, clique``. The squares of all nodes' scores sum to 1, unless no two nodes meet.

    Examples
    --------
    >>> star = Hypergraph([[1, 1], [1, 0], [0, 1]], nodes=["hub", "a", "b"])
    >>> hg_centrality(star)["clique"].round(3).tolist()
    [0.707, 0.5, 0.5]
    """
    refuse_unported("hg_centrality", unported)
    check_hypergraph(hg)
    for name in as_list(type) or [type]:
        if name in ("Z", "H"):
            raise BadInput(f"`type` {name!r} is not ported from R; use 'clique'.")
        choice("type", name, ("clique",))
    if sort_by is not None:
        choice("sort_by", sort_by, ("clique",))
    n_rows = limit("n", n)
    scores = clique_centrality(hg.incidence, whole("max_iter", max_iter), number("tol", tol, 0))
    return score_table(hg, "clique", scores, sort_by is not None, n_rows)


def clique_centrality(incidence: csr_array, max_iter: int, tol: float) -> Floats:
    """Power iteration on BBᵀ without its diagonal, which is never formed."""
    ones = np.ones(incidence.shape[0])
    shared = (np.bincount(incidence.indices, minlength=incidence.shape[1]) > 1).astype(float)
    if not shared.any():
        return 0 * ones
    layout = index_arrays(incidence)
    walk = Walk(PATTERN, *layout, incidence.data, ones, shared, ones)
    diagonal = np.diff(np.append(0, np.cumsum(shared[incidence.indices]))[incidence.indptr])

    def step(scores: Floats) -> Floats:
        return _unit(times(walk, scores) - diagonal * scores)

    scores, converged = _iterate(step, _unit(ones), max_iter, tol)
    if not converged:
        # On a star, or any two-sided graph, the iterates swing between two vectors. Half steps
        # have the same limit and do not swing. They come second so that all else stays R's.
        following = step(scores)
        if _change(step(following), scores) < 0.1 * _change(following, scores):
            scores, converged = _iterate(lambda x: _unit(x + step(x)), scores, max_iter, tol)
    if not converged:
        warn(f"Centrality did not converge in {max_iter:,} steps; raise `max_iter`.", NotConverged)
    return scores


def _iterate(
    step: Callable[[Floats], Floats], scores: Floats, max_iter: int, tol: float
) -> tuple[Floats, bool]:
    for _ in range(max_iter):
        if _change(following := step(scores), scores) < tol:
            return scores, True  # R, too, keeps the earlier of the two.
        scores = following
    return scores, False


def _unit(vector: Floats) -> Floats:
    return vector / math.sqrt(np.square(vector).sum())


def _change(a: Floats, b: Floats) -> float:
    return float(np.abs(a - b).sum())


declare(Analysis(hg_centrality, HYPERGRAPH, columns=Columns(keys=("node",), iterative=".*")))
