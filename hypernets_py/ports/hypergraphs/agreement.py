"""Compare two labellings of the same nodes."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ...analysis.declaration import Analysis, RCall, declare
from ...analysis.tables import Columns
from ...errors import BadInput, MissingLabels, warn
from ...resampling.concordance import adjusted_rand, cross_table, mutual_information
from ...runtime.checks import as_list, as_pandas, choice, column_of, listing, unique_names
from ..base.coerce import as_text
from ..base.collation import natural_order, sort_ranks
from ..base.kinds import TABLE
from ..base.labels import coded
from .structure import Hypergraph, TableSource
from .tables import hg_get

_LABEL_COLUMNS = ("predicted", "cluster", "community", "topic", "block", "label")
_METHODS = ("ari", "ami", "nmi")

Labelling: TypeAlias = pd.DataFrame | Hypergraph | TableSource


def hg_agreement(
    x: Labelling,
    y: Labelling,
    what: str = "summary",
    method: str | Iterable[str] = "ari",
    node: str | Iterable[str] | None = None,
    label: str | Iterable[str] | None = None,
    *,
    collation: str | None = None,
) -> pd.DataFrame:
    """Compare two tables of labels on the nodes that they share.

    Parameters
    ----------
    x, y : DataFrame, text hypergraph or topic model
        The last two stand for their table of documents.
    what : {"summary", "table", "mapping"}
        The table to return; see below.
    method : one or more of {"ari", "ami", "nmi"}
        The adjusted Rand index, and adjusted or normalised mutual information.
    node, label : str or pair of str
        The columns, in both tables or in each. `node` defaults to ``node`` or ``doc``, and `label`
        to the first of ``predicted, cluster, community, topic, block, label``. Labels are
        compared as text.
    collation : str, optional
        One order for all labels: "C", "icu" or a locale. By default they go by code point, and
        a tie in "mapping" by ICU, as in R.

    Returns
    -------
    pandas.DataFrame
        - "summary": ``n``, ``agreement`` (the share of equal labels), ``aligned`` (the sum of
          ``overlap``) and each method.
        - "table": ``label_x, label_y, n``.
        - "mapping": ``label_x, n, label_y, overlap, share``: where most of each label went.

    Examples
    --------
    >>> x = pd.DataFrame({"node": list("abcd"), "cluster": [1, 1, 2, 2]})
    >>> hg_agreement(x, x.assign(cluster=[2, 2, 1, 1]))
       n  agreement  aligned  ari
    0  4        0.0        4  1.0
    """
    choice("what", what, ("summary", "table", "mapping"))
    methods = [choice("method", name, _METHODS) for name in as_list(method)]
    (x_codes, x_names), (y_codes, y_names) = (
        coded(labels, collation or "C", natural=False)
        for labels in _joined(x, y, _pair("node", node), _pair("label", label))
    )
    table = cross_table(x_codes, y_codes)
    if what == "table":
        pairs = {"label_x": x_names[table.x], "label_y": y_names[table.y], "n": table.counts}
        return pd.DataFrame(pairs)

    ranked = np.lexsort((-table.counts, table.x))
    firsts = np.searchsorted(table.x, np.arange(len(x_names)))
    best = ranked[firsts]
    overlap = table.counts[best]
    if what == "mapping":
        if collation is None:  # R leaves ties to the locale, so only tied labels need ICU.
            leads = table.counts == overlap[table.x]
            tied = np.unique(table.y[leads & (np.bincount(table.x[leads]) > 1)[table.x]])
            ranks = np.zeros(len(y_names), np.int64)
            ranks[tied] = sort_ranks(y_names[tied].tolist(), "icu")
            best = np.lexsort((ranks[table.y], -table.counts, table.x))[firsts]
        mapping = {
            "label_x": x_names,
            "n": table.x_sizes,
            "label_y": y_names[table.y[best]],
            "overlap": overlap,
            "share": overlap / table.x_sizes,
        }
        order = natural_order(x_names.tolist(), collation or "C")
        return pd.DataFrame({name: column[order] for name, column in mapping.items()})

    equal = table.counts[x_names[table.x] == y_names[table.y]].sum()
    summary = {"n": len(x_codes), "agreement": equal / len(x_codes), "aligned": overlap.sum()}
    for name in filter(methods.__contains__, _METHODS):
        summary[name] = (
            adjusted_rand(table) if name == "ari" else mutual_information(table, name == "ami")
        )
    return pd.DataFrame({name: [value] for name, value in summary.items()})


def _pair(argument: str, value: Any) -> list[Any]:
    if len(names := as_list(value)) not in (1, 2):
        raise BadInput(f"`{argument}` must be one column name, or one for each table.")
    return [names[0], names[-1]]


def _nodes_and_labels(argument: str, table: Any, node: Any, label: Any) -> tuple[Any, pd.Series]:
    if isinstance(table, TableSource) or (isinstance(table, Hypergraph) and table.text):
        table = hg_get(table, "documents")
    if not isinstance(table := as_pandas(table), pd.DataFrame):
        raise BadInput(
            f"`{argument}` must be a DataFrame such as hg_cluster returns, a text hypergraph or "
            "a topic model."
        )
    if node is None:
        node = "doc" if "doc" in table.columns and "node" not in table.columns else "node"
    if label is None:
        label = next((name for name in _LABEL_COLUMNS if name in table.columns), None)
    if label is None:
        raise BadInput(
            f"`{argument}` has none of the columns {listing(_LABEL_COLUMNS)}; name its labels "
            "with `label`."
        )
    nodes = column_of(table, node, "node")
    if nodes.hasnans:
        raise BadInput(f"Some rows of `{argument}` name no node; drop them.")
    names = nodes if isinstance(nodes.dtype, pd.StringDtype) else pd.Series(as_text(nodes))
    return names, column_of(table, label, "label")


def _joined(x: Any, y: Any, node: list[Any], label: list[Any]) -> tuple[pd.Series, pd.Series]:
    """The two labels of each shared node that has both."""
    x_nodes, left = _nodes_and_labels("x", x, node[0], label[0])
    y_nodes, right = _nodes_and_labels("y", y, node[1], label[1])
    codes, names = pd.factorize(pd.concat([x_nodes, y_nodes]))
    x_codes, y_codes = codes[: len(left)], codes[len(left) :]
    for argument, own_codes, own_nodes in (("x", x_codes, x_nodes), ("y", y_codes, y_nodes)):
        if np.bincount(own_codes).max(initial=0) > 1:
            unique_names(f"The nodes of `{argument}`", own_nodes)
    shared = y_codes < len(left)  # The nodes of x come first, so its codes are its rows.
    rows = y_codes[shared]
    left, right = left.iloc[rows], right[shared]
    labelled = left.notna().to_numpy() & right.notna().to_numpy()
    if not labelled.any():
        raise BadInput("`x` and `y` share no labelled node; check `node` and `label`.")
    if not labelled.all():
        unlabelled = names[rows[~labelled]]
        message = f"Left out {len(unlabelled):,} nodes with no label: {listing(unlabelled)}."
        warn(message, MissingLabels)
    return left[labelled], right[labelled]


declare(
    Analysis(
        hg_agreement,
        TABLE,
        RCall(reads_metadata=True),
        Columns(keys=("label_x", "label_y"), incidental="n"),
    )
)
