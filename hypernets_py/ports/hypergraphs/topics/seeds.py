"""Pick the most central nodes of each cluster, to stand for it."""

from typing import Any

import numpy as np
import pandas as pd

from ....analysis.declaration import Analysis, declare
from ....errors import BadInput
from ....runtime.checks import as_pandas, limit, unique_names
from ...base.arguments import refuse_unported
from ...base.coerce import as_text
from ...base.kinds import TABLE
from ...base.labels import coded
from ..node_arguments import descending
from .labels import first_column


def hg_seeds(
    embedding: pd.DataFrame, n: float = 5, *, collation: str | None = None, **unported: Any
) -> pd.Series:
    """Take each cluster's nodes with the largest stationary probability, as labels.

    Parameters
    ----------
    embedding : DataFrame
        With columns ``node``, ``cluster`` and ``pi``: ``hg_cluster(..., what="embedding")``.
    n : int or math.inf
        The most nodes per cluster. Ties go by node name.
    collation : str, optional
        One order for all names: "C", "icu" or a locale. By default nodes go by code point and
        clusters by ICU, as in R.

    Returns
    -------
    pandas.Series
        The cluster by node, ready for `hg_classify`. As in R, clusters are sorted as text, so
        "Cluster 10" comes before "Cluster 2".

    Examples
    --------
    >>> table = pd.DataFrame({"node": list("abc"), "cluster": list("xxy"), "pi": [0.2, 0.5, 0.3]})
    >>> hg_seeds(table, n=1).to_dict()
    {'b': 'x', 'c': 'y'}
    """
    refuse_unported("hg_seeds", unported)
    n_seeds = limit("n", n)
    embedding = as_pandas(embedding)
    if not isinstance(embedding, pd.DataFrame) or not {"node", "cluster", "pi"} <= set(embedding):
        raise BadInput(
            "`embedding` must be a table with the columns 'node', 'cluster' and 'pi', such as "
            "hg_cluster returns with `what` 'embedding'."
        )
    nodes, labels, pi = (
        first_column(embedding, (name,), "embedding") for name in ("node", "cluster", "pi")
    )
    codes, names = coded(labels, collation or "icu", natural=False)
    nodes, pi, codes = nodes[codes >= 0], pi[codes >= 0].infer_objects(), codes[codes >= 0]
    if names.empty or pi.dtype.kind not in "iuf" or pi.hasnans or nodes.hasnans:
        raise BadInput(
            "`embedding` needs rows with a cluster, each with a node and a number as its 'pi'; "
            "drop the incomplete ones."
        )
    texts = as_text(nodes)
    unique_names("The nodes of `embedding`", texts)
    index, values = pd.Index(texts, name="node"), pi.to_numpy(float)
    groups = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
    rows = np.concatenate(
        [
            group[descending(values[group], index[group], collation or "C", n_seeds)]
            for group in groups
        ]
    )
    return pd.Series(names[codes[rows]], index[rows], name="cluster")


declare(Analysis(hg_seeds, TABLE))
