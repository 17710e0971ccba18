"""Time and peak memory as the corpus grows, and with a second copy running.

python -m benchmarks.scale [DOCUMENTS ...]
"""

import argparse
import resource
import sys
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import NamedTuple

import numpy as np

import hypernets_py as hn
from hypernets_py.ports.hypergraphs import spectral
from hypernets_py.runtime.threads import thread_map, worker_count

from .data import generated_corpus
from .harness import duration

N_BOOT = 4
KS = range(2, 9)
HEADER = (
    "| Documents | Memberships | Build | `hg_cluster`, k = 8 "
    f"| `hg_stability`, k = 2 to 8, {N_BOOT} subsamples | Each further subsample "
    "| So the default 100 | Peak memory |\n|--:|--:|--:|--:|--:|--:|--:|--:|"
)


class Measures(NamedTuple):
    cells: int
    seconds: list[float]
    per_subsample: float
    peak_bytes: int


def analyse(table):
    """The hypergraph, and the seconds that each of the three steps took."""
    marks = [time.perf_counter()]
    hg = hn.text_hypergraph(table, "text", "doc", min_count=3)
    marks.append(time.perf_counter())
    hn.hg_cluster(hg, 8, seed=1)
    marks.append(time.perf_counter())
    hn.hg_stability(hg, KS, n_boot=N_BOOT, progress=False)
    return hg, np.diff([*marks, time.perf_counter()]).tolist()


def seconds_per_subsample(hg):
    """What a subsample adds to a study. It is timed apart from the fit of the whole."""
    n, random = len(hg.nodes), np.random.default_rng(0)
    starts = spectral.seeded_starts(n // 2, KS, 25, 1, "Rejection")
    draws = [random.permutation(n)[: n // 2] for _ in range(max(N_BOOT, worker_count(None)))]
    begun = time.perf_counter()
    thread_map(lambda rows: spectral.partitions(hg.incidence[rows], "zhou", starts), draws)
    return (time.perf_counter() - begun) / len(draws)


def measure(n_documents):
    """Run in a process of its own, so that the peak is this size's. It includes the texts."""
    warnings.simplefilter("ignore")
    analyse(generated_corpus(500))
    hg, seconds = analyse(generated_corpus(n_documents, mean_words=200))
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    return Measures(hg.incidence.nnz, seconds, seconds_per_subsample(hg), peak)


def in_processes(sizes):
    with ProcessPoolExecutor(len(sizes), get_context("spawn")) as pool:
        return list(pool.map(measure, sizes))


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scale", description=__doc__)
    parser.add_argument("documents", nargs="*", type=int, default=[20_000, 200_000])
    sizes, alone = parser.parse_args().documents, {}
    print(HEADER)
    for n in sizes:
        [(cells, seconds, each, peak)] = in_processes([n])
        alone[n], default_study = sum(seconds), seconds[-1] + (100 - N_BOOT) * each
        steps = " | ".join(duration(step) for step in (*seconds, each, default_study))
        print(f"| {n:,} | {cells:,} | {steps} | {peak / 1e9:.2f} GB |", flush=True)
    n = min(sizes)
    together = max(sum(copy.seconds) for copy in in_processes([n, n]))
    ratio = together / alone[n]
    print(f"\nOn {n:,} documents, two copies at once take {ratio:.1f} times as long as one.")


if __name__ == "__main__":
    main()
