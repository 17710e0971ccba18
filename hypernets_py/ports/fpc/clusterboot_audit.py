"""The parts of ``clusterboot``'s declaration: its tables, stages, outcome and differences."""

import dataclasses
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ...analysis.calls import Call
from ...analysis.declaration import result_stage
from ...analysis.outcome import Figure, Outcome
from ...analysis.tables import Stage, Tables, keyed, numbered
from ...resampling.jaccard import DISSOLVED
from ...resampling.verdicts import jaccard_figures
from ...runtime.checks import as_list
from ..base.dist import Dist, as_dist, row_labels
from .declarations import METHOD_COLUMNS, QUIET, about_method
from .overlaps import partition_masks
from .result import Clusterboot

COLUMNS = dataclasses.replace(
    METHOD_COLUMNS,
    per_cluster=METHOD_COLUMNS.per_cluster + r"|\w+(result|mean|brd|recover)",
    incidental=METHOD_COLUMNS.incidental
    + r"|B|noisemethod|bootmethod|multipleboot|dissolution|\w*recover|\w+brd|n_\w+",
)
# fpc keeps no record of its runs, so its method is wrapped in one that notes each fit.
_WATCH = """
if (inherits(data, "data.frame")) {{
  rownames(data) <- as.character(seq_len(nrow(data)))
}} else {{
  data$labels <- as.character(seq_len(data$Size))
}}
seen <- list()
watched <- function(data, ...) {{
  fit <- fpc::{name}(data, ...)
  row <- if (inherits(data, "dist")) labels(data) else rownames(as.matrix(data))
  seen[[length(seen) + 1]] <<- data.frame(
    fit = length(seen), draw = seq_along(row), row = as.integer(row),
    cluster = unname(fit$partition)
  )
  fit
}}
{name} <- if (!"diss" %in% names(formals(fpc::{name}))) watched else function(data, diss, ...) {{
  if (missing(diss)) watched(data, ...) else watched(data, diss = diss, ...)
}}
"""
_RUNS = """{
    force(result)
    runs <- do.call(rbind, seen[-1])
    runs$bootmethod <- result$bootmethod[(runs$fit - 1) %/% result$B + 1]
    runs$run <- (runs$fit - 1) %% result$B + 1
    runs
}"""


def arguments_in_r(call: Call) -> dict[str, Any]:
    """No output. A `dissolution` is spelled out even at its default, or `diss` would become it."""
    given = {"showplots": None, **QUIET.arguments(call)}
    if "diss" in call.arguments:
        given["dissolution"] = call.arguments.get("dissolution")
    if not call.settings["datatomatrix"] and isinstance(call.data, pd.DataFrame):
        given["datatomatrix"] = False  # Or R would make texts of a table with categories.
    return given


def nearest_in_r(call: Call) -> tuple[Call, list[str]]:
    """`call` keeping its runs, with any distances as a `Dist`, and with rows that go by number."""
    data, arguments = call.data, {**call.arguments, "keep_runs": True}
    if arguments.get("distances") or isinstance(data, Dist):
        data = dataclasses.replace(as_dist(data), labels=None)
        if "dissolution" in arguments and arguments.get("distances") is not False:
            arguments.pop("diss", None)  # fpc passes its own, and would fail on two.
    elif isinstance(data, pd.DataFrame | pd.Series):
        data = data.reset_index(drop=True)
    return Call(call.function, data, arguments), []


def tables(call: Call) -> Tables:
    """A row for each cluster, for each cluster and run, and for each row of the data."""
    result: Clusterboot = call.result
    places = [result.bootmethod, range(1, result.nc + 1), range(1, result.B + 1)]
    runs = pd.MultiIndex.from_product(places, names=["bootmethod", "cluster", "run"])
    partition = numbered("row", cluster=result.partition)
    labels = call.data.labels if isinstance(call.data, Dist) else row_labels(call.data)
    return {
        "clusters": keyed(result.table, "bootmethod", "cluster"),
        "runs": pd.DataFrame({"jaccard": np.ravel(list(result.jaccard.values()))}, runs),
        "partition": partition if labels is None else partition.set_axis(labels.rename("row")),
    }


