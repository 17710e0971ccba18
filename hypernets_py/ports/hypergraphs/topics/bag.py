"""The counts of documents by words that lie behind a hypergraph, which topics are found in."""

import dataclasses

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ....analysis.calls import Call
from ....errors import BadInput
from ....runtime.checks import Ints
from ...base.collation import sorted_names
from ...base.kinds import with_noise
from ..kind import HYPERGRAPH
from ..structure import Hypergraph, check_hypergraph


def as_bag(hg: Hypergraph) -> Hypergraph:
    """The hypergraph of `hg`'s documents whose cells are raw counts; without text, `hg` itself."""
    if (text := check_hypergraph(hg).text) is None:
        return hg
    if text.sentences is not None:
        docs = pd.Index(sorted_names(text.sentences["doc"].unique(), hg.collation))
        cells = np.ones(len(hg.hyperedges)), (owners(hg, docs), np.arange(len(hg.hyperedges)))
        return _with_counts(hg, csr_array(cells) @ hg.incidence.T, docs, hg.nodes)
    if text.counts is None:
        raise BadInput(
            f"A {text.construction} hypergraph does not count the words of each document. Build "
            "it with `construction` 'bag' or 'sentence'."
        )
    if text.node_kind == "word":
        return _with_counts(hg, text.counts.T.tocsr(), hg.hyperedges, hg.nodes)
    return _with_counts(hg, text.counts, hg.nodes, hg.hyperedges)


def owners(hg: Hypergraph, docs: pd.Index) -> Ints:
    """For each hyperedge of a sentence hypergraph, the place of its document among `docs`."""
    assert hg.text is not None
    assert hg.text.sentences is not None
    return docs.get_indexer(hg.text.sentences.set_index("edge")["doc"][hg.hyperedges])


def _with_counts(hg: Hypergraph, counts: csr_array, docs: pd.Index, words: pd.Index) -> Hypergraph:
    counts.sort_indices()
    text = hg.text and dataclasses.replace(
        hg.text, construction="bag", node_kind="doc", weight="n", counts=counts, sentences=None
    )
    return dataclasses.replace(hg, incidence=counts, nodes=docs, hyperedges=words, text=text)


def _shuffled(call: Call, order: Ints) -> Call:
    bag = dataclasses.replace(as_bag(call.data), recipe=None)
    return call.on(_with_counts(bag, bag.incidence[order], bag.nodes[order], bag.hyperedges))


def _noisy(call: Call, seed: int) -> Call:
    bag = dataclasses.replace(as_bag(call.data), recipe=None)
    counts = bag.incidence.copy()
    counts.data = with_noise(counts.data, seed)
    return call.on(_with_counts(bag, counts, bag.nodes, bag.hyperedges))


# A hypergraph whose documents are what is clustered. Its words keep their order in every rerun,
# because a seed draws for them too.
DOCUMENTS = dataclasses.replace(HYPERGRAPH, shuffled=_shuffled, noisy=_noisy)
