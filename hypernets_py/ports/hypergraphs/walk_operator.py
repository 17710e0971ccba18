"""The random walk on a hypergraph, as a product of sparse factors that is never multiplied out.

With X the incidence and B its pattern, a `Walk` is A = diag(left) B diag(edge) Xᵀ diag(right).
A product scatters node values into the hyperedges and gathers them back, both along the rows of
X, so no transpose is stored.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ...runtime import simd
from ...runtime.checks import Floats, Ints
from ...runtime.kernels import hot_kernel, kernel, uint64
from ...runtime.simd import WIDTH

# The matrix that a walk stands for: A with B in place of X, which is symmetric if left is right;
# Aᵀ; (A + Aᵀ)/2; or A with X in place of B, which is as symmetric, for one vector at a time.
PATTERN, TRANSPOSED, SYMMETRISED, WEIGHTED = range(4)

Indices = NDArray[np.uint32]


class Walk(NamedTuple):
    form: int
    indptr: Ints
    indices: Indices
    cells: Floats
    left: Floats
    edge: Floats
    right: Floats


def index_arrays(matrix: csr_array) -> tuple[Ints, Indices]:
    """The one pair of index types that kernels take. Unsigned ones need no check for negatives."""
    return matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32, copy=False).view(
        np.uint32
    )


def factors(walk: Walk) -> tuple[csr_array, csr_array]:
    """Sparse U and V with A = UVᵀ."""
    shape, lengths = (len(walk.left), len(walk.edge)), np.diff(walk.indptr)
    u = np.repeat(walk.left, lengths) * walk.edge[walk.indices]
    if walk.form == WEIGHTED:
        u *= walk.cells
    v = np.repeat(walk.right, lengths) * (1.0 if walk.form == PATTERN else walk.cells)
    layout = walk.indices.view(np.int32), walk.indptr
    return csr_array((u, *layout), shape=shape), csr_array((v, *layout), shape=shape)


def dense(walk: Walk) -> Floats:
    """The matrix of a symmetric walk."""
    u, v = factors(walk)
    n, back = u.shape[0], v.T.tocsr()
    matrix = np.empty((n, n))
    for first in range(0, n, 512):
        rows = u[first : first + 512] if n > 512 else u
        (rows @ back).toarray(out=matrix[first : first + 512])
    matrix += matrix.T
    matrix /= 2
    return matrix


def rearranged(walk: Walk) -> tuple[Walk, Ints]:
    """The same walk, laid out for many products, and the old number of each of its nodes.

    Rows of equal length follow each other, so the processor foresees where each one ends. Large
    hyperedges, which have the least `edge`, come first, so their sums share cache lines.
    """
    lengths = np.diff(walk.indptr)
    nodes, edges = np.argsort(lengths, kind="stable"), np.argsort(walk.edge)
    new_edge = np.empty(len(edges), np.uint32)
    new_edge[edges] = np.arange(len(edges))
    indptr, indices = np.append(0, np.cumsum(lengths[nodes])), np.empty_like(walk.indices)
    cells = np.empty(0 if walk.form == PATTERN else len(indices))
    left, right = walk.left[nodes], walk.right[nodes]
    new = Walk(walk.form, indptr, indices, cells, left, walk.edge[edges], right)
    _copy_rows(walk, nodes, new_edge, new)
    return new, nodes


@kernel
def _copy_rows(old: Walk, nodes: Ints, new_edge: Indices, new: Walk) -> None:
    for node in range(nodes.size):
        source, start = uint64(old.indptr[nodes[node]]), uint64(new.indptr[node])
        for at in range(uint64(new.indptr[node + 1]) - start):
            new.indices[start + at] = new_edge[old.indices[source + at]]
            if old.form != PATTERN:
                new.cells[start + at] = old.cells[source + at]


def times(walk: Walk, vector: Floats) -> Floats:
    """The walk's matrix times a vector."""
    out = np.empty(len(vector))
    multiply(walk, vector, out, np.empty(2 * len(walk.edge)))
    return out


def times_columns(walk: Walk, columns: Floats) -> Floats:
    """A symmetric walk's matrix times a matrix."""
    blocks = to_blocks(columns)
    out = np.empty_like(blocks)
    multiply_blocks(walk, blocks, out, block_scratch(walk))
    return from_blocks(out, columns.shape[1])


def to_blocks(columns: Floats) -> Floats:
    """Regroup an n-by-k matrix as blocks of eight columns, each row after row, padded with 0."""
    n, k = columns.shape
    wide = np.zeros((n, simd.padded(k)))
    wide[:, :k] = columns
    return np.ascontiguousarray(wide.reshape(n, -1, WIDTH).swapaxes(0, 1)).reshape(-1, n * WIDTH)


def from_blocks(blocks: Floats, k: int) -> Floats:
    """Undo `to_blocks`."""
    wide = blocks.reshape(len(blocks), -1, WIDTH).swapaxes(0, 1).reshape(-1, len(blocks) * WIDTH)
    return np.ascontiguousarray(wide[:, :k])


def block_scratch(walk: Walk) -> Floats:
    """Work space for `multiply_blocks`."""
    return simd.aligned_zeros(len(walk.edge) * WIDTH * (1 if walk.form == PATTERN else 2))


