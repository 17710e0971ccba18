"""The runs behind both ways to choose k: cluster some rows, and label the others from them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...resampling.engine import Note, Runs
from ...runtime.checks import Floats, Ints
from ...runtime.kernels import kernel
from ...runtime.memory import require_memory
from ..base.dist import Dist
from ..base.random import RRandom
from .classify import Classifier, spread_labels
from .method import Method, row_count
from .votes import Guess


class _Part(NamedTuple):
    """Rows to cluster, the method's draws for them, and the rows to label from that fit."""

    rows: Ints
    drawn: object
    others: Ints


class _Labelled(NamedTuple):
    labels: Ints
    guess: Guess
    notes: tuple[Note, ...]


class Candidates(NamedTuple):
    """A method for each k, the prepared data, and the rule that labels the other rows."""

    methods: dict[int, Method]
    data: Floats | Dist
    classifier: Classifier


_Task = tuple[int, list[_Part]]  # With its k.


class _PredictionRuns(Runs[Candidates, _Task, list[_Labelled]]):
    """`n_each` runs for each k in turn, which fill the column k - 1 of `scores`."""

    steps_per_run = 1

    def __init__(
        self, candidates: Candidates, ks: Sequence[int], n_each: int, generator: RRandom
    ) -> None:
        self.ks, self.n_each, self.generator = ks, n_each, generator
        self.n, largest = row_count(candidates.data), candidates.methods[max(ks)]
        super().__init__(
            candidates,
            len(ks) * n_each * self.steps_per_run,
            task_bytes=48 * self.n + largest.bytes_drawn,
            fit_bytes=largest.bytes_per_fit(self.n),
            stream=generator.state if candidates.classifier.breaks_ties_at_random else None,
        )
        require_memory(8 * n_each * max(ks), f"The scores of {n_each:,} runs", "Ask for fewer.")
        self.scores = np.zeros((n_each, max(ks)))

    def fill(self, n_jobs: int | None, progress: bool | None) -> Floats:
        """Do the runs, and return `scores`."""
        self.run(self.shared.methods[max(self.ks)].plan_jobs(self.shared.data, n_jobs), progress)
        return self.scores

    def one_by_one(self) -> bool:
        # Fits that are drawn ahead of a rule's own draws are wasted.
        is_wasted = self.shared.classifier.nearly_always_draws
        return is_wasted or self.shared.methods[self.ks[0]].one_by_one  # It speaks for every k.

    def place(self, index: int) -> tuple[int, int]:
        """The k of a step, and its run from 0."""
        which, run = divmod(index // self.steps_per_run, self.n_each)
        return self.ks[which], run

    def title(self, index: int) -> str:
        k, run = self.place(index)
        return f"run {run + 1} for k = {k}"

    def part(self, k: int, rows: Ints, others: Ints) -> _Part:
        """Take the method's draws for `rows`."""
        drawn = self.shared.methods[k].draw(self.shared.data, rows, self.generator)
        return _Part(rows, drawn, others)

    @staticmethod
    def fit(shared: Candidates, task: _Task) -> list[_Labelled]:
        (methods, data, classifier), (k, parts) = shared, task
        outcome = []
        for rows, drawn, others in parts:
            fit = methods[k].fit(data, rows, drawn)
            guess = classifier.guess(methods[k], rows, fit, others)
            outcome.append(_Labelled(fit.labels, guess, fit.notes))
        return outcome

    def settle(self, part: _Labelled) -> Ints:
        """The labels of a part's other rows."""
        self.notes.update(part.notes)
        return part.guess.settle(self.generator)


class BootstrapPairs(_PredictionRuns):
    """Fang and Wang's instability: how two bootstrap samples disagree about all the rows.

    A run scores the ordered pairs that the first sample joins and the second parts, over n².
    """

    def draw(self, index: int) -> _Task:
        k, samples = self.place(index)[0], self.generator.draw_many(self.n, self.n, 2, True)
        unsampled = [np.flatnonzero(np.bincount(rows, minlength=self.n) == 0) for rows in samples]
        return k, [self.part(k, *pair) for pair in zip(samples, unsampled, strict=True)]

    def score(self, index: int, task: _Task, outcome: list[_Labelled]) -> None:
        labellings = []
        for part, labelled in zip(task[1], outcome, strict=True):
            labellings.append(spread_labels(self.n, part.rows, labelled.labels))
            labellings[-1][part.others] = self.settle(labelled)
        together, in_both = pair_counts(*labellings)
        k, run = self.place(index)
        self.scores[run, k - 1] = (together.sum() - in_both.sum()) / self.n**2


class Halves(_PredictionRuns):
    """Tibshirani and Walther's prediction strength: how one half predicts the other's clusters."""

    steps_per_run = 2  # The first half's ties are broken before the second half is fitted.

    def __init__(
        self, candidates: Candidates, ks: Sequence[int], n_each: int, generator: RRandom
    ) -> None:
        super().__init__(candidates, ks, n_each, generator)
        self._orders: dict[int, Ints] = {}
        self._first_half: tuple[Ints, Ints]

    def draw(self, index: int) -> _Task:
        if index % 2 == 0:
            self._orders[index // 2] = self.generator.draw(self.n, self.n)
        k, order = self.place(index)[0], self._orders[index // 2]
        first, second = order[: self.n // 2], order[self.n // 2 :]
        rows, others = (second, first) if index % 2 else (first, second)
        return k, [self.part(k, rows, np.sort(others))]  # Ties are broken in row order.

    def score(self, index: int, task: _Task, outcome: list[_Labelled]) -> None:
        labels, predicted = outcome[0].labels[task[1][0].rows.argsort()], self.settle(outcome[0])
        if index % 2 == 0:
            self._first_half = labels, predicted
            return
        del self._orders[index // 2]
        (first_labels, second_predicted), (k, run) = self._first_half, self.place(index)
        weakest = _weakest(first_labels, predicted) + _weakest(labels, second_predicted)
        self.scores[run, k - 1] = weakest / 2


@kernel
def pair_counts(first: Ints, second: Ints) -> tuple[Ints, Ints]:
    """For each cluster of `first`: its ordered pairs, and those that `second` keeps together."""
    shared = np.zeros((first.max() + 1, second.max() + 1), np.int64)
    sizes = np.zeros(len(shared), np.int64)
    pairs, kept = sizes.copy(), sizes.copy()
    for row in range(first.size):
        a, b = first[row], second[row]
        pairs[a] += 2 * sizes[a]
        kept[a] += 2 * shared[a, b]
        sizes[a] += 1
        shared[a, b] += 1
    return pairs, kept


def _weakest(labels: Ints, predicted: Ints) -> float:
    """The least share of a cluster's pairs that is predicted. One without pairs scores 1."""
    pairs, kept = pair_counts(labels, predicted)
    shares = (
        hit / count for hit, count in zip(kept.tolist(), pairs.tolist(), strict=True) if count
    )
    return min(shares, default=1.0)
