"""The Z- and H-eigenvector centralities of Benson (2019).

A node's pull y is the sum, over its hyperedges of two or more, of the product of the other members'
scores. Z has y ∝ x, and H has y ∝ x to the power of the largest size less one.
"""

import math

import numpy as np
from scipy.sparse import csr_array

from ...errors import NotConverged, warn
from ...runtime.checks import Floats, Ints
from ...runtime.kernels import kernel, uint64
from .walk_operator import Indices, index_arrays

_TINY = 1e-280  # Sums above this have lost nothing to underflow.
_FAR = 1e-3  # A summed absolute difference between two vectors of length 1.


def tensor_centrality(holds: csr_array, type: str, max_iter: int, tol: float) -> Floats:
    """Repeat x ← x + y at length 1. `holds` is B, without hyperedges of one member."""
    n, by_edge, layout = holds.shape[0], holds.T, index_arrays(holds)
    root = 1 if type == "Z" else holds.sum(axis=0).max() - 1
    scores = np.full(n, n**-0.5)
    for _ in range(max_iter):
        # In logarithms, since a product over hundreds of members is below the smallest double.
        logs = np.log(np.maximum(scores, _TINY))
        products = by_edge @ logs
        log_pulls = (_log_sums(*layout, products, np.exp(products)) - logs) / root
        before, scores = scores, unit(scores + np.exp(log_pulls))
        if np.abs(scores - before).sum() < tol:
            break
    else:
        message = f"{type} centrality did not converge in {max_iter:,} steps; raise `max_iter`."
        warn(message, NotConverged)
        return scores
    direction = unit(np.exp(log_pulls - log_pulls.max()))
    if type == "Z" and np.abs(direction - scores).sum() > max(_FAR, math.sqrt(tol)):
        warn(
            "Z centrality has stalled, as products over hyperedges this large all but vanish. Its "
            "scores say little; use 'H' or 'clique'.",
            NotConverged,
        )
    return scores


def unit(vector: Floats) -> Floats:
    """`vector` at length 1."""
    return vector / math.sqrt(np.square(vector).sum())


@kernel
def _log_sums(indptr: Ints, edges: Indices, logs: Floats, values: Floats) -> Floats:
    """For each node, ln Σ `values` over its hyperedges; from their `logs` if those underflow."""
    out = np.empty(indptr.size - 1)
    for node in range(out.size):
        first, stop = uint64(indptr[node]), uint64(indptr[node + 1])
        total = shift = 0.0
        for cell in range(first, stop):
            total += values[edges[cell]]
        if total < _TINY:
            total, shift = 0.0, -math.inf
            for cell in range(first, stop):
                shift = max(shift, logs[edges[cell]])
            for cell in range(first, stop):
                total += math.exp(logs[edges[cell]] - shift)
        out[node] = shift + np.log(total)
    return out
