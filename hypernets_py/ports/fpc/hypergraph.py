"""Spectral clustering of a hypergraph as a clustering method: ``hypergraphCBI``."""

from itertools import compress
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ...analysis.declaration import Analysis, declare
from ...errors import ArbitraryResult, BadInput, Disconnected
from ...runtime.checks import Floats, Ints, choice, whole
from ..base.arguments import refuse_unported
from ..base.random import RRandom, as_generator, check_seed
from ..hypergraphs import spectral
from ..hypergraphs.cluster import hg_cluster
from ..hypergraphs.kind import HYPERGRAPH
from ..hypergraphs.laplacian import EdgeWeights, checked_edge_weights
from ..hypergraphs.stages import spectral_cautions
from ..hypergraphs.structure import Hypergraph, check_hypergraph
from ..hypergraphs.transition import TYPES, LaplacianType
from .declarations import METHOD_COLUMNS, method_outcome
from .method import UNFINISHED, CBIResult, Fit, Method, interface_of

_TIED = (
    ArbitraryResult,
    "Eigenvalues k and k + 1 tie, so the partition is arbitrary and may differ from R's.",
)


class _Nodes(NamedTuple):
    incidence: csr_array
    edge_weights: Floats | None

    @property
    def shape(self) -> tuple[int, int]:
        return self.incidence.shape


class HypergraphMethod(Method):
    """See `hypergraphCBI`."""

    name = "hypergraph"
    takes_repeats = False
    quick_rows = 0

    def __init__(
        self, k: int, type: str, edge_weights: EdgeWeights, nstart: int, kmeans_seed: int
    ) -> None:
        self.k, self.type = whole("k", k, 2), choice("type", type, TYPES)
        self.edge_weights, self.nstart = edge_weights, whole("nstart", nstart)
        self.seed = check_seed(kmeans_seed, "kmeans_seed")
        self.bytes_drawn = 8 * self.k * self.nstart

    def prepare(self, data: object, distances: bool) -> _Nodes:
        hg = check_hypergraph(data)
        if distances:
            raise BadInput("A hypergraph is not a distance matrix; leave `distances` out.")
        return _Nodes(hg.incidence, checked_edge_weights(hg, self.edge_weights))

    def draw(self, data: _Nodes, rows: Ints, generator: RRandom) -> dict[int, Ints]:
        if len(rows) <= self.k:
            raise BadInput(f"{len(rows)} nodes are too few for {self.k} clusters; lower `k`.")
        kind = generator.sample_kind
        return spectral.seeded_starts(len(rows), [self.k], self.nstart, self.seed, kind)

    def fit(self, data: _Nodes, rows: Ints, drawn: dict[int, Ints], n_jobs: int | None = 1) -> Fit:
        fits = spectral.partitions(data.incidence[rows], self.type, drawn, data.edge_weights)
        if fits is None:
            raise Disconnected("The sample is disconnected.")
        fit = fits[self.k]
        notes = tuple(compress([_TIED, UNFINISHED], [fit.tied, fit.faults.any()]))
        return Fit(fit.labels.astype(np.int64), self.k, self.k, notes=notes)

    def fit_all(
        self, original: Hypergraph, data: _Nodes, generator: RRandom, n_jobs: int | None
    ) -> tuple[Fit, pd.DataFrame]:
        own = RRandom(self.seed, generator.sample_kind)
        table = hg_cluster(
            original,
            self.k,
            self.type,
            data.edge_weights,
            seed=own,
            nstart=self.nstart,
            n_jobs=n_jobs,
        )
        return Fit(pd.factorize(table["cluster"])[0], self.k, self.k), table


@interface_of(HypergraphMethod)
def hypergraphCBI(
    data: Hypergraph,
    k: int,
    type: LaplacianType = "zhou",
    edge_weights: EdgeWeights = None,
    nstart: int = 25,
    kmeans_seed: int = 1,
    *,
    sample_kind: str | None = None,
    **unported: object,
) -> CBIResult:
    """Cluster a hypergraph's nodes with `hg_cluster`, as a `clustermethod` or on its own.

    Under `clusterboot`, "boot" and "subset" apply. With "subset", and `seed` equal to
    `kmeans_seed`, the scores are those of `hg_stability`. A disconnected sample scores NaN.

    Parameters
    ----------
    data : Hypergraph
    k, type, edge_weights, nstart, sample_kind
        As for `hg_cluster`.
    kmeans_seed : int
        Seeds each fit anew, so the stream of the resampling is not touched.

    Returns
    -------
    CBIResult
        Its ``result`` is the table of `hg_cluster`.

    Examples
    --------
    >>> hg = Hypergraph([[1, 0, 0], [1, 1, 0], [0, 1, 1], [0, 0, 1]])
    >>> hypergraphCBI(hg, k=2).partition.tolist()
    [1, 1, 2, 2]
    """
    refuse_unported("hypergraphCBI", unported)
    method = HypergraphMethod(k, type, edge_weights, nstart, kmeans_seed)
    return method.cluster(data, method.prepare(data, False), as_generator(None, sample_kind))


declare(
    Analysis(
        hypergraphCBI,
        HYPERGRAPH,
        r=None,
        columns=METHOD_COLUMNS,
        outcome=method_outcome,
        cautions=lambda call: spectral_cautions(call, [int(call.settings["k"])]),
    )
)
