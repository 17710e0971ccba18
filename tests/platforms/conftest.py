from pathlib import Path

import pandas as pd
import pytest

INPUTS = Path(__file__).parents[2] / "parity" / "recordings" / "inputs"


@pytest.fixture
def likert():
    """120 generated answers to four questions, from 1 to 5."""
    return pd.read_csv(INPUTS / "ties_likert.csv")


@pytest.fixture
def faithful():
    return pd.read_csv(INPUTS / "ties_faithful.csv")


@pytest.fixture
def r_files():
    """What R saved on Arm Linux."""
    return Path(__file__).with_name("r_files")
