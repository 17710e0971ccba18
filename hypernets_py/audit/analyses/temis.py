"""temis's analysis: `corpus_clust` and `create_clusters`."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy.sparse import coo_array

from ...analysis.calls import Call
from ...ports.temis.clusters import create_clusters
from ...ports.temis.tree import CorpusTree
from .. import chain
from ..cautions import repeated_rows, tied_merges
from ..r_code import RCode
from ..variations import distances_of
from .base import Analysis, Figure, Outcome, Stage, Tables, keyed
from .trees import TREE_CAUSE, TREE_IN_R, tree_table

_SHARE = "% of documents"
_KEYS = {
    "clusters": ("doc",),
    "summary": ("cluster",),
    "terms": ("group", "term"),
    "documents": ("cluster", "doc"),
    "variables": ("label", "cluster"),
}
_COUNTS_IN_R = """counts <- as.matrix(dtm)
    at <- which(counts > 0, arr.ind = TRUE)
    doc <- rownames(counts)[at[, 1]]
    data.frame(doc, term = colnames(counts)[at[, 2]], count = counts[at])"""


class Tree(Analysis):
    """`corpus_clust`."""

    # RcmdrPlugin.temis is a set of dialogs, with no function to call.
    package, stand_in = "temis", "only"
    last_stage, last_cause = "tree", TREE_CAUSE
    _r_tree = "result"

    @property
    def tree(self) -> CorpusTree:
        return self.result

    def steps(self, code: RCode) -> Iterator[Stage]:
        dtm = self.tree.dtm
        if dtm.call is not None:
            cells, docs, terms = coo_array(dtm.counts), pd.Index(dtm.docs), pd.Index(dtm.terms)
            counts = {"doc": docs[cells.row], "term": terms[cells.col], "count": cells.data}
            yield Stage(
                "tokens and vocabulary",
                {"counts": keyed(pd.DataFrame(counts), "doc", "term")},
                {"counts": _COUNTS_IN_R},
                "R splits or stems the words differently. Its character classes follow the "
                "system's Unicode version, and SnowballC's stems change between releases.",
                ordered=False,
            )
        yield Stage(
            "term order",
            {
                "terms": pd.DataFrame(index=pd.Index(self.tree.terms, name="term")),
                "documents": pd.DataFrame(index=pd.Index(self.tree.docs, name="doc")),
            },
            {
                "terms": f"data.frame(term = {self._r_tree}$terms)",
                "documents": f"data.frame(doc = {self._r_tree}$docs)",
            },
            "R sorts the terms differently (see `collation`), or keeps others at this `sparsity`.",
        )

    def _tree_table(self) -> pd.DataFrame:
        # On an ordination's axes, rounding orders the merges of documents with one profile.
        table = tree_table(self.tree)
        return table if self.tree.ca_dims is None else table[["height"]]

    def tables(self) -> Tables:
        return {"tree": self._tree_table()}

    def r_tables(self) -> Mapping[str, str]:
        return {"tree": TREE_IN_R.replace("tree$", "result$")}

    def with_clusters(self) -> Analysis:
        k = min(chain.defaults(create_clusters)["n_clusters"], len(self.tree.docs))
        analysis = Description(Call(create_clusters, self.tree, {"n_clusters": k}))
        analysis.notes.append(f"The tree is cut into {k}; audit create_clusters for another cut.")
        return analysis

    def outcome(self) -> Outcome:
        return self.with_clusters().outcome()

    def cautions(self) -> Iterator[str]:
        yield from repeated_rows(self.tree.dtm.counts)
        yield from tied_merges(distances_of(self.tree), "ward.D")


class Description(Tree):
    """`create_clusters`."""

    last_stage, _r_tree = "scores", "tree"
    last_cause = "The clusters agree, so R describes them differently, or ranks a tie otherwise."
    _is_corrected = False  # Whether the other side is r_reference, without temis's faults.

    @property
    def tree(self) -> CorpusTree:
        return self.result.tree

    def for_r(self) -> Self:
        meta = self.result.meta.drop(columns="cluster").reset_index(drop=True)
        analysis = type(self)(chain.changed(self.call, meta=meta if meta.shape[1] else None))
        note = "R runs temis's method with its documented faults corrected (corrected = TRUE)."
        analysis._is_corrected = True
        analysis.result, analysis.notes = self.result, [*self.notes, note]
        return analysis

    def steps(self, code: RCode) -> Iterator[Stage]:
        yield from super().steps(code)
        yield Stage("tree", {"tree": self._tree_table()}, {"tree": TREE_IN_R}, TREE_CAUSE)
        yield Stage(
            "partitions",
            {"clusters": self.tables()["clusters"]},
            {"clusters": "result$clusters"},
            "The trees agree, so R cuts or numbers the branches differently.",
        )

    def tables(self) -> Tables:
        found = {name: getattr(self.result, name) for name in _KEYS}
        return {
            name: keyed(table.drop(columns="text", errors="ignore"), *_KEYS[name])
            for name, table in found.items()
            if table is not None
        }

    def r_tables(self) -> Mapping[str, str]:
        return {name: f"result${name}" for name in self.tables()}

    @cached_property
    def saved_forms(self) -> Tables:
        return self.tables() | {"tree": self._tree_table()}

    def with_clusters(self) -> Analysis:
        return self

    def outcome(self) -> Outcome:
        clusters, shares = self.result.clusters, self.result.summary[_SHARE]
        group, labels = f"k = {len(shares)}", clusters["cluster"].fillna(0).to_numpy(np.int64)
        figures = [Figure(group, at, _SHARE, share) for at, share in enumerate(shares, 1)]
        return Outcome(pd.Index(clusters["doc"]), {group: labels}, figures)

    def known_differences(self) -> Iterator[str]:
        terms = None if self._is_corrected else self.result.terms
        if terms is not None:
            yield "temis's own dialog rounds Prob. to 4 decimals."
        if terms is not None and (terms["t value"] > 8).any():
            yield (
                "temis's own t values become infinite above about 8, and it then lists those "
                "terms alphabetically."
            )
