"""Topic models, co-clustering and the null test."""

from collections.abc import Iterator
from functools import partial

from sklearn.cluster import SpectralCoclustering
from sklearn.decomposition import NMF

import hypernets_py as hn

from .data import text_hypergraph
from .harness import Row, live_r, peer_seconds, r_seconds, seconds

K, STEPS = 10, 20


def rows() -> Iterator[Row]:
    hg, size = hn.hg_subset(text_hypergraph(8_000), component="largest"), "8,000 documents"
    peer = NMF(K, init="random", beta_loss="kullback-leibler", solver="mu", max_iter=STEPS, tol=0)
    yield Row(
        f"`hg_topics`, k = {K}, one start of {STEPS} steps",
        size,
        seconds(partial(hn.hg_topics, hg, K, nstart=1, max_iter=STEPS, tol=0)),
        "scikit-learn NMF",
        peer_seconds(partial(peer.fit, hg.incidence)),
        4,
    )
    peer = SpectralCoclustering(K, n_init=25, random_state=1)
    yield Row(
        f"`hg_cocluster`, k = {K}, 25 starts",
        size,
        seconds(partial(hn.hg_cocluster, hg, K, seed=1)),
        "scikit-learn SpectralCoclustering",
        peer_seconds(partial(peer.fit, hg.incidence)),
    )
    yield _null_test(text_hypergraph(200))


def _null_test(hg: hn.Hypergraph) -> Row:
    live_r().load("hypergraphs", real=False)
    in_r = r_seconds(
        "hg_null_test(hg, n = 49, seed = 1)",
        'hg <- group_hypergraph(cells, "node", "hyperedge")',
        cells=hn.hg_get(hg, "memberships"),
    )
    ours = seconds(partial(hn.hg_null_test, hg, n=49, seed=1))
    return Row(
        "`hg_null_test`, 49 tables", f"{len(hg.nodes)} documents", ours, "r_reference", in_r, 20
    )