def stages(call: Call) -> Iterator[Stage]:
    """The rows and the partition of every run, and then the result."""
    result: Clusterboot = call.result
    runs = [run for scheme in result.runs.values() for run in scheme]
    sizes = [len(run.rows) for run in runs]
    places = [result.bootmethod, range(1, result.B + 1)]
    index = pd.MultiIndex.from_product(places, names=["bootmethod", "run"]).repeat(sizes)
    table = index.to_frame(index=False).assign(
        draw=np.concatenate([np.arange(1, size + 1) for size in sizes]),
        row=np.concatenate([run.rows for run in runs]),
        cluster=np.concatenate([run.partition for run in runs]),
    )
    table = keyed(table, "bootmethod", "run", "draw")
    yield Stage(
        "draws",
        {"samples": table[["row"]]},
        {"samples": "runs"},
        "The random streams have parted. The sampler is not the one that `sample_kind` names, "
        "or the fit before this run took more or fewer random numbers in R.",
        variables={"runs": _RUNS},
        setup=_WATCH.format(name=call.settings["clustermethod"].__name__),
    )
    whole = "data.frame(row = seq_along(result$partition), cluster = unname(result$partition))"
    yield Stage(
        "partitions",
        {"all the data": numbered("row", cluster=result.partition), "runs": table[["cluster"]]},
        {"all the data": whole, "runs": "runs"},
        "The same rows were clustered differently: rounding broke a tie, jitter or noise moved "
        "the points another way, or R's method has other defaults.",
    )
    cause = "Every run was clustered alike, so fpc matches or counts clusters differently."
    yield result_stage(call, "scores", cause)


def outcome(call: Call) -> Outcome:
    """The partition of all the data, and each cluster's stability under each scheme."""
    result: Clusterboot = call.result
    nodes = getattr(call.data, "nodes", None)
    group = "all the data" if nodes is None else f"k = {result.nc}"
    # Of `diss=True`, R makes a `dissolution` of 1, which is no line for a verdict.
    given = call.settings["dissolution"]
    dissolved = DISSOLVED if isinstance(given, bool | np.bool_) else given
    figures: list[Figure] = []
    notes, labels = [], None
    if result.result.overlapping:
        labels = _labels_in_partition(result)
        notes = ["The clusters overlap. Only those of `partition` are followed one by one."]
    for scheme, runs in result.jaccard.items():
        *each, mean = jaccard_figures(group, f"{scheme} jaccard", runs, dissolved, result.recover)
        if labels is not None:
            each = [each[cluster]._replace(cluster=label) for label, cluster in labels.items()]
        figures += [*each, mean]
    rows = pd.RangeIndex(len(result.partition)) if nodes is None else nodes
    noise = result.nc if result.result.noise and labels is None else None
    return Outcome(rows, {group: result.partition}, figures, notes=notes, noise=noise)


def _labels_in_partition(result: Clusterboot) -> dict[int, int]:
    """For each class of the partition that is one of the clusters too, that cluster from 0."""
    masks = result.result.clusters.masks()
    parts = partition_masks(result.partition - 1, result.partition.max()).masks()
    same = ((masks == part).all(axis=1) for part in parts)
    return {label: int(found.argmax()) for label, found in enumerate(same, 1) if found.any()}


def differences(call: Call) -> Iterator[str]:
    """Where fpc is wrong or fragile."""
    settings = call.settings
    yield from about_method(lambda method, fit: method.differences(fit), call)
    if settings["multipleboot"] and not settings["bscompare"]:
        yield "With multipleboot and no bscompare, fpc scores only two rows of each run."
    if settings["noisemethod"]:
        yield "In fpc, noisemethod fails with a method that gives no nccl, such as hclustCBI."
    if set(as_list(settings["bootmethod"])) - {"boot", "subset"}:
        points = np.asarray(call.data, float).reshape(len(call.result.partition), -1)
        if points.shape[1] > 32:
            yield "Past 32 columns, rounding sets the direction of jitter and noise."
        if not np.ptp(points, axis=0).all():
            yield "In fpc, a constant column makes jitter fail."
