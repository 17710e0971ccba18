"""How far apart the vocabularies of groups of documents are."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ...analysis.declaration import Analysis, RCall, declare
from ...runtime.memory import require_memory
from ..base.metrics import to_square
from .chi_squared import chi_squared_points, fill_distances, squared_distances
from .corpus import COUNTS
from .counts import pooled, totals
from .groups import grouping, levels_for_r
from .matrix import as_dtm


def corpus_dissimilarity(dtm: Any, x: Any = None, y: Any = None) -> pd.DataFrame:
    """Compare the vocabularies of groups of documents by chi-squared distance.

    As in temis, two groupings give *squared* distances, and one grouping gives distances.

    Parameters
    ----------
    dtm : DocumentTermMatrix, sparse matrix or DataFrame
        The counts, with documents as rows.
    x : array-like, Series, dict, DataFrame or str, optional
        The groups in the rows, given as `variable` is for `specific_terms`. By default each
        document is a group.
    y : array-like, Series, dict, DataFrame or str, optional
        The groups in the columns. By default those of `x`.

    Returns
    -------
    pandas.DataFrame
        The levels of `x` against those of `y`. A group without a term has NaN.

    Examples
    --------
    >>> corpus_dissimilarity([[3, 1], [1, 3], [2, 2]], ["a", "b", "b"]).round(2)
          a     b
    a  0.00  0.75
    b  0.75  0.00
    """
    dtm = as_dtm(dtm)
    counts = dtm.counts
    term_totals = totals(counts, axis=0)

    def profiles(variable: Any, argument: str) -> tuple[list[str], csr_array]:
        codes, names, _ = grouping(dtm, variable, argument)
        return names, chi_squared_points(pooled(counts, codes, len(names)), term_totals)

    rows, points = profiles(x, "x")
    columns, others = (rows, points) if y is None else profiles(y, "y")
    require_memory(
        (12 if y is None else 8) * len(rows) * len(columns),
        f"A table of {len(rows):,} by {len(columns):,} dissimilarities",
        "Group the documents by a variable with fewer levels.",
    )
    if y is None:
        n = len(rows)
        values = to_square(fill_distances(points, np.empty(n * (n - 1) // 2)), n)
    else:
        values = squared_distances(points, others)
    values[np.diff(points.indptr) == 0] = values[:, np.diff(others.indptr) == 0] = np.nan
    return pd.DataFrame(values, index=rows, columns=columns, copy=False)


declare(
    Analysis(
        corpus_dissimilarity,
        COUNTS,
        RCall(lambda call: {name: levels_for_r(call, name) for name in ("x", "y")}),
    )
)
