"""How much vocabulary each pair of topics shares."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ....analysis.declaration import Analysis, declare
from ....analysis.tables import Columns
from ....runtime.checks import Floats, choice
from ....runtime.memory import require_memory
from ...base.arguments import refuse_unported
from ..kind import HYPERGRAPH
from ..structure import Hypergraph
from .labels import as_topics
from .tally import pattern, topic_sums

# Of the overlap of two topics, and of each with itself.
_SIMILARITIES: dict[str, Callable[[Floats, Floats, Floats], Floats]] = {
    "none": lambda both, x, y: both,
    "association": lambda both, x, y: both / (x * y),
    "cosine": lambda both, x, y: both / np.sqrt(x * y),
    "jaccard": lambda both, x, y: both / (x + y - both),
    "inclusion": lambda both, x, y: both / np.minimum(x, y),
    "equivalence": lambda both, x, y: both**2 / (x * y),
}


def hg_relations(
    hg: Hypergraph, clusters: Any, similarity: str = "none", **unported: Any
) -> pd.DataFrame:
    """Weigh each pair of topics by the words that both use.

    The raw weight is the number of words shared, summed over all pairs of one document from each
    topic. The work grows with the square of the number of topics, and is refused if it would not
    fit in memory.

    Parameters
    ----------
    hg : Hypergraph
    clusters : DataFrame, dict or Series
        As in `hg_keywords`.
    similarity : {"none", "association", "cosine", "jaccard", "inclusion", "equivalence"}
        How to scale the raw weight by each topic's weight with itself.

    Returns
    -------
    pandas.DataFrame
        ``source, target, weight``: each pair that shares a word, once.

    Examples
    --------
    >>> hg = Hypergraph([[1, 1, 0], [0, 1, 0], [0, 1, 1]], nodes=list("abc"))
    >>> hg_relations(hg, {"a": "ore", "b": "ore", "c": "rye"})
      source target  weight
    0    ore    rye     2.0
    """
    refuse_unported("hg_relations", unported)
    scale = _SIMILARITIES[choice("similarity", similarity, _SIMILARITIES)]
    topics = as_topics(hg, clusters)
    n_docs, k = topic_sums(topics, pattern(hg.incidence)), len(topics.names)
    most_pairs = min(k * k, np.square(np.bincount(n_docs.indices), dtype=float).sum())
    require_memory(80 * most_pairs, f"Relating {k:,} topics", "Use fewer `clusters`.")
    overlaps = (n_docs @ n_docs.T).sorted_indices()
    own, pairs = overlaps.diagonal(), overlaps.tocoo()
    source, target, both = (part[pairs.row < pairs.col] for part in (*pairs.coords, pairs.data))
    weight = scale(both, own[source], own[target])
    return pd.DataFrame(
        {"source": topics.names[source], "target": topics.names[target], "weight": weight}
    )


declare(Analysis(hg_relations, HYPERGRAPH, columns=Columns(keys=("source", "target"))))
