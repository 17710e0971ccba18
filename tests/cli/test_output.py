"""Text stays text in what is written, and no file is lost or left half-written."""

import csv
import json
import os
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import hypernets_py as hn
from hypernets_py.cli.output import render
from hypernets_py.runtime.files import write_file

IDS = ["=1+1", "+SUM(A1)", "-2+3", "@name", "'=kept", "-7", "007", "NA", 'a,"b"', "a\rb", "日本"]
RUN = "cluster texts.csv --id doc --stop-words en --k 4 --seed 1"


@pytest.mark.parametrize("suffix", ["csv", "tsv", "json", "xlsx"])
def test_ids_come_back_as_they_were(command, suffix):
    corpus = hn.demo_corpus()
    corpus.loc[: len(IDS) - 1, "doc"] = IDS
    corpus.to_json("odd.jsonl", orient="records", lines=True)
    outcome = command(f"{RUN.replace('texts.csv', 'odd.jsonl')} --out result.{suffix}")
    assert (outcome.status, outcome.out) == (0, "")
    found = set(hn.read_table(f"result.{suffix}")["node"])
    assert found - {"a\rb", "a\nb"} == set(corpus["doc"]) - {"a\rb"}
    assert len(found) == 100
    if suffix == "xlsx":
        assert {cell.data_type for cell in openpyxl.load_workbook("result.xlsx").active["A"]} == {
            "s"
        }


def test_no_csv_cell_starts_a_formula():
    rows = csv.reader(render(pd.DataFrame({"=h": IDS[:7], "x": -1.5}), "csv").splitlines())
    first, second = zip(*rows, strict=True)
    assert first == ("'=h", "'=1+1", "'+SUM(A1)", "'-2+3", "'@name", "''=kept", "-7", "007")
    assert set(second[1:]) == {"-1.5"}


def test_aligned_and_json():
    table = pd.DataFrame(
        {"node": ["日本", "a\x1b[1m", None], "n": [1, 20, 3], "x": [0.5, 1 / 3, None]}
    )
    assert render(table).splitlines() == [
        "node       n          x",
        "日本       1  0.5000000",
        "a\\x1b[1m  20  0.3333333",
        "NA         3         NA",
    ]
    assert [row["x"] for row in json.loads(render(table, "json"))] == [0.5, 1 / 3, None]


@pytest.mark.parametrize(
    ("out", "message"),
    [
        ("texts.csv", "is an input"),
        ("link.csv", "is an input"),
        ("stop.txt --stop-words stop.txt", "is an input"),
        ("stop.txt --stop-words en,stop.txt", "is an input"),
        ("absent/result.csv", "no folder"),
        (".", "is a folder"),
        ("result.parquet", "Cannot write a .parquet file"),
    ],
)
def test_a_bad_destination_is_refused_and_nothing_changes(command, out, message):
    Path("stop.txt").write_text("the")
    os.link("texts.csv", "link.csv")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    outcome = command(f"{RUN} --out {out}")
    assert outcome.status == 2
    assert message in outcome.err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_text_in_an_input_folder_is_an_input(tmp_path):
    (tmp_path / "a.txt").write_text("tin")
    with pytest.raises(hn.BadInput, match="is an input"):
        write_file(tmp_path / "a.txt", "ore", [tmp_path])


@pytest.mark.parametrize("failure", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch, failure):
    def fail(_):
        raise failure

    target = write_file(tmp_path / "result.csv", "old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises((hn.BadInput, KeyboardInterrupt)):
        write_file(target, "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_one_long_cell_does_not_widen_every_row():
    assert len(render(pd.DataFrame({"node": ["x" * 100_000, *"abc" * 100], "n": 1}))) < 200_000


def test_a_text_too_long_for_excel_is_not_cut_short(command):
    corpus = hn.demo_corpus()
    corpus.loc[0, "doc"] = "x" * 40_000
    corpus.to_csv("long.csv", index=False)
    outcome = command(f"{RUN.replace('texts.csv', 'long.csv')} --out result.xlsx")
    assert outcome.status == 2
    assert "too long for Excel" in outcome.err
    assert not Path("result.xlsx").exists()
