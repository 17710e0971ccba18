"""C ≈ WH under the Kullback-Leibler divergence, by Lee and Seung's (2001) multiplicative steps.

Only C's non-zero cells are visited. W has a row per document and H, held transposed, a row per
word. Rows are padded with topics that are 0, to whole sets of lanes.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ....runtime import simd
from ....runtime.checks import Floats, Ints
from ....runtime.kernels import hot_kernel, kernel, uint64
from ....runtime.simd import WIDTH
from ....runtime.threads import checkpoint
from ...base.random import RRandom
from ..walk_operator import Indices, index_arrays

_FLOOR = 2.0**-23  # Of a fitted count, and in place of a divisor of 0.
_LEAST_IN_H = 2.0**-52
_LEAST_IN_W = 2.0**-1022  # Smaller numbers have lost their digits, and are slow to multiply.
_CHECK_EVERY = 10


class Factors(NamedTuple):
    """Where one start ended."""

    documents: Floats  # W.
    words: Floats  # Hᵀ.
    divergence: float
    iterations: int
    converged: bool


class _Cells(NamedTuple):
    indptr: Ints
    words: Indices
    counts: Floats


def fit_bytes(counts: csr_array, k: int) -> int:
    """The working memory of one start."""
    return 32 * sum(counts.shape) * simd.padded(k) + 16 * counts.nnz


def factorise(counts: csr_array, k: int, generator: RRandom, max_iter: int, tol: float) -> Factors:
    """Step from one random start until the divergence settles."""
    (n, n_words), cells = counts.shape, _Cells(*index_arrays(counts), counts.data)
    start = generator.runif((n + n_words) * k, 0.5, 1.5).reshape(-1, k)
    start *= math.sqrt(counts.data.sum() / (n * n_words * k))
    w, h, gains = (_padded_zeros(rows, k) for rows in (n, n_words, n_words))
    w[:, :k], h[:, :k] = start[:n], start[n:]
    ratios = np.empty(counts.nnz)

    divergence, steps, converged = _divergence(cells, w, h, ratios), 0, False
    while steps < max_iter and not converged:
        checkpoint()
        n_steps = min(_CHECK_EVERY, max_iter - steps)
        _steps(cells, w, h, gains, ratios, n_steps)
        steps += n_steps
        if tol > 0 or steps == max_iter:
            before, divergence = divergence, _divergence(cells, w, h, ratios)
            converged = tol > 0 and abs(before - divergence) <= tol * before
    return Factors(w[:, :k], h[:, :k], divergence, steps, converged)


def _padded_zeros(n_rows: int, k: int) -> Floats:
    return simd.aligned_zeros(n_rows * simd.padded(k)).reshape(n_rows, -1)


def _divergence(cells: _Cells, w: Floats, h: Floats, ratios: Floats) -> float:
    """Σ C·ln(C/WH) - ΣC + ΣWH."""
    _all_ratios(cells, w, h, ratios)
    np.log(ratios, out=ratios)
    ratios *= cells.counts
    return float(ratios.sum() - cells.counts.sum() + (_topic_sums(w) * _topic_sums(h)).sum())


@hot_kernel
def _ratios(cells: _Cells, doc: int, w: Floats, h: Floats, out: Floats) -> None:
    """Write Q = C/WH for one document's cells, from the start of `out`."""
    width, first = w.shape[1], uint64(cells.indptr[doc])
    for cell in range(first, uint64(cells.indptr[doc + 1])):
        row = cells.words[cell] * width
        fitted = simd.load(w, doc * width) * simd.load(h, row)
        for at in range(WIDTH, width, WIDTH):
            fitted += simd.load(w, doc * width + at) * simd.load(h, row + at)
        out[cell - first] = cells.counts[cell] / max(simd.total(fitted), _FLOOR)


@kernel
def _all_ratios(cells: _Cells, w: Floats, h: Floats, out: Floats) -> None:
    for doc in range(len(w)):
        _ratios(cells, doc, w, h, out[cells.indptr[doc] :])


@kernel
def _topic_sums(factor: Floats) -> Floats:
    sums = np.zeros(factor.shape[1])
    for row in range(len(factor)):
        for at in range(0, sums.size, WIDTH):
            simd.store(sums, at, simd.load(sums, at) + simd.load(factor, row * sums.size + at))
    return sums


@kernel
def _divisors(factor: Floats) -> Floats:
    sums = _topic_sums(factor)
    for topic in range(sums.size):
        sums[topic] = sums[topic] if sums[topic] > 0 else _FLOOR
    return sums


@hot_kernel
def _scale(factor: Floats, at: int, by: simd.Lanes, least: float) -> None:
    scaled, zero = simd.load(factor, at) * by, simd.spread(0.0)
    simd.store(factor, at, simd.where(scaled < simd.spread(least), zero, scaled))


@kernel
def _steps(cells: _Cells, w: Floats, h: Floats, gains: Floats, ratios: Floats, count: int) -> None:
    """W ← W ∘ QHᵀ / H's sums, then H ← H ∘ WᵀQ / W's sums. `gains` is 0 before and after.

    A document's new row of W is all that its part of WᵀQ needs, so one sweep does both.
    """
    width = w.shape[1]
    for _ in range(count):
        divisors = _divisors(h)
        for doc in range(len(w)):
            first, stop = uint64(cells.indptr[doc]), uint64(cells.indptr[doc + 1])
            _ratios(cells, doc, w, h, ratios)
            for at in range(0, width, WIDTH):
                gain = simd.spread(0.0)
                for cell in range(first, stop):
                    word = simd.load(h, cells.words[cell] * width + at)
                    gain += simd.load_one(ratios, cell - first) * word
                _scale(w, doc * width + at, gain / simd.load(divisors, at), _LEAST_IN_W)
            _ratios(cells, doc, w, h, ratios)
            for at in range(0, width, WIDTH):
                own = simd.load(w, doc * width + at)
                for cell in range(first, stop):
                    place = cells.words[cell] * width + at
                    gain = simd.load_one(ratios, cell - first) * own
                    simd.store(gains, place, simd.load(gains, place) + gain)
        divisors = _divisors(w)
        for row in range(0, h.size, width):
            for at in range(0, width, WIDTH):
                gain = simd.load(gains, row + at) / simd.load(divisors, at)
                _scale(h, row + at, gain, _LEAST_IN_H)
                simd.store(gains, row + at, simd.spread(0.0))
