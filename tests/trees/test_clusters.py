import math
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal
from scipy import sparse

import hypernets_py as hn
from hypernets_py.errors import ArbitraryResult, MissingLabels
from hypernets_py.ports.temis import correspondence


def random_counts(n_docs, n_terms):
    counts = np.random.default_rng(1).poisson(
        3 / np.sqrt(1 + np.arange(n_terms)), (n_docs, n_terms)
    )
    return counts + np.eye(n_docs, n_terms, dtype=int)


@pytest.fixture(scope="module")
def corpus():
    return hn.demo_corpus()


@pytest.fixture(scope="module")
def tree(corpus):
    return hn.corpus_clust(hn.corpus_dtm(corpus, column="text", id="doc", stopwords=True), 0.95)


def test_the_sparse_tree_is_the_dense_one_bit_for_bit_on_any_number_of_threads():
    counts = random_counts(1100, 40)
    weights = 1 / np.sqrt(counts.sum(axis=0) / counts.sum())
    dense = hn.hclust(hn.dist(counts * (1 / counts.sum(axis=1))[:, None] * weights), "ward.D")
    for n_jobs in (1, 3):
        found = hn.corpus_clust(counts, 1, n_jobs=n_jobs)
        assert_array_equal(found.merge, dense.merge)
        assert_array_equal(found.height, dense.height)


@pytest.mark.parametrize("largest_dense", [0, 1000])
@pytest.mark.parametrize("shape", [(90, 50), (50, 90)])
def test_coordinates_are_those_of_the_svd(monkeypatch, shape, largest_dense):
    monkeypatch.setattr(correspondence, "_LARGEST_DENSE", largest_dense)
    counts = random_counts(*shape)
    shares = counts / counts.sum()
    expected = np.outer(shares.sum(axis=1), shares.sum(axis=0))
    u, values, _ = np.linalg.svd((shares - expected) / np.sqrt(expected))
    wanted = u[:, :3] * values[:3] / np.sqrt(shares.sum(axis=1))[:, None]
    found = correspondence.principal_coordinates(sparse.csr_array(counts), 3)
    assert_allclose(found * np.sign(found[0] * wanted[0]), wanted, atol=1e-11)


@pytest.mark.parametrize("shape", [(12, 8), (8, 12)])
def test_all_axes_give_the_chi_squared_tree_even_with_repeated_documents(shape):
    counts = random_counts(*shape)
    counts[:3] = counts.sum(axis=0)
    with pytest.warns(ArbitraryResult, match="2 documents repeat another"):
        on_axes = hn.corpus_clust(counts, 1, ca_dims=7)
    plain = hn.corpus_clust(counts, 1)
    assert_allclose(on_axes.height, plain.height, atol=1e-11)
    assert_array_equal(on_axes.merge, plain.merge)


def test_a_document_midway_between_two_others_is_reported_on_axes():
    with pytest.warns(ArbitraryResult, match="tie for the closest"):
        hn.corpus_clust([[1, 9], [2, 8], [3, 7], [9, 1]], 1, ca_dims=1)


@pytest.mark.filterwarnings("error")
def test_merges_that_rounding_cannot_reorder_give_no_warning():
    hn.corpus_clust([[1, 9], [2, 8], [3, 7], [9, 1]], 1)
    hn.corpus_clust([[1, 9], [1, 9], [3, 7], [9, 1]], 1, ca_dims=1)


def test_the_keys_of_a_dict_are_ids_even_if_they_look_like_row_numbers():
    dtm = hn.DocumentTermMatrix([[3, 1, 0], [0, 1, 4], [4, 1, 0]], docs=[2, 0, 1])
    found = hn.describe_clusters(dtm, {0: "zero", 1: "one", 2: "two"})
    assert found.clusters["cluster"].tolist() == ["two", "zero", "one"]
    with pytest.warns(MissingLabels, match="left out: '0'"):
        found = hn.describe_clusters(dtm, {1: "one", 2: "two", 7: "seven"})
    assert found.clusters["cluster"].dropna().tolist() == ["two", "one"]


def test_tied_axes_are_reported():
    with pytest.warns(ArbitraryResult) as given:
        hn.corpus_clust(np.eye(5), 1, ca_dims=2)
    assert "Axes 2 and 3" in str(given[0].message)


def test_empty_documents_and_terms_change_nothing():
    counts = random_counts(6, 5)
    padded = hn.corpus_clust(np.pad(counts, ((1, 0), (0, 3))), 1)
    assert padded.skipped == ["doc_1"]
    assert_array_equal(padded.height, hn.corpus_clust(counts, 1).height)
    found = hn.create_clusters(padded, 2)
    assert found.clusters["cluster"].isna().tolist() == [True] + [False] * 6
    assert "In no cluster: 1 of 7" in repr(found)


@pytest.mark.parametrize(
    ("counts", "k"),
    [([[3, 1, 0, 0], [1, 3, 0, 0], [0, 0, 3, 1], [0, 0, 1, 3]], 3), ([[1, 1], [1, 1], [1, 3]], 3)],
)
def test_equal_heights_still_give_the_clusters_asked_for(counts, k):
    assert len(hn.create_clusters(hn.corpus_clust(counts, 1), k).summary) == k


@pytest.mark.parametrize("k", [2, 7, 20])
def test_clusters_are_cutrees_numbered_along_the_dendrogram(tree, k):
    labels = hn.create_clusters(tree, k).meta["cluster"][tree.docs]
    assert labels.iloc[tree.order - 1].is_monotonic_increasing
    assert_array_equal(pd.factorize(labels)[0] + 1, hn.cutree(tree, k))


