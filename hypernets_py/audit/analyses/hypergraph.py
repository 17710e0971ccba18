"""`hg_cluster` and `hg_stability`."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from ...analysis.calls import Call
from ...errors import BadInput
from ...ports.hypergraphs.cluster import hg_cluster
from ...ports.hypergraphs.laplacian import checked_edge_weights
from ...ports.hypergraphs.stability import checked_study
from ...ports.hypergraphs.structure import Hypergraph, check_hypergraph
from ...ports.hypergraphs.subsampling import TABLES, Study
from ...resampling.jaccard import summarise
from ...runtime.checks import as_list, choice, wholes
from .. import chain
from ..cautions import hypergraph_cautions
from ..r_code import RCode
from .base import Analysis, Figure, Outcome, Stage, Tables, jaccard_figures, keyed
from .construction import (
    MOST_NODES_FOR_THE_MATRIX,
    buildable_in_r,
    construction_stages,
    laplacian_stage,
)

_TITLES = {what: f"scores by {what.removesuffix('s')}" for what in TABLES}
_PARTITIONS = (
    "The spectrum agrees, so the fit ended elsewhere: two starts are equally good to the last "
    "bit, an eigenvalue is tied, or R's hg_cluster draws its starts in another way."
)


class _OnHypergraph(Analysis):
    package, stand_in = "hypernets", "fallback"

    def __init__(self, call: Call) -> None:
        self.hg: Hypergraph = check_hypergraph(call.data)
        weights = call.arguments.get("edge_weights")
        if weights is not None and not np.isscalar(weights):  # By name, they survive a new order.
            by_name = pd.Series(checked_edge_weights(self.hg, weights), self.hg.hyperedges)
            call = chain.changed(call, edge_weights=by_name)
        super().__init__(call)
        self.is_iterative = self.hg.sparse

    @property
    def ks(self) -> list[int]:
        return list(dict.fromkeys(wholes("k", self.settings["k"], 2)))

    def fit(self, k: int, **arguments: Any) -> Call:
        """A call of `hg_cluster` that shares this analysis's settings."""
        shared = {name: self.settings.get(name) for name in ("type", "edge_weights", "sample_kind")}
        return Call(hg_cluster, self.hg, {"k": k} | shared | arguments)

    def for_r(self) -> Self:
        call, notes = self._nearest_in_r()
        call, more_notes = buildable_in_r(call)
        analysis = type(self)(call)
        analysis.notes = [*self.notes, *notes, *more_notes]
        return analysis

    @abstractmethod
    def _nearest_in_r(self) -> tuple[Call, list[str]]:
        """The call with arguments that R accepts, and notes on what had to change."""

    def _up_to_spectrum(self, code: RCode) -> Iterator[Stage]:
        k = max(self.ks)
        spectrum = self.fit(k, what="eigenvalues", n=k + 1)
        yield from construction_stages(self.hg, code.expression(self.fit(2, nstart=1), "hg"))
        if len(self.hg.nodes) > MOST_NODES_FOR_THE_MATRIX:
            self.notes.append(
                f"Past {MOST_NODES_FOR_THE_MATRIX:,} nodes R is not asked for the Laplacian's "
                "cells; its stationary distribution and spectrum are compared."
            )
        yield laplacian_stage(self.fit(k), code)
        yield Stage(
            "spectrum",
            {"eigenvalues": keyed(spectrum.run(), "index")[["value"]]},
            {"eigenvalues": code.expression(spectrum, "hg")},
            "R's iterative eigensolver, which it uses under sparse storage, can miss a copy of a "
            "repeated eigenvalue. Build the hypergraph with `sparse=False` to rule that out.",
        )

    def r_tables(self) -> Mapping[str, str]:
        return dict.fromkeys(self.tables(), "result")

    def cautions(self) -> Iterator[str]:
        return hypergraph_cautions(self.fit(2), self.ks)


class Clustering(_OnHypergraph):
    """`hg_cluster`."""

    last_cause = _PARTITIONS

    @property
    def last_stage(self) -> str:  # type: ignore[override]
        return "listed eigenvalues" if self.settings["what"] == "eigenvalues" else "partitions"

    def _nearest_in_r(self) -> tuple[Call, list[str]]:
        if self.settings["algorithm"] != "symnmf" or not self.hg.sparse:
            return self.call, []
        call = buildable_in_r(self.call)[0]
        note = "R's SymNMF refuses sparse storage, so the hypergraph is built with sparse = FALSE."
        return chain.rebuilt(call, sparse=False), [note]

    def steps(self, code: RCode) -> Iterator[Stage]:
        return self._up_to_spectrum(code)

    def tables(self) -> Tables:
        return {self.settings["what"]: self._keyed(self.result)}

    def _keyed(self, table: pd.DataFrame) -> pd.DataFrame:
        return keyed(table, "index", "node", *["cluster"] * ("membership" in table))

    def _clusters(self) -> pd.DataFrame:
        if self.settings["what"] in ("clusters", "embedding"):
            return self.result
        return chain.run(chain.changed(self.call, what="clusters"))

    @cached_property
    def saved_forms(self) -> Tables:
        return {"clusters": self._keyed(self._clusters())[["cluster"]]} | self.tables()

    def outcome(self) -> Outcome:
        labels = pd.factorize(self._clusters()["cluster"])[0] + 1
        return Outcome(self.hg.nodes, {f"k = {self.ks[0]}": labels}, [])

    def subsampling(self) -> Call | None:
        if self.settings["algorithm"] != "spectral":
            return None
        from ...ports.fpc.clusterboot import clusterboot
        from ...ports.fpc.hypergraph import hypergraphCBI

        shared = {name: self.settings[name] for name in ("k", "type", "edge_weights", "nstart")}
        study = {"bootmethod": "subset", "clustermethod": hypergraphCBI, "seed": 1}
        return Call(clusterboot, self.hg, shared | study | {"n_jobs": self.settings["n_jobs"]})


