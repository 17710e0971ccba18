"""Cluster the nodes and the hyperedges together (Dhillon 2001)."""

import math
from typing import Literal

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ...analysis.calls import Call
from ...analysis.declaration import Analysis, Command, declare
from ...analysis.outcome import Outcome
from ...analysis.tables import Columns
from ...errors import ArbitraryResult, BadInput, warn
from ...runtime.blas import single_threaded_blas
from ...runtime.checks import Floats, choice, listing, whole
from ...runtime.threads import worker_count
from ..base.random import Seed, as_generator
from . import spectral
from .kind import HYPERGRAPH
from .spectrum import smallest
from .stages import spectral_columns
from .structure import Hypergraph, check_hypergraph
from .transition import Similarity
from .walk_operator import WEIGHTED, Walk, index_arrays

_NO_DIRECTION = 1e-12  # The square of a singular value that is 0 but for rounding.
_SAME_DIGITS = 10


def hg_cocluster(
    hg: Hypergraph,
    k: int,
    seed: Seed = None,
    nstart: int = 25,
    what: Literal["clusters", "embedding"] = "clusters",
    role: Literal["all", "node", "hyperedge"] = "all",
    *,
    sample_kind: str | None = None,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Split the nodes and the hyperedges into the same `k` clusters.

    In a bag of words, each cluster so gets its documents and the words that go with them.

    Parameters
    ----------
    hg : Hypergraph
        With no isolated node and no empty hyperedge.
    k : int
        At least 2.
    seed : int, RRandom or None
    nstart : int
        Random starts of k-means.
    what : {"clusters", "embedding"}
        "embedding" adds the ⌈log₂ k⌉ coordinates that were clustered.
    role : {"all", "node", "hyperedge"}
        Which rows to return. The clusters are the same.
    sample_kind : {"Rejection", "Rounding"}, optional
    n_jobs : int, optional
        Threads; all cores by default. The result is the same for any number.

    Returns
    -------
    pandas.DataFrame
        ``node, role, cluster``, and perhaps ``dim1`` and so on: the nodes, then the hyperedges.

    Examples
    --------
    >>> hg = Hypergraph([[3, 1], [2, 0], [0, 3]], list("abc"), ["ore", "rye"])
    >>> hg_cocluster(hg, k=2, seed=1)
      node       role    cluster
    0    a       node  Cluster 1
    1    b       node  Cluster 1
    2    c       node  Cluster 2
    3  ore  hyperedge  Cluster 1
    4  rye  hyperedge  Cluster 2
    """
    shape = check_hypergraph(hg).incidence.shape
    k, nstart = whole("k", k, 2), whole("nstart", nstart)
    choice("what", what, ("clusters", "embedding"))
    choice("role", role, ("all", "node", "hyperedge"))
    worker_count(n_jobs)
    generator, n_pairs = as_generator(seed, sample_kind), math.ceil(math.log2(k))
    if n_pairs >= min(shape):
        raise BadInput(
            f"{k:,} clusters need more than {n_pairs} nodes and as many hyperedges, and there are "
            f"{shape[0]:,} and {shape[1]:,}. Lower `k`."
        )
    names = hg.nodes.append(hg.hyperedges)
    totals = hg.incidence.sum(axis=1), hg.incidence.sum(axis=0)
    if len(empty := names[np.concatenate(totals) == 0]):
        raise BadInput(
            f"Nothing places {listing(empty)}, without a membership. Drop isolated nodes and "
            "empty hyperedges with hg_subset."
        )
    with single_threaded_blas():
        points = joint_embedding(hg.incidence, *totals, n_pairs)
        _require_distinct(points, k)
        starts = spectral.draw_starts(len(points), k, nstart, generator)
        labels, faults = spectral.kmeans_labels(points, starts, n_jobs)
    spectral.warn_if_unfinished(faults)

    roles = pd.Index(["node", "hyperedge"]).repeat(shape)
    columns = {"node": names, "role": roles, "cluster": spectral.cluster_names(k)[labels]}
    if what == "embedding":
        columns |= {f"dim{j}": column for j, column in enumerate(points.T, 1)}
    table = pd.DataFrame(columns)
    return table if role == "all" else table[roles == role].reset_index(drop=True)


def joint_embedding(incidence: csr_array, rows: Floats, columns: Floats, n_pairs: int) -> Floats:
    """u/√r above v/√c, for the singular pairs after the first of A = diag(r)^-½ X diag(c)^-½.

    r and c are X's row and column sums. Each u is an eigenvector of AAᵀ, whose first is √r, and
    its v is Aᵀu over the singular value.
    """
    scale = 1 / np.sqrt(rows)
    gram = Walk(WEIGHTED, *index_arrays(incidence), incidence.data, scale, 1 / columns, scale)
    spectrum = smallest(Similarity(gram, rows / rows.sum(), columns), n_pairs + 1)
    squares, u = 1 - spectrum.values[1:], spectrum.vectors[:, 1:]
    if squares[-1] < _NO_DIRECTION:
        raise BadInput(
            f"This `k` needs {n_pairs} directions in which the nodes differ, and they have "
            f"{np.count_nonzero(squares >= _NO_DIRECTION)}. Lower `k`."
        )
    if spectrum.is_tied(1) or spectrum.is_tied(n_pairs + 1):
        warn(
            "Singular values tie, so the clusters are arbitrary and may differ from R's. If the "
            'hypergraph is in pieces, take hg_subset(hg, component="largest").',
            ArbitraryResult,
        )
    nodes = u * np.sign(u[np.abs(u).argmax(axis=0), np.arange(n_pairs)]) * scale[:, None]
    return np.vstack([nodes, incidence.T @ nodes / np.outer(columns, np.sqrt(squares))])


def _require_distinct(points: Floats, k: int) -> None:
    scale = np.abs(points).max()
    for some in (points[: 10 * k], points):  # The first few nearly always settle it.
        if (n_distinct := len(np.unique((some / scale).round(_SAME_DIGITS), axis=0))) >= k:
            return
    raise BadInput(
        f"The nodes and hyperedges lie at only {n_distinct:,} distinct points, too few for {k:,} "
        "clusters. Lower `k`."
    )


def _columns(call: Call) -> Columns:
    columns = Columns(keys=("node", "role"), labels="cluster", signless=r"dim\d+")
    return spectral_columns(call.data, columns)


def _outcome(call: Call) -> Outcome:
    nodes = (
        call.result if call.settings["role"] != "hyperedge" else call.changed(role="node").result
    )
    labels = pd.factorize(nodes["cluster"][nodes["role"] == "node"])[0] + 1
    note = "The clusters are compared by their nodes."
    return Outcome(call.data.nodes, {f"k = {call.settings['k']}": labels}, notes=[note])


declare(
    Analysis(
        hg_cocluster,
        HYPERGRAPH,
        columns=_columns,
        outcome=_outcome,
        command=Command(
            examples=("abstracts.csv --column text --stop-words en --min-count 3 --k 4 --seed 1",)
        ),
    )
)
