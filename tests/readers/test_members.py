"""No member vanishes, appears or splits, and an edge list's weights count."""

import io

import pandas as pd
import polars as pl
import pytest

import hypernets_py as hn
from hypernets_py.readers.connected import implied_edge_weights


@pytest.mark.parametrize("separator", [None, ";"])
@pytest.mark.parametrize("dtype", [object, "str", "category"])
def test_spellings_are_one_member_and_an_empty_name_is_none(dtype, separator):
    people = ["José Paz", " Jose\u0301\u00a0 Paz", "", " ", "Ann"]
    table = pd.DataFrame({"p": people, "g": ["x", "y", "x", "y", "y "]}, dtype=dtype)
    with pytest.warns(hn.HypernetsWarning, match="row '3', '4'"):
        hg = hn.group_hypergraph(table, "p", "g", separator=separator)
    assert (list(hg.nodes), list(hg.hyperedges)) == (["Ann", "José Paz"], ["x", "y"])
    assert hg.incidence.toarray().tolist() == [[0, 1], [1, 1]]


def test_a_member_with_no_weight_or_group_is_set_aside_by_name():
    text = "p,g,w\na,x,1\nb,x,2\nc,x,\nd,x,n/a\ne,,1\n"
    table = hn.read_table(io.StringIO(text), as_text=True)
    with pytest.warns(hn.HypernetsWarning, match="'c', 'd', 'e'"):
        hg, set_aside = hn.connected_hypergraph(table, actor="p", group="g", weight="w")
    assert (list(hg.nodes), list(set_aside)) == (["a", "b"], ["c", "d", "e"])


@pytest.mark.parametrize("type", ["zhou", "random_walk"])
def test_a_chain_is_cut_at_its_weak_link(type):
    weights = [100, 0.001, *[100] * 9]
    edges = pd.DataFrame({"s": list("abcdefghijk"), "t": list("bcdefghijkl"), "w": weights})
    hg, _ = hn.connected_hypergraph(edges, from_="s", to="t", weight="w")
    found = hn.hg_cluster(hg, 2, type=type, edge_weights=implied_edge_weights(hg), seed=1)
    assert found["cluster"].tolist() == ["Cluster 1"] * 2 + ["Cluster 2"] * 10


@pytest.mark.filterwarnings("ignore:Left out")
def test_polars_frames_are_taken_like_pandas_frames():
    big = 2**53
    table = pl.DataFrame({"p": [big, big + 1, None], "g": ["x", "x", "x"], "w": [1.0, 4.0, 6.0]})
    assert list(hn.group_hypergraph(table, "p", "g").nodes) == [str(big), str(big + 1)]
    assert list(hn.text_hypergraph(table.lazy(), "g").nodes) == ["doc_1", "doc_2", "doc_3"]
    assert hn.hclust(hn.dist(table.select("w"))).height.tolist() == [2, 5]
