"""Which R is used, and what `hypernets-py install-r` does when it cannot or need not fetch one."""

import os
import subprocess
import sys

import pytest

from hypernets_py.cli.main import BAD_INPUT, NO_R, main
from hypernets_py.errors import RNotFound
from hypernets_py.r import install as r_install
from hypernets_py.r.rscript import rscripts


@pytest.fixture
def prefix(tmp_path, monkeypatch):
    """Where R would be installed, on a machine that has no R."""
    monkeypatch.setenv("HYPERNETS_PY_R", str(tmp_path / "r"))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("R_HOME", raising=False)
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    return tmp_path / "r"


@pytest.fixture
def steps(monkeypatch):
    """The programs that installing would run. None of them is run."""
    commands = []
    monkeypatch.setattr(subprocess, "run", lambda command, check: commands.append(command))
    return commands


def with_rscript(folder):
    folder.mkdir(parents=True, exist_ok=True)
    (program := folder / ("Rscript.exe" if os.name == "nt" else "Rscript")).touch(0o755)
    return program


def test_what_is_missing_is_named(prefix):
    with pytest.raises(RNotFound, match=r"no Rscript on the PATH.*install-r"):
        rscripts()


def test_the_users_own_r_comes_before_the_installed_one(prefix, steps, monkeypatch, tmp_path):
    r_install.install_r(prefix)
    installed = with_rscript(prefix / "lib" / "R" / "bin")
    assert rscripts() == [installed]
    on_path, in_home = with_rscript(tmp_path), with_rscript(tmp_path / "home" / "bin")
    monkeypatch.setenv("R_HOME", str(tmp_path / "home"))
    assert rscripts() == [in_home, on_path, installed]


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
