"""What must hold for the Laplacians of any connected, weighted hypergraph. No R is involved."""

import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose
from scipy.sparse import csgraph

import hypernets_py as hn
from hypernets_py.ports.hypergraphs.spectrum import iterative_spectrum
from hypernets_py.ports.hypergraphs.transition import similarity
from hypernets_py.runtime.blas import single_threaded_blas

pytestmark = pytest.mark.filterwarnings("ignore:.*Laplacian ignore")

WEIGHTS = st.floats(0.05, 20)
each_type = pytest.mark.parametrize("type", ["zhou", "random_walk"])


@pytest.fixture(autouse=True)
def _one_blas_thread():
    with single_threaded_blas():  # On matrices this small, more threads only spin.
        yield


@st.composite
def incidences(draw, edge_size=None):
    """A weighted incidence matrix. Each hyperedge meets an earlier one, so it is connected."""
    n = draw(st.integers(3, 14))
    edges = [{node, draw(st.integers(0, node - 1))} for node in range(1, n)]
    further = st.sets(st.integers(0, n - 1), min_size=edge_size or 1, max_size=edge_size)
    edges += draw(st.lists(further, max_size=10))
    if edge_size is None:
        edges = [edge | draw(st.sets(st.integers(0, n - 1), max_size=2)) for edge in edges]
    pattern = np.array([[node in edge for edge in edges] for node in range(n)])
    return pattern * draw(arrays(float, pattern.shape, elements=WEIGHTS, fill=st.nothing()))


def edge_weights_for(cells):
    return arrays(float, cells.shape[1], elements=WEIGHTS, fill=st.nothing())


def hypergraph(cells, names=None, sparse=False):
    """Nodes and hyperedges keep the order of `cells`, unless `names` sort otherwise."""
    rows, columns = np.nonzero(cells)
    names = np.array(names or [f"n{row:04}" for row in range(len(cells))])
    table = pd.DataFrame({"node": names[rows], "edge": [f"e{column:04}" for column in columns]})
    table["cell"] = cells[rows, columns]
    return hn.group_hypergraph(table, actor="node", group="edge", weight="cell", sparse=sparse)


def laplacian(cells, type, edge_weights=None):
    return hn.hg_laplacian(hypergraph(cells), type=type, edge_weights=edge_weights)


def dense(result):
    return np.asarray(result.matrix)


def assert_close(got, want):
    assert_allclose(got, want, rtol=0, atol=1e-9)


@each_type
@given(cells=incidences(), data=st.data())
def test_it_is_symmetric_with_a_bounded_spectrum(type, cells, data):
    matrix = dense(laplacian(cells, type, data.draw(st.none() | edge_weights_for(cells))))
    assert_close(matrix, matrix.T)
    values = np.linalg.eigvalsh(matrix)
    assert values[0] >= -1e-9
    assert values[-1] <= (1 if type == "zhou" else 2) + 1e-9


@each_type
@given(cells=incidences(), data=st.data())
def test_the_root_of_pi_spans_the_null_space(type, cells, data):
    result = laplacian(cells, type, data.draw(st.none() | edge_weights_for(cells)))
    pi = np.asarray(result.pi)
    assert (pi > 0).all()
    assert_close(pi.sum(), 1)
    assert_close(dense(result) @ np.sqrt(pi), 0)
    assert np.linalg.eigvalsh(dense(result))[1] > 1e-12


@each_type
@given(cells=incidences(), data=st.data())
def test_renaming_nodes_permutes_it(type, cells, data):
    places = data.draw(st.permutations(range(len(cells))))
    renamed = hn.hg_laplacian(hypergraph(cells, [f"n{place:04}" for place in places]), type=type)
    assert_close(dense(renamed)[np.ix_(places, places)], dense(laplacian(cells, type)))


@each_type
@given(cells=incidences(), factor=st.floats(1e-6, 1e6), data=st.data())
def test_the_scale_of_the_edge_weights_does_not_matter(type, cells, factor, data):
    w = data.draw(edge_weights_for(cells))
    assert_close(dense(laplacian(cells, type, w * factor)), dense(laplacian(cells, type, w)))


@each_type
@given(cells=incidences(), data=st.data())
def test_the_scale_of_a_hyperedge_does_not_matter(type, cells, data):
    w, factors = data.draw(edge_weights_for(cells)), data.draw(edge_weights_for(cells))
    assert_close(dense(laplacian(cells * factors, type, w)), dense(laplacian(cells, type, w)))


