"""R's ``ward.D2`` tree of points, without a distance matrix.

The steps are those of `agglomerate`, but distances are estimated from `centroids`. An estimate
settles only what it wins by more than its error. Closer calls, and in the end all heights, take
R's own figures from `ward_heights`.
"""

import functools
from typing import NamedTuple

import numpy as np

from ...runtime.checks import Bools, Floats, Ints
from ...runtime.kernels import hot_kernel, int64, kernel
from ...runtime.threads import checkpoint
from .centroids import Centroids, centroids_of, rivals, unite, widened
from .metrics import in_row_blocks, paired_columns
from .tournament import replay, tournament
from .ward_heights import Forest, fill_all_heights, fill_heights, ward_distance

_NONE = -1
_STEPS_PER_CALL = 300_000_000  # Between calls, Ctrl-C gets its turn.
_PAIRS_PER_RIVAL = 100  # What it costs to begin on one of R's figures.


class _Clusters(NamedTuple):
    """Those that stand, in the order of their lowest rows. Each looks only at the later ones."""

    centroids: Centroids
    node: Ints
    neighbour: Ints  # A node. If it has merged, or is `_NONE`, the search is still to do.
    gap: Floats  # A lower bound on R's distance to the nearest,
    is_exact: Bools  # or that distance itself.


class _Search(NamedTuple):
    forest: Forest
    place: Ints  # Where each node stands among the clusters, or `_NONE`.
    ceiling: Floats  # For each merge that estimates settled, the bounds that they gave its height.
    floor: Floats
    spent: Floats  # One number: the pairs of rows that close calls have cost.


