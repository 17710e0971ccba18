"""Tables that a release wrote with --out are read back whole."""

import json
from pathlib import Path

import pytest

import hypernets_py as hn
from hypernets_py.cli.main import main

STORED = Path(__file__).with_name("stored_v1")


@pytest.mark.parametrize("line", (STORED / "lines.txt").read_text().splitlines())
def test_version_1(line, monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(STORED)
    file, *command = line.split()
    assert main(["verify", "--against", file, *command, "--format", "json"]) == 0, (
        capsys.readouterr()
    )
    assert json.loads(capsys.readouterr().out)["agrees"]
    assert main([*command, "--out", str(again := tmp_path / file)]) == 0
    assert list(hn.read_table(again).columns) == list(hn.read_table(file).columns)
