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

import hypernets_py as hn

from .data import generated_corpus

HEADER = (
    "| Documents | Memberships | Build | `hg_cluster`, k = 8 | `hg_stability`, k = 4 and 8, 4 runs "
    "| Peak memory |\n|--:|--:|--:|--:|--:|--:|"
)


def analyse(table):
    """The hypergraph, and the seconds that each of the three steps took."""
    marks = [time.perf_counter()]
    hg = hn.text_hypergraph(table, "text", "doc", min_count=3)
    marks.append(time.perf_counter())
    hn.hg_cluster(hg, 8, seed=1)
    marks.append(time.perf_counter())
    hn.hg_stability(hg, [4, 8], n_boot=4, progress=False)
    return hg, [
        after - before
        for before, after in zip(marks, [*marks[1:], time.perf_counter()], strict=True)
    ]


def measure(n_documents):
    """Run in a process of its own, so that the peak is this size's. It includes the texts."""
    warnings.simplefilter("ignore")
    analyse(generated_corpus(500))
    hg, seconds = analyse(generated_corpus(n_documents, mean_words=200))
    unit = 1 if sys.platform == "darwin" else 1024
    return hg.incidence.nnz, seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


def in_processes(sizes):
    with ProcessPoolExecutor(len(sizes), get_context("spawn")) as pool:
        return list(pool.map(measure, sizes))


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scale", description=__doc__)
    parser.add_argument("documents", nargs="*", type=int, default=[20_000, 200_000])
    sizes, alone = parser.parse_args().documents, {}
    print(HEADER)
    for n in sizes:
        [(cells, seconds, peak)] = in_processes([n])
        alone[n], steps = sum(seconds), " | ".join(f"{step:.1f} s" for step in seconds)
        print(f"| {n:,} | {cells:,} | {steps} | {peak / 1e9:.2f} GB |", flush=True)
    n = min(sizes)
    together = max(sum(seconds) for _, seconds, _ in in_processes([n, n]))
    ratio = together / alone[n]
    print(f"\nOn {n:,} documents, two copies at once take {ratio:.1f} times as long as one.")


if __name__ == "__main__":
    main()
