"""Which R is used, and what `hypernets-py install-r` does when it cannot or need not fetch one."""

import asyncio
import os
import subprocess
import sys

import pytest

from hypernets_py.cli.main import BAD_INPUT, NO_R, main
from hypernets_py.errors import RNotFound
from hypernets_py.r import install as r_install
from hypernets_py.r import rscript
from hypernets_py.r.rscript import rscripts


@pytest.fixture
def prefix(tmp_path, monkeypatch):
    """Where R would be installed, on a machine that has no R."""
    monkeypatch.setenv("HYPERNETS_PY_R", str(tmp_path / "r"))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("R_HOME", raising=False)
    monkeypatch.setattr(rscript, "_installed_homes", list)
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
    assert "r-fpc" in steps[-1][-1].split()
    assert "r-tm" not in steps[-1][-1].split()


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


def test_a_program_in_the_working_folder_is_not_taken_for_r(prefix, tmp_path, monkeypatch):
    monkeypatch.chdir(with_rscript(tmp_path / "download").parent)
    with pytest.raises(RNotFound):
        rscripts()


def test_packages_without_a_build_are_left_out():
    async def solve(specs):
        if {"r-tm", "r-base=9"} & set(specs):
            raise LookupError
        return specs

    def most(required, optional):
        return asyncio.run(r_install.solve_most(solve, LookupError, required, optional))

    assert most(["r-base"], ["r-ca"]) == (["r-base", "r-ca"], [])
    assert most(["r-base"], ["r-ca", "r-tm", "r-fpc"]) == (["r-base", "r-ca", "r-fpc"], ["r-tm"])
    with pytest.raises(LookupError):
        most(["r-base=9"], ["r-ca"])


def test_what_was_left_out_is_named(prefix, steps, capsys):
    assert main(["install-r"]) == 0
    assert "Left out" not in capsys.readouterr().out
    (prefix / "hypernets-py-left-out.txt").write_text("r-rspectra\nr-tm", "utf-8")
    assert main(["install-r"]) == 0
    assert "R 4.5: RSpectra, tm." in capsys.readouterr().out


@pytest.mark.skipif(os.name != "nt", reason="needs Windows")
def test_windows_offers_the_newest_of_its_installed_rs_first(tmp_path, monkeypatch):
    monkeypatch.setenv("ProgramFiles", str(tmp_path))
    old, new = (with_rscript(tmp_path / "R" / name / "bin") for name in ("R-4.9.1", "R-4.10.0"))
    assert [program for program in rscripts() if tmp_path in program.parents] == [new, old]


@pytest.mark.skipif(os.name != "nt", reason="needs Windows")
def test_condas_r_for_windows_gets_its_libraries_on_the_path(tmp_path):
    (tmp_path / "conda-meta").mkdir()
    (folder := tmp_path / "lib" / "R" / "bin").mkdir(parents=True)
    (program := folder / "Rscript.bat").write_text("@echo %PATH%", "utf-8")
    with open(tmp_path / "said.txt", "wb") as said:
        assert rscript.run_rscript(program, [], 60, {}, said) == 0
    assert os.fsencode(tmp_path / "Library" / "bin") in (tmp_path / "said.txt").read_bytes()
