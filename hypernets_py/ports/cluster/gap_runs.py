"""The runs behind the gap statistic: cluster a table for each k, and measure its spread."""

import math
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...errors import BadInput
from ...resampling.engine import Note, Runs
from ...runtime.checks import Floats, Ints
from ...runtime.kernels import kernel
from ...runtime.threads import checkpoint
from ..base.metrics import METRICS, TILE, add_columns, paired_columns
from ..base.random import RRandom
from .gap_clusterers import Clusterer

_EUCLIDEAN = METRICS.index("euclidean")


class Box(NamedTuple):
    """Where reference tables are drawn: between `low` and `high` on each of `axes`."""

    centre: Floats
    axes: Floats | None  # As rows. None stands for the columns of the data.
    low: Floats
    high: Floats

    def draw(self, n: int, generator: RRandom) -> Floats:
        """`n` uniform rows, drawn a column at a time."""
        bounds = zip(self.low.tolist(), self.high.tolist(), strict=True)
        drawn = np.column_stack([generator.runif(n, low, high) for low, high in bounds])
        return (drawn if self.axes is None else drawn @ self.axes) + self.centre


class _Job(NamedTuple):
    clusterer: Clusterer
    ks: range
    power: float


_Task = tuple[Floats, list[Any]]
_Outcome = tuple[Floats, list[Note]]


class GapRuns(Runs[_Job, _Task, _Outcome]):
    """The data, then `n_references` tables from `box`. Each fills a row of `spreads`."""

    def __init__(
        self,
        points: Floats,
        box: Box,
        clusterer: Clusterer,
        ks: range,
        *,
        n_references: int,
        power: float,
        generator: RRandom,
    ) -> None:
        super().__init__(
            _Job(clusterer, ks, power),
            n_references + 1,
            task_bytes=points.nbytes + 8 * clusterer.draws_per_cluster * sum(ks),
            fit_bytes=clusterer.bytes_per_pair * len(points) ** 2,
        )
        self.points, self.box, self.generator = points, box, generator
        self.spreads: list[Floats] = []

    def one_by_one(self) -> bool:
        return self.shared.clusterer.one_by_one

    def title(self, index: int) -> str:
        return f"reference table {index}" if index else "the fits of the data"

    def draw(self, index: int) -> _Task:
        points = self.box.draw(len(self.points), self.generator) if index else self.points
        clusterer, ks, _ = self.shared
        return points, [clusterer.draw(points, k, self.generator) for k in ks]

    @staticmethod
    def fit(shared: _Job, task: _Task) -> _Outcome:
        (clusterer, ks, power), (points, draws) = shared, task
        spreads = [within_spread(points, np.zeros(len(points), np.int64), power)]
        notes: list[Note] = []
        for k, drawn in zip(ks, draws, strict=True):
            checkpoint()
            labels, said = clusterer.fit(points, k, drawn)
            spreads.append(within_spread(points, _codes(labels, len(points)), power))
            notes += said
        return np.array(spreads), notes

    def score(self, index: int, task: _Task, outcome: _Outcome) -> None:
        self.spreads.append(outcome[0])
        self.notes.update(outcome[1])


def _codes(labels: Any, n: int) -> Ints:
    if np.shape(labels) != (n,) or (codes := pd.factorize(np.asarray(labels))[0]).min() < 0:
        raise BadInput(
            f"`FUNcluster` must return a label for each of the {n:,} rows, or a result that has "
            "them as `cluster`."
        )
    return codes


def within_spread(points: Floats, labels: Ints, power: float) -> float:
    """W = ½ Σ over clusters of (Σ over pairs of distance ** power) / size."""
    sizes = np.bincount(labels)
    clusters = np.split(points[np.argsort(labels, kind="stable")], np.cumsum(sizes)[:-1])
    if power == 2:  # Half the sum of squares, which needs no pairs.
        return 0.5 * sum(float(np.square(rows - rows.mean(axis=0)).sum()) for rows in clusters)
    return 0.5 * sum(_pair_sum(paired_columns(rows), power) / len(rows) for rows in clusters)


@kernel
def _pair_sum(columns: Floats, power: float) -> float:
    n = columns.shape[1]
    squares, sums = np.empty(TILE), np.zeros(TILE)
    for tile in range(1, n, TILE):
        high = min(tile + TILE, n)
        for row in range(high - 1):
            low = max(tile, row + 1)
            line = squares[: high - low]
            for j in range(line.size):
                line[j] = 0.0
            add_columns(_EUCLIDEAN, columns, row, low, line)
            if power == 1:
                for j in range(line.size):
                    sums[j] += math.sqrt(line[j])
            else:
                for j in range(line.size):
                    sums[j] += line[j] ** (power / 2)
    total = 0.0
    for part in sums:
        total += part
    return total
