"""Piped output is UTF-8 whatever the locale, and a closed pipe is no error."""

import os
import subprocess
import sys

import pytest

from hypernets_py.cli.main import BAD_INPUT, BROKEN_PIPE

COMMAND = [sys.executable, "-m", "hypernets_py"]
# Windows has its ANSI code page. Elsewhere these give ASCII.
NARROW = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0", "PYTHONIOENCODING": ""}


def run(*arguments, folder, env=()):
    return subprocess.run(
        [*COMMAND, *arguments], capture_output=True, cwd=folder, env=os.environ | dict(env)
    )


def test_ids_are_not_escaped(tmp_path):
    (tmp_path / "towns.csv").write_text("town,a,b\nŁódź,1,2\n東京,3,5\nKöln,4,4\n", "utf-8")
    done = run("scale", "towns.csv", folder=tmp_path, env=NARROW)
    assert done.returncode == 0, done.stderr
    assert all(town in done.stdout.decode() for town in ("Łódź", "東京", "Köln"))


def test_a_polish_file_name_is_printed(tmp_path):
    (tmp_path / "żółć.csv").write_text("a,b\n1,2\n3,5\n4,4\n", "utf-8")
    done = run("r-script", "scale", "żółć.csv", "--out", "gęś.R", folder=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "gęś.R" in (done.stdout + done.stderr).decode()
    done = run("scale", "gęś.csv", folder=tmp_path)
    assert (done.returncode, "gęś.csv" in done.stderr.decode()) == (BAD_INPUT, True)


@pytest.mark.parametrize("n_rows", [3, 20_000])
def test_a_closed_pipe_ends_quietly(tmp_path, n_rows):
    (tmp_path / "x.csv").write_text("a,b\n" + "1,2\n3,5\n" * n_rows, "utf-8")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "scale", "x.csv"], cwd=tmp_path, **pipes) as process:
        process.stdout.close()
        said = process.stderr.read().decode()
    assert process.returncode == BROKEN_PIPE, said
    assert "rror" not in said
