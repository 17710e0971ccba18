import json
import shlex
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest

import hypernets_py as hn
from hypernets_py.cli.main import main

STUDY = "stability texts.csv --column text --id doc --k 2:4 --n-boot 10"
BOOT = "clusterboot arrests.csv --clustermethod kmeans --k 4 --B 8 --seed 1"
EACH = [
    STUDY,
    "cluster texts.csv --column text --id doc --k 3 --seed 1",
    BOOT,
    "inertia arrests.csv",
    "tree texts.csv --column text --id doc --n-clusters 3 --n-terms 4",
]
SAVED = ["stability.rds", "clusters.csv", "clusterboot.RData", "inertia.rds", "description.rds"]


@pytest.fixture
def command(capsys, tmp_path, monkeypatch, inputs, saved):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(saved, tmp_path, copy_function=shutil.copyfile, dirs_exist_ok=True)  # Wine.
    shutil.copy(inputs / "hg_ids60.csv", "texts.csv")
    shutil.copy(inputs / "tr_usarrests.csv", "arrests.csv")
    return lambda line: (main(shlex.split(line)), *capsys.readouterr())


@pytest.mark.parametrize(("analysis", "file"), list(zip(EACH, SAVED, strict=True)))
def test_each_analysis_agrees_with_its_saved_result(command, analysis, file):
    status, out, err = command(f"verify --against {file} {analysis}")
    assert (status, out[:6]) == (0, "AGREES"), out + err


def test_a_difference_exits_with_1_and_is_written_down(command):
    status, out, err = command(
        f"verify --junit a.xml {STUDY} --against stability_icu.rds --json a.json"
    )
    assert (status, out[:7]) == (1, "DIFFERS")
    assert "add --collation icu" in err
    assert ElementTree.parse("a.xml").find(".//failure") is not None
    assert set(json.loads(Path("a.json").read_text())["files"]) == {
        "texts.csv",
        "stability_icu.rds",
    }
    assert command(f"verify --against stability_icu.rds {STUDY} --collation icu")[0] == 0


def test_a_rounded_table_needs_its_decimals(command):
    hn.read_table("stability_clusters.csv").round(2).to_csv("printed.csv", index=False)
    status, _, err = command(f"verify --against printed.csv {STUDY}")
    assert (status, "add --decimals 2" in err) == (1, True)
    assert command(f"verify --against printed.csv --decimals 2 {STUDY}")[0] == 0


def test_our_own_output_serves_as_a_baseline_with_strays_set_aside(command, texts):
    stray = pd.DataFrame({"doc": ["stray"], "text": ["zzz"]})
    pd.concat([texts, stray]).to_csv("texts.csv", index=False)
    assert command(f"{EACH[1]} --out ours.csv")[0] == 0
    status, out, _ = command(f"verify --against ours.csv {EACH[1]} --format json")
    assert (status, list(json.loads(out)["set_aside"])) == (0, ["stray"])


def test_without_r_the_status_is_3(command):
    status, out, err = command(f"verify --junit a.xml {STUDY}")
    assert (status, out, Path("a.xml").exists()) == (3, "", False)
    assert "install-r" in err


@pytest.mark.parametrize("analysis", EACH)
def test_fragility_and_r_script_of_each_analysis(command, analysis):
    status, out, _ = command(f"fragility --repeats 1 {analysis} --format json")
    assert status == 0
    assert json.loads(out)["reruns"]
    status, out, _ = command(f"r-script {analysis} --out again.R")
    assert (status, out.split()[:2]) == (0, ["again.R", "again-data.rds"])


def test_a_script_replaces_only_an_earlier_one(command):
    assert [command("r-script inertia arrests.csv")[0] for _ in range(2)] == [0, 0]
    Path("analysis.R").write_text("# My own work\n")
    status, _, err = command("r-script inertia arrests.csv")
    assert (status, Path("analysis.R").read_text()) == (2, "# My own work\n")
    assert "would be lost" in err


def test_strict_fragility_fails_on_a_flip(command):
    assert command(f"fragility {BOOT}")[0] == 0
    assert command(f"fragility --strict {BOOT}")[0] == 1


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("verify", "Add the command"),
        (f"verify --against arrests.csv {STUDY}", "Nothing in --against"),
        (f"verify --against stability.rds --junit stability.rds {STUDY}", "is an input"),
        (f"verify --json a --junit a {STUDY}", "different files"),
        (f"fragility {STUDY} --format csv", "text or JSON"),
        (f"fragility --repeats 0 {STUDY}", "--repeats must be"),
        (f"r-script --out texts.csv {STUDY}", "is an input"),
        (f"r-script --out script.txt {STUDY}", "must end in .R"),
    ],
)
def test_bad_input(command, line, message):
    status, out, err = command(line)
    assert (status, out) == (2, "")
    assert message in err
