"""The description of a set of clusters, and its printed form."""

import textwrap
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ...analysis.calls import Call
from ...analysis.results import Result
from ..base.coerce import as_text
from .matrix import DocumentTermMatrix
from .tree import CorpusTree

_MOST_LEVELS = 20  # A variable with more, such as a title, is named but not printed.
_EXCERPT = 300


@dataclass(frozen=True, repr=False, eq=False)
class ClusterDescription(Result):
    """What `create_clusters` and `describe_clusters` return. It prints as temis's report.

    Attributes
    ----------
    clusters : DataFrame
        Each ``doc`` and its ``cluster``, which is missing for a skipped document.
    meta : DataFrame
        The documents' metadata by id, with ``cluster`` added in place of any earlier one.
    summary : DataFrame
        Each ``cluster``'s ``Number of documents`` and ``% of documents``. From a tree, also
        ``Within-cluster variance``, temis's name for the height of the cluster's last merge.
    terms : DataFrame or None
        The `specific_terms` of each cluster.
    documents : DataFrame or None
        Each ``cluster``'s most typical ``doc``, with its squared ``Chi2 dist. to centroid`` and,
        if the table has them, its ``text``.
    variables : DataFrame or None
        For each ``variable`` and ``level`` of the metadata, the ``percent`` of its documents in
        each ``cluster``. ``label`` is temis's name for the row; ``Corpus`` pools all rows.
    dtm : DocumentTermMatrix
    tree : CorpusTree or None
    call : Call
        The call that makes this description again.
    """

    clusters: pd.DataFrame
    meta: pd.DataFrame
    summary: pd.DataFrame
    terms: pd.DataFrame | None
    documents: pd.DataFrame | None
    variables: pd.DataFrame | None
    dtm: DocumentTermMatrix
    tree: CorpusTree | None
    call: Call

    def as_r(self) -> dict[str, Any]:
        tables = {
            name: getattr(self, name) for name in ("clusters", "summary", "terms", "variables")
        }
        documents = self.documents
        texts_left_out = (
            None if documents is None else documents.drop(columns="text", errors="ignore")
        )
        return tables | {"documents": texts_left_out}

    def __repr__(self) -> str:
        summary = self.summary.set_index("cluster")
        formats = {"Number of documents": "d", "% of documents": ".1f"}
        cells = {
            name: [format(x, formats.get(name, ".4g")) for x in summary[name]] for name in summary
        }
        parts = [_title("Clusters summary"), pd.DataFrame(cells, summary.index).T.to_string()]
        if skipped := int(self.clusters["cluster"].isna().sum()):
            parts.append(f"In no cluster: {skipped:,} of {len(self.clusters):,} documents.")
        for cluster, name in zip(summary.index, as_text(summary.index), strict=True):
            heading = name if str(name).lower().startswith("cluster") else f"cluster {name}"
            if self.terms is not None:
                parts.append(_title(f"Terms specific of {heading}"))
                parts.append(_terms(self.terms[self.terms["group"] == name]))
            if self.documents is not None:
                parts.append(_title(f"Documents specific of {heading}"))
                parts.append(_documents(self.documents[self.documents["cluster"] == cluster]))
        if self.variables is not None:
            parts.append(_title("Distribution of variables among clusters (% of each row)"))
            parts.append(_variables(self.variables, summary.index))
        return "\n\n".join(parts)


def _title(text: str) -> str:
    return f"{text}\n{'=' * len(text)}"


def _terms(terms: pd.DataFrame) -> str:
    if terms.empty:
        return "None."
    table = terms.drop(columns="group").set_index("term").rename_axis(None)
    lines = table.to_string(float_format="{:.2f}".format, formatters={"Prob.": "{:.4f}".format})
    header, *rows = lines.split("\n")
    if (overused := int((table["t value"] >= 0).sum())) < len(rows):
        rows.insert(overused, "-" * len(header))
    return "\n".join([header, *rows])


def _documents(documents: pd.DataFrame) -> str:
    lines = []
    for document in documents.to_dict("records"):
        distance = document["Chi2 dist. to centroid"]
        lines.append(f"{document['doc']} (Chi2 dist. to centroid {distance:.4g})")
        if text := " ".join(document.get("text", "").split()):
            excerpt = text if len(text) <= _EXCERPT else text[:_EXCERPT] + "..."
            lines += textwrap.wrap(excerpt, 88, initial_indent="    ", subsequent_indent="    ")
    return "\n".join(lines) or "None."


def _variables(variables: pd.DataFrame, clusters: pd.Index) -> str:
    k = len(clusters)
    rows = variables.iloc[::k]
    table = pd.DataFrame(
        variables["percent"].to_numpy().reshape(-1, k), list(rows["label"]), clusters
    )
    n_levels = rows["variable"].value_counts(sort=False)
    long = n_levels[n_levels > _MOST_LEVELS]
    shown = table[~rows["variable"].isin(long.index).to_numpy()]
    notes = [f"Not shown: {name}, with {n:,} levels." for name, n in long.items()]
    return "\n".join([shown.to_string(float_format="{:.1f}".format), *notes])
