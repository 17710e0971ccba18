import io
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

import hypernets_py as hn
from hypernets_py.cli.main import main
from hypernets_py.reporting import page as page_module

TEXTS = {"column": "text", "id": "doc", "stop_words": "en"}
QUICK = {"k": [3, 4], "n_boot": 10, "nstart": 10}
pytestmark = pytest.mark.filterwarnings("ignore::hypernets_py.HypernetsWarning")


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def without_plots(monkeypatch):
    """They take most of a small report's time."""
    monkeypatch.setattr(page_module, "pictures_of", lambda *_: {})


def read(path="report.html"):
    return BeautifulSoup(Path(path).read_text(encoding="utf-8"), "html.parser")


def words(page, selector):
    return [" ".join(node.get_text().split()) for node in page.select(selector)]


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "demo.html"
    found = hn.report(hn.demo_corpus(), path, range(2, 7), n_boot=20, **TEXTS)
    return found, read(path)


def measurements():
    """Three groups, told apart by two numbers and a category."""
    random, group = np.random.default_rng(0), np.arange(150) % 3
    return pd.DataFrame(
        {
            "patient": [f"P{row}" for row in range(150)],
            "age": random.normal(np.array([30, 60, 60])[group], 3).round(1),
            "bmi": random.normal(np.array([22, 22, 35])[group], 1.5).round(1),
            "smoker": np.where(group == 1, "yes", "no"),
            "ward": np.array(["A", "B", "C"])[group],
            "year": random.integers(2000, 2020, 150),
        }
    )


def test_the_result_is_that_of_find_clusters(demo):
    found = demo[0]
    arguments = TEXTS | {"stop_words": hn.stop_words_en(), "n_boot": 20}
    plain = hn.find_clusters(hn.demo_corpus(), range(2, 7), **arguments)
    assert found.k == 4
    pd.testing.assert_frame_equal(found.stability, plain.stability())
    expected = "Cluster " + plain.labels.sort_index().astype(str)
    assert found.clusters.to_numpy().tolist() == expected.reset_index().to_numpy().tolist()


def test_the_page_opens_with_the_finding_and_has_every_part(demo):
    page = demo[1]
    sections = [section["id"] for section in page.select("section")]
    assert sections == ["finding", "evidence", "clusters", "checks", "dropped", "methods", "code"]
    assert words(page, "#finding h2") == ["The evidence supports 4 clusters."]
    assert "The clusters are apart" in words(page, "#finding")[0]
    assert "taken to be in English" in words(page, "#methods")[0]
    plots = [figure["id"].removeprefix("plot-") for figure in page.select("figure")]
    assert plots == ["sweep", "jaccard", "borders", "embedding"]


def test_the_pages_table_is_the_stability_table(demo):
    found, page = demo
    for column, name in ((2, "min_jaccard"), (3, "mean_jaccard"), (5, "n_holding")):
        shown = np.array(words(page, f"#stability td:nth-child({column})"), float)
        np.testing.assert_allclose(shown, found.stability[name], atol=5e-4)


def test_the_page_refers_to_nothing_outside_itself(demo):
    page = demo[1]
    assert all(node["src"].startswith("data:") for node in page.select("[src]"))
    assert all(page.select(node["href"]) for node in page.select("[href]"))
    assert "url(" not in page.style.string


def test_each_card_describes_one_theme(demo):
    cards = demo[1].select("article")
    themes = {"astronomy": "telescope", "baking": "dough", "cycling": "bike", "money": "bank"}
    for card, (theme, term) in zip(cards, themes.items(), strict=True):
        names = words(card, ".name")
        assert len(set(names)) == 6
        assert all(name.startswith(theme) for name in names)
        assert term in words(card, ".terms bdi")[:3]
        assert "25 documents (25%)" in words(card, ".facts")[0]


def test_n_clusters_describes_a_k_that_does_not_hold(without_plots):
    found = hn.report(hn.demo_corpus(), k=[4, 6], n_boot=20, n_clusters=6, **TEXTS)
    assert (found.k, found.clusters["cluster"].nunique()) == (4, 6)
    assert sum("Does not hold" in facts for facts in words(read(), ".facts")) >= 2


def test_function_words_do_not_name_a_cluster(without_plots):
    corpus = hn.demo_corpus()
    corpus.loc[corpus["theme"] == "baking", "text"] += " he he he s s s"
    hn.report(hn.text_hypergraph(corpus, "text"), **QUICK)
    terms = set(words(read(), ".terms bdi"))
    assert "dough" in terms
    assert terms.isdisjoint({"he", "s"})


def test_an_excerpt_passes_over_a_long_header(without_plots):
    corpus = hn.demo_corpus()
    hn.report(corpus.assign(text="To: all of you. " * 20 + corpus["text"]), **TEXTS, **QUICK)
    typical = words(read(), ".nodes ul:first-of-type p")
    assert all(text.startswith("…") and text.count("To:") < 15 for text in typical)


