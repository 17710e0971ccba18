"""The consensus of the runs that ``clusterboot`` and ``hg_stability`` make."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ..analysis.calls import defaults
from ..errors import BadInput, Disconnected
from ..ports.base.arguments import refuse_unported
from ..ports.base.hclust import linkage_method
from ..ports.consensus.result import ConsensusClusters, consensus_clusters
from ..ports.fpc.result import Clusterboot
from ..ports.hypergraphs.stability import checked_study
from ..ports.hypergraphs.structure import Hypergraph
from ..resampling.together import Labels, labels_of
from ..runtime.checks import choice, whole

_NONE_SCORED = "Every run was disconnected, so there is no consensus. Draw larger samples."


def consensus_of(
    source: Clusterboot | Hypergraph,
    k: int | Iterable[int] | None = None,
    *,
    bootmethod: str | None = None,
    finalLinkage: str = "average",
    n_jobs: int | None = None,
    **arguments: Any,
) -> ConsensusClusters:
    """Count how often each pair clustered together in the runs of `clusterboot` or `hg_stability`.

    The counting, the tree and the PAC are those of `ConsensusClusterPlus`, so `calcICL` and the
    consensus plots take the result. A disconnected run is left out. So is a row that noise
    replaced, in that run; a noise class counts as a cluster, as it does in fpc.

    Parameters
    ----------
    source : Clusterboot or Hypergraph
        A result of `clusterboot`, which has kept its runs. Or a hypergraph, for the runs that
        ``hg_stability(source, k, **arguments)`` makes.
    k : int or sequence of int, optional
        For `clusterboot`, how many classes to cut the consensus into; by default as many as it
        found. A hypergraph needs it.
    bootmethod : str, optional
        Whose runs to count, if `clusterboot` used several schemes. By default, the first's.
    finalLinkage : str
        The linkage of the tree of the consensus.
    n_jobs : int, optional
        Threads; all cores by default. The result is the same for any number.
    **arguments
        For `hg_stability`, such as `n_boot` and `seed`.

    Returns
    -------
    ConsensusClusters

    Examples
    --------
    >>> import hypernets_py as hn
    >>> points = [0, 1, 2, 10, 11, 12]
    >>> boot = hn.clusterboot(points, B=40, clustermethod=hn.kmeansCBI, k=2, seed=1)
    >>> consensus_of(boot)[2].consensusClass.tolist()
    [1, 1, 1, 2, 2, 2]
    """
    linkage = linkage_method(finalLinkage)
    if isinstance(source, Clusterboot):
        refuse_unported("consensus_of", arguments)
        n_classes = whole("k", source.nc if k is None else k, 1, len(source.partition))
        return consensus_clusters({n_classes: _labels(source, bootmethod)}, None, linkage, n_jobs)
    if not isinstance(source, Hypergraph) or k is None:
        raise BadInput(
            "Give a result of `clusterboot`, or a hypergraph and `k`. The table of `hg_stability` "
            "does not hold its runs, so pass its arguments here instead."
        )
    strange = [name for name in arguments if name not in defaults(checked_study)]
    refuse_unported("consensus_of", strange if bootmethod is None else ["bootmethod"])
    study = checked_study(source, k, n_jobs=n_jobs, **arguments)
    if not (scored := [run for run in zip(study.draws, study.refits, strict=True) if run[1]]):
        raise Disconnected(_NONE_SCORED)
    study.warn()
    labels = {
        each: labels_of(
            ((rows, fits[each].labels) for rows, fits in scored if fits), len(study.nodes)
        )
        for each in study.ks
    }
    return consensus_clusters(labels, study.nodes, linkage, n_jobs)


def _labels(result: Clusterboot, bootmethod: str | None) -> Labels:
    if not any(result.runs.values()):
        raise BadInput("This result has no runs; call `clusterboot` without `keep_runs=False`.")
    scheme = choice("bootmethod", bootmethod or result.bootmethod[0], result.bootmethod)
    runs = []
    for run in result.runs[scheme]:
        if run.partition is not None:
            is_real = ~np.isin(run.rows, run.replaced)
            runs.append((run.rows[is_real] - 1, run.partition[is_real] - 1))
    if not runs:
        raise Disconnected(_NONE_SCORED)
    return labels_of(runs, len(result.partition))
