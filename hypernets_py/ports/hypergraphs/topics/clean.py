"""Clean raw text before it is split into words."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

import pandas as pd

from ....analysis.declaration import Analysis, RCall, declare
from ....errors import BadInput
from ....runtime.checks import as_list, as_pandas, flag, limit, number, whole
from ...base.arguments import refuse_unported
from ...base.kinds import TEXTS
from ...base.letters import check_word_rule
from ...base.texts import as_corpus
from ..stop_words import as_stop_words
from . import cleaning_rules as rules
from .boilerplate import drop_boilerplate


def clean_text(
    x: Any,
    column: str | None = None,
    html: bool = True,
    encoding: bool = True,
    citations: bool = True,
    urls: bool = True,
    copyright: bool = True,
    copyright_max: float = 300,
    numbers: bool = True,
    remove: str | Iterable[str] | None = None,
    stop_words: Iterable[str] | None = None,
    min_chars: int = 0,
    min_content: float = 0,
    *,
    boilerplate: bool = False,
    tokens: str = "unicode",
    **unported: Any,
) -> Any:
    """Strip markup, addresses, copyright notices, citations and numbers from texts.

    The time is linear in the length of the texts, apart from the patterns in `remove`.

    Parameters
    ----------
    x : DataFrame, Series, dict, sequence of str, or str
        A missing text becomes "".
    column : str, optional
        A table's text column.
    html : bool
        Drop tags, and decode common entities and numeric references.
    encoding : bool
        Repair UTF-8 that was read as Windows-1252, and make quotes and dashes plain.
    citations : bool
        Drop the likes of ``[2, 7-9]``, list markers such as ``b)``, and ``4.1.2``.
    urls : bool
        Drop web addresses and DOIs.
    copyright : bool
        Drop a closing copyright notice, and "all rights reserved".
    copyright_max : int
        The most characters that may follow the sign of a notice.
    numbers : bool
        Drop numbers, except those that touch a letter, as in ``covid19``.
    remove : one or more str, optional
        Regular expressions in Perl's syntax, matched in any case.
    stop_words : collection of str, optional
        Words to drop, in any case.
    min_chars : int
        Drop shorter words.
    min_content : float
        Empty a text if letters are under this share of its visible characters.
    boilerplate : bool
        Drop publishers' names and phrases, such as "Elsevier B.V." and "open access".
    tokens : {"unicode", "r"}
        What a letter and a word are, as in `text_hypergraph`.

    Returns
    -------
    DataFrame, Series, dict, list or str
        A copy of `x` with the texts cleaned. Any other sequence comes back as a list.

    Examples
    --------
    >>> clean_text("<p>Oats &amp; rye rose 12% [3]. © 2020 Field Press</p>")
    'Oats & rye rose.'
    """
    refuse_unported("clean_text", unported)
    longest_notice = limit("copyright_max", copyright_max, 0)
    rule = check_word_rule(tokens)
    stop_words, min_chars = as_stop_words(stop_words, rule) or [], whole("min_chars", min_chars, 0)
    min_content = number("min_content", min_content, 0, 1)
    patterns = [] if remove is None else as_list(remove)
    steps: list[tuple[bool, rules.Step]] = [
        (flag("html", html), rules.strip_html),
        (flag("encoding", encoding), rules.repair_encoding),
        (flag("urls", urls), rules.drop_addresses),
        (flag("copyright", copyright), partial(rules.drop_copyright, longest_notice)),
        (flag("boilerplate", boilerplate), drop_boilerplate),
        (flag("citations", citations), rules.drop_citations),
        *((True, _remover(pattern)) for pattern in patterns),
        (min_content > 0, partial(rules.require_content, min_content, rule)),
        (flag("numbers", numbers), partial(rules.drop_numbers, rule)),
        (bool(stop_words) or min_chars > 1, rules.word_filter(stop_words, min_chars, rule)),
        (True, rules.tidy),
    ]
    x = as_pandas(x)
    # A Series' labels are only carried along here, so they need not be fit to be ids.
    texts = as_corpus(x.tolist() if isinstance(x, pd.Series) else x, column).texts
    for is_wanted, step in steps:
        if is_wanted:
            texts = list(map(step, texts))
    return _shaped_like(x, column, texts)


def _remover(pattern: Any) -> rules.Step:
    import regex  # Unlike `re`, it reads [[:punct:]], \p{L} and \K as Perl does.

    if not isinstance(pattern, str) or not pattern:
        raise BadInput(f"`remove` takes patterns as text, none of them empty, not {pattern!r}.")
    try:
        return partial(regex.compile(pattern, regex.IGNORECASE).sub, " ")
    except regex.error as error:
        raise BadInput(
            f"`remove` has a pattern that cannot be read, {pattern!r}: {error}. To drop literal "
            "text, pass it through re.escape."
        ) from None


def _shaped_like(x: Any, column: Any, texts: list[str]) -> Any:
    if isinstance(x, pd.DataFrame):
        table = x.copy()
        table[column] = texts
        return table
    if isinstance(x, pd.Series):
        return pd.Series(texts, x.index, name=x.name)
    if isinstance(x, Mapping):
        return dict(zip(x, texts, strict=True))
    return texts[0] if isinstance(x, str) else texts


declare(Analysis(clean_text, TEXTS, RCall(reads_metadata=True), column_arguments=("column",)))
