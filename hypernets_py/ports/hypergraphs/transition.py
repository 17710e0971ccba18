"""From an incidence matrix to T = I - L, for Zhou's Laplacian and the random-walk one.

X is the incidence, B its pattern of 0 and 1, and W the edge weights. The diagonal matrices Dv,
De and Dx hold the node degrees BW1, the hyperedges' sizes Bᵀ1, and their totals Xᵀ1.
"""

from typing import Literal, NamedTuple, get_args

import numpy as np
from scipy.sparse import csr_array

from ...runtime.checks import Floats, Ints
from ...runtime.kernels import kernel
from .stationary import stationary
from .walk_operator import PATTERN, SYMMETRISED, TRANSPOSED, Indices, Walk, index_arrays

LaplacianType = Literal["zhou", "random_walk"]
TYPES = get_args(LaplacianType)


class Similarity(NamedTuple):
    """T = I - L, whose leading eigenvector is √pi, with eigenvalue 1."""

    walk: Walk
    pi: Floats
    edge_weights: Floats


def similarity(incidence: csr_array, type: str, edge_weights: Floats | None = None) -> Similarity:
    """T for a connected hypergraph. Empty hyperedges count for nothing.

    Zhou's is Dv^-½ B W De^-1 Bᵀ Dv^-½. The walk's is the symmetric part of Π^½ P Π^-½, where Π
    holds the stationary distribution of P.
    """
    if type == "zhou":
        layout = index_arrays(incidence)
        weights = np.ones(incidence.shape[1]) if edge_weights is None else edge_weights
        sizes = _edge_sums(layout[1], incidence.data, np.zeros((incidence.shape[1], 2)))[:, 0]
        degrees = _node_sums(*layout, weights, np.empty(incidence.shape[0]))
        scale, per_member = 1 / np.sqrt(degrees), weights / np.maximum(sizes, 1)
        walk = Walk(PATTERN, *layout, incidence.data, scale, per_member, scale)
        return Similarity(walk, degrees / degrees.sum(), weights)
    step, weights = transition(incidence, edge_weights)
    pi = stationary(step, guess=1 / step.left)
    root = np.sqrt(pi)
    walk = step._replace(form=SYMMETRISED, left=step.left * root, right=1 / root)
    return Similarity(walk, pi, weights)


def transition(incidence: csr_array, edge_weights: Floats | None = None) -> tuple[Walk, Floats]:
    """The walk that carries a distribution one step on (Pᵀ), and the edge weights it uses.

    P = Dv^-1 B W Dx^-1 Xᵀ picks a hyperedge by its weight, then a member by its cell.
    The default weight is 1 plus the population standard deviation of a hyperedge's cells.
    """
    (n, n_edges), layout = incidence.shape, index_arrays(incidence)
    sizes, totals = _edge_sums(layout[1], incidence.data, np.zeros((n_edges, 2))).T
    weights = edge_weights
    if weights is None:
        sizes = np.maximum(sizes, 1)
        squares = _edge_squares(layout[1], incidence.data, totals / sizes, np.zeros(n_edges))
        weights = 1 + np.sqrt(squares / sizes)
    degrees = _node_sums(*layout, weights, np.empty(n))
    per_unit = weights / np.where(totals > 0, totals, 1)
    return Walk(TRANSPOSED, *layout, incidence.data, 1 / degrees, per_unit, np.ones(n)), weights


@kernel
def _edge_sums(indices: Indices, cells: Floats, out: Floats) -> Floats:
    """Each hyperedge's size and total."""
    for cell in range(indices.size):
        out[indices[cell], 0] += 1
        out[indices[cell], 1] += cells[cell]
    return out


@kernel
def _edge_squares(indices: Indices, cells: Floats, means: Floats, out: Floats) -> Floats:
    for cell in range(indices.size):
        gap = cells[cell] - means[indices[cell]]
        out[indices[cell]] += gap * gap
    return out


@kernel
def _node_sums(indptr: Ints, indices: Indices, weights: Floats, out: Floats) -> Floats:
    for node in range(out.size):
        total = 0.0
        for cell in range(indptr[node], indptr[node + 1]):
            total += weights[indices[cell]]
        out[node] = total
    return out
