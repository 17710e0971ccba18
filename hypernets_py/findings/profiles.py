"""Set clusters against columns: those that were clustered, metadata, and length."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..resampling.concordance import cross_table
from ..runtime.checks import Ints
from .table_space import is_category

PROFILE_COLUMNS = ["cluster", "column", "level", "inside", "overall", "difference"]


class Association(NamedTuple):
    """How closely clusters follow one column, from 0 to 1, and what is usual in each cluster."""

    column: str
    strength: float
    usual: list[float | str | None]  # The median, or the commonest level.
    shares: list[float] | None  # Of that level.


def profiles_of(table: pd.DataFrame, labels: Ints) -> pd.DataFrame:
    """Each cluster's mean of each number, and share of each level, against those of all rows.

    ``difference`` is in standard deviations of the column.
    """
    parts = []
    for name, column in table.items():
        if is_category(column):
            values = pd.get_dummies(column, dtype=float).mask(column.isna(), axis=0)
            levels: list[str | None] = [str(level) for level in values.columns]
        else:
            values, levels = column.astype(float).to_frame(), [None]
        means, overall, spread = values.groupby(labels).mean(), values.mean(), values.std()
        for label, inside in means[means.index >= 0].iterrows():
            differences = ((inside - overall) / spread).fillna(0)
            for row in zip(levels, inside, overall, differences, strict=True):
                parts.append((label + 1, name, *row))
    profiles = pd.DataFrame(parts, columns=PROFILE_COLUMNS)
    return profiles.sort_values("cluster", kind="stable", ignore_index=True)


def association(column: pd.Series, labels: Ints) -> Association:
    """Cramér's V for categories, and the correlation ratio of the ranks for amounts.

    Both are corrected for what chance gives. The unassigned count as one more group.
    """
    is_known = column.notna().to_numpy()
    known, groups = column[is_known], labels[is_known]
    own = [known[groups == label] for label in range(labels.max() + 1)]
    groups = pd.factorize(groups)[0]
    if column.dtype.kind in "iufmM":
        medians = [each.median() if len(each) else None for each in own]
        return Association(str(column.name), _rank_ratio(known, groups), medians, None)
    counts = [each.astype(str).value_counts() for each in own]
    return Association(
        str(column.name),
        _cramers_v(pd.factorize(known.astype(str))[0], groups),
        [each.index[0] if len(each) else None for each in counts],
        [each.iloc[0] / each.sum() if len(each) else math.nan for each in counts],
    )


def _rank_ratio(values: pd.Series, groups: Ints) -> float:
    ranks, n, k = values.rank().astype(float), len(values), groups.max(initial=0) + 1
    if k < 2 or n <= k or not ranks.var():
        return 0.0
    within = np.square(ranks - ranks.groupby(groups).transform("mean")).sum() / (n - k)
    return math.sqrt(max(0, 1 - within / ranks.var()))


def _cramers_v(levels: Ints, groups: Ints) -> float:
    """With the correction of Bergsma (2013)."""
    if len(levels) < 2:
        return 0.0
    n, (level, group, counts, level_sizes, group_sizes) = len(levels), cross_table(levels, groups)
    free = np.array([len(level_sizes), len(group_sizes)]) - 1
    phi = (counts**2 / (level_sizes[level] * group_sizes[group])).sum() - 1
    most = (free - free**2 / (n - 1)).min()
    return math.sqrt(np.clip((phi - free.prod() / (n - 1)) / most, 0, 1)) if most > 0 else 0.0
