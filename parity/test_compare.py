"""The comparison behind every tier notices what it should."""

import numpy as np
import pandas as pd
import pytest

from parity.compare import is_same

TABLE = pd.DataFrame({"node": ["a", "b"], "n": [1, 2], "gap": [0.5, np.nan], "dim1": [0.6, -0.8]})


@pytest.mark.parametrize(
    "other",
    [
        TABLE.assign(node=["a", "B"]),
        TABLE.assign(n=[1, 3]),
        TABLE.assign(n=["1", "2"]),
        TABLE.assign(gap=[0.5 + 3e-9, np.nan]),
        TABLE.assign(gap=[0.5, 0.0]),
        TABLE.assign(gap=[np.nan, np.nan]),
        TABLE.assign(dim1=[0.6, 0.8]),
        TABLE.assign(extra=1),
        TABLE[::-1],
        TABLE[:1],
    ],
)
def test_a_difference_is_noticed(other):
    assert not is_same(other, TABLE)


def test_rounding_and_the_sign_of_an_eigenvector_are_no_difference():
    assert is_same(TABLE.assign(gap=TABLE["gap"] + 1e-10, dim1=-TABLE["dim1"]), TABLE)


def test_an_iterative_solver_excuses_only_the_spectrum():
    assert is_same(TABLE.assign(gap=TABLE["gap"] + 1e-6), TABLE, iterative=True)
    assert not is_same(TABLE.assign(n=TABLE["n"] + 1e-6), TABLE, iterative=True)
