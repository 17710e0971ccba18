"""Tiers 3 and 4: the hypergraph functions against live R, on generated inputs and arguments."""

import unicodedata
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import hypernets_py as hn
from parity import fits, generate
from parity import hypernets_in_r as in_r
from parity.compare import assert_same
from parity.generate import GENERATORS, pick
from parity.r_process import RError

PIECES = st.sampled_from(
    [
        *[
            "ore",
            "Ore",
            "ORE",
            "tin",
            "rye",
            "the",
            "a",
            "aa",
            "Zinc",
            "été",
            "ΟΔΟΣ",
            "İz",
            "Straße",
        ],
        *["हिन्दी", "面包", "it's", "dogs’", "'", "''", "b2b", "42", "_", "-", "🙂", "NA", "nan"],
        *[" ", " ", " ", " ", ", ", ". ", "!?", ";", "\n", "\u00a0"],
    ]
)
TEXTS = st.lists(PIECES, min_size=4, max_size=40).map("".join)
NAMES = st.text("abAB019_#é ", min_size=1, max_size=4).filter(str.strip)
COLLATIONS = st.sampled_from(["icu", "C", "da_DK"])


def assert_same_hypergraph(r, constructor, data, arguments, collation, tables):
    in_r.use_order(r, collation)
    ours = {"from_" if name == "from" else name: value for name, value in arguments.items()}
    if constructor == "text_hypergraph":
        ours["tokens"] = "r"
    try:
        in_r.construct(r, constructor, data, arguments)
    except RError as error:
        with pytest.raises(hn.HypernetsError) as refused, warnings.catch_warnings(action="ignore"):
            getattr(hn, constructor)(data, **ours, collation=collation)
        assert refused.value.r_class == error.r_class
        return
    warned = in_r.warned(r)
    with warnings.catch_warnings(record=True, action="always") as caught:
        hg = getattr(hn, constructor)(data, **ours, collation=collation)
    assert {warning.message.r_class for warning in caught} - {"simpleWarning"} == warned
    parts = {"nodes": hg.nodes, "hyperedges": hg.hyperedges, "sparse": hg.sparse}
    parts |= {"n_nodes": hg.n_nodes, "n_hyperedges": hg.n_hyperedges}
    parts["tables"] = {what: hn.hg_get(hg, what=what) for what in tables}
    assert_same(parts, in_r.describe(r, tables))
    assert_same(hg.incidence, r.run("unname(as.matrix(hg$incidence))"))


@pytest.mark.parametrize("construction", ["bag", "window", "sentence"])
@given(
    texts=st.dictionaries(NAMES, TEXTS | TEXTS | st.none(), min_size=2, max_size=9),
    filters=st.fixed_dictionaries(
        {},
        optional={
            "stop_words": st.sampled_from([["the", "a"], ["Ore", "it's"]]),
            "min_count": st.integers(1, 3),
            "max_words": st.integers(1, 12),
            "coverage": st.sampled_from([0.25, 0.5, 0.6, 0.9]),
            "min_chars": st.integers(1, 4),
            "lowercase": st.booleans(),
            "sparse": st.booleans(),
        },
    ),
    collation=COLLATIONS,
    rng=GENERATORS,
)
def test_text_hypergraph(witness, construction, texts, filters, collation, rng):
    table = pd.DataFrame({"name": list(texts), "text": list(texts.values()), "n_types": 2000})
    arguments = filters | {"column": "text", "id": pick(rng, "name", None)}
    arguments |= {
        "bag": {
            "nodes": pick(rng, "doc", "word"),
            "weight": pick(rng, "n", "tfidf"),
            "separator": pick(rng, None, None, ";", ", "),
        },
        "window": {"window": pick(rng, 2, 3, 5), "window_mode": pick(rng, "sliding", "tumbling")},
        "sentence": {},
    }[construction] | {"construction": construction}
    tables = ["weights", "documents", "vocabulary"] + ["sentences"] * (construction == "sentence")
    assert_same_hypergraph(witness, "text_hypergraph", table, arguments, collation, tables)


def has_one_spelling(name):
    """R splits a member by spaces and the form of an accent. We do not, on purpose."""
    return name == unicodedata.normalize("NFC", " ".join(name.split())) != ""


