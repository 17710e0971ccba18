"""A stored recording is read without R, and a table without a seed is tested."""

import struct
from pathlib import Path

import numpy as np
import pytest

import hypernets_py as hn
from hypernets_py.cli.main import main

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


def test_a_cut_recording_is_refused(tmp_path):
    (cut := tmp_path / "calls.rds").write_bytes(RECORDING.read_bytes()[:5000])
    with pytest.raises(hn.BadInput):
        hn.verify(cut)


@pytest.mark.parametrize(("seed", "shift", "seeds"), [(42, 0, [42]), (77, 0, []), (77, 0.3, [])])
def test_any_seed(seed, shift, seeds):
    points, study = np.random.default_rng(0).random((40, 2)), {"k": 3, "B": 30}
    study["clustermethod"] = hn.kmeansCBI
    table = hn.clusterboot(points, **study, seed=seed).table[["cluster", "jaccard"]]
    table = table.assign(jaccard=table["jaccard"][::-1].round(4).to_numpy() - shift)
    check = hn.verify(hn.clusterboot, points, **study, against=table, any_seed=True)
    assert (check.consistent, check.seeds) == (not shift, seeds)