def test_a_gradient_is_no_finding_and_the_page_shows_why():
    points = np.random.default_rng(0).normal(size=(300, 2)) * [6, 1]
    found = hn.report(points, k=[2, 3], n_boot=10, scale=False)
    assert found.k is None
    assert found.clusters["cluster"].isna().all()
    page = read()
    assert words(page, "#finding h2") == ["No clusters were found."]
    assert "so do the pieces of a gradient" in found.finding
    assert page.select("#plot-borders") and not page.select("article")


def test_what_was_dropped_is_named_with_its_reason(without_plots):
    extra = pd.DataFrame({"doc": ["blank", "=alien"], "text": ["123", "zxq zxq"]})
    table = pd.concat([extra, hn.demo_corpus()])
    found = hn.report(table, assignments="rows.csv", **TEXTS, **QUICK)
    empty, stray, stopped, rare = words(read(), "#dropped li")
    assert empty == "1 document (no word left): blank"
    assert stray == "1 document (nothing in common with the rest): =alien"
    assert stopped == "Stop words, from a list of 71."
    every = hn.text_hypergraph(table, "text", stop_words=hn.stop_words_en())
    n_rare = (hn.hg_get(every, "vocabulary")["doc_freq"] == 1).sum()
    assert rare == f"{n_rare} terms in only one document."
    assert found.clusters["node"][found.clusters["cluster"].isna()].tolist() == ["blank", "=alien"]
    assert Path("rows.csv").read_text().splitlines()[:4] == [
        "node,cluster,note",
        "blank,,no word left",
        "'=alien,,nothing in common with the rest",
        "baking_01,Cluster 2,",
    ]


def test_clusters_that_follow_length_or_metadata_get_a_caution(without_plots):
    corpus = hn.demo_corpus()
    repeats = corpus["theme"].map({"astronomy": 1, "baking": 3, "cycling": 9, "money": 27})
    corpus = corpus.assign(text=(corpus["text"] + " ") * repeats, year=["1999", "2001"] * 50)
    found = hn.report(corpus, metadata=["Theme", "year"], **TEXTS, **QUICK)
    assert "differ strongly in length" in found.finding
    assert "“theme”" in found.finding and "“year”" not in found.finding
    assert words(read(), "#checks tfoot td")[1:] == ["1.00", "0.00"]


def test_a_mixed_table_gets_profiles():
    table = measurements()
    table.reindex([*range(70), -1, *range(70, 150)]).to_csv("table.csv", index=False)
    found = hn.report(
        "table.csv", columns=["age", "bmi", "smoker"], id="patient", metadata="ward", **QUICK
    )
    assert found.k == 3
    assert found.clusters["node"].tolist() == table["patient"].tolist()
    page = read()
    assert words(page, "#cluster-2 h3")[0].startswith("2 smoker: yes")
    assert words(page, "#cluster-3 .terms td")[:2] == ["bmi", f"{table['bmi'][2::3].mean():.3g}"]
    assert words(page, "#checks tbody td:last-child") == [f"{ward} (100%)" for ward in "ABC"]
    assert page.select("#plot-profiles")


def test_metadata_is_not_clustered_and_names_are_recognised(without_plots):
    found = hn.report(measurements(), metadata=["ward", "year"], **QUICK)
    assert list(found.details.space.table) == ["age", "bmi", "smoker"]
    assert found.clusters["node"][0] == "P0"


def test_a_square_table_is_read_as_distances(without_plots):
    distances = hn.dist(measurements().set_index("patient")[["age", "bmi"]])
    distances.as_matrix().to_csv("square.csv")
    from_file, given = hn.report("square.csv", **QUICK), hn.report(distances, **QUICK)
    assert (from_file.details.kind, from_file.k) == ("distances", 3)
    pd.testing.assert_frame_equal(from_file.clusters, given.clusters)


def test_a_membership_table_gets_members_and_groups():
    random = np.random.default_rng(0)
    rows = [
        (f"team{team}_{person}", f"meeting{team}_{meeting}")
        for team in range(3)
        for meeting in range(12)
        for person in random.choice(20, 10, replace=False)
    ]
    rows += [(f"team{team}_{person}", "party") for team in range(3) for person in range(20)]
    table = pd.DataFrame([*rows, ("loner", "alone"), (None, "party")], columns=["who", "what"])
    assert hn.report(table, actor="who", group="what", **QUICK).k == 3
    page = read()
    named = table.set_axis(["person", "meeting"], axis=1)
    assert hn.report(named, None, **QUICK).details.kind == "memberships"
    assert words(page, "article h4")[:2] == ["Its own groups", "Typical members"]
    assert all(name.startswith("meeting0") for name in words(page, "#cluster-1 .terms bdi"))
    assert words(page, "#dropped li")[0] == "1 member (nothing in common with the rest): loner"
    assert "document" not in words(page, "main")[0]


