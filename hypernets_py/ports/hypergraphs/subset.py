"""Keep part of a hypergraph."""

import dataclasses
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ...analysis.calls import Call
from ...analysis.declaration import Analysis, Command, RCall, declare
from ...errors import BadInput
from ...runtime.checks import Bools, as_list, choice, column_of, flag, listing, wholes
from ..base.arguments import refuse_unported
from ..base.coerce import as_text
from .connectivity import component_labels
from .kind import HYPERGRAPH, HYPERGRAPH_COLUMNS
from .node_arguments import places_of
from .structure import Hypergraph, TextLayer, check_hypergraph
from .tables import hg_get


def hg_subset(
    hg: Hypergraph,
    edges: str | Iterable[str] | None = None,
    nodes: str | Iterable[str] | None = None,
    size: int | Iterable[int] | None = None,
    component: str = "all",
    drop_isolated: bool = True,
    *,
    where: Mapping[str, Any] | None = None,
    **unported: Any,
) -> Hypergraph:
    """Keep the hyperedges that pass every filter given.

    A hyperedge is kept whole or not at all. Order, weights and idf stay as they are, and the
    tables of a text hypergraph are cut to match.

    Parameters
    ----------
    hg : Hypergraph
    edges : collection of str, optional
        The hyperedges to keep.
    nodes : collection of str, optional
        The nodes to keep. A hyperedge with any other member goes, so a word is lost if one
        document that holds it is.
    size : one or more int, optional
        The numbers of members that a hyperedge may have.
    component : {"all", "largest"}
        After the other filters, "largest" keeps the connected component with the most nodes.
    drop_isolated : bool
        Without `nodes`, whether to drop the nodes that are left in no hyperedge.
    where : mapping, optional
        For columns of ``edge_data``, one or more values. A hyperedge must match in every column.
        A command spells it ``year=2020,year=2021,site=north``.

    Returns
    -------
    Hypergraph

    Examples
    --------
    >>> hg = Hypergraph([[1, 0], [2, 0], [0, 1]], nodes=["a", "b", "stray"])
    >>> list(hg_subset(hg, component="largest").nodes)
    ['a', 'b']
    """
    refuse_unported("hg_subset", unported)
    check_hypergraph(hg)
    arguments = {
        "edges": None if edges is None else as_text(as_list(edges)),
        "nodes": None if nodes is None else as_text(as_list(nodes)),
        "size": None if size is None else wholes("size", size),
        "component": choice("component", component, ("all", "largest")),
        "drop_isolated": flag("drop_isolated", drop_isolated),
        "where": None if where is None else _checked_where(where),
    }
    if all(given is None for given in (edges, nodes, size, where)) and component == "all":
        raise BadInput(
            "Say what to keep: give `edges`, `nodes`, `where`, `size` or `component` 'largest'."
        )
    rows, columns = _selection(hg, **arguments)
    incidence = _cut(hg.incidence, rows, columns)
    node_names, edge_names = hg.nodes[rows], hg.hyperedges[columns]
    text = hg.text and _text_layer(hg.text, incidence, node_names, edge_names, rows, columns)
    return Hypergraph(
        incidence,
        node_names,
        edge_names,
        hg.sparse,
        hg.collation,
        text=text,
        edge_data=None if hg.edge_data is None else _rows_named(hg.edge_data, "edge", edge_names),
        dropped=hg.dropped.union(hg.nodes[~rows].tolist(), _lost_documents(hg.text, text)),
        recipe=Call(hg_subset, hg, arguments, source=hg.recipe),
    )


def _checked_where(where: Any) -> dict[str, list[Any]]:
    if isinstance(where, str | list) and all("=" in str(term) for term in as_list(where)):
        terms = [term.partition("=") for term in as_list(where)]  # As a command spells them.
        where = {name: [v for other, _, v in terms if other == name] for name, _, _ in terms}
    if not isinstance(where, Mapping) or not where:
        raise BadInput("`where` must give columns their values, as in {'year': [2020, 2021]}.")
    return {name: as_list(values) for name, values in where.items()}


def _matching(hg: Hypergraph, where: dict[str, list[Any]]) -> Bools:
    """Which hyperedges have one of the values in every column. Values are compared as text."""
    table, matches = hg_get(hg, "edge_data"), np.ones(len(hg.hyperedges), bool)
    for name, values in where.items():
        cells = pd.Index(as_text(column_of(table, name, "where")), dtype=object)
        known, wanted = cells.dropna().unique(), as_text(values)
        if absent := [value for value in wanted if value not in known]:
            raise BadInput(
                f"`where` asks for {listing(absent)} in {name!r}, but no hyperedge has that. "
                f"The values are {listing(known, 12)}."
            )
        matches &= cells.isin(wanted)
    return matches


