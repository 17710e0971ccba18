"""The random starts of a topic model: which one wins, and how far the others agree with it."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ....analysis.calls import Call
from ....errors import BadInput, NotConverged, warn
from ....resampling.engine import Runs
from ....runtime.checks import Floats, Ints, flag, number, whole
from ....runtime.memory import require_memory
from ...base.random import LARGEST_SEED, RRandom, check_seed
from ..structure import Hypergraph
from .factorise import factorise, fit_bytes
from .model import TopicModel, ranked_words

_MOST_STARTS = 100_000


class Settings(NamedTuple):
    """The arguments of `hg_topics` that bear on its result, apart from k."""

    nstart: int
    max_iter: int
    tol: float
    depth: int
    seed: int


class _Summary(NamedTuple):
    """What is kept of every start. Topics are in order of prevalence."""

    divergence: float
    iterations: int
    converged: bool
    top_words: Ints


class _Start(NamedTuple):
    summary: _Summary
    shares: Floats
    probabilities: Floats


def checked(given: Settings, parallel: bool, n_cores: int | None) -> Settings:
    """The settings as plain numbers. R's two arguments about threads are only checked."""
    flag("parallel", parallel)
    if n_cores is not None:
        whole("n_cores", n_cores)
    nstart, seed = whole("nstart", given.nstart, 1, _MOST_STARTS), check_seed(given.seed)
    if seed + nstart - 1 > LARGEST_SEED:
        raise BadInput(f"`seed` + `nstart` - 1 must not exceed {LARGEST_SEED}; use a smaller seed.")
    max_iter, tol = whole("max_iter", given.max_iter), number("tol", given.tol, 0)
    return Settings(nstart, max_iter, tol, whole("depth", given.depth), seed)


class Starts(Runs[tuple[Hypergraph, Settings], tuple[int, int], _Start]):
    """Every start for each of some numbers of topics. Only the winners' factors are kept."""

    def __init__(self, bag: Hypergraph, ks: list[int], settings: Settings) -> None:
        n_documents, n_words = bag.incidence.shape
        if (k := max(ks)) >= min(n_documents, n_words):
            raise BadInput(
                f"`k` must be less than the numbers of documents ({n_documents:,}) and of words "
                f"({n_words:,}), not {k:,}."
            )
        topic_bytes, working = 8 * (n_documents + n_words), fit_bytes(bag.incidence, k)
        require_memory(working + topic_bytes * sum(ks), f"Fitting {k:,} topics", "Lower `k`.")
        n_runs = len(ks) * settings.nstart
        super().__init__((bag, settings), n_runs, task_bytes=topic_bytes * k, fit_bytes=working)
        self.bag, self.ks, self.settings = bag, ks, settings
        self._summaries: dict[int, list[_Summary]] = {k: [] for k in ks}
        self._winners: dict[int, tuple[int, _Start]] = {}

    def draw(self, index: int) -> tuple[int, int]:
        place, start = divmod(index, self.settings.nstart)
        return self.ks[place], start

    @staticmethod
    def fit(shared: tuple[Hypergraph, Settings], task: tuple[int, int]) -> _Start:
        (bag, settings), (k, start) = shared, task
        generator = RRandom(settings.seed + start)
        found = factorise(bag.incidence, k, generator, settings.max_iter, settings.tol)
        weights = np.ascontiguousarray(found.words.T)
        shares = _summing_to_one(found.documents * weights.sum(axis=1))
        order = np.argsort(-shares.mean(axis=0), kind="stable")
        probabilities = _summing_to_one(weights[order])
        top_words = ranked_words(probabilities, bag, settings.depth)
        summary = _Summary(found.divergence, found.iterations, found.converged, top_words)
        return _Start(summary, shares[:, order], probabilities)

    def score(self, index: int, task: tuple[int, int], outcome: _Start) -> None:
        k, start = task
        self._summaries[k].append(outcome.summary)
        if start == 0 or outcome.summary.divergence < self._winners[k][1].summary.divergence:
            self._winners[k] = start, outcome

    def model(self, k: int, call: Call) -> TopicModel:
        """The model with `k` topics, once the starts have run. `call` would give it."""
        (winner, best), summaries, bag = self._winners[k], self._summaries[k], self.bag
        if self.settings.tol > 0 and not best.summary.converged:
            warn(
                f"The best start for {k} topics did not converge in {self.settings.max_iter:,} "
                "steps; raise `max_iter`.",
                NotConverged,
            )
        agreements = np.array([_agreements(best.summary.top_words, s.top_words) for s in summaries])
        is_best = np.arange(len(summaries)) == winner
        restarts = pd.DataFrame(
            {
                "run": np.arange(1, len(summaries) + 1),
                "divergence": [summary.divergence for summary in summaries],
                "iterations": [summary.iterations for summary in summaries],
                "converged": [summary.converged for summary in summaries],
                "best": is_best,
                "agreement": agreements.mean(axis=1),
            }
        )
        topics = pd.Index([f"Topic {number}" for number in range(1, k + 1)])
        return TopicModel(
            n_documents=len(bag.nodes),
            n_words=len(bag.hyperedges),
            shares=pd.DataFrame(best.shares, bag.nodes, topics),
            probabilities=pd.DataFrame(best.probabilities, topics, bag.hyperedges),
            agreement=pd.DataFrame(agreements[~is_best], columns=topics).mean(),
            restarts=restarts,
            bag=bag,
            call=call,
        )


def _summing_to_one(rows: Floats) -> Floats:
    totals = rows.sum(axis=1, keepdims=True)
    return rows / np.where(totals > 0, totals, 1)


def _agreements(winner: Ints, other: Ints) -> Floats:
    """For each of the winner's topics, its average Jaccard index with the one matched to it.

    That is the mean, over each depth d, of the index of the two topics' first d words (Greene,
    O'Callaghan and Cunningham 2014).
    """
    from scipy.optimize import linear_sum_assignment  # Slow to import.

    k, depth = winner.shape
    depths, indices = np.arange(1, depth + 1), np.empty((k, k))
    for topic, words in enumerate(winner):
        ranks = pd.Index(words).get_indexer(other.ravel()).reshape(k, depth)
        rows, other_ranks = np.nonzero(ranks >= 0)
        joining = np.zeros((k, depth))  # A word is shared from the later of its two ranks on.
        np.add.at(joining, (rows, np.maximum(ranks[rows, other_ranks], other_ranks)), 1)
        shared = joining.cumsum(axis=1)
        indices[topic] = (shared / (2 * depths - shared)).mean(axis=1)
    return indices[linear_sum_assignment(indices, maximize=True)]
