"""Place the nodes of a hypergraph in a few dimensions."""

from collections.abc import Iterator
from typing import Literal

import pandas as pd

from ...analysis.calls import Call
from ...analysis.declaration import Analysis, declare
from ...analysis.tables import Columns
from ...errors import TiedSpectrum, warn
from ...runtime.blas import single_threaded_blas
from ...runtime.checks import choice, number, whole
from ...runtime.threads import worker_count
from ..base.random import Seed, as_generator
from .cluster import hg_cluster
from .kind import HYPERGRAPH
from .laplacian import checked_similarity
from .spectral import draw_starts, embedding
from .spectrum import smallest
from .stages import spectral_cautions, spectral_columns
from .structure import Hypergraph, check_hypergraph
from .transition import LaplacianType


def hg_embed(
    hg: Hypergraph,
    dimensions: int = 2,
    type: LaplacianType = "zhou",
    method: Literal["spectral", "symnmf"] = "spectral",
    seed: Seed = None,
    nstart: int = 25,
    max_iter: int = 500,
    tol: float = 1e-6,
    *,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Give each node the coordinates that `hg_cluster` would cluster it by.

    Parameters
    ----------
    hg : Hypergraph
        It must be connected.
    dimensions : int
        From 2 to one less than the number of nodes.
    type : {"zhou", "random_walk"}
        The Laplacian, as in `hg_laplacian`.
    method : {"spectral", "symnmf"}
        The leading eigenvectors with rows of length 1, or a non-negative factor.
    seed, nstart, max_iter, tol
        As in `hg_cluster`. Only "symnmf" depends on them.
    n_jobs : int, optional

    Returns
    -------
    pandas.DataFrame
        ``node, pi``, then ``dim1``, ``dim2`` and so on.

    Examples
    --------
    >>> hg = Hypergraph([[1, 0, 0], [1, 1, 0], [0, 1, 1], [0, 0, 1]], nodes=list("abcd"))
    >>> hg_embed(hg)["dim2"].round(2).tolist()
    [0.82, 0.58, -0.58, -0.82]
    """
    n_nodes = len(check_hypergraph(hg).nodes)
    k = whole("dimensions", dimensions, 2, n_nodes - 1)
    nstart, max_iter = whole("nstart", nstart), whole("max_iter", max_iter)
    tol, n_jobs = number("tol", tol, 0), worker_count(n_jobs)
    if choice("method", method, ("spectral", "symnmf")) == "symnmf":
        return hg_cluster(
            hg,
            k,
            type,
            seed=seed,
            nstart=nstart,
            what="embedding",
            algorithm="symnmf",
            max_iter=max_iter,
            tol=tol,
            n_jobs=n_jobs,
        ).drop(columns="cluster")

    similarity = checked_similarity(hg, type, None)
    draw_starts(n_nodes, k, nstart, as_generator(seed))  # A shared stream ends where R's does.
    with single_threaded_blas():
        spectrum = smallest(similarity, k)
    if spectrum.is_tied(k):
        warn(
            f"Eigenvalues {k} and {k + 1} tie, so the embedding is arbitrary and may differ from "
            "R's. Choose other `dimensions`.",
            TiedSpectrum,
        )
    coordinates = {f"dim{j}": column for j, column in enumerate(embedding(spectrum, k).T, 1)}
    return pd.DataFrame({"node": hg.nodes, "pi": similarity.pi} | coordinates)


def _columns(call: Call) -> Columns:
    signless = r"dim\d+" if call.settings["method"] == "spectral" else ""
    return spectral_columns(call.data, Columns(keys=("node",), signless=signless))


def _cautions(call: Call) -> Iterator[str]:
    if call.settings["method"] == "spectral":
        yield from spectral_cautions(call, [int(call.settings["dimensions"])])


declare(Analysis(hg_embed, HYPERGRAPH, columns=_columns, cautions=_cautions))
