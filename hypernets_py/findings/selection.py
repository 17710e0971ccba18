"""Weigh the clusters of every k, and choose those that make the finding."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..resampling.jaccard import RECOVERED, summarise
from ..resampling.verdicts import is_measured
from ..runtime.checks import Bools, Ints
from .chance import CLEAR_Z, FEWEST_ROWS, Chance, Judgement
from .space import Space
from .sweep import Split
from .terms import own_terms

HOLDS = "holds"
TOO_SMALL, UNMEASURED, UNSTABLE = "too small", "not measured", "unstable"
BY_CHANCE, NO_TERMS = "not beyond chance", "no terms of its own"
_MOST_SHARED = 0.2


class Candidate(NamedTuple):
    """One cluster at one k."""

    k: int
    label: int  # From 0.
    inside: Bools
    jaccard: float
    judgement: Judgement
    verdict: str
    worth: float


def candidates_of(split: Split, chance: Chance, judge_all: bool = False) -> list[Candidate]:
    """The clusters of one split, with verdicts. Only stable ones are tested, unless `judge_all`."""
    k, summary = len(split.jaccard), summarise(split.jaccard)
    tested = [label for label in range(k) if judge_all or summary.mean[label] >= RECOVERED]
    judgements = dict(zip(tested, chance.judge(split.labels, tested), strict=True))
    features, candidates = chance.space.features, []
    # A model may rightly join texts that share no word, and many small groups may bind members.
    needs_terms = chance.space.kind == "texts" and chance.space.embeddings is None
    for label, jaccard in enumerate(summary.mean.tolist()):
        inside, judgement = split.labels == label, judgements.get(label, Judgement())
        if np.count_nonzero(inside) < FEWEST_ROWS:
            verdict = TOO_SMALL
        elif not is_measured(split.jaccard):
            verdict = UNMEASURED
        elif jaccard < RECOVERED:
            verdict = UNSTABLE
        elif not judgement.beyond_chance:
            verdict = BY_CHANCE
        elif needs_terms and features and own_terms(features, inside).empty:
            verdict = NO_TERMS
        else:
            verdict = HOLDS
        worth = _worth(inside.mean(), jaccard, judgement, chance.space) if verdict == HOLDS else 0
        candidates.append(Candidate(k, label, inside, jaccard, judgement, verdict, worth))
    return candidates


def _worth(share: float, jaccard: float, judgement: Judgement, space: Space) -> float:
    """A cluster's part in the diversity of the labels, discounted by what is unclear about it.

    Two halves are worth more than their whole, unless they barely part. Topics have subtopics and
    templates without end, so their diversity is Gini's, which gains less from a split than entropy.
    """
    clarity = jaccard / (1 + min(judgement.midway, 1))
    if space.by_direction:
        return clarity * share * (1 - share)
    return clarity * min(judgement.z / CLEAR_Z, 1) * share * -math.log(share)


def choose(by_k: Mapping[int, Sequence[Candidate]]) -> list[Candidate]:
    """The most worthwhile set of clusters that hold and barely overlap, in order of precedence.

    Each k in turn gives its own clusters, and the other ks fill in where it leaves room.
    """
    holding = [each for split in by_k.values() for each in split if each.verdict == HOLDS]
    holding.sort(key=lambda each: -each.worth)
    best: list[Candidate] = []
    best_worth = 0.0
    for k in sorted({each.k for each in holding}):
        chosen, worth, is_taken = [], 0.0, np.zeros_like(holding[0].inside)
        for each in sorted(holding, key=lambda each: each.k != k):
            shared = is_taken[each.inside].mean()
            if shared <= _MOST_SHARED:
                chosen.append(each)
                worth += (1 - shared) * each.worth
                is_taken |= each.inside
        if worth > best_worth:
            best, best_worth = chosen, worth
    return best


def labels_of(chosen: Sequence[Candidate], n: int) -> Ints:
    """Each point's place in `chosen`, or -1. A point of two clusters goes to the earlier."""
    labels = np.full(n, -1)
    for place, each in reversed(list(enumerate(chosen))):
        labels[each.inside] = place
    return labels
