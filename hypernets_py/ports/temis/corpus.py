"""Turn texts into a table of counts, by the steps of temis's import dialog."""

import functools
import unicodedata
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...analysis.calls import Call
from ...analysis.declaration import Analysis, Command, DataKind, RCall, declare
from ...analysis.tables import Columns
from ...errors import BadInput, EmptyCorpus, warn
from ...runtime.checks import Ints, as_pandas, flag, listing
from ..base.collation import check_collation, sorted_names
from ..base.kinds import TEXTS, repeated_counts
from ..base.languages import iso_stop_words, language_code
from ..base.letters import N_CODE_POINTS, WordRule, check_word_rule, code_points, table_of, to_lower
from ..base.scripts import INVISIBLES, is_ideograph, normal_form, words_in
from ..base.texts import as_corpus
from ..base.tokens import LETTER, SPACE, Tokens, count_matrix, recut, tokenise
from .matrix import DocumentTermMatrix, as_dtm
from .snowball import english_stop_words, stem, stemmer_name

_WHITE_SPACE = " \t\n\r\f\v"
_DIGITS = b"0123456789"
_SHORTEST_WORD = 2


def corpus_dtm(
    texts: Any,
    language: str = "en",
    lowercase: bool = True,
    punctuation: bool = True,
    digits: bool = True,
    stopwords: bool | Iterable[str] = False,
    stemming: bool = True,
    *,
    column: str | None = None,
    id: str | None = None,
    collation: str = "icu",
    tokens: str = "unicode",
) -> DocumentTermMatrix:
    """Count the terms of each text, as temis does with tm.

    The steps run in the order of the arguments. Words of one character are dropped, unless it is
    a Chinese character. Every text gets a row, even if it is missing or no word is left.

    Parameters
    ----------
    texts : sequence of str, Series, dict or DataFrame
        The documents. The index of a Series or the keys of a dict name them.
    language : str
        For stemming and the stop list, by English name or two-letter code. Snowball's languages
        are stemmed; Chinese, Japanese and Thai need no stemmer.
    lowercase : bool
        Turn capitals into small letters.
    punctuation : bool
        Turn punctuation, symbols and control characters into spaces.
    digits : bool
        Delete the digits 0 to 9, leaving no gap.
    stopwords : bool or sequence of str
        Drop the stop words of `language`, or those given. They are matched before stemming.
        The English list is Snowball's, and the others are those of `stop_words`.
    stemming : bool
        Count words with the same stem as one term.
    column, id : str, optional
        For a DataFrame, the columns of texts and of ids. The others are kept as metadata.
    collation : str
        The order of the terms: "icu", "C" or a locale such as "da_DK".
    tokens : {"unicode", "r"}
        "r" cuts words exactly as R does: it neither normalises nor segments.

    Returns
    -------
    DocumentTermMatrix

    Examples
    --------
    >>> corpus_dtm({"a": "Miners mine 3 ores.", "b": "The ore!"}, stopwords=True).to_frame()
       mine  miner  ore
    a     1      1    1
    b     0      0    1
    """
    if not isinstance(language, str):
        raise BadInput(f"`language` must be a code such as 'en', not {language!r}.")
    steps = {"lowercase": lowercase, "punctuation": punctuation, "digits": digits}
    steps = {name: flag(name, value) for name, value in (steps | {"stemming": stemming}).items()}
    stemmer = stemmer_name(language) if stemming else None
    steps["stemming"] = stemmer is not None
    rule = check_word_rule(tokens)
    stop_list = _stop_list(stopwords, language)
    if rule == "unicode":
        stop_list = frozenset(map(normal_form, stop_list))
    check_collation(collation)
    texts = as_pandas(texts)
    ids, strings, meta = as_corpus(texts, column, id)

    cut = split_terms(strings, lowercase, punctuation, digits, rule)
    words = cut.words
    kept = [at for at, word in enumerate(words) if word and word not in stop_list]
    if not kept:
        raise EmptyCorpus("No text has a word left. Check that these are the texts, and the steps.")
    stems = [words[at] for at in kept]
    stems = stem(stems, stemmer) if stemmer else stems
    terms = sorted_names(sorted(set(stems)), collation)
    column_of_term = {term: at for at, term in enumerate(terms)}
    columns = np.full(len(words), -1)
    columns[kept] = [column_of_term[term] for term in stems]
    if blank := [name for name, text in zip(ids, strings, strict=True) if not text]:
        warn(f"Documents with no text have empty rows: {listing(blank)}.")

    arguments: dict[str, Any] = {"language": language, **steps, "collation": collation}
    arguments["tokens"] = rule
    # R's lists for other languages are not ours, so the call spells ours out.
    is_r_list = isinstance(stopwords, bool) and (not stopwords or _is_english(language))
    arguments["stopwords"] = stopwords if is_r_list else sorted(stop_list)
    if isinstance(texts, pd.DataFrame):
        call = Call(corpus_dtm, texts.copy(), arguments | {"column": column, "id": id})
    else:
        call = Call(corpus_dtm, pd.Series(strings, pd.Index(ids, object), object), arguments)
    return DocumentTermMatrix(
        count_matrix(cut, columns, len(terms)),
        ids,
        terms,
        texts=strings,
        meta=meta if meta.shape[1] else None,
        collation=collation,
        call=call,
    )


