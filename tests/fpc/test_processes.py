"""Slow scikit-learn fits in other processes."""

import os
import threading
import warnings

import numpy as np
import pytest
from sklearn.base import BaseEstimator

import hypernets_py as hn
from hypernets_py.ports.fpc import user_methods

POINTS = np.random.default_rng(0).normal(size=(40, 2))


def clusterer(**attributes):
    class Threshold(BaseEstimator):  # A local class is pickled whole, as one from a script is.
        def __init__(self, random_state=None):
            self.random_state = random_state

        def fit_predict(self, X):
            warnings.warn(f"process {os.getpid()}", stacklevel=1)
            return X[:, 0] > np.random.default_rng(self.random_state).normal()

    return type("Threshold", (Threshold,), attributes)()


def scores_and_processes(estimator, n_jobs):
    with pytest.warns(UserWarning, match="process") as caught:
        fit = hn.clusterboot(POINTS, 4, clustermethod=estimator, seed=1, n_jobs=n_jobs)
    return fit.bootresult.tolist(), {str(warning.message) for warning in caught}


@pytest.fixture
def every_fit_is_slow(monkeypatch):
    monkeypatch.setattr(user_methods, "_WORTH_PROCESSES", 0)
    monkeypatch.setattr(user_methods, "_FIRST_CALL", 0)


def test_quick_fits_stay_here():
    assert scores_and_processes(clusterer(), 2)[1] == {f"process {os.getpid()}"}


@pytest.mark.usefixtures("every_fit_is_slow")
def test_slow_fits_go_to_processes_and_give_the_same_result():
    (serial, here), (parallel, there) = (scores_and_processes(clusterer(), n) for n in (1, 2))
    assert parallel == serial
    assert len(here) == 1 < len(there)


@pytest.mark.usefixtures("every_fit_is_slow")
def test_what_cannot_be_pickled_is_fitted_here():
    locked = clusterer(lock=threading.Lock())
    assert scores_and_processes(locked, 2) == scores_and_processes(locked, 1)
