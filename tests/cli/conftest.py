import io
from typing import NamedTuple

import pytest

import hypernets_py as hn
from hypernets_py.cli.main import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def table(self):
        assert self.status == 0, self.err
        return hn.read_table(io.StringIO(self.out))


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Run a command line in a folder that holds the demo corpus as texts.csv."""
    monkeypatch.chdir(tmp_path)
    hn.demo_corpus().to_csv("texts.csv", index=False)

    def run(line):
        return Outcome(main(line.split()), *capsys.readouterr())

    return run
