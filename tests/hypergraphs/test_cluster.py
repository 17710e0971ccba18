import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn import metrics

import hypernets_py as hn
from hypernets_py.errors import ArbitraryResult
from hypernets_py.ports.hypergraphs.symnmf import squared_norm
from hypernets_py.ports.hypergraphs.transition import similarity
from hypernets_py.ports.hypergraphs.walk_operator import dense


def ring(n):
    return hn.Hypergraph(
        sparse.eye_array(n) + sparse.eye_array(n, k=1) + sparse.eye_array(n, k=1 - n)
    )


def test_every_printed_digit_of_the_example_in_r():
    # The texts share words in the same pattern as those of hypernets' help page.
    texts = {
        "cooking_1": "knead the dough with butter and flour",
        "cooking_2": "this dough rises quite slowly in a warm summer",
        "space_1": "the rocket carried a heavy probe to orbit",
        "space_2": "engineers steered the rocket in orbit this summer",
    }
    hg = hn.text_hypergraph(texts, stop_words=["the", "with", "and", "a", "this", "in", "to"])
    table = hn.hg_cluster(hg, k=2, seed=1, what="embedding")
    assert table.round(7).to_numpy().tolist() == [
        ["cooking_1", "Cluster 1", 0.20, 0.5695852, 0.8219323],
        ["cooking_2", "Cluster 1", 0.30, 0.8513708, 0.5245643],
        ["space_1", "Cluster 2", 0.25, 0.6550598, -0.7555770],
        ["space_2", "Cluster 2", 0.25, 0.8037070, -0.5950253],
    ]
    values = hn.hg_cluster(hg, k=2, what="eigenvalues")["value"]
    assert abs(values[0]) < 1e-14
    assert [f"{value:.7g}" for value in values[1:]] == ["0.07162811", "0.2448142", "0.4752244"]


def test_a_disconnected_hypergraph_is_described():
    edges = [{0, 1, 2}, {1, 2, 3}, {4, 5, 6}, {5, 6, 7}]
    hg = hn.Hypergraph([[node in edge for edge in edges] for node in range(8)], list("abcdefgh"))
    with pytest.raises(hn.Disconnected, match=r"2 components.*4 \('a'.*4 \('e'.*hg_subset"):
        hn.hg_cluster(hg, 2)


@pytest.mark.parametrize("n", [12, 200])
def test_tied_eigenvalues_warn_and_the_labels_repeat(n):
    with pytest.warns(ArbitraryResult, match="Eigenvalues 2 and 3 tie"):
        first, second = (hn.hg_cluster(ring(n), 2, seed=1) for _ in range(2))
    assert first.equals(second)


@pytest.mark.parametrize("n", [150, 900, 3100])
def test_the_close_pairs_of_a_long_ring_are_all_found(n):
    values = hn.hg_cluster(ring(n), 4, what="eigenvalues")["value"]
    expected = (1 - np.cos(2 * np.pi * np.array([0, 1, 1, 2, 2]) / n)) / 2
    np.testing.assert_allclose(values, expected, rtol=0, atol=1e-12)


@pytest.mark.parametrize(("n", "ratio"), [(30, 3.0), (60, 50.0), (1500, 1.01)])
def test_pi_is_right_even_where_it_is_tiny(n, ratio):
    # On a path whose steps lean one way, the balance of each step gives pi exactly.
    path = sparse.eye_array(n, n - 1) + ratio * sparse.eye_array(n, n - 1, k=-1)
    expected = ratio ** np.arange(n) * np.r_[1, np.full(n - 2, 2), 1]
    pi = hn.hg_laplacian(hn.Hypergraph(path), "random_walk").pi
    np.testing.assert_allclose(pi, expected / expected.sum(), rtol=1e-9)


@pytest.mark.filterwarnings("ignore::hypernets_py.errors.NotConverged")
@pytest.mark.parametrize("n", [40, 10_000])
def test_identical_documents_end_in_a_result_that_says_it_is_arbitrary(n):
    with pytest.warns(ArbitraryResult) as caught:
        table = hn.hg_cluster(hn.text_hypergraph(["tin ore rye"] * n), 3, seed=1)
    assert table["cluster"].nunique() == 3
    assert any(f"{n - 1:,} of {n:,} nodes repeat" in str(warning.message) for warning in caught)


@pytest.mark.filterwarnings("ignore::hypernets_py.HypernetsWarning")
def test_a_start_on_two_copies_of_a_node_does_not_fail(themed):
    hg = hn.Hypergraph(themed.incidence[np.arange(400) % 25])
    for seed in range(20):
        assert hn.hg_cluster(hg, 10, seed=seed, nstart=1)["cluster"].nunique() == 10


