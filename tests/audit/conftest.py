from pathlib import Path

import pandas as pd
import pytest

import hypernets_py as hn
from hypernets_py.r import stages

INPUTS = Path(__file__).parents[2] / "parity" / "recordings" / "inputs"


@pytest.fixture(autouse=True)
def _without_r(monkeypatch):
    """Everything here must work on a machine that has no R."""

    def rscripts():
        raise hn.RNotFound("This needs R. Run `hypernets-py install-r`.")

    monkeypatch.setattr(stages, "rscripts", rscripts)


@pytest.fixture
def inputs():
    return INPUTS


@pytest.fixture
def saved():
    """The folder of results that R saved, as ``make.R`` in it shows."""
    return Path(__file__).with_name("r_files")


@pytest.fixture
def texts():
    """60 texts whose ids sort differently under ICU and under C."""
    return pd.read_csv(INPUTS / "hg_ids60.csv", dtype=str)


@pytest.fixture
def hg(texts):
    return hn.text_hypergraph(texts, "text", "doc")


@pytest.fixture
def arrests():
    return pd.read_csv(INPUTS / "tr_usarrests.csv")
