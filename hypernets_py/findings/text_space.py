"""Texts, hypergraphs and embeddings as points."""

import dataclasses
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Protocol

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from ..analysis.calls import Call
from ..errors import BadInput, EmptyCorpus, withheld
from ..ports.base.coerce import as_text
from ..ports.base.texts import Corpus, as_corpus
from ..ports.hypergraphs.knn import knn_hypergraph
from ..ports.hypergraphs.structure import Hypergraph
from ..ports.hypergraphs.text import rows_by_id, text_hypergraph
from ..runtime.checks import Floats, Ints, numeric_matrix
from .axes import leading_axes, weighted
from .language import checked_language, function_words, guess_language
from .sentence_model import embed
from .space import Choices, Features, Kind, Space, generator_for, unit_rows

NO_WORDS = "no word left"
UNLINKED = "nothing in common with the rest"
_ROWS_PER_RARE_WORD = 2_500
_NO_LENGTH = 1e-7


class Encoder(Protocol):
    """A sentence-embedding model."""

    def encode(self, texts: list[str], /) -> ArrayLike: ...


class Neighbourhoods(NamedTuple):
    """What a hypergraph of nearest neighbours was built from."""

    embeddings: pd.DataFrame
    neighbors: int
    weight: str


def text_space(
    corpus: Corpus,
    language: str | None,
    model: str | Encoder | None,
    embeddings: pd.DataFrame | ArrayLike | None,
    building: Mapping[str, Any],
    n_jobs: int | None,
    progress: bool | None,
) -> Space:
    """Texts by LSA, a model or their `embeddings`. `building` is for `text_hypergraph`."""
    if embeddings is not None and model is not None:
        raise BadInput("Give either `model` or `embeddings`, not both.")
    language = guess_language(corpus.texts) if language is None else checked_language(language)
    building = {"stop_words": function_words(language) if language else (), **building}
    is_lsa = embeddings is None and model in (None, "lsa")
    names, texts = pd.Index(corpus.ids), corpus.texts
    bag = _bag(corpus, building, is_needed=is_lsa)
    if bag is not None and is_lsa:
        space = _of_counts("texts", bag, names)
    else:
        if embeddings is None:
            embeddings = _encoded(texts, model, n_jobs, progress)
            set_aside = [name for name, text in zip(names, texts, strict=True) if not text.strip()]
        else:
            embeddings, set_aside = _by_id(embeddings, names), []
        space = embedding_space(pd.DataFrame(embeddings, names))
        space = space.without(names[space.first_rows].isin(set_aside), NO_WORDS)
        source = model if isinstance(model, str) else "embeddings"
        choices = dataclasses.replace(space.choices, representation=source)
        features = None if bag is None else _features_at(bag, names[space.first_rows])
        space = dataclasses.replace(space, kind="texts", choices=choices, features=features)
    stop_words = tuple(bag.recipe.arguments["stop_words"] or ()) if bag and bag.recipe else ()
    choices = dataclasses.replace(space.choices, language=language, stop_words=stop_words)
    return dataclasses.replace(space, choices=choices, texts=texts)


def hypergraph_space(hg: Hypergraph) -> Space:
    """The nodes by LSA of their hyperedges, or by the embeddings behind a knn hypergraph."""
    corpus, texts = _corpus_of(hg), None
    if corpus is not None:
        texts = pd.Series(corpus.texts, corpus.ids, object)[hg.nodes].tolist()
    if (neighbourhoods := neighbourhoods_of(hg)) is not None:
        rows = neighbourhoods.embeddings.loc[hg.nodes]
        if texts is None:
            return embedding_space(rows)
        return text_space(as_corpus(pd.Series(texts, hg.nodes)), None, None, rows, {}, None, None)
    is_documents = hg.text is not None and hg.text.node_kind == "doc"
    space = _of_counts("texts" if is_documents else "memberships", hg, hg.nodes)
    choices = dataclasses.replace(space.choices, language=texts and guess_language(texts))
    return dataclasses.replace(space, texts=texts, choices=choices)


def embedding_space(embeddings: pd.DataFrame) -> Space:
    """Rows by their direction, on its leading axes."""
    names = pd.Index(as_text(embeddings.index))
    unit = unit_rows(numeric_matrix("embeddings", embeddings))
    if not unit.any():
        raise BadInput("`embeddings` are all zero; check how they were made.")
    first, places = _first_copies([row.tobytes() for row in unit])
    vectors = unit[first] @ leading_axes(unit[first])
    choices = Choices("embeddings", n_features=unit.shape[1])
    space = Space("embeddings", names, places, vectors, choices, embeddings=unit[first])
    return space.without(np.linalg.norm(vectors, axis=1) < _NO_LENGTH, UNLINKED)


