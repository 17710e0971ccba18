"""What ``pvclust`` returns, and the clusters that pass a threshold in it."""

import operator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...analysis.results import Packed, Result
from ...errors import BadInput
from ...runtime.checks import Floats, Ints, choice, flag, number
from ..base.arguments import full_name
from ..base.columns import names_or_numbers
from ..base.hclust import Hclust
from .edges import edges_of
from .msfit import Msfit

_PASSES = {"geq": operator.ge, "leq": operator.le, "gt": operator.gt, "lt": operator.lt}


@dataclass(frozen=True, repr=False, eq=False)
class Pvclust(Result):
    """A tree of columns with p-values for its clusters, with the fields of R's ``pvclust``.

    Edge i is the cluster that merge i of the tree makes. The last is the root.

    Attributes
    ----------
    hclust : Hclust
    edges : pandas.DataFrame
        By edge, from 1: the p-values ``si``, ``au`` and ``bp``; their standard errors ``se_si``,
        ``se_au`` and ``se_bp``; and the curve's ``v``, ``c`` and ``pchi``.
    count : pandas.DataFrame
        How many runs had each edge, with a column for each scale.
    msfit : list of Msfit
        Each edge's curve.
    nboot, r : ndarray
        By scale, the number of runs, and their rows as a share of the table's.
    store : list of list of Hclust, or None
        If asked for, each run's tree by scale; None for a run that was skipped.
    """

    hclust: Hclust
    edges: pd.DataFrame
    count: pd.DataFrame
    msfit: list[Msfit]
    nboot: Ints
    r: Floats
    store: list[list[Hclust | None]] | None = None

    @property
    def members(self) -> list[Ints]:
        """The columns under each edge, as positions from 0."""
        leaves = self.hclust.order - 1
        return [np.sort(leaves[low : high + 1]) for low, high in edges_of(self.hclust).ends]

    @property
    def names(self) -> pd.Index:
        """The columns' names, or their numbers from 1."""
        return names_or_numbers(self.hclust.labels, len(self.hclust.order))

    def for_r(self) -> Packed:
        tree = self.hclust.for_r().value | {"labels": list(map(str, self.names))}
        parts = {"hclust": tree, "edges": self.edges}
        return Packed(parts, 'structure({0}, class = "pvclust")')

    def __repr__(self) -> str:
        return (
            f"Cluster method: {self.hclust.method}\n"
            f"Distance      : {self.hclust.dist_method or 'your own'}\n\n"
            f"Estimates on edges:\n\n{self.edges.round(3)!r}"
        )


@dataclass(frozen=True, repr=False, eq=False)
class Pvpick(Result):
    """The clusters that `pvpick` picked.

    Attributes
    ----------
    clusters : list of list
        Each one's columns, by name, or by number from 1 if they have none.
    edges : ndarray
        Each one's edge, from 1.
    """

    clusters: list[list[Any]]
    edges: Ints

    def __repr__(self) -> str:
        pairs = zip(self.edges, self.clusters, strict=True)
        lines = [f"Edge {edge}: {', '.join(map(str, names))}" for edge, names in pairs]
        return "\n".join(lines) or "No cluster passes."


def passing_edges(
    x: Pvclust, alpha: float = 0.95, pv: str = "au", type: str = "geq", max_only: bool = True
) -> Ints:
    """Check `pvpick`'s arguments, and list the edges that pass, from 0."""
    if not isinstance(x, Pvclust):
        raise BadInput(f"`x` must come from `pvclust`, not be a {x.__class__.__name__}.")
    passes, max_only = _PASSES[full_name("type", type, _PASSES)], flag("max_only", max_only)
    values = x.edges[choice("pv", pv, ("si", "au", "bp"))].to_numpy()
    if len(x.r) == 1 and pv != "bp":
        raise BadInput(f"One scale gives no {pv!r}; set `pv` to 'bp', or use several in `r`.")
    passing = np.flatnonzero(passes(values[:-1], number("alpha", alpha, 0, 1)))
    if not max_only:
        return passing
    ends, is_taken, picked = edges_of(x.hclust).ends, np.zeros(len(values) + 1, bool), []
    for edge in passing[::-1]:
        low, high = ends[edge]
        if not is_taken[low]:
            is_taken[low : high + 1] = True
            picked.append(edge)
    return np.array(picked[::-1], np.int64)
