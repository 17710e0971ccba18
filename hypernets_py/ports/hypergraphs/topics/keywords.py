"""Name each topic by its words."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ....analysis.declaration import Analysis, declare
from ....analysis.tables import Columns
from ....errors import ArbitraryResult, BadInput, warn
from ....runtime.checks import Floats, as_list, choice, flag, limit, unique_names, whole
from ...base.arguments import refuse_unported
from ..kind import HYPERGRAPH
from ..pagerank import pagerank
from ..structure import Hypergraph, check_hypergraph
from .labels import Topics, as_topics
from .tally import Tally, shares, tally_words, token_counts, top_cells, topic_sums

TYPES = ("mass", "frequency", "ctfidf", "centrality")
_ROUNDING = 1e-14


def hg_keywords(
    hg: Hypergraph,
    clusters: Any,
    n: float = 10,
    type: str | Iterable[str] = "mass",
    sort_by: str = "score",
    min_docs: int = 1,
    centrality: str = "pagerank",
    collapse: bool = False,
    **unported: Any,
) -> pd.DataFrame:
    """List the words that score highest in each cluster.

    Parameters
    ----------
    hg : Hypergraph
        The hyperedges are the words. Any `type` but "mass" needs a bag of words.
    clusters : DataFrame, dict or Series
        Labels by node name, or a table with ``node`` (or ``doc``) and the first present of
        ``label``, ``cluster``, ``community`` and ``predicted``. Nodes without a label are left out.
    n : int or math.inf
        The most words per cluster.
    type : one or more of {"mass", "frequency", "ctfidf", "centrality"}
        The sum of the cluster's cells; its token count; class-based tf-idf; or the word's
        PageRank among the cluster's words, with its documents as hyperedges.
    sort_by : {"score", "share"}
        "share" is the cluster's part of the word's score over all clusters. Ties go by the
        other column, then by word.
    min_docs : int
        How many of the cluster's documents must hold a word.
    centrality : {"pagerank"}
    collapse : bool
        Give each cluster one row, with its words joined by commas.

    Returns
    -------
    pandas.DataFrame
        ``type, cluster, size, rank, word, score, share, n_docs``; or, collapsed,
        ``type, cluster, size, words``. A cluster with no eligible word has no rows.

    Examples
    --------
    >>> from hypernets_py import text_hypergraph
    >>> hg = text_hypergraph({"a": "tin ore ore", "b": "ore mine", "c": "rye rye oats"})
    >>> hg_keywords(hg, {"a": "metal", "b": "metal", "c": "grain"}, n=2, collapse=True)
       type cluster  size      words
    0  mass   grain     1  rye, oats
    1  mass   metal     2  ore, mine
    """
    refuse_unported("hg_keywords", unported)
    types = _checked_types(check_hypergraph(hg), type)
    n_words, min_docs = limit("n", n), whole("min_docs", min_docs)
    by_share = choice("sort_by", sort_by, ("score", "share")) == "share"
    collapse = flag("collapse", collapse)
    if not (isinstance(centrality, str) and centrality == "pagerank"):
        raise BadInput(f"`centrality` {centrality!r} is not ported from R; use 'pagerank'.")
    topics = as_topics(hg, clusters)
    tally = tally_words(topics, hg.incidence)

    tables = []
    for name in types:
        score = _scores(name, hg, topics, tally)
        share = shares(tally, score)
        first, second = (share, score) if by_share else (score, share)
        cells, ranks = top_cells(hg, tally, tally.n_docs >= min_docs, first, second, n_words)
        _warn_if_rounding_decides(name, sort_by, first[cells], ranks)
        columns = {
            "type": name,
            "cluster": topics.names[tally.topic[cells]],
            "size": topics.sizes[tally.topic[cells]],
            "rank": ranks,
            "word": hg.hyperedges[tally.word[cells]],
            "score": score[cells],
            "share": share[cells],
            "n_docs": tally.n_docs[cells],
        }
        tables.append(pd.DataFrame(_collapsed(columns) if collapse else columns))
    return pd.concat(tables, ignore_index=True)


def _checked_types(hg: Hypergraph, type: Any) -> list[str]:
    types = [choice("type", name, TYPES) for name in as_list(type) or [type]]
    unique_names("The scores in `type`", types)
    if hg.text is not None and hg.text.construction == "bag" and hg.text.node_kind == "word":
        raise BadInput("Keywords need documents as nodes; build the hypergraph with `nodes` 'doc'.")
    if token_counts(hg) is None and types != ["mass"]:
        raise BadInput(
            "Only `type` 'mass' works without token counts. For the others, build a bag of words "
            "with text_hypergraph."
        )
    return types


def _scores(type: str, hg: Hypergraph, topics: Topics, tally: Tally) -> Floats:
    """A positive score for each cell of the tally."""
    if type == "mass":
        return topic_sums(topics, hg.incidence).data
    if type == "centrality":
        return np.concatenate(
            [_word_ranks(hg.incidence[topics.members(i)]) for i in range(len(topics.names))]
        )
    counts = topic_sums(topics, token_counts(hg)).data
    if type == "frequency":
        return counts
    lengths = np.bincount(tally.topic, counts, len(topics.names))
    rarity = np.log(
        max(np.floor(lengths.mean()), 1) / np.bincount(tally.word, counts)[tally.word] + 1
    )
    return counts / lengths[tally.topic] * rarity


def _word_ranks(documents: csr_array) -> Floats:
    """The PageRank of the words that these documents use, in order."""
    by_word = documents.T.tocsr()
    starts = np.unique(by_word.indptr)
    if (n_used := len(starts) - 1) == 0:
        return np.empty(0)
    used = csr_array((by_word.data, by_word.indices, starts), shape=(n_used, documents.shape[0]))
    return pagerank(used, np.full(n_used, 1 / n_used), tol=1e-8)


def _warn_if_rounding_decides(type: str, sort_by: str, keys: Floats, ranks: Any) -> None:
    gaps = -np.diff(keys)
    if np.any((gaps > 0) & (gaps < _ROUNDING * keys[1:]) & (ranks[1:] > 1)):
        warn(
            f"Some words have the same {type} {sort_by} but for rounding, so their order may "
            "differ from R's. With `type` 'frequency', ties are exact.",
            ArbitraryResult,
        )


def _collapsed(columns: dict[str, Any]) -> dict[str, Any]:
    firsts = np.flatnonzero(columns["rank"] == 1)
    lists = np.split(columns["word"].to_numpy(object), firsts)[1:]
    return {
        "type": columns["type"],
        "cluster": columns["cluster"][firsts],
        "size": columns["size"][firsts],
        "words": [", ".join(words) for words in lists],
    }


declare(Analysis(hg_keywords, HYPERGRAPH, columns=Columns(keys=("type", "cluster", "rank"))))
