"""What ``clusterboot`` returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...analysis.results import Result
from ...runtime.checks import Floats, Ints

_PRINT_WIDTH = 80
_SCHEME_TITLES = {
    "boot": "bootstrap",
    "subset": "subsetting",
    "noise": "replacement by noise",
    "jitter": "jittering",
    "bojit": "bootstrap/jittering",
}


@dataclass(frozen=True, repr=False, eq=False)
class ClusterbootRun(Result):
    """One resampling run.

    Attributes
    ----------
    rows : ndarray
        The rows that were clustered, from 1, in the order drawn.
    partition : ndarray or None
        The cluster of each of `rows`, from 1. None for a disconnected hypergraph.
    replaced : ndarray
        The rows, from 1, that noise replaced.
    """

    rows: NDArray[np.integer]
    partition: NDArray[np.integer] | None
    replaced: NDArray[np.integer]


@dataclass(frozen=True, repr=False, eq=False)
class Clusterboot(Result):
    """The stability of each cluster, with the fields of fpc's ``clboot``.

    The fields that begin with ``boot`` have twins for ``subset``, ``noise``, ``jitter`` and
    ``bojit``. Those of a scheme that was not used are None.

    Attributes
    ----------
    result : CBIResult
        The clustering of all the data.
    partition : ndarray of shape (n,)
        Each row's cluster, from 1. Clusters that overlap are in ``result.clusterlist``.
    nc, nccl : int
        The number of clusters; with `noisemethod`, `nccl` leaves out the noise class.
    bootresult : ndarray of shape (nc, B)
        Each cluster's Jaccard index in each run.
    bootmean, bootbrd, bootrecover : ndarray of shape (nc,)
        The mean index, and the number of runs at or below `dissolution` and above `recover`.
    absent : dict of ndarray
        By scheme, the number of runs that scored no row of each cluster. They count as 0.
    runs : dict of list of ClusterbootRun
        By scheme, each run's rows and partition.
    """

    result: Any
    partition: Ints
    nc: int
    nccl: int
    clustermethod: str
    B: int
    noisemethod: bool
    bootmethod: list[str]
    multipleboot: bool
    dissolution: float
    recover: float
    bootresult: Floats | None = None
    bootmean: Floats | None = None
    bootbrd: Ints | None = None
    bootrecover: Ints | None = None
    jitterresult: Floats | None = None
    jittermean: Floats | None = None
    jitterbrd: Ints | None = None
    jitterrecover: Ints | None = None
    subsetresult: Floats | None = None
    subsetmean: Floats | None = None
    subsetbrd: Ints | None = None
    subsetrecover: Ints | None = None
    bojitresult: Floats | None = None
    bojitmean: Floats | None = None
    bojitbrd: Ints | None = None
    bojitrecover: Ints | None = None
    noiseresult: Floats | None = None
    noisemean: Floats | None = None
    noisebrd: Ints | None = None
    noiserecover: Ints | None = None
    absent: Mapping[str, Ints] = field(default_factory=dict)
    runs: Mapping[str, Sequence[ClusterbootRun]] = field(default_factory=dict)

    @property
    def jaccard(self) -> dict[str, Floats]:
        """The clusters-by-runs matrix of each scheme that was used."""
        return {scheme: getattr(self, f"{scheme}result") for scheme in self.bootmethod}

    @property
    def table(self) -> pd.DataFrame:
        """A row for each scheme and cluster.

        The columns are ``bootmethod``, ``cluster``, ``size``, ``jaccard`` (the mean),
        ``n_dissolved``, ``n_recovered``, ``n_absent`` and ``n_runs`` (those scored). With
        `noisemethod`, ``noise`` marks the noise class.
        """
        clusters = np.arange(1, self.nc + 1)
        parts = [
            {
                "bootmethod": scheme,
                "cluster": clusters,
                **({"noise": clusters > self.nccl} if self.noisemethod else {}),
                "size": self.result.sizes,
                "jaccard": getattr(self, f"{scheme}mean"),
                "n_dissolved": getattr(self, f"{scheme}brd"),
                "n_recovered": getattr(self, f"{scheme}recover"),
                "n_absent": self.absent.get(scheme, pd.NA),  # R's own results do not say.
                "n_runs": np.count_nonzero(~np.isnan(jaccard), axis=1),
            }
            for scheme, jaccard in self.jaccard.items()
        ]
        return pd.concat(map(pd.DataFrame, parts), ignore_index=True)

    def as_r(self) -> dict[str, Any]:
        return {k: v for k, v in super().as_r().items() if k not in ("absent", "runs")}

    def __repr__(self) -> str:
        lines = [
            "* Cluster stability assessment *",
            f"Cluster method:  {self.clustermethod}",
            "The clustering of all the data is in .result, and a table by cluster in .table.",
            f"Number of resampling runs:  {self.B}",
            "",
            f"Number of clusters found in data:  {self.nc}",
            *["The last cluster is the noise class."] * (self.nccl < self.nc),
            "",
        ]
        for scheme in self.bootmethod:
            title = _SCHEME_TITLES[scheme]
            if scheme == "boot" and not self.multipleboot:
                title += " (omitting multiple points)"
            lines += [f" Clusterwise Jaccard {title} mean:"]
            lines += r_vector(getattr(self, f"{scheme}mean"))
            lines += ["dissolved:", *r_vector(getattr(self, f"{scheme}brd"))]
            lines += ["recovered:", *r_vector(getattr(self, f"{scheme}recover"))]
            if np.any(self.absent.get(scheme, 0)):
                lines += ["absent (scored 0):", *r_vector(self.absent[scheme])]
        return "\n".join(lines)


def r_vector(values: Floats | Ints) -> list[str]:
    """The lines that R prints for a vector: seven significant digits, in even columns."""
    shortest = [
        np.format_float_positional(float(value), 7, fractional=False, trim="-") for value in values
    ]
    decimals = max(len(text.partition(".")[2]) for text in shortest)
    cells = ["NA" if np.isnan(value) else f"{value:.{decimals}f}" for value in values]
    width, margin = max(map(len, cells)), len(f"[{len(cells)}]")
    per_line = (_PRINT_WIDTH - margin) // (width + 1)
    return [
        f"[{first + 1}]".rjust(margin)
        + "".join(cell.rjust(width + 1) for cell in cells[first : first + per_line])
        for first in range(0, len(cells), per_line)
    ]
