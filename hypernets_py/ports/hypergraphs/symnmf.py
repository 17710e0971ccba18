"""Symmetric non-negative factorisation of T = I - L, without forming T.

The objective ‖T - FFᵀ‖² is ‖T‖² - 2 tr(FᵀTF) + ‖FᵀF‖², so a step needs one product TF.
Matrices with k columns are held in blocks of eight (see `walk_operator.to_blocks`).
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...errors import BadInput
from ...runtime import simd
from ...runtime.checks import Floats, Ints
from ...runtime.kernels import hot_kernel, kernel, uint64
from ...runtime.memory import require_memory
from ...runtime.simd import WIDTH
from ...runtime.threads import checkpoint, thread_map
from ..base.random import LARGEST_SEED, RRandom, Seed, as_generator, check_seed
from .walk_operator import (
    Indices,
    Walk,
    block_scratch,
    factors,
    from_blocks,
    index_arrays,
    multiply_blocks,
    times,
    to_blocks,
)

_FLOOR = 1e-12
_MOST_UNBROKEN_CELLS = 30_000_000


class Factorisation(NamedTuple):
    factor: Floats
    objective: float
    iterations: int


class _State(NamedTuple):
    k: int
    norm: float  # ‖T‖².
    factor: Floats
    before: Floats
    proposal: Floats
    product: Floats  # TF.
    gram: Floats  # FᵀF, with padded rows.
    sums: Floats


def restart_streams(
    n: int, k: int, nstart: int, seed: Seed, sample_kind: str | None = None
) -> Iterator[RRandom]:
    """Each restart's generator: seeded with seed, seed + 1, ..., or a stretch of one stream."""
    generator = as_generator(seed, sample_kind)
    if seed is None or isinstance(seed, RRandom):
        for _ in range(nstart):
            yield RRandom.from_random_seed(generator.random_seed)
            generator.runif(n * k)
    elif check_seed(seed) + nstart - 1 > LARGEST_SEED:
        raise BadInput(f"`seed` + `nstart` - 1 must not exceed {LARGEST_SEED}; use a smaller seed.")
    else:
        yield from (RRandom(seed + restart) for restart in range(nstart))


def symnmf(
    walk: Walk, k: int, streams: list[RRandom], max_iter: int, tol: float, n_jobs: int | None = None
) -> Factorisation:
    """Factorise from a random start per stream. The first with the lowest objective wins."""
    n = len(walk.left)
    require_memory(128 * n * simd.padded(k), f"SymNMF with {k:,} clusters", "Lower `k`.")
    norm, scale = squared_norm(walk), math.sqrt(times(walk, np.ones(n)).sum() / n / n / k)
    leaders: dict[tuple[float, int], Factorisation] = {}

    def restart(index: int) -> None:
        start = streams[index].runif(n * k, 0.5, 1.5).reshape(k, n).T * scale
        fit = descend(walk, norm, start, max_iter, tol)
        leaders[fit.objective, index] = fit
        for beaten in sorted(leaders.copy())[1:]:
            leaders.pop(beaten, None)

    thread_map(restart, range(len(streams)), n_jobs)
    return leaders[min(leaders)]


def descend(walk: Walk, norm: float, start: Floats, max_iter: int, tol: float) -> Factorisation:
    """Take damped multiplicative steps from `start` until the objective settles.

    A step proposes F ∘ √(TF / FFᵀF), cell by cell, and is halved while the objective would rise.
    """
    k, blocks = start.shape[1], to_blocks(start)
    factor, before, proposal, product = simd.aligned_zeros(4 * blocks.size).reshape(
        4, *blocks.shape
    )
    factor[:], gram = blocks, np.zeros((k, simd.padded(k)))
    state = _State(k, norm, factor, before, proposal, product, gram, block_scratch(walk))
    objective, done, settled = _evaluate(walk, state), 0, False
    at_once = 1 + _MOST_UNBROKEN_CELLS // (len(factor) * len(walk.indices) + k * factor.size)
    while done < max_iter and not settled:
        checkpoint()
        objective, steps, settled = _step(
            walk, state, objective, min(at_once, max_iter - done), tol
        )
        done += steps
    return Factorisation(from_blocks(state.factor, k), objective, done)


