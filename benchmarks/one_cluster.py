"""How often `find_clusters` reports clusters in data that have only one.

python -m benchmarks.one_cluster [--runs 200] [--seed 0] [--kinds gradient,uniform]
"""

import argparse
import itertools
import string

import numpy as np
import pandas as pd

import hypernets_py as hn

SIZES = (100, 300, 1000, 3000)
WORDS = np.array(
    ["".join(letters) + "q" for letters in itertools.product(*[string.ascii_lowercase] * 3)]
)


def _texts(random, shares, lengths):
    """Texts that mix one vocabulary for each column of `shares`."""
    size = random.choice([40, 300, 2000])
    weights = 1 / np.arange(1, size + 1) ** random.choice([0, 1])
    weights /= weights.sum()
    texts = []
    for share, length in zip(shares, lengths, strict=True):
        vocabularies = random.choice(len(share), length, p=share)
        texts.append(" ".join(WORDS[vocabularies * size + random.choice(size, length, p=weights)]))
    return texts


def _lengths(random, n):
    return random.poisson(random.choice([8, 30, 100]), n) + 2


def _uneven(random, n):
    return random.lognormal(3.5, 1, n).astype(int) + 2


def _memberships(random, n):
    chances = np.outer(random.lognormal(0, 0.5, n), random.lognormal(0, 0.7, n // 4))
    return hn.Hypergraph(random.random(chances.shape) < 5 * chances / chances.sum(axis=1).mean())


def _embeddings(random, n):
    d = random.choice([16, 64, 384])
    spreads = np.arange(1, d + 1) ** -random.choice([0, 0.5, 1])
    rows = (
        random.normal(size=(n, d)) * spreads
        + random.choice([0, 1]) * random.normal(size=d) * spreads
    )
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def _shape(random, n):
    return n, random.choice([2, 3, 5, 10])


def _correlated(random, values):
    """Half the time, mix the columns."""
    d = values.shape[1]
    return values @ random.normal(size=(d, d)) if random.random() < 0.5 else values


def _elongated(random, n):
    values = random.normal(size=_shape(random, n))
    values[:, 0] *= random.choice([3, 10])
    return _correlated(random, values)


def _skewed(random, n):
    draw = random.lognormal if random.random() < 0.5 else random.exponential
    return _correlated(random, draw(size=_shape(random, n)))


def _ratings(random, n):
    values = random.normal(size=_shape(random, n)) + random.normal(size=(n, 1))
    return np.clip(np.round(values), -2, 2)


def _mixed(random, n):
    table = pd.DataFrame(random.normal(size=_shape(random, n))).add_prefix("x")
    for column in range(random.integers(1, 4)):
        table[f"c{column}"] = random.choice(list("abcd")[: random.integers(2, 5)], n)
    return table


def _distances(random, n):
    return hn.dist(random.random(_shape(random, n)), random.choice(["euclidean", "manhattan"]))


KINDS = {
    "gradient": lambda r, n: _texts(r, r.dirichlet([1, 1], n), _lengths(r, n)),
    "three-way gradient": lambda r, n: _texts(r, r.dirichlet([1, 1, 1], n), _lengths(r, n)),
    "uneven gradient": lambda r, n: _texts(r, r.dirichlet([1, 1], n), _uneven(r, n)),
    "shuffled words": lambda r, n: _texts(r, np.ones((n, 1)), _lengths(r, n)),
    "uneven lengths": lambda r, n: _texts(r, np.ones((n, 1)), _uneven(r, n)),
    "memberships": _memberships,
    "embeddings": _embeddings,
    "gaussian": lambda r, n: r.normal(size=_shape(r, n)),
    "elongated": _elongated,
    "uniform": lambda r, n: _correlated(r, r.random(_shape(r, n))),
    "skewed": _skewed,
    "heavy tails": lambda r, n: r.standard_t(3, _shape(r, n)),
    "ratings": _ratings,
    "mixed": _mixed,
    "distances": _distances,
}


def trials(runs, seed=0, kinds=KINDS):
    """The kind, the number of rows and the data of each run."""
    cases = itertools.cycle(itertools.product(SIZES, kinds))
    for run, (n, kind) in zip(range(runs), cases, strict=False):
        yield kind, n, KINDS[kind](np.random.default_rng([seed, run]), n)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=240)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--kinds", type=lambda text: text.split(","), default=KINDS)
    parser.add_argument("--n-jobs", type=int)
    options = parser.parse_args()
    rows = []
    for kind, n, data in trials(options.runs, options.seed, options.kinds):
        found = hn.find_clusters(data, seed=len(rows) + 1, n_jobs=options.n_jobs)
        is_stable = (found.candidates["jaccard"] >= 0.75).any()
        rows.append({"kind": kind, "runs": 1, "stable": is_stable, "findings": bool(found.k)})
        if found.k:
            print(f"Run {len(rows)}, {kind}, {n} rows. {found}", flush=True)
    counts = pd.DataFrame(rows).groupby("kind", sort=False).sum()
    counts.loc["all"] = counts.sum()
    print(counts)


if __name__ == "__main__":
    main()
