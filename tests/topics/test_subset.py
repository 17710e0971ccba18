import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hypernets_py as hn

from . import dense

TABLE = pd.DataFrame(
    {
        "id": ["z", "stray", "a", "m"],
        "text": ["Tin ore. Ore mine mine.", "Hay bale!", "Ore rye. Rye oats.", "Oats tin."],
        "year": [1, 2, 3, 4],
    }
)


@given(dense.seeds, st.lists(st.booleans(), min_size=3, max_size=3))
def test_hyperedges_pass_every_filter_or_go(seed, switches):
    by_nodes, by_size, drop_isolated = switches
    cells, random = dense.scattered(seed), np.random.default_rng(seed)
    hg = hn.Hypergraph(cells)
    named = random.random(cells.shape[1]) < 0.8
    rows = random.random(len(cells)) < (0.8 if by_nodes else 1)
    columns = named & ~cells[~rows].any(axis=0)
    columns &= np.isin((cells > 0).sum(axis=0), [2, 3]) | (not by_size)
    arguments = {
        "edges": hg.hyperedges[named][::-1],
        "nodes": hg.nodes[rows][::-1] if by_nodes else None,
        "size": range(2, 4) if by_size else None,
        "drop_isolated": drop_isolated,
    }
    if drop_isolated and not by_nodes:
        rows = cells[:, columns].any(axis=1)
    if not (rows.any() and columns.any()):
        with pytest.raises(hn.BadInput, match="No hyperedge passes"):
            hn.hg_subset(hg, **arguments)
        return
    part = hn.hg_subset(hg, **arguments)
    assert part.incidence.toarray().tolist() == cells[rows][:, columns].tolist()
    assert part.nodes.equals(hg.nodes[rows])
    assert part.hyperedges.equals(hg.hyperedges[columns])


@pytest.mark.parametrize("options", [{}, {"nodes": "word"}, {"construction": "sentence"}])
def test_the_largest_component_has_the_tables_of_a_corpus_without_the_stray(options):
    part = hn.hg_subset(hn.text_hypergraph(TABLE, "text", "id", **options), component="largest")
    rebuilt = hn.text_hypergraph(TABLE.drop(index=1), "text", "id", **options)
    tables = ["weights", "documents", "vocabulary", "edges"]
    for what in tables + ["sentences"] * ("construction" in options):
        pd.testing.assert_frame_equal(hn.hg_get(part, what), hn.hg_get(rebuilt, what))


def test_dropping_words_recounts_documents_and_keeps_idf():
    hg = hn.text_hypergraph(TABLE, "text", "id", weight="tfidf")
    part = hn.hg_subset(hg, edges=["ore", "mine"])
    assert hn.hg_get(part, "documents").to_numpy().tolist() == [["z", 4, 2, 1], ["a", 1, 1, 3]]
    want = hn.hg_get(hg, "vocabulary").query("word in ['ore', 'mine']").reset_index(drop=True)
    pd.testing.assert_frame_equal(hn.hg_get(part, "vocabulary"), want)
    assert hn.hg_laplacian(part, edge_weights="idf").edge_weights.tolist() == want["idf"].tolist()
    assert hn.hg_keywords(part, {"z": 1}, type="frequency")["score"].tolist() == [2, 2]


def test_windows_and_neighbourhoods_keep_tables_of_their_nodes():
    windows = hn.text_hypergraph(TABLE, "text", "id", construction="window")
    part = hn.hg_subset(windows, component="largest")
    assert hn.hg_get(part, "vocabulary")["word"].tolist() == ["mine", "oats", "ore", "rye", "tin"]
    points = [[1, 0.1], [1, 0.2], [0.1, 1], [0.2, 1]]
    near = hn.text_hypergraph(TABLE, "text", "id", construction="knn", embeddings=points, k=1)
    assert hn.hg_get(hn.hg_subset(near, edges="a"), "documents")["doc"].tolist() == ["a", "m"]


def test_edge_data_and_settings_follow():
    rows = pd.DataFrame({"actor": list("abbc"), "group": list("xxyy"), "room": [1, 1, 2, 2]})
    part = hn.hg_subset(hn.group_hypergraph(rows, sparse=True, collation="C"), edges="y")
    assert hn.hg_get(part, "edge_data").to_numpy().tolist() == [["y", 2]]
    assert (part.sparse, part.collation) == (True, "C")


def test_the_recipe_rebuilds_the_result():
    hg = hn.text_hypergraph(TABLE, "text", "id")
    part = hn.hg_subset(hg, edges=(word for word in ["ore", "hay"]), component="largest")
    assert part.recipe.data is hg
    assert part.recipe.source is hg.recipe
    assert list(part.recipe.run().nodes) == list(part.nodes) == ["a", "z"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "Say what to keep"),
        ({"nodes": ["x"]}, "no such node"),
        ({"edges": "x"}, "no such hyperedge"),
        ({"size": 0}, "`size`"),
        ({"where": {}}, "`where`"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(hn.BadInput, match=message):
        hn.hg_subset(hn.Hypergraph([[1]]), **arguments)