@kernel
def _evaluate(walk: Walk, state: _State) -> float:
    """Refresh TF and FᵀF, and return the objective."""
    factor, length = state.factor, state.factor.shape[1]
    multiply_blocks(walk, factor, state.product, state.sums)
    trace = squares = simd.spread(0.0)
    for at in range(0, factor.size, WIDTH):
        trace += simd.load(factor, at) * simd.load(state.product, at)
    for column in range(state.k):
        entries = column // WIDTH * length + column % WIDTH
        for block in range(len(factor)):
            total = simd.spread(0.0)
            for at in range(0, length, WIDTH):
                total += simd.load_one(factor, entries + at) * simd.load(
                    factor, block * length + at
                )
            simd.store(state.gram, column * state.gram.shape[1] + block * WIDTH, total)
            squares += total * total
    return state.norm - 2 * simd.total(trace) + simd.total(squares)


@hot_kernel
def _propose(state: _State) -> None:
    factor, length = state.factor, state.factor.shape[1]
    for block in range(len(factor)):
        for at in range(0, length, WIDTH):
            fitted = simd.spread(0.0)
            for column in range(state.k):
                entry = simd.load_one(factor, column // WIDTH * length + column % WIDTH + at)
                fitted += entry * simd.load(
                    state.gram, column * state.gram.shape[1] + block * WIDTH
                )
            here = block * length + at
            ratio = simd.load(state.product, here) / simd.larger(fitted, simd.spread(_FLOOR))
            simd.store(state.before, here, simd.load(factor, here))
            simd.store(state.proposal, here, simd.load(factor, here) * simd.root(ratio))


@hot_kernel
def _mix(state: _State, weight: float) -> None:
    zero = simd.spread(0.0)
    for at in range(0, state.factor.size, WIDTH):
        before = simd.load(state.before, at)
        mixed = before * simd.spread(1 - weight) + simd.load(state.proposal, at) * simd.spread(
            weight
        )
        floor = simd.where(before > zero, simd.spread(_FLOOR), zero)  # The padding stays 0.
        simd.store(state.factor, at, simd.larger(mixed, floor))


@kernel
def _step(
    walk: Walk, state: _State, objective: float, steps: int, tol: float
) -> tuple[float, int, bool]:
    for step in range(steps):
        _propose(state)
        before, weight = objective, 1.0
        while True:
            _mix(state, weight)
            objective = _evaluate(walk, state)
            if objective <= before * (1 + 1e-12) or weight < 2.0**-20:
                break
            weight /= 2
        if abs(before - objective) <= tol * abs(before):
            return objective, step + 1, True
    return objective, steps, False


def squared_norm(walk: Walk) -> float:
    """‖T‖², summed over pairs of nodes or over pairs of hyperedges, whichever are fewer."""
    u, v = factors(walk)
    rows = (*index_arrays(u), u.data, v.data)
    u, v = u.T.tocsr(), v.T.tocsr()
    columns = (*index_arrays(u), u.data, v.data)
    node_pairs, edge_pairs = (
        np.square(np.diff(side[0]), dtype=float).sum() for side in (columns, rows)
    )
    by_nodes = bool(node_pairs <= edge_pairs)
    outer, inner = (rows, columns) if by_nodes else (columns, rows)
    n = len(outer[0]) - 1

    def part(first: int) -> float:
        work = np.zeros((n, 4)), np.empty(n + 1, np.int64)
        return _pair_sum(outer, inner, by_nodes, first, n_parts, *work)

    n_parts = min(n, 2 + int(min(node_pairs, edge_pairs) / _MOST_UNBROKEN_CELLS))
    return math.fsum(thread_map(part, range(n_parts)))


_Rows = tuple[Ints, Indices, Floats, Floats]


@kernel
def _pair_sum(
    outer: _Rows, inner: _Rows, by_nodes: bool, first: int, step: int, sums: Floats, met: Ints
) -> float:
    """With T = (UVᵀ + VUᵀ)/2, add up ‖T‖² one row at a time of UVᵀ, or of UᵀU, VᵀV and UᵀV."""
    total = 0.0
    for row in range(first, len(sums), step):
        n_met = 0
        for cell in range(outer[0][row], outer[0][row + 1]):
            via, u, v = outer[1][cell], outer[2][cell], outer[3][cell]
            for back in range(uint64(inner[0][via]), uint64(inner[0][via + 1])):
                other = met[n_met] = inner[1][back]
                n_met += sums[other, 0] == 0 and u * inner[2][back] > 0
                sums[other, 0] += u * inner[2][back]
                sums[other, 1] += v * inner[3][back]
                sums[other, 2] += u * inner[3][back]
                sums[other, 3] += v * inner[2][back]
        for other in met[:n_met]:
            uu, vv, uv, vu = sums[other, 0], sums[other, 1], sums[other, 2], sums[other, 3]
            total += (uv + vu) * (uv + vu) / 4 if by_nodes else (uu * vv + uv * vu) / 2
            sums[other, 0] = sums[other, 1] = sums[other, 2] = sums[other, 3] = 0.0
    return total
