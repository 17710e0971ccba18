"""`clusterboot`."""

import inspect
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from ...analysis.calls import Call
from ...ports.base.dist import Dist, as_dist
from ...ports.fpc.clusterboot import clusterboot
from ...ports.fpc.hclust import DistanceTreeMethod
from ...ports.fpc.lookup import find_method, given_as_distances
from ...ports.fpc.result import Clusterboot
from ...ports.hypergraphs.cluster import hg_cluster
from ...ports.hypergraphs.structure import Hypergraph
from ...runtime.checks import as_list
from .. import chain
from ..cautions import hypergraph_cautions, repeated_rows, tied_merges
from ..r_code import RCode, fpc_method_name
from .base import Analysis, Outcome, Stage, Tables, jaccard_figures, keyed, numbered

_SCORES = ("mean", "brd", "recover")
_SETTINGS = ("B", "bootmethod", "multipleboot", "noisemethod", "dissolution", "recover")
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
_RUNS = """force(result)
    runs <- do.call(rbind, seen[-1])
    runs$bootmethod <- result$bootmethod[(runs$fit - 1) %/% result$B + 1]
    runs$run <- (runs$fit - 1) %% result$B + 1
    runs"""


class Bootstrap(Analysis):
    """`clusterboot`."""

    package, stand_in = "fpc", "never"
    last_cause = "Every run was clustered alike, so fpc matches or counts clusters differently."

    def __init__(self, call: Call) -> None:
        own = inspect.signature(clusterboot).parameters
        self.options = {name: value for name, value in call.arguments.items() if name not in own}
        if given_as_distances(call.data, call.arguments.get("distances"), self.options):
            self.options.pop("diss", None)
            rest = {k: v for k, v in call.arguments.items() if k not in ("diss", "distances")}
            call = Call(clusterboot, as_dist(call.data), rest)
        super().__init__(call)

    def for_r(self) -> Self:
        find_method(self.settings["clustermethod"], self.call.data, self.options)  # Checks them.
        analysis = type(self)(chain.changed(self.call, keep_runs=True))
        analysis.r_setup = _WATCH.format(name=fpc_method_name(self.settings["clustermethod"]))
        analysis.notes = list(self.notes)
        return analysis

    def steps(self, code: RCode) -> Iterator[Stage]:
        runs = [run for scheme in self.result.runs.values() for run in scheme]
        sizes = [len(run.rows) for run in runs]
        index = _each_run(self.result).repeat(sizes).to_frame(index=False)
        table = index.assign(
            draw=np.concatenate([np.arange(1, size + 1) for size in sizes]),
            row=np.concatenate([run.rows for run in runs]),
            cluster=np.concatenate([run.partition for run in runs]),
        ).set_index(["bootmethod", "run", "draw"])
        yield Stage(
            "draws",
            {"samples": table[["row"]]},
            {"samples": _RUNS},
            "The random streams have parted. The sampler is not the one that `sample_kind` names, "
            "or the fit before this run took more or fewer random numbers in R.",
        )
        yield Stage(
            "partitions",
            {"all the data": self.tables()["partition"], "runs": table[["cluster"]]},
            {"all the data": self.r_tables()["partition"], "runs": "runs"},
            "The same rows were clustered differently: rounding broke a tie, jitter or noise moved "
            "the points another way, or R's method has other defaults.",
        )

    def tables(self) -> Tables:
        forms = clusterboot_tables(self.result)
        return {name: forms[name] for name in ("partition", "runs", "scores")}

    def r_tables(self) -> Mapping[str, str]:
        return {
            "partition": "data.frame(row = seq_along(result$partition), "
            "cluster = unname(result$partition))",
            "runs": """do.call(rbind, lapply(result$bootmethod, function(bootmethod) {
    jaccard <- t(result[[paste0(bootmethod, "result")]])
    data.frame(bootmethod, cluster = c(col(jaccard)), run = c(row(jaccard)), jaccard = c(jaccard))
  }))""",
            "scores": """data.frame(
    cluster = seq_len(result$nc),
    unclass(result)[outer(result$bootmethod, c("mean", "brd", "recover"), paste0)]
  )""",
        }

    @cached_property
    def saved_forms(self) -> Tables:
        by_cluster = keyed(self.result.table, "bootmethod", "cluster")
        return clusterboot_tables(self.result) | {"clusters": by_cluster}

    def outcome(self) -> Outcome:
        result, figures, data = self.result, [], self.call.data
        group = f"k = {self.options['k']}" if isinstance(data, Hypergraph) else "all the data"
        for scheme, jaccard in result.jaccard.items():
            means, limits = getattr(result, f"{scheme}mean"), (result.dissolution, result.recover)
            figures += jaccard_figures(group, f"{scheme} jaccard", jaccard, means, *limits)
        rows = data.nodes if isinstance(data, Hypergraph) else pd.RangeIndex(len(result.partition))
        return Outcome(rows, {group: result.partition}, figures)

    def cautions(self) -> Iterator[str]:
        data = self.call.data
        if isinstance(data, Hypergraph):
            weighing = {name: self.options.get(name) for name in ("type", "edge_weights")}
            fit = Call(hg_cluster, data, weighing | {"type": weighing["type"] or "zhou"})
            yield from hypergraph_cautions(fit, [self.options["k"]])
            return
        yield from repeated_rows(data)
        method = find_method(self.settings["clustermethod"], data, self.options)
        if isinstance(method, DistanceTreeMethod):
            prepared = method.prepare(data, isinstance(data, Dist))
            rows = np.arange(len(self.result.partition))
            yield from tied_merges(method.distances(prepared, rows, None), method.linkage)

    def known_differences(self) -> Iterator[str]:
        settings, schemes = self.settings, set(as_list(self.settings["bootmethod"]))
        method = getattr(settings["clustermethod"], "__name__", "")
        if settings["multipleboot"] and not settings["bscompare"]:
            yield "With multipleboot and no bscompare, fpc scores only two rows of each run."
        if method == "dbscanCBI":
            yield "fpc's DBSCAN undercounts some neighbourhoods, and can call a cluster noise."
        if settings["noisemethod"] and method in ("kmeansCBI", "hclustCBI", "claraCBI"):
            yield f"In fpc, noisemethod fails with {method}, which gives no nccl."
        if 1 in as_list(settings.get("krange")):
            yield "fpc fails where k-means chooses one cluster."
        if schemes - {"boot", "subset"}:
            points = np.asarray(self.call.data, float).reshape(len(self.result.partition), -1)
            if points.shape[1] > 32:
                yield "Past 32 columns, rounding sets the direction of jitter and noise."
            if not np.ptp(points, axis=0).all():
                yield "In fpc, a constant column makes jitter fail."

    def subsampling(self) -> Call | None:
        return self.call if isinstance(self.call.data, Hypergraph) else None


def clusterboot_tables(result: Clusterboot) -> Tables:
    """A result as tables, whether it was computed here or read from R."""
    settings: dict[str, Any] = {name: [getattr(result, name)] for name in _SETTINGS}
    settings["bootmethod"] = [", ".join(result.bootmethod)]
    scores = [scheme + score for score in _SCORES for scheme in result.bootmethod]
    places = [result.bootmethod, range(1, result.nc + 1), range(1, result.B + 1)]
    return {
        "settings": numbered("call", **settings),
        "partition": numbered("row", cluster=result.partition),
        "runs": pd.DataFrame(
            {"jaccard": np.ravel(list(result.jaccard.values()))},
            pd.MultiIndex.from_product(places, names=["bootmethod", "cluster", "run"]),
        ),
        "scores": numbered("cluster", **{name: getattr(result, name) for name in scores}),
    }


def _each_run(result: Clusterboot) -> pd.MultiIndex:
    places = [result.bootmethod, range(1, result.B + 1)]
    return pd.MultiIndex.from_product(places, names=["bootmethod", "run"])