@pytest.mark.parametrize(
    ("arguments", "method"),
    [
        ({"nodes": "word", "min_count": 3}, "documents shared by at least 2 words"),
        ({"construction": "sentence", "min_count": 3}, "sentences shared by at least 2 words"),
        ({"construction": "window", "min_count": 3}, "windows shared by at least 2 words"),
        ({"weight": "tfidf", "type": "random_walk"}, "Hayashi"),
        ({"embeddings": np.random.default_rng(0).random((100, 5))}, "given as embeddings"),
        ({"model": "lsa", "neighbors": 20}, "found anew in each subsample"),
    ],
)
def test_every_construction_has_a_report(arguments, method, without_plots):
    hn.report(hn.demo_corpus(), n_clusters=3, **TEXTS, **QUICK, **arguments)
    assert method in words(read(), "#methods")[0]


def test_a_hypergraph_whose_subsamples_all_fall_apart_still_has_a_report():
    chain = hn.Hypergraph(np.eye(40, 39) + np.eye(40, 39, -1))
    assert hn.report(chain, type="zhou", **QUICK).k is None
    assert words(read(), "#finding h2") == ["Stability could not be measured."]
    assert "nan" not in words(read(), "#evidence")[0].lower()


def test_the_default_range_of_k_fits_a_small_table():
    found = hn.report(hn.demo_corpus()[::6], column="text", n_boot=1)
    assert found.stability["k"].max() <= 3


def test_the_page_gives_away_only_what_it_shows(without_plots, tmp_path):
    hn.demo_corpus().assign(patient="Secret").to_csv("texts.csv", index=False)
    hn.report(tmp_path / "texts.csv", n_docs=0, **TEXTS, **QUICK)
    page = Path("report.html").read_text(encoding="utf-8")
    assert not any(text[:30] in page for text in hn.demo_corpus()["text"])
    assert "Secret" not in page
    assert tmp_path.name not in page


def test_the_same_input_gives_the_same_bytes_whatever_the_threads_and_style():
    def write(name):
        return hn.report(hn.demo_corpus(), name, 2, n_boot=5, **TEXTS).path.read_bytes()

    first = write("a.html")
    with matplotlib.rc_context({"axes.facecolor": "black"}), ThreadPoolExecutor() as pool:
        assert list(pool.map(write, ["b.html", "c.html"])) == [first, first]
        assert matplotlib.rcParams["axes.facecolor"] == "black"
        assert matplotlib.rcParams["svg.fonttype"] == "path"


@pytest.mark.parametrize("command", [["report"], ["stability", "--k=2:8"], ["cluster", "--k=3"]])
def test_copies_of_one_text_are_refused(command, capsys):
    Path("same.csv").write_text("text\n" + "tin ore and rye\n" * 10_000)
    assert main([*command, "same.csv"]) == 2
    assert "too few" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"out": "texts.csv"}, "is an input"),
        ({"out": "stop.txt", "stop_words": "en,stop.txt"}, "is an input"),
        ({"out": "absent/report.html"}, "no folder"),
        ({"out": "report.pdf"}, "print that from a browser"),
        ({"colum": "text"}, "no argument 'colum'"),
        ({"k": [2, 3], "n_clusters": 4}, "Choose `n_clusters` from"),
        ({"k": range(2, 10**9)}, "`k` must be from 2 to 200"),
        ({"k": 60}, "too few for 60 clusters"),
        ({"n_docs": -1}, "`n_docs`"),
        ({"assignments": "texts.csv"}, "is an input"),
        ({"assignments": "rows.xlsx"}, ".csv or .tsv"),
        ({"metadata": "author"}, "author"),
        ({"x": 3}, "`x`"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(arguments, message):
    hn.demo_corpus().to_csv("texts.csv", index=False)
    Path("stop.txt").write_text("the")
    Path("report.html").write_text("earlier")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    with pytest.raises(hn.BadInput, match=message):
        hn.report(**{"x": "texts.csv"} | arguments)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_the_command_writes_what_the_function_does(without_plots, capsys):
    hn.demo_corpus().to_csv("texts.csv", index=False)
    line = "report texts.csv --column text --id doc --stop-words en --k 3:5 --n-boot 10"
    assert main([*line.split(), "--title", "Four", "--out", "a.html"]) == 0
    assert capsys.readouterr().out.startswith("The evidence supports 4 clusters.\n")
    hn.report("texts.csv", "b.html", range(3, 6), n_boot=10, title="Four", **TEXTS)
    assert Path("a.html").read_bytes() == Path("b.html").read_bytes()


def test_the_command_reads_standard_input(without_plots, monkeypatch):
    content = hn.demo_corpus().to_csv(index=False).encode()
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert main(["report", "-", "--k", "4", "--n-boot", "5"]) == 0
    assert words(read(), "#clusters h2") == ["The 4 clusters"]


def test_the_demo_writes_a_report(without_plots, capsys):
    assert main(["demo"]) == 0
    out = capsys.readouterr().out
    assert "The evidence supports 4 clusters." in out
    assert "Open demo-report.html" in out
    assert "hn.report(hn.demo_corpus()" in words(read("demo-report.html"), "#python-code")[0]
