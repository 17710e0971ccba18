"""Judge topics by how often their top words occur together, and how much they are their own."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ....analysis.declaration import Analysis, declare
from ....analysis.tables import Columns
from ....errors import BadInput
from ....runtime.checks import Floats, Ints, as_pandas, choice, limit, listing, number, whole
from ....runtime.memory import require_memory
from ...base.arguments import refuse_unported
from ...base.labels import coded
from ..kind import HYPERGRAPH
from ..node_arguments import places_of
from ..structure import Hypergraph, check_hypergraph
from .labels import Topics, as_topics, first_column
from .tally import Tally, pattern, shares, tally_words, token_counts, top_cells, topic_sums

_SMOOTHING = 0.01


def hg_topic_quality(
    hg: Hypergraph,
    clusters: Any = None,
    words: pd.DataFrame | None = None,
    n: float = 10,
    min_docs: int = 1,
    coherence: str = "umass",
    exclusivity: str = "frex",
    sort_by: str = "probability",
    frexw: float = 0.7,
    **unported: Any,
) -> pd.DataFrame:
    """Score the coherence and exclusivity of each topic's top words. Higher is better for both.

    Parameters
    ----------
    hg : Hypergraph
        A bag of words with documents as nodes.
    clusters : DataFrame, dict or Series, optional
        As in `hg_keywords`.
    words : DataFrame, optional
        Top words of your own, with the columns ``topic`` (or ``cluster``), ``word`` and perhaps
        ``rank``; for example from `hg_keywords`. Only its topics are scored.
    n : int
        The most words per topic. Coherence looks at every pair of them.
    min_docs : int
        How many of the cluster's documents must hold a top word.
    coherence : {"umass", "npmi", "npmi_cluster"}
        The first two count documents in the whole corpus, the last in the topic's cluster.
    exclusivity : {"frex", "share", "none"}
        The first two need `clusters`.
    sort_by : {"probability", "share"}
        Top words are the cluster's most frequent, or those most confined to it.
    frexw : float
        FREX's weight on exclusivity as against frequency, between 0 and 1.

    Returns
    -------
    pandas.DataFrame
        ``topic, size, n_words, coherence, exclusivity, coherence_type, exclusivity_type``.
        Coherence is missing below two words, and exclusivity with none.

    Examples
    --------
    >>> from hypernets_py import text_hypergraph
    >>> hg = text_hypergraph({"a": "tin ore", "b": "tin ore rye", "c": "rye oats"})
    >>> table = hg_topic_quality(hg, {"a": 1, "b": 1, "c": 2}, n=2, coherence="npmi")
    >>> table["coherence"].round(3).tolist()
    [1.0, 0.369]
    """
    refuse_unported("hg_topic_quality", unported)
    if (counts := token_counts(check_hypergraph(hg))) is None:
        raise BadInput(
            "Topic quality needs a bag of words with documents as nodes; build one with "
            "text_hypergraph."
        )
    n_words, min_docs = limit("n", n), whole("min_docs", min_docs)
    choice("coherence", coherence, ("umass", "npmi", "npmi_cluster"))
    choice("exclusivity", exclusivity, ("frex", "share", "none"))
    by_share = choice("sort_by", sort_by, ("probability", "share")) == "share"
    frexw = number("frexw", frexw, 0, 1, "()")

    exclusive: Any = np.nan
    within = None
    if clusters is None:
        _require_no_clusters_needed(words, coherence, exclusivity)
        names, tops = _given_words(hg, words, n_words)
        sizes = pd.array([None] * len(names), "Int64")
    else:
        topics = as_topics(hg, clusters)
        tally, tokens = tally_words(topics, counts), topic_sums(topics, counts).data
        if words is None:
            names, tops = topics.names, _top_words(hg, tally, tokens, n_words, min_docs, by_share)
        else:
            names, tops = _given_words(hg, words, n_words)
        places = _clusters_named(names, topics)
        sizes = topics.sizes[places]
        if exclusivity != "none":
            exclusive = _exclusivities(exclusivity, tally, tokens, places, tops, frexw)
        if coherence == "npmi_cluster":
            within = [topics.members(place) for place in places]
    return pd.DataFrame(
        {
            "topic": names,
            "size": sizes,
            "n_words": [len(top) for top in tops],
            "coherence": _coherences(coherence, counts, tops, within),
            "exclusivity": exclusive,
            "coherence_type": coherence,
            "exclusivity_type": exclusivity,
        }
    )


def _require_no_clusters_needed(words: Any, coherence: str, exclusivity: str) -> None:
    if words is None:
        raise BadInput("Give `clusters`, `words` or both.")
    if coherence == "npmi_cluster":
        raise BadInput("`coherence` 'npmi_cluster' needs `clusters`; give them, or use 'npmi'.")
    if exclusivity != "none":
        raise BadInput(f"`exclusivity` {exclusivity!r} needs `clusters`; give them, or use 'none'.")


def _clusters_named(names: pd.Index, topics: Topics) -> Ints:
    places = topics.names.get_indexer(names)
    if (places < 0).any():
        raise BadInput(
            f"`words` has the topic {listing(names[places < 0])}, and `clusters` does not. Use "
            f"its labels: {listing(topics.names)}."
        )
    return places


def _top_words(
    hg: Hypergraph, tally: Tally, tokens: Floats, n: int | None, min_docs: int, by_share: bool
) -> list[Ints]:
    first = shares(tally, tokens) if by_share else tokens
    cells, _ = top_cells(hg, tally, tally.n_docs >= min_docs, first, tokens, n)
    later_topics = np.arange(1, len(tally.starts) - 1)
    return np.split(tally.word[cells], np.searchsorted(tally.topic[cells], later_topics))


def _given_words(hg: Hypergraph, words: Any, n: int | None) -> tuple[pd.Index, list[Ints]]:
    """The topics of a table of words, and the first `n` words of each."""
    words = as_pandas(words)
    if not isinstance(words, pd.DataFrame):
        raise BadInput("`words` must be a DataFrame with the columns 'topic' and 'word'.")
    codes, names = coded(first_column(words, ("topic", "cluster"), "words"), hg.collation, True)
    spelled = first_column(words, ("word",), "words")
    places = places_of("words", spelled, hg.hyperedges, "word")
    if names.empty or (codes < 0).any():
        raise BadInput("`words` needs at least one row, and a topic in every row.")
    if (repeated := pd.Index(codes * len(hg.hyperedges) + places).duplicated()).any():
        raise BadInput(
            f"`words` lists {listing(spelled[repeated].unique())} twice in one topic; keep one "
            "row for each, and so one `type` of keywords."
        )
    ranks = np.zeros(len(words))
    if "rank" in words.columns:
        given = first_column(words, ("rank",), "words").infer_objects()
        if given.dtype.kind not in "iuf" or given.hasnans:
            raise BadInput("The ranks in `words` must all be numbers; or drop that column.")
        ranks = given.to_numpy(float)
    ordered = np.split(places[np.lexsort((ranks, codes))], np.cumsum(np.bincount(codes))[:-1])
    return names, [top[:n] for top in ordered]


def _coherences(
    type: str, counts: csr_array, tops: list[Ints], within: list[Ints] | None
) -> list[float]:
    longest = max(map(len, tops))
    require_memory(64 * longest**2, f"Pairing {longest:,} words", "Lower `n`.")
    needed = np.unique(np.concatenate(tops))
    holders = pattern(counts[:, needed].T.tocsr())
    values = []
    for topic, top in enumerate(tops):
        rows = holders[np.searchsorted(needed, top)]
        rows = rows if within is None else rows[:, within[topic]]
        values.append(_coherence(type, (rows @ rows.T).toarray(), rows.shape[1]))
    return values


def _coherence(type: str, together: Floats, n_documents: int) -> float:
    """From the number of documents that hold each pair of ranked words."""
    if len(together) < 2:
        return np.nan
    above, below = np.triu_indices(len(together), 1)
    both, alone = together[above, below], together.diagonal()
    if type == "umass":
        return float(np.log((both + _SMOOTHING) / (alone[above] + _SMOOTHING)).sum())
    joint, single = both / n_documents, alone / n_documents
    with np.errstate(divide="ignore", invalid="ignore"):
        npmi = np.log(joint / (single[above] * single[below])) / -np.log(joint)
    return float(np.select([joint == 0, joint == 1], [-1, 1], npmi).mean())


def _exclusivities(
    type: str, tally: Tally, tokens: Floats, places: Ints, tops: list[Ints], frexw: float
) -> list[float]:
    beta = tokens / np.bincount(tally.topic, tokens)[tally.topic]
    own = shares(tally, beta if type == "frex" else tokens)
    spans, n_used = tally.spans(), int(np.count_nonzero(np.bincount(tally.word)))
    values = []
    for place, top in zip(places, tops, strict=True):
        span = spans[place]
        cells = pd.Index(tally.word[span]).get_indexer(top)  # -1 if the cluster lacks the word.
        if len(top) == 0:
            values.append(np.nan)
        elif type == "share":
            values.append(np.append(own[span], 0)[cells].mean())
        else:
            exclusive, frequent = (_rank_share(x[span], cells, n_used) for x in (own, beta))
            values.append((1 / (frexw / exclusive + (1 - frexw) / frequent)).sum())
    return values


def _rank_share(positive: Floats, cells: Ints, n_values: int) -> Floats:
    """The mean ascending rank of some cells, over `n_values`. The values not given are 0."""
    ordered, n_zeros = np.sort(positive), n_values - len(positive)
    wanted = np.append(positive, 0)[cells]
    below = np.searchsorted(ordered, wanted, "left") + n_zeros * (wanted > 0)
    up_to = np.searchsorted(ordered, wanted, "right") + n_zeros
    return (below + up_to + 1) / 2 / n_values


declare(Analysis(hg_topic_quality, HYPERGRAPH, columns=Columns(keys=("topic",))))
