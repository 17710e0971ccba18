"""Sizes, quality and relations."""

import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hypernets_py as hn

from . import dense

HG = hn.text_hypergraph({"a": "tin ore ore", "b": "ore mine", "c": "rye rye oats ore", "d": "hay"})
LABELS = {"a": "metal", "b": "metal", "c": "grain"}


@given(dense.seeds)
def test_sizes(seed):
    hg, labels, members = dense.corpus(seed)
    weights = np.random.default_rng(seed).random(len(hg.nodes))
    table = hn.hg_topic_sizes(hg, labels, pd.Series(weights, hg.nodes)[::-1])
    sizes, sums = members.sum(axis=1), members @ weights
    want = np.column_stack([sizes, sizes / len(labels), sums, sums / sums.sum()])
    np.testing.assert_allclose(table.drop(columns="topic"), want)


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ({"a": 1, "b": -1, "c": 1}, "-1 for 'b'"),
        ({"a": 1, "b": 1}, "none for 'c'"),
        ({"a": 0, "b": 0, "c": 0}, "0 for every"),
        ({"a": "1", "b": "1", "c": "1"}, "numbers"),
        ([1, 1, 1, 1], "each name"),
    ],
)
def test_unfit_weights_are_refused(weights, message):
    with pytest.raises(hn.BadInput, match=message):
        hn.hg_topic_sizes(HG, LABELS, weights)


@pytest.mark.parametrize("coherence", ["umass", "npmi", "npmi_cluster"])
@given(dense.seeds, st.integers(1, 8), st.integers(1, 3), st.booleans())
def test_quality_follows_the_formulas(coherence, seed, n, min_docs, by_share):
    hg, labels, members = dense.corpus(seed, "tfidf")
    by_document = dense.counts_of(hg)
    counts, n_docs = members @ by_document, members @ np.sign(by_document)
    share = counts / np.maximum(counts.sum(axis=0), 1)
    options = {"n": n, "min_docs": min_docs, "sort_by": "share" if by_share else "probability"}
    with_frex = hn.hg_topic_quality(hg, labels, coherence=coherence, frexw=0.6, **options)
    with_share = hn.hg_topic_quality(hg, labels, exclusivity="share", **options)
    for topic, rows in enumerate(members):
        order = np.lexsort((-counts[topic], -share[topic] * by_share))
        top = order[n_docs[topic, order] >= min_docs][:n]
        holds = (by_document[rows] if coherence == "npmi_cluster" else by_document) > 0
        want = [rows.sum(), len(top), dense.coherence(holds, top, coherence), np.nan, np.nan]
        if len(top):
            want[3:] = dense.frex(counts, topic, top, 0.6), share[topic, top].mean()
        got = [*with_frex.iloc[topic, 1:5], with_share["exclusivity"][topic]]
        np.testing.assert_allclose(got, want, atol=1e-12)


@given(dense.seeds)
def test_a_table_of_keywords_can_be_judged_in_any_row_order(seed):
    hg, labels, _ = dense.corpus(seed)
    words = hn.hg_keywords(hg, labels, type="frequency", sort_by="share")
    got = hn.hg_topic_quality(hg, labels, words.sample(frac=1, random_state=0), n=4)
    pd.testing.assert_frame_equal(got, hn.hg_topic_quality(hg, labels, n=4, sort_by="share"))


def test_given_words_that_the_cluster_lacks_rank_last():
    words = pd.DataFrame({"topic": "metal", "word": ["rye", "hay"]})
    row = hn.hg_topic_quality(HG, LABELS, words, coherence="npmi_cluster").iloc[0]
    # Of the five words in use, "metal" lacks two, which share the ranks 1 and 2.
    assert row[:5].tolist() == ["metal", 2, 2, -1, pytest.approx(2 * 1.5 / 5)]
    assert hn.hg_topic_quality(HG, LABELS, words, exclusivity="share")["exclusivity"][0] == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"clusters": None}, "Give `clusters`, `words`"),
        ({"clusters": None, "words": {"topic": [1], "word": ["ore"]}}, "'frex' needs `clusters`"),
        ({"words": {"topic": ["metal"], "word": ["gold"]}}, "no such word"),
        ({"words": {"topic": "metal", "word": ["ore", "ore"]}}, "'ore' twice"),
        ({"words": {"topic": ["wood"], "word": ["ore"]}}, "topic 'wood'"),
        ({"words": {"topic": ["metal"], "word": ["ore"], "rank": ["first"]}}, "ranks"),
        ({"frexw": 1}, "`frexw`"),
        ({"hg": hn.text_hypergraph(["a b"], construction="sentence")}, "bag of words"),
    ],
)
def test_quality_refusals(arguments, message):
    if "words" in arguments:
        arguments = arguments | {"words": pd.DataFrame(arguments["words"])}
    with pytest.raises(hn.BadInput, match=message):
        hn.hg_topic_quality(**{"hg": HG, "clusters": LABELS} | arguments)


@given(dense.seeds)
def test_relations_follow_the_formulas(seed):
    cells = dense.scattered(seed)
    hg, codes = hn.Hypergraph(cells), np.arange(len(cells)) % 12
    n_docs = (codes == np.unique(codes)[:, None]) @ np.sign(cells)
    want = []
    for (i, u), (j, v) in itertools.combinations(enumerate(n_docs), 2):
        if a := u @ v:
            x, y = u @ u, v @ v
            scaled = a / x / y, a / (x * y) ** 0.5, a / (x + y - a), a / min(x, y), a * a / x / y
            want.append([i, j, a, *scaled])
    names = ["none", "association", "cosine", "jaccard", "inclusion", "equivalence"]
    for column, name in enumerate(names, 2):
        table = hn.hg_relations(hg, pd.Series(codes, hg.nodes), name)
        np.testing.assert_allclose(table.astype(float), np.array(want)[:, [0, 1, column]])


def test_too_many_pairs_are_refused_at_once():
    hg = hn.Hypergraph(np.ones((100_000, 1)))
    with pytest.raises(hn.TooLarge, match="100,000 topics"):
        hn.hg_relations(hg, pd.Series(np.arange(100_000), hg.nodes))