def test_the_description_has_texts_and_the_tables_own_metadata(corpus, tree):
    found = hn.create_clusters(tree, 4, n_docs=2)
    texts = corpus.set_index("doc")["text"]
    assert found.documents["text"].tolist() == texts[found.documents["doc"]].tolist()
    assert list(found.meta.columns) == ["theme", "cluster"]
    shares = 100 * pd.crosstab(found.meta["theme"], found.meta["cluster"], normalize="index")
    assert_allclose(found.variables["percent"][:-4], shares.to_numpy().ravel())


def test_an_earlier_cluster_variable_is_replaced(tree):
    earlier = hn.create_clusters(tree, 6).meta
    again, fresh = hn.create_clusters(tree, 3, meta=earlier[::-1]), hn.create_clusters(tree, 3)
    assert_frame_equal(again.meta, fresh.meta)
    assert_frame_equal(again.variables, fresh.variables)
    assert earlier["cluster"].max() == 6


def test_the_corpus_itself_may_be_given_as_metadata(corpus, tree):
    shuffled = hn.create_clusters(tree, 3, meta=corpus.sample(frac=1, random_state=1))
    assert_frame_equal(shuffled.variables, hn.create_clusters(tree, 3).variables)


def test_documents_that_the_metadata_lacks_are_named(corpus, tree):
    with pytest.warns(hn.HypernetsWarning, match=f"nothing of documents '{corpus['doc'][0]}'"):
        hn.create_clusters(tree, meta=corpus[1:])


@pytest.mark.parametrize("labels", [[7, None, 3, 7], pd.Categorical(["z", None, "a", "z"])])
def test_labels_keep_their_kind_when_some_are_missing(labels):
    with pytest.warns(hn.HypernetsWarning, match="left out: 'doc_2'"):
        found = hn.describe_clusters(random_counts(4, 5), labels, meta=pd.Series([1, 1, 2, 2]))
    assert list(map(str, found.summary["cluster"])) == [str(labels[2]), str(labels[0])]
    assert f"Documents specific of cluster {labels[0]}\n" in repr(found)


def test_tables_can_be_left_out_or_complete(tree):
    found = hn.create_clusters(tree, n_docs=math.inf, n_terms=0)
    assert found.terms is None
    assert sorted(found.documents["doc"]) == sorted(tree.docs)
    assert "Terms specific" not in repr(found)


def test_documents_equally_near_the_centroid_keep_their_order():
    counts = np.random.default_rng(2).multinomial(30, np.full(9, 1 / 9), 40)
    found = hn.describe_clusters(counts, np.arange(40) // 2)
    assert found.documents["doc"].tolist() == found.dtm.docs


def test_any_partition_is_described_like_a_cut(tree):
    cut = hn.create_clusters(tree, 12)
    named = cut.clusters.assign(cluster="Cluster " + cut.clusters["cluster"].astype(str))
    found = hn.describe_clusters(tree.dtm, named[::-1])
    assert found.summary["cluster"].tolist() == [f"Cluster {k}" for k in range(1, 13)]
    assert_frame_equal(found.terms.drop(columns="group"), cut.terms.drop(columns="group"))
    assert found.documents["doc"].tolist() == cut.documents["doc"].tolist()


def test_hg_clusters_partition_lines_up_by_id(corpus):
    texts = corpus["text"].tolist()
    partition = hn.hg_cluster(hn.text_hypergraph(texts), 3, seed=1)
    found = hn.describe_clusters(hn.corpus_dtm(texts), partition)
    assert found.meta["cluster"].to_dict() == partition.set_index("node")["cluster"].to_dict()


def test_the_printed_form_reads_like_the_dialog(corpus, tree):
    found = hn.create_clusters(tree, 3, meta=corpus.assign(title=corpus["doc"] + "<b>"))
    printed = repr(found)
    headings = [
        "Clusters summary",
        "Terms specific of cluster 1",
        "Documents specific of cluster 1",
    ]
    headings += ["Terms specific of cluster 3", "Distribution of variables", "Corpus"]
    places = [printed.index(heading) for heading in headings]
    assert places == sorted(places)
    assert found.documents["text"][0][:40] in printed
    assert f"Not shown: title, with {len(corpus)} levels." in printed


def test_a_result_can_be_saved_and_made_again(tree):
    found = pickle.loads(pickle.dumps(hn.create_clusters(tree, 3, n_terms=4)))
    assert_frame_equal(found.call.run().terms, found.terms)
    assert_array_equal(found.call.source.run().height, tree.height)
    assert found.call.source.source.run().terms == tree.dtm.terms


def test_calls_from_several_threads_agree(corpus):
    def report(_):
        return repr(hn.create_clusters(hn.corpus_clust(hn.corpus_dtm(corpus["text"]))))

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(report, range(4))) == {report(None)}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: hn.corpus_clust([[1, 2]]), "at least 2 documents"),
        (lambda: hn.corpus_clust(np.eye(3)), "Raise it"),
        (lambda: hn.corpus_clust(np.eye(3), 0), "`sparsity`"),
        (lambda: hn.corpus_clust(np.eye(3), 1, 3), "only 2 axes"),
        (lambda: hn.corpus_clust(np.ones((500_000, 1))), "needs 1,000.0 GB.*hg_cluster"),
        (lambda: hn.create_clusters(hn.corpus_clust(np.eye(3), 1)), "only 3 documents"),
        (lambda: hn.create_clusters(hn.hclust(hn.dist([1, 2]))), "describe_clusters"),
        (lambda: hn.describe_clusters(np.eye(3), [1, 1, 1]), "at least 2 clusters"),
        (lambda: hn.describe_clusters(np.eye(2), [1, 2], meta=pd.Series([1])), "1 values for 2"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(hn.BadInput, match=message):
        call()
