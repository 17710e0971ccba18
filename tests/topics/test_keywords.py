import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hypernets_py as hn
from hypernets_py.errors import ArbitraryResult

from . import dense

HG = hn.text_hypergraph({"a": "tin ore ore", "b": "ore mine", "c": "rye rye oats ore", "d": "rye"})
LABELS = {"a": "metal", "b": "metal", "c": "grain"}
may_tie = pytest.mark.filterwarnings("ignore::hypernets_py.errors.ArbitraryResult")


@may_tie
@pytest.mark.parametrize("type", ["mass", "frequency", "ctfidf", "centrality"])
@given(dense.seeds)
def test_scores_follow_the_formulas(type, seed):
    hg, labels, members = dense.corpus(seed, "tfidf")
    table = hn.hg_keywords(hg, labels, n=math.inf, type=type)
    scores = dense.keyword_scores(hg, members, type)
    topic, word = table["cluster"].str[1].astype(int), hg.hyperedges.get_indexer(table["word"])
    assert len(table) == np.count_nonzero(scores)
    np.testing.assert_allclose(table["score"], scores[topic, word], atol=1e-7)
    np.testing.assert_allclose(table["share"], scores[topic, word] / scores.sum(0)[word], atol=1e-6)
    holds = np.sign(dense.counts_of(hg))
    assert table["n_docs"].tolist() == (members @ holds)[topic, word].tolist()
    assert table["size"].tolist() == members.sum(axis=1)[topic].tolist()


@given(dense.seeds, st.integers(1, 8), st.integers(1, 3), st.permutations(["score", "share"]))
def test_the_top_words_are_the_head_of_the_sorted_table(seed, n, min_docs, keys):
    hg, labels, _ = dense.corpus(seed)
    every = hn.hg_keywords(hg, labels, n=math.inf).query("n_docs >= @min_docs")
    ranked = every.sort_values(["cluster", *keys, "word"], ascending=[True, False, False, True])
    want = ranked.groupby("cluster").head(n).reset_index(drop=True)
    want["rank"] = want.groupby("cluster").cumcount() + 1
    got = hn.hg_keywords(hg, labels, n=n, sort_by=keys[0], min_docs=min_docs)
    pd.testing.assert_frame_equal(got, want)


@pytest.mark.parametrize(("collation", "words"), [("icu", "a, b, C"), ("C", "C, a, b")])
def test_ties_go_by_the_collation_and_not_by_position(collation, words):
    hg = hn.Hypergraph([[1, 1, 1]], ["x"], ["b", "C", "a"], collation=collation)
    assert hn.hg_keywords(hg, {"x": 1}, collapse=True)["words"].tolist() == [words]


@pytest.mark.parametrize("collapse", [False, True])
def test_a_cluster_with_no_eligible_word_has_no_rows(collapse):
    assert set(hn.hg_keywords(HG, LABELS, min_docs=2, collapse=collapse)["cluster"]) == {"metal"}
    none = hn.hg_keywords(HG, LABELS, min_docs=3, collapse=collapse)
    assert none.empty
    assert list(none) == list(hn.hg_keywords(HG, LABELS, collapse=collapse))


def test_a_cluster_whose_documents_lost_every_word():
    hg = hn.hg_subset(HG, edges=["tin", "mine"], drop_isolated=False)
    table = hn.hg_keywords(hg, LABELS, type=["mass", "frequency", "ctfidf", "centrality"])
    assert set(table["cluster"]) == {"metal"}
    assert (table["score"] > 0).all()
    assert hn.hg_topic_quality(hg, LABELS)["n_words"].tolist() == [0, 2]
    assert hn.hg_keywords(hg, {"d": 1}, type=["ctfidf", "centrality"]).empty
    assert hn.hg_topic_quality(hg, {"d": 1})["n_words"].tolist() == [0]


def test_an_order_that_rounding_decides_is_reported():
    hg = hn.Hypergraph([[0.1, 0.3], [0.2, 0]], ["a", "b"])
    with pytest.warns(ArbitraryResult, match="rounding"):
        hn.hg_keywords(hg, {"a": 1, "b": 1})


