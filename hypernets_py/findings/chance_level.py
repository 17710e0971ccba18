"""The stability that a hypergraph's clusters reach by chance alone."""

import numpy as np
import pandas as pd

from ..analysis.calls import Call
from ..analysis.declaration import analysis_of
from ..analysis.outcome import figure_table
from ..errors import HypernetsError
from ..ports.hypergraphs.connectivity import component_labels
from ..ports.hypergraphs.kind import on_cells
from ..ports.hypergraphs.structure import Hypergraph
from .shuffled_hypergraphs import shuffled_incidence


def chance_level(call: Call, repeats: int) -> tuple[pd.DataFrame | None, list[str]]:
    """The mean stability of a call's hypergraph and of its shuffles, and cautions about it."""
    if (study := _study(call)) is None:
        return None, []
    hg, shuffles = study.data, []
    try:
        own = _means(study)
        for seed in range(repeats):
            cells = shuffled_incidence(hg.incidence, seed)
            rows = np.flatnonzero(component_labels(cells) == 0)
            shuffles.append(_means(on_cells(study, cells[rows], hg.nodes[rows], hg.hyperedges)))
    except HypernetsError as error:
        return None, [f"The level of chance could not be measured: {error}"]
    by_chance = pd.concat([means["value"] for means in shuffles], axis=1)
    table = own.assign(chance=by_chance.mean(axis=1), chance_high=by_chance.max(axis=1))
    table = table.reset_index()
    is_weak = table["value"] - 2 * table["standard_error"].fillna(0) <= table["chance_high"]
    return table, [
        f"At {group}, the stability is not clearly above that of shuffled hypergraphs."
        for group in table.loc[is_weak, "group"].unique()
    ]


def _study(call: Call) -> Call | None:
    """The call that measures the stability of a call's clusters, if they are spectral ones."""
    from ..ports.hypergraphs.stability import hg_stability

    settings = call.settings
    if not isinstance(call.data, Hypergraph):
        return None
    if "n_boot" in settings or "bootmethod" in settings:
        return call
    if settings.get("algorithm") != "spectral":
        return None
    shared = {name: settings[name] for name in ("k", "type", "edge_weights", "nstart", "n_jobs")}
    return Call(hg_stability, call.data, shared)


def _means(call: Call) -> pd.DataFrame:
    outcome = analysis_of(call).outcome
    assert outcome is not None
    table = figure_table([figure for figure in outcome(call).figures if figure.cluster is None])
    return table.set_index(["group", "figure"])[["value", "standard_error"]]
