"""Stability of hypergraph clusters."""

from functools import partial

import joblib

import hypernets_py as hn

from . import peers
from .data import text_hypergraph
from .harness import Row, seconds

PEER = "SciPy + scikit-learn, a process per core"
N_BOOT = 100
PEER_RUNS_PER_CORE = 2
TRANSFERS = (
    "Over half of a study is k-means, which must make each of R's transfers in R's order, from "
    "each of its starts."
)


def rows():
    for n, goal in ((1_000, 20), (8_000, 9)):
        for type in ("zhou", "random_walk"):
            yield _study(n, type, range(2, 9), "2 to 8", goal)
    yield _study(2_000, "zhou", [12, 16, 20], "12, 16, 20", goal=2)


def _study(n, type, ks, ks_in_words, goal):
    hg = text_hypergraph(n)
    ours = seconds(partial(hn.hg_stability, hg, ks, type, n_boot=N_BOOT, progress=False))
    # The peer is scaled up from a few subsamples. Starting its processes, its fit of the whole
    # and its scoring are not counted.
    n_runs = PEER_RUNS_PER_CORE * joblib.cpu_count()
    theirs = seconds(partial(peers.subsample_labels, hg.incidence, ks, type, n_runs))
    work = f"`hg_stability`, {type}, k = {ks_in_words}, {N_BOOT} subsamples"
    size = f"{len(hg.nodes):,} documents"
    return Row(work, size, ours, PEER, theirs * N_BOOT / n_runs, goal, TRANSFERS)
