"""A stored recording is read without R."""

import struct
from pathlib import Path

import pytest

import hypernets_py as hn
from hypernets_py.cli.main import main
from hypernets_py.r.recording import read_journal

RECORDING = Path(__file__).parent / "recordings" / "version_1.rds"


def test_version_1_verifies():
    places = hn.assert_matches_r(RECORDING).calls["place"].tolist()
    assert places == ["version_1.R:3"] * 3 + ["version_1.R:4"]


def test_the_twin_reads_like_the_script(tmp_path):
    code = hn.translate(RECORDING, tmp_path / "twin.py").read_text()
    for part in ("hn.RRandom(7)", "for centers in range(2, 5):", "centers=km.centers"):
        assert part in code


def test_changed_data_differ(tmp_path):
    data = RECORDING.read_bytes().replace(struct.pack("<d", 5.1), struct.pack("<d", 5.2), 1)
    (changed := tmp_path / "calls.rds").write_bytes(data)
    assert main(["verify", str(changed)]) == 1


def test_a_changed_result_differs_at_its_stage(tmp_path, capsys):
    result = read_journal(RECORDING).calls[1].result
    spread = result.values[result.attribute("names").index("betweenss")].values[0]
    data = RECORDING.read_bytes().replace(*(struct.pack("<d", spread + by) for by in (0, 1e-3)))
    (changed := tmp_path / "calls.rds").write_bytes(data)
    assert main(["verify", str(changed)]) == 1
    shown = " ".join(capsys.readouterr().out.split())
    assert all(part in shown for part in ("stage 'result'", "In betweenss", "R computes this"))


def test_a_cut_recording_is_refused(tmp_path):
    (cut := tmp_path / "calls.rds").write_bytes(RECORDING.read_bytes()[:5000])
    with pytest.raises(hn.BadInput):
        hn.verify(cut)
