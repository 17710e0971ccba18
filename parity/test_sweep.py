"""The long sweep, under ``--sweep``: thousands of random fits against live R."""

import collections

import numpy as np
import pytest

from parity import fits

pytestmark = pytest.mark.sweep

BATCH = 250
HYPERGRAPH_BATCHES = {
    "spectral fits": (fits.compare_spectral, 12),
    "spectral fits on repeated documents": (fits.compare_repeated_documents, 4),
    "SymNMF fits": (fits.compare_symnmf, 2),
    "stability tables": (fits.compare_stability, 2),
}


def sweep(r, request, what, compare, batch):
    outcomes = collections.Counter()
    for case in range(batch * BATCH, (batch + 1) * BATCH):
        try:
            outcomes[f"{what} {compare(r, np.random.default_rng(case))}"] += 1
        except Exception as error:
            error.add_note(f"To repeat it: {compare.__name__}(r, np.random.default_rng({case}))")
            raise
    request.node.user_properties.append(("swept", dict(outcomes)))
    # The excuses are for rare cases. If they were common, they could hide a real difference.
    assert outcomes[f"{what} {fits.EQUAL}"] >= 0.9 * BATCH


@pytest.mark.parametrize("batch", range(20))
def test_kmeans(r, request, batch):
    sweep(r, request, "k-means fits", fits.compare_kmeans, batch)


@pytest.mark.parametrize(
    ("what", "batch"),
    [(what, batch) for what, (_, n) in HYPERGRAPH_BATCHES.items() for batch in range(n)],
)
def test_hypergraphs(witness, request, what, batch):
    sweep(witness, request, what, HYPERGRAPH_BATCHES[what][0], batch)