@pytest.mark.parametrize("algorithm", ["spectral", "symnmf"])
def test_threads_change_nothing(themed, algorithm):
    options = {"seed": 3, "nstart": 25, "what": "embedding", "algorithm": algorithm, "max_iter": 9}
    one, *others = (hn.hg_cluster(themed, 9, n_jobs=n, **options) for n in (1, 2, 7))
    assert all(one.equals(other) for other in others)


def test_a_shared_stream_is_spent_as_in_r(themed):
    generator, expected = hn.RRandom(2), hn.RRandom(2)
    hn.hg_cluster(themed, 3, seed=generator, nstart=2, what="eigenvalues", n=2)
    hn.hg_cluster(themed, 3, seed=generator, nstart=2, algorithm="symnmf", max_iter=1)
    expected.sample(400, 3), expected.sample(400, 3), expected.runif(2 * 400 * 3)
    assert generator.runif(1) == expected.runif(1)


@pytest.mark.parametrize("type", ["zhou", "random_walk"])
def test_the_norm_is_that_of_the_matrix_by_either_route(themed, type):
    for incidence in (themed.incidence, themed.incidence.T.tocsr()):
        walk = similarity(incidence, type).walk
        assert squared_norm(walk) == pytest.approx(np.square(dense(walk)).sum(), rel=1e-12)


def test_named_edge_weights_are_matched_by_name(themed):
    weights = pd.Series(np.arange(240) + 1.0, themed.hyperedges)
    assert hn.hg_laplacian(themed, edge_weights=weights[::-1]).edge_weights.equals(weights)


def test_edge_weights_named_by_numbers_are_matched_by_name():
    table = pd.DataFrame({"actor": np.arange(36) % 7, "group": np.arange(36) // 3 + 1})
    weights = hn.hg_laplacian(
        hn.group_hypergraph(table), "zhou", table.groupby("group")["group"].max()
    )
    assert weights.edge_weights.to_dict() == {str(group): group for group in range(1, 13)}


def test_dense_results_that_cannot_fit_are_refused_at_once():
    n = 300_000
    star = hn.Hypergraph(sparse.hstack([np.ones((n, 1)), sparse.eye_array(n)]), sparse=False)
    with pytest.raises(hn.TooLarge, match=r"1,440.0 GB.*operator"):
        _ = hn.hg_laplacian(star).matrix
    with pytest.raises(hn.TooLarge, match="fewer eigenvalues"):
        hn.hg_cluster(star, 2, what="eigenvalues")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"k": 2.5}, "whole number"),
        ({"k": 1}, "at least 2"),
        ({"k": 400}, "less than the number of nodes, 400"),
        ({"k": 2, "type": "Zhou"}, "'zhou', 'random_walk'"),
        ({"k": 2, "edge_weights": np.nan}, "positive and finite"),
        ({"k": 2, "edge_weights": 1e308}, "to 1e100"),
        ({"k": 2, "edge_weights": -1}, "positive and finite"),
        ({"k": 2, "edge_weights": [1, 2]}, "240 hyperedges"),
        ({"k": 2, "edge_weights": {"edge_1": 1}}, "no weight for 'edge_2'"),
        ({"k": 2, "n_jobs": 0}, "n_jobs"),
        ({"k": 2, "seed": 2**31 - 1, "algorithm": "symnmf"}, "smaller seed"),
    ],
)
def test_bad_input(themed, arguments, message):
    with pytest.raises(hn.BadInput, match=message):
        hn.hg_cluster(themed, **arguments)


@given(st.integers(0, 2**32), st.sampled_from([1, 2, 7, 60, 3000]), st.integers(1, 9))
def test_agreement_is_that_of_scikit_learn(seed, n, k):
    random = np.random.default_rng(seed)
    a = random.integers(k, size=n)
    b = np.where(random.random(n) < random.random(), a, random.integers(4, size=n))
    x, y = (pd.DataFrame({"node": range(n), "cluster": labels}) for labels in (a, b))
    found = hn.hg_agreement(x, y[::-1], method=["ari", "ami", "nmi"])
    assert found["ari"][0] == pytest.approx(metrics.adjusted_rand_score(a, b), abs=1e-12)
    assert found["nmi"][0] == pytest.approx(metrics.normalized_mutual_info_score(a, b), abs=1e-12)
    if n > 7:  # With fewer, chance can equal the maximum, and the index is then 0/0.
        assert found["ami"][0] == pytest.approx(metrics.adjusted_mutual_info_score(a, b), abs=1e-9)


def test_agreement_refuses_a_node_listed_twice_and_tables_with_none_in_common():
    x = pd.DataFrame({"node": ["a", "b"], "cluster": [1, 2]})
    with pytest.raises(hn.BadInput, match=r"`y`.*'a' repeat"):
        hn.hg_agreement(x, x.assign(node="a"))
    with pytest.raises(hn.BadInput, match="share no"):
        hn.hg_agreement(x, x.assign(node=["c", "d"]))
