"""Tell the language of some texts from their function words."""

import numpy as np

from ..errors import BadInput
from ..ports.base.languages import LANGUAGES, language_code, stop_list_codes
from ..ports.base.tokens import word_counts
from ..ports.hypergraphs.stop_words import stop_words
from ..ports.hypergraphs.vocabulary import split_words
from ..ports.temis.snowball import english_stop_words

_SAMPLE_TEXTS, _SAMPLE_CHARACTERS = 500, 1_000
_FEWEST_WORDS = 8
# Of the running text. Any short run of ASCII letters is a function word in some language.
_LEAST_SHARE, _LEAST_SHARE_BEYOND_ASCII = 0.15, 0.03


def checked_language(language: str) -> str:
    """The code of a language that has a stop list."""
    stop_words(language)
    if (code := language_code(language)) is None:
        raise BadInput(f"`language` must be a code such as 'de', not {language!r}.")
    return code


def language_name(code: str) -> str:
    """The English name of a language."""
    return LANGUAGES[code].title()


def function_words(language: str) -> list[str]:
    """The stop list of a language. English has Snowball's words too, such as "I" and "don't"."""
    more = english_stop_words() if language == "en" else ()
    return sorted({*stop_words(language), *more})


def guess_language(texts: list[str]) -> str | None:
    """The language whose function words make up most of the texts, if they make up enough."""
    sample = [text[:_SAMPLE_CHARACTERS] for text in texts[:: len(texts) // _SAMPLE_TEXTS + 1]]
    tokens = split_words(sample, lowercase=True)[0]
    counts = dict(zip(tokens.words, word_counts(tokens).tolist(), strict=True))
    shares = {}
    for code in stop_list_codes():
        found = [word for word in function_words(code) if word in counts]
        if len(found) >= _FEWEST_WORDS:
            share = np.array([counts[word] for word in found]) / len(tokens.codes)
            beyond_ascii = share[[not word.isascii() for word in found]].sum()
            if share.sum() >= _LEAST_SHARE or beyond_ascii >= _LEAST_SHARE_BEYOND_ASCII:
                shares[code] = share.sum()
    return max(shares, key=shares.__getitem__, default=None)
