"""Cluster the nodes of a hypergraph."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ...analysis.calls import Call
from ...analysis.declaration import Analysis, Command, RCall, declare, result_stage
from ...analysis.outcome import Outcome
from ...analysis.tables import Columns, Stage, Tables, keyed
from ...errors import BadInput
from ...runtime.blas import single_threaded_blas
from ...runtime.checks import Floats, Ints, choice, flag, limit, number, whole
from ...runtime.threads import worker_count
from ..base.random import Seed, as_generator
from . import spectral
from .kind import HYPERGRAPH
from .laplacian import checked_similarity
from .releases import EARLIER, release_of
from .spectrum import smallest, smallest_values
from .stages import PARTITIONS_CAUSE, spectral_cautions, spectral_columns, up_to_spectrum
from .structure import Hypergraph, check_hypergraph
from .symnmf import restart_streams, symnmf
from .transition import Similarity


def hg_cluster(
    hg: Hypergraph,
    k: int,
    type: str = "zhou",
    edge_weights: Any = None,
    seed: Seed = None,
    nstart: int = 25,
    what: str = "clusters",
    n: float = math.inf,
    algorithm: str = "spectral",
    max_iter: int = 500,
    tol: float = 1e-6,
    *,
    parallel: bool = False,
    n_cores: int | None = None,
    sample_kind: str | None = None,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Split the nodes of a connected hypergraph into `k` clusters.

    Parameters
    ----------
    hg : Hypergraph
    k : int
        From 2 to one less than the number of nodes.
    type, edge_weights
        The Laplacian, as in `hg_laplacian`.
    seed : int, RRandom or None
    nstart : int
        Random starts of k-means, or restarts of SymNMF.
    what : {"clusters", "embedding", "eigenvalues", "membership"}
        The table to return; see below.
    n : int
        The most eigenvalues to list.
    algorithm : {"spectral", "symnmf"}
        k-means on the leading eigenvectors, or a symmetric non-negative factorisation.
    max_iter, tol
        SymNMF's step limit, and the relative change in its objective at which it stops.
    parallel, n_cores
        R's, accepted and ignored; see `n_jobs`.
    sample_kind : {"Rejection", "Rounding"}, optional
    n_jobs : int, optional
        Threads; all cores by default. The result is the same for any number.

    Returns
    -------
    pandas.DataFrame
        - "clusters": ``node, cluster``. Clusters are numbered as they first appear.
        - "embedding": those, ``pi`` and ``dim1`` to ``dimk``.
        - "eigenvalues": ``index, value, gap``; all of them, or k + 1 if ``hg.sparse``.
        - "membership" (SymNMF only): ``node, cluster, membership``, for every pair.

    Examples
    --------
    >>> hg = Hypergraph([[1, 0, 0], [1, 1, 0], [0, 1, 1], [0, 0, 1]], nodes=list("abcd"))
    >>> hg_cluster(hg, k=2, seed=1)["cluster"].tolist()
    ['Cluster 1', 'Cluster 1', 'Cluster 2', 'Cluster 2']
    """
    n_nodes = len(check_hypergraph(hg).nodes)
    k, nstart, n_listed = check_k(k, n_nodes), whole("nstart", nstart), limit("n", n)
    max_iter, tol = whole("max_iter", max_iter), number("tol", tol, 0)
    choice("what", what, ("clusters", "embedding", "eigenvalues", "membership"))
    if (
        choice("algorithm", algorithm, ("spectral", "symnmf")) == "spectral"
        and what == "membership"
    ):
        raise BadInput("`what` 'membership' needs `algorithm` 'symnmf'; or see hg_membership.")
    flag("parallel", parallel)
    if n_cores is not None:
        whole("n_cores", n_cores)
    worker_count(n_jobs)
    similarity = checked_similarity(hg, type, edge_weights)

    with single_threaded_blas():
        # Draw even for the eigenvalues, so that a shared stream ends where R's does.
        if algorithm == "spectral":
            starts = spectral.draw_starts(n_nodes, k, nstart, as_generator(seed, sample_kind))
        else:
            streams = list(restart_streams(n_nodes, k, nstart, seed, sample_kind))
        if what == "eigenvalues":
            return _eigenvalue_table(similarity, k + 1 if hg.sparse else n_nodes, n_listed)
        if algorithm == "spectral":
            labels, coordinates = spectral_clusters(similarity, starts, n_jobs)
        else:
            coordinates = symnmf(similarity.walk, k, streams, max_iter, tol, n_jobs).factor
            labels, columns = spectral.by_first_appearance(coordinates.argmax(axis=1), k)
            if what == "membership":
                return _membership_table(hg.nodes, coordinates[:, columns])

    table = {"node": hg.nodes, "cluster": spectral.cluster_names(k)[labels]}
    if what == "embedding":
        table |= {"pi": similarity.pi} | {f"dim{j + 1}": coordinates[:, j] for j in range(k)}
    return pd.DataFrame(table)


