"""The tables inside a hypergraph or a topic model."""

import itertools
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ...analysis.calls import Call
from ...analysis.declaration import Analysis, Command, DataKind, RCall, declare
from ...analysis.tables import Columns
from ...errors import BadInput
from ...runtime.checks import Ints, as_list, as_pandas, choice, column_of, limit
from ..base.arguments import refuse_unported
from ..base.coerce import as_text
from ..base.collation import sort_ranks
from .kind import HYPERGRAPH
from .structure import Hypergraph, TableSource, TextLayer, check_hypergraph

# For each table that can be sorted: the columns to sort by, and those that break ties.
_SORTABLE = {
    "vocabulary": (("count", "doc_freq"), ("word",)),
    "edges": (("size",), ("hyperedge",)),
    "nodes": (("degree",), ("node",)),
    "memberships": (("weight",), ("hyperedge", "node")),
}


def hg_get(
    hg: Hypergraph | TableSource,
    what: str | None = None,
    *,
    sort_by: str | None = None,
    top: int | None = None,
    node: str | Iterable[str] | pd.DataFrame | None = None,
    **options: Any,
) -> pd.DataFrame:
    """Return one of the tables of a hypergraph, or of a topic model.

    Parameters
    ----------
    hg : Hypergraph, or the result of `hg_topics`
    what : str, optional
        "edges" (the default), "nodes", "memberships" or "edge_data". A text hypergraph also has
        "weights" (its default), "documents" and "vocabulary", and one built from sentences has
        "sentences". `hg_topics` lists the tables of a topic model.
    sort_by : str, optional
        Largest first, with ties by name: "count" or "doc_freq" for the vocabulary, "size" for
        edges, "degree" for nodes, and "weight" for memberships.
    top : int, optional
        Keep this many rows, after everything else.
    node : collection of str, or a table with a ``node`` column, optional
        The documents to list, in this order. Repeats and unknown ids are passed over.
    **options
        Those of a topic model's tables: ``n``, ``topic`` and ``group``.

    Returns
    -------
    pandas.DataFrame

    Examples
    --------
    >>> hg = Hypergraph([[1, 0], [2, 1]], ["a", "b"], ["x", "y"])
    >>> hg_get(hg, "memberships", sort_by="weight", top=2)
      node hyperedge  weight
    0    b         x     2.0
    1    a         x     1.0
    """
    n_rows = None if top is None else limit("top", top)
    if isinstance(hg, TableSource):
        given = {"sort_by": sort_by, "node": node}
        refuse_unported("hg_get of a topic model", [k for k, v in given.items() if v is not None])
        return hg.table(what, **options).iloc[:n_rows]
    refuse_unported("hg_get of a hypergraph", options)
    names = _table_names(check_hypergraph(hg))
    what = names[0] if what is None else choice("what", what, names)
    table = _table(hg, what)
    if node is not None:
        table = _picked(table, what, node)
    if sort_by is not None:
        table = _sorted(table, what, sort_by, hg.collation)
    return table.iloc[:n_rows].reset_index(drop=True)


def _table_names(hg: Hypergraph) -> list[str]:
    names = ["edges", "nodes", "memberships", "edge_data"]
    if hg.text is None:
        return names
    sentences = [] if hg.text.sentences is None else ["sentences"]
    return ["weights", "documents", "vocabulary", *sentences, *names]


def _table(hg: Hypergraph, what: str) -> pd.DataFrame:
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
    assert hg.text is not None
    return _weights(hg, hg.text) if what == "weights" else getattr(hg.text, what).copy()


def _picked(documents: pd.DataFrame, what: str, node: Any) -> pd.DataFrame:
    if what != "documents":
        raise BadInput(f"`node` picks rows of the table 'documents', not of {what!r}.")
    node = as_pandas(node)
    ids = column_of(node, "node", "node") if isinstance(node, pd.DataFrame) else as_list(node)
    rows = pd.Index(documents["doc"]).get_indexer(pd.Index(as_text(ids), dtype=object).unique())
    return documents.iloc[rows[rows >= 0]]


def _sorted(table: pd.DataFrame, what: str, sort_by: str, collation: str) -> pd.DataFrame:
    if what not in _SORTABLE:
        raise BadInput(f"`sort_by` applies to {', '.join(_SORTABLE)}; leave it out for {what!r}.")
    columns, tie_breakers = _SORTABLE[what]
    keys = [-table[choice("sort_by", sort_by, columns)].to_numpy()]
    for name in tie_breakers:
        codes, distinct = pd.factorize(table[name])
        keys.append(sort_ranks(distinct.tolist(), collation)[codes])
    return table.iloc[np.lexsort(keys[::-1])]


def _row_of_cells(matrix: csr_array) -> Ints:
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def _edges(hg: Hypergraph) -> pd.DataFrame:
    by_edge = hg.incidence.tocsc()
    names, ends = hg.nodes.to_numpy(object)[by_edge.indices].tolist(), by_edge.indptr.tolist()
    members = [", ".join(names[start:stop]) for start, stop in itertools.pairwise(ends)]
    return pd.DataFrame({"hyperedge": hg.hyperedges, "size": np.diff(ends), "members": members})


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


def _columns(call: Call) -> Columns:
    if isinstance(call.data, TableSource):
        return Columns(keys=("topic", "group", "node", "rank", "run"))
    # hypernets gives the edges a column of NA by this name.
    is_edges = (call.settings["what"] or _table_names(check_hypergraph(call.data))[0]) == "edges"
    keys = ("doc", "edge", "word", "node", "hyperedge")
    return Columns(keys=keys, unshared="weight" if is_edges else "")


declare(
    Analysis(
        hg_get,
        (HYPERGRAPH, DataKind("fit", "hypergraph", TableSource)),
        RCall(reads_metadata=True),
        _columns,
        command=Command(keeps_strays=True),
    )
)
