import io
from concurrent.futures import ThreadPoolExecutor, wait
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
QUICK = {"k": [3, 4], "n_boot": 10}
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
    hg = hn.text_hypergraph(hn.demo_corpus(), "text", "doc", stop_words=hn.stop_words_en())
    return found, read(path), hg


def test_the_result_is_that_of_the_plain_functions(demo):
    found, _, hg = demo
    assert found.k == 4
    pd.testing.assert_frame_equal(found.stability, hn.hg_stability(hg, range(2, 7), n_boot=20))
    pd.testing.assert_frame_equal(found.clusters, hn.hg_cluster(hg, 4, seed=1))


def test_the_page_opens_with_the_finding_and_has_every_part(demo):
    page = demo[1]
    sections = [section["id"] for section in page.select("section")]
    assert sections == ["finding", "evidence", "clusters", "dropped", "methods", "code"]
    assert words(page, "#finding h2") == ["The evidence supports 4 clusters."]
    plots = [figure["id"].removeprefix("plot-") for figure in page.select("figure")]
    assert plots == ["stability", "jaccard", "spectrum", "embedding", "splits", "keywords"]


def test_the_pages_table_is_the_stability_table(demo):
    found, page, _ = demo
    for column, name in ((2, "min_jaccard"), (4, "mean_jaccard"), (7, "eigengap")):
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


def test_borderline_documents_are_the_least_stable(demo, without_plots):
    hn.report(hn.demo_corpus(), k=[4, 6], n_boot=20, n_clusters=6, **TEXTS)
    nodes = hn.hg_stability(demo[2], 6, n_boot=20, what="nodes").set_index("node")
    for card, (_, own) in zip(read().select("article"), nodes.groupby("cluster"), strict=True):
        typical, borderline = (words(part, ".name") for part in card.select(".examples"))
        assert own["stability"][borderline[0]] == own["stability"].min()
        assert own["stability"][typical].min() >= own["stability"].median()


def test_function_words_do_not_name_a_cluster(without_plots):
    corpus = hn.demo_corpus()
    corpus.loc[corpus["theme"] == "baking", "text"] += " he he he s s s"
    hn.report(corpus, column="text", **QUICK)
    terms = set(words(read(), ".terms bdi"))
    assert "dough" in terms
    assert terms.isdisjoint({"he", "s"})
    assert "No stop list was used" in words(read(), "#clusters")[0]


def test_noise_is_reported_as_unstable(without_plots):
    random = np.random.default_rng(0)
    vocabulary = [a + b for a in "bcdfgh" for b in "aeiouy"]
    noise = pd.DataFrame({"text": [" ".join(random.choice(vocabulary, 9)) for _ in range(120)]})
    assert hn.report(noise, **QUICK).k is None
    assert words(read(), "#finding h2") == ["No number of clusters that was tried is stable."]
    assert "not stable as a whole" in words(read(), "#clusters")[0]


def test_what_was_dropped_is_named_with_its_reason(without_plots):
    extra = pd.DataFrame({"doc": ["blank", "alien"], "text": ["123", "zxq zxq"]})
    found = hn.report(pd.concat([hn.demo_corpus(), extra]), min_count=2, **TEXTS, **QUICK)
    empty, stray, stopped, rare = words(read(), "#dropped li")
    assert empty == "1 document with no word left to analyse: blank"
    assert stray == "1 document with no link to the rest, which the method needs: alien"
    assert "on the stop list" in stopped
    every = hn.text_hypergraph(hn.demo_corpus(), "text", stop_words=hn.stop_words_en())
    n_rare = (hn.hg_get(every, "vocabulary")["count"] == 1).sum()
    assert rare.startswith(f"{n_rare} words used fewer than 2 times")
    assert found.clusters["node"][found.clusters["cluster"].isna()].tolist() == ["blank", "alien"]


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
    assert words(page, "article h4")[:2] == ["Specific groups", "Typical members"]
    assert all(name.startswith("meeting0") for name in words(page, "#cluster-1 .terms bdi"))
    assert [item.split(" with")[0] for item in words(page, "#dropped li")] == ["1 member", "1 row"]
    assert "document" not in words(page, "main")[0]


@pytest.mark.parametrize(
    ("arguments", "heading"),
    [
        ({"nodes": "word", "min_count": 3}, "Specific documents"),
        ({"construction": "sentence", "min_count": 3}, "Specific sentences"),
        ({"construction": "window", "min_count": 3}, "Specific windows"),
        ({"weight": "tfidf", "type": "random_walk"}, "Specific terms"),
        ({"embeddings": np.random.default_rng(0).random((100, 5))}, "Specific terms"),
    ],
)
def test_every_construction_has_a_report(arguments, heading, without_plots):
    hn.report(hn.demo_corpus(), **TEXTS, **QUICK, **arguments)
    assert words(read(), "article h4")[0] == heading
    assert ("Hayashi" in words(read(), ".references")[0]) == ("type" in arguments)


def test_a_hypergraph_whose_subsamples_all_fall_apart_still_has_a_report():
    chain = hn.Hypergraph(np.eye(40, 39) + np.eye(40, 39, -1))
    assert hn.report(chain, **QUICK).k is None
    assert words(read(), "#finding h2") == ["Stability could not be measured."]
    assert "nan" not in words(read(), "#evidence")[0].lower()


def test_the_default_range_of_k_fits_a_small_table():
    found = hn.report(hn.demo_corpus()[::12], column="text", n_boot=1)
    assert found.stability["k"].tolist() == [2, 3]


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


def test_another_thread_never_sees_the_style_of_a_report():
    seen = set()
    with ThreadPoolExecutor() as pool:
        writing = pool.submit(hn.report, hn.demo_corpus(), "a.html", 2, n_boot=5, **TEXTS)
        while not wait([writing], timeout=0.01).done:
            seen.add(matplotlib.rcParams["svg.fonttype"])
    assert writing.result().path.exists()
    assert seen == {"path"}


@pytest.mark.parametrize("command", [["report"], ["stability", "--k=2:8"], ["cluster", "--k=3"]])
def test_copies_of_one_text_are_refused(command, capsys):
    Path("same.csv").write_text("text\n" + "tin ore and rye\n" * 10_000)
    assert main([*command, "same.csv"]) == 2
    assert "10,000 nodes are copies of only 1" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"out": "texts.csv"}, "is an input"),
        ({"out": "stop.txt", "stop_words": "en,stop.txt"}, "is an input"),
        ({"out": "absent/report.html"}, "no folder"),
        ({"out": "report.pdf"}, "print that from a browser"),
        ({"colum": "text"}, "no argument 'colum'"),
        ({"k": [2, 3], "n_clusters": 4}, "Choose `n_clusters` from 2, 3"),
        ({"k": range(2, 10**9)}, "`k` must be from 2 to 200"),
        ({"k": 60}, "too few for 60 clusters"),
        ({"n_docs": -1}, "`n_docs`"),
        ({"x": ["some", "texts"]}, "text_hypergraph"),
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
    line = "report texts.csv --id doc --stop-words en --k 3:5 --n-boot 10 --title Four --out a.html"
    assert main(line.split()) == 0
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
    assert "Open demo-report.html" in capsys.readouterr().out
    assert "data = hn.demo_corpus()" in words(read("demo-report.html"), "#python-code")[0]
