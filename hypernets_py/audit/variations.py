"""The same call under changes that should not matter."""

import dataclasses
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, issparse

from ..analysis.calls import Call
from ..ports.base.agglomerate import agglomerate
from ..ports.base.cuts import leaf_order
from ..ports.base.dist import Dist
from ..ports.base.random import LARGEST_SEED
from ..ports.hypergraphs.laplacian import checked_edge_weights
from ..ports.hypergraphs.structure import Hypergraph
from ..ports.temis.cells import Cells
from ..ports.temis.matrix import DocumentTermMatrix
from ..ports.temis.tree import CorpusTree, document_distances, filter_table
from ..runtime.checks import Floats, Ints
from . import chain

NOISE = 1e-13


class Variation(NamedTuple):
    """A call to run in place of the original."""

    kind: str
    name: str
    call: Call
    order: Ints | None = None  # If the rows were shuffled, the original row at each place.


def variations(call: Call, n_rows: int, repeats: int) -> Iterator[Variation]:
    """Each change that applies to `call`; the random ones `repeats` times."""
    if "seed" in chain.defaults(call.function):
        given = call.arguments.get("seed", 1)
        first = int(given) if np.isscalar(given) else 0  # type: ignore[arg-type]
        # SymNMF seeds its restarts with the numbers that follow its seed.
        step = 1000 if call.arguments.get("algorithm") == "symnmf" else 1
        sample_kind = chain.sample_kind_of(call)
        for seed in ((first + step * n) % LARGEST_SEED for n in range(1, repeats + 1)):
            reseeded = chain.changed(call, seed=seed, sample_kind=sample_kind)
            yield Variation("other seeds", f"seed {seed}", reseeded)
    for name, value in chain.other_settings(call).items():
        noun = name.replace("sample_kind", "sampler")
        yield Variation(f"other {noun}", f"{noun} {value}", chain.under(call, **{name: value}))
    for number in range(1, repeats + 1):
        order = np.random.default_rng(number).permutation(n_rows)
        yield Variation("shuffled rows", f"shuffle {number}", _shuffled(call, order), order)
    for number in range(1, repeats + 1):
        if (noisy := _noisy(call, number)) is not None:
            yield Variation("rounding noise", f"noise {number}", noisy)


def with_noise(values: Floats, seed: int, sign: int = 1) -> Floats:
    """A copy of `values`, each changed in about its 13th digit."""
    noisy = np.random.default_rng(seed).uniform(-NOISE, NOISE, values.shape)
    noisy *= sign
    noisy *= values
    noisy += values
    return noisy


def distances_of(tree: CorpusTree) -> Floats:
    """The distances that a corpus's tree was grown on."""
    counts = filter_table(Cells.of(tree.dtm.counts), tree.sparsity).counts
    return document_distances(counts, tree.ca_dims)


def on_cells(call: Call, incidence: csr_array, nodes: pd.Index, edges: pd.Index) -> Call:
    """`call` on a rearrangement of its hypergraph, whose hyperedges keep their weights."""
    hg: Hypergraph = call.data
    if (weights := checked_edge_weights(hg, call.arguments.get("edge_weights"))) is not None:
        call = chain.changed(call, edge_weights=pd.Series(weights, hg.hyperedges))
    return chain.on_data(call, Hypergraph(incidence, nodes, edges, hg.sparse, hg.collation))


def _shuffled(call: Call, order: Ints) -> Call:
    data = call.data
    if isinstance(data, Hypergraph):  # Its nodes are sorted, so this is what other ids would do.
        return on_cells(call, data.incidence[order], data.nodes[order], data.hyperedges)
    if isinstance(data, CorpusTree):  # The variables do not bear on the clusters.
        docs = [data.dtm.docs[row] for row in order]
        dtm = DocumentTermMatrix(data.dtm.counts[order], docs, data.dtm.terms)
        return chain.on_data(chain.changed(call, meta=None), chain.on_data(data.call, dtm).run())
    if isinstance(data, Dist | pd.DataFrame | pd.Series):
        return chain.on_data(call, data.take(order))
    if issparse(data):
        return chain.on_data(call, csr_array(data)[order])
    rows = pd.DataFrame(data).take(order) if isinstance(data, dict) else np.asarray(data)[order]
    return chain.on_data(call, rows)


def _noisy(call: Call, seed: int) -> Call | None:
    """`call` on data with other rounding errors; None if they hold no numbers."""
    data: Any = call.data
    if isinstance(data, Hypergraph):
        # Zhou's Laplacian ignores the cells, but another order of hyperedges rounds its sums anew.
        edges = np.random.default_rng(seed).permutation(len(data.hyperedges))
        incidence = data.incidence[:, edges]
        incidence.data = with_noise(incidence.data, seed)
        return on_cells(call, incidence, data.nodes, data.hyperedges[edges])
    if isinstance(data, CorpusTree):  # Counts are exact, so the noise goes on the distances.
        distances = with_noise(distances_of(data), seed)
        merge, height = agglomerate(distances, len(data.docs), data.method, overwrite=True)
        tree = dataclasses.replace(data, merge=merge, height=height, order=leaf_order(merge))
        return chain.on_data(call, tree)
    if isinstance(data, Dist):
        return chain.on_data(call, dataclasses.replace(data, values=with_noise(data.values, seed)))
    if issparse(data):
        cells = csr_array(data, dtype=float, copy=True)
        cells.data = with_noise(cells.data, seed)
        return chain.on_data(call, cells)
    table = pd.DataFrame(data)
    if any(dtype.kind not in "biuf" for dtype in table.dtypes):
        return None
    points = table.to_numpy(float, na_value=np.nan)
    # Scaling would blow the noise in a constant column up to the size of the others.
    points = np.where((points == points[0]).all(axis=0), points, with_noise(points, seed))
    if isinstance(data, pd.DataFrame):
        return chain.on_data(call, pd.DataFrame(points, data.index, data.columns))
    return chain.on_data(call, points[:, 0] if np.ndim(data) == 1 else points)
