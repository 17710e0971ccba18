"""The runs of ``clusterboot``: draw a sample, cluster it, and score the original clusters."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ...errors import Disconnected, DisconnectedRuns
from ...resampling.jaccard import best_matches
from ...runtime.checks import Floats, Ints
from ...runtime.memory import require_memory
from ..base.random import RRandom
from .batches import Runs
from .method import Method, Note
from .result import ClusterbootRun
from .schemes import MOVES_POINTS, Sample, Sampler

_DISCONNECTED = (
    DisconnectedRuns,
    "The sample was disconnected. It scores NaN, and is left out of the means and counts.",
)
_NO_ROWS = np.empty(0, np.int32)


class Original(NamedTuple):
    """What every run is compared with."""

    method: Method
    data: Any
    labels: Ints
    nc: int
    noisemethod: bool
    nccl: int


class _Outcome(NamedTuple):
    jaccard: Floats
    sizes: Ints  # How many scored rows each original cluster has.
    partition: Any
    notes: tuple[Note, ...]


class StabilityRuns(Runs):
    """`n_runs` runs of each scheme in turn. `score` fills `jaccard`, `absent` and `runs`."""

    def __init__(
        self,
        original: Original,
        sampler: Sampler,
        schemes: Sequence[str],
        n_runs: int,
        keep_runs: bool,
        generator: RRandom,
    ) -> None:
        super().__init__(original.method, original.data, generator)
        self.original, self.sampler, self.schemes, self.n_runs = original, sampler, schemes, n_runs
        total = len(schemes) * n_runs
        require_memory(
            total * (8 * original.nc + (6 * self.n + 500) * keep_runs),
            f"Keeping {total:,} runs of {self.n:,} rows",
            "Lower `B`, or pass `keep_runs=False`." if keep_runs else "Lower `B`.",
        )
        require_memory(8 * original.nc**2, f"Matching {original.nc:,} clusters", "Find fewer.")
        self.jaccard = {scheme: np.empty((original.nc, n_runs)) for scheme in schemes}
        self.absent = {scheme: np.zeros(original.nc, np.int64) for scheme in schemes}
        self.runs: dict[str, list[ClusterbootRun]] = {s: [] for s in schemes if keep_runs}

    def score(self, n_jobs: int | None, progress: bool | None) -> None:
        """Do the runs."""
        n_moved = self.data.shape[1] if any(s in MOVES_POINTS for s in self.schemes) else 0
        n_total = len(self.schemes) * self.n_runs
        self.run(self.original, n_total, 24 + 8 * n_moved, n_jobs, progress)

    def title(self, index: int) -> str:
        return f"run {index % self.n_runs + 1} of {self.schemes[index // self.n_runs]!r}"

    def draw(self, index: int) -> tuple[Sample, Any]:
        sample = self.sampler.draw(self.schemes[index // self.n_runs], self.generator)
        return sample, self.method.draw(*_to_cluster(self.data, sample), self.generator)

    @staticmethod
    def work(original: Original, task: tuple[Sample, Any]) -> _Outcome:
        sample, drawn = task
        try:
            fit = original.method.fit(*_to_cluster(original.data, sample), drawn)
        except Disconnected:
            unscored = np.full(original.nc, np.nan)
            return _Outcome(unscored, np.ones(original.nc, np.int64), None, (_DISCONNECTED,))
        before, after = original.labels[sample.rows], fit.labels
        if sample.scored is not None:
            before, after = before[sample.scored], after[sample.scored]
        if original.noisemethod:
            jaccard = jaccard_with_noise(before, after, original.nc, original.nccl, fit.nccl)
        else:
            jaccard = best_matches(before, after, original.nc, fit.nc)[0]
        partition = (fit.labels + 1).astype(np.int16 if fit.nc < 2**15 else np.int32)
        return _Outcome(jaccard, np.bincount(before, minlength=original.nc), partition, fit.notes)

    def record(self, index: int, task: tuple[Sample, Any], outcome: _Outcome) -> None:
        scheme, sample = self.schemes[index // self.n_runs], task[0]
        self.jaccard[scheme][:, index % self.n_runs] = outcome.jaccard
        self.absent[scheme] += outcome.sizes == 0
        if outcome.notes:
            self.notes.update(outcome.notes)
        if self.runs:
            rows = (sample.rows + 1).astype(np.int32)
            replaced = _NO_ROWS
            if scheme == "noise" and sample.scored is not None:
                replaced = np.delete(rows, sample.scored)
            self.runs[scheme].append(ClusterbootRun(rows, outcome.partition, replaced))


def _to_cluster(data: Any, sample: Sample) -> tuple[Any, Ints]:
    if sample.points is None:
        return data, sample.rows
    return sample.points, np.arange(len(sample.points))


def jaccard_with_noise(before: Ints, after: Ints, nc: int, nccl: int, nccl_after: int) -> Floats:
    """Each cluster's best Jaccard index, where noise may match only noise."""
    jaccard = best_matches(before, after, nc, nccl_after)[0]
    if nccl < nc:
        noise_first = (after < nccl_after).astype(np.int64)
        jaccard[nccl] = best_matches(before, noise_first, nc, 1)[0][nccl]
    return jaccard
