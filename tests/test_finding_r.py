"""Which R is used, and what `hypernets-py install-r` does when it cannot or need not fetch one."""

import importlib.util
import subprocess
import sys
from pathlib import Path

import pytest

from hypernets_py.cli.main import BAD_INPUT, NO_R, main
from hypernets_py.errors import RNotFound
from hypernets_py.r import install as r_install
from hypernets_py.r.process import find_r


@pytest.fixture
def prefix(tmp_path, monkeypatch):
    """Where R would be installed, on a machine that has rpy2 and no R."""
    monkeypatch.setenv("HYPERNETS_PY_R", str(tmp_path / "r"))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("R_HOME", raising=False)
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    has_rpy2(monkeypatch, True)
    return tmp_path / "r"


@pytest.fixture
def steps(monkeypatch):
    """The programs that installing would run. None of them is run."""
    commands = []
    monkeypatch.setattr(subprocess, "run", lambda command, check: commands.append(command))
    return commands


def has_rpy2(monkeypatch, found):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: found or None)


@pytest.mark.parametrize(("rpy2", "cause"), [(True, "not on the PATH"), (False, "rpy2 is not")])
def test_what_is_missing_is_named(prefix, monkeypatch, rpy2, cause):
    has_rpy2(monkeypatch, rpy2)
    with pytest.raises(RNotFound, match=f"{cause}.*install-r"):
        find_r()


def test_the_installed_r_is_used_unless_r_home_is_set(prefix, steps, monkeypatch):
    r_install.install_r(prefix)
    assert find_r() == (r_install.python_in(prefix), prefix / "lib" / "R")
    monkeypatch.setenv("R_HOME", "elsewhere")
    assert find_r() == (Path(sys.executable), Path("elsewhere"))


def test_only_a_change_installs_again(prefix, steps):
    assert r_install.install_r(prefix)
    assert not r_install.install_r(prefix)
    assert r_install.install_r(prefix, "4.1", without=["tm"])
    assert "r-base=4.1" in steps[-1]
    assert "r-tm" not in steps[-1]


def test_a_failed_download_is_explained_and_can_be_repeated(prefix, monkeypatch, capsys):
    def fail(command, check):
        raise subprocess.CalledProcessError(1, command)

    monkeypatch.setattr(subprocess, "run", fail)
    for _ in range(2):
        assert main(["install-r"]) == NO_R
        assert "could not be fetched" in capsys.readouterr().err
    assert not r_install.is_installed(prefix)


def test_a_folder_in_use_is_left_alone(prefix, steps, capsys):
    prefix.mkdir()
    (prefix / "thesis.tex").touch()
    assert main(["install-r"]) == BAD_INPUT
    assert "is in use" in capsys.readouterr().err
    assert steps == []
    assert [file.name for file in prefix.iterdir()] == ["thesis.tex"]
