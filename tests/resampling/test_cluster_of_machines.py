"""Runs on a real Dask cluster of separate processes, on loopback."""

import collections
import os
import signal
import time

import joblib
import numpy as np
import pytest
from distributed import Client, LocalCluster, WorkerPlugin

import hypernets_py as hn
from hypernets_py.cli.main import main
from hypernets_py.resampling.backends import backend_results, chosen_backend

POINTS = np.random.default_rng(0).normal(size=(120, 3))


@pytest.fixture(scope="module")
def client():
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as connected:
        yield connected


@pytest.fixture(scope="module")
def hg():
    return hn.text_hypergraph(hn.demo_corpus(), "text", "doc", stop_words=hn.stop_words_en())


def finished_by_worker(client):
    return client.run(lambda dask_worker: dask_worker.state.executed_count)


def test_stability_and_clusterboot_equal_one_thread(client, hg):
    def both(**options):
        runs = hn.hg_stability(hg, [3, 6], n_boot=40, what="runs", **options)
        boot = hn.clusterboot(POINTS, B=30, clustermethod=hn.kmeansCBI, k=4, seed=1, **options)
        return runs["jaccard"].tolist(), boot.bootresult.tolist()

    expected, before = both(n_jobs=1), finished_by_worker(client)
    with joblib.parallel_config("dask"):
        assert both() == expected
    assert finished_by_worker(client) != before


def test_pvclust_and_consensus_equal_one_thread(client):
    table = np.random.default_rng(0).normal(size=(80, 40))

    def both(**options):
        counts = hn.pvclust(table, nboot=5, iseed=1, **options).count
        consensus = hn.ConsensusClusterPlus(table, seed=1, **options)[3].consensusMatrix
        return counts.to_numpy().tolist(), consensus.tolist()

    expected, before = both(n_jobs=1), finished_by_worker(client)
    with joblib.parallel_config("dask"):
        assert both() == expected
    assert finished_by_worker(client) != before


def test_both_workers_take_part_and_each_gets_the_data_once(client, tmp_path):
    def copy_used(shared, task):
        (tmp_path / str(os.getpid())).touch()
        if len(list(tmp_path.iterdir())) < 2:  # Dask moves only work that is worth moving.
            time.sleep(1)
        return os.getpid(), shared.setdefault(os.getpid(), task)

    shared = {"bulk": np.ones(100_000)}
    client.amm.stop()  # Or Dask may drop a worker's copy while that worker is idle.
    with joblib.parallel_config("dask"):
        used = list(backend_results(chosen_backend(), copy_used, shared, range(40), None))
        used += backend_results(chosen_backend(), copy_used, shared, range(40, 80), None)
    client.amm.start()
    copies = collections.Counter(pid for pid, _ in set(used))
    assert list(copies.values()) == [1, 1]


def test_an_error_in_a_worker_is_the_serial_one(client):
    repeats = [[0, 1]] * 6 + [[5, 2], [9, 7]]
    with pytest.raises(hn.HypernetsError) as serial:
        hn.clusterboot(repeats, clustermethod=hn.kmeansCBI, k=3, seed=7)
    with joblib.parallel_config("dask"), pytest.raises(hn.HypernetsError) as spread:
        hn.clusterboot(repeats, clustermethod=hn.kmeansCBI, k=3, seed=7)
    assert str(spread.value) == str(serial.value)


def test_the_command_takes_a_scheduler(client, tmp_path, capsys):
    hn.demo_corpus().to_csv(tmp_path / "demo.csv", index=False)
    command = ["stability", str(tmp_path / "demo.csv"), "--k", "3:5", "--n-boot", "9"]
    assert main(command) == 0
    expected, before = capsys.readouterr().out, finished_by_worker(client)
    assert main([*command, "--scheduler", client.scheduler.address]) == 0
    assert capsys.readouterr().out == expected
    assert finished_by_worker(client) != before


def test_killing_the_worker_that_first_held_the_data_changes_nothing(client, hg, tmp_path):
    class DieMidRun(WorkerPlugin):
        holds_data, runs = False, 0

        def transition(self, key, start, finish, **_):
            self.holds_data |= finish == "executing" and "itself" in str(key)
            self.runs += finish == "executing"
            if self.holds_data and self.runs == 4 and not (tmp_path / "killed").exists():
                (tmp_path / "killed").touch()
                os.kill(os.getpid(), signal.SIGKILL)

    expected = hn.hg_stability(hg, range(2, 9), n_boot=300, what="runs", n_jobs=1)
    client.register_plugin(DieMidRun())
    with joblib.parallel_config("dask"):
        found = hn.hg_stability(hg, range(2, 9), n_boot=300, what="runs")
    assert (tmp_path / "killed").exists()
    assert found.equals(expected)
