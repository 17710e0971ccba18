"""How the levels of the documents' metadata spread over the clusters."""

import math

import numpy as np
import pandas as pd

from ...runtime.checks import Ints
from .groups import levels_of


def cross_table(
    meta: pd.DataFrame, codes: Ints, clusters: pd.Index, collation: str
) -> pd.DataFrame:
    """The percent of each level's documents in each cluster, and last of all levels pooled.

    `codes` is each document's place in `clusters`, or -1 if it was skipped.
    """
    k = len(clusters)
    groupings = [(str(name), levels_of(column, collation)) for name, column in meta.items()]
    all_levels = [level for _, groups in groupings for level in groups.names]
    ambiguous, skipped = len(set(all_levels)) < len(all_levels), bool((codes < 0).any())

    variables: list[str] = []
    labels: list[str] = []
    tables = []
    for name, groups in groupings:
        variables += [name] * len(groups.names)
        labels += _labels(name, groups.names, ambiguous, skipped)
        cells = (groups.codes * k + codes)[(groups.codes >= 0) & (codes >= 0)]
        tables.append(np.bincount(cells, minlength=len(groups.names) * k).reshape(-1, k))
    counts = np.vstack(
        [*tables, sum(table.sum(axis=0) for table in tables)] if tables else [np.empty((0, k))]
    )
    with np.errstate(invalid="ignore"):
        percent = 100 * counts / counts.sum(axis=1, keepdims=True)

    row = np.repeat(np.arange(len(counts)), k)
    texts = {
        "variable": [*variables, None],
        "level": [*all_levels, None],
        "label": [*labels, "Corpus"],
    }
    return pd.DataFrame(
        {name: np.array(column, dtype=object)[row] for name, column in texts.items()}
        | {"cluster": clusters[np.tile(np.arange(k), len(counts))], "percent": percent.ravel()},
        copy=False,
    )


def _labels(variable: str, levels: list[str], ambiguous: bool, skipped: bool) -> list[str]:
    """temis's row names, which name the variable too where a level alone would not tell."""
    if skipped and len(levels) == 1:
        return [variable]
    prefix = f"{variable[:10]} " if ambiguous or all(map(is_number, levels)) else ""
    return [prefix + level[:30] for level in levels]


def is_number(text: str) -> bool:
    """Whether R's ``as.numeric`` reads `text`."""
    try:
        return text.isascii() and "_" not in text and not math.isnan(float(text))
    except ValueError:
        return False
