"""The search behind ``clara``: medoids of samples, each judged on all the rows."""

import itertools
import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from ...errors import BadInput
from ...runtime.checks import Floats, Ints
from ...runtime.kernels import kernel
from ...runtime.memory import require_memory
from ...runtime.threads import checkpoint, worker_count
from ..base.metrics import to_square
from ..base.random import RRandom
from .medoids import build_medoids, renumber, require_fewer_than_rows, two_nearest
from .row_distances import lay_out, nearest_medoids, row_distances

_PERIOD = 65536  # Of clara's own generator.
_LEAST_SHARED_STEPS = 2_000_000  # Fewer are done before a thread has woken.


class ClaraSettings(NamedTuple):
    """R's arguments of these names. Without a `sampsize`, it is 40 + 2k, or all rows."""

    metric: str = "euclidean"
    samples: int = 5
    sampsize: int | None = None
    pamLike: bool = False


class ClaraFit(NamedTuple):
    """The best sample and its medoids. Labels and rows count from 0.

    R assigns the rows twice, and ties or missing cells can make the two differ. `labels` is the
    second time. `first_labels` and `nearest` are the first, by which the sample was judged.
    """

    labels: Ints
    medoids: Ints
    sample: Ints
    first_labels: Ints
    nearest: Floats
    total: float


def fit_clara(
    points: Floats,
    k: int,
    settings: ClaraSettings = ClaraSettings(),  # noqa: B008
    generator: RRandom | None = None,
    n_jobs: int | None = 1,
) -> ClaraFit:
    """Find `k` medoids. Without a `generator`, the samples are the same in every call."""
    size = _sample_size(len(points), k, settings.sampsize)
    rows = _Assigner(points, settings.metric, k, n_jobs)
    with rows.pool:
        best = _best_sample(points, k, settings._replace(sampsize=size), generator, rows)
        # A medoid leads its own cluster, even beside its twin. Among missing cells R first goes
        # by distance alone, and we follow it unless that loses a cluster.
        has_gaps = not rows.table.is_plain and np.isnan(points).any()
        if not has_gaps or len(np.unique(best.first_labels)) < k:
            best.first_labels[best.medoids] = np.arange(k)
        medoids = best.medoids[renumber(best.first_labels, k)]
        rows.assign(medoids, root_first=True)
    rows.owners[medoids] = np.arange(k)
    return best._replace(labels=rows.owners, medoids=medoids)


def _best_sample(
    points: Floats, k: int, settings: ClaraSettings, generator: RRandom | None, rows: "_Assigner"
) -> ClaraFit:
    n, size = len(points), settings.sampsize or len(points)
    drawn = _drawn_rows(n, generator)
    best: ClaraFit | None = None
    owners, nearest = np.empty(n, np.int64), np.empty(n)
    for _ in range(settings.samples if size < n else 1):
        checkpoint()
        sample = _draw_sample(n, size, [] if best is None else best.medoids.tolist(), drawn)
        distances = row_distances(points[sample], settings.metric, 1)
        if math.isnan(distances.max()):
            continue
        medoids = sample[_sample_medoids(to_square(distances, size), k, settings.pamLike)]
        if best is not None and np.array_equal(medoids, best.medoids):
            continue
        if (total := rows.assign(medoids)) < (math.inf if best is None else best.total):
            owners, rows.owners, nearest, rows.nearest = rows.owners, owners, rows.nearest, nearest
            best = ClaraFit(owners, medoids, sample, owners, nearest, total)
    if best is None:
        raise BadInput(
            "In every sample, some two rows have no column in common, or their distance "
            "overflows. Fill in missing cells, or drop the rows that have most."
        )
    return best


