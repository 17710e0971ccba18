"""`hg_stability` is the real ``fpc::clusterboot(bootmethod = "subset")`` around `hg_cluster`."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import hypernets_py as hn
from parity import fits, generate
from parity.compare import assert_same

# clusterboot resamples a table of node numbers, and the method clusters those nodes. Nothing here
# uses R's hg_stability: the draws, the matching and the counts are all fpc's.
CLUSTERBOOT = """
cells <- hg_get(hg, what = "memberships")
nodes <- rownames(hg$incidence)
drawn <- list()
method <- function(data, ...) {
  stream <- .Random.seed
  on.exit(assign(".Random.seed", stream, globalenv()))
  rows <- unname(data[, 1])
  drawn[[length(drawn) + 1]] <<- rows
  part <- cells[cells$node %in% nodes[rows], ]
  part$node <- sprintf("%06d", match(part$node, nodes[rows])) # Sorted, these are in drawn order.
  labels <- hg_cluster(
    group_hypergraph(part, "node", "hyperedge", "weight"),
    k = k, type = type, seed = seed, nstart = nstart
  )$cluster
  partition <- match(labels, unique(labels))
  list(
    result = NULL, nc = k, partition = partition, clustermethod = "hypergraph",
    clusterlist = lapply(1:k, function(j) partition == j)
  )
}
RNGkind(sample.kind = kind)
boot <- fpc::clusterboot(
  cbind(seq_along(nodes), 0), B = n_boot, bootmethod = "subset", clustermethod = method,
  subtuning = floor(fraction * length(nodes)), seed = seed, count = FALSE
)
c(boot[c("subsetresult", "subsetmean", "subsetbrd", "subsetrecover")], list(drawn = drawn[-1]))
"""


@pytest.mark.parametrize("type", ["zhou", "random_walk"])
@pytest.mark.parametrize(
    ("seed", "fraction", "k", "nstart", "kind"),
    [
        (1, 0.5, 3, 25, "Rejection"),
        (42, 0.7, 5, 1, "Rejection"),
        (-7, 0.9, 2, 25, "Rejection"),
        (2027, 0.35, 6, 3, "Rejection"),
        (1, 0.58, 4, 3, "Rounding"),
    ],
)
def test_hg_stability_is_clusterboot(witness, monkeypatch, type, seed, fraction, k, nstart, kind):
    corpus = generate.corpus(np.random.default_rng(abs(seed)))
    building = {"column": "text", "id": "doc", "weight": "tfidf"}
    hg = fits.build(witness, "text_hypergraph", corpus, building)
    arguments = dict(k=k, type=type, seed=seed, fraction=fraction, nstart=nstart, n_boot=20)  # noqa: C408
    theirs = witness.run(CLUSTERBOOT, kind=kind, **arguments)

    draws = spy_on_draws(monkeypatch)
    clusters = hn.hg_stability(hg, what="clusters", sample_kind=kind, **arguments)
    assert_array_equal([rows + 1 for rows in draws if len(rows) > k], theirs["drawn"])
    assert_same(clusters["jaccard"], theirs["subsetmean"])
    assert_array_equal(clusters["n_dissolved"], theirs["subsetbrd"])
    assert_array_equal(clusters["n_recovered"], theirs["subsetrecover"])

    runs = hn.hg_stability(hg, what="runs", sample_kind=kind, **arguments)
    assert_same(
        runs.pivot(index="cluster", columns="run", values="jaccard"), theirs["subsetresult"]
    )


def spy_on_draws(monkeypatch):
    """A list that gains every sample that is drawn: the subsamples, and the k-means starts."""
    draws, draw_many = [], hn.RRandom.draw_many

    def spy(*args, **kwargs):
        drawn = draw_many(*args, **kwargs)
        draws.extend(drawn.copy())
        return drawn

    monkeypatch.setattr(hn.RRandom, "draw_many", spy)
    return draws
