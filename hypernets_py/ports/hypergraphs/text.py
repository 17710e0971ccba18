"""Build a hypergraph from texts."""

import dataclasses
import math
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ...analysis.calls import Call, defaults
from ...analysis.declaration import Analysis, RCall, declare
from ...analysis.results import Packed
from ...errors import BadInput, MissingEmbeddings
from ...runtime.checks import as_pandas, choice, flag, limit, listing, number, numeric_matrix, whole
from ..base.coerce import as_text, is_default_index
from ..base.collation import check_collation, sort_order
from ..base.kinds import TEXTS
from ..base.letters import check_word_rule
from ..base.scripts import normal_form
from ..base.texts import Corpus, as_corpus
from ..base.tokens import count_matrix, word_counts
from ..temis.matrix import DocumentTermMatrix
from .corpus_tables import document_table, drop_empty, word_table
from .group_columns import check_separator
from .kind import HYPERGRAPH_COLUMNS
from .knn import knn_hypergraph
from .passages import sentence_edges, window_edges
from .stop_words import as_stop_words
from .structure import Hypergraph, TextLayer
from .vocabulary import WordFilter, choose_words, split_words

_SPARSE_FROM_CELLS = 1_000_000
_CONSTRUCTIONS = ("bag", "window", "sentence", "knn")
_WORD_OPTIONS = (
    *("nodes", "stop_words", "min_count", "max_words", "coverage", "min_chars"),
    *("lowercase", "window", "window_mode"),
)


def text_hypergraph(
    x: Any,
    column: str | None = None,
    id: str | None = None,
    construction: str = "bag",
    nodes: str = "doc",
    weight: str = "n",
    stop_words: Iterable[str] | None = None,
    min_count: int = 1,
    max_words: float = math.inf,
    coverage: float = 1,
    min_chars: int = 1,
    lowercase: bool = True,
    window: int = 3,
    window_mode: str = "sliding",
    k: int = 10,
    embeddings: Any = None,
    model: Any = None,
    sparse: bool | None = None,
    *,
    separator: str | None = None,
    collation: str = "C",
    tokens: str = "unicode",
) -> Hypergraph:
    """Build a hypergraph from texts.

    A word is a run of letters and inner apostrophes; digits split words. Chinese, Japanese and Thai
    are cut by dictionary. Documents left without a word are dropped with a warning.

    Parameters
    ----------
    x : DataFrame, Series, dict, sequence of str or DocumentTermMatrix
        The texts. A dict's keys or a Series' labels are the ids. A table's other columns are
        kept as metadata. Counts make a bag, with their terms as they are spelt.
    column, id : str, optional
        A table's text and id columns. Ids default to ``doc_1``, ``doc_2``, ...
    construction : {"bag", "window", "sentence", "knn"}
        What joins nodes: sharing a word, a window of words, a sentence, or a neighbourhood in
        an embedding. The nodes of "window" and "sentence" are words.
    nodes : {"doc", "word"}
        The nodes of a bag.
    weight : {"n", "tfidf"}
        The cells of a bag.
    stop_words : collection of str, optional
        Such as ``stop_words("de")``. They are lower-cased if the texts are.
    min_count, max_words, coverage
        Keep the words with this many tokens, at most this many words, and no more than are
        needed to cover this share of the tokens.
    min_chars : int
    lowercase : bool
    window : int
    window_mode : {"sliding", "tumbling"}
    k : int
        The number of neighbours, for "knn".
    embeddings : DataFrame or array, optional
        For "knn": a row per document, matched by label if the rows have labels.
    model : object with ``encode(texts)``, optional
        For "knn" without `embeddings`, such as a ``SentenceTransformer``.
    sparse : bool, optional
        R's storage flag; by default, whether documents times words reaches a million.
    separator : str, optional
        Split each cell at this text, as ";" between keywords or members, and not into words.
    collation : str
        The order of names: "C" (by code point), or hypernets' "icu" or a locale such as "da_DK".
        It sets which nodes a seed draws.
    tokens : {"unicode", "r"}
        "r" cuts words exactly as R does: at combining marks, and never inside a run of letters.

    Returns
    -------
    Hypergraph

    Examples
    --------
    >>> hg = text_hypergraph({"a": "Tin ore, more ore", "b": "Rye and ore"}, stop_words=["and"])
    >>> list(hg.hyperedges), hg.incidence.toarray().tolist()
    (['more', 'ore', 'rye', 'tin'], [[1.0, 2.0, 0.0, 1.0], [0.0, 1.0, 1.0, 0.0]])
    """
    x, embeddings = as_pandas(x), as_pandas(embeddings)
    tokens = check_word_rule(tokens)
    is_lowered = flag("lowercase", lowercase) and not isinstance(x, DocumentTermMatrix)
    stop_words = as_stop_words(stop_words, tokens, is_lowered)
    arguments = {name: value for name, value in locals().items() if name not in ("x", "is_lowered")}
    _check_options(arguments)
    rules = WordFilter(
        frozenset(stop_words or ()),
        whole("min_chars", min_chars),
        whole("min_count", min_count),
        limit("max_words", max_words),
        number("coverage", coverage, 0, 1, "(]"),
    )
    window = whole("window", window, 2)
    check_collation(collation)
    if isinstance(x, DocumentTermMatrix):
        return _from_counts(Call(text_hypergraph, x, arguments), rules)
    corpus = as_corpus(x, column, id)
    snapshot = (
        x.copy() if isinstance(x, pd.DataFrame) else pd.Series(corpus.texts, corpus.ids, object)
    )
    recipe = Call(text_hypergraph, snapshot, arguments)
    if construction == "knn":
        return _neighbourhoods(corpus, k, embeddings, model, sparse, collation, recipe)

    cut, openers = split_words(corpus.texts, lowercase, tokens, separator)
    corpus.texts.clear()  # A copy as large as the corpus.
    vocabulary = choose_words(cut.words, word_counts(cut), rules, collation)
    order = sort_order(corpus.ids, collation)
    counts = count_matrix(cut, vocabulary.columns, len(vocabulary.words), order)
    counts, ids, documents = drop_empty(counts, order, corpus)
    layer = TextLayer(
        construction, "word", weight, documents, word_table(vocabulary, counts, weight)
    )
    if construction == "bag":
        del cut  # As large as the matrix that is about to be made.
        return _bag(counts, ids, layer, recipe, corpus.ids)
    if construction == "window":
        sliding = window_mode == "sliding"
        incidence, edges = window_edges(cut, vocabulary, window, sliding, collation)
    else:
        incidence, edges, table = sentence_edges(cut, openers, vocabulary, corpus.ids, collation)
        layer = dataclasses.replace(layer, sentences=table)
    return _assembled(incidence, layer.vocabulary["word"].array, edges, layer, recipe, corpus.ids)


