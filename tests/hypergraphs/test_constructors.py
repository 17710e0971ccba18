import logging
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import hypernets_py as hn
from hypernets_py.errors import DroppedDocuments, EmptyCorpus, MissingEmbeddings, RenamedColumn

TABLE = pd.DataFrame({"id": ["b", "a"], "body": ["tin ore. Ore", "rye ore"], "doc": [1, 2]})


def cells(hg):
    return hn.hg_get(hg, "memberships").to_numpy().tolist()


def test_unusable_documents_are_named_and_ids_stay_aligned():
    with pytest.warns(DroppedDocuments, match="'doc_2', 'doc_3'"):
        hg = hn.text_hypergraph(["tin ore", np.nan, "123", "ore rye"])
    assert hn.hg_get(hg)[["doc", "word"]].to_numpy().tolist() == [
        ["doc_1", "ore"],
        ["doc_1", "tin"],
        ["doc_4", "ore"],
        ["doc_4", "rye"],
    ]


def test_every_form_of_corpus_gives_the_same_hypergraph():
    expected = cells(hn.text_hypergraph(TABLE, "body", "id"))
    named = TABLE.set_index("id")["body"]
    assert cells(hn.text_hypergraph(named)) == cells(hn.text_hypergraph(dict(named))) == expected
    filtered = TABLE["body"].set_axis([7, 3])
    assert list(hn.text_hypergraph(filtered).nodes) == ["doc_1", "doc_2"]


def test_metadata_never_replaces_a_generated_column():
    with pytest.warns(RenamedColumn, match="'input_doc'"):
        documents = hn.hg_get(hn.text_hypergraph(TABLE, "body", "id"), "documents")
    assert documents[["doc", "input_doc"]].to_numpy().tolist() == [["b", 1], ["a", 2]]
    edges = pd.DataFrame({"from": ["a"], "to": ["b"], "actor": ["x"], "edge": ["y"]})
    assert hn.hg_get(hn.group_hypergraph(edges), "edge_data").to_dict("list") == {
        "edge": ["e1"],
        "actor": ["x"],
        "edge_1": ["y"],
    }


def test_later_edits_to_the_input_do_not_reach_the_hypergraph():
    table, matrix = TABLE.copy(), sparse.csr_array(np.eye(2))
    from_table, from_matrix = hn.text_hypergraph(table, "body", "id"), hn.Hypergraph(matrix)
    table.loc[0, "body"], matrix.data[0] = "other", 5
    assert cells(from_table.recipe.run()) == cells(from_table)
    assert from_matrix.incidence[0, 0] == 1


def test_a_hypergraph_survives_pickling():
    hg = hn.text_hypergraph(TABLE, "body", "id", weight="tfidf")
    assert hn.hg_get(pickle.loads(pickle.dumps(hg))).equals(hn.hg_get(hg))


def test_filtering_words_is_reported(caplog):
    with caplog.at_level(logging.INFO, "hypernets_py"):
        hn.text_hypergraph(TABLE, "body", min_count=2)
    assert "Kept 1 of 3 words, which are 60.0% of the tokens" in caplog.text


def test_a_window_longer_than_every_document_is_the_document():
    hg = hn.text_hypergraph(TABLE, "body", construction="window", window=10**9)
    assert list(hg.hyperedges) == ["ore+rye", "ore+tin"]


def test_a_model_embeds_the_texts():
    class Lengths:
        def encode(self, texts):
            return [[len(text), text.count("a") + 1] for text in texts]

    texts = {"c": "aaaa", "a": "bbbb", "b": "aab"}
    hg = hn.text_hypergraph(texts, construction="knn", k=1, model=Lengths())
    rows = pd.DataFrame(Lengths().encode(texts.values()), index=list(texts))
    assert cells(hg) == cells(hn.knn_hypergraph(rows, 1))
    assert cells(
        hn.text_hypergraph(texts, construction="knn", k=1, embeddings=rows[::-1])
    ) == cells(hg)