@kernel
def multiply(walk: Walk, vector: Floats, out: Floats, sums: Floats) -> None:
    """Write the product to `out`. `sums` is work space of two numbers per hyperedge."""
    if walk.form == SYMMETRISED:
        _multiply_both_ways(walk, vector, out, sums)
        return
    for edge in range(walk.edge.size):
        sums[edge] = 0.0
    for node in range(walk.left.size):
        value = walk.left[node] * vector[node]
        start, stop = uint64(walk.indptr[node]), uint64(walk.indptr[node + 1])
        if walk.form == WEIGHTED:
            for cell in range(start, stop):
                sums[walk.indices[cell]] += value * walk.cells[cell]
        else:
            for cell in range(start, stop):
                sums[walk.indices[cell]] += value
    for edge in range(walk.edge.size):
        sums[edge] *= walk.edge[edge]
    for node in range(walk.left.size):
        start, stop = uint64(walk.indptr[node]), uint64(walk.indptr[node + 1])
        weighted = walk.form != PATTERN
        out[node] = walk.right[node] * _gather(walk, sums, start, stop, weighted)


@hot_kernel
def _term(walk: Walk, sums: Floats, cell: int, weighted: bool) -> float:
    return sums[walk.indices[cell]] * walk.cells[cell] if weighted else sums[walk.indices[cell]]


@hot_kernel
def _gather(walk: Walk, sums: Floats, at: int, stop: int, weighted: bool) -> float:
    # Four running sums, because each addition would otherwise wait for the one before.
    a = b = c = d = 0.0
    while at + uint64(4) <= stop:
        a += _term(walk, sums, at, weighted)
        b += _term(walk, sums, at + uint64(1), weighted)
        c += _term(walk, sums, at + uint64(2), weighted)
        d += _term(walk, sums, at + uint64(3), weighted)
        at += uint64(4)
    while at < stop:
        a += _term(walk, sums, at, weighted)
        at += uint64(1)
    return (a + b) + (c + d)


@hot_kernel
def _multiply_both_ways(walk: Walk, vector: Floats, out: Floats, sums: Floats) -> None:
    # The two directions share their indices, so their sums sit side by side.
    for at in range(2 * walk.edge.size):
        sums[at] = 0.0
    for node in range(walk.left.size):
        values = simd.pair(walk.right[node] * vector[node], walk.left[node] * vector[node])
        for cell in range(uint64(walk.indptr[node]), uint64(walk.indptr[node + 1])):
            at, share = 2 * walk.indices[cell], simd.pair(walk.cells[cell], 1.0) * values
            simd.store(sums, at, simd.load_pair(sums, at) + share)
    for edge in range(walk.edge.size):  # Each direction goes back by the other's cells.
        scale = walk.edge[edge] / 2
        sums[2 * edge], sums[2 * edge + 1] = scale * sums[2 * edge + 1], scale * sums[2 * edge]
    for node in range(walk.left.size):
        cell, stop = uint64(walk.indptr[node]), uint64(walk.indptr[node + 1])
        even = odd = simd.pair(0.0, 0.0)
        while cell + uint64(1) < stop:
            even += _both_terms(walk, sums, cell)
            odd += _both_terms(walk, sums, cell + uint64(1))
            cell += uint64(2)
        total = even + odd + _both_terms(walk, sums, cell) if cell < stop else even + odd
        out[node] = walk.right[node] * simd.lane(total, 0) + walk.left[node] * simd.lane(total, 1)


@hot_kernel
def _both_terms(walk: Walk, sums: Floats, cell: int) -> simd.Lanes:
    return simd.pair(walk.cells[cell], 1.0) * simd.load_pair(sums, 2 * walk.indices[cell])


@kernel
def multiply_blocks(walk: Walk, blocks: Floats, out: Floats, sums: Floats) -> None:
    """`multiply` for a symmetric walk and eight vectors at a time, laid out by `to_blocks`."""
    both_ways, zero = walk.form == SYMMETRISED, simd.spread(0.0)
    stride = 2 * WIDTH if both_ways else WIDTH
    for block in range(len(blocks)):
        for at in range(sums.size):
            sums[at] = 0.0
        for node in range(walk.left.size):
            row = simd.load(blocks, block * blocks.shape[1] + node * WIDTH)
            plain = row * simd.load_one(walk.left, node)
            weighted = row * simd.load_one(walk.right, node)
            for cell in range(uint64(walk.indptr[node]), uint64(walk.indptr[node + 1])):
                at = stride * walk.indices[cell]
                simd.store(sums, at, simd.load(sums, at) + plain)
                if both_ways:
                    share = simd.load_one(walk.cells, cell) * weighted
                    simd.store(sums, at + WIDTH, simd.load(sums, at + WIDTH) + share)
        for edge in range(walk.edge.size):
            for at in range(stride * edge, stride * (edge + 1), WIDTH):
                simd.store(sums, at, simd.load(sums, at) * simd.load_one(walk.edge, edge))
        for node in range(walk.left.size):
            forward = backward = zero
            for cell in range(uint64(walk.indptr[node]), uint64(walk.indptr[node + 1])):
                at = stride * walk.indices[cell]
                forward += simd.load(sums, at + stride - WIDTH)
                if both_ways:
                    backward += simd.load_one(walk.cells, cell) * simd.load(sums, at)
            row = forward * simd.load_one(walk.left, node)
            if both_ways:
                row = (row + backward * simd.load_one(walk.right, node)) * simd.spread(0.5)
            simd.store(out, block * blocks.shape[1] + node * WIDTH, row)
