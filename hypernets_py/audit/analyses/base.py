"""What the audit needs to know about an analysis."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, Literal, NamedTuple, Self

import numpy as np
import pandas as pd

from ...analysis.calls import Call
from ...errors import Disconnected
from ...resampling.jaccard import DISSOLVED, RECOVERED
from ...runtime.checks import Floats, Ints
from .. import chain
from ..r_code import RCode

# A table's index says what each row is about, and its columns hold what is compared.
Tables = dict[str, pd.DataFrame]
# How r_reference is used: never, where the package is missing, beside it, or in its place.
StandIn = Literal["never", "fallback", "beside", "only"]


class Stage(NamedTuple):
    """A step of an analysis, as tables on both sides."""

    name: str
    ours: Tables
    r: Mapping[str, str]  # For each table, R code that may use the variables of the R call.
    cause: str  # Why this stage would be the first to differ.
    ordered: bool = True  # Whether the order of the rows counts.


class Figure(NamedTuple):
    """A number that a user would report."""

    group: str  # The partition that it is about, such as "k = 3".
    cluster: int | None  # From 1; None if it is about the whole partition.
    name: str
    value: float
    standard_error: float = np.nan
    verdict: str = ""


class Outcome(NamedTuple):
    """The findings of an analysis, in the form in which reruns are compared."""

    rows: pd.Index  # What is clustered.
    partitions: dict[str, Ints]  # By group. Labels count from 1, and 0 is none.
    figures: list[Figure]
    best: str | None = None  # The group that the analysis favours.


class Analysis(ABC):
    """One call, described for `verify`, `fragility` and `r_script`."""

    package: str
    stand_in: StandIn
    r_setup = ""  # Run before the stages, in live R only.
    last_stage = "scores"
    last_cause: str
    is_iterative = False  # Whether R finds the spectrum by iteration, and so to fewer digits.

    def __init__(self, call: Call) -> None:
        self.call = call
        self.settings = chain.defaults(call.function) | dict(call.arguments)
        self.notes: list[str] = []

    @property
    def name(self) -> str:
        """What the user calls it."""
        return self.call.function.__name__.removesuffix("_beside_helda")

    @cached_property
    def result(self) -> Any:
        """What the call returns."""
        return chain.run(self.call)

    def for_r(self) -> Self:
        """The same analysis as a call that R can make, with `notes` on what had to change."""
        return self

    def with_clusters(self) -> "Analysis":
        """The analysis to rerun for `fragility`: this one, unless it stops short of clusters."""
        return self

    @abstractmethod
    def steps(self, code: RCode) -> Iterator[Stage]:
        """The stages that lead up to the result."""

    @abstractmethod
    def tables(self) -> Tables:
        """The result."""

    @abstractmethod
    def r_tables(self) -> Mapping[str, str]:
        """R code for each of `tables`, from R's ``result``."""

    def result_stage(self) -> Stage:
        """The last stage."""
        return Stage(self.last_stage, self.tables(), self.r_tables(), self.last_cause)

    @cached_property
    def saved_forms(self) -> Tables:
        """Every table that a user may have saved from this analysis in R."""
        return self.tables()

    @abstractmethod
    def outcome(self) -> Outcome:
        """The partitions, figures and verdicts."""

    @abstractmethod
    def cautions(self) -> Iterator[str]:
        """What in these data lets rounding decide the result."""

    def known_differences(self) -> Iterator[str]:
        """The documented differences from R that bear on this call."""
        return iter(())

    def subsampling(self) -> Call | None:
        """For a hypergraph, the call whose stability can be set against chance."""
        return None


def keyed(table: pd.DataFrame, *keys: str) -> pd.DataFrame:
    """`table` indexed by those of `keys` that it has."""
    return table.set_index([key for key in keys if key in table.columns])


def numbered(key: str, start: int = 1, **columns: Any) -> pd.DataFrame:
    """A table of `columns` whose rows are numbered."""
    table = pd.DataFrame(columns)
    return table.set_axis(pd.RangeIndex(start, start + len(table), name=key))


def jaccard_figures(
    group: str,
    name: str,
    jaccard: Floats,
    means: Floats,
    dissolved: float = DISSOLVED,
    stable: float = RECOVERED,
) -> list[Figure]:
    """The mean index of each cluster and of them all, from a clusters-by-runs matrix."""
    scored = jaccard[:, ~np.isnan(jaccard[0])]
    errors, n_runs = np.full(len(means) + 1, np.nan), scored.shape[1]
    if n_runs == 0:
        raise Disconnected("Every subsample is disconnected, so no stability can be measured.")
    if n_runs > 1:
        errors = np.vstack([scored, scored.mean(axis=0)]).std(axis=1, ddof=1) / np.sqrt(n_runs)
    verdicts = np.select([means >= stable, means > dissolved], ["stable", "doubtful"], "dissolved")
    rows = enumerate(zip(means.tolist(), errors.tolist(), verdicts.tolist(), strict=False), 1)
    return [
        *(Figure(group, cluster, name, *row) for cluster, row in rows),
        Figure(group, None, f"mean {name}", float(means.mean()), float(errors[-1])),
    ]