def test_neighbours_closer_than_single_precision_are_ranked_rightly():
    points = 1 + 1e-4 * np.random.default_rng(0).normal(size=(300, 20))
    points[200:] = points[:100]
    hg = hn.knn_hypergraph(pd.DataFrame(points, [f"n{i:03}" for i in range(300)]), 4)
    unit = points / np.linalg.norm(points, axis=1, keepdims=True)
    similar = (unit[:, None] * unit).sum(axis=2) + np.eye(300)
    expected = np.sort(np.argsort(-similar, axis=1, kind="stable")[:, :5], axis=1)
    assert (hg.incidence.tocsc().indices.reshape(300, 5) == expected).all()


def test_numbers_as_names_read_as_r_prints_them():
    table = pd.DataFrame({"person": [10, 9, None], "team": [1, 1, 2]})
    assert list(hn.group_hypergraph(table).nodes) == ["10", "9"]


def test_repeated_cells_of_a_narrow_type_do_not_overflow():
    cells = sparse.coo_array((np.array([200, 200], np.uint8), ([0, 0], [0, 0])))
    assert hn.Hypergraph(cells).incidence.data.tolist() == [400]


def test_huge_and_repetitive_texts():
    hg = hn.text_hypergraph(["a" * 1_000_000 + " b", "b " * 500_000])
    assert hg.incidence.toarray().tolist() == [[1, 1], [0, 500_000]]


MEMBERS = pd.DataFrame({"person": ["a", "b"], "team": ["t", "t"], "w": [1, -1], "s": ["1", "2"]})


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: hn.text_hypergraph(TABLE), hn.BadInput, "'id', 'body', 'doc'"),
        (lambda: hn.text_hypergraph(TABLE, "bodi"), hn.BadInput, "Did you mean 'body'"),
        (lambda: hn.text_hypergraph(TABLE, "doc"), hn.BadInput, "int, not text"),
        (lambda: hn.text_hypergraph(TABLE.assign(id="a"), "body", "id"), hn.BadInput, "'a' repeat"),
        (lambda: hn.text_hypergraph({"a": "x", None: "y"}), hn.BadInput, "missing in row '2'"),
        (lambda: hn.text_hypergraph(["a"], stop_words="en"), hn.BadInput, "stop_words_en"),
        (lambda: hn.text_hypergraph(["a"], lowercase="FALSE"), hn.BadInput, "True or False"),
        (lambda: hn.text_hypergraph([]), EmptyCorpus, "No document"),
        (
            lambda: hn.text_hypergraph(["a"], construction="knn", model="x"),
            MissingEmbeddings,
            "encode",
        ),
        (lambda: hn.group_hypergraph(MEMBERS, weight="w"), hn.BadInput, "-1 in row 2"),
        (lambda: hn.group_hypergraph(MEMBERS, weight="s"), hn.BadInput, "numeric"),
        (lambda: hn.group_hypergraph(MEMBERS, "person", to="s"), hn.BadInput, "either"),
        (lambda: hn.group_hypergraph(MEMBERS.assign(person=[[1], [2]])), hn.BadInput, "explode"),
        (lambda: hn.text_hypergraph({"a b", "b c"}), hn.BadInput, "no order"),
        (
            lambda: hn.text_hypergraph(["a"], construction="knn", embeddings=3),
            hn.BadInput,
            "numeric",
        ),
        (lambda: hn.Hypergraph(np.eye(2), nodes=3), hn.BadInput, "2 names"),
        (lambda: hn.knn_hypergraph([[1, 1], [0, 0]], 1), hn.BadInput, "'doc_2'"),
        (lambda: hn.Hypergraph([[1, np.nan]]), hn.BadInput, "row 1, column 2"),
        (lambda: hn.Hypergraph(sparse.csr_array([[1], [-2]])), hn.BadInput, "-2.0 at row 2"),
        (lambda: hn.Hypergraph([[1], [1]], nodes=["a"]), hn.BadInput, "2 names"),
        (lambda: hn.hg_get(hn.Hypergraph([[1]]), "vocabulary"), hn.BadInput, "'edges'"),
        (lambda: hn.hg_get(TABLE), hn.BadInput, "must be a Hypergraph"),
    ],
)
def test_bad_input(call, error, message):
    with pytest.raises(error, match=message):
        call()
