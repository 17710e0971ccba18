"""How closely each pair of topics is related: by words, or by documents."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ....analysis.declaration import Analysis, Command, RCall, declare
from ....analysis.tables import Columns
from ....errors import BadInput, ConstantTopics, warn
from ....runtime.blas import single_threaded_blas
from ....runtime.checks import Floats, Ints, choice, listing, number
from ....runtime.memory import require_memory
from ...base.arguments import refuse_unported
from ..kind import HYPERGRAPH
from ..structure import Hypergraph
from .bag import as_bag
from .fit import fitted_for_command, fitted_to_same_data
from .labels import as_topics
from .model import TopicModel, check_model
from .tally import pattern, topic_sums

Similarity = Literal["none", "association", "cosine", "jaccard", "inclusion", "equivalence"]
# Of the overlap of two topics, and of each with itself.
_SIMILARITIES: dict[str, Callable[[Floats, Floats, Floats], Floats]] = {
    "none": lambda both, x, y: both,
    "association": lambda both, x, y: both / (x * y),
    "cosine": lambda both, x, y: both / np.sqrt(x * y),
    "jaccard": lambda both, x, y: both / (x + y - both),
    "inclusion": lambda both, x, y: both / np.minimum(x, y),
    "equivalence": lambda both, x, y: both**2 / (x * y),
}


def topic_network(
    hg: Hypergraph,
    clusters: Any = None,
    topics: TopicModel | None = None,
    threshold: float | None = None,
    cutoff: float = 0.01,
    similarity: Similarity = "none",
    what: Literal["edges"] = "edges",
) -> pd.DataFrame:
    """Link clusters that use the same words, or topics that occur in the same documents.

    Between clusters, the raw weight is the number of words shared, summed over all pairs of one
    document from each. Between topics, it is the correlation of their shares; or, with a
    `threshold`, the number of documents that have both.

    Parameters
    ----------
    hg : Hypergraph
    clusters : DataFrame, dict, Series or str, optional
        As in `hg_keywords`.
    topics : TopicModel, optional
        A model of `hg`, in place of `clusters`.
    threshold : float, optional
        The share from which a document counts as having a topic.
    cutoff : float
        Correlations up to this are left out.
    similarity : {"none", "association", "cosine", "jaccard", "inclusion", "equivalence"}
        How to scale a count by each topic's count with itself.
    what : {"edges"}
        R's "network" is not ported.

    Returns
    -------
    pandas.DataFrame
        ``source, target, weight``: each linked pair, once.

    Examples
    --------
    >>> hg = Hypergraph([[1, 1, 0], [0, 1, 0], [0, 1, 1]], nodes=list("abc"))
    >>> topic_network(hg, {"a": "ore", "b": "ore", "c": "rye"})
      source target  weight
    0    ore    rye     2.0
    """
    if isinstance(what, str) and what == "network":
        raise BadInput(
            "`what` 'network' is not ported from R. Pass the edges to a graph library, as in "
            "networkx.from_pandas_edgelist(edges, edge_attr=True)."
        )
    choice("what", what, ("edges",))
    choice("similarity", similarity, _SIMILARITIES)
    cutoff = number("cutoff", cutoff, 0, 1, "[)")
    if (clusters is None) == (topics is None):
        raise BadInput("Give either `clusters` or a model as `topics`, and not both.")
    if topics is None:
        if threshold is not None:
            raise BadInput("`threshold` applies to the shares of `topics`; leave it out.")
        groups = as_topics(hg, clusters)
        return _overlaps(groups.names, topic_sums(groups, pattern(hg.incidence)), similarity)
    model = check_model(topics, as_bag(hg))
    if threshold is not None:
        has_topic = number("threshold", threshold, 0, 1, "(]") <= model.shares.to_numpy().T
        return _overlaps(model.topics, csr_array(has_topic, dtype=float), similarity)
    if similarity != "none":
        raise BadInput("`similarity` scales counts, not correlations; give a `threshold` too.")
    return _correlations(model, cutoff)


def hg_relations(
    hg: Hypergraph, clusters: Any, similarity: Similarity = "none", **unported: Any
) -> pd.DataFrame:
    """Weigh each pair of topics by the words that both use.

    This is the name in hypernets 0.6.0 of `topic_network` with `clusters`.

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
    return topic_network(hg, clusters, similarity=similarity)


def _overlaps(names: pd.Index, counts: csr_array, similarity: str) -> pd.DataFrame:
    """The products of each two rows of `counts`, scaled."""
    k = len(names)
    most_pairs = min(k * k, np.square(np.bincount(counts.indices), dtype=float).sum())
    require_memory(80 * most_pairs, f"Relating {k:,} topics", "Use fewer of them.")
    overlaps = (counts @ counts.T).sorted_indices()
    own, pairs = overlaps.diagonal(), overlaps.tocoo()
    source, target, both = (part[pairs.row < pairs.col] for part in (*pairs.coords, pairs.data))
    return _edges(names, source, target, _SIMILARITIES[similarity](both, own[source], own[target]))


def _correlations(model: TopicModel, cutoff: float) -> pd.DataFrame:
    shares = model.shares.to_numpy()
    if not (varies := np.ptp(shares, axis=0) > 0).all():
        warn(
            f"Every document has the same share of {listing(model.topics[~varies])}, which so has "
            "no correlations. Fit fewer topics.",
            ConstantTopics,
        )
    with single_threaded_blas():
        correlations = np.atleast_2d(np.corrcoef(shares[:, varies], rowvar=False))
    source, target = np.nonzero(np.triu(correlations > cutoff, 1))
    return _edges(model.topics[varies], source, target, correlations[source, target])


def _edges(names: pd.Index, source: Ints, target: Ints, weight: Floats) -> pd.DataFrame:
    return pd.DataFrame({"source": names[source], "target": names[target], "weight": weight})


_COLUMNS = Columns(keys=("source", "target"))
declare(Analysis(hg_relations, HYPERGRAPH, columns=_COLUMNS, command=Command(keeps_strays=True)))
declare(
    Analysis(
        topic_network,
        HYPERGRAPH,
        RCall(nearest=fitted_to_same_data),
        _COLUMNS,
        command=Command(
            "--topics K fits K topics with the defaults of hg_topics, and links them.",
            prepare=fitted_for_command,
            keeps_strays=True,
        ),
    )
)
