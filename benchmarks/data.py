"""Inputs for the benchmarks: a real corpus if one is given, and otherwise generated ones."""

import functools
import os

import numpy as np
import pandas as pd

import hypernets_py as hn

CORPUS_VARIABLE = "HYPERNETS_BENCHMARK_CORPUS"


@functools.cache
def corpus(n_documents: int) -> pd.DataFrame:
    """Columns ``doc`` and ``text``: the first rows of the ``--corpus`` file, or generated text.

    A file that has under nine tenths of the rows asked for is passed over.
    """
    if path := os.environ.get(CORPUS_VARIABLE):
        texts = pd.read_csv(path, usecols=["text"], nrows=n_documents)["text"]
        if len(texts) >= 0.9 * n_documents:
            return pd.DataFrame({"doc": [f"d{i}" for i in range(len(texts))], "text": texts})
    return generated_corpus(n_documents)


@functools.cache
def text_hypergraph(n_documents: int) -> hn.Hypergraph:
    """The bag of words of `corpus`, without stop words and words seen fewer than three times."""
    table = corpus(n_documents)
    return hn.text_hypergraph(table, "text", "doc", stop_words=hn.stop_words_en(), min_count=3)


def generated_corpus(n_documents: int, mean_words: int = 100, seed: int = 0) -> pd.DataFrame:
    """Text on eight themes of unequal size, with Zipf's law and a vocabulary that grows."""
    random = np.random.default_rng(seed)
    n_words, n_themes = int(25 * (n_documents * mean_words) ** 0.5), 8
    syllables = np.array([c + v for c in "bdfgklmnprstvz" for v in "aeiou"], dtype=object)
    digits = np.arange(70, n_words + 70)
    words = np.full(n_words, "", dtype=object)
    while digits.any():
        words[digits > 0] += syllables[digits[digits > 0] % 70]
        digits //= 70
    rankings = np.array(
        [np.arange(n_words), *(random.permutation(n_words) for _ in range(n_themes))]
    )
    zipf = np.cumsum(1 / (np.arange(n_words) + 2.7))
    shares = 1 / np.arange(2, n_themes + 2)

    def write(theme: int, other: int) -> str:
        length = 10 + int(random.gamma(2, (mean_words - 10) / 2))
        source = np.array([0, theme, other])[np.searchsorted([0.5, 0.9], random.random(length))]
        ranks = np.searchsorted(zipf, random.random(length) * zipf[-1])
        return " ".join(words[rankings[source, ranks]]) + "."

    themes = random.choice(n_themes, (n_documents, 2), p=shares / shares.sum()) + 1
    # In parts, so that the garbage of writing does not count as the analysis' peak memory.
    parts = np.array_split(themes, 1 + n_documents // 5_000)
    texts = pd.concat(
        [pd.Series([write(*pair) for pair in part]) for part in parts], ignore_index=True
    )
    return pd.DataFrame({"doc": [f"d{i}" for i in range(n_documents)], "text": texts})


def blobs(n_rows: int, n_columns: int = 6, n_groups: int = 6, seed: int = 0) -> np.ndarray:
    """Overlapping normal groups."""
    random = np.random.default_rng(seed)
    centres = random.normal(scale=2, size=(n_groups, n_columns))
    return centres[random.integers(n_groups, size=n_rows)] + random.normal(size=(n_rows, n_columns))
