"""Neighbour counts and diameters, by breadth-first searches from 512 nodes at a time.

Each node and hyperedge holds one bit per search, so the memory is linear in their number.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ...runtime import simd
from ...runtime.checks import Bools, Floats, Ints
from ...runtime.kernels import hot_kernel, kernel
from ...runtime.simd import WIDTH
from ...runtime.threads import checkpoint, thread_map, worker_count
from .walk_operator import Indices, index_arrays

_AT_ONCE = 64 * WIDTH
_MOST_THREADS = 4  # Each has a copy of the bits.
_SWEEPS = 3
_PUSH_COST = 4  # Per link, against a pull.

_Bits = NDArray[np.uint64]


class _Side(NamedTuple):
    """The nodes or the hyperedges: their links to the other side, and the searches on them."""

    indptr: Ints
    indices: Indices
    bits: _Bits
    front: Ints  # Starts with the items that may have a bit.
    in_front: Bools


def neighbour_counts(incidence: csr_array) -> Ints:
    """For each node, how many others share a hyperedge with it."""
    n, by_edge = incidence.shape[0], incidence.T.tocsr()
    firsts = range(0, n, _AT_ONCE)
    n_parts = min(worker_count(None), _MOST_THREADS, len(firsts))

    def count(part: int) -> Ints:
        nodes, edges, counts = _side(incidence), _side(by_edge), np.zeros(n, np.int64)
        for first in firsts[part::n_parts]:
            checkpoint()
            sources = np.arange(first, min(first + _AT_ONCE, n))
            _start(nodes, sources, sources - first)
            met = nodes.front[: _hop(nodes, edges, len(sources))]
            # Meeting is mutual, so each node counts the searches that reached it.
            _count_and_clear(nodes.bits, met, counts)
        return counts

    return np.sum(thread_map(count, range(n_parts)), axis=0) - (np.diff(incidence.indptr) > 0)


def diameters(incidence: csr_array, labels: Ints) -> Ints:
    """The longest shortest path in each component, given each node's component.

    Two nodes are no further apart than their distances from a centre add up to. So searches
    start from the rim, and stop when the rest are too near the centre to do better (the iFUB
    method). Searches in different components share a bit, as they cannot meet.
    """
    nodes, edges = _side(incidence), _side(incidence.T.tocsr())
    longest = np.zeros(labels.max() + 1, np.int64)

    def search(sources: Ints, slots: Ints) -> Ints:
        depths = np.zeros(len(labels), np.int64)
        _start(nodes, sources, slots)
        _search(nodes, edges, len(sources), nodes.bits.copy(), depths)
        np.maximum.at(longest, labels, depths)
        return depths

    def search_from_highest(keys: Ints | Floats) -> Ints:
        order, slots = _by_component(np.arange(len(labels)), labels, keys)
        return search(order[slots == 0], slots[slots == 0])

    busy = np.diff(incidence.indptr) / (incidence.shape[1] + 1)  # Under 1, to break ties.
    furthest = from_centre = search_from_highest(busy)
    for _ in range(_SWEEPS):
        furthest = np.maximum(furthest, search_from_highest(from_centre))
        from_centre = search_from_highest(busy - furthest)

    waiting, slots = _by_component(np.arange(len(labels)), labels, from_centre)
    while (may_be_further := 2 * from_centre[waiting] > longest[labels[waiting]]).any():
        waiting, slots = waiting[may_be_further], slots[may_be_further]
        now = slots < _AT_ONCE
        search(waiting[now], slots[now])
        waiting, slots = waiting[~now], slots[~now] - _AT_ONCE
    return longest


def _by_component(nodes: Ints, labels: Ints, keys: Ints | Floats) -> tuple[Ints, Ints]:
    """The nodes by component and then by descending key, and each one's place in its component."""
    order = np.lexsort((-keys, labels))
    return order, nodes - np.searchsorted(labels[order], labels[order])


def _side(links: csr_array) -> _Side:
    n = links.shape[0]
    bits = simd.aligned_zeros(n * WIDTH).view(np.uint64).reshape(n, WIDTH)
    return _Side(*index_arrays(links), bits, np.empty(n, np.int64), np.zeros(n, bool))


def _start(nodes: _Side, sources: Ints, slots: Ints) -> None:
    nodes.bits[sources, slots // 64] = np.uint64(1) << (slots % 64).astype(np.uint64)
    nodes.front[: len(sources)] = sources


@hot_kernel
def _push(giver: _Side, taker: _Side, n_giving: int) -> int:
    """Copy the bits of one side's front along its links. Returns the size of the other's front."""
    n_taking = 0
    for place in range(n_giving):
        item = giver.front[place]
        given = simd.load(giver.bits, item * WIDTH)
        for cell in range(np.uint64(giver.indptr[item]), np.uint64(giver.indptr[item + 1])):
            other = giver.indices[cell]
            if not taker.in_front[other]:
                taker.in_front[other], taker.front[n_taking] = True, other
                n_taking += 1
            simd.store(taker.bits, other * WIDTH, simd.load(taker.bits, other * WIDTH) | given)
    for place in range(n_taking):
        taker.in_front[taker.front[place]] = False
    return n_taking


@hot_kernel
def _pull(giver: _Side, taker: _Side) -> int:
    """`_push` from the other end. It visits every link, but writes each item only once."""
    for item in range(len(taker.bits)):
        taken = simd.spread(np.uint64(0))
        for cell in range(np.uint64(taker.indptr[item]), np.uint64(taker.indptr[item + 1])):
            taken = taken | simd.load(giver.bits, taker.indices[cell] * WIDTH)
        simd.store(taker.bits, item * WIDTH, taken)
        taker.front[item] = item
    return len(taker.bits)


@kernel
def _hand_over(giver: _Side, taker: _Side, n_giving: int) -> int:
    n_links = 0
    for place in range(n_giving):
        n_links += giver.indptr[giver.front[place] + 1] - giver.indptr[giver.front[place]]
    is_wide = n_links * _PUSH_COST > giver.indices.size + _PUSH_COST * len(taker.bits)
    n_taking = _pull(giver, taker) if is_wide else _push(giver, taker, n_giving)
    for place in range(n_giving):
        simd.store(giver.bits, giver.front[place] * WIDTH, simd.spread(np.uint64(0)))
    return n_taking


@kernel
def _hop(nodes: _Side, edges: _Side, n_front: int) -> int:
    """Move the searches from the nodes in front to their neighbours, which become the front."""
    return _hand_over(edges, nodes, _hand_over(nodes, edges, n_front))


@kernel
def _search(nodes: _Side, edges: _Side, n_front: int, seen: _Bits, depths: Ints) -> None:
    """Set each node's depth to the hops that the last search to reach it took."""
    depth = 0
    while n_front:
        n_met, n_front, depth = _hop(nodes, edges, n_front), 0, depth + 1
        for place in range(n_met):
            node, news = nodes.front[place], np.uint64(0)
            for word in range(WIDTH):
                nodes.bits[node, word] &= ~seen[node, word]
                seen[node, word] |= nodes.bits[node, word]
                news |= nodes.bits[node, word]
            if news:
                nodes.front[n_front], depths[node] = node, depth
                n_front += 1


@kernel
def _count_and_clear(bits: _Bits, items: Ints, counts: Ints) -> None:
    for item in items:
        for word in range(WIDTH):
            left, n_set = bits[item, word], 0
            while left:  # LLVM turns this loop into the processor's bit count.
                left &= left - np.uint64(1)
                n_set += 1
            counts[item] += n_set
            bits[item, word] = 0
