"""A subsampling study of spectral clusters: the draws, the fits, the scores and their tables."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ...errors import DisconnectedRuns, warn
from ...resampling.jaccard import DISSOLVED, RECOVERED, best_matches, summarise
from ...resampling.parallel import map_runs
from ...runtime.checks import Floats, Ints
from ...runtime.memory import require_memory
from ...runtime.sums import r_mean
from ..base.random import RRandom
from . import spectral
from .spectral import Partition
from .spectrum import Spectrum, smallest
from .structure import Hypergraph
from .transition import similarity

TABLES = ("k", "clusters", "runs", "nodes")


@dataclass(frozen=True, eq=False)
class Study:
    """Everything that one study found. Rows and labels count from 0."""

    nodes: pd.Index
    ks: list[int]
    spectrum: Spectrum  # Of the whole hypergraph, with one value more than the largest k.
    n_repeats: int
    full: dict[int, Partition]
    draws: Ints  # One row per run.
    refits: list[dict[int, Partition] | None]  # None where the subsample was disconnected.
    jaccard: dict[int, Floats]  # Clusters by runs; NaN where the run was not scored.
    matches: dict[int, Ints]  # Clusters by runs: the best match among the run's clusters.

    def table(self, what: str) -> pd.DataFrame:
        """One of `hg_stability`'s tables."""
        columns_for = {
            "k": self._k_columns,
            "clusters": self._clusters_columns,
            "runs": self._runs_columns,
            "nodes": self._nodes_columns,
        }[what]
        parts = [columns_for(k) for k in self.ks]
        table = pd.DataFrame({name: np.concatenate([p[name] for p in parts]) for name in parts[0]})
        return table.astype({"n_stable": "Int64", "n_dissolved": "Int64"}) if what == "k" else table

    def warn(self) -> None:
        """Give the study's warnings, each once."""
        scored: list[Mapping[int, Partition]] = [fits for fits in self.refits if fits is not None]
        if n_failed := len(self.refits) - len(scored):
            warn(
                f"{n_failed} of {len(self.refits)} subsamples were disconnected and were not "
                "scored. A larger `fraction` keeps more of them connected.",
                DisconnectedRuns,
            )
        spectral.warn_if_arbitrary(self.full, scored)
        spectral.warn_if_repetitive(self.n_repeats, len(self.nodes))

    def _k_columns(self, k: int) -> dict[str, Any]:
        summary = summarise(self.jaccard[k])
        means, n_runs = summary.mean, summary.n_runs[0]
        row = {
            "k": k,
            "n_runs": n_runs,
            "n_failed": len(self.draws) - n_runs,
            "mean_jaccard": r_mean(means) if n_runs else np.nan,
            "min_jaccard": means.min(),
            "n_stable": (means >= RECOVERED).sum() if n_runs else np.nan,
            "n_dissolved": (means <= DISSOLVED).sum() if n_runs else np.nan,
            "eigengap": self.spectrum.values[k] - self.spectrum.values[k - 1],
        }
        return {name: [value] for name, value in row.items()}

    def _clusters_columns(self, k: int) -> dict[str, Any]:
        summary = summarise(self.jaccard[k])
        return {
            "k": np.full(k, k),
            "cluster": spectral.cluster_names(k),
            "size": np.bincount(self.full[k].labels, minlength=k),
            "jaccard": summary.mean,
            "n_dissolved": summary.n_dissolved,
            "n_recovered": summary.n_recovered,
            "n_runs": summary.n_runs,
        }

    def _runs_columns(self, k: int) -> dict[str, Any]:
        n_boot = len(self.draws)
        return {
            "k": np.full(k * n_boot, k),
            "cluster": spectral.cluster_names(k).repeat(n_boot),
            "run": np.tile(np.arange(1, n_boot + 1), k),
            "jaccard": self.jaccard[k].ravel(),
        }

    def _nodes_columns(self, k: int) -> dict[str, Any]:
        labels, n = self.full[k].labels, len(self.nodes)
        n_drawn, n_matched = np.zeros((2, n), np.int64)
        for rows, fits, match in zip(self.draws, self.refits, self.matches[k].T, strict=True):
            if fits is not None:
                n_drawn[rows] += 1
                n_matched[rows] += fits[k].labels == match[labels[rows]]
        return {
            "k": np.full(n, k),
            "node": self.nodes.to_numpy(object),
            "cluster": spectral.cluster_names(k)[labels],
            "n_drawn": n_drawn,
            "n_matched": n_matched,
            "stability": n_matched / np.where(n_drawn > 0, n_drawn, np.nan),
        }


class _Plan(NamedTuple):
    """What every fit of a study needs."""

    incidence: csr_array
    type: str
    full_starts: dict[int, Ints]
    starts: dict[int, Ints]


def run_study(
    hg: Hypergraph,
    ks: list[int],
    type: str,
    n_boot: int,
    size: int,
    seed: int,
    nstart: int,
    sample_kind: str = "Rejection",
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Study:
    """Fit a connected hypergraph and `n_boot` subsamples of `size` nodes. Gives no warnings."""
    n, distinct = len(hg.nodes), sorted(set(ks))
    require_memory(
        n_boot * (size * (8 + len(distinct)) + len(distinct) * (8 * nstart + 400)),
        f"Keeping {n_boot:,} subsamples of {size:,} nodes",
        "Lower `n_boot`.",
    )
    draws = RRandom(seed, sample_kind).draw_many(n, size, n_boot)
    starts = (spectral.seeded_starts(m, distinct, nstart, seed, sample_kind) for m in (n, size))
    plan = _Plan(hg.incidence, type, *starts)
    (spectrum, n_repeats, full), *refits = map_runs(_fit, plan, [None, *draws], n_jobs, progress)

    jaccard = {k: np.full((k, n_boot), np.nan) for k in distinct}
    matches = {k: np.full((k, n_boot), -1) for k in distinct}
    for k in distinct:
        labels = full[k].labels.astype(np.int64)
        for run, fits in enumerate(refits):
            if fits is not None:
                scores = best_matches(labels[draws[run]], fits[k].labels.astype(np.int64), k, k)
                jaccard[k][:, run], matches[k][:, run] = scores
    return Study(hg.nodes, ks, spectrum, n_repeats, full, draws, refits, jaccard, matches)


def _fit(plan: _Plan, rows: Ints | None) -> Any:
    """Fit one subsample; or the whole, which is a task like the others so that no core waits."""
    if rows is not None:
        return spectral.partitions(plan.incidence[rows], plan.type, plan.starts)
    whole = similarity(plan.incidence, plan.type)
    spectrum = smallest(whole, max(plan.full_starts), and_next=True)
    full = {k: spectral.partition(spectrum, starts) for k, starts in plan.full_starts.items()}
    return spectrum, spectral.count_repeats(whole), full
