"""No tier drops out silently, and tier 4 turns itself on. Each test runs pytest on one case."""

import os
import shutil
import subprocess
import sys

import pytest

from hypernets_py.r.rscript import reference_folder

ONE_CASE = ("parity/test_witness.py", "-k", "order_cluster_one_start")


@pytest.fixture
def run_pytest(pytestconfig):
    def run(*arguments, **variables):
        return subprocess.run(
            [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", *arguments],
            cwd=pytestconfig.rootpath,
            env=os.environ | variables,
            capture_output=True,
            text=True,
        )

    return run


def test_a_missing_r_fails_unless_it_is_left_out(run_pytest, tmp_path):
    no_r = {"R_HOME": str(tmp_path), "HYPERNETS_PY_R": str(tmp_path)}
    done = run_pytest(*ONE_CASE, **no_r)
    assert done.returncode == pytest.ExitCode.TESTS_FAILED
    assert "R did not start through rpy2. Use `python run.py test`" in done.stdout

    done = run_pytest("--without-r", "parity/test_compare.py", "parity/test_witness.py", **no_r)
    assert done.returncode == pytest.ExitCode.OK
    assert "Tier 3, live r_reference: left out by --without-r" in done.stdout


def test_an_installed_hypergraphs_is_used_and_named(r, run_pytest, tmp_path):
    # The package here is r_reference under the real one's name.
    package, library = tmp_path / "hypergraphs", tmp_path / "library"
    (package / "R").mkdir(parents=True)
    library.mkdir()
    for file in reference_folder().glob("hypergraphs*.R"):
        shutil.copy(file, package / "R")
    (package / "NAMESPACE").write_text('exportPattern(".")\nimport(Matrix)\n')
    (package / "DESCRIPTION").write_text("Package: hypergraphs\nVersion: 0.0.1\nEncoding: UTF-8\n")
    code = "install.packages(package, library, NULL, INSTALL_opts = quick, type = 'source')"
    quick = ["--no-byte-compile", "--no-test-load", "--no-docs"]
    r.run(code, package=str(package), library=str(library), quick=quick)

    done = run_pytest(*ONE_CASE, R_LIBS=str(library))
    assert "Tier 4, the real hypergraphs: 1 passed" in done.stdout
    assert "hypergraphs 0.0.1" in done.stdout
