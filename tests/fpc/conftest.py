import numpy as np
import pytest


@pytest.fixture
def x8():
    return np.array([[0, 1, 2, 6, 7, 8, 13, 20], [0, 2, 1, 5, 7, 5, 1, 2]], float).T


@pytest.fixture
def blobs():
    """Three overlapping groups of 30 rows."""
    rng = np.random.default_rng(0)
    return np.repeat([[0, 0, 0], [4, 0, 1], [0, 4, 2]], 30, axis=0) + rng.normal(size=(90, 3))
