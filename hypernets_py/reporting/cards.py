"""What each cluster holds: its marks, and its most and least typical nodes."""

import math
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ..plots.embedding import centres_of
from ..ports.base.tokens import count_matrix
from ..ports.hypergraphs.spectral import embedding
from ..ports.hypergraphs.subsampling import Study
from ..ports.hypergraphs.vocabulary import split_words
from ..ports.temis.clusters import describe_clusters
from ..ports.temis.matrix import DocumentTermMatrix
from ..ports.temis.snowball import english_stop_words
from ..runtime.checks import Floats, Ints
from .source import Source

TERM_P = 0.01
_EXCERPT = 240


class Example(NamedTuple):
    """One node, with how often it stayed in its cluster and the cluster that lies next nearest."""

    name: str
    excerpt: str
    n_matched: int
    n_drawn: int
    neighbour: int


class Card(NamedTuple):
    """One cluster. `scores` is its row of ``hg_stability(what="clusters")``."""

    number: int
    scores: pd.Series
    terms: pd.DataFrame
    typical: list[Example]
    borderline: list[Example]


def cards_of(source: Source, study: Study, k: int, n_terms: int, n_docs: int) -> list[Card]:
    """A card for each cluster of the study's partition into `k`."""
    labels, texts = study.full[k].labels.astype(np.int64), _texts(source)
    described = describe_clusters(
        _counts(source, texts), labels + 1, n_docs=math.inf, n_terms=math.inf, p=TERM_P
    )
    assert described.terms is not None and described.documents is not None
    favoured = described.terms[described.terms["t value"] > 0]
    if source.lacks_stop_list:  # "the" can be highly specific, and says nothing of a topic.
        favoured = favoured[~favoured["term"].isin({*english_stop_words(), *ascii_lowercase})]
    nodes = _at(study.table("nodes"), k).assign(text=texts)
    distances = described.documents.set_index("doc")["Chi2 dist. to centroid"]
    nodes["distance"] = distances.reindex(study.nodes).to_numpy()
    nodes["neighbour"], nodes["lead"] = _next_nearest(embedding(study.spectrum, k), labels)

    cards = []
    for code, scores in _at(study.table("clusters"), k).iterrows():
        own = nodes[labels == code]
        count = min(n_docs, (len(own) + 1) // 2)
        # A node that often leaves its cluster is no model of it, however near the centroid.
        stability = own["stability"].fillna(0)
        steady = own[stability >= stability.median()]
        typical = _distinct(steady.sort_values("distance", kind="stable")).head(count)
        others = own.drop(typical.index).sort_values(["stability", "lead"])
        borderline = _distinct(others).head(count)
        terms = favoured[favoured["group"] == str(code + 1)].head(n_terms)
        cards.append(Card(code + 1, scores, terms, _examples(typical), _examples(borderline)))
    return cards


def _at(table: pd.DataFrame, k: int) -> pd.DataFrame:
    return table[table["k"] == k].reset_index(drop=True)


def _texts(source: Source) -> list[str]:
    """Each node's text, which is empty unless the nodes are documents."""
    corpus = source.corpus if source.nouns.node == "document" else None
    by_id = {} if corpus is None else dict(zip(corpus.ids, corpus.texts, strict=True))
    return [by_id.get(node, "") for node in source.hg.nodes.tolist()]


def _counts(source: Source, texts: list[str]) -> DocumentTermMatrix:
    """The words of each document, or else the hyperedges of each node."""
    hg = source.hg
    if hg.text is not None and hg.text.counts is not None:
        return DocumentTermMatrix(hg.text.counts, hg.nodes, hg.hyperedges)
    if any(texts) and (tokens := split_words(texts, lowercase=True)[0]).words:
        counts = count_matrix(tokens, np.arange(len(tokens.words)), len(tokens.words))
        return DocumentTermMatrix(counts, hg.nodes, tokens.words)
    return DocumentTermMatrix(csr_array(hg.incidence > 0, dtype=np.int64), hg.nodes, hg.hyperedges)


def _next_nearest(points: Floats, labels: Ints) -> tuple[Ints, Floats]:
    """The nearest cluster but each point's own, from 1, and how much further off it is."""
    centres, rows = centres_of(points, labels), np.arange(len(points))
    distances = np.column_stack([np.linalg.norm(points - centre, axis=1) for centre in centres])
    own = distances[rows, labels]
    distances[rows, labels] = np.inf
    return distances.argmin(axis=1) + 1, distances.min(axis=1) - own


def _distinct(nodes: pd.DataFrame) -> pd.DataFrame:
    return nodes[(nodes["text"] == "") | ~nodes["text"].duplicated()]


def _examples(nodes: pd.DataFrame) -> list[Example]:
    return [
        Example(row.node, _excerpt(row.text), row.n_matched, row.n_drawn, row.neighbour)
        for row in nodes.itertuples()
    ]


def _excerpt(text: str) -> str:
    line = " ".join(text.split())
    if len(line) <= _EXCERPT:
        return line
    end = line.rfind(" ", _EXCERPT - 30, _EXCERPT)  # Some scripts have no spaces.
    return line[: end if end > 0 else _EXCERPT] + "\u00a0…"