def _lost_documents(before: TextLayer | None, after: TextLayer | None) -> list[str]:
    if before is None or after is None:
        return []
    ids = before.documents["doc"]
    return ids[~ids.isin(after.documents["doc"])].tolist()


def _selection(
    hg: Hypergraph,
    edges: Any,
    nodes: Any,
    size: Any,
    component: Any,
    drop_isolated: Any,
    where: Any,
) -> tuple[Bools, Bools]:
    """Which nodes and which hyperedges stay."""
    incidence = hg.incidence
    rows, columns = np.ones(len(hg.nodes), bool), np.ones(len(hg.hyperedges), bool)
    if edges is not None:
        columns = _marks(places_of("edges", edges, hg.hyperedges, "hyperedge"), len(columns))
    if where is not None:
        columns &= _matching(hg, where)
    if size is not None:
        columns &= np.isin(np.bincount(incidence.indices, minlength=len(columns)), size)
    if nodes is not None:
        rows = _marks(places_of("nodes", nodes, hg.nodes), len(rows))
        columns[incidence[~rows].indices] = False
    elif drop_isolated:
        rows = incidence @ columns > 0
    if component == "largest" and rows.any():
        rows[rows] = component_labels(_cut(incidence, rows, columns)) == 0
        columns &= rows @ incidence > 0
    if not (rows.any() and columns.any()):
        raise BadInput(
            "No hyperedge passes every filter; relax `edges`, `nodes`, `where` or `size`. A "
            "hyperedge is kept only if all its members are in `nodes`."
        )
    return rows, columns


def _marks(places: Any, length: int) -> Bools:
    return np.bincount(places, minlength=length) > 0


def _cut(matrix: csr_array, rows: Bools, columns: Bools) -> csr_array:
    matrix = matrix if rows.all() else matrix[rows]
    return matrix if columns.all() else matrix[:, columns]


def _rows_named(table: pd.DataFrame, column: str, names: Any) -> pd.DataFrame:
    kept = pd.Index(names).get_indexer(table[column]) >= 0
    return table[kept].reset_index(drop=True)


def _text_layer(
    text: TextLayer,
    incidence: csr_array,
    nodes: pd.Index,
    edges: pd.Index,
    rows: Bools,
    columns: Bools,
) -> TextLayer:
    if text.counts is not None:
        counts = _cut(text.counts, rows, columns)
        text = dataclasses.replace(text, counts=counts)
        if text.node_kind == "doc":
            return _recounted(text, counts, nodes, edges)
        return _recounted(text, counts.T.tocsr(), edges, nodes)
    if text.sentences is not None:
        sentences = _rows_named(text.sentences, "edge", edges)
        owners, docs = pd.factorize(sentences["doc"])
        cells = np.ones(len(edges)), (owners, edges.get_indexer(sentences["edge"]))
        counts = csr_array(cells) @ incidence.T
        return _recounted(dataclasses.replace(text, sentences=sentences), counts, docs, nodes)
    if text.node_kind == "doc":
        return dataclasses.replace(text, documents=_rows_named(text.documents, "doc", nodes))
    # A window is not tied to one document, so the counts remain those of the corpus.
    return dataclasses.replace(text, vocabulary=_rows_named(text.vocabulary, "word", nodes))


def _recounted(text: TextLayer, counts: csr_array, docs: pd.Index, words: pd.Index) -> TextLayer:
    """The layer with its two tables cut to, and counted from, a documents-by-words matrix."""
    documents = _rows_named(text.documents, "doc", docs)
    places = docs.get_indexer(documents["doc"])
    documents["n_tokens"] = counts.sum(axis=1).astype(np.int64)[places]
    documents["n_types"] = np.diff(counts.indptr).astype(np.int64)[places]
    vocabulary = _rows_named(text.vocabulary, "word", words)
    vocabulary["count"] = counts.sum(axis=0).astype(np.int64)
    vocabulary["doc_freq"] = np.bincount(counts.indices, minlength=len(words))
    return dataclasses.replace(text, documents=documents, vocabulary=vocabulary)


def _r_arguments(call: Call) -> dict[str, Any]:
    where = call.arguments.get("where")
    return {} if where is None else {"where": _checked_where(where)}


declare(
    Analysis(
        hg_subset,
        HYPERGRAPH,
        RCall(_r_arguments),
        HYPERGRAPH_COLUMNS,
        command=Command(keeps_strays=True),
    )
)
