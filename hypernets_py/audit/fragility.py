"""Test whether a finding survives changes that should not matter."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..analysis.calls import Call
from ..analysis.declaration import analysis_of
from ..analysis.outcome import Figure, Outcome, figure_table
from ..errors import BadInput, HypernetsError, withheld
from ..findings.chance_level import chance_level
from ..resampling.concordance import adjusted_rand, cross_table
from ..resampling.jaccard import RECOVERED, best_matches
from ..runtime.checks import Ints, whole
from .audited_call import audited_call
from .fragility_result import Fragility
from .provenance import provenance
from .variations import Variation, variations

_MOST_REPEATS = 1000


def fragility(function: Any, /, *values: Any, repeats: int = 5, **arguments: Any) -> Fragility:
    """Rerun an analysis under what should not matter, and report what moves. No R is needed.

    The reruns use other seeds, the other collation, the other sampler, shuffled rows, and noise
    in the 13th digit, as far as each applies. A finding *flips* if in some rerun a cluster is not
    found again (its best Jaccard index is 0.75 or less), a cluster's verdict of stable, doubtful
    or dissolved changes, or the analysis chooses another k.

    For a hypergraph, the stability is also measured on shuffles that keep every node's degree and
    every hyperedge's size. That is what chance alone reaches.

    Parameters
    ----------
    function, *values, **arguments
        The analysis and its arguments, as for `verify`. It must give clusters or choose k.
        A `clustermethod` may be your own.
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
    given, notes = audited_call(function, values, arguments)
    with withheld() as warned:
        call = given
        if cut := analysis_of(given).cut:
            call = cut(given)
            notes.append(f"The cut is {call.function.__name__}'s; audit that for another.")
        original = _outcome(call)
    with withheld():
        tally = _Tally(original)
        for variation in variations(call, len(original.rows), repeats):
            tally.add(variation)
        chance, remarks = chance_level(call, repeats)
        cautions = [*analysis_of(call).cautions_of(call), *remarks]
    record = provenance(call)
    record["calls"].append({"function": "fragility", "settings": {"repeats": repeats}})
    return Fragility(
        analysis=analysis_of(given).name,
        reruns=tally.reruns(),
        figures=tally.figures(),
        flips=tally.flips(),
        chance=chance,
        best=original.best and original.best.group,
        cautions=cautions,
        notes=[*notes, *original.notes, *dict.fromkeys(map(str, warned))],
        provenance=record,
        rule=original.best.rule if original.best else "",
    )


def _outcome(call: Call) -> Outcome:
    analysis = analysis_of(call)
    if analysis.outcome is None:
        raise BadInput(
            f"{analysis.name} gives no clusters and chooses no k, so nothing could flip. Give "
            "`fragility` the analysis that uses its result."
        )
    return analysis.outcome(call)


class _Tally:
    """How the reruns so far compare with the original outcome."""

    def __init__(self, original: Outcome) -> None:
        self.original = original
        self._reruns: list[tuple[Any, ...]] = []
        self._values: dict[Figure, list[float]] = defaultdict(list)
        self._flips: list[tuple[str, ...]] = []

    def add(self, variation: Variation) -> None:
        """Do a rerun, and note what it changes."""
        original, where = self.original, (variation.kind, variation.name)
        groups = dict.fromkeys([*original.partitions, *(f.group for f in original.figures)])
        try:
            outcome = _outcome(variation.call)
        except HypernetsError as error:
            self._flips.append((*where, "The analysis runs", f"fails ({error})"))
            self._reruns += [(*where, group, *[np.nan] * 3) for group in groups]
            return
        rows = outcome.rows if variation.order is None else original.rows[variation.order]
        places = rows.get_indexer(original.rows)  # Another vocabulary can lose a document.
        for group in groups:
            ari, worst, twins = np.nan, np.nan, dict[int, int]()
            if group in original.partitions:
                new = np.append(outcome.partitions.get(group, np.zeros(len(rows), int)), 0)[places]
                ari, worst, twins = self._match(where, group, new)
            shift = self._shift(where, group, twins, outcome.figures)
            self._reruns.append((*where, group, ari, worst, shift))
        if original.best and outcome.best and outcome.best != original.best:
            self._flips.append((*where, f"The best is {original.best.group}", outcome.best.group))

    def _match(
        self, where: tuple[str, str], group: str, new: Ints
    ) -> tuple[float, float, dict[int, int]]:
        """The adjusted Rand index, the worst match of a cluster, and each cluster's match."""
        old = self.original.partitions[group].astype(np.int64)
        jaccard, matches = best_matches(old, new, old.max() + 1, new.max() + 1)
        clusters = np.flatnonzero(np.bincount(old)[1:]) + 1
        for cluster in clusters[jaccard[clusters] <= RECOVERED]:
            finding = f"{group}: cluster {cluster} has {np.count_nonzero(old == cluster):,} members"
            self._flips.append((*where, finding, "is not found again"))
        twins = dict(zip(clusters.tolist(), matches[clusters].tolist(), strict=True))
        return adjusted_rand(cross_table(old, new)), jaccard[clusters].min(), twins

    def _shift(
        self, where: tuple[str, str], group: str, twins: dict[int, int], figures: Sequence[Figure]
    ) -> float:
        """The largest change in one of a group's figures."""
        theirs, shifts = {figure[:3]: figure for figure in figures}, []
        for figure in (figure for figure in self.original.figures if figure.group == group):
            cluster = None if figure.cluster is None else twins.get(figure.cluster, -1)
            if (twin := theirs.get((group, cluster, figure.name))) is None:
                continue
            self._values[figure].append(twin.value)
            shifts.append(abs(twin.value - figure.value))
            if twin.verdict != figure.verdict:
                finding = f"{group}: cluster {figure.cluster} is {figure.verdict} by {figure.name}"
                self._flips.append((*where, finding, twin.verdict))
        return float(np.fmax.reduce(shifts, initial=np.nan))

    def reruns(self) -> pd.DataFrame:
        """A row for each rerun and group."""
        columns = ["change", "rerun", "group", "ari", "worst_match", "shift"]
        return pd.DataFrame(self._reruns, columns=columns)

    def figures(self) -> pd.DataFrame:
        """Each figure with its range over the reruns."""
        figures = self.original.figures
        table = figure_table(figures)
        for name, extreme in (("low", np.fmin), ("high", np.fmax)):
            table[name] = [extreme.reduce(self._values[f], initial=f.value) for f in figures]
        return table

    def flips(self) -> pd.DataFrame:
        """A row for each finding and each rerun that overturns it."""
        flips = sorted(self._flips, key=lambda flip: _in_natural_order(flip[2]))
        return pd.DataFrame(flips, columns=["change", "rerun", "finding", "becomes"])


def _in_natural_order(text: str) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(9), text)
