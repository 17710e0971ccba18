"""Centralities in the graph that joins the members of each hyperedge.

Its matrix A is BBᵀ with a zero diagonal: how many hyperedges each two nodes share. It is formed
only for small components.
"""

import functools
from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from ...errors import BadInput, HypernetsError, NotConverged, warn
from ...runtime.checks import Floats, Ints
from .connectivity import component_labels

_TIE = 2.0**-26
_KATZ_MARGIN = 1e-10
_DENSE_UP_TO = 100  # Nodes, for the leading eigenvectors.
_WHOLE_SPECTRUM_UP_TO = 2_000
_ACCURACY = 1e-12
_FAINT = 1e-10  # The square of an eigenvector's entry has too few digits below this.
_COLUMNS_AT_ONCE = 32


class CliqueExpansion:
    """A, as an operator. `holds` is B, less the hyperedges of one member, which add nothing."""

    def __init__(self, incidence: csr_array) -> None:
        holds = incidence.sign()
        self.holds = holds[:, np.flatnonzero(holds.sum(axis=0) > 1)]
        self.degrees = np.diff(self.holds.indptr).astype(float)
        self.n = len(self.degrees)

    def times(self, columns: Floats) -> Floats:
        """A times a vector or a matrix."""
        return self.holds @ (self.holds.T @ columns) - (self.degrees * columns.T).T

    def eigenpairs(self, count: int) -> tuple[Floats, Floats]:
        """At least the `count` largest eigenvalues, descending, and a column for each."""
        from scipy.sparse import linalg  # Slow to import.

        if self.n <= max(_DENSE_UP_TO, count):
            matrix = (self.holds @ self.holds.T).toarray() - np.diag(self.degrees)
            values, vectors = np.linalg.eigh(matrix)
            return values[::-1], vectors[:, ::-1]
        operator = linalg.LinearOperator((self.n, self.n), self.times, dtype=float)
        start = np.random.default_rng(0).uniform(1, 2, self.n)
        try:
            values, vectors = linalg.eigsh(operator, count, which="LA", v0=start, tol=1e-14)
        except linalg.ArpackNoConvergence:
            raise HypernetsError(
                "The largest eigenvalues are too close together to separate. The hypergraph is "
                "close to a long chain; use `type` 'pagerank'."
            ) from None
        return values[::-1], vectors[:, ::-1]

    @functools.cached_property
    def components(self) -> list[Ints]:
        """The nodes of each component of two or more."""
        labels = component_labels(self.holds)
        sizes = np.bincount(labels)
        return np.split(np.argsort(labels, kind="stable"), np.cumsum(sizes[sizes > 1]))[:-1]

    def among(self, nodes: Ints) -> "CliqueExpansion":
        """The part of A that belongs to one component."""
        if len(nodes) == self.n:
            return self
        rows = self.holds[nodes]
        columns = np.unique(rows.indices, return_inverse=True)[1]
        return CliqueExpansion(csr_array((rows.data, columns, rows.indptr)))

    def leading_components(self) -> Iterator[tuple[float, Ints, Floats]]:
        """The top eigenvalue, nodes and unit Perron vector of each component that may lead."""
        row_sums, largest = self.times(np.ones(self.n)), 0.0
        for nodes in self.components:
            # The eigenvalue lies between the least and the greatest of the row sums.
            if (bound := row_sums[nodes].max()) < largest * (1 - _TIE):
                continue
            if bound == row_sums[nodes].min():
                value, vector = bound, np.full(len(nodes), len(nodes) ** -0.5)
            else:
                part = self.among(nodes)
                values, vectors = part.eigenpairs(1)
                # One more product gives nodes with the same hyperedges the same score, bit for bit.
                product = part.holds @ (part.holds.T @ np.abs(vectors[:, 0]))
                value, vector = values[0], product / (values[0] + part.degrees)
            largest = max(largest, value)
            yield value, nodes, vector


def eigenvector_centrality(graph: CliqueExpansion) -> Floats:
    """The part of the constant vector in A's leading eigenspace, at any scale."""
    found, scores = list(graph.leading_components()), np.zeros(graph.n)
    largest = max((value for value, _, _ in found), default=0)
    for value, nodes, vector in found:
        if value >= largest * (1 - _TIE):
            scores[nodes] = vector * vector.sum()
    return scores


def katz_centrality(graph: CliqueExpansion, alpha: float) -> Floats:
    """(I - αA)⁻¹αA·1: the walks from each node, of which a step counts for α."""
    from scipy.sparse import linalg

    largest = max((value for value, _, _ in graph.leading_components()), default=0)
    if alpha * largest >= 1 - _KATZ_MARGIN:
        raise BadInput(
            f"`alpha` must be below {1 / largest:.6g}, one over the largest eigenvalue, not "
            f"{alpha:g}; the sum over all walks would be infinite."
        )
    shape, direct = (graph.n, graph.n), alpha * graph.times(np.ones(graph.n))
    operator = linalg.LinearOperator(shape, lambda x: x - alpha * graph.times(x), dtype=float)
    scores, unfinished = linalg.cg(operator, direct, rtol=1e-14, maxiter=1000 + 10 * graph.n)
    if unfinished:
        warn("Katz centrality did not converge; lower `alpha`.", NotConverged)
    return scores


def subhypergraph_centrality(graph: CliqueExpansion) -> Floats:
    """The logarithm of exp(A)'s diagonal, which is Σ v²·exp(λ) over the eigenpairs.

    In a large component the first pair often outweighs all others. Nodes for which it does not,
    or whose entries are lost in rounding, have their closed walks summed.
    """
    scores = np.zeros(graph.n)
    for nodes in graph.components:
        part = graph.among(nodes)
        values, vectors = part.eigenpairs(2)
        is_close = np.exp(values[1] - values[0]) > _ACCURACY / part.n**2
        if is_close and len(values) < part.n <= _WHOLE_SPECTRUM_UP_TO:
            values, vectors = part.eigenpairs(part.n)
        weights = np.exp(values - values[0])
        sums = np.square(vectors) @ weights
        left_out = weights[-1] if len(values) < part.n else 0.0
        is_sure = sums > max(_FAINT, left_out / _ACCURACY)
        scores[nodes[is_sure]] = values[0] + np.log(sums[is_sure])
        unsure = np.flatnonzero(~is_sure)
        for first in range(0, len(unsure), _COLUMNS_AT_ONCE):
            some = unsure[first : first + _COLUMNS_AT_ONCE]
            scores[nodes[some]] = _log_closed_walks(part, some, values[0])
    return scores


def _log_closed_walks(graph: CliqueExpansion, nodes: Ints, largest: float) -> Floats:
    """ln ‖exp(A/2)·e‖² for each node's unit vector e. No term of the series is negative."""
    term = np.zeros((graph.n, len(nodes)))
    term[nodes, np.arange(len(nodes))] = 1
    total, log_scales, step = term.copy(), np.zeros(len(nodes)), 0
    # From half the largest eigenvalue on, each term is shorter than the one before.
    while step < largest / 2 or term.max() > _ACCURACY / graph.n:
        step += 1
        term = graph.times(term) / (2 * step)
        total += term
        scales = total.max(axis=0)
        term /= scales
        total /= scales
        log_scales += np.log(scales)
    return 2 * log_scales + np.log(np.square(total).sum(axis=0))
