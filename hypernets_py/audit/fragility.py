"""Test whether a finding survives changes that should not matter."""

import re
from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd

from ..errors import HypernetsError, withheld
from ..findings.shuffled_hypergraphs import shuffled_incidence
from ..ports.hypergraphs.connectivity import component_labels
from ..resampling.concordance import adjusted_rand, cross_table
from ..resampling.jaccard import RECOVERED, best_matches
from ..runtime.checks import Ints, whole
from .analyses import describe
from .analyses.base import Analysis, Figure, Outcome
from .provenance import provenance
from .robustness import Fragility
from .variations import Variation, on_cells, variations

_MOST_REPEATS = 1000


def fragility(function: Any, /, *values: Any, repeats: int = 5, **arguments: Any) -> Fragility:
    """Rerun an analysis under what should not matter, and report what moves. No R is needed.

    The reruns use other seeds, the other collation, the other sampler, shuffled rows, and noise
    in the 13th digit, as far as each applies. A finding *flips* if in some rerun a cluster is not
    found again (its best Jaccard index is 0.75 or less), a cluster's verdict of stable, doubtful
    or dissolved changes, or another k is the best: the largest whose clusters are all stable.

    For a hypergraph, the stability is also measured on shuffles that keep every node's degree and
    every hyperedge's size. That is what chance alone reaches.

    Parameters
    ----------
    function, *values, **arguments
        The analysis and its arguments, as for `verify`. `clusterboot` may have any method.
    repeats : int
        How many other seeds, row orders, noises and chance shuffles to try. The work is up to
        ``4 * repeats + 3`` times that of the analysis.

    Returns
    -------
    Fragility
        True if nothing flips. Print it, or call ``to_json`` or ``to_junit``.

    Examples
    --------
    Four evenly spaced points can be cut into three clusters in more than one way:

    >>> import hypernets_py as hn
    >>> found = fragility(hn.inertia_table, [0, 1, 2, 3], max_clusters=3)
    >>> found.survives, found.cautions[0][:11]
    (False, 'Tied merges')
    """
    repeats = whole("repeats", repeats, 1, _MOST_REPEATS)
    with withheld() as warned:
        analysis = describe(function, values, arguments).with_clusters()
        original = analysis.outcome()
    with withheld():
        tally = _Tally(original)
        for variation in variations(analysis.call, len(original.rows), repeats):
            tally.add(variation, type(analysis))
        chance, remarks = _chance(analysis, original, repeats)
        cautions = [*analysis.cautions(), *remarks]
    record = provenance(analysis.call)
    record["calls"].append({"function": "fragility", "settings": {"repeats": repeats}})
    notes = [*analysis.notes, *dict.fromkeys(map(str, warned))]
    tables = tally.reruns(), tally.figures(), tally.flips(), chance
    return Fragility(analysis.name, *tables, original.best, cautions, notes, record)


class _Tally:
    """How the reruns so far compare with the original outcome."""

    def __init__(self, original: Outcome) -> None:
        self.original = original
        self._reruns: list[tuple[Any, ...]] = []
        self._values: dict[Figure, list[float]] = defaultdict(list)
        self._flips: list[tuple[str, ...]] = []

    def add(self, variation: Variation, description: type[Analysis]) -> None:
        """Do a rerun, and note what it changes."""
        original, where = self.original, (variation.kind, variation.name)
        try:
            outcome = description(variation.call).outcome()
        except HypernetsError as error:
            self._flips.append((*where, "The analysis runs", f"fails ({error})"))
            self._reruns += [(*where, group, *[np.nan] * 3) for group in original.partitions]
            return
        rows = outcome.rows if variation.order is None else original.rows[variation.order]
        places = rows.get_indexer(original.rows)  # Another vocabulary can lose a document.
        for group, old in original.partitions.items():
            new = np.append(outcome.partitions[group], 0)[places]
            scores = self._compare(where, group, old.astype(np.int64), new, outcome.figures)
            self._reruns.append((*where, group, *scores))
        if outcome.best != original.best:
            self._flips.append((*where, f"The best is {original.best}", str(outcome.best)))

    def _compare(
        self, where: tuple[str, str], group: str, old: Ints, new: Ints, figures: list[Figure]
    ) -> list[float]:
        """The adjusted Rand index, the worst match of a cluster, and the largest shift."""
        jaccard, matches = best_matches(old, new, old.max() + 1, new.max() + 1)
        clusters = np.flatnonzero(np.bincount(old)[1:]) + 1
        for cluster in clusters[jaccard[clusters] <= RECOVERED]:
            finding = f"{group}: cluster {cluster} has {np.count_nonzero(old == cluster):,} members"
            self._flips.append((*where, finding, "is not found again"))

        theirs, shifts = {figure[:3]: figure for figure in figures}, []
        for figure in (figure for figure in self.original.figures if figure.group == group):
            cluster = figure.cluster
            match = None if cluster is None else matches[cluster] if cluster in clusters else -1
            if (twin := theirs.get((group, match, figure.name))) is None:
                continue
            self._values[figure].append(twin.value)
            shifts.append(abs(twin.value - figure.value))
            if twin.verdict != figure.verdict:
                finding = f"{group}: cluster {cluster} is {figure.verdict} by {figure.name}"
                self._flips.append((*where, finding, twin.verdict))
        shift = np.fmax.reduce(shifts, initial=np.nan)
        return [adjusted_rand(cross_table(old, new)), jaccard[clusters].min(), shift]

    def reruns(self) -> pd.DataFrame:
        """A row for each rerun and group."""
        columns = ["change", "rerun", "group", "ari", "worst_match", "shift"]
        return pd.DataFrame(self._reruns, columns=columns)

    def figures(self) -> pd.DataFrame:
        """Each figure with its range over the reruns."""
        figures = self.original.figures
        table = _as_table(figures)
        for name, extreme in (("low", np.fmin), ("high", np.fmax)):
            table[name] = [extreme.reduce(self._values[f], initial=f.value) for f in figures]
        return table

    def flips(self) -> pd.DataFrame:
        """A row for each finding and each rerun that overturns it."""
        flips = sorted(self._flips, key=lambda flip: _in_natural_order(flip[2]))
        return pd.DataFrame(flips, columns=["change", "rerun", "finding", "becomes"])


def _in_natural_order(text: str) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(9), text)


def _chance(
    analysis: Analysis, original: Outcome, repeats: int
) -> tuple[pd.DataFrame | None, list[str]]:
    """The mean stability of the hypergraph and of its shuffles, or why there is none."""
    if (call := analysis.subsampling()) is None:
        return None, []
    hg, shuffles = call.data, []
    try:
        own = _means(original if call is analysis.call else describe(call, (), {}).outcome())
        for seed in range(repeats):
            cells = shuffled_incidence(hg.incidence, seed)
            rows = np.flatnonzero(component_labels(cells) == 0)
            shuffled = on_cells(call, cells[rows], hg.nodes[rows], hg.hyperedges)
            shuffles.append(_means(describe(shuffled, (), {}).outcome()))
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


def _as_table(figures: list[Figure]) -> pd.DataFrame:
    table = pd.DataFrame(figures, columns=Figure._fields).astype({"cluster": "Int64"})
    return table.rename(columns={"name": "figure"})


def _means(outcome: Outcome) -> pd.DataFrame:
    table = _as_table([figure for figure in outcome.figures if figure.cluster is None])
    return table.set_index(["group", "figure"])[["value", "standard_error"]]
