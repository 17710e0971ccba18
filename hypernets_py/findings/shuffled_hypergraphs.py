"""Hypergraphs with the degrees of a given one and no other structure."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ..runtime.checks import Floats, Ints
from ..runtime.kernels import kernel

# In a round every node trades once. On news texts, the share of memberships left in place has
# settled by then.
_ROUNDS = 40


def shuffled_incidence(incidence: csr_array, seed: int) -> csr_array:
    """Deal the memberships anew, so that each node keeps its degree and each hyperedge its size.

    This is the Curveball algorithm: pairs of nodes pool the hyperedges that they do not share,
    and deal them out at random. A cell's value stays with its hyperedge.
    """
    random = np.random.default_rng(seed)
    starts, edges = incidence.indptr.astype(np.int64), incidence.indices.astype(np.int64)
    cells, seen = incidence.data.copy(), np.zeros(incidence.shape[1], np.uint8)
    pool = np.empty(2 * int(np.diff(starts).max()), np.int64)
    for _ in range(_ROUNDS):
        nodes = random.permutation(incidence.shape[0])
        _trade(starts, edges, cells, nodes, random.random(len(edges)), seen, pool)
    return csr_array((cells, edges, starts), shape=incidence.shape).sorted_indices()


@kernel
def _trade(
    starts: Ints,
    edges: Ints,
    cells: Floats,
    nodes: Ints,
    uniforms: Floats,
    seen: NDArray[np.uint8],
    pool: Ints,
) -> None:
    for pair in range(0, nodes.size - 1, 2):
        for node in nodes[pair : pair + 2]:
            for at in range(starts[node], starts[node + 1]):
                seen[edges[at]] += 1
        size = 0
        for node in nodes[pair : pair + 2]:
            for at in range(starts[node], starts[node + 1]):
                pool[size] = at
                size += seen[edges[at]] == 1
                seen[edges[at]] = 0
        for last in range(size - 1, 0, -1):
            at = pool[last]
            other = pool[int(uniforms[at] * (last + 1))]
            edges[at], edges[other] = edges[other], edges[at]
            cells[at], cells[other] = cells[other], cells[at]
