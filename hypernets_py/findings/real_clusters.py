"""Which clusters of any analysis are real: stable, where that is measured, and beyond chance."""

from typing import NamedTuple

import pandas as pd

from ..analysis.calls import Call
from ..analysis.outcome import Outcome
from ..errors import HypernetsError, withheld
from ..ports.base.dist import as_dist
from ..ports.base.hclust import Hclust
from ..ports.base.kinds import says_distances
from .one_cluster import one_cluster_tests

_COLUMNS = ["group", "cluster", "size", "verdict", "beyond_chance", "separation", "real"]


class RealClusters(NamedTuple):
    """The test against one cluster, of each partition of an outcome."""

    table: pd.DataFrame  # A row for each group and cluster; empty if there was no test.
    untested: str = ""  # Why there was none.

    def whole_groups(self) -> list[str]:
        """The partitions all of whose clusters are real."""
        return [str(g) for g, rows in self.table.groupby("group", sort=False) if rows["real"].all()]

    def headline(self) -> str:
        """How many clusters are real, in the partition that has the most."""
        if not self.table["real"].any():
            return "No cluster is shown to be real."
        counts = self.table.groupby("group", sort=False)["real"].agg(["sum", "size"])
        group, (n_real, n) = next(counts.nlargest(1, "sum").iterrows())
        where = f" at {group}" if len(counts) > 1 else ""
        return f"{n_real} of {n} clusters {'is' if n_real == 1 else 'are'} beyond chance{where}."

    def sentence(self) -> str:
        """What is real, in words."""
        if self.untested:
            return f"Not tested, so no cluster is shown to be real. {self.untested}"
        has_verdicts = (self.table["verdict"] != "").any()
        real = "stable and beyond chance" if has_verdicts else "beyond chance"
        if not self.table["real"].any():
            return (
                f"No cluster is shown to be {real}. Data with one cluster, such as a gradient or a "
                "long cloud, are also cut at the same place time after time."
            )
        counts = []
        for group, rows in self.table.groupby("group", sort=False):
            found = rows[rows["real"]]
            if len(found):
                which = "" if len(found) == len(rows) else f"cluster {_listed(found)}; "
                gaps = set(found["separation"])
                how = {"apart": "apart", "shades": "shading into others"}[gaps.pop()]
                how = "some apart and some shading into others" if gaps else how
                counts.append(f"{len(found)} of {len(rows)} in {group} ({which}{how})")
        others = "" if self.table["real"].all() else " No other is shown to be real."
        return f"Clusters that are {real}: {', '.join(counts)}.{others}"


def real_clusters(call: Call, outcome: Outcome) -> RealClusters:
    """Judge each cluster of a call's outcome. Where it only chooses k, k-means stands in."""
    partitions: dict[str, pd.Series | int] = {
        group: pd.Series(labels, outcome.rows).where((labels > 0) & (labels != outcome.noise))
        for group, labels in outcome.partitions.items()
    }
    if not partitions and outcome.best and (k := outcome.best.group.removeprefix("k = ")).isdigit():
        partitions = {f"k-means at k = {k}": int(k)} if int(k) > 1 else {}
    if not partitions:
        return RealClusters(pd.DataFrame(columns=_COLUMNS), "The analysis finds one cluster.")
    if (data := _rows_of(call) if outcome.data is None else outcome.data) is None:
        return RealClusters(pd.DataFrame(columns=_COLUMNS), "A tree alone does not show its data.")
    try:
        with withheld():
            tests = one_cluster_tests(data, partitions.values(), n_jobs=call.settings.get("n_jobs"))
    except HypernetsError as error:
        return RealClusters(pd.DataFrame(columns=_COLUMNS), str(error))
    tables = (test.table.assign(group=group) for group, test in zip(partitions, tests, strict=True))
    table = pd.concat(tables, ignore_index=True).astype({"cluster": int})
    table["verdict"] = [_verdict(outcome, *key) for key in table[["group", "cluster"]].to_numpy()]
    table["real"] = table["beyond_chance"] & table["verdict"].isin(["", "stable"])
    return RealClusters(table[_COLUMNS])


def _rows_of(call: Call) -> object:
    """The last data on the way to the clusters that are not a tree."""
    for link in reversed(call.chain):
        if says_distances(link):
            return as_dist(link.data)
        if not isinstance(link.data, Hclust):
            return link.data
    return None


def _verdict(outcome: Outcome, group: str, cluster: int) -> str:
    """The least kind of a cluster's verdicts, one for each way of resampling."""
    verdicts = {f.verdict for f in outcome.figures if (f.group, f.cluster) == (group, cluster)}
    return next(iter(sorted(verdicts - {"", "stable"}) or verdicts - {""}), "")


def _listed(rows: pd.DataFrame) -> str:
    return ", ".join(map(str, rows["cluster"]))
