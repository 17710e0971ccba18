"""The runs of ``clusterboot``: draw a sample, cluster it, and score the original clusters."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ...errors import Disconnected, DisconnectedRuns
from ...resampling.engine import Note, Runs
from ...resampling.jaccard import best_matches
from ...runtime.checks import Floats, Ints
from ...runtime.memory import require_memory
from ..base.random import RRandom
from .method import Fit, Method
from .overlaps import Branches, Overlapping, best_overlaps, jaccard_table, partition_masks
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
    overlapping: Overlapping | None = None


class _Outcome(NamedTuple):
    jaccard: Floats
    sizes: Ints  # How many scored rows each original cluster has.
    partition: np.ndarray | None
    notes: tuple[Note, ...]


class StabilityRuns(Runs[Original, tuple[Sample, object], _Outcome]):
    """`B` runs of each scheme in turn. `run` fills `jaccard`, `absent` and `runs`."""

    def __init__(
        self,
        original: Original,
        sampler: Sampler,
        schemes: Sequence[str],
        *,
        B: int,
        keep_runs: bool,
        generator: RRandom,
    ) -> None:
        method, n, total = original.method, sampler.n, len(schemes) * B
        n_moved = original.data.shape[1] if any(s in MOVES_POINTS for s in schemes) else 0
        task_bytes = n * (24 + 8 * n_moved) + method.bytes_drawn
        super().__init__(original, total, task_bytes=task_bytes, fit_bytes=method.bytes_per_fit(n))
        self.sampler, self.schemes, self.B, self.generator = sampler, schemes, B, generator
        require_memory(
            total * (8 * original.nc + (6 * n + 500) * keep_runs),
            f"Keeping {total:,} runs of {n:,} rows",
            "Lower `B`, or pass `keep_runs=False`." if keep_runs else "Lower `B`.",
        )
        if not isinstance(original.overlapping, Branches):
            require_memory(8 * original.nc**2, f"Matching {original.nc:,} clusters", "Find fewer.")
        self.jaccard = {scheme: np.empty((original.nc, B)) for scheme in schemes}
        self.absent = {scheme: np.zeros(original.nc, np.int64) for scheme in schemes}
        self.runs: dict[str, list[ClusterbootRun]] = {s: [] for s in schemes if keep_runs}

    def one_by_one(self) -> bool:
        return self.shared.method.one_by_one

    def title(self, index: int) -> str:
        return f"run {index % self.B + 1} of {self.schemes[index // self.B]!r}"

    def draw(self, index: int) -> tuple[Sample, object]:
        sample = self.sampler.draw(self.schemes[index // self.B], self.generator)
        data, rows = _to_cluster(self.shared.data, sample)
        return sample, self.shared.method.draw(data, rows, self.generator)

    @staticmethod
    def fit(original: Original, task: tuple[Sample, object]) -> _Outcome:
        sample, drawn = task
        try:
            fit = original.method.fit(*_to_cluster(original.data, sample), drawn)
        except Disconnected:
            unscored = np.full(original.nc, np.nan)
            return _Outcome(unscored, np.ones(original.nc, np.int64), None, (_DISCONNECTED,))
        match = _match_overlapping if original.overlapping or fit.overlapping else _match
        partition = (fit.labels + 1).astype(np.int16 if fit.nc < 2**15 else np.int32)
        return _Outcome(*match(original, sample, fit), partition, fit.notes)

    def score(self, index: int, task: tuple[Sample, object], outcome: _Outcome) -> None:
        scheme, sample = self.schemes[index // self.B], task[0]
        self.jaccard[scheme][:, index % self.B] = outcome.jaccard
        self.absent[scheme] += outcome.sizes == 0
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


def _match(original: Original, sample: Sample, fit: Fit) -> tuple[Floats, Ints]:
    """Each original cluster's best Jaccard index, and its number of scored rows."""
    before, after = original.labels[sample.rows], fit.labels
    if sample.scored is not None:
        before, after = before[sample.scored], after[sample.scored]
    if original.noisemethod:
        jaccard = jaccard_with_noise(before, after, original.nc, original.nccl, fit.nccl)
    else:
        jaccard = best_matches(before, after, original.nc, fit.nc)[0]
    return jaccard, np.bincount(before, minlength=original.nc)


def _match_overlapping(original: Original, sample: Sample, fit: Fit) -> tuple[Floats, Ints]:
    before = original.overlapping or partition_masks(original.labels, original.nc)
    after = fit.overlapping or partition_masks(fit.labels, fit.nc)
    scored = np.arange(len(sample.rows)) if sample.scored is None else sample.scored
    if original.noisemethod and (original.nccl < original.nc or fit.nccl < fit.nc):
        alike = np.equal.outer(np.arange(original.nc) < original.nccl, np.arange(fit.nc) < fit.nccl)
        table = jaccard_table(before, after, sample.rows, scored)
        jaccard = table.max(axis=1, initial=0, where=alike)
    else:
        jaccard = best_overlaps(before, after, sample.rows, scored)
    return jaccard, before.sizes(sample.rows[scored])


def jaccard_with_noise(before: Ints, after: Ints, nc: int, nccl: int, nccl_after: int) -> Floats:
    """Each cluster's best Jaccard index, where noise may match only noise."""
    jaccard = best_matches(before, after, nc, nccl_after)[0]
    if nccl < nc:
        noise_first = (after < nccl_after).astype(np.int64)
        jaccard[nccl] = best_matches(before, noise_first, nc, 1)[0][nccl]
    return jaccard
