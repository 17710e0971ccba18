"""The consensus of some runs at one k, and at each k."""

import functools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ...analysis.results import Packed, Result
from ...errors import BadInput, warn
from ...resampling.together import Labels, fill_shares, in_item_blocks, share_matrix
from ...runtime.checks import Floats, Ints
from ...runtime.kernels import kernel
from ...runtime.threads import thread_map, worker_count
from ..base.agglomerate import agglomerate
from ..base.columns import names_or_numbers
from ..base.cuts import cut, leaf_order
from ..base.hclust import Hclust
from ..base.metrics import empty_distances, row_start

N_BINS = 100
AMBIGUOUS = 0.1, 0.9
_WORKERS_BYTES = 2_000_000_000


def workers_within_budget(n_jobs: int | None, bytes_each: int) -> int | None:
    """By default, no more threads than take 2 GB in all, however many cores there are."""
    most = max(1, _WORKERS_BYTES // max(1, bytes_each))
    return most if n_jobs is None and most < worker_count(None) else n_jobs


@dataclass(frozen=True, repr=False, eq=False)
class Consensus(Result):
    """The consensus at one k, with the fields of an element of R's list.

    Attributes
    ----------
    consensusTree : Hclust
        The tree of 1 - `consensusMatrix`.
    consensusClass : pandas.Series
        Its cut into k classes, from 1, by item.
    cdf : ndarray of shape (100,)
        The share of the pairs whose consensus is at most 0.01, 0.02, and so on to 1.
    pac : float
        The share of the pairs whose consensus is above 0.1 and at most 0.9.
    labels : ndarray of shape (n_runs, n_items)
        Each item's cluster in each run, from 0; -1 if it was not drawn.
    """

    consensusTree: Hclust
    consensusClass: pd.Series
    cdf: Floats
    pac: float
    labels: Labels = field(repr=False)

    @functools.cached_property
    def consensusMatrix(self) -> Floats:
        """For each pair, the share of the runs with both that put them together; 0 if none had.

        It takes 8 n² bytes, so it is made on first use.
        """
        return share_matrix(self.labels)

    @property
    def ml(self) -> Floats:
        """R's other name for `consensusMatrix`."""
        return self.consensusMatrix

    def as_r(self) -> dict[str, Any]:
        names = ("consensusMatrix", "consensusTree", "consensusClass", "ml")
        return {name: getattr(self, name) for name in names}


@dataclass(frozen=True, repr=False, eq=False)
class ConsensusClusters(Result):
    """The consensus at each k. ``result[k]`` is a `Consensus`, like R's ``result[[k]]``.

    Attributes
    ----------
    by_k : dict of Consensus
    table : pandas.DataFrame
        Columns ``k``; ``area``, under the consensus CDF; ``delta_area``, its relative gain over
        the k before; and ``pac``, the proportion of ambiguous clustering.
    """

    by_k: Mapping[int, Consensus]
    table: pd.DataFrame

    def __getitem__(self, k: int) -> Consensus:
        if k not in self.by_k:
            raise BadInput(f"`k` must be one of {', '.join(map(str, self.by_k))}, not {k!r}.")
        return self.by_k[k]

    def __iter__(self) -> Iterator[int]:
        return iter(self.by_k)

    @property
    def least_pac(self) -> int:
        """The first k with the least PAC. Data with one cluster have such a k too."""
        return int(self.table["k"].to_numpy()[self.table["pac"].argmin()])

    @property
    def classes(self) -> pd.DataFrame:
        """Each item's class, with a column for each k."""
        items = self[self.least_pac].consensusClass.index
        return pd.DataFrame({k: self[k].consensusClass.to_numpy() for k in self}, items)

    def as_r(self) -> dict[str, Any]:
        return {str(k): one for k, one in self.by_k.items()} | {"table": self.table}

    def for_r(self) -> Packed:
        parts: list[Any] = [None] * max(self.by_k)
        for k, one in self.by_k.items():
            classes = one.consensusClass.rename(index=str)
            parts[k - 1] = {
                "consensusMatrix": one.consensusMatrix,
                "consensusTree": one.consensusTree.for_r().value,
                "consensusClass": classes,
                "ml": one.ml,
            }
        return Packed(parts)

    def __repr__(self) -> str:
        n_runs, n_items = self[self.least_pac].labels.shape
        return (
            f"Consensus of {n_items:,} items over {n_runs:,} runs\n\n"
            f"{self.table.round(4).to_string(index=False)}\n\n"
            f"The PAC is least at k = {self.least_pac}. Data with one cluster can have a low PAC "
            "too;\n`one_cluster_test` tells whether the classes are beyond chance."
        )


def consensus_clusters(
    labels: Mapping[int, Labels], names: pd.Index | None, linkage: str, n_jobs: int | None
) -> ConsensusClusters:
    """The consensus of the runs at each k, whose items have these `names`."""
    ks = sorted(labels)
    n = labels[ks[0]].shape[1]

    def at(k: int) -> tuple[Consensus, int]:
        return _consensus(labels[k], k, names, linkage, n_jobs)

    found = thread_map(at, ks, workers_within_budget(n_jobs, 4 * n * n))
    if n_unmet := found[0][1]:
        warn(
            f"{n_unmet:,} of the {n * (n - 1) // 2:,} pairs were never drawn together. As in R, "
            "they count as always apart, which lowers the PAC. Use more runs, or larger samples."
        )
    by_k = {k: one for k, (one, _) in zip(ks, found, strict=True)}
    area = np.array([one.cdf.mean() for one in by_k.values()])
    with np.errstate(all="ignore"):
        delta_area = np.append(area[0], np.diff(area) / area[:-1])
    pac = [one.pac for one in by_k.values()]
    table = pd.DataFrame({"k": ks, "area": area, "delta_area": delta_area, "pac": pac})
    return ConsensusClusters(by_k, table)


def _consensus(
    labels: Labels, k: int, names: pd.Index | None, linkage: str, n_jobs: int | None
) -> tuple[Consensus, int]:
    """Also returns how many pairs were never drawn together."""
    n = labels.shape[1]
    distances = empty_distances(n, "Use a sample of the items.")
    tallies = in_item_blocks(functools.partial(_fill_distances, labels, distances), labels, n_jobs)
    *bins, n_ambiguous, n_unmet = np.sum(tallies, axis=0).tolist()
    merge, height = agglomerate(distances, n, linkage, overwrite=True, n_jobs=n_jobs)
    tree = Hclust(merge, height, leaf_order(merge), None, linkage, None)
    classes = pd.Series(cut(merge, k) + 1, names_or_numbers(names, n), name="consensusClass")
    cdf, pac = np.cumsum(bins) / distances.size, n_ambiguous / distances.size
    return Consensus(tree, classes, cdf, pac, labels), n_unmet


@kernel
def _fill_distances(labels: Labels, distances: Floats, first: int, stop: int) -> Ints:
    """Write 1 - consensus. Counts the pairs in each bin, the ambiguous, and those never drawn."""
    n, tally = labels.shape[1], np.zeros(N_BINS + 2, np.int64)
    n_ambiguous = n_unmet = 0
    for item in range(first, stop):
        shares = distances[row_start(n, item) : row_start(n, item + 1)]
        n_unmet += fill_shares(labels, item, item + 1, shares)
        for share in shares:
            tally[np.uint64(max(0, int(np.ceil(N_BINS * share - 1e-7)) - 1))] += 1
        for j in range(shares.size):
            n_ambiguous += (shares[j] > AMBIGUOUS[0]) & (shares[j] <= AMBIGUOUS[1])
            shares[j] = 1 - shares[j]
    tally[N_BINS], tally[N_BINS + 1] = n_ambiguous, n_unmet
    return tally
