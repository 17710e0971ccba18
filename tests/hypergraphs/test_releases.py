"""What the two releases spell, sort, refuse and warn of differently."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hypernets_py as hn
from hypernets_py.analysis.calls import Call
from hypernets_py.audit.compare import Tolerance
from hypernets_py.audit.release import release_notes
from hypernets_py.audit.saved import read_saved
from hypernets_py.errors import ArbitraryResult, DroppedDocuments
from hypernets_py.ports.base import collation, latin_order
from hypernets_py.r.code import r_code

MEMBERS = pd.DataFrame({"person": list("aBbc"), "meeting": list("xxyy"), "site": list("nnss")})
TEXTS = pd.DataFrame({"doc": ["a", "B", "é", "_"], "text": ["ore tin", "tin rye", "rye ore", ""]})
COVERED = "".join(filter(latin_order.is_covered, map(chr, range(0x2000))))


@pytest.mark.parametrize(
    ("order", "nodes", "package", "spelling"),
    [("C", "Babc", "hypergraphs", 'node = "person"'), ("icu", "abBc", "hypernets", "actor = ")],
)
def test_either_spelling_in_either_order(order, nodes, package, spelling):
    for columns in (("node", "hyperedge"), ("actor", "group")):
        named = dict(zip(columns, MEMBERS.columns, strict=False)) | {"collation": order}
        assert "".join(hn.hypergraph(MEMBERS, **named).nodes) == nodes
        code = r_code(Call(hn.group_hypergraph, MEMBERS, named))
        assert spelling in str(code)
        assert code.packages[0].names == (package,)


def knn(**options):
    return hn.text_hypergraph(TEXTS, "text", construction="knn", embeddings=np.eye(4), **options)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: hn.text_hypergraph(["a b"], min_chars=0), "`min_chars` must be at least 1"),
        (lambda: hn.text_hypergraph(["a b"], window=1), "`window` must be at least 2"),
        (lambda: hn.text_hypergraph(["a"], construction="window", separator=";"), "'bag'"),
        (lambda: knn(stop_words=["ore"], min_count=2), "`stop_words`, `min_count`"),
        (lambda: hn.group_hypergraph(MEMBERS, node="person", group="site"), "frequent sets"),
        (lambda: hn.group_hypergraph(MEMBERS, group="site"), "frequent sets"),
        (lambda: hn.group_hypergraph(MEMBERS, min_share=0.1), "`min_share` counts frequent"),
        (lambda: hn.group_hypergraph(MEMBERS, actor="site", node="person"), "earlier name"),
        (lambda: hn.hypergraph([["a", "b"]]), "not ported"),
        (lambda: hn.hypergraph(MEMBERS, action="person", time="site"), "`time`.* not ported"),
        (lambda: hn.hypergraph(MEMBERS.assign(site=None), action="person", actor="site"), "row"),
        (lambda: hn.hg_subset(hn.hypergraph(MEMBERS), where={"sit": "n"}), "Did you mean"),
        (lambda: hn.hg_get(hn.hypergraph(MEMBERS), sort_by="degree"), "'size'"),
        (lambda: hn.hg_get(hn.hypergraph(MEMBERS), node="a"), "'documents'"),
        (lambda: hn.hg_topic_sizes(hn.hypergraph(MEMBERS), "site"), "nodes are documents"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(hn.BadInput, match=message):
        call()


def test_an_unported_name_points_to_the_manual():
    with pytest.raises(AttributeError, match=r"'hg_neural'.*not ported.*ported\.md"):
        hn.hg_neural  # noqa: B018


def test_labels_of_dropped_nodes_are_left_out():
    with pytest.warns(DroppedDocuments):
        hg = hn.hg_subset(hn.text_hypergraph(TEXTS, "text", "doc"), edges="ore")
    with pytest.warns(DroppedDocuments, match="'B', '_'"):
        assert hn.hg_topic_sizes(hg, dict.fromkeys(TEXTS["doc"], 1))["n"].tolist() == [2]


def test_near_copies_warn_as_copies_do():
    letters = "abcdefghijklmnopqrst"
    handles = [f"user{first}{second}" for first in letters[:12] for second in letters]
    texts = hn.demo_corpus()["text"][:96:8].repeat(20)
    hg = hn.text_hypergraph([f"RT @{h} {text}" for h, text in zip(handles, texts, strict=True)])
    for verb, options in ((hn.hg_cluster, {"seed": 1}), (hn.hg_stability, {"n_boot": 2})):
        with pytest.warns(ArbitraryResult, match="228 of 240 nodes repeat"):
            verb(hg, 4, **options)
    call = Call(hn.hg_cluster, hg, {"k": 4})
    assert any("228 of 240" in line for line in hn.hg_cluster.analysis.cautions_of(call))


def test_stability_of_neighbourhoods_warns_that_it_flatters():
    hg = hn.knn_hypergraph(np.random.default_rng(0).random((60, 4)), 15)
    with pytest.warns(hn.HypernetsWarning, match="flatter.*find_clusters"):
        hn.hg_stability(hg, 2, n_boot=2)


@given(
    st.lists(st.text(COVERED, max_size=3) | st.text("aAáÄeæÆsßẞoøœ -\0", max_size=4), min_size=60)
)
def test_latin_texts_sort_as_in_icu(names):
    icu = pytest.importorskip("icu")
    key = icu.Collator.createInstance(icu.Locale.getRoot()).getSortKey
    names += COVERED
    assert sorted(names, key=latin_order.sort_key) == sorted(names, key=key)


def test_without_pyicu(monkeypatch):
    monkeypatch.setattr(collation, "_has_icu", lambda: False)
    monkeypatch.setattr(collation, "_collator", collation._collator.__wrapped__)
    assert list(hn.text_hypergraph({"я": "руда", "Я": "рожь"}).nodes) == ["Я", "я"]
    assert hn.corpus_dtm(["zoo été eau"], stemming=False).terms == ["eau", "été", "zoo"]
    for order in ("icu", "da_DK"):
        with pytest.raises(hn.BadInput, match=r"needs PyICU.*hypernets-py\[icu\]"):
            hn.text_hypergraph(["руда рожь"], collation=order)


@pytest.mark.parametrize(
    ("ids", "order", "said"),
    [
        ("aDcB", "C", "has the order of hypergraphs 0.7.10"),
        ("aDcB", "icu", "has the order of hypernets 0.6.0"),
        ("abcd", "icu", "both give"),
    ],
)
def test_a_saved_result_is_traced_to_its_release(ids, order, said):
    texts = dict(zip(ids, ["ore tin", "ore tin rye", "rye hay oat", "hay oat"], strict=True))
    saved = hn.hg_cluster(hn.text_hypergraph(texts, collation=order), 2, seed=1)
    call = Call(hn.hg_cluster, hn.text_hypergraph(texts), {"k": 2, "seed": 1})
    settings = hn.verify(call, against=saved).reproduced_by
    tolerance = Tolerance(columns=hn.hg_cluster.analysis.columns_of(call))
    assert said in release_notes(call, read_saved(saved, None, call, []), tolerance, settings)[0]