def _sample_size(n: int, k: int, asked: int | None) -> int:
    require_fewer_than_rows(k, n)
    size = min(n, 40 + 2 * k) if asked is None else asked
    if not k < size <= min(n, _PERIOD // 2):
        raise BadInput(f"`sampsize` must be from {k + 1} to {min(n, _PERIOD // 2)}, not {size}.")
    require_memory(12 * size**2, f"The distance matrix of {size:,} rows", "Lower `sampsize`.")
    return size


def _drawn_rows(n: int, generator: RRandom | None) -> Iterator[int]:
    state = 0
    while True:
        state = (5761 * state + 999) % _PERIOD
        yield int(n * (state / _PERIOD if generator is None else generator.runif(1)[0]))


def _draw_sample(n: int, size: int, medoids: list[int], rows: Iterator[int]) -> Ints:
    """`size` sorted rows, with the `medoids`. For over half of the rows, the rest are drawn."""
    is_small = 2 * size <= n
    drawn, wanted = set(medoids), size if is_small else n - size + len(medoids)
    while len(drawn) < wanted:
        drawn.update(itertools.islice(rows, wanted - len(drawn)))
    return np.array(sorted(drawn if is_small else set(range(n)).difference(drawn).union(medoids)))


def _sample_medoids(distances: Floats, k: int, pam_like: bool) -> Ints:
    medoids, seen = build_medoids(distances, k), set()
    # Gains that are only rounding can lead in a circle, which R never leaves.
    while k > 1 and (state := medoids.tobytes()) not in seen:
        checkpoint()
        seen.add(state)
        _make_best_swap(distances, medoids, pam_like)
        medoids.sort()
    return medoids


@kernel
def _make_best_swap(distances: Floats, medoids: Ints, pam_like: bool) -> None:
    """Make the first cheapest swap, if its cost is below 0.

    Unless `pam_like`, a row that loses its only nearest medoid is costed as if it had to follow
    the new one, even where another is nearer.
    """
    n = len(distances)
    _, first, second = two_nearest(distances, medoids, np.inf)
    costs = np.zeros((medoids.size, n))
    for row in range(n):
        line, near = distances[row], first[row]
        for place in range(medoids.size):
            if line[medoids[place]] != near:
                least, most = 0.0, near
            elif pam_like:
                least, most = 0.0, second[row]
            else:
                least, most = (0.0, np.inf) if second[row] > near else (near, near)
            cost = costs[place]
            for candidate in range(n):
                distance = line[candidate] if line[candidate] < most else most
                cost[candidate] += (distance if distance > least else least) - near
    for medoid in medoids:
        for place in range(medoids.size):
            costs[place, medoid] = 0.0
    best, leaving, entering = 0.0, 0, medoids[0]
    for candidate in range(n):
        for place in range(medoids.size):
            if costs[place, candidate] < best:
                best, leaving, entering = costs[place, candidate], place, candidate
    medoids[leaving] = entering


class _Assigner:
    """Gives all rows to medoids, time after time, on threads that it keeps.

    A pass can take a millisecond, which is less than it takes to start threads.
    """

    def __init__(self, points: Floats, metric: str, k: int, n_jobs: int | None) -> None:
        n, self.table = len(points), lay_out(points, metric)
        n_parts = worker_count(n_jobs) if points.size * k >= _LEAST_SHARED_STEPS else 1
        step = math.ceil(n / n_parts)
        self.parts = [slice(first, first + step) for first in range(0, n, step)]
        self.pool = ThreadPoolExecutor(n_parts)
        self.owners, self.nearest = np.empty(n, np.int64), np.empty(n)

    def assign(self, medoids: Ints, root_first: bool = False) -> float:
        """Fill `owners` and `nearest`, and return the total distance."""

        def fill(part: slice) -> None:
            owners, nearest = self.owners[part], self.nearest[part]
            nearest_medoids(self.table, medoids, root_first, owners, nearest, part.start)

        others = self.pool.map(fill, self.parts[1:])
        fill(self.parts[0])
        list(others)
        return _sum_in_order(self.nearest)


@kernel
def _sum_in_order(values: Floats) -> float:
    total = 0.0
    for value in values:
        total += value
    return total
