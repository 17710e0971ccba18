"""Tiers 3 and 4: events, duals, subsets, tables, labels and cleaning against live R."""

import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hypernets_py as hn
from hypernets_py.errors import NotConverged
from hypernets_py.ports.base.kmeans import finished
from hypernets_py.ports.hypergraphs.spectral import warn_if_unfinished
from parity import fits, generate
from parity import hypernets_in_r as in_r
from parity.compare import assert_same
from parity.generate import GENERATORS, pick
from parity.r_process import RError

# The locale and code points put these in different orders.
CLASSES = ["art", "Boats", "_z", "Été", "maps", "Zoo"]


def assert_same_as_hg(r, hg):
    tables = ["edges", "nodes", "memberships", "edge_data"]
    if hg.text is not None:
        tables = ["weights", "documents", "vocabulary"]
    parts = {name: getattr(hg, name) for name in ("nodes", "hyperedges", "sparse")}
    parts |= {"n_nodes": hg.n_nodes, "n_hyperedges": hg.n_hyperedges}
    parts["tables"] = {what: hn.hg_get(hg, what) for what in tables}
    assert_same(parts, in_r.describe(r, tables))


def events(rng):
    n = rng.integers(10, 60)
    table = pd.DataFrame(
        {
            "user": rng.choice(["u", "U", "u.1", "é"], n),
            "visit": rng.choice(["1", "1.2", "2", "A"], n),
            "page": rng.choice([*generate.ids(rng, 12), None], n),
            "minutes": rng.integers(1, 9, n),
        }
    )
    site = table["user"].map({"u": "north", "U": "South", "é": "north"})
    return table.assign(site=site.where(rng.random(n) < 0.8), year=2020 + (table["user"] == "u"))


@given(GENERATORS)
def test_events_and_where(witness, rng):
    units = pick(rng, {"actor": "user"}, {"actor": "user", "session": "visit"})
    arguments = units | {"action": "page", "weight": pick(rng, None, "minutes")}
    hg = fits.build(witness, "hypergraph", events(rng), arguments)
    assert_same_as_hg(witness, hg)
    where = {"site": pick(rng, "north", ["South", "north"]), "year": pick(rng, 2020, [2021, 2020])}
    compare_subset(witness, hg, {"where": where})


def compare_subset(r, hg, arguments):
    """The hypergraph that R is left with: the subset, or `hg` if both sides refuse."""
    try:
        in_r.replace(r, "hg_subset", arguments)
    except RError:
        with pytest.raises(hn.BadInput):
            hn.hg_subset(hg, **arguments)
        return hg
    assert_same_as_hg(r, part := hn.hg_subset(hg, **arguments))
    return part


@given(GENERATORS)
def test_dual_subset_and_measures(witness, rng):
    hg = fits.build(witness, *generate.construction(rng))
    if rng.random() < 0.5:
        in_r.replace(witness, "dual_hypergraph", {})
        assert_same_as_hg(witness, hg := hn.dual_hypergraph(hg))
    arguments = pick(
        rng,
        {"edges": rng.choice(hg.hyperedges, 12).tolist()},
        {"nodes": rng.permutation(hg.nodes)[3:].tolist()},
        {"size": [1, 2, 3, 4, 8, 9, 10, 11, 12]},
    ) | {"component": pick(rng, "all", "largest"), "drop_isolated": pick(rng, True, False)}
    hg = compare_subset(witness, hg, arguments)
    for what in ("nodes", "edges", "summary", "components"):
        assert_same(hn.hg_measures(hg, what), in_r.apply(witness, "hg_measures", {"what": what}))


@given(GENERATORS)
def test_sorted_and_picked_tables(witness, rng):
    hg = fits.build(witness, *generate.construction(rng, ["bag"]))
    for arguments in (
        {"what": "vocabulary", "sort_by": pick(rng, "count", "doc_freq")},
        {"what": "edges", "sort_by": "size"},
        {"what": "nodes", "sort_by": "degree"},
        {"what": "memberships", "sort_by": "weight"},
        {"what": "documents", "node": [*rng.choice(hg.nodes, 20), "unknown"]},
    ):
        arguments["top"] = pick(rng, 7, 60)
        assert_same(hn.hg_get(hg, **arguments), in_r.apply(witness, "hg_get", arguments))


