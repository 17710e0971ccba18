"""Whether R would cut a corpus into the words that were used here."""

import functools
import inspect
from collections.abc import Callable

import numpy as np

from ..analysis.calls import Call
from .base.letters import WordRule
from .base.texts import as_corpus
from .base.tokens import Tokens
from .hypergraphs.structure import Hypergraph
from .hypergraphs.text import text_hypergraph
from .hypergraphs.vocabulary import split_words
from .temis.corpus import corpus_dtm, split_terms
from .temis.matrix import DocumentTermMatrix


def cuts_as_r(made: Hypergraph | DocumentTermMatrix | Call) -> bool:
    """Whether R, given the same texts and arguments, finds the same words in the same places.

    If not, R must be given the counts. That includes a hypergraph built from counts, which R's
    ``text_hypergraph`` does not take. Only the texts that are not ASCII are cut again.

    Examples
    --------
    >>> cuts_as_r(text_hypergraph(["déjà vu"])), cuts_as_r(corpus_dtm(["股票市场"]))
    (True, False)
    """
    call = made.recipe if isinstance(made, Hypergraph) else made
    call = call.call if isinstance(call, DocumentTermMatrix) else call
    if call is None:
        return True
    if call.function not in (text_hypergraph, corpus_dtm):
        return not isinstance(call.data, Hypergraph | DocumentTermMatrix) or cuts_as_r(call.data)
    if isinstance(call.data, DocumentTermMatrix):
        return False
    bound = inspect.signature(call.function).bind(call.data, **call.arguments)
    bound.apply_defaults()
    given = bound.arguments
    if given["tokens"] == "r" or given.get("construction") == "knn":
        return True
    texts = as_corpus(call.data, given["column"], given["id"]).texts
    texts = [text for text in texts if not text.isascii()]
    split: Callable[[WordRule], Tokens]
    if call.function is corpus_dtm:
        steps = given["lowercase"], given["punctuation"], given["digits"]
        split = functools.partial(split_terms, texts, *steps)
    elif given["construction"] == "sentence":
        split = functools.partial(_sentences, texts, given["lowercase"])
    else:
        split = functools.partial(_documents, texts, given["lowercase"], given["separator"])
    return not texts or _are_same(split("unicode"), split("r"))


def _documents(texts: list[str], lowercase: bool, separator: str | None, rule: WordRule) -> Tokens:
    return split_words(texts, lowercase, rule, separator)[0]


def _sentences(texts: list[str], lowercase: bool, rule: WordRule) -> Tokens:
    tokens, openers = split_words(texts, lowercase, rule)
    return tokens._replace(offsets=np.union1d(tokens.offsets, openers))


def _are_same(ours: Tokens, theirs: Tokens) -> bool:
    known = {"": 0}  # An empty word has been dropped.
    streams = []
    for tokens in (ours, theirs):
        shared = np.array([known.setdefault(word, len(known)) for word in tokens.words], np.int32)
        codes = shared[tokens.codes]
        places = np.flatnonzero(codes)
        streams.append((codes[places], np.searchsorted(places, tokens.offsets)))
    return all(map(np.array_equal, *streams))
