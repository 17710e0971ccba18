"""The English stop list of hypernets."""

from typing import Any

from ...errors import BadInput
from ...runtime.checks import as_list
from ..base.coerce import as_text

_WORDS = """
a about all also among an and any are as at be because been being between both but by can could
during each for from had has have here how in into is it its may more most no not of on or other
our some such than that the their then there these they this those through to was we were what
when where which while who will with would
"""


def stop_words_en() -> list[str]:
    """Return the 71 English function words that hypernets offers as a stop list.

    Examples
    --------
    >>> stop_words_en()[:3]
    ['a', 'about', 'all']
    """
    return _WORDS.split()


def as_stop_words(stop_words: Any) -> list[str] | None:
    """Check a `stop_words` argument and return its words."""
    if isinstance(stop_words, str) and stop_words in ("en", "english"):
        raise BadInput(
            f"`stop_words` takes the words themselves. Pass stop_words_en() for the English "
            f"list, or [{stop_words!r}] for that one word."
        )
    return None if stop_words is None else [word for word in as_text(as_list(stop_words)) if word]
