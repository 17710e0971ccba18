"""A subsampling study of spectral clusters: the draws, the fits, the scores and their tables."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ...errors import DisconnectedRuns, warn
from ...resampling.engine import Runs
from ...resampling.jaccard import DISSOLVED, RECOVERED, best_matches, summarise
from ...runtime.checks import Floats, Ints
from ...runtime.memory import require_memory
from ...runtime.sums import r_mean
from ..base.random import RRandom
from . import spectral
from .ignored_weights import warn_of_ignored_weights
from .spectral import Partition
from .spectrum import Spectrum, smallest
from .structure import Hypergraph
from .transition import similarity

Table = Literal["k", "clusters", "runs", "nodes"]
TABLES = get_args(Table)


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


class Design(NamedTuple):
    """The checked settings of a study, which has `n_boot` subsamples of `size` nodes."""

    ks: list[int]
    type: str
    edge_weights: Floats | None
    n_boot: int
    size: int
    seed: int
    nstart: int
    sample_kind: str


class _Plan(NamedTuple):
    """What every fit of a study needs."""

    incidence: csr_array
    design: Design
    full_starts: dict[int, Ints]
    starts: dict[int, Ints]


class _Whole(NamedTuple):
    spectrum: Spectrum
    n_repeats: int
    full: dict[int, Partition]


_Outcome = _Whole | dict[int, Partition] | None


class Subsamples(Runs[_Plan, Ints | None, _Outcome]):
    """The runs of a study. The first fits the whole hypergraph, so that no core waits for it."""

    def __init__(self, hg: Hypergraph, design: Design) -> None:
        n, ks, size, n_boot = len(hg.nodes), sorted(set(design.ks)), design.size, design.n_boot
        run_bytes = size * (8 + len(ks)) + len(ks) * (8 * design.nstart + 400)
        require_memory(
            n_boot * run_bytes,
            f"Keeping {n_boot:,} subsamples of {size:,} nodes",
            "Lower `n_boot`.",
        )
        warn_of_ignored_weights(hg, design.type, design.edge_weights is not None)
        full_starts, starts = (
            spectral.seeded_starts(m, ks, design.nstart, design.seed, design.sample_kind)
            for m in (n, size)
        )
        # The study keeps every run, so one batch of them all takes no more memory.
        super().__init__(_Plan(hg.incidence, design, full_starts, starts), n_boot + 1, task_bytes=1)
        self.nodes = hg.nodes
        self.draws = RRandom(design.seed, design.sample_kind).draw_many(n, size, n_boot)
        self.refits: list[dict[int, Partition] | None] = []
        self.jaccard = {k: np.full((k, n_boot), np.nan) for k in ks}
        self.matches = {k: np.full((k, n_boot), -1) for k in ks}

    def title(self, index: int) -> str:
        return f"subsample {index}" if index else "the whole hypergraph"

    def draw(self, index: int) -> Ints | None:
        return self.draws[index - 1] if index else None

    @staticmethod
    def fit(plan: _Plan, rows: Ints | None) -> _Outcome:
        type, edge_weights = plan.design.type, plan.design.edge_weights
        if rows is not None:
            return spectral.partitions(plan.incidence[rows], type, plan.starts, edge_weights)
        whole = similarity(plan.incidence, type, edge_weights)
        spectrum = smallest(whole, max(plan.full_starts), and_next=True)
        full = {k: spectral.partition(spectrum, starts) for k, starts in plan.full_starts.items()}
        return _Whole(spectrum, spectral.count_repeats(whole, spectrum), full)

    def score(self, index: int, rows: Ints | None, outcome: _Outcome) -> None:
        if isinstance(outcome, _Whole):
            self.whole = outcome
            return
        self.refits.append(outcome)
        for k, fit in (outcome or {}).items():
            before, after = self.whole.full[k].labels[rows], fit.labels
            scores = best_matches(before.astype(np.int64), after.astype(np.int64), k, k)
            self.jaccard[k][:, index - 1], self.matches[k][:, index - 1] = scores

    def study(self) -> Study:
        """What the runs found."""
        return Study(
            self.nodes,
            self.shared.design.ks,
            **self.whole._asdict(),
            draws=self.draws,
            refits=self.refits,
            jaccard=self.jaccard,
            matches=self.matches,
        )