def _check_options(given: dict[str, Any]) -> None:
    """Refuse an option that the construction would not use."""
    construction = choice("construction", given["construction"], _CONSTRUCTIONS)
    choice("nodes", given["nodes"], ("doc", "word"))
    choice("window_mode", given["window_mode"], ("sliding", "tumbling"))
    if choice("weight", given["weight"], ("n", "tfidf")) == "tfidf" and construction != "bag":
        raise BadInput(f"`weight` 'tfidf' needs `construction` 'bag', not {construction!r}.")
    if check_separator(given["separator"]) and construction != "bag":
        raise BadInput(f"`separator` needs `construction` 'bag', not {construction!r}.")
    if construction == "knn":
        usual = defaults(text_hypergraph)
        if unused := [name for name in _WORD_OPTIONS if given[name] != usual[name]]:
            raise BadInput(
                f"`construction` 'knn' reads embeddings and no words, so `{'`, `'.join(unused)}` "
                "would have no effect. Leave it out."
            )


def _from_counts(recipe: Call, rules: WordFilter) -> Hypergraph:
    dtm, given = recipe.data, recipe.arguments
    if given["construction"] != "bag":
        raise BadInput(
            f"A DocumentTermMatrix only makes a bag of words; `construction` "
            f"{given['construction']!r} needs the texts."
        )
    if any(given[name] is not None for name in ("column", "id", "separator")):
        raise BadInput("`column`, `id` and `separator` apply to texts; leave them out for counts.")
    if given["tokens"] == "unicode":  # The terms stay as they are, and the stop words are in NFC.
        stopped = (term for term in dtm.terms if normal_form(term) in rules.stop_words)
        rules = rules._replace(stop_words=frozenset(stopped))
    vocabulary = choose_words(dtm.terms, dtm.counts.sum(axis=0), rules, given["collation"])
    kept = np.flatnonzero(vocabulary.columns >= 0)
    order = sort_order(dtm.docs, given["collation"])
    counts = dtm.counts[order][:, kept[np.argsort(vocabulary.columns[kept])]].astype(float)
    counts.sort_indices()
    metadata = pd.DataFrame(index=range(len(order))) if dtm.meta is None else dtm.meta
    counts, ids, documents = drop_empty(counts, order, Corpus(dtm.docs, [], metadata))
    words = word_table(vocabulary, counts, given["weight"])
    layer = TextLayer("bag", "word", given["weight"], documents, words)
    return _bag(counts, ids, layer, recipe, dtm.docs)