@given(
    people=st.lists(NAMES.filter(has_one_spelling), min_size=2, max_size=8, unique=True),
    form=st.sampled_from(["groups", "edges", "separator", "detected"]),
    collation=COLLATIONS,
    rng=GENERATORS,
)
def test_group_hypergraph(witness, people, form, collation, rng):
    n = int(rng.integers(6, 30))
    table = pd.DataFrame(
        {
            "Person": rng.choice([*people, *people, None], n),
            "meeting": rng.choice([*people, "m2", "m10", None], n),
            "hours": rng.choice([0, 0.5, 0.5, 1.25, 3, np.nan], n),
            "site": rng.choice(["north", "north", None], n),
            "edge": "x",
        }
    )
    table.loc[0] = [people[0], "m2", 1.0, "north", "x"]
    if form == "separator":
        table["Person"] += " ;" + rng.choice([*people, ""], n).astype(object)
    arguments = {
        "groups": {
            "node": "Person",
            "hyperedge": "meeting",
            "nodes": pick(rng, None, [*people, "zz"]),
        },
        "edges": {"from": "Person", "to": "meeting"},
        "separator": {"node": "Person", "hyperedge": "meeting", "separator": ";"},
        "detected": {},
    }[form] | {"weight": pick(rng, "hours", None), "sparse": pick(rng, False, True)}
    tables = ["edges", "nodes", "memberships", "edge_data"]
    assert_same_hypergraph(witness, "group_hypergraph", table, arguments, collation, tables)


@given(st.integers(1, 12), st.sampled_from(["cosine", "binary"]), COLLATIONS, GENERATORS)
def test_knn_hypergraph(witness, k, weight, collation, rng):
    rows = generate.embeddings(rng) - pick(rng, 0, 0, 1.5)
    rows.iloc[:4] = rows.iloc[4]  # Equal rows tie, and the names decide.
    arguments, tables = {"k": k, "weight": weight}, ["edges", "nodes", "memberships"]
    assert_same_hypergraph(witness, "knn_hypergraph", rows, arguments, collation, tables)


@given(GENERATORS)
def test_laplacian_and_its_eigenvalues(witness, rng):
    constructor, data, building = generate.construction(rng, kinds=["bag", "sentence", "groups"])
    hg = fits.build(witness, constructor, data, building)
    arguments = fits.laplacian_arguments(rng, hg, building)
    spectrum = arguments | {"k": pick(rng, 2, 5), "what": "eigenvalues", "n": pick(rng, 3, np.inf)}
    outcome = fits.compare_verb(witness, hg, "hg_cluster", spectrum)
    assume(outcome != fits.REFUSED)
    assert outcome == fits.EQUAL
    if not isinstance(arguments["edge_weights"], str):  # Only hg_cluster knows "idf".
        ours = hn.hg_laplacian(hg, **arguments)
        parts = {name: getattr(ours, name) for name in ("nodes", "pi", "edge_weights")}
        theirs = in_r.apply(witness, "hg_laplacian", arguments)
        assert_same(parts | {"laplacian": ours.matrix}, theirs)


@pytest.mark.parametrize(
    "compare",
    [
        fits.compare_spectral,
        fits.compare_repeated_documents,
        fits.compare_symnmf,
        fits.compare_stability,
    ],
)
@given(rng=GENERATORS)
def test_fits(witness, compare, rng):
    compare(witness, rng)


def test_a_start_on_two_copies_of_a_document(witness):
    rng = np.random.default_rng(0)
    texts = [" ".join(rng.choice([*"abcdefghijklmnopqrstuvwxyz"], 8)) for _ in range(200)]
    for seed in range(5):
        first, second = hn.RRandom(seed).draw(len(texts), 4)[:2]
        table = pd.DataFrame({"doc": [f"d{row:03}" for row in range(len(texts))], "text": texts})
        table.loc[second, "text"] = texts[first]
        hg = fits.build(witness, "text_hypergraph", table, {"column": "text", "id": "doc"})
        outcome = fits.compare_verb(witness, hg, "hg_cluster", {"k": 4, "seed": seed, "nstart": 1})
        assert outcome in (fits.EQUAL, fits.UNSETTLED)


@given(
    labels=st.lists(
        st.sampled_from(["Cluster 1", "Cluster 2", "Cluster 10", "art", "Été", "k1.5", "7"]),
        min_size=1,
        unique=True,
    ),
    what=st.sampled_from(["summary", "table", "mapping"]),
    rng=GENERATORS,
)
def test_agreement(witness, labels, what, rng):
    nodes = generate.ids(rng, rng.integers(8, 60))
    x = pd.DataFrame({"node": nodes, "cluster": rng.choice(labels, len(nodes))})
    y = pd.DataFrame({"node": nodes, "label": rng.choice([*labels, "zed", None], len(nodes))})
    y["label"] = y["label"].where(rng.random(len(y)) < pick(rng, 0, 0.5, 1), x["cluster"])
    y.loc[0, "label"] = labels[0]
    arguments = {"what": what, "method": ["nmi", "ari", "ami"]}
    theirs = witness.call("hg_agreement", x, y[-3::-1], **arguments)
    with warnings.catch_warnings(record=True, action="always") as caught:
        assert_same(hn.hg_agreement(x, y[-3::-1], **arguments), theirs)
    assert {warning.message.r_class for warning in caught} == in_r.warned(witness)
