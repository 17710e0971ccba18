"""What `fragility` returns."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..findings.real_clusters import RealClusters
from ..resampling.jaccard import RECOVERED
from .findings import Case, Findings, Section

_MOST_RERUNS_NAMED = 4


@dataclass(frozen=True, repr=False, eq=False)
class Fragility(Findings):
    """How an analysis fares in reruns. It is true if it `survives`, and prints as a summary.

    A *group* is one partition of the analysis, such as ``"k = 3"``. Clusters keep their original
    numbers, and are matched to those of a rerun by Jaccard index.

    Attributes
    ----------
    analysis : str
    reruns : DataFrame
        For each ``change``, ``rerun`` and ``group``: the adjusted Rand index ``ari`` with the
        original partition, the ``worst_match`` of a cluster, and the largest ``shift`` of a figure.
    figures : DataFrame
        Each ``group``, ``cluster`` and ``figure``: its ``value``, Monte Carlo ``standard_error``
        and ``verdict``, and the ``low`` and ``high`` that it reaches.
    flips : DataFrame
        Each ``change`` and ``rerun`` that overturns a ``finding``, and what that ``becomes``.
    chance : DataFrame or None
        For a hypergraph, each ``group``'s mean Jaccard index as ``value`` and ``standard_error``,
        and over shuffles of the hypergraph its mean, ``chance``, and highest, ``chance_high``.
    best : str or None
        If the analysis chooses among several k, its choice, such as ``"k = 3"`` or ``"none"``.
    cautions : list of str
        Near-tied eigenvalues, repeated documents, tied merges, and stability that chance equals.
    notes : list of str
    provenance : dict
        As in `Verification`.
    matches : DataFrame
        For each ``change`` and ``rerun``, and each ``group`` and ``cluster``, the ``jaccard`` index
        of its best match. ``is_choice`` marks an analyst's choices; NaN, one that cannot be run.
    clusters : DataFrame
        Each ``group`` and ``cluster``: its ``size``, any ``verdict`` of stability, whether it is
        ``beyond_chance``, its ``separation``, and whether it is ``real``, which takes both.
    untested : str
        Why `clusters` is empty, if it is.
    rule : str
        How `best` is chosen.
    """

    analysis: str
    reruns: pd.DataFrame
    figures: pd.DataFrame
    flips: pd.DataFrame
    chance: pd.DataFrame | None
    best: str | None
    cautions: list[str]
    notes: list[str]
    provenance: dict[str, Any]
    matches: pd.DataFrame
    clusters: pd.DataFrame
    untested: str = ""
    rule: str = ""

    @property
    def repeatable(self) -> bool:
        """Whether there were reruns, and none overturned a finding."""
        return not self.reruns.empty and self.flips.empty

    @property
    def beyond_chance(self) -> bool:
        """Whether every cluster is real: at the `best` k, or else in at least one partition."""
        whole = self._real.whole_groups()
        is_chosen = self.best in set(self.clusters["group"])
        return self.best in whole if is_chosen else bool(whole)

    @property
    def survives(self) -> bool:
        """Whether the analysis is both `repeatable` and `beyond_chance`."""
        return self.repeatable and self.beyond_chance

    @property
    def is_overturned(self) -> bool:
        """Whether a finding flips, or the test against one cluster leaves no cluster real."""
        return not self.repeatable or not (self.untested or self.clusters["real"].any())

    @property
    def _real(self) -> RealClusters:
        return RealClusters(self.clusters, self.untested)

    def __bool__(self) -> bool:
        return self.survives

    def _headline(self) -> str:
        n_reruns, n_flipped = self.reruns["rerun"].nunique(), self.flips["finding"].nunique()
        if not self.repeatable:
            findings = "1 finding" if n_flipped == 1 else f"{n_flipped} findings"
            return f"FRAGILE: {n_reruns} reruns of {self.analysis} overturn {findings}."
        if self.survives:
            word = "SURVIVES: repeatable and beyond chance."
        elif self.untested:
            word = "REPEATABLE, NOT TESTED AGAINST CHANCE."
        else:
            extent = "ONLY PARTLY" if self.clusters["real"].any() else "NOT"
            word = f"REPEATABLE, {extent} BEYOND CHANCE."
        return f"{word} No finding of {self.analysis} flips in {n_reruns} reruns."

    def _by_choice(self) -> Iterator[str]:
        chosen = self.matches[self.matches["is_choice"]]
        tried = chosen.dropna(subset="jaccard")
        for group, rows in tried.groupby("group", sort=False):
            lost = rows[rows["jaccard"] <= RECOVERED].groupby("cluster")["rerun"].agg(", ".join)
            n_clusters, n_choices = rows["cluster"].nunique(), rows["rerun"].nunique()
            text = (
                f"{group}: {n_clusters - len(lost)} of {n_clusters} clusters are found again under"
            )
            text += f" all {n_choices} other choices." if n_choices > 1 else " the other choice."
            yield " ".join(
                [text, *(f"Cluster {c} is not, under {how}." for c, how in lost.items())]
            )
        if failed := chosen.loc[chosen["jaccard"].isna(), "rerun"].unique().tolist():
            yield f"These could not be run on the data: {', '.join(failed)}."

    def opening(self) -> list[str]:
        if self.best is None:
            return [self._headline()]
        lost = self.flips["finding"].str.startswith(("The best", "The analysis runs")).sum()
        kept = self.reruns["rerun"].nunique() - lost
        best = f"The best, {self.rule}, is {self.best}, as in {kept} of the reruns."
        return [self._headline(), best]

    def sections(self) -> Iterator[Section]:
        yield Section("Flips", list(_sentences(self.flips)))
        yield Section("Against one cluster", [self._real.sentence()])
        yield Section("An analyst's other choices", list(self._by_choice()))
        yield Section("Cautions", self.cautions)
        lowest = self.reruns.pivot_table("ari", "group", "change", "min", dropna=False, sort=False)
        lowest = lowest.loc[self.reruns["group"].unique(), self.reruns["change"].unique()]
        lowest = lowest.dropna(how="all")  # A choice of k has figures and no partition.
        title = "Partitions: the lowest adjusted Rand index with the original (1 is the same)"
        yield Section(title, table=lowest.rename_axis(index="group", columns=None).reset_index())
        figures = self.figures.astype({"cluster": object}).fillna({"cluster": ""})
        figures = figures.loc[:, (figures.notna() & (figures != "")).any()]
        yield Section("Figures, with their range over the reruns", table=figures)
        yield Section("Chance: the same on shuffles that keep all degrees", table=self.chance)

    def _lines(self) -> Iterator[str]:
        yield from self.opening()
        for part in self.sections():
            yield from part.lines()

    def _fields(self) -> dict[str, Any]:
        names: tuple[str, ...] = ("flips", "reruns", "figures", "chance", "matches", "clusters")
        tables = {name: getattr(self, name) for name in names}
        records = {name: None if t is None else t.to_dict("records") for name, t in tables.items()}
        names = ("survives", "repeatable", "beyond_chance", "untested", "best", "cautions")
        return {name: getattr(self, name) for name in names} | records

    def _cases(self) -> Iterator[Case]:
        for change in self.reruns["change"].unique():
            message = "\n".join(_sentences(self.flips[self.flips["change"] == change]))
            yield Case(change, "failure" if message else "passed", message)
        is_real = self.clusters["real"].any()
        outcome: Any = "skipped" if self.untested else "passed" if is_real else "failure"
        yield Case("against one cluster", outcome, self._real.sentence())


def _sentences(flips: pd.DataFrame) -> Iterator[str]:
    for finding, rows in flips.groupby("finding", sort=False):
        outcomes = []
        for becomes, reruns in rows.groupby("becomes", sort=False)["rerun"]:
            more = len(reruns) - _MOST_RERUNS_NAMED
            named = ", ".join(reruns[:_MOST_RERUNS_NAMED]) + f" and {more} more" * (more > 0)
            outcomes.append(f"{becomes} under {named}")
        yield f"{finding}, but {'; '.join(outcomes)}."
