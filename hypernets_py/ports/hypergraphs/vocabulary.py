"""From texts to the words that a text hypergraph keeps."""

import functools
import itertools
import re
import string
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...errors import EmptyCorpus, log
from ...runtime.checks import Ints
from ..base.collation import sort_order
from ..base.letters import WordRule, is_letter, table_of, to_lower
from ..base.scripts import FULL_STOPS, INVISIBLES, normal_form, words_in
from ..base.tokens import FULL_STOP, JOINER, Tokens, recut, tokenise

_COVERAGE_SLACK = 2.0**-26
_OUTER_APOSTROPHES = re.compile(r"(?<![^ ])'+|(?<!')'++(?![^ ])")
# R's whitespace under a UTF-8 locale, and the no-break space.
_SPACES = re.compile("[ \t-\r\xa0\u1680\u2000-\u2006\u2008-\u200a\u2028\u2029\u205f\u3000]+")
_AROUND_TERMS = string.punctuation + " –—‘“”«»"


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
def _character_kinds(rule: WordRule) -> NDArray[np.uint8]:
    kinds = is_letter(rule).astype(np.uint8)
    kinds[ord("'")] = JOINER
    kinds[[ord(mark) for mark in ".!?;"]] = FULL_STOP
    if rule == "unicode":
        kinds |= table_of(INVISIBLES)
        kinds[[ord(mark) for mark in FULL_STOPS]] = FULL_STOP
    return kinds


def split_words(
    texts: list[str], lowercase: bool, tokens: WordRule = "unicode", separator: str | None = None
) -> tuple[Tokens, Ints]:
    """The words of each text, and the positions of those that follow a full stop."""

    def normalise(text: str) -> str:
        return (to_lower(text) if lowercase else text).replace("’", "'")

    def cut(runs: list[str]) -> list[str]:
        return [
            _OUTER_APOSTROPHES.sub("", words) if "'" in words else words
            for words in words_in(runs, lowercase)
        ]

    if separator is not None:
        parts = [normalise(text).split(separator) for text in texts]
        return _terms(parts, tokens), np.empty(0, np.int64)
    runs, openers = tokenise(texts, _character_kinds(tokens), normalise)
    if tokens == "r":
        return runs, openers
    words, moved = recut(runs, cut)
    return words, openers if moved is None else moved[openers]


def _terms(parts: list[list[str]], rule: WordRule) -> Tokens:
    """Each text's parts as tokens, with single spaces and no punctuation at their ends."""
    codes, spellings = pd.factorize(np.array(list(itertools.chain(*parts)), dtype=object))
    if rule == "unicode":
        spellings = list(map(normal_form, spellings))
    terms = [_SPACES.sub(" ", part).strip(_AROUND_TERMS) or None for part in spellings]
    places, words = pd.factorize(np.array(terms, dtype=object))
    codes = places[codes]
    offsets = np.append(0, np.cumsum(codes >= 0))[np.cumsum([0, *map(len, parts)])]
    return Tokens(words=words.tolist(), codes=codes[codes >= 0].astype(np.int32), offsets=offsets)


def choose_words(words: list[str], counts: Ints, rules: WordFilter, collation: str) -> Vocabulary:
    """Apply the stop list and the length limit, then keep the most frequent words."""
    eligible = np.array(
        [len(word) >= rules.min_chars and word not in rules.stop_words for word in words],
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
    contenders = contenders[sort_order([words[i] for i in contenders.tolist()], collation)]
    kept = contenders[np.sort(np.argsort(-counts[contenders], kind="stable")[:n_kept])]
    columns = np.full(len(counts), -1)
    columns[kept] = np.arange(n_kept)
    return Vocabulary([words[i] for i in kept.tolist()], counts[kept], columns)
