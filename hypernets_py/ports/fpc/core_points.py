"""DBSCAN (Ester et al. 1996) on arrays. It stores no neighbour lists, so memory stays linear."""

import math
from typing import NamedTuple

import numpy as np

from ...runtime.checks import Bools, Floats, Ints
from ...runtime.kernels import kernel
from ...runtime.sums import add_extended
from ...runtime.threads import checkpoint
from ..base.dist import Dist
from ..base.metrics import row_start

_STEPS_PER_CALL = 50_000_000  # Ctrl-C is heard between calls.
_NO_COLUMNS = np.empty((0, 0))
_NO_DISTANCES = np.empty(0)


class _Space(NamedTuple):
    """Points in the order of `rows`, given either as `columns` or as condensed `distances`."""

    rows: Ints
    columns: Floats
    first: Ints  # Point i has no neighbour outside first[i]:stop[i].
    stop: Ints
    distances: Floats
    size: int
    eps: float


class _Search(NamedTuple):
    """The state of a search, which is carried from call to call."""

    founders: Ints  # The points, in the order in which they may found a cluster.
    labels: Ints
    is_core: Bools
    is_seen: Bools
    waiting: Ints
    counters: Ints  # The next founder, the number of points waiting, and of clusters.


def dbscan_points(points: Floats, eps: float, min_points: int) -> tuple[Ints, Bools]:
    """Each row's cluster from 1, with 0 for noise, and whether it is a core point."""
    # Once sorted along the widest column, a point's neighbours lie in a window around it.
    widest = points[:, np.ptp(points, axis=0).argmax()]
    order = np.argsort(widest)
    along = widest[order]
    margin = eps * (1 + 1e-9) + 1e-15 * np.abs(along)
    first, stop = (
        np.searchsorted(along, along - margin),
        np.searchsorted(along, along + margin, "right"),
    )
    columns = np.array(points[order].T, order="C")
    place = np.argsort(order)
    space = _Space(order, columns, first, stop, _NO_DISTANCES, 0, eps)
    labels, is_core = _search(space, place, min_points)
    return labels[place], is_core[place]


def dbscan_distances(
    distances: Dist, rows: Ints, eps: float, min_points: int
) -> tuple[Ints, Bools]:
    """The same for `rows` of a distance matrix."""
    order = np.argsort(rows)  # Sorted rows read the matrix in its own order.
    place = np.argsort(order)
    space = _Space(rows[order], _NO_COLUMNS, rows, rows, distances.values, distances.Size, eps)
    labels, is_core = _search(space, place, min_points)
    return labels[place], is_core[place]


def _search(space: _Space, founders: Ints, min_points: int) -> tuple[Ints, Bools]:
    n = len(founders)
    search = _Search(
        founders,
        labels=np.zeros(n, np.int64),
        is_core=np.zeros(n, bool),
        is_seen=np.zeros(n, bool),
        waiting=np.empty(n, np.int64),
        counters=np.zeros(3, np.int64),
    )
    step = max(1, _STEPS_PER_CALL // (n * max(1, len(space.columns))))
    for done in range(0, n, step):
        checkpoint()
        _visit(space, search, min_points, min(step, n - done))
    return search.labels, search.is_core


@kernel
def _visit(space: _Space, search: _Search, min_points: int, n_visits: int) -> None:
    """Visit the next points. Each is visited once, and one cluster is finished at a time."""
    next_founder, n_waiting, n_clusters = search.counters[0], search.counters[1], search.counters[2]
    found, squares = np.empty(search.labels.size, np.int64), np.empty(search.labels.size)
    for _ in range(n_visits):
        if n_waiting:
            n_waiting -= 1
            point = search.waiting[n_waiting]
        else:
            while search.is_seen[search.founders[next_founder]]:
                next_founder += 1
            point = search.founders[next_founder]
            search.is_seen[point] = True
        if len(space.columns):
            n_found = _near_points(space, point, squares, found)
        else:
            n_found = _near_rows(space, point, found)
        if n_found < min_points:
            continue
        search.is_core[point] = True
        n_clusters += search.labels[point] == 0
        for neighbour in found[:n_found]:
            if search.labels[neighbour] == 0:
                search.labels[neighbour] = n_clusters
                if not search.is_seen[neighbour]:
                    search.is_seen[neighbour] = True
                    search.waiting[n_waiting] = neighbour
                    n_waiting += 1
    search.counters[0], search.counters[1], search.counters[2] = next_founder, n_waiting, n_clusters


@kernel
def _near_points(space: _Space, point: int, scratch: Floats, found: Ints) -> int:
    first, stop = space.first[point], space.stop[point]
    squares = scratch[: stop - first]
    for j in range(squares.size):
        squares[j] = 0.0
    for column in range(len(space.columns)):
        own, others = space.columns[column, point], space.columns[column, first:stop]
        for j in range(squares.size):
            squares[j] += (others[j] - own) * (others[j] - own)
    inside, outside = space.eps**2 * (1 - 1e-9), space.eps**2 * (1 + 1e-9)
    n_found = 0
    for j in range(squares.size):
        if squares[j] <= outside and (
            squares[j] < inside or _exact_distance(space.columns, point, first + j) <= space.eps
        ):
            found[n_found] = first + j
            n_found += 1
    return n_found


@kernel
def _exact_distance(columns: Floats, a: int, b: int) -> float:
    # fpc adds the squares in 80 bits, unlike `dist`. With rounded data such as iris, that decides
    # which pairs lie at exactly eps.
    total = lost = 0.0
    for column in range(len(columns)):
        gap = columns[column, a] - columns[column, b]
        total, lost = add_extended(total, lost, gap * gap)
    return math.sqrt(total + lost)


@kernel
def _near_rows(space: _Space, point: int, found: Ints) -> int:
    own, n_found = space.rows[point], 0
    for other in range(space.rows.size):
        low, high = min(own, space.rows[other]), max(own, space.rows[other])
        if low == high or space.distances[row_start(space.size, low) + high - low - 1] <= space.eps:
            found[n_found] = other
            n_found += 1
    return n_found
