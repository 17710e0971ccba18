"""``calcICL``: the consensus of each cluster, and of each item with each cluster."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...analysis.declaration import Analysis, Command, DataKind, RCall, declare
from ...analysis.results import Result
from ...analysis.tables import Columns, tables_of
from ...errors import BadInput
from ...resampling.together import shares_by_group
from ..base.columns import say_which_way, without_unseeded_source
from .cluster import ConsensusClusterPlus, note_no_files
from .result import ConsensusClusters


@dataclass(frozen=True, repr=False, eq=False)
class Icl(Result):
    """R's two tables.

    Attributes
    ----------
    clusterConsensus : pandas.DataFrame
        Columns ``k``, ``cluster`` and ``clusterConsensus``: the mean over the cluster's pairs, or
        NaN for a cluster of one item.
    itemConsensus : pandas.DataFrame
        Columns ``k``, ``cluster``, ``item`` and ``itemConsensus``: for every item, its mean with
        the cluster's members other than itself, or NaN if there are none.
    """

    clusterConsensus: pd.DataFrame
    itemConsensus: pd.DataFrame


def calcICL(
    res: ConsensusClusters,
    title: str = "untitled_consensus_cluster",
    plot: str | None = None,
    writeTable: bool = False,
) -> Icl:
    """Average the consensus within each cluster, and between each item and each cluster.

    Parameters
    ----------
    res : ConsensusClusters
        From `ConsensusClusterPlus` or `consensus_of`.
    title, plot, writeTable
        Accepted for translated calls. Nothing is drawn or written.

    Returns
    -------
    Icl
        As in R, the items are in the reversed order of the tree of the lowest k.
    """
    if not isinstance(res, ConsensusClusters):
        raise BadInput(f"`res` must come from ConsensusClusterPlus, not be a {type(res).__name__}.")
    note_no_files(plot, writeTable)
    order = res[min(res)].consensusTree.order[::-1] - 1
    by_cluster, by_item = [], []
    for k in res:
        classes, clusters = res[k].consensusClass, np.arange(1, k + 1)
        codes = classes.to_numpy() - 1
        sums, sizes = shares_by_group(res[k].labels, codes), np.bincount(codes)
        within = np.bincount(codes, sums[np.arange(len(codes)), codes])
        with np.errstate(invalid="ignore"):
            means = within / (sizes * (sizes - 1))
            shares = sums / (sizes - (codes[:, None] + 1 == clusters))
        by_cluster.append(pd.DataFrame({"k": k, "cluster": clusters, "clusterConsensus": means}))
        columns = {
            "k": k,
            "cluster": clusters.repeat(len(order)),
            "item": classes.index[np.tile(order, k)],
            "itemConsensus": shares[order].T.ravel(),
        }
        by_item.append(pd.DataFrame(columns))
    return Icl(pd.concat(by_cluster, ignore_index=True), pd.concat(by_item, ignore_index=True))


_COLUMNS = Columns(keys=("k", "cluster", "item"))
declare(
    Analysis(
        calcICL,
        DataKind("res", ConsensusClusterPlus, ConsensusClusters, nearest=without_unseeded_source),
        r=RCall(arguments=lambda call: dict.fromkeys(["title", "plot", "writeTable"])),
        columns=_COLUMNS,
        tables=lambda call: tables_of(call.result, _COLUMNS),
        command=Command(what=("clusterConsensus", "itemConsensus"), prepare=say_which_way),
    )
)
