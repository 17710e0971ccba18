"""Sums over each topic's nodes, held only for the words that the topic uses."""

import itertools
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ....runtime.checks import Bools, Floats, Ints
from ....runtime.kernels import kernel
from ....runtime.sums import add_extended
from ...base.collation import sort_ranks
from ..structure import Hypergraph
from .labels import Topics

ROUNDING = 1e-14  # Relative.


class Tally(NamedTuple):
    """One cell for each word of each topic, by topic and then by word."""

    starts: Ints  # Where each topic's cells start, and where the last one's end.
    topic: Ints
    word: Ints
    n_docs: Ints

    def spans(self) -> list[slice]:
        """The cells of each topic."""
        return [slice(*ends) for ends in itertools.pairwise(self.starts.tolist())]


def token_counts(hg: Hypergraph) -> csr_array | None:
    """The documents-by-words counts, if `hg` is a bag of words with documents as nodes."""
    return hg.text.counts if hg.text is not None and hg.text.node_kind == "doc" else None


def pattern(matrix: csr_array) -> csr_array:
    """The matrix with 1 in each cell that is filled."""
    return csr_array((np.ones(matrix.nnz), matrix.indices, matrix.indptr), shape=matrix.shape)


def topic_sums(topics: Topics, matrix: csr_array) -> csr_array:
    """Add up each topic's rows. For positive cells, the result is laid out like the tally."""
    return (topics.indicator @ matrix).tocsc().tocsr()  # Two transposes are the quickest sort.


def tally_words(topics: Topics, incidence: csr_array) -> Tally:
    """Count the nodes of each topic in each hyperedge."""
    counts = topic_sums(topics, pattern(incidence))
    topic = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
    return Tally(
        counts.indptr, topic, counts.indices.astype(np.int64), counts.data.astype(np.int64)
    )


def shares(tally: Tally, scores: Floats) -> Floats:
    """Each cell's part of its word's score over all topics; 0 if that is not positive."""
    totals = _word_totals(tally.word, scores, np.zeros((tally.word.max(initial=0) + 1, 2)))
    return scores / np.where(totals[:, 0] > 0, totals[:, 0], np.inf)[tally.word]


def ties_but_for_rounding(descending: Floats) -> bool:
    """Whether two neighbours differ, yet so little that R may have them the other way round."""
    gaps = -np.diff(descending)
    return bool(np.any((gaps > 0) & (gaps < ROUNDING * descending[1:])))


def top_cells(
    names: pd.Index,
    collation: str,
    tally: Tally,
    eligible: Bools,
    keys: tuple[Floats, Floats],
    n: int | None,
) -> tuple[Ints, Ints]:
    """Each topic's best `n` cells, by two keys descending and then by word; and their ranks."""
    (first, second), contends = keys, eligible.copy()
    for span in tally.spans():
        rivals = first[span][eligible[span]]
        if n is not None and n < len(rivals):
            contends[span] &= first[span] >= np.partition(rivals, -n)[-n]
    cells = np.flatnonzero(contends)
    words, spelling = np.unique(tally.word[cells], return_inverse=True)
    by_name = sort_ranks(names[words].tolist(), collation)[spelling]
    cells = cells[np.lexsort((by_name, -second[cells], -first[cells], tally.topic[cells]))]
    ranks = 1 + np.arange(len(cells)) - np.searchsorted(tally.topic[cells], tally.topic[cells])
    return (cells, ranks) if n is None else (cells[ranks <= n], ranks[ranks <= n])


@kernel
def _word_totals(words: Ints, scores: Floats, totals: Floats) -> Floats:
    # In 80 bits, like R's colSums: shares are ranked, so the last bit decides ties.
    for cell in range(words.size):
        word = words[cell]
        totals[word, 0], totals[word, 1] = add_extended(
            totals[word, 0], totals[word, 1], scores[cell]
        )
    for word in range(len(totals)):
        totals[word, 0] += totals[word, 1]
    return totals
