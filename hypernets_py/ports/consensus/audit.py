"""The parts of the declaration of ``ConsensusClusterPlus``."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ...analysis.calls import Call
from ...analysis.declaration import Picture
from ...analysis.outcome import Choice, Figure, Outcome
from ...analysis.results import Packed
from ...analysis.tables import Columns, Tables, keyed
from ...runtime.checks import Floats
from ..base.coerce import as_text
from ..base.columns import column_table, names_or_numbers
from ..base.dist import Dist
from ..base.random import RRandom
from .distances import checked_metric
from .result import ConsensusClusters

# R's element 1, like `clrs`, holds colours; and the table is not in R's own list.
RESULT_COLUMNS = Columns(
    keys=("k",),
    labels=r"consensusClass|k_\d+",
    unit_scale="delta_area|height",
    incidental="method",
    unshared="1|clrs|labels|dist_method",
)


def r_arguments(call: Call) -> dict[str, Any]:
    """R takes only a matrix with names, and is not to write files."""
    arguments: dict[str, Any] = dict.fromkeys(["plot", "writeTable", "title", "tmyPal", "verbose"])
    if not isinstance(call.data, Dist):
        values, labels = column_table("d", call.data)
        names = as_text(names_or_numbers(labels, values.shape[1]))
        unpack = "structure({0}$cells, dimnames = list(NULL, {0}$names))"
        arguments["d"] = Packed({"cells": values, "names": names}, unpack)
    return arguments


def nearest_in_r(call: Call) -> tuple[Call, list[str]]:
    """R's function always seeds itself, so it cannot carry on a stream."""
    if isinstance(call.settings["seed"], RRandom):
        kind = call.settings["seed"].sample_kind
        note = "R's function cannot carry on a random stream, so both sides use the seed 1."
        return call.changed(seed=1, sample_kind=kind), [note]
    return call, []


def tables(call: Call) -> Tables:
    """A row for each k, and each item's class at each k."""
    result: ConsensusClusters = call.result
    classes = result.classes.add_prefix("k_").rename_axis("item")
    return {"k": keyed(result.table, "k"), "classes": classes}


def pictures(call: Call) -> Iterator[Picture]:
    """The plots, with the heat map at the least PAC."""
    result: ConsensusClusters = call.result
    k = result.least_pac
    yield Picture(
        f"The consensus at k = {k}, where the PAC is least.", "plot_consensus", (result, k)
    )
    yield Picture("The consensus of all pairs, for each k.", "plot_consensus_cdf", (result,))
    yield Picture("The PAC and the delta area of each k.", "plot_consensus_area", (result,))
    yield Picture("Each item's class, for each k.", "plot_consensus_tracking", (result,))


def outcome(call: Call) -> Outcome:
    """The classes and the PAC at each k."""
    result: ConsensusClusters = call.result
    partitions = {f"k = {k}": result[k].consensusClass.to_numpy() for k in result}
    return Outcome(
        pd.RangeIndex(len(result.classes)),
        partitions,
        [Figure(f"k = {k}", None, "pac", result[k].pac) for k in result],
        Choice(f"k = {result.least_pac}", "the least PAC"),
        [] if isinstance(call.data, Dist) else ["What is clustered, and shuffled, is the columns."],
        data=_as_clustered(call),
    )


def _as_clustered(call: Call) -> Floats | Dist:
    """The items as rows, in the geometry that the algorithm saw."""
    if isinstance(call.data, Dist):
        return Dist(call.data.values, call.data.Size)
    values, labels = column_table("d", call.data)
    algorithm, distance = call.settings["clusterAlg"], call.settings["distance"]
    if not np.isnan(values).any():
        if algorithm == "km" or distance == "euclidean" or _takes_points(algorithm):
            return values.T
        if distance in ("pearson", "spearman"):  # 1 - r is half the squared distance of these.
            cells = values if distance == "pearson" else pd.DataFrame(values).rank().to_numpy()
            centred = cells - cells.mean(axis=0)
            return np.asarray(centred / np.sqrt((centred**2).sum(axis=0))).T
    names = names_or_numbers(labels, values.shape[1])
    found = checked_metric(distance, call.settings["corUse"]).exact(values, names, None)
    return Dist(found.values, found.n)


def _takes_points(algorithm: Any) -> bool:
    return hasattr(algorithm, "get_params") and "precomputed" not in str(algorithm.get_params())


def differences(call: Call) -> Iterator[str]:
    """Where R's package fails."""
    settings = call.settings
    if settings["maxK"] == 2:
        yield "With maxK = 2, ConsensusClusterPlus fails in one of its plots."
    draws_features = settings["pFeature"] < 1 or settings["weightsFeature"] is not None
    if settings["clusterAlg"] == "km" and draws_features:
        yield "ConsensusClusterPlus fails when km is used on drawn features."
