"""Hyperedges of words that stand near each other: in a sentence, or in a window."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ...runtime.checks import Ints
from ...runtime.memory import require_memory
from ..base.collation import sort_order
from ..base.tokens import Tokens, count_matrix
from .vocabulary import Vocabulary


def sentence_edges(
    tokens: Tokens, openers: Ints, vocabulary: Vocabulary, ids: list[str], collation: str
) -> tuple[csr_array, list[str], pd.DataFrame]:
    """The words-by-sentences counts, the sentences' names, and their table in input order."""
    offsets = np.union1d(tokens.offsets, openers)
    counts = count_matrix(
        tokens._replace(offsets=offsets), vocabulary.columns, len(vocabulary.words)
    )
    used = np.flatnonzero(np.diff(counts.indptr))
    document = np.searchsorted(tokens.offsets, offsets[used], side="right") - 1
    number = np.arange(len(used)) - np.searchsorted(document, document) + 1
    owners = [ids[i] for i in document.tolist()]
    names = [f"{owner}#{i}" for owner, i in zip(owners, number.tolist(), strict=True)]
    n_tokens = counts.sum(axis=1)[used].astype(np.int64)
    table = pd.DataFrame({"edge": names, "doc": owners, "sentence": number, "n_tokens": n_tokens})
    order = sort_order(names, collation)
    return counts[used[order]].T.tocsr(), [names[i] for i in order.tolist()], table


def window_edges(
    tokens: Tokens, vocabulary: Vocabulary, window: int, sliding: bool, collation: str
) -> tuple[csr_array, list[str]]:
    """The incidence of words in the distinct windows, and the windows' names."""
    n_words = len(vocabulary.words)
    sets = _window_sets(tokens, vocabulary.columns, n_words, window, sliding)
    # Number the sets in the order of their words, which is nearly the order of their names.
    identity = np.zeros(len(sets), np.int64)
    for column in sets.T:
        if identity.max() >= 2**62 // (n_words + 1):
            identity = np.unique(identity, return_inverse=True)[1]
        identity = identity * (n_words + 1) + (column + 1) % (n_words + 1)
    _, first, repeats = np.unique(identity, return_index=True, return_counts=True)
    sets = sets[first]

    spelled = np.array([*vocabulary.words, "\n"], dtype=object)
    ends = np.full((len(sets), 1), n_words)
    joined = "+".join(spelled[np.hstack([sets, ends])[np.hstack([sets < n_words, ends > 0])]])
    names = (joined + "+").split("+\n+")[:-1]
    order = sort_order(names, collation)
    sets, repeats = sets[order], repeats[order]
    edge, place = np.nonzero(sets < n_words)
    cells = (repeats[edge].astype(float), (sets[edge, place], edge))
    return csr_array(cells, shape=(n_words, len(sets))), [names[i] for i in order.tolist()]


def _window_sets(tokens: Tokens, columns: Ints, n_words: int, window: int, sliding: bool) -> Ints:
    """One row per window: its distinct words in order, then `n_words` as padding."""
    coded = columns[tokens.codes]
    offsets = np.concatenate([[0], np.cumsum(coded >= 0)])[tokens.offsets]
    coded, lengths = np.append(coded[coded >= 0], n_words).astype(np.int32), np.diff(offsets)
    window = min(window, int(lengths.max()))
    if sliding:
        step, n_windows = 1, np.where(lengths > 0, np.maximum(lengths - window + 1, 1), 0)
    else:
        step, n_windows = window, -(-lengths // window)
    total = int(n_windows.sum())
    require_memory(
        total * (48 * window + 200),
        f"Listing {total:,} windows of {window:,} words",
        "Use a smaller `window`, or `window_mode` 'tumbling'.",
    )
    document = np.repeat(np.arange(len(lengths)), n_windows)
    starts = offsets[document] + step * (
        np.arange(total) - (np.cumsum(n_windows) - n_windows)[document]
    )
    places = starts[:, None] + np.arange(window)
    sets = np.sort(coded[np.where(places < offsets[document + 1, None], places, -1)], axis=1)
    sets[:, 1:][sets[:, 1:] == sets[:, :-1]] = n_words
    return np.sort(sets, axis=1)
