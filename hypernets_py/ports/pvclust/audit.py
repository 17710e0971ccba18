"""The parts of the declarations of ``pvclust`` and ``pvpick``."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ...analysis.calls import Call
from ...analysis.declaration import result_stage
from ...analysis.outcome import Figure, Outcome
from ...analysis.tables import Columns, Stage, Tables
from ..base.arguments import full_name
from ..base.columns import column_table
from ..base.cor import USES
from ..base.dist import Dist
from ..base.hclust import tree_stage
from .distances import Table, distance_method
from .result import Pvclust, Pvpick, passing_edges

CAPTION = "The tree of the columns, with each cluster's p-values in percent."
RESULT_COLUMNS = Columns(
    unit_scale="si|au|bp|se_..|p|se|v|c|coef|pchi|rss|zz|height",
    incidental="nboot|r|df|use|method|labels",
    unshared="version|labels|dist_method",
)


def tables(call: Call) -> Tables:
    """The p-values with each edge's columns, the counts, and the tree."""
    result: Pvclust = call.result
    members = [", ".join(map(str, result.names[columns])) for columns in result.members]
    return {
        "edges": result.edges.assign(members=members).rename_axis("edge"),
        "count": result.count.rename_axis("edge"),
        **tree_stage(result.hclust, "").ours,
    }


def stages(call: Call) -> Iterator[Stage]:
    """The tree of all the rows, each edge's counts, and then the result."""
    result: Pvclust = call.result
    yield tree_stage(result.hclust, "result$hclust")
    yield Stage(
        "counts",
        {"count": result.count.rename_axis("edge")},
        {"count": "cbind(edge = seq_len(nrow(result$count)), result$count)"},
        "R drew other rows, as under another `sample_kind`, or rounding broke a tie in a run.",
    )
    cause = "The counts agree, so R fits its curves differently, or kept other trees."
    yield result_stage(call, "p-values", cause)


def outcome(call: Call) -> Outcome:
    """The clusters that `pvpick` picks by default, with their p-values."""
    result: Pvclust = call.result
    pv, n_columns = "au" if len(result.r) > 1 else "bp", len(result.names)
    group, labels, figures = f"{pv} of 0.95 or more", np.zeros(n_columns, np.int64), []
    members, edges = result.members, result.edges[[pv, f"se_{pv}"]].to_numpy().tolist()
    for cluster, edge in enumerate(passing_edges(result, pv=pv), 1):
        labels[members[edge]] = cluster
        figures.append(Figure(group, cluster, pv, *edges[edge]))
    if not figures:
        return Outcome(pd.RangeIndex(n_columns), {}, notes=[f"No cluster has an {group}."])
    values, names = column_table("data", call.data)
    method = distance_method(call.settings["method_dist"])
    use = full_name("use_cor", call.settings["use_cor"], USES)
    frame = None if names is None else pd.DataFrame(values, columns=names)
    distances = Table(values, method, use, frame).distances(np.arange(len(values)))
    notes = ["What is clustered, and shuffled, is the columns."]
    rows = pd.RangeIndex(n_columns)
    return Outcome(rows, {group: labels}, figures, notes=notes, data=Dist(distances, n_columns))


def differences(call: Call) -> Iterator[str]:
    """Where R is wrong, or draws otherwise."""
    if len(call.result.r) == 1:
        yield "With one scale, R rounds every p-value to 0 or 1. Here bp is the share of the runs."
    if call.settings["parallel"]:
        yield "R's parallel run uses another generator on each worker; ours is its serial run."


def picked_tables(call: Call) -> Tables:
    """A row for each picked cluster."""
    picked: Pvpick = call.result
    columns = {
        "size": [len(names) for names in picked.clusters],
        "members": [", ".join(map(str, names)) for names in picked.clusters],
    }
    return {"picked": pd.DataFrame(columns, pd.Index(picked.edges, name="edge"))}


def pick_differences(call: Call) -> Iterator[str]:
    """Where R is wrong."""
    if not call.result.clusters:
        yield "When no edge passes, R returns one cluster that is NULL."
