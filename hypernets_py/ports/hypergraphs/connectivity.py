"""The connected components of a hypergraph."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ...errors import Disconnected
from ...runtime.checks import Ints, listing
from ...runtime.kernels import hot_kernel, kernel
from .structure import Hypergraph
from .walk_operator import index_arrays


def component_roots(incidence: csr_array) -> Ints:
    """For each node, the first node of its component."""
    roots = np.arange(incidence.shape[0])
    _join(*index_arrays(incidence), roots, np.full(incidence.shape[1], -1))
    return roots


def is_connected(incidence: csr_array) -> bool:
    """Whether every node can be reached from every other."""
    return not component_roots(incidence).any()


def component_labels(incidence: csr_array) -> Ints:
    """Each node's component, from 0: the largest first, and equal ones by their first node."""
    _, labels, sizes = np.unique(
        component_roots(incidence), return_inverse=True, return_counts=True
    )
    return np.argsort(np.argsort(-sizes, kind="stable"))[labels]


def require_connected(hg: Hypergraph) -> None:
    """Refuse a hypergraph that is in pieces, and describe them."""
    if is_connected(hg.incidence):
        return
    labels = component_labels(hg.incidence)
    sizes = np.bincount(labels)
    pieces = [f"{size:,} ({listing(hg.nodes[labels == i], 3)})" for i, size in enumerate(sizes[:4])]
    raise Disconnected(
        f"The hypergraph is disconnected: its {len(sizes):,} components have these numbers of "
        f"nodes: {'; '.join(pieces)}{'; ...' if len(sizes) > 4 else ''}. Keep the largest with "
        'hg_subset(hg, component="largest"), or add hyperedges that join them (for texts, '
        "filter fewer words)."
    )


@hot_kernel
def _root(roots: Ints, node: int) -> int:
    while roots[node] != node:
        roots[node] = roots[roots[node]]
        node = roots[node]
    return node


@kernel
def _join(indptr: Ints, indices: NDArray[np.uint32], roots: Ints, member: Ints) -> None:
    """Union-find. `member` holds one node of each hyperedge seen so far, usually its root."""
    for node in range(roots.size):
        root = node
        for cell in range(indptr[node], indptr[node + 1]):
            edge = indices[cell]
            if member[edge] != root:
                if member[edge] >= 0:
                    other = _root(roots, member[edge])
                    roots[root] = roots[other] = root if root < other else other
                    root = roots[root]
                member[edge] = root
    for node in range(roots.size):
        roots[node] = roots[roots[node]]
