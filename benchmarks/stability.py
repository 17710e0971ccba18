"""Stability of hypergraph clusters."""

from functools import partial

import hypernets_py as hn

from . import peers
from .data import text_hypergraph
from .harness import Row, peer_seconds, seconds

PEER = "SciPy + scikit-learn"


def rows():
    ks = range(2, 9)
    for n, goal in ((200, 25), (1_000, 10), (8_000, 6)):
        hg = text_hypergraph(n)
        theirs = peer_seconds(partial(peers.stability, hg.incidence, ks, 20))
        size = f"{len(hg.nodes):,} documents"
        for type in ("zhou", "random_walk"):
            ours = seconds(partial(hn.hg_stability, hg, ks, type, n_boot=20))
            yield Row(
                f"`hg_stability`, {type}, k = 2 to 8, 20 runs", size, ours, PEER, theirs, goal
            )

    hg, ks = text_hypergraph(2_000), [12, 16, 20]
    yield Row(
        "`hg_stability`, k = 12, 16, 20, 10 runs",
        f"{len(hg.nodes):,} documents",
        seconds(partial(hn.hg_stability, hg, ks, n_boot=10)),
        PEER,
        peer_seconds(partial(peers.stability, hg.incidence, ks, 10)),
    )
