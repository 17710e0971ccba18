"""Test whether a finding survives changes that should not matter."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..analysis.calls import Call
from ..analysis.declaration import Alternative, analysis_of
from ..analysis.outcome import Figure, Outcome, figure_table
from ..errors import BadInput, HypernetsError, withheld
from ..findings.chance_level import chance_level
from ..findings.real_clusters import real_clusters
from ..resampling.concordance import adjusted_rand, cross_table
from ..resampling.jaccard import RECOVERED, best_matches
from ..runtime.checks import Floats, Ints, whole
from .audited_call import audited_call
from .fragility_result import Fragility
from .provenance import provenance
from .variations import Variation, alternatives, variations

_MOST_REPEATS = 1000


def fragility(function: Any, /, *values: Any, repeats: int = 5, **arguments: Any) -> Fragility:
    """Ask whether the clusters of an analysis are repeatable, and beyond chance. No R is needed.

    *Repeatable*: the analysis is rerun with other seeds, the other collation, the other sampler,
    shuffled rows, and noise in the 13th digit, as far as each applies. A finding *flips* if in
    some rerun a cluster is not found again (its best Jaccard index is 0.75 or less), a cluster's
    verdict of stable, doubtful or dissolved changes, or the analysis chooses another k.

    *Beyond chance*: each cluster goes through `one_cluster_test`, as a gradient is cut at the same
    place in every rerun. For a hypergraph, the stability is also measured on shuffles.

    The analysis is also rerun under an analyst's other choices: vocabulary, weighting and
    neighbours; scaling, distance and linkage. These may well matter, so they flip nothing.

    Parameters
    ----------
    function, *values, **arguments
        The analysis and its arguments, as for `verify`. It must give clusters or choose k.
        A `clustermethod` may be your own.
    repeats : int
        How many other seeds, row orders, noises and chance shuffles to try. The work is up to
        ``4 * repeats + 10`` times that of the analysis.

    Returns
    -------
    Fragility
        True if both hold. Print it, plot it with `plot_fragility`,
        or call ``to_json`` or ``to_junit``.

    Examples
    --------
    Four evenly spaced points can be cut into three clusters in more than one way:

    >>> import hypernets_py as hn
    >>> found = fragility(hn.inertia_table, [0, 1, 2, 3], max_clusters=3)
    >>> found.repeatable, found.cautions[0][:11]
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
        for alternative in alternatives(call):
            tally.add_choice(alternative)
        real = real_clusters(call, original)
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
        matches=tally.matches(),
        clusters=real.table,
        untested=real.untested,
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
        self._matches: list[tuple[Any, ...]] = []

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
        partitions = self._lined_up(outcome, variation.order)
        for group in groups:
            ari, worst, twins = np.nan, np.nan, dict[int, int]()
            if group in original.partitions:
                ari, worst, twins = self._match(where, group, partitions[group])
            shift = self._shift(where, group, twins, outcome.figures)
            self._reruns.append((*where, group, ari, worst, shift))
        if original.best and outcome.best and outcome.best != original.best:
            self._flips.append((*where, f"The best is {original.best.group}", outcome.best.group))

    def add_choice(self, alternative: Alternative) -> None:
        """Try another choice, and note how well each cluster comes back."""
        try:
            partitions = self._lined_up(_outcome(alternative.make()))
        except HypernetsError:
            partitions = {}
        for group, old in self.original.partitions.items():
            clusters, jaccard, _ = _best_matches(old, partitions.get(group, old))
            scores = jaccard if partitions else np.full(len(clusters), np.nan)
            for cluster, score in zip(clusters, scores, strict=True):
                self._matches.append((*alternative[:2], True, group, cluster, score))

    def _lined_up(self, outcome: Outcome, order: Ints | None = None) -> dict[str, Ints]:
        """A rerun's labels for the original rows. Another vocabulary can lose a document."""
        rows = outcome.rows if order is None else self.original.rows[order]
        places, none = rows.get_indexer(self.original.rows), np.zeros(len(rows), np.int64)
        return {
            group: np.append(outcome.partitions.get(group, none), 0)[places]
            for group in self.original.partitions
        }

    def _match(
        self, where: tuple[str, str], group: str, new: Ints
    ) -> tuple[float, float, dict[int, int]]:
        """The adjusted Rand index, the worst match of a cluster, and each cluster's match."""
        old = self.original.partitions[group]
        clusters, jaccard, twins = _best_matches(old, new)
        for cluster, score in zip(clusters, jaccard, strict=True):
            self._matches.append((*where, False, group, cluster, score))
            if score <= RECOVERED:
                size = np.count_nonzero(old == cluster)
                finding = f"{group}: cluster {cluster} has {size:,} members"
                self._flips.append((*where, finding, "is not found again"))
        twin_of = dict(zip(clusters.tolist(), twins.tolist(), strict=True))
        return adjusted_rand(cross_table(old, new)), jaccard.min(initial=1), twin_of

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

    def matches(self) -> pd.DataFrame:
        """A row for each rerun or choice, and each cluster."""
        columns = ["change", "rerun", "is_choice", "group", "cluster", "jaccard"]
        return pd.DataFrame(self._matches, columns=columns).astype({"is_choice": bool})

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


def _best_matches(old: Ints, new: Ints) -> tuple[Ints, Floats, Ints]:
    """The clusters of `old`, and for each its best Jaccard index in `new` and that cluster."""
    old, new = old.astype(np.int64), new.astype(np.int64)
    # The rows with no cluster go last, where they cannot be matched.
    labels = np.where(new > 0, new, new.max() + 1)
    jaccard, twins = best_matches(old, labels, old.max() + 1, new.max() + 1)
    clusters = np.flatnonzero(np.bincount(old)[1:]) + 1
    return clusters, jaccard[clusters], twins[clusters]


def _in_natural_order(text: str) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(9), text)
