"""The result of `find_clusters`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from string import ascii_lowercase

import numpy as np
import pandas as pd

from ..analysis.results import Result
from ..errors import BadInput
from ..resampling.jaccard import DISSOLVED, RECOVERED, summarise
from ..runtime.blas import single_threaded_blas
from ..runtime.checks import Ints, listing, whole
from .chance import Chance
from .examples import examples_of
from .language import function_words
from .profiles import profiles_of
from .selection import HOLDS, Candidate, candidates_of, labels_of
from .space import Choices, Kind, Space
from .sweep import Method, Split
from .terms import own_terms

_CANDIDATE_COLUMNS = ["k", "label", "size", "jaccard", "z", "midway", "separation", "verdict"]


@dataclass(frozen=True, repr=False, eq=False)
class Clusters(Result):
    """The clusters that hold, and the evidence for them.

    Attributes
    ----------
    k : int or None
        How many clusters hold, or None if none does.
    labels : Series
        Each row's cluster, from 1 for the largest. It is missing for an unassigned row.
    table : DataFrame
        A row for each cluster: ``cluster``, and the columns of `candidates`.
    candidates : DataFrame
        Every cluster at every k: ``k, label, size, jaccard, z, midway, separation, verdict``.
        ``label`` is its number at that k, ``jaccard`` its stability, and the next three are as in
        `OneClusterTest`, for the stable ones. The verdict is "holds", or else the reason why not.
    method : Method
    """

    k: int | None
    labels: pd.Series
    table: pd.DataFrame
    candidates: pd.DataFrame
    method: Method
    chance: Chance = field(repr=False)
    splits: Mapping[int, Split] = field(repr=False)
    by_k: Mapping[int, Sequence[Candidate]] = field(repr=False)
    precedence: list[int] = field(repr=False)  # Of the clusters, for a row that two of them have.
    neighbours: list[int] = field(repr=False)  # Each cluster's nearest other at its k, from 0.

    @property
    def space(self) -> Space:
        """The rows as points."""
        return self.chance.space

    @property
    def kind(self) -> Kind:
        """What the data were taken for."""
        return self.space.kind

    @property
    def choices(self) -> Choices:
        """The language, stop words, rare words and representation, or the columns and scaling."""
        return self.space.choices

    @property
    def set_aside(self) -> dict[str, str]:
        """The reason for each row that could not be analysed."""
        return self.space.set_aside

    @property
    def points(self) -> pd.DataFrame:
        """What was clustered. Copies of a text are there once."""
        points, names = self.space.points, self.space.names[self.space.first_rows]
        return pd.DataFrame(points, names, [f"dim{j + 1}" for j in range(points.shape[1])])

    @property
    def point_labels(self) -> Ints:
        """The cluster of each of `points`, from 0, and -1 for none."""
        return self.labels.fillna(0).to_numpy(np.int64)[self.space.first_rows] - 1

    def stability(self) -> pd.DataFrame:
        """A row for each k, with the columns of `hg_stability`'s table but for its eigengap.

        ``n_holding`` counts the clusters that hold, and ``z`` is that of `OneClusterTest`.
        """
        with single_threaded_blas():
            zs = self.chance.whole(self.splits)
        rows = []
        for (k, split), z in zip(self.splits.items(), zs, strict=True):
            summary = summarise(split.jaccard)
            means, n_runs = summary.mean, summary.n_runs[0]
            rows.append(
                {
                    "k": k,
                    "n_runs": n_runs,
                    "n_failed": self.method.n_boot - n_runs,
                    "mean_jaccard": means.mean(),
                    "min_jaccard": means.min(),
                    "n_stable": np.count_nonzero(means >= RECOVERED),
                    "n_dissolved": np.count_nonzero(means <= DISSOLVED),
                    "n_holding": sum(each.verdict == HOLDS for each in self.by_k[k]),
                    "z": z,
                }
            )
        return pd.DataFrame(rows)

    def runs(self) -> pd.DataFrame:
        """Each cluster's Jaccard index in each subsample: ``cluster, run, jaccard``."""
        rows = [
            (each.cluster, run, jaccard)
            for each in self.table.itertuples()
            for run, jaccard in enumerate(self.splits[each.k].jaccard[each.label - 1], 1)
        ]
        return pd.DataFrame(rows, columns=["cluster", "run", "jaccard"])

    def profiles(self) -> pd.DataFrame:
        """For a table, each cluster's mean of each number and share of each level.

        The columns are ``cluster, column, level, inside, overall, difference``. The last is in
        standard deviations.
        """
        table = pd.DataFrame() if self.space.table is None else self.space.table
        return profiles_of(table, self.point_labels)

    def at(self, k: int) -> "Clusters":
        """All the clusters at one of the ks that were tried, whether they hold or not."""
        if k not in self.splits:
            raise BadInput(
                f"{k!r} is not among the ks that were tried: {listing(self.splits, 25)}."
            )
        with single_threaded_blas():
            shown = candidates_of(self.splits[k], self.chance, judge_all=True)
        return clusters_of(self.chance, self.method, self.splits, self.by_k, shown)

    def terms(self, n: int = 10) -> pd.DataFrame:
        """Each cluster's `n` most telling words or groups: ``cluster, term, inside, outside``.

        The last two are the shares of the rows in and outside the cluster that have the term.
        """
        features, labels, n = self.space.features, self.point_labels, whole("n", n, 0)
        columns = ["cluster", "term", "inside", "outside"]
        if features is None or self.table.empty:
            return pd.DataFrame(columns=columns)
        # A function word or a letter can be a cluster's own, and says nothing of its topic.
        language = self.choices.language
        hidden = [*function_words(language), *ascii_lowercase] if language else []
        tables = []
        for label in range(len(self.table)):
            own = own_terms(features, labels == label)
            tables.append(own[~own["term"].isin(hidden)].head(n).assign(cluster=label + 1))
        return pd.concat(tables, ignore_index=True)[columns]

    def examples(self, n: int = 3) -> pd.DataFrame:
        """Each cluster's `n` typical and borderline rows: ``cluster, role, node, leans_to``."""
        names, rows = self.space.names[self.space.first_rows], []
        found = (
            examples_of(self.space, self.point_labels, whole("n", n, 0)) if len(self.table) else []
        )
        for cluster, each in enumerate(found, 1):
            rows += [(cluster, "typical", name, None) for name in names[each.typical]]
            for name, other in zip(names[each.borderline], each.leaning, strict=True):
                rows.append((cluster, "borderline", name, other + 1 or None))
        table = pd.DataFrame(rows, columns=["cluster", "role", "node", "leans_to"])
        return table.astype({"leans_to": "Int64"})

    def __repr__(self) -> str:
        if self.table.empty:
            return "No cluster is both stable and beyond chance."
        headline = (
            f"Clusters that hold: {self.k or 0}. "
            f"Unassigned: {self.labels.isna().sum():,} of {len(self.labels):,} rows."
        )
        return f"{headline}\n{self.table.round(2).to_string(index=False)}"


