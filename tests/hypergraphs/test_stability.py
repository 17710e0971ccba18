import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

import hypernets_py as hn
from hypernets_py.errors import DisconnectedRuns


@pytest.mark.parametrize("type", ["zhou", "random_walk"])
def test_runs_and_nodes_are_those_of_refitting_by_hand(themed, type):
    k, n_boot, generator = 6, 5, hn.RRandom(8)
    whole = hn.hg_cluster(themed, k, type, seed=8).set_index("node")["cluster"]
    jaccard, matched = [], []
    for _ in range(n_boot):
        rows = generator.sample(400, 200) - 1
        part = hn.Hypergraph(themed.incidence[rows], themed.nodes[rows])
        refit = hn.hg_cluster(part, k, type, seed=8).set_index("node")["cluster"]
        both = pd.crosstab(whole[refit.index], refit)
        index = both / (both.sum(axis=1).to_numpy()[:, None] + both.sum().to_numpy() - both)
        jaccard.append(index.max(axis=1))
        matched.append(refit == whole[refit.index].map(index.idxmax(axis=1)))

    # A larger k beside it changes the eigensolve, and must not change the result.
    options = {"k": [k, 9], "type": type, "n_boot": n_boot, "seed": 8}
    runs = hn.hg_stability(themed, what="runs", **options).query("k == 6")
    found = runs.pivot(index="run", columns="cluster", values="jaccard")
    np.testing.assert_array_equal(found, jaccard)
    nodes = hn.hg_stability(themed, what="nodes", **options).query("k == 6").set_index("node")
    matched = pd.concat(matched, axis=1).astype(float).reindex(themed.nodes)
    assert nodes["cluster"].equals(whole)
    np.testing.assert_array_equal(nodes["n_drawn"], matched.count(axis=1))
    np.testing.assert_array_equal(nodes["stability"], matched.mean(axis=1))


def test_disconnected_runs_have_no_score():
    path = hn.Hypergraph(np.eye(20, 19) + np.eye(20, 19, k=-1))
    with pytest.warns(DisconnectedRuns, match="4 of 4"):
        runs, nodes = (hn.hg_stability(path, 2, n_boot=4, what=what) for what in ("runs", "nodes"))
    assert runs["jaccard"].isna().tolist() == [True] * 8
    assert nodes["stability"].isna().all()
    assert nodes["n_drawn"].sum() == 0


def test_threads_and_simultaneous_calls_change_nothing(themed):
    def runs(n_jobs):
        return hn.hg_stability(themed, [2, 7], "random_walk", n_boot=8, what="runs", n_jobs=n_jobs)

    expected = runs(1)
    with ThreadPoolExecutor(4) as pool:
        assert all(found.equals(expected) for found in pool.map(runs, [1, 2, 5, None, -2]))


def test_the_bar_is_shown_only_on_request_outside_a_terminal(themed, capsys):
    hn.hg_stability(themed, 2, n_boot=3)
    assert "run" not in capsys.readouterr().err.replace("Later runs", "")
    hn.hg_stability(themed, 2, n_boot=3, progress=True)
    assert "/4" in capsys.readouterr().err


@pytest.mark.usefixtures("interruptible")
def test_ctrl_c_stops_the_work_and_its_threads(themed):
    hn.hg_stability(themed, 2, n_boot=1)
    before = set(threading.enumerate())
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):  # Left alone, this would outlast the test's time limit.
        hn.hg_stability(themed, range(2, 30), n_boot=20_000, n_jobs=2)
    while set(threading.enumerate()) - before:
        time.sleep(0.01)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"k": []}, "empty"),
        ({"k": [2, 2.5]}, "whole number"),
        ({"k": range(2, 10**12)}, "less than the number of nodes"),
        ({"k": 2, "n_boot": 2.5}, "whole number"),
        ({"k": 2, "n_boot": 10**10}, "Lower `n_boot`"),
        ({"k": 2, "seed": None}, "whole number"),
        ({"k": 2, "seed": hn.RRandom(1)}, "whole number"),
        ({"k": 5, "fraction": 0.01}, "4 of the 400 nodes"),
        ({"k": 2, "resample": "seeds", "what": "nodes"}, "'subset'"),
    ],
)
def test_bad_input(themed, arguments, message):
    with pytest.raises(hn.BadInput, match=message):
        hn.hg_stability(themed, **arguments)