def _bag(
    counts: csr_array, ids: list[str], layer: TextLayer, recipe: Call, given_ids: list[str]
) -> Hypergraph:
    nodes, words = recipe.arguments["nodes"], layer.vocabulary
    incidence = counts = counts if nodes == "doc" else counts.T.tocsr()
    if layer.weight == "tfidf":
        incidence = _times_idf(counts, words["idf"].to_numpy(), nodes)
    names, edges = (ids, words["word"].array) if nodes == "doc" else (words["word"].array, ids)
    layer = dataclasses.replace(layer, node_kind=nodes, counts=counts)
    return _assembled(incidence, names, edges, layer, recipe, given_ids)


def _assembled(
    incidence: csr_array,
    nodes: Iterable[str],
    edges: Iterable[str],
    layer: TextLayer,
    recipe: Call,
    given_ids: list[str],
) -> Hypergraph:
    sparse, collation = recipe.arguments["sparse"], recipe.arguments["collation"]
    if sparse is None:
        sparse = len(layer.documents) * len(layer.vocabulary) >= _SPARSE_FROM_CELLS
    dropped = frozenset[str]()
    if len(layer.documents) < len(given_ids):
        dropped = frozenset(given_ids).difference(layer.documents["doc"].tolist())
    return Hypergraph(
        incidence, nodes, edges, sparse, collation, text=layer, dropped=dropped, recipe=recipe
    )


def _times_idf(counts: csr_array, idf: Any, nodes: str) -> csr_array:
    cells = idf[counts.indices] if nodes == "doc" else np.repeat(idf, np.diff(counts.indptr))
    cells *= counts.data
    return csr_array((cells, counts.indices, counts.indptr), shape=counts.shape)


def _neighbourhoods(
    corpus: Corpus, k: int, embeddings: Any, model: Any, sparse: Any, collation: str, recipe: Call
) -> Hypergraph:
    if embeddings is None:
        if isinstance(model, str) or not hasattr(model, "encode"):
            raise MissingEmbeddings(
                "`construction` 'knn' needs `embeddings` with a row per document, or a `model` "
                "object with encode(texts), such as sentence_transformers.SentenceTransformer."
            )
        embeddings = np.asarray(model.encode(corpus.texts))
    if not isinstance(embeddings, pd.DataFrame):
        embeddings = pd.DataFrame(numeric_matrix("embeddings", embeddings))
    rows = rows_by_id(embeddings, corpus.ids)
    no_words = pd.DataFrame(columns=["word", "count", "doc_freq"])
    documents = document_table({"doc": corpus.ids}, corpus.metadata)
    return dataclasses.replace(
        knn_hypergraph(rows, k, collation=collation),
        sparse=False if sparse is None else sparse,
        text=TextLayer("knn", "doc", "n", documents, no_words),
        recipe=Call(
            text_hypergraph, recipe.data, {**recipe.arguments, "embeddings": rows, "model": None}
        ),
    )


def rows_by_id(table: pd.DataFrame, ids: list[str]) -> pd.DataFrame:
    if is_default_index(table.index):
        if len(table) != len(ids):
            raise BadInput(
                f"`embeddings` has {len(table)} rows for {len(ids)} documents; give one row "
                "per document, or label the rows with the ids."
            )
        return table.set_axis(ids)
    table = table.set_axis(as_text(table.index))
    if absent := [name for name in ids if name not in table.index]:
        raise BadInput(f"`embeddings` has no row for {listing(absent)}; label its rows by id.")
    return table.loc[ids]


def _r_arguments(call: Call) -> dict[str, Any]:
    embeddings = call.arguments.get("embeddings")
    return {} if embeddings is None else {"embeddings": Packed(embeddings, "as.matrix({0})")}


declare(
    Analysis(
        text_hypergraph,
        TEXTS,
        RCall(_r_arguments),
        HYPERGRAPH_COLUMNS,
        column_arguments=("column", "id"),
    )
)
