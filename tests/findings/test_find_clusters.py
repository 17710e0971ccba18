import sys

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets
from sklearn.metrics import adjusted_rand_score
from threadpoolctl import threadpool_limits

import hypernets_py as hn
from benchmarks.one_cluster import KINDS, WORDS
from hypernets_py.findings import sweep
from hypernets_py.findings.language import guess_language
from hypernets_py.findings.profiles import association

QUICK = {"k": range(2, 6), "n_boot": 10, "nstart": 10}
DEMO = hn.demo_corpus()


def agreement(found, truth):
    return adjusted_rand_score(truth, found.labels.fillna(0).to_numpy(int))


def blobs(centres, size=80):
    labels = np.arange(len(centres)).repeat(size)
    centres = np.asarray(centres, float)[labels]
    return centres + np.random.default_rng(0).normal(size=centres.shape), labels


def topics(random, lengths, n_topics=3):
    """Texts that take half of their words from their topic, and half from a common stock."""
    labels = np.arange(len(lengths)) % n_topics
    stocks = [
        (label + 1) * random.integers(2, size=n) for label, n in zip(labels, lengths, strict=True)
    ]
    return [
        " ".join(WORDS[60 * each + random.integers(60, size=len(each))]) for each in stocks
    ], labels


def test_the_demo_iris_and_wine_need_no_options():
    assert agreement(hn.find_clusters(DEMO, column="text"), DEMO["theme"]) == 1
    assert hn.find_clusters(datasets.load_iris().data, n_boot=10).k == 2
    wine = hn.find_clusters(datasets.load_wine().data, n_boot=10)
    assert (wine.k, wine.choices.representation) == (3, "standardised")


@pytest.mark.parametrize("kind", ["gradient", "elongated", "uniform", "ratings", "mixed"])
def test_stable_pieces_of_one_cluster_are_no_finding(kind):
    found = hn.find_clusters(KINDS[kind](np.random.default_rng(1), 400), **QUICK)
    assert "not beyond chance" in found.candidates["verdict"].tolist()
    assert found.k is None
    assert found.labels.isna().all()


def test_common_words_of_very_short_texts_are_no_finding():
    random = np.random.default_rng(0)
    weights = 1 / np.arange(1, 41)
    texts = [" ".join(random.choice(WORDS[:40], 3, p=weights / weights.sum())) for _ in range(900)]
    assert hn.find_clusters(texts, **QUICK).k is None


def test_a_remainder_with_no_terms_of_its_own_is_unassigned():
    random = np.random.default_rng(0)
    texts = [" ".join(random.choice(WORDS[:50], 20)) for _ in range(300)]
    texts[:90] = [" ".join([text, *random.choice(WORDS[50:70], 12)]) for text in texts[:90]]
    found = hn.find_clusters(texts, **QUICK)
    assert found.k == 1
    assert found.labels.notna().tolist() == [True] * 90 + [False] * 210
    assert "no terms of its own" in found.candidates["verdict"].tolist()


def test_clusters_come_from_several_k():
    # k-means halves the wide cloud before it parts the two tight ones.
    wide = np.random.default_rng(0).normal(size=(300, 2)) * 4
    tight, labels = blobs([[400, 0], [400, 14]], 60)
    found = hn.find_clusters(np.vstack([wide, tight / 4]), k=range(2, 9), n_boot=10, scale=False)
    assert agreement(found, [2] * 300 + labels.tolist()) == 1
    assert found.table["k"].nunique() > 1


def test_the_sweep_goes_on_while_most_clusters_hold():
    points, labels = blobs(12 * np.eye(14), 20)
    assert agreement(hn.find_clusters(points, n_boot=10, n_ref=5, scale=False), labels) == 1


def test_numbers_are_left_unscaled_if_that_finds_more():
    found = hn.find_clusters(blobs([[0, 0], [10, 0], [20, 0]])[0], **QUICK)
    assert (found.k, found.choices.representation) == (3, "as given")


def test_a_mixed_table_with_gaps_and_useless_columns():
    random = np.random.default_rng(0)
    points, labels = blobs([[0, 0], [8, 0], [0, 8]])
    table = pd.DataFrame(points, columns=["x", "y"]).assign(
        site=random.choice(list("abc"), 240), tall=labels == 2, same=1, name=WORDS[:240]
    )
    table.loc[0, "x"] = table.loc[1, ["x", "y", "site"]] = np.nan
    found = hn.find_clusters(table, **QUICK)
    assert (found.kind, found.k, found.choices.n_filled) == ("mixed", 3, 1)
    assert list(found.choices.left_out) == ["same", "name"]
    assert list(found.set_aside) == ["2"]
    tall = found.profiles().query("column == 'tall' and level == 'True'")
    assert sorted(tall["inside"]) == [0, 0, 1]


def test_distances_beyond_the_landmarks_give_the_points_again():
    points, labels = blobs([[0, 0], [8, 0], [0, 8]], 400)
    found = hn.find_clusters(hn.dist(points), k=3, n_boot=10)
    np.testing.assert_allclose(hn.dist(found.points).values, hn.dist(points).values, atol=1e-8)
    assert agreement(found, labels) > 0.99


def test_memberships_in_parts_that_share_nothing():
    labels = np.arange(90) % 3
    is_member = np.random.default_rng(0).random((90, 30)) < 0.6
    found = hn.find_clusters(
        hn.Hypergraph(is_member & (labels[:, None] == np.arange(30) % 3)), **QUICK
    )
    assert agreement(found, labels) == 1


def test_copies_count_once_and_share_their_cluster():
    found = hn.find_clusters([*DEMO["text"], *[DEMO["text"][0]] * 9900], **QUICK)
    assert len(found.points) == 100
    assert found.table["size"].tolist() == [9925, 25, 25, 25]


