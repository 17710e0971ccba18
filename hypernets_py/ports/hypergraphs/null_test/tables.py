"""Random tables of memberships that keep the nodes' degrees and the hyperedges' sizes.

Each method yields the hyperedges of every node in turn, laid out like the observed table's.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....errors import NoRandomTable
from ....runtime.checks import Ints
from ....runtime.kernels import hot_kernel, kernel, uint64
from ....runtime.memory import require_memory
from ...base.random import RRandom
from ...base.twister import State, fill_indices, next_index
from ..walk_operator import Indices
from .statistics import Lists

_BURN_IN = 10  # Attempts for each membership, before the first table's own.
_MOST_FAILURES = 100


def swapped(observed: Lists, n_edges: int, generator: RRandom) -> Iterator[Indices]:
    """One chain of swaps of 2-by-2 checkerboards."""
    table, b = Lists(observed.starts, observed.items.copy()), len(observed.items)
    require_memory(16 * _BURN_IN * b, f"Swapping {b:,} memberships", "Use another `method`.")
    bounds = (len(table.starts) - 1,) * 2 + (n_edges,) * 2

    def attempt(count: int) -> None:
        corners: NDArray[Any] = np.empty((4, count), np.uint32)  # Half the memory of Ints.
        for bound, drawn in zip(bounds, corners, strict=True):
            fill_indices(generator.state, bound, generator.sample_kind == "Rounding", drawn)
        _swap(table, corners)

    attempt(_BURN_IN * b)
    while True:
        attempt(b)
        yield table.items.copy()


def configured(observed: Lists, n_edges: int, generator: RRandom) -> Iterator[Indices]:
    """The memberships dealt out anew. A node can get one hyperedge twice."""
    seats = np.sort(observed.items)
    while True:
        table = np.empty_like(seats)
        table[generator.draw(len(seats), len(seats))] = seats
        yield table


def assigned(observed: Lists, n_edges: int, generator: RRandom) -> Iterator[Indices]:
    """Each node, the busiest first, picks among the hyperedges that still have room."""
    order = np.argsort(-np.diff(observed.starts), kind="stable")
    sizes = np.bincount(observed.items, minlength=n_edges)
    rounding = generator.sample_kind == "Rounding"
    while True:
        table = Lists(observed.starts, np.empty_like(observed.items))
        for _ in range(_MOST_FAILURES):
            if _assign(table, order, sizes.copy(), generator.state, rounding):
                break
        else:
            raise NoRandomTable(
                f"The assignment ran out of hyperedges with room {_MOST_FAILURES} times, as it "
                "does when their sizes are very uneven. Use `method` 'swap'."
            )
        yield table.items


METHODS = {"swap": swapped, "configuration": configured, "assignment": assigned}


@hot_kernel
def _place(table: Lists, node: int, edge: int) -> int:
    """Where `edge` is in the sorted list of `node`, or -1."""
    at, length = table.starts[node], table.starts[node + 1] - table.starts[node]
    if length == 0:
        return -1
    while length > 1:
        half = length >> 1
        at += half * (table.items[uint64(at + half)] <= edge)
        length -= half
    return at if table.items[uint64(at)] == edge else -1


@hot_kernel
def _replace(table: Lists, node: int, at: int, edge: int) -> None:
    """Put `edge` in place of the one at `at`, and keep the list sorted."""
    while at > table.starts[node] and table.items[at - 1] > edge:
        table.items[at] = table.items[at - 1]
        at -= 1
    while at + 1 < table.starts[node + 1] and table.items[at + 1] < edge:
        table.items[at] = table.items[at + 1]
        at += 1
    table.items[at] = edge


@kernel
def _swap(table: Lists, corners: Indices) -> None:
    for attempt in range(corners.shape[1]):
        one, other = corners[0, attempt], corners[1, attempt]
        given, taken = corners[2, attempt], corners[3, attempt]
        at, at_taken = _place(table, one, given), _place(table, one, taken)
        if (at < 0) == (at_taken < 0):
            continue
        if at < 0:
            at, given, taken = at_taken, taken, given
        other_at = _place(table, other, taken)
        if other_at >= 0 and _place(table, other, given) < 0:
            _replace(table, one, at, taken)
            _replace(table, other, other_at, given)


@hot_kernel
def _count(tree: Ints, edge: int, change: int) -> None:
    """Change the count of one hyperedge in a Fenwick tree."""
    at = edge + 1
    while at < tree.size:
        tree[at] += change
        at += at & -at


@hot_kernel
def _counted_at(tree: Ints, rank: int) -> int:
    """The hyperedge that has `rank` counted ones before it. The tree's size is a power of 2."""
    at, step = 0, tree.size >> 1
    while step:
        before = tree[uint64(at + step)]
        passes = before <= rank
        at, rank, step = at + step * passes, rank - before * passes, step >> 1
    return at


@kernel
def _assign(table: Lists, order: Ints, room: Ints, state: State, rounding: bool) -> bool:
    size, n_open = 2, 0
    while size <= room.size:
        size *= 2
    tree, pool = np.zeros(size, np.int64), np.arange(room.size)
    places = np.empty_like(pool)
    for edge in range(room.size):
        if room[edge] > 0:
            _count(tree, edge, 1)
            n_open += 1
    for node in order:
        first, degree = table.starts[node], table.starts[node + 1] - table.starts[node]
        if degree > n_open:
            return False
        for i in range(degree):  # sample(n_open, degree), on a pool that is then put back.
            places[i] = next_index(state, n_open - i, rounding) if n_open > 1 else 0
            table.items[first + i] = _counted_at(tree, pool[places[i]])
            pool[places[i]] = pool[n_open - 1 - i]
        for i in range(degree):
            pool[places[i]] = places[i]
            edge = table.items[first + i]
            room[edge] -= 1
            if room[edge] == 0:
                _count(tree, edge, -1)
                n_open -= 1
    return True
