"""Whether words, or groups, go together more than they would if dealt out at random."""

import numpy as np
from scipy.sparse import csr_array

from ..runtime.checks import Floats
from ..runtime.threads import thread_map
from .axes import leading_axes, weighted
from .shuffled_hypergraphs import shuffled_incidence
from .space import generator_for, some_rows

N_SHUFFLES = 10
_CELLS, _FEWEST_ROWS = 40_000, 300  # The size of the sample.
_N_VALUES = 8
_LEAST_SPREAD = 0.003  # Of a logarithm.


def cooccurrence_z(counts: csr_array, seed: int, n_jobs: int | None) -> float:
    """How far the leading singular values exceed those of shuffles, in standard deviations.

    In very short texts each common word makes a tight cluster of the texts that have it. Shuffles
    keep such clusters, and lose those that rest on several words.
    """
    random, n = generator_for(seed), counts.shape[0]
    rows = some_rows(n, max(_FEWEST_ROWS, _CELLS * n // max(counts.nnz, 1)), random)
    present = csr_array(counts[rows] > 0, dtype=float)
    present = present[:, np.flatnonzero(present.sum(axis=0) > 1)]
    if min(present.shape) < 2:
        return 0.0

    def strengths(shuffle: int | None) -> Floats:
        matrix = weighted(present if shuffle is None else shuffled_incidence(present, shuffle))
        variances = np.square(matrix @ leading_axes(matrix, _N_VALUES, 1e-4)).sum(axis=0)
        # The first axis is what all rows share. One strong axis may follow, or several weak ones.
        return np.log([variances[:2].sum(), variances.sum()])

    seeds = [None, *random.integers(2**32, size=N_SHUFFLES).tolist()]
    own, *shuffled = thread_map(strengths, seeds, n_jobs)
    spread = np.maximum(np.std(shuffled, axis=0, ddof=1), _LEAST_SPREAD)
    return float(((own - np.mean(shuffled, axis=0)) / spread).max())
