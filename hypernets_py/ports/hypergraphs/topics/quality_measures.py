"""The coherence and the exclusivity of each topic's top words."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ....runtime.checks import Floats, Ints
from ....runtime.memory import require_memory
from .tally import Tally, pattern, shares

_SMOOTHING = 0.01


def coherences(
    type: str, counts: csr_array, tops: list[Ints], within: list[Ints] | None
) -> list[float]:
    """For each list of top words, from all documents or from those `within` its topic."""
    longest = max(map(len, tops))
    require_memory(64 * longest**2, f"Pairing {longest:,} words", "Lower `n`.")
    needed = np.unique(np.concatenate(tops))
    holders = pattern(counts[:, needed].T.tocsr())
    values = []
    for topic, top in enumerate(tops):
        rows = holders[np.searchsorted(needed, top)]
        rows = rows if within is None else rows[:, within[topic]]
        values.append(_coherence(type, (rows @ rows.T).toarray(), rows.shape[1]))
    return values


def _coherence(type: str, together: Floats, n_documents: int) -> float:
    """From the number of documents that hold each pair of ranked words."""
    if len(together) < 2:
        return np.nan
    above, below = np.triu_indices(len(together), 1)
    both, alone = together[above, below], together.diagonal()
    if type == "umass":
        return float(np.log((both + _SMOOTHING) / (alone[above] + _SMOOTHING)).sum())
    joint, single = both / n_documents, alone / n_documents
    with np.errstate(divide="ignore", invalid="ignore"):
        npmi = np.log(joint / (single[above] * single[below])) / -np.log(joint)
    return float(np.select([joint == 0, joint == 1], [-1, 1], npmi).mean())


def exclusivities(
    type: str, tally: Tally, tokens: Floats, places: Ints, tops: list[Ints], frexw: float
) -> list[float]:
    """For each list of top words, whose topic is at the same one of `places` in the tally."""
    beta = tokens / np.bincount(tally.topic, tokens)[tally.topic]
    own = shares(tally, beta if type == "frex" else tokens)
    spans, n_used = tally.spans(), int(np.count_nonzero(np.bincount(tally.word)))
    values = []
    for place, top in zip(places, tops, strict=True):
        span = spans[place]
        cells = pd.Index(tally.word[span]).get_indexer(top)  # -1 if the cluster lacks the word.
        if len(top) == 0:
            values.append(np.nan)
        elif type == "share":
            values.append(np.append(own[span], 0)[cells].mean())
        else:
            exclusive, frequent = (_rank_share(x[span], cells, n_used) for x in (own, beta))
            values.append((1 / (frexw / exclusive + (1 - frexw) / frequent)).sum())
    return values


def _rank_share(positive: Floats, cells: Ints, n_values: int) -> Floats:
    """The mean ascending rank of some cells, over `n_values`. The values not given are 0."""
    ordered, n_zeros = np.sort(positive), n_values - len(positive)
    wanted = np.append(positive, 0)[cells]
    below = np.searchsorted(ordered, wanted, "left") + n_zeros * (wanted > 0)
    up_to = np.searchsorted(ordered, wanted, "right") + n_zeros
    return (below + up_to + 1) / 2 / n_values
