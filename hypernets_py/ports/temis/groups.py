"""Line up variables with the documents of a table, and sort their levels as R does."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...analysis.calls import Call
from ...errors import BadInput, MissingLabels, warn
from ...runtime.checks import Ints, as_pandas, column_of, listing, unique_names
from ..base.coerce import as_text, is_default_index, is_row_numbers
from ..base.collation import sort_order
from .matrix import DocumentTermMatrix, as_dtm

# hg_cluster calls its ids "node".
_ID_COLUMNS = ("doc", "node")


class Grouping(NamedTuple):
    """Each document's level, from 0 or -1 for none; the levels as text; and as they were given."""

    codes: Ints
    names: list[str]
    levels: pd.Index

    def reordered(self, order: Ints) -> "Grouping":
        """The same groups, with the levels in this `order`."""
        ranks = np.append(np.argsort(order), -1)
        return Grouping(ranks[self.codes], [self.names[at] for at in order], self.levels[order])


def grouping(dtm: DocumentTermMatrix, variable: Any, argument: str) -> Grouping:
    """Group the documents by `variable`. With None, each document is a group.

    `variable` is a value for each document, a table of ids and clusters, or the name of a column
    of the documents' metadata.
    """
    if variable is None:
        return Grouping(np.arange(len(dtm.docs)), dtm.docs, pd.Index(dtm.docs, dtype=object))
    groups = levels_of(_values(dtm, variable, argument), dtm.collation)
    if left_out := [dtm.docs[row] for row in np.flatnonzero(groups.codes < 0)]:
        message = f"Documents with no value of `{argument}` are left out: {listing(left_out)}."
        warn(message, MissingLabels)
    return groups


def _values(dtm: DocumentTermMatrix, variable: Any, argument: str) -> pd.Series:
    if isinstance(variable, str):
        if dtm.meta is None:
            raise BadInput(
                f"`{argument}` is the name {variable!r}, but the documents have no metadata; "
                "pass a value for each document."
            )
        return column_of(dtm.meta, variable, argument)
    if isinstance(variable := as_pandas(variable), pd.DataFrame):
        table = aligned(dtm, variable, argument)
        return table.iloc[:, 0] if table.shape[1] == 1 else column_of(table, "cluster", argument)
    if isinstance(variable, Mapping):  # Its keys are ids, even if they look like row numbers.
        variable = pd.Series(variable).rename_axis("doc")
    if not isinstance(variable, pd.Series) and np.asarray(variable, dtype=object).ndim != 1:
        raise BadInput(f"`{argument}` must have one value for each document.")
    return aligned(dtm, pd.Series(variable), argument)


def aligned(dtm: DocumentTermMatrix, data: Any, argument: str) -> Any:
    """The rows of a Series or DataFrame in the order of the documents.

    Rows are matched by id where they have ids, and otherwise by position. A document that has no
    row gets missing values.
    """
    if isinstance(data, pd.DataFrame):
        own_id = dtm.call.arguments.get("id") if dtm.call else None
        for name in (own_id, *_ID_COLUMNS):
            if name in data.columns and (name == own_id or _has_any(data[name], dtm.docs)):
                data = data.set_index(name)
                break
    n_docs, index = len(dtm.docs), data.index
    if is_default_index(index):
        if len(index) != n_docs:
            raise BadInput(f"`{argument}` has {len(index):,} values for {n_docs:,} documents.")
        return data
    ids = as_text(index)
    if ids != dtm.docs:
        row_numbers = is_row_numbers(index) and len(ids) == n_docs
        if not row_numbers or set(ids) == set(dtm.docs):
            unique_names(f"The ids in `{argument}`", ids)
            if not _has_any(ids, dtm.docs):
                raise BadInput(
                    f"The ids in `{argument}` ({listing(ids, 3)}) are not those of the documents "
                    f"({listing(dtm.docs, 3)}). To match by position, drop its index."
                )
            data = data.set_axis(ids).reindex(dtm.docs)
    return data.reset_index(drop=True)


def _has_any(ids: Any, docs: list[str]) -> bool:
    return not set(docs).isdisjoint(as_text(ids))


def levels_of(values: pd.Series, collation: str) -> Grouping:
    """R's ``factor``: numbers and dates by size, text by `collation`, categories as they stand."""
    try:
        codes, levels = values.factorize()
    except TypeError:  # Lists cannot be hashed.
        codes, levels = values.map(str, na_action="ignore").factorize()
    levels = levels.infer_objects()
    if levels.dtype == float and all(x.is_integer() and abs(x) < 2**53 for x in levels):
        levels = levels.astype(np.int64)  # pandas makes floats of integers that have gaps.
    names: list[Any] = as_text(levels)
    if len(set(names)) < len(names):  # Such as 1 and "1".
        return levels_of(pd.Series(as_text(values), dtype=object), collation)
    is_text = pd.api.types.is_string_dtype(levels.dtype)
    order = sort_order(names, collation) if is_text else levels.argsort()
    return Grouping(codes, names, levels).reordered(order)


def levels_for_r(call: Call, argument: str) -> pd.Categorical | None:
    """An argument that groups the documents, as R takes it: a factor in their order."""
    if (variable := call.arguments.get(argument)) is None:
        return None
    groups = grouping(as_dtm(call.data), variable, argument)
    return pd.Categorical.from_codes(groups.codes, groups.names)
