"""Read the `scores` of `hg_keywords`: a number of the user's own for words in documents."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ....errors import BadInput
from ....runtime.checks import Floats, as_pandas, column_of, listing
from ...base.coerce import as_text
from ...base.labels import coded
from ..structure import Hypergraph
from .labels import Topics, first_column
from .tally import Tally


class Scored(NamedTuple):
    """One kind of score, for each cell of a tally."""

    type: str
    words: pd.Index
    tally: Tally
    scores: Floats


def given_scores(hg: Hypergraph, topics: Topics, table: pd.DataFrame) -> Scored:
    """The sums of a table's first numeric column, by topic and word."""
    table = as_pandas(table)
    if not isinstance(table, pd.DataFrame):
        raise BadInput("`scores` must be a DataFrame with 'node', 'word' and a column of numbers.")
    nodes, words = (first_column(table, (name,), "scores") for name in ("node", "word"))
    others = table.drop(columns=["node", "word"]).infer_objects()
    numeric = [name for name, dtype in others.dtypes.items() if dtype.kind in "iuf"]
    if not numeric:
        raise BadInput("`scores` needs a column of numbers besides 'node' and 'word'; add one.")
    values = column_of(others, numeric[0], "scores").to_numpy(float, na_value=np.nan)
    if not (is_finite := np.isfinite(values)).all():
        raise BadInput(
            f"`scores` has a value that is missing or infinite for {listing(words[~is_finite])}; "
            "drop those rows."
        )

    node = hg.nodes.get_indexer(pd.Index(as_text(nodes), dtype=object))
    word, names = coded(words, hg.collation, natural=False)
    topic = np.append(topics.codes, -1)[node]
    if not (kept := (topic >= 0) & (word >= 0)).any():
        raise BadInput(
            "No row of `scores` has a word and a node that is in a cluster. The nodes are "
            f"{listing(hg.nodes, 3)}."
        )
    keys, cell = np.unique((topic * len(names) + word)[kept], return_inverse=True)
    n_docs = np.bincount(np.unique(cell * len(hg.nodes) + node[kept]) // len(hg.nodes))
    topic, word = np.divmod(keys, len(names))
    tally = Tally(np.searchsorted(topic, np.arange(len(topics.names) + 1)), topic, word, n_docs)
    return Scored(str(numeric[0]), names, tally, np.bincount(cell, values[kept]).astype(float))