def neighbourhoods_of(hg: Hypergraph) -> Neighbourhoods | None:
    """The embeddings behind a hypergraph of nearest neighbours, and None for any other."""
    call = _constructor_call(hg)
    if call is None:
        return None
    given = call.arguments
    if call.function is knn_hypergraph:
        return Neighbourhoods(call.data, given["k"], given["weight"])
    if call.function is text_hypergraph and given["construction"] == "knn":
        return Neighbourhoods(given["embeddings"], given["k"], "cosine")
    return None


def _constructor_call(hg: Hypergraph) -> Call | None:
    call = hg.recipe
    while call is not None and call.source is not None:
        call = call.source
    return call


def _corpus_of(hg: Hypergraph) -> Corpus | None:
    call = _constructor_call(hg)
    if call is None or hg.text is None or hg.text.node_kind != "doc":
        return None
    if not isinstance(call.data, pd.DataFrame | pd.Series):
        return None
    return as_corpus(call.data, call.arguments["column"], call.arguments["id"])


def _bag(corpus: Corpus, building: Mapping[str, Any], is_needed: bool) -> Hypergraph | None:
    """The words of the texts. Beside a model they only describe the clusters."""
    try:
        with withheld():  # Texts without a word are set aside by name instead.
            return text_hypergraph(dict(zip(corpus.ids, corpus.texts, strict=True)), **building)
    except EmptyCorpus:
        if is_needed:
            raise
        return None


def _counts(hg: Hypergraph) -> csr_array:
    return hg.incidence if hg.text is None or hg.text.counts is None else hg.text.counts


def _features_at(bag: Hypergraph, names: pd.Index) -> Features:
    counts = _counts(bag).copy()
    counts.resize(counts.shape[0] + 1, counts.shape[1])  # A last, empty row for texts it lacks.
    return Features(counts[bag.nodes.get_indexer(names)], bag.hyperedges)


def _of_counts(kind: Kind, hg: Hypergraph, names: pd.Index) -> Space:
    counts = _counts(hg)
    # Copies of a text always stay together, which would pass for a cluster. Members with the same
    # groups are different members.
    if kind == "texts":
        first, places = _first_copies(counts @ generator_for(0).random(counts.shape[1]))
    else:
        first = places = np.arange(counts.shape[0])
    counts = counts[first]
    min_rows = max(2, len(first) // _ROWS_PER_RARE_WORD) if kind == "texts" else 2
    kept = np.flatnonzero(np.bincount(counts.indices, minlength=counts.shape[1]) >= min_rows)
    counts = counts[:, kept]
    vectors = np.zeros((len(first), 1))
    if len(kept):
        matrix = weighted(counts)
        vectors = matrix @ leading_axes(matrix)

    places = np.append(places, -1)[hg.nodes.get_indexer(names)]
    space = Space(
        kind,
        names,
        places,
        vectors,
        Choices("lsa", min_rows=min_rows, n_features=len(kept)),
        set_aside=dict.fromkeys(names[places < 0], NO_WORDS),
        features=Features(counts, hg.hyperedges[kept]),
        hg=hg,
    )
    return space.without(np.linalg.norm(vectors, axis=1) < _NO_LENGTH, UNLINKED)


def _first_copies(keys: Iterable[Any]) -> tuple[Ints, Ints]:
    """The first row with each key, and each row's place among those."""
    places = pd.factorize(pd.Series(keys))[0].astype(np.int64)
    return np.unique(places, return_index=True)[1], places


def _encoded(
    texts: list[str], model: str | Encoder | None, n_jobs: int | None, progress: bool | None
) -> Floats:
    first, places = _first_copies(texts)
    distinct = [texts[row] for row in first]
    if isinstance(model, str):
        return embed(distinct, model, n_jobs, progress)[places]
    if model is None or not hasattr(model, "encode"):
        raise BadInput("`model` must be 'lsa', a model's name, or an object with encode(texts).")
    return _by_id(np.asarray(model.encode(distinct)), pd.Index(first))[places]


def _by_id(embeddings: pd.DataFrame | ArrayLike, ids: pd.Index) -> Floats:
    if not isinstance(embeddings, pd.DataFrame):
        embeddings = pd.DataFrame(numeric_matrix("embeddings", embeddings))
    return numeric_matrix("embeddings", rows_by_id(embeddings, ids.tolist()))
