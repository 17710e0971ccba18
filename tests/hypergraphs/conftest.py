import numpy as np
import pytest

import hypernets_py as hn


@pytest.fixture(scope="session")
def themed():
    """400 nodes in four loose groups: large enough for the iterative eigensolver."""
    random = np.random.default_rng(5)
    own = np.arange(400)[:, None] % 4 == np.arange(240) % 4
    return hn.Hypergraph(random.poisson(np.where(own, 0.15, 0.04)))
