"""A clustering that the user gives, as the functions that judge one take it."""

import dataclasses
from typing import Any

import numpy as np
import pandas as pd

from ...analysis.calls import Call
from ...errors import BadInput
from ...runtime.checks import Ints, as_pandas
from ..base.dist import Dist, row_labels
from ..cluster.partitions import labels_of

LABEL_ARGUMENTS = ("clustering", "alt_clustering")


def label_codes(name: str, labels: object, n: int | None) -> tuple[Ints, pd.Index]:
    """Each of `n` rows' cluster from 0, in the sorted order of the labels, and those labels."""
    labels = labels_of(as_pandas(labels))
    if np.ndim(labels) != 1 or not len(values := pd.Series(labels)):
        raise BadInput(
            f"`{name}` must be a label for each row, a fit, or a table with a column `cluster`."
        )
    if n is not None and len(values) != n:
        raise BadInput(
            f"`{name}` has {len(values):,} labels for {n:,} rows; give one for each row."
        )
    codes, clusters = pd.factorize(values, sort=True)
    if codes.min() < 0:
        raise BadInput(
            f"`{name}` has no label for row {codes.argmin() + 1}; give it one or drop it."
        )
    return codes.astype(np.int64), pd.Index(clusters)


def with_numbers(call: Call) -> tuple[Call, list[str]]:
    """`call` with its labels as plain numbers, which are all that R takes."""
    numbers, notes = {}, []
    for name, labels in _given(call).items():
        codes, clusters = label_codes(name, labels, None)
        is_numeric = clusters.dtype.kind in "iuf"
        numbers[name] = clusters.to_numpy()[codes] if is_numeric else codes + 1
        if not is_numeric:
            notes.append(f"`{name}` was numbered in sorted order, as R needs numbers.")
    return call.changed(**numbers), notes


def labels_in_files(call: Call) -> Call:
    """A command's tables of labels, matched to the data by name where both name the rows."""
    names = call.data.labels if isinstance(call.data, Dist) else row_labels(call.data)
    arguments = dict(call.arguments)
    for name, table in _given(call).items():
        if isinstance(table, pd.DataFrame) and names is not None:
            if table.shape[1] > 1 and table.iloc[:, 0].isin(names).all():
                table = table.set_index(table.columns[0])
            if table.index.is_unique and names.isin(table.index).all():
                table = table.loc[names]
        arguments[name] = labels_of(table)
    return dataclasses.replace(call, arguments=arguments)


def is_numbered_from_one(call: Call) -> bool:
    """Whether each clustering of a call has the labels 1 to k, or is numbered so for R."""
    found = (label_codes(name, labels, None)[1] for name, labels in _given(call).items())
    return all(
        clusters.dtype.kind not in "iuf" or clusters.tolist() == list(range(1, len(clusters) + 1))
        for clusters in found
    )


def _given(call: Call) -> dict[str, Any]:
    arguments = call.arguments
    return {name: arguments[name] for name in LABEL_ARGUMENTS if arguments.get(name) is not None}
