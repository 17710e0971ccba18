"""The runs behind both ways to choose k: cluster some rows, and label the others from them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ...runtime.checks import Floats, Ints
from ...runtime.kernels import kernel
from ...runtime.memory import require_memory
from ..base.random import RRandom
from .batches import Runs
from .classify import Classifier, Guess, spread_labels
from .method import Method, Note


class _Part(NamedTuple):
    """Rows to cluster, the method's draws for them, and the rows to label from that fit."""

    rows: Ints
    drawn: Any
    others: Ints


class _Labelled(NamedTuple):
    labels: Ints
    guess: Guess
    notes: tuple[Note, ...]


class _PredictionRuns(Runs):
    """`n_runs` runs for each k in turn, which fill the column k - 1 of `scores`."""

    steps_per_run = 1

    def __init__(
        self,
        methods: dict[int, Method],
        ks: Sequence[int],
        data: Any,
        classification: str,
        n_runs: int,
        generator: RRandom,
    ) -> None:
        super().__init__(methods[max(ks)], data, generator)
        self.methods, self.ks, self.n_runs = methods, ks, n_runs
        require_memory(8 * n_runs * max(ks), f"The scores of {n_runs:,} runs", "Ask for fewer.")
        self.classifier = Classifier(classification, self.method, data)
        self.may_draw_late = self.classifier.breaks_ties_at_random
        self.scores = np.zeros((n_runs, max(ks)))

    def score(self, n_jobs: int | None, progress: bool | None) -> Floats:
        """Do the runs."""
        n_steps = len(self.ks) * self.n_runs * self.steps_per_run
        self.run((self.methods, self.data, self.classifier), n_steps, 48, n_jobs, progress)
        return self.scores

    def place(self, index: int) -> tuple[int, int]:
        """The k of a step, and its run from 0."""
        which, run = divmod(index // self.steps_per_run, self.n_runs)
        return self.ks[which], run

    def title(self, index: int) -> str:
        k, run = self.place(index)
        return f"run {run + 1} for k = {k}"

    def part(self, k: int, rows: Ints, others: Ints) -> _Part:
        """Take the method's draws for `rows`."""
        return _Part(rows, self.methods[k].draw(self.data, rows, self.generator), others)

    @staticmethod
    def work(
        shared: tuple[dict[int, Method], Any, Classifier], task: tuple[int, list[_Part]]
    ) -> list[_Labelled]:
        (methods, data, classifier), (k, parts) = shared, task
        outcome = []
        for rows, drawn, others in parts:
            fit = methods[k].fit(data, rows, drawn)
            guess = classifier.guess(methods[k], rows, fit, others)
            outcome.append(_Labelled(fit.labels, guess, fit.notes))
        return outcome

    def draws_late(self, outcome: list[_Labelled]) -> bool:
        return any(len(part.guess.tied) for part in outcome)

    def settle(self, part: _Labelled) -> Ints:
        """The labels of a part's other rows."""
        if part.notes:
            self.notes.update(part.notes)
        return part.guess.settle(self.generator)


class BootstrapPairs(_PredictionRuns):
    """Fang and Wang's instability: how two bootstrap samples disagree about all the rows."""

    def draw(self, index: int) -> tuple[int, list[_Part]]:
        k, samples = self.place(index)[0], self.generator.draw_many(self.n, self.n, 2, True)
        unsampled = [np.flatnonzero(np.bincount(rows, minlength=self.n) == 0) for rows in samples]
        return k, [self.part(k, *pair) for pair in zip(samples, unsampled, strict=True)]

    def record(self, index: int, task: tuple[int, list[_Part]], outcome: list[_Labelled]) -> None:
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

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._orders: dict[int, Ints] = {}
        self._first_half: tuple[Ints, Ints]

    def draw(self, index: int) -> tuple[int, list[_Part]]:
        if index % 2 == 0:
            self._orders[index // 2] = self.generator.draw(self.n, self.n)
        k, order = self.place(index)[0], self._orders[index // 2]
        first, second = order[: self.n // 2], order[self.n // 2 :]
        rows, others = (second, first) if index % 2 else (first, second)
        return k, [self.part(k, rows, np.sort(others))]  # Ties are broken in row order.

    def record(self, index: int, task: tuple[int, list[_Part]], outcome: list[_Labelled]) -> None:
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
    sizes, pairs, kept = (
        np.zeros(len(shared), np.int64),
        np.zeros(len(shared), np.int64),
        np.zeros(len(shared), np.int64),
    )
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
