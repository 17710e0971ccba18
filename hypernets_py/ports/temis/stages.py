"""The stages from texts to a corpus's tree, on both sides."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pandas as pd

from ...analysis.tables import Stage, keyed
from ..base.hclust import tree_stage

if TYPE_CHECKING:
    from .tree import CorpusTree

_COUNTS_IN_R = """counts <- as.matrix(dtm)
    at <- which(counts > 0, arr.ind = TRUE)
    doc <- rownames(counts)[at[, 1]]
    data.frame(doc, term = colnames(counts)[at[, 2]], count = counts[at])"""


def up_to_tree(tree: "CorpusTree", variable: str) -> Iterator[Stage]:
    """Tokens, term order and the tree, which R has in `variable`."""
    if tree.dtm.call is not None:
        yield Stage(
            "tokens and vocabulary",
            {"counts": keyed(tree.dtm.as_r()["counts"], "doc", "term")},
            {"counts": _COUNTS_IN_R},
            "R splits or stems the words differently. Its character classes follow the "
            "system's Unicode version, and SnowballC's stems change between releases.",
            ordered=False,
        )
    yield Stage(
        "term order",
        {
            "terms": pd.DataFrame(index=pd.Index(tree.terms, name="term")),
            "documents": pd.DataFrame(index=pd.Index(tree.docs, name="doc")),
        },
        {
            "terms": f"data.frame(term = {variable}$terms)",
            "documents": f"data.frame(doc = {variable}$docs)",
        },
        "R sorts the terms differently (see `collation`), or keeps others at this `sparsity`.",
    )
    stage = tree_stage(tree, variable)
    # On an ordination's axes, rounding orders the merges of documents with one profile.
    heights = {"tree": stage.ours["tree"][["height"]]}
    yield stage if tree.ca_dims is None else stage._replace(ours=heights)
