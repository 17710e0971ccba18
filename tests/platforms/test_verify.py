"""`verify` tells a difference that R's platform makes from a real one."""

import platform
import shutil
import struct
import warnings

import pytest

import hypernets_py as hn

BOOT = {"B": 10, "clustermethod": hn.hclustCBI, "method": "average", "k": 4, "seed": 1}
on_arm = pytest.mark.skipif(
    platform.machine() != "aarch64", reason="needs `python run.py test --platform arm`"
)
on_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="needs R for x86-64")
# Makes R pass for one on another platform, whose `scale` is off by a factor.
PROFILE = """
R.version <- replace(R.version, "platform", "{platform}")
local({{
  own <- scale.default
  unlockBinding("scale", baseenv())
  assign("scale", function(x, ...) own(x, ...) * (1 + {error} * (col(x) == 1)), baseenv())
}})
"""


@pytest.fixture(autouse=True)
def _quiet():
    with warnings.catch_warnings(action="ignore"):
        yield


def assert_is_the_platform(check, evidence):
    assert not check.agrees
    assert repr(check).startswith("DIFFERS ONLY BY PLATFORM"), check
    assert evidence in check.causes[0]


def test_results_saved_on_arm(likert, r_files):
    check = hn.verify(hn.hclust, hn.dist(likert), "average", against=r_files / "arm_hclust.rds")
    assert_is_the_platform(check, "With the rounding of Arm Linux, our tree gives R's result")
    assert check.reproduced_by == {"platform": "Arm Linux"}
    check = hn.verify(hn.clusterboot, likert, **BOOT, against=r_files / "arm_clusterboot.rds")
    assert_is_the_platform(check, "our 11 trees give R's result")


def test_a_real_difference_on_arm_is_not_put_down_to_it(likert, r_files):
    likert.iloc[0, 0] += 1
    check = hn.verify(hn.clusterboot, likert, **BOOT, against=r_files / "arm_clusterboot.rds")
    assert repr(check).startswith("DIFFERS: ")
    assert check.reproduced_by is None


@on_x86
@pytest.mark.parametrize(
    ("r_platform", "error", "is_excused"),
    [
        ("aarch64-apple-darwin20", 2**-52, True),
        ("aarch64-apple-darwin20", 1e-6, False),
        ("x86_64-pc-linux-gnu", 2**-52, False),
    ],
)
def test_live_r_that_rounds_otherwise(likert, tmp_path, monkeypatch, r_platform, error, is_excused):
    (profile := tmp_path / "profile.R").write_text(PROFILE.format(platform=r_platform, error=error))
    monkeypatch.setenv("R_PROFILE_USER", str(profile))
    check = hn.verify(hn.clusterboot, likert, **BOOT)
    if is_excused:
        assert_is_the_platform(check, "On R's own distances")
    else:
        assert repr(check).startswith("DIFFERS: ")


@on_arm
def test_live_r_on_arm(likert):
    assert_is_the_platform(hn.verify(hn.clusterboot, likert, **BOOT), "On R's own distances")
    kmeans = {"B": 5, "clustermethod": hn.kmeansCBI, "k": 3, "seed": 1}
    hn.assert_matches_r(hn.clusterboot, likert, **kmeans)


def assert_explains_the_script(check):
    assert repr(check).startswith("DIFFERS ONLY BY PLATFORM"), check
    calls = check.calls.set_index("place")
    differing = calls[calls["status"] != "agrees"]["detail"]
    assert list(differing.index) == [f"arm_script.R:{line}" for line in (6, 7, 8)]
    assert "On R's own input" in differing.iloc[0]
    assert "our 11 trees give R's result" in differing.iloc[-1]


def test_a_script_that_r_recorded_on_arm(r_files):
    assert_explains_the_script(hn.verify(r_files / "arm_script.rds"))


def test_a_real_difference_in_a_recording_from_arm(r_files, tmp_path):
    data = (r_files / "arm_script.rds").read_bytes()
    changed = data.replace(struct.pack("<d", 0.1), struct.pack("<d", 0.6), 1)
    (tmp_path / "calls.rds").write_bytes(changed)
    assert repr(hn.verify(tmp_path / "calls.rds")).startswith("DIFFERS: ")


@on_arm
def test_a_script_recorded_here_on_arm(r_files, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(r_files / "arm_script.R", tmp_path)
    assert_explains_the_script(hn.verify(hn.record("arm_script.R", timeout=1800)))
