"""Name each topic by its words."""

from collections.abc import Iterable
from typing import Any, Literal, get_args

import numpy as np
import pandas as pd

from ....analysis.declaration import Analysis, Command, declare
from ....analysis.tables import Columns
from ....errors import ArbitraryResult, BadInput, warn
from ....runtime.checks import Floats, Ints, as_list, choice, flag, limit, unique_names, whole
from ...base.arguments import refuse_unported
from ..centrality import Settings, centralities
from ..kind import HYPERGRAPH
from ..structure import Hypergraph, check_hypergraph
from .bag import as_bag, owners
from .given_scores import Scored, given_scores
from .labels import Topics, as_topics
from .tally import (
    Tally,
    shares,
    tally_words,
    ties_but_for_rounding,
    token_counts,
    top_cells,
    topic_sums,
)

Score = Literal["mass", "frequency", "ctfidf", "centrality"]
WordCentrality = Literal["pagerank", "clique", "Z", "H"]


def hg_keywords(
    hg: Hypergraph,
    clusters: Any,
    n: float = 10,
    type: Score | Iterable[Score] | None = None,
    sort_by: Literal["score", "share"] = "score",
    min_docs: int = 1,
    centrality: WordCentrality = "pagerank",
    collapse: bool = False,
    scores: pd.DataFrame | None = None,
    **unported: Any,
) -> pd.DataFrame:
    """List the words that score highest in each cluster.

    Parameters
    ----------
    hg : Hypergraph
        The hyperedges are the words. Any `type` but "mass" needs a bag of words. In a
        sentence hypergraph, `clusters` names the documents.
    clusters : DataFrame, dict, Series or str
        Labels by node name, or a table with ``node`` (or ``doc``) and the first present of
        ``label``, ``cluster``, ``community`` and ``predicted``. Nodes without a label are left out.
        Or the name of a column of the documents.
    n : int or math.inf
        The most words per cluster.
    type : one or more of {"mass", "frequency", "ctfidf", "centrality"}
        The sum of the cluster's cells; its token count; class-based tf-idf; or the word's
        centrality among the cluster's words, with its documents or sentences as hyperedges.
        By default "mass", or none if there are `scores`.
    sort_by : {"score", "share"}
        "share" is the cluster's part of the word's score over all clusters. Ties go by the
        other column, then by word.
    min_docs : int
        How many of the cluster's documents must hold a word.
    centrality : {"pagerank", "clique", "Z", "H"}
        Which of `hg_centrality`'s measures `type` "centrality" is.
    collapse : bool
        Give each cluster one row, with its words joined by commas.
    scores : DataFrame, optional
        Scores of your own, such as attention weights: ``node``, ``word`` and a column of numbers.
        Their sums are ranked last, with that column's name as their type. Rows of unknown nodes
        are ignored.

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
    bag = as_bag(hg) if _has_sentences(check_hypergraph(hg)) else hg
    types = _checked_types(bag, type, scores is not None)
    n_words, min_docs = limit("n", n), whole("min_docs", min_docs)
    by_share = choice("sort_by", sort_by, ("score", "share")) == "share"
    collapse = flag("collapse", collapse)
    choice("centrality", centrality, get_args(WordCentrality))
    topics = as_topics(bag, clusters)
    given = [] if scores is None else [given_scores(bag, topics, scores)]
    tally, blocks = tally_words(topics, bag.incidence), []
    for name in types:
        if name == "centrality":
            score = _centralities(centrality, hg, bag, topics)
        else:
            score = _sums(name, bag, topics, tally)
        blocks.append(Scored(name, bag.hyperedges, tally, score))

    tables = []
    for name, words, tally, score in [*blocks, *given]:
        share = shares(tally, score)
        keys = (share, score) if by_share else (score, share)
        eligible = (score > 0) & (tally.n_docs >= min_docs)
        cells, ranks = top_cells(words, hg.collation, tally, eligible, keys, n_words)
        _warn_if_rounding_decides(name, sort_by, keys[0][cells], ranks)
        columns = {
            "type": name,
            "cluster": topics.names[tally.topic[cells]],
            "size": topics.sizes[tally.topic[cells]],
            "rank": ranks,
            "word": words[tally.word[cells]],
            "score": score[cells],
            "share": share[cells],
            "n_docs": tally.n_docs[cells],
        }
        tables.append(pd.DataFrame(_collapsed(columns) if collapse else columns))
    return pd.concat(tables, ignore_index=True)


def _has_sentences(hg: Hypergraph) -> bool:
    return hg.text is not None and hg.text.sentences is not None


def _checked_types(hg: Hypergraph, type: Any, has_scores: bool) -> list[str]:
    if type is None:
        types = [] if has_scores else ["mass"]
    else:
        types = [choice("type", name, get_args(Score)) for name in as_list(type) or [type]]
    unique_names("The scores in `type`", types)
    if hg.text is not None and hg.text.construction == "bag" and hg.text.node_kind == "word":
        raise BadInput("Keywords need documents as nodes; build the hypergraph with `nodes` 'doc'.")
    if token_counts(hg) is None and set(types) - {"mass"}:
        raise BadInput(
            "Only `type` 'mass' works without token counts. For the others, build a bag of words "
            "with text_hypergraph."
        )
    return types


def _sums(type: str, hg: Hypergraph, topics: Topics, tally: Tally) -> Floats:
    """A positive score for each cell of the tally."""
    if type == "mass":
        return topic_sums(topics, hg.incidence).data
    counts = topic_sums(topics, token_counts(hg)).data
    if type == "frequency":
        return counts
    lengths = np.bincount(tally.topic, counts, len(topics.names))
    rarity = np.log(
        max(np.floor(lengths.mean()), 1) / np.bincount(tally.word, counts)[tally.word] + 1
    )
    return counts / lengths[tally.topic] * rarity


def _centralities(type: str, hg: Hypergraph, bag: Hypergraph, topics: Topics) -> Floats:
    """For each topic in turn, the centrality of the words that its passages use."""
    passages, codes = hg.incidence, topics.codes
    if _has_sentences(hg):
        passages, codes = hg.incidence.T.tocsr(), codes[owners(hg, bag.nodes)]
    scores = [np.empty(0)]
    for topic in range(len(topics.names)):
        by_word = passages[np.flatnonzero(codes == topic)].T.tocsr()
        if by_word.nnz:
            used = by_word[np.flatnonzero(np.diff(by_word.indptr))]
            scores.append(centralities(used, [type], Settings())[type])
    return np.concatenate(scores)


def _warn_if_rounding_decides(type: str, sort_by: str, keys: Floats, ranks: Ints) -> None:
    if any(map(ties_but_for_rounding, np.split(keys, np.flatnonzero(ranks == 1)))):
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


declare(
    Analysis(
        hg_keywords,
        HYPERGRAPH,
        columns=Columns(keys=("type", "cluster", "rank")),
        command=Command(keeps_strays=True),
    )
)
