"""The statistics of a table of memberships that `hg_null_test` compares with chance."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ....runtime.checks import Floats, Ints
from ....runtime.kernels import kernel, uint64
from ....runtime.threads import checkpoint
from ..breadth_first import neighbour_counts
from ..walk_operator import Indices

Statistic = Literal["pairwise_participation", "avg_jaccard", "repeated_edges", "repeated_pairs"]
STATISTICS: tuple[Statistic, ...] = get_args(Statistic)

# Listing the pairs of nodes is quicker than searching with bits, up to about this many pairs
# for each membership and this many more.
_PAIRS_PER_MEMBERSHIP, _FEW_PAIRS = 10, 300_000
_MOST_UNBROKEN_PAIRS = 100_000_000


class Lists(NamedTuple):
    """The hyperedges of each node, or the members of each hyperedge."""

    starts: Ints
    items: Indices


def measure(table: Lists, n_edges: int, names: Sequence[str]) -> tuple[Floats, int]:
    """The named statistics, and the number of memberships once repeats have merged."""
    n_nodes = len(table.starts) - 1
    by_edge = Lists(*_transposed(table, n_edges))
    by_node = Lists(*_transposed(by_edge, n_nodes))
    values: dict[str, float] = {}
    if "pairwise_participation" in names or "repeated_pairs" in names:
        meetings = _pairs_within(by_edge)
        if meetings < _FEW_PAIRS + _PAIRS_PER_MEMBERSHIP * len(by_edge.items):
            n_met = _overlaps(by_node, by_edge)[0]
        else:
            cells = np.ones(len(by_node.items), bool), by_node.items.view(np.int32), by_node.starts
            n_met = neighbour_counts(csr_array(cells, shape=(n_nodes, n_edges))).sum() // 2
        values["pairwise_participation"] = n_met / max(math.comb(n_nodes, 2), 1)
        values["repeated_pairs"] = meetings - n_met
    if "avg_jaccard" in names:
        values["avg_jaccard"] = _overlaps(by_edge, by_node)[1] / (math.comb(n_edges, 2) or np.nan)
    if "repeated_edges" in names:
        prints = np.sort(_fingerprints(by_edge))
        values["repeated_edges"] = int(np.count_nonzero(prints[1:] == prints[:-1]))
    return np.array([values[name] for name in names], float), len(by_edge.items)


def _overlaps(lists: Lists, holders: Lists) -> tuple[int, float]:
    """How many pairs of lists share an item, and the sum of their Jaccard indices."""
    n, n_pairs, total = len(lists.starts) - 1, 0, 0.0
    later = holders.starts[:-1].copy()
    stride = max(1, n // (1 + _pairs_within(holders) // _MOST_UNBROKEN_PAIRS))
    for first in range(0, n, stride):
        checkpoint()
        found = _overlaps_with_later(lists, holders, later, first, min(first + stride, n))
        n_pairs, total = n_pairs + found[0], total + found[1]
    return n_pairs, total


@kernel
def _pairs_within(lists: Lists) -> int:
    pairs = 0
    for owner in range(lists.starts.size - 1):
        size = lists.starts[owner + 1] - lists.starts[owner]
        pairs += size * (size - 1) // 2
    return pairs


@kernel
def _transposed(lists: Lists, n_items: int) -> tuple[Ints, Indices]:
    """For each item, the lists that hold it: in order, and once each."""
    starts, last = np.zeros(n_items + 1, np.int64), np.full(n_items, -1)
    for owner in range(lists.starts.size - 1):
        for cell in range(uint64(lists.starts[owner]), uint64(lists.starts[owner + 1])):
            item = lists.items[cell]
            starts[item + 1] += last[item] != owner
            last[item] = owner
    for item in range(n_items):
        starts[item + 1] += starts[item]
        last[item] = -1
    owners, ends = np.empty(starts[-1], np.uint32), starts.copy()
    for owner in range(lists.starts.size - 1):
        for cell in range(uint64(lists.starts[owner]), uint64(lists.starts[owner + 1])):
            item = lists.items[cell]
            if last[item] != owner:
                owners[uint64(ends[item])], last[item] = owner, owner
                ends[item] += 1
    return starts, owners


@kernel
def _overlaps_with_later(
    lists: Lists, holders: Lists, later: Ints, first: int, stop: int
) -> tuple[int, float]:
    """`later` has, for each item, the place in `holders` of the first list that is not done."""
    n, n_pairs, total = lists.starts.size - 1, 0, 0.0
    shared, met = np.zeros(n, np.int32), np.empty(n + 1, np.uint32)
    for own in range(first, stop):
        n_met, size = 0, lists.starts[own + 1] - lists.starts[own]
        for cell in range(uint64(lists.starts[own]), uint64(lists.starts[own + 1])):
            item = lists.items[cell]
            later[item] += 1
            for place in range(uint64(later[item]), uint64(holders.starts[item + 1])):
                other = holders.items[place]
                met[uint64(n_met)] = (
                    other  # Kept only if it is new. A branch would be guessed wrong.
                )
                n_met += shared[other] == 0
                shared[other] += 1
        indices = 0.0
        for place in range(n_met):
            other = met[place]
            other_size = lists.starts[other + 1] - lists.starts[other]
            indices += shared[other] / (size + other_size - shared[other])
            shared[other] = 0
        n_pairs, total = n_pairs + n_met, total + indices
    return n_pairs, total


@kernel
def _fingerprints(lists: Lists) -> NDArray[np.uint64]:
    """A hash of each list. Two lists that differ share one with a chance of 2⁻⁶⁴."""
    prints = np.zeros(lists.starts.size - 1, np.uint64)
    for owner in range(prints.size):
        for cell in range(uint64(lists.starts[owner]), uint64(lists.starts[owner + 1])):
            code = uint64(lists.items[cell] + 1) * uint64(0x9E3779B97F4A7C15)
            code = (code ^ (code >> uint64(30))) * uint64(0xBF58476D1CE4E5B9)
            code = (code ^ (code >> uint64(27))) * uint64(0x94D049BB133111EB)
            prints[owner] += code ^ (code >> uint64(31))
    return prints
