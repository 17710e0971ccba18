"""Topic models: what they find, what they refuse, and what stands on them."""

import pickle
import threading
from concurrent.futures import CancelledError

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.decomposition import non_negative_factorization

import hypernets_py as hn
from hypernets_py.cli.main import main
from hypernets_py.errors import ConstantTopics, NotConverged
from hypernets_py.ports.hypergraphs.topics.factorise import factorise
from hypernets_py.runtime.threads import as_worker

pytestmark = pytest.mark.filterwarnings("ignore::hypernets_py.errors.ArbitraryResult")
CORPUS = hn.demo_corpus()


def build(table=CORPUS, **arguments):
    stop_words = hn.stop_words_en()
    return hn.text_hypergraph(table, "text", "doc", stop_words=stop_words, min_count=3, **arguments)


@pytest.fixture(scope="module")
def model():
    return hn.hg_topics(build(), 4, nstart=6)


def test_the_themes_are_found(model):
    assert hn.hg_agreement(model, build(), label=["topic", "theme"])["ari"].item() > 0.7
    np.testing.assert_allclose(model.shares.sum(axis=1), 1)
    np.testing.assert_allclose(model.probabilities.sum(axis=1), 1)
    assert hn.hg_get(model)["prevalence"].is_monotonic_decreasing


@pytest.mark.parametrize("k", [3, 8, 17])
def test_the_steps_are_scikit_learns(k):
    counts = build().incidence
    n, v = counts.shape
    start = hn.RRandom(5).runif((n + v) * k, 0.5, 1.5).reshape(-1, k)
    start *= np.sqrt(counts.sum() / (n * v * k))
    options = {"init": "custom", "solver": "mu", "beta_loss": 1, "tol": 0, "max_iter": 13}
    w, h, _ = non_negative_factorization(counts, start[:n], start[n:].T.copy(), k, **options)
    found = factorise(counts, k, hn.RRandom(5), 13, 0)
    np.testing.assert_allclose(found.documents, w, atol=1e-10)
    np.testing.assert_allclose(found.words, h.T, atol=1e-10)


@pytest.mark.parametrize(
    "arguments", [{"weight": "tfidf"}, {"nodes": "word"}, {"construction": "sentence"}], ids=str
)
def test_only_the_counts_matter_and_not_the_threads(model, arguments):
    hg = build(**arguments)
    other = pickle.loads(pickle.dumps(hn.hg_topics(hg, 4, nstart=6, n_jobs=1)))
    pd.testing.assert_frame_equal(other.shares, model.shares, check_exact=True)
    linked = hn.topic_network(hg, topics=other, threshold=0.1)
    pd.testing.assert_frame_equal(linked, hn.topic_network(build(), topics=model, threshold=0.1))
    assert len(hn.hg_get(other, "prevalence", group="theme")) == 16


def test_a_symmetric_table_with_one_set_of_names_and_an_isolated_node():
    cells = np.kron(np.diag([1.0, 2.0, 0.0]), [[3, 1], [1, 2]])
    shares = hn.hg_topics(hn.Hypergraph(cells, list("abcdef"), list("abcdef")), 2).shares
    assert sorted(shares.round(6).to_numpy().tolist()) == [[0, 0]] * 2 + [[0, 1]] * 2 + [[1, 0]] * 2


def test_a_stopped_fit_ends_at_once_and_an_unfinished_one_warns():
    (stop := threading.Event()).set()
    with as_worker(stop), pytest.raises(CancelledError):
        factorise(build().incidence, 3, hn.RRandom(1), 10**9, 0)
    with pytest.warns(NotConverged, match="max_iter"):
        hn.hg_topics(build(), 3, max_iter=4)


def test_progress(capsys):
    hn.hg_topic_search(build(), [2, 3], nstart=2, progress=True)
    assert "/4" in capsys.readouterr().err


