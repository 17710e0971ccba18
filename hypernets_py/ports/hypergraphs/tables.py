"""The tables inside a hypergraph."""

import itertools

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ...analysis.declaration import Analysis, RCall, declare
from ...analysis.tables import Columns
from ...runtime.checks import Ints, choice
from .kind import HYPERGRAPH
from .structure import Hypergraph, TextLayer, check_hypergraph


def hg_get(hg: Hypergraph, what: str | None = None) -> pd.DataFrame:
    """Return one of a hypergraph's tables.

    Parameters
    ----------
    hg : Hypergraph
    what : str, optional
        "edges" (the default), "nodes", "memberships" or "edge_data". A text hypergraph also has
        "weights" (its default), "documents" and "vocabulary", and one built from sentences has
        "sentences".

    Returns
    -------
    pandas.DataFrame

    Examples
    --------
    >>> hg_get(Hypergraph([[1, 0], [2, 1]], ["a", "b"], ["x", "y"]), "memberships")
      node hyperedge  weight
    0    a         x     1.0
    1    b         x     2.0
    2    b         y     1.0
    """
    text = check_hypergraph(hg).text
    allowed = ["edges", "nodes", "memberships", "edge_data"]
    if text is not None:
        sentences = [] if text.sentences is None else ["sentences"]
        allowed = ["weights", "documents", "vocabulary", *sentences, *allowed]
    what = allowed[0] if what is None else choice("what", what, allowed)
    if what == "edges":
        return _edges(hg)
    if what == "nodes":
        degree = np.diff(hg.incidence.indptr).astype(np.int64)
        return pd.DataFrame({"node": hg.nodes, "degree": degree})
    if what == "memberships":
        return _memberships(hg)
    if what == "edge_data":
        return (
            pd.DataFrame({"edge": hg.hyperedges}) if hg.edge_data is None else hg.edge_data.copy()
        )
    assert text is not None
    return _weights(hg, text) if what == "weights" else getattr(text, what).copy()


def _row_of_cells(matrix: csr_array) -> Ints:
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def _edges(hg: Hypergraph) -> pd.DataFrame:
    by_edge = hg.incidence.tocsc()
    names, ends = hg.nodes.to_numpy(object)[by_edge.indices].tolist(), by_edge.indptr.tolist()
    members = [", ".join(names[start:stop]) for start, stop in itertools.pairwise(ends)]
    return pd.DataFrame(
        {"hyperedge": hg.hyperedges, "size": np.diff(ends), "members": members, "weight": np.nan}
    )


def _memberships(hg: Hypergraph) -> pd.DataFrame:
    by_edge = hg.incidence.T.tocsr()
    node, edge = hg.nodes[by_edge.indices], hg.hyperedges[_row_of_cells(by_edge)]
    return pd.DataFrame({"node": node, "hyperedge": edge, "weight": by_edge.data})


def _weights(hg: Hypergraph, text: TextLayer) -> pd.DataFrame:
    if text.counts is None:
        table = _memberships(hg).rename(columns={"node": text.node_kind, "hyperedge": "edge"})
        return table if text.node_kind == "doc" else table[["edge", "word", "weight"]]
    docs, words, counts, cells = hg.nodes, hg.hyperedges, text.counts, hg.incidence
    if text.node_kind == "word":
        docs, words, counts, cells = words, docs, counts.T.tocsr(), cells.T.tocsr()
    return pd.DataFrame(
        {
            "doc": docs[_row_of_cells(cells)],
            "word": words[cells.indices],
            "count": counts.data.astype(np.int64),
            "weight": cells.data,
        }
    )


declare(
    Analysis(
        hg_get,
        HYPERGRAPH,
        RCall(reads_metadata=True),
        Columns(keys=("doc", "edge", "word", "node", "hyperedge")),
    )
)
