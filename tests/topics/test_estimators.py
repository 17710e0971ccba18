import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import hypernets_py as hn
from hypernets_py.errors import DroppedDocuments

from . import dense

ON_HYPERGRAPHS = [hn.HypergraphSpectralClustering, hn.HypergraphSymNMF]
ALL = [*ON_HYPERGRAPHS, hn.HartiganWongKMeans]
CELLS = dense.corpus(3)[0].incidence.toarray()


def checks_that_cannot_apply(estimator):
    if isinstance(estimator, hn.HartiganWongKMeans):
        return {}
    return {"check_clustering": "It ignores the positive_only tag, and passes negative cells."}


@pytest.mark.filterwarnings("ignore::hypernets_py.errors.HypernetsWarning")
@parametrize_with_checks([make() for make in ALL], expected_failed_checks=checks_that_cannot_apply)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("make", ON_HYPERGRAPHS)
@pytest.mark.parametrize("type", ["zhou", "random_walk"])
def test_a_pipeline_gives_the_labels_of_hg_cluster(make, type):
    corpus = hn.demo_corpus()
    hg = hn.text_hypergraph(corpus, "text", "doc", weight="tfidf")
    texts = corpus.set_index("doc")["text"][hg.nodes]
    words = TfidfVectorizer(norm=None, token_pattern=r"[^\W\d_]+(?:'+[^\W\d_]+)*")
    model = make(7, type=type, n_init=2, random_state=5)
    labels = make_pipeline(words, model).fit_predict(texts)
    algorithm = "symnmf" if make is hn.HypergraphSymNMF else "spectral"
    want = hn.hg_cluster(hg, 7, type, seed=5, nstart=2, algorithm=algorithm, what="embedding")
    assert [f"Cluster {label + 1}" for label in labels] == want["cluster"].tolist()
    np.testing.assert_allclose(
        np.sort(model.embedding_), np.sort(want.filter(like="dim")), atol=1e-8
    )


def test_symnmf_reports_its_fit():
    model = hn.HypergraphSymNMF(3, random_state=1).fit(CELLS)
    similarity = np.eye(len(CELLS)) - hn.hg_laplacian(hn.Hypergraph(CELLS)).matrix.to_numpy()
    error = np.linalg.norm(similarity - model.embedding_ @ model.embedding_.T)
    assert model.reconstruction_err_ == pytest.approx(error)
    assert model.membership_.argmax(axis=1).tolist() == model.labels_.tolist()
    np.testing.assert_allclose(model.membership_.sum(axis=1), 1)


@pytest.mark.parametrize("sample_kind", ["Rejection", "Rounding"])
def test_kmeans_is_r_s_with_labels_from_zero(sample_kind):
    points = 1e9 + np.random.default_rng(0).normal(size=(200, 3))
    model = hn.HartiganWongKMeans(5, n_init=3, random_state=7, sample_kind=sample_kind).fit(points)
    want = hn.kmeans(points, 5, nstart=3, seed=7, sample_kind=sample_kind)
    assert model.labels_.tolist() == model.predict(points).tolist() == (want.cluster - 1).tolist()
    assert -model.score(points) == pytest.approx(want.tot_withinss) == model.inertia_
    distances = np.linalg.norm(points[:, None] - want.centers, axis=2)
    np.testing.assert_allclose(model.transform(points), distances)


@pytest.mark.parametrize("make", ALL)
@pytest.mark.parametrize(
    "state", [np.random.RandomState, np.random.default_rng, hn.RRandom, lambda seed: 2**31 + seed]
)
def test_other_forms_of_random_state_decide_the_result(make, state):
    def labels(seed):
        return tuple(make(6, n_init=1, random_state=state(seed)).fit_predict(CELLS))

    assert labels(0) == labels(0)
    assert len({labels(seed) for seed in range(8)}) > 1


@pytest.mark.parametrize("make", ON_HYPERGRAPHS)
def test_empty_rows_and_strays_get_no_label(make):
    want = make(3, random_state=1).fit_predict(CELLS).tolist()
    with pytest.warns(DroppedDocuments, match="'0'"):
        model = make(3, random_state=1).fit(np.vstack([0 * CELLS[0], CELLS]))
    assert model.labels_.tolist() == [-1, *want]
    assert np.isnan(model.embedding_[0]).all()
    with_stray = sparse.block_diag([[[1]], CELLS])
    with pytest.raises(hn.Disconnected, match="`component`"):
        make(3).fit(with_stray)
    model = make(3, component="largest", random_state=1)
    assert model.fit_predict(with_stray).tolist() == [-1, *want]


@pytest.mark.parametrize("make", ON_HYPERGRAPHS)
def test_edge_weights_can_go_by_column_name(make):
    table = pd.DataFrame(CELLS).add_prefix("w")
    weights = pd.Series(np.arange(1.0, table.shape[1] + 1), table.columns)
    named = make(3, edge_weights=weights[::-1], random_state=1).fit(table)
    listed = make(3, edge_weights=weights.tolist(), random_state=1).fit(CELLS)
    assert named.embedding_.tolist() == listed.embedding_.tolist()


@pytest.mark.parametrize(
    ("model", "cells", "message"),
    [
        (hn.HypergraphSpectralClustering(len(CELLS)), CELLS, "`n_clusters`"),
        (hn.HypergraphSpectralClustering(2), 0 * CELLS, "all zero"),
        (hn.HypergraphSymNMF(2, random_state="1"), CELLS, "`random_state`"),
        (hn.HartiganWongKMeans(2, init="k-means++"), CELLS, "`init`"),
        (hn.HartiganWongKMeans(2, init=CELLS[:3]), CELLS, "shape"),
    ],
)
def test_refusals(model, cells, message):
    with pytest.raises(hn.BadInput, match=message):
        model.fit(cells)


def test_one_centre_in_one_column_is_not_a_number_of_clusters():
    model = hn.HartiganWongKMeans(1, init=[[3.0]]).fit([[0], [1], [2], [5]])
    assert model.cluster_centers_.tolist() == [[2]]
