"""Tables of numbers or mixed types, and distances, as points."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..errors import BadInput
from ..ports.base.coerce import as_text
from ..ports.base.dist import Dist
from ..ports.base.kmeans.starts import distinct_rows
from ..runtime.checks import Floats, listing, numeric_matrix
from .axes import leading_axes, principal_coordinates
from .space import Choices, Space, squared_distances

MOST_AXES = 30
# The first is what a change weighs in a standardised binary column. With the second, a category
# that has nothing to do with the clusters cannot cut across them.
CATEGORY_WEIGHTS = (2.0, 0.5)
_MOST_LEVELS = 50
_MOST_STEPS = 200
_LARGEST = 1e50  # Its fourth power must not overflow.
_MOSTLY_EMPTY = "over half of the cells empty"


class _Coded(NamedTuple):
    """One column as numbers, with NaN for an empty cell."""

    values: Floats
    step: float  # Between neighbouring values.


def table_space(
    x: pd.DataFrame, scale: bool, category_weight: float = CATEGORY_WEIGHTS[0]
) -> Space:
    """Numbers, standardised if `scale`, beside an indicator for each level of a category.

    A table with categories is always standardised, and a change of category counts as
    `category_weight` standard deviations.
    """
    names = x.index
    table = x.infer_objects().set_axis(as_text(x.columns), axis=1).reset_index(drop=True)
    if table.columns.has_duplicates:
        repeated = table.columns[table.columns.duplicated()]
        raise BadInput(f"Several columns are named {listing(repeated)}; rename or drop them.")
    left_out = {name: why for name in table if (why := _why_unused(table[name], table.shape[1]))}
    table = table.drop(columns=list(left_out))
    if table.shape[1] == 0:
        reasons = listing([f"{name}: {why}" for name, why in left_out.items()])
        raise BadInput(f"No column can be clustered ({reasons}). For texts, name their `column`.")

    is_kept = (table.isna().mean(axis=1) <= 0.5).to_numpy()
    table = table[is_kept]
    is_mixed = any(is_category(table[name]) for name in table)
    coded = [_code(table[name], scale or is_mixed, category_weight) for name in table]
    vectors = np.column_stack([column.values for column in coded])
    vectors = np.nan_to_num(vectors - np.nanmean(vectors, axis=0))
    sizes = np.concatenate([np.full(column.values.shape[1], column.step) for column in coded])
    axes = leading_axes(vectors, MOST_AXES) if len(sizes) > MOST_AXES else np.eye(len(sizes))
    choices = Choices(
        "standardised" if scale or is_mixed else "as given",
        n_features=len(sizes),
        category_weight=category_weight if is_mixed else None,
        left_out=left_out,
        n_filled=int(table.isna().to_numpy().sum()),
    )
    return Space(
        "mixed" if is_mixed else "numbers",
        names,
        np.where(is_kept, np.cumsum(is_kept) - 1, -1),
        np.ascontiguousarray(vectors @ axes),
        choices,
        set_aside=dict.fromkeys(names[~is_kept], _MOSTLY_EMPTY),
        steps=sizes[:, None] * axes,
        table=table,
    )


def distance_space(distances: Dist) -> Space:
    """The rows at their principal coordinates."""
    distances.require_finite("x")
    if distances.values.min(initial=0) < 0 or not distances.values.any():
        raise BadInput("The distances must be 0 or more, and not all 0.")
    vectors, is_exact = principal_coordinates(distances)
    return Space(
        "distances",
        row_names(distances.labels, distances.Size),
        np.arange(distances.Size),
        vectors,
        Choices("coordinates"),
        steps=_grid(vectors),
        distances=None if is_exact else distances,
    )


def is_category(column: pd.Series) -> bool:
    """Whether a column's values are names and not amounts."""
    return column.dtype.kind not in "iuf"


def row_names(labels: pd.Index | None, n: int) -> pd.Index:
    """The labels as text. Rows without any are numbered from 1, as in R."""
    if labels is None or labels.equals(pd.RangeIndex(n)):
        labels = pd.RangeIndex(1, n + 1)
    return pd.Index(as_text(labels))


def _why_unused(column: pd.Series, n_columns: int) -> str | None:
    n_values = column.nunique()
    if n_values < 2:
        return "the same in every row"
    if column.isna().mean() > 0.5:
        return _MOSTLY_EMPTY
    if column.dtype.kind in "mM":
        return "dates or times"
    if is_category(column):
        has_many = n_values > min(_MOST_LEVELS, len(column) / 2)
        return "too many different values for a category" if has_many else None
    counts_up = column.notna().all() and (np.diff(column.to_numpy(float)) == 1).all()
    return "row numbers" if counts_up and n_columns > 1 else None


def _code(column: pd.Series, scale: bool, weight: float) -> _Coded:
    if isinstance(column.dtype, pd.CategoricalDtype) and column.dtype.ordered:
        column = column.cat.codes.where(column.notna())
    if not is_category(column):
        values = numeric_matrix("x", column.to_frame(), allow_missing=True)
        if np.nanmax(np.abs(values), initial=0) > _LARGEST:
            raise BadInput(f"Column {column.name!r} has values beyond {_LARGEST:g}; rescale it.")
        values = values / ((np.nanstd(values, ddof=1) or 1) if scale else 1)
        gaps = np.diff(np.unique(values[~np.isnan(values)]))
        return _Coded(values, float(np.median(gaps)) if len(gaps) else 0)
    codes, levels = pd.factorize(column)
    indicators = np.where(codes[:, None] < 0, np.nan, codes[:, None] == np.arange(len(levels)))
    if len(levels) == 2:
        return _Coded(weight * indicators[:, :1], weight)
    # A change of level moves two indicators at once.
    return _Coded(weight / math.sqrt(2) * indicators, weight * math.sqrt(2))


def _grid(vectors: Floats) -> Floats | None:
    """The usual step between points, if most rows repeat others as those on a grid do."""
    distinct = vectors[distinct_rows(np.round(vectors / np.abs(vectors).max(), 9))]
    if 2 * len(distinct) > len(vectors):
        return None
    squares = squared_distances(distinct, distinct[:_MOST_STEPS])
    np.fill_diagonal(squares, np.inf)
    return np.sqrt(np.median(squares.min(axis=0))) * np.eye(vectors.shape[1])
