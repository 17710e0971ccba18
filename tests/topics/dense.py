"""The formulas of the verbs, written plainly on dense arrays, and small inputs to try them on."""

import itertools
import math

import numpy as np
from hypothesis import strategies as st
from scipy.stats import rankdata

import hypernets_py as hn

seeds = st.integers(0, 2**32 - 1)
WORDS = ["".join(letters) for letters in itertools.product("bdgkm", "aeiou")]


def corpus(seed, weight="n"):
    """A connected bag of words, and labels for some of its documents."""
    random = np.random.default_rng(seed)
    n, k = random.integers(8, 25), random.integers(2, 5)
    chances = 1 / np.arange(1, len(WORDS) + 1)
    draws = (
        random.choice(WORDS, random.integers(1, 12), p=chances / chances.sum()) for _ in range(n)
    )
    texts = {f"d{i}": " ".join(["the", *words]) for i, words in enumerate(draws)}
    hg = hn.text_hypergraph(texts, weight=weight)
    codes = random.permutation(np.append(np.arange(k), random.integers(-1, k, n - k)))
    labels = {node: f"t{code}" for node, code in zip(hg.nodes, codes, strict=True) if code >= 0}
    return hg, labels, codes == np.arange(k)[:, None]


def counts_of(hg):
    table = hn.hg_get(hg, "weights").pivot(index="doc", columns="word", values="count")
    return table.loc[hg.nodes, hg.hyperedges].fillna(0).to_numpy()


def scattered(seed, most_nodes=30):
    """Weighted cells that often leave isolated nodes, empty hyperedges and several components."""
    random = np.random.default_rng(seed)
    n = random.integers(2, most_nodes)
    m = random.integers(1, 2 * n)
    cells = random.integers(1, 5, (n, m)) * (random.random((n, m)) < random.uniform(0.5, 3) / n)
    cells[:2, 0] = 1
    return cells.astype(float)


def chain(n):
    return np.eye(n, n - 1) + np.eye(n, n - 1, -1)


def pagerank(x, damping=0.85, restart=None, weights=None):
    used = x.any(axis=0)
    x = x[:, used]
    weights = [1 + cells[cells > 0].std() for cells in x.T] if weights is None else weights[used]
    choose_edge = (x > 0) * weights
    step = choose_edge / choose_edge.sum(axis=1, keepdims=True) @ (x / x.sum(axis=0)).T
    restart = np.full(len(x), 1 / len(x)) if restart is None else restart / restart.sum()
    return np.linalg.solve(np.eye(len(x)) - damping * step.T, (1 - damping) * restart)


def keyword_scores(hg, members, type):
    x, counts = hg.incidence.toarray(), members @ counts_of(hg)
    if type == "mass":
        return members @ x
    if type == "frequency":
        return counts
    if type == "ctfidf":
        lengths = counts.sum(axis=1, keepdims=True)
        return counts / lengths * np.log(lengths.mean() // 1 / np.maximum(counts.sum(0), 1) + 1)
    scores = np.zeros(counts.shape)
    for topic, rows in enumerate(members):
        used = counts[topic] > 0
        scores[topic, used] = pagerank(x[rows][:, used].T)
    return scores


def coherence(holds, top, type):
    terms = []
    for a, b in itertools.combinations(top, 2):
        both, first, second = (
            (holds[:, a] & holds[:, b]).sum(),
            holds[:, a].sum(),
            holds[:, b].sum(),
        )
        if type == "umass":
            terms.append(math.log((both + 0.01) / (first + 0.01)))
        elif both in (0, len(holds)):
            terms.append(1 if both else -1)
        else:
            terms.append(math.log(both * len(holds) / first / second) / math.log(len(holds) / both))
    return (np.sum if type == "umass" else np.mean)(terms) if terms else math.nan


def frex(counts, topic, top, weight):
    used = counts.any(axis=0)
    beta = counts[:, used] / counts.sum(axis=1, keepdims=True)
    own = beta / np.array([math.fsum(column) for column in beta.T])
    frequent, exclusive = (rankdata(values[topic]) / used.sum() for values in (beta, own))
    return (1 / (weight / exclusive + (1 - weight) / frequent))[np.cumsum(used)[top] - 1].sum()
