"""The leading axes of counts, of numbers and of distances."""

import numpy as np
from scipy.sparse import csr_array, diags_array

from ..ports.base.dist import Dist
from ..ports.base.metrics import to_square
from ..runtime.checks import Floats
from .space import generator_for, some_rows

N_AXES = 20
DAMPING = 0.3
_DENSE_UP_TO = 400
_NEGLIGIBLE = 1e-10  # As a share of the largest variance.
_MOST_LANDMARKS = 1_000
_EXACT = 1e-6


def weighted(counts: csr_array) -> csr_array:
    """Sublinear tf-idf, with heavy columns damped and each row at length 1.

    A cell is (1 + log count) × idf, and a column of total t is then divided by
    (t + mean total)^0.3. This is the regularised normalisation of spectral clustering (Qin and
    Rohe 2013). Without it a few common words take the leading axes of short texts.
    """
    n_rows, n_columns = counts.shape
    idf = np.log((1 + n_rows) / (1 + np.bincount(counts.indices, minlength=n_columns))) + 1
    # Memberships may have weights below 1, whose logarithm is negative.
    cells = np.where(counts.data > 1, 1 + np.log(counts.data), counts.data) * idf[counts.indices]
    matrix = _unit_sparse_rows(csr_array((cells, counts.indices, counts.indptr), counts.shape))
    totals = matrix.sum(axis=0)
    return _unit_sparse_rows(matrix @ diags_array((totals + totals.mean()) ** -DAMPING))


def _unit_sparse_rows(matrix: csr_array) -> csr_array:
    lengths = np.sqrt((matrix * matrix).sum(axis=1))
    return csr_array(diags_array(1 / np.where(lengths > 0, lengths, 1)) @ matrix)


def leading_axes(matrix: csr_array | Floats, count: int = N_AXES, tolerance: float = 0) -> Floats:
    """The leading right singular vectors as columns, without those that carry nothing."""
    from scipy.sparse.linalg import LinearOperator, eigsh

    is_wide = matrix.shape[0] < matrix.shape[1]
    tall = matrix.T if is_wide else matrix
    across, size = tall.T, tall.shape[1]
    if size <= _DENSE_UP_TO:
        gram = across @ tall
        values, vectors = np.linalg.eigh(gram if isinstance(gram, np.ndarray) else gram.toarray())
    else:
        gram = LinearOperator((size, size), lambda vector: across @ (tall @ vector), dtype=float)
        values, vectors = eigsh(gram, count, v0=generator_for(0).random(size), tol=tolerance)
    order = np.argsort(-values, kind="stable")[:count]
    order = order[values[order] > _NEGLIGIBLE * values.max()]
    axes = tall @ vectors[:, order] / np.sqrt(values[order]) if is_wide else vectors[:, order]
    return axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(len(order))])


def principal_coordinates(distances: Dist) -> tuple[Floats, bool]:
    """Points whose distances come close to these: classical scaling (Gower 1966).

    Beyond a thousand rows, the axes are those of a sample, and the rest are placed among it.
    Also returns whether the points keep the distances exactly.
    """
    n = distances.Size
    landmarks = some_rows(n, _MOST_LANDMARKS, generator_for(0))
    squares = np.square(to_square(distances.take(landmarks).values, len(landmarks)))
    means = squares.mean(axis=0)
    values, vectors = np.linalg.eigh((means + means[:, None] - means.mean() - squares) / 2)
    order = np.argsort(-values, kind="stable")[:N_AXES]
    order = order[values[order] > _NEGLIGIBLE * values.max()]
    axes = vectors[:, order] / np.sqrt(values[order])

    points, rows = np.zeros((n, len(order))), np.arange(n)
    for landmark, mean, axis in zip(landmarks, means, axes, strict=True):
        low, high = np.minimum(rows, landmark), np.maximum(rows, landmark)
        reach = distances.values[low * (2 * n - low - 1) // 2 + high - low - 1]
        reach[landmark] = 0
        points += np.outer((mean - np.square(reach)) / 2, axis)
    return points, bool(np.abs(np.delete(values, order)).sum() <= _EXACT * values.sum())