def check_k(k: Any, n_nodes: int) -> int:
    """Return `k` if `n_nodes` nodes can be split into that many clusters."""
    if (checked := whole("k", k, 2)) >= n_nodes:
        raise BadInput(f"`k` must be less than the number of nodes, {n_nodes:,}, not {checked:,}.")
    return checked


def spectral_clusters(
    similarity: Similarity, starts: Ints, n_jobs: int | None
) -> tuple[Ints, Floats]:
    """The labels and the embedding of one spectral fit, with its warnings."""
    k = starts.shape[1]
    spectrum = smallest(similarity, k)
    fit = spectral.partition(spectrum, starts, n_jobs)
    spectral.warn_if_arbitrary({k: fit}, [])
    spectral.warn_if_repetitive(spectral.count_repeats(similarity, spectrum), len(fit.labels))
    return fit.labels, spectral.embedding(spectrum, k)


def _eigenvalue_table(similarity: Similarity, available: int, n_listed: int | None) -> pd.DataFrame:
    needed = available if n_listed is None else min(available, n_listed + 1)
    values = smallest_values(similarity, needed)
    gaps = np.append(np.diff(values), np.nan)
    return pd.DataFrame({"index": np.arange(1, needed + 1), "value": values, "gap": gaps})[
        :n_listed
    ]


def _membership_table(nodes: pd.Index, factor: Floats) -> pd.DataFrame:
    n, k = factor.shape
    shares = factor / factor.sum(axis=1, keepdims=True)
    clusters = np.tile(spectral.cluster_names(k), n)
    return pd.DataFrame(
        {"node": nodes.repeat(k), "cluster": clusters, "membership": shares.ravel()}
    )


def _columns(call: Call) -> Columns:
    what = call.settings["what"]
    columns = Columns(
        keys=("node", "cluster") if what == "membership" else ("index", "node"),
        labels="cluster",
        signless=r"dim\d+" if call.settings["algorithm"] == "spectral" else "",
    )
    return spectral_columns(call.data, columns)


def _clusters(call: Call) -> pd.DataFrame:
    has_them = call.settings["what"] in ("clusters", "embedding")
    return keyed((call if has_them else call.changed(what="clusters")).result, "node")[["cluster"]]


def _tables(call: Call) -> Tables:
    own = {call.settings["what"]: keyed(call.result, *_columns(call).keys)}
    return own | {"clusters": _clusters(call)}


def _stages(call: Call) -> Iterator[Stage]:
    name = "listed eigenvalues" if call.settings["what"] == "eigenvalues" else "partitions"
    last = result_stage(call, name, PARTITIONS_CAUSE)
    yield from up_to_spectrum(call.changed(seed=None))
    yield last


def _dense_for_symnmf(call: Call) -> tuple[Call, list[str]]:
    is_refused = call.settings["algorithm"] == "symnmf" and release_of(call) == EARLIER
    if not (is_refused and call.data.sparse):
        return call, []
    note = f"The SymNMF of {EARLIER} refuses sparse storage, so it is given sparse = FALSE."
    return call.rebuilt(sparse=False), [note]


def _outcome(call: Call) -> Outcome:
    labels = pd.factorize(_clusters(call)["cluster"])[0] + 1
    return Outcome(call.data.nodes, {f"k = {call.settings['k']}": labels})


declare(
    Analysis(
        hg_cluster,
        HYPERGRAPH,
        RCall(nearest=_dense_for_symnmf),
        _columns,
        _tables,
        _outcome,
        stages=_stages,
        cautions=lambda call: spectral_cautions(call, [int(call.settings["k"])]),
        # SymNMF seeds its restarts with the numbers that follow its seed.
        seed_step=lambda call: 1000 if call.settings["algorithm"] == "symnmf" else 1,
        command=Command(
            "Give --seed for a result that can be repeated, here and in R.",
            (
                "abstracts.csv --column text --id doc --stop-words en --k 4 --seed 1",
                "letters/ --stop-words en --k 3 --seed 1 --out clusters.xlsx",
                "papers.csv --actor authors --separator ';' --group paper --k 5 --seed 1",
            ),
        ),
    )
)