@pytest.mark.parametrize(
    "clusters",
    [
        pd.Series(LABELS),
        pd.Series(LABELS, dtype="category"),
        LABELS | {"d": None},
        pd.DataFrame({"node": list("cbaa"), "community": ["grain", "metal", "metal", "metal"]}),
        pd.DataFrame({"node": list("abcd"), "predicted": 1, "label": [*LABELS.values(), np.nan]}),
    ],
)
def test_every_form_of_labels_gives_the_same_table(clusters):
    pd.testing.assert_frame_equal(hn.hg_keywords(HG, clusters), hn.hg_keywords(HG, LABELS))


def test_numbers_as_names_and_labels_read_as_r_prints_them():
    hg = hn.Hypergraph([[1], [1], [1]], nodes=[1, 2, 3])
    table = hn.hg_topic_sizes(hg, pd.Series([10, 9, np.nan], [1, 2, 3]))
    assert table["topic"].tolist() == ["9", "10"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"clusters": ["x", "y", "x", "y"]}, "which node"),
        ({"clusters": {"e": 1}}, "'e', but the hypergraph has no such node"),
        ({"clusters": {"a": None}}, "no node a label"),
        ({"clusters": {}}, "no node a label"),
        ({"clusters": pd.Series(["x", "y"], ["a", "a"])}, "'a' more than one label"),
        ({"clusters": pd.DataFrame({"node": ["a"], "topic": 1})}, "'label' or 'cluster'"),
        ({"type": ["mass", "mass"]}, "unique"),
        ({"type": []}, "`type`"),
        ({"n": 0}, "`n`"),
        ({"centrality": "katz"}, "`centrality` must be one of"),
        ({"scores": 1}, "`scores`"),
        ({"hg": hn.text_hypergraph(["a b"], nodes="word")}, "documents as nodes"),
        ({"hg": hn.Hypergraph([[1]]), "type": "ctfidf"}, "token counts"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(hn.BadInput, match=message):
        hn.hg_keywords(**{"hg": HG, "clusters": LABELS} | arguments)


def test_the_clusters_of_a_tree_of_documents_are_taken_as_they_come():
    texts = {"a": "tin ore", "b": "rye oats", "c": "tin ore ore"}
    found = hn.create_clusters(hn.corpus_clust(hn.corpus_dtm(texts), 1), 2)
    words = hn.hg_keywords(hn.text_hypergraph(texts), found.clusters, collapse=True)["words"]
    assert words.tolist() == ["oats, rye", "ore, tin"]


def test_sentences_count_as_their_documents_but_link_their_own_words():
    table = pd.DataFrame({"text": ["tin ore. tin mine", "rye; oats rye"], "kind": ["m", "g"]})
    bag, sentences = (
        hn.text_hypergraph(table, "text", construction=c) for c in ("bag", "sentence")
    )
    types = ["mass", "frequency", "ctfidf"]
    pd.testing.assert_frame_equal(
        hn.hg_keywords(sentences, "kind", type=types), hn.hg_keywords(bag, "kind", type=types)
    )
    central = hn.hg_keywords(sentences, {"doc_1": "m"}, type="centrality", centrality="clique")
    assert central["word"][0] == "tin"
    np.testing.assert_allclose(central["score"], [0.5**0.5, 0.5, 0.5])


def test_scores_of_ones_own():
    hg, labels = hn.Hypergraph(np.eye(3), list("abc")), {"a": "x", "b": "x", "c": "y"}
    scores = pd.DataFrame(
        {"node": list("aabccz"), "word": list("ppppqp"), "heed": [1, 1, 2, -5, 3, 9]}
    )
    table = hn.hg_keywords(hg, labels, scores=scores)
    assert table[["type", "word", "score", "share", "n_docs"]].to_numpy().tolist() == [
        ["heed", "p", 4, 0, 2],
        ["heed", "q", 3, 1, 1],
    ]
    for bad, message in [(scores.assign(heed=np.inf), "infinite"), (scores[5:], "No row")]:
        with pytest.raises(hn.BadInput, match=message):
            hn.hg_keywords(hg, labels, scores=bad)
