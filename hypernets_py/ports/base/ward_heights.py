"""R's own Ward distance between two clusters, to the last bit, from their points.

R's figure for two clusters is the Lance-Williams update of those for the two parts of the younger
one, and so on down to pairs of rows. So it hangs only on the merges within the two, and can be
worked out alone, in a step for each pair of their rows and without keeping the pairs.
"""

import heapq
import math
from typing import NamedTuple

import numpy as np

from ...runtime.checks import Floats, Ints
from ...runtime.kernels import kernel, uint64
from ...runtime.threads import thread_map
from .lance_williams import ward_update
from .metrics import squared_distances

_ROWS_PER_TASK = 1200  # Two such clusters stay in the cache, and take some milliseconds.

_Pair = tuple[int, int]  # Two nodes, the older first.


class Forest(NamedTuple):
    """The clusters so far, as nodes: the n rows, and then one for each merge, in R's order."""

    points: Floats  # With an even number of columns.
    children: Ints
    sizes: Floats
    height: Floats  # Squared. It is NaN until needed, and known only if all beneath it are.


class _Plan(NamedTuple):
    """The top of the recursion for a large node's height, unrolled into tasks for threads."""

    node: int
    splits: list[_Pair]
    pieces: list[_Pair]


class _Unmerged(NamedTuple):
    """A cluster's rows, placed so that its merges, in turn, each empty the last place in use."""

    columns: Floats
    node: Ints  # The merge that empties each place,
    into: Ints  # the place that takes its cluster in,
    terms: Floats  # and the sizes of those two, and their height.


def fill_all_heights(forest: Forest, n_jobs: int | None) -> None:
    """Work out the missing heights of a finished tree."""
    height, is_large = forest.height, forest.sizes > _ROWS_PER_TASK
    is_large[-1] = True
    branches = forest.children[is_large].ravel()
    small = sorted(branches[~is_large[branches]].tolist(), key=lambda node: -forest.sizes[node])
    thread_map(lambda node: fill_heights(forest, node), small, n_jobs)
    plans = [_plan(forest, node) for node in np.flatnonzero(is_large & np.isnan(height)).tolist()]
    known: dict[_Pair, float] = {}
    while plans:
        # Starting threads takes as long as a task, so each round takes all that can be done.
        waiting = (pair for plan in plans for pair in plan.pieces if pair not in known)
        ready = [(a, b) for a, b in waiting if not math.isnan(height[a] + height[b])]
        values = thread_map(lambda pair: ward_distance(forest, *pair), ready, n_jobs)
        known.update(zip(ready, values, strict=True))
        for plan in plans:
            _assemble(forest, plan, known)
        plans = [plan for plan in plans if math.isnan(height[plan.node])]


def _plan(forest: Forest, node: int) -> _Plan:
    sizes, splits = forest.sizes, []
    whole = _pair(*forest.children[node].tolist())
    n_pairs = sizes[whole[0]] * sizes[whole[1]]
    largest_first = [(-n_pairs, whole)]
    for _ in range(int(3 * n_pairs / _ROWS_PER_TASK**2)):
        splits.append(heapq.heappop(largest_first)[1])
        older, younger = splits[-1]
        for part in forest.children[younger].tolist():
            heapq.heappush(largest_first, (-sizes[older] * sizes[part], _pair(older, part)))
    return _Plan(node, splits, [pair for _, pair in sorted(largest_first)])


def _assemble(forest: Forest, plan: _Plan, known: dict[_Pair, float]) -> None:
    """Set the height of a plan's node, if its pieces and the heights beneath it are known."""
    children = forest.children[plan.node].tolist()
    if np.isnan(forest.height[children]).any() or any(pair not in known for pair in plan.pieces):
        return
    for older, younger in reversed(plan.splits):
        parts, h = forest.children[younger].tolist(), forest.height[younger]
        (x, y), (a, b) = (known[_pair(older, part)] for part in parts), forest.sizes[parts]
        known[older, younger] = ward_update(x, y, h, a, b, forest.sizes[older])
    forest.height[plan.node] = known[_pair(*children)]


