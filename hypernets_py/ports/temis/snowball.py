"""The Snowball project's stemmers and English stop list (snowballstem.org, BSD licence)."""

import functools
import importlib
from importlib import resources
from typing import Any

from ...errors import BadInput
from ...runtime.checks import listing
from ..base.languages import LANGUAGES, language_code

_STEMMED = (
    "ar", "ca", "da", "de", "el", "en", "es", "eu", "fi", "fr", "ga", "hi", "hu", "hy",
    "id", "it", "lt", "ne", "nl", "no", "pt", "ro", "ru", "sr", "sv", "ta", "tr", "yi",
)  # fmt: skip
# Their words take no endings, or the segmenter has already cut those off.
_NEED_NO_STEMMER = ("ja", "km", "lo", "my", "th", "vi", "zh")


def stemmer_name(language: str) -> str | None:
    """Snowball's name for a language that is given by name or code; None if it needs no stemmer."""
    if language.lower() == "porter":
        return "porter"
    if (code := language_code(language)) in _NEED_NO_STEMMER:
        return None
    if code is None or code not in _STEMMED:
        raise BadInput(
            f"There is no stemmer for the `language` {language!r}. Give `stemming=False`, "
            f"or one of {listing([*_STEMMED, 'porter'], 40)}."
        )
    return LANGUAGES[code]


def stem(words: list[str], name: str) -> list[str]:
    """The stems that R's SnowballC gives."""
    # A stemmer keeps state while it works, so each call has its own.
    stemmer: Any
    if _has_compiled_stemmers():
        stemmer = importlib.import_module("Stemmer").Stemmer(name, 0)
    else:
        module = importlib.import_module(f"snowballstemmer.{name}_stemmer")
        stemmer = getattr(module, f"{name.title()}Stemmer")()
    return list(stemmer.stemWords(words))


@functools.cache
def _has_compiled_stemmers() -> bool:
    """PyStemmer is Snowball in C. Only its 2.2 stems as R does, and that has no wheels for
    Python 3.14. ``snowballstemmer.stemmer`` would hand over to any version."""
    from importlib import metadata

    try:
        return metadata.version("PyStemmer").startswith("2.2.")
    except metadata.PackageNotFoundError:
        return False


@functools.cache
def english_stop_words() -> frozenset[str]:
    """The 174 words of tm's ``stopwords("en")``."""
    listed = resources.files(__package__).joinpath("snowball_english_stop_words.txt")
    return frozenset(listed.read_text("utf-8").split())
