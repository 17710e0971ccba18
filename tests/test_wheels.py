"""pip can install this package, with all of its extras, on each platform and without a compiler.

These tests ask the package index that pip is set to. They download no wheels.
"""

import os
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor

import pytest
from packaging.requirements import Requirement

from runner.environment import PROJECT
from runner.wheels import uv_variables

PLATFORMS = (
    "x86_64-pc-windows-msvc",
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
)
PYTHONS = ("3.11", "3.12", "3.13", "3.14")
WITHOUT_NUMBA = ("x86_64-apple-darwin", "3.14")
TARGETS = [(p, v) for p in PLATFORMS for v in PYTHONS if (p, v) != WITHOUT_NUMBA]
WHEELS = "--only-binary=:all:"


def resolve(platform, python, *options, project=PROJECT):
    """The chosen releases, or what uv has to say if there are none."""
    target = [
        f"--python-platform={platform}",
        f"--python-version={python}",
        "--prerelease=disallow",
    ]
    plain = ["--quiet", "--no-header", "--no-annotate", f"--python={sys.executable}"]
    done = subprocess.run(
        [sys.executable, "-m", "uv", "pip", "compile", project, *target, *plain, *options],
        env=uv_variables() | os.environ | {"MACOSX_DEPLOYMENT_TARGET": "13.0"},
        capture_output=True,
        encoding="utf-8",
    )
    return done.stderr if done.returncode else set(done.stdout.split())


def problem(platform, python, *options, project=PROJECT):
    """Why pip would fail or compile. It takes the newest release, whether or not that is built."""
    built = resolve(platform, python, WHEELS, *options, project=project)
    newest = resolve(platform, python, *options, project=project)
    if errors := [found for found in (built, newest) if isinstance(found, str)]:
        return errors[0]
    return f"No wheel for {', '.join(sorted(newest - built))}" if newest - built else None


def test_every_platform_and_python_has_wheels():
    with ThreadPoolExecutor(8) as pool:
        found = pool.map(lambda target: problem(*target, "--extra=all"), TARGETS)
    assert {target: why for target, why in zip(TARGETS, found, strict=True) if why} == {}


@pytest.mark.parametrize("platform", PLATFORMS)
def test_the_lower_bounds_fit_together(platform):
    lowest = resolve(platform, PYTHONS[0], WHEELS, "--extra=all", "--resolution=lowest-direct")
    assert isinstance(lowest, set), lowest


def test_the_check_notices_a_release_that_pip_would_compile(tmp_path):
    (wanted := tmp_path / "requirements.in").write_text("numba>=0.61,<0.69")
    assert "No wheel for llvmlite" in problem(WITHOUT_NUMBA[0], "3.13", project=wanted)
    assert "No solution" in problem(*WITHOUT_NUMBA, project=wanted)


def test_pyicu_does_not_hold_up_the_next_python():
    listed = tomllib.loads(PROJECT.read_text("utf-8"))["project"]["dependencies"]
    (pyicu,) = (Requirement(line) for line in listed if line.startswith("pyicu"))
    windows = {"sys_platform": "win32", "platform_machine": "AMD64"}
    assert pyicu.marker.evaluate(windows | {"python_version": "3.14"})
    assert not pyicu.marker.evaluate(windows | {"python_version": "3.15"})
