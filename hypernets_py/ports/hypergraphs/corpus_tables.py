"""The tables of documents and of words that a text hypergraph keeps."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ...errors import DroppedDocuments, RenamedColumn, warn
from ...runtime.checks import listing
from ..base.texts import Corpus
from .structure import with_own_columns
from .vocabulary import Vocabulary


def drop_empty(counts: csr_array, order: Any, corpus: Corpus) -> tuple[Any, list[str], Any]:
    """The counts and ids of the documents with a word, sorted; and their table, in input order."""
    n_types, n_tokens = np.empty((2, len(order)), np.int64)
    n_types[order], n_tokens[order] = np.diff(counts.indptr), counts @ np.ones(counts.shape[1])
    ids, kept, metadata = np.array(corpus.ids, dtype=object), n_types > 0, corpus.metadata
    if not kept.all():
        message = (
            f"Dropped {(~kept).sum():,} documents with no word left: {listing(ids[~kept], 10)}."
        )
        warn(message, DroppedDocuments)
        parts = counts.data, counts.indices, np.unique(counts.indptr)
        counts, metadata = csr_array(parts, shape=(kept.sum(), counts.shape[1])), metadata[kept]
    own = {"doc": ids[kept], "n_tokens": n_tokens[kept], "n_types": n_types[kept]}
    return counts, ids[order[kept[order]]].tolist(), document_table(own, metadata)


def document_table(own: dict[str, Any], metadata: pd.DataFrame) -> pd.DataFrame:
    table = with_own_columns(own, metadata, "input_{}")
    if renamed := [name for name in table.columns[len(own) :] if name not in metadata.columns]:
        message = f"The documents table has columns of its own, so yours became {listing(renamed)}."
        warn(message, RenamedColumn)
    return table


def word_table(vocabulary: Vocabulary, counts: csr_array, weight: str) -> pd.DataFrame:
    doc_freq = np.zeros(counts.shape[1], np.int64)
    np.add.at(doc_freq, counts.indices, 1)
    columns = {"word": vocabulary.words, "count": vocabulary.counts, "doc_freq": doc_freq}
    if weight == "tfidf":
        columns["idf"] = np.log((1 + counts.shape[0]) / (1 + doc_freq)) + 1
    return pd.DataFrame(columns)
