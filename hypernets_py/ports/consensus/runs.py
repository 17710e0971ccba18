"""The repetitions of ``ConsensusClusterPlus``: what each draws, and the labels that it leaves."""

from typing import Any, NamedTuple

import numpy as np

from ...errors import NotConverged
from ...resampling.engine import Runs
from ...resampling.together import blank_labels
from ...resampling.user_randomness import Watched
from ...runtime.checks import Floats, Ints
from ...runtime.memory import require_memory
from ..base.kmeans.hartigan_wong import OUT_OF_ITERATIONS, OUT_OF_QUICK_TRANSFERS
from ..base.random import RRandom
from .algorithms import ITER_MAX, Algorithm, Fits
from .items import Items, Sample
from .result import workers_within_budget

_FAULTS = {
    OUT_OF_ITERATIONS: f"k-means did not converge in {ITER_MAX} iterations.",
    OUT_OF_QUICK_TRANSFERS: "k-means reached the limit of its quick-transfer stage.",
}


class Subset(NamedTuple):
    """How to draw `size` of `n` things."""

    n: int
    size: int
    weights: Floats | None

    def draw(self, generator: RRandom) -> Ints:
        """Their positions, rising."""
        return np.sort(generator.sample(self.n, self.size, prob=self.weights)) - 1


class Design(NamedTuple):
    """How many repetitions there are, and what each draws."""

    reps: int
    items: Subset
    features: Subset | None


_Shared = tuple[Items, Algorithm]
_Task = tuple[Sample, Any]


class Repetitions(Runs[_Shared, _Task, Fits | None]):
    """Leaves the `labels` of every repetition, by k."""

    def __init__(
        self,
        items: Items,
        algorithm: Algorithm,
        design: Design,
        generator: RRandom,
        n_jobs: int | None,
    ) -> None:
        (n, size, _), n_ks = design.items, len(algorithm.ks)
        require_memory(4 * design.reps * n_ks * n, "Keeping every label", "Lower `reps` or `maxK`.")
        require_memory(
            4 * n * n + algorithm.bytes_per_pair * size * size,
            f"The consensus of {n:,} items",
            "Items are columns: transpose the table if its rows were meant, or use a sample.",
        )
        algorithm.prepare(items, n_jobs)
        n_features = design.features.size if design.features else 0
        super().__init__(
            (items, algorithm),
            design.reps,
            task_bytes=8 * (size * (n_ks + 1) + n_features) + 200 * n_ks,
            fit_bytes=algorithm.bytes_per_pair * size * size + 32 * n_features * size,
        )
        self.design, self.generator, self.n_jobs = design, generator, n_jobs
        self.labels = {k: blank_labels(design.reps, n) for k in algorithm.ks}

    def run_all(self, progress: bool | None) -> None:
        """`run`, on as many threads as memory allows."""
        self.run(workers_within_budget(self.n_jobs, self.fit_bytes), progress)

    def title(self, index: int) -> str:
        return f"repetition {index + 1}"

    def one_by_one(self) -> bool:
        items, algorithm = self.shared
        distance = items.metric.distance
        if isinstance(distance, Watched) and items.draws_features and distance.one_by_one:
            return True
        return algorithm.one_by_one

    def draw(self, index: int) -> _Task:
        (items, algorithm), design = self.shared, self.design
        drawn = design.items.draw(self.generator)
        sample = Sample(drawn, design.features.draw(self.generator) if design.features else None)
        return sample, algorithm.draw(items, sample, self.generator)

    @staticmethod
    def fit(shared: _Shared, task: _Task) -> Fits | None:
        items, algorithm = shared
        return algorithm.fit(items, *task)

    def score(self, index: int, task: _Task, fits: Fits | None) -> None:
        if fits is None:  # The first close call pays for R's distances, which then serve the rest.
            self.shared[0].share_distances(is_rough=False, n_jobs=self.n_jobs)
            fits = self.fit(self.shared, task)
        assert fits is not None
        for labels, found in zip(self.labels.values(), fits.labels, strict=True):
            labels[index, task[0].items] = found
        self.notes.update((NotConverged, _FAULTS[fault]) for fault in fits.faults if fault)
