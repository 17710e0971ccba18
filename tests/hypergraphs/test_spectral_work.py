"""The shortcuts of the eigensolver and of its k-means."""

import numpy as np
import pytest
from scipy.sparse import csr_array

import hypernets_py as hn
from hypernets_py.errors import ArbitraryResult
from hypernets_py.ports.base.kmeans import finished
from hypernets_py.ports.base.kmeans.best import best_fit, stopped_early
from hypernets_py.ports.hypergraphs import probe
from hypernets_py.ports.hypergraphs.krylov import Krylov
from hypernets_py.ports.hypergraphs.spectrum import iterative_spectrum
from hypernets_py.ports.hypergraphs.transition import similarity
from hypernets_py.ports.hypergraphs.walk_operator import dense


def random_cells(n, seed):
    ring = np.eye(n) + np.roll(np.eye(n), 1, axis=0)
    return np.hstack([ring, np.random.default_rng(seed).random((n, n)) < 8 / n])


@pytest.mark.parametrize("type", ["zhou", "random_walk"])
@pytest.mark.parametrize("n_links", [1, 2, 3])
def test_a_repeated_eigenvalue_is_found_among_many_close_ones(type, n_links):
    # Four equal twigs on the same hyperedges give one eigenvalue three times over.
    cells = random_cells(400, n_links)
    links = np.tile(np.arange(800) < n_links, (4, 1))
    cells = np.block([[cells, np.zeros((400, 8))], [links, np.repeat(np.eye(4), 2, axis=1)]])
    whole = similarity(csr_array(cells), type)
    values = 1 - np.linalg.eigvalsh(dense(whole.walk))[::-1]
    first = np.flatnonzero(np.diff(values) < 1e-12)[0]
    for count in range(first + 1, first + 5):
        found = iterative_spectrum(whole, count)
        np.testing.assert_allclose(found.values, values[:count], atol=1e-11)
        assert found.last_is_tied == (count < first + 3)


@pytest.mark.parametrize("steps", [6, 12, 20, 30])
def test_rough_runners_up_cannot_hide_an_eigenvalue_from_the_probe(steps):
    whole, random = similarity(csr_array(random_cells(300, 0)), "zhou"), np.random.default_rng(0)
    found, second = np.sqrt(whole.pi)[None], np.linalg.eigvalsh(dense(whole.walk))[-2]
    basis = Krylov(whole.walk, steps, found)
    basis.aim(random.standard_normal(300))
    basis.grow(steps)
    values, mixtures = np.linalg.eigh(basis.projected[:steps, :steps], UPLO="U")
    residuals = np.abs(basis.projected[steps, steps - 1] * mixtures[-1])
    pairs = probe.RitzPairs(
        values[::-1], residuals[::-1], (mixtures.T @ basis.vectors[:steps])[::-1]
    )
    noise = random.standard_normal(300)
    assert not probe.nothing_reaches(whole.walk, second - 1e-12, found, pairs, noise, 80)
    assert probe.nothing_reaches(whole.walk, second + 0.25, found, pairs, noise, 80)


def test_k_means_does_not_trade_copies_until_it_runs_out(monkeypatch):
    faults = []

    def noting(*arguments, **options):
        fit = best_fit(*arguments, **options)
        faults.extend(fit.faults)
        return fit

    monkeypatch.setattr(finished, "best_fit", noting)
    rows = np.append(np.arange(40), np.zeros(3_960, int))
    with pytest.warns(ArbitraryResult, match="repeat another"):
        hn.hg_cluster(hn.Hypergraph(random_cells(40, 0)[rows]), 8, seed=1)
    assert faults == [0] * 25


def test_a_start_that_stops_early_leaves_its_centres_and_total():
    x = np.random.default_rng(0).random((300, 3))
    starts = x[:30].reshape(5, 6, 3)
    fit = best_fit(x, starts, iter_max=1)
    assert fit.stops
    for start, (centres, total) in zip(starts[stopped_early(fit.faults)], fit.stops, strict=True):
        alone = best_fit(x, start[None], iter_max=1)
        assert (centres.tolist(), total) == (alone.centres.tolist(), alone.total)
