"""How strongly each node belongs to each topic."""

from typing import Any

import numpy as np
import pandas as pd

from ....analysis.declaration import Analysis, declare
from ....analysis.tables import Columns
from ....errors import BadInput, TiedSpectrum, warn
from ....runtime.blas import single_threaded_blas
from ....runtime.checks import Floats
from ....runtime.memory import require_memory
from ...base.arguments import refuse_unported
from ..kind import HYPERGRAPH
from ..laplacian import checked_similarity
from ..spectral import embedding
from ..spectrum import smallest
from ..structure import Hypergraph
from ..transition import LaplacianType
from .labels import as_topics

_AT_CENTRE = 2.0**-52


def hg_membership(
    hg: Hypergraph,
    clusters: Any,
    type: LaplacianType = "zhou",
    edge_weights: Any = None,
    **unported: Any,
) -> pd.DataFrame:
    """Share each clustered node among the topics, by its nearness to their centres.

    The centres are the topics' means in `hg_cluster`'s embedding, with a dimension per topic.
    Shares go by the inverse of the squared distance.

    Parameters
    ----------
    hg : Hypergraph
        It must be connected.
    clusters : DataFrame, dict or Series
        As in `hg_keywords`, with at least two labels.
    type, edge_weights
        The Laplacian, as in `hg_laplacian`.

    Returns
    -------
    pandas.DataFrame
        ``node, cluster, topic, membership``, with a row for each clustered node and topic.
        ``cluster`` is the node's own label. A node's memberships sum to 1.

    Examples
    --------
    >>> hg = Hypergraph([[1, 0, 0], [1, 1, 0], [0, 1, 1], [0, 0, 1]], nodes=list("abcd"))
    >>> hg_membership(hg, {"a": "x", "b": "x", "c": "y", "d": "y"}).head(2).round(3)
      node cluster topic  membership
    0    a       x     x       0.988
    1    a       x     y       0.012
    """
    refuse_unported("hg_membership", unported)
    topics = as_topics(hg, clusters)
    k, clustered = len(topics.names), np.flatnonzero(topics.codes >= 0)
    if not 2 <= k < len(hg.nodes):
        raise BadInput(
            f"`clusters` must have at least 2 labels, and fewer than the {len(hg.nodes):,} nodes; "
            f"it has {k:,}."
        )
    require_memory(100 * len(hg.nodes) * k, f"Membership of {k:,} topics", "Use fewer `clusters`.")
    similarity = checked_similarity(hg, type, edge_weights)
    with single_threaded_blas():
        spectrum = smallest(similarity, k)
    if spectrum.is_tied(k):
        warn(
            f"Eigenvalues {k} and {k + 1} tie, so the embedding and the memberships are arbitrary "
            "and may differ from R's. Use another number of `clusters`.",
            TiedSpectrum,
        )
    points = embedding(spectrum, k)
    centres = topics.indicator @ points / topics.sizes[:, None]
    return pd.DataFrame(
        {
            "node": hg.nodes[clustered].repeat(k),
            "cluster": topics.names[topics.codes[clustered].repeat(k)],
            "topic": topics.names[np.tile(np.arange(k), len(clustered))],
            "membership": memberships(points[clustered], centres).ravel(),
        }
    )


def memberships(points: Floats, centres: Floats) -> Floats:
    """Points by centres. A point that is at one or more centres is shared among those alone."""
    squares = np.empty((len(points), len(centres)))
    for column, centre in enumerate(centres):
        gaps = points - centre
        squares[:, column] = np.einsum("ij,ij->i", gaps, gaps)
    at_centre = squares < _AT_CENTRE
    nearness = np.where(
        at_centre.any(axis=1, keepdims=True), at_centre, 1 / np.maximum(squares, _AT_CENTRE)
    )
    return nearness / nearness.sum(axis=1, keepdims=True)


declare(
    Analysis(
        hg_membership,
        HYPERGRAPH,
        columns=lambda call: Columns(
            keys=("node", "topic"), iterative="membership" if call.data.sparse else ""
        ),
    )
)
