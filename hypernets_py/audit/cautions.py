"""What in the data lets rounding decide a result."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from ..analysis.calls import Call
from ..ports.base.agglomerate import agglomerate
from ..ports.base.dist import Dist
from ..ports.hypergraphs.laplacian import checked_similarity
from ..ports.hypergraphs.spectral import count_repeats
from ..ports.hypergraphs.spectrum import smallest
from ..runtime.blas import single_threaded_blas
from ..runtime.checks import Floats, Ints
from .variations import with_noise

# R's iterative eigensolver stops at 1e-6, so it can turn the vectors of such a pair by 1%.
NEAR_TIE = 1e-4


def hypergraph_cautions(fit: Call, ks: Sequence[int]) -> Iterator[str]:
    """Near-tied eigenvalues and repeated nodes, under the Laplacian of a call of `hg_cluster`."""
    hg = fit.data
    similarity = checked_similarity(hg, fit.arguments["type"], fit.arguments["edge_weights"])
    with single_threaded_blas():
        gaps = np.diff(smallest(similarity, max(ks), and_next=True).values)
    for k in ks:
        if gaps[k - 1] < NEAR_TIE:
            yield (
                f"Eigenvalues {k} and {k + 1} are tied or nearly so (gap {gaps[k - 1]:.1e}), which "
                f"leaves the partition into {k} clusters to rounding."
            )
    noun = "documents" if hg.text is not None and hg.text.node_kind == "doc" else "nodes"
    yield from _repeats(count_repeats(similarity), len(hg.nodes), noun)


def repeated_rows(data: Any) -> Iterator[str]:
    """Rows of a table, of counts or of distances that equal an earlier row."""
    if isinstance(data, Dist):
        if n_pairs := np.count_nonzero(data.values == 0):
            yield f"Rows are repeated: {n_pairs:,} of the distances are 0."
    elif issparse(data):
        marks = data @ np.random.default_rng(0).random(data.shape[1])
        marks = marks[marks != 0]  # Empty documents are skipped.
        yield from _repeats(len(marks) - len(np.unique(marks)), data.shape[0], "documents")
    else:
        table = pd.DataFrame(data)
        yield from _repeats(int(table.duplicated().sum()), len(table), "rows")


def _repeats(count: int, n: int, noun: str) -> Iterator[str]:
    if count:
        yield (
            f"{count:,} of {n:,} {noun} repeat another. Copies always fall together, which "
            "flatters stability and makes ties."
        )


def tied_merges(distances: Floats, linkage: str) -> Iterator[str]:
    """The merges of a tree that change when rounding breaks its ties one way or the other."""
    n = (1 + math.isqrt(1 + 8 * len(distances))) // 2
    up, down = (
        _members(agglomerate(with_noise(distances, 0, sign), n, linkage, overwrite=True)[0])
        for sign in (1, -1)
    )
    if (changed := np.flatnonzero(up != down)).size:
        yield (
            f"Tied merges: rounding decides {changed.size:,} of the tree's {n - 1:,} steps, and "
            f"can change its cuts into {n - changed[-1]:,} or more clusters."
        )


def _members(merge: Ints) -> Ints:
    """For each step, a number that stands for the set of rows that it joins."""
    rows = np.random.default_rng(0).integers(2**62, size=len(merge) + 1).tolist()
    steps: list[int] = []
    for pair in merge.tolist():
        left, right = (rows[-part - 1] if part < 0 else steps[part - 1] for part in pair)
        steps.append(left ^ right)
    return np.array(steps)