def test_a_constant_topic_has_no_correlations(model):
    shares = model.shares.assign(**{"Topic 2": 0.25, "Topic 3": model.shares["Topic 1"] / 2})
    constant = hn.TopicModel(**vars(model) | {"shares": shares})
    with pytest.warns(ConstantTopics, match="Topic 2"):
        edges = hn.topic_network(build(), topics=constant)
    assert edges.round(9).to_numpy().tolist() == [["Topic 1", "Topic 3", 1]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda hg, fit: hn.hg_topics(hg, 1), "`k` must be at least 2"),
        (lambda hg, fit: hn.hg_topics(hg, 100), "less than the numbers of documents"),
        (lambda hg, fit: hn.hg_topics(hg, 2, seed=2**31 - 3), "smaller seed"),
        (lambda hg, fit: hn.hg_topics(build(construction="window"), 2), "'bag' or 'sentence'"),
        (lambda hg, fit: hn.hg_get(fit, "prevalence"), "needs `group`"),
        (lambda hg, fit: hn.hg_get(fit, "shares", group="theme"), "no other table"),
        (lambda hg, fit: hn.hg_get(fit, "words", topic="Topic 9"), "'Topic 1' to 'Topic 4'"),
        (lambda hg, fit: hn.hg_topic_search(hg, [3]), "two or more"),
        (lambda hg, fit: hn.hg_topic_search(hg, [3, 3]), "distinct"),
        (lambda hg, fit: hn.hg_topic_quality(hg, "theme", topics=fit), "without `clusters`"),
        (lambda hg, fit: hn.hg_topic_quality(hg, topics=fit, min_docs=2), "without `min_docs`"),
        (lambda hg, fit: hn.hg_topic_quality(build(CORPUS[1:]), topics=fit), "other documents"),
        (lambda hg, fit: hn.topic_network(hg), "either"),
        (lambda hg, fit: hn.topic_network(hg, "theme", fit), "not both"),
        (lambda hg, fit: hn.topic_network(hg, "theme", threshold=0.5), "`threshold` applies"),
        (lambda hg, fit: hn.topic_network(hg, topics=fit, what="network"), "not ported"),
        (lambda hg, fit: hn.topic_network(hg, topics=4), "result of hg_topics"),
        (lambda hg, fit: hn.plot_topics(hn.hg_get(fit)), "result of hg_topics"),
    ],
)
def test_refusals(model, call, message):
    with pytest.raises(hn.BadInput, match=message):
        call(build(), model)


def test_the_plot_shows_prevalence_words_and_agreement(model):
    ax, topics = hn.plot_topics(model, n=5, ax=Figure().add_subplot()), hn.hg_get(model)
    np.testing.assert_allclose([bar.get_width() for bar in ax.patches], topics["prevalence"])
    agreements = topics["agreement"].map("{:.2f}".format)
    assert [t.get_text() for t in ax.texts] == [*topics["top_words"], "Agreement", *agreements]


def test_the_command_keeps_texts_that_nothing_connects(tmp_path, capsys):
    texts = ["tin ore ore", "ore tin", "rye oats oats", "rye oats"]
    pd.DataFrame({"text": texts}).to_csv(file := tmp_path / "titles.csv", index=False)
    assert main(["hg_topics", str(file), "--k=2", "--what=documents"]) == 0
    assert capsys.readouterr().out.count("Topic") == 4


def test_the_command(model, tmp_path, capsys):
    file, out = tmp_path / "texts.csv", tmp_path / "by.csv"
    CORPUS.to_csv(file, index=False)
    options = ["--id=doc", "--stop-words=en", "--min-count=3", "--k=4", "--nstart=6"]
    line = ["topics", str(file), *options]
    assert main(line) == 0
    assert capsys.readouterr().out == f"{model!r}\n"
    assert main([*line, "--what", "by:theme", "--out", str(out)]) == 0
    expected = hn.hg_get(model, "prevalence", group="theme")
    np.testing.assert_allclose(pd.read_csv(out)["prevalence"], expected["prevalence"])