@given(GENERATORS)
def test_classify(witness, rng):
    table = generate.corpus(rng)
    table["theme"] = rng.choice([*CLASSES, None], len(table))
    table.loc[0, ["text", "theme"]] = "", "art"
    hg = fits.build(witness, "text_hypergraph", table, {"column": "text", "id": "doc"})
    labels = pd.DataFrame({"node": table["doc"], "label": table["theme"]})[::-1]
    arguments = {
        "labels": pick(rng, "theme", labels),
        "xi": pick(rng, 0.5, 0.99),
        "type": pick(rng, "zhou", "random_walk"),
        "normalization": pick(rng, "none", "class_mass"),
        "holdout": pick(rng, None, 0.1, 0.25, 0.5, 0.99),
        "seed": generate.seed(rng),
    }
    kind = fits.use_sampler(witness, rng)
    assert fits.compare_verb(witness, hg, "hg_classify", arguments, sample_kind=kind) == fits.EQUAL


@given(GENERATORS)
def test_seeds(witness, rng):
    table = pd.DataFrame({"node": generate.ids(rng, 40), "cluster": rng.choice(CLASSES, 40)})
    table["pi"], n = rng.integers(1, 4, 40) / 100, pick(rng, 1, 3, 50)
    code = "seeds <- hg_seeds(table, n); list(node = names(seeds), cluster = unname(seeds))"
    ours = hn.hg_seeds(table, n)
    assert_same({"node": ours.index, "cluster": ours}, witness.run(code, table=table, n=n))


PIECES = st.sampled_from(
    [
        *["ore", "The", "Zürich", "it's", "a", "covid", "19", "-", "1,250", "12.5", "%", "3rd"],
        *["<p>", "<", ">", "&amp;", "&#233;", "&#0;", "&#x1F44D;", "&#99999999;", "[2, 7-9]"],
        *["b)", "(iv)", "()", "www.a.org/x", "doi:10.1/x", "©", "(c)", "Copyright", "2020"],
        *["Ã©", "â€™", "Ã¼", "ðŸ‘\x8d", "ï¿½", "É”", "Â\xa0", "”", "…", "All rights reserved."],
        *["Elsevier B.V.", "inc", "Taylor  &  Francis", "the Author(s)", "CC BY-NC 4.0"],
        *[" "] * 14 + [", ", ". ", ";", "!", "\n"],
    ]
)


@given(
    texts=st.lists(st.lists(PIECES, max_size=25).map("".join), min_size=20, max_size=20),
    arguments=st.fixed_dictionaries(
        {"boilerplate": st.booleans()},
        optional={
            **dict.fromkeys(["html", "encoding", "citations", "urls", "numbers"], st.booleans()),
            "copyright_max": st.sampled_from([5, 300]),
            "remove": st.just("o[a-z]e"),
            "stop_words": st.just(["the", "IT'S"]),
            "min_chars": st.integers(0, 4),
            "min_content": st.sampled_from([0, 0.5]),
        },
    ),
)
def test_clean_text(reference, texts, arguments):
    theirs = reference("hypergraphs").call("clean_text", texts, **arguments)
    assert hn.clean_text(texts, **arguments, tokens="r") == list(theirs)


@pytest.mark.parametrize(
    ("x", "k", "reaches_lloyd"),
    [
        (np.linspace(0, 1, 8_000)[:, None] ** 8, 40, False),
        # Centres creep along a crowded line, so twenty more runs do not finish.
        (np.linspace(0, 1, 16_000)[:, None] ** 8, 50, True),
    ],
)
def test_starts_that_stop_early_are_finished(reference, monkeypatch, x, k, reaches_lloyd):
    algorithms, best_fit = [], finished.best_fit

    def noting(x, starts, iter_max, algorithm="Hartigan-Wong", **options):
        algorithms.append(algorithm)
        return best_fit(x, starts, iter_max, algorithm, **options)

    monkeypatch.setattr(finished, "best_fit", noting)
    starts = x[hn.RRandom(1).draw_many(len(x), k, 1 if reaches_lloyd else 3)]
    ours = finished.finished_fit(x, starts, iter_max=100)
    code = "set.seed(1); finished_kmeans(x, k, nstart)[c('cluster', 'withinss')]"
    theirs = reference("hypergraphs").run(code, x=x, k=k, nstart=len(starts))
    assert_same({"cluster": ours.labels + 1, "withinss": ours.withinss}, theirs)
    assert len(algorithms) > 1
    assert ("Lloyd" in algorithms) == reaches_lloyd
    with warnings.catch_warnings(action="error"):
        warn_if_unfinished(ours.faults)
    if reaches_lloyd:
        monkeypatch.setattr(finished, "LLOYD_ITERATIONS", 2)
        with pytest.warns(NotConverged, match="Lloyd"):
            warn_if_unfinished(finished.finished_fit(x, starts, iter_max=100).faults)
