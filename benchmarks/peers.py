"""The fastest ways we know to do the hypergraph work on SciPy and scikit-learn alone.

They do the same amount of work, and do not reproduce R.
"""

import numpy as np
from joblib import Parallel, delayed, parallel_config
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, eigs, eigsh
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize


def count_words(texts, stop_words):
    counter = CountVectorizer(token_pattern=r"[^\W\d_]+", stop_words=stop_words)
    return counter.fit_transform(texts)


def zhou_factor(incidence):
    """H, with HHᵀ = I - L."""
    pattern = sparse.csr_array(incidence > 0, dtype=float)
    pattern = pattern[:, pattern.sum(axis=0) > 0]
    by_node, by_edge = (sparse.diags_array(pattern.sum(axis=axis) ** -0.5) for axis in (1, 0))
    return (by_node @ pattern @ by_edge).tocsr()


def zhou_product(incidence):
    """A function that multiplies by I - L, for Zhou's Laplacian."""
    factor = zhou_factor(incidence)
    transposed = factor.T
    return lambda vector: factor @ (transposed @ vector)


def random_walk_product(incidence):
    """The same for the random walk P = UVᵀ: the symmetric part of Π^½ P Π^-½."""
    cells = sparse.csr_array(incidence[:, incidence.sum(axis=0) > 0], dtype=float)
    pattern = sparse.csr_array(cells > 0, dtype=float)
    sizes, totals = pattern.sum(axis=0), cells.sum(axis=0)
    variances = cells.power(2).sum(axis=0) / sizes - (totals / sizes) ** 2
    weights = 1 + np.sqrt(np.maximum(variances, 0))
    u = sparse.diags_array(1 / (pattern @ weights)) @ pattern @ sparse.diags_array(weights / totals)
    u_back, cells_back, n = u.T, cells.T, cells.shape[0]
    step = LinearOperator((n, n), lambda pi: cells @ (u_back @ pi), dtype=float)
    root = np.sqrt(np.abs(eigs(step, 1, v0=pattern @ weights, tol=1e-10)[1][:, 0]))
    return lambda x: (root * (u @ (cells_back @ (x / root))) + step.matvec(root * x) / root) / 2


def spectral_labels(incidence, ks, type):
    """One ARPACK solve, then k-means from 25 starts for each k."""
    product = {"zhou": zhou_product, "random_walk": random_walk_product}[type](incidence)
    operator = LinearOperator((incidence.shape[0],) * 2, product, dtype=float)
    vectors = eigsh(operator, max(ks), which="LA", tol=1e-10)[1]
    return [
        KMeans(k, n_init=25, random_state=1).fit_predict(normalize(vectors[:, -k:])) for k in ks
    ]


def subsample_labels(incidence, ks, type, n_runs):
    """`spectral_labels` of half-samples, in one single-threaded process per core."""
    n, random = incidence.shape[0], np.random.default_rng(1)
    halves = (incidence[random.choice(n, n // 2, replace=False)] for _ in range(n_runs))
    with parallel_config("loky", inner_max_num_threads=1):
        return Parallel(-1)(delayed(spectral_labels)(half, ks, type) for half in halves)


def dense_symnmf(matrix, starts, max_iter=500, tol=1e-6):
    """SymNMF's steps on a dense T, with one product per step and no n-by-n residual."""
    norm, fits = np.square(matrix).sum(), []

    def measured(factor):
        product, gram = matrix @ factor, factor.T @ factor
        return norm - 2 * np.vdot(factor, product) + np.vdot(gram, gram), factor, product, gram

    for start in starts:
        objective, factor, product, gram = measured(start * np.sqrt(matrix.mean() / start.shape[1]))
        for _ in range(max_iter):
            proposal = factor * np.sqrt(product / np.maximum(factor @ gram, 1e-12))
            for weight in 0.5 ** np.arange(22):
                trial = measured(np.maximum((1 - weight) * factor + weight * proposal, 1e-12))
                if trial[0] <= objective * (1 + 1e-12):
                    break
            before, (objective, factor, product, gram) = objective, trial
            if abs(before - objective) <= tol * before:
                break
        fits.append((objective, factor))
    return min(fits, key=lambda fit: fit[0])[1].argmax(axis=1)