@given(cells=incidences(), data=st.data())
def test_the_types_agree_on_binary_cells(cells, data):
    w = data.draw(st.none() | edge_weights_for(cells))
    walk = laplacian(np.sign(cells), "random_walk", w)
    zhou = laplacian(cells, "zhou", w)  # This type ignores the values of the cells.
    assert_close(dense(walk), dense(zhou))
    assert_close(walk.pi, zhou.pi)


@given(cells=incidences(edge_size=2), data=st.data())
def test_on_a_graph_zhou_is_half_the_normalised_laplacian(cells, data):
    w = data.draw(edge_weights_for(cells))
    adjacency = np.sign(cells) * w @ np.sign(cells).T
    np.fill_diagonal(adjacency, 0)
    assert_close(dense(laplacian(cells, "zhou", w)), csgraph.laplacian(adjacency, normed=True) / 2)


@each_type
@given(cells=incidences(), rng=st.integers(0, 99).map(np.random.default_rng))
def test_the_operator_is_the_matrix(type, cells, rng):
    result, block = laplacian(cells, type), rng.normal(size=(len(cells), 3))
    assert_close(result.operator @ block, dense(result) @ block)
    assert_close(result.operator @ block[:, 0], dense(result) @ block[:, 0])


def assert_iterative_spectrum_is_the_dense_one(cells, type, k):
    hg = hypergraph(cells, sparse=True)
    matrix = dense(hn.hg_laplacian(hg, type=type))
    values = np.linalg.eigvalsh(matrix)
    # Called directly, since the public function turns to the dense solver for small inputs.
    found = iterative_spectrum(similarity(hg.incidence, type), k)
    assert_close(found.values, values[:k])
    assert_close(matrix @ found.vectors, found.vectors * found.values)
    assert_close(found.vectors.T @ found.vectors, np.eye(k))
    with_next = iterative_spectrum(similarity(hg.incidence, type), k, and_next=True)
    assert_close(with_next.values, values[: k + 1])
    assert found.is_tied(k) == (values[k] - values[k - 1] < 1e-9)
    assert_close(hn.hg_cluster(hg, k, type=type, what="eigenvalues")["value"], values[: k + 1])


@each_type
@given(n=st.integers(20, 400), k=st.integers(2, 12), seed=st.integers(0, 2**32))
def test_the_iterative_spectrum_is_the_dense_one(type, n, k, seed):
    rng = np.random.default_rng(seed)
    ring = np.eye(n) + np.roll(np.eye(n), 1, axis=0)
    cells = np.hstack([ring, rng.random((n, n // 2)) < 6 / n]) * rng.gamma(2, size=(n, n + n // 2))
    assert_iterative_spectrum_is_the_dense_one(cells, type, k)


@each_type
@pytest.mark.filterwarnings("ignore::hypernets_py.errors.ArbitraryResult")
@given(petal=incidences(), n_petals=st.integers(3, 40), k=st.integers(2, 6))
def test_no_copy_of_a_repeated_eigenvalue_is_missed(type, petal, n_petals, k):
    # Equal petals on one hub: each of their eigenvalues repeats `n_petals` - 1 times.
    hub = np.tile(np.arange(len(petal)) == 0, n_petals)
    cells = np.column_stack([np.kron(np.eye(n_petals), petal), hub])
    assert_iterative_spectrum_is_the_dense_one(cells, type, k)


@each_type
@pytest.mark.filterwarnings("ignore::hypernets_py.errors.HypernetsWarning")
@given(cells=incidences(), seed=st.integers(1, 1000), data=st.data())
def test_the_symnmf_objective_never_rises(type, cells, seed, data):
    hg, k = hypergraph(cells), data.draw(st.integers(2, len(cells) - 1))
    target = np.eye(len(cells)) - dense(hn.hg_laplacian(hg, type=type))
    arguments = {"algorithm": "symnmf", "what": "embedding", "nstart": 1, "tol": 1e-15}

    def objective(steps):
        table = hn.hg_cluster(hg, k, type=type, seed=seed, max_iter=steps, **arguments)
        factor = table.filter(like="dim").to_numpy()
        return np.sum((target - factor @ factor.T) ** 2)

    path = [objective(steps) for steps in (*range(1, 9), 50, 51, 300)]
    assert all(after <= before + 1e-10 for before, after in itertools.pairwise(path))
    assert path[-1] < path[0]