def _pair(a: int, b: int) -> _Pair:
    return min(a, b), max(a, b)


@kernel
def fill_heights(forest: Forest, top: int) -> None:
    """Work out the missing heights of the node `top` and of those beneath it."""
    if not math.isnan(forest.height[top]):
        return
    missing, at = [top], 0
    while at < len(missing):
        for side in range(2):
            if math.isnan(forest.height[forest.children[missing[at], side]]):
                missing.append(forest.children[missing[at], side])
        at += 1
    while missing:
        node = missing.pop()
        left, right = forest.children[node, 0], forest.children[node, 1]
        forest.height[node] = ward_distance(forest, left, right)


@kernel
def ward_distance(forest: Forest, first: int, second: int) -> float:
    """R's squared distance between two nodes, whose heights must be known.

    The smaller is walked from its rows up. Each of its nodes has a vector of distances to the
    clusters within the larger, which follows their merges for as long as the node stands.
    """
    points, children, sizes, height = forest
    if sizes[first] > sizes[second]:
        first, second = second, first
    if sizes[second] == 1:
        total = 0.0
        for column in range(points.shape[1]):
            gap = points[first, column] - points[second, column]
            total += gap * gap
        return math.sqrt(total) * math.sqrt(total)
    other = _unmerged(forest, second)
    width, most_waiting = other.node.size, int(math.log2(sizes[first])) + 2
    values, weights = np.empty((most_waiting, width)), np.empty((most_waiting, width))
    # Each visit is a node, the merge that ends it, and whether its children have been visited.
    visits, top, in_use = [(first, len(sizes), False)], -1, width
    while visits:
        node, until, is_ready = visits.pop()
        left, right = children[node, 0], children[node, 1]
        if sizes[left] < sizes[right]:  # With the larger first, few vectors wait at a time.
            left, right = right, left
        if node < len(points):
            top, in_use = top + 1, width
            own, weight = values[top], weights[top]
            for column in range(points.shape[1]):
                other.columns[column, width] = points[node, column]
            squared_distances(other.columns, width, 0, own)
            for k in range(width):
                own[k], weight[k] = math.sqrt(own[k]) * math.sqrt(own[k]), 1.0
        elif is_ready:
            top -= 1
            own, last, weight = values[top], values[top + 1], weights[top]
            h, a, b = height[node], sizes[left], sizes[right]
            for k in range(in_use):
                own[k] = ward_update(own[k], last[k], h, a, b, weight[k])
        else:
            visits.append((node, until, True))
            visits.append((right, node, False))
            visits.append((left, node, False))
            continue
        size = sizes[node]
        while other.node[uint64(in_use - 1)] < until:
            in_use -= 1
            place = uint64(in_use)
            into = uint64(other.into[place])
            a, b, h = other.terms[place, 0], other.terms[place, 1], other.terms[place, 2]
            own[into], weight[into] = ward_update(own[into], own[place], h, a, b, size), a + b
    return float(values[0, 0])


@kernel
def _unmerged(forest: Forest, top: int) -> _Unmerged:
    points, children, sizes, height = forest
    width = int(sizes[top])
    columns = np.empty((points.shape[1], width + 1))  # The last is for the row that is measured.
    nodes, into, terms = np.empty(width, np.int64), np.empty(width, np.int64), np.empty((width, 3))
    nodes[0] = len(sizes)  # Nothing empties the first place.
    youngest_first = [(-top, 0)]
    for place in range(1, width):
        negated, into[place] = heapq.heappop(youngest_first)
        node = nodes[place] = -negated
        left, right = children[node, 0], children[node, 1]
        terms[place, 0], terms[place, 1], terms[place, 2] = sizes[left], sizes[right], height[node]
        heapq.heappush(youngest_first, (-left, into[place]))
        heapq.heappush(youngest_first, (-right, place))
    for negated, place in youngest_first:
        for column in range(points.shape[1]):
            columns[column, place] = points[-negated, column]
    return _Unmerged(columns, nodes, into, terms)
