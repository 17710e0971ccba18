"""PageRank, centrality and measures."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import sparse
from scipy.sparse.csgraph import connected_components, shortest_path

import hypernets_py as hn
from hypernets_py.errors import NotConverged

from . import dense

PATH = hn.Hypergraph(dense.chain(3), ["c", "b", "a"])


@given(dense.seeds, st.floats(0.05, 0.95), st.booleans())
def test_pagerank_solves_its_equation(seed, damping, weighted):
    cells, random = dense.scattered(seed), np.random.default_rng(seed)
    cells = cells[cells.any(axis=1)]
    hg, restart = hn.Hypergraph(cells), random.random(len(cells))
    weights = random.uniform(0.5, 2, cells.shape[1]) if weighted else None
    table = hn.hg_pagerank(hg, damping, pd.Series(restart, hg.nodes)[::-1], weights)
    want = dense.pagerank(cells, damping, restart, weights)
    np.testing.assert_allclose(table["pagerank"], want, atol=1e-10)


@pytest.mark.parametrize("names", [["a", "b", "a"], {"a", "b"}, pd.Series(["a", "b"])])
def test_restarting_at_names_weighs_them_equally(names):
    want = hn.hg_pagerank(PATH, personalized={"a": 2, "b": 2})
    pd.testing.assert_frame_equal(hn.hg_pagerank(PATH, personalized=names), want)


def test_undamped_pagerank_is_the_stationary_distribution():
    hg = dense.corpus(1, "tfidf")[0]
    want = hn.hg_laplacian(hg, "random_walk").pi
    np.testing.assert_allclose(hn.hg_pagerank(hg, damping=1)["pagerank"], want, atol=1e-11)
    with pytest.raises(hn.Disconnected):
        hn.hg_pagerank(hn.Hypergraph(np.eye(2)), damping=1)


def test_sorting_breaks_ties_by_name_before_the_cut():
    assert hn.hg_pagerank(PATH, sort_by="pagerank", n=2)["node"].tolist() == ["b", "a"]
    assert hn.hg_centrality(PATH, sort_by="clique")["node"].tolist() == ["b", "a", "c"]
    assert hn.hg_pagerank(PATH, n=2)["node"].tolist() == ["c", "b"]


@given(dense.seeds)
def test_centrality_is_the_leading_eigenvector(seed):
    cells = dense.scattered(seed)
    shared = np.sign(cells) @ np.sign(cells).T
    np.fill_diagonal(shared, 0)
    values, vectors = np.linalg.eigh(shared)
    assume(values[-2] < 0.95 * values[-1])
    scores = hn.hg_centrality(hn.Hypergraph(cells), "clique")["clique"]
    np.testing.assert_allclose(scores, np.abs(vectors[:, -1]), atol=1e-12)


@pytest.mark.filterwarnings("error")
def test_the_hub_of_a_star_is_the_most_central():
    star = hn.Hypergraph(np.vstack([np.ones(8), np.eye(8)]))
    np.testing.assert_allclose(hn.hg_centrality(star)["clique"], [0.5**0.5] + [0.25] * 8)


def test_centrality_is_zero_when_no_nodes_meet():
    assert hn.hg_centrality(hn.Hypergraph(np.eye(2)))["clique"].tolist() == [0, 0]


@pytest.mark.parametrize("verb", [hn.hg_pagerank, hn.hg_centrality])
def test_running_out_of_steps_is_reported(verb):
    with pytest.warns(NotConverged, match="2 steps"):
        verb(hn.Hypergraph(dense.chain(30)), max_iter=2)


@pytest.mark.parametrize(
    ("verb", "arguments", "message"),
    [
        (hn.hg_pagerank, {"hg": hn.Hypergraph([[1], [0]])}, "cannot leave 'node_2'"),
        (hn.hg_pagerank, {"personalized": "z"}, "no such node"),
        (hn.hg_pagerank, {"personalized": {"a": 0}}, "no node any weight"),
        (hn.hg_pagerank, {"personalized": {"a": -1, "b": 2}}, "not negative"),
        (hn.hg_pagerank, {"damping": 0}, "`damping`"),
        (hn.hg_centrality, {"normalize": "yes"}, "`normalize`"),
        (hn.hg_measures, {"what": "overlap"}, "'overlap'"),
    ],
)
def test_refusals(verb, arguments, message):
    with pytest.raises(hn.BadInput, match=message):
        verb(**{"hg": PATH} | arguments)


def check_measures(cells):
    hg = hn.Hypergraph(cells)
    b = hg.incidence.sign()
    meets, sizes, (n, m) = (b @ b.T).sign(), b.sum(axis=0), b.shape
    neighbours = meets.sum(axis=1) - meets.diagonal()
    want = np.column_stack(
        [b.sum(axis=1), b @ sizes, (b.toarray() * sizes).max(axis=1), neighbours]
    )
    assert hn.hg_measures(hg).iloc[:, 1:].to_numpy().tolist() == want.tolist()
    assert hn.hg_measures(hg, "edges")["size"].tolist() == sizes.tolist()
    if len(set(sizes)) > 1:
        want = [n, m, b.sum() / n / m, sizes.mean(), neighbours.sum() / n / (n - 1)]
        np.testing.assert_allclose(hn.hg_measures(hg, "summary")["value"], want)

    count, labels = connected_components(meets)
    hops = shortest_path(meets.toarray(), "D", unweighted=True)
    parts = sorted((labels == i for i in range(count)), key=lambda p: (-p.sum(), p.argmax()))
    want = [
        [i, p.sum(), np.count_nonzero(p @ b), p.mean(), hops[np.ix_(p, p)].max()]
        for i, p in enumerate(parts, 1)
    ]
    assert hn.hg_measures(hg, "components").to_numpy().tolist() == want


@given(dense.seeds)
def test_measures_follow_the_formulas(seed):
    check_measures(dense.scattered(seed, most_nodes=80))


@pytest.mark.parametrize("seed", range(4))
def test_measures_with_more_nodes_than_one_search_takes(seed):
    n = 1300
    members = np.random.default_rng(seed).integers(n, size=(seed + 2) * n)
    edges = np.arange(len(members)) // (2 + seed // 2)
    check_measures(sparse.csr_array((np.ones(len(members)), (members, edges))))


def test_the_diameter_of_a_ring_with_a_chord():
    ring = np.eye(1201) + np.roll(np.eye(1201), 1, axis=0)
    check_measures(np.column_stack([ring, np.isin(np.arange(1201), [5, 400])]))


def test_the_diameter_of_a_long_chain_needs_only_a_few_searches():
    n = 100_000
    chain = sparse.eye_array(n, n - 1) + sparse.eye_array(n, n - 1, k=-1)
    assert hn.hg_measures(hn.Hypergraph(chain), "components")["diameter"].tolist() == [n - 1]


def test_density_with_equal_sizes_is_over_the_possible_hyperedges():
    summary = hn.hg_measures(hn.Hypergraph(dense.chain(5)), "summary").set_index("measure")
    assert summary["value"]["density"] == 4 / 10