def ward_tree(points: Floats, n_jobs: int | None) -> tuple[Ints, Floats] | None:
    """Each step's two clusters, by their lowest rows, and its squared height.

    None means that so many calls are close that a matrix does better.
    """
    n = len(points)
    forest, rows, nodes = _copies_merged(points)
    centred = points[rows] - np.median(points, axis=0)
    count, radius = len(rows), float(np.linalg.norm(centred, axis=1).max()) or 1.0
    bounds = np.full(2 * n - 1, np.inf), np.zeros(2 * n - 1)
    search = _Search(forest, np.full(2 * n, _NONE), *bounds, np.zeros(1))
    unsearched = np.full(count, _NONE), np.zeros(count), np.zeros(count, bool)
    clusters = _Clusters(centroids_of(centred, forest.sizes[nodes], radius), nodes, *unsearched)
    begin = functools.partial(_first_neighbours, clusters)
    in_row_blocks(begin, count, 0.3 + points.shape[1] / 20, n_jobs)
    made = 2 * n - count
    while (count := len(clusters.node)) > 1:
        checkpoint()
        search.place[clusters.node] = np.arange(count)
        batch = min(count // 8, _STEPS_PER_CALL // clusters.centroids.rows.size)
        stop = min(made + batch + 32, 2 * n - 1)
        if not _merge(search, clusters, made, stop):
            return None
        made, clusters = stop, _without_emptied(clusters)
    fill_all_heights(forest, n_jobs)
    if ((forest.height < search.floor) | (forest.height > search.ceiling)).any():
        return None
    return _lowest_rows(forest.children, n), forest.height[n:]


def _without_emptied(clusters: _Clusters) -> _Clusters:
    old, kept = clusters.centroids, np.flatnonzero(clusters.node != _NONE)
    centroids = centroids_of(old.rows[kept], old.sizes[kept], old.radius)
    _, node, neighbour, gap, is_exact = clusters
    return _Clusters(centroids, node[kept], neighbour[kept], gap[kept], is_exact[kept])


def _copies_merged(points: Floats) -> tuple[Forest, Ints, Ints]:
    """The forest once each row has taken in its copies; and those rows, and their nodes."""
    n = len(points)
    rows = np.lexsort(points.T)
    is_first = np.append(True, (points[rows[1:]] != points[rows[:-1]]).any(axis=1))
    original = rows[is_first][is_first.cumsum() - 1]
    in_turn = np.argsort(original, kind="stable")
    rows, is_first = rows[in_turn], is_first[in_turn]
    nodes = np.where(is_first, rows, n - 1 + (~is_first).cumsum())
    starts, copies = np.flatnonzero(is_first), np.flatnonzero(~is_first)

    children = np.zeros((2 * n - 1, 2), np.int64)
    sizes, height = np.ones(2 * n - 1), np.full(2 * n - 1, np.nan)
    children[nodes[copies]] = np.column_stack([nodes[copies - 1], rows[copies]])
    sizes[nodes] = np.arange(n) - starts[is_first.cumsum() - 1] + 1
    height[: n + len(copies)] = 0.0
    forest = Forest(np.ascontiguousarray(paired_columns(points).T), children, sizes, height)
    return forest, rows[starts], nodes[np.append(starts[1:], n) - 1]


@kernel
def _lowest_rows(children: Ints, n: int) -> Ints:
    joins = np.empty((n - 1, 2), np.int64)
    for step in range(n - 1):
        for side in range(2):
            child = children[n + step, side]
            joins[step, side] = child if child < n else joins[child - n, 0]
    return joins


@kernel
def _estimate_neighbour(clusters: _Clusters, own: int) -> list[int]:
    """Bound the gap from `own`, and name its neighbour if that has no rival. Return them all."""
    near, least = rivals(clusters.centroids, own, own + 1, clusters.node.size, np.inf)
    clusters.neighbour[own] = clusters.node[near[0]] if len(near) == 1 else _NONE
    clusters.gap[own] = widened(clusters.centroids, own, least, -1.0) if near else np.inf
    clusters.is_exact[own] = False
    return near


@kernel
def _first_neighbours(clusters: _Clusters, first: int, stop: int) -> None:
    for own in range(first, stop):
        _estimate_neighbour(clusters, own)


@kernel
def _exact(search: _Search, first: int, second: int) -> float:
    search.spent[0] += search.forest.sizes[first] * search.forest.sizes[second] + _PAIRS_PER_RIVAL
    fill_heights(search.forest, first)
    fill_heights(search.forest, second)
    return ward_distance(search.forest, first, second)


@kernel
def _sharpen(search: _Search, clusters: _Clusters, own: int) -> None:
    """Find the neighbour of `own`; or, if that is known, R's distance to it."""
    near = [search.place[clusters.neighbour[own]]]
    if near[0] == _NONE:
        near = _estimate_neighbour(clusters, own)
        if len(near) < 2:
            return
    clusters.gap[own], clusters.is_exact[own] = np.inf, True
    for rival in near:
        distance = _exact(search, clusters.node[own], clusters.node[rival])
        if distance < clusters.gap[own]:
            clusters.neighbour[own], clusters.gap[own] = clusters.node[rival], distance


@kernel
def _merge(search: _Search, clusters: _Clusters, first: int, stop: int) -> bool:
    """Make the nodes from `first` to `stop`, unless close calls cost too much."""
    forest, place = search.forest, search.place
    gap, neighbour, centroids = clusters.gap, clusters.neighbour, clusters.centroids
    winners = tournament(gap)
    node = first
    while node < stop:
        if search.spent[0] > 2.0 * len(forest.points) ** 2:
            return False
        low = winners[1]
        high, is_clear = place[neighbour[low]], clusters.is_exact[low]
        floor, ceiling = gap[low], widened(centroids, low, gap[low], 3.0)
        if high != _NONE and not is_clear:
            gap[low] = ceiling
            replay(winners, gap, low)
            gap[low], is_clear = floor, winners[1] == low
        if high == _NONE or not is_clear:
            _sharpen(search, clusters, low)
            replay(winners, gap, low)
            continue

        # A union is no nearer than its parts, except by rounding, to a third that ties with both.
        # R then takes it for that one's neighbour only if it is strictly nearer than the old.
        n_earlier = low if clusters.is_exact[low] else 0
        thirds = rivals(centroids, low, int64(0), n_earlier, ceiling)[0]
        for third in thirds:
            while place[neighbour[third]] == _NONE or not clusters.is_exact[third]:
                _sharpen(search, clusters, third)
            replay(winners, gap, third)
        search.floor[node], search.ceiling[node] = floor, ceiling
        _join(search, clusters, low, high, node)
        for changed in (low, high):
            gap[changed] = 0.0 if changed == low else np.inf
            replay(winners, gap, changed)
        for third in thirds:
            distance = _exact(search, clusters.node[third], node)
            if distance < gap[third]:
                neighbour[third], gap[third] = node, distance
                replay(winners, gap, third)
        node += 1
    return True


@hot_kernel
def _join(search: _Search, clusters: _Clusters, low: int, high: int, node: int) -> None:
    forest = search.forest
    unite(clusters.centroids, low, high)
    forest.children[node, 0], forest.children[node, 1] = clusters.node[low], clusters.node[high]
    forest.sizes[node] = clusters.centroids.sizes[low]
    if clusters.is_exact[low]:
        forest.height[node] = clusters.gap[low]
    search.place[clusters.node[low]] = search.place[clusters.node[high]] = _NONE
    search.place[node], clusters.node[low], clusters.node[high] = low, node, _NONE
