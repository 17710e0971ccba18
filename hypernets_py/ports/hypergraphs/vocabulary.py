"""From texts to the words that a text hypergraph keeps."""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...errors import EmptyCorpus, log
from ...runtime.checks import Ints
from ..base.collation import sort_order
from ..base.letters import is_letter, to_lower
from ..base.tokens import FULL_STOP, JOINER, Tokens, tokenise, word_counts

_COVERAGE_SLACK = 2.0**-26


class WordFilter(NamedTuple):
    """The arguments of `text_hypergraph` that choose the words."""

    stop_words: frozenset[str]
    min_chars: int
    min_count: int
    max_words: int | None
    coverage: float


class Vocabulary(NamedTuple):
    """The kept words, sorted."""

    words: list[str]
    counts: Ints
    columns: Ints  # For each word of the tokens, its place in `words`, or -1.


@functools.cache
def _character_kinds() -> NDArray[np.uint8]:
    kinds = is_letter().astype(np.uint8)
    kinds[ord("'")] = JOINER
    kinds[[ord(mark) for mark in ".!?;"]] = FULL_STOP
    return kinds


def split_words(texts: list[str], lowercase: bool) -> tuple[Tokens, Ints]:
    """The runs of letters and inner apostrophes in each text, and those that open a sentence."""

    def normalise(text: str) -> str:
        return (to_lower(text) if lowercase else text).replace("’", "'")

    return tokenise(texts, _character_kinds(), normalise)


def choose_words(tokens: Tokens, rules: WordFilter, collation: str) -> Vocabulary:
    """Apply the stop list and the length limit, then keep the most frequent words."""
    counts = word_counts(tokens)
    eligible = np.array(
        [len(word) >= rules.min_chars and word not in rules.stop_words for word in tokens.words],
        dtype=bool,
    )
    ranked = np.sort(counts[eligible])[::-1]
    n_kept = len(ranked[ranked >= rules.min_count][: rules.max_words])
    if n_kept == 0:
        raise EmptyCorpus(
            "No document has a word left. Check that the column holds text, and relax "
            "`stop_words`, `min_count` or `min_chars`."
        )
    covered = np.cumsum(ranked) / ranked.sum()
    if rules.coverage < 1:
        n_kept = min(n_kept, int(np.searchsorted(covered, rules.coverage - _COVERAGE_SLACK)) + 1)
    if n_kept < len(ranked):
        log.info(
            f"Kept {n_kept:,} of {len(ranked):,} words, which are {covered[n_kept - 1]:.1%} "
            "of the tokens."
        )

    # Only words as frequent as the last one kept need the collation, which is the slow part.
    contenders = np.flatnonzero(eligible & (counts >= ranked[n_kept - 1]))
    contenders = contenders[sort_order([tokens.words[i] for i in contenders.tolist()], collation)]
    kept = contenders[np.sort(np.argsort(-counts[contenders], kind="stable")[:n_kept])]
    columns = np.full(len(counts), -1)
    columns[kept] = np.arange(n_kept)
    return Vocabulary([tokens.words[i] for i in kept.tolist()], counts[kept], columns)
