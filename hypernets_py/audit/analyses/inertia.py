"""`compute_inertia_ahc` and `inertia_table`."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from ...analysis.calls import Call
from ...ports.base.cuts import cut
from ...ports.base.dist import dist
from ...ports.base.hclust import Hclust, hclust
from ...ports.helda.inertia import inertia_beside_helda
from ...r.literals import r_string
from ...runtime.checks import Ints, numeric_matrix
from ..cautions import repeated_rows, tied_merges
from ..r_code import RCode
from .base import Analysis, Figure, Outcome, Stage, StandIn, Tables, keyed, numbered
from .trees import TREE_CAUSE, TREE_IN_R, tree_table

_STAND_INS: dict[str, StandIn] = {
    "compute_inertia_ahc": "fallback",
    "inertia_table": "only",
    "inertia_beside_helda": "beside",
}


class Inertia(Analysis):
    """helda's figures, the textbook ones, or both."""

    package = "helda"
    last_cause = "The cuts agree, so R computes the inertia from other columns or centres."

    def __init__(self, call: Call) -> None:
        super().__init__(call)
        self.stand_in = _STAND_INS[call.function.__name__]

    def for_r(self) -> Self:
        if self.stand_in == "beside":
            self.notes.append("helda has no textbook figures, so R takes those from r_reference.")
        return self

    @cached_property
    def tree(self) -> Hclust:
        return hclust(dist(numeric_matrix("data", self.call.data)), self.settings["method"])

    @property
    def _is_helda(self) -> bool:
        return self.call.function.__name__ == "compute_inertia_ahc"

    def _cuts(self) -> dict[int, Ints]:
        most = int(self.settings["max_clusters"])
        return {k: cut(self.tree.merge, k) + 1 for k in range(min(2, most), most + 1)}

    def steps(self, code: RCode) -> Iterator[Stage]:
        growing = f"tree <- hclust(dist(data), {r_string(self.tree.method)})\n"
        yield Stage(
            "tree", {"tree": tree_table(self.tree)}, {"tree": growing + TREE_IN_R}, TREE_CAUSE
        )
        cuts = self._cuts()
        yield Stage(
            "partitions",
            {f"k = {k}": numbered("row", cluster=cuts[k]) for k in cuts},
            {
                f"k = {k}": f"data.frame(row = seq_len(nrow(data)), cluster = cutree(tree, {k}))"
                for k in cuts
            },
            "The trees agree, so R's cutree cuts or numbers the branches differently.",
        )

    def tables(self) -> Tables:
        if self._is_helda:
            return {"inertia": numbered("k", 2, helda=self.result)}
        return {"inertia": keyed(self.result, "k")}

    def r_tables(self) -> Mapping[str, str]:
        of_helda = "data.frame(k = seq_along(result) + 1, helda = result)"
        return {"inertia": of_helda if self._is_helda else "result"}

    @cached_property
    def saved_forms(self) -> Tables:
        both = keyed(inertia_beside_helda(self.call.data, **self.call.arguments), "k")
        return {"inertia": both, "helda": both[["helda"]][1:], "tree": tree_table(self.tree)}

    def outcome(self) -> Outcome:
        if self._is_helda:
            curves = {"helda": self.result}
        else:
            names = [name for name in ("explained", "helda") if name in self.result]
            curves = {name: self.result[name].to_numpy()[1:] for name in names}
        figures = [
            Figure(f"k = {k}", None, name, value)
            for name, curve in curves.items()
            for k, value in enumerate(curve.tolist(), 2)
        ]
        partitions = {f"k = {k}": labels for k, labels in self._cuts().items()}
        return Outcome(pd.RangeIndex(len(self.tree.order)), partitions, figures)

    def cautions(self) -> Iterator[str]:
        points = numeric_matrix("data", self.call.data)
        yield from repeated_rows(points)
        yield from tied_merges(dist(points).values, self.tree.method)

    def known_differences(self) -> Iterator[str]:
        names = list(getattr(self.call.data, "columns", ()))
        if "cluster" in names:
            yield "helda leaves a column named 'cluster' out of the inertia; rename it."
        if "i" in names:
            yield "helda takes a column named 'i' for the cluster number; rename it."
        if np.size(self.call.data) == len(self.tree.order):
            yield "helda fails on a single column."
