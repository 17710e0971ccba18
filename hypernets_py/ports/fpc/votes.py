"""Nearest centroids and nearest neighbours, with ties broken by R's random draws."""

from typing import NamedTuple

import numpy as np

from ...runtime.checks import Bools, Floats, Ints
from ...runtime.kernels import kernel
from ..base.random import RRandom
from ..base.twister import State, next_uniform

_FUZZ = 1e-4  # R counts squared distances that are this close, relatively, as tied.


class Guess(NamedTuple):
    """Labels for some rows. Those at `undecided` await a scan of their `scores`."""

    labels: Ints
    undecided: Ints = np.empty(0, np.int64)
    scores: Floats = np.empty((0, 0))  # Undecided rows by candidates.
    candidates: Ints = np.empty(0, np.int64)  # The label of each column of `scores`.
    tolerance: float = 0.0  # Scores tie within this share of a row's largest.

    def settle(self, generator: RRandom) -> Ints:
        """Choose the best scores with R's draws, which it also spends on ties that cannot win."""
        if self.undecided.size:
            winners = _scan(self.scores, self.tolerance, generator.state)
            self.labels[self.undecided] = self.candidates[winners]
        return self.labels


def by_scores(scores: Floats, candidates: Ints, tolerance: float = 0.0) -> Guess:
    """The guess in which every row is undecided."""
    rows = np.arange(len(scores))
    return Guess(np.empty_like(rows), rows, np.ascontiguousarray(scores), candidates, tolerance)


@kernel
def _scan(scores: Floats, tolerance: float, state: State) -> Ints:
    winners = np.zeros(len(scores), np.int64)
    for row in range(len(scores)):
        margin, leading, n_level = tolerance * scores[row].max(), scores[row, 0], 1
        for column in range(1, scores.shape[1]):
            if scores[row, column] > leading + margin:
                winners[row], leading, n_level = column, scores[row, column], 1
            elif scores[row, column] >= leading - margin:
                n_level += 1
                if n_level * next_uniform(state) < 1:
                    winners[row] = column
    return winners


def nearest_centroids(points: Floats, centres: Floats) -> Guess:
    """Each point's nearest centre, and the ties that remain."""
    labels, n_nearest = np.empty(len(points), np.int64), np.empty(len(points), np.int64)
    nearest = np.zeros((len(points), len(centres)), bool)
    _scan_centroids(points, np.ascontiguousarray(centres), labels, n_nearest, nearest)
    tied = np.flatnonzero(n_nearest > 1)
    return Guess(labels, tied, nearest[tied].astype(float), np.arange(len(centres)))


@kernel
def _scan_centroids(
    points: Floats, centres: Floats, labels: Ints, n_nearest: Ints, nearest: Bools
) -> None:
    for row in range(len(points)):
        accepted, first, count = np.inf, 0, 0
        for label in range(len(centres)):
            square = 0.0
            for column in range(points.shape[1]):
                gap = points[row, column] - centres[label, column]
                square += gap * gap
            if square <= accepted * (1 + _FUZZ) and square < np.inf:
                if square < accepted * (1 - _FUZZ):
                    for earlier in range(first, label):
                        nearest[row, earlier] = False
                    first, count = label, 0
                accepted, nearest[row, label] = square, True
                count += 1
        labels[row], n_nearest[row] = first, count


def nearest_neighbours(points: Floats, training: Floats, labels: Ints, nnk: int) -> Guess:
    """The votes of each point's `nnk` nearest `training` rows, and of those that tie with them."""
    present, codes = np.unique(labels, return_inverse=True)
    # R's scan starts before the first label, with a score of 0.
    votes = np.zeros((len(points), 1 + len(present)))
    columns = np.array(training.T, order="C")
    _count_votes(points, columns, codes + 1, min(nnk, len(training)), votes)
    return by_scores(votes, np.insert(present, 0, -1))


@kernel
def _count_votes(points: Floats, columns: Floats, labels: Ints, nnk: int, votes: Floats) -> None:
    n = labels.size
    squares = np.empty(n)
    nearest, voters = np.empty(n + 2 * nnk), np.empty(n + 2 * nnk, np.int64)
    for row in range(len(points)):
        squares[:] = 0.0
        for column in range(len(columns)):
            own, others = points[row, column], columns[column]
            for other in range(n):
                squares[other] += (own - others[other]) * (own - others[other])
        room, bound = 2 * nnk - 1, np.inf
        nearest[:room] = np.inf
        for other in range(n):
            if squares[other] > bound:
                continue
            place = room
            while place > 0 and squares[other] < nearest[place - 1]:
                nearest[place], voters[place] = nearest[place - 1], voters[place - 1]
                place -= 1
            nearest[place], voters[place] = squares[other], labels[other]
            if nearest[room] == nearest[nnk - 1] < np.inf:  # It ties, so it is not dropped.
                room += 1
            bound = nearest[nnk - 1] * (1 + _FUZZ)
        for place in range(room):
            if nearest[place] <= bound:
                votes[row, voters[place]] += 1


def nearest_rows(distances: Floats, labels: Ints, nnk: int) -> Guess:
    """The same from points-by-training `distances`. Ties go to the lowest row, then label."""
    if nnk == 1:
        return Guess(labels[distances.argmin(axis=1)])
    voters = labels[np.argsort(distances, axis=1, kind="stable")[:, :nnk]]
    votes = np.zeros((len(distances), labels.max() + 1), np.int64)
    np.add.at(votes, (np.arange(len(distances))[:, None], voters), 1)
    return Guess(votes.argmax(axis=1))
