"""How large each topic is."""

from typing import Any

import numpy as np
import pandas as pd

from ....analysis.declaration import Analysis, Command, declare
from ....analysis.tables import Columns
from ....errors import BadInput
from ....runtime.checks import listing
from ...base.arguments import refuse_unported
from ..kind import HYPERGRAPH
from ..node_arguments import named_weights
from ..structure import Hypergraph
from .labels import as_topics


def hg_topic_sizes(
    hg: Hypergraph, clusters: Any, weights: Any = None, **unported: Any
) -> pd.DataFrame:
    """Count the nodes of each topic.

    Parameters
    ----------
    hg : Hypergraph
    clusters : DataFrame, dict or Series
        As in `hg_keywords`.
    weights : dict or Series, optional
        A number, 0 or more, by node name. Every clustered node needs one.

    Returns
    -------
    pandas.DataFrame
        ``topic, n, share``, and with weights ``weighted_n, weighted_share``. Shares are of the
        clustered nodes.

    Examples
    --------
    >>> hg = Hypergraph([[1], [1], [1], [1]], nodes=list("abcd"))
    >>> hg_topic_sizes(hg, {"a": "ore", "b": "ore", "c": "ore", "d": "rye"})
      topic  n  share
    0   ore  3   0.75
    1   rye  1   0.25
    """
    refuse_unported("hg_topic_sizes", unported)
    topics = as_topics(hg, clusters)
    table = {"topic": topics.names, "n": topics.sizes, "share": topics.sizes / topics.sizes.sum()}
    if weights is not None:
        clustered = topics.codes >= 0
        given = named_weights("weights", weights).reindex(hg.nodes[clustered])
        if given.hasnans:
            absent = listing(given.index[given.isna()])
            raise BadInput(f"`weights` has none for {absent}; give every clustered node one.")
        sums = np.bincount(topics.codes[clustered], given)
        if not sums.any():
            raise BadInput("`weights` is 0 for every clustered node; give some of them weight.")
        table |= {"weighted_n": sums, "weighted_share": sums / sums.sum()}
    return pd.DataFrame(table)


declare(
    Analysis(
        hg_topic_sizes,
        HYPERGRAPH,
        columns=Columns(keys=("topic",)),
        command=Command(keeps_strays=True),
    )
)
