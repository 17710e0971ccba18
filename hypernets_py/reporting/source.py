"""What a report is about: a connected hypergraph, and the way to it from the user's data."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from ..analysis.calls import Call, defaults
from ..errors import BadInput
from ..ports.base.texts import Corpus, as_corpus
from ..ports.hypergraphs.groups import group_hypergraph
from ..ports.hypergraphs.structure import Hypergraph
from ..ports.hypergraphs.text import text_hypergraph
from ..readers.connected import NO_WORDS, connected_hypergraph, with_files_read
from ..readers.table import read_table
from ..runtime.checks import listing

_READING = defaults(read_table).keys() - {"as_text"}
_BUILDING = {*defaults(text_hypergraph), *defaults(group_hypergraph), "neighbors"}


class Nouns(NamedTuple):
    """What the page calls a node, and the things that mark a cluster."""

    node: str
    feature: str


@dataclass(frozen=True, eq=False)
class Source:
    """A hypergraph and its history. One that was handed over ready-made has no `table`."""

    hg: Hypergraph
    set_aside: dict[str, str]  # The reason for each node that has no cluster.
    table: pd.DataFrame | None = None
    building: dict[str, Any] = field(default_factory=dict)  # For connected_hypergraph.
    path: Path | None = None
    reading: dict[str, Any] = field(default_factory=dict)  # For read_table.
    embeddings_path: Path | None = None
    is_demo: bool = False

    @property
    def recipe(self) -> Call | None:
        """The constructor's call, before any `hg_subset`."""
        return None if self.hg.recipe is None else self.hg.recipe.chain[0]

    @property
    def corpus(self) -> Corpus | None:
        """The texts that the constructor was given."""
        if (call := self.recipe) is None or call.function is not text_hypergraph:
            return None
        return as_corpus(call.data, call.arguments["column"], call.arguments["id"])

    @property
    def lacks_stop_list(self) -> bool:
        """Whether the nodes are documents that still have all their function words."""
        call = self.recipe
        return self.nouns.node == "document" and not (call and call.arguments["stop_words"])

    @property
    def nouns(self) -> Nouns:
        """The words that suit this kind of hypergraph."""
        if (text := self.hg.text) is None:
            is_groups = self.recipe is not None and self.recipe.function is group_hypergraph
            return Nouns("member", "group") if is_groups else Nouns("node", "hyperedge")
        if text.node_kind == "doc":
            return Nouns("document", "term")
        return Nouns("word", "document" if text.construction == "bag" else text.construction)


def load(x: Any, arguments: dict[str, Any]) -> Source:
    """Read and build as far as `x` needs, with `report`'s further arguments."""
    if unknown := sorted(arguments.keys() - _READING - _BUILDING):
        raise BadInput(f"`report` has no argument {listing(unknown)}; see help(report).")
    arguments = {name: value for name, value in arguments.items() if value is not None}
    reading = {name: value for name, value in arguments.items() if name in _READING}
    given = {name: value for name, value in arguments.items() if name not in _READING}
    if isinstance(x, Hypergraph):
        if arguments:
            raise BadInput(f"`{next(iter(arguments))}` is for a table, and `x` is a hypergraph.")
        return _ready_made(x)
    if isinstance(x, str | os.PathLike):
        table = read_table(x, as_text=True, **reading)
    elif not isinstance(x, pd.DataFrame):
        raise BadInput(
            f"`x` must be a file's name, a DataFrame or a Hypergraph, not {type(x).__name__}. "
            "Pass plain texts through text_hypergraph."
        )
    elif reading:
        raise BadInput(f"`{next(iter(reading))}` is for a file, and `x` is a DataFrame.")
    else:
        table = x
    building = with_files_read(given)
    hg, set_aside = connected_hypergraph(table, **building)
    return Source(hg, set_aside, table, building, _path(x), reading, _path(given.get("embeddings")))


def _ready_made(hg: Hypergraph) -> Source:
    source = Source(hg, {})
    corpus = source.corpus
    if corpus is not None and hg.text is not None and source.recipe is hg.recipe:
        kept = set(hg.text.documents["doc"])
        source.set_aside.update({doc: NO_WORDS for doc in corpus.ids if doc not in kept})
    return source


def _path(x: Any) -> Path | None:
    if not isinstance(x, str | os.PathLike) or x == "-":
        return None
    path = Path(os.path.abspath(Path(x).expanduser()))
    return path if path.is_file() or path.is_dir() else None  # A pipe cannot be read again.