def clusters_of(
    chance: Chance,
    method: Method,
    splits: Mapping[int, Split],
    by_k: Mapping[int, Sequence[Candidate]],
    chosen: Sequence[Candidate],
) -> Clusters:
    """Number the `chosen` clusters by size, and make the tables."""
    space = chance.space
    places = labels_of(chosen, len(space.points))
    sizes = np.bincount(space.of_rows(places) + 1, minlength=len(chosen) + 1)[1:]
    order = sorted(range(len(chosen)), key=lambda i: (-sizes[i], np.argmax(places == i)))
    numbers = np.argsort(order).astype(np.int64) + 1
    labels = pd.Series(np.append(numbers, 0)[space.of_rows(places)], space.names, name="cluster")
    table = _table([chosen[place] for place in order]).assign(size=sizes[order])
    table.insert(0, "cluster", np.arange(1, len(chosen) + 1))
    return Clusters(
        sum(each.verdict == HOLDS for each in chosen) or None,
        labels.astype("Int64").mask(labels == 0),
        table,
        _table([each for split in by_k.values() for each in split]),
        method,
        chance,
        splits,
        by_k,
        numbers.tolist(),
        [chosen[place].judgement.neighbour for place in order],
    )


def _table(candidates: Sequence[Candidate]) -> pd.DataFrame:
    rows = [
        (
            *(each.k, each.label + 1, np.count_nonzero(each.inside), each.jaccard),
            *(each.judgement.z, each.judgement.midway, each.judgement.separation, each.verdict),
        )
        for each in candidates
    ]
    return pd.DataFrame(rows, columns=_CANDIDATE_COLUMNS)
