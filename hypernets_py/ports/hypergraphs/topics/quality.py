"""Judge topics by how often their top words occur together, and how much they are their own."""

from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ....analysis.declaration import Analysis, Command, RCall, declare
from ....analysis.tables import Columns
from ....errors import BadInput
from ....runtime.checks import Floats, Ints, as_pandas, choice, limit, listing, number, whole
from ...base.arguments import refuse_unported
from ...base.labels import coded
from ..kind import HYPERGRAPH
from ..node_arguments import places_of
from ..structure import Hypergraph, check_hypergraph
from .bag import as_bag
from .fit import fitted_for_command, fitted_to_same_data
from .labels import Topics, as_topics, first_column
from .model import TopicModel, check_model
from .quality_measures import coherences, exclusivities
from .tally import Tally, shares, tally_words, token_counts, top_cells, topic_sums


def hg_topic_quality(
    hg: Hypergraph,
    clusters: Any = None,
    words: pd.DataFrame | None = None,
    n: float = 10,
    min_docs: int = 1,
    coherence: Literal["umass", "npmi", "npmi_cluster"] = "umass",
    exclusivity: Literal["frex", "share", "none"] = "frex",
    sort_by: Literal["probability", "share"] = "probability",
    frexw: float = 0.7,
    topics: TopicModel | None = None,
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
        The first two need `clusters` or `topics`.
    sort_by : {"probability", "share"}
        Top words are the cluster's most frequent, or those most confined to it.
    frexw : float
        FREX's weight on exclusivity as against frequency, between 0 and 1.
    topics : TopicModel, optional
        A model of `hg` to score, in place of `clusters` and `words`. Its probabilities stand for
        the counts, and a topic's size is the sum of its shares.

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
    counts = counts_to_judge_by(hg)
    n_words, min_docs = limit("n", n), whole("min_docs", min_docs)
    choice("coherence", coherence, ("umass", "npmi", "npmi_cluster"))
    choice("exclusivity", exclusivity, ("frex", "share", "none"))
    by_share = choice("sort_by", sort_by, ("probability", "share")) == "share"
    frexw = number("frexw", frexw, 0, 1, "()")

    exclusive: Any = np.nan
    within = None
    sizes: Any
    if topics is not None:
        model = check_model(topics, as_bag(hg))
        _require_model_alone(clusters, words, min_docs, coherence, by_share)
        tally, tokens = _tally_of(model)
        names, sizes = model.topics, model.shares.to_numpy().sum(axis=0)
        tops = _top_words(hg, tally, tokens, n_words, min_docs, by_share)
        if exclusivity != "none":
            places = np.arange(len(names))
            exclusive = exclusivities(exclusivity, tally, tokens, places, tops, frexw)
    elif clusters is None:
        _require_no_clusters_needed(words, coherence, exclusivity)
        names, tops = _given_words(hg, words, n_words)
        sizes = pd.array([None] * len(names), "Int64")
    else:
        groups = as_topics(hg, clusters)
        tally, tokens = tally_words(groups, counts), topic_sums(groups, counts).data
        if words is None:
            names, tops = groups.names, _top_words(hg, tally, tokens, n_words, min_docs, by_share)
        else:
            names, tops = _given_words(hg, words, n_words)
        places = _clusters_named(names, groups)
        sizes = groups.sizes[places]
        if exclusivity != "none":
            exclusive = exclusivities(exclusivity, tally, tokens, places, tops, frexw)
        if coherence == "npmi_cluster":
            within = [groups.members(place) for place in places.tolist()]
    return pd.DataFrame(
        {
            "topic": names,
            "size": sizes,
            "n_words": [len(top) for top in tops],
            "coherence": coherences(coherence, counts, tops, within),
            "exclusivity": exclusive,
            "coherence_type": coherence,
            "exclusivity_type": exclusivity,
        }
    )


def counts_to_judge_by(hg: Hypergraph) -> csr_array:
    """The documents-by-words counts of a hypergraph whose topics can be scored."""
    if (counts := token_counts(check_hypergraph(hg))) is None:
        raise BadInput(
            "Topic quality needs a bag of words with documents as nodes; build one with "
            "text_hypergraph."
        )
    return counts


def _require_model_alone(
    clusters: object, words: object, min_docs: int, coherence: str, by_share: bool
) -> None:
    clashes = {
        "`clusters`": clusters is not None,
        "`words`": words is not None,
        "`min_docs`": min_docs != 1,
        "`coherence` 'npmi_cluster'": coherence == "npmi_cluster",
        "`sort_by` 'share'": by_share,
    }
    if given := [name for name, is_given in clashes.items() if is_given]:
        raise BadInput(f"A topic model is scored without {' or '.join(given)}; leave that out.")


def _tally_of(model: TopicModel) -> tuple[Tally, Floats]:
    """The words of positive probability in each topic, and those probabilities."""
    used = csr_array(model.probabilities.to_numpy())
    topic, word = (places.astype(np.int64) for places in used.tocoo().coords)
    return Tally(used.indptr, topic, word, np.ones_like(word)), used.data


def _require_no_clusters_needed(words: Any, coherence: str, exclusivity: str) -> None:
    if words is None:
        raise BadInput("Give `clusters`, `words` or both; or a model as `topics`.")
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
    keys = shares(tally, tokens) if by_share else tokens, tokens
    cells, _ = top_cells(hg.hyperedges, hg.collation, tally, tally.n_docs >= min_docs, keys, n)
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


declare(
    Analysis(
        hg_topic_quality,
        HYPERGRAPH,
        RCall(nearest=fitted_to_same_data),
        Columns(keys=("topic",), incidental="coherence_type|exclusivity_type"),
        command=Command(
            "--topics K fits K topics with the defaults of hg_topics, and scores them.",
            prepare=fitted_for_command,
            keeps_strays=True,
        ),
    )
)
