"""The commands `inertia` and `tree`."""

import json
from datetime import datetime
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import hypernets_py as hn
from hypernets_py.ports.temis.snowball import english_stop_words

MEASURES = pd.DataFrame(np.random.default_rng(1).normal(size=(12, 2)).round(4), columns=["i", "y"])


def description(n_clusters=3, **steps):
    dtm = hn.corpus_dtm(hn.demo_corpus(), column="text", id="doc", **steps)
    return hn.create_clusters(hn.corpus_clust(dtm), n_clusters)


def test_inertia_leads_with_the_textbook_figures(command):
    MEASURES.set_axis(list("abcdefghijkl")).to_csv("measures.csv")
    table = command("inertia measures.csv --max-clusters 4 --method average --format csv").table
    assert list(table.columns) == ["k", "between", "within", "explained", "helda"]
    assert_array_equal(table.iloc[:, :4], hn.inertia_table(MEASURES, "average", 4))
    assert_array_equal(table["helda"], [0, *hn.compute_inertia_ahc(MEASURES, "average", 4)])


def test_inertia_names_what_is_wrong(command):
    MEASURES.to_csv("measures.csv", index=False)
    outcome = command("inertia measures.csv --max-clusters 13")
    assert outcome.status == 2
    assert "--max-clusters is 13, but there are only 12 rows" in outcome.err
    MEASURES.assign(y=MEASURES["y"].shift()).to_csv("gaps.csv", index=False)
    outcome = command("inertia gaps.csv")
    assert outcome.status == 2
    assert "row 1, column 'y'" in outcome.err


def test_tree_prints_the_whole_report(command):
    outcome = command("tree texts.csv --column text --id doc --n-clusters 3")
    assert (outcome.status, outcome.out) == (0, f"{description()!r}\n")


@pytest.mark.parametrize("what", ["clusters", "summary", "terms", "documents", "variables"])
def test_tree_prints_any_one_table(command, what):
    table = command(f"tree texts.csv --id doc --n-clusters 3 --what {what} --format csv").table
    expected = getattr(description(), what)
    assert list(table.columns) == list(expected.columns)
    assert_array_equal(table.iloc[:, -1], expected.iloc[:, -1])


def test_tree_writes_the_metadata_with_the_clusters(command):
    assert command("tree texts.csv --id doc --n-clusters 3 --what meta --out meta.csv").status == 0
    table = hn.read_table("meta.csv")
    assert list(table.columns) == ["doc", "theme", "cluster"]
    assert_array_equal(table["cluster"], description().clusters["cluster"])


@pytest.mark.parametrize(
    ("options", "steps"),
    [
        ("--stopwords --no-stemming", {"stopwords": True, "stemming": False}),
        ("--stop-words en,water", {"stopwords": [*english_stop_words(), "water"]}),
        ("--stopwords words.txt", {"stopwords": ["the", "and"]}),
        ("--keep-punctuation --no-lowercase", {"punctuation": False, "lowercase": False}),
    ],
)
def test_tree_passes_on_the_steps(command, options, steps):
    Path("words.txt").write_text("the\nand\n")
    outcome = command(f"tree texts.csv --id doc --n-clusters 3 {options}")
    assert outcome.out == f"{description(**steps)!r}\n"


def test_tree_reads_metadata_as_r_would(command):
    corpus = hn.demo_corpus().drop(columns="theme")
    corpus.assign(week=np.resize(["10", "9", "NA"], len(corpus))).to_csv("weeks.csv", index=False)
    table = command("tree weeks.csv --id doc --what variables --format csv").table
    assert table["label"].unique().tolist() == ["week 9", "week 10", "Corpus"]


def test_tree_keeps_control_characters_from_the_terminal(command):
    corpus = hn.demo_corpus()
    corpus.assign(text="\x1b[2J" + corpus["text"]).to_csv("noisy.csv", index=False)
    outcome = command("tree noisy.csv --id doc")
    assert "[2J" in outcome.out
    assert "\x1b" not in outcome.out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--n-clusters 5000", "--n-clusters is 5000"),
        ("--what terms --n-terms 0", "has no table 'terms'"),
        ("--language ta --stopwords", "no stop list"),
        ("--out texts.csv", "is an input"),
    ],
)
def test_tree_names_what_is_wrong(command, options, message):
    outcome = command(f"tree texts.csv --id doc {options}")
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err


def test_dates_zones_lists_and_odd_ids_reach_json_and_excel(command):
    table = hn.demo_corpus()[["doc", "text"]][:30].assign(
        day=pd.Timestamp("2024-01-02").date(),
        at=pd.Timestamp("2024-01-01 00:30", tz="Asia/Tokyo"),
        tags=[["a", "b"]] * 30,
        Cluster="earlier",
    )
    table.loc[0, "doc"] = "odd\uffff"
    table.to_parquet("posts.parquet")
    line = "tree posts.parquet --column text --id doc --n-clusters 2 --what meta"
    outcome = command(f"{line} --format json")
    first = json.loads(outcome.out)[0]
    assert (first["day"], first["tags"]) == ("2024-01-02", ["a", "b"])
    assert first["at"] == "2024-01-01T00:30:00+09:00"
    assert "replace the column 'Cluster'" in outcome.err
    assert command(f"{line} --out meta.xlsx").status == 0
    row = [cell.value for cell in openpyxl.load_workbook("meta.xlsx").active[2]]
    assert row[:4] == ["odd\\uffff", datetime(2024, 1, 2), first["at"], '["a", "b"]']
