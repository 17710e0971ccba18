"""Warn of weights that the chosen Laplacian does not use."""

import numpy as np

from ...errors import warn
from .structure import Hypergraph


def warn_of_ignored_weights(hg: Hypergraph, type: str, has_edge_weights: bool) -> None:
    """Zhou's Laplacian ignores the cells. The walk uses only their ratios in a hyperedge."""
    if hg.text is not None:
        if type == "zhou" and hg.text.weight == "tfidf" and not has_edge_weights:
            warn(
                "Zhou's Laplacian ignores the tf-idf weights. To use them, set `type` to "
                "'random_walk'; or weigh each word by its idf, with `edge_weights` 'idf'."
            )
        return
    if not _cells_are_weights(hg) or np.ptp(cells := hg.incidence.data) == 0:
        return
    one_of_each = np.empty(len(hg.hyperedges))
    one_of_each[hg.incidence.indices] = cells
    if (cells == one_of_each[hg.incidence.indices]).all():
        if not has_edge_weights:
            warn(
                "The weights are the same within each hyperedge, as in an edge list, so both "
                "types of Laplacian ignore them. To use them, give them as `edge_weights`: in "
                "Python, edge_weights=hg.incidence.max(axis=0).toarray().ravel()."
            )
    elif type == "zhou":
        warn(
            "Zhou's Laplacian ignores the weights of the memberships. To use them, set `type` "
            "to 'random_walk'."
        )


def _cells_are_weights(hg: Hypergraph) -> bool:
    """Whether the user chose the cells, as opposed to plain counts or a constructor's default."""
    if hg.incidence.nnz == 0:
        return False
    if hg.recipe is None:
        return bool((hg.incidence.data != np.floor(hg.incidence.data)).any())
    if isinstance(hg.recipe.data, Hypergraph):  # A subset.
        return _cells_are_weights(hg.recipe.data)
    return "actor" in hg.recipe.arguments and hg.recipe.arguments.get("weight") is not None