def split_terms(
    texts: list[str], lowercase: bool, punctuation: bool, digits: bool, rule: WordRule
) -> Tokens:
    """The words of each text before stemming. One that is too short is left empty."""
    kinds = _kinds(texts, punctuation)
    if rule == "unicode":
        kinds[table_of(INVISIBLES)] = LETTER
    cut, _ = tokenise(texts, kinds, to_lower if lowercase else str)
    if rule == "unicode":
        cut, _ = recut(cut, functools.partial(words_in, lowercase=lowercase))
    words = [
        word if len(word) >= _SHORTEST_WORD or (rule == "unicode" and is_ideograph(word)) else ""
        for word in (_without_digits(cut.words) if digits else cut.words)
    ]
    return cut._replace(words=words)


def _is_english(language: str) -> bool:
    return language_code(language) == "en" or language.lower() == "porter"


def _stop_list(stopwords: Any, language: str) -> frozenset[str]:
    if isinstance(stopwords, bool | np.bool_):
        if not stopwords:
            return frozenset()
        return (
            english_stop_words() if _is_english(language) else frozenset(iso_stop_words(language))
        )
    if isinstance(stopwords, Iterable) and not isinstance(stopwords, str | pd.DataFrame):
        words = list(stopwords)
        if all(isinstance(word, str) for word in words):
            return frozenset(words)
    raise BadInput("`stopwords` must be True, False or a list of words.")


def _kinds(texts: list[str], punctuation: bool) -> NDArray[np.uint8]:
    """Which characters part words. Only those that occur are looked up."""
    kinds = np.full(N_CODE_POINTS, LETTER, np.uint8)
    kinds[code_points(_WHITE_SPACE)] = SPACE
    if punctuation:
        found = code_points("".join(text for text in texts if not text.isascii()))
        others = "".join(map(chr, np.unique(found[found > 127]).tolist()))
        kinds[code_points(_ascii_marks() + _marks(others + to_lower(others)))] = SPACE
    return kinds


def _marks(characters: str) -> str:
    return "".join(c for c in characters if unicodedata.category(c)[0] in "PSZC")


@functools.cache
def _ascii_marks() -> str:
    return _marks("".join(map(chr, range(128))))


def _without_digits(words: list[str]) -> list[str]:
    # In UTF-8, no other character has a digit's byte.
    joined = " ".join(words).encode(errors="surrogatepass").translate(None, _DIGITS)
    return joined.decode(errors="surrogatepass").split(" ")


def _as_vector(call: Call) -> dict[str, Any]:
    """R takes the texts as a named vector."""
    dtm = call.result
    return {"texts": pd.Series(dtm.texts, pd.Index(dtm.docs, object)), "column": None, "id": None}


def _countable_in_r(call: Call) -> tuple[Call, list[str]]:
    from ..word_rules import cuts_as_r  # It knows corpus_dtm, so it cannot be loaded first.

    dtm = as_dtm(call.data)
    if cuts_as_r(dtm):
        return call if dtm is call.data else call.on(dtm), []
    counts = DocumentTermMatrix(
        dtm.counts, dtm.docs, dtm.terms, texts=dtm.texts, meta=dtm.meta, collation=dtm.collation
    )
    return call.on(counts), ["R would not find the same words, so it is given the counts."]


def _shuffled(call: Call, order: Ints) -> Call:
    dtm = as_dtm(call.data)
    return call.on(
        DocumentTermMatrix(dtm.counts[order], [dtm.docs[row] for row in order], dtm.terms)
    )


COUNTS = DataKind(
    "dtm",
    corpus_dtm,
    DocumentTermMatrix,
    nearest=_countable_in_r,
    shuffled=_shuffled,
    cautions=lambda call: repeated_counts(as_dtm(call.data).counts),
)
declare(
    Analysis(
        corpus_dtm,
        TEXTS,
        RCall(_as_vector),
        Columns(keys=("doc", "term")),
        choices={
            "stemming": ("vocabulary", (True, False)),
            "stopwords": ("vocabulary", (True, False)),
        },
        column_arguments=("column", "id"),
        command=Command(
            flags={"--keep-punctuation": ("punctuation", False), "--keep-digits": ("digits", False)}
        ),
    )
)