class Stability(_OnHypergraph):
    """`hg_stability`."""

    last_cause = (
        "The draws and the partitions of the whole agree, so a subsample was clustered or scored "
        "differently. Small subsamples with tied eigenvalues or repeated documents can cause it."
    )

    @cached_property
    def study(self) -> Study:
        """The one computation that all of the tables are read from."""
        shared = {name: self.settings[name] for name in chain.defaults(checked_study)}
        study = checked_study(self.hg, self.settings["k"], **shared)
        study.warn()
        return study

    @property
    def _on_subsamples(self) -> bool:
        return choice("resample", self.settings["resample"], ("subset", "seeds")) == "subset"

    def _nearest_in_r(self) -> tuple[Call, list[str]]:
        if (what := self.settings["what"]) not in ("runs", "nodes"):
            return self.call, []
        note = f"R has no table of {what}, so the table of clusters stands in for it."
        return chain.changed(self.call, what="clusters"), [note]

    def steps(self, code: RCode) -> Iterator[Stage]:
        yield from self._up_to_spectrum(code)
        seeds = as_list(self.settings["seed" if self._on_subsamples else "seeds"])
        if self._on_subsamples:
            yield self._draws(int(seeds[0]))
        nstart = self.settings["nstart"]
        fits = {
            f"k = {k}" + f", seed {seed}" * (len(seeds) > 1): self.fit(k, seed=seed, nstart=nstart)
            for k in self.ks
            for seed in seeds
        }
        yield Stage(
            "partitions",
            {name: keyed(fit.run(), "node") for name, fit in fits.items()},
            {name: code.expression(fit, "hg") for name, fit in fits.items()},
            _PARTITIONS,
        )

    def _draws(self, seed: int) -> Stage:
        n_boot, size = self.study.draws.shape
        places = [range(1, n_boot + 1), range(1, size + 1)]
        index = pd.MultiIndex.from_product(places, names=["run", "draw"])
        in_r = f"""set.seed({seed})
            rows <- replicate({n_boot}, sample({len(self.hg.nodes)}, {size}))
            data.frame(run = c(col(rows)), draw = c(row(rows)), row = c(rows))"""
        return Stage(
            "draws",
            {"subsamples": pd.DataFrame({"row": self.study.draws.ravel() + 1}, index)},
            {"subsamples": in_r},
            "R's sample() gives other rows for this seed: its generator or sampler is not the one "
            "that `sample_kind` names.",
        )

    def tables(self) -> Tables:
        table = self._keyed(self.result)
        return {_TITLES[self.settings["what"]]: table}

    def _keyed(self, table: pd.DataFrame) -> pd.DataFrame:
        return keyed(table, "k", *(["node"] if "node" in table else ["cluster", "run"]))

    @cached_property
    def saved_forms(self) -> Tables:
        if not self._on_subsamples:
            return self.tables()
        whats = dict.fromkeys([choice("what", self.settings["what"], TABLES), "k", "clusters"])
        return {_TITLES[what]: self._keyed(self.study.table(what)) for what in whats}

    def outcome(self) -> Outcome:
        if not self._on_subsamples:
            raise BadInput("`fragility` tries other seeds itself; leave `resample` out.")
        study = self.study
        figures: list[Figure] = []
        for k in self.ks:
            jaccard = study.jaccard[k]
            figures += jaccard_figures(f"k = {k}", "jaccard", jaccard, summarise(jaccard).mean)
        labels = {f"k = {k}": study.full[k].labels.astype(np.int64) + 1 for k in self.ks}
        unstable = {f.group for f in figures if f.cluster is not None and f.verdict != "stable"}
        stable = [group for k in sorted(self.ks) if (group := f"k = {k}") not in unstable]
        best = None if len(self.ks) == 1 else stable[-1] if stable else "none"
        return Outcome(self.hg.nodes, labels, figures, best)

    def subsampling(self) -> Call | None:
        return self.call
