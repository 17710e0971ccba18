"""A fitted topic model, and its tables."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ....analysis.calls import Call
from ....analysis.results import Result
from ....errors import BadInput
from ....runtime.checks import Floats, Ints, as_list, choice, limit, listing
from ...base.arguments import refuse_unported
from ..node_arguments import descending
from ..structure import Hypergraph, TableSource
from .labels import as_topics

TABLES = ("topics", "shares", "words", "documents", "restarts")
_WORDS_IN_A_NAME = 5


@dataclass(frozen=True, repr=False, eq=False)
class TopicModel(Result, TableSource):
    """The result of `hg_topics`. Print it for the topics, and use `hg_get` for its tables.

    Attributes
    ----------
    n_documents, n_words : int
    shares : DataFrame
        Documents by topics. A document's shares sum to 1.
    probabilities : DataFrame
        Topics by words. A topic's probabilities sum to 1.
    agreement : Series
        For each topic, from 0 to 1, how well the other starts found its top words.
    restarts : DataFrame
        A row for each start.
    """

    n_documents: int
    n_words: int
    shares: pd.DataFrame
    probabilities: pd.DataFrame
    agreement: pd.Series
    restarts: pd.DataFrame
    bag: Hypergraph = field(repr=False)  # The counts that it was fitted to.
    call: Call = field(repr=False)

    @property
    def topics(self) -> pd.Index:
        """The names of the topics, the most prevalent first."""
        return self.shares.columns

    def top_words(self, n: int | None) -> Ints:
        """For each topic, the places of its `n` likeliest words."""
        return ranked_words(self.probabilities.to_numpy(), self.bag, n)

    def table(
        self,
        what: str | None = None,
        n: float = 10,
        topic: str | Iterable[str] | None = None,
        group: Any = None,
        **unported: Any,
    ) -> pd.DataFrame:
        """The table that `hg_get` gives for these arguments."""
        refuse_unported("hg_get of a topic model", unported)
        what = "topics" if what is None else choice("what", what, (*TABLES, "prevalence"))
        n_words = limit("n", n)
        if (what == "prevalence") != (group is not None):
            raise BadInput(
                "`what` 'prevalence' needs `group`, a column of the documents or their labels, "
                "and no other table takes it."
            )
        wanted = self.topics if topic is None else self._known(topic)
        match what:
            case "topics":
                return self._summary()
            case "documents":
                return self._leading_topics()
            case "restarts":
                return self.restarts.copy()
            case "shares":
                table = self._long_shares()
            case "words":
                table = self._words(n_words)
            case _:
                table = self._prevalence(group)
        return table if topic is None else table[table["topic"].isin(wanted)].reset_index(drop=True)

    def as_r(self) -> dict[str, Any]:
        sizes = {"n_documents": self.n_documents, "n_words": self.n_words}
        return sizes | {what: self.table(what) for what in TABLES}

    def __repr__(self) -> str:
        best = self.restarts[self.restarts["best"]].iloc[0]
        ending = "converged" if best["converged"] else "stopped"
        table = self._summary().drop(columns="documents").dropna(axis="columns")
        words = table.pop("top_words")
        lines = table.to_string(index=False, float_format="{:.2f}".format).splitlines()
        return "\n".join(
            [
                f"Topic model: {len(self.topics)} topics, {self.n_documents:,} documents, "
                f"{self.n_words:,} words",
                f"Start {best['run']} of {len(self.restarts)} fits best, and {ending} after "
                f"{best['iterations']:,} steps.",
                *map("  ".join, zip(lines, ["top_words", *words], strict=True)),
            ]
        )

    def _known(self, topic: str | Iterable[str]) -> pd.Index:
        wanted = pd.Index(as_list(topic), dtype=object)
        if len(unknown := wanted[~wanted.isin(self.topics)]) or wanted.empty:
            raise BadInput(
                f"`topic` names {listing(unknown) or 'nothing'}; the topics are "
                f"{self.topics[0]!r} to {self.topics[-1]!r}."
            )
        return wanted

    def _names(self) -> pd.Index:
        words = self.bag.hyperedges
        return pd.Index([", ".join(words[top]) for top in self.top_words(_WORDS_IN_A_NAME)])

    def _summary(self) -> pd.DataFrame:
        documents = self.shares.to_numpy().sum(axis=0)
        return pd.DataFrame(
            {
                "topic": self.topics,
                "prevalence": documents / self.n_documents,
                "documents": documents,
                "agreement": self.agreement.to_numpy(),
                "top_words": self._names(),
            }
        )

    def _long_shares(self) -> pd.DataFrame:
        k = len(self.topics)
        return pd.DataFrame(
            {
                "node": self.bag.nodes.repeat(k),
                "topic": self.topics[np.tile(np.arange(k), self.n_documents)],
                "share": self.shares.to_numpy().ravel(),
            }
        )

    def _leading_topics(self) -> pd.DataFrame:
        shares = self.shares.to_numpy()
        leading = self.topics[shares.argmax(axis=1)]
        return pd.DataFrame({"node": self.bag.nodes, "topic": leading, "share": shares.max(axis=1)})

    def _words(self, n: int | None) -> pd.DataFrame:
        top = self.top_words(n)
        return pd.DataFrame(
            {
                "topic": self.topics.repeat(top.shape[1]),
                "rank": np.tile(np.arange(1, top.shape[1] + 1), len(top)),
                "word": self.bag.hyperedges[top.ravel()],
                "probability": np.take_along_axis(self.probabilities.to_numpy(), top, 1).ravel(),
            }
        )

    def _prevalence(self, group: Any) -> pd.DataFrame:
        groups = as_topics(self.bag, group, "group", natural=False)
        documents = (groups.indicator @ self.shares.to_numpy()).T
        topic, member = np.indices(documents.shape).reshape(2, -1)
        return pd.DataFrame(
            {
                "topic": self.topics[topic],
                "group": groups.names[member],
                "prevalence": (documents / groups.sizes).ravel(),
                "documents": documents.ravel(),
                "n": groups.sizes[member],
                "top_words": self._names()[topic],
            }
        )


def ranked_words(probabilities: Floats, bag: Hypergraph, n: int | None) -> Ints:
    """For each row, the places of its `n` largest entries, with ties by word."""
    return np.array([descending(row, bag.hyperedges, bag.collation, n) for row in probabilities])


def check_model(topics: object, bag: Hypergraph) -> TopicModel:
    """Return `topics` if it is a model of the documents, words and totals of `bag`."""
    if not isinstance(topics, TopicModel):
        raise BadInput(f"`topics` must be a result of hg_topics, not {type(topics).__name__}.")
    own = topics.bag
    if not (
        own.nodes.equals(bag.nodes)
        and own.hyperedges.equals(bag.hyperedges)
        and all(
            np.allclose(own.incidence.sum(axis), bag.incidence.sum(axis), rtol=1e-9, atol=0)
            for axis in (0, 1)
        )
    ):
        raise BadInput(
            "`topics` was fitted to other documents, words or counts than `hg` has. Pass the "
            "hypergraph that it was fitted to, or fit it again."
        )
    return topics