def test_neighbours_are_found_anew_in_each_subsample(monkeypatch):
    points, labels = blobs(5 * np.eye(3, 12) + 2, 50)
    hg, sizes, build = hn.knn_hypergraph(points, 20), [], sweep.knn_hypergraph
    monkeypatch.setattr(
        sweep, "knn_hypergraph", lambda x, *a, **k: sizes.append(len(x)) or build(x, *a, **k)
    )
    found = hn.find_clusters(hg, **QUICK)
    assert (found.method.name, found.k, sizes.count(75)) == ("neighbors", 3, 10)
    assert agreement(found, labels[[int(node[4:]) - 1 for node in hg.nodes]]) > 0.9


def test_structureless_embeddings_have_no_clusters_among_many_neighbours():
    embeddings = np.random.default_rng(0).normal(size=(100, 16))
    assert hn.find_clusters(embeddings, embeddings=True, neighbors=30, **QUICK).k is None
    with pytest.raises(hn.BadInput, match="Lower `neighbors`"):
        hn.find_clusters(embeddings, embeddings=True, neighbors=30, type="random_walk", **QUICK)


def test_unconnected_neighbourhoods_are_clustered_by_kmeans():
    found = hn.find_clusters(hn.knn_hypergraph(blobs(30 * np.eye(3, 12))[0], 10), **QUICK)
    assert (found.method.name, found.k) == ("kmeans", 3)


def test_type_gives_the_scores_of_hg_stability():
    hg = hn.text_hypergraph(DEMO, "text", "doc", stop_words=hn.stop_words_en())
    ours = hn.find_clusters(hg, type="random_walk", **QUICK).candidates
    theirs = hn.hg_stability(hg, type="random_walk", what="clusters", **QUICK)
    np.testing.assert_allclose(ours["jaccard"], theirs["jaccard"])


def test_typical_texts_are_of_middling_length():
    random = np.random.default_rng(0)
    lengths = random.lognormal(3.5, 0.8, 300).astype(int) + 8
    texts, labels = topics(random, lengths)
    found = hn.find_clusters(texts, **QUICK)
    typical = found.examples(5).query("role == 'typical'")
    rows = found.labels.index.get_indexer(typical["node"])
    assert lengths[rows].max() < np.quantile(lengths, 0.9)
    assert adjusted_rand_score(labels[rows], typical["cluster"]) == 1


def test_the_result_is_the_same_for_any_threads():
    texts = topics(np.random.default_rng(0), [30] * 500, 7)[0]
    first = hn.find_clusters(texts, n_jobs=2, **QUICK)
    with threadpool_limits(1):
        second = hn.find_clusters(texts, n_jobs=1, **QUICK)
    pd.testing.assert_frame_equal(first.points, second.points, check_exact=True)
    pd.testing.assert_frame_equal(first.candidates, second.candidates, check_exact=True)


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (DEMO["text"][0] + DEMO["text"][1], "en"),
        (
            "Der Teig ist über Nacht nicht aufgegangen, und ich weiß nicht, ob es an der Hefe lag",
            "de",
        ),
        ("Мы не знаем, что он будет делать, но если она уже там, то это было бы хорошо", "ru"),
        ("我们不知道他在哪里，但是如果她已经到了，那么这个就是我的和你的", "zh"),
        (" ".join(WORDS[:200]), None),
    ],
)
def test_the_language_is_told_from_function_words(text, language):
    assert guess_language([text]) == language


def test_a_sentence_model_by_name():
    found = hn.find_clusters(DEMO, column="text", model="all-MiniLM-L6-v2", **QUICK)
    assert found.choices.n_features == 384
    assert agreement(found, DEMO["theme"]) > 0.9
    assert "dough" in found.terms(3)["term"].tolist()


def test_a_model_that_cannot_be_had_is_explained(monkeypatch, tmp_path):
    with pytest.raises(hn.BadInput, match="No model"):
        hn.find_clusters(DEMO, column="text", model=str(tmp_path))
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(hn.BadInput, match=r"\[embeddings\]"):
        hn.find_clusters(DEMO, column="text", model="all-MiniLM-L6-v2")


def test_association_runs_from_chance_to_complete():
    random, labels = np.random.default_rng(0), np.arange(600) % 3
    assert association(pd.Series(np.array(list("abc"))[labels]), labels).strength == pytest.approx(
        1
    )
    assert association(pd.Series(10.0 * labels), labels)[1:3] == (1, [0, 10, 20])
    assert association(pd.Series(random.choice(WORDS[:100], 600)), labels).strength < 0.2
    assert association(pd.Series(random.random(600)), labels).strength < 0.1


@pytest.mark.parametrize(
    ("x", "arguments", "message"),
    [
        (["tin ore"] * 50, {}, "too few to cluster"),
        (np.ones((30, 2)), {}, "No column can be clustered"),
        (np.eye(30), {"k": 20}, "too few for 20 clusters"),
        (np.eye(30), {"k": range(2, 10**9)}, "from 2 to 200"),
        (np.eye(30) * 1e200, {}, "rescale"),
        (np.eye(30)[:, :3], {"neighbors": 3}, "`neighbors` is for"),
        (np.eye(30)[:, :3], {"type": "zhou"}, "`type` is for"),
        (DEMO, {"colum": "text"}, "no argument 'colum'"),
        (DEMO, {"column": "text", "language": "xx"}, "no stop list"),
        (DEMO, {"column": "text", "model": 3}, "`model` must be"),
        (DEMO, {"column": "text", "embeddings": np.eye(9)}, "9 rows for 100"),
    ],
)
def test_bad_input_is_refused(x, arguments, message):
    with pytest.raises(hn.BadInput, match=message):
        hn.find_clusters(x, **arguments)
