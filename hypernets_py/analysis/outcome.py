"""The findings of an analysis, in the form in which reruns are compared."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..runtime.checks import Ints


class Figure(NamedTuple):
    """A number that a user would report."""

    group: str  # The partition that it is about, such as "k = 3".
    cluster: int | None  # From 1; None if it is about the whole partition.
    name: str
    value: float
    standard_error: float = np.nan
    verdict: str = ""


class Choice(NamedTuple):
    """The number of clusters that an analysis favours, and by what rule."""

    group: str  # Such as "k = 3", or "none".
    rule: str


class Outcome(NamedTuple):
    """Partitions, figures and verdicts."""

    rows: pd.Index  # What is clustered.
    partitions: dict[str, Ints]  # By group. Labels count from 1, and 0 is none.
    figures: Sequence[Figure] = ()
    best: Choice | None = None
    notes: Sequence[str] = ()
    # For the test against one cluster: the data with a row for each of `rows`, if those are not
    # the call's own; and the label of a class that is noise, and no cluster.
    data: object = None
    noise: int | None = None


def figure_table(figures: Sequence[Figure]) -> pd.DataFrame:
    """A row for each figure."""
    table = pd.DataFrame(figures, columns=Figure._fields).astype({"cluster": "Int64"})
    return table.rename(columns={"name": "figure"})


def partition_outcome(labels: ArrayLike, rows: pd.Index | None = None) -> Outcome:
    """The outcome of an analysis that gives each row a cluster, or a missing value, and no more."""
    codes = pd.factorize(pd.Series(labels), sort=True)[0] + 1
    return Outcome(pd.RangeIndex(len(codes)) if rows is None else rows, {"the clusters": codes})


def choice_outcome(n_rows: int, name: str, curve: ArrayLike, best: int, rule: str) -> Outcome:
    """The outcome of an analysis that scores each k from 1 on, or not (NaN), and chooses one."""
    figures = [
        Figure(f"k = {k}", None, name, float(value))
        for k, value in enumerate(np.ravel(curve), 1)
        if not np.isnan(value)
    ]
    return Outcome(pd.RangeIndex(n_rows), {}, figures, Choice(f"k = {best}", rule))
