"""The words, or groups, that are a cluster's own."""

import numpy as np
import pandas as pd
from scipy.special import bdtrc

from ..runtime.checks import Bools
from .space import Features

LEAST_RATIO, LEAST_SHARE, FALSE_DISCOVERY_RATE = 2, 0.03, 0.05


def own_terms(features: Features, inside: Bools) -> pd.DataFrame:
    """The terms of the points `inside`, most telling first.

    A term is their own if 3% of them have it, and it is at least twice as frequent as among the
    others, beyond chance. That must hold both per point and per term, so that a difference in
    length cannot decide. ``inside`` and ``outside`` are the shares of the points that have it.
    """
    counts, n_terms = features.counts, len(features.names)
    is_own_cell = np.repeat(inside, np.diff(counts.indptr))
    own = np.bincount(counts.indices[is_own_cell], minlength=n_terms)
    other = np.bincount(counts.indices[~is_own_cell], minlength=n_terms)
    expected = min(max(own.sum() / max(counts.nnz, 1), inside.mean()), 1 - 1e-9)
    is_marked = own * (1 - expected) >= LEAST_RATIO * other * expected
    terms = np.flatnonzero(is_marked & (own >= max(2, LEAST_SHARE * inside.sum())))
    own, other = own[terms], other[terms]

    # Benjamini and Hochberg's rule, among the terms that are common enough to pass.
    p = bdtrc(own - 1, own + other, expected)
    n_tests = np.count_nonzero(np.bincount(counts.indices) >= LEAST_SHARE * inside.sum())
    ranked = np.sort(p)
    passing = ranked[ranked * n_tests <= FALSE_DISCOVERY_RATE * np.arange(1, len(p) + 1)]
    table = pd.DataFrame(
        {
            "term": features.names[terms],
            "inside": own / inside.sum(),
            "outside": other / max(int((~inside).sum()), 1),
        }
    )
    # Jeffreys' divergence of the two rates, which rewards being both common and exclusive.
    rate, other_rate = own / expected, (other + 1) / (1 - expected)
    telling = (rate - other_rate) * np.log(rate / other_rate)
    order = np.argsort(-telling, kind="stable")
    return table.iloc[order[p[order] <= passing.max(initial=-1)]].reset_index(drop=True)
