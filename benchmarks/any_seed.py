"""How often `verify --any-seed` rejects true tables, and tables with one score moved by 0.15.

Run ``python -m benchmarks.any_seed [TRIALS]``. The trials of a study share one set of reruns.
"""

import sys

import numpy as np
from sklearn.datasets import load_iris

import hypernets_py as hn
from hypernets_py.analysis.calls import Call
from hypernets_py.analysis.declaration import analysis_of
from hypernets_py.audit.any_seed import Reruns
from hypernets_py.audit.compare import Tolerance
from hypernets_py.audit.saved import read_saved


def rates(name: str, call: Call, keys: list[str], score: str, n_trials: int) -> None:
    reruns = Reruns(call, Tolerance(columns=analysis_of(call).columns_of(call)))
    rejected, rng = [0, 0], np.random.default_rng(1)
    for trial in range(n_trials):
        result = call.changed(seed=50_000 + trial * analysis_of(call).seed_step(call)).result
        true = getattr(result, "table", result)[[*keys, score]].round(2)
        moved, row = true.copy(), rng.integers(len(true))
        is_up = true.loc[row, score] <= 0.85 and rng.random() < 0.5
        moved.loc[row, score] = round(true.loc[row, score] + (0.15 if is_up else -0.15), 2)
        for which, table in enumerate((true, moved)):
            rejected[which] += not reruns.test(read_saved(table, None, call, []))
    print(f"{name}: rejected {rejected[0]} true and {rejected[1]} moved, of {n_trials}", flush=True)


if __name__ == "__main__":
    n_trials = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    boot = Call(hn.clusterboot, load_iris().data, {"clustermethod": hn.kmeansCBI, "k": 3})
    rates("iris, with the clusters' sizes", boot, ["cluster", "size"], "jaccard", n_trials)
    rates("iris, scores alone", boot, ["cluster"], "jaccard", n_trials)
    hg = hn.text_hypergraph(hn.demo_corpus(), "text", "doc", stop_words=hn.stop_words_en())
    rates("demo", Call(hn.hg_stability, hg, {"k": range(2, 6)}), ["k"], "mean_jaccard", n_trials)
