"""Membership, seeds and classification."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.linalg import solve_banded

import hypernets_py as hn
from hypernets_py.errors import ArbitraryResult
from hypernets_py.ports.hypergraphs.topics.membership import memberships

from . import dense

types = st.sampled_from(["zhou", "random_walk"])
PATH = hn.Hypergraph(dense.chain(5), list("abcde"))


@given(dense.seeds, types)
def test_membership_follows_the_formula(seed, type):
    hg, labels, members = dense.corpus(seed, "tfidf")
    k = len(members)
    values, vectors = np.linalg.eigh(hn.hg_laplacian(hg, type).matrix)
    assume(values[k] - values[k - 1] > 1e-4)
    points = vectors[:, :k] / np.linalg.norm(vectors[:, :k], axis=1, keepdims=True)
    centres = np.array([points[rows].mean(axis=0) for rows in members])
    nearness = 1 / (((points[members.any(axis=0), None] - centres) ** 2).sum(axis=2) + 1e-40)
    table = hn.hg_membership(hg, labels, type)
    want = nearness / nearness.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(table["membership"], want.ravel(), atol=1e-9)
    rows = [[node, label, f"t{topic}"] for node, label in labels.items() for topic in range(k)]
    assert table.iloc[:, :3].to_numpy().tolist() == rows


def test_coincident_centres_share_a_node():
    centres = np.array([[1.0, 0], [1, 0], [0, 1]])
    assert memberships(centres[:1], centres).tolist() == [[0.5, 0.5, 0]]


def test_membership_warns_of_tied_eigenvalues():
    ring = hn.Hypergraph(np.eye(12) + np.roll(np.eye(12), 1, axis=0))
    with pytest.warns(ArbitraryResult, match="Eigenvalues 2 and 3"):
        hn.hg_membership(ring, pd.Series(np.arange(12) // 6, ring.nodes))


@pytest.mark.parametrize("labels", ["xxxxx", "vwxyz"])
def test_membership_needs_a_number_of_topics_that_hg_cluster_takes(labels):
    with pytest.raises(hn.BadInput, match="at least 2 labels"):
        hn.hg_membership(PATH, dict(zip("abcde", labels, strict=True)))


@given(dense.seeds, st.integers(1, 6))
def test_seeds_are_the_head_of_the_sorted_table(seed, n):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "node": random.permutation(dense.WORDS),
            "cluster": random.choice(["Cluster 2", "Cluster 10", None], 25),
            "pi": random.integers(4, size=25) / 10,
        }
    )
    ranked = table.dropna().sort_values(["cluster", "pi", "node"], ascending=[True, False, True])
    want = ranked.groupby("cluster").head(n)
    assert list(hn.hg_seeds(table, n).items()) == list(want.set_index("node")["cluster"].items())


@pytest.mark.parametrize(
    "columns", [{}, {"pi": [1, None]}, {"pi": ["1", "2"]}, {"pi": 1, "node": ["a", "a"]}]
)
def test_seeds_refuses_an_unfit_table(columns):
    with pytest.raises(hn.BadInput, match="`embedding`"):
        hn.hg_seeds(pd.DataFrame({"node": ["a", "b"], "cluster": 1} | columns))


@pytest.mark.filterwarnings("ignore::hypernets_py.errors.ArbitraryResult")
@given(dense.seeds, types, st.sampled_from([1e-9, 0.5, 0.99, 0.9999]), st.booleans())
def test_classify_follows_the_formula(seed, type, xi, by_mass):
    hg, labels, members = dense.corpus(seed, "tfidf")
    weights = np.random.default_rng(seed).uniform(0.5, 2, len(hg.hyperedges))
    identity, laplacian = np.eye(len(hg.nodes)), hn.hg_laplacian(hg, type, weights).matrix
    scores = (1 - xi) * np.linalg.solve(identity - xi * (identity - laplacian), members.T)
    scores /= scores.sum(axis=0) if by_mass else 1
    table = hn.hg_classify(hg, labels, xi, type, "class_mass" if by_mass else "none", weights)
    second, best = np.sort(scores)[:, -2:].T
    np.testing.assert_allclose(table["score"], best, rtol=1e-9)
    np.testing.assert_allclose(table["margin"], best - second, atol=1e-11)
    predicted = table["predicted"].str[1].astype(int)
    np.testing.assert_allclose(scores[np.arange(len(best)), predicted], best, rtol=1e-9)
    assert table.set_index("node")["label"].dropna().to_dict() == labels


@pytest.mark.parametrize("xi", [0.5, 0.99])
def test_nodes_far_from_any_label_still_go_to_the_nearer_one(xi):
    hg = hn.Hypergraph(dense.chain(400))
    table = hn.hg_classify(hg, {"node_1": "left", "node_400": "right"}, xi)
    assert table["predicted"].tolist() == ["left"] * 200 + ["right"] * 200
    system = (1 - xi) * np.eye(400) + xi * hn.hg_laplacian(hg).matrix.to_numpy()
    bands = [np.append(0, system.diagonal(1)), system.diagonal(), np.append(system.diagonal(1), 0)]
    want = solve_banded((1, 1), bands, (1 - xi) * np.eye(400)[0])[:200]
    assert want.min() < 1e-18
    np.testing.assert_allclose(table["score"][:200], want, rtol=1e-8)


def test_a_tie_goes_to_the_first_class_as_text_with_a_warning():
    with pytest.warns(ArbitraryResult, match="tie for 'c'"):
        table = hn.hg_classify(PATH, {"a": "k9", "e": "k10"})
    assert table["predicted"].tolist() == ["k9", "k9", "k10", "k10", "k10"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"labels": {"a": 1, "b": 1}}, "at least two"),
        ({"labels": pd.Series([1, 2, 2], ["a", "a", "b"])}, "more than one label"),
        ({"xi": 1}, "`xi`"),
        ({"edge_weights": "idf"}, "must be numbers"),
    ],
)
def test_classify_refusals(arguments, message):
    with pytest.raises(hn.BadInput, match=message):
        hn.hg_classify(PATH, **{"labels": {"a": 1, "e": 2}} | arguments)
