"""Stop lists: the English ones of hypergraphs, and those of other languages."""

from typing import Any, Literal

from ...analysis.declaration import Analysis, declare
from ...errors import BadInput, warn
from ...runtime.checks import as_list, choice
from ..base.coerce import as_text
from ..base.languages import iso_stop_words, language_code
from ..base.letters import WordRule, to_lower
from ..base.scripts import normal_form
from ..temis.snowball import english_stop_words

_WORDS = """
a about all also among an and any are as at be because been being between both but by can could
during each for from had has have here how in into is it its may more most no not of on or other
our some such than that the their then there these they this those through to was we were what
when where which while who will with would
"""


def stop_words_en(type: Literal["minimal", "snowball"] = "minimal") -> list[str]:
    """Return a sorted list of English function words.

    Parameters
    ----------
    type : {"minimal", "snowball"}
        The 71 words of hypergraphs, or the Snowball project's 174.

    Examples
    --------
    >>> stop_words_en()[:3]
    ['a', 'about', 'all']
    """
    is_minimal = choice("type", type, ("minimal", "snowball")) == "minimal"
    return _WORDS.split() if is_minimal else sorted(english_stop_words())


def stop_words(language: str) -> list[str]:
    """Return the stop list of a language.

    English is `stop_words_en`. The others are from the Stopwords ISO collection.

    Parameters
    ----------
    language : str
        A two-letter code or an English name, such as "de" or "German".

    Returns
    -------
    list of str

    Examples
    --------
    >>> "und" in stop_words("de"), "的" in stop_words("Chinese")
    (True, True)
    """
    if not isinstance(language, str):
        raise BadInput(f"`language` must be a code such as 'de', not {language!r}.")
    return stop_words_en() if language_code(language) == "en" else iso_stop_words(language)


def as_stop_words(given: Any, rule: WordRule, lowercase: bool = False) -> list[str] | None:
    """Check a `stop_words` argument and return its words, spelt as `rule` spells a text's."""
    if given is None:
        return None
    if isinstance(given, str) and given in ("en", "english"):
        raise BadInput(
            f"`stop_words` takes the words themselves. Pass stop_words_en() for the English "
            f"list, or [{given!r}] for that one word."
        )
    if isinstance(given, str) and language_code(given):
        warn(
            f"`stop_words` {given!r} is read as that one word. Pass stop_words({given!r}) for "
            f"the language's list, or [{given!r}] for the word."
        )
    words = [to_lower(word) if lowercase else word for word in as_text(as_list(given)) if word]
    return words if rule == "r" else list(map(normal_form, words))


declare(Analysis(stop_words_en, takes=()))
