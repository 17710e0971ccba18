"""Any kind of data as points, with a record of how they were made."""

import dataclasses
import functools
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ..ports.base.dist import Dist
from ..ports.hypergraphs.structure import Hypergraph
from ..runtime.checks import Bools, Floats, Ints

Kind = Literal["texts", "memberships", "embeddings", "numbers", "mixed", "distances"]


@dataclass(frozen=True)
class Choices:
    """What was chosen from the data, or given, on the way to the points.

    Attributes
    ----------
    representation : str
        "lsa", "embeddings", a model's name, "standardised", "as given" or "coordinates".
    language : str or None
        The code of the texts' language, if it was given or could be told.
    stop_words : tuple of str
        The words that were left out as function words.
    min_rows : int or None
        A word or group counts if at least this many distinct rows have it.
    n_features : int or None
        The words, groups, dimensions or coded columns that the points were made from.
    category_weight : float or None
        In a mixed table, the standard deviations that a change of category counts as.
    left_out : dict
        The reason for each column of a table that was not used.
    n_filled : int
        The empty cells of a table that were given their column's mean.
    """

    representation: str
    language: str | None = None
    stop_words: tuple[str, ...] = field(default=(), repr=False)
    min_rows: int | None = None
    n_features: int | None = None
    category_weight: float | None = None
    left_out: dict[str, str] = field(default_factory=dict)
    n_filled: int = 0


class Features(NamedTuple):
    """How often each point has each word or group."""

    counts: csr_array
    names: pd.Index


@dataclass(frozen=True, eq=False)
class Space:
    """The rows of the input, and the points that stand for them. Copies of a text share a point."""

    kind: Kind
    names: pd.Index  # Of every row, in input order.
    places: Ints  # Each row's point, or -1.
    vectors: Floats
    choices: Choices
    set_aside: dict[str, str] = field(default_factory=dict)  # Why a row has no point.
    steps: Floats | None = None  # A row for each move that a discrete column allows.
    distances: Dist | None = None  # If the points only come close to them.
    features: Features | None = None
    table: pd.DataFrame | None = None  # The columns that were used, with a row for each point.
    embeddings: Floats | None = None  # Before their reduction, with a row for each point.
    hg: Hypergraph | None = None
    texts: list[str] | None = None  # Of every row.

    @property
    def by_direction(self) -> bool:
        """Whether only a vector's direction counts, and not its length."""
        return self.kind in ("texts", "memberships", "embeddings")

    @functools.cached_property
    def points(self) -> Floats:
        """What is clustered."""
        return unit_rows(self.vectors) if self.by_direction else self.vectors

    @functools.cached_property
    def first_rows(self) -> Ints:
        """The first row of the input at each point."""
        places, rows = np.unique(self.places, return_index=True)
        return rows[places >= 0]

    @functools.cached_property
    def lengths(self) -> Floats | None:
        """The characters of each point's text, or else the number of its words or groups."""
        if self.texts is not None:
            return np.array([len(self.texts[row].strip()) for row in self.first_rows], float)
        return None if self.features is None else np.diff(self.features.counts.indptr).astype(float)

    @property
    def n_copies(self) -> int:
        """The rows that share the point of an earlier one."""
        return int(np.count_nonzero(self.places >= 0)) - len(self.vectors)

    def of_rows(self, labels: Ints) -> Ints:
        """The points' labels for every row of the input, with -1 where it has no point."""
        return np.append(labels, -1)[self.places]

    def without(self, dropped: Bools, reason: str) -> Self:
        """Set aside the rows at these points."""
        if not dropped.any():
            return self
        kept = np.flatnonzero(~dropped)
        places = self.of_rows(np.where(dropped, -1, np.cumsum(~dropped) - 1))
        lost = self.names[(places < 0) & (self.places >= 0)]
        features = self.features
        return dataclasses.replace(
            self,
            places=places,
            vectors=self.vectors[kept],
            set_aside=self.set_aside | dict.fromkeys(lost, reason),
            features=features and features._replace(counts=features.counts[kept]),
            table=None if self.table is None else self.table.iloc[kept],
            embeddings=None if self.embeddings is None else self.embeddings[kept],
        )


def unit_rows(vectors: Floats) -> Floats:
    """Each row at length 1. A row of zeros stays as it is."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return vectors / np.where(lengths > 0, lengths, 1)[:, None]


def centres_of(points: Floats, labels: Ints) -> Floats:
    """The mean of each cluster. Labels run from 0, and -1 is no cluster."""
    return np.array([points[labels == label].mean(axis=0) for label in range(labels.max() + 1)])


def squared_distances(points: Floats, centres: Floats) -> Floats:
    """From each point to each centre."""
    return np.column_stack([np.square(points - centre).sum(axis=1) for centre in centres])


def some_rows(n: int, most: int, random: np.random.Generator) -> Ints:
    """All `n` positions, or a sorted sample of `most` of them."""
    return np.arange(n) if n <= most else np.sort(random.choice(n, most, replace=False))


def generator_for(seed: int) -> np.random.Generator:
    """NumPy's generator for any seed that R would take."""
    return np.random.default_rng(seed % 2**32)
