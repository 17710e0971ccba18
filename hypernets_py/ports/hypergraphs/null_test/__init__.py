"""Test the structure of a hypergraph against random ones with its degrees and sizes."""

from collections.abc import Iterable, Iterator
from typing import Literal

import numpy as np
import pandas as pd

from ....analysis.declaration import Analysis, Command, declare
from ....analysis.tables import Columns
from ....errors import BadInput, ConfigurationCollapse, UndefinedStatistic, warn
from ....resampling.engine import Runs
from ....runtime.checks import Floats, as_list, choice, whole
from ...base.random import Seed, as_generator
from ..kind import HYPERGRAPH
from ..structure import Hypergraph, check_hypergraph
from ..walk_operator import Indices, index_arrays
from .statistics import STATISTICS, Lists, Statistic, measure
from .tables import METHODS

_SLACK = 2.0**-26
_ROUNDING = 1e-13
_TOLERATED_LOSS = 0.01
_MOST_TABLES = 10_000_000
_THREADS_FROM_MEMBERSHIPS = 2_000  # Below this, handing a table over takes longer than scoring it.

_Shared = tuple[Lists, int, list[str]]


def hg_null_test(
    hg: Hypergraph,
    statistic: Statistic | Iterable[Statistic] = STATISTICS,
    method: Literal["swap", "configuration", "assignment"] = "swap",
    n: int = 199,
    seed: Seed = None,
    alternative: Literal["two_sided", "greater", "less"] = "two_sided",
    *,
    sample_kind: str | None = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> pd.DataFrame:
    """Compare a hypergraph with random ones that have the same degrees and hyperedge sizes.

    Cell values are ignored.

    Parameters
    ----------
    hg : Hypergraph
    statistic : one or more str
        "pairwise_participation" is the share of pairs of nodes that meet, and "avg_jaccard" the
        mean overlap of two hyperedges. "repeated_edges" counts the hyperedges that repeat
        another, and "repeated_pairs" the meetings of pairs beyond their first.
    method : {"swap", "configuration", "assignment"}
        A chain of swaps between two nodes; dealing all memberships anew, where repeats merge; or
        letting each node pick its hyperedges, which fails if their sizes are very uneven.
    n : int
        The number of random hypergraphs, at least 19.
    seed : int, RRandom or None
    alternative : {"two_sided", "greater", "less"}
        Which departures from chance count as extreme.
    sample_kind : {"Rejection", "Rounding"}, optional
    n_jobs : int, optional
        Threads; all cores by default. The result is the same for any number.
    progress : bool, optional
        Show a bar. By default, on long work in a terminal or notebook.

    Returns
    -------
    pandas.DataFrame
        ``statistic, observed, null_mean, null_lo, null_hi, z, p_value, n, method``. The middle
        95% of the random values lie from ``null_lo`` to ``null_hi``. ``z`` is missing if they
        are all equal.

    Examples
    --------
    >>> teams = Hypergraph(np.kron(np.eye(4), np.ones((3, 3))))
    >>> hg_null_test(teams, "repeated_edges", seed=1)[["observed", "p_value"]]
       observed  p_value
    0       8.0    0.005
    """
    incidence = check_hypergraph(hg).incidence
    given = as_list(statistic) or [statistic]
    names = list(dict.fromkeys(choice("statistic", name, STATISTICS) for name in given))
    draw, n = METHODS[choice("method", method, METHODS)], whole("n", n, 19, _MOST_TABLES)
    choice("alternative", alternative, ("two_sided", "greater", "less"))
    if incidence.nnz == 0:
        raise BadInput("`hg` has no memberships to shuffle; give its hyperedges some members.")
    table, n_edges = Lists(*index_arrays(incidence)), len(hg.hyperedges)
    runs = _Tables(table, n_edges, names, draw(table, n_edges, as_generator(seed, sample_kind)), n)
    is_small = n_jobs is None and incidence.nnz < _THREADS_FROM_MEMBERSHIPS
    runs.run(1 if is_small else n_jobs, progress)

    if (loss := 1 - runs.memberships / (n * incidence.nnz)) > _TOLERATED_LOSS:
        warn(
            f"The random hypergraphs lost {loss:.1%} of the memberships, as repeats merged, which "
            "biases the test. Use `method` 'swap'.",
            ConfigurationCollapse,
        )
    if "avg_jaccard" in names and n_edges < 2:
        warn("'avg_jaccard' needs two hyperedges, so its row is missing.", UndefinedStatistic)
    observed, _ = measure(table, n_edges, names)
    columns = _comparison(observed, runs.values, alternative)
    return pd.DataFrame({"statistic": names, **columns, "n": n, "method": method})


class _Tables(Runs[_Shared, Indices, tuple[Floats, int]]):
    """The statistics of each random table."""

    def __init__(
        self, observed: Lists, n_edges: int, names: list[str], tables: Iterator[Indices], n: int
    ) -> None:
        size = observed.items.nbytes
        super().__init__((observed, n_edges, names), n, task_bytes=size + 500, fit_bytes=8 * size)
        self.tables, self.values, self.memberships = tables, np.empty((n, len(names))), 0

    def draw(self, index: int) -> Indices:
        return next(self.tables)

    @staticmethod
    def fit(shared: _Shared, task: Indices) -> tuple[Floats, int]:
        observed, n_edges, names = shared
        return measure(Lists(observed.starts, task), n_edges, names)

    def score(self, index: int, task: Indices, outcome: tuple[Floats, int]) -> None:
        self.values[index] = outcome[0]
        self.memberships += outcome[1]

    def title(self, index: int) -> str:
        return f"random hypergraph {index + 1}"


def _comparison(observed: Floats, null: Floats, alternative: str) -> dict[str, Floats]:
    """`null` has a row for each random table, and a column for each statistic."""
    mean = null.mean(axis=0)
    extremity = {"two_sided": np.abs, "greater": np.positive, "less": np.negative}[alternative]
    n_extreme = (extremity(null - mean) >= extremity(observed - mean) - _SLACK).sum(axis=0)
    low, high = np.quantile(null, [0.025, 0.975], axis=0)
    # Tables that differ only in their order give sums that differ in the last bits.
    varies = np.ptp(null, axis=0) > _ROUNDING * mean
    return {
        "observed": observed,
        "null_mean": mean,
        "null_lo": low,
        "null_hi": high,
        "z": (observed - mean) / np.where(varies, null.std(axis=0, ddof=1), np.nan),
        "p_value": np.where(np.isnan(observed), np.nan, (1 + n_extreme) / (len(null) + 1)),
    }


declare(
    Analysis(
        hg_null_test,
        HYPERGRAPH,
        columns=Columns(keys=("statistic",), unit_scale="z", incidental="n|method"),
        command=Command(
            examples=("meetings.csv --actor person --group meeting --seed 1",), keeps_strays=True
        ),
    )
)
