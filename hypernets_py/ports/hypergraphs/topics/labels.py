"""Read the `clusters` and `labels` arguments."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ....errors import BadInput, DroppedDocuments, warn
from ....runtime.checks import Ints, as_pandas, column_of, listing
from ...base.coerce import as_text
from ...base.labels import coded
from ..node_arguments import places_of
from ..structure import Hypergraph, check_hypergraph

_LABEL_COLUMNS = ("label", "cluster", "community", "predicted")


class Topics(NamedTuple):
    """Disjoint groups of nodes, none of them empty."""

    names: pd.Index
    codes: Ints  # For each node, its place in `names`, or -1.
    indicator: csr_array  # Topics by nodes.

    @property
    def sizes(self) -> Ints:
        return np.diff(self.indicator.indptr).astype(np.int64)

    def members(self, topic: int) -> Ints:
        """The nodes of one topic, in order."""
        start, stop = self.indicator.indptr[topic : topic + 2]
        return self.indicator.indices[start:stop]


def as_topics(
    hg: Hypergraph,
    given: Any,
    argument: str = "clusters",
    natural: bool = True,
    units: pd.Index | None = None,
) -> Topics:
    """Check a labelling of some of the nodes, or of other `units`, such as the documents.

    Topics come in natural order, or else as text.
    """
    units = check_hypergraph(hg).nodes if units is None else units
    places, labels = labelled_places(hg, given, argument, units)
    given_codes, names = coded(labels, hg.collation, natural)
    codes = np.full(len(units), -1)
    codes[places] = given_codes
    if len(torn := np.unique(places[codes[places] != given_codes])):
        raise BadInput(
            f"`{argument}` gives {listing(units[torn])} more than one label; keep one for each."
        )
    members = np.flatnonzero(codes >= 0)
    cells = np.ones(len(members)), (codes[members], members)
    return Topics(names, codes, csr_array(cells, shape=(len(names), len(codes))))


def labelled_places(
    hg: Hypergraph, given: Any, argument: str, units: pd.Index
) -> tuple[Ints, pd.Index]:
    """The places among `units` that have a label, in the given order, and their labels."""
    if isinstance(given, str):
        nodes, labels = _document_column(hg, given, argument, units)
    else:
        nodes, labels = _two_columns(given, argument)
    nodes, labels = nodes[nodes.notna()], labels[nodes.notna()]
    if hg.dropped:
        texts = pd.Index(as_text(nodes), dtype=object)
        is_gone = texts.isin(hg.dropped) & ~texts.isin(units)
        if len(gone := texts[is_gone & labels.notna()].unique()):
            warn(
                f"Left out {len(gone):,} of `{argument}`, dropped from the hypergraph as empty or "
                f"by hg_subset: {listing(gone)}.",
                DroppedDocuments,
            )
        nodes, labels = nodes[~is_gone], labels[~is_gone]
    places = places_of(argument, nodes, units)
    if not (has_label := labels.notna()).any():
        raise BadInput(f"`{argument}` gives no node a label; label at least one.")
    return places[has_label], labels[has_label]


def first_column(table: pd.DataFrame, candidates: tuple[str, ...], argument: str) -> pd.Series:
    """The first of the `candidates` that is a column of `table`."""
    for name in candidates:
        if name in table.columns:
            return column_of(table, name, argument)
    raise BadInput(
        f"`{argument}` needs a column named {' or '.join(map(repr, candidates))}. Its columns are "
        f"{listing(table.columns, 12)}."
    )


def _document_column(
    hg: Hypergraph, name: str, argument: str, units: pd.Index
) -> tuple[pd.Index, pd.Index]:
    if hg.text is None or (hg.text.node_kind != "doc" and units is hg.nodes):
        raise BadInput(
            f"`{argument}` is {name!r}, but only a hypergraph whose nodes are documents has "
            "columns to name. Pass a table with the columns node and label."
        )
    documents = hg.text.documents
    return pd.Index(documents["doc"]), pd.Index(column_of(documents, name, argument))


def _two_columns(given: Any, argument: str) -> tuple[pd.Index, pd.Index]:
    given = as_pandas(given)
    if isinstance(given, pd.DataFrame):
        nodes = first_column(given, ("node", "doc"), argument)  # temis calls its ids "doc".
        return pd.Index(nodes), pd.Index(first_column(given, _LABEL_COLUMNS, argument))
    if isinstance(given, pd.Series):
        return given.index, pd.Index(given)
    if isinstance(given, Mapping):
        return pd.Index(list(given), dtype=object), pd.Index(list(given.values()), dtype=object)
    # Bare labels are not taken: they would be in the user's order, and the nodes are sorted.
    raise BadInput(
        f"`{argument}` must say which node each label is for. Pass a table such as hg_cluster "
        f"returns, or dict(zip(ids, labels)), not {type(given).__name__}."
    )
