"""The fastest ways we know to do the hypergraph work on SciPy and scikit-learn alone.

They do the same amount of work, and do not reproduce R.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, eigsh
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize


def count_words(texts, stop_words=None, **options):
    counter = CountVectorizer(token_pattern=r"[^\W\d_]+", stop_words=stop_words, **options)
    return counter.fit_transform(texts)


def zhou_factor(incidence):
    """H, with HHᵀ = I - L."""
    pattern = sparse.csr_array(incidence > 0, dtype=float)
    pattern = pattern[:, pattern.sum(axis=0) > 0]
    by_node, by_edge = (sparse.diags_array(pattern.sum(axis=axis) ** -0.5) for axis in (1, 0))
    return (by_node @ pattern @ by_edge).tocsr()


def spectral_labels(incidence, ks):
    """One ARPACK solve, then k-means from 25 starts for each k."""
    factor = zhou_factor(incidence)
    transposed, n = factor.T, factor.shape[0]
    operator = LinearOperator((n, n), lambda vector: factor @ (transposed @ vector), dtype=float)
    vectors = eigsh(operator, max(ks), which="LA", tol=1e-10)[1]
    return [
        KMeans(k, n_init=25, random_state=1).fit_predict(normalize(vectors[:, -k:])) for k in ks
    ]


def stability(incidence, ks, n_boot):
    """Each cluster's mean Jaccard index over half-samples."""
    n, random = incidence.shape[0], np.random.default_rng(1)
    whole, totals = spectral_labels(incidence, ks), [np.zeros(k) for k in ks]
    for _ in range(n_boot):
        rows = random.choice(n, n // 2, replace=False)
        for total, before, after in zip(
            totals, whole, spectral_labels(incidence[rows], ks), strict=True
        ):
            k = len(total)
            shared = np.bincount(before[rows] * k + after, minlength=k * k).reshape(k, k)
            total += (shared / (shared.sum(1)[:, None] + shared.sum(0) - shared)).max(axis=1)
    return [total / n_boot for total in totals]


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
