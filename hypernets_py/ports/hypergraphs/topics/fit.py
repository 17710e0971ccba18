"""Fit a topic model, in which each document is a mixture of topics."""

from collections.abc import Iterator

import numpy as np

from ....analysis.calls import Call
from ....analysis.declaration import Analysis, Command, Picture, declare
from ....analysis.outcome import Figure, Outcome
from ....analysis.tables import Columns, Tables, keyed
from ....errors import ArbitraryResult, BadInput, warn
from ....runtime.checks import Floats, whole
from ..structure import Hypergraph
from .bag import DOCUMENTS, as_bag
from .model import TABLES, TopicModel
from .starts import Settings, Starts, checked
from .tally import ROUNDING, ties_but_for_rounding

_KEYS = {
    "topics": ("topic",),
    "shares": ("node", "topic"),
    "words": ("topic", "rank"),
    "documents": ("node",),
    "restarts": ("run",),
}
_MOST_GROUPS = 1_000
_TIES = (
    "Some top words of a topic are equally likely but for rounding, so their order, and the "
    "agreement and quality that rest on it, may differ from R's."
)


def hg_topics(
    hg: Hypergraph,
    k: int,
    nstart: int = 10,
    max_iter: int = 1000,
    tol: float = 1e-5,
    depth: int = 10,
    seed: int = 1,
    parallel: bool = False,
    n_cores: int | None = None,
    *,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> TopicModel:
    """Find `k` topics, and each document's share of them.

    The counts of words in documents are factorised into two non-negative parts, under the
    Kullback-Leibler divergence. The hypergraph need not be connected.

    Parameters
    ----------
    hg : Hypergraph
        A bag of words or a sentence hypergraph, whose raw counts are used whatever its weights.
        Without text, the nodes stand for documents and the hyperedges for words.
    k : int
        The number of topics: at least 2, and fewer than the documents and the words.
    nstart : int
        Random starts. The closest fit wins, and the others show how stable its topics are.
    max_iter, tol
        The step limit, and the relative change over ten steps at which a start stops.
    depth : int
        How many top words are compared between starts.
    seed : int
        That of the first start. The others take the numbers that follow it.
    parallel, n_cores
        Accepted for R's sake. They change nothing; see `n_jobs`.
    n_jobs : int, optional
        Threads; all cores by default. The result is the same for any number.
    progress : bool, optional
        Show a bar. By default, on long work in a terminal or notebook.

    Returns
    -------
    TopicModel
        `hg_get` gives its tables: "topics", "shares", "words", "documents", "restarts" and
        "prevalence".

    Examples
    --------
    >>> from hypernets_py import text_hypergraph
    >>> hg = text_hypergraph(["ore ore tin", "ore ore ore tin", "rye rye oats", "rye ore"])
    >>> hg_topics(hg, k=2).shares.round(2)
           Topic 1  Topic 2
    doc_1      1.0      0.0
    doc_2      1.0      0.0
    doc_3      0.0      1.0
    doc_4      0.5      0.5
    """
    k = whole("k", k, 2)
    settings = checked(Settings(nstart, max_iter, tol, depth, seed), parallel, n_cores)
    starts = Starts(as_bag(hg), [k], settings)
    starts.run(n_jobs, progress)
    model = starts.model(k, Call(hg_topics, hg, {"k": k, **settings._asdict()}))
    if any(map(ties_but_for_rounding, _leading(model, settings.depth))):
        warn(_TIES, ArbitraryResult)
    return model


def fitted_for_command(call: Call) -> Call:
    """`call` with a model in place of the number of topics that ``--topics`` gives."""
    if (k := call.arguments.get("topics")) is None:
        return call
    if not k.isdecimal():
        raise BadInput(f"--topics takes the number of topics to fit, not {k!r}.")
    return call.changed(topics=hg_topics(call.data, int(k)))


def fitted_to_same_data(call: Call) -> tuple[Call, list[str]]:
    """`call` with any `topics` fitted to its own hypergraph, which is the one that R is given."""
    model = call.arguments.get("topics")
    if not isinstance(model, TopicModel) or model.call.data is call.data:
        return call, []
    return call.changed(topics=model.call.on(call.data).result), []


def _leading(model: TopicModel, depth: int) -> Floats:
    """The probabilities of each topic's top words, and of the next one."""
    return np.take_along_axis(model.probabilities.to_numpy(), model.top_words(depth + 1), 1)


def _cautions(call: Call) -> Iterator[str]:
    leading = _leading(call.result, max(10, int(call.settings["depth"])))
    if (-np.diff(leading) < ROUNDING * leading[:, 1:]).any():
        yield _TIES


def _tables(call: Call) -> Tables:
    model: TopicModel = call.result
    tables = {what: keyed(model.table(what), *_KEYS[what]) for what in TABLES}
    if (text := model.bag.text) is not None:
        metadata = text.documents.set_index("doc").drop(columns=["n_tokens", "n_types"])
        for name, labels in metadata.items():
            if 1 < labels.dropna().astype(str).nunique() <= min(_MOST_GROUPS, len(labels) - 1):
                prevalence = model.table("prevalence", group=labels)
                tables[f"by:{name}"] = keyed(prevalence, "topic", "group")
    return tables


def _outcome(call: Call) -> Outcome:
    model: TopicModel = call.result
    group, shares = f"k = {len(model.topics)}", model.shares.to_numpy()
    figures = [
        Figure(group, topic, "prevalence", float(prevalence))
        for topic, prevalence in enumerate(shares.mean(axis=0), 1)
    ]
    note = "A document counts as a member of the topic that has its largest share."
    return Outcome(model.bag.nodes, {group: shares.argmax(axis=1) + 1}, figures, notes=[note])


declare(
    Analysis(
        hg_topics,
        DOCUMENTS,
        columns=Columns(keys=("node", "topic", "rank", "run"), incidental="n_documents|n_words"),
        tables=_tables,
        outcome=_outcome,
        cautions=_cautions,
        pictures=lambda call: [Picture("The topics.", "plot_topics", (call.result,))],
        seed_step=lambda call: int(call.settings["nstart"]),
        command=Command(
            "It lists the topics with their top words. An agreement near 1 means that the other "
            "starts found the topic too. hg_topic_search helps to choose --k.",
            (
                "abstracts.csv --column text --stop-words en --min-count 3 --k 8",
                "letters/ --stop-words en --k 5 --what documents --out topics.xlsx",
                "speeches.csv --column text --stop-words en --k 12 --what by:party",
            ),
            what=(*TABLES, "by:COLUMN (the prevalence in each group)"),
            prints=True,
            keeps_strays=True,
        ),
    )
)
