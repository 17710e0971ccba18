"""The centralities against their definitions, on the paths that small inputs do not take."""

import numpy as np
import pytest
from scipy import linalg, sparse

import hypernets_py as hn
from hypernets_py.errors import NotConverged
from hypernets_py.ports.hypergraphs import clique_expansion


def random_cells(n, m, density):
    return (np.random.default_rng(0).random((n, m)) < density) * 1.0


def shared(cells):
    return cells @ cells.T - np.diag(cells.sum(axis=1))


def scores(cells, type, **options):
    return hn.hg_centrality(hn.Hypergraph(cells), type, **options)[type].to_numpy()


@pytest.mark.parametrize("density", [0.012, 0.1])
def test_large_components(density, monkeypatch):
    monkeypatch.setattr(clique_expansion, "_WHOLE_SPECTRUM_UP_TO", 0)
    cells = random_cells(200, 150, density)
    values, vectors = np.linalg.eigh(matrix := shared(cells))
    np.testing.assert_allclose(scores(cells, "clique"), np.abs(vectors[:, -1]), atol=1e-11)
    walks = np.log(linalg.expm(matrix).diagonal())
    np.testing.assert_allclose(scores(cells, "subhypergraph"), walks, rtol=1e-10, atol=1e-11)
    alpha = 0.99 / values[-1]
    katz = np.linalg.solve(np.eye(200) - alpha * matrix, alpha * matrix.sum(axis=1))
    np.testing.assert_allclose(scores(cells, "katz", alpha=alpha), katz, rtol=1e-10)


def test_closed_walks_far_from_a_large_hyperedge():
    """The end of the tail has an entry of 1e-80 in the leading eigenvector."""
    cells = np.zeros((140, 41))
    cells[:100, 0] = 1
    for link in range(1, 41):
        cells[[98 + link, 99 + link], link] = 1
    path = np.eye(30, k=1) + np.eye(30, k=-1)
    assert scores(cells, "subhypergraph")[-1] == pytest.approx(np.log(linalg.expm(path)[0, 0]))
    assert scores(np.ones((900, 1)), "subhypergraph") == pytest.approx(899 - np.log(900))


def test_equal_components_share_and_others_get_nothing():
    star, pair = [[1, 1], [1, 0], [0, 1]], [[1], [1]]
    found = scores(sparse.block_diag([star, pair, star]), "clique", normalize=False)
    np.testing.assert_allclose(found**2, [1, 0.5, 0.5, 0, 0, 1, 0.5, 0.5])


def test_products_over_large_hyperedges_do_not_vanish():
    cells = np.zeros((1000, 2))
    cells[:600, 0] = cells[400:, 1] = 1
    found = scores(cells, "H")
    assert (found[500] / found[0]) ** 600 == pytest.approx(2, rel=1e-4)
    with pytest.warns(NotConverged, match="Z centrality has stalled"):
        scores(cells, "Z")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"type": "katz"}, "needs `alpha`"),
        ({"type": "katz", "alpha": 1}, "must be below 1,"),
        ({"damping": 1}, "`damping`"),
        ({"type": "H", "sort_by": "clique"}, "`sort_by`"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(hn.BadInput, match=message):
        hn.hg_centrality(hn.Hypergraph([[1], [1]]), **options)
