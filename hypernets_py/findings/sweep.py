"""Cluster the points for each k, and measure how stable each cluster is."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from ..errors import BadInput, NonpositiveSimilarity, withheld
from ..ports.base.random import RRandom
from ..ports.fpc.clusterboot import clusterboot
from ..ports.fpc.kmeans import kmeansCBI
from ..ports.hypergraphs import spectral
from ..ports.hypergraphs.knn import knn_hypergraph
from ..ports.hypergraphs.stability import checked_study
from ..ports.hypergraphs.structure import Hypergraph
from ..ports.hypergraphs.transition import LaplacianType
from ..resampling.engine import Runs
from ..resampling.jaccard import best_matches
from ..runtime.checks import Floats, Ints
from .space import Space

# Larger subsamples cost more, and find nearly any split stable.
LARGEST_SUBSAMPLE = 1_500


class Method(NamedTuple):
    """How the rows were clustered and resampled.

    "kmeans" is `clusterboot` with `kmeansCBI` on the points. "spectral" is `hg_stability` on the
    hypergraph. "neighbors" is `hg_cluster` on a `knn_hypergraph` built anew for each subsample.
    """

    name: Literal["kmeans", "spectral", "neighbors"]
    n_boot: int
    fraction: float | None
    nstart: int
    seed: int
    sample_kind: str
    type: LaplacianType = "zhou"
    neighbors: int = 0
    weight: str = "cosine"

    def subsample_size(self, n: int) -> int:
        """The points in each subsample of `n`."""
        if self.fraction is None:
            return n // 2 if self.name == "spectral" else min(n // 2, LARGEST_SUBSAMPLE)
        return math.floor(self.fraction * n)


class Split(NamedTuple):
    """The partition of the points at one k, from 0, and its clusters' scores in each run."""

    labels: Ints
    jaccard: Floats  # NaN where a subsample was disconnected.


def sweep(
    space: Space, ks: Sequence[int], method: Method, n_jobs: int | None, progress: bool | None
) -> dict[int, Split]:
    """The split at each k. It stops at a k that some subsample has too few distinct points for."""
    if not ks:
        return {}
    if method.name == "spectral":
        study = checked_study(
            hypergraph_of(space),
            ks,
            method.type,
            n_boot=method.n_boot,
            fraction=method.fraction or 0.5,
            seed=method.seed,
            nstart=method.nstart,
            sample_kind=method.sample_kind,
            n_jobs=n_jobs,
            progress=progress,
        )
        study.warn()
        return {k: Split(study.full[k].labels.astype(np.int64), study.jaccard[k]) for k in ks}
    if method.name == "neighbors":
        runs = _FreshNeighbours(neighbour_points(space), ks, method)
        runs.run(n_jobs, progress)
        return runs.splits
    splits = {}
    for k in ks:
        try:
            splits[k] = _kmeans_split(space.points, k, method, n_jobs, progress)
        except BadInput:
            break
    return splits


def hypergraph_of(space: Space) -> Hypergraph:
    """The hypergraph of the points: no copies of a text, and no row that was set aside."""
    assert space.hg is not None
    incidence = space.hg.incidence[space.hg.nodes.get_indexer(space.names[space.first_rows])]
    return Hypergraph(incidence[:, np.unique(incidence.indices)], sparse=space.hg.sparse)


def neighbour_points(space: Space) -> Floats:
    """The vectors among which neighbours are sought."""
    return space.points if space.embeddings is None else space.embeddings


def neighbour_hypergraph(points: Floats, method: Method) -> Hypergraph:
    """The knn hypergraph of the points, with its nodes in their order."""
    table = pd.DataFrame(points, [f"{row:09d}" for row in range(len(points))])
    try:
        return knn_hypergraph(table, method.neighbors, method.weight, collation="C")
    except NonpositiveSimilarity:
        raise BadInput(
            f"Among {len(points):,} rows, some of the {method.neighbors} nearest neighbours are "
            "too distant to have a weight. Lower `neighbors`, or leave `type` out."
        ) from None


def _kmeans_split(
    points: Floats, k: int, method: Method, n_jobs: int | None, progress: bool | None
) -> Split:
    with withheld():  # A start that stops early only loses to the others.
        fit = clusterboot(
            points,
            method.n_boot,
            bootmethod="subset",
            subtuning=method.subsample_size(len(points)),
            clustermethod=kmeansCBI,
            seed=method.seed,
            sample_kind=method.sample_kind,
            keep_runs=False,
            n_jobs=n_jobs,
            progress=progress,
            krange=k,
            runs=method.nstart,
        )
    assert fit.subsetresult is not None
    return Split(fit.partition.astype(np.int64) - 1, np.asarray(fit.subsetresult))


_Plan = tuple[Floats, Sequence[int], Method]
_Partitions = dict[int, spectral.Partition] | None


class _FreshNeighbours(Runs[_Plan, Ints, _Partitions]):
    """The whole, then each subsample, with neighbours found among its own points.

    Neighbours found on all the points would carry the answer into every subsample.
    """

    def __init__(self, points: Floats, ks: Sequence[int], method: Method) -> None:
        self.n, self.size = len(points), method.subsample_size(len(points))
        if method.neighbors >= self.size:
            raise BadInput(
                f"A subsample has {self.size} rows, too few for {method.neighbors} neighbours "
                "each. Lower `neighbors` or raise `fraction`."
            )
        super().__init__((points, ks, method), method.n_boot + 1, task_bytes=16 * self.size)
        self.generator = RRandom(method.seed, method.sample_kind)
        self.splits: dict[int, Split] = {}

    def draw(self, index: int) -> Ints:
        return np.sort(self.generator.draw(self.n, self.size)) if index else np.arange(self.n)

    @staticmethod
    def fit(plan: _Plan, rows: Ints) -> _Partitions:
        points, ks, method = plan
        hg = neighbour_hypergraph(points[rows], method)
        starts = spectral.seeded_starts(
            len(rows), ks, method.nstart, method.seed, method.sample_kind
        )
        return spectral.partitions(hg.incidence, method.type, starts)

    def score(self, index: int, rows: Ints, fits: _Partitions) -> None:
        for k, fit in (fits or {}).items():
            labels = fit.labels.astype(np.int64)
            if index == 0:
                self.splits[k] = Split(labels, np.full((k, self.n_runs - 1), np.nan))
            elif k in self.splits:
                whole = self.splits[k]
                whole.jaccard[:, index - 1] = best_matches(whole.labels[rows], labels, k, k)[0]
